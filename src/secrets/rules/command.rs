//! Secrets that a command is given without a name: after a flag of its own, or as a value for a store of secrets.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::clues::ARGUMENTS;
use super::syntax::{REACH, after, argument, bare, head, is_quote, offset_of, quoted, start_of_line, strip_any, tail};
use super::value::{is_example, is_generated, is_password_like, is_placeholder};
use super::words::{self, EVERYDAY, GRAMMAR, WordList};
use super::{Found, SecretKind, name, url};

/// The ways in which each program takes a password.
static WAYS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    words::rows(ARGUMENTS)
        .flat_map(|[programs, ways]| programs.split(' ').map(move |program| (program, ways)))
        .collect()
});
static STORES: WordList = WordList::new(
    "secret secrets secretsmanager vault keyvault keyring keychain parameter pass env config kv variable variables credentials",
);
static STORING: WordList = WordList::new("set put add create insert store update write patch edit");
static VALUE_FLAGS: WordList = WordList::new("b body value string data literal plaintext");

/// Whether the name at `text[stem]` stands as `secret` does in `gh secret set`. It is a quick test before [`read`].
pub fn may_name_a_store(text: &str, stem: Range<usize>) -> bool {
    let is_store = strip_any(&text[stem.start..], &["secret", "Secret", "pass ", "passwd "]).is_some();
    is_store && text[stem.end..].starts_with([' ', 's', '-', ':']) && text[..stem.start].ends_with([' ', '-', '"'])
}

/// Adds the secrets of the command that has a clue at `at`, and gives where the command ends.
pub fn read(text: &str, at: usize, found: &mut Vec<Found>) -> usize {
    let line = start_of_line(&text[..at]);
    let start = at - line.len() + line.rfind(['|', ';', '&']).map_or(0, |mark| mark + 1);
    let earlier: Vec<&str> = text[start..at].split(|c: char| c.is_whitespace() || is_quote(c)).collect();
    let arguments = arguments(&text[at..]);
    let mut add = |value: &str| {
        if value.len() >= 3 && !value.starts_with('-') && !is_placeholder(value) {
            found.push(Found::of(SecretKind::Password, text, value));
        }
    };
    for ways in arguments.iter().filter_map(|word| WAYS.get(word)) {
        ways.split(", ").flat_map(|way| taken_in_way(text, way, &arguments)).for_each(&mut add);
    }
    let has_part = |list: &WordList| {
        let words = earlier.iter().rev().take(3).chain(arguments.iter().take(4));
        words
            .filter(|word| !word.contains(['/', '.', '_', ' ']))
            .flat_map(|word| words::split(word))
            .any(|part| list.has(part))
    };
    let is_store = has_part(&STORING) && has_part(&STORES) && !arguments.iter().any(|word| GRAMMAR.has(word));
    if is_store {
        stored_values(&arguments).into_iter().for_each(&mut add);
    }
    let is_reader = |word: &&str| word.ends_with("-stdin") || word.ends_with("passwd") || *word == "-S";
    if is_store || arguments.iter().any(is_reader) {
        piped_values(&text[..start]).into_iter().for_each(&mut add);
    }
    // curl takes cookies after `-b`.
    let cookie_flags = arguments.iter().filter(|word| **word == "-b");
    found.extend(cookie_flags.filter_map(|flag| url::cookies(text, offset_of(text, flag) + flag.len())));
    arguments.last().map_or(at, |last| offset_of(text, last))
}

/// The words of the command that `text` starts with, without their quotes. It goes on after a mark of continuation.
fn arguments(text: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    let mut rest = head(text, 4 * REACH);
    loop {
        let next = rest.trim_start_matches(|c: char| c.is_whitespace() || "\\`^".contains(c));
        let gap = &rest[..rest.len() - next.len()];
        let next = if gap.contains('\n') { next.strip_prefix("+ ").unwrap_or(next).trim_start() } else { next };
        let is_new_line = gap.contains('\n') && !gap.contains(['\\', '`', '^']) && !next.starts_with('-');
        let word = quoted(next).unwrap_or_else(|| bare(next).trim_end_matches(';'));
        if is_new_line || next.starts_with(['|', '&', ';']) || (word.is_empty() && !next.starts_with(is_quote)) {
            return arguments;
        }
        arguments.push(word);
        rest = after(rest, word);
        if next.starts_with(is_quote) {
            rest = rest.strip_prefix(is_quote).unwrap_or(rest);
        }
    }
}

/// The passwords that `arguments` hold in one way of `arguments.txt`, such as `-u user:@@`.
fn taken_in_way<'t>(text: &str, way: &str, arguments: &[&'t str]) -> Vec<&'t str> {
    let flag = way.split([' ', '@']).next().unwrap_or(way).trim_end_matches("NAME");
    let mut passwords = Vec::new();
    for (index, word) in arguments.iter().enumerate() {
        let Some(attached) = word.strip_prefix(flag) else { continue };
        let next = arguments.get(index + 1).copied().unwrap_or_default();
        let value = match attached {
            _ if way.contains("NAME") && next.starts_with('/') => continue,
            _ if way.contains("NAME") => next,
            // `-p'…'` has its value attached. `-p shop` asks for the password, and names a database.
            "" if way.contains(' ') || after(text, word).starts_with(is_quote) => next,
            // `-path` and `-pretty` are flags of their own.
            _ if way.contains(' ') && attached.starts_with(char::is_lowercase) => continue,
            _ => attached.trim_start_matches('='),
        };
        match value.split_once([':', '%', ',']) {
            _ if !way.contains("user:@@") => passwords.push(value),
            // Some services take their key as the user, with no password.
            Some((user, password)) if password.len() < 3 && is_generated(user, 16) => passwords.push(user),
            Some((_, password)) => passwords.push(password),
            None => {}
        }
    }
    passwords
}

/// The values among the arguments of a command that stores a secret. Its other arguments are names and places.
fn stored_values<'t>(arguments: &[&'t str]) -> Vec<&'t str> {
    let mut values = Vec::new();
    for pair in arguments.windows(2) {
        let (label, value) =
            pair[1].rsplit_once('=').filter(|(_, value)| !value.is_empty()).unwrap_or((pair[0], pair[1]));
        let is_value_flag =
            label.starts_with('-') && words::split(label).last().is_some_and(|last| VALUE_FLAGS.has(last));
        let is_given = (is_value_flag || label == "<<<") && !value.contains(['{', '=']);
        let looks_secret = (is_generated(value, 12) || is_password_like(value)) && !value.contains(['{', '"']);
        let is_named = label.starts_with(char::is_uppercase)
            && !label.contains(char::is_lowercase)
            && value.len() >= 8
            && !EVERYDAY.has(value)
            && !is_example(value);
        if is_given
            || (is_named && !name::is_harmless(label) && value.contains(char::is_lowercase))
            || (looks_secret && !name::is_harmless(label))
        {
            values.push(value);
        }
    }
    values
}

/// The passwords that `before`, which ends where a command starts, pipes into it: `echo … |`. Each line has one.
fn piped_values(before: &str) -> Vec<&str> {
    let Some(writer) = before.strip_suffix('|') else { return Vec::new() };
    let mut piped = Vec::from_iter(printed_lines(writer).or_else(|| printed_word(writer)));
    // All the commands of a group print into the pipe: `(echo old; echo new) |`.
    let line = start_of_line(writer).trim_end();
    let in_brackets = line.strip_suffix(')').and_then(|line| line.rsplit_once('('));
    if let Some((_, group)) = in_brackets.or_else(|| line.strip_suffix('}')?.rsplit_once("{ ")) {
        piped.extend(group.split([';', '&']).rev().skip(1).filter_map(printed_word));
    }
    let without_user = |line| match str::split_once(line, ':') {
        Some((_, password)) if !line.contains("://") => password,
        _ => line,
    };
    piped.into_iter().flat_map(str::lines).map(without_user).collect()
}

/// The string that `writer` ends by printing. It may hold line breaks, or follow a format that does: `printf '…\n'`.
fn printed_lines(writer: &str) -> Option<&str> {
    const PRINTERS: [&str; 6] = ["printf", "echo -e", "echo -ne", "echo -en", "%s\n'", "%s\n\""];
    let writer = tail(writer, REACH).trim_end();
    let quote = writer.chars().last().filter(|&last| is_quote(last))?;
    let (printer, string) = writer.strip_suffix(quote)?.rsplit_once(quote)?;
    PRINTERS.iter().any(|name| printer.trim_end().ends_with(name)).then_some(string)
}

/// The one argument that the last line of `writer` prints.
fn printed_word(writer: &str) -> Option<&str> {
    let writer = start_of_line(writer);
    let printed = ["echo ", "printf ", "Write-Output "].iter().find_map(|program| writer.rsplit_once(program));
    let mut rest = printed.map_or(writer.trim_start(), |(_, rest)| rest);
    rest = strip_any(rest, &["-n ", "-e ", "'%s' ", "\"%s\" ", "%s "]).unwrap_or(rest);
    // PowerShell pipes a string by itself.
    Some(argument(rest).trim_end_matches(')')).filter(|_| printed.is_some() || rest.starts_with(is_quote))
}
