//! A second try for a word that no document has. It may be unfinished, mistyped, or two words.

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;

use super::document::Document;
use super::hits::{self, TermHit};
use super::terms::Term;
use super::wording::Wording;
use crate::basics::words::{self, Script};

/// In a shorter word, a slip cannot be told from another word.
const SHORTEST_MISTYPED: usize = 4;
/// With a stem this long, a wrong or extra letter is forgiven too. Below it, `loop` would find `look`.
const SHORTEST_WITH_WRONG_LETTER: usize = 6;
const SHORTEST_WITH_TWO_SLIPS: usize = 10;
const SHORTEST_HALF: usize = 3;
/// Each repair reads all the text, so a pasted paragraph gets only so many.
const MOST_REPAIRS: usize = 4;
/// Anything longer is an id or a key, in which there is nothing to repair.
const LONGEST_REPAIRED: usize = 30;

/// A word that no session has, and what was looked for in its place.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Correction {
    pub typed: String,
    pub taken_as: String,
}

/// What [`absent_words`] did to the wording.
#[derive(Default)]
pub struct Repairs {
    pub corrections: Vec<Correction>,
    /// Whether the terms must be looked for again.
    pub changed_terms: bool,
}

/// Changes the terms of the words that `hits` lacks.
pub fn absent_words(wording: &mut Wording, documents: &[Document], hits: &[Vec<TermHit>]) -> Repairs {
    let present = hits::terms_present(wording.terms.len(), hits.iter().flatten());
    let absent: Vec<usize> = (0..wording.words.len()).filter(|&word| !wording.words[word].is_in(&present)).collect();
    let mut repairs = Repairs::default();
    for index in absent.into_iter().take(MOST_REPAIRS) {
        let word = &wording.words[index];
        let (term, script, length) = (word.terms[0], word.script, word.text.chars().count());
        let is_spelled =
            matches!(script, Script::Alphabet | Script::Katakana) && word.text.chars().all(char::is_alphabetic);
        if !is_spelled || length > LONGEST_REPAIRED {
            continue;
        }
        if length < SHORTEST_MISTYPED {
            if index == wording.words.len() - 1 {
                wording.terms[term].allow_as_beginning();
                repairs.changed_terms = true;
            }
            continue;
        }
        // A word with relatives is a real word, which these documents happen to lack.
        if wording.terms[term].has_relatives() {
            continue;
        }
        let typed = word.typed.clone();
        let taken_as = if let Some(meant) = nearest_word(&word.text, script, documents) {
            wording.terms[term] = Term::new(&meant, script);
            meant
        } else if let Some([first, second]) = halves(&word.text, script, documents) {
            wording.terms[term] = Term::new(&first, script);
            let added = wording.add_term(Term::new(&second, script));
            wording.words[index].terms.push(added);
            format!("{first} {second}")
        } else {
            continue;
        };
        repairs.corrections.push(Correction { typed, taken_as });
        repairs.changed_terms = true;
    }
    repairs
}

/// Of the words that `typed` could be a slip for, the nearest, and then the one in most documents.
fn nearest_word(typed: &str, script: Script, documents: &[Document]) -> Option<String> {
    let in_each = documents.par_iter().flat_map_iter(|document| similar_words(typed, script, document));
    let mut candidates: Vec<String> = in_each.collect();
    candidates.sort_unstable();

    let mut best: Option<Candidate> = None;
    for repeats in candidates.chunk_by(|a, b| a == b) {
        let Some(slips) = slips_between(typed, &repeats[0]) else { continue };
        let candidate = Candidate { word: &repeats[0], slips, documents: repeats.len() };
        if best.as_ref().is_none_or(|best| candidate.is_likelier_than(best)) {
            best = Some(candidate);
        }
    }
    best.map(|best| best.word.to_owned())
}

/// A word that the person may have meant.
struct Candidate<'w> {
    word: &'w str,
    slips: usize,
    /// How many documents have it.
    documents: usize,
}

impl Candidate<'_> {
    fn is_likelier_than(&self, other: &Candidate) -> bool {
        self.slips < other.slips || (self.slips == other.slips && self.documents > other.documents)
    }
}

/// The words of `document` that begin with the same letter as `typed` and are about as long.
fn similar_words(typed: &str, script: Script, document: &Document) -> HashSet<String> {
    let mut words = HashSet::default();
    let Some(first) = typed.chars().next() else { return words };
    let lengths = typed.len().saturating_sub(3 * first.len_utf8())..=typed.len() + 3 * first.len_utf8();
    let letters = letter_set(typed);
    let first_byte = typed.as_bytes()[0];
    for passage in &document.passages {
        let text = passage.folded();
        for start in memchr::memchr2_iter(first_byte, first_byte.to_ascii_uppercase(), text.as_bytes()) {
            let Some(word) = word_from(text, start, first, script) else { continue };
            if lengths.contains(&word.len()) && (letters & !letter_set(word)).count_ones() <= 2 {
                words.insert(word.to_ascii_lowercase());
            }
        }
    }
    words
}

/// The word that begins at `start`, if one does and its first letter is `first`.
fn word_from(text: &str, start: usize, first: char, script: Script) -> Option<&str> {
    let rest = &text[start..];
    let belongs = |c: char| c.is_alphabetic() && Script::of(c) == script;
    let begins_here =
        if script == Script::Alphabet { words::is_edge(text, start) } else { !text[..start].ends_with(belongs) };
    if !begins_here || !rest.starts_with(|c: char| c.eq_ignore_ascii_case(&first)) {
        return None;
    }
    let length = rest.chars().take(2 * LONGEST_REPAIRED).take_while(|&c| belongs(c)).map(char::len_utf8).sum();
    Some(&rest[..length])
}

/// A bit for each letter, which rules out most words before the slow comparison.
fn letter_set(word: &str) -> u64 {
    word.chars().fold(0, |set, c| set | 1 << (c.to_ascii_lowercase() as u32 % 64))
}

/// How many slips turn `word` into `typed`, if they are few enough to believe.
fn slips_between(typed: &str, word: &str) -> Option<usize> {
    let length = typed.chars().count();
    let slips = strsim::osa_distance(typed, word);
    let stem = words::stem(typed);
    if stem.chars().count() < SHORTEST_WITH_WRONG_LETTER {
        let is_dropped_letter = word.chars().count() > length;
        let has_same_letters = letter_set(typed) == letter_set(word);
        return (slips == 1 && (is_dropped_letter || has_same_letters)).then_some(slips);
    }
    if slips == 1 {
        return Some(1);
    }
    let is_other_inflection = strsim::osa_distance(&stem, &words::stem(word)) <= 1;
    (is_other_inflection || (slips == 2 && length >= SHORTEST_WITH_TWO_SLIPS)).then_some(2)
}

/// Splits `typed` into the two words that most documents have together: `レビューコメント`, `lockfile`.
fn halves(typed: &str, script: Script, documents: &[Document]) -> Option<[String; 2]> {
    let cuts: Vec<usize> = typed.char_indices().map(|(offset, _)| offset).collect();
    let cuts = cuts.get(SHORTEST_HALF..(cuts.len() + 1).saturating_sub(SHORTEST_HALF))?;
    let splits: Vec<[&str; 2]> = cuts.iter().map(|&cut| [&typed[..cut], &typed[cut..]]).collect();
    let terms: Vec<Term> = splits.iter().flatten().map(|half| Term::exactly(half, script)).collect();
    let mut having = vec![0; splits.len()];
    for hits in hits::in_each(documents, &terms) {
        for (split, both) in hits::terms_present(terms.len(), &hits).chunks(2).enumerate() {
            having[split] += usize::from(both == [true, true]);
        }
    }
    let best = (0..splits.len()).filter(|&split| having[split] > 0).max_by_key(|&split| having[split])?;
    Some(splits[best].map(String::from))
}
