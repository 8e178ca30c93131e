//! The selected sessions of one store as documents, with copied history left to its original.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::library::{Library, ShelvedSession};
use super::ranker::{Document, Passage, PassageKind};
use super::reading::{Gatherer, LoggedPassage, passage};
use crate::basics::time::Time;
use crate::basics::{path, text};
use crate::model::{FastSet, Heading};
use crate::store::repository::Repositories;
use crate::store::{FileKey, Occurrence, Run, Session, SessionKey, SessionSet, Store};

/// A library at one moment, ready to be ranked. It shares its text with the library, so it is cheap to make.
#[derive(Default)]
pub struct Catalogue {
    /// The last active comes first.
    pub(super) cards: Vec<Card>,
    /// One for each card.
    pub(super) documents: Vec<Document>,
}

/// What the catalogue says about one session, besides its words.
pub(super) struct Card {
    pub session: SessionKey,
    pub heading: Heading,
    pub repository: Option<String>,
    pub branch: Option<String>,
    pub ended: Option<Time>,
    /// Where the document's passages are. Its labels, which come last, have no place.
    pub origins: Vec<Origin>,
}

/// Where and when a passage was written.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub file: FileKey,
    pub line: u64,
    pub time: Option<Time>,
}

/// A passage of one of a store's files.
struct Filed<'l> {
    file: FileKey,
    logged: &'l LoggedPassage,
}

/// One session's share of all the passages.
#[derive(Default)]
struct History<'l> {
    own: Vec<Filed<'l>>,
    /// The sessions that hold the originals of what this one has copied.
    sources: SessionSet,
}

impl Catalogue {
    /// Lists the sessions of `store` that `library` has read so far.
    pub fn new(library: &Library, store: &Store, run: &Run) -> Catalogue {
        let mut histories = histories(library, store, run);
        let mut sessions: Vec<&Session> = store.sessions().iter().collect();
        sessions.sort_by_cached_key(|session| Reverse(library.session(session).and_then(|shelved| shelved.ended)));

        let headings = sessions.iter().filter_map(|session| Some((session.key, &library.session(session)?.heading)));
        let repositories = Repositories::new(headings);

        let mut catalogue = Catalogue::default();
        for session in sessions {
            let Some(shelved) = library.session(session).filter(|shelved| shelved.is_admitted) else { continue };
            let Some(gathered) = gathered_of(library, session) else { continue };
            let history = histories.remove(&session.key).unwrap_or_default();
            let is_in_range = library.selection.range.is_open() || !history.own.is_empty();
            if !is_in_range || (history.own.is_empty() && !gathered.facts.has_conversation) {
                continue;
            }
            let (mut passages, origins) = without_repeats(history.own);
            let sources: Vec<&Session> = history.sources.iter().map(|&source| &store[source]).collect();
            passages.extend(labels(library, shelved, gathered, &sources));
            let repository = repositories.of(session.key);
            let names: BTreeSet<&str> =
                repository.into_iter().chain(shelved.heading.project.as_deref()).map(path::last_name).collect();
            passages.extend(names.into_iter().map(|name| passage(PassageKind::Project, name)));
            catalogue.documents.push(Document::new(passages));
            catalogue.cards.push(Card {
                session: session.key,
                heading: shelved.heading.clone(),
                repository: repository.map(String::from),
                branch: gathered.facts.branch.clone(),
                ended: shelved.ended,
                origins,
            });
        }
        catalogue
    }

    /// The sessions, the last active first.
    pub fn sessions(&self) -> impl Iterator<Item = SessionKey> {
        self.cards.iter().map(|card| card.session)
    }

    /// The repositories of the sessions, with repeats.
    pub fn repositories(&self) -> impl Iterator<Item = &str> {
        self.cards.iter().filter_map(|card| card.repository.as_deref())
    }
}

fn gathered_of<'l>(library: &'l Library, session: &Session) -> Option<&'l Gatherer> {
    Some(library.reading(session.first_file())?.gathered())
}

/// Gives each passage of the selected time to the one session that it belongs to.
fn histories<'l>(library: &'l Library, store: &Store, run: &Run) -> BTreeMap<SessionKey, History<'l>> {
    let mut occurrences = Vec::new();
    for file in store.sessions().iter().flat_map(|session| &session.files) {
        for logged in library.reading(file).into_iter().flat_map(|reading| reading.passages()) {
            let item = Filed { file: file.key, logged };
            occurrences.push(Occurrence {
                session: file.key.session,
                identity: logged.identity,
                time: logged.time,
                item,
            });
        }
    }
    let mut histories: BTreeMap<SessionKey, History> = BTreeMap::new();
    store.merge_copies(run, &mut occurrences, |original, copy| {
        if original.file.session != copy.session {
            histories.entry(copy.session).or_default().sources.insert(original.file.session);
        }
    });
    occurrences.retain(|occurrence| library.selection.range.contains(occurrence.time));
    occurrences.sort_by_key(|occurrence| (occurrence.item.file, occurrence.item.logged.line));
    for occurrence in occurrences {
        histories.entry(occurrence.session).or_default().own.push(occurrence.item);
    }
    histories
}

/// A file that was edited forty times, or a commit that was amended, is still one thing to remember.
fn without_repeats(own: Vec<Filed>) -> (Vec<Arc<Passage>>, Vec<Origin>) {
    let (mut passages, mut origins) = (Vec::new(), Vec::new());
    let mut deeds = FastSet::default();
    for Filed { file, logged } in own {
        let is_a_deed = matches!(logged.passage.kind, PassageKind::Path | PassageKind::Commit);
        if !is_a_deed || deeds.insert(logged.passage.text()) {
            passages.push(logged.passage.clone());
            origins.push(Origin { file, line: logged.line, time: logged.time });
        }
    }
    (passages, origins)
}

/// What is said of the session as a whole, less what it inherited from `sources`.
fn labels(library: &Library, shelved: &ShelvedSession, gathered: &Gatherer, sources: &[&Session]) -> Vec<Arc<Passage>> {
    let mut labels = Vec::new();
    // A title that is only the first prompt counts as that prompt.
    if let Some(title) = shelved.heading.title.as_ref().filter(|title| gathered.given_titles.contains(title))
        && !sources.iter().any(|source| is_title_taken_from(library, title, source))
    {
        labels.push(passage(PassageKind::Title, title));
    }
    let inherited: Vec<&Gatherer> = sources.iter().filter_map(|source| gathered_of(library, source)).collect();
    for request in &gathered.facts.pull_requests {
        if !inherited.iter().any(|source| source.facts.pull_requests.contains(request)) {
            labels.push(passage(PassageKind::PullRequest, &format!("PR #{}", request.number)));
        }
    }
    labels.extend(gathered.branches.iter().map(|branch| passage(PassageKind::Branch, branch)));
    labels
}

/// A fork is named after its original, perhaps cut short and with a remark such as `(fork)` added.
fn is_title_taken_from(library: &Library, title: &str, source: &Session) -> bool {
    let stem = match title.rsplit_once(" (") {
        Some((stem, remark)) if remark.ends_with(')') => stem,
        _ => title,
    };
    let stem = stem.trim_end_matches(['…', '.']);
    let Some(reading) = library.reading(source.first_file()) else { return false };
    let first_prompt = reading.passages().find(|logged| logged.passage.kind == PassageKind::Prompt);
    reading.gathered().given_titles.iter().any(|given| given.starts_with(stem))
        || first_prompt.is_some_and(|logged| text::one_line(logged.passage.text()).starts_with(stem))
}
