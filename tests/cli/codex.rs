//! Codex's logs through the commands, and the choice of agents.

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use crate::support::{Log, Rollout, Sandbox, arg, column, pick, run, thread_id, write};

fn with_rollouts(rollouts: &[&Rollout]) -> Sandbox {
    let sandbox = Sandbox::new();
    for rollout in rollouts {
        rollout.save(&sandbox.home);
    }
    sandbox
}

fn with_both_agents() -> Sandbox {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    Rollout::legacy(2).prompt("peel the quince").reply("Peeled.").save(&sandbox.home);
    sandbox
}

#[test]
fn both_dialects_give_each_prompt_reply_and_token_once() {
    for start in [Rollout::legacy(1), Rollout::paginated(1)] {
        let rollout = start.prompt("梅を足して").adds(&[("a.txt", "plum"), ("b.txt", "ume")]).reply("Added both.");
        let sandbox = with_rollouts(&[&rollout]);
        assert_eq!(pick(&sandbox.json(&["stats"]), &["sessions", "prompts", "replies"]), json!([1, 1, 1]));
        let total = &sandbox.json(&["usage"])["total"];
        assert_eq!(pick(total, &["input", "cache_read", "output", "cost_usd"]), json!([400, 600, 100, 0.00265]));
        assert_eq!(column(&sandbox.json(&["search", "梅"])["hits"], "agent"), json!(["codex"]));
        let shown = sandbox.run(&["show", "last", "--tools"]).expect(0);
        assert_eq!((shown.out.matches("Added both.").count(), shown.err.as_str()), (1, ""));
        assert!(
            shown.out.contains("Codex") && shown.out.contains("+plum") && shown.out.contains("+ume"),
            "{}",
            shown.out
        );
    }
}

#[test]
fn a_fork_and_a_subagent_count_only_their_own_work() {
    let parent = Rollout::legacy(1).prompt("first").reply("one");
    let fork = parent.fork(2).prompt("second").reply("two");
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": thread_id(1)}}});
    let subagent = parent.fork(3).with_meta(json!({"source": source})).prompt("a task").reply("three");
    let sandbox = with_rollouts(&[&parent, &fork, &subagent]);
    assert_eq!(pick(&sandbox.json(&["stats"]), &["sessions", "prompts", "replies"]), json!([2, 2, 3]));
    assert_eq!(sandbox.json(&["usage"])["total"]["output"], 300);
    assert_eq!(column(&sandbox.json(&["sessions"])["sessions"], "short_id"), json!(["019f2c00-0200", "019f2c00-0100"]));
}

#[test]
fn both_agents_are_read_unless_one_is_asked_for() {
    let sandbox = with_both_agents();
    let agents = |flags: &[&str]| column(&sandbox.json(&[&["locate"], flags].concat())["roots"], "agent");
    assert_eq!(agents(&[]), json!(["claude", "codex"]));
    assert_eq!(agents(&["--agent", "Codex"]), json!(["codex"]));
    run(sandbox.command(&["search", "quince"]).env("CCLOG_AGENT", "claude")).expect(1);
    run(sandbox.command(&["search", "quince"]).env("CCLOG_AGENT", "codecs")).expect(2).says("claude, codex, all");
    assert_eq!(column(&sandbox.json(&["usage", "--by", "agent"])["rows"], "key"), json!(["claude", "codex"]));
}

#[test]
fn what_is_named_is_read_whichever_agents_it_is() {
    let sandbox = with_both_agents();
    assert!(sandbox.text(&["show", "019f2c00", "--agent", "claude"]).contains("peel the quince"));
    assert_eq!(sandbox.json(&["stats", "--agent", "codex", "--root", arg(&sandbox.root)])["prompts"], 2);
}

#[test]
fn only_a_list_with_both_agents_names_them() {
    let sandbox = with_both_agents();
    for command in [&["sessions"][..], &["search", "the"], &["find", "pears", "quince"], &["journal"]] {
        let list = sandbox.text(command);
        assert!(list.contains("[codex] peel the quince") && list.contains("[claude] count the pears"), "{list}");
        assert!(!sandbox.text(&[command, &["--agent", "codex"]].concat()).contains("[codex]"));
    }
}

#[test]
fn a_named_file_is_known_by_its_records() {
    let sandbox = Sandbox::new();
    write(
        &sandbox.dir.join("saved.jsonl"),
        format!("\u{feff}\r\n{}", Rollout::legacy(1).prompt("kiwi").text().replace('\n', "\r\n")),
    );
    assert!(sandbox.text(&["show", "saved.jsonl"]).contains("kiwi"));
    assert_eq!(sandbox.json(&["types", "saved.jsonl"])["types"]["event_msg/user_message"], 1);
}

#[test]
fn archived_and_compressed_files_are_read_with_their_titles() {
    let sandbox = Sandbox::new();
    let rollout = Rollout::legacy(1).prompt("one").reply("a").prompt("two");
    let text = rollout.text();
    let frames = [&text[..100], &text[100..]].map(|part| compress_to_vec(part.as_bytes(), CompressionLevel::Fastest));
    let root = sandbox.home.join(".codex");
    write(&root.join("archived_sessions").join(rollout.name() + ".zst"), frames.concat());
    let titles = ["old", "新しい題"].map(|title| json!({"id": thread_id(1), "thread_name": title}).to_string());
    write(&root.join("session_index.jsonl"), titles.join("\n"));
    assert_eq!(pick(&sandbox.json(&["sessions"])["sessions"][0], &["title", "prompts"]), json!(["新しい題", 2]));
}

#[test]
fn a_commits_hash_is_taken_from_a_later_result() {
    let rollout = Rollout::legacy(1)
        .prompt("commit it")
        .call(
            "exec_command",
            json!({"cmd": "git commit -m 'Add plums'"}),
            "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n",
        )
        .call(
            "write_stdin",
            json!({"session_id": 7}),
            "Chunk ID: 2\nProcess exited with code 0\nOutput:\n[main 1a2b3c4] Add plums",
        );
    assert!(with_rollouts(&[&rollout]).text(&["show", "last"]).contains("1a2b3c4"));
}

#[test]
fn a_changed_format_is_warned_of() {
    let sandbox = Sandbox::new();
    let rollout = Rollout::legacy(1).prompt("kiwi").reply("a");
    let path = rollout.save(&sandbox.home);
    write(&path, rollout.text().replace("last_token_usage", "latest_usage"));
    sandbox.run(&["usage"]).expect(0).says("info.last_token_usage");
    write(&path, rollout.text().replace("user_message", "person_message"));
    sandbox.run(&["stats"]).expect(0).says("user_message");
    write(&path, "{\"id\":\"x\",\"timestamp\":\"2025-06-01T00:00:00Z\",\"instructions\":null}\n");
    sandbox.run(&["stats"]).says("bare dialect");
}

#[test]
fn a_task_that_speaks_of_tokens_raises_no_alarm() {
    let task = json!({"model": "gpt-5.4-mini", "message": "Review the auth/token lookup"});
    let rollout = Rollout::legacy(1).prompt("review").call("spawn_agent", task, "{}");
    assert!(with_rollouts(&[&rollout]).text(&["doctor"]).contains("No secrets"));
}

#[test]
fn archive_leaves_codex_alone() {
    let sandbox = with_both_agents();
    assert_eq!(sandbox.json(&["archive"])["copied"], 1);
    sandbox.run(&["archive", "--agent", "codex"]).expect(2).says("deletes no logs");
}
