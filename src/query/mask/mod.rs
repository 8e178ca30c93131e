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
use crate::secrets::{self, Known, Masker, Origin, Secret, Tally};
use crate::store::{LogFile, Notice, Run, Scanned, SessionKey, SessionSet, Store};

/// Whether secrets and personal details are to be hidden.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Masking {
    Off,
    On,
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
    learn_from_sessions(store, run, &Vec::from_iter(sessions), &mut known)?;

    let mut masker = Masker::new(known);
    response.each_field(&mut |field| match field {
        // Cleaning joins the pieces of a secret that control characters had parted.
        Field::Text(text) => *text = masker.mask(&text::clean(text)).into_owned(),
        Field::FileContent { text, .. } => *text = masker.mask(text).into_owned(),
        Field::Excerpt(excerpt) => excerpt.mask_with(|text, window| masker.mask_range(text, window).into_owned()),
        Field::Session(_) => {}
    });
    Ok(Masked { response, tally: masker.tally })
}

/// What one transcript has to hide.
struct PrivateDetails {
    secrets: Vec<Secret>,
    /// The working directories, which hold user names.
    folders: BTreeSet<String>,
}

fn learn_from_sessions(store: &Store, run: &Run, sessions: &[SessionKey], known: &mut Known) -> Result<()> {
    for Scanned { file, value } in store.scan(run, sessions, |file| read_private_details(store, run, file))? {
        known.learn_secrets(value.secrets);
        known.learn_path(&file.path().to_string_lossy());
        for folder in &value.folders {
            known.learn_path(folder);
        }
    }
    Ok(())
}

fn read_private_details(store: &Store, run: &Run, file: &LogFile) -> PrivateDetails {
    let mut search = SecretSearch::new(store, file);
    let mut folders = BTreeSet::new();
    store.read(run, file, |event| {
        search.see(event);
        if let Some(folder) = event.cwd().filter(|folder| !folders.contains(&**folder)) {
            folders.insert(folder.into_owned());
        }
        Next::EveryLine
    });
    PrivateDetails { secrets: search.finish_for_masking(run), folders }
}
