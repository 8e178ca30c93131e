//! The screen that lists every key, and every warning in full.

use cclog::store::Notice;
use cclog::view::{Line, Style, Text};

use super::page::PageScreen;
use super::paint::{self, Hint};

const KEY_COLUMNS: usize = 18;

const IN_THE_LIST: &[Hint] = &[
    Hint("Any text", "Rank the sessions for what you remember, as `cclog find` does"),
    Hint("↑ ↓ PgUp PgDn", "Choose a session. So do the wheel and a click"),
    Hint("Enter", "Open it at the best passage, or with no words at its end"),
    Hint("Tab", "Only the current folder's project, or all again"),
    Hint("Shift-Tab", "Only the chosen session's project, or all again"),
    Hint("Esc", "Clear the words, then quit"),
];

const IN_A_CONVERSATION: &[Hint] = &[
    Hint("↑ ↓ PgUp PgDn", "Scroll. So do the wheel, j, k, Space and b"),
    Hint("Home End", "The facts at the top; the end, which follows new messages"),
    Hint("[ ]", "The previous and the next prompt. So do ← and →"),
    Hint("Tab Shift-Tab", "The next and the previous tool call"),
    Hint("Enter", "Unfold or fold a call, or enter its subagent"),
    Hint("m", "From a subagent, open the session's main conversation"),
    Hint("o t", "Unfold or fold this call; all calls"),
    Hint("/ n N", "Search, in folded calls too; the next and previous match"),
    Hint("d", "What the session changed in all, as `cclog diff` prints it"),
    Hint("y", "Copy the ref of the marked message"),
    Hint("e", "Export as Markdown or HTML, with secrets masked"),
    Hint("s", "Sum the session up, as `cclog brief` does"),
    Hint("Esc q", "Go back"),
];

const EVERYWHERE: &[Hint] = &[Hint("Ctrl-R Ctrl-C", "Resume the session in its client, or quit")];

/// The help, over whichever screen it was asked from.
pub fn page(notices: &[Notice], is_over_a_conversation: bool) -> PageScreen {
    let notices = notices.to_vec();
    PageScreen::new(move |width| {
        let mut parts = vec![
            notices.iter().map(|notice| paint::notice(notice).wrapped(width)).collect(),
            section("In the list", IN_THE_LIST, width),
            section("In a conversation", IN_A_CONVERSATION, width),
            section("Everywhere", EVERYWHERE, width),
        ];
        if is_over_a_conversation {
            parts.swap(1, 2);
        }
        Text::paragraphs(parts)
    })
}

fn section(title: &str, keys: &[Hint], width: Option<usize>) -> Text {
    let mut text = Text::from(Line::new(Style::BOLD, title));
    for Hint(key, action) in keys {
        let label = Line::new(Style::ACCENT, format!("  {key:<0$}", KEY_COLUMNS - 2));
        text.append(Line::plain(action).hanging_from(label, width));
    }
    text
}
