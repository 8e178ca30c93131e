//! Secrets that are known by their shape.

use std::sync::LazyLock;

use regex::Regex;

use super::{Found, Kind, merged, named};
use crate::basics::text::pattern;

/// Each has a literal start, which keeps the search fast.
const VENDOR_KEYS: [&str; 24] = [
    r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}",
    r"sk-[A-Za-z0-9]{32,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    r"whsec_[A-Za-z0-9+/=]{24,}",
    r"gh[pousr]_[A-Za-z0-9]{30,}",
    r"github_pat_\w{30,}",
    r"glpat-[\w-]{20,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"AIza[\w-]{35}",
    r"ya29\.[\w.-]{30,}",
    r"GOCSPX-[\w-]{20,}",
    r"xox[abeprs]-[A-Za-z0-9-]{10,}",
    r"xapp-\d-[A-Za-z0-9-]{10,}",
    r"npm_[A-Za-z0-9]{36}",
    r"pypi-AgE[\w-]{40,}",
    r"hf_[A-Za-z0-9]{30,}",
    r"gsk_[A-Za-z0-9]{40,}",
    r"xai-[A-Za-z0-9]{40,}",
    r"SG\.[\w-]{16,}\.[\w-]{30,}",
    r"do[opr]_v1_[a-f0-9]{64}",
    r"shp(?:at|ss|ca)_[a-f0-9]{32}",
    r"lin_api_[A-Za-z0-9]{30,}",
    r"dckr_pat_[\w-]{20,}",
    r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
];

/// The first group that took part is the secret; with none, the whole match is.
static RULES: LazyLock<Vec<(Kind, Regex)>> = LazyLock::new(|| {
    let (begin, end) =
        (r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----", r"-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----");
    // Between the lines of a key may stand line numbers, diff signs, quotes or an escaped newline.
    let (gap, base64) = (r#"(?:\\[rn]|[\s\d→|>"',+-])*"#, r"[A-Za-z0-9+/=]");
    let header = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*";
    let lines = format!("(?:{gap}{header})*(?:{gap}{base64}{{16,}})+");
    vec![
        (Kind::PrivateKey, pattern(&format!("{begin}{lines}(?:(?:{gap}{base64}+){{0,2}}{gap}{end})?"))),
        (Kind::PrivateKey, pattern(&format!("(?:{base64}{{40,}}{gap})+{base64}*{gap}{end}"))),
        (Kind::ApiKey, pattern(&format!("(?-u:{})", VENDOR_KEYS.join("|")))),
        (Kind::Token, pattern(r"(?-u)eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}")),
        (Kind::Token, pattern(r"(?-u)(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})")),
        (Kind::Token, pattern(r"(?i-u)bearer +([\w.~+/-]{16,}=*)")),
        (
            Kind::Token,
            pattern(
                r#"(?i-u)authorization\\?["']? *[:=] *\\?["']?(?:(?:basic|bearer|token|bot) +([\w.~+/-]{6,}=*)|([\w~+/-]{20,}=*))"#,
            ),
        ),
        (Kind::Token, pattern(r#"(?i-u:cookie): *[A-Za-z0-9_.-]+=([^\s"';]{8,}(?:; *[A-Za-z0-9_.-]+=[^\s"';]+)*)"#)),
        (
            Kind::UrlPassword,
            pattern(r#"://[^\s:/@"'<>]*:([^\s/"'<>]+|[0-9]*[^\s/"'<>@0-9$\{][^\s"'<>@]*)@[A-Za-z0-9\[]"#),
        ),
        (Kind::UrlPassword, pattern(r#":([^\s:"'<>]+)@(?:tcp|unix)\("#)),
        // In a `.env` line the value is all that follows, whatever it looks like.
        (Kind::Password, pattern(r#"(?:PASSWORD|PASSWD|SECRET|_PASS|_PWD)=([^\s"'`$\\=][^\s"`\\]*[^\s"'`\\,;)])"#)),
        (Kind::Password, pattern(r#"curl [^\n]*?(?:-u|--user) +["']?[^\s:"']+:([^\s"']+)"#)),
        (Kind::Password, pattern(r#"mysql(?:dump|admin)? [^\n|;&]*? -p["']?([^\s"']{4,})"#)),
    ]
});

/// In order of position. E-mail addresses and user names are not secrets.
pub fn find_secrets(text: &str) -> Vec<Found> {
    let mut found: Vec<Found> = named::find(text).collect();
    for (kind, rule) in RULES.iter().filter(|(_, rule)| rule.is_match(text)) {
        for groups in rule.captures_iter(text) {
            let secret = groups.iter().skip(1).flatten().next().unwrap_or(groups.get_match());
            let is_real = match kind {
                Kind::PrivateKey => true,
                Kind::ApiKey => starts_a_word(&text[..secret.start()]),
                _ => !named::is_placeholder(secret.as_str()),
            };
            found.extend(is_real.then(|| Found { kind: *kind, span: secret.range() }));
        }
    }
    merged(found)
}

/// `sk-` also ends `task-`. An escape such as `\n` or `%3D` does not continue a word.
fn starts_a_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', _] | [.., b'%', _, _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}
