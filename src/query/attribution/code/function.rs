//! Finding a function in a file.
//!
//! `git log -L :NAME:FILE` takes a function to run from its first line to the next line that starts with a letter,
//! unless an attribute says otherwise. This is the same rule, but no attribute changes it, and it also finds methods.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use crate::basics::text::pattern;
use crate::query::history::lines::is_comment;

const LONGEST_NAME: usize = 300;
const DEFINING_WORDS: &str =
    "def|fn|fun|func|function|sub|class|struct|enum|trait|interface|type|impl|module|mod|const|let|var|val|static";

/// The numbers, from 1, of the lines of the function, method or type called `name`.
pub fn lines_of_function(lines: &[String], name: &str) -> Option<RangeInclusive<usize>> {
    let name = name.trim_end_matches("()");
    if name.is_empty() || name.len() > LONGEST_NAME {
        return None;
    }
    let first = definition(lines, name)?;
    let depth = indentation(&lines[first]);
    let starts_the_next = |line: &String| {
        let is_outside = indentation(line) < depth && !line.trim().is_empty();
        is_outside || (indentation(line) == depth && starts_with_a_name(line) && !continues_the_last(line))
    };
    let length = lines[first + 1..].iter().position(starts_the_next).unwrap_or(lines.len() - first - 1);
    let mut last = first + length;
    while last > first && introduces_the_next(&lines[last], depth) {
        last -= 1;
    }
    Some(first + 1..=last + 1)
}

/// The name of the function that the line at `index` is in, where a keyword such as `fn` or `def` defines it.
pub fn enclosing_function(lines: &[String], index: usize) -> Option<&str> {
    static DEFINITION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u:\b)(?:def|fn|fun|func|function) +(?:\([^)]*\) *)?([0-9A-Za-z_]+)"));
    let mut depth = indentation(lines.get(index)?);
    for line in lines[..index].iter().rev().filter(|line| starts_with_a_name(line)) {
        if indentation(line) < depth {
            if let Some(found) = DEFINITION.captures(line) {
                return found.get(1).map(|name| name.as_str());
            }
            depth = indentation(line);
        }
    }
    None
}

/// The index of the line that defines `name`. The surest signs are tried first.
fn definition(lines: &[String], name: &str) -> Option<usize> {
    let name = regex::escape(name);
    let whole = format!(r"(?:^|[^\w$]){name}(?:$|[^\w$])");
    let signs: [Regex; 5] = [
        // `def name`, or Go's `func (r *Receiver) name`, at any depth. A local variable does not count.
        pattern(&format!(r"^(?:[^=]*\s)?(?:def|fn|fun|func|function|sub)\s+(?:\([^)]*\)\s*)?{name}(?:$|[^\w$])")),
        // `class Name` or `const name`, at the outermost depth.
        pattern(&format!(r"^(?:\w[^=]*\s)?(?:{DEFINING_WORDS})\s+{name}(?:$|[^\w$])")),
        // `int name(…) {`, as in C, Java and JavaScript's classes.
        pattern(&format!(r"^(?:[^=.(]*[\s*&:])?{name}\s*\([^;]*(?:\{{|\))\s*$")),
        // As git has it: any outermost line with the name, or else with a longer one that holds it.
        pattern(&format!(r"^(?:[\w$].*?)?{whole}")),
        pattern(&format!(r"^(?:[\w$].*?)?{name}")),
    ];
    let is_candidate = |line: &str| !is_comment(line) && !is_a_call(line);
    signs.iter().find_map(|sign| lines.iter().position(|line| is_candidate(line) && sign.is_match(line)))
}

fn is_a_call(line: &str) -> bool {
    let first_word = line.split_whitespace().next().unwrap_or_default();
    let is_a_statement = indentation(line) > 0 && first_word.contains('(') && line.trim_end().ends_with(')');
    is_a_statement || ["return", "await", "if", "while"].contains(&first_word)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn starts_with_a_name(line: &str) -> bool {
    line.trim_start().starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '$')
}

/// Ruby's `end` and Rust's `where` stand as far out as the definition that they belong to.
fn continues_the_last(line: &str) -> bool {
    matches!(line.trim(), "end" | "where")
}

/// Blank lines, comments and decorators before a definition belong to it.
fn introduces_the_next(line: &str, depth: usize) -> bool {
    let text = line.trim();
    text.is_empty() || (indentation(line) <= depth + 1 && (is_comment(line) || text.starts_with('@')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(source: &str, name: &str) -> Option<RangeInclusive<usize>> {
        lines_of_function(&source.lines().map(String::from).collect::<Vec<_>>(), name)
    }

    #[test]
    fn a_function_ends_before_the_comment_of_the_next() {
        let source =
            "func sendAll() {\n\tsend()\n}\n\nfunc (s *Shop) send() {\n\tpost()\n}\n\n// Stops.\nfunc stop() {}";
        assert_eq!(find(source, "send"), Some(5..=7));
        assert_eq!(find(source, "sendA"), Some(1..=3));
        assert_eq!(find(source, "post"), None);
    }

    #[test]
    fn a_line_is_in_the_nearest_function_that_stands_further_out() {
        let lines = ["def open():", "    def inner():", "        pass", "    if late:", "        close()", "x = 1"]
            .map(String::from);
        assert_eq!([2, 4, 5].map(|index| enclosing_function(&lines, index)), [Some("inner"), Some("open"), None]);
    }

    #[test]
    fn a_method_ends_with_its_class_or_at_the_next_method() {
        let source =
            "class Shop:\n    def open(self):\n        pay()\n\n    @cached\n    def pay(self):\n        pass\nx = 1";
        assert_eq!(find(source, "open"), Some(2..=3));
        assert_eq!(find(source, "pay()"), Some(6..=7));
        assert_eq!(find(source, "Shop"), Some(1..=7));
        assert_eq!(find("class A {\n  run() {\n    pay(1)\n  }\n  pay(n) {\n    n\n  }\n}", "pay"), Some(5..=7));
    }
}
