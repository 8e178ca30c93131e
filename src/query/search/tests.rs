//! What counts as the same word, and the prefilter for words against a plain read.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::Config;

use super::Matcher;
use crate::agent::claude::{Claude, samples};
use crate::agent::{Want, testing as agent_testing};
use crate::model::Role;
use crate::testing::{self, seeded};

fn matcher(words: &[&str]) -> Matcher {
    Matcher::new(&words.iter().map(|word| word.to_string()).collect::<Vec<_>>(), false).unwrap()
}

/// Each row spells one character in several ways.
const SPELLINGS: [&[&str]; 14] = [
    &["a", "A", "ａ", "Ａ"],
    &["b", "B", "ｂ"],
    &["k", "K", "\u{212a}"],
    &["é", "É", "e\u{301}", "E\u{341}"],
    &["ệ", "e\u{323}\u{302}", "ê\u{323}", "ẹ\u{302}"],
    &["ガ", "カ\u{3099}", "ｶﾞ"],
    &["각", "가\u{11a8}", "\u{1100}\u{1161}\u{11a8}"],
    &["神", "\u{fa19}"],
    &["σ", "ς", "Σ"],
    &["🍑"],
    &["\"", "＂"],
    &["\\", "/", "／"],
    &[" ", "\n", "\t "],
    &["7", "７"],
];

fn spelt(characters: &[(&[&str], Index, Index)], second: bool) -> String {
    characters.iter().map(|(ways, a, b)| *if second { b } else { a }.get(ways)).collect()
}

fn hits(line: &str, matcher: &Matcher, want: Option<&Want>) -> usize {
    // The first line is always read, so the one under test comes second.
    let hits_by_event = agent_testing::events(&Claude, &format!("{{}}\n{line}\n"), want, |event| {
        let texts = Role::ALL.map(|role| agent_testing::said(event, role));
        texts.iter().filter(|text| matcher.is_complete(matcher.words_in(text))).count()
    });
    hits_by_event.iter().sum()
}

fn record_and_word() -> impl Strategy<Value = (serde_json::Value, String)> {
    let word = prop::collection::vec((select(&SPELLINGS[..]), any::<Index>(), any::<Index>()), 1..8);
    word.prop_flat_map(|word| {
        (samples::record_with_text(Just(format!("x{}x", spelt(&word, false)))), Just(spelt(&word, true).to_lowercase()))
    })
}

proptest! {
    #![proptest_config(Config { cases: 400, ..seeded() })]

    #[test]
    fn the_prefilter_never_loses_a_hit((record, word) in record_and_word(), seed: u64) {
        prop_assume!(!word.trim().is_empty());
        let matcher = matcher(&[&word]);
        for line in [record.to_string(), testing::respelt(&record, seed)] {
            let all = hits(&line, &matcher, None);
            prop_assert!(all > 0 || word.contains(['\\', '/', '／']), "{:?} is not found in {}", word, line);
            prop_assert_eq!(hits(&line, &matcher, Some(&Want::words(matcher.rarest_word()))), all, "{:?} in {}", word, line);
        }
    }
}

#[test]
fn what_counts_as_the_same_word() {
    for (words, text, found) in [
        (&["ＡＰＩ"][..], "the API", true),
        (&["API"], "the api", false),
        (&["api"], "ＡＰＩの設計", true),
        (&["画面\u{3000}ログイン"], "ログイン後の画面", true),
        (&["ガイド"], "カ\u{3099}イト\u{3099}", true),
        (&["cafe"], "cafe\u{301}", false),
        (&["two words"], "two\nwords", true),
        (&["two words"], "words, two", false),
        (&["a.c"], "abc", false),
    ] {
        let matcher = matcher(words);
        assert_eq!(matcher.is_complete(matcher.words_in(text)), found, "{words:?} in {text}");
    }
}

#[test]
fn the_capitals_of_regex_syntax_do_not_ask_for_case() {
    let matches = |pattern: &str| Matcher::new(&[pattern.into()], true).unwrap().words_in("LOGIN 画面").count() == 1;
    assert_eq!([r"log\S+ \p{Han}", r"Log\S+"].map(matches), [true, false]);
}
