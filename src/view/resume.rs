//! The commands that resume a session, for the user to paste.

use super::{Line, Style, Text};
use crate::basics::shell::Shell;
use crate::basics::text::counted;
use crate::query::Masked;
use crate::query::resume::{CopyBack, Resumption, UnusablePlace};

pub fn text(response: &Masked<Resumption>) -> Text {
    advice(response)
}

/// A sentence, and below it the commands. They are never wrapped, since they are for copying.
pub(super) fn advice(resumption: &Resumption) -> Text {
    let (sentence, commands) = match resumption {
        Resumption::Ready(launch) => ("Resume with:".to_owned(), vec![Shell::HOST.launch(launch)]),
        Resumption::AfterCopying(copy, launch) => {
            let mut commands = vec![Shell::HOST.copy(&copy.from, &copy.to)];
            commands.extend(copy.folder.iter().map(|folder| Shell::HOST.copy_folder_beside(folder, &copy.to)));
            commands.push(Shell::HOST.launch(launch));
            (situation(copy), commands)
        }
        Resumption::PromptsOnly => {
            ("Only the prompts of this session are left, so it cannot be resumed.".to_owned(), Vec::new())
        }
        Resumption::MainTranscriptGone => {
            ("The main transcript is gone, so this session cannot be resumed.".to_owned(), Vec::new())
        }
    };
    let mut text = Text::from(Line::new(Style::DIM, sentence));
    for command in commands {
        text.push(Line::plain(format!("  {command}")));
    }
    text
}

fn situation(copy: &CopyBack) -> String {
    let place = match copy.place {
        UnusablePlace::Archive => "This session is in an archive. To resume it, copy it back.".to_owned(),
        UnusablePlace::Backup { sessions_at_risk } => format!(
            "This session is in a backup, where the client's cleanup would delete {}. To resume it, copy it back.",
            counted(sessions_at_risk, "session")
        ),
        UnusablePlace::OutsideAnyRoot => {
            "This file is in no config folder. To resume it, name it by its session's id and copy it there.".to_owned()
        }
    };
    let obstacle =
        if copy.is_obstructed { " Another version of it is in that place: move that away first." } else { "" };
    format!("{place}{obstacle}")
}
