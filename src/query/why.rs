//! `why`: the turns behind a file, some lines, commits or a pull request, and the reasons that they gave.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use super::attribution::{
    self, Attributor, CodeTarget, CommitNote, Credit, Evidence, Match, Quotation, SourceLines, TargetResolver,
    shortened,
};
use super::{Field, Maskable, maskable};
use crate::basics::error::Result;
use crate::model;
use crate::store::{Run, Selection, Store};

/// With a limit, no text is wider than this many columns, and no list inside a match longer than this.
const BRIEF_COLUMNS: usize = 1000;
const BRIEF_ITEMS: usize = 5;
/// A brief answer tells this many turns at most.
pub const BRIEF_TURNS: usize = 3;

/// What `why` is asked.
pub struct WhyRequest {
    pub question: Question,
    /// A folder of the git repository, if that is not the current one.
    pub repo: Option<PathBuf>,
    /// Applied last, so that leaving a session out never hands its lines to another.
    pub selection: Selection,
    /// The most matches to give. It also bounds the size of each.
    pub limit: Option<usize>,
    /// Whether text is to give every passage and every turn.
    pub is_full: bool,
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

/// All that is known about why the target is as it is.
#[derive(Serialize)]
pub struct WhyResponse {
    /// The passages that best say why, best first.
    pub reasons: Vec<Quotation>,
    pub matches: Vec<Match>,
    /// How many matches there are without the limit.
    pub total: usize,
    /// What git says about the target, newest first.
    pub commits: Vec<CommitNote>,
    /// Where no edit matches, passages that discuss a name in the lines.
    pub mentions: Vec<Quotation>,
    /// Where no edit matches, what the log of the commit's session is known to lack.
    pub gap: Option<Evidence>,
    #[serde(skip)]
    pub length: AnswerLength,
    /// The target as it was typed.
    #[serde(skip)]
    pub target: String,
    #[serde(skip)]
    pub subject: Subject,
    /// How many commits there are without the limit.
    #[serde(skip)]
    pub total_commits: usize,
    /// How many matches the selection left out.
    #[serde(skip)]
    pub unselected: usize,
    /// How many edits were left out because they are to a file of the same name in another project.
    #[serde(skip)]
    pub namesakes: usize,
}

/// How much the text of an answer tells.
#[derive(Clone, Copy, PartialEq)]
pub enum AnswerLength {
    /// As much as fits one screen.
    Brief,
    /// Each of the turns that the limit leaves.
    Limited,
    Full,
}

/// What the target turned out to be.
#[derive(Clone, PartialEq)]
pub enum Subject {
    File,
    /// A path that is not on this disk.
    MissingFile,
    Lines(SourceLines),
    Commit,
    /// A range of commits, or those that a merge brings in.
    Commits,
    PullRequest,
}

maskable!(WhyResponse { reasons, matches, commits, mentions, gap, target, subject }
    except { length, total, total_commits, unselected, namesakes });

impl Maskable for Subject {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        if let Subject::Lines(lines) = self {
            lines.each_field(visit);
        }
    }
}

pub fn why(store: &Store, run: &Run, request: &WhyRequest) -> Result<WhyResponse> {
    let resolver = TargetResolver::new(request.repo.as_deref())?;
    let target = match &request.question {
        Question::Anything(typed) => resolver.target(typed.trim())?,
        Question::Commit(typed) => resolver.commits(typed.trim())?,
        Question::PullRequest(number) => CodeTarget::PullRequest(resolver.repo()?, *number),
    };
    let mut attributor = Attributor::new(store, run);
    let found = attribution::attribute(&mut attributor, &target, &request.selection)?;
    let is_selected = attributor.selector(found.credits.iter().chain(&found.commit_credits), &request.selection);
    let selected = |credits: &[Credit]| Vec::from_iter(credits.iter().filter(|credit| is_selected(credit)).cloned());
    let (credits, commit_credits) = (selected(&found.credits), selected(&found.commit_credits));
    let subject = Subject::of(target);
    let length = match (request.is_full, request.limit) {
        (true, _) => AnswerLength::Full,
        (false, Some(_)) => AnswerLength::Limited,
        (false, None) => AnswerLength::Brief,
    };

    let describe = |(rank, credit): (usize, &Credit)| {
        let is_shown = length != AnswerLength::Brief || rank < BRIEF_TURNS;
        let edit = credit.edit.as_ref().filter(|_| is_shown && matches!(subject, Subject::File | Subject::MissingFile));
        let diff = edit.filter(|edit| !edit.is_diff_a_guess).map(|edit| model::unified(&edit.diff));
        Match { diff, ..attributor.describe(credit) }
    };
    let reasons = match subject {
        Subject::Lines(_) | Subject::Commit => {
            attributor.reasons(&[&credits[..], &commit_credits].concat(), &found.topic)
        }
        _ => Vec::new(),
    };
    let mut response = WhyResponse {
        reasons,
        matches: credits.par_iter().take(request.limit.unwrap_or(usize::MAX)).enumerate().map(describe).collect(),
        gap: found.gap.filter(|_| !commit_credits.is_empty()),
        length,
        total: credits.len(),
        commits: attributor.commit_notes(&found.commits, &credits),
        mentions: found.mentions,
        target: request.question.as_typed(),
        subject,
        total_commits: found.commits.len(),
        unselected: found.credits.len() - credits.len(),
        namesakes: found.namesakes,
    };
    if let Some(limit) = request.limit {
        response.abridge(limit);
    }
    Ok(response)
}

impl Subject {
    fn of(target: CodeTarget) -> Subject {
        match target {
            CodeTarget::File(_) => Subject::File,
            CodeTarget::PathEnding(_) => Subject::MissingFile,
            CodeTarget::Lines(lines) => Subject::Lines(lines.into_source_lines()),
            CodeTarget::Commit(..) => Subject::Commit,
            CodeTarget::Commits(..) => Subject::Commits,
            CodeTarget::PullRequest(..) => Subject::PullRequest,
        }
    }
}

impl WhyResponse {
    /// Bounds the size of the response by `limit`, however long the prompts and however many the commits.
    fn abridge(&mut self, limit: usize) {
        let shorten = |text: &mut String| *text = shortened(text, BRIEF_COLUMNS);
        self.commits.truncate(limit.max(BRIEF_ITEMS));
        for commit in &mut self.commits {
            shorten(&mut commit.subject);
            shorten(&mut commit.body);
            commit.sessions.truncate(BRIEF_ITEMS);
        }
        for found in &mut self.matches {
            found.commits.truncate(limit.max(BRIEF_ITEMS));
            found.decisions.drain(..found.decisions.len().saturating_sub(BRIEF_ITEMS));
            found.decisions.iter_mut().for_each(|decision| shorten(&mut decision.detail));
            found.title.iter_mut().for_each(shorten);
            found.earlier_request.iter_mut().chain(&mut found.approval).for_each(shorten);
            shorten(&mut found.request);
            shorten(&mut found.explanation);
        }
        self.reasons.iter_mut().chain(&mut self.mentions).for_each(|quote| shorten(&mut quote.text));
    }
}
