//! What the tests of every agent share.

use std::sync::LazyLock;

use super::{Agent, Cursor, Next, Topic, Want};
use crate::model::{EditsWanted, Event, Part, Role};

/// What `ask` says of each event in `lines`. With a want, the lines after the first go through its prefilter.
pub fn events<T>(agent: &'static dyn Agent, lines: &str, want: Option<&Want>, ask: impl Fn(&dyn Event) -> T) -> Vec<T> {
    let mut answers = Vec::new();
    let read = Cursor::new(agent).read(lines.as_bytes(), &mut |event| {
        answers.push(ask(event));
        want.map_or(Next::EveryLine, Next::Wanted)
    });
    read.unwrap();
    answers
}

/// What `ask` says of the one event that `json` must be.
pub fn only_event<T>(agent: &'static dyn Agent, json: &str, ask: impl Fn(&dyn Event) -> T) -> T {
    let mut answers = events(agent, &format!("{json}\n"), None, ask);
    assert_eq!(answers.len(), 1, "{json}");
    answers.remove(0)
}

/// All that `event` says in `role`.
pub fn said(event: &dyn Event, role: Role) -> String {
    event.parts().iter().filter_map(|part| part.text(role)).collect::<Vec<_>>().join("|")
}

/// A want, and the events that it promises to let through.
struct WantPromise {
    name: &'static str,
    want: Want,
    is_wanted: fn(&dyn Event) -> bool,
}

static PROMISES: LazyLock<Vec<WantPromise>> = LazyLock::new(|| {
    let promise = |name, topics: &[Topic], is_wanted| WantPromise { name, want: Want::topics(topics), is_wanted };
    let speech = [Topic::Conversation, Topic::Labels];
    vec![
        promise("messages", &[Topic::Messages], |event| event.is_message()),
        promise("bills", &[Topic::Bills], |event| event.bill().is_some() || event.running_total().is_some()),
        promise("labels", &[Topic::Labels], |event| !event.labels().is_empty()),
        promise("conversation", &[Topic::Conversation], |event| {
            !event.parts().is_empty() || event.queue_step().is_some()
        }),
        promise("edits", &[Topic::Edits], holds_an_edit),
        promise("shell calls", &[Topic::ShellCalls], holds_a_shell_call),
        promise("sightings", &[Topic::Sightings], |event| {
            let is_a_read = |part: &Part| matches!(part, Part::Call(call) if call.read_request().is_some());
            !event.sightings().is_empty() || event.parts().iter().any(is_a_read)
        }),
        WantPromise {
            name: "file names",
            want: Want::file_names(&["A.rs".into(), "ledger.rs".into()]),
            is_wanted: |event| ["a.rs", "ledger.rs"].iter().any(|name| event.source().contains(name)),
        },
        WantPromise { name: "speech", want: Want::topics(&speech).without_tool_traffic(), is_wanted: holds_speech },
    ]
});

/// Asserts that each prefilter of `agent` gives the wanted events of `lines` just as a plain read does.
pub fn check_prefilters(agent: &'static dyn Agent, lines: &str) {
    for WantPromise { name, want, is_wanted } in PROMISES.iter() {
        let wanted = |want| {
            let describe = |event: &dyn Event| {
                is_wanted(event).then(|| (event.line(), event.source().to_owned(), said(event, Role::Human)))
            };
            events(agent, lines, want, describe).into_iter().flatten().collect::<Vec<_>>()
        };
        assert_eq!(wanted(Some(want)), wanted(None), "the prefilter for {name}, on {lines}");
    }
}

fn holds_an_edit(event: &dyn Event) -> bool {
    event.parts().iter().any(|part| match part {
        Part::Call(call) => !call.edits(EditsWanted::PathsOnly).is_empty(),
        Part::Result(result) => !result.edits(Vec::new(), EditsWanted::PathsOnly).is_empty(),
        _ => false,
    })
}

fn holds_a_shell_call(event: &dyn Event) -> bool {
    event.parts().iter().any(|part| matches!(part, Part::Call(call) if call.shell_command().is_some()))
}

fn holds_speech(event: &dyn Event) -> bool {
    let is_speech = |part: &Part| match part {
        Part::Call(call) => call.plan().is_some() || call.task().is_some(),
        Part::Result(_) => part.text(Role::Human).is_some(),
        _ => true,
    };
    event.parts().iter().any(is_speech) || event.queue_step().is_some() || !event.labels().is_empty()
}
