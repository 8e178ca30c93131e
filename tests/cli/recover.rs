//! `recover` and `diff`, and the edits made through the shell that they share with `why`.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::*;

const FEES: &str = "def fee(order):\n\treturn 100\n\n\ndef tax(order):\n\treturn 0\n";

fn read(path: PathBuf) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn shell(log: Log, command: &str) -> Log {
    log.tool("Bash", json!({"command": command}), "")
}

fn with_fees(log: Log) -> Log {
    log.user("Add fees").tool("Write", json!({"file_path": "/demo/shop/pay/fee.py", "content": FEES}), "")
}

fn doubts(answer: &Value) -> Value {
    column(&answer["doubts"], "kind")
}

#[test]
fn every_version_comes_back_across_sessions_and_a_failed_edit_is_none() {
    let first = with_fees(Log::new(1)).failed("Write", json!({"file_path": "/demo/shop/pay/fee.py", "content": ""}));
    let second = Log::new(2).at("2026-07-05T07").user("Tax it").edit("/demo/shop/pay/fee.py", "return 0", "return 8");
    let sandbox = Sandbox::with(&[&first, &second, &first.fork(3, true)]);
    assert_eq!(sandbox.text(&["recover", "fee.py"]), FEES.replace("return 0", "return 8"));
    let versions = &sandbox.json(&["recover", "pay/fee.py", "--list"])["versions"];
    assert_eq!(column(versions, "request"), json!(["Tax it", "Add fees"]));
    for at in [versions[1]["ref"].as_str().unwrap(), "2026-07-04", "0101", "0202aaaa:1"] {
        assert_eq!(sandbox.text(&["recover", "fee.py", "--at", at]), FEES, "{at}");
    }
    sandbox.run(&["recover", "fee.py", "--at", "2026-07-01"]).expect(1).says("--at 0101aaaa:2");
    sandbox.run(&["recover", "fee.py", "--at", "never"]).expect(2).says("nor is it a time");
}

#[test]
fn an_edit_that_does_not_fit_gives_nothing_and_names_the_nearest_version() {
    let sandbox = Sandbox::with(&[&with_fees(Log::new(1)).edit("/demo/shop/pay/fee.py", "return 7", "return 8")]);
    assert_eq!(sandbox.run(&["recover", "fee.py"]).expect(1).says("--at 0101aaaa:2").out, "");
    assert_eq!(sandbox.run(&["diff", "0101"]).expect(1).says("pay/fee.py").out, "");
}

#[test]
fn what_may_have_changed_the_file_is_a_doubt_even_in_another_session() {
    for (command, kinds) in [
        ("ruff format pay/", json!(["formatter"])),
        ("git checkout .", json!(["git"])),
        ("cd pay && sed -i s/100/200/ fee.py", json!(["shell_edit"])),
        ("./generate > pay/fee.py", json!(["command"])),
        ("cargo fmt; ruff format docs/; git status; cat pay/fee.py; rm -r pay", json!([])),
    ] {
        let sandbox = Sandbox::with(&[&with_fees(Log::new(1)), &shell(Log::new(2).at("2026-07-05T07"), command)]);
        let answer = sandbox.json(&["recover", "fee.py"]);
        assert_eq!((doubts(&answer), &answer["content"]), (kinds, &json!(FEES)), "{command}");
    }
}

#[test]
fn a_backup_is_a_whole_copy_also_in_an_archive() {
    let backup = json!({"backupFileName": "ab@v1", "backupTime": "2026-07-04T07:00:00.500Z"});
    let log = Log::new(1)
        .user("Tax it")
        .state(json!({"type": "file-history-delta", "trackingPath": "fee.py", "backup": backup}));
    let sandbox = Sandbox::with(&[&log.edit("/demo/shop/fee.py", "b", "c\nd")]);
    write(&sandbox.root.join("file-history").join(id(1)).join("ab@v1"), "a\r\nb");
    sandbox.text(&["archive"]);
    std::fs::remove_dir_all(&sandbox.root).unwrap();
    assert_eq!(sandbox.text(&["recover", "fee.py"]), "a\r\nc\r\nd");
}

#[test]
fn a_folder_goes_only_into_a_new_or_empty_one() {
    let log =
        shell(with_fees(Log::new(1)), "cat > pay/a/b.txt <<E\nb\nE\necho x > pay/../out.txt; echo x > pay/.git/config");
    let sandbox = Sandbox::with(&[&shell(log.edit("/demo/shop/pay/seen.py", "a", "b"), "rm -r pay")]);
    sandbox.run(&["recover", "pay", "-o", "back"]).expect(0).says("could not be rebuilt: .git/config, seen.py");
    assert_eq!([read(sandbox.dir.join("back/fee.py")), read(sandbox.dir.join("back/a/b.txt"))], [FEES, "b\n"]);
    assert_eq!(walkdir::WalkDir::new(sandbox.dir.join("back")).into_iter().count(), 4);
    sandbox.run(&["recover", "pay", "-o", "back"]).expect(2).says("not empty");
    sandbox.run(&["recover", "fee.py", "-o", "back/a/b.txt"]).expect(2).says("exists already");
    sandbox.text(&["recover", "fee.py", "-o", "fee.json"]);
    assert_eq!(read(sandbox.dir.join("fee.json")), FEES);
    sandbox.text(&["recover", "fee.py", "-o", "lost/too/fee.py"]);
    assert_eq!(read(sandbox.dir.join("lost/too/fee.py")), FEES);
}

#[test]
fn a_secret_is_masked_only_on_request() {
    let sandbox = Sandbox::with(&[&shell(Log::new(1), "cat > .env <<E\nDB_PASSWORD=made-up-4821\nE")]);
    for command in [["recover", ".env"], ["diff", "0101"]] {
        assert!(sandbox.text(&command).contains("made-up-4821"));
        assert!(!sandbox.text(&[command[0], command[1], "--redact"]).contains("made-up-4821"));
    }
}

#[test]
fn codex_reads_through_the_shell_and_patches_in_its_workdir() {
    let ended = |text: &str| format!("Chunk ID: 1\nProcess exited with code 0\nOutput:\n{text}");
    let patch = "apply_patch <<'E'\n*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n@@ def b\n-x\n+y\n*** End Patch\nE";
    let sandbox = Sandbox::new();
    Rollout::legacy(1)
        .prompt("Rename it")
        .call("exec_command", json!({"cmd": "sed -n '1,200p' a.py", "workdir": "/w/lib"}), &ended("\nx\ndef b\nx\n"))
        .call(
            "exec_command",
            json!({"cmd": patch, "workdir": "/w/lib"}),
            &ended("Success. Updated the following files:"),
        )
        .save(&sandbox.home);
    assert_eq!(sandbox.text(&["recover", "/w/lib/b.py"]), "\nx\ndef b\ny\n");
    assert_eq!(sandbox.run(&["recover", "/w/lib/a.py"]).expect(0).says("removed or moved").out, "\nx\ndef b\nx\n");
}

#[test]
fn a_command_and_the_clients_notice_count_once_and_make_the_match_strong() {
    let sandbox = Sandbox::new();
    let file = sandbox.dir.join("bank.py");
    write(&file, "TIMEOUT_IN_SECONDS = 45\n");
    let log = shell(
        Log::new(1).in_folder(arg(&sandbox.dir)).user("Wait longer"),
        "sed -i 's/SECONDS = 10/SECONDS = 45/' bank.py",
    );
    let hunk = json!({"oldStart": 1, "lines": ["-TIMEOUT_IN_SECONDS = 10", "+TIMEOUT_IN_SECONDS = 45"]});
    let notice = json!({"toolUseResult": {"bashEditDiff": {"files": [{"filePath": arg(&file), "hunks": [hunk]}]}}});
    for (log, confidence) in [(log.clone(), "weak"), (log.with(notice), "strong")] {
        log.save(&sandbox.root);
        let found = &sandbox.json(&["why", "bank.py:1"])["matches"][0];
        assert_eq!(pick(found, &["request", "confidence"]), json!(["Wait longer", confidence]));
        assert!(sandbox.text(&["show", "0101"]).contains("bank.py (1 edit)"));
    }
}

#[test]
fn blame_takes_a_file_that_is_gone_from_the_logs() {
    let sandbox = Sandbox::with(&[&with_fees(Log::new(1))]);
    let page = sandbox.run(&["blame", "fee.py"]).expect(0).says("as last logged").out;
    assert!(page.contains("Add fees") && page.contains("def tax(order):"), "{page}");
}

#[test]
fn a_diff_names_a_removed_folder_that_may_have_held_more_work() {
    let unknown = |log: Log, paths: &[&str]| {
        let output = Sandbox::with(&[&log]).run(&[&["diff", "0101", "--json"], paths].concat());
        output.json()["unknown"].clone()
    };
    let after = |command| shell(Log::new(1).user("tidy up"), command);
    assert_eq!(unknown(after("git rm -r legacy"), &[]), json!(["legacy"]));
    assert_eq!(unknown(after("git rm -r legacy"), &["legacy/a.py"]), json!(["legacy"]));
    let edited = Log::new(1).user("tidy up").edit("/demo/shop/pay/fee.py", "a", "b");
    assert_eq!(unknown(shell(edited, "rm -r pay"), &[]), json!(["pay", "pay/fee.py"]));
    assert_eq!(unknown(after("cat > scratch/a.py <<E\nx\nE\nrm -r scratch"), &[]), json!([]));
    assert_eq!(unknown(after("rm -r node_modules"), &[]), json!([]));
}

#[test]
fn the_texts_of_a_script_are_shown_as_no_diff() {
    let sandbox =
        Sandbox::with(&[&shell(Log::new(1).user("tidy up"), "python3 -c \"open('a.py', 'w').write('pear')\"")]);
    let page = sandbox.text(&["show", "0101", "--tools"]);
    assert!(page.contains("a.py: the command may have edited it") && !page.contains("+pear"), "{page}");
    let page = sandbox.text(&["why", "a.py"]);
    assert!(page.contains("weak") && !page.contains("+ pear"), "{page}");
}

mod with_git {
    use super::*;

    /// A sandbox whose current folder is a repository with one commit.
    fn repository(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox::new();
        write(&sandbox.dir.join(".gitignore"), "花子*\n");
        files.iter().for_each(|(name, content)| write(&sandbox.dir.join(name), content));
        for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Start"]] {
            git(&sandbox, args);
        }
        sandbox
    }

    fn git(sandbox: &Sandbox, args: &[&str]) {
        let mut git = sandbox.program("git");
        git.args(["-c", "user.name=demo", "-c", "user.email=demo@example.com", "-c", "core.autocrlf=false"]).args(args);
        run(git.env("GIT_AUTHOR_DATE", "2026-06-01T00:00:00Z").env("GIT_COMMITTER_DATE", "2026-06-01T00:00:00Z"))
            .expect(0);
    }

    #[test]
    fn git_gives_the_text_and_line_ends_of_a_windows_file_only_where_the_edit_fits() {
        let crlf = FEES.replace('\n', "\r\n");
        let sandbox = repository(&[("Pay/Fee.py", &crlf)]);
        let log = Log::new(1).in_folder(r"C:\work\till").edit(
            r"c:\work\till\pay\fee.py",
            "\treturn 0",
            "\tlog()\n\treturn 8",
        );
        log.save(&sandbox.root);
        let wanted = crlf.replace("\treturn 0", "\tlog()\r\n\treturn 8");
        assert_eq!(
            sandbox.run(&["recover", "C:/work/till/Pay/Fee.py"]).expect(0).says("rebuilt on commit").out,
            wanted
        );

        let lossy_copy = json!({"toolUseResult": {"originalFile": FEES}});
        log.clone().with(lossy_copy).save(&sandbox.root);
        sandbox.text(&["diff", "0101", "-o", "all.patch"]);
        git(&sandbox, &["apply", "all.patch"]);
        assert_eq!(read(sandbox.dir.join("Pay/Fee.py")), wanted);

        let elsewhere = json!([{"newStart": 2, "lines": ["+  log()", "+  return 8"]}]);
        log.with(json!({"toolUseResult": {"structuredPatch": elsewhere}})).save(&sandbox.root);
        sandbox.run(&["recover", "C:/work/till/Pay/Fee.py"]).expect(1);
    }

    #[test]
    fn a_diff_follows_moves_and_removals_and_leaves_out_what_another_session_did_between() {
        let sandbox = repository(&[("fee.py", FEES), ("old.txt", "old\n"), ("gone.txt", "no line feed")]);
        let (top, file) = (arg(&sandbox.dir), sandbox.dir.join("fee.py"));
        let ours = Log::new(1).in_folder(top).edit(arg(&file), "100", "200");
        Log::new(2).in_folder(top).at("2026-07-04T08").edit(arg(&file), "def tax", "def vat").save(&sandbox.root);
        let seen = FEES.replace("100", "200").replace("def tax", "def vat");
        let ours = ours
            .at("2026-07-04T09")
            .edit(arg(&file), "return 0", "return 8")
            .with(json!({"toolUseResult": {"originalFile": seen}}));
        shell(ours, "mv old.txt '新 しい.txt'; rm gone.txt; cat > tmp.txt <<E\nx\nE\nrm tmp.txt").save(&sandbox.root);

        sandbox.text(&["diff", "0101", "-o", "all.patch"]);
        git(&sandbox, &["apply", "all.patch"]);
        assert_eq!(read(file), FEES.replace("100", "200").replace("return 0", "return 8"));
        assert_eq!(read(sandbox.dir.join("新 しい.txt")), "old\n");
        assert_eq!(["old.txt", "gone.txt", "tmp.txt"].map(|name| sandbox.dir.join(name).exists()), [false; 3]);
        assert_eq!(column(&sandbox.json(&["diff", "0101", "fee.py"])["files"], "added"), json!([2]));
    }

    #[test]
    fn a_diff_takes_no_file_above_the_project_for_the_repositorys() {
        let sandbox = repository(&[(".claude/settings.json", "{}\n"), ("docs/a.md", "a\n"), ("src/a.py", "a\n")]);
        let outside = ["/demo/.claude/CLAUDE.md", "/demo/.claude/settings.json", "/demo/docs/diary.md"];
        let mut log = Log::new(1).user("note it down");
        for path in outside.iter().chain(&["/demo/shop/.claude/notes.md", "/demo/shop/src/b.py"]) {
            log = log.tool("Write", json!({"file_path": path, "content": "x\n"}), "");
        }
        log.save(&sandbox.root);
        let diff = sandbox.json(&["diff", "0101"]);
        assert_eq!(column(&diff["files"], "path"), json!([".claude/notes.md", "src/b.py"]));
        assert_eq!(diff["outside"], json!(outside));
    }

    #[test]
    fn lines_are_found_by_the_end_of_a_tracked_path() {
        let sandbox = repository(&[("src/fee.py", "a = 1\n"), ("src/tax.py", "b = 2\n"), ("old/tax.py", "c = 3\n")]);
        Log::new(1).chat().save(&sandbox.root);
        for (command, typed, line) in
            [("blame", "fee.py", "a = 1"), ("why", "fee.py:1", "a = 1"), ("blame", "src/tax.py:1", "b = 2")]
        {
            let output = sandbox.run(&[command, typed]).expect(1);
            assert!(output.out.contains(line), "{}", output.out);
        }
        sandbox.run(&["why", "tax.py:1"]).expect(2).says("old/tax.py").says("src/tax.py");
    }
}
