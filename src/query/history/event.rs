//! One thing that happened to a file.

use std::sync::Arc;

use super::origin::LogOrigin;
use super::version::DoubtKind;
use crate::basics::path::PathKey;
use crate::basics::time::Time;
use crate::model::{Edit, FileView, Operation, Position};

/// Something that a log says was done to a file, or seen of it.
#[derive(Clone)]
pub struct FileEvent {
    pub origin: Arc<LogOrigin>,
    /// When it took effect, which for a call is at its result. History that a fork copied has no true time.
    pub time: Option<Time>,
    /// Where its call ended.
    pub end: Position,
    /// The number of its step in a shell command.
    pub(super) step: usize,
    pub(super) act: FileAct,
}

#[derive(Clone)]
pub(super) enum FileAct {
    Edited(Arc<Edit>),
    Saw(Arc<FileView>),
    /// The file was given the content of this one.
    CopiedFrom(PathKey),
    Removed,
    /// A command may have changed it.
    Disturbed(DoubtKind),
}

impl FileEvent {
    /// Whether the session changed the file with it.
    pub fn is_a_change(&self) -> bool {
        !matches!(self.act, FileAct::Saw(_) | FileAct::Disturbed(_))
    }

    /// Whether it shows that there was such a file. A command for a whole folder does not.
    pub fn names_the_file(&self) -> bool {
        !matches!(self.act, FileAct::Disturbed(_) | FileAct::Removed)
    }

    /// Whether the logs alone give all of the file after it, whatever came before.
    pub(super) fn is_a_whole_copy(&self) -> bool {
        match &self.act {
            FileAct::Edited(edit) => {
                matches!(edit.operation, Operation::Write { .. }) || matches!(edit.before, Some(FileView::Whole(_)))
            }
            FileAct::Saw(view) => matches!(**view, FileView::Whole(_)),
            _ => false,
        }
    }

    pub(super) fn edit(&self) -> Option<&Edit> {
        match &self.act {
            FileAct::Edited(edit) => Some(edit),
            _ => None,
        }
    }

    /// Events happened in the order of this.
    pub(super) fn order(&self) -> impl Ord + use<> {
        (self.time, self.origin.thread, self.end, self.step)
    }
}
