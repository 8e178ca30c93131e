//! Short ids, and references: `ID`, `ID:LINE` and `ID:AGENT:LINE`.
//!
//! Logs only grow at the end, so a line number stays valid.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Store;
use super::session::{LogFile, Session};
use crate::basics::path;

const SHORTEST_ID: usize = 8;
const CANDIDATES_LISTED: usize = 10;

/// Indexes into the store's sessions and that session's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub session: usize,
    pub file: usize,
    pub line: Option<u64>,
}

/// An id as it is typed: in lower case, and with nothing that a shell would act on.
fn handle(id: &str) -> String {
    id.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.'), "_")
}

pub(super) fn assign_short_ids(sessions: &mut [Session]) {
    let mut handles: Vec<(String, usize)> = sessions.iter().map(|session| handle(&session.id)).zip(0..).collect();
    handles.sort_unstable();
    let shared = |a: &str, b: &str| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    for (at, (handle, session)) in handles.iter().enumerate() {
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| handles.get(at?));
        let length = neighbours.map(|(other, _)| shared(handle, other) + 1).fold(SHORTEST_ID, usize::max);
        sessions[*session].short_id = handle.chars().take(length).collect();
    }
}

impl Session {
    pub fn reference(&self, file: &LogFile, line: u64) -> String {
        match &file.agent {
            Some(agent) => format!("{}:{}:{line}", self.short_id, handle(agent)),
            None => format!("{}:{line}", self.short_id),
        }
    }
}

impl Place {
    /// Splits `typed` into what names the session and what follows it.
    pub fn split(typed: &str) -> (&str, Option<&str>, Option<u64>) {
        let Some((rest, line)) = typed.rsplit_once(':').and_then(|(rest, line)| Some((rest, line.parse().ok()?)))
        else {
            return (typed, None, None);
        };
        // The colon of a drive letter is followed by a path.
        match rest.rsplit_once(':').filter(|(_, agent)| !agent.contains(['/', '\\'])) {
            Some((session, agent)) => (session, Some(agent), Some(line)),
            None => (rest, None, Some(line)),
        }
    }
}

impl Store {
    /// The session whose id starts with `prefix`.
    pub fn find(&self, prefix: &str) -> Result<Place> {
        let wanted = handle(without_extension(prefix.trim()));
        let handles = self.sessions.iter().map(|session| handle(&session.id)).enumerate();
        let matches: Vec<(usize, String)> =
            handles.filter(|(_, handle)| !wanted.is_empty() && handle.starts_with(&wanted)).collect();
        let exact = matches.iter().find(|(_, handle)| *handle == wanted);
        match (exact, matches.as_slice()) {
            (Some(&(session, _)), _) | (None, &[(session, _)]) => Ok(Place { session, file: 0, line: None }),
            (None, []) => {
                bail!("`{prefix}` is no file, and no session id starts with it. `cclog sessions` lists the ids")
            }
            (None, _) => {
                let describe = |&(index, _): &(usize, String)| {
                    let session = &self.sessions[index];
                    format!("\n  {}  {}", session.id, self.heading(session).project.as_deref().unwrap_or_default())
                };
                let listed: String = matches.iter().take(CANDIDATES_LISTED).map(describe).collect();
                let more = if matches.len() > CANDIDATES_LISTED { "\n  …" } else { "" };
                bail!("{} session ids start with `{prefix}`:{listed}{more}", matches.len())
            }
        }
    }

    /// The file of `agent` in the same session as `place`.
    pub fn find_agent(&self, place: Place, agent: &str) -> Result<Place> {
        let session = &self.sessions[place.session];
        let file = session.files.iter().position(|file| file.agent.as_deref().map(handle) == Some(handle(agent)));
        Ok(Place {
            file: file.with_context(|| format!("session {} has no subagent `{agent}`", session.short_id))?,
            ..place
        })
    }

    pub(super) fn place_of(&self, named: &Path) -> Option<Place> {
        let real = path::resolve(named);
        let same = |file: &LogFile| file.path.file_name() == real.file_name() && path::resolve(&file.path) == real;
        let place = |(session, files): (usize, &Session)| {
            Some(Place { session, file: files.files.iter().position(same)?, line: None })
        };
        self.sessions.iter().enumerate().find_map(place)
    }

    pub fn file(&self, place: Place) -> &LogFile {
        &self.sessions[place.session].files[place.file]
    }
}

/// An id pasted with its extension is still that id.
fn without_extension(typed: &str) -> &str {
    super::layout::transcript_stem(typed).unwrap_or(typed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_ids_grow_until_they_differ() {
        let ids = ["0123456789-a", "0123456789-b", "ABCDEF0123", "my $(log)"];
        let mut sessions = ids.map(|id| Session { id: id.into(), ..Session::default() });
        assign_short_ids(&mut sessions);
        assert_eq!(sessions.map(|session| session.short_id), ["0123456789-a", "0123456789-b", "abcdef01", "my___log"]);
    }

    #[test]
    fn references_split_around_drive_letters() {
        assert_eq!(Place::split("8a0a"), ("8a0a", None, None));
        assert_eq!(Place::split("8a0a:a1:7"), ("8a0a", Some("a1"), Some(7)));
        assert_eq!(Place::split(r"C:\logs\a.jsonl:7"), (r"C:\logs\a.jsonl", None, Some(7)));
    }
}
