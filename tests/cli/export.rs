//! `cclog export`

use serde_json::{Value, json};

use crate::brief::afternoon;
use crate::support::*;

fn rows(sandbox: &Sandbox, flags: &[&str]) -> Vec<Value> {
    let lines = sandbox.run(&[&["export"], flags].concat()).expect(0).out;
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn sessions_of_prompts(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let prompts = rows(sandbox, flags).into_iter().filter(|row| row["kind"] == "prompt");
    prompts.map(|row| row["session"].as_str().unwrap()[..2].to_owned()).collect()
}

#[test]
fn rows_are_flat_and_masked_and_number_as_in_stats() {
    let sandbox = Sandbox::with(&[&afternoon(1).reply("I tried hX7tq92LmPz4.")]);
    let (rows, stats) = (rows(&sandbox, &[]), sandbox.json(&["stats"]));
    let count = |key: &str, value: &str| rows.iter().filter(|row| row[key] == value).count();
    let counts = json!([count("kind", "prompt"), count("kind", "call"), count("status", "refused")]);
    assert_eq!(counts, pick(&stats, &["prompts", "tool_calls", "rejections"]));
    assert_eq!((count("kind", "edit"), count("kind", "feedback")), (4, 1));
    assert!(rows.iter().all(|row| row.as_object().unwrap().len() == 12 && !row.to_string().contains("hX7tq")));
    assert!(sandbox.text(&["export", "--no-redact"]).contains("hX7tq"));
}

#[test]
fn copied_history_has_one_row_in_its_original_or_else_in_a_copy() {
    for is_named in [false, true] {
        // The original ends last, which only a fork that names it does not turn to its own favour.
        let start = Log::new(1).chat();
        let fork = start.fork(2, is_named).user("weigh them");
        let original = start.at("2026-07-05T07").user("sell them");
        let sandbox = Sandbox::with(&[&original, &fork]);
        let expected = if is_named { ["01", "01", "01", "02"] } else { ["02", "02", "02", "01"] };
        assert_eq!(sessions_of_prompts(&sandbox, &[]), expected);
        assert_eq!(sessions_of_prompts(&sandbox, &["--since", "2026-07-05", "--utc"]), ["01"]);
        std::fs::remove_file(original.path(&sandbox.root)).unwrap();
        assert_eq!(sessions_of_prompts(&sandbox, &[]), ["02"; 3]);
    }
}

#[test]
fn csv_has_one_header_and_no_formula() {
    let sandbox = Sandbox::with(&[&Log::new(1).user("=1+1"), &Log::new(2).user("梅")]);
    let csv = sandbox.text(&["export", "--csv"]);
    assert!(csv.starts_with("\u{feff}agent,session,ref,") && csv.contains(",'=1+1,") && csv.contains(",梅,"), "{csv}");
    assert_eq!(csv.lines().count(), 3);
}
