use serde_json::{Value, json};

use crate::support::*;

fn found(sandbox: &Sandbox, key: &str, args: &[&str]) -> Value {
    column(&sandbox.json(&[&["search"], args].concat())["hits"], key)
}

#[test]
fn the_persons_words_are_found_wherever_the_log_put_them() {
    let queue = |log: Log, text: &str, then: &str| {
        log.event("queue-operation", json!({"operation": "enqueue", "content": text}))
            .event("queue-operation", json!({"operation": then}))
    };
    let log = Log::new(1).user("kiwi 1").reply("kiwi reply").tool("Bash", json!({"command": "ls"}), "kiwi output");
    let log = log
        .refused("Bash", json!({}), "kiwi 2")
        .tool("AskUserQuestion", json!({}), "ok")
        .with(json!({"toolUseResult": {"answers": {"Which?": "kiwi 3"}}}));
    let log = queue(log, "kiwi 4", "remove");
    let log = queue(log, "kiwi 5", "remove").event(
        "attachment",
        json!({"attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": "kiwi 5"}}),
    );
    let log = queue(queue(log, "kiwi withdrawn", "popAll"), "kiwi 6", "dequeue").user("kiwi 6");
    let log = log.event("system", json!({"subtype": "local_command", "content": "<command-name>/kiwi</command-name><command-args>7</command-args>"}));
    let sandbox = Sandbox::with(&[&log.user("<task-notification>kiwi")]);
    assert_eq!(
        found(&sandbox, "snippet", &["kiwi"]),
        json!(["/kiwi 7", "kiwi 6", "kiwi 5", "kiwi 4", "kiwi 3", "kiwi 2", "kiwi 1"])
    );
    assert_eq!(
        found(&sandbox, "role", &["kiwi", "--role", "Tool,assistant,injected"]),
        json!(["injected", "tool", "assistant"])
    );
    assert_eq!(sandbox.text(&["show", "0101"]).matches("kiwi 4").count(), 1);
}

#[test]
fn no_hit_says_where_else_to_look() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat().tool("Bash", json!({"command": "echo nine"}), "")]);
    sandbox.run(&["search", "nine"]).expect(1).says("--role assistant,tool");
    sandbox.run(&["search", "count nine"]).expect(1).says("one phrase");
    sandbox.run(&["search", "count", "nine"]).expect(1).says("cclog find");
    sandbox.run(&["search", "--regex", "("]).expect(2).says("not a valid regular expression");
    assert_eq!(sandbox.run(&["search", "count"]).expect(0).err, "");
}

#[test]
fn words_may_be_spread_over_a_sessions_messages_and_final_title() {
    let title = |text: &str| json!({"type": "ai-title", "aiTitle": text});
    let sandbox = Sandbox::with(&[
        &Log::new(1).user("fix the login").reply("a cookie"),
        &Log::new(2).at("2026-07-03T07").user("fix the login").state(title("Cookie trouble")),
        &Log::new(3).user("fix the login").state(title("cookie")).state(title("renamed")),
    ]);
    assert_eq!(found(&sandbox, "session", &["login\u{3000}cookie", "--sessions"]), json!([id(1), id(2)]));
    assert_eq!(found(&sandbox, "role", &["trouble", "--sessions"]), json!(["title"]));
}

#[test]
fn a_copy_is_a_hit_of_its_original_only() {
    let original = Log::new(9).chat();
    let fork = original.fork(1, false).at("2026-07-05T07").user("more pears").with(json!({"gitBranch": "fork"}));
    let sandbox = Sandbox::with(&[&original, &fork]);
    assert_eq!(found(&sandbox, "session", &["pears"]), json!([id(1), id(9)]));
    assert_eq!(found(&sandbox, "snippet", &["pears", "--branch", "fork"]), json!(["more pears"]));
}

#[test]
fn every_hit_can_be_seen_at_its_reference_after_the_log_grew() {
    let log = Log::new(1).chat().block(json!({"type": "thinking", "thinking": "quince 1"})).tool(
        "Bash",
        json!({}),
        "quince 2",
    );
    let log = log
        .user("quince 3")
        .with(json!({"isMeta": true}))
        .user("brief")
        .with(json!({"isSidechain": true}))
        .reply("quince 4")
        .with(json!({"isSidechain": true}));
    let sandbox = Sandbox::with(&[&log, &Log::new(1).by_agent("a1").user("look").reply("quince 5")]);
    let hits = sandbox.json(&["search", "quince", "--role", "all"])["hits"].as_array().unwrap().clone();
    log.chat().save(&sandbox.root);
    assert_eq!(hits.len(), 5);
    for hit in hits {
        let turn = sandbox.text(&["show", hit["ref"].as_str().unwrap()]);
        assert!(turn.contains(hit["snippet"].as_str().unwrap()) && !turn.contains("nine pears"), "{hit}: {turn}");
    }
}

#[test]
fn redaction_comes_before_the_snippet_is_cut() {
    let secret = format!("{}{}", concat!("gh", "p_"), "Zx81Qp".repeat(9));
    let sandbox = Sandbox::with(&[&Log::new(1).in_folder("/home/hanako/shop").user(format!("{secret} kiwi"))]);
    let output = sandbox.run(&["search", "kiwi", "--redact", "--json"]).says("masked");
    assert!(!output.out.contains("Zx81") && !output.out.contains("hanako"), "{}", output.out);
}

#[test]
fn a_password_in_tool_input_is_known_by_its_key() {
    let sandbox = Sandbox::with(&[&Log::new(1).tool("login", json!({"password": "swordfish"}), "ok")]);
    assert_eq!(
        found(&sandbox, "snippet", &["login", "--role", "tool", "--redact"]),
        json!(["login password: [redacted password]"])
    );
}

#[test]
fn the_tags_around_pasted_text_are_not_the_persons_words() {
    let sandbox =
        Sandbox::with(&[&Log::new(1).user("<pasted_content id=\"1\">\nkiwi\n</pasted_content id=\"1\">\nexplain")]);
    assert_eq!(found(&sandbox, "snippet", &["kiwi"]), json!(["kiwi explain"]));
}

#[test]
fn a_fork_matches_by_words_spread_over_its_copied_and_its_own_history() {
    let original = Log::new(1).user("apple").reply("ripe");
    for named in [false, true] {
        let fork = original.fork(2, named).at("2026-07-04T09").user("pear and apple pie").user("quince");
        let sandbox = Sandbox::with(&[&original, &fork]);
        let sessions =
            |words: [&str; 2]| column(&sandbox.json(&["search", "--sessions", words[0], words[1]])["hits"], "session");
        assert_eq!(sessions(["ripe", "quince"]), json!([id(2)]));
        assert_eq!(sessions(["ripe", "apple"]), json!([id(1)]));
    }
}

#[test]
fn words_in_a_saved_tool_output_are_pointed_to() {
    let sandbox = Sandbox::new();
    let path = Log::new(1).chat().save(&sandbox.root);
    write(&path.with_extension("").join("tool-results/long.txt"), "a medlar at the end");
    sandbox.run(&["search", "medlar", "--role", "tool"]).expect(1).says("long.txt");
    assert!(!sandbox.run(&["search", "quince", "--role", "tool"]).expect(1).err.contains("long.txt"));
}

#[test]
fn a_stray_byte_hides_no_word_of_a_saved_output() {
    let sandbox = Sandbox::new();
    let path = Log::new(1).chat().save(&sandbox.root);
    write(&path.with_extension("").join("tool-results/long.txt"), b"a \xff medlar");
    sandbox.run(&["search", "medlar", "--role", "tool"]).expect(1).says("the words are in 1 tool output");
}

#[test]
fn a_correction_is_listed_with_what_it_refused() {
    let interrupt = "[Request interrupted by user]";
    let log = Log::new(1)
        .user("Don't forget to note the dates")
        .refused("Bash", json!({"command": "cd /demo/shop && rm dates.xls"}), "leave that file")
        .reply("Fine. I will use a spreadsheet.")
        .user(interrupt)
        .user("keep it in plain text")
        .user(interrupt)
        .user("continue")
        .reply("I will sort by name.")
        .user("いや、日付順にして")
        .user("print them")
        .user(interrupt)
        .user("print them");
    let sandbox = Sandbox::with(&[&log, &log.fork(2, true)]);
    let hits = &sandbox.json(&["search", "--role", "correction"])["hits"];
    assert_eq!(column(hits, "snippet"), json!(["いや、日付順にして", "keep it in plain text", "leave that file"]));
    assert_eq!(
        column(hits, "refused"),
        json!(["I will sort by name.", "I will use a spreadsheet.", "Bash rm dates.xls"])
    );
    assert_eq!(
        column(&sandbox.json(&["search", "plain", "--role", "correction,human"])["hits"], "role"),
        json!(["human"])
    );
    sandbox.run(&["search", "print", "--role", "correction"]).expect(1).says("--role human");
    sandbox.run(&["search", "--role", "human"]).expect(2).says("no word");
}

#[test]
fn a_plan_that_a_fresh_context_took_up_was_not_pushed_back() {
    let interrupt = "[Request interrupted by user for tool use]";
    let planning = Log::new(1).user("plan the harvest").refused("ExitPlanMode", json!({"plan": "# Pick pears"}), "");
    let planning = planning.user(interrupt).at("2026-07-05T07").user("which ladder did we choose?");
    let sandbox = Sandbox::with(&[&planning]);
    assert_eq!(sandbox.json(&["search", "--role", "correction"])["hits"][0]["refused"], "ExitPlanMode Pick pears");
    Log::new(2).user(interrupt).user("Implement the following plan:\n\n# Pick pears").save(&sandbox.root);
    sandbox.run(&["search", "--role", "correction"]).expect(1);
}
