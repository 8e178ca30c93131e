//! Paths from a log, which may be another system's, and paths that the user typed.

use std::path::{Path, PathBuf};

use crate::basics::text;

/// A path that compares as its own system would: a Windows one ignores letter case and slash
/// direction, on any host.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PathKey(String);

impl PathKey {
    pub fn new(path: &str) -> PathKey {
        let key = normal(path);
        PathKey(if is_windows(&key) { key.to_lowercase() } else { key })
    }

    pub fn of(path: &Path) -> PathKey {
        PathKey::new(&path.to_string_lossy())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// Whether this is `folder` or lies below it.
    pub fn is_within(&self, folder: &PathKey) -> bool {
        let rest = self.0.strip_prefix(folder.0.trim_end_matches('/'));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Whether it lies in one of the usual folders for temporary files, or starts with a variable that names one.
    pub fn is_temporary(&self) -> bool {
        let path = self.as_str().to_lowercase() + "/";
        let folders = ["/tmp/", "/private/tmp/", "/var/tmp/", "/var/folders/", "/private/var/folders/"];
        let variables = ["$tmp", "${tmp", "$temp", "$env:temp"];
        folders.iter().chain(&variables).any(|start| path.starts_with(start)) || path.contains("/appdata/local/temp/")
    }

    /// What precedes `tail`, if the path ends with those whole components.
    pub fn strip_tail(&self, tail: &PathKey) -> Option<PathKey> {
        let tail = if is_windows(&self.0) { tail.0.to_lowercase() } else { tail.0.clone() };
        let rest = self.0.strip_suffix(&tail)?;
        let folder = if rest.is_empty() { rest } else { rest.strip_suffix('/')? };
        Some(PathKey(folder.to_owned()))
    }
}

/// `path` with forward slashes and without `.` and `..`, in its own letter case.
pub fn normal(path: &str) -> String {
    let path = text::nfc(path.strip_prefix(r"\\?\").unwrap_or(path));
    let slashed = path.replace('\\', "/");
    let mut parts: Vec<&str> = Vec::new();
    for part in slashed.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let lead = &slashed[..(slashed.len() - slashed.trim_start_matches('/').len()).min(2)];
    format!("{lead}{}", parts.join("/"))
}

/// Whether `path` starts with a drive letter or names a network share.
pub fn is_windows(path: &str) -> bool {
    let is_bare_drive = matches!(path.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
    let is_on_a_drive = matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    is_bare_drive || is_on_a_drive || path.starts_with("//") || path.starts_with(r"\\")
}

/// Whether `path` is absolute on the system that it comes from.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || is_windows(path)
}

/// The path that `name` means in `folder`. An empty `folder` leaves it as it is.
pub fn joined(folder: &str, name: &str) -> String {
    match name.as_bytes() {
        // Git Bash calls `C:\` `/c/`.
        [b'/', drive, b'/', ..] if drive.is_ascii_alphabetic() && is_windows(folder) => {
            format!("{}:{}", char::from(drive.to_ascii_uppercase()), &name[2..])
        }
        _ if folder.is_empty() || is_absolute(name) => name.to_owned(),
        _ => format!("{}/{}", folder.trim_end_matches(['/', '\\']), name.strip_prefix("./").unwrap_or(name)),
    }
}

/// A path from a log as one that may be looked at on this disk. A network share is none: looking at it would use
/// the network, and one that is not there can take half a minute to say so.
pub fn local(path: &str) -> Option<&Path> {
    Some(Path::new(path)).filter(|local| local.is_absolute() && !PathKey::new(path).0.starts_with("//"))
}

/// The last name in `path`, in its own spelling.
pub fn last_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or(path)
}

/// A spelling in which part of a path matches whatever its letter case and slashes.
pub fn folded(path: &str) -> String {
    text::nfc(path).replace('\\', "/").to_lowercase()
}

/// `path` without `folder`, in its own spelling; all of it if it lies elsewhere.
pub fn relative_to<'a>(path: &'a str, folder: Option<&str>) -> &'a str {
    if let Some(folder) = folder
        && let Some((start, rest)) = path.split_at_checked(folder.len())
        && PathKey::new(start) == PathKey::new(folder)
    {
        return rest.strip_prefix(['/', '\\']).unwrap_or(path);
    }
    path
}

/// Whether `path` has the extension `wanted`, in any letter case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The client takes `%USERPROFILE%` for home, where `dirs` asks Windows for the account's folder.
pub fn home() -> Option<PathBuf> {
    let profile = std::env::var_os("USERPROFILE").filter(|profile| cfg!(windows) && !profile.is_empty());
    profile.map(PathBuf::from).or_else(dirs::home_dir)
}

/// Expands a leading `~` or `%USERPROFILE%`, which Windows shells and quoted values leave alone.
pub fn expand(typed: &Path) -> PathBuf {
    let mut components = typed.components();
    let first = components.next().map(|first| first.as_os_str()).unwrap_or_default();
    let starts_at_home = first == "~" || first.eq_ignore_ascii_case("%USERPROFILE%");
    match home() {
        Some(home) if starts_at_home => home.components().chain(components).collect(),
        _ => typed.to_owned(),
    }
}

/// Absolute, with links followed where the path exists.
pub fn resolve(path: &Path) -> PathBuf {
    dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// The ways in which a log may have recorded a folder that the user typed.
pub fn spellings(typed: &str) -> Vec<PathKey> {
    let path = expand(Path::new(typed));
    let as_typed = if is_absolute(typed) {
        PathKey::new(typed)
    } else {
        PathKey::of(&std::path::absolute(&path).unwrap_or_default())
    };
    vec![as_typed, PathKey::of(&resolve(&path))]
}

/// The name under which an archive keeps another version of `path`. Number 0 is `path` itself.
pub fn numbered(path: &Path, number: u32) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    if number > 0 {
        name.push(format!(".{number}"));
    }
    name.into()
}

/// The number that [`numbered`] put at the end of `path`, if there is one.
pub fn number_of(path: &Path) -> Option<u32> {
    path.extension()?.to_str()?.parse().ok()
}

/// `path` without the number that [`numbered`] adds.
pub fn unnumbered(path: &Path) -> PathBuf {
    if number_of(path).is_some() { path.with_extension("") } else { path.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_ignore_case_and_slashes() {
        assert_eq!(PathKey::new(r"C:\Users\Demo\経理\"), PathKey::new("c:/users/demo/x/../経理"));
        assert_eq!(PathKey::new(r"\\?\C:\a"), PathKey::new("C:/A"));
        assert_eq!(PathKey::new(r"\\Server\Share"), PathKey::new("//server/share"));
        assert_ne!(PathKey::new("/srv/App"), PathKey::new("/srv/app"));
    }

    #[test]
    fn only_whole_components_match() {
        let file = PathKey::new(r"C:\shop\src\Bill.ts");
        assert_eq!(file.strip_tail(&PathKey::new("SRC/bill.ts")), Some(PathKey::new(r"C:\shop")));
        assert_eq!(file.strip_tail(&PathKey::new("ill.ts")), None);
        assert!(file.is_within(&PathKey::new("c:/shop")));
        assert!(!PathKey::new("/app-old").is_within(&PathKey::new("/app")));
        assert!(PathKey::new("/app").is_within(&PathKey::new("/")));
    }

    #[test]
    fn relative_paths_keep_their_spelling() {
        assert_eq!(relative_to(r"c:\shop\src\Bill.ts", Some(r"C:\shop")), r"src\Bill.ts");
        assert_eq!(relative_to("/shop-old/a", Some("/shop")), "/shop-old/a");
    }
}
