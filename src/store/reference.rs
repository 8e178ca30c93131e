//! Short ids, and references: `ID`, `ID:LINE` and `ID:FILE:LINE`, where FILE names a subagent or another version.
//!
//! Logs only grow at the end, so a line number stays valid.

use std::path::Path;

use super::{FileKey, LogFile, Run, Selection, Session, SessionKey, Store};
use crate::basics::error::{Error, Result};
use crate::basics::path;

/// It stands for the id of the session that was last active.
const LAST: &str = "last";
const CANDIDATES_LISTED: usize = 10;

/// A file of a store, and perhaps one line of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: FileKey,
    pub line: Option<u64>,
}

/// A reference as the user typed it, taken apart.
#[derive(Debug, PartialEq)]
pub struct TypedReference<'t> {
    /// The start of a session's id, or the path of a transcript.
    pub session: &'t str,
    /// The tag of one of the session's further files.
    pub file: Option<&'t str>,
    pub line: Option<u64>,
}

impl<'t> TypedReference<'t> {
    pub fn parse(typed: &'t str) -> TypedReference<'t> {
        let Some((rest, Ok(line))) = typed.rsplit_once(':').map(|(rest, line)| (rest, line.parse())) else {
            return TypedReference::whole(typed);
        };
        match rest.rsplit_once(':') {
            // The colon of a drive letter is followed by a path.
            Some((session, tag)) if !tag.contains(['/', '\\']) => {
                TypedReference { session, file: Some(tag), line: Some(line) }
            }
            _ => TypedReference { session: rest, file: None, line: Some(line) },
        }
    }

    /// A reference to all of `session`.
    pub fn whole(session: &'t str) -> TypedReference<'t> {
        TypedReference { session, file: None, line: None }
    }
}

/// An id as it is typed: in lower case, and with nothing that a shell would act on.
fn typeable(id: &str) -> String {
    id.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.'), "_")
}

/// Whether `typed` stands for the session that was last active, and is no id.
pub fn means_last(typed: &str) -> bool {
    typed.trim().eq_ignore_ascii_case(LAST)
}

/// The shortest start of each id that is typeable, has the length given with it, and is no other id's start.
pub(super) fn short_ids(ids: &[(&str, usize)]) -> Vec<String> {
    let full: Vec<String> = ids.iter().map(|(id, _)| typeable(id)).collect();
    let mut in_order: Vec<usize> = (0..full.len()).collect();
    in_order.sort_unstable_by_key(|&index| &full[index]);
    // An id shares its longest start with a neighbour in sorted order.
    let mut lengths: Vec<usize> = ids.iter().map(|(_, shortest)| *shortest).collect();
    for pair in in_order.windows(2) {
        let shared = full[pair[0]].chars().zip(full[pair[1]].chars()).take_while(|(a, b)| a == b).count();
        for &index in pair {
            lengths[index] = lengths[index].max(shared + 1);
        }
    }
    full.iter().zip(lengths).map(|(id, length)| id.chars().take(length).collect()).collect()
}

impl LogFile {
    /// What names this file within its session, in a reference. The main transcript needs no tag.
    fn tag(&self) -> Option<String> {
        let names: Vec<&str> = self.subagent.iter().chain(&self.version).map(String::as_str).collect();
        if names.is_empty() { None } else { Some(typeable(&names.join("."))) }
    }
}

/// What stands for each of a session's `files` in a reference. A tag as long as a UUID is cut as the session's id is.
fn short_tags(files: &[LogFile], shortest_id: usize) -> Vec<String> {
    const UUID_LENGTH: usize = 36;
    let tags: Vec<String> = files.iter().map(|file| file.tag().unwrap_or_default()).collect();
    let shortest = |tag: &str| if tag.len() == UUID_LENGTH { shortest_id } else { tag.len() };
    short_ids(&Vec::from_iter(tags.iter().map(|tag| (tag.as_str(), shortest(tag)))))
}

impl Session {
    /// The file that `tag` names in a reference. It may be just the start of the tag.
    pub(super) fn file_tagged(&self, tag: &str) -> Result<&LogFile> {
        let wanted = typeable(tag);
        let starts_so = |file: &&LogFile| file.tag().is_some_and(|own| !wanted.is_empty() && own.starts_with(&wanted));
        let candidates: Vec<&LogFile> = self.files.iter().filter(starts_so).collect();
        let exact = candidates.iter().find(|file| file.tag().as_ref() == Some(&wanted));
        match (exact, candidates.as_slice()) {
            (Some(file), _) | (None, [file]) => Ok(file),
            (None, []) => {
                Err(Error::not_found(format!("session {} has no subagent or other file `{tag}`", self.short_id)))
            }
            (None, _) => {
                Err(Error::bad_request(format!("several files of session {} start with `{tag}`", self.short_id))
                    .hint("give more of it"))
            }
        }
    }
}

impl Store {
    /// What the user types to get to `place`.
    pub fn reference(&self, place: Place) -> String {
        let session = &self[place.file.session];
        let short_id = &session.short_id;
        let Some(line) = place.line else { return short_id.clone() };
        let short_tags =
            session.remembered.short_tags.get_or_init(|| short_tags(&session.files, session.agent.names().shortest_id));
        match short_tags[place.file.index()].as_str() {
            "" => format!("{short_id}:{line}"),
            tag => format!("{short_id}:{tag}:{line}"),
        }
    }

    /// The session that the user means by the start of an id, or by `last`: the one `among` those that was last active.
    pub fn session_named(&self, run: &Run, typed: &str, among: &Selection) -> Result<SessionKey> {
        if means_last(typed) { self.last_active(run, among) } else { self.find_session(run, typed) }
    }

    /// The session whose id starts with `prefix`.
    pub fn find_session(&self, run: &Run, prefix: &str) -> Result<SessionKey> {
        let wanted = typeable(prefix.trim());
        // An id pasted with its extension is still that id.
        let wanted = wanted.strip_suffix(".jsonl").unwrap_or(&wanted);
        let mut candidates = Vec::new();
        for session in self.sessions() {
            let id = typeable(&session.id);
            if id == wanted {
                return Ok(session.key);
            }
            if !wanted.is_empty() && id.starts_with(wanted) {
                candidates.push(session);
            }
        }
        match candidates.as_slice() {
            [only] => Ok(only.key),
            [] => Err(Error::not_found(format!("`{prefix}` is no file, and no session id starts with it"))
                .hint("`cclog sessions` lists the ids")),
            _ => Err(self.ambiguous(run, prefix, &candidates)),
        }
    }

    /// The file that is read from `named`, through whatever links.
    pub fn file_at(&self, named: &Path) -> Option<FileKey> {
        let real = path::resolve(named);
        let is_it = |file: &&LogFile| file.path().file_name() == real.file_name() && path::resolve(file.path()) == real;
        self.sessions().iter().flat_map(|session| &session.files).find(is_it).map(|file| file.key)
    }

    fn last_active(&self, run: &Run, among: &Selection) -> Result<SessionKey> {
        let with_conversation = self.filter(run, &self.selected(run, among, self.everything()), |session| {
            session.main().is_some() && self.end(run, session).has_conversation
        });
        // Of two that ended together, it is the one that `sessions` lists first.
        let last = with_conversation.into_iter().rev().max_by_key(|&session| self.end(run, &self[session]).time);
        let sessions = if among.is_everything() { "session" } else { "session of that project" };
        last.ok_or_else(|| Error::not_found(format!("no {sessions} has a conversation")))
    }

    fn ambiguous(&self, run: &Run, prefix: &str, candidates: &[&Session]) -> Error {
        let mut message = format!("{} session ids start with `{prefix}`:", candidates.len());
        for session in candidates.iter().take(CANDIDATES_LISTED) {
            let project = self.heading(run, session).project.as_deref().unwrap_or_default();
            message += &format!("\n  {}  {project}", session.id);
        }
        if candidates.len() > CANDIDATES_LISTED {
            message += "\n  …";
        }
        Error::bad_request(message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_ids_grow_until_they_differ() {
        let ids = ["0123456789-a", "0123456789-b", "ABCDEF0123", "my $(log)"];
        assert_eq!(short_ids(&ids.map(|id| (id, 8))), ["0123456789-a", "0123456789-b", "abcdef01", "my___log"]);
    }

    #[test]
    fn references_split_around_drive_letters() {
        let parts = |typed| {
            let TypedReference { session, file, line } = TypedReference::parse(typed);
            (session, file, line)
        };
        assert_eq!(parts("8a0a"), ("8a0a", None, None));
        assert_eq!(parts("8a0a:a1:7"), ("8a0a", Some("a1"), Some(7)));
        assert_eq!(parts(r"C:\logs\a.jsonl:7"), (r"C:\logs\a.jsonl", None, Some(7)));
    }
}
