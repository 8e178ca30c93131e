//! Comparing lines of code in a way that survives a formatter.

use std::collections::HashMap;

use crate::log::{DiffLine, Edit};
use crate::text;

/// A shorter piece of a line occurs by chance.
const SHORTEST_FRAGMENT: usize = 8;
/// A line this long seldom occurs in two places by chance.
const DISTINCTIVE: usize = 16;

/// Without white space, the choice of quotes and the punctuation at its end.
pub fn squeeze(line: &str) -> String {
    let line = text::nfc(line);
    let kept = line.chars().filter(|c| !c.is_whitespace() && *c != '\u{feff}').map(|c| if c == '\'' { '"' } else { c });
    kept.collect::<String>().trim_end_matches([',', ';']).to_owned()
}

/// Braces and blank lines say nothing about who wrote them.
pub fn has_words(squeezed: &str) -> bool {
    squeezed.contains(char::is_alphanumeric)
}

pub fn is_distinctive(squeezed: &str) -> bool {
    squeezed.len() >= DISTINCTIVE && has_words(squeezed)
}

/// The squeezed lines that an edit put in, or took out. Re-indenting a line does neither.
#[derive(Default)]
pub struct Side {
    counts: HashMap<String, i64>,
    /// Lines of a call's input that may be only part of a line in the file.
    fragments: Vec<String>,
    /// All of the side as one string, in which a line that a formatter split off can be found.
    joined: String,
}

pub struct EditLines {
    pub written: Side,
    pub erased: Side,
}

impl EditLines {
    pub fn of(edit: &Edit) -> EditLines {
        let (mut written, mut erased) = (Side::default(), Side::default());
        for line in edit.diff() {
            let (gains, loses, text) = match &line {
                DiffLine::Added(text) => (&mut written, &mut erased, squeeze(text)),
                DiffLine::Removed(text) => (&mut erased, &mut written, squeeze(text)),
                DiffLine::Kept(_) | DiffLine::Gap => continue,
            };
            gains.joined.push_str(&text);
            *loses.counts.entry(text.clone()).or_default() -= 1;
            *gains.counts.entry(text).or_default() += 1;
        }
        for change in edit.changes.iter().filter(|change| edit.patch.is_empty() && !change.old.is_empty()) {
            for (side, text, other) in
                [(&mut written, &change.new, &change.old), (&mut erased, &change.old, &change.new)]
            {
                let ends = text.lines().next().into_iter().chain(text.lines().next_back()).map(squeeze);
                side.fragments.extend(
                    ends.filter(|end| end.len() >= SHORTEST_FRAGMENT && !squeeze(other).contains(end.as_str())),
                );
            }
        }
        EditLines { written, erased }
    }

    /// Whether the edit put `line` in, as it is or before a formatter wrapped it.
    pub fn wrote(&self, line: &str) -> bool {
        self.written.holds(line)
            || (is_distinctive(line) && self.written.joined.contains(line) && !self.erased.joined.contains(line))
    }

    pub fn distinctive(&self) -> impl Iterator<Item = &String> {
        self.written.counts.keys().filter(|line| is_distinctive(line))
    }
}

impl Side {
    pub fn holds(&self, line: &str) -> bool {
        self.counts.get(line).is_some_and(|&count| count > 0)
            || self.fragments.iter().any(|fragment| line.contains(fragment))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(old: &str, new: &str) -> EditLines {
        let mut edit = Edit { path: "a".into(), changes: vec![Default::default()], patch: Vec::new() };
        (edit.changes[0].old, edit.changes[0].new) = (old.into(), new.into());
        EditLines::of(&edit)
    }

    #[test]
    fn formatting_does_not_change_who_wrote_a_line() {
        let lines = edit("", "send('invoice', customer.billing_address, retries)");
        assert!(lines.wrote(&squeeze("  send(\"invoice\", customer.billing_address, retries);")));
        assert!(lines.wrote(&squeeze("    customer.billing_address,")));
    }

    #[test]
    fn context_and_re_indented_lines_were_not_written() {
        let lines =
            edit("start_the_engine();\nrun_the_engine();", "start_the_engine();\nif ready {\n  run_the_engine();\n}");
        assert_eq!(
            ["start_the_engine()", "run_the_engine()", "ifready{"].map(|line| lines.wrote(line)),
            [false, false, true]
        );
    }

    #[test]
    fn an_edit_inside_a_line_wrote_that_line() {
        assert!(edit("Math.floor", "Math.round").wrote(&squeeze("const tax = Math.round(net * rate);")));
    }
}
