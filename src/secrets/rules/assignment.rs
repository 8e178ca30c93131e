//! A value that is given to a name: `password = …`, `"token": …`, `--secret …`, `<password>…</password>`.

use std::ops::Range;

use super::clues;
use super::clues::Promise;
use super::link::{self, Linked, Writing};
use super::name::Name;
use super::randomness::{is_random, is_uuid};
use super::syntax::{
    REACH, after, bare, head, is_base64_byte, is_name_byte, is_quote, leading, next_line, offset_of, quoted,
    rest_of_line, skip_blanks, strip_any, without_closing_marks,
};
use super::value::{
    has_brackets, is_expression, is_generated, is_identifier, is_label, is_made_up, is_noise, is_number, is_passphrase,
    is_password_like, is_placeholder,
};
use super::words::{self, EVERYDAY, WordList};

/// A name with the value that it is given.
struct Assignment<'t> {
    name: Name<'t>,
    value: &'t str,
    writing: Writing,
}

/// The secret that is assigned to `name`.
pub fn value_of<'t>(name: &Name<'t>) -> Option<&'t str> {
    let linked = link::follow(name)?;
    if let Some(credentials) = after_scheme(linked.start) {
        return Some(credentials);
    }
    let assignment = Assignment::read(*name, linked);
    if assignment.is_secret() { Some(assignment.value) } else { None }
}

impl<'t> Assignment<'t> {
    fn read(name: Name<'t>, Linked { start, writing }: Linked<'t>) -> Assignment<'t> {
        // The letter before a Python or C# string says what kind of string it is.
        let string = strip_any(start, &["b", "r", "u", "N", "@"]).filter(|rest| rest.starts_with(['"', '\'']));
        if let Some(value) = quoted(string.unwrap_or(start)) {
            return Assignment { name, value, writing: Writing::Quoted };
        }
        // The string in `String::from("…")` may be the value. It may also name a variable, so no plain word will do.
        let function = leading(head(start, 40), |byte| byte.is_ascii_alphabetic() || b"[]:._".contains(&byte));
        if let Some(value) = start[function.len()..].strip_prefix('(').and_then(quoted) {
            return Assignment { name, value, writing: Writing::Loose };
        }
        if name.promise == Promise::Password {
            let line = rest_of_line(start).split(['#', '"']).next().unwrap_or_default().trim_end();
            if line.split(' ').count() >= 4 && is_passphrase(line) {
                return Assignment { name, value: line, writing: Writing::Quoted };
            }
        }
        let word = bare(start.strip_prefix(is_quote).unwrap_or(start));
        let mut assignment = Assignment { name, value: until_next_field(&name, word), writing };
        if assignment.is_variable_line() {
            assignment.value = assignment.value.trim_end_matches([',', ';', ')', '\\']);
            return assignment;
        }
        assignment.value = without_closing_marks(assignment.value);
        let rest = after(start, assignment.value);
        if rest.starts_with([',', ')']) || (writing == Writing::Setting && !ends_line(rest)) {
            assignment.writing = Writing::Loose;
        }
        assignment
    }

    /// Whether it is `NAME=value`, as in a `.env` file or a shell.
    fn is_variable_line(&self) -> bool {
        self.writing == Writing::Literal && self.name.is_upper_case()
    }

    fn is_secret(&self) -> bool {
        let value = self.value;
        if value.len() < 3 || (self.writing == Writing::Loose && has_brackets(value)) {
            return false;
        }
        let fits_name = match self.name.promise {
            Promise::Password => self.is_password(),
            Promise::Pin => (4..=8).contains(&value.len()) && is_number(value),
            Promise::Token => self.is_token(),
            Promise::Vague => self.is_key(),
        };
        fits_name && !is_placeholder(value) && !self.is_code()
    }

    fn is_code(&self) -> bool {
        // Where no code can stand, `(` and `.` are as good in a password as any other character.
        let is_data = self.writing == Writing::Quoted || (self.is_variable_line() && is_random(self.value));
        !is_data && is_expression(self.value)
    }

    fn is_token(&self) -> bool {
        let value = self.value;
        if self.writing == Writing::Quoted && value.len() >= 40 && !value.contains('\\') && is_random(value) {
            return true;
        }
        // A pattern for tokens is as unreadable as a token.
        if has_brackets(value) || value.len() < 10 {
            return false;
        }
        match self.writing {
            _ if is_generated(value, 10) => true,
            _ if self.is_variable_line() => self.is_password(),
            Writing::Loose => is_password_like(value),
            _ => is_made_up(value),
        }
    }

    fn is_key(&self) -> bool {
        let value = self.value;
        if has_brackets(value) || value.contains(':') {
            return false;
        }
        if !self.name.is_bare_key() {
            return is_generated(value, 16) || is_noise(value, 10) || is_password_like(value);
        }
        // The key of an entry is often a UUID. That in a URL is one for an API.
        is_generated(value, 16) && (!is_uuid(value) || self.name.before.ends_with(['?', '&']))
    }

    fn is_password(&self) -> bool {
        let value = self.value;
        if is_number(value) {
            return value.len() >= 4 && !self.name.is("pass");
        }
        let may_be_variable = self.writing == Writing::Loose && is_identifier(value);
        is_generated(value, 8) || (is_made_up(value) && !may_be_variable) || self.is_password_of_words()
    }

    fn is_password_of_words(&self) -> bool {
        let Assignment { name, value, writing } = *self;
        let has_other_meanings = name.is("pass") || name.is("secret") || name.is("シークレット");
        if has_other_meanings && value.len() < 8 {
            return false;
        }
        // A word or two in another language is mostly a translation: `"password": "Contraseña"`.
        let is_translation =
            !value.is_ascii() && (clues::has_name(value) || (writing != Writing::Literal && value.chars().count() < 7));
        if is_translation || value.contains(['(', '{', '<']) || is_label(value) {
            return false;
        }
        // `password=password` hands an argument on.
        if name.is(value) && !self.is_variable_line() {
            return false;
        }
        let starts_as_word = value.starts_with(char::is_alphanumeric);
        match writing {
            Writing::Literal => true,
            Writing::Quoted => starts_as_word,
            Writing::Setting => {
                let may_be_variable = is_identifier(value) && (words::split(value).count() > 1 || EVERYDAY.has(value));
                let is_long_yaml = name.after.starts_with(':') && value.len() >= 16;
                starts_as_word && (is_long_yaml || !may_be_variable)
            }
            Writing::Loose => false,
        }
    }
}

/// The credentials in `Basic ZGVtbzpkZW1v` and its like.
fn after_scheme(value: &str) -> Option<&str> {
    static SCHEMES: WordList =
        WordList::new("basic bearer token bot digest apikey key ssws oauth negotiate ntlm splunk");
    let value = value.strip_prefix(is_quote).unwrap_or(value);
    let scheme = leading(head(value, 10), |byte| byte.is_ascii_alphabetic());
    let rest = value[scheme.len()..].strip_prefix(' ').filter(|_| SCHEMES.has(scheme))?;
    let credentials = bare(rest).split([',', ';', ')', '<', '\\', '}', ']', '&']).next()?;
    let is_secret = is_generated(credentials, 8) || (credentials.len() >= 12 && is_made_up(credentials));
    if is_secret && !is_placeholder(credentials) { Some(credentials.trim_end_matches('.')) } else { None }
}

/// Cuts off what follows a value in a query string, a connection string, an XML element or a shell default.
fn until_next_field<'t>(name: &Name, word: &'t str) -> &'t str {
    for (at, mark) in word.match_indices(['&', ';', ',', '<', '}', ']']) {
        let rest = &word[at + 1..];
        let field = leading(rest, is_name_byte);
        let ends_here = match mark {
            "<" => rest.starts_with('/'),
            "]" => rest.starts_with("]>"),
            "}" => name.before.ends_with("${"),
            "&" | ";" if name.before.ends_with([';', '?', '&']) => true,
            _ => field.len() >= 2 && rest[field.len()..].starts_with(['=', ':']),
        };
        if ends_here {
            return &word[..at];
        }
    }
    word
}

/// Whether nothing but a comment follows. A quote ends the string that the line is in.
fn ends_line(rest: &str) -> bool {
    let rest = skip_blanks(rest);
    rest.is_empty() || rest.starts_with(['\n', '\r', '#', '"']) || rest.starts_with(|c: char| !c.is_ascii())
}

/// Where a secret really ends. It may be longer than what was read to judge it, or go on over several lines.
pub fn true_end(text: &str, span: Range<usize>) -> usize {
    const SHORTEST_WRAPPED_LINE: usize = 60;
    let mut end = span.end;
    if span.len() >= REACH / 2 {
        end += leading(&text[end..], |byte| is_base64_byte(byte) || b"_-.%".contains(&byte)).len();
    }
    let mut last_line = &text[span.start..end];
    while last_line.len() >= SHORTEST_WRAPPED_LINE && text[end..].starts_with(['\n', '\r']) {
        let Some(next) = next_line(&text[end..]) else { break };
        last_line = leading(next, is_base64_byte);
        let is_whole_line = ends_line(after(text, last_line)) && !last_line.trim_end_matches('=').contains('=');
        if !is_whole_line || !is_generated(last_line, 8) {
            break;
        }
        end = offset_of(text, last_line) + last_line.len();
    }
    end
}
