//! Where the logs are.

use super::table::{Column, Table};
use super::{Line, Screen, Style, Text, pieces, units};
use crate::agent::{self, RootSource};
use crate::basics::text::{counted, grouped};
use crate::query::Masked;
use crate::query::locate::{FoldersResponse, RootSummary, RootsResponse, TranscriptResponse, VariableState};

pub fn roots(response: &Masked<RootsResponse>, screen: &Screen) -> Text {
    let counts = ["Projects", "Sessions", "Size"].map(Column::number);
    let mut table =
        Table::new([Column::path("Root").styled(Style::ACCENT), Column::fixed("Found by")].into_iter().chain(counts));
    for root in &response.roots {
        let (projects, sessions) = (grouped(root.projects as u64), grouped(root.sessions as u64));
        table.row([screen.local_path(&root.path), found_by(root), projects, sessions, units::size(root.bytes)]);
    }
    Text::paragraphs([table.render(screen.width), pieces::footnote(&note_on_the_variable(response, screen), screen)])
}

/// This is no table, because these paths are for copying and so are never cut.
pub fn folders(response: &Masked<FoldersResponse>, typed: &str) -> Text {
    let mut text = Text::default();
    for folder in &response.folders {
        text.push(Line::new(Style::BOLD, &folder.project).with_field(Style::DIM, counted(folder.sessions, "session")));
        text.push(Line::default().with_field(Style::ACCENT, &folder.path));
    }
    if text.is_empty() {
        text.push(Line::plain(format!(
            "No session was started in {typed} or below it. `cclog sessions` lists the projects."
        )));
    }
    text
}

/// The path and nothing else, so that `$(cclog locate ID)` works.
pub fn transcript(response: &Masked<TranscriptResponse>, _screen: &Screen) -> Text {
    Line::plain(&response.path).into()
}

fn found_by(root: &RootSummary) -> String {
    let source = match root.found_by {
        RootSource::AgentVariable => root.names.root_variable,
        RootSource::RootsVariable => "CCLOG_ROOTS",
        RootSource::Home => "home folder",
        RootSource::Xdg => "XDG config",
        RootSource::App => "another app",
        RootSource::Flag => "--root",
    };
    if root.archive { format!("{source}, archive") } else { source.to_owned() }
}

fn note_on_the_variable(response: &RootsResponse, screen: &Screen) -> String {
    if let Some(root) = response.roots.iter().find(|root| root.selected) {
        return format!(
            "{} selects {}. cclog reads every root.",
            root.names.root_variable,
            screen.local_path(&root.path)
        );
    }
    let names = response.roots.first().map_or(agent::DEFAULT.names(), |root| root.names);
    let variable = names.root_variable;
    match response.variable {
        VariableState::Ignored => format!("{variable} is ignored under --home and --root."),
        VariableState::Set => format!("{variable} selects none of these."),
        VariableState::Unset => {
            format!("{variable} is not set, so {} writes to ~/{}.", names.product, names.default_root)
        }
    }
}
