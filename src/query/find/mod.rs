//! `find`
