//! Snapshots of each command on `fixtures/home`, under a pinned clock and zone.

use insta::assert_snapshot;
use unicode_width::UnicodeWidthStr;

use crate::support::*;

/// What a terminal would show of a run on the fixtures.
pub fn on_fixtures(args: &[&str]) -> String {
    let output = run_on_fixtures(args);
    output.out + &output.err
}

/// A run on the fixtures in the form of a snapshot: its status, stdout and stderr.
pub fn transcript_of(args: &str) -> String {
    let Output { status, out, err } = run_on_fixtures(&args.split(' ').collect::<Vec<_>>());
    format!("status: {status}\n----- stdout -----\n{out}----- stderr -----\n{err}")
}

/// A run on the fixtures, with this machine's path and shell taken out of its output.
pub fn run_on_fixtures(args: &[&str]) -> Output {
    let home = project_folder().join("fixtures").join("home");
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(args);
    if args.contains(&"doctor") {
        // Expiry goes by modification times, and those of a checkout are anything after this.
        command.env("CCLOG_NOW", "1970-01-01T00:00:00Z");
    }
    let output = run(command.env("HOME", &home).env("USERPROFILE", &home).current_dir(project_folder()));
    let resume_line = regex::Regex::new("\n.*Resume with:.*\n.*\n").unwrap();
    let portable = |text: &str| resume_line.replace(text, "").replace(arg(&home), "/home/demo").replace("~\\", "~/");
    Output { status: output.status, out: portable(&output.out), err: portable(&output.err) }
}

#[test]
fn each_command() {
    for (name, args) in [
        ("sessions", "sessions"),
        ("sessions_80", "sessions --width 80"),
        ("sessions_120", "sessions --width 120 --all"),
        ("stats", "stats --width 80"),
        ("types", "types 8A0A 3c9e"),
        ("locate", "locate"),
        ("search", "search 文字 --role all --width 80"),
        ("show", "show d71f --width 80"),
        ("show_tools", "show 8a0a --tools --thinking --width 80"),
        ("show_markers", "show 5be2 --width 80"),
        ("show_markdown", "show 3c9e --tools --format md"),
        ("why", "why export.ts --width 80"),
        ("usage", "usage --by project --width 80"),
        ("usage_json", "usage --by week --json"),
        ("doctor", "doctor --width 80"),
        ("search_no_hit", "search SameSite"),
        ("show_unknown_id", "show ffff"),
    ] {
        assert_snapshot!(name, transcript_of(args), args);
    }
}

#[test]
fn output_fits_80_and_120_columns() {
    for width in [80, 120] {
        for args in [
            "sessions",
            "stats",
            "locate",
            "usage --by session",
            "search e --role all",
            "show 3c9e --tools",
            "why invoice.ts",
            "doctor",
        ] {
            let text = on_fixtures(&format!("{args} --width {width}").split(' ').collect::<Vec<_>>());
            assert_eq!(text.lines().find(|line| line.width() > width), None, "{args}");
        }
    }
}

#[test]
fn colour_adds_styles_and_nothing_else() {
    for command in [&["sessions"][..], &["stats"], &["search", "login"], &["show", "3c9e:7"], &["why", "session.ts"]] {
        let [coloured, plain] =
            ["--color=always", "--color=auto"].map(|flag| on_fixtures(&[command, &[flag]].concat()));
        assert!(coloured.contains('\x1b') && !plain.contains('\x1b'), "{command:?}");
        assert!(anstream::adapter::strip_str(&coloured).to_string() == plain, "{command:?}");
    }
}
