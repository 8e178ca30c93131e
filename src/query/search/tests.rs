use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::Config;

use super::*;
use crate::agent::claude as log;
use crate::agent::claude::Next;
use crate::testing::{self, seeded};

fn query(words: &[&str]) -> Query {
    Query::new(&words.iter().map(|word| word.to_string()).collect::<Vec<_>>(), false).unwrap()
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

fn hits(line: &str, query: &Query, sieve: &Sieve) -> usize {
    let mut hits = 0;
    // The first line is always read, so the one under test comes second.
    let report = log::read(format!("{{}}\n{line}\n").as_bytes(), sieve, |event| {
        let parts = event.parts();
        let texts = Role::ALL.into_iter().flat_map(|role| parts.iter().filter_map(move |part| part.text(role)));
        hits += texts.filter(|text| query.is_complete(query.words_in(text))).count();
        Next::Match
    });
    assert_eq!(report.unwrap().damaged, [0; 0]);
    hits
}

fn record_and_word() -> impl Strategy<Value = (serde_json::Value, String)> {
    let word = prop::collection::vec((select(&SPELLINGS[..]), any::<Index>(), any::<Index>()), 1..8);
    word.prop_flat_map(|word| {
        (testing::record(Just(format!("x{}x", spelt(&word, false)))), Just(spelt(&word, true).to_lowercase()))
    })
}

proptest! {
    #![proptest_config(Config { cases: 400, ..seeded() })]

    #[test]
    fn the_sieve_never_loses_a_hit((record, word) in record_and_word(), seed: u64) {
        prop_assume!(!word.trim().is_empty());
        let query = query(&[&word]);
        for line in [record.to_string(), testing::respelt(&record, seed)] {
            let all = hits(&line, &query, &Sieve::EVERY_LINE);
            prop_assert!(all > 0 || word.contains(['\\', '/', '／']), "{:?} is not found in {}", word, line);
            prop_assert_eq!(hits(&line, &query, &query.sieve_for_all_words()), all, "{:?} in {}", word, line);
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
        let query = query(words);
        assert_eq!(query.is_complete(query.words_in(text)), found, "{words:?} in {text}");
    }
}

#[test]
fn the_capitals_of_regex_syntax_do_not_ask_for_case() {
    let matches = |pattern: &str| Query::new(&[pattern.into()], true).unwrap().words_in("LOGIN 画面") == 1;
    assert_eq!([r"log\S+ \p{Han}", r"Log\S+"].map(matches), [true, false]);
}
