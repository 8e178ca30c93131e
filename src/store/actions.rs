//! Gathering the edits and commits of many sessions.

use std::sync::LazyLock;

use super::{FileKey, LogFile, Occurrence, Run, SessionKey, Store};
use crate::agent::{Next, Topic, Want};
use crate::basics::error::Result;
use crate::model::{Action, ActionReader, CommandsWanted, EditsWanted};

static EDITS: LazyLock<Want> = LazyLock::new(|| Want::topics(&[Topic::Edits]));
static EDITS_AND_COMMANDS: LazyLock<Want> = LazyLock::new(|| Want::topics(&[Topic::Edits, Topic::ShellCalls]));

/// An action, and the file that records it.
#[derive(Clone)]
pub struct LoggedAction {
    pub file: FileKey,
    pub action: Action,
}

impl Store {
    /// The wanted actions of `sessions`, each once, oldest first.
    pub fn actions(
        &self,
        run: &Run,
        sessions: &[SessionKey],
        edits: EditsWanted,
        commands: CommandsWanted,
    ) -> Result<Vec<LoggedAction>> {
        let mut occurrences = Vec::new();
        for scanned in self.scan(run, sessions, |file| self.actions_in(run, file, edits, commands))? {
            let file = scanned.file.key;
            for action in scanned.value {
                let (identity, time) = (action.identity, action.time);
                occurrences.push(Occurrence {
                    session: file.session,
                    identity,
                    time,
                    item: LoggedAction { file, action },
                });
            }
        }
        self.drop_copies(run, &mut occurrences);
        occurrences.sort_by_key(|occurrence| (occurrence.time, occurrence.session, occurrence.item.action.line));
        Ok(occurrences.into_iter().map(|occurrence| occurrence.item).collect())
    }

    /// The wanted actions that `file` records, copied history included.
    pub fn actions_in(&self, run: &Run, file: &LogFile, edits: EditsWanted, commands: CommandsWanted) -> Vec<Action> {
        let want: &Want = if commands == CommandsWanted::None { &EDITS } else { &EDITS_AND_COMMANDS };
        let mut reader = ActionReader::new(edits, commands);
        self.read(run, file, |event| {
            reader.see(event);
            if reader.awaits_a_result() { Next::EveryLine } else { Next::Wanted(want) }
        });
        reader.finish()
    }
}
