//! Where sentences end.

use unicode_segmentation::UnicodeSegmentation;

/// The sentences of `text`, each with the space after it, so that together they are the whole text.
/// The end of a line ends a sentence.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, piece) in text.split_sentence_bound_indices() {
        let end = at + piece.len();
        if end == text.len() || is_whole(&text[start..end]) {
            sentences.push(&text[start..end]);
            start = end;
        }
    }
    sentences
}

/// Unicode's rules also end a sentence inside code such as `a != b`, after an abbreviation, and after a list's number.
fn is_whole(sentence: &str) -> bool {
    let is_inside_code = sentence.ends_with(|c: char| c.is_ascii_graphic());
    let is_abbreviation = ["e.g. ", "i.e. ", " vs. ", " etc. ", "... "].iter().any(|short| sentence.ends_with(short));
    let is_list_number = sentence.len() <= 6 && !sentence.contains(char::is_alphabetic);
    sentence.ends_with('\n') || !(is_inside_code || is_abbreviation || is_list_number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_end_of_a_sentence_or_a_line_ends_one() {
        let expected = ["1. Is `a != b`, e.g. Tuesday? ", "See a.rs\n", "遅いです。", "直して"];
        assert_eq!(sentences(&expected.concat()), expected);
    }
}
