//! A conversation as one line for each thing that the person typed.

use crate::basics::text;
use crate::query::Masked;
use crate::query::show::ShowResponse;
use crate::view::table::{Column, Table};
use crate::view::{Screen, Style, Text, pieces};

/// Even in a pipe a line keeps only this many columns of a prompt, which may be a pasted book.
const LONGEST_LINE: usize = 200;

pub fn text(response: &Masked<ShowResponse>, screen: &Screen) -> Text {
    let title = Text::from(pieces::title(response.header.title.as_deref(), screen.room(0)));
    let Some(first) = response.messages.first() else {
        return Text::paragraphs([title, pieces::footnote("You typed nothing in this session.", screen)]);
    };
    let mut table = Table::new([
        Column::fixed("When").styled(Style::DIM),
        Column::fixed("Ref").styled(Style::ID),
        Column::text("You"),
    ]);
    for message in &response.messages {
        let words = text::one_line(&message.text());
        table.row([&screen.clock.minute(message.time), message.reference.as_str(), &text::head(&words, LONGEST_LINE)]);
    }
    let footer = pieces::footnote(&format!("To read a turn: cclog show {}", first.reference), screen);
    Text::paragraphs([title, table.render(screen.width), footer])
}
