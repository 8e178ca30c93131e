//! What a brief takes from the turns that it covers.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use super::coverage::{Bearing, Coverage, CoveredEntry};
use super::reasons;
use super::response::{BriefResponse, CheckRun, Ending, Quote, Scope, Stop};
use crate::model::{
    Changes, Check, FastSet, Kind, Marker, SpeechKind, Stance, is_bare_command, leans_back, open_todos,
};
use crate::query::SessionName;
use crate::store::Store;

/// `subjects` are those of the commits that the brief is of.
pub fn of(store: &Store, coverages: &[Coverage], scope: Scope, subjects: &[&str]) -> BriefResponse {
    let entries = in_order(coverages);
    let covered = || entries.iter().filter(|covered| covered.bearing() == Bearing::Full);
    let mut changes = Changes::default();
    covered().for_each(|covered| changes.add(covered.entry));
    let mut edits_by_file: IndexMap<&str, usize> = IndexMap::new();
    for file in covered().flat_map(CoveredEntry::edited_files) {
        *edits_by_file.entry(file).or_default() += 1;
    }
    edits_by_file.sort_by_cached_key(|_, edits| Reverse(*edits));

    let sessions = IndexSet::<_>::from_iter(coverages.iter().map(|coverage| coverage.key.session()));
    let mut brief = BriefResponse {
        sessions: sessions.into_iter().map(|session| SessionName::of(&store[session])).collect(),
        requests: Vec::new(),
        plans: Vec::new(),
        corrections: Vec::new(),
        answers: Vec::new(),
        reasons: Vec::new(),
        files: edits_by_file.into_keys().map(String::from).collect(),
        commits: changes.commits,
        pull_requests: changes.pull_requests,
        checks: checks(store, &entries, matches!(scope, Scope::Session { .. })),
        ending: None,
        scope,
    };
    coverages.iter().for_each(|coverage| add_the_persons_words(&mut brief, store, coverage));
    for quotes in [&mut brief.requests, &mut brief.plans, &mut brief.corrections, &mut brief.answers] {
        // A fork or a fresh context repeats words, and so does a person.
        let mut seen = FastSet::default();
        quotes.sort_by_key(|quote| quote.time);
        quotes.retain(|quote| seen.insert((quote.text.trim().to_owned(), quote.about.clone())));
    }
    discount_repeated_pastes(&mut brief.requests);
    let made = brief.commits.iter().map(|commit| commit.subject.as_str());
    let topic: Vec<&str> = made.chain(subjects.iter().copied()).chain(brief.files.iter().map(String::as_str)).collect();
    brief.reasons = reasons::best(store, coverages, &topic.join("\n"));
    brief
}

/// The same failure is often pasted after each try. A request whose lines were mostly given before weighs nothing.
fn discount_repeated_pastes(requests: &mut [Quote]) {
    let mut seen = FastSet::default();
    for request in requests {
        // Times and counts differ from one run to the next.
        let without_digits = |line: &str| line.trim().replace(|c: char| c.is_ascii_digit(), "");
        let lines = Vec::from_iter(request.text.lines().map(without_digits).filter(|line| !line.is_empty()));
        if 2 * lines.iter().filter(|line| seen.contains(*line)).count() >= lines.len() {
            request.weight = 0;
        }
        seen.extend(lines);
    }
}

/// Every entry once, oldest first.
fn in_order(coverages: &[Coverage]) -> Vec<CoveredEntry<'_>> {
    let mut entries: Vec<CoveredEntry> = coverages.iter().flat_map(Coverage::all_entries).collect();
    entries.sort_by_key(|covered| (covered.entry.time, Reverse(covered.bearing())));
    let mut seen = FastSet::default();
    entries.retain(|covered| seen.insert(covered.entry.identity.original));
    entries
}

fn add_the_persons_words(brief: &mut BriefResponse, store: &Store, coverage: &Coverage) {
    let thread = &coverage.thread;
    let mut correcting = FastSet::default();
    for correction in thread.corrections() {
        let covered = coverage.entry(correction.index);
        let Some(speech) = covered.entry.speech().filter(|_| covered.bearing() >= Bearing::Near) else { continue };
        correcting.insert(correction.index);
        let needs_context = correction.against.is_some_and(|entry| entry.call().is_some()) || leans_back(&speech.text);
        let about = correction.what_was_refused(thread.facts.project.as_deref()).filter(|_| needs_context);
        brief.corrections.push(Quote { about, ..covered.quote(store, &speech.text) });
    }

    let mut edits_by_request = vec![0; thread.turns.len()];
    for (turn, edits) in thread.turns.iter().zip(coverage.edits_by_turn()) {
        turn.request.into_iter().for_each(|request| edits_by_request[request] += edits);
    }
    for (index, covered) in coverage.own_entries().enumerate() {
        let Some(speech) = covered.entry.speech().filter(|_| covered.bearing() == Bearing::Full) else { continue };
        let quote = |text: &str| covered.quote(store, text);
        match (speech.kind, covered.turn) {
            (SpeechKind::AcceptedPlan | SpeechKind::HandedPlan, _) => brief.plans.push(quote(&speech.text)),
            (SpeechKind::Answer, _) => {
                for pair in &speech.answers {
                    brief.answers.push(Quote { about: Some(pair.question.clone()), ..quote(&pair.answer) });
                }
            }
            // Another agent's words are the request where no person has spoken yet.
            (SpeechKind::Task | SpeechKind::PeerMessage, None) => brief.requests.push(quote(&speech.text)),
            (SpeechKind::Input(_), Some(turn))
                if thread.turns[turn].stance.is_request()
                    && !correcting.contains(&index)
                    && !speech.text.is_empty() =>
            {
                let edits = (edits_by_request[turn] + 1).ilog2() as usize;
                let says_little = leans_back(&speech.text) || is_bare_command(&speech.text);
                let weight = edits + if says_little { 0 } else { 2 };
                brief.requests.push(Quote { weight, ..quote(&speech.text) });
            }
            _ => {}
        }
    }
}

/// The runs of checks that no later run stands for. In a session's brief every edit outdates a check, even one that
/// was taken back, since it may have stayed on the disk.
fn checks(store: &Store, entries: &[CoveredEntry], counts_every_edit: bool) -> Vec<CheckRun> {
    let (mut runs, mut later, mut edited_since) = (Vec::new(), Vec::<Check>::new(), false);
    for covered in entries.iter().rev() {
        let run = covered.entry.call().and_then(|call| call.shell_run()).filter(|_| covered.bearing() >= Bearing::Near);
        for check in run.iter().flat_map(|run| run.checks()).rev() {
            if !later.iter().any(|later| later.covers(&check)) {
                let (reference, kind, command) = (covered.reference(store), check.kind, check.command.clone());
                runs.push(CheckRun { reference, kind, command, passed: check.passed, edited_since });
                later.push(check);
            }
        }
        let counts = counts_every_edit || covered.bearing() == Bearing::Full;
        edited_since |= counts && covered.edited_files().next().is_some();
    }
    runs.reverse();
    runs
}

pub fn ending(store: &Store, coverage: &Coverage) -> Ending {
    let thread = &coverage.thread;
    let standing = || coverage.own_entries().rev().filter(|covered| covered.bearing() == Bearing::Full);
    let said = |covered: CoveredEntry, kind: SpeechKind| {
        covered.entry.speech().filter(|speech| speech.kind == kind).map(|speech| covered.quote(store, &speech.text))
    };
    let last_turn = thread.turns.iter().rposition(|turn| !turn.is_taken_back() && turn.stance != Stance::Aside);
    let since_the_prompt = || standing().take_while(|covered| covered.turn >= last_turn);
    let stop = since_the_prompt().find_map(|covered| match &covered.entry.kind {
        Kind::Marker(Marker::Interrupt) => Some(Stop::Interrupted),
        Kind::Said(speech) if matches!(speech.kind, SpeechKind::Reply | SpeechKind::AcceptedPlan) => {
            Some(Stop::Replied)
        }
        Kind::Call(call) if call.subagent.is_none() || call.result.is_some() => Some(Stop::Unfinished),
        _ => None,
    });
    let last_prompt = last_turn.map(|turn| &thread.turns[turn]).filter(|turn| !thread.opening_of(turn).kind.is_plan());

    let entries = in_order(std::slice::from_ref(coverage));
    let commits = |covered: &CoveredEntry| {
        covered.entry.call().and_then(|call| call.shell_run()).is_some_and(|run| !run.commits().is_empty())
    };
    let since_the_commit = entries.iter().rposition(commits).map_or(&[][..], |last| &entries[last + 1..]);
    let edited = since_the_commit.iter().filter(|covered| covered.bearing() == Bearing::Full);
    let edited = IndexSet::<&str>::from_iter(edited.flat_map(CoveredEntry::edited_files));
    let todos = open_todos(standing().rev().map(|covered| covered.entry)).into_iter();
    Ending {
        todos: todos
            .map(|todo| {
                CoveredEntry { coverage, key: coverage.key, entry: todo.entry, turn: None }.quote(store, todo.text)
            })
            .collect(),
        stop: stop.unwrap_or(Stop::Unfinished),
        edited_since_commit: edited.into_iter().map(String::from).collect(),
        summary: standing().find_map(|covered| said(covered, SpeechKind::Summary)),
        last_prompt: last_prompt.map(|turn| coverage.entry(turn.opening).quote(store, &thread.opening_of(turn).text)),
        last_reply: since_the_prompt().find_map(|covered| said(covered, SpeechKind::Reply)),
    }
}
