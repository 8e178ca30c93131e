use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_reply_counts_once_with_its_largest_output() {
    let line = |log: Log, output: u64| {
        log.reply("part").with(json!({"/message/id": "m", "/message/usage/output_tokens": output}))
    };
    let log = line(line(line(Log::new(1), 1).user("between"), 80), 1)
        .reply("notice")
        .with(json!({"/message/model": "<synthetic>"}));
    let sandbox = Sandbox::with(&[&log, &log.fork(2, true)]);
    assert_eq!(pick(&sandbox.json(&["usage"])["total"], &["replies", "input", "output"]), json!([1, 10, 80]));
    assert_eq!(column(&sandbox.json(&["usage", "--by", "session"])["rows"], "key"), json!([id(1)]));
    assert_eq!(sandbox.json(&["stats"])["replies"], 1);
}

#[test]
fn a_gateways_one_id_is_told_apart_by_the_input() {
    let line = |log: Log, input: u64| {
        log.reply("a").with(json!({"requestId": null, "/message/id": "m", "/message/usage/input_tokens": input}))
    };
    assert_eq!(Sandbox::with(&[&line(line(line(Log::new(1), 5), 5), 6)]).json(&["usage"])["total"]["replies"], 2);
}

#[test]
fn cache_writes_take_the_larger_total() {
    let written = |total: u64, split: [u64; 2]| {
        let split = json!({"ephemeral_5m_input_tokens": split[0], "ephemeral_1h_input_tokens": split[1]});
        let log = Log::new(1)
            .reply("a")
            .with(json!({"/message/usage/cache_creation_input_tokens": total, "/message/usage/cache_creation": split}));
        pick(&Sandbox::with(&[&log]).json(&["usage"])["total"], &["cache_write_5m", "cache_write_1h"])
    };
    assert_eq!(
        [written(9, [0, 0]), written(0, [2, 7]), written(9, [0, 7])],
        [json!([9, 0]), json!([2, 7]), json!([2, 7])]
    );
}

#[test]
fn only_advisor_and_compaction_iterations_are_added() {
    let step = |kind: &str, model: Option<&str>| json!({"type": kind, "model": model, "input_tokens": 0, "output_tokens": 1000});
    let steps = [step("message", None), step("advisor_message", Some("claude-opus-5")), step("compaction", None)];
    let sandbox = Sandbox::with(&[&Log::new(1).reply("a").with(json!({"/message/usage/iterations": steps}))]);
    let rows = &sandbox.json(&["usage", "--by", "model"])["rows"];
    assert_eq!(
        [column(rows, "replies"), column(rows, "output"), column(rows, "cost_usd")],
        [json!([0, 1]), json!([1000, 1100]), json!([0.025, 0.01653])]
    );
}

#[test]
fn row_keys() {
    let sandbox = Sandbox::with(&[
        &Log::new(1).in_folder(r"C:\Shop").at("2027-01-01T07").chat(),
        &Log::new(2).in_folder("c:/shop").at("2027-01-01T08").chat(),
    ]);
    for (by, key) in [("day", "2027-01-01"), ("week", "2026-W53"), ("month", "2027-01"), ("project", r"C:\Shop")] {
        assert_eq!(column(&sandbox.json(&["usage", "--by", by])["rows"], "key"), json!([key]));
    }
}

#[test]
fn an_unknown_model_is_unpriced_until_a_price_file_names_it() {
    let sandbox =
        Sandbox::with(&[&Log::new(1).reply("a").reply("b").with(json!({"/message/model": "claude-opus-9-20270101"}))]);
    let usage = sandbox.json(&["usage"]);
    assert_eq!(
        (&usage["unpriced"], &usage["total"]["cost_usd"]),
        (&json!(["claude-opus-9-20270101"]), &json!(0.00153))
    );
    assert!(sandbox.text(&["usage"]).contains("incomplete"));
    sandbox.run(&["usage", "--csv"]).says("incomplete");

    let price = r#"{"input": 0, "output": 10000, "cache_write_5m": 0, "cache_write_1h": 0, "cache_read": 0}"#;
    write(&sandbox.dir.join("p.json"), format!("\u{feff}{{\r\n\"Claude-Opus-9\": {price}\r\n}}"));
    assert_eq!(sandbox.json(&["usage", "--prices", "p.json"])["total"]["cost_usd"], 1.00153);
    for (broken, cause) in
        [(price.replace("10000", "-1"), "negative"), (price.replace("cache_read", "read"), "cache_read")]
    {
        write(&sandbox.dir.join("p.json"), format!("{{\"m\": {broken}}}"));
        sandbox.run(&["usage", "--prices", "p.json"]).expect(2).says(cause);
    }
}

#[test]
fn a_reply_counts_for_the_branch_that_it_was_given_on() {
    let on = |log: Log, branch: &str| log.reply("a").with(json!({"gitBranch": branch}));
    let log = on(on(on(on(Log::new(1), "plum"), "main"), "plum"), "");
    let rows = &Sandbox::with(&[&log]).json(&["usage", "--by", "branch"])["rows"];
    assert_eq!(
        [column(rows, "key"), column(rows, "replies")],
        [json!(["plum", "(unknown)", "main"]), json!([2, 1, 1])]
    );
}

#[test]
fn the_tables_say_what_a_session_and_a_week_are() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat()]);
    let by_session = sandbox.text(&["usage", "--by", "session", "--width", "80"]);
    assert!(by_session.contains("0101aaaa  /demo/shop") && by_session.contains("count the pears"), "{by_session}");
    assert!(sandbox.text(&["usage", "--by", "week"]).contains("2026-W27  06-29 to 07-05"));
}

#[test]
fn a_narrow_list_of_sessions_gives_up_the_size_before_the_branch() {
    let branch = "feature/weigh-the-pears-in-threes";
    let sandbox = Sandbox::with(&[&Log::new(1).chat().with(json!({"gitBranch": branch}))]);
    let [narrow, wide] = ["80", "120"].map(|width| sandbox.text(&["sessions", "--width", width]));
    assert!(narrow.contains(branch) && !narrow.contains("Size"), "{narrow}");
    assert!(wide.contains(branch) && wide.contains("Size"), "{wide}");
}

/// 2026-07-04T07:00:00Z, at which a log begins.
const LAUNCH: u64 = 1_783_148_400_000;

/// The client's running total, of 10 tokens of input for every 100 of output.
fn total_since(start: u64, output: u64) -> Value {
    let usage = json!({"inputTokens": output / 10, "outputTokens": output});
    json!({"type": "cost-state", "totalCostUSD": 1, "startTime": start, "modelUsage": {"claude-sonnet-4-6[1m]": usage}})
}

/// The replies and the output of `usage`, once its cost has been compared with that of `journal`, day by day.
fn replies_and_output(logs: &[&Log]) -> Value {
    let sandbox = Sandbox::with(logs);
    let usage = sandbox.json(&["usage"]);
    for row in usage["rows"].as_array().unwrap() {
        assert_eq!(sandbox.json(&["journal", row["key"].as_str().unwrap()])["total"]["cost_usd"], row["cost_usd"]);
    }
    pick(&usage["total"], &["replies", "output"])
}

#[test]
fn calls_that_leave_no_reply_count_once_across_resumes_and_forks() {
    let first = Log::new(1).user("a").reply("b").state(total_since(LAUNCH, 230)).state(total_since(LAUNCH, 230));
    let subagent = Log::new(1).by_agent("a1").user("task").user("more").user("and more").reply("late");
    assert_eq!(replies_and_output(&[&first, &subagent]), json!([2, 230]));

    let resumed = first.clone().at("2026-07-08T07").reply("c").state(total_since(LAUNCH, 340));
    assert_eq!(replies_and_output(&[&resumed, &subagent]), json!([3, 340]));

    let with_totals = first.fork(2, false);
    let mut without_totals = with_totals.clone();
    without_totals.records.truncate(2);
    for copy in [with_totals, without_totals] {
        let fork = copy.at("2026-07-12T07").reply("d").state(total_since(LAUNCH, 350));
        assert_eq!(replies_and_output(&[&resumed, &subagent, &fork]), json!([4, 460]));
        assert_eq!(replies_and_output(&[&fork]), json!([2, 350]));
    }
}

#[test]
fn a_branch_starts_a_total_of_its_own() {
    let parent = Log::new(1).user("a").reply("b");
    let branch = parent.fork(2, true).at("2026-07-04T08").reply("c").state(total_since(LAUNCH + 60_000, 120));
    assert_eq!(replies_and_output(&[&parent.state(total_since(LAUNCH, 110)), &branch]), json!([2, 230]));
    assert_eq!(replies_and_output(&[&branch]), json!([2, 220]));
}

#[test]
fn a_total_takes_nothing_away_and_repeats_nothing_under_another_name() {
    let log = Log::new(1).user("a").reply("b");
    assert_eq!(replies_and_output(&[&log.clone().state(total_since(LAUNCH, 50))]), json!([1, 100]));
    let renamed = log.with(json!({"/message/model": "claude-opus-5"})).state(total_since(LAUNCH, 130));
    assert_eq!(replies_and_output(&[&renamed]), json!([1, 130]));
}

#[test]
fn a_web_search_is_billed_once() {
    let details = json!({"query": "kiwi", "results": [{"tool_use_id": "a"}, "text", {"tool_use_id": "b"}]});
    let log = Log::new(1).tool("WebSearch", json!({"query": "kiwi"}), "found").with(json!({"toolUseResult": details}));
    let mut total = total_since(LAUNCH, 100);
    total["modelUsage"]["claude-haiku-4-5"] = json!({"inputTokens": 0, "outputTokens": 0, "webSearchRequests": 2});
    for sandbox in [Sandbox::with(&[&log, &log.fork(2, true)]), Sandbox::with(&[&log.clone().state(total)])] {
        assert_eq!(pick(&sandbox.json(&["usage"])["total"], &["replies", "cost_usd"]), json!([1, 0.02153]));
    }
}

#[test]
fn a_low_cost_is_marked_and_an_estimate_is_in_no_total() {
    let plain = Log::new(1).user("a").reply("b");
    assert_eq!(Sandbox::with(&[&plain]).json(&["usage"])["is_lower_bound"], false);
    let unpriced = json!({"/message/model": "claude-opus-5-7", "/message/usage/output_tokens": 1_000_000});
    for change in [json!({"/message/stop_reason": null}), json!({"/message/usage/speed": "warp"}), unpriced.clone()] {
        let sandbox = Sandbox::with(&[&plain.clone().with(change)]);
        assert_eq!(
            [&sandbox.json(&["usage"])["is_lower_bound"], &sandbox.json(&["journal"])["is_lower_bound"]],
            [true; 2]
        );
        assert!(sandbox.text(&["journal"]).contains("A cost with +"));
    }
    let sandbox = Sandbox::with(&[&plain.with(unpriced)]);
    assert!(sandbox.text(&["usage"]).contains("would add $20.00 at the rates of claude-opus-5-6"));
    assert_eq!(sandbox.json(&["usage"])["total"]["cost_usd"], 0.0);
}
