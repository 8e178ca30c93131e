//! What a run met in the logs, in a line or two.

use std::collections::BTreeSet;

use super::Ui;
use cclog::agent::claude::{Concern, LINE_LIMIT_MIB};
use cclog::basics::text::counted;
use cclog::store::Findings;

const MESSAGES_LISTED: usize = 5;

impl Ui {
    /// Drift is mentioned only if it touches one of `concerns`.
    pub fn report(&self, findings: &Findings, concerns: &[Concern]) {
        for warning in [damage(findings), drift(findings, concerns)].into_iter().flatten() {
            self.warn(&warning);
        }
        abridged(&findings.warnings).for_each(|warning| self.warn(&warning));
        abridged(&findings.errors).for_each(|error| self.error(&error));
    }
}

fn abridged(messages: &BTreeSet<String>) -> impl Iterator<Item = String> {
    let more = (messages.len() > MESSAGES_LISTED).then(|| format!("and {} more", messages.len() - MESSAGES_LISTED));
    messages.iter().take(MESSAGES_LISTED).cloned().chain(more)
}

fn damage(findings: &Findings) -> Option<String> {
    let damaged: Vec<_> = findings.reports.iter().filter(|(_, report)| !report.damaged.is_empty()).collect();
    let (path, first) = damaged.first()?;
    let lines = counted(damaged.iter().map(|(_, report)| report.damaged.len()).sum::<usize>(), "damaged line");
    let place = match damaged.len() {
        1 => format!("{} (first at line {})", path.file_name().unwrap_or_default().display(), first.damaged[0]),
        files => counted(files, "file"),
    };
    let oversized = match damaged.iter().map(|(_, report)| report.oversized).sum::<u64>() {
        0 => String::new(),
        count => format!(", {count} over the limit of {LINE_LIMIT_MIB} MiB"),
    };
    Some(format!("{lines} in {place}{oversized}; any whole records there were kept. See `cclog doctor`"))
}

fn drift(findings: &Findings, concerns: &[Concern]) -> Option<String> {
    let all = findings.reports.values().flat_map(|report| report.drift.keys());
    let relevant = all.filter(|(_, _, drift)| drift.concern.is_none_or(|concern| concerns.contains(&concern)));
    let fields: BTreeSet<&str> = relevant.map(|(_, _, drift)| drift.field).collect();
    let others = if fields.len() > 1 { format!(" and {} more", fields.len() - 1) } else { String::new() };
    Some(format!(
        "this answer may be wrong: some records have no readable `{}`{others}. See `cclog doctor`",
        fields.first()?
    ))
}
