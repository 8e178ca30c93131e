use serde_json::json;

use crate::support::*;

/// The days on which `usage` finds replies, in the zone `tz`.
#[cfg(unix)]
fn days_in_zone(sandbox: &Sandbox, tz: &str, since: &str) -> serde_json::Value {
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

#[test]
fn a_period_works_wherever_a_date_does() {
    let sandbox = Sandbox::with(&[&Log::new(1).chat(), &Log::new(2).at("2026-07-06T07").chat()]);
    let ids = |flag: &str, period: &str| column(&sandbox.json(&["sessions", flag, period])["sessions"], "id");
    assert_eq!(ids("--until", "last week"), json!([id(1)]));
    assert_eq!(ids("--since", "今週"), json!([id(2)]));
}
