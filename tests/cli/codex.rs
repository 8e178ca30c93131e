//! Codex's logs through the commands, and the choice of agents.

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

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

/// The number of prompts in `stats`, and the title of the latest session.
fn prompts_and_title(rollout: &Rollout) -> Value {
    let sandbox = with_rollouts(&[rollout]);
    let stats = sandbox.run(&["stats", "--json"]).expect(0);
    assert_eq!(stats.err, "");
    json!([stats.json()["prompts"], sandbox.json(&["sessions"])["sessions"][0]["title"]])
}

#[test]
fn a_goal_is_one_request_however_often_it_is_written() {
    let goal = |status: &str| json!({"type": "thread_goal_updated", "goal": {"objective": "Pass the tests", "status": status}});
    let in_terminal = Rollout::paginated(1).screen(goal("active"));
    let prompt_first = Rollout::legacy(1).prompt("/goal Pass the tests").screen(goal("active"));
    let goal_first = Rollout::legacy(1).screen(goal("active")).prompt("Pass the tests");
    for start in [in_terminal, prompt_first, goal_first] {
        let rollout = start.reply("Two pass.").screen(goal("paused")).screen(goal("active")).screen(goal("complete"));
        assert_eq!(prompts_and_title(&rollout), json!([1, "Pass the tests"]));
    }
    let by_the_model = json!({"type": "thread_goal_updated", "turnId": "t", "goal": {"objective": "Tidy up"}});
    assert_eq!(prompts_and_title(&Rollout::legacy(1).prompt("kiwi").screen(by_the_model)), json!([1, "kiwi"]));
}

#[test]
fn a_prompt_is_a_repeat_only_within_a_review() {
    let twice = |rollout: Rollout| rollout.prompt("Look it over").prompt("Look it over");
    let review = twice(Rollout::legacy(1).screen(json!({"type": "entered_review_mode"})));
    assert_eq!(prompts_and_title(&review)[0], 1);
    assert_eq!(prompts_and_title(&twice(review.screen(json!({"type": "exited_review_mode"}))))[0], 3);
}

#[test]
fn what_a_thread_or_an_automation_sends_is_not_typed() {
    let task = "<codex_delegation><source_thread_id>t</source_thread_id><input>Prune</input></codex_delegation>";
    let delivered = json!({"type": "function_call_output", "name": "create_thread", "output": task});
    let automation = Rollout::legacy(1).with_meta(json!({"thread_source": "automation"})).prompt("Prune");
    for start in [Rollout::legacy(1).prompt(task), Rollout::legacy(1).record("response_item", delivered), automation] {
        assert_eq!(prompts_and_title(&start.reply("Pruned.")), json!([0, "Prune"]));
    }
}

#[test]
fn doctor_names_a_new_type_and_knows_the_list_of_tools() {
    let tools = json!({"type": "additional_tools", "role": "developer", "tools": []});
    let rollout = Rollout::paginated(1).record("response_item", tools).screen(json!({"type": "kiwi_ripened"}));
    let sandbox = with_rollouts(&[&rollout]);
    assert_eq!(
        pick(&sandbox.json(&["doctor"]), &["unknown_types", "drift"]),
        json!([{"event_msg/kiwi_ripened": 1}, []])
    );
    assert!(sandbox.text(&["doctor"]).contains("event_msg/kiwi_ripened"));
}

#[test]
fn a_call_counts_once_whichever_records_report_it() {
    let start = Rollout::paginated(1).prompt("kiwi");
    let rollout = start.usage_record("a", 1000, 100).reply("one").reply("two").usage_record("b", 1000, 100);
    let compacted = rollout.usage_record("c", 5600, 7).usage_record("c", 5600, 7);
    let total = &with_rollouts(&[&compacted]).json(&["usage"])["total"];
    assert_eq!(pick(total, &["replies", "input", "output"]), json!([2, 5800, 207]));
}

#[test]
fn a_tier_multiplies_the_price_unless_it_is_unknown() {
    for (tier, cost, is_low) in [("flex", 0.001325, false), ("priority", 0.0053, false), ("warp", 0.00265, true)] {
        let settings = json!({"type": "thread_settings_applied", "thread_settings": {"service_tier": tier}});
        let usage =
            with_rollouts(&[&Rollout::paginated(1).screen(settings).prompt("kiwi").reply("a")]).json(&["usage"]);
        assert_eq!(pick(&usage["total"], &["cost_usd", "is_lower_bound"]), json!([cost, is_low]), "{tier}");
    }
}

#[test]
fn a_migrated_subagent_keeps_its_own_work() {
    let parent = Rollout::paginated(1).prompt("first").reply("one");
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": thread_id(1)}}});
    let meta = json!({"source": source, "subagent_history_start_ordinal": 99});
    for start in [Rollout::paginated(2), parent.fork(2)] {
        let subagent = start.with_meta(meta.clone()).prompt("a task").reply("two");
        assert_eq!(with_rollouts(&[&parent, &subagent]).json(&["usage"])["total"]["replies"], 2);
    }
}

#[test]
fn the_history_of_a_deleted_parent_is_found_once_and_is_in_no_total() {
    let first = Rollout::legacy(1).prompt("design the quince cache").reply("one");
    let deleted = first.fork(2).prompt("add the plum index").reply("two");
    let forks = [3, 4].map(|number| deleted.fork(number).prompt("go on").reply("three"));
    let sandbox = with_rollouts(&[&first, &forks[0], &forks[1]]);
    assert_eq!(column(&sandbox.json(&["search", "quince"])["hits"], "session"), json!([thread_id(1)]));
    assert_eq!(column(&sandbox.json(&["search", "plum"])["hits"], "time"), json!([null]));
    assert!(sandbox.text(&["show", &thread_id(4)]).contains("plum index"));
    assert_eq!(pick(&sandbox.json(&["stats"]), &["prompts", "replies"]), json!([3, 3]));
    assert_eq!(pick(&sandbox.json(&["journal"])["total"], &["prompts", "cost_usd"]), json!([3, 0.00795]));
}

#[test]
fn an_import_counts_only_once_its_source_is_gone() {
    let sandbox = Sandbox::new();
    let source = Log::new(1).user("count the pears").reply("nine").save(&sandbox.root);
    let turn = json!({"type": "task_started", "turn_id": "external-import-turn-1", "started_at": 1_780_000_000});
    let prompt = json!({"type": "user_message", "message": "count the pears"});
    Rollout::legacy(2).screen(turn).screen(prompt).message("assistant", "nine").prompt("go on").save(&sandbox.home);
    let imports = json!({"records": [{"source_path": source, "imported_thread_id": thread_id(2)}]});
    write(&sandbox.home.join(".codex").join("external_agent_session_imports.json"), imports.to_string());
    let hits = |key: &str| column(&sandbox.json(&["search", "pears"])["hits"], key);
    assert_eq!((hits("agent"), &sandbox.json(&["stats"])["prompts"]), (json!(["claude"]), &json!(2)));
    std::fs::remove_file(source).unwrap();
    assert_eq!((hits("time"), &sandbox.json(&["stats"])["prompts"]), (json!(["2026-05-28T20:26:40.000Z"]), &json!(2)));
}

#[test]
fn a_count_that_a_fork_carries_over_is_no_new_call() {
    let parent = Rollout::paginated(1).prompt("first").reply("one");
    let usage = json!({"input_tokens": 1000, "cached_input_tokens": 600, "output_tokens": 100});
    let count = json!({"type": "token_count", "info": {"total_token_usage": usage, "last_token_usage": usage}});
    let meta = json!({"forked_from_id": thread_id(1), "history_base": {"thread_id": thread_id(1), "end_ordinal_exclusive": 9}});
    let fork = Rollout::paginated(2).with_meta(meta).prompt("second");
    let replies = |fork: Rollout| with_rollouts(&[&parent, &fork]).json(&["usage"])["total"]["replies"].clone();
    assert_eq!([replies(fork.clone().screen(count)), replies(fork.reply("two"))], [1, 2]);
}

#[test]
fn a_call_from_before_a_price_cut_is_marked_as_low() {
    let rollout = Rollout::legacy(1).prompt("kiwi").record("turn_context", json!({"model": "gpt-5.6-sol"})).reply("a");
    let usage = with_rollouts(&[&rollout]).json(&["usage"]);
    assert_eq!(pick(&usage, &["is_lower_bound", "unpriced"]), json!([true, []]));
}

#[test]
fn a_reference_to_a_subagent_is_short_and_may_be_typed_in_full() {
    let parent = Rollout::legacy(1).prompt("first").reply("one");
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": thread_id(1)}}});
    let subagent = |number| parent.fork(number).with_meta(json!({"source": source})).prompt("a task");
    let sandbox = with_rollouts(&[&parent, &subagent(2).reply("quinces"), &subagent(3).reply("plums")]);
    let short =
        sandbox.json(&["search", "quinces", "--role", "assistant"])["hits"][0]["ref"].as_str().unwrap().to_owned();
    let line = short.strip_prefix("019f2c00-0100:019f2c00-0200:").unwrap();
    for typed in [short.clone(), format!("019f2c00-0100:{}:{line}", thread_id(2))] {
        assert!(sandbox.text(&["show", &typed, "--only"]).contains("quinces"), "{typed}");
    }
    sandbox.run(&["show", &format!("019f2c00-0100:019f:{line}")]).expect(2).says("several files");
}
