//! What the log shows of files: the results of `Read`, the files that the client attaches, and its backups.

use std::sync::LazyLock;

use regex::Regex;

use super::record::{Block, Record};
use crate::basics::path;
use crate::basics::text::pattern;
use crate::basics::time::Time;
use crate::jsonl::Json;
use crate::model::{FileView, NumberedLines, ReadRequest, Sighting, WholeText};

pub const READ_TOOL: &str = "Read";
const SNAPSHOT: &str = "file-history-snapshot";
const ONE_BACKUP: &str = "file-history-delta";
const ATTACHED_FILE: &str = "file";
const CHANGED_FILE: &str = "edited_text_file";
/// The types of the events and attachments that have sightings.
pub const SIGHTING_TYPES: [&str; 4] = [SNAPSHOT, ONE_BACKUP, ATTACHED_FILE, CHANGED_FILE];
/// `Read` prints no more lines than this, and no more characters of one line.
const MOST_PRINTED: usize = 2000;

pub fn read_request(call: &Block) -> Option<ReadRequest> {
    if !call.name.is(READ_TOOL) {
        return None;
    }
    let input = call.input.members();
    let number = |key: &str| input.get(key).count().map(|number| number as usize);
    let path = input.get("file_path").words()?.into_owned();
    Some(ReadRequest { path, first: number("offset").unwrap_or(1).max(1), limit: number("limit"), is_by_shell: false })
}

/// The `file` in the details of a read. The client has dropped its carriage returns.
pub fn recorded_read(file: Json) -> Option<FileView> {
    let file = file.members();
    let text = file.get("content").text()?.into_owned();
    let first = file.get("startLine").count()?.max(1) as usize;
    let is_whole = first == 1 && file.get("totalLines").count()? == text.split('\n').count() as u64;
    Some(if is_whole {
        FileView::Whole(WholeText { text, has_own_line_ends: false })
    } else {
        FileView::Part(NumberedLines { first, text, has_own_spacing: true })
    })
}

/// A read of which the log has only the numbered lines that the model was given, as is usual for a subagent.
pub fn printed_read(output: &str, request: &ReadRequest) -> Option<FileView> {
    let lines = numbered_lines(output).into_iter().next().filter(|lines| lines.first == request.first)?;
    if lines.text.lines().any(|line| line.len() >= MOST_PRINTED) {
        return None;
    }
    // The line after the last line feed is numbered too, and so only a read that ends in an empty line can be whole.
    let count = lines.text.lines().count();
    if lines.first == 1 && lines.text.ends_with("\n\n") && count < request.limit.unwrap_or(MOST_PRINTED) {
        let text = lines.text[..lines.text.len() - 1].to_owned();
        return Some(FileView::Whole(WholeText { text, has_own_line_ends: false }));
    }
    Some(FileView::Part(lines))
}

/// Each run of lines like `12\tcode` or `12→code` in `output`.
fn numbered_lines(output: &str) -> Vec<NumberedLines> {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ *([0-9]{1,9})[\t→]"));
    let mut runs: Vec<NumberedLines> = Vec::new();
    let mut expected = None;
    for line in output.lines() {
        let Some(found) = NUMBERED.captures(line) else { continue };
        let number = found[1].parse().unwrap_or(0);
        if expected != Some(number) {
            runs.push(NumberedLines { first: number, text: String::new(), has_own_spacing: true });
        }
        runs.last_mut().expect("a run has begun").text.extend([&line[found[0].len()..], "\n"]);
        expected = Some(number + 1);
    }
    runs
}

/// These events are few, so they are parsed again, which keeps their fields out of every other record.
pub fn of_event(source: &str, record: &Record, time: Option<Time>) -> Vec<(Option<Time>, Sighting)> {
    let whole = Json::parsed(source);
    if record.kind.is(SNAPSHOT) {
        let backups = whole.get("snapshot").get("trackedFileBackups").members().0;
        return backups.into_iter().filter_map(|(tracked, backup)| of_backup(&tracked, backup)).collect();
    }
    if record.kind.is(ONE_BACKUP) {
        return Vec::from_iter(
            whole.get("trackingPath").words().and_then(|tracked| of_backup(&tracked, whole.get("backup"))),
        );
    }
    let is_changed = record.attachment.kind.is(CHANGED_FILE);
    if !is_changed && !record.attachment.kind.is(ATTACHED_FILE) {
        return Vec::new();
    }
    let attachment = whole.get("attachment").members();
    let view = if is_changed {
        Some(FileView::Changed(numbered_lines(&attachment.get("snippet").text().unwrap_or_default())))
    } else {
        // The client may have cut a long file, and then counts only the lines that are left.
        recorded_read(attachment.get("content").get("file")).filter(|_| !attachment.get("truncated").is_true())
    };
    let sighting =
        attachment.get("filename").words().zip(view).map(|(path, view)| Sighting { path: path.into(), view });
    Vec::from_iter(sighting.map(|sighting| (time, sighting)))
}

/// Older clients name no folder, and then the path starts at the session's project.
fn of_backup(tracked: &str, backup: Json) -> Option<(Option<Time>, Sighting)> {
    let backup = backup.members();
    let name = backup.get("backupFileName").words().filter(|name| !name.contains(['/', '\\', ':']))?;
    let path = match backup.get("realParentDir").words() {
        Some(folder) if !path::is_absolute(tracked) => path::joined(&folder, path::last_name(tracked)),
        _ => tracked.to_owned(),
    };
    let time = Time::parse(&backup.get("backupTime").text()?)?;
    Some((Some(time), Sighting { path, view: FileView::Backup(name.into_owned()) }))
}
