//! Fitting a page of lists into a number of characters, by leaving out what matters least.

use crate::basics::text::counted;

/// One list of a page, under its heading.
pub struct Section {
    pub heading: &'static str,
    /// What an item is called where the page says what it left out.
    pub noun: &'static str,
    /// What stands between two items.
    pub separator: &'static str,
    pub items: Vec<Item>,
}

/// Some Markdown that is kept whole or not at all.
pub struct Item {
    /// The lowest ranks are kept.
    pub rank: usize,
    pub markdown: String,
}

/// A page that fits its budget.
pub struct Fitted {
    pub page: String,
    /// The lowest rank that it leaves out.
    pub first_left_out: Option<usize>,
}

/// `opening` and as much of `sections` as fits in `budget` characters, with a last line on what does not.
/// If an item of a rank up to `vital` has no room, nothing of a higher rank takes its place.
pub fn fit(opening: &str, sections: &[Section], budget: usize, vital: usize) -> Fitted {
    let mut kept: Vec<Vec<bool>> = sections.iter().map(|section| vec![true; section.items.len()]).collect();
    let whole = page(opening, sections, &kept);
    if length(&whole) <= budget {
        return Fitted { page: whole, first_left_out: None };
    }
    kept.iter_mut().for_each(|items| items.fill(false));
    let mut by_rank = Vec::new();
    for (at, section) in sections.iter().enumerate() {
        by_rank.extend(section.items.iter().enumerate().map(|(index, item)| (item.rank, at, index)));
    }
    by_rank.sort_unstable();
    // The last line is at its longest while nothing is kept.
    let mut room = budget.saturating_sub(length(&page(opening, sections, &kept)));
    for &(rank, at, index) in &by_rank {
        let section = &sections[at];
        let lead = if kept[at].contains(&true) { length(section.separator) } else { length(&heading(section)) + 1 };
        match room.checked_sub(lead + length(&section.items[index].markdown)) {
            Some(left) => (room, kept[at][index]) = (left, true),
            None if rank <= vital => break,
            None => {}
        }
    }
    let first_left_out = by_rank.iter().find(|&&(_, at, index)| !kept[at][index]).map(|&(rank, ..)| rank);
    Fitted { page: page(opening, sections, &kept), first_left_out }
}

fn page(opening: &str, sections: &[Section], kept: &[Vec<bool>]) -> String {
    let mut page = opening.to_owned();
    let mut left_out = Vec::new();
    for (section, kept) in sections.iter().zip(kept) {
        let items = section.items.iter().zip(kept).filter(|(_, is_kept)| **is_kept);
        let items: Vec<&str> = items.map(|(item, _)| item.markdown.as_str()).collect();
        if !items.is_empty() {
            page.extend([&heading(section), &items.join(section.separator), "\n"]);
        }
        if items.len() < kept.len() {
            left_out.push(counted(kept.len() - items.len(), section.noun));
        }
    }
    if !left_out.is_empty() {
        page += &format!("\nLeft out to fit the budget: {}.\n", left_out.join(", "));
    }
    page
}

fn heading(section: &Section) -> String {
    if section.heading.is_empty() { "\n".into() } else { format!("\n## {}\n\n", section.heading) }
}

fn length(text: &str) -> usize {
    text.chars().count()
}
