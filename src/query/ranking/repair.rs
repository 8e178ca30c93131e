//! A second try for a word that no document has. It may be unfinished, mistyped, or two words.
//!
//! It may also be a real word about something that never happened, and there is no dictionary to tell. So only
//! those slips are forgiven that seldom turn one real word into another.

use std::cmp::Reverse;

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;

use super::document::Document;
use super::hits::{self, TermHit};
use super::query::Query;
use super::term::Term;
use crate::basics::words::{self, Script};

/// In a shorter word, a slip cannot be told from another word.
const SHORTEST_MISTYPED: usize = 4;
/// Between stems this long, a wrong or extra letter is forgiven too. Below it, `stripe` would find `strip`.
const SHORTEST_WITH_WRONG_LETTER: usize = 6;
const SHORTEST_WITH_TWO_SLIPS: usize = 10;
const SHORTEST_HALF: usize = 3;
/// The halves of a compound are parted by at most this many bytes: a space, a hyphen or `の`.
const WIDEST_JOINT: usize = 3;
/// Each repair reads all the text, so a pasted paragraph gets only so many.
const MOST_REPAIRS: usize = 4;
/// Anything longer is an id or a key, in which there is nothing to repair.
const LONGEST_REPAIRED: usize = 30;

/// A word that no session has, and what was looked for in its place.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RepairedWord {
    pub typed: String,
    pub taken_as: String,
}

/// Replaces the terms of the words that `hits` lacks with guesses, where there are any.
pub fn absent_words(query: &mut Query, documents: &[Document], hits: &[Vec<TermHit>]) -> Vec<RepairedWord> {
    let present = hits::terms_present(query.terms.len(), hits.iter().flatten());
    let absent: Vec<usize> = (0..query.words.len()).filter(|&word| !query.words[word].is_in(&present)).collect();
    let mut corrections = Vec::new();
    for index in absent.into_iter().take(MOST_REPAIRS) {
        let word = &query.words[index];
        let (term, script, length) = (word.terms[0], word.script, word.text.chars().count());
        let is_spelled =
            matches!(script, Script::Alphabet | Script::Katakana) && word.text.chars().all(char::is_alphabetic);
        // A word with relatives is a real word, which these documents happen to lack.
        if !is_spelled || length > LONGEST_REPAIRED || query.terms[term].has_relatives() {
            continue;
        }
        if length < SHORTEST_MISTYPED {
            if index == query.words.len() - 1 {
                query.terms[term].allow_as_beginning();
            }
            continue;
        }
        let typed = word.typed.clone();
        let taken_as = if let Some(meant) = nearest_word(&word.text, script, documents) {
            query.terms[term] = Term::guessed(&meant, script);
            meant
        } else if let Some([first, second]) = halves(&word.text, script, documents) {
            query.terms[term] = Term::guessed(&first, script);
            let added = query.add_term(Term::guessed(&second, script));
            query.words[index].terms.push(added);
            format!("{first} {second}")
        } else {
            continue;
        };
        corrections.push(RepairedWord { typed, taken_as });
    }
    corrections
}

/// Of the words that `typed` could be a slip for, the nearest, and then the one in most documents.
fn nearest_word(typed: &str, script: Script, documents: &[Document]) -> Option<String> {
    let in_each = documents.par_iter().flat_map_iter(|document| similar_words(typed, script, document));
    let mut candidates: Vec<String> = in_each.collect();
    candidates.sort_unstable();
    let believable = candidates.chunk_by(|a, b| a == b).filter_map(|in_documents| {
        Some((slips_between(typed, &in_documents[0])?, Reverse(in_documents.len()), &in_documents[0]))
    });
    believable.min().map(|(_, _, word)| word.clone())
}

/// The words of `document` that begin with the same letter as `typed` and are about as long.
fn similar_words(typed: &str, script: Script, document: &Document) -> HashSet<String> {
    let mut words = HashSet::default();
    let Some(first) = typed.chars().next() else { return words };
    let lengths = typed.len().saturating_sub(3 * first.len_utf8())..=typed.len() + 3 * first.len_utf8();
    let letters = letter_set(typed);
    let first_byte = typed.as_bytes()[0];
    for passage in document.passages.iter().filter(|passage| !passage.kind.is_from_a_shell()) {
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
    let slips = strsim::osa_distance(typed, word);
    let length = typed.chars().count();
    let is_long = |word: &str| words::stem(word).chars().count() >= SHORTEST_WITH_WRONG_LETTER;
    let is_believable = match slips {
        1 if is_long(typed) && is_long(word) => true,
        // A letter was dropped or doubled, or two were swapped.
        1 => word.chars().count() > length || letter_set(typed) == letter_set(word),
        2 => length >= SHORTEST_WITH_TWO_SLIPS && letter_set(typed) == letter_set(word),
        _ => false,
    };
    is_believable.then_some(slips)
}

/// Splits `typed` into the two words that most documents have side by side: `レビューコメント`, `lockfile`.
fn halves(typed: &str, script: Script, documents: &[Document]) -> Option<[String; 2]> {
    let cuts: Vec<usize> = typed.char_indices().map(|(offset, _)| offset).collect();
    let cuts = cuts.get(SHORTEST_HALF..(cuts.len() + 1).saturating_sub(SHORTEST_HALF))?;
    let splits: Vec<[&str; 2]> = cuts.iter().map(|&cut| [&typed[..cut], &typed[cut..]]).collect();
    // The halves of split `n` are the terms `2n` and `2n + 1`.
    let terms: Vec<Term> = splits.iter().flatten().map(|half| Term::guessed_exactly(half, script)).collect();
    let mut having = vec![0; splits.len()];
    for hits in hits::in_each(documents, &terms) {
        let mut found = HashSet::default();
        for (index, first) in hits.iter().enumerate().filter(|(_, hit)| hit.term() % 2 == 0) {
            let is_joined = |next: &&TermHit| {
                next.shares_a_passage(first) && next.range().start <= first.range().end + WIDEST_JOINT
            };
            if hits[index..].iter().take_while(is_joined).any(|next| next.term() == first.term() + 1) {
                found.insert(first.term() / 2);
            }
        }
        found.into_iter().for_each(|split| having[split] += 1);
    }
    let best = (0..splits.len()).filter(|&split| having[split] > 0).max_by_key(|&split| having[split])?;
    Some(splits[best].map(String::from))
}
