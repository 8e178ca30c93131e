//! The source against `docs/architecture.md`: imports go only downward, and each agent's format stays in its folder.

use std::collections::BTreeMap;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::project_folder;

/// From the top down. The folders of one row may use each other.
const LAYERS: [&[&str]; 9] = [
    &["cli", "browser"],
    &["view"],
    &["query"],
    &["store"],
    &["agent"],
    &["model"],
    &["jsonl"],
    &["secrets"],
    &["basics"],
];

fn depth(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&folder))
}

/// The path below `src` of each source file in a layer, and its text without its tests.
fn sources() -> Vec<(Vec<String>, String)> {
    let src = project_folder().join("src");
    let mut sources = Vec::new();
    for entry in WalkDir::new(&src).min_depth(2).into_iter().map(Result::unwrap) {
        if entry.path().extension().is_some_and(|extension| extension == "rs") && entry.file_name() != "tests.rs" {
            let names = entry.path().strip_prefix(&src).unwrap().iter().map(|name| name.to_str().unwrap().to_owned());
            let text = std::fs::read_to_string(entry.path()).unwrap();
            sources.push((names.collect(), text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()));
        }
    }
    assert!(sources.len() > 50);
    sources
}

/// The layers above `folder` that `source` names.
fn upward_imports(folder: &str, source: &str) -> Vec<String> {
    let path = Regex::new(r"\b(?:crate|cclog|super::super)::(\w+|\{[^;]*)").unwrap();
    let own_depth = depth(folder).unwrap_or_else(|| panic!("src/{folder} is in no layer"));
    let named = path.captures_iter(source).flat_map(|found| found.get(1).unwrap().as_str().split(['{', ',']));
    let modules = named.map(|item| item.trim().split([':', '}']).next().unwrap());
    modules.filter(|module| depth(module).is_some_and(|its_depth| its_depth < own_depth)).map(String::from).collect()
}

#[test]
fn no_import_goes_upward() {
    for (names, source) in sources() {
        assert_eq!(upward_imports(&names[0], &source), [""; 0], "{}", names.join("/"));
    }
}

#[test]
fn an_upward_import_is_noticed_however_it_is_written() {
    let source = "use crate::{basics::text, view::Line};\nuse crate::model::Event;\nfn f() { crate::query::mask() }";
    assert_eq!(upward_imports("store", source), ["view", "query"]);
}

#[test]
fn nothing_outside_an_agents_folder_names_that_agents_module() {
    let named = Regex::new(r"\b(?:claude|codex)::|agent::(?:claude|codex)").unwrap();
    for (names, source) in sources().into_iter().filter(|(names, _)| names[0] != "agent") {
        assert!(!named.is_match(&source), "{}", names.join("/"));
    }
}

#[test]
fn a_type_name_means_one_thing() {
    let declaration = Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait) (\w+)").unwrap();
    let mut files_by_name: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (names, source) in sources().into_iter().filter(|(names, _)| names.iter().all(|name| name != "tests")) {
        for found in declaration.captures_iter(&source) {
            files_by_name.entry(found[1].to_owned()).or_default().push(names.join("/"));
        }
    }
    files_by_name.retain(|_, files| files.len() > 1);
    assert_eq!(files_by_name, BTreeMap::new());
}
