//! Masking and exports.
