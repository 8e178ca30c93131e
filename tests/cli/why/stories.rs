//! What is told about an edit: the request, the decisions and the explanation.

use serde_json::{Value, json};

use super::{BASE, LIMIT, RETRY};
use crate::support::*;

fn story(logs: &[&Log], keys: &[&str]) -> Value {
    let matches = &Sandbox::with(logs).json(&["why", "src/pay.py"])["matches"];
    assert_eq!(matches.as_array().unwrap().len(), 1, "{matches}");
    pick(&matches[0], keys)
}

#[test]
fn a_go_ahead_leads_back_to_the_request_and_the_proposal() {
    let log = Log::new(1)
        .chat()
        .user("決済が時々失敗する")
        .reply("接続が切れるため、再試行が安全です。")
        .user("はい")
        .reply("Now let me edit the file.");
    let log = log.edit(r"C:\Shop\SRC\Pay.py", BASE, RETRY).reply("Updated pay.py with retry_with_backoff.");
    let told = story(&[&log], &["request", "approval", "explanation"]);
    assert_eq!(told, json!(["決済が時々失敗する", "はい", "接続が切れるため、再試行が安全です。"]));
}

#[test]
fn reasons_given_for_other_work_are_no_explanation() {
    let redis = "We move the sessions to Redis because the database is slow.";
    for before in [
        Log::new(1).user("why is the site slow on Mondays?").reply(redis).user("raise the limit"),
        Log::new(1).user(format!("Implement the following plan:\n# Redis\n\n{redis}")).user("raise the limit"),
        Log::new(1).user("raise the limit").reply(redis).refused("Bash", json!({}), "no redis"),
    ] {
        assert_eq!(
            story(&[&before.edit("/shop/src/pay.py", BASE, LIMIT)], &["request", "explanation"]),
            json!(["raise the limit", ""])
        );
    }
}

#[test]
fn a_go_ahead_after_a_rewind_approves_what_was_not_rewound() {
    let log = Log::new(1)
        .user("payments fail")
        .reply("Retry, because the bank is slow.")
        .user("try a queue")
        .reply("A queue, because of load.");
    let log = log.user("ok").with(json!({"parentUuid": "event-0101-main-1"})).edit("/shop/src/pay.py", BASE, RETRY);
    assert_eq!(
        story(&[&log], &["request", "explanation"]),
        json!(["payments fail", "Retry, because the bank is slow."])
    );
}

#[test]
fn decomposed_japanese_gives_the_same_story() {
    let log = Log::new(1)
        .user("直して")
        .reply("遅いのて\u{3099}再試行します。")
        .edit("/shop/src/pay.py", BASE, RETRY)
        .reply("終わりました。");
    assert_eq!(story(&[&log], &["explanation"]), json!(["遅いので再試行します。"]));
}

#[test]
fn narration_is_no_explanation_but_the_closing_reply_is() {
    let log = Log::new(1).user("端数を直して").reply("Now let me edit the file.").edit("/shop/src/pay.py", BASE, RETRY);
    assert_eq!(story(&[&log], &["request", "explanation"]), json!(["端数を直して", ""]));
    assert_eq!(
        story(&[&log.reply("I retry because the bank drops idle connections.")], &["explanation"]),
        json!(["I retry because the bank drops idle connections."])
    );
}

#[test]
fn refusals_and_plans_are_part_of_the_story() {
    let plan = "# Retry\n\nThe bank is slow at noon.";
    let planning = Log::new(2).user("payments fail at noon").refused("ExitPlanMode", json!({"plan": plan}), "");
    let handover =
        format!("Implement the following plan:\n\n{plan}\n\nread the full transcript at: /logs/{}.jsonl", id(2));
    let log =
        Log::new(1).user(handover).refused("Bash", json!({}), "no new library").edit("/shop/src/pay.py", BASE, RETRY);
    let decisions = json!([{"kind": "plan", "detail": "Retry\nThe bank is slow at noon."}, {"kind": "refusal", "detail": "no new library"}]);
    assert_eq!(story(&[&log, &planning], &["request", "decisions"]), json!(["payments fail at noon", decisions]));
}

#[test]
fn a_plan_accepted_after_a_go_ahead_replaces_the_last_remark() {
    let reason = "We call retry_with_backoff because the bank drops idle connections.";
    let log = Log::new(1).user("drop the pager idea").reply("Good call, a pager is noisy at night.").user("ok, do it");
    let log = log.tool("ExitPlanMode", json!({"plan": format!("# Retry\n\n{reason}")}), "approved");
    assert_eq!(story(&[&log.edit("/shop/src/pay.py", BASE, RETRY)], &["explanation"]), json!([reason]));
}

#[test]
fn words_from_a_plan_are_told_as_the_plans_unless_they_are_of_a_namesake() {
    let after_a_plan_for = |file: &str| {
        let plan = format!("# Tidy up\n\nIn {file} we call retry_with_backoff from now on.");
        let log = Log::new(1).user("tidy up the shop").tool("ExitPlanMode", json!({"plan": plan}), "approved");
        let log = log.reply("The first part is done.").user("payments still fail at noon, so mend those too");
        Sandbox::with(&[&log.edit("/shop/src/pay.py", BASE, RETRY)])
    };
    let sandbox = after_a_plan_for("src/pay.py");
    let found = &sandbox.json(&["why", "src/pay.py"])["matches"][0];
    let plan = found["explanation_ref"].as_str().unwrap();
    let row = format!("Plan      In src/pay.py we call retry_with_backoff from now on.  {plan}\n");
    let page = sandbox.text(&["why", "src/pay.py"]);
    assert!(page.contains(&row), "{page}");
    assert!(sandbox.text(&["show", plan]).contains("from now on"));

    let found = &after_a_plan_for("old/pay.py").json(&["why", "src/pay.py"])["matches"][0];
    assert_eq!(pick(found, &["explanation", "explanation_ref"]), json!(["", null]));
}

#[test]
fn a_reply_before_a_terse_request_is_told_before_it() {
    let log = Log::new(1).user("payments fail at noon, what is the cause");
    let log =
        log.reply("pay.py needs retry_with_backoff because the bank drops idle connections.").user("only for cards");
    let sandbox = Sandbox::with(&[&log.edit("/shop/src/pay.py", BASE, RETRY)]);
    let reply = sandbox.json(&["why", "src/pay.py"])["matches"][0]["explanation_ref"].as_str().unwrap().to_owned();
    let page = sandbox.text(&["why", "src/pay.py"]);
    assert!(page.contains(&format!("idle connections.  {reply}\n  You       only for cards\n")), "{page}");
}

#[test]
fn a_subagents_edit_belongs_to_the_turn_that_started_it() {
    let parent = Log::new(1)
        .user("limit the spending")
        .tool("Agent", json!({"prompt": "add a check"}), "started")
        .user("meanwhile, the docs");
    let agent =
        Log::new(1).at("2026-07-04T08").by_agent("a1").user("add a check").edit("/shop/src/pay.py", BASE, LIMIT);
    let nest = |log: Log, record| {
        log.event(
            "progress",
            json!({"parentToolUseID": "call-0101-main-1", "data": {"type": "agent_progress", "message": record}}),
        )
    };
    let with_progress = agent.records.iter().fold(parent.clone(), nest);
    for logs in [&[&parent, &agent][..], &[&with_progress], &[&with_progress, &agent]] {
        assert_eq!(story(logs, &["request", "ref"]), json!(["limit the spending", "0101aaaa:2"]));
    }
}

#[test]
fn a_file_and_its_lines_need_no_git() {
    let sandbox = Sandbox::new();
    let path = sandbox.dir.join("pay.py");
    write(&path, format!("{BASE}{RETRY}"));
    Log::new(1)
        .user("retry")
        .edit(arg(&path), BASE, &format!("{BASE}{RETRY}"))
        .edit("/other/pay.py", "", RETRY)
        .save(&sandbox.root);
    let why = |target: &str| run(sandbox.command(&["why", target, "--json"]).env("PATH", ""));
    for target in ["pay.py", "pay.py:2"] {
        assert_eq!(column(&why(target).expect(0).json()["matches"], "ref"), json!(["0101aaaa:2"]));
    }
    why("HEAD").expect(2).says("needs its repository");
}

#[test]
fn no_approves_nothing_and_what_it_refused_explains_nothing() {
    for no in ["no", "No, not that", "いいえ"] {
        let log =
            Log::new(1).user("payments fail").reply("I would drop retry_with_backoff, because it is slow.").user(no);
        let told =
            story(&[&log.edit("/shop/src/pay.py", BASE, RETRY)], &["request", "approval", "explanation", "decisions"]);
        assert_eq!(told, json!(["payments fail", null, "", [{"kind": "refusal", "detail": no}]]));
    }
}

#[test]
fn a_number_comes_with_the_option_that_it_chose() {
    let options = "1. Wait longer, because the bank is slow.\n2. Try again, since the line drops.";
    let log = Log::new(1).user("payments fail").reply(options).user("2").edit("/shop/src/pay.py", BASE, RETRY);
    let chosen = json!([{"kind": "answer", "detail": "2 → Try again, since the line drops."}]);
    assert_eq!(story(&[&log], &["decisions", "explanation"]), json!([chosen, "2. Try again, since the line drops."]));
}

#[test]
fn a_command_that_sets_the_client_up_is_no_request() {
    let after = |command: &str| {
        let log = Log::new(1).user("payments fail").user(format!("<command-name>{command}</command-name>"));
        story(&[&log.edit("/shop/src/pay.py", BASE, RETRY)], &["request"])
    };
    assert_eq!([after("/model"), after("/simplify")], [json!(["payments fail"]), json!(["/simplify"])]);
}

#[test]
fn the_answer_to_a_question_on_the_side_is_no_explanation() {
    let log = Log::new(1).user("Is the shop id a secret? And stop the failures");
    let log = log.reply("The shop id is harmless, because it is public.").edit("/shop/src/pay.py", BASE, RETRY);
    assert_eq!(story(&[&log], &["explanation"]), json!([""]));
}

#[test]
fn with_a_limit_the_json_is_small_however_long_the_prompts() {
    let mut log = Log::new(1);
    for _ in 0..4 {
        log = log.user("The bank is slow at noon. ".repeat(2000));
        for _ in 0..30 {
            log = log.refused("Bash", json!({}), &"x".repeat(5000));
        }
        log = log.edit("/shop/src/pay.py", BASE, RETRY);
    }
    let answer = Sandbox::with(&[&log]).json(&["why", "src/pay.py", "-n", "2"]);
    assert!(answer.to_string().len() < 20_000, "{}", answer.to_string().len());
    assert!(answer["matches"][1]["request"].as_str().unwrap().ends_with("at noon. …"));
    assert_eq!(answer["total"], 4);
}
