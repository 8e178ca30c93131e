//! `blame`: for each line of a file, the turn that `why` would put first.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use super::Inquiry;
use super::lead::Lead;
use super::line_leads::LineLeads;
use super::response::{CommitNote, Confidence, Match};
use super::source_lines::SourceLines;
use super::target::Surroundings;
use crate::basics::error::Result;
use crate::query::{Field, Maskable, Reference, SessionName};
use crate::store::{Run, Selection, Store};

/// What `blame` is asked.
pub struct BlameRequest {
    /// A file or some of its lines, as it was typed.
    pub target: String,
    /// A folder of the git repository, if that is not the current one.
    pub repo: Option<PathBuf>,
    pub selection: Selection,
}

/// The lines of a file with the turns behind them. This is the JSON of `blame`.
#[derive(Serialize)]
pub struct BlameResponse {
    pub lines: Vec<BlamedLine>,
    /// By the references that the lines give.
    pub turns: BTreeMap<String, Match>,
    /// By the hashes that the lines give.
    pub commits: BTreeMap<String, CommitNote>,
    /// It is false if git failed or the clone is shallow. A line that gives no commit may then still have one.
    pub is_history_known: bool,
    #[serde(skip)]
    pub source: SourceLines,
}

/// One line, and what is behind it.
#[derive(Serialize)]
pub struct BlamedLine {
    /// Its number, from 1.
    pub line: usize,
    /// `None` if the line is not committed, or if git cannot tell.
    pub commit: Option<String>,
    /// `None` if no log explains the line, and so are the next two.
    pub session: Option<SessionName>,
    #[serde(rename = "ref")]
    pub reference: Option<Reference>,
    pub confidence: Option<Confidence>,
}

impl Maskable for BlameResponse {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        // The lines hold only numbers, hashes and ids.
        let BlameResponse { lines: _, turns, commits, is_history_known: _, source } = self;
        turns.values_mut().for_each(|turn| turn.each_field(visit));
        commits.values_mut().for_each(|commit| commit.each_field(visit));
        source.each_field(visit);
    }
}

pub fn blame(store: &Store, run: &Run, request: &BlameRequest) -> Result<BlameResponse> {
    let lines = Surroundings::new(request.repo.as_deref())?.lines(request.target.trim())?;
    let mut inquiry = Inquiry::new(store, run);
    let found = LineLeads::find(&mut inquiry, &lines)?;
    let is_selected = inquiry.selector(found.leads.iter().flatten(), &request.selection);

    let mut blamed = Vec::new();
    let mut commits = BTreeMap::new();
    let mut leads: BTreeMap<String, Lead> = BTreeMap::new();
    for ((index, candidates), versions) in lines.wanted.clone().zip(&found.leads).zip(&found.versions) {
        let lead = candidates.iter().find(|lead| is_selected(lead));
        let reference = lead.map(|lead| lead.reference(store, &inquiry.dialogues));
        if let (Some(lead), Some(reference)) = (lead, &reference) {
            keep_the_surest(&mut leads, reference.as_str(), lead);
        }
        let commit = versions[0].commit.as_ref();
        if let Some(commit) = commit {
            commits.entry(commit.hash.clone()).or_insert_with(|| CommitNote::of(commit, Vec::new()));
        }
        blamed.push(BlamedLine {
            line: index + 1,
            commit: commit.map(|commit| commit.hash.clone()),
            session: lead.map(|lead| SessionName::of(&store[lead.origin.session()])),
            reference,
            confidence: lead.map(|lead| lead.confidence),
        });
    }
    add_sessions(&mut commits, &blamed);
    let turns =
        leads.into_par_iter().map(|(reference, lead)| (reference, lead.tell(store, &inquiry.dialogues))).collect();
    Ok(BlameResponse {
        lines: blamed,
        turns,
        commits,
        is_history_known: found.is_history_known,
        source: lines.into_source_lines(),
    })
}

/// One edit wrote many lines. It is told once, for all that it wrote, and is strong if any of its lines is.
fn keep_the_surest(leads: &mut BTreeMap<String, Lead>, reference: &str, lead: &Lead) {
    let is_surer = |kept: &Lead| kept.confidence == Confidence::Weak && lead.confidence == Confidence::Strong;
    if leads.get(reference).is_none_or(is_surer) {
        leads.insert(reference.to_owned(), Lead { subject: String::new(), ..lead.clone() });
    }
}

fn add_sessions(commits: &mut BTreeMap<String, CommitNote>, lines: &[BlamedLine]) {
    for line in lines {
        if let (Some(hash), Some(session)) = (&line.commit, &line.session)
            && let Some(commit) = commits.get_mut(hash)
            && !commit.sessions.contains(session)
        {
            commit.sessions.push(session.clone());
        }
    }
}
