//! `sessions` and `stats`.

use serde_json::{Value, json};

use crate::support::*;

fn listed(sandbox: &Sandbox, key: &str, flags: &[&str]) -> Value {
    column(&sandbox.json(&[&["sessions"], flags].concat())["sessions"], key)
}

#[test]
fn titles_in_order_of_preference_and_the_same_in_search() {
    let titled = |log: Log| {
        log.state(json!({"type": "ai-title", "aiTitle": "first"}))
            .state(json!({"type": "ai-title", "aiTitle": "generated"}))
    };
    let summary = json!({"type": "summary", "summary": "summed up", "leafUuid": "event-0303-main-3"});
    let sandbox = Sandbox::with(&[
        &titled(Log::new(1).chat().state(json!({"type": "custom-title", "customTitle": "mine"}))),
        &titled(Log::new(2).chat()),
        &Log::new(3).state(summary.clone()).chat(),
        &Log::new(4).state(summary).user("not typed").with(json!({"isMeta": true})).chat(),
    ]);
    for rows in [&sandbox.json(&["sessions"])["sessions"], &sandbox.json(&["search", "pears"])["hits"]] {
        let mut rows = rows.as_array().unwrap().clone();
        rows.sort_by_key(|row| format!("{}{}", row["id"], row["session"]));
        assert_eq!(column(&rows.into(), "title"), json!(["mine", "generated", "summed up", "count the pears"]));
    }
}

#[test]
fn recent_gives_the_rows_of_a_full_scan_even_for_forks() {
    let original = Log::new(9).chat();
    let fork = original.fork(2, false).at("2026-07-05T07").user("one more");
    let named = original.fork(3, true).at("2026-07-06T07").user("another");
    let twice = named
        .fork(4, true)
        .at("2026-07-06T08")
        .user("last")
        .state(json!({"type": "last-prompt", "lastPrompt": "x".repeat(50_000)}));
    let sandbox = Sandbox::with(&[&original, &fork, &named, &twice]);
    let all = &sandbox.json(&["sessions"])["sessions"];
    assert_eq!((column(all, "id"), column(all, "prompts")), (json!([id(4), id(3), id(2), id(9)]), json!([1, 1, 1, 2])));
    for count in 1..=3 {
        assert_eq!(
            sandbox.json(&["sessions", "--recent", &count.to_string()])["sessions"],
            json!(all.as_array().unwrap()[..count])
        );
    }
    assert_eq!(pick(&sandbox.json(&["stats"]), &["events", "prompts", "replies"]), json!([21, 5, 2]));
}

#[test]
fn a_named_original_keeps_its_history_though_it_ended_later() {
    let start = Log::new(2).chat();
    let sandbox = Sandbox::with(&[&start.fork(1, true), &start.at("2026-07-05T07").user("later")]);
    assert_eq!(listed(&sandbox, "prompts", &[]), json!([3, 0]));
}

#[test]
fn subagents_count_with_their_session_or_without_it() {
    let helper = |number, agent| Log::new(number).by_agent(agent).user("look").reply("seen");
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &helper(1, "a1"), &helper(2, "a3")]);
    write(&Log::new(1).path(&sandbox.root).with_file_name("agent-a2.jsonl"), helper(1, "a2").text());
    assert_eq!(listed(&sandbox, "events", &["--all"]), json!([8]));
    assert!(sandbox.text(&["sessions"]).contains("Of 1 more session, only subagents' logs"));
    assert_eq!(pick(&sandbox.json(&["stats"]), &["sessions", "files", "prompts", "replies"]), json!([1, 4, 2, 5]));
}

#[test]
fn selection() {
    let moved =
        Log::new(2).at("2026-07-01T07").chat().state(json!({"type": "relocated", "relocatedCwd": r"D:\Work\経理"}));
    let long = Log::new(3).at("2026-06-01T07").chat().with(json!({"gitBranch": "fix/梅"})).at("2026-07-06T07").chat();
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &moved, &long]);
    for (flags, sessions, prompts) in [
        (&["--project", "d:/work/"][..], json!([id(2)]), 2),
        (&["--branch", "fix/梅"], json!([id(3)]), 4),
        (&["--since", "2026/7/4", "--until", "20260704"], json!([id(3), id(1)]), 2),
        (&["--since", "yesterday"], json!([id(3)]), 2),
        (&["--branch", "fix"], json!([]), 0),
    ] {
        assert_eq!(listed(&sandbox, "id", flags), sessions, "{flags:?}");
        assert_eq!(sandbox.json(&[&["stats"], flags].concat())["prompts"], prompts, "{flags:?}");
    }
    sandbox.run(&["sessions", "--since", "3m"]).expect(2).says("--since 3m: ambiguous");
    sandbox.run(&["sessions", "--since", "today", "--until", "yesterday"]).expect(2).says("later than");
}

#[cfg(unix)]
#[test]
fn days_are_local() {
    let sandbox = Sandbox::with(&[&Log::new(1).at("2026-07-03T20").chat()]);
    let mut sessions = sandbox.program(env!("CARGO_BIN_EXE_cclog"));
    assert!(
        run(sessions.args(["sessions", "--since", "2026-07-04"]).env("TZ", "JST-9")).out.contains("2026-07-04 05:00")
    );
}

#[test]
fn the_work_handed_over() {
    let log =
        Log::new(1).user("go").tool("Read", json!({}), "ok").failed("Read", json!({})).refused("Bash", json!({}), "no");
    let log = log.user("[Request interrupted by user]").event(
        "attachment",
        json!({"attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": "and"}}),
    );
    let stats = Sandbox::with(&[&log]).json(&["stats"]);
    let keys = ["prompts", "tool_calls", "tools", "tool_errors", "rejections", "interrupts"];
    assert_eq!(pick(&stats, &keys), json!([2, 3, {"Read": 2, "Bash": 1}, 2, 1, 1]));
}

#[test]
fn csv_for_excel_and_never_over_a_log() {
    let sandbox = Sandbox::with(&[&Log::new(1).user("=SUM(梅)")]);
    sandbox.text(&["sessions", "-o", "out.CSV"]);
    let csv = std::fs::read_to_string(sandbox.dir.join("out.CSV")).unwrap();
    assert!(
        csv.starts_with("\u{feff}id,root,path,project,branch,title,started,ended,bytes,events,prompts")
            && csv.contains(",'=SUM(梅),"),
        "{csv}"
    );
    sandbox.run(&["sessions", "--csv", "-o", arg(&Log::new(1).path(&sandbox.root))]).expect(2).says("never writes");
}

#[test]
fn the_case_of_a_branch_counts_only_where_it_tells_two_apart() {
    let on = |number, branch: &str| Log::new(number).user("a").with(json!({"gitBranch": branch}));
    let sandbox = Sandbox::with(&[&on(1, "Fix"), &on(2, "fix")]);
    assert_eq!(
        ["fix", "FIX"].map(|name| listed(&sandbox, "id", &["--branch", name])),
        [json!([id(2)]), json!([id(1), id(2)])]
    );
}

#[test]
fn a_selection_that_matches_nothing_is_named() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    for command in ["sessions", "stats", "usage"] {
        assert_eq!(sandbox.text(&[command, "--project", "shpo"]), "Nothing matches `--project shpo`.\n");
    }
}

#[test]
fn stats_counts_a_subagent_that_outlived_its_session() {
    let late = Log::new(1).by_agent("a1").at("2026-07-05T07").reply("done");
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &late]);
    assert!(sandbox.text(&["stats", "--since", "2026-07-05"]).contains("1 reply"));
}

#[test]
fn text_under_the_name_of_another_format_gets_a_warning() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    sandbox.run(&["usage", "-o", "cost.XLSX"]).expect(0).says("is plain text");
    sandbox.run(&["show", "0101", "-o", "fix.pdf"]).expect(0).says("is plain text");
    assert_eq!(sandbox.run(&["sessions", "-o", "list.txt"]).expect(0).err, "");
}

#[test]
fn sorting_by_cost_shows_it_and_marks_a_lower_bound() {
    let unpriced = Log::new(3).user("hi").reply("hello").with(json!({"/message/model": "unheard-of"}));
    let dear = Log::new(2).chat();
    let sandbox = Sandbox::with(&[&dear, &dear.fork(1, true).at("2026-07-05T07").reply("more"), &unpriced]);
    let rows = &sandbox.json(&["sessions", "--sort", "cost"])["sessions"];
    assert_eq!(column(rows, "cost_usd"), json!([0.00306, 0.00153, 0.0]));
    assert_eq!(column(rows, "is_lower_bound"), json!([false, false, true]));
    assert!(sandbox.text(&["sessions", "--sort", "cost"]).contains("lower bounds"));
    assert!(sandbox.text(&["sessions", "--sort", "cost", "--csv"]).contains(",cost_usd,is_lower_bound\r\n"));
}
