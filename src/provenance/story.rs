//! From an edit to the words around it: the request, its approval and the decisions on the way.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::acts::Act;
use super::explanation::{self, Scene};
use super::{Evidence, Match};
use crate::log::{self, Injection, Outcome, Typed};
use crate::store::{Held, Place, Store};
use crate::transcript::{self, Body, Entry, Start, Transcript};
use crate::{spelling, text};

/// A request narrower than this, in columns, usually leans on the one before it.
const TERSE: usize = 60;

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
                story: Story {
                    project: transcript.facts.heading.project.clone(),
                    ..tell(store, &transcript.entries, at, main)
                },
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
fn asks(entries: &[Entry], at: usize) -> impl Iterator<Item = usize> {
    (0..entries.len().min(at + 1)).rev().filter(move |&index| match &entries[index].body {
        Body::Typed(Typed::SlashCommand, _) => {
            index == at || matches!(entries[index + 1].body, Body::Reply(_) | Body::Thinking(_) | Body::Call(_))
        }
        Body::Typed(how, words) => *how != Typed::ShellCommand && !words.is_empty(),
        Body::Injected(Injection::Plan, _) => true,
        _ => false,
    })
}

fn words(entry: &Entry) -> Option<&String> {
    if let Body::Typed(_, words) = &entry.body { Some(words) } else { None }
}

fn tell(store: &Store, entries: &[Entry], at: usize, lead: &Lead) -> Story {
    let Some(anchor) = entries.get(at) else {
        return Story { file: lead.act.item.file, line: lead.act.item.line, ..Story::default() };
    };
    let is_delegated = lead.act.item.file > 0 || lead.act.item.is_by_subagent;
    let latest = asks(entries, at).next();
    let mut requests =
        asks(entries, at).filter(|&index| words(&entries[index]).is_some_and(|words| !is_go_ahead(words)));
    let request = requests.next();
    let start = request.unwrap_or(0);
    let approval = latest.filter(|_| latest != request).filter(|&index| words(&entries[index]).is_some());
    let leans_on_another = |index: &usize| matches!(&entries[*index].body, Body::Typed(how, words) if *how == Typed::MidTurn || words.width() < TERSE);
    let text_at = |index: Option<usize>| words(&entries[index?]).cloned();

    let plan = entries[..=at].iter().rposition(|entry| accepted_plan(entry).is_some());
    let end = (at + 1..entries.len()).find(|&index| {
        entries[index].starts_a_turn() && !matches!(entries[index].body, Body::Typed(Typed::MidTurn, _))
    });
    let Held { session, item: act, .. } = lead.act;
    let subagent =
        (act.file > 0).then(|| transcript::load_speech(store, Place { session: *session, file: act.file, line: None }));
    // A prompt that was typed again after an interrupt adds nothing to its second version.
    let opening = |index: usize| text_at(Some(index)).map(|words| words.chars().take(TERSE / 2).collect::<String>());
    let earlier =
        request.filter(leans_on_another).and_then(|request| requests.find(|&index| opening(index) != opening(request)));
    let scene = Scene {
        preceding: earlier
            .and_then(|earlier| entries[earlier..start].iter().rfind(|entry| matches!(entry.body, Body::Reply(_)))),
        entries: &entries[start..end.unwrap_or(entries.len())],
        at: at - start,
        approved_at: approval
            .filter(|&index| text_at(Some(index)).is_some_and(|words| !is_nudge(&words)))
            .map(|index| index - start),
        plan: plan.and_then(|index| accepted_plan(&entries[index])),
        subagent: subagent.as_ref().map(|subagent| subagent.entries.as_slice()),
        lead,
    };
    Story {
        file: 0,
        line: if is_delegated { anchor.line } else { act.line },
        project: None,
        earlier: text_at(earlier),
        request: text_at(request).or_else(|| request_behind_plan(store, scene.plan?)).or_else(|| text_at(approval)),
        approval: text_at(approval),
        decisions: entries[start..=at].iter().flat_map(decisions).collect(),
        explanation: explanation::choose(&scene),
    }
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
            .find(|words| !is_go_ahead(words))
            .cloned()
    };
    asked().or_else(|| Some(log::gist(Injection::Plan, plan).to_owned()))
}

fn decisions(entry: &Entry) -> Vec<Decision> {
    if let Some(plan) = accepted_plan(entry) {
        return vec![Decision { kind: "plan", text: explanation::summary_of_plan(plan) }];
    }
    match entry.call().and_then(|call| call.result.as_ref()).map(|result| &result.outcome) {
        Some(Outcome::Refused { feedback: Some(words) }) => vec![Decision { kind: "refusal", text: words.clone() }],
        Some(Outcome::Answered(answers)) => answers
            .iter()
            .map(|pair| Decision { kind: "answer", text: format!("{} → {}", pair.question, pair.answer) })
            .collect(),
        _ => Vec::new(),
    }
}

/// Whether a prompt only assents, picks an option or asks for a commit. Length cannot tell:
/// `端数を直して` is six characters and a whole request.
fn is_go_ahead(prompt: &str) -> bool {
    static ASSENT: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(
            r"(?x) ^(?: [\x00-\x60\x7b-\x7f\u2000-\u303f\ufe0f\U0001f000-\U0001faff]
            | (?: o?k+(?:ay)? | y(?:es|ep|eah?|up|a)? | no(?:pe)? | sure | fine | good | great | cool | nice | perfect | right | alright
                | correct | exactly | agreed? | approved? | lgtm | sgtm | please | pls | thanks? | thx | sounds | looks | makes? | sense | works?
                | go | going | ahead | proceed | continue | carry | keep | resume | next | on | do | try | again | retry | start | ship | use
                | fix | apply | implement | address | add | update | change[sd]? | fixes | commit | push | pr | it | that | this | them | these | those
                | all | both | everything | one | first | second | third | option | plan | approach | idea | suggestions? | [a-e] | s
                | let | lets | us | we | i | you | your | me | can | could | like | the | and | then | now | so | with | for | to | just | too | also | of | up ) (?-u:\b)
            | はい | うん | ええ | いいえ | おけ | オッケー | オーケー | 了解 | りょうかい | 承知 | どうぞ | ありがとう | ございます | よろしく | 宜しく
            | お願い | おねがい | 頼む | 頼み | いい | 良い | よい | 大丈夫 | 問題な[いし] | それ | これ | その | この | そう | 全部 | 両方 | じゃあ | では
            | 進め | すすめ | 続け | つづけ | 続き | 続行 | 再開 | やっ | やり | いき | 行き | 直し | 実装 | 実行 | 修正 | 対応 | 適用 | 反映 | コミット | プッシュ
            | 方針 | 方向 | 内容 | 案 | 番 | まま | 通り | ください | 下さい | いたし | ましょう | ました | ます | です | [しておでをもねよのとにー]
            )*$",
        )
    });
    prompt.len() < 200 && ASSENT.is_match(&spelling::usual(prompt).to_lowercase())
}

/// "continue" resumes work and approves no proposal.
fn is_nudge(go_ahead: &str) -> bool {
    ["continue", "resume", "keep going", "again", "続", "再開"]
        .iter()
        .any(|word| go_ahead.to_lowercase().contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_go_ahead_is_known_by_its_words_not_its_length() {
        for prompt in [
            "ok",
            "Yes, do it!",
            "sounds good, let's go with option 2",
            "commit and push please",
            "はい",
            "ＯＫです",
            "その方針でお願いします",
            "👍",
        ] {
            assert!(is_go_ahead(prompt), "{prompt}");
        }
        for prompt in ["fix the login", "ok, add logging", "端数を直して", "use redis", "add a cab"] {
            assert!(!is_go_ahead(prompt), "{prompt}");
        }
    }
}
