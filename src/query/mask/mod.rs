//! The one place where responses are masked.

mod excerpt;
mod maskable;
mod secret_search;

use std::collections::BTreeSet;
use std::ops::Deref;

pub use excerpt::Excerpt;
pub(crate) use maskable::maskable;
pub use maskable::{Field, Maskable};
pub(super) use secret_search::{SecretSearch, SecretSighting};

use crate::agent::Next;
use crate::basics::error::{Error, Result};
use crate::basics::{path, text};
use crate::model::Event;
use crate::secrets::{self, Known, Masker, Origin, Secret, Tally};
use crate::store::{LogFile, Notice, Run, SessionSet, Store};

/// Whether secrets and personal details are to be hidden.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Masking {
    Off,
    On,
    /// For an agent on this machine, to which a path or a branch with the user's name masked would be no use.
    SparingUserNames,
}

impl Masking {
    /// A warning or an error as it may be shown. It quotes no session, but its paths may name the user.
    pub fn of_message(self, message: &str) -> String {
        if self == Masking::Off {
            return message.to_owned();
        }
        let mut known = known_of_this_machine();
        message.split_whitespace().for_each(|word| known.learn_path(word));
        Masker::new(known).mask(message).into_owned()
    }

    /// The same for the notices of a run.
    pub fn of_notices(self, mut notices: Vec<Notice>) -> Vec<Notice> {
        for notice in &mut notices {
            let (Notice::Warning(message) | Notice::Failure(Error { message, .. })) = notice;
            *message = self.of_message(message);
        }
        notices
    }
}

fn known_of_this_machine() -> Known {
    let mut known = Known::default();
    known.learn_path(&path::home().unwrap_or_default().to_string_lossy());
    known
}

/// A response that has been through [`mask`]. Views and serialisers take nothing else, so no command can forget it.
pub struct Masked<T> {
    response: T,
    tally: Tally,
}

impl<T> Masked<T> {
    /// How much was masked.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }
}

impl<T> Deref for Masked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.response
    }
}

/// Makes `response`, which a query of `store` gave, ready to be shown.
///
/// A secret that is recognised in one place may stand bare in another. So every session whose words the response
/// holds is first read whole, with the tool results that the response leaves out. That also makes it safe for a
/// query to cut a text: what is left of a secret at the cut is known by the whole one.
pub fn mask<T: Maskable>(store: &Store, run: &Run, mut response: T, masking: Masking) -> Result<Masked<T>> {
    if masking == Masking::Off {
        return Ok(Masked { response, tally: Tally::default() });
    }
    let mut known = known_of_this_machine();
    let mut sessions = SessionSet::new();
    response.each_field(&mut |field| match field {
        Field::Session(session) => {
            sessions.insert(session);
        }
        // Some texts are from no session, such as the message of a commit.
        Field::Text(text) => known.learn_secrets(secrets::find_secrets(text)),
        Field::FileContent { path, text } => {
            known.learn_secrets(secrets::find_secrets_from(text, Origin::of_path(path)))
        }
        Field::Excerpt(_) => {}
    });
    let scanned = store.scan(run, &Vec::from_iter(sessions), |file| read_private_details(store, run, file))?;
    Ok(masked(response, known, scanned.into_iter().map(|scanned| scanned.value).collect(), masking))
}

/// The same as [`mask`], for a query that has itself given every event of the response's sessions to a [`DetailSearch`].
pub(super) fn mask_knowing<T: Maskable>(response: T, details: Vec<PrivateDetails>, masking: Masking) -> Masked<T> {
    match masking {
        Masking::Off => Masked { response, tally: Tally::default() },
        _ => masked(response, known_of_this_machine(), details, masking),
    }
}

fn masked<T: Maskable>(mut response: T, mut known: Known, details: Vec<PrivateDetails>, masking: Masking) -> Masked<T> {
    for PrivateDetails { secrets, paths } in details {
        known.learn_secrets(secrets);
        paths.iter().for_each(|path| known.learn_path(path));
    }
    let mut masker = Masker::new(known);
    masker.spares_user_names = masking == Masking::SparingUserNames;
    response.each_field(&mut |field| match field {
        // Cleaning joins the pieces of a secret that control characters had parted.
        Field::Text(text) => *text = masker.mask(&text::clean(text)).into_owned(),
        Field::FileContent { text, .. } => *text = masker.mask(text).into_owned(),
        Field::Excerpt(excerpt) => excerpt.mask_with(|text, window| masker.mask_range(text, window).into_owned()),
        Field::Session(_) => {}
    });
    Masked { response, tally: masker.tally }
}

/// What one transcript has to hide.
pub(super) struct PrivateDetails {
    secrets: Vec<Secret>,
    /// Its own path and its working directories, which hold user names.
    paths: BTreeSet<String>,
}

/// The private details of one transcript so far. Give it every event, in order.
pub(super) struct DetailSearch {
    secrets: SecretSearch,
    paths: BTreeSet<String>,
}

impl DetailSearch {
    pub fn new(store: &Store, file: &LogFile) -> DetailSearch {
        let paths = BTreeSet::from([file.path().to_string_lossy().into_owned()]);
        DetailSearch { secrets: SecretSearch::new(store, file), paths }
    }

    pub fn see(&mut self, event: &dyn Event) {
        self.secrets.see(event);
        if let Some(folder) = event.cwd().filter(|folder| !self.paths.contains(&**folder)) {
            self.paths.insert(folder.into_owned());
        }
    }

    pub fn finish(self, run: &Run) -> PrivateDetails {
        PrivateDetails { secrets: self.secrets.finish_for_masking(run), paths: self.paths }
    }
}

fn read_private_details(store: &Store, run: &Run, file: &LogFile) -> PrivateDetails {
    let mut search = DetailSearch::new(store, file);
    store.read(run, file, |event| {
        search.see(event);
        Next::EveryLine
    });
    search.finish(run)
}
