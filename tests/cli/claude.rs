//! Goals, forks and places that only Claude Code has, through the commands.

use serde_json::json;

use crate::support::{Log, Sandbox, column, id};

fn command(name: &str, arguments: &str) -> String {
    format!("<command-name>{name}</command-name><command-args>{arguments}</command-args>")
}

#[test]
fn a_goal_gives_the_title() {
    let log = Log::new(1).user(command("/goal", "clear")).user(command("/goal", "balance the ledger")).user("thanks");
    assert_eq!(Sandbox::with(&[&log]).json(&["sessions"])["sessions"][0]["title"], "balance the ledger");
}

#[test]
fn a_forked_subagent_repeats_nothing() {
    let main = Log::new(1).chat();
    let mut subagent = main.fork(1, true).by_agent("a1");
    subagent.records.iter_mut().for_each(|record| record["isSidechain"] = true.into());
    let sandbox = Sandbox::with(&[&main, &subagent.user("survey the pears")]);
    let roles = column(&sandbox.json(&["search", "pears", "--role", "all"])["hits"], "role");
    assert_eq!(roles, json!(["injected", "assistant", "human"]));
    assert_eq!(sandbox.json(&["stats"])["prompts"], 2);
}

#[test]
fn a_fork_of_a_deleted_fork_counts_its_history_once() {
    let first = Log::new(1).chat();
    let last = first.fork(2, true).user("go on").fork(3, true).user("and on");
    let unrelated = Log::new(4).user("at the same moment");
    let sandbox = Sandbox::with(&[&first, &last, &unrelated]);
    assert_eq!(sandbox.json(&["stats"])["prompts"], 5);
    assert_eq!(column(&sandbox.json(&["search", "pears", "--role", "all"])["hits"], "session"), json!([id(1), id(1)]));
}

#[test]
fn cowork_is_found_in_a_windows_package() {
    let sandbox = Sandbox::new();
    let package = sandbox.home.join("AppData/Local/Packages/Claude_a1b2/LocalCache/Roaming");
    Log::new(1).chat().save(&package.join("Claude/local-agent-mode-sessions/org/account/local_1/.claude"));
    assert_eq!(column(&sandbox.json(&["locate"])["roots"], "source"), json!(["app"]));
}
