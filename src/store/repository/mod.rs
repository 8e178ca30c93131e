//! Which repository a folder or a session belongs to.
//!
//! A log records only a working directory. That may be the top of a checkout, a subfolder or a worktree, and it may
//! be gone by now or lie on another machine. A repository is known by the folder of its main checkout, and three
//! sources lead there. The first that has an answer wins:
//!
//! 1. The disk: the `.git` at or above the folder (`disk`).
//! 2. The logs: the remote that a session names (`remote`), and the folders that other sessions worked in.
//! 3. The path: the places where clients and people keep worktrees.
//!
//! There are two questions. [`Repositories`] sorts many sessions into their repositories, for the commands that
//! group, name or select by one. [`Checkouts`] starts from one repository on this disk and says how sure it is that
//! a folder holds the same code, for the commands that trace a file. Only there does a second clone count as the same.

mod checkouts;
mod disk;
mod grouping;
mod remote;

pub use checkouts::{Checkout, Checkouts, Kinship};
pub use disk::DiskRepository;
pub use grouping::Repositories;
pub use remote::Remote;
