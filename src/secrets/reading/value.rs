//! What a value looks like. The names of secrets fill ordinary code and prose, so a name alone proves nothing.

use super::randomness::{has_both_cases, has_pattern, is_hexadecimal, is_random, is_readable};
use super::syntax::{REACH, is_name_byte, is_unspaced, leading, strip_any};
use super::words::{self, GRAMMAR, NOT_A_VALUE, STOCK, WordList};

/// Whether `value` stands for a secret without being one: a variable, a blank to fill in, a type, a path.
pub fn is_placeholder(value: &str) -> bool {
    NOT_A_VALUE.has(value) || is_filler(value) || is_variable(value) || is_location(value) || is_version(value)
}

/// `your-key-here`, `ghp_xxxxxxxx`, `********`, `[redacted]` and their like.
fn is_filler(value: &str) -> bool {
    static FILLERS: WordList = WordList::new("redacted masked placeholder your xxxx todo");
    let is_blanked = value.chars().all(|c| !c.is_alphanumeric() || c == 'x' || c == 'X');
    let is_shortened = value.ends_with("...") || ["…", "***", "xxxxx", "XXXXX"].iter().any(|mark| value.contains(mark));
    let says_so =
        value.starts_with("your") || value.split(|c: char| !c.is_ascii_alphabetic()).any(|word| FILLERS.has(word));
    is_blanked || is_shortened || says_so
}

/// `$NAME`, `${name}`, `{{ name }}`, `%NAME%`, `<name>` and their like. `$x7Kq2` may be a password.
fn is_variable(value: &str) -> bool {
    const STARTS: [&str; 13] =
        ["$(", "#{", "%(", "%{", "<%", "<?", "\\$", "$env:", "@{", "&lt;", "&#x3C;", "!Ref", "!Sub"];
    if strip_any(value, &STARTS).is_some() || value.contains("${") || value.contains("{{") {
        return true;
    }
    let Some(rest) = value.strip_prefix(['$', '%', '<', '{', '[', '@', ':', '(', '*', '&']) else {
        return false;
    };
    if rest.bytes().all(is_name_byte) {
        let is_constant = rest.contains('_') && !has_both_cases(rest);
        return rest.len() <= 2 || is_constant || is_identifier(rest);
    }
    let is_bracketed = rest.ends_with(['>', '}', ']', '%']) && !is_generated(rest, 12);
    is_bracketed || is_expression(rest)
}

fn is_version(value: &str) -> bool {
    let (numbers, fewest_dots) = match value.strip_prefix('v') {
        Some(numbers) => (numbers, 1),
        None => (value, 2),
    };
    leading(numbers, |byte| byte.is_ascii_digit() || byte == b'.').matches('.').count() >= fewest_dots
}

/// A path or a URL says where a secret is kept.
fn is_location(value: &str) -> bool {
    static EXTENSIONS: WordList = WordList::new(
        "mod ex exs json yaml yml toml txt pem key crt p12 pfx env md go rs py js ts tsx jsx rb java sh html css jsonl lock com",
    );
    if value.contains("://") || value.starts_with("arn:") {
        return true;
    }
    if value.rsplit_once('.').is_some_and(|(_, ending)| EXTENSIONS.has(leading(ending, |byte| byte != b':'))) {
        return true;
    }
    let starts_as_path = strip_any(value, &["/", "./", "../", "~/", ".\\"]).is_some() || value.contains(":\\");
    let folders = value.split(['/', '\\']).filter(|folder| is_identifier(folder)).count();
    (starts_as_path && folders >= 3) || ((starts_as_path || folders >= 2) && !is_generated(value, 8))
}

/// Whether `value` is a name made of words, with at most a short number at its end: `new_password2`.
pub fn is_identifier(value: &str) -> bool {
    let name = value.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_letters = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    is_letters && value.len() - name.len() <= 1 && !is_generated(name, 8)
}

/// Whether `value`, which had no quotes, is code: a call, an index, a type or a chain of fields.
pub fn is_expression(value: &str) -> bool {
    let value = value.trim_start_matches(['&', '*', '!', '$', '@', '(', '[', ']', '{', '.']);
    let first = leading(value, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let Some(rest) = strip_any(&value[first.len()..], &["(", "[", "<", "{", ".", "::", "->", "?.", "!(", "!."]) else {
        return false;
    };
    let second = leading(rest, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_name = |name: &str| !name.starts_with(|c: char| c.is_ascii_digit()) && !is_generated(name, 6);
    let is_call = value[first.len()..].starts_with(['(', '[']);
    is_name(first) && (is_call || is_name(second)) && (!is_random(value) || value.len() < 12 || second.is_empty())
}

/// Whether `value` has marks that code and patterns are full of, and that few secrets have.
pub fn has_brackets(value: &str) -> bool {
    value.contains(['(', ')', '[', ']', '{', '}', ';', '\\'])
}

/// Whether `value` has at least `shortest` characters, and a machine seems to have drawn them.
pub fn is_generated(value: &str, shortest: usize) -> bool {
    let foreign_letters = if value.is_ascii() { 0 } else { value.matches(is_foreign_letter).count() };
    if (1..=value.len() / 8).contains(&foreign_letters) {
        return is_generated(&value.replace(is_foreign_letter, "x"), shortest);
    }
    if value.len() < shortest || !value.bytes().all(|byte| byte.is_ascii_graphic()) {
        return false;
    }
    if is_hexadecimal(value) {
        return true;
    }
    // Times and fingerprints are short groups between colons.
    if value.matches(':').count() >= 2 && value.split(':').all(|group| group.len() <= 13) {
        return false;
    }
    // A prefix such as `service_account_` must not outweigh the random part.
    let longest_part = value.split(['_', '-', '.', ':']).max_by_key(|part| part.len()).unwrap_or(value);
    if longest_part.len() >= 16 && is_hexadecimal(longest_part) {
        // With more words around it, it is the hash in the name of a cache or a build.
        return value.split(['_', '-', '.', ':']).filter(|part| !is_hexadecimal(part)).count() <= 2;
    }
    if longest_part.len() >= 16 && is_random(longest_part) {
        return true;
    }
    let has_digit = value.bytes().any(|byte| byte.is_ascii_digit());
    let has_letter = value.bytes().any(|byte| byte.is_ascii_alphabetic());
    // Short abbreviations are unreadable too, but they do not change case or turn to digits as often.
    let pieces = words::split(longest_part).count();
    if has_both_cases(longest_part) && pieces >= 4 && (is_random(value) || value.len() * 2 < pieces * 5) {
        return true;
    }
    has_letter && has_digit && words::split(value).count() >= 4 && is_random(value)
}

fn is_foreign_letter(character: char) -> bool {
    !character.is_ascii() && character.is_alphabetic()
}

/// Whether `value` is generated and unlike any hash, path or name, so that it needs little else to speak for it.
pub fn is_noise(value: &str, shortest: usize) -> bool {
    value.len() >= shortest
        && has_both_cases(value)
        && !value.contains(['_', '.', '/', ':'])
        && !has_brackets(value)
        && is_generated(value, shortest)
}

/// Whether `value` is like a password that a person made up to satisfy a rule: `plum-4821`, `Tsuki#88`.
pub fn is_made_up(value: &str) -> bool {
    if value.len() < 6 || value.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
        return false;
    }
    let has_letter = value.contains(char::is_alphabetic);
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let has_symbol = value.trim_end_matches(['!', '?']).contains(['!', '#', '$', '%', '&', '*', '@', '^']);
    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_quantity = unit.len() < value.len() && !has_symbol && words::split(unit).all(is_readable);
    has_letter
        && (has_digit || (has_symbol && !value.contains(is_unspaced)))
        && !is_quantity
        && !value.contains([' ', '/', '='])
}

/// Whether `value` can be taken for a password where no syntax says that it is one.
pub fn is_evident_password(value: &str) -> bool {
    let is_unlike_a_name = is_generated(value, 8) || (is_made_up(value) && !is_identifier(value));
    is_unlike_a_name && !has_brackets(value) && !is_placeholder(value) && !is_expression(value)
}

/// Whether `value` is so like a password, and so unlike a name in code, that a word such as `login` near it is enough:
/// `HarborMaple5731`, `plum4Orchard7gate`, `tsuki#88x`, but not `HmacSHA256`, `release-2026` or `v2Client`.
pub fn is_password_like(value: &str) -> bool {
    static TECHNICAL: WordList = WordList::new("16 32 64 86 128 256 384 512 1024 2048 4096 8601 3339 509 25519 404");
    if !(8..=40).contains(&value.len()) || !is_made_up(value) || value.contains([':', '`', '"', '\'', ',', '<', '>']) {
        return false;
    }
    let numbers: Vec<&str> = value.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).collect();
    let has_own_number = numbers.iter().any(|number| number.len() >= 2 && !TECHNICAL.has(number));
    let is_mixed = has_both_cases(value);
    let has_symbol = value.contains(['!', '#', '$', '@', '^']) || (is_mixed && value.contains(['%', '&', '*']));
    let is_marked = match (value.contains(['-', '_', '.']), numbers.as_slice()) {
        // `react@18.2` and `my-repo#123` point at something.
        (true, _) if value.contains(['@', '#']) && (!is_mixed || value.contains('.')) => false,
        (_, []) => has_symbol && value.len() >= 12 && is_random(value),
        _ if has_symbol => {
            is_mixed || !value.split_once(['@', '#']).is_some_and(|(_, place)| is_identifier(place) || is_number(place))
        }
        (false, _) if is_mixed => {
            has_own_number
                || (numbers.len() >= 2 && numbers.iter().all(|number| number.len() == 1))
                || (value.len() >= 12 && words::split(value).count() * 3 > value.len())
        }
        (false, [number]) => number.len() >= 4 && value.contains(char::is_lowercase) && !is_hexadecimal(value),
        (true, [_]) => is_mixed && has_own_number && !value.contains('.') && !value.starts_with("Test"),
        _ => false,
    };
    is_marked && !has_brackets(value) && !is_placeholder(value) && !is_expression(value)
}

pub fn is_number(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `value` is made of stock words and counting, as the secrets of tests and manuals are.
pub fn is_example(value: &str) -> bool {
    let is_stock = |word: &str| STOCK.has(word) || is_counting(word) || is_two_stock_words(word);
    if value.len() > REACH || value.contains('\n') || !value.is_ascii() {
        return false;
    }
    let lower_case = value.to_ascii_lowercase();
    let has_any = |words: &[&str]| words.iter().any(|word| lower_case.contains(word));
    if has_any(&["example", "dummy", "redacted", "s3cret", "s3cr3t", "passw0rd", "p@ssw"]) {
        return true;
    }
    if is_generated(value, 12) {
        // One run may be chance in a long key, but not two.
        return has_pattern(value) && (value.len() < 32 || has_pattern(&value[value.len() / 2..]));
    }
    has_any(&["test", "fake", "mock", "secret", "token", "password"])
        || has_pattern(value)
        || words::split(value).all(is_stock)
}

/// A lone digit, or a stretch of `1234567890`.
fn is_counting(number: &str) -> bool {
    "01234567890".contains(number)
}

fn is_two_stock_words(word: &str) -> bool {
    (2..word.len()).any(|middle| STOCK.has(&word[..middle]) && STOCK.has(&word[middle..]))
}

/// Whether `value` is words in lower case that make no sentence.
pub fn is_passphrase(value: &str) -> bool {
    let is_word = |word: &str| word.chars().all(char::is_lowercase) && !GRAMMAR.has(word);
    value.split(' ').all(is_word)
}

/// Whether `value` speaks of a secret: `Enter your password`, `DB_PASSWORD`, `hashedPassword`.
pub fn is_label(value: &str) -> bool {
    static SUBJECTS: WordList = WordList::new("password passwd passphrase pass pwd pw secret secrets token key");
    let is_short_and_made_up = value.split(' ').count() <= 4 && is_made_up(&value.replace(' ', ""));
    let is_sentence = value.contains(' ') && !is_passphrase(value) && !is_short_and_made_up;
    // `my-secret-pw` names a secret, but is also used as one.
    let is_slug = value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    let is_japanese_sentence = ["が", "を", "、", "。", "ください", "ます", "ません", "です", "する", "以上"]
        .iter()
        .any(|mark| value.contains(mark));
    is_sentence || is_japanese_sentence || (!is_slug && words::split(value).any(|word| SUBJECTS.has(word)))
}
