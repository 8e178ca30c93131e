use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

fn archive_of(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".claude-archive")
}

/// Every file below a root's `projects`.
fn contents(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files =
        walkdir::WalkDir::new(root.join("projects")).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.relative_path().to_owned(), fs::read(file.path()).unwrap())).collect()
}

fn many_logs() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 1..=24 {
        Log::new(number).chat().reply(&"long ".repeat(2000 * usize::from(number))).save(&sandbox.root);
    }
    sandbox
}

fn assert_only_whole_logs_then_complete(sandbox: &Sandbox) {
    let live = contents(&sandbox.root);
    assert!(contents(&archive_of(sandbox)).iter().all(|(name, bytes)| live.get(name) == Some(bytes)));
    assert_eq!(sandbox.run(&["stats"]).expect(0).err, "");
    sandbox.text(&["archive"]);
    assert!(contents(&archive_of(sandbox)) == live);
    let mut left: Vec<_> = archive_of(sandbox).read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, ["cclog-archive.json", "cclog-archive.lock", "projects"]);
}

#[test]
fn history_outlives_the_cleanup() {
    let (log, work) = (Log::new(1).chat(), ".claude-work");
    let sandbox = Sandbox::new();
    let root = sandbox.home.join(work);
    let path = log.save(&root);
    Log::new(1).by_agent("a1").user("look").save(&root);
    write(&path.with_extension("").join("tool-results/big.txt"), "output");
    let logs = contents(&root);
    write(&path.with_file_name("memory").join("notes.md"), "private");
    write(&root.join(".credentials.json"), "private");

    assert_eq!(sandbox.json(&["archive", "--dry-run"])["copied"], 3);
    assert!(!archive_of(&sandbox).exists());
    assert_eq!(
        pick(&sandbox.json(&["archive"]), &["copied", "bytes"]),
        json!([3, logs.values().map(Vec::len).sum::<usize>()])
    );
    assert_eq!(pick(&sandbox.json(&["archive"]), &["copied", "unchanged"]), json!([0, 3]));
    assert_eq!(contents(&archive_of(&sandbox)), logs);
    let modified = |path: &Path| path.metadata().unwrap().modified().unwrap();
    assert_eq!(modified(&log.path(&archive_of(&sandbox))), modified(&path));
    #[cfg(unix)]
    for entry in walkdir::WalkDir::new(archive_of(&sandbox)) {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&entry.unwrap().path().metadata().unwrap()) & 0o077, 0);
    }

    fs::remove_dir_all(path.parent().unwrap()).unwrap();
    assert_eq!(pick(&sandbox.json(&["stats"]), &["sessions", "events"]), json!([1, 5]));
    let page = sandbox.text(&["show", "0101"]);
    let resume = page.lines().last().unwrap();
    assert!(page.contains("copy it back") && resume.contains(work) && !resume.contains("archive"), "{page}");
}

#[test]
fn a_live_copy_wins_unless_it_is_only_the_start_of_the_archived_one() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat().chat()]);
    sandbox.text(&["archive"]);
    Log::new(1).chat().save(&sandbox.root);
    assert_eq!((&sandbox.json(&["stats"])["events"], &sandbox.json(&["archive"])["copied"]), (&json!(8), &json!(0)));
    Log::new(1).user("rewritten").save(&sandbox.root);
    assert_eq!(sandbox.json(&["stats"])["events"], 1);
}

#[test]
fn history_that_a_rewrite_left_only_in_the_archive_is_pointed_out_and_read_once_it_has_a_number() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    let other_versions = || column(&sandbox.json(&["doctor"])["other_versions"], "path");
    sandbox.text(&["archive"]);
    assert_eq!(other_versions(), json!([]));
    let archived = Log::new(1).path(&archive_of(&sandbox));
    for rewritten in [Log::new(2).user("shorter"), Log::new(2).user("longer").chat()] {
        let rewritten = Log { id: id(1), ..rewritten };
        rewritten.save(&sandbox.root);
        sandbox.run(&["usage"]).expect(0).says("a differing copy");
        assert_eq!(other_versions(), json!([archived]));
    }

    sandbox.text(&["archive"]);
    assert_eq!(other_versions(), json!([]));
    let output = sandbox.run(&["search", "pears", "--json"]);
    assert_eq!(
        (column(&output.json()["hits"], "ref"), output.err),
        (json!(["0101aaaa:2", "0101aaaa:v1:1"]), String::new())
    );
}

#[test]
fn a_sessions_whole_folder_is_archived() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    let names = ["custom-title.json", "workflows/scripts/run.js", "mcp-tasks/state.jsonl"];
    for name in names {
        write(&Log::new(1).path(&sandbox.root).with_extension("").join(name), "{}");
    }
    assert_eq!(sandbox.json(&["archive"])["copied"], 4);
    let folder = Log::new(1).path(&archive_of(&sandbox)).with_extension("");
    assert_eq!(names.map(|name| folder.join(name).is_file()), [true; 3]);
}

#[test]
fn an_archive_that_lost_its_marker_is_still_an_archive() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    sandbox.text(&["archive"]);
    let marker = archive_of(&sandbox).join("cclog-archive.json");
    sandbox.run(&["sessions", "-o", arg(&marker)]).expect(2).says("marks an archive");
    fs::remove_file(&marker).unwrap();
    fs::remove_file(Log::new(1).path(&sandbox.root)).unwrap();
    assert!(sandbox.text(&["show", "0101"]).contains("copy it back"));
    sandbox.text(&["archive"]);
    assert!(marker.exists());
}

#[test]
fn an_archive_is_neither_a_source_nor_a_place_for_another() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    sandbox.text(&["archive"]);
    sandbox.run(&["archive", "~/.claude-archive/projects"]).expect(2).says("another archive");
    sandbox.run(&["archive", "moved", "--root", "~/.claude-archive"]).expect(0).says("never archived");
}

#[test]
fn rewritten_and_differing_copies_are_all_kept_and_settle() {
    let versions = [Log::new(1).chat(), Log::new(1).user("rewritten"), Log::new(1).user("another root")];
    let sandbox = Sandbox::with(&[&versions[0]]);
    sandbox.text(&["archive"]);
    versions[1].save(&sandbox.root);
    versions[2].save(&sandbox.home.join(".claude-2"));
    assert_eq!(sandbox.json(&["archive", "--dry-run"]), sandbox.json(&["archive"]));
    let grown = versions[2].clone().chat();
    grown.save(&sandbox.home.join(".claude-2"));
    assert_eq!([sandbox.json(&["archive"])["copied"].clone(), sandbox.json(&["archive"])["copied"].clone()], [1, 0]);
    let kept: Vec<Vec<u8>> = contents(&archive_of(&sandbox)).into_values().collect();
    assert_eq!(kept, [&versions[1], &versions[0], &grown].map(|log| log.text().into_bytes()));
}

#[test]
fn a_kill_at_any_moment_leaves_only_whole_logs() {
    let sandbox = many_logs();
    let archive = archive_of(&sandbox);
    for stage in [
        "cclog-archive.lock".into(),
        "cclog-archive.json".into(),
        Log::new(1).path(&archive),
        Log::new(15).path(&archive),
    ] {
        let _ = fs::remove_dir_all(&archive);
        let mut child = sandbox.command(&["archive"]).stdout(Stdio::null()).spawn().unwrap();
        while !archive.join(&stage).exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        let _ = child.kill();
        child.wait().unwrap();
        assert_only_whole_logs_then_complete(&sandbox);
    }
}

/// A limit on the size of files fails a write half-way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_only_whole_logs() {
    let sandbox = many_logs();
    let mut limited = sandbox.program("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 100; exec \"$0\" archive", env!("CARGO_BIN_EXE_cclog")]);
    run(&mut limited).expect(2).says("could not archive");
    assert!((1..24).contains(&contents(&archive_of(&sandbox)).len()));
    assert_only_whole_logs_then_complete(&sandbox);
}

#[test]
fn runs_at_once_share_the_work() {
    let sandbox = many_logs();
    let copied = std::thread::scope(|scope| {
        let runs = [(); 3].map(|()| scope.spawn(|| sandbox.json(&["archive"])["copied"].as_u64().unwrap()));
        runs.map(|run| run.join().unwrap())
    });
    assert_eq!(copied.iter().sum::<u64>(), 24);
    assert_only_whole_logs_then_complete(&sandbox);
}

#[test]
fn a_live_root_or_a_newer_format_is_refused() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    Log::new(2).chat().save(&sandbox.dir.join("unlisted"));
    for live in ["~/.claude", "~/.claude/x", "~", "unlisted"] {
        sandbox.run(&["archive", live]).expect(2).says("cleans up");
    }
    write(&archive_of(&sandbox).join("cclog-archive.json"), r#"{"version": 2}"#);
    sandbox.run(&["archive"]).expect(2).says("newer cclog");
}

/// Spelt out here: every later release must read this, and add to it.
#[test]
fn format_version_1_opens_whole() {
    let sandbox = Sandbox::with(&[&Log::new(2).chat()]);
    let (archive, name) = (archive_of(&sandbox), format!("projects/-demo-shop/{}.jsonl", id(1)));
    write(&archive.join(&name), Log::new(1).chat().text());
    write(&archive.join("cclog-archive.json"), json!({"version": 1, "files": {&name: "/old/root"}}).to_string());
    sandbox.text(&["archive"]);
    assert_eq!(sandbox.json(&["stats", "--root", arg(&archive)])["prompts"], 4);
    let manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(archive.join("cclog-archive.json")).unwrap()).unwrap();
    assert_eq!((&manifest["version"], &manifest["files"][name]), (&json!(1), &json!("/old/root")));
}
