//! Why is this code as it is? `docs/why.md` has the method.
//!
//! A question goes through three steps:
//!
//! 1. `target` works out what the user typed.
//! 2. One of the `by_` modules finds leads: the edits and commands behind the target. It uses `trace`,
//!    which joins the logs to git's history, and that uses `code`, which compares lines.
//! 3. `talk` finds what was said around each lead, and the passages that best say why.

mod blame;
mod by_commit;
mod by_file;
mod by_lines;
mod by_pull_request;
mod code;
mod contribution;
mod lead;
mod line_leads;
mod response;
mod source;
mod source_lines;
mod talk;
mod target;
mod trace;
mod work;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

pub use blame::{BlameRequest, BlameResponse, BlamedLine, blame};
pub use response::{
    CommitNote, Confidence, Decision, DecisionKind, Evidence, EvidenceKind, Match, Quote, Speaker, Subject, WhyResponse,
};
pub use source_lines::SourceLines;
pub use talk::{shortened, without_bold};
pub use target::FORMS;

use crate::basics::error::Result;
use crate::basics::git::Commit;
use crate::model::Concern;
use crate::query::SessionName;
use crate::store::{Run, Selection, Store};
use lead::Lead;
use talk::{Anchor, Dialogues, Topic};
use target::{Surroundings, Target};

/// What `why` is asked.
pub struct WhyRequest {
    pub question: Question,
    /// A folder of the git repository, if that is not the current one.
    pub repo: Option<PathBuf>,
    /// Applied last, so that leaving a session out never hands its lines to another.
    pub selection: Selection,
    /// The most matches to give. It also bounds the size of each.
    pub limit: Option<usize>,
}

/// What the user named.
pub enum Question {
    /// A file, some of its lines, a commit or a range, as it was typed.
    Anything(String),
    /// A commit or a range, even if a file has that name.
    Commit(String),
    PullRequest(u64),
}

impl Question {
    fn as_typed(&self) -> String {
        match self {
            Question::Anything(typed) | Question::Commit(typed) => typed.trim().to_owned(),
            Question::PullRequest(number) => format!("pull request #{number}"),
        }
    }
}

/// The logs, while one question is put to them.
struct Inquiry<'s> {
    store: &'s Store,
    run: &'s Run,
    dialogues: Dialogues<'s>,
}

/// What one way of asking has found, before the selection and the limit.
#[derive(Default)]
struct Findings {
    /// In the order of the answer. The inquiry's dialogues have loaded their origins.
    leads: Vec<Lead>,
    commits: Vec<Arc<Commit>>,
    /// What a reason must be about, if the target is small enough to have one.
    topic: Option<Topic>,
    mentions: Vec<Quote>,
    namesakes: usize,
}

pub fn why(store: &Store, run: &Run, request: &WhyRequest) -> Result<WhyResponse> {
    let surroundings = Surroundings::new(request.repo.as_deref())?;
    let target = match &request.question {
        Question::Anything(typed) => surroundings.target(typed.trim())?,
        Question::Commit(typed) => surroundings.commits(typed.trim())?,
        Question::PullRequest(number) => Target::PullRequest(surroundings.repo()?, *number),
    };
    let inquiry = &mut Inquiry::new(store, run);
    let (subject, findings) = match target {
        Target::File(file) => (Subject::File, by_file::of_existing_file(inquiry, &file)?),
        Target::PathEnding(ending) => (Subject::MissingFile, by_file::of_path_ending(inquiry, &ending)?),
        Target::Lines(lines) => {
            let findings = by_lines::findings(inquiry, &lines, &request.selection)?;
            (Subject::Lines(lines.into_source_lines()), findings)
        }
        Target::Commit(repo, commit) => (Subject::Commit, by_commit::of_one_commit(inquiry, &repo, commit)?),
        Target::Commits(repo, commits) => (Subject::Commits, by_commit::of_many_commits(inquiry, &repo, commits)?),
        Target::PullRequest(repo, number) => {
            (Subject::PullRequest, by_pull_request::findings(inquiry, repo.as_ref(), number)?)
        }
    };
    Ok(inquiry.respond(request, subject, findings))
}

impl<'s> Inquiry<'s> {
    fn new(store: &'s Store, run: &'s Run) -> Inquiry<'s> {
        run.rely_on(&[Concern::Text, Concern::Times, Concern::Projects, Concern::Tools, Concern::Edits]);
        Inquiry { store, run, dialogues: Dialogues::new(store, run) }
    }

    /// A test of whether `selection` admits a lead, for any of `leads`.
    fn selector<'l>(&self, leads: impl Iterator<Item = &'l Lead>, selection: &Selection) -> impl Fn(&Lead) -> bool {
        let admitted = self.store.admitted(self.run, selection, leads.map(|lead| lead.origin.session()));
        move |lead| {
            let is_selected = admitted.contains(&lead.origin.session()) && selection.range.contains(lead.origin.time);
            if !is_selected {
                log::debug!("dropped the turn at {}: it is not selected", lead.origin);
            }
            is_selected
        }
    }

    fn respond(&self, request: &WhyRequest, subject: Subject, findings: Findings) -> WhyResponse {
        let is_selected = self.selector(findings.leads.iter(), &request.selection);
        let leads: Vec<&Lead> = findings.leads.iter().filter(|lead| is_selected(lead)).collect();
        let anchors: Vec<Anchor> =
            leads.iter().map(|lead| Anchor { origin: &lead.origin, weight: lead.weight }).collect();
        let told = &leads[..leads.len().min(request.limit.unwrap_or(usize::MAX))];
        let mut response = WhyResponse {
            reasons: findings.topic.map_or(Vec::new(), |topic| talk::reasons(&self.dialogues, &anchors, &topic)),
            matches: told.par_iter().map(|lead| lead.tell(self.store, &self.dialogues)).collect(),
            total: leads.len(),
            commits: self.commit_notes(&findings.commits, &leads),
            mentions: findings.mentions,
            target: request.question.as_typed(),
            subject,
            total_commits: findings.commits.len(),
            unselected: findings.leads.len() - leads.len(),
            namesakes: findings.namesakes,
        };
        if let Some(limit) = request.limit {
            response.abridge(limit);
        }
        response
    }

    fn commit_notes(&self, commits: &[Arc<Commit>], leads: &[&Lead]) -> Vec<CommitNote> {
        let mut sessions_by_hash: HashMap<&str, Vec<SessionName>> = HashMap::new();
        for lead in leads {
            let session = SessionName::of(&self.store[lead.origin.session()]);
            for hash in &lead.commits {
                let sessions = sessions_by_hash.entry(hash).or_default();
                if !sessions.contains(&session) {
                    sessions.push(session.clone());
                }
            }
        }
        let note = |commit: &Arc<Commit>| {
            CommitNote::of(commit, sessions_by_hash.remove(commit.hash.as_str()).unwrap_or_default())
        };
        commits.iter().map(note).collect()
    }
}
