//! The words by which a passage can be seen to be about some code.

use std::collections::{BTreeSet, HashSet};

use super::passages::ProsePassage;
use super::terms::{NAME_MARK, terms};
use crate::basics::path::PathKey;

/// The words that a passage about some code is likely to use.
///
/// They come from the code itself, and from its setting: the lines around it and its commits' messages. A word of the
/// setting counts for less.
#[derive(Default)]
pub struct CodeTopic {
    code_terms: HashSet<String>,
    setting_terms: HashSet<String>,
    /// The name of the code's file and that of its folder, in lower case.
    file_name: Option<String>,
    folder_name: String,
}

/// Whether a passage has the name of the code's file.
enum NamedFile {
    None,
    This,
    /// It has the name only below other folders, as in `web/index.ts` when the code is in `api/index.ts`.
    OnlyNamesakes,
}

impl CodeTopic {
    /// Adds text that is the very thing asked about, such as the line and its comment.
    pub fn add_code(&mut self, text: &str) {
        self.code_terms.extend(terms(text));
    }

    /// Adds text that is only close to it, such as the lines around it or its commit's message.
    pub fn add_setting(&mut self, text: &str) {
        self.setting_terms.extend(terms(text));
    }

    /// Adds a commit's message as setting. A long one is about many things, so only its paragraphs and
    /// items that share a word with the code count. Add the code first.
    pub fn add_message(&mut self, subject: &str, body: &str) {
        const LONGEST_ON_ONE_THING: usize = 400;
        self.add_setting(subject);
        for part in body.split("\n\n").flat_map(|paragraph| paragraph.split("\n- ")) {
            let terms = terms(part);
            if body.len() <= LONGEST_ON_ONE_THING || terms.iter().any(|term| self.is_in_code(term)) {
                self.setting_terms.extend(terms);
            }
        }
    }

    pub fn set_file(&mut self, file: &PathKey) {
        let mut names = file.as_str().rsplit('/').map(str::to_lowercase);
        self.file_name = names.next();
        self.folder_name = names.next().unwrap_or_default();
    }

    pub(super) fn is_in_code(&self, term: &str) -> bool {
        self.code_terms.contains(term)
    }

    pub(super) fn has(&self, term: &str) -> bool {
        self.is_in_code(term) || self.setting_terms.contains(term)
    }

    /// How many words of the code are among `terms`. A whole name counts double, and a pair of kanji half.
    pub(super) fn words_shared(&self, terms: &BTreeSet<String>) -> f64 {
        terms.iter().filter(|term| self.is_in_code(term)).map(|term| size_of_term(term)).sum()
    }

    /// The same count for the code itself.
    pub(super) fn words_in_code(&self) -> f64 {
        self.code_terms.iter().map(|term| size_of_term(term)).sum()
    }

    /// Whether `passage` has a word of the code, or several of its setting.
    pub(super) fn is_touched_by(&self, passage: &ProsePassage) -> bool {
        const SEVERAL: usize = 3;
        passage.terms.iter().any(|term| self.is_in_code(term))
            || passage.terms.iter().filter(|term| self.setting_terms.contains(*term)).count() >= SEVERAL
    }

    /// Whether `passage` names the file, or shares more with the code than chance would give it.
    pub(super) fn is_subject_of(&self, passage: &ProsePassage) -> bool {
        /// One shared word is enough for code with this many terms, two for four times as many, and so on.
        const TERMS_PER_SHARED_WORD: usize = 12;
        const ALWAYS_ENOUGH: usize = 5;
        let shared: Vec<&String> = passage.terms.iter().filter(|term| self.code_terms.contains(*term)).collect();
        let shares_a_name = shared.iter().any(|term| term.starts_with(NAME_MARK));
        let shares_enough = shared.len() >= ALWAYS_ENOUGH
            || shared.len().pow(2) * TERMS_PER_SHARED_WORD >= self.code_terms.len().max(1);
        match self.file_named_in(passage) {
            NamedFile::This => true,
            NamedFile::OnlyNamesakes => false,
            NamedFile::None => shares_a_name || shares_enough,
        }
    }

    fn file_named_in(&self, passage: &ProsePassage) -> NamedFile {
        let Some(name) = &self.file_name else { return NamedFile::None };
        let text = passage.text.to_lowercase();
        let mut named = NamedFile::None;
        for (start, _) in text.match_indices(name) {
            let folder = text[..start].strip_suffix(['/', '\\']).unwrap_or_default();
            if !folder.ends_with(char::is_alphanumeric) || folder.ends_with(&self.folder_name) {
                return NamedFile::This;
            }
            named = NamedFile::OnlyNamesakes;
        }
        named
    }
}

fn size_of_term(term: &str) -> f64 {
    match term {
        _ if term.starts_with(NAME_MARK) => 2.0,
        _ if term.is_ascii() => 1.0,
        _ => 0.5,
    }
}
