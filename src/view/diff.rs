//! A session's patch, and its sizes.

use super::table::{Column, Table};
use super::{Line, Style, Text, recover};
use crate::basics::text::{self, counted};
use crate::query::Masked;
use crate::query::diff::DiffResponse;

/// The patch byte for byte, for a pipe or a file.
pub fn patch(response: &Masked<DiffResponse>) -> String {
    response.files.iter().map(|file| file.patch.as_str()).collect()
}

/// The patch for a person to read.
pub fn text(response: &Masked<DiffResponse>) -> Text {
    let mut text = Text::default();
    for file in &response.files {
        let mut is_in_a_hunk = false;
        for line in file.patch.lines() {
            is_in_a_hunk |= line.starts_with('@');
            let style = match line.chars().next() {
                _ if !is_in_a_hunk => Style::BOLD,
                Some('@') => Style::ACCENT,
                Some('+') => Style::GOOD,
                Some('-') => Style::BAD,
                _ => Style::PLAIN,
            };
            text.push(Line::new(style, line));
        }
    }
    text
}

/// The sizes, the caveats and the patch together, with each line fitted to `width`.
pub fn overview(response: &Masked<DiffResponse>, width: Option<usize>) -> Text {
    let caveats = caveats(response).into_iter().map(|caveat| Line::new(Style::WARNING, caveat).wrapped(width));
    let patch = text(response).into_lines().into_iter().map(|line| line.wrapped(width));
    Text::paragraphs([stat(response, width), caveats.collect(), patch.collect()])
}

pub fn stat(response: &Masked<DiffResponse>, width: Option<usize>) -> Text {
    let columns = [
        Column::path("File"),
        Column::number("Added").styled(Style::GOOD),
        Column::number("Removed").styled(Style::BAD),
    ];
    let mut table = Table::new(columns);
    let (mut added, mut removed) = (0, 0);
    for file in &response.files {
        table.row([file.path.clone(), text::grouped(file.added as u64), text::grouped(file.removed as u64)]);
        (added, removed) = (added + file.added, removed + file.removed);
    }
    let total = format!(
        "{}, {} added and {} removed.",
        counted(response.files.len(), "file"),
        counted(added, "line"),
        text::grouped(removed as u64)
    );
    Text::paragraphs([table.render(width), Line::new(Style::DIM, total).wrapped(width)])
}

/// What the patch leaves out, and what may have changed its files, a sentence each.
pub fn caveats(response: &Masked<DiffResponse>) -> Vec<String> {
    let mut sentences = Vec::new();
    for (cause, paths) in [
        ("their first or last state is not known", &response.unknown),
        ("they lie outside the repository", &response.outside),
    ] {
        if !paths.is_empty() {
            sentences.push(format!("files left out, since {cause}: {}", paths.join(", ")));
        }
    }
    // One formatter's run is a doubt about many files.
    let mut files_by_doubt: indexmap::IndexMap<String, Vec<&str>> = indexmap::IndexMap::new();
    for file in &response.files {
        for note in &file.doubts {
            files_by_doubt.entry(recover::doubt(note)).or_default().push(&file.path);
        }
    }
    sentences.extend(files_by_doubt.into_iter().map(|(doubt, paths)| format!("{}: {doubt}", paths.join(", "))));
    sentences
}
