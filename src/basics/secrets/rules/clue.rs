//! One pass over a text for the words and marks that a secret may follow. Each is handed to its rule.

use std::ops::Range;
use std::sync::LazyLock;

use super::name::{Name, Promise};
use super::word_search::WordSearch;
use super::{Found, assignment, command, nearby, private_key, table, url};

/// What a word may be the sign of.
#[derive(Clone, Copy)]
enum Clue {
    /// It is the heart of a name, as `token` is of `GITHUB_TOKEN_CI`.
    Name(Promise),
    /// The same, but too short to search for without the character after it.
    ShortName(Promise),
    /// A heading over settings that are secrets whatever their names.
    Section,
    PrivateKey,
    Url,
    /// The `@tcp(` of `user:password@tcp(host)`.
    DataSource,
    Cookie,
    /// A short flag, which means a password to some programs.
    Flag,
    /// `-b`, which means cookies to curl.
    CookieFlag,
    /// A call or a command that takes a user, and then a password.
    Login,
    /// A command whose last argument is an account's password.
    Account,
    /// A command that reads a password from a pipe.
    Pipe,
    /// A keyword that a password follows in quotes.
    Keyword,
}

/// Of two that start alike, the longer comes first.
const CLUES: &[(&str, Clue)] = &[
    ("password", Clue::Name(Promise::Password)),
    ("passwort", Clue::Name(Promise::Password)),
    ("passwd", Clue::Name(Promise::Password)),
    ("passphrase", Clue::Name(Promise::Password)),
    ("passcode", Clue::Name(Promise::Password)),
    ("pass", Clue::Name(Promise::Password)),
    ("pwd", Clue::Name(Promise::Password)),
    ("psk", Clue::Name(Promise::Password)),
    ("secrets:", Clue::Section),
    ("secret", Clue::Name(Promise::Password)),
    ("kind: secret", Clue::Section),
    ("mnemonic", Clue::Name(Promise::Password)),
    ("pw:", Clue::ShortName(Promise::Password)),
    ("pw=", Clue::ShortName(Promise::Password)),
    ("pw ", Clue::ShortName(Promise::Password)),
    ("pw\"", Clue::ShortName(Promise::Password)),
    ("pwは", Clue::ShortName(Promise::Password)),
    ("パスワード", Clue::Name(Promise::Password)),
    ("パスフレーズ", Clue::Name(Promise::Password)),
    ("パスコード", Clue::Name(Promise::Password)),
    ("パス", Clue::Name(Promise::Vague)),
    ("contraseña", Clue::Name(Promise::Password)),
    ("비밀번호", Clue::Name(Promise::Password)),
    ("密码", Clue::Name(Promise::Password)),
    ("ﾊﾟｽﾜｰﾄﾞ", Clue::Name(Promise::Password)),
    ("シークレット", Clue::Name(Promise::Password)),
    ("合言葉", Clue::Name(Promise::Password)),
    ("暗証番号", Clue::Name(Promise::Password)),
    ("pin", Clue::Name(Promise::Pin)),
    ("token", Clue::Name(Promise::Token)),
    ("bearer", Clue::Name(Promise::Token)),
    ("authorization", Clue::Name(Promise::Token)),
    ("credentials", Clue::Name(Promise::Token)),
    ("credential", Clue::Name(Promise::Token)),
    ("creds", Clue::Name(Promise::Token)),
    ("トークン", Clue::Name(Promise::Token)),
    ("認証", Clue::Name(Promise::Vague)),
    ("キー", Clue::Name(Promise::Vague)),
    ("鍵", Clue::Name(Promise::Vague)),
    ("key-----", Clue::PrivateKey),
    ("key block-----", Clue::PrivateKey),
    ("private-lines:", Clue::PrivateKey),
    ("keys", Clue::Name(Promise::Vague)),
    ("key", Clue::Name(Promise::Vague)),
    ("auth", Clue::Name(Promise::Vague)),
    ("recovery code", Clue::Name(Promise::Token)),
    ("backup code", Clue::Name(Promise::Token)),
    ("salt", Clue::Name(Promise::Vague)),
    ("_pat", Clue::Name(Promise::Vague)),
    ("sig=", Clue::ShortName(Promise::Vague)),
    ("-signature=", Clue::ShortName(Promise::Vague)),
    ("cookie", Clue::Cookie),
    ("://", Clue::Url),
    ("@tcp(", Clue::DataSource),
    ("@unix(", Clue::DataSource),
    (" -p", Clue::Flag),
    (" -u", Clue::Flag),
    (" -a ", Clue::Flag),
    (" -w ", Clue::Flag),
    (" -b ", Clue::CookieFlag),
    (" -k ", Clue::Flag),
    ("-user ", Clue::Flag),
    ("login", Clue::Login),
    ("log in", Clue::Login),
    ("ログイン", Clue::Login),
    ("getconnection", Clue::Login),
    ("htpasswd", Clue::Account),
    ("net user", Clue::Account),
    ("add_user", Clue::Account),
    ("-stdin", Clue::Pipe),
    ("sudo -s", Clue::Pipe),
    ("chpasswd", Clue::Pipe),
    ("identified by", Clue::Keyword),
    ("securestring", Clue::Keyword),
];

pub fn find(text: &str) -> Vec<Found> {
    static SEARCH: LazyLock<WordSearch<Clue>> = LazyLock::new(|| WordSearch::new(CLUES));
    let mut pass = Pass { text, found: Vec::new(), rows: 0..0 };
    let mut from = 0;
    while let Some((hit, clue)) = SEARCH.find(text, from) {
        from = hit.end;
        if let Some(secret) = pass.follow(clue, hit) {
            from = from.max(secret.span.end);
            pass.found.push(secret);
        }
    }
    pass.found
}

/// The state of the pass over one text.
struct Pass<'t> {
    text: &'t str,
    found: Vec<Found>,
    /// The rows of the last column of secrets. A name among them is no heading.
    rows: Range<usize>,
}

impl Pass<'_> {
    fn follow(&mut self, clue: Clue, hit: Range<usize>) -> Option<Found> {
        let text = self.text;
        match clue {
            Clue::Name(promise) => self.named_value(hit, promise),
            Clue::Section => {
                if !self.rows.contains(&hit.start) {
                    self.note_rows(table::settings_under(text, hit.end));
                }
                None
            }
            Clue::ShortName(promise) => {
                let (last_character, _) = text[hit.clone()].char_indices().last()?;
                self.named_value(hit.start..hit.start + last_character, promise)
            }
            Clue::PrivateKey => private_key::around(text, hit),
            Clue::Url => url::secret(text, hit.end),
            Clue::DataSource => url::data_source_password(text, hit.start),
            Clue::Cookie => url::cookies(text, hit.end).or_else(|| self.named_value(hit, Promise::Vague)),
            Clue::CookieFlag => {
                url::cookies(text, hit.end - 1).or_else(|| command::password_after_flag(text, hit.start))
            }
            Clue::Flag => command::password_after_flag(text, hit.start),
            Clue::Login => nearby::password_after_user(text, hit.end),
            Clue::Account => command::password_after_account(text, hit.end),
            Clue::Pipe => command::piped_password(text, hit.start),
            Clue::Keyword => command::quoted_password(text, hit.end),
        }
    }

    fn named_value(&mut self, stem: Range<usize>, promise: Promise) -> Option<Found> {
        let name = Name::around(self.text, stem.clone(), promise)?;
        let following = assignment::value_of(&name).or_else(|| nearby::value_after(&name));
        if let Some(value) = following.or_else(|| nearby::value_before(&name)) {
            let mut found = Found::of(name.promise.kind(), self.text, value);
            found.span.end = assignment::true_end(self.text, found.span.clone());
            return Some(found);
        }
        if !self.rows.contains(&stem.start) {
            self.note_rows(table::column_under(self.text, &name));
        }
        if name.before.ends_with("| gh ") {
            return command::piped_password(self.text, stem.start);
        }
        let takes_user_and_password =
            ["auth", "credential", "credentials", "creds", "認証"].iter().any(|word| name.ends_with(word));
        if takes_user_and_password { nearby::password_after_user(self.text, stem.end) } else { None }
    }

    fn note_rows(&mut self, secrets: Vec<Found>) {
        if let [first, .., last] = secrets.as_slice() {
            self.rows = first.span.start..last.span.end;
        }
        self.found.extend(secrets);
    }
}
