use serde_json::json;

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
