//! One conversation in several files or sessions: further files, forks, handed plans and resumed subagents.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

/// Saves `rollout` with ordinals from `first` on, as a further file of its thread if it has a `further` id.
/// It gives the ordinal after its last.
fn save_numbered(sandbox: &Sandbox, rollout: &Rollout, first: usize, further: Option<u8>) -> (PathBuf, usize) {
    let mut path = rollout.save(&sandbox.dir);
    let mut lines = Vec::new();
    for (index, line) in rollout.text().lines().enumerate() {
        let mut record: Value = serde_json::from_str(line).unwrap();
        record["ordinal"] = json!(first + index);
        let time = record["timestamp"].as_str().unwrap().replace(":00:", &format!(":{:02}:", further.unwrap_or(0)));
        record["timestamp"] = json!(time);
        lines.push(format!("{record}\n"));
    }
    path = sandbox.home.join(path.strip_prefix(&sandbox.dir).unwrap());
    if let Some(further) = further {
        path.set_file_name(rollout.name().replace(".jsonl", &format!("_{}.jsonl", thread_id(further))));
    }
    write(&path, lines.concat());
    (path, first + lines.len())
}

fn going_on(number: u8, kept: usize) -> Rollout {
    Rollout::paginated(number).with_meta(json!({"history_base": {"end_ordinal_exclusive": kept}}))
}

/// The second prompt is edited twice, so the thread has three files.
fn edited_twice() -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::new();
    let start = Rollout::paginated(1).prompt("Round each tax half up").reply("Shall I, because the tax office does?");
    let kept = start.text().lines().count();
    let (first, _) = save_numbered(&sandbox, &start.prompt("Switch the shop to dollars").reply("Which?"), 0, None);
    save_numbered(&sandbox, &going_on(1, kept).prompt("Switch the shop to euros").reply("When?"), kept, Some(5));
    save_numbered(&sandbox, &going_on(1, kept).prompt("ok").adds(&[("tax.py", "half_up(tax)")]), kept, Some(6));
    (sandbox, first)
}

#[test]
fn a_thread_in_several_files_is_one_conversation() {
    let (sandbox, _) = edited_twice();
    let outline = sandbox.json(&["show", "last", "--outline"]);
    let prompts = ["Round each tax half up", "Switch the shop to dollars", "Switch the shop to euros", "ok"];
    assert_eq!(column(&outline["messages"], "text"), json!(prompts));
    let page = sandbox.text(&["show", "last"]);
    assert!(page.contains("one of 2026-07-04 01:00") && page.contains("one of 2026-07-04 01:05"), "{page}");
    let around = sandbox.text(&["show", outline["messages"][3]["ref"].as_str().unwrap(), "-C", "2"]);
    assert!(around.contains("dollars") && !around.contains("Shall I"), "{around}");

    let found = &sandbox.json(&["why", "tax.py"])["matches"][0];
    assert_eq!(pick(found, &["request", "approval"]), json!([prompts[0], "ok"]));
    let told = &sandbox.json(&["journal", "2026-07"])["days"][0]["projects"][0]["sessions"][0];
    assert_eq!(column(&told["requests"], "text"), json!([prompts[0]]));
}

#[test]
fn the_further_files_of_a_thread_outlive_its_first() {
    let (sandbox, first) = edited_twice();
    std::fs::remove_file(first).unwrap();
    let shown = sandbox.run(&["show", "last", "--outline", "--json"]).expect(0);
    assert_eq!(
        (column(&shown.json()["messages"], "text"), shown.err),
        (json!(["Switch the shop to euros", "ok"]), "".into())
    );
}

#[test]
fn a_fork_knows_the_turns_that_it_starts_from() {
    let sandbox = Sandbox::new();
    let start =
        Rollout::paginated(1).prompt("Round each tax half up").reply("I use half_up, because the tax office does.");
    let kept = start.text().lines().count();
    save_numbered(&sandbox, &start.prompt("Switch the shop to dollars").reply("Which?"), 0, None);
    let fork = going_on(2, kept).with_meta(json!({"forked_from_id": thread_id(1)}));
    save_numbered(&sandbox, &fork.prompt("ok").adds(&[("tax.py", "half_up(tax)")]), kept, None);

    let found = &sandbox.json(&["why", "tax.py"])["matches"][0];
    assert_eq!(pick(found, &["session", "request"]), json!([thread_id(2), "Round each tax half up"]));
    assert!(found["explanation"].as_str().unwrap().contains("tax office"), "{found}");
    assert_eq!(sandbox.json(&["show", "last"])["session"]["forked_from"], json!(thread_id(1)));
}

#[test]
fn a_plan_that_another_session_carries_out_was_accepted() {
    let refused = |log: Log, plan: &str| log.refused("ExitPlanMode", json!({"plan": plan}), "");
    let planning = refused(refused(Log::new(1).user("Plan the tax rules"), "# Draft"), "# Round half up")
        .user("[Request interrupted by user for tool use]");
    let alone = Sandbox::with(&[&planning]).text(&["show", "0101"]);
    assert_eq!((alone.matches("[refused]").count(), alone.contains("Interrupted")), (2, true), "{alone}");

    let pointer = format!(
        "If you need specific details from before exiting plan mode, read the full transcript at: /x/{}.jsonl",
        id(1)
    );
    let working =
        Log::new(2).user(format!("Implement the following plan:\n\n# Round half up\n\n{pointer}")).reply("Done.");
    let sandbox = Sandbox::with(&[&planning, &working]);
    let page = sandbox.text(&["show", "0101"]);
    assert_eq!((page.matches("[refused]").count(), page.contains("Interrupted")), (1, false), "{page}");
    assert!(page.contains("the plan that you accepted"), "{page}");
    assert_eq!(sandbox.json(&["show", "0101"])["session"]["carried_out_in"], json!(id(2)));
    assert_eq!(sandbox.json(&["show", "0202"])["session"]["planned_in"], json!(id(1)));
}

#[test]
fn a_plan_that_names_no_session_is_linked_by_its_words() {
    let planning =
        Log::new(1).user("Plan the tax rules").refused("ExitPlanMode", json!({"plan": "# Round half up"}), "");
    let other = Log::new(3).user("Plan the fees").refused("ExitPlanMode", json!({"plan": "# By weight"}), "");
    let working =
        Log::new(2).user("/clear").reply("ok").reply("ok").user("Implement the following plan:\n\n# Round half up");
    let sandbox = Sandbox::with(&[&planning, &other, &working.edit("/demo/shop/tax.py", "a", "b")]);
    assert_eq!(sandbox.json(&["show", "0202"])["session"]["planned_in"], json!(id(1)));
    assert_eq!(sandbox.json(&["why", "tax.py"])["matches"][0]["request"], "Plan the tax rules");
}

#[test]
fn a_subagents_second_task_belongs_to_the_turn_that_gave_it() {
    let started = json!({"toolUseResult": {"agentId": "a1"}});
    let main =
        Log::new(1).user("Survey the logging").tool("Agent", json!({"prompt": "survey"}), "done").with(started.clone());
    let main = main
        .at("2026-07-04T08")
        .user("Round the refunds")
        .tool("Agent", json!({"prompt": "round"}), "done")
        .with(started);
    let helper =
        Log::new(1).by_agent("a1").user("survey").edit("/demo/shop/log.py", "a", "b").reply("Done.").reply("Bye.");
    let helper = helper.at("2026-07-04T08").user("round").edit("/demo/shop/refund.py", "a", "b");
    let sandbox = Sandbox::with(&[&main, &helper]);
    assert_eq!(sandbox.json(&["why", "log.py"])["matches"][0]["request"], "Survey the logging");
    assert_eq!(sandbox.json(&["why", "refund.py"])["matches"][0]["request"], "Round the refunds");
}

#[test]
fn a_prompt_that_only_the_queue_has_is_a_request_everywhere_and_in_no_count() {
    let queue = |operation: &str| json!({"type": "queue-operation", "operation": operation, "content": "mind the walrus coupon", "timestamp": "2026-07-04T07:00:01.500Z"});
    let log = Log::new(1).user("Weigh the crates").state(queue("enqueue")).state(queue("remove")).edit(
        "/demo/shop/a.py",
        "a",
        "b",
    );
    let sandbox = Sandbox::with(&[&log]);
    let told = &sandbox.json(&["journal", "2026-07"])["days"][0]["projects"][0]["sessions"][0];
    assert_eq!(column(&told["requests"], "text"), json!(["Weigh the crates", "mind the walrus coupon"]));
    assert_eq!(told["prompts"], sandbox.json(&["stats"])["prompts"]);
    assert!(sandbox.text(&["show", "last"]).contains("1 prompt, 1 other input"));
}

#[test]
fn todays_claude_code_leaves_a_handed_plan_without_a_result() {
    let planning = Log::new(1).user("Plan the tax rules");
    let planning = planning
        .block(json!({"type": "tool_use", "id": "t1", "name": "ExitPlanMode", "input": {"plan": "# Round half up"}}));
    let marks = json!({"origin": {"kind": "auto-continuation"}, "planContent": "# Round half up", "planFeedback": "mind the yen"});
    let prompt =
        format!("Implement the following plan:\n\n# Round half up\n\nread the full transcript at: /x/{}.jsonl", id(1));
    let working = Log::new(2).at("2026-07-04T09").user(prompt).with(marks).edit("/demo/shop/tax.py", "a", "b");
    let sandbox = Sandbox::with(&[&planning, &working]);
    assert!(!sandbox.text(&["show", "0101"]).contains("no result"));
    let shown = sandbox.json(&["show", "0202"]);
    assert_eq!(pick(&shown["session"], &["title", "planned_in"]), json!(["Round half up", id(1)]));
    assert_eq!(shown["messages"][0]["text"], "# Round half up\n\nmind the yen");
    assert_eq!(sandbox.json(&["why", "tax.py"])["matches"][0]["request"], "Plan the tax rules");
}

#[test]
fn a_call_that_was_stopped_while_it_ran_was_not_refused() {
    let stopped = Log::new(1)
        .user("Run it")
        .refused("Bash", json!({"command": "make"}), "")
        .with(json!({"toolCallEnded": "stopped_during_run"}));
    let stats = Sandbox::with(&[&stopped.state(json!({"type": "declined-call"}))]).json(&["stats"]);
    assert_eq!(pick(&stats, &["tool_errors", "rejections"]), json!([1, 0]));
}

#[test]
fn codex_plans_and_questions_are_read_as_the_screen_showed_them() {
    let sandbox = Sandbox::new();
    let questions = json!({"questions": [{"id": "basis", "question": "What should the fee go by?"}]});
    let planning = Rollout::paginated(1).prompt("Plan the fees").call(
        "request_user_input",
        questions,
        r#"{"answers":{"basis":{"answers":["Weight"]}}}"#,
    );
    planning
        .reply("<proposed_plan>\n# Fees by weight\n</proposed_plan>")
        .prompt("Implement the plan.")
        .save(&sandbox.home);
    let outline = sandbox.json(&["show", &thread_id(1), "--outline"]);
    assert_eq!(
        column(&outline["messages"], "text"),
        json!(["Plan the fees", "What should the fee go by?\n→ Weight", "# Fees by weight"])
    );

    write(&sandbox.home.join(".codex/attachments/a-1/approved-plan.md"), "# Fees by region\n");
    Rollout::paginated(2)
        .prompt(r"Read the approved plan at C:\x\attachments\a-1\approved-plan.md and implement it.")
        .save(&sandbox.home);
    assert_eq!(pick(&sandbox.json(&["show", "last"])["session"], &["title", "prompts"]), json!(["Fees by region", 0]));
}

#[test]
fn following_goes_on_in_a_further_file() {
    let sandbox = Sandbox::new();
    let first = Rollout::paginated(1).prompt("Switch the shop to dollars");
    save_numbered(&sandbox, &first, 0, None);
    let mut follower = sandbox.command(&["show", "last", "-f"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("You")));
    save_numbered(&sandbox, &going_on(1, 1).prompt("Switch the shop to euros"), 1, Some(5));
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(lines.any(|line| line.contains("euros"))));
    let has_gone_on = receiver.recv_timeout(Duration::from_secs(60));
    follower.kill().unwrap();
    follower.wait().unwrap();
    assert_eq!(has_gone_on, Ok(true));
}

#[test]
fn a_subagent_that_only_its_parent_repeats_is_searched() {
    let helper = Log::new(1).by_agent("a1").user("count the quinces").reply("nine quinces");
    let repeat = |log: Log, record: &Value| {
        let mut record = record.clone();
        record.as_object_mut().unwrap().remove("isSidechain");
        log.event("progress", json!({"data": {"type": "agent_progress", "message": record}}))
    };
    let main = helper.records.iter().fold(Log::new(1).user("ask a helper"), repeat);
    let hits = |logs: &[&Log]| Sandbox::with(logs).json(&["search", "nine", "--role", "all"])["hits"].clone();
    assert_eq!(column(&hits(&[&main]), "ref"), json!(["0101aaaa:3"]));
    assert_eq!(column(&hits(&[&main, &helper]), "ref"), json!(["0101aaaa:a1:2"]));
    Sandbox::with(&[&main]).run(&["search", "quinces"]).expect(1);
}

#[test]
fn a_copy_whose_replies_name_the_original_is_the_fork_though_it_ended_first() {
    let original = Log::new(1).user("count the pears").reply("nine");
    let mut fork = original.fork(2, false);
    for record in &mut fork.records {
        record["sessionId"] = json!(id(2));
    }
    let fork = fork.with(json!({"requestSessionId": id(1)})).user("now the figs");
    let sandbox = Sandbox::with(&[&original.at("2026-07-05T07").user("now the plums"), &fork]);
    assert_eq!(column(&sandbox.json(&["search", "pears"])["hits"], "session"), json!([id(1)]));
    assert_eq!(pick(&sandbox.json(&["show", "0202"])["session"], &["forked_from", "prompts"]), json!([id(1), 1]));
}
