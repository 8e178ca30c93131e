//! `--role correction`. No line is one by itself, so this role is searched thread by thread.

use super::RunningSearch;
use super::in_file::Finding;
use crate::basics::error::Result;
use crate::basics::text;
use crate::model::{CallsKept, Correction, Keep, Role};
use crate::query::Excerpt;
use crate::store::{Occurrence, ThreadKey};

/// What was refused is shown in at most this many characters.
const REFUSED_LENGTH: usize = 160;

/// The corrections that hold every word, or else any. Copies and what is not selected are still among them.
pub fn search(search: &RunningSearch, takes_some_words: bool) -> Result<Vec<Occurrence<Finding>>> {
    let of_each = search
        .store
        .scan_threads(search.run, &search.store.everything(), |key| in_thread(search, key, takes_some_words))?;
    Ok(of_each.into_iter().flatten().collect())
}

fn in_thread(search: &RunningSearch, key: ThreadKey, takes_some_words: bool) -> Vec<Occurrence<Finding>> {
    let RunningSearch { store, run, matcher, .. } = *search;
    let mut thread = store.thread(run, key, Keep { speech: true, calls: CallsKept::All, ..Keep::default() });
    // Only another session tells whether a plan that looks refused was accepted with a fresh context.
    let is_against_a_plan = |correction: &Correction| {
        correction.against.and_then(|entry| entry.call()).is_some_and(|call| call.plan.is_some())
    };
    if thread.corrections().iter().any(is_against_a_plan) {
        thread = store.linked(run, key, thread);
    }
    let mut findings = Vec::new();
    for correction in thread.corrections() {
        let entry = &thread.entries[correction.index];
        let said = entry.speech().map_or("", |speech| &speech.text);
        let words = matcher.words_in(said);
        if !(matcher.is_complete(words) || (takes_some_words && words.count() > 0)) {
            continue;
        }
        let refused = correction.what_was_refused(thread.facts.project.as_deref());
        let item = Finding {
            file: key.place(entry.position).file,
            line: entry.position.line,
            role: Some(Role::Correction),
            branch: entry.branch.as_deref().map(String::from),
            snippet: Some(matcher.snippet(said)),
            refused: refused.map(|refused| Excerpt::around(&text::clean(&refused), 0, 0, REFUSED_LENGTH)),
            words,
        };
        findings.push(Occurrence { session: key.session(), identity: entry.identity, time: entry.time, item });
    }
    findings
}
