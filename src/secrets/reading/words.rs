//! Lists of words, and the words of an identifier.

use std::sync::OnceLock;

use foldhash::HashSet;

/// No word in any list is longer.
const LONGEST_WORD: usize = 24;

/// A set of lower-case words, written as one string with blanks between them.
pub struct WordList {
    source: &'static str,
    set: OnceLock<HashSet<&'static [u8]>>,
}

impl WordList {
    pub const fn new(source: &'static str) -> WordList {
        WordList { source, set: OnceLock::new() }
    }

    /// Letter case does not matter.
    pub fn has(&self, word: &str) -> bool {
        let mut buffer = [0; LONGEST_WORD];
        let Some(lower) = buffer.get_mut(..word.len()) else { return false };
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        let words = || rows(self.source).flat_map(|[row]| row.split_whitespace()).map(str::as_bytes).collect();
        self.set.get_or_init(words).contains(&*lower)
    }
}

/// The words and numbers of an identifier: `getHTTPToken_v2` has `get`, `HTTP`, `Token`, `v` and `2`.
pub fn split(identifier: &str) -> impl Iterator<Item = &str> {
    let bytes = identifier.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        end = start + 1;
        while end < bytes.len() && !is_boundary(bytes, end) {
            end += 1;
        }
        Some(&identifier[start..end])
    })
}

/// Whether a word or a number ends before `bytes[at]`.
pub fn is_boundary(bytes: &[u8], at: usize) -> bool {
    if at == 0 || at == bytes.len() {
        return true;
    }
    match (bytes[at - 1], bytes[at]) {
        (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z') | (b'0'..=b'9', b'0'..=b'9') => false,
        (b'A'..=b'Z', b'A'..=b'Z') => bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase),
        _ => true,
    }
}

pub static NOT_A_VALUE: WordList = WordList::new(include_str!("../tables/not_values.txt"));
pub static STOCK: WordList = WordList::new(include_str!("../tables/stock.txt"));
pub static EVERYDAY: WordList = WordList::new(include_str!("../tables/everyday.txt"));
/// Words that make a sentence of those around them.
pub static GRAMMAR: WordList = WordList::new(
    "a an the is are was be must should can cannot may will not no of to for in on at by with from and or if this that it
     your too does has when",
);

/// The rows of a file in `tables`, each as its `N` columns.
pub fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let mut columns = line.splitn(N, " |");
        std::array::from_fn(|_| columns.next().expect("every row has all its columns").trim())
    })
}
