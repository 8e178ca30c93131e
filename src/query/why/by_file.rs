//! The turns that edited a file, newest first.

use std::cmp::Reverse;

use super::code::squeeze;
use super::lead::{self, Lead};
use super::response::{Evidence, EvidenceKind};
use super::source::{GitTrouble, SourceFile, Tracked};
use super::trace::{FileHistory, Identification};
use super::work::{LoggedEdit, Work};
use super::{Findings, Inquiry};
use crate::basics::error::Result;
use crate::basics::git::GitError;
use crate::basics::path::PathKey;
use crate::basics::text::counted;

/// So many of a file's latest commits are given, for a file that no log explains.
const COMMITS_GIVEN: usize = 5;

/// An edit that is taken to be of the file.
struct OwnEdit<'w> {
    edit: &'w LoggedEdit,
    identification: Identification,
}

pub fn of_existing_file(inquiry: &mut Inquiry, file: &SourceFile) -> Result<Findings> {
    let (tracked, history) = match read_history(file) {
        Ok(Some((tracked, history))) => {
            GitTrouble::of_repo(inquiry.run, &tracked.repo);
            (Some(tracked), history)
        }
        Ok(None) => (None, FileHistory::default()),
        Err(error) => {
            GitTrouble::from_failure(inquiry.run, error);
            (None, FileHistory::default())
        }
    };
    let edits = Work::edits_of(inquiry.store, inquiry.run, &[&file.spellings[..], &history.names].concat())?;
    let present_lines: Vec<String> = file.read_lines()?.iter().map(|line| squeeze(line)).collect();
    let own = file.own_edits(&edits, tracked.as_ref(), &history, &present_lines);
    let own: Vec<OwnEdit> =
        own.iter().map(|found| OwnEdit { edit: found.edit, identification: found.identification }).collect();

    let mut findings = Findings { namesakes: edits.len() - own.len(), ..Findings::default() };
    if own.is_empty() {
        findings.commits = history.commits().take(COMMITS_GIVEN).cloned().collect();
    }
    findings.leads = turns(inquiry, own);
    Ok(findings)
}

/// For a path that is not on this disk: every edited path that ends so is taken for it.
pub fn of_path_ending(inquiry: &mut Inquiry, ending: &PathKey) -> Result<Findings> {
    let edits = Work::edits_of(inquiry.store, inquiry.run, std::slice::from_ref(ending))?;
    let mut own = Vec::new();
    for edit in &edits {
        if edit.path.strip_tail(ending).is_some() {
            own.push(OwnEdit { edit, identification: Identification::Path });
        } else {
            log::debug!("dropped {edit}: only its name is the same");
        }
    }
    Ok(Findings { namesakes: edits.len() - own.len(), leads: turns(inquiry, own), ..Findings::default() })
}

fn read_history(file: &SourceFile) -> std::result::Result<Option<(Tracked, FileHistory)>, GitError> {
    let Some(tracked) = file.locate()? else { return Ok(None) };
    let history = FileHistory::read(&tracked.repo, tracked.repo.resolve("HEAD")?.as_deref(), &tracked.relative)?;
    Ok(Some((tracked, history)))
}

/// One lead for each turn: its largest edit.
fn turns(inquiry: &mut Inquiry, mut edits: Vec<OwnEdit>) -> Vec<Lead> {
    inquiry.dialogues.load(edits.iter().map(|own| &own.edit.origin));
    edits.sort_by_cached_key(|own| (own.edit.is_by_shell, Reverse(own.edit.added_bytes())));
    let mut leads = Vec::new();
    for turn in lead::by_turn(&inquiry.dialogues, edits, |own| &own.edit.origin) {
        let detail = format!("this turn made {} to the file", counted(turn.len(), "edit"));
        let mut lead = Lead::of_edit(turn[0].edit, Evidence::new(EvidenceKind::Edit, detail));
        lead.doubt_unless_sure(turn[0].identification);
        lead.doubt_if_by_shell();
        leads.push(lead);
    }
    leads.sort_by_key(|lead| (Reverse(lead.origin.time), lead.origin.session()));
    leads
}
