//! Telling talk about names from talk about behaviour.

use std::sync::LazyLock;

use regex::Regex;

use crate::basics::text::pattern;

/// Whether a request or a commit's subject is about names, and so not about behaviour.
pub fn speaks_of_renaming(words: &str) -> bool {
    static RENAMING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x) (?i-u: \b (?: renam(?:e[ds]?|ing) | naming | (?:better|clearer|new|the)\ names? | call\ (?:it|them) | typo ) \b )
            | リネーム | 改名 | 命名 | 名称 | 名前 | 名を",
        )
    });
    RENAMING.is_match(words)
}
