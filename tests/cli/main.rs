//! The built binary, run as a user runs it, in a scratch home folder.

mod archive;
mod blame;
mod browse;
mod claude;
mod codex;
mod docs;
mod doctor;
mod find;
mod fixtures;
mod journal;
mod layers;
mod prompts_only;
mod reading;
mod repository;
mod resume;
mod roots;
mod search;
mod sessions;
mod sharing;
mod show;
mod skill;
mod support;
mod today;
mod usage;
mod why;
