//! What a log shows of a file without changing it.

/// One look at one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    /// The path as the log spells it.
    pub path: String,
    pub view: FileView,
}

/// How much of a file was seen.
#[derive(Clone, Debug, PartialEq)]
pub enum FileView {
    Whole(WholeText),
    Part(NumberedLines),
    /// There was no such file.
    Absent,
    /// The client saved an exact copy outside the log, under this name.
    Backup(String),
    /// The client noticed that something else had changed the file. These are the lines around the changes.
    Changed(Vec<NumberedLines>),
}

/// All the text of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct WholeText {
    pub text: String,
    /// It is false where the client may have dropped carriage returns or a byte order mark.
    pub has_own_line_ends: bool,
}

/// Some lines of a file that follow each other.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberedLines {
    /// The number of the first, counted from 1.
    pub first: usize,
    pub text: String,
    /// It is false where the client turned tabs into spaces.
    pub has_own_spacing: bool,
}

/// What a call asks to see of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadRequest {
    pub path: String,
    /// The number of the first line, counted from 1.
    pub first: usize,
    /// The most lines that it asks for, if it sets a limit.
    pub limit: Option<usize>,
    /// Whether a shell command prints the file, and not the client's own tool.
    pub is_by_shell: bool,
}

impl ReadRequest {
    /// What was seen, given the exact `text` that came back. Fewer lines than were asked for reach the file's end.
    pub fn view_of(&self, text: &str) -> FileView {
        if self.first == 1 && self.limit.is_none_or(|limit| text.lines().count() < limit) {
            return FileView::Whole(WholeText { text: text.to_owned(), has_own_line_ends: true });
        }
        FileView::Part(NumberedLines { first: self.first, text: text.to_owned(), has_own_spacing: true })
    }
}
