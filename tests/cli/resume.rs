//! `cclog resume`, with a stub in place of the client.

use crate::support::*;

/// Runs `resume` with nothing on `PATH` but a stub that prints its folder, its root and its arguments.
fn resume(sandbox: &Sandbox, id: &str) -> Output {
    let folder = sandbox.dir.join("bin");
    if cfg!(windows) {
        write(&folder.join("claude.cmd"), "@echo off\r\ncd\r\necho.%CLAUDE_CONFIG_DIR%\r\necho %*\r\nexit /b 7\r\n");
    } else {
        write(&folder.join("claude"), "#!/bin/sh\npwd\necho \"$CLAUDE_CONFIG_DIR\"\necho \"$*\"\nexit 7\n");
    }
    #[cfg(unix)]
    std::fs::set_permissions(folder.join("claude"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    run(sandbox.command(&["resume", "--", id]).env("PATH", &folder))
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
fn a_client_that_is_not_installed_is_named() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    run(sandbox.command(&["resume", "0101"]).env("PATH", &sandbox.dir)).expect(2).says("`claude` is not on PATH");
}
