use serde_json::json;

use crate::support::*;

#[test]
fn drift_is_reported_by_version_and_warned_of_only_where_it_matters() {
    for (change, what, warns, is_silent) in [
        (json!({"/message/usage": null}), "assistant: message.usage", "usage", "sessions"),
        (json!({"/message/usage/output_tokens": "9"}), "assistant: message.usage.output_tokens", "usage", "stats"),
        (json!({"timestamp": 1_783_000_000}), "assistant: timestamp", "sessions", "locate"),
        (json!({"/message/content": {"text": "a"}}), "assistant: message.content", "stats", "usage"),
        (json!({"type": "reply"}), "reply: type (unknown, yet it holds a message)", "usage", "archive"),
    ] {
        let sandbox = Sandbox::with(&[&Log::new(1).chat().with(change).with(json!({"version": "9.0.0"}))]);
        assert_eq!(sandbox.json(&["doctor"])["drift"], json!([{"version": "9.0.0", "what": what, "count": 1}]));
        assert_eq!(sandbox.run(&[warns]).expect(0).says("cclog doctor").err.lines().count(), 1, "{what}");
        assert_eq!(sandbox.run(&[is_silent]).expect(0).err, "", "{what}");
    }
}

#[test]
fn unknown_types_keep_their_names_and_are_no_drift() {
    let sandbox =
        Sandbox::with(&[&Log::new(1).chat().block(json!({"type": "hologram"})).state(json!({"type": "weather"}))]);
    assert_eq!(
        pick(&sandbox.json(&["doctor"]), &["unknown_types", "unknown_blocks", "drift"]),
        json!([{"weather": 1}, {"hologram": 1}, []])
    );
}

#[test]
fn expiry_follows_each_roots_period_and_what_other_roots_hold() {
    let sandbox = Sandbox::new();
    let expiring = || sandbox.json(&["doctor"])["expiring"].clone();
    age(&Log::new(1).chat().save(&sandbox.root), 24);
    age(&Log::new(2).chat().save(&sandbox.root), 22);
    assert_eq!(expiring(), json!([id(1)]));
    write(&sandbox.root.join("settings.json"), "\u{feff}{\"cleanupPeriodDays\": 10}\r\n");
    assert_eq!(expiring(), json!([id(1), id(2)]));
    sandbox.text(&["archive"]);
    assert_eq!(expiring(), json!([]));
    write(&Log::new(1).path(&sandbox.root).with_extension("").join("tool-results/late.txt"), "output");
    assert_eq!(expiring(), json!([id(1)]));
    sandbox.text(&["archive"]);
    age(&Log::new(2).chat().chat().save(&sandbox.root), 22);
    assert_eq!(expiring(), json!([id(2)]));
    write(&sandbox.root.join("settings.json"), "{oops");
    sandbox.run(&["doctor"]).expect(0).says("assumed a cleanup after 30 days");
}

#[test]
fn the_cleanup_goes_by_managed_settings_the_app_and_the_main_transcript() {
    let is_due = |settings: &[(&str, serde_json::Value)], fields: serde_json::Value| {
        let sandbox = Sandbox::new();
        age(&Log::new(1).user("hello").with(fields).save(&sandbox.root), 40);
        settings.iter().for_each(|(name, content)| write(&sandbox.root.join(name), content.to_string()));
        sandbox.json(&["doctor"])["expiring"] != json!([])
    };
    let period = |days: i64| json!({"cleanupPeriodDays": days});
    let desktop = |version: &str| json!({"entrypoint": "claude-desktop", "version": version});
    assert!(is_due(&[("settings.json", period(3650)), ("remote-settings.json", period(7))], json!({})));
    assert!(!is_due(&[("settings.json", period(0))], json!({})));
    assert!(!is_due(&[], desktop("2.1.340")));
    assert!(is_due(&[], desktop("2.1.99")));
    assert!(is_due(&[("settings.json", json!({"desktopSessionCleanupPeriodDays": 30}))], desktop("2.1.340")));

    let sandbox = Sandbox::new();
    age(&Log::new(1).chat().save(&sandbox.root), 1);
    age(&Log::new(1).by_agent("a1").chat().save(&sandbox.root), 100);
    assert_eq!(sandbox.json(&["doctor"])["expiring"], json!([]));
}

#[test]
fn one_projects_own_period_threatens_every_log_in_the_root() {
    let sandbox = Sandbox::new();
    let project = sandbox.dir.join("shop");
    age(&Log::new(1).in_folder(arg(&project)).chat().save(&sandbox.root), 1);
    age(&Log::new(2).chat().save(&sandbox.root), 5);
    let expiring_with = |name: &str, days: u64| {
        write(&project.join(".claude").join(name), json!({"cleanupPeriodDays": days}).to_string());
        sandbox.json(&["doctor"])["expiring"].clone()
    };
    assert_eq!(expiring_with("settings.json", 10), json!([id(2)]));
    assert!(sandbox.text(&["doctor"]).contains("at a start in the project of 0101"));
    assert_eq!(expiring_with("settings.local.json", 2), json!([id(2), id(1)]));
    assert_eq!(expiring_with("settings.local.json", u64::MAX), json!([]));
    // A longer period protects nothing from a start in another folder.
    age(&Log::new(2).path(&sandbox.root), 40);
    assert_eq!(expiring_with("settings.local.json", 365), json!([id(2)]));
}

#[test]
fn a_secret_outside_the_conversation_can_be_seen_at_its_reference() {
    let attachment = json!({"attachment": {"type": "file", "content": "PASSWORD=plum-4821"}});
    let sandbox = Sandbox::with(&[&Log::new(1).chat().event("attachment", attachment)]);
    let report = sandbox.json(&["doctor"]);
    assert!(sandbox.text(&["show", report["secrets"][0]["ref"].as_str().unwrap()]).contains("plum-4821"));
}

#[test]
fn the_report_holds_no_secret_path_or_conversation() {
    let log = Log::new(1)
        .chat()
        .user("mail demo@example.com")
        .tool("Read", json!({}), "PASSWORD=plum-4821")
        .reply("PASSWORD=plum-4821");
    let sandbox = Sandbox::new();
    write(&Log::new(1).path(&sandbox.root), log.state(json!({"type": "/demo/pears"})).text() + "pears\n");
    let output = sandbox.run(&["doctor"]).expect(0);
    assert_eq!(
        ["4821", "demo", "pears", "花子"].map(|private| output.out.contains(private) || output.err.contains(private)),
        [false; 4],
        "{}",
        output.out
    );
    let report = sandbox.json(&["doctor"]);
    assert_eq!(report["secrets"], json!([{"session": id(1), "ref": "0101aaaa:7", "kind": "password"}]));
    assert_eq!(column(&report["damaged"], "line"), json!([10]));
}

#[test]
fn a_secret_in_a_saved_output_is_put_down_to_the_line_that_names_it() {
    let log = Log::new(1).chat().tool("Bash", json!({}), "<persisted-output>\nsaved to: /logs/big.txt");
    let sandbox = Sandbox::with(&[&log]);
    write(&log.path(&sandbox.root).with_extension("").join("tool-results/big.txt"), "PASSWORD=plum-4821");
    assert_eq!(column(&sandbox.json(&["doctor"])["secrets"], "ref"), json!(["0101aaaa:6"]));
}

#[test]
fn a_secret_is_found_in_a_saved_output_with_a_stray_byte_or_in_utf16() {
    let secret = "パスワードは plum-4821 です";
    let utf16: Vec<u8> = format!("\u{feff}{secret}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [[b"\xff ", secret.as_bytes()].concat(), utf16] {
        let log = Log::new(1).chat();
        let sandbox = Sandbox::with(&[&log]);
        write(&log.path(&sandbox.root).with_extension("").join("tool-results/big.txt"), bytes);
        assert_eq!(column(&sandbox.json(&["doctor"])["secrets"], "ref"), json!(["0101aaaa:1"]));
    }
}
