//! The texts and the file names that a short program spells out. The program itself is never interpreted.

use std::sync::LazyLock;

use regex::Regex;

use crate::basics::text::pattern;
use crate::model::edit::Replacement;

/// Each file gets a copy of the program's texts, so only this many are taken.
const MOST_FILES: usize = 50;

/// `text` with the escapes worked out that most languages share. Any other escaped character stands for itself.
pub fn unescaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(next) = characters.next() {
        if next != '\\' {
            plain.push(next);
            continue;
        }
        match characters.next() {
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            other => plain.extend(other),
        }
    }
    plain
}

/// What the `s` commands of a `sed` or `perl` program swap, or else the text that it adds with `a`, `i` or `c`.
pub fn substitutions_in(program: &str) -> Vec<Replacement> {
    static SWAP: LazyLock<Regex> = LazyLock::new(|| {
        let with = |mark: char| format!(r"s[{mark}]((?:[^\\{mark}]|\\.)*)[{mark}]((?:[^\\{mark}]|\\.)*)[{mark}]");
        pattern(&format!(
            r"(?s)(?:^|[ \t\n;{{/$0-9])(?:{})",
            ['/', '|', '#', '@', ',', '!', ':', '%'].map(with).join("|")
        ))
    });
    static ADDITION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s)^(?:/(?:[^\\/]|\\.)*/|[0-9$,]+) *[aic][\\ \n]*(.+)"));
    let swap = |found: regex::Captures| {
        let (_, [old, new]) = found.extract();
        Replacement::new(&unescaped(old.trim_start_matches('^').trim_end_matches('$')), &unescaped(new))
    };
    match ADDITION.captures(program) {
        Some(found) => vec![Replacement::new("", &unescaped(&found[1]))],
        None => SWAP.captures_iter(program).map(swap).collect(),
    }
}

/// A string in a program, and the code between it and the string before.
struct Literal<'s> {
    lead: &'s str,
    text: String,
}

fn literals(source: &str) -> Vec<Literal<'_>> {
    static STRING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?s)"""(.*?)"""|'''(.*?)'''|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`((?:[^`\\]|\\.)*)`"#)
    });
    let (mut found, mut end) = (Vec::new(), 0);
    for string in STRING.captures_iter(source) {
        let whole = string.get_match();
        let (_, [text]) = string.extract();
        found.push(Literal { lead: source[end..whole.start()].trim(), text: unescaped(text) });
        end = whole.end();
    }
    found
}

fn is_a_path(text: &str) -> bool {
    static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^ \t\n()=]*[^ \t\n()=.]\.[A-Za-z][A-Za-z0-9]{0,5}$"));
    PATH.is_match(text)
}

/// The strings of a program, as what it puts in. One that it looks for is the old text of the string after it.
pub fn replacements_in(source: &str) -> Vec<Replacement> {
    static SEEKS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i-u)(?:\b(?:old|before|anchor|needle|marker)\w* *=|(?:replace|replaceall|sub|index|indexof|find|includes)\(|-replace|assert) *r?$",
        )
    });
    let mut strings = literals(source).into_iter().filter(|literal| !is_a_path(&literal.text)).peekable();
    let mut replacements = Vec::new();
    while let Some(first) = strings.next() {
        let is_sought = SEEKS.is_match(first.lead);
        let is_its_replacement = |next: &Literal| next.lead == "," || (is_sought && !SEEKS.is_match(next.lead));
        match strings.next_if(is_its_replacement) {
            Some(second) => replacements.push(Replacement::new(&first.text, &second.text)),
            None if is_sought => {}
            None => replacements.push(Replacement::new("", &first.text)),
        }
    }
    replacements
}

/// The files that a program opens for writing, by name or by a variable that it sets to a name.
pub fn written_files(source: &str) -> Vec<String> {
    static WRITES: LazyLock<Regex> = LazyLock::new(|| {
        let file = r#"(r?"[^"\n]+"|r?'[^'\n]+'|[A-Za-z_][A-Za-z0-9_]*)"#;
        let forms = [
            format!(r#"open\( *{file} *, *(?:mode *= *)?["'](?:[wa]|r\+)"#),
            format!(r"{file}\)?\.write_(?:text|bytes)\("),
            format!(
                r"(?:(?:write|append)(?:Text)?File(?:Sync)?|File\.write|Bun\.write|file_put_contents)\( *{file} *,"
            ),
        ];
        pattern(&forms.join("|"))
    });
    static SETS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)([A-Za-z0-9_]+) *= *(?:[a-z.]*Path\()?r?$"));
    static ONLY_READS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:replace|require|read[A-Za-z_]*|open|file_get_contents)\($"));
    let mut targets: Vec<&str> = WRITES.captures_iter(source).map(|found| found.extract::<1>().1[0]).collect();
    targets.sort_unstable();
    targets.dedup();
    let strings = if targets.is_empty() { Vec::new() } else { literals(source) };
    let variable_of = |literal: &Literal| SETS.captures(literal.lead).map(|found| found[1].to_owned());
    let mut files = Vec::new();
    for target in targets.into_iter().take(MOST_FILES) {
        if let Some(quote) = target.find(['"', '\'']) {
            files.push(target[quote + 1..target.len() - 1].replace(r"\\", r"\"));
            continue;
        }
        let mut named: Vec<&Literal> = strings.iter().filter(|it| variable_of(it).as_deref() == Some(target)).collect();
        if named.is_empty() {
            // It is the variable of a loop or of a helper, and its values are listed or passed.
            let is_passed = |it: &&Literal| it.lead.ends_with(['(', '[', ',']) && !ONLY_READS.is_match(it.lead);
            named.extend(strings.iter().filter(is_passed).filter(|it| is_a_path(&it.text)));
        }
        files.extend(named.into_iter().map(|literal| literal.text.clone()));
    }
    files.sort();
    files.dedup();
    files.truncate(MOST_FILES);
    files
}
