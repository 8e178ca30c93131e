//! What a name says about the value that follows it.

use std::ops::Range;

use super::clues::Promise;
use super::syntax::{head, is_name_byte, leading, tail, trailing};
use super::value::is_noise;
use super::words::{self, WordList};

const LONGEST_NAME: usize = 64;

/// The name of a secret, with the text on both sides of it.
#[derive(Clone, Copy)]
pub struct Name<'t> {
    pub before: &'t str,
    pub text: &'t str,
    pub after: &'t str,
    pub promise: Promise,
}

/// A last word that makes a name describe a secret, and not hold it: `token_count`, `password_file`.
static DESCRIPTIONS: WordList = WordList::new(
    "id ids name names file files path dir url uri endpoint host port count length len size limit min max type kind
     format hash hashed digest sha checksum fingerprint ref arn version prefix suffix pattern regex field label header
     env var param expiry expires expiration ttl timeout at time date usage error message policy mode method provider
     store manager service handler helper index list map user username email stdin required enabled uuid",
);
/// A last word that only says which of several secrets it is: `DB_PASSWORD_PROD`.
static VARIANTS: WordList = WordList::new(
    "prod production dev development staging stg local live ci old new value plain base data admin root confirm
     confirmation key b64 base",
);
/// A word before `key` that makes it no secret: `sort_key`.
static HARMLESS_KEYS: WordList = WordList::new(
    "public pub publishable cache sort foreign unique partition row object idempotency dedupe dedup lookup index host
     lock issue translation",
);
/// The same for `token` and `pass`: `nextPageToken`, `bypass`.
static HARMLESS_TOKENS: WordList =
    WordList::new("page next continuation pagination cancel cancellation csrf xsrf by com sur first second");
/// A word before `key` that makes it a secret.
static KEY_USES: WordList = WordList::new(
    "api access secret private account encryption signing master license licence auth app application client service
     subscription admin shared deploy server consumer session hmac jwt crypto aes write ingest storage stream preshared",
);

impl<'t> Name<'t> {
    /// The name around `text[stem]`, which is a word such as `token`, if it is the name of a secret.
    pub fn around(text: &'t str, stem: Range<usize>, promise: Promise) -> Option<Name<'t>> {
        if !text[stem.clone()].is_ascii() {
            let uses = ["API", "API ", "API-", "アクセス", "秘密", "ライセンス", "認証"];
            let is_qualified = promise == Promise::Vague && uses.iter().any(|word| text[..stem.start].ends_with(word));
            return Some(Name::at(text, stem, if is_qualified { Promise::Token } else { promise }));
        }
        let stem =
            stem.start..stem.end + usize::from(promise == Promise::Password && text[stem.end..].starts_with("s:"));
        // `tokens` and `author` are other words.
        if !words::is_boundary(text.as_bytes(), stem.end) {
            return None;
        }
        let prefix = trailing(tail(&text[..stem.start], LONGEST_NAME), is_name_byte);
        let suffix = leading(head(&text[stem.end..], LONGEST_NAME), is_name_byte);
        // Encoded data spells a short word now and then.
        let is_in_data = text[stem.end + suffix.len()..].starts_with(['+', '/']);
        if is_in_data || prefix.len() == LONGEST_NAME || suffix.len() == LONGEST_NAME || is_noise(prefix, 16) {
            return None;
        }
        let name = Name::at(text, stem.start - prefix.len()..stem.end + suffix.len(), promise);
        let promise = with_suffix(name.promise_with_prefix(prefix, &text[stem])?, suffix)?;
        Some(Name { promise, ..name })
    }

    /// What is left of the promise of `stem` after `prefix`, or after the word before the name.
    fn promise_with_prefix(&self, prefix: &str, stem: &str) -> Option<Promise> {
        let earlier = if prefix.is_empty() { previous_word(self.before) } else { prefix };
        let qualifier = words::split(earlier).last().unwrap_or_default();
        match stem {
            "key" | "Key" | "KEY" if HARMLESS_KEYS.has(qualifier) => None,
            "key" | "Key" | "KEY" if KEY_USES.has(qualifier) => Some(Promise::Token),
            "token" | "Token" | "TOKEN" | "pass" | "Pass" | "PASS" if HARMLESS_TOKENS.has(qualifier) => None,
            // Alone, `PASS` is more often the result of a test.
            "PASS" if prefix.is_empty() && !self.after.starts_with('=') => Some(Promise::Vague),
            "AUTH" if !prefix.is_empty() => Some(Promise::Token),
            // `spin` has this stem by chance.
            "pin" if prefix.ends_with(|c: char| c.is_ascii_lowercase()) => None,
            _ => Some(self.promise),
        }
    }

    fn at(text: &'t str, span: Range<usize>, promise: Promise) -> Name<'t> {
        Name { before: &text[..span.start], after: &text[span.end..], text: &text[span], promise }
    }

    /// Whether it is only `key`, which maps and lists have for every entry.
    pub fn is_bare_key(&self) -> bool {
        self.promise == Promise::Vague && ["key", "keys", "キー"].iter().any(|word| self.is(word))
    }

    /// Whether it is spelt as environment variables are.
    pub fn is_upper_case(&self) -> bool {
        self.text.is_ascii() && !self.text.bytes().any(|byte| byte.is_ascii_lowercase())
    }

    pub fn is_flag(&self) -> bool {
        self.text.starts_with('-') && self.text != "-Pass"
    }

    /// Letter case does not matter, here and in `ends_with`.
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    /// Whether it can only mean a password. In a sentence, `secret` and `pass` have many other uses.
    pub fn is_surely_password(&self) -> bool {
        let has_other_uses =
            ["secret", "pass", "mnemonic", "psk", "pwd", "シークレット"].iter().any(|word| self.ends_with(word));
        self.promise == Promise::Password && !has_other_uses
    }

    pub fn ends_with(&self, word: &str) -> bool {
        tail(self.text, word.len()).eq_ignore_ascii_case(word)
    }
}

/// The `API` of `API key` or of `api.key`.
fn previous_word(before: &str) -> &str {
    let before = before.strip_suffix([' ', '.']).unwrap_or_default();
    trailing(tail(before, LONGEST_NAME), |byte| byte.is_ascii_alphabetic())
}

/// What is left of `promise` when the name goes on after its stem.
fn with_suffix(promise: Promise, suffix: &str) -> Option<Promise> {
    match words::split(suffix).last() {
        None => Some(promise),
        Some(last) if DESCRIPTIONS.has(last) => None,
        Some(last) if VARIANTS.has(last) || last.starts_with(|c: char| c.is_ascii_digit()) => Some(promise),
        Some(_) if promise == Promise::Pin => None,
        Some(_) if promise == Promise::Password => Some(Promise::Token),
        Some(_) => Some(Promise::Vague),
    }
}

/// Whether `name` is that of something that looks random and is public: an id, a checksum, a signature.
pub fn is_harmless(name: &str) -> bool {
    static PUBLIC: WordList = WordList::new(
        "id ids uuid guid uid oid sid sha hash digest checksum sum md integrity fingerprint thumbprint etag signature
         nonce cursor after before commit rev revision ref version encrypted ciphertext public pub pubkey publishable
         certificate cert rsa ed nistp dss image thumbnail slug trace request cid address challenge alphabet chars
         authority index identifier charset letters mappings file path dir branch tag build model region zone bucket hostname",
    );
    static HOLDERS: WordList = WordList::new("key token data content value");
    let words: Vec<&str> = words::split(name).filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())).collect();
    match words.as_slice() {
        [.., what, holder] if HOLDERS.has(holder) => {
            PUBLIC.has(what) || HARMLESS_KEYS.has(what) || HARMLESS_TOKENS.has(what)
        }
        [.., last] => PUBLIC.has(last),
        [] => false,
    }
}
