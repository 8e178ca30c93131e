//! The history of a path: all that the logs say about one file, in order, and the versions that follow from it.
//!
//! No log holds a file's versions as such. It holds edits, which say what changed, and sightings, which show some
//! or all of the file at one moment. Between the two, a person, a formatter or git can change the file unseen.
//! So a version is worked out, and comes with what speaks against it:
//!
//! 1. [`FileLogs`] scans the sessions for some files, and gives each file's [`FileEvent`]s in order of time.
//! 2. [`FileLogs::replay`] goes through those. A whole copy sets the text, and an edit is made again on it. Where the
//!    logs lack the text, git's is taken, but only if the edits fit it. An edit that fits nothing leaves the
//!    file unknown until the next whole copy. Nothing is ever padded, or matched loosely to make it fit.
//! 3. Each [`FileVersion`] lists what may have changed the file since it was last seen whole.
//!
//! `recover` picks one version, and `diff` adds up those of one session. `why` and `blame` need no text, only the
//! lines that each edit changed, and so take the same edits as [`LoggedEdit`]s.
//!
//! | File | Job |
//! |---|---|
//! | `scan`, `origin`, `edits` | Finding the calls that are about some files |
//! | `local`, `identity`, `lines`, `named_path` | Telling the file, in any checkout, from its namesakes |
//! | `event`, `logs` | Those calls as each file's events |
//! | `text`, `committed` | Making an edit again, and git's copies to make it on |
//! | `version`, `replay` | The versions and their doubts |
//! | `net_change` | What one session changed in all |

mod committed;
mod edits;
mod event;
mod identity;
pub mod lines;
mod local;
mod logs;
mod named_path;
mod net_change;
mod origin;
mod replay;
mod scan;
mod text;
mod version;

pub use committed::GitFiles;
pub use edits::LoggedEdit;
pub use event::FileEvent;
pub use identity::{Identification, IdentifiedEdit};
pub use local::{SourceFile, Tracked};
pub use logs::FileLogs;
pub use named_path::NamedPath;
pub use net_change::NetChange;
pub use origin::LogOrigin;
pub use scan::WantedFiles;
pub use version::{DoubtKind, FileState, FileVersion, VersionCause, VersionDoubt};
