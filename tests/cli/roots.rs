use serde_json::json;

use crate::support::*;

#[test]
fn every_kind_of_root_is_found_once() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    for (number, folder) in [(2, ".claude-2"), (3, ".config/claude"), (4, "a, b"), (5, "disk"), (6, "unrelated")] {
        Log::new(number).chat().save(&sandbox.home.join(folder));
    }
    let listed =
        std::env::join_paths([sandbox.home.join("disk"), sandbox.root.clone(), sandbox.dir.join("gone")]).unwrap();
    let mut locate = sandbox.command(&["locate", "--json"]);
    let roots = &run(locate.env("CLAUDE_CONFIG_DIR", "~/a, b").env("CCLOG_ROOTS", listed))
        .expect(0)
        .says("gone")
        .json()["roots"];
    assert_eq!(column(roots, "source"), json!(["env", "env", "env", "home", "xdg"]));
    assert_eq!(column(roots, "selected"), json!([true, false, false, false, false]));
    assert_eq!(column(roots, "sessions"), json!([1, 1, 1, 1, 1]));
}

#[test]
fn root_flags_add_up_on_both_sides_of_the_command() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    Log::new(2).chat().save(&sandbox.home.join("a"));
    Log::new(3).chat().save(&sandbox.home.join("b"));
    let listed = sandbox.json(&["--root", "~/a", "sessions", "--root", "%USERPROFILE%/b/projects/"]);
    assert_eq!(column(&listed["sessions"], "id"), json!([id(2), id(3)]));
}

#[test]
fn missing_logs_are_a_failure_that_says_where_to_point() {
    let sandbox = Sandbox::new();
    sandbox.run(&["stats"]).expect(2).says(".claude*").says("CLAUDE_CONFIG_DIR");
    sandbox.run(&["stats", "--root", "nowhere"]).expect(2).says("no such folder");
    sandbox.run(&["stats", "--root", "."]).expect(2).says("no `projects` folder");
}

#[test]
fn of_two_copies_the_longer_is_read_and_a_differing_one_is_reported() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    Log::new(1).chat().chat().save(&sandbox.home.join(".claude-2"));
    let output = sandbox.run(&["stats", "--json"]);
    assert_eq!((pick(&output.json(), &["sessions", "events"]), output.err), (json!([1, 8]), String::new()));
    Log::new(1).user("another start").save(&sandbox.root);
    sandbox.run(&["stats"]).expect(0).says("a differing copy");
}

#[cfg(unix)]
#[test]
fn links_count_once_and_a_dangling_one_is_a_warning() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::new();
    let file = Log::new(1).chat().save(&sandbox.root);
    symlink(&sandbox.root, sandbox.home.join(".claude-link")).unwrap();
    symlink(&file, file.with_file_name("latest.jsonl")).unwrap();
    symlink(sandbox.root.join("projects"), file.with_file_name("loop")).unwrap();
    symlink("nothing", file.with_file_name("gone.jsonl")).unwrap();
    let stats = sandbox.run(&["stats", "--json"]).expect(0).says("gone.jsonl").json();
    assert_eq!(pick(&stats, &["sessions", "events"]), json!([1, 4]));
}

#[cfg(unix)]
#[test]
fn a_root_that_cannot_be_read_is_not_reported_as_no_logs() {
    // A link to itself cannot be read by anyone, not even by root.
    let sandbox = Sandbox::new();
    std::fs::create_dir(&sandbox.root).unwrap();
    std::os::unix::fs::symlink("projects", sandbox.root.join("projects")).unwrap();
    let output = sandbox.run(&["stats"]).expect(2).says("could not read");
    assert!(!output.err.contains("found no"), "{}", output.err);
}

#[test]
fn a_folder_leads_to_its_logs_in_any_spelling() {
    let folders = [r"C:\作業\経理", r"c:\作業\経理\web", r"C:\作業\経理-old"];
    let sandbox = Sandbox::new();
    for (folder, number) in folders.iter().zip(1..) {
        Log::new(number).in_folder(folder).chat().save(&sandbox.root);
    }
    assert_eq!(column(&sandbox.json(&["locate", "c:/作業/経理/"])["folders"], "project"), json!(folders[..2]));
    Log::new(4).in_folder(arg(&sandbox.home)).chat().save(&sandbox.root);
    assert_eq!(column(&sandbox.json(&["locate", "."])["folders"], "project"), json!([sandbox.home]));
    assert_eq!(column(&sandbox.json(&["sessions", "--project", "."])["sessions"], "id"), json!([id(4)]));
}

#[test]
fn an_id_leads_to_its_file() {
    let (log, sandbox) = (Log::new(1).chat(), Sandbox::with(&[&Log::new(1).chat(), &Log::new(2).chat()]));
    std::fs::create_dir(sandbox.dir.join("0101AA")).unwrap();
    assert_eq!(sandbox.text(&["locate", "0101AA"]).trim_end(), arg(&log.path(&sandbox.root)));
    sandbox.run(&["locate", "0"]).expect(2).says(&id(1)).says(&id(2));
    sandbox.run(&["locate", "ff"]).expect(2).says("no session id");
}

#[test]
fn wildcards_and_tildes_that_the_shell_left_alone() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &Log::new(2).in_folder("/b").chat()]);
    let pattern = if cfg!(windows) { r"~\.claude/projects\*\*.JSONL" } else { "~/.claude/projects/*/*.jsonl" };
    assert_eq!(sandbox.json(&["types", pattern])["events"], 8);
    sandbox.run(&["types", "*.nothing"]).expect(2).says("no file matches");
}
