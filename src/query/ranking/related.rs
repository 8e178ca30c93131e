//! Other words for the same thing. People remember what they did, not what they called it.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::basics::words;

/// A group on each line: everyday words of programming, in English and Japanese.
const GROUPS: &str = include_str!("related.txt");

/// For each stem, the other words of its groups.
static RELATIVES: LazyLock<HashMap<String, Vec<&'static str>>> = LazyLock::new(|| {
    let mut relatives: HashMap<String, Vec<&str>> = HashMap::default();
    for group in GROUPS.lines().filter(|line| !line.starts_with('#')) {
        for word in group.split_whitespace() {
            let others = group.split_whitespace().filter(|other| *other != word);
            relatives.entry(words::stem(word)).or_default().extend(others);
        }
    }
    relatives
});

/// The words that are related to the word with this stem.
pub fn to(stem: &str) -> &'static [&'static str] {
    RELATIVES.get(stem).map_or(&[], Vec::as_slice)
}
