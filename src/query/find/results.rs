//! The sessions of a catalogue in the order that some words give them, and responses made from that.

use std::ops::Range;
use std::sync::Arc;

use unicode_truncate::UnicodeTruncateStr;

use super::catalogue::{Card, Catalogue};
use super::ranker::{self, Document, PassageKind, Ranked, Ranking};
use super::response::{FindResponse, FoundSession, Preview, Quotation};
use crate::basics::path::PathKey;
use crate::basics::{markdown, words};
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
    /// With no words, every session matches and the last active comes first.
    pub fn new(catalogue: Arc<Catalogue>, words: &str) -> Results {
        let ranking = ranker::rank(&catalogue.documents, words);
        Results { catalogue, ranking, has_words: !words.trim().is_empty() }
    }

    /// Keeps the sessions whose repository or project is `folder` or lies below it.
    pub fn keep_within(&mut self, folder: &PathKey) {
        self.ranking.ranked.retain(|ranked| {
            let card = &self.catalogue.cards[ranked.document];
            card.heading
                .folders()
                .chain(card.repository.as_deref())
                .any(|project| PathKey::new(project).is_within(folder))
        });
    }

    pub fn count(&self) -> usize {
        self.ranking.ranked.len()
    }

    /// The sessions, the best first.
    pub fn sessions(&self) -> impl Iterator<Item = SessionKey> {
        self.ranking.ranked.iter().map(|ranked| self.card(ranked).session)
    }

    /// The repository of the session at `position`.
    pub fn repository(&self, position: usize) -> Option<&str> {
        self.card(self.ranking.ranked.get(position)?).repository.as_deref()
    }

    /// The sessions at `positions`, and a preview of the one at `previewed`. `store` must be the catalogue's.
    pub fn response(&self, store: &Store, positions: Range<usize>, previewed: Option<usize>) -> FindResponse {
        let ranked = &self.ranking.ranked;
        let shown = ranked.iter().skip(positions.start).take(positions.len());
        FindResponse {
            sessions: shown.map(|ranked| self.found(store, ranked)).collect(),
            total: ranked.len(),
            corrections: self.ranking.corrections.clone(),
            preview: previewed.and_then(|position| ranked.get(position)).map(|ranked| self.preview(store, ranked)),
            highlighter: self.ranking.highlighter.clone(),
        }
    }

    fn card(&self, ranked: &Ranked) -> &Card {
        &self.catalogue.cards[ranked.document]
    }

    fn document(&self, ranked: &Ranked) -> &Document {
        &self.catalogue.documents[ranked.document]
    }

    fn found(&self, store: &Store, ranked: &Ranked) -> FoundSession {
        let card = self.card(ranked);
        let session = &store[card.session];
        let best = match self.ranking.best_passages(ranked, self.document(ranked), 1).first() {
            Some(&passage) => self.quote(store, ranked, passage),
            None => Quotation {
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
            title: card.heading.title.clone(),
            project: card.heading.project.clone(),
            repository: card.repository.clone(),
            branch: card.branch.clone(),
            ended: card.ended,
            score: (ranked.score * 100.0).round() / 100.0,
            best,
            missing: self.ranking.missing(ranked),
            assistant: session.agent.names().assistant,
        }
    }

    fn preview(&self, store: &Store, ranked: &Ranked) -> Preview {
        let document = self.document(ranked);
        let passages = if self.has_words {
            self.ranking.best_passages(ranked, document, QUOTATIONS_IN_A_PREVIEW)
        } else {
            beginning_and_end(document)
        };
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

    fn quote(&self, store: &Store, ranked: &Ranked, index: usize) -> Quotation {
        let card = self.card(ranked);
        let passage = &self.document(ranked).passages[index];
        let origin = card.origins.get(index);
        let is_markdown = matches!(passage.kind, PassageKind::Reply | PassageKind::Report | PassageKind::Plan);
        let text = if is_markdown { markdown::plain(passage.text()) } else { passage.text().to_owned() };
        Quotation {
            reference: match origin {
                Some(origin) => Reference::to(store, origin.place),
                None => Reference::to_session(&store[card.session]),
            },
            kind: passage.kind,
            time: origin.and_then(|origin| origin.time),
            snippet: Excerpt::new(&text, snippet_window(&text, self.ranking.highlighter.focus(&text))),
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
