//! Passwords that commands take without naming them. A long flag such as `--password` is a name like any other.

use super::syntax::{
    REACH, argument, head, is_name_byte, leading, quoted, rest_of_line, skip_blanks, start_of_line, strip_any, tail,
};
use super::value::{is_evident_password, is_generated, is_placeholder};
use super::{Found, Kind};

/// How a flag's argument holds the password.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `-p secret` or `-psecret`
    Plain,
    /// Only `-psecret`. After a blank comes something else.
    Attached,
    /// `-u user:secret`, or `-U user%secret`
    AfterUser,
}

/// A flag that means a password after any of some words. Elsewhere `-p` is a port, a parent or a patch.
struct PasswordFlag {
    flag: &'static str,
    programs: &'static [&'static str],
    form: Form,
}

const WEB_CLIENTS: &[&str] = &["curl", "http", "https", "xh"];
const FLAGS: [PasswordFlag; 12] = [
    PasswordFlag { flag: "-k", programs: &["openssl"], form: Form::Plain },
    PasswordFlag {
        flag: "-p",
        programs: &["mysql", "mysqldump", "mysqladmin", "mariadb", "7z", "rar", "unrar"],
        form: Form::Attached,
    },
    PasswordFlag {
        flag: "-p",
        programs: &["login", "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "cqlsh", "cypher-shell"],
        form: Form::Plain,
    },
    PasswordFlag {
        flag: "-P",
        programs: &["sqlcmd", "bcp", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub"],
        form: Form::Plain,
    },
    PasswordFlag { flag: "-a", programs: &["redis-cli", "valkey-cli"], form: Form::Plain },
    PasswordFlag {
        flag: "-w",
        programs: &["ldapsearch", "ldapadd", "ldapmodify", "add-generic-password"],
        form: Form::Plain,
    },
    PasswordFlag { flag: "-b", programs: &["secret"], form: Form::Plain },
    PasswordFlag { flag: "-a", programs: WEB_CLIENTS, form: Form::AfterUser },
    PasswordFlag { flag: "-u", programs: WEB_CLIENTS, form: Form::AfterUser },
    PasswordFlag { flag: "-U", programs: &["curl", "smbclient", "rpcclient"], form: Form::AfterUser },
    PasswordFlag { flag: "-user", programs: WEB_CLIENTS, form: Form::AfterUser },
    PasswordFlag { flag: "-u", programs: &["lftp"], form: Form::AfterUser },
];

/// The password after the flag that starts at `at`, or after the blank there.
pub fn password_after_flag(text: &str, at: usize) -> Option<Found> {
    let rest = skip_blanks(&text[at..]);
    let command = command_before(&text[..at]);
    for PasswordFlag { flag, programs, form } in FLAGS {
        let Some(attached) = rest.strip_prefix(flag) else { continue };
        let value = argument(if form == Form::Attached { attached } else { skip_blanks(attached) });
        let Some(password) = password_in(value, form) else { continue };
        if password.len() < 3 || password.starts_with('-') || is_placeholder(password) {
            continue;
        }
        // `-path` and `-pretty` are flags of their own.
        let is_longer_flag =
            form == Form::Plain && !leading(head(attached, 1), |byte| byte.is_ascii_lowercase()).is_empty();
        let mut words = command.split(|c: char| !c.is_ascii() || !is_name_byte(c as u8));
        let is_known = !is_longer_flag && words.any(|word| programs.contains(&word));
        // Any program that is given a user and then something random is given a password.
        let follows_user =
            flag == "-p" && form == Form::Plain && command.contains(" -u ") && is_generated(password, 10);
        if is_known || follows_user {
            return Some(Found::of(Kind::Password, text, password));
        }
    }
    None
}

fn password_in(argument: &str, form: Form) -> Option<&str> {
    if form != Form::AfterUser {
        return Some(argument);
    }
    let (user, password) = argument.split_once([':', '%', ','])?;
    // Some services take their key as the user, with no password.
    Some(if password.len() < 3 && is_generated(user, 16) { user } else { password })
}

/// The command that `before` ends in. It goes on over lines that end in a mark of continuation or start with a flag.
fn command_before(before: &str) -> &str {
    let near = tail(before, 2 * REACH);
    for (at, mark) in near.rmatch_indices(['\n', '|', ';', '&']) {
        let (earlier, later) = (&near[..at], &near[at + 1..]);
        let goes_on = match mark {
            "\n" => {
                earlier.trim_end().ends_with(['\\', '`', '^'])
                    || later.trim().is_empty()
                    || later.trim_start().starts_with('-')
            }
            // Without a blank after it, the mark is part of a URL or of a header.
            _ => !later.starts_with(' '),
        };
        if !goes_on {
            return later;
        }
    }
    near
}

/// The password in `echo … | sudo -S` and its like. `at` is in the command that reads it.
pub fn piped_password(text: &str, at: usize) -> Option<Found> {
    let (writer, _) = start_of_line(&text[..at]).rsplit_once('|')?;
    let (_, arguments) = writer.rsplit_once("echo ").or_else(|| writer.rsplit_once("printf "))?;
    let printed = argument(strip_any(arguments, &["-n ", "'%s' "]).unwrap_or(arguments));
    let password = printed.split_once(':').map_or(printed, |(_, password)| password);
    literal_password(text, password)
}

/// The password in the string at `from`, as in `IDENTIFIED BY '…'`.
pub fn quoted_password(text: &str, from: usize) -> Option<Found> {
    let rest = skip_blanks(&text[from..]);
    let string = rest.strip_prefix("-String ").unwrap_or(rest);
    if string.starts_with(['"', '\'']) { literal_password(text, quoted(string)?) } else { None }
}

/// The password that ends the command at `from`, as in `htpasswd -b FILE USER …` and `net user USER …`.
pub fn password_after_account(text: &str, from: usize) -> Option<Found> {
    let arguments = rest_of_line(text[from..].strip_prefix(' ')?).split(' ');
    let arguments = arguments.take_while(|word| strip_any(word, &["&&", "|", ">", "/add"]).is_none());
    let (index, last) = arguments.enumerate().last()?;
    let password = argument(last);
    if index > 0 && is_evident_password(password) { literal_password(text, password) } else { None }
}

fn literal_password(text: &str, password: &str) -> Option<Found> {
    if password.len() < 3 || is_placeholder(password) { None } else { Some(Found::of(Kind::Password, text, password)) }
}
