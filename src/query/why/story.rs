//! From an edit to the words around it: the request, its approval and the decisions on the way.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::acts::Act;
use super::assent;
use super::explanation::{self, Scene};
use super::{Evidence, Logs, Match};
use crate::model::{Body, Conversation, Detail, Entry, InputKind, Outcome, Plan, SubagentStart, turn};
use crate::store::{FileKey, LogFile, Occurrence, SessionKey};

#[derive(Default)]
pub struct Story {
    /// Where `show` finds the turn.
    pub file: Option<FileKey>,
    pub line: u64,
    pub project: Option<String>,
    /// The request before a terse one.
    pub earlier: Option<String>,
    pub request: Option<String>,
    /// The bare go-ahead that the edit followed.
    pub approval: Option<String>,
    pub decisions: Vec<Decision>,
    pub explanation: Option<String>,
}

pub struct Decision {
    /// `plan`, `answer` or `refusal`.
    pub kind: &'static str,
    pub text: String,
}

/// An act that bears on the question.
pub struct Lead<'a> {
    pub act: &'a Occurrence<Act>,
    pub weight: usize,
    /// The line that was asked about.
    pub focus: Option<&'a str>,
}

pub struct Turn<'a> {
    /// Indexes into the leads, heaviest first.
    pub leads: Vec<usize>,
    pub weight: usize,
    main: &'a Occurrence<Act>,
    story: Story,
}

impl Turn<'_> {
    pub fn into_match(self, is_strong: bool, evidence: Vec<Evidence>) -> Match {
        let Occurrence { session, time, item: act, .. } = self.main;
        let edit = act.edit().map(|(_, edit)| (edit.path.clone(), edit.diff()));
        Match {
            session: *session,
            time: *time,
            branch: act.branch.clone(),
            story: self.story,
            is_strong,
            evidence,
            edit,
        }
    }
}

/// Groups `leads` by the turn that they belong to, and tells each turn's story.
pub fn turns<'a>(store: &Logs, leads: &[Lead<'a>]) -> Vec<Turn<'a>> {
    let mut by_session: BTreeMap<SessionKey, Vec<usize>> = BTreeMap::new();
    leads.iter().enumerate().for_each(|(index, lead)| by_session.entry(lead.act.session).or_default().push(index));
    let of_session = |(session, indexes): (SessionKey, Vec<usize>)| {
        let transcript = speech(store, store[session].first_file());
        let mut by_turn: BTreeMap<Option<usize>, Vec<(usize, usize)>> = BTreeMap::new();
        for index in indexes {
            let at = position(store, &transcript, leads[index].act);
            by_turn.entry(asks(&transcript.entries, at).next()).or_default().push((index, at));
        }
        let turn = |mut group: Vec<(usize, usize)>| {
            group.sort_by_key(|&(index, _)| Reverse(leads[index].weight));
            let (main, at) = (&leads[group[0].0], group[0].1);
            let weight = group.iter().map(|&(index, _)| leads[index].weight).sum();
            Turn {
                leads: group.iter().map(|&(index, _)| index).collect(),
                weight,
                main: main.act,
                story: tell(store, &transcript, at, main),
            }
        };
        by_turn.into_values().map(turn).collect::<Vec<_>>()
    };
    by_session.into_iter().collect::<Vec<_>>().into_par_iter().with_max_len(1).flat_map_iter(of_session).collect()
}

/// The entry of the main thread that stands for `act`: its own call, or the one that started its subagent.
fn position(store: &Logs, transcript: &Conversation, held: &Occurrence<Act>) -> usize {
    let is_in_first_file = held.item.file == store[held.session].first_file().key;
    let (entries, act) = (&transcript.entries, &held.item);
    let inline_start = transcript
        .inline_subagents
        .iter()
        .find(|thread| thread.iter().any(|entry| entry.line == act.line))
        .map(|thread| thread[0].line);
    let started_it = |entry: &Entry| {
        entry.call().is_some_and(|call| match (&act.within_call, &call.subagent) {
            (Some(id), _) => call.id == *id,
            (None, Some(SubagentStart { subagent: None, line })) => is_in_first_file && Some(*line) == inline_start,
            (None, Some(SubagentStart { subagent, .. })) => *subagent == store[act.file].subagent,
            (None, None) => false,
        })
    };
    entries.iter().position(started_it).unwrap_or_else(|| match is_in_first_file {
        true => turn::entry_at(entries, act.line),
        false => entries.iter().rposition(|entry| entry.time <= held.time).unwrap_or(0),
    })
}

/// The entries up to `at` that set the assistant to work, latest first. `/clear` and `/model` do not.
fn asks<E: Borrow<Entry>>(entries: &[E], at: usize) -> impl Iterator<Item = usize> {
    (0..entries.len().min(at + 1)).rev().filter(move |&index| match &entries[index].borrow().body {
        Body::Input(InputKind::SlashCommand, _) => {
            index == at
                || matches!(entries[index + 1].borrow().body, Body::Reply(_) | Body::Thinking(_) | Body::Call(_))
        }
        Body::Input(how, _) => *how != InputKind::ShellCommand,
        Body::Plan(_) => true,
        _ => false,
    })
}

fn words(entry: &Entry) -> Option<&str> {
    match &entry.body {
        Body::Input(_, words) if words.is_empty() => Some("(an image)"),
        Body::Input(_, words) => Some(words),
        _ => None,
    }
}

/// The thread as the assistant saw it at entry `at`, without what had been rewound by then, and
/// where `at` is in it.
fn without_rewound(entries: &[Entry], at: usize) -> (Vec<&Entry>, usize) {
    let mut live: Vec<&Entry> = Vec::new();
    for entry in &entries[..=at] {
        if let Body::Rewind { replaced: to } = entry.body {
            live.truncate(
                live.iter().rposition(|earlier| turn::starts_with(earlier) && earlier.time == to).unwrap_or(live.len()),
            );
        }
        live.push(entry);
    }
    let position = live.len() - 1;
    live.extend(&entries[at + 1..]);
    (live, position)
}

fn tell(store: &Logs, transcript: &Conversation, at: usize, lead: &Lead) -> Story {
    let Occurrence { session, item: act, .. } = lead.act;
    let project = transcript.facts.project.clone();
    let is_in_first_file = act.file == store[*session].first_file().key;
    let Some(anchor) = transcript.entries.get(at) else {
        return Story { file: Some(act.file), line: act.line, project, ..Story::default() };
    };
    let (entries, at) = without_rewound(&transcript.entries, at);
    let said = |index: usize| words(entries[index]);
    // A plan that was handed over is a request too, though not in the person's words.
    let mut requests = asks(&entries, at).filter(|&index| !said(index).is_some_and(assent::is_go_ahead));
    let request = requests.next();
    let start = request.unwrap_or(0);
    let approval = asks(&entries, at).next().filter(|&latest| Some(latest) != request);
    let leans_back = |&index: &usize| is_mid_turn(entries[index]) || said(index).is_some_and(assent::leans_back);
    // A prompt that was typed again after an interrupt adds nothing to its second version.
    let opening = |index: usize| said(index).map(|words| words.chars().take(assent::TERSE / 2).collect::<String>());
    let earlier =
        request.filter(leans_back).and_then(|request| requests.find(|&index| opening(index) != opening(request)));

    let planned_at = entries[..=at].iter().rposition(|entry| accepted_plan(entry).is_some());
    let plan = planned_at.and_then(|index| Some((accepted_plan(entries[index])?, index >= start)));
    // A plan that was accepted after the go-ahead replaces the proposal.
    let approves_proposal = |&index: &usize| Some(index) > planned_at && !said(index).is_some_and(assent::is_nudge);
    let end = (at + 1..entries.len()).find(|&index| turn::starts_with(entries[index]) && !is_mid_turn(entries[index]));
    let in_own_file = (!is_in_first_file).then(|| speech(store, &store[act.file]));
    let inline = transcript
        .inline_subagents
        .iter()
        .find(|thread| thread.iter().any(|entry| is_in_first_file && entry.line == act.line));
    let scene = Scene {
        entries: &entries[start..end.unwrap_or(entries.len())],
        at: at - start,
        approved_at: approval.filter(approves_proposal).map(|index| index - start),
        plan,
        preceding: earlier.and_then(|earlier| {
            entries[earlier..start].iter().copied().rfind(|entry| matches!(entry.body, Body::Reply(_)))
        }),
        subagent: in_own_file.as_ref().map(|subagent| &subagent.entries).or(inline).map_or(&[], Vec::as_slice),
        lead,
    };
    let text_at = |index: Option<usize>| said(index?).map(String::from);
    let asked = text_at(request).or_else(|| request_behind_plan(store, entries[planned_at?]));
    Story {
        file: None,
        line: if !is_in_first_file || act.is_by_subagent { anchor.line } else { act.line },
        project,
        earlier: text_at(earlier),
        approval: text_at(approval).filter(|_| asked.is_some()),
        request: asked.or_else(|| text_at(approval)),
        decisions: entries[start..=at].iter().flat_map(|entry| decisions(entry)).collect(),
        explanation: explanation::choose(&scene),
    }
}

fn speech(store: &Logs, file: &LogFile) -> Conversation {
    store.speech(store.run, file, Detail { thinking: true, ..Detail::default() })
}

fn is_mid_turn(entry: &Entry) -> bool {
    matches!(entry.body, Body::Input(InputKind::MidTurn, _))
}

fn accepted_plan(entry: &Entry) -> Option<&str> {
    match &entry.body {
        Body::Plan(plan) => Some(&plan.text),
        Body::Call(call) if call.succeeded() => call.plan.as_deref(),
        _ => None,
    }
}

/// A session that starts with a plan has its request in the session that drew the plan up. Failing
/// that, the plan's title is all that the person is known to have asked for.
fn request_behind_plan(store: &Logs, entry: &Entry) -> Option<String> {
    let plan = accepted_plan(entry)?;
    let asked = || {
        let Body::Plan(Plan { drawn_up_in: Some(id), .. }) = &entry.body else { return None };
        let planning = speech(store, store[store.find_session(store.run, id).ok()?].first_file());
        let planned_at =
            planning.entries.iter().rposition(|entry| entry.call().is_some_and(|call| call.plan.is_some()))?;
        asks(&planning.entries, planned_at)
            .filter_map(|index| words(&planning.entries[index]))
            .find(|words| !assent::is_go_ahead(words))
            .map(String::from)
    };
    asked().or_else(|| Some(Plan::title_of(plan).to_owned()))
}

fn decisions(entry: &Entry) -> Vec<Decision> {
    if let Some(plan) = accepted_plan(entry) {
        return vec![Decision { kind: "plan", text: explanation::summary_of_plan(plan) }];
    }
    match entry.outcome() {
        Some(Outcome::Refused { feedback: Some(words) }) => vec![Decision { kind: "refusal", text: words.clone() }],
        Some(Outcome::Answered(answers)) => answers
            .iter()
            .map(|pair| Decision { kind: "answer", text: format!("{} → {}", pair.question, pair.answer) })
            .collect(),
        _ => Vec::new(),
    }
}
