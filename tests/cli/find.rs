//! `cclog find`. How words are matched and weighed is tested in `query/ranking`.

use insta::assert_snapshot;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::fixtures::{on_fixtures, transcript_of};
use crate::support::*;

fn found(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.json(&[&["find"], args].concat())["sessions"].clone()
}

fn ids(sandbox: &Sandbox, args: &[&str]) -> Value {
    column(&found(sandbox, args), "id")
}

fn titled(log: Log, title: &str) -> Log {
    log.state(json!({"type": "custom-title", "customTitle": title}))
}

#[test]
fn results_read_at_a_glance() {
    assert_snapshot!("words", transcript_of("find logn redirects loop test --width 80"));
    assert_snapshot!("sentence", transcript_of("find 消費税の端数がずれていたのを直したやつ --width 80"));
    assert_snapshot!("json", transcript_of("find cookie zanzibar -n 1 --json"));
    assert_snapshot!("nothing", transcript_of("find zanzibar"));
}

#[test]
fn results_fit_the_screen() {
    for width in [40, 80, 120] {
        let text = on_fixtures(&["find", "login", "test", "請求書", "--width", &width.to_string()]);
        assert_eq!(text.lines().find(|line| line.width() > width), None);
    }
}

#[test]
fn it_looks_at_all_that_a_person_may_remember() {
    let log = titled(Log::new(1), "Quince season")
        .user("weigh the apples")
        .with(json!({"gitBranch": "feat/medlar"}))
        .reply("they are damsons")
        .tool("ExitPlanMode", json!({"plan": "# Pick the olives"}), "approved")
        .refused("Bash", json!({"command": "ls"}), "keep the lemons")
        .edit("/demo/shop/src/turnstile.ts", "a", "b")
        .tool("Bash", json!({"command": "git commit -m x"}), "[main 1a2b3c4] Count the walnuts")
        .state(json!({"type": "pr-link", "prNumber": 201, "prUrl": "https://example.com/demo/shop/pull/201"}));
    let subagent = Log::new(1).by_agent("a1").user("look around").reply("I saw chestnuts");
    let sandbox = Sandbox::with(&[&log, &subagent, &Log::new(2).in_folder("/demo/farm").chat()]);
    for (word, kind, reference) in [
        ("quince", "title", "0101aaaa"),
        ("apple", "prompt", "0101aaaa:2"),
        ("medlar", "branch", "0101aaaa"),
        ("damson", "reply", "0101aaaa:3"),
        ("olive", "plan", "0101aaaa:4"),
        ("lemon", "prompt", "0101aaaa:7"),
        ("turnstile", "path", "0101aaaa:8"),
        ("walnut", "commit", "0101aaaa:10"),
        ("#201", "pull_request", "0101aaaa:12"),
        ("chestnut", "report", "0101aaaa:a1:2"),
        ("shop", "project", "0101aaaa"),
    ] {
        let sessions = found(&sandbox, &[word]);
        assert_eq!(column(&sessions, "id"), json!([id(1)]), "{word}");
        assert_eq!(pick(&sessions[0], &["kind", "ref"]), json!([kind, reference]), "{word}");
    }
}

#[test]
fn files_reasoning_and_failed_edits_are_left_out() {
    let log = Log::new(1)
        .chat()
        .tool("Read", json!({"file_path": "/demo/shop/a.txt"}), "walnuts")
        .block(json!({"type": "thinking", "thinking": "chestnuts"}))
        .failed("Edit", json!({"file_path": "/demo/shop/turnstile.ts", "old_string": "a", "new_string": "b"}));
    Sandbox::with(&[&log]).run(&["find", "walnuts", "chestnuts", "turnstile"]).expect(1).says("search --role all");
}

#[test]
fn quoting_and_case_change_nothing() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &Log::new(2).user("count the maxBytes")]);
    assert_eq!(found(&sandbox, &["COUNT MAXBYTES"]), found(&sandbox, &["COUNT", "MAXBYTES"]));
    assert_eq!(
        column(&found(&sandbox, &["COUNT maxBytes"]), "score"),
        column(&found(&sandbox, &["count maxbytes"]), "score")
    );
}

#[test]
fn among_equals_the_last_active_comes_first() {
    let sandbox = Sandbox::with(&[
        &Log::new(1).chat(),
        &Log::new(2).at("2026-07-05T07").chat(),
        &Log::new(3).at("2026-07-01T07").chat(),
    ]);
    let answer = sandbox.json(&["find", "pears", "-n", "2"]);
    assert_eq!(column(&answer["sessions"], "id"), json!([id(2), id(1)]));
    assert_eq!(answer["total"], 3);
}

#[test]
fn copied_history_and_a_title_taken_from_it_count_for_the_original() {
    for named in [false, true] {
        let original = Log::new(2).chat();
        let fork = original.fork(1, named).at("2026-07-05T07").user("now the quinces");
        let sandbox = Sandbox::with(&[&original, &titled(fork, "count the pears (fork)")]);
        assert_eq!(ids(&sandbox, &["pears"]), json!([id(2)]));
        assert_eq!(ids(&sandbox, &["quinces"]), json!([id(1)]));
    }
    let original = titled(Log::new(2).chat(), "Orchard");
    let fork = original.fork(1, false).at("2026-07-05T07").user("now the quinces");
    assert_eq!(ids(&Sandbox::with(&[&original, &fork]), &["orchard"]), json!([id(2)]));
    assert_eq!(ids(&Sandbox::with(&[&original, &titled(fork, "Harvest")]), &["harvest"]), json!([id(1)]));
}

#[test]
fn the_selection_narrows_sessions_and_times() {
    let long = Log::new(1).at("2026-07-01T07").user("count the pears").at("2026-07-05T07").user("now the quinces");
    let other = Log::new(2).in_folder("/demo/farm").user("count the pears").with(json!({"gitBranch": "fruit"}));
    let sandbox = Sandbox::with(&[&long, &other]);
    assert_eq!(ids(&sandbox, &["pears", "--project", "FARM"]), json!([id(2)]));
    assert_eq!(ids(&sandbox, &["pears", "--branch", "fruit"]), json!([id(2)]));
    assert_eq!(ids(&sandbox, &["pears", "--since", "2026-07-03"]), json!([id(2)]));
    assert_eq!(found(&sandbox, &["pears", "quinces", "--until", "2026-07-02"])[0]["missing"], json!(["quinces"]));
    let elsewhere = sandbox.run(&["find", "quinces", "--project", "farm"]);
    elsewhere.expect(1).says("no selected session").says("leave out filters");
}

#[test]
fn a_snippet_starts_with_the_sentence_of_its_words() {
    let filler = "There is nothing at all to see in this long sentence. ".repeat(9);
    let sandbox = Sandbox::with(&[&Log::new(1).reply(&format!("{filler}The quince is ripe. {filler}"))]);
    let snippet = found(&sandbox, &["quince"])[0]["snippet"].as_str().unwrap().to_owned();
    assert!(snippet.starts_with("…The quince is ripe.") && snippet.ends_with('…'), "{snippet}");
}

#[test]
fn redaction_and_cleaning_reach_titles_and_snippets() {
    let sandbox = Sandbox::with(&[&Log::new(1).user("mail the \x1b]0;x\x07 quince to hanako@orchard.jp")]);
    let plain = sandbox.text(&["find", "quince"]);
    assert!(plain.contains("hanako@orchard.jp") && !plain.contains(['\x1b', '\x07']), "{plain}");
    for flags in [&["--redact"][..], &["--redact", "--json"]] {
        let masked = sandbox.text(&[&["find", "quince"], flags].concat());
        assert!(masked.contains("quince") && !masked.contains("hanako"), "{masked}");
    }
}

#[test]
fn a_command_and_what_it_printed_are_found_by_the_line() {
    let filler = "uploading a file\n".repeat(500);
    let output = format!("{filler}x509: certificate signed by unknown authority\nbye");
    let log = Log::new(1).user("deploy it").tool("Bash", json!({"command": "./deploy.sh --canary"}), &output);
    let sandbox = Sandbox::with(&[&log, &Log::new(2).user("which authority is it?")]);
    let best = |words: &str| pick(&found(&sandbox, &[words])[0], &["kind", "ref", "snippet"]);
    assert_eq!(
        best("certificate unknown authority"),
        json!(["output", "0101aaaa:3", "x509: certificate signed by unknown authority"])
    );
    assert_eq!(best("canary"), json!(["command", "0101aaaa:2", "./deploy.sh --canary"]));
}

#[test]
fn a_session_that_asks_cclog_does_not_find_itself() {
    let asking = Log::new(2).user("look it up").tool("Bash", json!({"command": "cclog find pears"}), "count the pears");
    assert_eq!(ids(&Sandbox::with(&[&Log::new(1).chat(), &asking]), &["pears"]), json!([id(1)]));
}

#[test]
fn a_secret_in_output_is_masked() {
    let log = Log::new(1).user("go").tool("Bash", json!({"command": "env"}), "QUINCE_PASSWORD=k7Rw2xQv9LmZ");
    let masked = Sandbox::with(&[&log]).text(&["find", "quince", "--redact"]);
    assert!(masked.contains("QUINCE_PASSWORD") && !masked.contains("k7Rw2xQv9LmZ"), "{masked}");
}

#[test]
fn a_poor_match_opens_by_saying_so() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    let text = sandbox.text(&["find", "refund", "charged", "for", "pears"]);
    assert!(text.starts_with("No close match.") && text.contains("--since"), "{text}");
    let is_close = |words: &str| sandbox.json(&["find", words])["is_close"].clone();
    assert_eq!([is_close("refund charged for pears"), is_close("count pears")], [false, true]);
}

#[test]
fn an_id_finds_its_session_before_those_that_mention_it() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &Log::new(2).user(format!("go on from {}", id(1)))]);
    for typed in [id(1), "0101AAAA".into(), "0101aaaa:2".into(), format!("{}.jsonl", id(1))] {
        assert_eq!(pick(&found(&sandbox, &[&typed])[0], &["id", "missing"]), json!([id(1), []]), "{typed}");
    }
}

#[test]
fn a_greeting_gives_way_to_the_first_request_as_the_title() {
    let title = |log: Log| Sandbox::with(&[&log]).json(&["sessions"])["sessions"][0]["title"].clone();
    assert_eq!(title(Log::new(1).user("Hi!").reply("Hello.").user("OK").user("端数を直して")), "端数を直して");
    assert_eq!(title(Log::new(1).user("こんにちは").reply("こんにちは。").user("ok")), "こんにちは");
}

#[test]
fn a_piped_list_cuts_a_long_title() {
    let sandbox = Sandbox::with(&[&Log::new(1).user("count the pears ".repeat(60))]);
    for command in [&["sessions"][..], &["find", "pears"]] {
        assert!(sandbox.text(command).lines().all(|line| line.width() < 320), "{command:?}");
    }
}

#[test]
fn blank_words_are_a_mistake() {
    Sandbox::with(&[&Log::new(1).chat()]).run(&["find", " "]).expect(2).says("no words");
}

#[test]
fn words_that_say_when_it_was_are_not_looked_for() {
    let sandbox = Sandbox::with(&[&Log::new(1).user("請求書の端数を直して").reply("I fixed the rounding yesterday.")]);
    for words in ["先週直した端数", "一昨日の請求書", "rounding last week", "yesterday"] {
        let answer = sandbox.json(&["find", words]);
        assert_eq!((&answer["is_close"], &answer["sessions"][0]["missing"]), (&json!(true), &json!([])), "{words}");
    }
}

#[test]
fn a_commit_is_found_by_its_hash() {
    let log = Log::new(1).chat().tool("Bash", json!({"command": "git commit -m Fees"}), "[main 9b41d7e] Fees\n 1 file");
    let found = Sandbox::with(&[&log, &Log::new(2).chat()]).json(&["find", "9b41d7e"]);
    assert_eq!(found["total"], 1, "{found}");
    assert!(found["sessions"][0].to_string().contains("[main 9b41d7e]"), "{found}");
}
