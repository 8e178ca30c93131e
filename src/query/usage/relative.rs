//! The nearest relative of a model that has no price. Its rates give an estimate, which is in no total.

/// A model's id, taken apart: `gpt-5.3-codex` has the words `gpt` and `codex`, and the version 5, 3.
struct Lineage<'i> {
    words: Vec<&'i str>,
    version: Vec<u32>,
}

impl Lineage<'_> {
    fn of(id: &str) -> Lineage<'_> {
        let (numbers, words): (Vec<&str>, Vec<&str>) =
            id.split(['-', '.']).partition(|part| part.parse::<u32>().is_ok());
        Lineage { words, version: numbers.iter().filter_map(|number| number.parse().ok()).collect() }
    }
}

/// Of the `priced` models, the one that shares most of the name of `id`. Among those it is the latest
/// that is no newer, or else the oldest.
pub fn nearest<'p>(id: &str, priced: impl Iterator<Item = &'p str>) -> Option<&'p str> {
    let model = Lineage::of(id);
    let mut relatives = Vec::from_iter(priced.map(|id| (Lineage::of(id), id)));
    relatives.retain(|(other, _)| !model.version.is_empty() && model.words.starts_with(&other.words));
    let most_words = relatives.iter().map(|(other, _)| other.words.len()).max()?;
    relatives.retain(|(other, _)| other.words.len() == most_words);
    relatives.sort_by(|(a, _), (b, _)| a.version.cmp(&b.version));
    relatives.iter().rfind(|(other, _)| other.version <= model.version).or(relatives.first()).map(|(_, id)| *id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_counts_before_the_version() {
        let priced = ["gpt-5.5", "gpt-6-astra", "gpt-6.2-astra", "gpt-6.3-sol", "gpt-5.3-codex", "claude-opus-4-8"];
        for (id, relative) in [
            ("gpt-6.3-astra", Some("gpt-6.2-astra")),
            ("gpt-5.3-codex-spark", Some("gpt-5.3-codex")),
            ("gpt-7", Some("gpt-5.5")),
            ("claude-3-opus", Some("claude-opus-4-8")),
            ("claude-newname-6", None),
            ("gpt-oss-20b", None),
        ] {
            assert_eq!(nearest(id, priced.into_iter()), relative, "{id}");
        }
    }
}
