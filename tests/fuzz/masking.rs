//! Any text through the search for secrets, the learning of them, and the masking.
//! Nothing may panic, and no input may unmask the password on the line before it.

#![no_main]

use cclog::jsonl::strings::stretches;
use cclog::secrets::{Known, Masker, Origin, find_secrets_from};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut known = Known::default();
    known.learn_path(text);
    for origin in [Origin::of_command(text), Origin::Secret, Origin::PasswordTable] {
        let secrets = find_secrets_from(text, origin);
        for secret in &secrets {
            assert!(!secret.value.is_empty());
            secret.is_alarming();
        }
        known.learn_secrets(secrets);
    }
    let mut masker = Masker::new(known);
    let masked = masker.mask(&format!("DB_PASSWORD=plum-4821\n{text}")).into_owned();
    assert!(!masked.starts_with("DB_PASSWORD=plum"));

    let middle = (text.len() / 2..).find(|&at| text.is_char_boundary(at)).expect("the end is a boundary");
    masker.mask_range(text, 0..middle);
    masker.mask_range(text, middle..text.len());
    assert!(stretches(text).map(|stretch| stretch.source.len()).sum::<usize>() <= text.len());
});
