//! One thing to look for, with all the ways in which a text may write it.

use std::ops::Range;

use foldhash::HashMap;
use memchr::memmem::Finder;

use super::{related, weights};
use crate::basics::words::{self, Script};

/// From this many letters, a word also matches those that it begins: `config`, `configuration`.
const SHORTEST_BEGINNING: usize = 4;
/// Shorter katakana turns up by chance inside other words, as `ログ` does in `プログラム`.
const SHORTEST_KATAKANA_PART: usize = 4;
/// No English ending is longer than this, in bytes.
const LONGEST_ENDING: usize = 9;

/// How close what a text says is to what was typed, the closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// The word itself, in any inflection.
    Same,
    /// A longer word that holds it.
    Part,
    /// Another word for the same thing.
    Related,
}

impl Likeness {
    pub fn weight(self) -> f64 {
        match self {
            Likeness::Same => 1.0,
            Likeness::Part => weights::PART_OF_A_WORD,
            Likeness::Related => weights::RELATED_WORD,
        }
    }
}

/// A word of the query, or a pair of its kanji.
#[derive(Clone)]
pub struct Term {
    /// The first is the one that was typed.
    spellings: Vec<Spelling>,
    /// How much it says of the subject, beside other terms that are as rare.
    pub weight: f64,
    /// Whether it stands for a word that no document has as it was typed.
    pub is_a_guess: bool,
}

impl Term {
    pub fn new(text: &str, script: Script) -> Term {
        let mut typed = Spelling::new(text, script, Likeness::Same);
        typed.may_be_a_part |= script != Script::Alphabet || text.chars().count() >= SHORTEST_BEGINNING;
        // 201 is not the start of 2016. A long number may be that of a hash.
        typed.may_be_a_part &= text.len() > 6 || !text.chars().all(|c| c.is_ascii_digit() || c == '.');
        let related = related::to(&typed.stem);
        let is_lone_kanji = script == Script::Kanji && text.chars().count() == 1;
        let weight = if is_lone_kanji { weights::LONE_KANJI } else { 1.0 };
        let mut term = Term { spellings: vec![typed], weight, is_a_guess: false };
        // `utf8` is also written `utf-8`, and `v1.2` is `1.2`.
        let letters = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = &text[letters.len()..];
        if !letters.is_empty() && !number.is_empty() && letters.chars().all(|c| c.is_ascii_alphabetic()) {
            term.also_spelled(&format!("{letters}-{number}"));
            term.also_spelled(&format!("{letters} {number}"));
            term.also_spelled(&format!("{letters} #{number}"));
            if letters == "v" && number.contains('.') {
                term.also_spelled(number);
            }
        }
        for word in related {
            term.spellings.push(Spelling::new(word, Script::of_word(word), Likeness::Related));
        }
        term
    }

    pub fn guessed(text: &str, script: Script) -> Term {
        Term { is_a_guess: true, ..Term::new(text, script) }
    }

    /// A guess at the whole word and its inflections alone.
    pub fn guessed_exactly(text: &str, script: Script) -> Term {
        Term { spellings: vec![Spelling::new(text, script, Likeness::Same)], weight: 1.0, is_a_guess: true }
    }

    /// The spellings to look for. Text from a shell is remembered as it stood, so there they are only what was typed.
    pub fn spellings(&self, in_shell: bool) -> impl Iterator<Item = &Spelling> {
        let is_as_typed = |spelling: &Spelling| !self.is_a_guess && spelling.likeness != Likeness::Related;
        self.spellings.iter().filter(move |spelling| !in_shell || is_as_typed(spelling))
    }

    pub fn has_relatives(&self) -> bool {
        self.spellings.iter().any(|spelling| spelling.likeness == Likeness::Related)
    }

    pub fn also_spelled(&mut self, text: &str) {
        self.spellings.push(Spelling::new(text, Script::of_word(text), Likeness::Same));
    }

    /// Lets even a short word match those that it begins, as it must while it is being typed.
    pub fn allow_as_beginning(&mut self) {
        self.spellings[0].may_be_a_part = true;
        self.is_a_guess = true;
    }

    pub fn is_same_as(&self, other: &Term) -> bool {
        self.spellings[0].stem == other.spellings[0].stem
    }
}

/// The stems of the words met so far. Stemming is slow, and texts repeat their words.
pub type Stems = HashMap<String, String>;

/// One way to write a term, with its inflections.
#[derive(Clone)]
pub struct Spelling {
    text: String,
    stem: String,
    script: Script,
    likeness: Likeness,
    /// Whether it also counts, for less, as a part of a longer word.
    may_be_a_part: bool,
    /// Finds, in lower-case text, the letters with which every inflection begins.
    pub finder: Finder<'static>,
}

/// Where a spelling was found, and how closely.
type WordMatch = (Range<usize>, Likeness);

impl Spelling {
    fn new(text: &str, script: Script, likeness: Likeness) -> Spelling {
        let stem = words::stem(text);
        let finder = Finder::new(shared_beginning(text, &stem)).into_owned();
        Spelling { text: text.to_owned(), stem, script, likeness, may_be_a_part: false, finder }
    }

    /// Judges what the finder found at `start` of `text`.
    pub fn match_at(&self, text: &str, start: usize, stems: &mut Stems) -> Option<WordMatch> {
        let end = start + self.finder.needle().len();
        match self.script {
            Script::Alphabet => self.word_at(text, start, stems),
            Script::Katakana => {
                let end = if text[end..].starts_with('ー') { end + 'ー'.len_utf8() } else { end };
                self.run_at(text, start..end, SHORTEST_KATAKANA_PART)
            }
            Script::Kanji | Script::Hangul => self.run_at(text, start..end, 2),
            Script::Hiragana | Script::Separator => Some((start..end, self.likeness)),
        }
    }

    /// A Japanese or Korean word counts in full if it stands alone, or has at least `telling` characters.
    fn run_at(&self, text: &str, range: Range<usize>, telling: usize) -> Option<WordMatch> {
        let continues = |c: char| Script::of(c) == self.script;
        let stands_alone = !text[..range.start].ends_with(continues) && !text[range.end..].starts_with(continues);
        if stands_alone || self.text.chars().count() >= telling {
            return Some((range, self.likeness));
        }
        self.may_be_a_part.then_some((range, Likeness::Part))
    }

    /// Tries each place where a word could end, so that both `git` and `github` find `GitHub`.
    fn word_at(&self, text: &str, start: usize, stems: &mut Stems) -> Option<WordMatch> {
        if !words::is_edge(text, start) {
            return None;
        }
        let found_end = start + self.finder.needle().len();
        let typed_end = start + self.text.len();
        let is_as_typed = text.get(start..typed_end).is_some_and(|found| found.eq_ignore_ascii_case(&self.text));
        if is_as_typed && words::is_edge(text, typed_end) {
            return Some((start..typed_end, self.likeness));
        }
        for end in found_end..=text.len().min(typed_end + LONGEST_ENDING) {
            if !text.is_char_boundary(end) || !words::is_edge(text, end) {
                continue;
            }
            if self.is_inflected_as(&text[start..end], stems) {
                return Some((start..end, self.likeness));
            }
            if end >= typed_end || !text[end..].starts_with(char::is_alphanumeric) {
                break;
            }
        }
        (is_as_typed && self.may_be_a_part).then_some((start..typed_end, Likeness::Part))
    }

    fn is_inflected_as(&self, word: &str, stems: &mut Stems) -> bool {
        if let Some(stem) = stems.get(word) {
            return *stem == self.stem;
        }
        *stems.entry(word.to_owned()).or_insert(words::stem(&word.to_ascii_lowercase())) == self.stem
    }
}

/// A stem may end in a letter that some inflections lack: `retri` for `retry`, `hope` for `hoping`.
fn shared_beginning<'t>(text: &'t str, stem: &str) -> &'t str {
    let shared = text.chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
    let beginning = &text[..shared];
    if beginning.len() > 2 && beginning.len() == stem.len() {
        return beginning.strip_suffix(['e', 'i']).unwrap_or(beginning);
    }
    if beginning.is_empty() { text } else { beginning }
}
