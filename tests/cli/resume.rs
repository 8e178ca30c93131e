//! `cclog resume`, with a stub in place of the client.

use std::process::Command;

use crate::support::*;

/// cclog with nothing on `PATH` but stubs of the clients. Each prints its folder, its root and its arguments.
/// It ends with status 7, except that `unarchive` succeeds.
fn with_stubs(sandbox: &Sandbox, args: &[&str]) -> Command {
    let folder = sandbox.dir.join("bin");
    for (program, root) in [("claude", "CLAUDE_CONFIG_DIR"), ("codex", "CODEX_HOME")] {
        if cfg!(windows) {
            let script =
                format!("@echo off\r\ncd\r\necho.%{root}%\r\necho %*\r\nif %1==unarchive exit /b 0\r\nexit /b 7\r\n");
            write(&folder.join(format!("{program}.cmd")), script);
        } else {
            write(
                &folder.join(program),
                format!("#!/bin/sh\npwd\necho \"${root}\"\necho \"$*\"\n[ $1 = unarchive ] || exit 7\n"),
            );
        }
        #[cfg(unix)]
        std::fs::set_permissions(folder.join(program), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }
    let mut command = sandbox.command(args);
    command.env("PATH", &folder);
    command
}

fn resume(sandbox: &Sandbox, id: &str) -> Output {
    run(&mut with_stubs(sandbox, &["resume", "--", id]))
}

#[test]
fn the_client_starts_in_the_sessions_folder_with_its_root_and_gives_its_status() {
    let sandbox = Sandbox::new();
    let (project, root) = (sandbox.dir.join("my shop"), sandbox.dir.join("work"));
    std::fs::create_dir(&project).unwrap();
    let log = Log::new(1).in_folder(arg(&project)).chat();
    let output = resume(&sandbox, arg(&log.save(&root))).expect(7);
    assert_eq!(Vec::from_iter(output.out.lines()), [arg(&project), arg(&root), &format!("--resume {}", id(1))]);
}

#[test]
fn a_folder_that_is_gone_is_named_and_the_current_one_stands_in() {
    let sandbox = Sandbox::with(&[&Log::new(1).in_folder("/no/such/shop").chat()]);
    let output = resume(&sandbox, "last").expect(7).says("/no/such/shop is gone");
    assert_eq!(output.out.lines().next(), Some(arg(&sandbox.dir)));
}

#[test]
fn a_files_name_never_becomes_a_flag() {
    let sandbox = Sandbox::with(&[&Log { id: "--dangerously".into(), ..Log::new(1).chat() }]);
    assert!(resume(&sandbox, "last").expect(7).out.contains("--resume=--dangerously"));
    assert!(sandbox.text(&["show", "last"]).contains("--resume=--dangerously"));
}

#[test]
fn a_session_that_only_an_archive_holds_is_left_where_it_is_with_a_way_to_copy_all_of_it_back() {
    let (log, subagent) = (Log::new(1).chat(), Log::new(1).by_agent("a1").chat());
    let sandbox = Sandbox::with(&[&log, &subagent]);
    sandbox.text(&["archive"]);
    std::fs::remove_dir_all(sandbox.root.join("projects")).unwrap();
    let output = resume(&sandbox, "0101").expect(2).says("copy it back");
    assert!(output.out.is_empty() && !log.path(&sandbox.root).exists());
    if cfg!(unix) {
        for copy in output.err.lines().filter(|line| line.contains("cp ")) {
            run(sandbox.program("sh").args(["-c", copy])).expect(0);
        }
        assert!(log.path(&sandbox.root).is_file() && subagent.path(&sandbox.root).is_file());
    }
}

#[test]
fn a_backup_whose_cleanup_would_delete_another_session_is_refused_however_it_is_named() {
    let sandbox = Sandbox::new();
    let (disk, root) = (sandbox.dir.join("disk"), sandbox.dir.join("disk").join(".claude"));
    let (fresh, old) = (Log::new(1).chat().save(&root), Log::new(2).chat().save(&root));
    age(&fresh, 1);
    age(&old, 29);
    run(&mut with_stubs(&sandbox, &["--home", arg(&disk), "resume", "0101"])).expect(7);

    age(&old, 31);
    for naming in [&["--home", arg(&disk), "0101"][..], &["--root", arg(&root), "0101"], &[arg(&fresh)]] {
        let output = run(with_stubs(&sandbox, &["resume"]).args(naming)).expect(2).says("would delete 1 session");
        assert_eq!(output.out, "");
        assert!(!sandbox.text(&[&["show"], naming].concat()).contains("CLAUDE_CONFIG_DIR"));
    }
    let with_variable = |name: &str| run(with_stubs(&sandbox, &["resume", "0101"]).env(name, &root));
    with_variable("CCLOG_ROOTS").expect(2).says("backup");
    with_variable("CLAUDE_CONFIG_DIR").expect(7);

    // An archive of the backup does not lead back to it.
    sandbox.text(&["--root", arg(&root), "archive"]);
    assert!(!resume(&sandbox, "0101").expect(2).err.contains("CLAUDE_CONFIG_DIR"));
}

#[test]
fn a_second_root_in_the_home_folder_is_refused_only_if_it_would_lose_this_very_session() {
    let sandbox = Sandbox::new();
    let (project, root) = (sandbox.dir.join("shop"), sandbox.home.join(".claude-work"));
    age(&Log::new(1).in_folder(arg(&project)).chat().save(&root), 10);
    age(&Log::new(2).chat().save(&root), 40);
    resume(&sandbox, "0101").expect(7);
    resume(&sandbox, "0202").expect(2).says("cleanup");
    write(&project.join(".claude/settings.local.json"), r#"{"cleanupPeriodDays": 7}"#);
    resume(&sandbox, "0101").expect(2).says("would delete 2 sessions");
}

#[test]
fn a_live_copy_that_holds_it_all_is_resumed_in_place_of_an_archives() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    sandbox.text(&["archive", "kept"]);
    let resume_kept =
        || run(with_stubs(&sandbox, &["--root", "kept", "resume", "0101"]).env("CLAUDE_CONFIG_DIR", "kept"));
    assert_eq!(resume_kept().expect(7).out.lines().nth(1), Some(""));
    Log::new(1).user("something else").save(&sandbox.root);
    resume_kept().expect(2).says("Another version");
}

#[test]
fn an_archived_codex_thread_is_unarchived_first() {
    let (sandbox, thread, id) = (Sandbox::new(), Rollout::legacy(1).prompt("Peel the kiwi"), thread_id(1));
    write(&sandbox.home.join(".codex/archived_sessions").join(thread.name()), thread.text());
    let output = resume(&sandbox, &id).expect(7);
    assert_eq!(
        Vec::from_iter(output.out.lines().skip(2).step_by(3)),
        [format!("unarchive {id}"), format!("resume {id}")]
    );
    assert!(sandbox.text(&["show", &id]).contains(&format!("codex unarchive {id}; codex resume {id}")));
}

#[test]
fn a_client_that_is_not_installed_is_named() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    run(sandbox.command(&["resume", "0101"]).env("PATH", &sandbox.dir)).expect(2).says("`claude` is not on PATH");
}

#[test]
fn a_hand_over_puts_no_word_of_the_log_on_the_command_line_and_leaves_no_file() {
    let sandbox = Sandbox::with(&[&crate::brief::afternoon(1).user("Copy it to /home/tanaka/tanaka-tools")]);
    let scratch = sandbox.dir.join("scratch & co");
    std::fs::create_dir(&scratch).unwrap();
    for agent in ["claude", "codex"] {
        let mut command = with_stubs(&sandbox, &["resume", "last", "--with", agent]);
        let stub = sandbox.dir.join("bin").join(agent);
        write(
            &stub.with_extension("cmd"),
            "@echo %*\r\n@cd /d \"%TMP%\"\r\n@for /d %%d in (cclog-*) do @type %%d\\brief.md\r\n@exit /b 7\r\n",
        );
        write(
            &stub,
            "#!/bin/sh\necho \"$*\"\nPATH=/bin:/usr/bin\ncd \"$TMPDIR\"/cclog-* && ls -ld . && cat brief.md\nexit 7\n",
        );
        let output = run(command.env("TMPDIR", &scratch).env("TMP", &scratch)).expect(7);
        let (arguments, brief) = output.out.split_once('\n').unwrap();
        assert!(arguments.contains("brief.md") && !arguments.contains("kiwi"), "{arguments}");
        assert_eq!(arguments.contains("--allowedTools"), agent == "claude");
        assert!(brief.contains("stored totals") && !brief.contains("hX7tq"), "{brief}");
        assert!(brief.contains("/home/tanaka/tanaka-tools"), "{brief}");
        assert!(cfg!(windows) || brief.starts_with("drwx------"));
        assert_eq!(scratch.read_dir().unwrap().count(), 0);
    }
}
