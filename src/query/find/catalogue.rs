//! The selected sessions of one store as documents, with copied history left to its original.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::library::{KnownSession, Library};
use super::reading::{LoggedPassage, ThreadPassages, passage};
use crate::basics::time::Time;
use crate::basics::{path, text};
use crate::model::{FastSet, Heading, SessionFacts};
use crate::query::ranking::{Document, DocumentPassage, PassageKind};
use crate::store::repository::Repositories;
use crate::store::{Occurrence, Place, Run, Session, SessionKey, SessionSet, Store, ThreadKey};

/// A library at one moment, ready to be ranked. It shares its text with the library, so it is cheap to make.
#[derive(Default)]
pub struct Catalogue {
    /// The last active comes first.
    pub(super) listed: Vec<ListedSession>,
    /// One for each listed session.
    pub(super) documents: Vec<Document>,
}

/// What the catalogue says about one session, besides its words.
pub(super) struct ListedSession {
    pub session: SessionKey,
    pub heading: Heading,
    pub repository: Option<String>,
    pub branch: Option<String>,
    pub ended: Option<Time>,
    pub is_driven_by_a_person: bool,
    /// Where the document's passages are. Its labels, which come last, have no place.
    pub places: Vec<PassagePlace>,
}

/// Where and when a passage was written.
#[derive(Clone, Copy)]
pub(super) struct PassagePlace {
    pub place: Place,
    pub time: Option<Time>,
}

/// A passage of one of a store's threads.
struct ThreadPassage<'l> {
    thread: ThreadKey,
    logged: &'l LoggedPassage,
}

/// One session's share of all the passages.
#[derive(Default)]
struct SessionHistory<'l> {
    own: Vec<ThreadPassage<'l>>,
    /// The sessions that hold the originals of what this one has copied.
    sources: SessionSet,
}

impl Catalogue {
    /// Lists the sessions of `store` that `library` has read so far.
    pub fn new(library: &Library, store: &Store, run: &Run) -> Catalogue {
        let mut histories = histories(library, store, run);
        let mut sessions: Vec<&Session> = store.sessions().iter().collect();
        sessions.sort_by_cached_key(|session| Reverse(library.session(session).and_then(|known| known.ended)));

        let headings = sessions.iter().filter_map(|session| Some((session.key, &library.session(session)?.heading)));
        let repositories = Repositories::new(headings);

        let mut catalogue = Catalogue::default();
        for session in sessions {
            let Some(known) = library.session(session).filter(|known| known.is_admitted) else { continue };
            let Some(ThreadPassages { facts, is_driven_by_a_person, .. }) =
                library.thread(store, store.first_thread(session.key))
            else {
                continue;
            };
            let history = histories.remove(&session.key).unwrap_or_default();
            let is_in_range = library.selection.range.is_open() || !history.own.is_empty();
            if !is_in_range || (history.own.is_empty() && !facts.has_conversation) {
                continue;
            }
            let (mut passages, places) = without_repeats(history.own);
            let sources =
                history.sources.iter().filter_map(|&source| library.thread(store, store.first_thread(source)));
            passages.extend(labels(known, facts, &Vec::from_iter(sources)));
            let repository = repositories.of(session.key);
            let names: BTreeSet<&str> =
                repository.into_iter().chain(known.heading.project.as_deref()).map(path::last_name).collect();
            passages.extend(names.into_iter().map(|name| passage(PassageKind::Project, name)));
            catalogue.documents.push(Document::new(&session.id, passages));
            catalogue.listed.push(ListedSession {
                session: session.key,
                heading: known.heading.clone(),
                repository: repository.map(String::from),
                branch: facts.branch.clone(),
                ended: known.ended,
                places,
                is_driven_by_a_person: *is_driven_by_a_person,
            });
        }
        catalogue
    }

    /// The sessions, the last active first.
    pub fn sessions(&self) -> impl Iterator<Item = SessionKey> {
        self.listed.iter().map(|listed| listed.session)
    }

    /// The repositories of the sessions, with repeats.
    pub fn repositories(&self) -> impl Iterator<Item = &str> {
        self.listed.iter().filter_map(|listed| listed.repository.as_deref())
    }
}

/// Gives each passage of the selected time to the one session that it belongs to.
fn histories<'l>(library: &'l Library, store: &Store, run: &Run) -> BTreeMap<SessionKey, SessionHistory<'l>> {
    let threads = store.sessions().iter().flat_map(|session| store.threads_of(session.key));
    let threads: Vec<_> = threads.filter_map(|thread| Some((thread, library.thread(store, thread)?))).collect();
    // This list is at the peak of memory, so it is made at its full size and never copied to grow.
    let mut occurrences = Vec::with_capacity(threads.iter().map(|(_, known)| known.passages.len()).sum());
    for (thread, known) in threads {
        for logged in &known.passages {
            let item = ThreadPassage { thread, logged };
            occurrences.push(Occurrence {
                session: thread.session(),
                identity: logged.identity,
                time: logged.time,
                item,
            });
        }
    }

    let mut histories: BTreeMap<SessionKey, SessionHistory> = BTreeMap::new();
    store.merge_copies(run, &mut occurrences, |original, copy| {
        if original.thread.session() != copy.session {
            histories.entry(copy.session).or_default().sources.insert(original.thread.session());
        }
    });
    occurrences.retain(|occurrence| library.selection.range.contains(occurrence.time));
    for occurrence in occurrences {
        histories.entry(occurrence.session).or_default().own.push(occurrence.item);
    }
    for history in histories.values_mut() {
        history.own.sort_by_key(|passage| (passage.thread, passage.logged.position));
    }
    histories
}

/// A file that was edited forty times, or a commit that was amended, is still one thing to remember.
fn without_repeats(own: Vec<ThreadPassage>) -> (Vec<DocumentPassage>, Vec<PassagePlace>) {
    let (mut passages, mut places) = (Vec::with_capacity(own.len()), Vec::with_capacity(own.len()));
    let mut outcomes = FastSet::default();
    for ThreadPassage { thread, logged } in own {
        let is_an_outcome =
            matches!(logged.passage.kind, PassageKind::Path | PassageKind::Commit | PassageKind::PullRequest);
        if !is_an_outcome || outcomes.insert(logged.passage.text()) {
            passages.push(logged.passage.clone());
            places.push(PassagePlace { place: thread.place(logged.position), time: logged.time });
        }
    }
    (passages, places)
}

/// What is said of the session as a whole, less what it inherited from `sources`.
fn labels(known: &KnownSession, facts: &SessionFacts, sources: &[&ThreadPassages]) -> Vec<DocumentPassage> {
    let mut labels = Vec::new();
    // A title that is only the first prompt counts as that prompt.
    if let Some(title) = known.heading.title.as_ref().filter(|title| facts.given_titles().contains(title))
        && !sources.iter().any(|source| is_title_taken_from(title, source))
    {
        labels.push(passage(PassageKind::Title, title));
    }
    labels.extend(facts.branches.iter().map(|branch| passage(PassageKind::Branch, branch)));
    labels
}

/// A fork is named after its original, perhaps cut short and with a remark such as `(fork)` added.
fn is_title_taken_from(title: &str, source: &ThreadPassages) -> bool {
    let stem = match title.rsplit_once(" (") {
        Some((stem, remark)) if remark.ends_with(')') => stem,
        _ => title,
    };
    let stem = stem.trim_end_matches(['…', '.']);
    let first_prompt = source.passages.iter().find(|logged| logged.passage.kind == PassageKind::Prompt);
    source.facts.given_titles().iter().any(|given| given.starts_with(stem))
        || first_prompt.is_some_and(|logged| text::one_line(logged.passage.text()).starts_with(stem))
}
