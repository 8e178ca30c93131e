//! From an edit to the words around it: the request, its approval and the decisions on the way.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::acts::Act;
use super::assent;
use super::explanation::{self, Scene};
use super::{Evidence, Match};
use crate::agent::claude as log;
use crate::agent::claude::{Injection, Outcome, Typed};
use crate::query::transcript::{self, Body, Entry, Start, Transcript};
use crate::store::{Held, Place, Store};

#[derive(Default)]
pub struct Story {
    /// Where `show` finds the turn.
    pub file: usize,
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
    pub act: &'a Held<Act>,
    pub weight: usize,
    /// The line that was asked about.
    pub focus: Option<&'a str>,
}

pub struct Turn<'a> {
    /// Indexes into the leads, heaviest first.
    pub leads: Vec<usize>,
    pub weight: usize,
    main: &'a Held<Act>,
    story: Story,
}

impl Turn<'_> {
    pub fn into_match(self, is_strong: bool, evidence: Vec<Evidence>) -> Match {
        let Held { session, time, item: act, .. } = self.main;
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
pub fn turns<'a>(store: &Store, leads: &[Lead<'a>]) -> Vec<Turn<'a>> {
    let mut by_session: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    leads.iter().enumerate().for_each(|(index, lead)| by_session.entry(lead.act.session).or_default().push(index));
    let of_session = |(session, indexes): (usize, Vec<usize>)| {
        let transcript = transcript::load_speech(store, Place { session, file: 0, line: None });
        let mut by_turn: BTreeMap<Option<usize>, Vec<(usize, usize)>> = BTreeMap::new();
        for index in indexes {
            let at = position(&transcript, leads[index].act);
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
fn position(transcript: &Transcript, held: &Held<Act>) -> usize {
    let (entries, act) = (&transcript.entries, &held.item);
    let inline_start = transcript
        .inline
        .iter()
        .find(|thread| thread.iter().any(|entry| entry.line == act.line))
        .map(|thread| thread[0].line);
    let started_it = |entry: &Entry| {
        entry.call().is_some_and(|call| match (&act.within_call, call.subagent) {
            (Some(id), _) => call.id == *id,
            (None, Some(Start { file, line })) => file == act.file && (file > 0 || Some(line) == inline_start),
            (None, None) => false,
        })
    };
    entries.iter().position(started_it).unwrap_or_else(|| match act.file {
        0 => transcript::position(entries, act.line),
        _ => entries.iter().rposition(|entry| entry.time <= held.time).unwrap_or(0),
    })
}

/// The entries up to `at` that set the assistant to work, latest first. `/clear` and `/model` do not.
fn asks<E: Borrow<Entry>>(entries: &[E], at: usize) -> impl Iterator<Item = usize> {
    (0..entries.len().min(at + 1)).rev().filter(move |&index| match &entries[index].borrow().body {
        Body::Typed(Typed::SlashCommand, _) => {
            index == at
                || matches!(entries[index + 1].borrow().body, Body::Reply(_) | Body::Thinking(_) | Body::Call(_))
        }
        Body::Typed(how, _) => *how != Typed::ShellCommand,
        Body::Injected(Injection::Plan, _) => true,
        _ => false,
    })
}

fn words(entry: &Entry) -> Option<&str> {
    match &entry.body {
        Body::Typed(_, words) if words.is_empty() => Some("(an image)"),
        Body::Typed(_, words) => Some(words),
        _ => None,
    }
}

/// The thread as the assistant saw it at entry `at`, without what had been rewound by then, and
/// where `at` is in it.
fn without_rewound(entries: &[Entry], at: usize) -> (Vec<&Entry>, usize) {
    let mut live: Vec<&Entry> = Vec::new();
    for entry in &entries[..=at] {
        if let Body::Rewind(to) = entry.body {
            live.truncate(
                live.iter().rposition(|earlier| earlier.starts_a_turn() && earlier.time == to).unwrap_or(live.len()),
            );
        }
        live.push(entry);
    }
    let position = live.len() - 1;
    live.extend(&entries[at + 1..]);
    (live, position)
}

fn tell(store: &Store, transcript: &Transcript, at: usize, lead: &Lead) -> Story {
    let Held { session, item: act, .. } = lead.act;
    let project = transcript.facts.heading.project.clone();
    let Some(anchor) = transcript.entries.get(at) else {
        return Story { file: act.file, line: act.line, project, ..Story::default() };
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
    let end = (at + 1..entries.len()).find(|&index| entries[index].starts_a_turn() && !is_mid_turn(entries[index]));
    let in_own_file =
        (act.file > 0).then(|| transcript::load_speech(store, Place { session: *session, file: act.file, line: None }));
    let inline =
        transcript.inline.iter().find(|thread| thread.iter().any(|entry| act.file == 0 && entry.line == act.line));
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
    let asked = text_at(request).or_else(|| request_behind_plan(store, plan?.0));
    Story {
        file: 0,
        line: if act.file > 0 || act.is_by_subagent { anchor.line } else { act.line },
        project,
        earlier: text_at(earlier),
        approval: text_at(approval).filter(|_| asked.is_some()),
        request: asked.or_else(|| text_at(approval)),
        decisions: entries[start..=at].iter().flat_map(|entry| decisions(entry)).collect(),
        explanation: explanation::choose(&scene),
    }
}

fn is_mid_turn(entry: &Entry) -> bool {
    matches!(entry.body, Body::Typed(Typed::MidTurn, _))
}

fn accepted_plan(entry: &Entry) -> Option<&str> {
    match &entry.body {
        Body::Injected(Injection::Plan, plan) => Some(plan),
        Body::Call(call) if call.succeeded() => call.plan.as_deref(),
        _ => None,
    }
}

/// A session that starts with a plan has its request in the session that drew the plan up. Failing
/// that, the plan's title is all that the person is known to have asked for.
fn request_behind_plan(store: &Store, plan: &str) -> Option<String> {
    let asked = || {
        let planning = transcript::load_speech(store, store.find(log::planning_session(plan)?).ok()?);
        let planned_at =
            planning.entries.iter().rposition(|entry| entry.call().is_some_and(|call| call.plan.is_some()))?;
        asks(&planning.entries, planned_at)
            .filter_map(|index| words(&planning.entries[index]))
            .find(|words| !assent::is_go_ahead(words))
            .map(String::from)
    };
    asked().or_else(|| Some(log::gist(Injection::Plan, plan).to_owned()))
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
