//! The hits in one file.

use super::query::Words;
use super::{Hit, Pass, Search};
use crate::agent::claude::{Event, Identity, Label, Next, Queue, Role, Sieve};
use crate::basics::time::Time;
use crate::store::{Held, LogFile};

pub(super) fn hits<'a>(search: &Search<'a>, pass: Pass, session: usize, file: &'a LogFile) -> Vec<Held<Hit<'a>>> {
    FileSearch { search, pass, session, file, hits: Vec::new(), enqueued: Vec::new() }.run()
}

/// What a hit needs to know of its message. It is worked out only for hits.
struct Message {
    identity: Identity,
    line: u64,
    time: Option<Time>,
    branch: Option<Box<str>>,
    /// The text for the snippet, where that differs from the text searched.
    shown: Option<String>,
}

impl Message {
    fn bare(identity: Identity, line: u64, time: Option<Time>) -> Message {
        Message { identity, line, time, branch: None, shown: None }
    }
}

struct FileSearch<'s, 'a> {
    search: &'s Search<'a>,
    pass: Pass<'s>,
    session: usize,
    file: &'a LogFile,
    hits: Vec<Held<Hit<'a>>>,
    /// Matching text that was queued, and has not been seen to arrive.
    enqueued: Vec<String>,
}

impl<'a> FileSearch<'_, 'a> {
    fn run(mut self) -> Vec<Held<Hit<'a>>> {
        let monitor = &self.search.store.monitor;
        let mut sampled = self.pass.sampled.to_vec();
        monitor.read(&self.file.path, self.pass.sieve, |event| {
            self.see(event, &mut sampled);
            if self.pass.roles.contains(&Role::Tool) || sampled.contains(&Role::Tool) {
                Next::Match
            } else {
                Next::MatchInSpeech
            }
        });
        // Only the whole queue says whether such text was delivered, withdrawn or is the only copy.
        if !self.enqueued.is_empty() {
            let mut queue = Queue::default();
            monitor.read(&self.file.path, &Sieve::EVERY_LINE, |event| {
                queue.see(event);
                Next::Line
            });
            for prompt in queue.finish() {
                self.test(&prompt.text, Some(Role::Human), || Message::bare(prompt.identity, prompt.line, prompt.time));
            }
        }
        self.hits.shrink_to_fit();
        self.hits
    }

    fn see(&mut self, event: &Event, sampled: &mut Vec<Role>) {
        let Search { query, redactor, selection, store } = self.search;
        let wants_human = self.pass.roles.contains(&Role::Human) || sampled.contains(&Role::Human);
        self.enqueued.extend(event.enqueued_prompt().filter(|text| wants_human && self.is_hit(query.words_in(text))));
        if let (true, Some(Label::CustomTitle(title) | Label::AiTitle(title) | Label::Summary { text: title, .. })) =
            (self.pass.partial, event.label())
        {
            let (identity, session) =
                (event.identity().part((self.session, event.line)), &store.sessions[self.session]);
            self.test(&title, None, || Message::bare(identity, event.line, store.end(session).time));
        }
        let parts = event.parts();
        for role in Role::ALL {
            if !(self.pass.roles.contains(&role) || (sampled.contains(&role) && selection.range.contains(event.time))) {
                continue;
            }
            let Some(text) =
                parts.iter().filter_map(|part| part.text(role)).reduce(|all, next| format!("{all}\n{next}").into())
            else {
                continue;
            };
            let describe = || {
                redactor.learn(&event.cwd().unwrap_or_default());
                let shown =
                    (role == Role::Tool).then(|| parts.iter().filter_map(|part| part.tool_text_with_keys()).collect());
                Message {
                    identity: event.identity(),
                    line: event.line,
                    time: event.time,
                    branch: event.branch().map(Into::into),
                    shown,
                }
            };
            if self.test(&text, Some(role), describe) {
                sampled.retain(|other| *other != role);
                self.enqueued.retain(|queued| *queued != text);
            }
        }
    }

    fn is_hit(&self, words: Words) -> bool {
        self.search.query.is_complete(words) || (self.pass.partial && words != 0)
    }

    fn test(&mut self, text: &str, role: Option<Role>, describe: impl FnOnce() -> Message) -> bool {
        let words = self.search.query.words_in(text);
        if !self.is_hit(words) {
            return false;
        }
        let Message { identity, line, time, branch, shown } = describe();
        let is_shown = role.is_none_or(|role| self.pass.roles.contains(&role));
        let snippet = if is_shown {
            self.search.query.snippet(&self.search.redactor.apply(shown.as_deref().unwrap_or(text)))
        } else {
            Box::default()
        };
        let item = Hit { file: self.file, line, role, branch, snippet, words };
        self.hits.push(Held { session: self.session, identity: identity.part(role), time, item });
        true
    }
}
