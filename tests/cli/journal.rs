use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::support::*;

/// The days on which `usage` finds replies, in the zone `tz`.
#[cfg(unix)]
fn days_in_zone(sandbox: &Sandbox, tz: &str, since: &str) -> Value {
    let mut command = sandbox.program(env!("CARGO_BIN_EXE_cclog"));
    let output = run(command.env("TZ", tz).args(["usage", "--json", "--since", since, "--until", since]));
    let usage = output.expect(0).json();
    json!([column(&usage["rows"], "key"), usage["total"]["replies"]])
}

#[cfg(unix)]
#[test]
fn a_day_is_whole_when_its_midnight_comes_twice_or_never() {
    let hours = ["2026-11-01T03", "2026-11-01T04", "2026-11-01T05", "2026-03-08T04", "2026-03-08T05"];
    let logs: Vec<Log> = (1..).zip(hours).map(|(number, hour)| Log::new(number).at(hour).reply("a")).collect();
    let sandbox = Sandbox::with(&Vec::from_iter(&logs));
    let havana = "CST5CDT,M3.2.0/0,M11.1.0/1";
    for (day, replies) in [("2026-10-31", 1), ("2026-11-01", 2), ("2026-03-07", 1), ("2026-03-08", 1)] {
        assert_eq!(days_in_zone(&sandbox, havana, day), json!([[day], replies]));
    }
}

#[cfg(unix)]
#[test]
fn an_unknown_zone_is_utc_with_a_warning() {
    let sandbox = Sandbox::with(&[&Log::new(1).at("2026-07-04T23").chat()]);
    let in_zone =
        |tz: &str| run(sandbox.program(env!("CARGO_BIN_EXE_cclog")).env("TZ", tz).args(["journal", "--json"]));
    assert_eq!(in_zone("Asia/Tokio").says("TZ names no known time zone").json()["days"][0]["date"], "2026-07-04");
    let known = in_zone("JST-9");
    assert_eq!((&known.json()["days"][0]["date"], known.err.as_str()), (&json!("2026-07-05"), ""));
}

#[test]
fn a_period_works_wherever_a_date_does() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &Log::new(2).at("2026-07-06T07").chat()]);
    let ids = |flag: &str, period: &str| column(&sandbox.json(&["sessions", flag, period])["sessions"], "id");
    assert_eq!(ids("--until", "last week"), json!([id(1)]));
    assert_eq!(ids("--since", "今週"), json!([id(2)]));
}

/// `log` with its last event at `time` on 4 July.
fn timed(log: Log, time: &str) -> Log {
    log.with(json!({"timestamp": format!("2026-07-04T{time}Z")}))
}

/// A session with a prompt at each of `times`.
fn prompts_at(log: Log, times: &[&str]) -> Log {
    times.iter().fold(log, |log, time| timed(log.user(format!("weigh the pears at {time}")), time))
}

fn committed(log: Log, hash: &str, subject: &str) -> Log {
    log.tool("Bash", json!({"command": format!("git commit -m '{subject}'")}), &format!("[main {hash}] {subject}"))
}

fn sessions_of(day: &Value) -> &Value {
    &day["projects"][0]["sessions"]
}

#[test]
fn active_time_leaves_out_breaks_and_counts_overlaps_once() {
    let one = prompts_at(Log::new(1), &["07:00:00", "07:10:00", "07:20:01", "07:39:00"]);
    let bridging_subagent = prompts_at(Log::new(1).by_agent("a1"), &["07:30:00"]);
    let two = prompts_at(Log::new(2).in_folder("/demo/blog"), &["07:09:00", "07:11:00"]);
    let sandbox = Sandbox::with(&[&one, &bridging_subagent, &two]);
    let journal = sandbox.json(&["journal"]);
    assert_eq!(column(&journal["projects"], "active_seconds"), json!([600 + 1139, 120]));
    assert_eq!(journal["total"]["active_seconds"], 660 + 1139);
    assert_eq!(sandbox.json(&["stats"])["active_seconds"], 660 + 1139);
    assert_eq!(sandbox.json(&["stats", "--project", "blog"])["active_seconds"], 120);
}

#[test]
fn a_session_is_told_on_each_of_its_days_and_a_gap_on_the_day_it_ends() {
    let evening = timed(Log::new(1).user("count the pears"), "23:58:00");
    let log = committed(evening.at("2026-07-05T00").user("now weigh all of the plums too"), "1a2b3c4", "Weigh plums");
    let sandbox = Sandbox::with(&[&log]);
    let days = &sandbox.json(&["journal"])["days"];
    assert_eq!(column(days, "date"), json!(["2026-07-04", "2026-07-05"]));
    assert_eq!([column(days, "active_seconds"), column(days, "commits")], [json!([0, 123]), json!([0, 1])]);
    assert_eq!(sessions_of(&days[1])[0]["ref"], "0101aaaa:2");
    assert_eq!(sandbox.json(&["journal", "sunday"])["days"], json!([days[1]]));
}

#[test]
fn copied_history_is_told_once_for_its_original() {
    for is_named in [false, true] {
        let original = committed(Log::new(1).chat().edit("/demo/shop/a.rs", "a", "b"), "1a2b3c4", "Count");
        let fork = original.fork(2, is_named).at("2026-07-06T07").user("go on with the quinces").reply("done");
        let sandbox = Sandbox::with(&[&original, &fork]);
        let journal = sandbox.json(&["journal"]);
        assert_eq!(column(sessions_of(&journal["days"][0]), "id"), json!([id(1)]));
        assert_eq!(pick(&journal["total"], &["active_seconds", "prompts", "commits"]), json!([8, 3, 1]));
        assert_eq!(journal["total"]["cost_usd"], sandbox.json(&["usage"])["total"]["cost_usd"]);
    }
}

#[test]
fn the_period_is_seven_days_unless_one_is_given() {
    let days = ["2026-06-30T23", "2026-07-01T00", "2026-07-06T20"];
    let logs: Vec<Log> = (1..).zip(days).map(|(number, hour)| Log::new(number).at(hour).chat()).collect();
    let sandbox = Sandbox::with(&Vec::from_iter(&logs));
    let dates = |args: &[&str]| column(&sandbox.json(&[&["journal"], args].concat())["days"], "date");
    assert_eq!(dates(&[]), json!(["2026-07-01", "2026-07-06"]));
    assert_eq!(dates(&["last", "week"]), json!(["2026-06-30", "2026-07-01"]));
    assert_eq!(dates(&["12h"]), json!(["2026-07-06"]));
    assert_eq!(dates(&["--until", "先月"]), json!(["2026-06-30"]));
    assert_eq!(dates(&["last-week", "--since", "2026-07"]), json!(["2026-07-01"]));
    assert_eq!(sandbox.text(&["journal", "today"]), "No work on 2026-07-07. The last day with any was 2026-07-06.\n");
    assert_eq!(sandbox.text(&["journal", "--project", "typo"]), "Nothing matches `--project typo`.\n");
    sandbox.run(&["journal", "soon"]).expect(2).says("soon: not a date");
}

#[test]
fn the_disk_tells_the_repository_of_a_subfolder_and_of_a_worktree() {
    let sandbox = Sandbox::new();
    let [shop, worktree, inner] = ["shop", "elsewhere", "shop/vendor"].map(|name| sandbox.dir.join(name));
    write(&shop.join(".git/HEAD"), "");
    write(&inner.join(".git/HEAD"), "");
    write(&worktree.join(".git"), format!("gitdir: {}\n", arg(&shop.join(".git").join("worktrees").join("plum"))));
    for (number, folder) in (1..).zip([&shop.join("api"), &worktree, &inner]) {
        Log::new(number).in_folder(arg(folder)).chat().save(&sandbox.root);
    }
    let expected = json!([arg(&shop), arg(&inner)]);
    assert_eq!(column(&sandbox.json(&["journal"])["projects"], "project"), expected);
    let stats = sandbox.json(&["stats"]);
    assert_eq!(column(&stats["repositories"], "path"), expected);
    assert_eq!(column(&stats["projects"], "sessions"), json!([1, 1, 1]));
}

#[test]
fn a_pull_request_is_told_once_whether_linked_or_only_printed() {
    let url = |number: u8| format!("https://example.com/demo/shop/pull/{number}");
    let link = json!({"type": "pr-link", "prNumber": 7, "prUrl": url(7)});
    let log = Log::new(1)
        .user("open the pull requests")
        .tool("Bash", json!({"command": "gh pr create --fill"}), &url(7))
        .state(link.clone())
        .tool("Bash", json!({"command": "gh pr create --fill"}), &url(8))
        .tool("Bash", json!({"command": "gh pr view 9 --json url -q .url"}), &url(9))
        .state(link);
    let journal = Sandbox::with(&[&log]).json(&["journal"]);
    assert_eq!(column(&sessions_of(&journal["days"][0])[0]["pull_requests"], "number"), json!([7, 8]));
}

#[test]
fn the_text_leaves_out_go_aheads_scratch_files_and_the_details_of_unattended_sessions() {
    let log = Log::new(1)
        .user("count the pears")
        .user("sounds good, please go ahead and do it")
        .user("<command-name>/model</command-name><command-args>the-largest-model-there-is</command-args>")
        .user("weigh each of the plums on the big scale")
        .edit("/demo/shop/scale.rs", "a", "b")
        .edit("/tmp/probe.py", "a", "b")
        .edit("/home/demo/.claude/projects/-demo-shop/memory/fruit.md", "a", "b");
    let subagent =
        |number: u8| Log::new(number).by_agent("a1").user("polish the apples").edit("/demo/shop/wax.rs", "a", "b");
    let text = Sandbox::with(&[&log, &subagent(2), &subagent(3)]).text(&["journal"]);
    for told in ["count the pears", "asked  weigh each", "files  scale.rs\n", "2 sessions that an agent drove: 1 file"]
    {
        assert_eq!(text.matches(told).count(), 1, "{told} in:\n{text}");
    }
    for untold in ["go ahead", "/model", "probe", "fruit", "apples"] {
        assert!(!text.contains(untold), "{untold} in:\n{text}");
    }
}

#[test]
fn markdown_is_masked_and_keeps_text_from_a_log_inert() {
    let log =
        committed(Log::new(1).user("try DB_PASSWORD=Zq8vKx3TmW7p <img src=x>"), "1a2b3c4", "Use Zq8vKx3TmW7p ![a](b)")
            .state(json!({"type": "pr-link", "prNumber": 7, "prUrl": "javascript:alert(1)"}))
            .state(json!({"type": "pr-link", "prNumber": 8, "prUrl": "https://example.com/pull/8"}));
    let sandbox = Sandbox::with(&[&log]);
    sandbox.run(&["journal", "-o", "week.md"]).expect(0);
    let page = std::fs::read_to_string(sandbox.dir.join("week.md")).unwrap();
    assert!(page.contains("](https://example.com/pull/8)") && page.contains("`1a2b3c4`"), "{page}");
    for live in ["Zq8vKx3TmW7p", "<img", "![a]", "javascript"] {
        assert!(!page.contains(live), "{live} in:\n{page}");
    }
    assert!(sandbox.text(&["journal", "--format", "md", "--no-redact"]).contains("Zq8vKx3TmW7p"));
}

#[test]
fn the_text_keeps_to_any_width() {
    let long = "請求書の端数処理を直して and round every line down ".repeat(9);
    let log = committed(Log::new(1).user(long.as_str()).user(format!("次に{long}")), "1a2b3c4", &long);
    let sandbox = Sandbox::with(&[&log.edit("/demo/shop/請求書.rs", "a", "b")]);
    for width in [30, 50, 60, 80, 120] {
        let text = sandbox.text(&["journal", "--width", &width.to_string()]);
        assert!(text.lines().all(|line| line.width() <= width) && text.contains("0101aaaa:1"), "at {width}:\n{text}");
    }
}

#[test]
fn the_fixtures_as_markdown() {
    insta::assert_snapshot!(crate::fixtures::transcript_of("journal --format md"));
}

#[test]
fn a_subagent_counts_on_its_own_day_however_far_from_its_sessions() {
    let main = Log::new(1).at("2026-01-05T07").chat();
    let sandbox = Sandbox::with(&[&main, &Log::new(1).by_agent("a1").user("count").reply("nine")]);
    assert_eq!(sandbox.json(&["journal", "2026-07-04"])["total"]["cost_usd"], 0.00153);
}
