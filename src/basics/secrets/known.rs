//! Secrets that were recognised in one place, and are then found wherever they recur.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};

use super::cut::CutValues;
use super::syntax::{REACH, leading, start_of_line, tail, trailing};
use super::value::{is_example, is_generated};
use super::words::{self, EVERYDAY};
use super::{Found, Kind, Secret, personal};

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
    kind: Kind,
    /// How many bytes at its start are only there to tell the secret from an ordinary word.
    lead: usize,
    fit: Fit,
}

/// How a phrase must fit into the text around it.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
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

    /// Notes the user name in `path`. A name with a space or a hyphen has no visible end elsewhere.
    pub fn learn_path(&mut self, path: &str) {
        self.user_names.extend(personal::user_name(path).map(str::to_owned));
        self.folders.extend(path.split(['/', '\\']).map(str::to_ascii_lowercase));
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
        let wholes = self
            .phrases
            .iter()
            .filter(|(text, phrase)| phrase.lead == 0 && phrase.fit != Fit::Piece && !is_example(text));
        let cut_values = CutValues::new(wholes.map(|(text, phrase)| (text.as_str(), phrase.kind)));
        Recurrences { search, cut_values, phrases: self.phrases.into_values().collect(), user_names: self.user_names }
    }

    fn add_phrases(&mut self, secret: &Secret) {
        let Secret { kind, value, lead, .. } = secret;
        let phrase = |fit| Phrase { kind: *kind, lead: 0, fit };
        if self.is_ordinary(value) {
            if !lead.is_empty() {
                self.phrases.insert(format!("{lead}{value}"), Phrase { lead: lead.len(), ..phrase(Fit::Alone) });
            }
            return;
        }
        if value.len() <= REACH {
            let whole = phrase(if is_generated(value, 10) { Fit::Anywhere } else { Fit::Alone });
            for spelling in
                [value.clone(), value.split_whitespace().collect::<Vec<_>>().join(" "), percent_encoded(value)]
            {
                self.phrases.insert(spelling, whole);
            }
        }
        // The lines of a key and the cookies of a header also recur one by one.
        for part in value.split(|c: char| !c.is_ascii_graphic() || "\"';".contains(c)) {
            if part.len() >= 2 * PIECE && is_generated(part, PIECE) {
                self.phrases.extend(pieces(part).into_iter().map(|piece| (piece.to_owned(), phrase(Fit::Piece))));
            } else if is_generated(part, 16) {
                self.phrases.insert(part.to_owned(), phrase(Fit::Anywhere));
            }
        }
    }

    /// Whether `value` would also be found where it is no secret.
    fn is_ordinary(&self, value: &str) -> bool {
        let is_stock_word = words::split(value).count() == 1 && value.len() <= 10 && is_example(value);
        value.trim().len() < SHORTEST_VALUE
            || is_stock_word
            || EVERYDAY.has(value)
            || self.folders.contains(&value.to_ascii_lowercase())
    }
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
            if phrase.fit == Fit::Alone && (starts_inside_word || text[span.end..].starts_with(is_alphanumeric)) {
                from = span.end;
                continue;
            }
            if phrase.fit == Fit::Piece {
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
