//! `--sessions`: words that are spread over a session's title and messages.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::in_file::{Finding, SearchPass};
use super::matcher::WordSet;
use super::{Findings, RunningSearch};
use crate::basics::error::Result;
use crate::model::Role;
use crate::store::{Occurrence, SessionKey};

/// For each session whose title and messages in `roles` hold every word between them, the message with most of the words.
pub fn best_of_each(search: &RunningSearch, roles: &[Role]) -> Result<Vec<Occurrence<Finding>>> {
    let RunningSearch { store, run, matcher, .. } = *search;
    let Findings { own, inherited } = search.scan(&SearchPass::for_any_word(matcher, roles))?;
    let mut by_session: BTreeMap<SessionKey, Vec<Occurrence<Finding>>> = BTreeMap::new();
    for finding in own {
        by_session.entry(finding.session).or_default().push(finding);
    }
    // History that a fork copied helps it to match. If that history matches alone, the hit is the original's.
    let is_complete = |session: SessionKey, mut words: WordSet| {
        if let Some(&copied) = inherited.get(&session).filter(|&&copied| !matcher.is_complete(copied)) {
            words.add(copied);
        }
        matcher.is_complete(words)
    };
    by_session.retain(|&session, findings| is_complete(session, words_of(findings.iter())));
    store.load_headings(run, by_session.keys().copied());

    let mut best = Vec::new();
    for (session, findings) in by_session {
        // A title may have been replaced since its line was written, so only the final one counts.
        let mut words = matcher.words_in(store.heading(run, &store[session]).title.as_deref().unwrap_or_default());
        words.add(words_of(findings.iter().filter(|finding| finding.item.role.is_some())));
        if is_complete(session, words) {
            best.extend(most_telling(findings));
        }
    }
    Ok(best)
}

fn words_of<'f>(findings: impl Iterator<Item = &'f Occurrence<Finding>>) -> WordSet {
    let mut words = WordSet::default();
    findings.for_each(|finding| words.add(finding.item.words));
    words
}

/// The message with most words. Among equals the person's comes first, and then the latest. A title is the last resort.
fn most_telling(mut findings: Vec<Occurrence<Finding>>) -> Option<Occurrence<Finding>> {
    if findings.iter().any(|finding| finding.item.role.is_some()) {
        findings.retain(|finding| finding.item.role.is_some());
    }
    findings.into_iter().max_by_key(|finding| (finding.item.words.count(), Reverse(finding.item.role), finding.time))
}
