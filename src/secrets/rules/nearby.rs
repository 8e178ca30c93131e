//! A secret that stands a few words from its name: in a sentence, in a call, or on the next line.
//!
//! No syntax says which word is the value here, so it must look like a secret by itself.

use super::clues::Promise;
use super::name::{self, Name};
use super::randomness::{has_both_cases, is_hexadecimal, is_random, is_uuid};
use super::syntax::{
    after, bare, bare_before, head, is_quote, is_unspaced, next_line, offset_of, quoted, rest_of_line, skip_blanks,
    start_of_line, tail, without_closing_marks,
};
use super::token;
use super::value::{
    has_brackets, is_evident_password, is_expression, is_generated, is_identifier, is_label, is_made_up, is_noise,
    is_number, is_passphrase, is_password_like, is_placeholder,
};
use super::words::{EVERYDAY, WordList};

/// How many bytes may stand between a name and its value.
const FARTHEST: usize = 96;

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
        let states = gap.trim_end_matches(|c: char| !c.is_alphabetic()).ends_with(|c| "はがを是为為는은".contains(c));
        if states {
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
        static STATING: WordList = WordList::new("is was to now ist lautet es est é è är это");
        match word {
            _ if STATING.has(word) => Tie::Stated,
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
        let opens_quote = gap.starts_with("は「") || (tie == Tie::Stated && gap.trim_start().starts_with(is_quote));
        tie = tie.after_gap(gap, name);
        if (tie == Tie::Stated || opens_quote)
            && name.is_surely_password()
            && let Some(phrase) = stated_in_quotes(rest, gap).or_else(|| stated_without_quotes(rest, gap))
        {
            return Some(phrase);
        }
        if name.is_surely_password()
            && let Some(password) = drawn_password(&rest[gap.len()..])
        {
            return Some(password);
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
    if name.promise == Promise::Vague || name.before.ends_with(|c: char| c.is_ascii() && !" (".contains(c)) {
        return None;
    }
    let mut line = tail(start_of_line(name.before), FARTHEST);
    // The value is at most this many words back.
    for _ in 0..5 {
        line = line
            .trim_end_matches(|c: char| c.is_whitespace() || is_quote(c) || is_unspaced(c) || "(」、—←".contains(c));
        let word = bare_before(line);
        line = &line[..line.len() - word.len()];
        if (name.is_surely_password() && is_password_like(word))
            || (is_noise(word, 10) && !word.contains('=') && !token::is_id(word))
        {
            return Some(word);
        }
        if !word.chars().all(char::is_alphabetic) {
            break;
        }
    }
    None
}

/// The blanks, marks and Japanese text before the next word.
pub fn gap_before_word(text: &str) -> &str {
    let near = head(text, FARTHEST);
    let gap = &near[..near.find(|c: char| c.is_alphanumeric() && !is_unspaced(c)).unwrap_or(near.len())];
    // A password may start with a symbol, and a variable does.
    if gap.len() < near.len() { gap.trim_end_matches(['!', '$', '%', '&', '^']) } else { gap }
}

pub fn word_at(text: &str) -> &str {
    let word = bare(text).split(['<', '>', '|', '(', ')', ',']).next().unwrap_or_default();
    // Japanese at the end of a word is the sentence going on.
    let word = word.trim_end_matches(is_unspaced);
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
fn stated_in_quotes<'t>(rest: &'t str, gap: &str) -> Option<&'t str> {
    let phrase = quoted(&rest[gap.find(['"', '\'', '`', '「', '『', '“'])?..])?;
    if !(4..=64).contains(&phrase.len()) || phrase.starts_with([' ', '.', '-']) {
        return None;
    }
    let is_name = is_identifier(phrase) && phrase.contains(|c: char| c == '_' || c.is_ascii_uppercase());
    let is_term = EVERYDAY.has(phrase)
        || (!phrase.is_ascii() && !is_made_up(phrase) && (phrase.chars().count() < 7 || is_label(phrase)));
    if is_name || is_term || is_placeholder(phrase) || is_expression(phrase) { None } else { Some(phrase) }
}

/// The words in `the passphrase is otter maple lantern.` and the Japanese in `パスワードはさくら2026です`.
fn stated_without_quotes<'t>(rest: &'t str, gap: &str) -> Option<&'t str> {
    if let Some(start) = rest.strip_prefix('は').map(skip_blanks).filter(|start| start.starts_with(is_unspaced)) {
        let word = bare(start);
        let is_chosen = is_made_up(word) && !is_label(word) && !word.ends_with(is_unspaced);
        return Some(word).filter(|_| is_chosen && skip_blanks(after(start, word)).starts_with("です"));
    }
    let sentence = rest_of_line(&rest[gap.len()..]).split(['.', ',', '"', '(']).next()?;
    let phrase = sentence.split(" and ").next()?.trim_end();
    let is_chosen = phrase.split(' ').count() >= 4 && is_passphrase(phrase) && phrase.split(' ').all(is_chosen_word);
    if is_chosen { Some(phrase) } else { None }
}

/// A password that a service drew, and that is no single word: `k;Fq7ud(r2Xe` at the end of a line, `qzvb kwtn hxrp mjdl`.
fn drawn_password(text: &str) -> Option<&str> {
    let groups = head(text, "xxxx xxxx xxxx xxxx".len());
    if groups.split(' ').map(str::len).eq([4; 4]) && is_passphrase(groups) && is_random(groups) {
        return Some(groups);
    }
    let line = rest_of_line(text).split('"').next()?.trim_end();
    let is_one_word =
        (10..=40).contains(&line.len()) && !line.ends_with([';', ',', ')', '{', '}']) && bare(line) == line;
    Some(line)
        .filter(|_| is_one_word && has_brackets(line) && has_both_cases(line) && is_made_up(line) && is_random(line))
}

fn is_secret(name: &Name, word: &str, tie: Tie) -> bool {
    if word.len() < 4 || has_brackets(word) || after(name.after, word).starts_with('(') {
        return false;
    }
    let may_be_id = is_uuid(word) || (is_hexadecimal(word) && word.len() == 40);
    let fits_name = match (name.promise, tie) {
        (_, Tie::Stated) if name.is_surely_password() => {
            is_generated(word, 8) || is_made_up(word) || is_number(word) || is_stated_word(name, word)
        }
        (_, Tie::Adjacent) if name.is_surely_password() => {
            is_evident_password(word) || (word.len() >= 16 && !word.contains('-') && is_chosen_word(word))
        }
        (Promise::Password, Tie::Loose) => {
            is_noise(word, if name.is_surely_password() { 10 } else { 16 }) || is_password_like(word)
        }
        (Promise::Pin, _) => tie == Tie::Stated && name.is_upper_case() && word.len() <= 8 && is_number(word),
        (Promise::Token, Tie::Loose) => is_noise(word, 16) || (is_hexadecimal(word) && word.len() == 32),
        (Promise::Password | Promise::Token, _) => {
            is_noise(word, 10) || is_generated(word, 16) || is_password_like(word)
        }
        (Promise::Vague, Tie::Loose) => is_noise(word, 16),
        (Promise::Vague, _) => {
            let is_drawn =
                is_noise(word, if name.is_bare_key() { 16 } else { 10 }) || (is_generated(word, 24) && !may_be_id);
            is_drawn || ((tie == Tie::Stated || !name.is_bare_key()) && is_password_like(word))
        }
    };
    fits_name && !is_placeholder(word) && !is_expression(word) && !token::is_id(word)
}

/// Whether a plain word is the password, as in `the password is swordfish.` and `パスワードはsakuraです`.
fn is_stated_word(name: &Name, word: &str) -> bool {
    let rest = skip_blanks(after(name.after, word));
    if ["です", "だよ", "に変更", "に設定"].iter().any(|ending| rest.starts_with(ending)) {
        return true;
    }
    // Only English adjectives are known.
    let is_english = name.ends_with("password") || name.ends_with("passphrase");
    let is_verb = name.after[..offset_of(name.after, word)].ends_with("to ");
    let ends_sentence = rest.is_empty() || rest.starts_with(['\n', '\r', '.', ',', '"']);
    let shortest = if ends_sentence && !is_verb { 8 } else { 16 };
    is_english && word.len() >= shortest && is_chosen_word(word)
}

/// Whether `word` is in lower case and does not describe a password, as `incorrect` and `encrypted` do.
fn is_chosen_word(word: &str) -> bool {
    const ENDINGS: [&str; 12] = ["ed", "ing", "ly", "ble", "ive", "al", "ous", "ent", "ant", "ary", "ful", "less"];
    let is_adjective = word.split('-').any(|part| ENDINGS.iter().any(|ending| part.ends_with(ending)));
    word.chars().all(|c| c.is_lowercase() || c == '-') && !is_adjective && !EVERYDAY.has(word)
}
