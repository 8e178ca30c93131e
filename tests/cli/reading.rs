//! Files as people and crashes leave them, through every command that reads.

use std::fs::File;
use std::io::Write;

use serde_json::json;

use crate::support::*;

const COMMANDS: [&[&str]; 7] = [
    &["sessions"],
    &["stats"],
    &["search", "梅の実", "--role", "all"],
    &["show", "0101"],
    &["why", "a.rs"],
    &["usage"],
    &["doctor"],
];

fn log() -> Log {
    // Long enough for `sessions` to try the end of the file first.
    Log::new(1).chat().edit("/demo/shop/a.rs", "old", "new").reply(&"long ".repeat(9000)).chat()
}

fn answers(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::new();
    write(&log().path(&sandbox.root), bytes);
    let incidental =
        regex::Regex::new(r#""(root|path|bytes|ref|turn|mean|median|max)":("[^"]*"|\d+)|"type_bytes":\{[^}]*\}"#)
            .unwrap();
    let answer = |args: &[&str]| {
        let output = run(sandbox.command(args).arg("--json")).expect(0);
        incidental.replace_all(&output.json().to_string(), "").into_owned() + &output.err
    };
    COMMANDS.into_iter().map(answer).collect()
}

#[test]
fn every_way_of_saving_a_log_reads_as_the_clean_one() {
    let text = log().text();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let clean = answers(&text);
    for (name, bytes) in [
        ("BOM and CRLF", windows.clone().into_bytes()),
        ("UTF-16LE", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("joined files", text.replace("\n{", "\n\u{feff}{").into()),
        ("blank lines", format!("\n{}", text.replace('\n', "\n \t\n")).into()),
        ("spaces", text.replace("\":", "\" : ").replace(",\"", ", \"").into()),
        (
            "escapes",
            text.replace('梅', "\\u6885").replace("assistant", "\\u0061ssistant").replace("Edit", "Edi\\u0074").into(),
        ),
        ("escapes in keys", text.replace("\"type\"", "\"\\u0074ype\"").replace("_tokens", "\\u005ftokens").into()),
        ("another time spelling", text.replace("T07:", "T16:").replace(".000Z", "+0900").into()),
        ("no last newline", text.trim_end().into()),
    ] {
        assert_eq!(answers(bytes), clean, "{name}");
    }
}

#[test]
fn every_command_warns_of_damage_once() {
    let sandbox = Sandbox::new();
    write(&log().path(&sandbox.root), log().text().replacen('\n', "\n{\"type\":\"assi\n", 1));
    for args in &COMMANDS[..6] {
        let output = sandbox.run(args).expect(0).says("1 damaged line").says("line 2").says("doctor");
        assert_eq!(output.err.lines().count(), 1, "{args:?}");
    }
}

#[test]
fn a_log_that_the_client_holds_open_is_read_without_a_warning() {
    let sandbox = Sandbox::new();
    let mut client = File::options().append(true).open(log().save(&sandbox.root)).unwrap();
    client.write_all(br#"{"type":"user","mess"#).unwrap();
    for args in COMMANDS.into_iter().chain([&["archive"][..]]) {
        assert_eq!(sandbox.run(args).expect(0).err, "", "{args:?}");
    }
    assert_eq!(pick(&sandbox.json(&["stats"]), &["events", "unfinished", "damaged"]), json!([11, 1, 0]));
    client.write_all(b"age\":{}}\n").unwrap();
}

#[test]
fn a_named_file_that_is_not_json_lines_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    let records = log().records;
    for (bytes, cause) in [
        (serde_json::to_vec_pretty(&records[0]).unwrap(), "pretty-printed"),
        (serde_json::to_vec(&records).unwrap(), "one JSON array"),
        (b"\x1f\x8b\x08\x00".to_vec(), "binary"),
    ] {
        write(&sandbox.dir.join("a.jsonl"), bytes);
        for command in ["types", "show"] {
            assert_eq!(sandbox.run(&[command, "a.jsonl"]).expect(2).says("not JSON Lines").says(cause).out, "");
        }
    }
}

#[test]
fn one_bad_file_fails_the_run_but_the_rest_is_reported() {
    let sandbox = Sandbox::with(&[&log()]);
    write(&sandbox.dir.join("notes.txt"), "hello\n");
    let mut types = sandbox.command(&["types", "0101", "notes.txt", "gone.jsonl", "-", "--json"]);
    let output = run(types.stdin(File::open(log().path(&sandbox.root)).unwrap())).expect(2).says("notes.txt");
    assert_eq!(output.json()["events"], 22);
}

#[test]
fn no_control_character_reaches_the_output() {
    let hostile = "kiwi \x1b]0;x\x07\u{9b}2J\x1b[2J\u{202e}";
    let log = Log::new(1).in_folder(&format!("/demo/{hostile}")).user(hostile).with(json!({"gitBranch": hostile}));
    let log = log.reply("&#27;[2J kiwi").with(json!({"/message/model": hostile})).tool(
        hostile,
        json!({"a": hostile}),
        hostile,
    );
    let sandbox =
        Sandbox::with(&[&log.edit(&format!("/{hostile}/a.rs"), "a", hostile).state(json!({"type": hostile}))]);
    let own_codes = regex::Regex::new("\x1b\\[[0-9]+m|\r?\n").unwrap();
    let commands = [
        "sessions",
        "sessions --csv",
        "sessions --json",
        "stats",
        "types 0101",
        "locate /demo",
        "search kiwi --role all",
    ];
    for args in commands.into_iter().chain([
        "show 0101 --tools",
        "show 0101 --format md",
        "show 0101 --format html",
        "why a.rs",
        "usage --by model",
        "doctor",
    ]) {
        let output = sandbox.run(&args.split(' ').chain(["--color=always"]).collect::<Vec<_>>()).expect(0);
        let text = own_codes.replace_all(&(output.out + &output.err), "").into_owned();
        assert!(!text.contains(|c: char| c.is_control() || c == '\u{202e}'), "{args}: {text:?}");
    }
}

#[test]
fn a_closed_pipe_is_success() {
    let sandbox = Sandbox::with(&[&log()]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(run(sandbox.command(&["show", "0101"]).stdout(writer)).expect(0).err, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_failure() {
    let sandbox = Sandbox::with(&[&log()]);
    run(sandbox.command(&["stats"]).stdout(File::create("/dev/full").unwrap())).expect(2).says("could not write");
}

#[test]
fn a_file_that_is_read_in_pieces_counts_as_a_whole() {
    let filler = format!(
        "{}\n",
        json!({"type": "api-request-blob", "message": {"role": "user", "content": "x".repeat(1 << 20)}})
    );
    let log = Log::new(1).chat().chat().state(json!({"type": "relocated", "relocatedCwd": "/demo/orchard"}));
    let mut lines: Vec<String> = log.text().lines().map(|line| format!("{line}\n{filler}{filler}")).collect();
    lines.insert(8, "damaged\n".into());
    let sandbox = Sandbox::new();
    write(&log.path(&sandbox.root), lines.concat());

    let counted = sandbox.run(&["stats", "--json"]).expect(0).says("first at line 25");
    let stats = counted.json();
    assert_eq!(pick(&stats, &["events", "damaged", "prompts", "replies", "active_seconds"]), json!([27, 1, 4, 4, 7]));
    assert_eq!(column(&stats["projects"], "path"), json!(["/demo/orchard"]));
    assert_eq!(
        sandbox.json(&["sessions", "--since", "2026-07-04T07:00:07Z"])["sessions"][0]["ended"],
        "2026-07-04T07:00:07.000Z"
    );
}

#[test]
fn what_a_strict_parser_refuses_costs_no_record() {
    let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    for value in [deep, "9".repeat(5000), r#""half \ud83d""#.into(), r#"{"\udc00":1}"#.into()] {
        let text = Log::new(1).user("count the pears").text().replacen('{', &format!(r#"{{"extra":{value},"#), 1);
        let sandbox = Sandbox::new();
        write(&Log::new(1).path(&sandbox.root), text);
        assert_eq!(pick(&sandbox.json(&["stats"]), &["prompts", "damaged"]), json!([1, 0]), "{value:.20}");
    }
}
