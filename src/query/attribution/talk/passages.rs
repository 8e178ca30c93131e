//! Cutting Markdown into passages: a few whole sentences of prose, without code and without narration.

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthStr;

use super::terms::terms;
use super::wording::{self, SectionKind};
use crate::basics::markdown::{self, LineRole};
use crate::basics::text;
use crate::basics::words::sentences;

/// A passage goes on past the end of a paragraph until it is this wide, in columns.
const NARROW: usize = 200;
/// It ends before the sentence that would make it wider than this.
const WIDE: usize = 480;
/// It stands for a block of code, or for other words that are left out between two sentences.
pub const OMISSION: &str = " […]";

/// A few sentences that belong together, with what is needed to rank them.
pub struct ProsePassage {
    pub text: String,
    /// In order, so that a sum over them is the same in every run.
    pub terms: BTreeSet<String>,
    /// How often it uses the wording of a reason or a problem.
    pub reason_words: usize,
    pub section: SectionKind,
}

impl ProsePassage {
    /// Whether `earlier` has most of its terms.
    pub fn repeats(&self, earlier: &ProsePassage) -> bool {
        const MOST: f64 = 0.6;
        self.terms.intersection(&earlier.terms).count() as f64 >= MOST * self.terms.len() as f64
    }
}

/// Whose words are being cut. "Let's use a queue" is narration from the assistant, and a decision from the person.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Person,
    Assistant,
}

pub fn passages(markdown: &str, voice: Voice) -> Vec<ProsePassage> {
    let passage = |text: String| ProsePassage {
        terms: terms(&text),
        reason_words: wording::reason_words(&text),
        section: wording::section_of(&text),
        text,
    };
    prose(markdown, voice).into_iter().map(passage).collect()
}

/// The text of each passage of `markdown`.
pub fn prose(markdown: &str, voice: Voice) -> Vec<String> {
    let mut packer = Packer::default();
    for line in markdown::lines(&text::nfc(markdown)) {
        let (role, line) = (line.role, line.text.trim());
        if role == LineRole::Code {
            packer.skip_code();
        } else if line == "---" || role == (LineRole::Heading { level: 1 }) {
            packer.end_passage();
        } else if matches!(role, LineRole::Heading { .. }) {
            packer.start_section(line);
        } else if !line.contains(char::is_alphanumeric) {
            packer.end_paragraph();
        } else if let Some(line) = as_prose(line) {
            let is_told = |sentence: &&str| voice == Voice::Person || !wording::is_narration(sentence);
            packer.add_line(sentences(&line).into_iter().filter(is_told));
        } else {
            packer.skip_code();
        }
    }
    packer.end_passage();
    packer.passages
}

/// The first sentences of `text` that fit in about `columns`. A longer first sentence is cut between words.
pub fn shortened(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let mut kept = String::new();
    for sentence in sentences(text) {
        if kept.width() + sentence.width() > columns {
            break;
        }
        kept += sentence;
    }
    if kept.width() < columns / 4 {
        return text::whole_words(text, columns).into_owned();
    }
    format!("{} …", kept.trim_end().trim_end_matches(OMISSION))
}

/// The line as it is quoted, or `None` if it is code, pasted output, or a table's row of names and figures.
fn as_prose(line: &str) -> Option<String> {
    /// A table's cell this wide says something.
    const WIDE_CELL: usize = 36;
    let line = line.trim_start_matches(['>', ' ']);
    if line.starts_with('|') {
        let cells: Vec<&str> = line.split('|').map(str::trim).filter(|cell| !cell.is_empty()).collect();
        return cells.iter().any(|cell| cell.width() >= WIDE_CELL).then(|| format!("- {}", cells.join(" — ")));
    }
    let symbols = line.chars().filter(|character| "{}[]<>=;|\\\t".contains(*character)).count();
    let is_one_token = line.is_ascii() && line.len() >= WIDE_CELL && !line.contains(' ');
    let is_code = is_one_token || line.ends_with(['{', ';']) || (symbols * 8 > line.len() && !line.contains('`'));
    if is_code { None } else { Some(line.to_owned()) }
}

/// Packs sentences into passages.
#[derive(Default)]
struct Packer {
    passages: Vec<String>,
    current: String,
    /// The heading of the section, until the passage that opens it has taken it.
    heading: Option<String>,
}

impl Packer {
    fn add_line<'s>(&mut self, sentences: impl Iterator<Item = &'s str>) {
        let sentences: Vec<&str> = sentences.collect();
        let line_width: usize = sentences.iter().map(|sentence| sentence.width()).sum();
        // A paragraph or an item that fits in a passage of its own is not split over two.
        if line_width <= WIDE {
            self.make_room(line_width);
        }
        for (position, sentence) in sentences.into_iter().enumerate() {
            self.make_room(sentence.width());
            if let Some(heading) = self.heading.take() {
                self.current = format!("{}:", heading.trim_end_matches([':', '：']));
            }
            if position == 0 && !self.current.is_empty() {
                self.current.push('\n');
            }
            self.current += &text::whole_words(sentence, 2 * WIDE);
        }
    }

    /// A sentence that ends in a colon is never parted from what it introduces.
    fn make_room(&mut self, width: usize) {
        if self.current.width() + width <= WIDE {
            return;
        }
        if !self.awaits_more() {
            self.end_passage();
        } else if let Some(last_line) = self.current.rfind('\n').filter(|&start| start >= NARROW / 2) {
            let introduction = self.current.split_off(last_line);
            self.end_passage();
            self.current = introduction.trim_start().to_owned();
        }
    }

    fn awaits_more(&self) -> bool {
        self.current.trim_end().ends_with([':', '：'])
    }

    fn skip_code(&mut self) {
        if self.awaits_more() {
            self.current += OMISSION;
        }
    }

    fn start_section(&mut self, heading: &str) {
        self.end_passage();
        self.heading = Some(heading.to_owned());
    }

    fn end_paragraph(&mut self) {
        if self.current.width() >= NARROW && !self.awaits_more() && !self.current.ends_with(OMISSION) {
            self.end_passage();
        }
    }

    /// A last line that only introduces what is not there is left off.
    fn end_passage(&mut self) {
        let passage = std::mem::take(&mut self.current);
        let mut lines: Vec<&str> = passage.lines().map(str::trim_end).collect();
        let only_introduces =
            |line: &&str| line.trim_end_matches(OMISSION).ends_with([':', '：']) && line.width() < NARROW / 4;
        while lines.last().is_some_and(only_introduces) {
            lines.pop();
        }
        if !lines.is_empty() {
            self.passages.push(lines.join("\n"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narration_and_code_are_no_passage() {
        let reply = "Perfect! The lock was held twice. Now let me edit the file.\n\n```\ncode\n```\n\nNow update the tests:\n\n\
                     では、ファイルを編集します。\n\n## Fix\n\nI'll use a queue because order matters.";
        let expected = ["The lock was held twice.", "Fix:\nI'll use a queue because order matters."];
        assert_eq!(prose(reply, Voice::Assistant), expected);
    }

    #[test]
    fn a_colon_stays_with_what_it_introduces() {
        let filler = "The cache is cold in the morning. ".repeat(14);
        let cut = prose(&format!("{filler}\n\nThis makes sense because:\n\n- nobody works at night"), Voice::Assistant);
        assert_eq!(cut[1], "This makes sense because:\n- nobody works at night");
        assert_eq!(prose("It is slow.\n\nThis makes sense because:", Voice::Assistant), ["It is slow."]);
    }

    #[test]
    fn a_text_is_shortened_at_the_end_of_a_sentence() {
        assert_eq!(shortened("It fails, e.g. at noon. It is slow too.", 30), "It fails, e.g. at noon. …");
        assert_eq!(shortened("遅いです。直してください。", 16), "遅いです。 …");
    }
}
