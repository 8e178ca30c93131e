//! What joins a name to its value: an operator, a tag, a blank, or the name of another field.

use super::clues::Promise;
use super::name::Name;
use super::syntax::{
    head, is_quote, next_line, rest_of_line, skip_blanks, skip_margin, start_of_line, strip_any, tail,
};
use super::words::{self, WordList};

/// How a value was written, which says whether a plain word is the secret itself or the name of a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Writing {
    Quoted,
    /// Without quotes, where nothing but a literal can stand: `NAME=value`, a flag, an XML element.
    Literal,
    /// Without quotes, and alone on the rest of its line. That is YAML or INI, but may be code.
    Setting,
    /// Without quotes, in the middle of code or of a sentence.
    Loose,
}

/// The text from the start of a value, and how the value is written unless it turns out to have quotes.
pub struct Linked<'t> {
    pub start: &'t str,
    pub writing: Writing,
}

impl Writing {
    fn at(self, start: &str) -> Option<Linked<'_>> {
        Some(Linked { start, writing: self })
    }
}

/// Steps from `name` to the value that it is given.
pub fn follow<'t>(name: &Name<'t>) -> Option<Linked<'t>> {
    let rest = strip_any(name.after, &["\"]", "']", "\"", "'", "`", "**", "]", "】"]).unwrap_or(name.after);
    if let Some(value) = value_in_next_field(name, rest) {
        return Writing::Setting.at(value);
    }
    if rest.starts_with('>') || rest.starts_with("</") {
        return Writing::Literal.at(element_content(name, rest)?);
    }
    if let Some(string) = string_argument(name, rest) {
        return Writing::Loose.at(string);
    }
    if name.before.ends_with("${") {
        return Writing::Literal.at(strip_any(name.after, &[":-", ":="])?);
    }
    let operator = skip_type(skip_blanks(rest));
    if strip_any(operator, &["==", "::", "=~"]).is_some() {
        return None;
    }
    match strip_any(operator, &[":=", "=>", "?=", "<-", "=", ":**", ":", "→"]) {
        Some(right_side) => after_operator(name, right_side),
        None => after_blank(name, rest),
    }
}

fn after_operator<'t>(name: &Name, right_side: &'t str) -> Option<Linked<'t>> {
    let value = skip_blanks(right_side);
    let is_yaml_block = matches!(head(rest_of_line(value), 4).trim_end(), "|" | "|-" | "|+" | ">" | ">-");
    if is_yaml_block {
        return Writing::Setting.at(next_line(value)?);
    }
    let is_wrapped_json = value.starts_with(['\n', '\r']) && name.after.starts_with('"');
    if is_wrapped_json {
        return Writing::Loose.at(next_line(value)?);
    }
    let has_no_blanks = name.after.starts_with('=') && value.len() == right_side.len();
    if has_no_blanks { Writing::Literal.at(value) } else { Writing::Setting.at(value) }
}

/// The content in `<password>…`, `<entry name="password">…` and `<key>password</key><string>…`.
fn element_content<'t>(name: &Name, rest: &'t str) -> Option<&'t str> {
    if let Some(next) = rest.strip_prefix("</key>") {
        let next = if next.starts_with('<') { next } else { next_line(next)? };
        return next.strip_prefix("<string>");
    }
    if !name.before.ends_with('<') && !name.after.starts_with('"') {
        return None;
    }
    strip_any(rest, &["><![CDATA[", ">"])
}

/// The string that is the value in `setPassword("…")`, `storePassword "…"` and `getenv("DB_PASSWORD", "…")`.
fn string_argument<'t>(name: &Name, rest: &'t str) -> Option<&'t str> {
    let is_quoted = name.after.starts_with(is_quote);
    let is_first_argument = is_quoted && tail(name.before, 4).trim_end_matches(['"', '\'', ' ']).ends_with('(');
    let argument = match rest.as_bytes().first()? {
        b'(' if strip_any(name.text, &["set", "Set", "with", "With"]).is_some() => &rest[1..],
        b',' if is_first_argument && name.is_upper_case() => &rest[1..],
        b' ' if !is_quoted && words::split(name.text).count() > 1 => rest.strip_prefix(" BY").unwrap_or(rest),
        _ => return None,
    };
    let string = skip_blanks(argument);
    if string.starts_with(['"', '\'']) { Some(string) } else { None }
}

/// The name is itself a value, and the secret is in the field after it: `name: TOKEN`, `value: …`.
fn value_in_next_field<'t>(name: &Name, rest: &'t str) -> Option<&'t str> {
    let introduction = name.before.strip_suffix(is_quote).unwrap_or(name.before);
    if !introduction.ends_with([' ', '=', ':']) {
        return None;
    }
    let mut field = skip_blanks(rest.strip_prefix(',').unwrap_or(rest));
    if field.starts_with(['\n', '\r', '{']) {
        field = next_line(field)?;
    }
    let field = field.strip_prefix(is_quote).unwrap_or(field);
    let rest = strip_any(field, &["value", "Value", "default", "ParameterValue"])?;
    let operator = skip_blanks(rest.strip_prefix(is_quote).unwrap_or(rest));
    Some(skip_blanks(operator.strip_prefix([':', '='])?))
}

/// Skips the type in `password: str = …` and `var password string = …`.
fn skip_type(text: &str) -> &str {
    let annotation = skip_blanks(text.strip_prefix(':').unwrap_or(text));
    match strip_any(annotation, &["string", "String", "str", "&str", "&'static str", "[]"]).map(skip_blanks) {
        Some(operator) if operator.starts_with('=') => operator,
        _ => text,
    }
}

/// A blank is enough after a flag, after a command that sets something, and in a line of settings.
fn after_blank<'t>(name: &Name<'t>, rest: &'t str) -> Option<Linked<'t>> {
    static SETTERS: WordList = WordList::new("env arg set setx setenv define config");
    let value = skip_blanks(rest);
    if value.len() == rest.len() || name.promise != Promise::Password || value.starts_with('-') {
        return None;
    }
    let line = skip_margin(start_of_line(name.before));
    let mut earlier_words = line.split_whitespace().rev().map(|word| word.rsplit(is_quote).next().unwrap_or(word));
    let previous = earlier_words.next().unwrap_or_default();
    let is_compound = name.text.trim_start_matches('-').contains(['_', '-']);
    let is_variable = is_compound || (name.is_upper_case() && line.starts_with(previous));
    let is_sql = value.starts_with('\'') && name.is_upper_case();
    if name.is_flag() || is_sql || (is_variable && SETTERS.has(previous)) {
        return Writing::Literal.at(value);
    }
    if name.after.starts_with(is_quote) {
        return None;
    }
    if name.text == "password" && earlier_words.next() == Some("login") {
        return Writing::Literal.at(value);
    }
    if previous.is_empty() && (is_compound || is_directive(name)) { Writing::Setting.at(value) } else { None }
}

/// `password mismatch` is a message, unless it follows an account as in `.netrc`.
fn is_directive(name: &Name) -> bool {
    match name.text {
        "requirepass" => true,
        "password" => ["login ", "machine ", "user "].iter().any(|word| tail(name.before, 100).contains(word)),
        _ => false,
    }
}
