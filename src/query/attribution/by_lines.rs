//! Why a line, a range of lines or a function is as it is.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::attributor::Attributor;
use super::credit::{self, Attribution, Credit};
use super::evidence::{Confidence, Evidence, EvidenceKind};
use super::line_credits::{LineCredits, WEIGHT_OF_NON_AUTHOR};
use super::source::Lines;
use super::talk::{self, CodeTopic, MentionSearch, Quotation};
use super::trace::Version;
use super::{by_commit, code};
use crate::basics::error::Result;
use crate::basics::git::Commit;
use crate::basics::path::PathKey;
use crate::basics::text::counted;
use crate::query::history::Tracked;
use crate::store::Selection;
use crate::store::repository::Kinship;

/// The words of this many lines on each side count as the surroundings of the lines that are asked about.
const SETTING_LINES: usize = 4;
/// A comment above the lines belongs to them, up to this many lines of it.
const LONGEST_COMMENT: usize = 8;
/// A name that the project uses more often than this is discussed for other reasons than these lines.
const MOST_USES: usize = 8;

pub fn attribute(attributor: &mut Attributor, lines: &Lines, selection: &Selection) -> Result<Attribution> {
    let mut found = LineCredits::find(attributor, lines)?;
    let commits = commits_of(&found.versions);
    let topic = topic_of(lines, &found.versions);
    let mut attribution = Attribution { namesakes: found.namesakes, ..Attribution::default() };
    if found.credits.iter().flatten().all(|credit| credit.edit.is_none()) {
        attribution.mentions = mentions_of(attributor, lines, &found, &topic, selection)?;
        if let (Some(tracked), Some(commit), true) = (&found.tracked, commits.first(), found.is_history_known) {
            attribution.commit_credits =
                by_commit::of_one_commit(attributor, &tracked.repo, Commit::clone(commit))?.credits;
            attribution.commit_credits.retain(|credit| credit.weight > 0.0);
            attribution.commit_credits.iter_mut().for_each(|credit| credit.weight *= WEIGHT_OF_NON_AUTHOR);
            attribution.gap =
                attribution.commit_credits.first().and_then(|credit| gap_in_log(attributor, credit, commit, tracked));
        }
    }
    let credits = if lines.wanted.len() == 1 {
        found.credits.remove(0)
    } else {
        turns_of_range(attributor, lines, found.credits)
    };
    Ok(Attribution { credits, commits, topic, ..attribution })
}

/// Why the session that `credit` puts behind `commit` has no edit of the lines, if its log shows that.
fn gap_in_log(attributor: &Attributor, credit: &Credit, commit: &Commit, file: &Tracked) -> Option<Evidence> {
    let Attributor { store, run, dialogues } = attributor;
    let name = file.relative.rsplit('/').next().unwrap_or_default();
    if let Some(call) = dialogues.unlogged_subagent(&credit.origin, name, commit.committed) {
        let detail = format!("A subagent worked on this file at {}, and its log is missing.", store.reference(call));
        return Some(Evidence::new(EvidenceKind::MissingSubagent, detail));
    }
    let session = &store[credit.origin.session()];
    let has_the_commit =
        credit.evidence.iter().any(|evidence| matches!(evidence.kind, EvidenceKind::Hash | EvidenceKind::Command));
    let detail =
        format!("Session {} wrote other lines of the commit, but its log ends before that was made.", session.short_id);
    (!has_the_commit && store.end(run, session).time? < commit.authored)
        .then(|| Evidence::new(EvidenceKind::LogEnds, detail))
}

/// A turn's part in one line of a range.
struct RangePart<'l> {
    credit: Credit,
    line: &'l str,
    /// Whether it is the turn that the line's own answer puts first.
    is_first: bool,
}

/// The turn that wrote most comes first. Lines without words count for nobody.
fn turns_of_range(attributor: &Attributor, lines: &Lines, credits: Vec<Vec<Credit>>) -> Vec<Credit> {
    let mut parts = Vec::new();
    let mut total = 0;
    for (line, credits) in lines.all[lines.wanted.clone()].iter().zip(credits).filter(|(line, _)| code::has_words(line))
    {
        total += 1;
        parts.extend(credits.into_iter().enumerate().map(|(rank, credit)| RangePart {
            credit,
            line,
            is_first: rank == 0,
        }));
    }
    // A turn is described by its first part. So put first those in which it leads, by an edit, and without doubt.
    parts.sort_by_key(|part| (!part.is_first, part.credit.edit.is_none(), part.credit.confidence == Confidence::Weak));
    let mut turns = credit::by_turn(&attributor.dialogues, parts, |part| &part.credit.origin);
    let written = |turn: &[RangePart]| turn.iter().filter(|part| part.is_first && part.credit.edit.is_some()).count();
    turns.sort_by_key(|turn| (Reverse(written(turn)), Reverse(turn.len())));

    let most_written = turns.first().map_or(1, |turn| written(turn).max(1));
    let summarise = |turn: Vec<RangePart>| {
        let mut credit = turn[0].credit.clone();
        let kind = credit.evidence[0].kind;
        let alike = turn.iter().filter(|part| part.credit.evidence[0].kind == kind).count();
        let share = format!("{alike} of {}", counted(total, "line"));
        let detail = match kind {
            EvidenceKind::Line => format!("wrote {share}"),
            EvidenceKind::Earlier => format!("wrote an earlier version of {share}"),
            EvidenceKind::Rename => format!("only renamed something in {share}"),
            EvidenceKind::Move => format!("only moved or reformatted {share}"),
            _ => format!("committed {share}, which no logged edit wrote"),
        };
        credit.evidence[0] = Evidence::new(kind, detail);
        credit.subject = turn.iter().flat_map(|part| [part.line, "\n"]).collect();
        credit.commits = turn.iter().flat_map(|part| part.credit.commits.clone()).collect();
        credit.commits.sort();
        credit.commits.dedup();
        credit.weight *= (written(&turn).max(1) as f64 / most_written as f64).sqrt();
        credit
    };
    turns.into_iter().map(summarise).collect()
}

/// The commits of all the versions, newest first.
fn commits_of(versions: &[Vec<Version>]) -> Vec<Arc<Commit>> {
    let mut hashes = HashSet::new();
    let commits = versions.iter().flatten().filter_map(|version| version.commit.clone());
    let mut commits: Vec<Arc<Commit>> = commits.filter(|commit| hashes.insert(commit.hash.clone())).collect();
    commits.sort_by_key(|commit| Reverse(commit.committed));
    commits
}

fn topic_of(lines: &Lines, versions: &[Vec<Version>]) -> CodeTopic {
    let (above, below) = (&lines.all[..lines.wanted.start], &lines.all[lines.wanted.end..]);
    let comment = above.iter().rev().take(LONGEST_COMMENT).take_while(|line| code::is_comment(line));
    let mut topic = CodeTopic::default();
    for line in lines.all[lines.wanted.clone()].iter().chain(comment) {
        topic.add_code(line);
    }
    if let Some(name) = code::enclosing_function(&lines.all, lines.wanted.start) {
        topic.add_setting(name);
    }
    for line in above.iter().rev().take(SETTING_LINES).chain(below.iter().take(SETTING_LINES)) {
        topic.add_setting(line);
    }
    for commit in commits_of(versions) {
        topic.add_message(&commit.subject, commit.prose());
    }
    topic
}

fn mentions_of(
    attributor: &Attributor,
    lines: &Lines,
    found: &LineCredits,
    topic: &CodeTopic,
    selection: &Selection,
) -> Result<Vec<Quotation>> {
    let is_in_project = |cwd: &PathKey| match &found.tracked {
        Some(tracked) => tracked.checkouts.of_folder(cwd) >= Kinship::SameName,
        None => lines.file.spellings.iter().any(|path| path.is_within(cwd)),
    };
    let mut names = rare_names(lines);
    let is_committed =
        found.is_history_known && found.versions.iter().flatten().any(|version| version.commit.is_some());
    if let Some(tracked) = found.tracked.as_ref().filter(|_| is_committed && !names.is_empty()) {
        // A partial clone may lack other files. No name is then known to be rare.
        let mut uses = tracked.repo.count_words(&names).unwrap_or_default().into_iter();
        names.retain(|_| uses.next().is_some_and(|uses| uses <= MOST_USES));
    }
    let search = MentionSearch { names: &names, topic, is_in_project: &is_in_project, selection };
    talk::mentions(attributor.store, attributor.run, &search)
}

/// The names in the lines that no prose would have by chance, and that the rest of the file seldom uses.
fn rare_names(lines: &Lines) -> Vec<String> {
    const MOST_NAMES: usize = 6;
    const SHORTEST_NAME: usize = 6;
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for identifier in lines.all.iter().flat_map(|line| code::identifiers(line)) {
        *uses.entry(identifier).or_default() += 1;
    }
    let is_name = |word: &str| code::is_compound(word) || word.bytes().all(|byte| byte.is_ascii_uppercase());
    let mut names: Vec<&str> =
        lines.all[lines.wanted.clone()].iter().flat_map(|line| code::identifiers(line)).collect();
    names.retain(|word| word.len() >= SHORTEST_NAME && is_name(word) && uses[word] <= MOST_USES);
    names.sort_by_key(|name| (Reverse(name.len()), *name));
    names.dedup();
    names.into_iter().take(MOST_NAMES).map(String::from).collect()
}
