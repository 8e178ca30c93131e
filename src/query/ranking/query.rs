//! A query, split into the words that the person typed and the terms that are looked for.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::document::DocumentPassage;
use super::folding::{self, Unfolding};
use super::hits::{self, TermHit};
use super::term::Term;
use crate::basics::text::pattern;
use crate::basics::words::{self, Script};

/// Hiragana that stands alone is taken for a word, not for grammar, from this many characters.
const SHORTEST_HIRAGANA_WORD: usize = 2;
/// The start of an id names its document from this many characters. Fewer could be a word or a number.
const SHORTEST_ID: usize = 6;
/// Each term is a pass over all the text, so of a pasted page only the first words are looked for.
const MOST_WORDS: usize = 64;

/// A run of one script in the query.
pub struct QueryWord {
    /// As the person wrote it.
    pub typed: String,
    /// Folded and in lower case.
    pub text: String,
    pub script: Script,
    /// Indices into the query's terms. A run of kanji has one for each pair of neighbours.
    pub terms: Vec<usize>,
    /// Which of the query's space-separated chunks it is part of.
    chunk: usize,
}

/// A query, ready to be looked for. Case and quoting make no difference to it.
pub struct Query {
    pub(super) words: Vec<QueryWord>,
    /// In the order of the query, each once.
    pub(super) terms: Vec<Term>,
    chunks: Vec<String>,
}

impl Query {
    pub fn parse(typed: &str) -> Query {
        let chunks: Vec<String> = without_times(typed).split_whitespace().map(String::from).collect();
        let mut words = Vec::new();
        for (index, chunk) in chunks.iter().enumerate() {
            words.extend(words_of(chunk, index));
        }
        if words.iter().any(|word| says_something(word, &chunks)) {
            words.retain(|word| says_something(word, &chunks));
        }
        if words.is_empty() {
            // Nothing but symbols, such as `=>`. They are looked for as they are.
            for (index, chunk) in chunks.iter().enumerate() {
                words.push(QueryWord::new(chunk, chunk, Script::Separator, index));
            }
        }

        words.truncate(MOST_WORDS);

        let mut query = Query { words: Vec::new(), terms: Vec::new(), chunks };
        for mut word in words {
            word.terms = pieces(&word).into_iter().map(|piece| query.add_term(Term::new(piece, word.script))).collect();
            query.words.push(word);
        }
        query.join_neighbours();
        query
    }

    /// `passage` with only the lines that can matter to this query, if it is from a shell. Ranking gives the same
    /// with it as with the whole, and most output need not be held in memory. It is `None` if no line is left.
    pub fn narrow(&self, passage: DocumentPassage) -> Option<DocumentPassage> {
        if !passage.kind.is_from_a_shell() {
            return Some(passage);
        }
        let hits = hits::in_passages(std::slice::from_ref(&passage), &self.terms);
        let mut rest = hits.as_slice();
        let mut lone_hits = Vec::new();
        let mut kept = Vec::new();
        let mut line_end = 0;
        for (line, folded) in passage.text().split('\n').zip(passage.folded().split('\n')) {
            if rest.is_empty() {
                break;
            }
            line_end += folded.len() + 1;
            let in_line: &[TermHit];
            (in_line, rest) = rest.split_at(rest.partition_point(|hit| hit.range().start < line_end));
            match in_line {
                [] => continue,
                // A line with one hit is no better than the last such line.
                [hit] if lone_hits.contains(&(hit.term(), hit.likeness)) => continue,
                [hit] => lone_hits.push((hit.term(), hit.likeness)),
                _ => {}
            }
            kept.push(line);
        }
        if kept.is_empty() { None } else { Some(DocumentPassage::new(passage.kind, &kept.join("\n"))) }
    }

    /// Whether the query has `id`, which is in lower case, or the start of it.
    pub(super) fn names(&self, id: &str) -> bool {
        self.chunks.iter().any(|chunk| starts_the_id(chunk, id))
    }

    /// Returns the term's index, which is an earlier one if the query repeats itself.
    pub(super) fn add_term(&mut self, term: Term) -> usize {
        if let Some(index) = self.terms.iter().position(|known| known.is_same_as(&term)) {
            return index;
        }
        self.terms.push(term);
        self.terms.len() - 1
    }

    /// Lets `sub agent` find `subagent`.
    fn join_neighbours(&mut self) {
        for pair in self.words.windows(2) {
            if pair.iter().all(|word| word.script == Script::Alphabet && word.text.chars().all(char::is_alphabetic)) {
                let joined = format!("{}{}", pair[0].text, pair[1].text);
                for word in pair {
                    self.terms[word.terms[0]].also_spelled(&joined);
                }
            }
        }
    }

    /// What the document `id` lacks, given which terms it has. A chunk of which it has nothing is named
    /// whole, unless that is a Japanese sentence.
    pub(super) fn missing(&self, present: &[bool], id: &str) -> Vec<String> {
        let mut missing = Vec::new();
        for words in self.words.chunk_by(|a, b| a.chunk == b.chunk) {
            let absent: Vec<&QueryWord> = words.iter().filter(|word| !word.is_in(present)).collect();
            let chunk = &self.chunks[words[0].chunk];
            if starts_the_id(chunk, id) {
                continue;
            }
            let is_sentence = words.len() > 1 && chunk.chars().any(|c| Script::of(c) == Script::Hiragana);
            let names = if absent.len() == words.len() && !is_sentence {
                vec![chunk]
            } else {
                absent.iter().map(|word| &word.typed).collect()
            };
            for name in names {
                if !missing.contains(name) {
                    missing.push(name.clone());
                }
            }
        }
        missing
    }
}

impl QueryWord {
    fn new(typed: &str, folded: &str, script: Script, chunk: usize) -> QueryWord {
        QueryWord { typed: typed.to_owned(), text: folded.to_ascii_lowercase(), script, terms: Vec::new(), chunk }
    }

    /// Kanji count as present if each is in a pair that is: `自動で返信` has `自動返信`.
    pub fn is_in(&self, present: &[bool]) -> bool {
        let has: Vec<bool> = self.terms.iter().map(|&term| present[term]).collect();
        has[0] && has[has.len() - 1] && has.windows(2).all(|pair| pair[0] || pair[1])
    }
}

/// `typed` without the words that say when it was, unless it has no others. They were not said in the session.
fn without_times(typed: &str) -> Cow<'_, str> {
    static WHEN: LazyLock<Regex> = LazyLock::new(|| {
        let english = r"(?i-u:\b(?:yesterday|last (?:night|week|month|year)|the other day)\b)";
        pattern(&format!("{english}|(?:一?昨日|先々?[週月]|今[週月朝]|去年|昨年|以前|最近|先日|この前|この間)[のに]?"))
    });
    let rest = WHEN.replace_all(typed, " ");
    if rest.contains(char::is_alphanumeric) { rest } else { typed.into() }
}

/// An id may be pasted in quotes, as a reference with its line, or as the name of its file.
fn starts_the_id(chunk: &str, id: &str) -> bool {
    let mut candidates = chunk.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    candidates.any(|typed| {
        typed.len() >= SHORTEST_ID && id.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed))
    })
}

fn words_of(chunk: &str, index: usize) -> Vec<QueryWord> {
    let unfolding = Unfolding::of(chunk);
    let mut words: Vec<QueryWord> = Vec::new();
    let folded = folding::fold(chunk);
    let runs = words::split(&folded);
    for (position, run) in runs.iter().enumerate() {
        let typed = &chunk[unfolding.range(run.range())];
        let mut word = QueryWord::new(typed, run.text, run.script, index);
        // A lone kanji is mostly a verb, which reads badly without the start of its ending.
        if let Some(next) = runs.get(position + 1)
            && (run.script, next.script) == (Script::Kanji, Script::Hiragana)
            && next.start == run.range().end
            && word.text.chars().count() == 1
        {
            let ending = chunk[unfolding.range(next.range())].chars().take(1);
            word.typed.extend(ending.filter(|c| !"のをはがにでともへ".contains(*c)));
        }
        words.push(word);
    }
    words
}

fn says_something(word: &QueryWord, chunks: &[String]) -> bool {
    let stands_alone = word.typed == chunks[word.chunk] && word.text.chars().count() >= SHORTEST_HIRAGANA_WORD;
    (word.script != Script::Hiragana || stands_alone) && !words::is_filler(&word.text)
}

/// A name is looked for whole, since its case may have been typed in any way.
fn pieces(word: &QueryWord) -> Vec<&str> {
    let run = words::Word { text: &word.text, start: 0, script: word.script };
    if word.script == Script::Kanji { run.pieces() } else { vec![&word.text] }
}
