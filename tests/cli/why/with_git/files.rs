//! Which edits are of the file that was asked about.

use super::*;

#[test]
fn a_comment_in_shift_jis_hides_no_other_line() {
    let shop = Shop::new();
    shop.session(1, &shop.sandbox.dir.join("other-checkout"), RETRY);
    write(&shop.repo.join("src/pay.py"), [BASE.as_bytes(), RETRY.as_bytes(), b"# \x92\x5b\x90\x94\n"].concat());
    assert_eq!(shop.requests("src/pay.py:2"), json!(["request 1"]));
    assert_eq!(shop.requests("src/pay.py"), json!(["request 1"]));
}

#[test]
fn other_checkouts_count_and_namesakes_do_not() {
    let shop = Shop::new();
    shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T08:00:00Z");
    let (worktree, stranger) = (shop.sandbox.dir.join("tree"), shop.sandbox.dir.join("elsewhere").join("shop"));
    shop.git(&["worktree", "add", "-q", arg(&worktree)], NOW);
    shop.init(&stranger, "another project\n");
    shop.session(1, &worktree, LIMIT);
    shop.session(2, Path::new(r"Q:\Other\Machine"), RETRY);
    shop.session(3, &stranger, RETRY);
    shop.session(4, Path::new("/gone/blog"), "    publish_the_weekly_post()\n");
    shop.session(5, &shop.repo.join("vendor"), RETRY);
    assert_eq!(shop.requests("src/pay.py"), json!(["request 1", "request 2"]));
    assert_eq!(shop.requests("HEAD"), json!(["request 2"]));
}

#[test]
fn the_first_writer_here_keeps_a_line_whatever_is_selected() {
    let shop = Shop::new();
    let worktree = shop.sandbox.dir.join("tree");
    shop.git(&["worktree", "add", "-q", arg(&worktree)], NOW);
    shop.session(1, &shop.repo, RETRY);
    let rewrite = json!({"file_path": shop.repo.join("src/pay.py"), "content": format!("{BASE}{RETRY}")});
    Log::new(2).at("2026-07-04T08").user("rewrite").tool("Write", rewrite, "ok").save(&shop.sandbox.root);
    Log::new(3)
        .at("2026-07-04T09")
        .user("aside")
        .edit(arg(&worktree.join("src/pay.py")), BASE, RETRY)
        .save(&shop.sandbox.root);
    shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T10:00:00Z");
    assert_eq!([shop.requests("src/pay.py:2"), shop.requests("HEAD")], [json!(["request 1"]), json!(["request 1"])]);
    shop.why(&["src/pay.py:2", "--since", "2026-07-04T08:00:00Z"]).expect(1).says("left out 1 match");
}

#[test]
fn a_renamed_file_keeps_its_edits() {
    let shop = Shop::new();
    shop.session(1, &shop.repo, RETRY);
    shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T08:00:00Z");
    shop.git(&["mv", "src/pay.py", "支払.py"], NOW);
    shop.git(&["commit", "-qm", "Rename"], NOW);
    assert_eq!([shop.requests("支払.py"), shop.requests("支払.py:2")], [json!(["request 1"]), json!(["request 1"])]);
}

#[test]
fn a_revision_is_never_an_option_and_a_file_wins_over_it() {
    let shop = Shop::new();
    shop.session(1, &shop.repo, RETRY);
    shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T08:00:00Z");
    shop.why(&["--commit", "--", "--output=written"]).expect(2).says("no commit");
    assert!(!shop.repo.join("written").exists());
    shop.git(&["branch", "notes"], NOW);
    write(&shop.repo.join("notes"), "");
    shop.why(&["notes"]).expect(1);
    shop.why(&["notes", "--commit"]).expect(0);
}

#[test]
fn a_target_that_does_not_exist_is_told_from_one_that_has_no_log() {
    let shop = Shop::new();
    shop.why(&["src/gone.py"]).expect(1).says("no such file or commit").says("PATH:FUNCTION");
    let unlogged = shop.why(&["src/pay.py"]).expect(1).says("no log records an edit");
    assert_eq!(column(&unlogged.json()["commits"], "subject"), json!(["Start"]));
    for target in ["src/gone.py:1", "src/gone.py:charge"] {
        shop.why(&[target]).expect(2).says("no such file");
    }
    shop.why(&["src/pay.py:refund"]).expect(2).says("no function `refund`");
    for target in ["HEAD~9", "^HEAD", "HEAD..nowhere", "0123456789"] {
        shop.why(&[target]).expect(2).says("no commit");
    }
}

#[test]
fn a_change_seen_after_a_shell_command_counts_but_yields_to_an_edit() {
    let shop = Shop::new();
    let hunk = json!({"oldStart": 1, "oldLines": 0, "newStart": 2, "newLines": 1, "lines": [format!("+{}", RETRY.trim_end())]});
    let noticed = json!({"toolUseResult": {"bashEditDiff": {"files": [{"filePath": shop.file(), "hunks": [hunk]}]}}});
    let log = shop.log(4).at("2026-07-04T08").user("run the fixer").tool("Bash", json!({"command": "./fix"}), "");
    log.with(noticed).save(&shop.sandbox.root);
    shop.commit(&format!("{BASE}{RETRY}"), "2026-07-04T09:00:00Z");
    for target in ["src/pay.py", "src/pay.py:2", "HEAD"] {
        let found = &shop.why(&[target]).json()["matches"][0];
        assert_eq!(pick(found, &["request", "confidence"]), json!(["run the fixer", "weak"]), "{target}");
    }
    shop.session(1, &shop.repo, RETRY);
    assert_eq!([shop.requests("src/pay.py:2"), shop.requests("HEAD")], [json!(["request 1"]), json!(["request 1"])]);
}
