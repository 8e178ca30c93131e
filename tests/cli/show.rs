use serde_json::json;

use crate::support::*;

#[test]
fn a_reference_shows_its_turn_and_the_context_asked_for() {
    let log = ["a", "b", "c", "d"].iter().fold(Log::new(1), |log, word| log.user(*word).reply(&word.to_uppercase()));
    let sandbox = Sandbox::with(&[&log]);
    let texts = |args: &[&str]| column(&sandbox.json(args)["messages"], "text");
    assert_eq!(texts(&["show", "0101:4"]), json!(["b", "B"]));
    assert_eq!(texts(&["show", "0101:3", "-C", "1"]), json!(["a", "A", "b", "B", "c", "C"]));
    sandbox.run(&["show", "0101:9"]).expect(2).says("lines 1 to 8");
    sandbox.run(&["show", "0101:a9:1"]).expect(2).says("no subagent");
}

#[test]
fn rewinds_saved_output_and_images_are_marked() {
    let log = Log::new(1).chat().user("second try").with(json!({"parentUuid": "event-0101-main-1"}));
    let log = log.tool(
        "Bash",
        json!({"command": "make"}),
        "<persisted-output>\nOutput too large. Full output saved to: /logs/big.txt\n",
    );
    let log = log.user(json!([{"type": "image", "source": {"media_type": "image/png", "data": "AAAABBBB"}}]));
    let page = Sandbox::with(&[&log]).text(&["show", "0101"]);
    for mark in ["Rewound", "full output: /logs/big.txt", "Attached: image/png"] {
        assert_eq!(page.matches(mark).count(), 1, "{mark}: {page}");
    }
    assert!(!page.contains("AAAABBBB"));
}

#[test]
fn a_subagent_is_one_line_whose_reference_opens_it() {
    let log = Log::new(1).user("go").tool("Agent", json!({"description": "Scout", "prompt": "look"}), "done");
    let sandbox = Sandbox::with(&[
        &log,
        &Log::new(1).by_agent("a1").user("look").edit("/demo/shop/b.rs", "x", "y").reply("a quince"),
    ]);
    let page = sandbox.text(&["show", "0101"]);
    assert!(
        page.contains("cclog show 0101aaaa:a1:1") && page.contains("b.rs (1 edit)") && !page.contains("quince"),
        "{page}"
    );
    assert!(sandbox.text(&["show", "0101aaaa:a1:1"]).contains("a quince"));
}

#[test]
fn a_file_outside_any_root_has_references_that_work() {
    let sandbox = Sandbox::new();
    write(&sandbox.dir.join("saved.jsonl"), Log::new(1).chat().text());
    assert_eq!(sandbox.json(&["show", "saved.jsonl"])["messages"][2]["ref"], "saved.jsonl:3");
    assert_eq!(sandbox.json(&["show", "saved.jsonl:3"])["messages"][0]["text"], "梅の実を数えて");
}

#[test]
fn the_resume_command_names_a_root_only_if_it_must() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    Log::new(2).chat().save(&sandbox.home.join(".claude-2"));
    let last_line = |target: &str| sandbox.text(&["show", target]).lines().last().unwrap().trim().to_owned();
    let cd = if cfg!(windows) { "cd -LiteralPath '/demo/shop';" } else { "cd /demo/shop;" };
    assert_eq!(last_line("0101"), format!("{cd} claude --resume {}", id(1)));
    let set = if cfg!(windows) { "$env:CLAUDE_CONFIG_DIR = '{}';" } else { "CLAUDE_CONFIG_DIR='{}'" };
    let set = set.replace("{}", arg(&sandbox.home.join(".claude-2")));
    assert_eq!(last_line("0202"), format!("{cd} {set} claude --resume {}", id(2)));
}

#[test]
fn exports_are_masked_unless_asked_not_to_be() {
    let secret = "DB_PASSWORD=plum-4821";
    let log = Log::new(1)
        .in_folder(r"C:\Users\花子\shop")
        .user(secret)
        .edit(r"C:\Users\花子\.env", "", secret)
        .tool("Bash", json!({"command": secret}), secret)
        .reply("I will log in with plum-4821");
    let sandbox = Sandbox::with(&[&log]);
    for flags in [&["--format", "md"][..], &["--format", "HTML"], &["--redact"], &["--redact", "--json"]] {
        let output =
            sandbox.run(&[&["show", "0101", "--tools"], flags].concat()).expect(0).says("passwords").says("user names");
        assert!(!output.out.contains("4821") && !output.out.contains(r"Users\花子"), "{flags:?}: {}", output.out);
    }
    assert!(sandbox.text(&["show", "0101", "--format", "md", "--no-redact"]).contains(secret));
    assert!(sandbox.text(&["show", "0101"]).contains(secret));
    sandbox.run(&["show", "0101", "--json", "-o", "out.md"]).expect(2);
}

#[test]
fn markup_in_a_log_stays_text_in_html_and_markdown() {
    let hostile = "<script>x</script>\n\n<img src=x> ![a](https://example.com/a.png) [b](javascript:x) [c]\n\n[c]: javascript:x\n\n```\nopen";
    let log = Log::new(1)
        .user(hostile)
        .reply(hostile)
        .tool(hostile, json!({"command": hostile}), hostile)
        .reply("\t<img src=x>")
        .user("the end");
    let sandbox = Sandbox::with(&[&log]);
    let export = |name: &str| {
        sandbox.text(&["show", "0101", "--tools", "-o", name]);
        std::fs::read_to_string(sandbox.dir.join(name)).unwrap()
    };
    let mut trusting = comrak::Options::default();
    trusting.render.r#unsafe = true;
    let viewed = comrak::markdown_to_html(&export("out.md"), &trusting);
    assert!(viewed.contains("<p>the end</p>"), "an open fence swallowed the rest: {viewed}");
    for page in [export("out.html"), viewed] {
        assert!(page.contains("javascript:x"));
        assert_eq!(["<script", "<img", "href=\"javascript"].map(|live| page.contains(live)), [false; 3], "{page}");
    }
}

#[test]
fn output_never_replaces_a_log() {
    let sandbox = Sandbox::new();
    write(&sandbox.dir.join("log.txt"), Log::new(1).chat().text());
    for target in ["./log.txt", "other.jsonl", "other.jsonl.1"] {
        sandbox.run(&["show", "log.txt", "-o", target]).expect(2);
    }
    assert_eq!(std::fs::read_to_string(sandbox.dir.join("log.txt")).unwrap(), Log::new(1).chat().text());
}

#[test]
fn commits_are_listed_whether_or_not_they_printed_a_hash() {
    let shell = |log: Log, command: &str, output: &str| log.tool("Bash", json!({"command": command}), output);
    let log = shell(Log::new(1).user("go"), "git commit -am x", "[main 1a2b3c4] Printed");
    let log = shell(log, "git add . && git commit -q -m \"$(cat <<'EOF'\nQuiet\n\nBody\nEOF\n)\"", "");
    let log = shell(shell(log, "git commit -qm 'Short'", ""), "cat old.log", "[main 9f8e7d6] Only read");
    let page =
        Sandbox::with(&[&log.failed("Bash", json!({"command": "git commit -m 'Failed'"}))]).text(&["show", "0101"]);
    assert!(
        page.contains("Commits   1a2b3c4 Printed\n          (no hash) Quiet\n          (no hash) Short\n\n"),
        "{page}"
    );
}

#[test]
fn last_is_the_session_last_active() {
    let sandbox = Sandbox::with(&[&Log::new(1).at("2026-07-05T07").chat(), &Log::new(2).chat(), &Log::new(3)]);
    assert_eq!(sandbox.json(&["show", "LAST"])["session"]["id"], id(1));
}

#[test]
fn an_outline_has_what_the_person_typed_and_nothing_else() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat().refused("Bash", json!({}), "not\nthat")]);
    insta::assert_snapshot!(sandbox.text(&["show", "0101", "--outline"]), @r"
    count the pears

    When              Ref         You
    2026-07-04 07:00  0101aaaa:1  count the pears
    2026-07-04 07:00  0101aaaa:3  梅の実を数えて
    2026-07-04 07:00  0101aaaa:6  not that

    To read a turn: cclog show 0101aaaa:1
    ");
}

#[test]
fn only_gives_one_message_whole() {
    let log = Log::new(1).chat().tool("Bash", json!({"command": "ls"}), "kiwi.txt").refused("Bash", json!({}), "stop");
    let sandbox = Sandbox::with(&[&log]);
    let texts = |reference: &str| column(&sandbox.json(&["show", reference, "--only"])["messages"], "text");
    assert_eq!(
        ["0101:2", "0101:6", "0101:8"].map(texts),
        [json!(["nine pears"]), json!(["Bash ls\nkiwi.txt"]), json!(["stop"])]
    );
    assert_eq!(sandbox.text(&["show", "0101:2", "--only"]), "Claude  2026-07-04 07:00\n  nine pears\n");
    sandbox.run(&["show", "0101", "--only"]).expect(2).says("needs a reference");
}

#[test]
fn the_message_of_a_reference_is_marked() {
    let sandbox =
        Sandbox::with(&[&Log::new(1).user("go").reply("one").reply("two").tool("Bash", json!({"command": "ls"}), "a")]);
    assert!(sandbox.text(&["show", "0101:3"]).contains("  one\n\n▼ 0101aaaa:3\n  two\n"));
    assert!(sandbox.text(&["show", "0101:5"]).contains("▼ 0101aaaa:4\n  > Bash  ls\n"));
}

#[test]
fn the_header_lists_each_pull_request_once() {
    let link = json!({"type": "pr-link", "prNumber": 7, "prUrl": "https://example.com/demo/shop/pull/7"});
    let page = Sandbox::with(&[&Log::new(1).chat().state(link.clone()).state(link)]).text(&["show", "0101"]);
    assert_eq!(page.matches("pull/7").count(), 1, "{page}");
}

#[test]
#[cfg(unix)]
fn follow_ends_when_its_reader_does_though_the_log_is_silent() {
    use std::io::{BufRead, BufReader};
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    let mut follower = sandbox.command(&["show", "0101", "-f"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    BufReader::new(follower.stdout.take().unwrap()).lines().map(Result::unwrap).find(|line| line.contains("九つ"));
    assert!(follower.wait().unwrap().success());
}

#[test]
fn follow_prints_each_message_once_through_half_lines_deletion_and_replacement() {
    use std::io::{BufRead, BufReader, Write};
    let log = Log::new(1).chat();
    let sandbox = Sandbox::with(&[&log]);
    let path = log.path(&sandbox.root);
    let mut command = sandbox.command(&["show", "0101", "--follow"]);
    let mut follower =
        command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut spoken_up_to = |last: &str| {
        let mut spoken = Vec::new();
        while spoken.last().is_none_or(|line| line != last) {
            spoken.extend(lines.next().unwrap().strip_prefix("  ").map(String::from));
        }
        spoken
    };
    assert_eq!(spoken_up_to("梅の実は九つ"), ["梅の実を数えて", "梅の実は九つ"]);

    let grown = log.clone().user("figs").reply("three").user("plums");
    let (first, rest) =
        grown.text()[log.text().len()..].split_at_checked(500).map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    let mut client = std::fs::File::options().append(true).open(&path).unwrap();
    client.write_all(first.as_bytes()).unwrap();
    assert_eq!(spoken_up_to("figs"), ["figs"]);
    client.write_all(rest.as_bytes()).unwrap();
    assert_eq!(spoken_up_to("plums"), ["three", "plums"]);

    drop(client);
    std::fs::remove_file(&path).unwrap();
    let mut note = String::new();
    BufReader::new(follower.stderr.take().unwrap()).read_line(&mut note).unwrap();
    assert!(note.contains("the log is gone"), "{note}");
    grown.reply("five").save(&sandbox.root);
    assert_eq!(spoken_up_to("five"), ["five"]);
    follower.kill().unwrap();
    follower.wait().unwrap();
}

#[cfg(unix)]
#[test]
fn an_export_keeps_the_mode_of_the_file_that_it_replaces() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    let page = sandbox.dir.join("page.md");
    write(&page, "old");
    std::fs::set_permissions(&page, PermissionsExt::from_mode(0o664)).unwrap();
    sandbox.text(&["show", "0101", "-o", "page.md"]);
    assert_eq!(page.metadata().unwrap().permissions().mode() & 0o777, 0o664);
}
