//! The docs against the binary. `INSTA_UPDATE=always` rewrites their examples.

use std::fs;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use regex::{Captures, Regex};

use crate::fixtures::on_fixtures;
use crate::support::*;

fn pages() -> Vec<PathBuf> {
    let docs = project_folder().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().unwrap() == "md").chain([project_folder().join("README.md")]).collect()
}

fn page(name: &str) -> String {
    fs::read_to_string(project_folder().join("docs").join(name)).unwrap()
}

fn assert_current(path: &Path, current: &str) {
    // Other tests read the pages meanwhile, so one that is current is left alone.
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always")
        && fs::read_to_string(path).unwrap() != current
    {
        fs::write(path, current).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), current, "{} is out of date", path.display());
}

fn output_of(command: &str) -> String {
    let words = shlex::split(command).unwrap();
    on_fixtures(&words[1..].iter().map(String::as_str).chain(["--width", "80"]).collect::<Vec<_>>())
}

#[test]
fn examples_show_what_the_commands_print_with_git() {
    let block = Regex::new("(?s)```console\n(.*?)```\n").unwrap();
    let run_again = |found: &Captures| {
        let commands = found[1].lines().filter_map(|line| line.strip_prefix("$ "));
        let examples: Vec<String> = commands.map(|command| format!("$ {command}\n{}", output_of(command))).collect();
        format!("```console\n{}```\n", examples.join("\n"))
    };
    for path in pages() {
        assert_current(&path, &block.replace_all(&fs::read_to_string(&path).unwrap(), run_again));
    }
}

#[test]
fn the_picture_is_real_output() {
    let command = "cclog --home fixtures/home why src/session.ts";
    let screen = format!("\x1b[2m$\x1b[0m {command}\n{}", output_of(&format!("{command} --color always")));
    // On the default black, dimmed text is too faint to read.
    let terminal = anstyle_svg::Term::new().fg_color(AnsiColor::Black.into()).bg_color(AnsiColor::BrightWhite.into());
    assert_current(&project_folder().join("docs/why.svg"), &terminal.render_svg(&screen));
}

#[test]
fn links_lead_to_files_and_headings() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |line: &str| line.trim_start_matches(['#', ' ']).to_lowercase().replace('`', "").replace(' ', "-");
    for path in pages() {
        for found in link.captures_iter(&fs::read_to_string(&path).unwrap()) {
            let target = if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            assert!(target.exists(), "{} in {}", &found[0], path.display());
            if let Some(wanted) = found.get(2) {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                let is_there = headings.any(|heading| anchor(heading) == wanted.as_str());
                assert!(is_there, "{} in {}", &found[0], path.display());
            }
        }
    }
}

#[test]
fn every_command_has_examples_and_all_its_flags_are_documented() {
    let (sandbox, reference) =
        (Sandbox::new(), pages().iter().map(|path| fs::read_to_string(path).unwrap()).collect::<String>());
    let (manual, flag) = (sandbox.text(&["man"]), Regex::new("--[a-z-]+").unwrap());
    let overview = sandbox.text(&["--help"]);
    let listed = Regex::new("(?m)^  ([a-z]+)  +[A-Z]").unwrap();
    let commands = listed.captures_iter(overview.split("Options:").next().unwrap());
    let commands: Vec<&str> = commands.map(|found| found.get(1).unwrap().as_str()).collect();
    assert!(commands.len() >= 12);
    for command in commands {
        let help = sandbox.text(&[command, "--help"]);
        assert!(help.contains(&format!("Examples:\n  cclog {command}")), "{command}");
        assert!(manual.contains(&format!("CCLOG {}", command.to_uppercase())), "{command}");
        for flag in flag.find_iter(&help).map(|flag| flag.as_str()).filter(|flag| *flag != "--help") {
            assert!(reference.contains(&format!("`{flag}")), "{command} {flag}");
        }
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        assert!(Sandbox::new().text(&["completions", shell]).contains("dry-run"), "{shell}");
    }
}

#[test]
fn the_price_file_example_loads() {
    let sandbox = Sandbox::with(&[&Log::new(1).reply("a").with(
        serde_json::json!({"/message/model": "claude-opus-5-6", "/message/usage/cache_read_input_tokens": 1000}),
    )]);
    write(
        &sandbox.dir.join("p.json"),
        page("reading.md").split("```json").nth(1).unwrap().split("```").next().unwrap(),
    );
    assert_eq!(sandbox.json(&["usage", "--prices", "p.json"])["total"]["cost_usd"], 0.00224);
}
