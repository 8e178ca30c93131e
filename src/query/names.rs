//! How a response points at a session, or at a line of one. In JSON each is one string.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use super::{Field, Maskable};
use crate::store::{FileKey, Place, Session, SessionKey, Store};

/// A session's full id.
#[derive(Clone, Debug, PartialEq)]
pub struct SessionName {
    pub key: SessionKey,
    pub id: String,
}

/// What the user gives to `show` to get to a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub place: Place,
    text: String,
}

impl SessionName {
    pub fn of(session: &Session) -> SessionName {
        SessionName { key: session.key, id: session.id.clone() }
    }
}

impl Reference {
    pub fn to(store: &Store, place: Place) -> Reference {
        Reference { place, text: store.reference(place) }
    }

    pub fn to_line(store: &Store, file: FileKey, line: u64) -> Reference {
        Reference::to(store, Place { file, line: Some(line) })
    }

    /// A reference to all of a session, which is its short id.
    pub fn to_session(session: &Session) -> Reference {
        Reference { place: Place { file: session.first_file().key, line: None }, text: session.short_id.clone() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl Display for Reference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.text)
    }
}

impl Serialize for SessionName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.id)
    }
}

impl Serialize for Reference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl Maskable for SessionName {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        visit(Field::Session(self.key));
    }
}

impl Maskable for Reference {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        visit(Field::Session(self.place.file.session));
        // Only a reference to a named file holds a path, and so perhaps a user's name.
        if self.text.contains(['/', '\\']) {
            visit(Field::Text(&mut self.text));
        }
    }
}
