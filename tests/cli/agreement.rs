//! Every command tells the same of a generated history, whichever agent wrote it.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::*;

const PROJECT: &str = "/work/shop";

/// What the assistant does about one prompt.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Deed {
    Nothing,
    Edit,
    FailedEdit,
    Commit,
    PullRequest,
}

/// One turn of a generated history.
#[derive(Clone, Debug)]
struct Exchange {
    deed: Deed,
    is_taken_back: bool,
}

fn histories() -> impl Strategy<Value = Vec<Exchange>> {
    let deeds =
        prop::sample::select(vec![Deed::Nothing, Deed::Edit, Deed::FailedEdit, Deed::Commit, Deed::PullRequest]);
    let exchange =
        (deeds, prop::bool::weighted(0.2)).prop_map(|(deed, is_taken_back)| Exchange { deed, is_taken_back });
    prop::collection::vec(exchange, 2..7).prop_map(|mut history| {
        // A rewind shows only between two prompts.
        let last = history.len() - 1;
        (history[0].is_taken_back, history[last].is_taken_back) = (false, false);
        history
    })
}

fn prompt(turn: usize) -> String {
    format!("Weigh the crates of orchard {turn}")
}

fn file(turn: usize) -> String {
    format!("orchard{turn}.py")
}

fn url(turn: usize) -> String {
    format!("https://github.com/demo/shop/pull/{}", 100 + turn)
}

/// The command and its output.
fn shell_call(deed: Deed, turn: usize) -> Option<(String, String)> {
    match deed {
        Deed::Commit => Some((format!("git commit -m 'Weigh {turn}'"), format!("[main abc123{turn}] Weigh {turn}"))),
        Deed::PullRequest => Some(("gh pr create --fill".into(), url(turn))),
        _ => None,
    }
}

fn by_claude(history: &[Exchange]) -> Sandbox {
    let mut log = Log::new(1).in_folder(PROJECT);
    let mut last_standing = Value::Null;
    for (turn, exchange) in history.iter().enumerate() {
        log = log.user(prompt(turn)).with(json!({"parentUuid": last_standing}));
        let path = format!("{PROJECT}/{}", file(turn));
        log = match (exchange.deed, shell_call(exchange.deed, turn)) {
            (_, Some((command, output))) => log.tool("Bash", json!({"command": command}), &output),
            (Deed::Edit, _) => log.edit(&path, "", "weigh()"),
            (Deed::FailedEdit, _) => log.failed("Write", json!({"file_path": path, "content": "weigh()"})),
            _ => log,
        };
        log = log.reply("Done.");
        if !exchange.is_taken_back {
            last_standing = log.records.last().unwrap()["uuid"].clone();
        }
    }
    Sandbox::with(&[&log])
}

fn by_codex(history: &[Exchange]) -> Sandbox {
    let mut rollout = Rollout::legacy(1);
    for (turn, exchange) in history.iter().enumerate() {
        rollout = rollout.prompt(&prompt(turn));
        let patch = json!({"input": format!("*** Begin Patch\n*** Add File: {}\n+weigh()\n*** End Patch", file(turn))});
        rollout = match (exchange.deed, shell_call(exchange.deed, turn)) {
            (_, Some((command, output))) => rollout.call("exec_command", json!({"cmd": command}), &output),
            (Deed::Edit, _) => rollout.adds(&[(&file(turn), "weigh()")]),
            (Deed::FailedEdit, _) => rollout.call("apply_patch", patch, "apply_patch verification failed"),
            _ => rollout,
        };
        if exchange.is_taken_back {
            rollout = rollout.screen(json!({"type": "thread_rolled_back", "num_turns": 1}));
        }
    }
    let sandbox = Sandbox::new();
    rollout.save(&sandbox.home);
    sandbox
}

fn strings(values: &Value) -> Vec<String> {
    values.as_array().unwrap().iter().map(|value| value.as_str().unwrap().to_owned()).collect()
}

fn check_agreement(sandbox: &Sandbox, history: &[Exchange]) {
    let turns_with = |deed| (0..history.len()).filter(move |&turn| history[turn].deed == deed);
    let listed = &sandbox.json(&["sessions"])["sessions"][0];
    let day = &sandbox.json(&["journal", "2026-07"])["days"][0]["projects"][0];
    let told = &day["sessions"][0];
    let found = &sandbox.json(&["find", "crates"])["sessions"][0];
    let page = sandbox.text(&["show", "last"]);
    let header = page.split("\n\n").next().unwrap();

    for title in [&listed["title"], &told["title"], &found["title"]] {
        assert_eq!(title, &json!(prompt(0)));
    }
    for project in [&listed["project"], &day["project"], &found["project"]] {
        assert_eq!(project, PROJECT);
    }

    let outline = sandbox.json(&["show", "last", "--outline"]);
    let in_html = sandbox.text(&["show", "last", "--format", "html"]).matches("<li><a href").count();
    let counts = [&sandbox.json(&["stats"])["prompts"], &listed["prompts"], &told["prompts"], &json!(in_html)];
    assert_eq!(counts, [&json!(history.len()); 4]);
    assert!(header.contains(&format!("{} prompts,", history.len())), "{header}");
    assert_eq!(strings(&column(&outline["messages"], "text")), Vec::from_iter((0..history.len()).map(prompt)));
    let standing = (0..history.len()).filter(|&turn| !history[turn].is_taken_back);
    assert_eq!(strings(&column(&told["requests"], "text")), Vec::from_iter(standing.map(prompt)));
    assert_eq!(page.matches("Rewound").count(), history.iter().filter(|exchange| exchange.is_taken_back).count());

    let edited = BTreeSet::from_iter(turns_with(Deed::Edit).map(|turn| format!("{PROJECT}/{}", file(turn))));
    assert_eq!(BTreeSet::from_iter(strings(&told["files"])), edited);
    for turn in turns_with(Deed::Edit).chain(turns_with(Deed::FailedEdit)) {
        let is_made = history[turn].deed == Deed::Edit;
        assert_eq!(header.contains(&file(turn)), is_made, "{header}");
        let matches = &sandbox.run(&["why", &file(turn), "--json"]).json()["matches"];
        assert_eq!(strings(&column(matches, "request")), Vec::from_iter(is_made.then(|| prompt(turn))));
    }

    let hashes = Vec::from_iter(turns_with(Deed::Commit).map(|turn| format!("abc123{turn}")));
    assert_eq!(strings(&column(&told["commits"], "hash")), hashes);
    assert_eq!(header.matches("abc123").count(), hashes.len(), "{header}");

    assert_eq!(strings(&column(&told["pull_requests"], "url")), Vec::from_iter(turns_with(Deed::PullRequest).map(url)));
    for turn in turns_with(Deed::PullRequest) {
        let number = (100 + turn).to_string();
        assert!(header.contains(&url(turn)), "{header}");
        assert_eq!(sandbox.json(&["why", "--pr", &number])["matches"][0]["session"], listed["id"]);
        assert_eq!(sandbox.json(&["find", "PR", &number])["sessions"][0]["missing"], json!([]));
    }
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 8, ..Config::default() })]

    #[test]
    fn all_commands_agree(history in histories()) {
        check_agreement(&by_claude(&history), &history);
        check_agreement(&by_codex(&history), &history);
    }
}
