//! Lists of words, and the words of an identifier.

use std::sync::OnceLock;

use foldhash::HashSet;

/// No word in any list is longer.
const LONGEST_WORD: usize = 24;

/// A set of lower-case words, written as one string with blanks between them.
pub struct WordList {
    source: &'static str,
    set: OnceLock<HashSet<&'static [u8]>>,
}

impl WordList {
    pub const fn new(source: &'static str) -> WordList {
        WordList { source, set: OnceLock::new() }
    }

    /// Letter case does not matter.
    pub fn has(&self, word: &str) -> bool {
        let mut buffer = [0; LONGEST_WORD];
        let Some(lower) = buffer.get_mut(..word.len()) else { return false };
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        self.set.get_or_init(|| self.source.split_whitespace().map(str::as_bytes).collect()).contains(&*lower)
    }
}

/// The words and numbers of an identifier: `getHTTPToken_v2` has `get`, `HTTP`, `Token`, `v` and `2`.
pub fn split(identifier: &str) -> impl Iterator<Item = &str> {
    let bytes = identifier.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        end = start + 1;
        while end < bytes.len() && !is_boundary(bytes, end) {
            end += 1;
        }
        Some(&identifier[start..end])
    })
}

/// Whether a word or a number ends before `bytes[at]`.
pub fn is_boundary(bytes: &[u8], at: usize) -> bool {
    if at == 0 || at == bytes.len() {
        return true;
    }
    match (bytes[at - 1], bytes[at]) {
        (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z') | (b'0'..=b'9', b'0'..=b'9') => false,
        (b'A'..=b'Z', b'A'..=b'Z') => bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase),
        _ => true,
    }
}

/// What stands where a secret could, and is none: types, states, variables and methods.
pub static NOT_A_VALUE: WordList = WordList::new(
    "null nil none undefined true false yes no on off ok n na nan void never unknown any object string str text bytes
     bool boolean number int integer varchar char option optional required nullable inherit default auto empty unset set
     missing hidden masked omitted removed todo tbd fixme here value val input data arg args param params result self
     this new old await async function lambda not the and see same from with use env file path name field prompt stdin
     read write enabled disabled valid invalid wrong incorrect correct expired ask hash hashed plain plaintext encrypted
     bcrypt scrypt argon argon2 argon2i argon2id pbkdf2 md5 sha1 sha256 sha512 sha-1 sha-256 sha-512 base32 base64
     base64url utf-8 utf-16 aes128 aes256 aes-256 aes-256-gcm hs256 rs256 es256 ed25519 oauth oauth2 jwt basic bearer
     scram-sha-256 secretstr secretstring securestring authentication login reset manager policy protected pass fail",
);

/// What the passwords of tests and manuals are made of.
pub static STOCK: WordList = WordList::new(
    "password passwd pass pwd pw passw rd secret secrets token key api apikey auth access refresh client jwt test tests
     testing example sample demo dummy fake mock stub foo bar baz qux abc xyz abcd abcdef def my some a the very super
     top new old other another wrong bad good valid invalid correct expired strong weak secure insecure plain hashed
     change changeme changeit me this in not real default admin administrator root user guest dev development local
     localhost staging prod production db database app postgres postgresql mysql mariadb mongo mongodb redis rabbitmq
     minio minioadmin elastic grafana keycloak wordpress docker ubuntu vagrant oracle hello world value string x oauth
     basic bearer session github gh sk ant openai anthropic id one two first second long short hunter",
);

/// Words that fill any page about software, so that masking each of them would ruin it.
pub static EVERYDAY: WordList = WordList::new(
    "administrator account action active address already always android another anything application available backend before branch
     browser builder button cache change changed client cluster command comment commit company complete config connect
     connection console container content context control correct create current custom customer debug delete deploy
     design developer different directory disable document domain driver editor enable engine enough environment error
     everything export external feature field filter folder format frontend general generic global handler header
     import incorrect install instance internal internet issue java javascript language library linux manager mandatory
     master member memory message method mobile module necessary needed network nothing number office online option
     output package parent platform please plugin private process product profile program project provider public python
     random reader record release remote report repository request resource response return review runner sandbox schema
     script search secure security server service setting settings shared simple something somewhere source special
     standard static status storage stream support system target temporary template terminal timeout unique unknown
     update upload username version window windows without worker workspace writer there blank unclear elsewhere similar
     identical present absent visible",
);
