//! The strings of a record.
