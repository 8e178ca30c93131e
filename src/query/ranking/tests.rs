use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn document(passages: &[(PassageKind, &str)]) -> Document {
    Document::new("", passages.iter().map(|(kind, text)| DocumentPassage::new(*kind, text)).collect())
}

fn replies(texts: &[&str]) -> Vec<Document> {
    texts.iter().map(|text| document(&[(PassageKind::Reply, text)])).collect()
}

fn order(documents: &[Document], query: &str) -> Vec<usize> {
    rank(documents, query).ranked.iter().map(|ranked| ranked.document).collect()
}

/// The words of `text` that `query` marks.
fn marked(text: &str, query: &str) -> Vec<String> {
    let documents = replies(&[text]);
    let ranking = rank(&documents, query);
    ranking.highlighter.marks(text).into_iter().map(|mark| text[mark].to_owned()).collect()
}

fn missing(text: &str, query: &str) -> Vec<String> {
    let documents = replies(&[text]);
    let ranking = rank(&documents, query);
    ranking.missing(&ranking.ranked[0], &documents[0])
}

#[test]
fn a_word_finds_its_inflections() {
    assert_eq!(marked("It retries, and was retrying", "retry"), ["retries", "retrying"]);
    assert_eq!(marked("the cookie, a redirect", "redirected cookies"), ["cookie", "redirect"]);
    assert_eq!(marked("caching it", "cache"), ["caching"]);
    assert_eq!(marked("one query", "queries"), ["query"]);
}

#[test]
fn a_word_is_found_inside_a_name_but_not_inside_another_word() {
    assert_eq!(marked("maxBytes MAX_BYTES HTTPBytes megabytes", "byte"), ["Bytes", "BYTES", "Bytes"]);
    assert_eq!(marked("GitHub digit", "git"), ["Git"]);
    assert_eq!(marked("on GitHub", "github"), ["GitHub"]);
}

#[test]
fn a_longer_word_counts_for_less_than_the_word_itself() {
    assert_eq!(order(&replies(&["a turnstile", "a turn here", "a return"]), "turn"), [1, 0]);
}

#[test]
fn a_number_is_not_found_in_a_longer_number_or_a_hash() {
    assert_eq!(marked("#201 2016 1201 9f201c PR201", "#201"), ["201", "201"]);
    assert_eq!(marked("0.4.3 to v0.4.4", "0.4.4"), ["0.4.4"]);
    assert_eq!(marked("as UTF-8", "utf8"), ["UTF-8"]);
}

#[test]
fn two_words_find_their_compound_and_a_compound_its_two_words() {
    assert_eq!(marked("the CODEOWNERS", "code owners"), ["CODEOWNERS"]);
    assert_eq!(marked("the wheel barrow", "wheelbarrow"), ["wheel", "barrow"]);
    assert_eq!(marked("レビューのコメント", "レビューコメント"), ["レビュー", "コメント"]);
}

#[test]
fn case_width_and_composition_make_no_difference_and_marks_stay_in_place() {
    assert_eq!(
        marked("ＡＰＩ の ｶﾞｲﾄﾞ、CAFE\u{301} Ärger", "api ガイド café ärger"),
        ["ＡＰＩ", "ｶﾞｲﾄﾞ", "CAFE\u{301}", "Ärger"]
    );
    assert_eq!(marked("API のガイド", "ａｐｉ　ｶﾞｲﾄﾞ"), ["API", "ガイド"]);
}

#[test]
fn a_japanese_sentence_is_split_into_its_words() {
    assert_eq!(marked("請求書の消費税で端数が出る", "消費税の端数がずれていたやつ"), ["消費税", "端数"]);
    assert_eq!(marked("サーバを止めた", "サーバー"), ["サーバ"]);
}

#[test]
fn short_katakana_counts_for_less_inside_another_word() {
    assert_eq!(order(&replies(&["ブログを見る", "ログを見るよ"]), "ログ"), [1, 0]);
}

#[test]
fn a_query_of_hiragana_or_symbols_matches_as_a_substring() {
    assert_eq!(marked("合計がずれています", "ずれ"), ["ずれ"]);
    assert_eq!(marked("a => b", "=>"), ["=>"]);
}

#[test]
fn fillers_count_only_when_there_is_nothing_else() {
    assert_eq!(marked("the pear", "the pear"), ["pear"]);
    assert_eq!(marked("the pear", "the"), ["the"]);
}

#[test]
fn a_slip_is_repaired_and_reported() {
    let documents = replies(&["Customers wait", "each step"]);
    let ranking = rank(&documents, "Custmers");
    assert_eq!(ranking.corrections, [RepairedWord { typed: "Custmers".into(), taken_as: "customers".into() }]);
    assert_eq!(ranking.missing(&ranking.ranked[0], &documents[0]), [""; 0]);
    assert_eq!(order(&documents, "stpe"), [1]);
}

#[test]
fn a_short_word_is_not_taken_for_another() {
    assert_eq!(order(&replies(&["look, it is batched"]), "loop botched"), [0; 0]);
}

#[test]
fn a_word_that_is_still_being_typed_finds_what_it_begins() {
    assert_eq!(marked("a quince", "qu"), ["qu"]);
}

#[test]
fn a_related_word_raises_a_document_but_makes_no_match() {
    let documents = replies(&["the pear is in a basket", "the pear is in a folder", "a folder"]);
    assert_eq!(order(&documents, "pear directory"), [1, 0]);
    assert_eq!(missing("pear folder", "pear directory"), ["directory"]);
}

#[test]
fn missing_words_are_named_as_they_were_typed() {
    assert_eq!(missing("the pear test", "Pear of Zanzibar fig_tree.go pear_tart"), ["Zanzibar", "fig_tree.go", "tart"]);
    assert_eq!(missing("自動で返信する", "自動返信の端数を直した"), ["端数", "直し"]);
}

#[test]
fn a_rare_word_outweighs_a_common_one() {
    assert_eq!(order(&replies(&["pear pear", "quince plum", "pear plum", "pear fig"]), "pear quince")[0], 1);
}

#[test]
fn words_that_stand_together_outweigh_the_same_words_apart() {
    let documents = replies(&["pear and then, much later, a tart", "and then, much later, a pear tart"]);
    assert_eq!(order(&documents, "pear tart"), [1, 0]);
}

#[test]
fn the_opening_request_outweighs_a_later_prompt_and_that_a_reply() {
    let (about, other) = ("please weigh every quince today", "please weigh every orange today");
    let session = |opening, later, reply| {
        document(&[(PassageKind::Prompt, opening), (PassageKind::Prompt, later), (PassageKind::Reply, reply)])
    };
    let documents = [session(other, other, about), session(other, about, other), session(about, other, other)];
    assert_eq!(order(&documents, "quince"), [2, 1, 0]);
}

#[test]
fn the_best_passage_is_where_most_words_gather() {
    let far = format!("A pear. {} A pear tart.", "Nothing here. ".repeat(30));
    let documents =
        [document(&[(PassageKind::Title, "pear tart"), (PassageKind::Prompt, "one pear"), (PassageKind::Reply, &far)])];
    let ranking = rank(&documents, "pear tart");
    assert_eq!(ranking.best_passages(&ranking.ranked[0], &documents[0]), [2, 1, 0]);
    assert_eq!(&far[ranking.highlighter.focus(&documents[0].passages[2])..], "pear tart.");
}

#[test]
fn every_related_word_is_one_term_of_a_query() {
    let groups = include_str!("related.txt").lines().filter(|line| !line.starts_with('#'));
    for word in groups.flat_map(str::split_whitespace) {
        let query = Query::parse(word);
        assert!(query.terms.len() == 1 && query.terms[0].has_relatives(), "{word}");
    }
}

#[test]
fn accents_and_vowel_marks_make_no_difference_but_voicing_marks_do() {
    assert_eq!(marked("Le Café de Łódź, اِفْتَحْ", "cafe lodz افتح"), ["Café", "Łódź", "اِفْتَحْ"]);
    assert_eq!(marked("the resume", "résumé"), ["resume"]);
    assert_eq!(marked("バスとパスとハス", "パス"), ["パス"]);
}

#[test]
fn a_korean_word_is_found_with_any_particle() {
    assert_eq!(marked("결제는 됐는데 영수증이 안 나와요", "결제에서 영수증을"), ["결제", "영수증"]);
    assert_eq!(missing("API 오류", "API를"), [""; 0]);
}

#[test]
fn the_nouns_of_a_japanese_sentence_outweigh_its_filler() {
    let documents = replies(&["この件は書き直してください", "端数が出ます", "端数の表です"]);
    assert_eq!(order(&documents, "端数の件を直した やつ"), [1, 2, 0]);
}

#[test]
fn a_real_word_is_not_taken_for_another() {
    let documents = replies(&["a redundant strip, with a password at the back and a phrase to pass"]);
    assert_eq!(rank(&documents, "refund stripe passphrase").corrections, []);
}

#[test]
fn words_in_one_passage_outweigh_more_of_them_apart() {
    let reply = |text| (PassageKind::Reply, text);
    let documents = [
        document(&["pear", "quince", "medlar", "pear", "quince", "medlar"].map(reply)),
        document(&["fig", "plum", "olive", "lemon", "the medlar or the pear, then a quince"].map(reply)),
    ];
    assert_eq!(order(&documents, "pear quince medlar"), [1, 0]);
}

#[test]
fn output_wins_with_a_whole_line_and_not_with_a_word() {
    let documents = [
        document(&[(PassageKind::Prompt, "renew the certificate for the unknown shop")]),
        document(&[(PassageKind::Output, "certificate\nsigned\nunknown\nauthority")]),
        document(&[(PassageKind::Output, "x509: certificate signed by unknown authority")]),
    ];
    assert_eq!(order(&documents, "certificate signed by unknown authority"), [2, 0, 1]);
    assert_eq!(order(&documents, "certificate")[0], 0);
}

#[test]
fn a_match_is_close_with_every_word_and_poor_with_few() {
    let documents = [document(&[(PassageKind::Prompt, "check the payment page"), (PassageKind::Output, "x509")])];
    let is_close = |words| {
        let ranking = rank(&documents, words);
        ranking.is_close(&ranking.ranked[0], &documents[0])
    };
    assert_eq!(["payment page check", "x509", "refund charged twice page"].map(is_close), [true, true, false]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn narrowed_output_ranks_as_the_whole_does(outputs in prop::collection::vec("(pear|pears|pearl|Fig|é|figé|plum| | |\n){0,20}", 1..4)) {
        let words = "pear fig";
        let query = Query::parse(words);
        let scores = |narrow: &dyn Fn(DocumentPassage) -> Option<DocumentPassage>| {
            let of = |text: &String| Document::new("", Vec::from_iter(narrow(DocumentPassage::new(PassageKind::Output, text))));
            let ranking = rank(&Vec::from_iter(outputs.iter().map(of)), words);
            Vec::from_iter(ranking.ranked.iter().map(|ranked| (ranked.document, ranked.score)))
        };
        prop_assert_eq!(scores(&|passage| query.narrow(passage)), scores(&Some));
    }

    #[test]
    fn any_text_finds_itself_and_its_marks_can_be_cut_out(text in "[a-eA-E0-2 ._ＡｶﾞガかがーΣςİß税書\u{301}\u{3099}\u{1100}\u{1161}😀]{1,12}") {
        prop_assume!(text.chars().any(|c| c.is_ascii_alphanumeric()));
        prop_assert!(!marked(&text, &text).is_empty());
    }
}
