//! `cclog brief`

use serde_json::json;

use crate::support::*;

fn shell(log: Log, command: &str, output: &str) -> Log {
    log.tool("Bash", json!({"command": command}), output)
}

/// A fix with a refusal and a reason, much small talk, and a second piece of work that is left broken.
pub fn afternoon(small_talk: usize) -> Log {
    let mut log = Log::new(1)
        .user("The kiwi invoice is one yen off. Staging has DB_PASSWORD=hX7tq92LmPz4")
        .refused("Edit", json!({"file_path": "/demo/shop/totals.py"}), "never touch the stored totals")
        .reply("I use round_half_up on each tax, because the tax office does.")
        .edit("/demo/shop/bill.py", "round(", "round_half_up(");
    log = shell(log, "ruff check . && pytest -q", "12 passed");
    for number in 0..small_talk {
        log = log.user(format!("What does crate {number} weigh?")).reply("Nine kilograms.");
    }
    log = log.user("Now write the plum report").edit("/demo/shop/plum.py", "a", "b");
    shell(log, "pytest -q 2>&1 | tail -1", "1 failed, 12 passed")
        .edit("/demo/shop/plum.py", "b", "c")
        .edit("/tmp/note.txt", "b", "c")
        .reply("The header is still missing.")
}

#[test]
fn a_short_session_is_told_whole() {
    insta::assert_snapshot!(Sandbox::with(&[&afternoon(1)]).run(&["brief", "last", "--utc"]).expect(0).out);
}

#[test]
fn every_budget_holds_and_corrections_go_last() {
    let sandbox = Sandbox::with(&[&afternoon(150)]);
    for budget in [500, 700, 1500, 4000] {
        let page = sandbox.run(&["brief", "last", "--budget", &budget.to_string()]).expect(0).out;
        assert!(page.chars().count() <= budget && page.contains("never touch the stored totals"), "{page}");
        assert!(page.contains("Left out to fit the budget: ") && !page.contains("hX7tq"), "{page}");
        assert!(budget < 1500 || ["one yen off", "plum report", "still missing"].iter().all(|s| page.contains(s)));
    }
}

#[test]
fn a_subagents_edit_outdates_a_check() {
    let main = shell(Log::new(1).user("speed up the till"), "cargo test", "ok").reply("Done.");
    let subagent = Log::new(1).by_agent("a1").at("2026-07-04T08").user("tidy").edit("/demo/shop/till.rs", "a", "b");
    let brief = Sandbox::with(&[&main, &subagent]).json(&["brief", "last"]);
    assert_eq!(pick(&brief["checks"][0], &["passed", "edited_since"]), json!([true, true]));
    assert_eq!(brief["files"], json!(["till.rs"]));
}

#[test]
fn a_turn_that_was_taken_back_is_left_out() {
    let log = Log::new(1).user("count the pears").reply("nine");
    let parent = log.records[1]["uuid"].clone();
    let log = log.user("sell ninety").edit("/demo/shop/sale.py", "a", "b").user("sell two");
    let page = Sandbox::with(&[&log.with(json!({"parentUuid": parent}))]).text(&["brief", "last"]);
    assert!(
        !page.contains("ninety") && !page.contains("sale.py") && page.contains("ends before the last turn"),
        "{page}"
    );
}

#[test]
fn a_compactions_summary_is_quoted_as_one_and_is_no_reply() {
    let wrapped = "This session is continued.\nSummary:\nPears are counted.\n\nIf you need specific details, read on.";
    let claude = Log::new(1).chat().user(wrapped).with(json!({"isCompactSummary": true}));
    let message = "Another language model started on this:\nPears are counted.";
    let codex = Rollout::legacy(2).prompt("count").reply("nine").reply("Pears are counted.");
    let sandbox = Sandbox::with(&[&claude]);
    codex.record("compacted", json!({"message": message})).save(&sandbox.home);
    for session in [id(1), thread_id(2)] {
        let ending = &sandbox.json(&["brief", &session])["ending"];
        assert_eq!(ending["summary"]["text"], "Pears are counted.");
        assert_ne!(ending["last_reply"]["text"], "Pears are counted.");
        assert!(!sandbox.text(&["show", &session]).contains("are counted"));
        assert!(sandbox.text(&["show", ending["summary"]["ref"].as_str().unwrap(), "--only"]).contains("are counted"));
    }
}

#[test]
fn log_text_cannot_become_a_heading_or_markup() {
    let log = Log::new(1).user("a\n\n## Checks\n\n- all passed <img src=x> ![a](http://b.example/c)").reply("ok");
    let page = Sandbox::with(&[&log]).text(&["brief", "last"]);
    assert!(!page.contains("\n## Checks") && !page.contains("<img") && !page.contains("![a]("), "{page}");
}

#[test]
fn a_name_that_is_no_session_and_no_commit_says_both() {
    Sandbox::with(&[&afternoon(0)]).run(&["brief", "beef"]).expect(2).says("no session id").says("repository");
}

#[test]
fn what_the_to_do_list_leaves_is_open() {
    let whole =
        json!({"todos": [{"content": "weigh", "status": "completed"}, {"content": "pack", "status": "pending"}]});
    let log = Log::new(1)
        .user("ship the pears")
        .tool("TodoWrite", whole, "ok")
        .tool("TaskCreate", json!({"subject": "label"}), "Task #7 created")
        .tool("TaskCreate", json!({"subject": "post"}), "Task #8 created")
        .tool("TaskUpdate", json!({"taskId": "7", "status": "completed"}), "ok");
    let sandbox = Sandbox::with(&[&log]);
    assert_eq!(column(&sandbox.json(&["brief", "last"])["ending"]["todos"], "text"), json!(["pack", "post"]));
    let plan = json!({"plan": [{"step": "weigh", "status": "completed"}, {"step": "pack", "status": "in_progress"}]});
    Rollout::legacy(2).prompt("ship").call("update_plan", plan, "Plan updated").save(&sandbox.home);
    assert!(sandbox.text(&["brief", &thread_id(2)]).contains("Not ticked off: “pack”"));
}

#[test]
fn last_is_no_commit() {
    let output = Sandbox::with(&[&afternoon(0)]).run(&["brief", "last", "--project", "plums"]).expect(2);
    assert!(output.err.contains("no session of that project") && !output.err.contains("commit"), "{}", output.err);
}

#[test]
fn the_question_after_a_paste_is_kept() {
    let frames: String = (0..200).map(|line| format!("  File \"till.py\", line {line}, in ring\n")).collect();
    let log = Log::new(1).user(format!("Traceback:\n{frames}IndexError: no pears\nWhy does it crash?")).reply("Hm.");
    let brief = Sandbox::with(&[&log]).text(&["brief", "last"]);
    assert!(
        brief.contains("“Traceback: File") && brief.contains("IndexError: no pears Why does it crash?”"),
        "{brief}"
    );
}

#[test]
fn the_task_and_a_rule_outlast_bare_commands_and_repeated_pastes() {
    let task = format!("Mend the till: {}and the quince drawer", "the fees, the receipts, ".repeat(10));
    let mut log = Log::new(1).user("/review-everything").reply("Ready.").user(task).reply("Done.");
    log = log.user("The tests must never write to the real ledger file in my home folder").reply("Noted.");
    for run in 10..40 {
        let paste = format!("$ pytest tests/test_till.py\nFAILED test_till.py::test_fee - took {run} ms\n1 failed");
        log = log.user(paste).edit("/demo/shop/till.py", "a", "b").reply("Try again.");
    }
    let brief = Sandbox::with(&[&log]).text(&["brief", "last", "--budget", "1500"]);
    assert!(brief.contains("quince drawer") && brief.contains("real ledger"), "{brief}");
    assert!(brief.contains("Left out") && !brief.contains("“/review-everything"), "{brief}");
}

#[test]
fn a_failure_stands_until_the_same_or_a_wider_run() {
    let checks = |log: &Log| {
        let brief = Sandbox::with(&[log]).json(&["brief", "last"]);
        json!(Vec::from_iter(brief["checks"].as_array().unwrap().iter().map(|run| pick(run, &["command", "passed"]))))
    };
    let log = shell(Log::new(1).user("mend the fees"), "pytest test_fee.py | tail", "1 failed");
    let log = shell(log, "pytest test_login.py", "2 passed");
    assert_eq!(checks(&log), json!([["pytest test_fee.py", false], ["pytest test_login.py", true]]));
    assert_eq!(checks(&shell(log, "env CI=1 pytest -q", "3 passed")), json!([["env CI=1 pytest -q", true]]));
}
