//! Every number that decides the order of the documents, or whether the best one is a close match.
//!
//! They are round numbers, and a small change to one moves few results. Judge a change on queries that it was
//! not chosen on.

use super::document::PassageKind;

// What a hit is worth, beside one of the word itself.

/// A longer word that holds the word.
pub const PART_OF_A_WORD: f64 = 0.5;
/// Another word for the same thing.
pub const RELATED_WORD: f64 = 0.7;
/// A kanji that stands alone is mostly a verb as vague as "do" or "fix", and the nouns say more.
pub const LONE_KANJI: f64 = 0.4;

// The score of a document as a whole.

/// BM25's `k1`. It is high, because a session repeats what it is about many times.
pub const SATURATION: f64 = 9.0;
/// BM25's `b`: how fully a long document is made to pay for its length.
pub const LENGTH_PENALTY: f64 = 0.85;
/// Two neighbours of the query that stand together, beside one term.
pub const PAIR_IN_A_DOCUMENT: f64 = 0.3;
/// Two terms stand together if at most this many bytes part them: about two words.
pub const NEAR_BYTES: usize = 14;

/// What a hit counts for that is `offset` bytes into a passage. `is_opening` marks the request that states the task.
pub fn in_a_document(kind: PassageKind, is_opening: bool, offset: usize) -> f64 {
    match kind {
        // The start of the opening request says what the session is for, as a title does.
        _ if is_opening && offset < 300 => 9.0,
        PassageKind::Title | PassageKind::PullRequest => 9.0,
        // What a prompt has beyond this is mostly pasted, and so is not the person's own wording.
        PassageKind::Prompt if offset < 600 => 2.0,
        PassageKind::Commit | PassageKind::Branch | PassageKind::Project => 2.0,
        PassageKind::Prompt | PassageKind::Plan | PassageKind::Path => 1.0,
        PassageKind::Reply => 0.6,
        PassageKind::Report => 0.5,
        // A session prints much that it is not about.
        PassageKind::Command | PassageKind::Output | PassageKind::Error => 0.0,
    }
}

// The score of a document's best passages.

/// What the best, the second and the third passage add to the score of the whole.
pub const BEST_PASSAGES: [f64; 3] = [0.5, 0.2, 0.1];
/// A passage is judged by its best stretch of this many bytes, which is about a paragraph.
pub const WINDOW_BYTES: usize = 600;
/// Two neighbours of the query that stand together and in its order, beside the commoner of the two.
pub const PAIR_IN_A_WINDOW: f64 = 0.5;
/// A term's rarity among passages is reckoned as if the text had one passage for this many bytes.
pub const BYTES_PER_PASSAGE: usize = 200;

/// What a passage is worth whose best window has `terms` of the query's terms, which are `share` of its worth.
///
/// A few of the words are in some line of almost any output. So a line from a shell counts for little unless it
/// has nearly all of them, and the more words that is, the surer it is to be the line that was remembered.
pub fn of_a_passage(kind: PassageKind, share: f64, terms: usize) -> f64 {
    let as_remembered = share.powi(3) * terms.min(4) as f64;
    match kind {
        PassageKind::Command | PassageKind::Error => 0.75 * as_remembered,
        PassageKind::Output => 0.35 * as_remembered,
        _ => share,
    }
}

/// From this score, a document is a close match though no passage of it has every word.
pub const CLOSE_SCORE: f64 = 0.55;
/// It is added for a document whose id was typed, and is more than any words can score.
pub const NAMED_BY_ID: f64 = 10.0;

// The choice of the passage to quote.

/// About as many bytes as two lines of a snippet hold.
pub const SNIPPET_BYTES: usize = 150;

/// How well a passage with `share` of the query shows it. A person knows their own words again soonest, and the title
/// and the branch are on show anyway. A line from a shell is quoted if it has nearly all the words, or nothing else has any.
pub fn as_a_quotation(kind: PassageKind, share: f64) -> f64 {
    match kind {
        PassageKind::Prompt => 1.25 * share,
        PassageKind::Plan | PassageKind::Reply | PassageKind::Commit | PassageKind::PullRequest => share,
        PassageKind::Report | PassageKind::Path => 0.7 * share,
        PassageKind::Command | PassageKind::Output | PassageKind::Error => 0.9 * share.powi(3),
        PassageKind::Branch => 0.3 * share,
        PassageKind::Title | PassageKind::Project => 0.01 * share,
    }
}
