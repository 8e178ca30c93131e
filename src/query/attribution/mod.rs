//! Finds the turns behind code, and the reasons that were given for it. `docs/why.md` has the method.
//!
//! A question takes four steps:
//!
//! 1. A [`TargetResolver`] turns what the user typed into a [`CodeTarget`].
//! 2. [`attribute`] finds a [`Credit`] for each turn behind the target, and the target's commits.
//! 3. The question drops the credits that it does not want, with [`Attributor::selector`].
//! 4. [`Attributor::describe`] and [`Attributor::reasons`] quote what was said in the others.
//!
//! | Part | Job |
//! |---|---|
//! | `by_*`, `line_credits`, `contribution` | Weighing the evidence for each kind of target |
//! | `trace/` | Joining logged edits and commands to git's history |
//! | `code/` | Comparing lines of code |
//! | `talk/` | Choosing what to quote from the conversation around an edit |

mod attributor;
mod by_commit;
mod by_file;
mod by_lines;
mod by_pull_request;
mod code;
mod contribution;
mod credit;
mod evidence;
mod line_credits;
mod response;
mod source;
mod source_lines;
mod talk;
mod target;
mod trace;
mod work;

pub use attributor::Attributor;
pub use credit::{Attribution, Credit};
pub use evidence::{Confidence, Evidence, EvidenceKind};
pub use line_credits::LineCredits;
pub use response::{CommitNote, Match};
pub use source::Lines;
pub use source_lines::SourceLines;
pub use talk::{
    CodeTopic, DecisionKind, ExplanationSource, OPENING_QUOTATIONS, Quotation, SaidBy, UserDecision, shortened,
};
pub use target::{CodeTarget, FORMS, TargetResolver};

use crate::basics::error::Result;
use crate::store::Selection;

/// The turns behind `target`, whatever the selection. That narrows only the mentions.
pub fn attribute(attributor: &mut Attributor, target: &CodeTarget, selection: &Selection) -> Result<Attribution> {
    match target {
        CodeTarget::File(file) => by_file::of_existing_file(attributor, file),
        CodeTarget::PathEnding(ending) => by_file::of_path_ending(attributor, ending),
        CodeTarget::Lines(lines) => by_lines::attribute(attributor, lines, selection),
        CodeTarget::Commit(repo, commit) => by_commit::of_one_commit(attributor, repo, commit.clone()),
        CodeTarget::Commits(repo, commits) => by_commit::of_many_commits(attributor, repo, commits.clone()),
        CodeTarget::PullRequest(repo, number) => by_pull_request::attribute(attributor, repo.as_ref(), *number),
    }
}
