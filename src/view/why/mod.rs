//! The answers of `why`.

mod commits;
mod reason;
mod rows;
mod turns;

use super::{Line, Screen, Style, Text, pieces};
use crate::query::Masked;
use crate::query::why::{Subject, WhyResponse};
use rows::Rows;

pub fn text(response: &Masked<WhyResponse>, screen: &Screen) -> Text {
    let rows = Rows::new(screen);
    if response.matches.is_empty() && response.commits.is_empty() && response.mentions.is_empty() {
        return Text::default();
    }
    let heading = Text::from(rows.fitted(Line::default(), Style::BOLD, &response.target));
    let (turns, commits) = match &response.subject {
        Subject::Lines(_) | Subject::Commit => return reason::page(response, rows),
        Subject::File | Subject::MissingFile => {
            let latest = commits::with_messages("Its latest commits", &commits::unexplained(response), rows);
            (turns::of_a_file(response, rows), latest)
        }
        Subject::Commits | Subject::PullRequest => {
            (commits::by_session(response, rows), commits::listed(response, rows))
        }
    };
    let first = response.matches.first().map(|found| &found.reference);
    let mut footer = rows.footer(response, first, false);
    if response.subject == Subject::MissingFile {
        let hint = "For the file's versions and any removal: cclog recover PATH --list";
        footer.append(pieces::footnote(hint, screen));
    }
    Text::paragraphs([heading, turns, commits, footer])
}
