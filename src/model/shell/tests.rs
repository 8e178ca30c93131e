use super::*;
use crate::basics::time::Time;

fn run<'c>(command: &'c str, output: &'c str) -> ShellRun<'c> {
    ShellRun { command, output: output.into(), finished: Some(Time::from_seconds(0)), ..ShellRun::default() }
}

/// The commits of some runs of one session, each as `hash subject`.
fn listed(runs: &[ShellRun]) -> Vec<String> {
    let mut commits = Vec::new();
    runs.iter().for_each(|run| run.add_commits_to(&mut commits));
    commits.iter().map(|commit| format!("{} {}", commit.hash.as_deref().unwrap_or("-"), commit.subject)).collect()
}

fn made(command: &str, output: &str) -> Vec<String> {
    listed(&[run(command, output)])
}

const NONE: [&str; 0] = [];

#[test]
fn the_subject_is_read_however_the_message_is_given() {
    for command in [
        "git commit -qam 'Ripen pears'",
        "git commit -q -m\"Ripen pears\" -m 'And more'",
        "git commit --quiet --message='Ripen pears\n\nBody'",
        "git add . && git commit -q -m \"$(cat <<'EOF'\nRipen pears\n\nIt's \"time\" :)\nEOF\n)\"",
        "git commit -q -F - <<'MSG' && ls\nRipen pears\nMSG",
        "git commit -q -m @'\r\nRipen pears\r\n\r\nBody\r\n'@",
        "MSG='Ripen pears'; HUSKY=0 git -C ../shop -c user.name='A B' --no-pager commit -q -m \"$MSG\"",
        "& \"C:\\Program Files\\Git\\git.exe\" commit -q -m 'Ripen pears'",
    ] {
        assert_eq!(made(command, ""), ["- Ripen pears"], "{command}");
    }
}

#[test]
fn a_quiet_commit_gets_its_hash_from_what_follows() {
    for (then, output) in [
        ("git log --oneline -2", "1a2b3c4 Ripen pears\n9999999 Older"),
        ("git log --graph --oneline --decorate", "* 1a2b3c4 (HEAD -> main, origin/main) Ripen pears"),
        ("git show --stat", "commit 1a2b3c4\nAuthor: A\nDate:   today\n\n    Ripen pears\n"),
        ("git rev-parse --short HEAD", "1a2b3c4\r\n"),
        ("git push 2>&1 | tail -1", "   9999999..1a2b3c4  main -> main"),
    ] {
        assert_eq!(made(&format!("git commit -qm 'Ripen pears' && {then}"), output), ["1a2b3c4 Ripen pears"], "{then}");
    }
    assert_eq!(made("git commit -qF msg.txt && git log --oneline", "1a2b3c4 Ripen\n9999999 Older"), ["1a2b3c4 Ripen"]);
}

#[test]
fn the_hash_of_another_commit_is_never_taken() {
    for (then, output) in [
        ("git log --oneline main", "9999999 Older"),
        ("git fetch && git push", "   8888888..9999999  main -> origin/main"),
        ("git push --all", "   8888888..9999999  main -> main\n   6666666..7777777  next -> next"),
        ("cargo test", "[main 9999999] A commit in a test"),
    ] {
        assert_eq!(made(&format!("git commit -qm 'Ripen pears' && {then}"), output), ["- Ripen pears"], "{then}");
    }
    let misread = run("git commit -qm Ripen; ./parents", "[8888888 9999999]x");
    assert_eq!(listed(&[ShellRun { recorded_commit: Some("9999999"), ..misread }]), ["- Ripen"]);
}

#[test]
fn each_step_takes_its_own_announcement() {
    let output = "[main 9999999] From a test\n[main 1111111] One\n[main (root-commit) 2222222] SHOP-1: Two";
    assert_eq!(made("make test; git commit -m One; git commit -m Two", output), ["1111111 One", "2222222 SHOP-1: Two"]);
    assert_eq!(made("make test; git commit --no-edit", output), ["2222222 SHOP-1: Two"]);
    assert_eq!(made("git cherry-pick a b c", output).len(), 3);
    assert_eq!(made("for n in a b c; do git commit -m \"Add $n\"; done", output).len(), 3);
}

#[test]
fn text_that_only_quotes_a_commit_makes_none() {
    assert_eq!(made("echo \"run git commit -m 'Ripen' next\"", "run git commit -m 'Ripen' next"), NONE);
    assert_eq!(made("cat > t.sh <<E\ngit commit -m 'Ripen'\nE", ""), NONE);
    assert_eq!(made("grep -A1 'git commit ' old.log", "[main 9999999] Older"), NONE);
    assert_eq!(made("git commit --dry-run -m Ripen", ""), NONE);
    assert_eq!(made("bash -c 'git commit -m Ripen'", "[main 1a2b3c4] Ripen"), ["1a2b3c4 Ripen"]);
}

#[test]
fn a_failure_makes_no_commit_unless_it_came_afterwards() {
    let failed = |output: &str| listed(&[ShellRun { failed: true, ..run("git commit -m Ripen && git push", output) }]);
    assert_eq!(failed("lint found 3 faults"), NONE);
    assert_eq!(failed("[main 1a2b3c4] Ripen\nfatal: no remote"), ["1a2b3c4 Ripen"]);
    assert_eq!(made("git commit -m Ripen | tail -1", "nothing to commit, working tree clean"), NONE);
    assert_eq!(made("git commit -qm Ripen && git status", "nothing to commit, working tree clean"), ["- Ripen"]);
}

#[test]
fn an_experiment_in_a_throwaway_repository_is_no_work_of_the_session() {
    let output = "[main 1a2b3c4] Ripen";
    for start in ["cd /tmp && git init t && cd t", "cd $(mktemp -d)", "R=$(./fixture.sh); cd \"$R\""] {
        assert_eq!(made(&format!("{start} && git commit -m Ripen"), output), NONE, "{start}");
    }
    for start in
        ["git init", "cd /tmp/worktree", "cd \"$(git rev-parse --show-toplevel)\"", "cd $(mktemp -d); cd /shop"]
    {
        assert_eq!(made(&format!("{start} && git commit -m Ripen"), output), ["1a2b3c4 Ripen"], "{start}");
    }
}

#[test]
fn a_commit_is_listed_once_and_as_it_ended_up() {
    let first = run("git commit -m Ripen", "[main 1111111] Ripen");
    let then = |command: &str, output: &str| listed(&[first.clone(), run(command, output)]);
    assert_eq!(then("git commit -m Ripen", "[main 1111111] Ripen"), ["1111111 Ripen"]);
    assert_eq!(then("git commit -m Ripen", "[main 2222222] Ripen"), ["1111111 Ripen", "2222222 Ripen"]);
    assert_eq!(then("git commit --amend --no-edit", "[main 2222222] Ripen"), ["2222222 Ripen"]);
    assert_eq!(then("git commit --amend -m Pick", "[main 2222222] Pick"), ["2222222 Pick"]);
    assert_eq!(then("git commit --amend --no-edit", "[next 2222222] Pick"), ["1111111 Ripen", "2222222 Pick"]);
    assert_eq!(then("git rebase --continue", "Rebasing (1/2)\r[detached HEAD 2222222] Ripen"), ["2222222 Ripen"]);
}

#[test]
fn a_hooks_complaint_counts_where_the_status_is_hidden() {
    let complaint = "pears.py:3:1: unused import\nFound 1 error.";
    for command in
        ["git commit -qm Ripen 2>&1 | tail -3", "git commit -qm Ripen; echo done", "git commit -qm Ripen || true"]
    {
        assert_eq!(made(command, complaint), NONE, "{command}");
        assert_eq!(made(command, "Checked 4 files: 0 errors"), ["- Ripen"], "{command}");
    }
    assert_eq!(made("git commit -qm Ripen && make report", complaint), ["- Ripen"]);
}

#[test]
fn a_pull_request_is_the_address_that_gh_prints() {
    let opened = |command, output| {
        run(command, output).opened_pull_request().map(|request| (request.number, request.repository))
    };
    let printed = "Creating pull request\r\n\r\nhttps://github.com/demo/shop/pull/13\r\n";
    assert_eq!(opened("git push && gh -R demo/shop pr create --fill", printed), Some((13, Some("demo/shop".into()))));
    assert_eq!(opened("gh pr view --json url -q .url", printed), None);
}
