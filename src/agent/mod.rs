//! All that belongs to one coding agent.

pub mod claude;
