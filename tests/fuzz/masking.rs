//! Any text through the masking.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    cclog::basics::secrets::find_secrets(text);
});
