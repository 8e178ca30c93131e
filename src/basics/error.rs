//! The error that every layer returns.

use std::fmt::{self, Display};
use std::io;

/// The result of anything in cclog that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, for code that has to tell failures apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request makes no sense as it was typed.
    BadRequest,
    /// The request names something that does not exist.
    NotFound,
    /// A file does not hold what it should.
    BadFile,
    /// The system could not read or write a file, or start a program.
    System,
    /// git is missing, or refused a question.
    Git,
    /// Whoever asked no longer wants the answer.
    Cancelled,
}

/// A failure, with a message that says what happened and hints that say what to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub hints: Vec<String>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into(), hints: Vec::new() }
    }

    pub fn bad_request(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::BadRequest, message)
    }

    pub fn not_found(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::NotFound, message)
    }

    pub fn bad_file(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::BadFile, message)
    }

    /// `failed` says what could not be done, as in "could not read a.jsonl".
    pub fn system(failed: impl Display, cause: io::Error) -> Error {
        Error::new(ErrorKind::System, format!("{failed}: {cause}"))
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Error {
        self.hints.push(hint.into());
        self
    }

    /// Puts the flag or file that the error is about in front of its message.
    pub fn about(mut self, subject: impl Display) -> Error {
        self.message = format!("{subject}: {}", self.message);
        self
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
