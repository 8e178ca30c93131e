//! Finding a function in a file.
//!
//! `git log -L :NAME:FILE` takes a function to run from its first line to the next line that starts with a letter,
//! unless an attribute says otherwise. This is the same rule, but no attribute changes it, and it also finds methods.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use crate::basics::text::pattern;
use crate::query::history::lines::{identifiers, is_comment, without_comment};

const LONGEST_NAME: usize = 300;
const DEFINING_WORDS: &str =
    "def|fn|fun|func|function|sub|class|struct|enum|trait|interface|type|impl|module|mod|const|let|var|val|static";

/// The numbers, from 1, of the lines of the function, method or type called `name`.
/// A name such as `Shop.pay` or `Shop::pay` is the method of that type, and of no other.
pub fn lines_of_function(lines: &[String], name: &str) -> Option<RangeInclusive<usize>> {
    let name = name.trim_end_matches("()");
    if name.len() > LONGEST_NAME {
        return None;
    }
    let mut parts = name.rsplit([':', '.', '#']).filter(|part| !part.is_empty());
    let (own_name, owner) = (parts.next()?, parts.next());
    let first = match owner {
        Some(owner) => method(lines, owner.trim_matches(['(', '*', ')']), own_name)?,
        None => *definitions(lines, own_name).first()?,
    };
    Some(first + 1..=last_line(lines, first) + 1)
}

/// The index of the line that defines `name` in the type `owner`. An owner that the file never names is a module.
fn method(lines: &[String], owner: &str, name: &str) -> Option<usize> {
    let names_the_owner = |text: &str| identifiers(text).any(|word| word == owner);
    let is_owned = |&index: &usize| {
        let receiver = lines[index].rsplit_once(&format!("{name}(")).map_or("", |(before, _)| before);
        names_the_owner(receiver) || enclosing_lines(lines, index).any(|line| names_the_owner(line))
    };
    let is_a_module = || !lines.iter().any(|line| names_the_owner(line) && !line.starts_with("package "));
    let definitions = definitions(lines, name);
    let outermost = || definitions.iter().copied().find(|&index| indentation(&lines[index]) == 0 && is_a_module());
    definitions.iter().copied().find(is_owned).or_else(outermost)
}

/// The index of the last line of the definition that starts at `first`.
fn last_line(lines: &[String], first: usize) -> usize {
    let depth = indentation(&lines[first]);
    let starts_the_next = |line: &str| {
        let is_outside = indentation(line) < depth && !line.trim().is_empty() && !is_comment(line);
        is_outside || (indentation(line) == depth && starts_with_a_name(line) && !continues_the_last(line))
    };
    let mut last = end_of_string(lines, first);
    while lines.get(last + 1).is_some_and(|next| !starts_the_next(next)) {
        last = end_of_string(lines, last + 1);
    }
    while last > first && introduces_the_next(&lines[last], depth) {
        last -= 1;
    }
    last
}

/// If the line at `index` opens a string of several lines, the index of the line that closes it. Otherwise `index`.
fn end_of_string(lines: &[String], index: usize) -> usize {
    static HERE_DOCUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"<<[-~]?['"]?([A-Z]{2,})"#));
    let line = without_comment(&lines[index]);
    if is_comment(line) && !line.trim_start().starts_with('"') {
        return index;
    }
    let is_left_open = |mark: &&str| line.matches(mark).count() % 2 == 1;
    let closing_mark = ["\"\"\"", "'''", "`"]
        .into_iter()
        .find(is_left_open)
        .or_else(|| (line.contains("r#\"") && !line.contains("\"#")).then_some("\"#"))
        .or_else(|| Some(HERE_DOCUMENT.captures(line)?.get(1)?.as_str()));
    let length = closing_mark.and_then(|mark| lines[index + 1..].iter().position(|line| line.contains(mark)));
    length.map_or(index, |length| index + 1 + length)
}

/// The name of the function that the line at `index` is in, where a keyword such as `fn` or `def` defines it.
pub fn enclosing_function(lines: &[String], index: usize) -> Option<&str> {
    static DEFINITION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u:\b)(?:def|fn|fun|func|function) +(?:\([^)]*\) *)?([0-9A-Za-z_]+)"));
    enclosing_lines(lines, index).find_map(|line| Some(DEFINITION.captures(line)?.get(1)?.as_str()))
}

/// The lines that open the blocks around the line at `index`, the innermost first.
fn enclosing_lines(lines: &[String], index: usize) -> impl Iterator<Item = &String> {
    let mut depth = lines.get(index).map_or(0, |line| indentation(line));
    lines[..index].iter().rev().filter(|line| starts_with_a_name(line)).filter(move |line| {
        let is_further_out = indentation(line) < depth;
        depth = depth.min(indentation(line));
        is_further_out
    })
}

/// The indexes of the lines that define `name`, by the surest sign that any line has.
fn definitions(lines: &[String], name: &str) -> Vec<usize> {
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
    let with_sign = |sign: &Regex| {
        Vec::from_iter((0..lines.len()).filter(|&index| is_candidate(&lines[index]) && sign.is_match(&lines[index])))
    };
    signs.iter().map(with_sign).find(|found| !found.is_empty()).unwrap_or_default()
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
    text.is_empty()
        || (indentation(line) <= depth + 1 && (is_comment(line) && text != "\"\"\"" || text.starts_with('@')))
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
    fn a_qualified_name_is_the_method_of_that_type() {
        let python = "class Card:\n    def pay(self):\n        a\nclass Cash:\n    def pay(self):\n        b\nclass Gift:\n    c";
        assert_eq!([find(python, "Cash.pay"), find(python, "Gift.pay")], [Some(5..=6), None]);
        assert_eq!(find("func (c *Card) pay(x Cash) {\n}\nfunc (c *Cash) pay() {\n}", "Cash.pay"), Some(3..=4));
        assert_eq!(
            find("impl Card {\n  fn pay() {}\n}\nimpl Till for Cash {\n  fn pay() {}\n}", "Cash::pay"),
            Some(5..=5)
        );
        assert_eq!(find("def pay():\n    a", "billing.pay"), Some(1..=2));
    }

    #[test]
    fn a_string_at_the_margin_does_not_end_a_function() {
        for (opening, closing) in [("\"\"\"", "\"\"\""), ("`", "`"), ("r#\"", "\"#"), ("<<SQL", "SQL")] {
            let source = format!("def pay():\n    q = {opening}\nSELECT 1\n{closing}\n    run(q)\ndef stop():");
            assert_eq!(find(&source, "pay"), Some(1..=5), "{opening}");
        }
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
