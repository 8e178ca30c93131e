//! The hits of a search, session by session.

use super::pieces::Tags;
use super::{Line, Screen, Style, Text, pieces};
use crate::basics::text::{counted, head};
use crate::model::{FastMap, Role};
use crate::query::Masked;
use crate::query::search::{Hit, Matcher, SearchResponse};

/// The longest role's name, and a gap.
const ROLE_WIDTH: usize = 11;

/// `matcher` marks the words in each snippet. With no hit, there is no text.
pub fn text(response: &Masked<SearchResponse>, matcher: &Matcher, screen: &Screen) -> Text {
    let hits = &response.hits;
    let Some(newest) = hits.first() else {
        return Text::default();
    };
    let shows_roles = hits.iter().any(|hit| hit.role != Role::Human.name())
        && hits.iter().any(|hit| hit.role != Role::Correction.name());
    let groups = by_session(hits);
    let tags = Tags::for_list(hits.iter().map(|hit| hit.agent));
    let mut parts: Vec<Text> = groups.iter().map(|group| session(group, tags, shows_roles, matcher, screen)).collect();

    let total = counted(response.total, "hit");
    let count = if hits.len() < response.total { format!("The newest {} of {total}", hits.len()) } else { total };
    let footer =
        format!("{count} in {}. To read one: cclog show {}", counted(groups.len(), "session"), newest.reference);
    parts.push(pieces::footnote(&footer, screen));
    Text::paragraphs(parts)
}

/// The hits of each session, with the sessions in the order of their first hits.
fn by_session(hits: &[Hit]) -> Vec<Vec<&Hit>> {
    let mut groups: Vec<Vec<&Hit>> = Vec::new();
    let mut group_of_session = FastMap::default();
    for hit in hits {
        let group = *group_of_session.entry(hit.session.key).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(hit);
    }
    groups
}

fn session(hits: &[&Hit], tags: Tags, shows_roles: bool, matcher: &Matcher, screen: &Screen) -> Text {
    let first = hits[0];
    let mut text = Text::from(tags.title(first.agent, first.prompts_only, first.title.as_deref(), screen.room(0)));
    text.push(pieces::when_and_where(first.time, first.project.as_deref(), first.branch.as_deref(), screen));
    let reference_width = hits.iter().map(|hit| hit.reference.as_str().len()).max().unwrap_or(0);
    for hit in hits {
        let mut line = Line::default()
            .with_field(Style::ID, format!("{:reference_width$}", hit.reference))
            .with(Style::PLAIN, "  ");
        if shows_roles {
            line.push(Style::DIM, format!("{:ROLE_WIDTH$}", hit.role));
        }
        let indent = line.width();
        let snippet =
            pieces::highlighted(&hit.snippet.shown(), screen.room(line.width()), |text| matcher.matches(text));
        text.push(line.followed_by(snippet));
        if let Some(refused) = &hit.refused {
            let refused = format!("{:indent$}to: {}", "", refused.shown());
            text.push(Line::new(Style::DIM, head(&refused, screen.room(0))));
        }
    }
    text
}
