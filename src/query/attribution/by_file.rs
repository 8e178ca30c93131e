//! The turns that edited a file, newest first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::attributor::Attributor;
use super::code::squeeze;
use super::credit::{self, Attribution, Credit};
use super::evidence::{Evidence, EvidenceKind};
use super::source::GitTrouble;
use super::talk::Dialogues;
use super::trace::FileHistory;
use crate::basics::error::Result;
use crate::basics::git::GitError;
use crate::basics::path::PathKey;
use crate::basics::text::counted;
use crate::query::history::{Identification, IdentifiedEdit, LoggedEdit, SourceFile, Tracked};
use crate::store::SessionKey;

/// So many of a file's latest commits are given, for a file that no log explains.
const COMMITS_GIVEN: usize = 5;

pub fn of_existing_file(attributor: &Attributor, file: &SourceFile) -> Result<Attribution> {
    let (tracked, history) = match read_history(file) {
        Ok(Some((tracked, history))) => {
            GitTrouble::of_repo(attributor.run, &tracked.repo);
            (Some(tracked), history)
        }
        Ok(None) => (None, FileHistory::default()),
        Err(error) => {
            GitTrouble::from_failure(attributor.run, error);
            (None, FileHistory::default())
        }
    };
    let edits =
        LoggedEdit::of_namesakes(attributor.store, attributor.run, &[&file.spellings[..], &history.names].concat())?;
    let present_lines: Vec<String> = file.read_lines()?.iter().map(|line| squeeze(line)).collect();
    let own = file.own_edits(&edits, tracked.as_ref(), &history.names, &history.known_lines(&present_lines));

    let mut attribution = Attribution { namesakes: edits.len() - own.len(), ..Attribution::default() };
    if own.is_empty() {
        attribution.commits = history.commits().take(COMMITS_GIVEN).cloned().collect();
    }
    attribution.credits = turns(attributor, own);
    Ok(attribution)
}

/// For a path that is not on this disk: every edited path that ends so is taken for it.
pub fn of_path_ending(attributor: &Attributor, ending: &PathKey) -> Result<Attribution> {
    let edits = LoggedEdit::of_namesakes(attributor.store, attributor.run, std::slice::from_ref(ending))?;
    let mut own = Vec::new();
    for edit in &edits {
        if edit.path.strip_tail(ending).is_some() {
            own.push(IdentifiedEdit { edit, identification: Identification::Path });
        } else {
            log::debug!("dropped {edit}: only its name is the same");
        }
    }
    Ok(Attribution { namesakes: edits.len() - own.len(), credits: turns(attributor, own), ..Attribution::default() })
}

fn read_history(file: &SourceFile) -> std::result::Result<Option<(Tracked, FileHistory)>, GitError> {
    let Some(tracked) = file.locate()? else { return Ok(None) };
    let history = FileHistory::read(&tracked.repo, tracked.repo.resolve("HEAD")?.as_deref(), &tracked.relative)?;
    Ok(Some((tracked, history)))
}

/// One credit for each turn, newest first.
fn turns(attributor: &Attributor, edits: Vec<IdentifiedEdit>) -> Vec<Credit> {
    let mut by_session: BTreeMap<SessionKey, Vec<IdentifiedEdit>> = BTreeMap::new();
    for own in edits {
        by_session.entry(own.edit.origin.session()).or_default().push(own);
    }
    let mut credits: Vec<Credit> =
        by_session.into_par_iter().flat_map_iter(|(_, edits)| turns_of_session(attributor, edits)).collect();
    credits.sort_by_key(|credit| (Reverse(credit.origin.time), credit.origin.session()));
    credits
}

/// Each turn is credited with its largest edit. Any number of sessions can have edited a file, so the turns are
/// described at once and the conversation is not kept.
fn turns_of_session(attributor: &Attributor, mut edits: Vec<IdentifiedEdit>) -> Vec<Credit> {
    let mut dialogues = Dialogues::new(attributor.store, attributor.run);
    dialogues.load(edits.iter().map(|own| &own.edit.origin));
    edits.sort_by_cached_key(|own| (own.edit.is_by_shell, Reverse(own.edit.added_bytes())));
    let mut credits = Vec::new();
    for turn in credit::by_turn(&dialogues, edits, |own| &own.edit.origin) {
        let detail = format!("made {} to the file", counted(turn.len(), "edit"));
        let mut credit = Credit::of_edit(turn[0].edit, Evidence::new(EvidenceKind::Edit, detail));
        credit.doubt_unless_sure(turn[0].identification);
        credit.doubt_if_by_shell();
        let description = Some(Arc::new(credit.to_match(attributor.store, &dialogues)));
        // No reason is looked for near it, as that needs the conversation.
        credits.push(Credit { description, weight: 0.0, ..credit });
    }
    credits
}
