//! A rebuilt file, its versions, and the sentences about them that go to stderr.

use super::table::{Column, Table};
use super::{Line, Screen, Style, Text, pieces};
use crate::basics::git::SHORT_HASH;
use crate::basics::text::{self, counted};
use crate::query::Masked;
use crate::query::history::DoubtKind;
use crate::query::recover::{
    DoubtNote, LostFile, RecoveredFile, RecoveredFolder, VersionKind, VersionList, VersionSource,
};

/// A request may be a whole plan, so it is cut even in a pipe.
const REQUEST_COLUMNS: usize = 200;

/// The file for a terminal, where its control characters must not act.
pub fn content(file: &Masked<RecoveredFile>, _screen: &Screen) -> Text {
    file.content.lines().map(|line| Text::from(Line::plain(line))).collect()
}

pub fn versions(list: &Masked<VersionList>, screen: &Screen) -> Text {
    let mut table = Table::new([
        Column::fixed("When"),
        Column::fixed("Ref").styled(Style::ID),
        Column::fixed("From"),
        Column::number("Lines"),
    ]);
    for version in &list.versions {
        let lines = match version.lines {
            Some(lines) => text::grouped(lines as u64),
            None if version.source.kind == VersionKind::Removal => "-".into(),
            None => "unknown".into(),
        };
        let source = &version.source;
        table.row([&screen.clock.minute(source.time), source.reference.as_str(), name_of(source.kind), &lines]);
    }
    let requests =
        list.versions.iter().map(|version| text::head(&text::one_line(&version.request), REQUEST_COLUMNS).into_owned());
    Text::paragraphs([
        table.with_captions("Request", requests).render(screen.width),
        pieces::footnote(&format!("{}. `--at REF` gives one version.", text::one_line(&list.path)), screen),
    ])
}

pub fn folder(folder: &Masked<RecoveredFolder>, screen: &Screen) -> Text {
    let mut table = Table::new([Column::path("File"), Column::fixed("When"), Column::fixed("Ref").styled(Style::ID)]);
    for file in &folder.files {
        table.row([&file.path, &screen.clock.minute(file.source.time), file.source.reference.as_str()]);
    }
    let count =
        format!("Wrote {}, as last logged in {}.", counted(folder.files.len(), "file"), text::one_line(&folder.path));
    Text::paragraphs([table.render(screen.width), pieces::footnote(&count, screen)])
}

fn name_of(kind: VersionKind) -> &'static str {
    match kind {
        VersionKind::Edit => "edit",
        VersionKind::Copy => "copy",
        VersionKind::Command => "command",
        VersionKind::Removal => "removal",
    }
}

fn described(source: &VersionSource, screen: &Screen) -> String {
    format!("the {} at {} ({})", name_of(source.kind), source.reference, screen.clock.minute(source.time))
}

/// Which version `file` is.
pub fn provenance(file: &RecoveredFile, screen: &Screen) -> String {
    let mut sentence = format!("{} as last logged, from {}", file.path, described(&file.source, screen));
    sentence.extend(file.commit.iter().map(|hash| format!(", rebuilt on commit {}", &hash[..SHORT_HASH])));
    sentence.extend(file.removed.iter().map(|removed| format!(". It was removed or moved at {removed}")));
    sentence
}

/// Why there is no text, and what to try.
pub fn loss(lost: &Masked<LostFile>, screen: &Screen) -> (String, Vec<String>) {
    let cause = match &lost.version {
        Some(version) if version.kind == VersionKind::Command => {
            format!("the log does not show what {} wrote", described(version, screen))
        }
        Some(version) => format!("no whole copy is known that {} fits", described(version, screen)),
        None => "no log had edited it or seen it whole by then".to_owned(),
    };
    let mut hints = Vec::from_iter(lost.nearest.iter().map(|nearest| {
        format!(
            "the nearest version that can be is from {}: add `--at {}`",
            described(nearest, screen),
            nearest.reference
        )
    }));
    hints.push(if lost.has_git {
        "if it was committed, `git log --all -p -- PATH` has its text".into()
    } else {
        "in its repository, or with --repo, git's copy can stand in for the text that the logs lack".into()
    });
    (format!("{} cannot be rebuilt: {cause}", lost.path), hints)
}

/// A doubt, as a clause about the file.
pub fn doubt(note: &DoubtNote) -> String {
    let at = &note.reference;
    match note.kind {
        DoubtKind::ShellEdit => format!("the command at {at} edited it, and the log does not show the result"),
        DoubtKind::Command => format!("the command at {at} may have written to it"),
        DoubtKind::Formatter => format!("a formatter may have changed it at {at}"),
        DoubtKind::Git => format!("the git command at {at} may have changed it"),
        DoubtKind::OutsideChange => format!("something else had changed it by {at}"),
        DoubtKind::Mismatch => format!("a part of it was different when it was read at {at}"),
        DoubtKind::Base => format!("git's copy was taken for its text at {at}, and it may have had another"),
        DoubtKind::LaterCommit => format!("it was committed with another text after {at}"),
        DoubtKind::LineEnds => format!("its lines may have ended in CRLF, which the log at {at} does not keep"),
        DoubtKind::Encoding => format!("it was not UTF-8 at {at}, so these are not its own bytes"),
        DoubtKind::Undated => format!("{at} is copied history without its time, and may be out of order"),
    }
}
