//! Why a line, a range of lines or a function is as it is.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::attributor::Attributor;
use super::code;
use super::credit::{self, Attribution, Credit};
use super::evidence::{Confidence, Evidence, EvidenceKind};
use super::line_credits::LineCredits;
use super::source::Lines;
use super::talk::{self, CodeTopic, MentionSearch, Quotation};
use super::trace::Version;
use crate::basics::error::Result;
use crate::basics::git::Commit;
use crate::basics::path::PathKey;
use crate::basics::text::counted;
use crate::store::Selection;
use crate::store::repository::Kinship;

/// So many lines on each side are the setting of the lines that are asked about.
const SETTING_LINES: usize = 4;
/// A comment above the lines belongs to them, up to this many lines of it.
const LONGEST_COMMENT: usize = 8;

pub fn attribute(attributor: &mut Attributor, lines: &Lines, selection: &Selection) -> Result<Attribution> {
    let mut found = LineCredits::find(attributor, lines)?;
    let commits = commits_of(&found.versions);
    let topic = topic_of(lines, &found.versions);
    let mut mentions = Vec::new();
    if found.credits.iter().flatten().all(|credit| credit.edit.is_none()) {
        mentions = mentions_of(attributor, lines, &found, &topic, selection)?;
    }
    let credits = if lines.wanted.len() == 1 {
        found.credits.remove(0)
    } else {
        turns_of_range(attributor, lines, found.credits)
    };
    Ok(Attribution { credits, commits, topic, mentions, namesakes: found.namesakes })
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
    // The part that stands for a turn is its surest among those in which it comes first.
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
            EvidenceKind::Line => format!("this turn wrote {share}"),
            EvidenceKind::Earlier => format!("this turn wrote an earlier version of {share}"),
            EvidenceKind::Rename => format!("this turn only renamed something in {share}"),
            EvidenceKind::Move => format!("this turn only moved or reformatted {share}"),
            _ => format!("this turn committed {share}, which no logged edit wrote"),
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
    let search = MentionSearch { names: &rare_names(lines), topic, is_in_project: &is_in_project, selection };
    talk::mentions(attributor.store, attributor.run, &search)
}

/// The names in the lines that no prose would have by chance, and that the rest of the file seldom uses.
fn rare_names(lines: &Lines) -> Vec<String> {
    const MOST_NAMES: usize = 6;
    const MOST_USES: usize = 8;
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
