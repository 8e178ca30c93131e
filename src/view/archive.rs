//! What `archive` did.

use super::{Line, Screen, Text, units};
use crate::basics::text::counted;
use crate::query::Masked;
use crate::query::archive::ArchiveResponse;

pub fn text(response: &Masked<ArchiveResponse>, screen: &Screen) -> Text {
    let verb = if response.is_dry_run { "Would copy" } else { "Copied" };
    let (files, size) = (counted(response.copied, "file"), units::size(response.bytes));
    let folder = screen.local_path(&response.folder);
    let mut text =
        Text::from(Line::plain(format!("{verb} {files} ({size}) to {folder}; {} unchanged.", response.unchanged)));
    if response.differing > 0 {
        let files = counted(response.differing, "file");
        text.push(Line::plain(format!("Of {files} there are two versions. Both are kept, and both are read.")));
    }
    text
}
