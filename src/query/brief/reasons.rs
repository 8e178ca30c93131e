//! The sentences in which the assistant says why it did the work as it did.
//!
//! `why` ranks whole passages against a few lines of code. A brief has no such lines, and room only for sentences.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::coverage::{Bearing, Coverage};
use super::response::Quote;
use crate::basics::text::pattern;
use crate::basics::words::{self, sentences};
use crate::model::{FastSet, SpeechKind};
use crate::store::Store;

const MOST_REASONS: usize = 12;
/// A sentence of fewer columns cannot stand alone, and a wider one is mostly a list.
const WIDTHS: std::ops::RangeInclusive<usize> = 40..=400;

/// Wording that gives a cause or weighs a choice, and wording that often does.
static CAUSE: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"(?i-u:\b(?:because|root cause|the (?:real |actual )?(?:cause|reason|problem|bug|issue) (?:is|was)|so that|otherwise|trade-?off)\b)|原因|理由|ため[、で。]",
        r"(?i-u:\b(?:since|instead of|rather than|to avoid|to prevent|avoids|prevents|which means)\b|, so )|ので、|ではなく|代わりに|を避け|を防",
    ]
    .map(pattern)
});

/// The best few, oldest first. `topic` has words of the work, such as its files and the subjects of its commits.
pub fn best(store: &Store, coverages: &[Coverage], topic: &str) -> Vec<Quote> {
    let topic = terms_of(topic);
    let mut candidates = Vec::new();
    for coverage in coverages {
        let edits = coverage.edits_by_turn();
        // What the person objected to may argue for something that was never done.
        let corrections = coverage.thread.corrections().into_iter();
        let overruled: FastSet<_> = corrections.filter_map(|found| Some(found.against?.position)).collect();
        for covered in coverage.own_entries().filter(|covered| covered.bearing() == Bearing::Full) {
            let Some(speech) = covered.entry.speech() else { continue };
            if !(speech.kind == SpeechKind::Reply || speech.kind.is_plan())
                || overruled.contains(&covered.entry.position)
            {
                continue;
            }
            let is_at_work = covered.turn.is_some_and(|turn| edits[turn] > 0);
            for (sentence, strength) in causes_in(&speech.text) {
                let terms = terms_of(sentence);
                let weight = strength + 2 * usize::from(is_at_work) + terms.intersection(&topic).count().min(4);
                candidates.push((Quote { weight, ..covered.quote(store, sentence) }, terms));
            }
        }
    }
    candidates.sort_by_key(|(quote, _)| Reverse((quote.weight, quote.time)));
    let mut chosen: Vec<(Quote, FastSet<String>)> = Vec::new();
    for (quote, terms) in candidates {
        let is_new = |(other, others): &(Quote, FastSet<String>)| {
            other.reference != quote.reference && 2 * terms.intersection(others).count() <= terms.len()
        };
        if chosen.len() < MOST_REASONS && chosen.iter().all(is_new) {
            chosen.push((quote, terms));
        }
    }
    chosen.sort_by_key(|(quote, _)| quote.time);
    chosen.into_iter().map(|(quote, _)| quote).collect()
}

/// Each sentence of prose that gives a cause, and how plainly it does.
fn causes_in(markdown: &str) -> Vec<(&str, usize)> {
    static LEANS_BACK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:(?:This|That|It|They|These|Otherwise|So|But)(?-u:\b)|これ|それ|この|その)"));
    static NEXT_STEP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^Now (?:update|add|fix|let)|^(?:I['’]m|I['’]ll|Let me) (?:also )?(?:check|look|read|inspect|run|rerun|verify)|(?:確認|実行)します",
        )
    });
    let strength = |text: &str| 3 * usize::from(CAUSE[0].is_match(text)) + usize::from(CAUSE[1].is_match(text));
    let mut causes = Vec::new();
    let mut is_code = false;
    for line in markdown.lines().map(str::trim) {
        is_code ^= line.starts_with("```");
        if is_code || line.starts_with(['|', '#', '>']) || strength(line) == 0 {
            continue;
        }
        let line = line.strip_prefix("- ").unwrap_or(line);
        let (mut previous, mut start) = (0, 0);
        for sentence in sentences(line) {
            // A sentence such as "That is because…" needs the one before it.
            let from = if LEANS_BACK.is_match(sentence) { previous } else { start };
            let quoted = line[from..start + sentence.len()].trim_end();
            let is_whole = !quoted.ends_with([':', '：', '?', '？'])
                && !LEANS_BACK.is_match(quoted)
                && quoted.matches('「').count() == quoted.matches('」').count();
            if strength(sentence) > 0 && is_whole && !NEXT_STEP.is_match(quoted) && WIDTHS.contains(&quoted.width()) {
                causes.push((quoted, strength(sentence)));
            }
            (previous, start) = (start, start + sentence.len());
        }
    }
    causes
}

fn terms_of(text: &str) -> FastSet<String> {
    words::terms(text).into_iter().filter(|term| !words::is_filler(term)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_quoted_with_what_it_leans_on_and_never_from_code() {
        let reply = "Done. The queue stays. That is because the bank answers out of order.\n\
                     ```\n// The lock is held here because the cache is shared by all.\n```\n\
                     Shall I drop the cache, because it is stale most of the time?";
        assert_eq!(causes_in(reply), [("The queue stays. That is because the bank answers out of order.", 3)]);
    }
}
