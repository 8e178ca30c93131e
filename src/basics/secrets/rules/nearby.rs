//! A secret that stands a few words from its name: in a sentence, in a call, or on the next line.
//!
//! No syntax says which word is the value here, so it must look like a secret by itself.

use super::name::{self, Name, Promise};
use super::randomness::{is_hexadecimal, is_uuid};
use super::syntax::{
    REACH, after, head, is_bare_byte, is_quote, leading, next_line, offset_of, quoted, rest_of_line, skip_blanks,
    start_of_line, tail, trailing, without_closing_marks,
};
use super::value::{
    has_brackets, is_evident_password, is_expression, is_generated, is_identifier, is_made_up, is_noise, is_placeholder,
};
use super::words::EVERYDAY;
use super::{Found, Kind, token};

/// How many bytes may stand between a name and its value.
const FARTHEST: usize = 64;

/// How a word is tied to the name before it. The looser the tie, the more the word must look like a secret.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// The sentence says that the word is the value: `the password for the admin is …`, `パスワードは…`.
    Stated,
    /// Little but marks stands between them: `define('TOKEN', '…')`, `| token | … |`.
    Adjacent,
    /// Other words stand between them.
    Loose,
}

impl Tie {
    fn after_gap(self, gap: &str, name: &Name) -> Tie {
        let is_in_sentence = !name.text.is_ascii() || (name.after.starts_with([' ', '(']) && !name.text.contains('_'));
        let starts_next_argument = gap.starts_with(", ") && !gap.contains(['"', '\'']);
        if gap.trim_end_matches([' ', '、', '「', '『', '`', '"', '\u{3000}']).ends_with(['は', 'が', 'を']) {
            Tie::Stated
        } else if is_in_sentence && self != Tie::Stated && gap.contains([':', '=', '→']) {
            Tie::Adjacent
        } else if starts_next_argument || gap.contains(char::is_alphabetic) {
            Tie::Loose
        } else {
            self
        }
    }

    fn after_word(self, word: &str) -> Tie {
        match word {
            "is" | "was" | "to" | "now" => Tie::Stated,
            "or" | "use" => Tie::Adjacent,
            "be" | "using" | "as" | "value" | "default" if self != Tie::Loose => Tie::Adjacent,
            _ => Tie::Loose,
        }
    }
}

/// The first word after `name` that looks like its value.
pub fn value_after<'t>(name: &Name<'t>) -> Option<&'t str> {
    let mut rest = name.after;
    let is_followed_by_field = rest.starts_with('.') && !rest.starts_with(". ");
    if is_followed_by_field || rest.starts_with([';', '?', '@']) {
        return None;
    }
    let mut tie = Tie::Adjacent;
    while offset_of(name.after, rest) <= FARTHEST {
        let gap = gap_before_word(rest);
        if gap.contains(['\n', '。']) {
            return if introduces_next_line(name, gap, tie) { value_on_next_line(name, rest) } else { None };
        }
        tie = tie.after_gap(gap, name);
        let is_stated = tie == Tie::Stated || gap.starts_with("は「");
        if is_stated && let Some(phrase) = stated_in_quotes(name, rest, gap) {
            return Some(phrase);
        }
        let word = word_at(&rest[gap.len()..]);
        if is_secret(name, word, tie) {
            return Some(word);
        }
        // What follows `commit` or `id` is no secret, and a long word is the value of something else.
        if word.is_empty() || word.len() > 40 || name::is_harmless(word) {
            return None;
        }
        tie = tie.after_word(word);
        rest = after(rest, word);
    }
    None
}

/// The value in `use … as the password`, `… is the admin token` and `… がパスワードです`.
pub fn value_before<'t>(name: &Name<'t>) -> Option<&'t str> {
    const LINKS: [&str; 5] = [" is the ", " is my ", " as the ", " as my ", " for the "];
    if name.promise == Promise::Vague || name.before.ends_with(|c: char| c.is_ascii() && c != ' ') {
        return None;
    }
    let line = start_of_line(name.before);
    let near = tail(line, 24);
    let subject = match line.strip_suffix(['が', 'を']) {
        Some(subject) => subject,
        None => &line[..offset_of(line, near) + LINKS.iter().find_map(|link| near.rfind(link))?],
    };
    let word = trailing(subject.trim_end().trim_end_matches(is_quote), is_bare_byte);
    let is_password = name.is_surely_password() && is_evident_password(word) && !word.contains(['.', '_', ':']);
    if is_password || is_noise(word, 10) { Some(word) } else { None }
}

/// The blanks, marks and Japanese text before the next word of ASCII letters or digits.
fn gap_before_word(text: &str) -> &str {
    let near = head(text, FARTHEST);
    &near[..near.bytes().position(|byte| byte.is_ascii_alphanumeric()).unwrap_or(near.len())]
}

fn word_at(text: &str) -> &str {
    let word = leading(head(text, REACH), |byte| is_bare_byte(byte) && !b"<>|(),".contains(&byte));
    let word = without_closing_marks(word).trim_end_matches(['*', '?']);
    // In `name=value` the name is a word of its own.
    match word.split_once('=') {
        Some((name, value)) if !value.trim_matches('=').is_empty() || is_identifier(name) => name,
        _ => word,
    }
}

/// Whether the line ends as `Here is the token:` does, or is a heading.
fn introduces_next_line(name: &Name, gap: &str, tie: Tie) -> bool {
    let ending = rest_of_line(gap).trim_end();
    if ending.is_empty() {
        let ends_line = name.after.starts_with(['\n', '\r']);
        return tie == Tie::Stated || (ends_line && !start_of_line(name.before).contains(char::is_lowercase));
    }
    let points_down =
        ending.ends_with([':', '=', 'は', '↓']) || ending.contains(['下', '次']) || ending.contains("これ");
    points_down && !ending.contains(')')
}

fn value_on_next_line<'t>(name: &Name<'t>, rest: &'t str) -> Option<&'t str> {
    let mut line = next_line(rest)?;
    if line.starts_with(['\n', '\r']) || line.starts_with("```") {
        line = next_line(line)?;
    }
    let word = word_at(after(line, gap_before_word(line)));
    let is_name = after(line, word).starts_with([':', '=', ',']);
    if !is_name && is_secret(name, word, Tie::Adjacent) { Some(word) } else { None }
}

/// The phrase in `the password is "open sesame"` and `パスワードは「さくら2026」`.
fn stated_in_quotes<'t>(name: &Name, rest: &'t str, gap: &str) -> Option<&'t str> {
    let phrase = quoted(&rest[gap.find(['"', '\'', '`', '「', '『', '“'])?..])?;
    if !name.is_surely_password() || !(4..=64).contains(&phrase.len()) || phrase.starts_with([' ', '.', '-']) {
        return None;
    }
    let is_name = is_identifier(phrase) && phrase.contains(|c: char| c == '_' || c.is_ascii_uppercase());
    let is_term = EVERYDAY.has(phrase) || (!phrase.is_ascii() && !is_made_up(phrase));
    if is_name || is_term || is_placeholder(phrase) || is_expression(phrase) { None } else { Some(phrase) }
}

fn is_secret(name: &Name, word: &str, tie: Tie) -> bool {
    if word.len() < 4 || has_brackets(word) || after(name.after, word).starts_with('(') {
        return false;
    }
    let fits_name = match name.promise {
        Promise::Password if name.is_surely_password() => is_password(name, word, tie),
        Promise::Pin => tie == Tie::Stated && name.is_upper_case() && word.len() <= 8 && is_number(word),
        _ if tie == Tie::Loose => is_noise(word, 16),
        Promise::Password | Promise::Token => is_noise(word, 10) || is_generated(word, 16),
        Promise::Vague => {
            let may_be_id = is_uuid(word) || (is_hexadecimal(word) && word.len() == 40);
            is_noise(word, if name.is_bare_key() { 16 } else { 10 }) || (is_generated(word, 24) && !may_be_id)
        }
    };
    fits_name && !is_placeholder(word) && !is_expression(word) && !token::is_id(word)
}

fn is_password(name: &Name, word: &str, tie: Tie) -> bool {
    match tie {
        Tie::Loose => is_noise(word, 10),
        Tie::Adjacent => is_evident_password(word) || (word.len() >= 16 && !word.contains('-') && is_chosen_word(word)),
        Tie::Stated => is_generated(word, 8) || is_made_up(word) || is_number(word) || is_stated_word(name, word),
    }
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a plain word is the password, as in `the password is swordfish.` and `パスワードはsakuraです`.
fn is_stated_word(name: &Name, word: &str) -> bool {
    let rest = skip_blanks(after(name.after, word));
    if ["です", "だよ", "に変更", "に設定"].iter().any(|ending| rest.starts_with(ending)) {
        return true;
    }
    let is_verb = name.after[..offset_of(name.after, word)].ends_with("to ");
    let ends_sentence = rest.is_empty() || rest.starts_with(['\n', '\r', '.', ',', '"']);
    let shortest = if ends_sentence && !is_verb { 8 } else { 16 };
    word.len() >= shortest && is_chosen_word(word)
}

/// Whether `word` is in lower case and does not describe a password, as `incorrect` and `encrypted` do.
fn is_chosen_word(word: &str) -> bool {
    const ENDINGS: [&str; 12] = ["ed", "ing", "ly", "ble", "ive", "al", "ous", "ent", "ant", "ary", "ful", "less"];
    let is_adjective = word.split('-').any(|part| ENDINGS.iter().any(|ending| part.ends_with(ending)));
    word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') && !is_adjective && !EVERYDAY.has(word)
}

/// The password in `login("bob", "…")`, `login: bob / …` and `creds are bob:…`. `from` is the end of the first word.
pub fn password_after_user(text: &str, from: usize) -> Option<Found> {
    const MOST_WORDS: usize = 4;
    let mut rest = &text[from..];
    if rest.starts_with(|c: char| c.is_ascii() && !"(:= ".contains(c)) {
        return None;
    }
    for index in 0..MOST_WORDS {
        let gap = gap_before_word(rest);
        let word = word_at(&rest[gap.len()..]);
        if gap.contains('\n') || word.is_empty() {
            return None;
        }
        rest = after(rest, word);
        let follows_user = index > 0 && matches!(gap.trim(), "/" | "\", \"" | "', '" | "\",\"" | "','");
        let password = match word.split_once(':') {
            Some((user, password)) if is_identifier(user) && !password.contains([':', '.']) => password,
            _ if follows_user => word,
            _ => continue,
        };

        let is_address = password.contains('@') && password.contains('.');
        if is_evident_password(password) && !is_hexadecimal(password) && !is_address {
            return Some(Found::of(Kind::Password, text, password));
        }
    }
    None
}
