//! Secrets that were recognised in one place, and are then found wherever they recur.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};

use super::cut::CutValues;
use super::randomness::is_random;
use super::syntax::{REACH, bare, leading, start_of_line, tail, trailing};
use super::value::{is_example, is_generated, is_password_like};
use super::words::{self, EVERYDAY, NOT_A_VALUE, STOCK};
use super::{Found, Secret, SecretKind, personal};

/// A long value is also learnt in pieces of this many bytes, so that a part of it is found in a snippet.
const PIECE: usize = 24;
/// A shorter value turns up by chance.
const SHORTEST_VALUE: usize = 6;
/// How many bytes before an ordinary word are learnt with it.
const LEAD: usize = 12;

/// What has been learnt from the sessions whose words are about to be shown. A [`super::Masker`] is made from it.
#[derive(Default)]
pub struct Known {
    phrases: BTreeMap<String, Phrase>,
    user_names: BTreeSet<String>,
    /// The folders that the sessions ran in. A password that is also the project's name is an ordinary word.
    folders: BTreeSet<String>,
    secrets: Vec<Secret>,
}

/// How to mask a text that was learnt.
#[derive(Clone, Copy)]
struct Phrase {
    kind: SecretKind,
    /// How many bytes at its start are only there to tell the secret from an ordinary word.
    lead: usize,
    fit: ValueFit,
}

/// How a phrase must fit into the text around it.
#[derive(Clone, Copy, PartialEq)]
enum ValueFit {
    /// It is so unlikely that it is the secret wherever it stands.
    Anywhere,
    /// It may be a part of an innocent word, so it must stand by itself.
    Alone,
    /// It is a piece of a long value, so the letters that touch it are secret too.
    Piece,
}

/// The end of `before` that is learnt with a secret that follows it.
pub fn lead(before: &str) -> &str {
    tail(start_of_line(before), LEAD).rsplit(['\t', '→']).next().unwrap_or_default().trim_start()
}

impl Known {
    pub fn learn_secrets(&mut self, secrets: Vec<Secret>) {
        self.secrets.extend(secrets);
    }

    /// Notes the user name in `path`, and the names of its folders.
    pub fn learn_path(&mut self, path: &str) {
        self.folders.extend(path.split(['/', '\\']).map(str::to_ascii_lowercase));
        let Some((name, is_surely_home)) = personal::user_name(path) else { return };
        self.user_names.insert(name.to_owned());
        let is_ordinary = is_common(name) || name.len() < 3 || name.chars().count() < 2;
        if is_surely_home && !is_ordinary {
            let capitalised = name.char_indices().map(|(at, c)| if at == 0 { c.to_ascii_uppercase() } else { c });
            for spelling in [name.to_owned(), name.to_lowercase(), name.to_uppercase(), capitalised.collect()] {
                self.phrases.insert(spelling, Phrase { kind: SecretKind::UserName, lead: 0, fit: ValueFit::Alone });
            }
        }
    }

    pub(super) fn compile(mut self) -> Recurrences {
        for secret in std::mem::take(&mut self.secrets) {
            self.add_phrases(&secret);
        }
        // This kind of automaton is built in time and memory that are linear in the phrases.
        let search = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .build(self.phrases.keys())
            .expect("the secrets of some sessions fit in an automaton");
        let wholes = self.phrases.iter().filter(|(text, phrase)| {
            phrase.lead == 0
                && phrase.fit != ValueFit::Piece
                && phrase.kind != SecretKind::UserName
                && !is_example(text)
        });
        let cut_values = CutValues::new(wholes.map(|(text, phrase)| (text.as_str(), phrase.kind)));
        Recurrences { search, cut_values, phrases: self.phrases.into_values().collect(), user_names: self.user_names }
    }

    fn add_phrases(&mut self, secret: &Secret) {
        let Secret { kind, value, lead, .. } = secret;
        let phrase = |fit| Phrase { kind: *kind, lead: 0, fit };
        if self.is_ordinary(secret) {
            if !lead.is_empty() {
                self.phrases.insert(format!("{lead}{value}"), Phrase { lead: lead.len(), ..phrase(ValueFit::Alone) });
            }
            return;
        }
        if value.len() <= REACH {
            let whole = phrase(if is_generated(value, 10) { ValueFit::Anywhere } else { ValueFit::Alone });
            for spelling in
                [value.clone(), value.split_whitespace().collect::<Vec<_>>().join(" "), percent_encoded(value)]
            {
                self.phrases.insert(spelling, whole);
            }
        }
        // The lines of a key and the cookies of a header also recur one by one.
        for part in value.split(|c: char| !c.is_ascii_graphic() || "\"';".contains(c)) {
            if part.len() >= 2 * PIECE && is_generated(part, PIECE) {
                self.phrases.extend(pieces(part).into_iter().map(|piece| (piece.to_owned(), phrase(ValueFit::Piece))));
            } else if is_generated(part, 16) {
                self.phrases.insert(part.to_owned(), phrase(ValueFit::Anywhere));
            } else if is_password_like(part) {
                self.phrases.insert(part.to_owned(), phrase(ValueFit::Alone));
            }
        }
    }

    /// Whether the value of `secret` would also be found where it is no secret.
    fn is_ordinary(&self, Secret { kind, value, .. }: &Secret) -> bool {
        // No service issues a word or two as a token. It is a placeholder, such as `local-proxy`.
        let is_words =
            value.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte)) && !is_random(value);
        let is_placeholder =
            *kind == SecretKind::Token && is_words && value.len() <= 16 && words::split(value).count() <= 2;
        let is_project = self.folders.contains(&value.to_ascii_lowercase());
        value.trim().len() < SHORTEST_VALUE || is_common(value) || is_placeholder || is_project
    }
}

/// Whether `name` is one or two words that any session may use: `admin`, `ec2-user`, `local-dev`.
fn is_common(name: &str) -> bool {
    let is_listed = |word: &str| STOCK.has(word) || EVERYDAY.has(word) || NOT_A_VALUE.has(word);
    let is_stock_word = words::split(name).count() == 1 && name.len() <= 10 && is_example(name);
    is_stock_word || (name.split(['-', '_']).count() <= 2 && name.split(['-', '_']).all(is_listed))
}

/// Pieces that together cover `part`, which is ASCII. Those that could be part of something else are left out.
fn pieces(part: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for start in (0..part.len()).step_by(PIECE) {
        let end = part.len().min(start + PIECE);
        let piece = &part[end.saturating_sub(PIECE)..end];
        if !piece.contains("AAAAAA") {
            pieces.push(piece);
        }
    }
    pieces
}

/// `value` as it is written in a URL.
fn percent_encoded(value: &str) -> String {
    let mut encoded = String::new();
    for byte in value.bytes() {
        if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) {
            encoded.push(char::from(byte));
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}

/// A search for all that is [`Known`], in one pass however many values there are.
pub(super) struct Recurrences {
    search: AhoCorasick,
    /// In the order of the search's patterns.
    phrases: Vec<Phrase>,
    cut_values: CutValues,
    pub user_names: BTreeSet<String>,
}

impl Recurrences {
    pub fn find(&self, text: &str) -> Vec<Found> {
        let mut found: Vec<Found> = Vec::new();
        if self.phrases.is_empty() {
            return found;
        }
        let is_word_byte = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-');
        let mut from = 0;
        while let Some(hit) = self.search.find(Input::new(text).range(from..)) {
            let phrase = self.phrases[hit.pattern()];
            let mut span = hit.start() + phrase.lead..hit.end();
            let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
            let starts_inside_word = phrase.lead == 0 && text[..span.start].ends_with(is_alphanumeric);
            let is_inside_word = starts_inside_word || text[span.end..].starts_with(is_alphanumeric);
            // A report links to its pull requests, and with another owner the link would lead elsewhere.
            let is_link =
                phrase.kind == SecretKind::UserName && bare(&text[span.end..]).split('/').nth(2) == Some("pull");
            if phrase.fit == ValueFit::Alone && (is_inside_word || is_link) {
                from = span.end;
                continue;
            }
            if phrase.fit == ValueFit::Piece {
                span.start -= trailing(tail(&text[from..span.start], PIECE), is_word_byte).len();
                span.end += leading(&text[span.end..], is_word_byte).len();
            }
            from = span.end;
            found.push(Found::new(phrase.kind, span));
        }
        found.extend(self.cut_values.find(text));
        found
    }
}
