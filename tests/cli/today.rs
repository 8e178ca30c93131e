//! What current versions of Claude Code write, and the files that they leave.

use serde_json::{Value, json};

use crate::support::*;

fn snippets(sandbox: &Sandbox, words: &[&str]) -> Value {
    column(&sandbox.json(&[&["search"], words].concat())["hits"], "snippet")
}

fn queued(log: Log, attachment: Value) -> Log {
    log.event("attachment", json!({"attachment": attachment})).with(json!({"/attachment/type": "queued_command"}))
}

#[test]
fn bookkeeping_is_quiet_whatever_it_holds_and_a_new_kind_of_message_is_not() {
    let message = json!({"role": "assistant", "content": [{"type": "hologram", "text": "pears"}]});
    let log = Log::new(1).chat().block(json!({"type": "fallback"}));
    let log = log
        .state(json!({"type": "api-request-blob", "message": message}))
        .state(json!({"type": "next-years", "message": message}));
    let sandbox = Sandbox::with(&[&log.clone().event("timing", json!({"millis": 3}))]);
    for args in [&["sessions"][..], &["stats"], &["usage"], &["search", "pears"], &["show", "0101"]] {
        assert_eq!(sandbox.run(args).expect(0).err, "", "{args:?}");
    }
    let report = sandbox.json(&["doctor"]);
    assert_eq!(
        pick(&report, &["unknown_types", "unknown_blocks", "drift"]),
        json!([{"next-years": 1, "timing": 1}, {}, []])
    );
    for words in [json!({"message": message}), json!({"text": "pears"})] {
        Sandbox::with(&[&log.clone().event("voice", words)]).run(&["search", "pears"]).expect(0).says("may be wrong");
    }
}

#[test]
fn damage_that_lost_nothing_is_mentioned_only_by_the_commands_that_count_lines() {
    for glue in ["", "\0\0\0"] {
        let sandbox = Sandbox::new();
        write(&Log::new(1).path(&sandbox.root), Log::new(1).chat().text().replacen('\n', glue, 1));
        for args in [&["sessions"][..], &["usage"], &["search", "pears"], &["show", "0101"]] {
            assert_eq!(sandbox.run(args).expect(0).err, "", "{args:?}");
        }
        for args in [&["stats"][..], &["types", "0101"]] {
            sandbox.run(args).expect(0).says("1 damaged line");
        }
    }
}

#[test]
fn a_stub_under_the_same_id_is_no_differing_copy_even_if_it_is_longer() {
    for padding in [1, 5000] {
        let stub = Log::new(1).in_folder("/demo/old").state(json!({"type": "mode", "mode": "x".repeat(padding)}));
        let output = Sandbox::with(&[&Log::new(1).chat(), &stub]).run(&["sessions", "--json"]);
        assert_eq!((column(&output.json()["sessions"], "prompts"), output.err), (json!([2]), String::new()));
    }
}

#[test]
fn new_files_in_a_sessions_folder_are_quiet_unless_they_hold_a_conversation() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    let folder = Log::new(1).path(&sandbox.root).with_extension("");
    write(&folder.join("mcp-tasks/state.jsonl"), "{\"task\":1}\n");
    write(&folder.join("custom-title.json"), "\u{feff}{\"customTitle\": \"果物の数\"}");
    let output = sandbox.run(&["sessions", "--json"]);
    assert_eq!((column(&output.json()["sessions"], "title"), output.err), (json!(["果物の数"]), String::new()));
    write(&folder.join("helpers/one.jsonl"), Log::new(2).chat().text());
    sandbox.run(&["sessions"]).expect(0).says("one.jsonl");
}

#[test]
fn a_declined_attempt_is_billed_only_if_it_produced_output() {
    let step = |kind: &str, output: u64| json!({"type": kind, "model": "claude-opus-5", "input_tokens": 1000, "output_tokens": output});
    for (steps, input) in [
        (json!([step("message", 7), step("fallback_message", 100)]), 1010),
        (json!([step("message", 0), step("fallback_message", 100)]), 10),
        (json!([step("message", 100)]), 10),
    ] {
        let sandbox = Sandbox::with(&[&Log::new(1).reply("a").with(json!({"/message/usage/iterations": steps}))]);
        assert_eq!(pick(&sandbox.json(&["usage"])["total"], &["replies", "input"]), json!([1, input]));
    }
}

#[test]
fn a_prompt_through_the_sdk_is_a_persons_only_in_an_editor() {
    for (entrypoint, prompts) in [("claude-vscode", 1), ("claude-desktop", 1), ("sdk-ts", 0)] {
        let log = Log::new(1).user("hello").with(json!({"promptSource": "sdk", "entrypoint": entrypoint}));
        assert_eq!(Sandbox::with(&[&log]).json(&["stats"])["prompts"], prompts, "{entrypoint}");
    }
}

#[test]
fn words_typed_to_a_subagent_are_the_persons() {
    let human = json!({"kind": "human"});
    let agent = Log::new(1).by_agent("a1").user("survey the kiwi");
    let agent = agent
        .user("The user sent a new message while you were working:\nkiwi first")
        .with(json!({"isMeta": true, "origin": human}));
    let agent = queued(agent, json!({"prompt": "skip that kiwi", "origin": human}));
    let agent = queued(agent, json!({"prompt": "the parent's kiwi", "commandMode": "prompt"}));
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &agent]);
    assert_eq!(snippets(&sandbox, &["kiwi"]), json!(["skip that kiwi", "kiwi first"]));
    assert_eq!(sandbox.run(&["stats"]).err, "");
}

#[test]
fn notices_in_the_queue_are_no_prompts() {
    let mut log = Log::new(1).user("go");
    for notice in [
        "Stop hook feedback:\nthe kiwi check failed",
        "SubagentStop hook feedback: kiwi",
        "<system-reminder>kiwi</system-reminder>",
        "<task-notification>kiwi</task-notification>",
        "<cross-session-message from=\"a\">kiwi</cross-session-message>",
    ] {
        log = log.state(json!({"type": "queue-operation", "operation": "enqueue", "content": notice}));
        log = log.state(json!({"type": "queue-operation", "operation": "remove"}));
        log = queued(log, json!({"prompt": notice, "commandMode": "prompt"}));
    }
    let sandbox = Sandbox::with(&[&log]);
    assert_eq!(sandbox.json(&["stats"])["prompts"], 1);
    sandbox.run(&["search", "kiwi"]).expect(1).says("--role injected");
}

#[test]
fn free_text_is_an_answer_and_a_skipped_question_is_none() {
    let ask =
        |log: Log, tool: &str, details: Value| log.tool(tool, json!({}), "ok").with(json!({"toolUseResult": details}));
    let log = ask(
        Log::new(1),
        "AskUserQuestion",
        json!({"questions": [{"question": "Which?"}], "answers": {}, "response": "neither kiwi"}),
    );
    let log = ask(
        log,
        "AskUserQuestion",
        json!({"answers": {"When?": "no kiwi chosen"}, "annotations": {"When?": {"unanswered": true}}}),
    );
    let log = ask(log, "WebFetch", json!({"response": "a page on kiwi"}));
    assert_eq!(snippets(&Sandbox::with(&[&log]), &["kiwi"]), json!(["neither kiwi"]));
}

#[test]
fn narration_in_a_thinking_block_is_a_reply() {
    let think = |log: Log, words: &str, display: &str| {
        log.block(json!({"type": "thinking", "thinking": words})).with(json!({"thinkingDisplay": display}))
    };
    let sandbox =
        Sandbox::with(&[&think(think(Log::new(1), "kiwi aloud", "updates"), "kiwi in private", "summarized")]);
    assert_eq!(snippets(&sandbox, &["kiwi", "--role", "assistant"]), json!(["kiwi aloud"]));
    assert_eq!(snippets(&sandbox, &["kiwi", "--role", "thinking"]), json!(["kiwi in private"]));
}

#[test]
fn plans_and_teammates_words_are_shown_without_the_clients_wrapping() {
    let plan = "Implement the following plan:\n\n# Charge once\n\nIt fires twice.\n\nIf you need specific details from before exiting plan mode, read on";
    let teammate =
        |words: &str| format!("<teammate-message teammate_id=\"a\" summary=\"x > y\">\n{words}\n</teammate-message>");
    let log = Log::new(1)
        .user(plan)
        .user(format!("Another Claude session sent a message:\n{}\n\nNot typed.", teammate("plums are ready")));
    let log = log.user(teammate(r#"{"type":"idle_notification"}"#)).user("commit this");
    let shown = Sandbox::with(&[&log.tool("ExitPlanMode", json!({"plan": "# Next\n\nRefund it."}), "approved")])
        .json(&["show", "0101"]);
    assert_eq!(shown["session"]["title"], "Charge once");
    assert_eq!(
        column(&shown["messages"], "text"),
        json!([
            "# Charge once\n\nIt fires twice.",
            "plums are ready",
            "commit this",
            "ExitPlanMode Next",
            "# Next\n\nRefund it."
        ])
    );
}

#[test]
fn every_value_of_a_calls_input_is_shown_and_found() {
    let sandbox = Sandbox::with(&[&Log::new(1).tool("refund", json!({"amount": -12.5, "dryRun": false}), "ok")]);
    assert_eq!(snippets(&sandbox, &["12.5", "--role", "tool"]), json!(["refund amount: -12.5 dryRun: false"]));
}

#[test]
fn a_forked_subagent_is_known_by_its_own_task() {
    let agent = Log::new(1)
        .by_agent("a1")
        .user("count the pears")
        .with(json!({"forkedFrom": {"messageUuid": "x", "sessionId": id(1)}}));
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &agent.user("weigh them")]);
    let page = sandbox.text(&["show", "0101"]);
    assert!(page.contains("> Subagent  weigh them\n      subagent: cclog show 0101aaaa:a1:2"), "{page}");
}

#[test]
fn an_edit_through_the_shell_counts_and_a_staged_one_does_not() {
    let changes = json!({"files": [{"filePath": "/demo/shop/a.py", "hunks": [{"lines": ["-old", "+new"]}]}], "changedFiles": ["/demo/shop/a.py", "/demo/shop/b.py"]});
    let log = Log::new(1)
        .user("fix")
        .tool("Bash", json!({"command": "./fix"}), "")
        .with(json!({"toolUseResult": {"bashEditDiff": changes}}));
    let sandbox =
        Sandbox::with(&[&log.edit("/demo/shop/c.py", "a", "b").with(json!({"toolUseResult": {"staged": true}}))]);
    let page = sandbox.text(&["show", "0101", "--tools"]);
    assert!(
        page.contains("Edited    a.py (1 edit)\n          b.py (1 edit)\n\n")
            && page.contains("@@ a.py\n      -old\n      +new"),
        "{page}"
    );
    sandbox.run(&["why", "a.py"]).expect(0);
    sandbox.run(&["why", "c.py"]).expect(1);
}

#[test]
fn what_only_another_version_holds_is_found_and_the_rest_counts_once() {
    let log = Log::new(1).chat();
    for name in ["ID.orphaned-17-ab.jsonl", "ID.jsonl.superseded-17", "ID.jsonl.1"] {
        let sandbox = Sandbox::with(&[&log]);
        let version = log.path(&sandbox.root).with_file_name(name.replace("ID", &log.id));
        write(&version, log.clone().user("only here: quinces").reply("two").text());
        assert_eq!(
            pick(&sandbox.json(&["stats"]), &["sessions", "prompts", "replies", "events"]),
            json!([1, 3, 3, 6]),
            "{name}"
        );
        let hits = &sandbox.json(&["search", "quinces"])["hits"];
        assert!(sandbox.text(&["show", hits[0]["ref"].as_str().unwrap()]).contains("two"), "{name}");
        assert_eq!(snippets(&sandbox, &["pears"]), json!(["count the pears"]), "{name}");
        sandbox.run(&["sessions", "-o", arg(&version)]).expect(2).says("never writes");
    }
}

#[test]
fn a_background_fork_leaves_the_history_to_its_original_which_went_on_longer() {
    let original = Log::new(2).chat();
    let mut fork = original.fork(1, false).reply("in the background");
    fork.records.iter_mut().for_each(|record| record["sessionKind"] = "bg".into());
    let sandbox = Sandbox::with(&[&original.at("2026-07-04T09").reply("later"), &fork]);
    assert_eq!(column(&sandbox.json(&["sessions"])["sessions"], "prompts"), json!([2, 0]));
    assert_eq!(column(&sandbox.json(&["usage", "--by", "session"])["rows"], "replies"), json!([3, 1]));
}

#[test]
fn a_long_chain_of_forks_counts_its_history_once() {
    let sandbox = Sandbox::new();
    let mut log = Log::new(0).user("the only prompt");
    for number in 1..=100 {
        log.save(&sandbox.root);
        log = log.fork(number, true);
        log.records[0]["uuid"] = format!("copy-{number}").into();
    }
    assert_eq!(pick(&sandbox.json(&["stats"]), &["sessions", "prompts"]), json!([100, 1]));
}

#[test]
fn a_session_that_moved_is_found_under_each_of_its_folders() {
    let moved = |folder: &str| json!({"type": "relocated", "relocatedCwd": folder});
    let sandbox = Sandbox::with(&[&Log::new(1).chat().state(moved("/trees/plum")).state(moved("/trees/fig"))]);
    for folder in ["/demo/shop", "/trees/plum", "/trees/fig"] {
        assert_eq!(
            column(&sandbox.json(&["sessions", "--project", folder])["sessions"], "project"),
            json!(["/trees/fig"])
        );
        assert_eq!(column(&sandbox.json(&["locate", folder])["folders"], "sessions"), json!([1]));
    }
}

#[test]
fn the_roots_of_other_apps_are_read() {
    let sandbox = Sandbox::new();
    Log::new(1).chat().save(&sandbox.home.join("AppData/Roaming/Claude/local-agent-mode-sessions/o/a/local_1/.claude"));
    Log::new(2).chat().save(&sandbox.home.join("Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig"));
    assert_eq!(column(&sandbox.json(&["locate"])["roots"], "source"), json!(["app", "app"]));
}

#[test]
fn a_search_warns_of_drift_in_the_branches_that_it_prints() {
    Sandbox::with(&[&Log::new(1).user("pears").with(json!({"gitBranch": {"name": "main"}}))])
        .run(&["search", "pears"])
        .says("gitBranch");
}

#[test]
fn a_refusal_is_found_however_its_apostrophe_is_spelt() {
    let log = Log::new(1).tool("Bash", json!({}), "kiwi.txt").refused("Bash", json!({}), "keep the kiwi");
    for spelling in ["doesn\\u2019t", "doesn\\u0027t", "doesn’t"] {
        let sandbox = Sandbox::new();
        write(&log.path(&sandbox.root), log.text().replace("doesn't", spelling));
        assert_eq!(snippets(&sandbox, &["kiwi"]), json!(["keep the kiwi"]), "{spelling}");
    }
}
