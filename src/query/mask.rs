//! The one place where responses are masked.

use std::ops::Deref;

use super::{Field, Maskable};
use crate::basics::error::Result;
use crate::basics::secrets::Redactor;
use crate::store::{Run, SessionSet, Store};

/// Whether secrets and personal details are to be hidden.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Masking {
    Off,
    On,
}

/// A response that has been through [`mask`]. Views and serialisers take nothing else, so no command can forget it.
pub struct Masked<T> {
    response: T,
    summary: Option<String>,
}

impl<T> Masked<T> {
    /// A sentence that counts what was masked, if anything was.
    pub fn summary(&self) -> Option<&str> {
        self.summary.as_deref()
    }
}

impl<T> Deref for Masked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.response
    }
}

/// Makes `response`, which a query of `store` gave, ready to be shown.
pub fn mask<T: Maskable>(store: &Store, run: &Run, mut response: T, masking: Masking) -> Result<Masked<T>> {
    if masking == Masking::Off {
        return Ok(Masked { response, summary: None });
    }
    let redactor = Redactor::new(true);
    let mut sessions = SessionSet::new();
    response.each_field(&mut |field| {
        if let Field::Session(session) = field {
            sessions.insert(session);
        }
    });
    for session in sessions {
        run.stop_if_cancelled()?;
        redactor.learn(store.heading(run, &store[session]).project.as_deref().unwrap_or_default());
        redactor.learn(&store[session].first_file().path().to_string_lossy());
    }
    // A password that is known by its name in one place may stand bare in another, so a first pass only looks.
    response.each_field(&mut |field| {
        if let Field::Text(text) = field {
            redactor.apply(text);
        }
    });
    redactor.remember_secrets();
    response.each_field(&mut |field| match field {
        Field::Text(text) => *text = redactor.apply(text).into_owned(),
        Field::Excerpt(excerpt) => excerpt.mask_with(|text, window| redactor.apply_to_window(text, window)),
        Field::Session(_) => {}
    });
    Ok(Masked { response, summary: redactor.summary() })
}
