//! The built binary, run as a user runs it, in a scratch home folder.

mod archive;
mod docs;
mod doctor;
mod fixtures;
mod layers;
mod reading;
mod roots;
mod search;
mod sessions;
mod show;
mod support;
mod usage;
mod why;
