//! The sessions of a catalogue in the order that some words give them, and responses made from that.

use std::ops::Range;
use std::sync::Arc;

use unicode_truncate::UnicodeTruncateStr;

use super::catalogue::{Catalogue, ListedSession};
use super::response::{FindResponse, FoundSession, Preview, QuotedPassage};
use crate::basics::path::PathKey;
use crate::basics::{markdown, words};
use crate::query::ranking::{self, Document, DocumentPassage, Highlighter, PassageKind, RankedDocument, Ranking};
use crate::query::{Excerpt, Reference, SessionName};
use crate::store::{SessionKey, Store};

/// A snippet starts at most this many columns before the words that it is chosen for.
const LEAD_COLUMNS: usize = 44;
const SNIPPET_COLUMNS: usize = 260;
const QUOTATIONS_IN_A_PREVIEW: usize = 8;

/// One ranking of a catalogue. A position is a place in that ranking, counted from 0.
pub struct Results {
    catalogue: Arc<Catalogue>,
    ranking: Ranking,
    has_words: bool,
}

impl Results {
    /// With no words, every session matches. The last active comes first, and those that no person drove come last.
    pub fn new(catalogue: Arc<Catalogue>, words: &str) -> Results {
        let mut ranking = ranking::rank(&catalogue.documents, words);
        let has_words = !words.trim().is_empty();
        if !has_words {
            ranking.ranked.sort_by_key(|ranked| !catalogue.listed[ranked.document].is_driven_by_a_person);
        }
        Results { catalogue, ranking, has_words }
    }

    /// Keeps the sessions whose repository or project is `folder` or lies below it.
    pub fn keep_within(&mut self, folder: &PathKey) {
        self.ranking.ranked.retain(|ranked| {
            let listed = &self.catalogue.listed[ranked.document];
            listed
                .heading
                .folders()
                .chain(listed.repository.as_deref())
                .any(|project| PathKey::new(project).is_within(folder))
        });
    }

    pub fn count(&self) -> usize {
        self.ranking.ranked.len()
    }

    /// The sessions, the best first.
    pub fn sessions(&self) -> impl Iterator<Item = SessionKey> {
        self.ranking.ranked.iter().map(|ranked| self.listed(ranked).session)
    }

    /// The repository of the session at `position`.
    pub fn repository(&self, position: usize) -> Option<&str> {
        self.listed(self.ranking.ranked.get(position)?).repository.as_deref()
    }

    /// The sessions at `positions`, and a preview of the one at `previewed`. `store` must be the catalogue's.
    pub fn response(&self, store: &Store, positions: Range<usize>, previewed: Option<usize>) -> FindResponse {
        let ranked = &self.ranking.ranked;
        let shown = ranked.iter().skip(positions.start).take(positions.len());
        FindResponse {
            is_close: ranked.first().is_some_and(|best| self.ranking.is_close(best, self.document(best))),
            sessions: shown.map(|ranked| self.found(store, ranked)).collect(),
            total: ranked.len(),
            corrections: self.ranking.corrections.clone(),
            preview: previewed.and_then(|position| ranked.get(position)).map(|ranked| self.preview(store, ranked)),
            highlighter: self.ranking.highlighter.clone(),
        }
    }

    fn listed(&self, ranked: &RankedDocument) -> &ListedSession {
        &self.catalogue.listed[ranked.document]
    }

    fn document(&self, ranked: &RankedDocument) -> &Document {
        &self.catalogue.documents[ranked.document]
    }

    fn found(&self, store: &Store, ranked: &RankedDocument) -> FoundSession {
        let listed = self.listed(ranked);
        let session = &store[listed.session];
        let document = self.document(ranked);
        let best = match self
            .ranking
            .best_passages(ranked, document)
            .first()
            .or(document.opening.as_ref().filter(|_| self.has_words))
        {
            Some(&passage) => self.quote(store, ranked, passage),
            None => QuotedPassage {
                reference: Reference::to_session(session),
                kind: PassageKind::Title,
                time: None,
                snippet: Excerpt::default(),
            },
        };
        FoundSession {
            id: SessionName::of(session),
            agent: session.agent.names().id,
            prompts_only: session.is_prompts_only(),
            title: listed.heading.title.clone(),
            project: listed.heading.project.clone(),
            repository: listed.repository.clone(),
            branch: listed.branch.clone(),
            ended: listed.ended,
            score: (ranked.score * 1000.0).round() / 1000.0,
            best,
            missing: self.ranking.missing(ranked, document),
            assistant: session.agent.names().assistant,
        }
    }

    fn preview(&self, store: &Store, ranked: &RankedDocument) -> Preview {
        let document = self.document(ranked);
        let mut passages = self.ranking.best_passages(ranked, document);
        passages.truncate(QUOTATIONS_IN_A_PREVIEW);
        if passages.is_empty() {
            passages = beginning_and_end(document);
        }
        let all_of = |kind: PassageKind| -> Vec<String> {
            let passages = document.passages.iter().filter(|passage| passage.kind == kind);
            passages.map(|passage| passage.text().to_owned()).collect()
        };
        Preview {
            session: self.found(store, ranked),
            quotations: passages.into_iter().map(|passage| self.quote(store, ranked, passage)).collect(),
            files: all_of(PassageKind::Path),
            commits: all_of(PassageKind::Commit),
            pull_requests: all_of(PassageKind::PullRequest),
        }
    }

    fn quote(&self, store: &Store, ranked: &RankedDocument, index: usize) -> QuotedPassage {
        let listed = self.listed(ranked);
        let passage = &self.document(ranked).passages[index];
        let written = listed.places.get(index);
        QuotedPassage {
            reference: match written {
                Some(written) => Reference::to(store, written.place),
                None => Reference::to_session(&store[listed.session]),
            },
            kind: passage.kind,
            time: written.and_then(|written| written.time),
            snippet: snippet(passage, &self.ranking.highlighter),
        }
    }
}

/// The opening request, the last prompt and the last reply.
fn beginning_and_end(document: &Document) -> Vec<usize> {
    let last = |kind: PassageKind| document.passages.iter().rposition(|passage| passage.kind == kind);
    let first_prompt = document.passages.iter().position(|passage| passage.kind == PassageKind::Prompt);
    let chosen = [document.opening.or(first_prompt), last(PassageKind::Prompt), last(PassageKind::Reply)];
    let mut passages: Vec<usize> = chosen.into_iter().flatten().collect();
    passages.sort_unstable();
    passages.dedup();
    passages
}

/// The part of `passage` that best shows the words.
fn snippet(passage: &DocumentPassage, highlighter: &Highlighter) -> Excerpt {
    let is_markdown = matches!(passage.kind, PassageKind::Reply | PassageKind::Report | PassageKind::Plan);
    let passage =
        if is_markdown { &DocumentPassage::new(passage.kind, &markdown::plain(passage.text())) } else { passage };
    let (mut text, mut focus) = (passage.text(), highlighter.focus(passage));
    // The lines around one of a shell may not have been kept.
    if passage.kind.is_from_a_shell() {
        let line_start = text[..focus].rfind('\n').map_or(0, |newline| newline + 1);
        (text, focus) = (text[line_start..].lines().next().unwrap_or_default(), focus - line_start);
    }
    Excerpt::new(text, snippet_window(text, focus))
}

/// The part of `text` to quote for the words at `focus`. It starts with a sentence if one begins
/// shortly before them, and otherwise with a whole word.
fn snippet_window(text: &str, focus: usize) -> Range<usize> {
    let lead = text[..focus].unicode_truncate_start(LEAD_COLUMNS).0;
    // The first character at `focus` tells whether a sentence begins just there.
    let mut after = text[focus..].chars();
    after.next();
    let sentence_start = words::sentences(&text[focus - lead.len()..text.len() - after.as_str().len()])
        .first()
        .map(|first| first.len())
        .filter(|&end| end <= lead.len());
    let word_start = lead.find(' ').map(|space| space + 1);
    let skipped = if lead.len() == focus { 0 } else { sentence_start.or(word_start).unwrap_or(0) };
    let start = focus - lead.len() + skipped;
    start..start + text[start..].unicode_truncate(SNIPPET_COLUMNS).0.len()
}
