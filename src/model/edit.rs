//! What a tool did to a file.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::sighting::{FileView, NumberedLines};

/// One change to one file.
///
/// It serves two kinds of reader. One asks which lines changed, and takes [`Edit::diff`]. The other makes the
/// change again on the file's text, and takes the operation with its replacements, which are exact.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    /// The path as the log spells it. It may be relative to the working directory.
    pub path: String,
    /// The path that the file had before, if the edit also moved it.
    pub moved_from: Option<String>,
    pub operation: Operation,
    /// What was taken out and put in, in order. Each may start and end inside a line.
    pub replacements: Vec<Replacement>,
    /// The whole lines that changed, if the log records them. They may have lost their tabs.
    pub patch: Vec<DiffLine>,
    pub basis: EditBasis,
    /// The file just before the edit, where the log has it and [`EditsWanted::needs_copies`].
    pub before: Option<FileView>,
    /// The lines around the changes just after the edit, on the same terms.
    pub after: Vec<NumberedLines>,
    /// The number of its step in a shell command, which orders it among the command's side effects.
    pub step: usize,
}

/// How an edit makes the file's new text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Operation {
    /// The log does not tell. The replacements are only texts that the call holds.
    #[default]
    Unclear,
    Replace,
    /// The same, from a diff in which the client may have turned tabs into spaces.
    ReplaceWithoutTabs,
    /// The one replacement's new text is the whole file. Some tools choose the line ends themselves.
    Write {
        has_own_line_ends: bool,
    },
    Append,
    Delete,
}

/// What says that a call made an edit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum EditBasis {
    /// An editing tool, a literal here-document, or both of the others.
    #[default]
    Certain,
    /// A command names the file and holds some text, but may not have written it.
    Script,
    /// The client noticed the change after a command, which may not have caused it.
    Notice,
}

/// Some text of a file, and what was put in its place. Writing a whole file has no old text.
#[derive(Clone, Debug, Default)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub placement: Placement,
}

/// Where in a file a replacement's old text is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Placement {
    /// The file has it once.
    #[default]
    Once,
    Everywhere,
    /// It is whole lines, which start after this many lines of the file as it was before the edit.
    AfterLines(usize),
    /// It is the first such lines after the replacement before it. White space at their ends may differ.
    NextLines,
    /// It is such a line too, but stays as it is, and only says where to look for the next replacement.
    Landmark,
    /// It is the file's last lines.
    LastLines,
}

/// One line of a diff, without its sign.
#[derive(Clone, Debug, PartialEq)]
pub enum DiffLine {
    Kept(String),
    Added(String),
    Removed(String),
    /// It stands between two parts of a file.
    Gap,
}

/// Which edits a reader wants, and how much of each. Their text is much of a log, and costs time to decode.
#[derive(Clone, Copy)]
pub enum EditsWanted<'t> {
    All,
    /// Every edit, with its path and nothing else.
    PathsOnly,
    /// The edits whose path, as the log spells it, passes this test.
    ToFiles(&'t (dyn Fn(&str) -> bool + Sync)),
    /// The same, with all else that tells what those files held: copies, reads, backups and the side effects of commands.
    HistoryOf(&'t (dyn Fn(&str) -> bool + Sync)),
}

impl EditsWanted<'_> {
    pub fn admits(self, path: &str) -> bool {
        match self {
            EditsWanted::All | EditsWanted::PathsOnly => true,
            EditsWanted::ToFiles(test) | EditsWanted::HistoryOf(test) => test(path),
        }
    }

    pub fn needs_text(self) -> bool {
        !matches!(self, EditsWanted::PathsOnly)
    }

    pub fn needs_copies(self) -> bool {
        matches!(self, EditsWanted::HistoryOf(_))
    }
}

impl Edit {
    /// The recorded patch, or else a diff of the replacements.
    pub fn diff(&self) -> Vec<DiffLine> {
        if !self.patch.is_empty() {
            return self.patch.clone();
        }
        let hunks: Vec<Vec<DiffLine>> = self.replacements.iter().map(Replacement::diff).collect();
        hunks.join(&DiffLine::Gap)
    }
}

impl Replacement {
    pub fn new(old: &str, new: &str) -> Replacement {
        Replacement { old: old.to_owned(), new: new.to_owned(), placement: Placement::Once }
    }

    /// One hunk of a unified diff. Each of its `lines` has its sign, and no line feed.
    pub fn of_hunk(lines: impl IntoIterator<Item = impl AsRef<str>>, placement: Placement) -> Replacement {
        let (mut old, mut new) = (String::new(), String::new());
        let mut last_sign = ' ';
        for line in lines {
            let mut rest = line.as_ref().chars();
            let sign = rest.next().unwrap_or(' ');
            for (side, own_sign) in [(&mut old, '-'), (&mut new, '+')] {
                if sign == ' ' || sign == own_sign {
                    side.extend([rest.as_str(), "\n"]);
                } else if sign == '\\' && (last_sign == ' ' || last_sign == own_sign) {
                    // This mark says that the line before it has no line feed.
                    side.pop();
                }
            }
            last_sign = sign;
        }
        Replacement { old, new, placement }
    }

    fn diff(&self) -> Vec<DiffLine> {
        let old: Vec<&str> = self.old.lines().collect();
        let new: Vec<&str> = self.new.lines().collect();
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
        let line = |change: similar::Change<&str>| match change.tag() {
            ChangeTag::Equal => DiffLine::Kept(change.value().into()),
            ChangeTag::Insert => DiffLine::Added(change.value().into()),
            ChangeTag::Delete => DiffLine::Removed(change.value().into()),
        };
        diff.iter_all_changes().map(line).collect()
    }
}

impl DiffLine {
    /// Reads a line of a unified diff's hunk. Any other line gives `None`.
    pub fn parse(line: &str) -> Option<DiffLine> {
        match line.split_at_checked(1)? {
            ("+", text) => Some(DiffLine::Added(text.into())),
            ("-", text) => Some(DiffLine::Removed(text.into())),
            (" ", text) => Some(DiffLine::Kept(text.into())),
            _ => None,
        }
    }
}

/// A diff as one string, so that a secret that spans lines can be masked as one.
pub fn unified(diff: &[DiffLine]) -> String {
    let line = |line: &DiffLine| match line {
        DiffLine::Kept(text) => format!(" {text}\n"),
        DiffLine::Added(text) => format!("+{text}\n"),
        DiffLine::Removed(text) => format!("-{text}\n"),
        DiffLine::Gap => "@@\n".into(),
    };
    diff.iter().map(line).collect()
}
