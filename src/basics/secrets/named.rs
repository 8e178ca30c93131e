//! Secrets that are known only by their name: `password = …`, `--token …`, `パスワードは …`.
//!
//! The same shapes fill ordinary code, so each value is judged too.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Found, Kind};
use crate::basics::text::pattern;

const PASSWORDS: &str =
    "(?i-u:password|passwd|passphrase|_pwd|;pwd|_pass|secret)|パスワード|パスフレーズ|暗証番号|シークレット";
const KEYS: &str = "(?i-u:token|api[_ -]?key|(?:access|private|account|encryption|signing|master|license|auth|app)[_-]?key|credentials?|_auth)\
                    |トークン|APIキー|アクセスキー|秘密鍵";

static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r#"(?x)
        (?: (?<password>{PASSWORDS}) | {keys} ) (?i-u: [_-]?(?:access_)?key(?:_base)? | _?[0-9] | _prod | _value )?
        (?<link>
            (?: \\?["'`] \]? | \*\* )? [\ \t]* (?: :\ *(?:str|string|String|&str)\ *= | := | => | [:=：＝] ) (?:\*\*\ )? [\ \t\u3000]*
          | > | [\ \u3000]* [はがを] [、\ \u3000]* | \ is:?\ + | \ +
        )
        (?: " (?<double> (?:[^"\\\n]|\\.)+ ) " | \\" (?<escaped> [^"\\\n]+ ) \\" | ' (?<single> (?:[^'\n]|'')+ ) ' | [`「『] (?<marked> [^`」』\n]+ ) [`」』]
          | (?<bare> [!-~&&[^"'`<]]+ ) )"#,
        keys = KEYS.replace("[_ -]", r"[_\ -]"),
    ))
});

/// Something that looks made up, a few marks after the word: `define('DB_PASSWORD', '…')`, `value: …` on the next line.
static NEARBY: LazyLock<Regex> = LazyLock::new(|| {
    let marks = r"[[:punct:][:space:]\u3000-\u303f\uff01-\uff5e→]";
    pattern(&format!(
        r#"(?:{PASSWORDS}|IDENTIFIED BY|sshpass -p)(?:[A-Z][a-z]+)?(?:[(（][^)）\n]{{1,8}}[)）])?{marks}{{1,24}}?(?:value{marks}{{1,6}}?|b["'])?([A-Za-z0-9][!#-&*+\--9=?-Z^_a-z~]{{7,}})"#
    ))
});

pub fn find(text: &str) -> impl Iterator<Item = Found> {
    let nearby =
        NEARBY.captures_iter(text).filter_map(|groups| groups.get(1)).filter(|value| looks_made_up(value.as_str()));
    assigned(text).chain(nearby.map(|value| Found { kind: Kind::Password, span: value.range() }))
}

/// Both letter cases with digits between them, in no path or assignment. Few words are like that.
fn looks_made_up(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes()[1..].iter().any(test);
    let has_inner_digit = value.trim_matches(|c: char| c.is_ascii_digit()).contains(|c: char| c.is_ascii_digit());
    has_inner_digit
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && !value.contains(['/', '.', '_', '='])
}

fn assigned(text: &str) -> impl Iterator<Item = Found> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let groups = NAMED.captures_at(text, from)?;
            let found = judge(text, &groups);
            // A rejected value may hold the next name, as in `secret: password=…`.
            from = found.as_ref().map_or(groups.name("link")?.end(), |found| found.span.end);
            if found.is_some() {
                return found;
            }
        }
    })
}

fn judge(text: &str, groups: &Captures) -> Option<Found> {
    let link = groups.name("link")?;
    let quoted = ["double", "escaped", "single", "marked"].iter().find_map(|name| groups.name(name));
    let matched = quoted.or(groups.name("bare"))?;
    let value = if quoted.is_some() {
        matched.as_str()
    } else {
        matched.as_str().trim_end_matches([',', ';', '.', ')', '}', '\\'])
    };
    let before_name =
        text[..link.start()].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    let name = &text[before_name.len()..link.start()];
    let after = &text[matched.end()..];
    let is_password = groups.name("password").is_some();

    let setting = match link.as_str().trim() {
        "" if name.starts_with("--") => Setting::Config,
        ">" if before_name.ends_with('<') && after.starts_with("</") => Setting::Config,
        "" | ">" => return None,
        "is" | "is:" | "は" | "が" | "を" | "は、" => Setting::Prose {
            is_stated: ["です", "だよ", "に変更", "に設定"].iter().any(|end| after.trim_start().starts_with(end)),
        },
        _ if quoted.is_some() => Setting::Config,
        _ if link.as_str() == "=" && !matched.as_str().ends_with([',', ')']) => Setting::Config,
        ":" | "："
            if matched.len() == value.len() && after.chars().next().is_none_or(|c| c == '\n' || !c.is_ascii()) =>
        {
            Setting::Config
        }
        _ => Setting::Code,
    };
    let is_secret = !is_placeholder(value)
        && (quoted.is_some() || !is_expression(value))
        && match setting {
            Setting::Config if is_password => value.len() >= 3,
            Setting::Prose { is_stated } if is_password => value.len() >= 4 && (is_stated || is_random(value, 6)),
            Setting::Code if is_password => is_random(value, 6),
            _ => is_random(value, 10) || (value.len() >= 24 && value.bytes().all(|b| b.is_ascii_alphanumeric())),
        };
    let kind = if is_password { Kind::Password } else { Kind::Token };
    is_secret.then(|| Found { kind, span: matched.start()..matched.start() + value.len() })
}

#[derive(Clone, Copy)]
enum Setting {
    /// The value is a literal: it is quoted, or in a `.env` line, a YAML line or a flag.
    Config,
    /// The value may be the name of a variable.
    Code,
    /// The value may be any word, unless the sentence ends on it.
    Prose { is_stated: bool },
}

/// Has a digit, as few words and names do.
pub fn is_random(value: &str, shortest: usize) -> bool {
    value.len() >= shortest && value.bytes().all(|b| b.is_ascii_graphic()) && value.bytes().any(|b| b.is_ascii_digit())
}

/// Stands for a secret without being one.
pub fn is_placeholder(value: &str) -> bool {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x) ^(?: \$\{ | \$\( | \$[A-Za-z_][A-Za-z_:]*[0-9]?$ | \{\{ | \{[A-Za-z_.]*\} | \#\{ | <[^>]*>$ | %[A-Za-z_]+%?$ | [^A-Za-z0-9]*$ )
            | (?i-u: redacted | ^your[_\ -] | ^x{3,}$ | \.\.\.$
                | ^(?:null|nil|none|undefined|true|false|yes|no|required|optional|string|str|bool|boolean|number|int|any|bytes|text|inherit)$
                | ^[a-z_\ .:-]*(?:password|secret|token|key)s?[a-z_\ .:-]*$ )",
        )
    });
    PLACEHOLDER.is_match(value) && !is_weak_password(value)
}

/// `supersecret` and `my-secret-pw` name a secret, but are also used as one.
fn is_weak_password(value: &str) -> bool {
    let is_plain = value.bytes().all(|b| b.is_ascii_lowercase() || b == b'-') && value.len() > "passwords".len();
    is_plain && !value.starts_with("your") && !value.starts_with("xxx") && !value.contains("redacted")
}

/// A call, an index, a type or a chain of fields.
fn is_expression(value: &str) -> bool {
    static EXPRESSION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?-u)^(?:[=>{\[(]|[&*!]?[A-Za-z_][A-Za-z_]*[0-9]{0,3}(?:(?:\.|::|->|\?\.)[A-Za-z_]+[0-9]{0,3})*(?:[(\[]|(?:\.|::|->)[A-Za-z_]+[0-9]{0,3}[!?]?$))",
        )
    });
    EXPRESSION.is_match(value)
}
