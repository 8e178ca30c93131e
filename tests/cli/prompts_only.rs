//! Sessions whose transcripts are gone, but whose prompts are still in Claude Code's history.

use serde_json::{Value, json};

use crate::support::{Log, Sandbox, column, id, pick, write};

/// Something that was typed in `session` on 2026-07-03.
fn entry(session: u8, minute: u64, typed: &str) -> Value {
    let timestamp = 1_783_062_000_000 + minute * 60_000;
    json!({"display": typed, "timestamp": timestamp, "project": "/demo/shop", "sessionId": id(session)})
}

/// Session 1 has its transcript, session 2 has lost it, and session 3 never had one.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    let mut pasting = entry(2, 2, "/tmp/log says [Pasted text #1 +2 lines] and [Pasted text #2]");
    pasting["pastedContents"] = json!({"1": {"content": "端数エラー"}, "2": {"contentHash": "ab"}});
    let entries = [
        entry(2, 0, "/model opus"),
        entry(2, 1, "Switch to bankers rounding"),
        entry(1, 1, "count the pears"),
        pasting,
        entry(2, 3, "!ls"),
        entry(3, 4, "/resume"),
    ];
    let lines: String = entries.iter().map(|entry| format!("{entry}\r\n\r\n")).collect();
    write(&sandbox.root.join("history.jsonl"), format!("\u{feff}{lines}{{\"display\":\"cut o"));
    sandbox
}

#[test]
fn the_prompts_are_found_and_shown_for_what_they_are() {
    let sandbox = sandbox();
    let hit = &sandbox.json(&["search", "端数"])["hits"][0];
    assert_eq!(pick(hit, &["ref", "project", "prompts_only"]), json!(["0202aaaa:3", "/demo/shop", true]));
    assert_eq!(hit["snippet"], "/tmp/log says 端数エラー and [Pasted text #2]");
    assert_eq!(column(&sandbox.json(&["search", "pears"])["hits"], "prompts_only"), json!([false]));
    for command in [&["search", "bankers"][..], &["find", "round"], &["journal"], &["sessions", "--all"]] {
        let output = sandbox.run(command).expect(0);
        assert!(output.out.contains("[prompts only] Switch to bankers rounding"), "{}", output.out);
        assert_eq!(output.err, "");
    }
    let page = sandbox.text(&["show", "0202"]);
    assert!(page.contains("Prompts only") && page.contains("bankers") && !page.contains("--resume"), "{page}");
    sandbox.run(&["resume", "0202"]).expect(2).says("Only the prompts");
}

#[test]
fn they_are_in_no_total() {
    let sandbox = sandbox();
    assert_eq!(column(&sandbox.json(&["sessions"])["sessions"], "id"), json!([id(1)]));
    assert_eq!(column(&sandbox.json(&["sessions", "--all"])["sessions"], "prompts"), json!([2, 2]));
    assert_eq!(pick(&sandbox.json(&["stats"]), &["sessions", "prompts"]), json!([1, 2]));
    assert_eq!(pick(&sandbox.json(&["journal"])["total"], &["prompts", "active_seconds"]), json!([2, 3]));
}

#[test]
fn a_damaged_history_is_warned_of_only_where_it_is_read() {
    let sandbox = sandbox();
    write(&sandbox.root.join("history.jsonl"), format!("{{\"disp\n{}\n", entry(2, 0, "kiwi")));
    sandbox.run(&["search", "kiwi"]).expect(0).says("1 unreadable line");
    assert_eq!([&["sessions"][..], &["show", "0101"]].map(|command| sandbox.run(command).err), ["", ""]);
}
