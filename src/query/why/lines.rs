//! Comparing lines of code in a way that survives a formatter.

use std::collections::{HashMap, HashSet};

use crate::basics::text;
use crate::model::{DiffLine, Edit};

/// A line this long seldom occurs in two places by chance.
const DISTINCTIVE: usize = 16;
/// Fewer lines than this can match by chance.
pub const FEW_LINES: usize = 3;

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

/// The squeezed lines of an edit.
pub struct EditLines {
    /// How many more of each line there are afterwards. Re-indenting a line changes nothing.
    gained: HashMap<String, i64>,
    added: Rewrappable,
    removed: Rewrappable,
    /// The old and the new text at each end of a change, which may be only part of a line.
    pub fragments: Vec<(String, String)>,
    /// All that the edit shows of the file: what it changes, and the context that it quotes.
    pub seen: HashSet<String>,
}

impl EditLines {
    pub fn of(edit: &Edit) -> EditLines {
        let (mut gained, mut seen) = (HashMap::new(), HashSet::new());
        let (mut added, mut removed) = (Rewrappable::default(), Rewrappable::default());
        for line in edit.diff() {
            let (text, gain) = match &line {
                DiffLine::Added(text) => (squeeze(text), 1),
                DiffLine::Removed(text) => (squeeze(text), -1),
                DiffLine::Kept(text) => (squeeze(text), 0),
                DiffLine::Gap => continue,
            };
            if gain != 0 {
                if gain > 0 { &mut added } else { &mut removed }.push(&text);
                *gained.entry(text.clone()).or_default() += gain;
            }
            seen.insert(text);
        }
        let changes = edit.replacements.iter().filter(|_| edit.patch.is_empty());
        let ends = changes.flat_map(|change| {
            let (old, new) = (change.old.lines(), change.new.lines());
            [old.clone().next().zip(new.clone().next()), old.last().zip(new.last())]
        });
        let fragments = ends.flatten().map(|(old, new)| (squeeze(old), squeeze(new)));
        EditLines {
            gained,
            added,
            removed,
            fragments: fragments.filter(|(old, new)| has_words(new) && !old.contains(new)).collect(),
            seen,
        }
    }

    /// Whether the edit put `line` in, as it is or before a formatter wrapped it differently.
    pub fn wrote(&self, line: &str) -> bool {
        self.gained.get(line).is_some_and(|&gain| gain > 0)
            || (is_distinctive(line) && self.added.holds(line) && !self.removed.holds(line))
    }

    pub fn erased(&self, line: &str) -> bool {
        self.gained.get(line).is_some_and(|&gain| gain < 0)
    }

    /// Whether a change inside a line would turn one of `before` into `line`.
    pub fn turned_into(&self, line: &str, before: &HashSet<String>) -> bool {
        self.fragments.iter().any(|(old, new)| line.contains(new) && before.contains(&line.replace(new, old)))
    }

    /// Whether a change inside a line would turn `line` into one of `after`.
    pub fn turned_from(&self, line: &str, after: &HashSet<String>) -> bool {
        self.fragments
            .iter()
            .any(|(old, new)| !old.is_empty() && line.contains(old) && after.contains(&line.replace(old, new)))
    }
}

/// A `Write` with no patch, which repeats lines that an earlier edit may have had the reason for.
pub fn is_rewrite(edit: &Edit) -> bool {
    edit.patch.is_empty() && edit.replacements.iter().all(|change| change.old.is_empty())
}

/// Lines run together, with the places where a formatter might break them. Commas come and go with the breaks.
#[derive(Default)]
struct Rewrappable {
    text: String,
    /// Ascending.
    breaks: Vec<usize>,
}

impl Rewrappable {
    fn push(&mut self, line: &str) {
        self.breaks.push(self.text.len());
        for c in line.chars() {
            if ")]}.,".contains(c) {
                self.breaks.push(self.text.len());
            }
            self.text.extend((c != ',').then_some(c));
            if "([{".contains(c) {
                self.breaks.push(self.text.len());
            }
        }
        self.breaks.push(self.text.len());
    }

    fn holds(&self, line: &str) -> bool {
        let is_break = |at: usize| self.breaks.binary_search(&at).is_ok();
        let line = line.replace(',', "");
        memchr::memmem::find_iter(self.text.as_bytes(), &line)
            .any(|start| is_break(start) && is_break(start + line.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(old: &str, new: &str) -> EditLines {
        let replacements = vec![crate::model::Replacement { old: old.into(), new: new.into() }];
        EditLines::of(&Edit { replacements, ..Edit::default() })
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
    fn lines_that_a_formatter_joined_were_written() {
        assert!(edit("", "send(\n  invoice,\n  customer,\n)").wrote(&squeeze("send(invoice, customer)")));
    }

    #[test]
    fn the_start_or_the_end_of_a_line_is_another_line() {
        assert!(!edit("", "MAX_UPLOAD_MEGABYTES = 1000").wrote(&squeeze("MAX_UPLOAD_MEGABYTES = 10")));
        assert!(!edit("", "# purge_expired_accounts(db)").wrote("purge_expired_accounts(db)"));
    }

    #[test]
    fn an_edit_inside_a_line_changed_only_that_line() {
        let (lines, before) = (edit("floor", "round"), HashSet::from(["tax=floor(net)".to_owned()]));
        assert_eq!(["tax=round(net)", "fee=round(net)"].map(|line| lines.turned_into(line, &before)), [true, false]);
    }
}
