//! The commands that resume a session, quoted for the user's shell.

use std::path::Path;

use crate::basics::text;

#[derive(Clone, Copy)]
pub enum Shell {
    Posix,
    PowerShell,
}

/// What the client must be told about its config folder.
#[derive(Clone, Copy)]
pub enum ConfigDir<'p> {
    Default,
    /// The default is wanted, but the environment points elsewhere.
    Unset,
    Set(&'p Path),
}

impl Shell {
    pub const HOST: Shell = if cfg!(windows) { Shell::PowerShell } else { Shell::Posix };

    pub fn resume(self, id: &str, project: Option<&str>, config_dir: ConfigDir) -> String {
        let cd = project.map(|project| match self {
            Shell::Posix => {
                format!("cd {}{} && ", if project.starts_with('-') { "-- " } else { "" }, self.quote(project))
            }
            Shell::PowerShell => format!("cd -LiteralPath {} -ErrorAction Stop; ", self.quote(project)),
        });
        let variable = match (self, config_dir) {
            (_, ConfigDir::Default) => String::new(),
            (Shell::Posix, ConfigDir::Unset) => "env -u CLAUDE_CONFIG_DIR ".into(),
            (Shell::Posix, ConfigDir::Set(root)) => format!("CLAUDE_CONFIG_DIR={} ", self.quote_path(root)),
            (Shell::PowerShell, ConfigDir::Unset) => "$env:CLAUDE_CONFIG_DIR = $null; ".into(),
            (Shell::PowerShell, ConfigDir::Set(root)) => {
                format!("$env:CLAUDE_CONFIG_DIR = {}; ", self.quote_path(root))
            }
        };
        let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        format!(
            "{}{variable}claude --resume {}",
            cd.unwrap_or_default(),
            if is_plain { id.into() } else { self.quote(id) }
        )
    }

    /// Copies `file` to `target`, without replacing a file that is there.
    pub fn copy(self, file: &Path, target: &Path) -> String {
        let [file, folder, target] =
            [file, target.parent().unwrap_or(target), target].map(|path| self.quote_path(path));
        match self {
            Shell::Posix => format!("mkdir -p {folder} && cp -i {file} {target}"),
            // The cleanup goes by modification time, which Windows keeps on a copy.
            Shell::PowerShell => format!(
                "$null = [IO.Directory]::CreateDirectory({folder}); [IO.File]::Copy({file}, {target}); \
                 [IO.File]::SetLastWriteTime({target}, (Get-Date))"
            ),
        }
    }

    fn quote_path(self, path: &Path) -> String {
        self.quote(&path.to_string_lossy())
    }

    fn quote(self, word: &str) -> String {
        let word = text::clean(word).replace(['\n', '\t'], " ");
        match self {
            Shell::Posix => shlex::try_quote(&word).unwrap_or_default().into_owned(),
            // PowerShell ends a string at a curly quote too.
            Shell::PowerShell => {
                let doubled =
                    word.chars().flat_map(|c| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 }));
                format!("'{}'", doubled.collect::<String>())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_name_stays_one_word_in_a_posix_shell() {
        let project = "/srv/it's $(here); `now`";
        let command = Shell::Posix.resume("8a0a", Some(project), ConfigDir::Set(Path::new("/logs/a b")));
        let words = ["cd", project, "&&", "CLAUDE_CONFIG_DIR=/logs/a b", "claude", "--resume", "8a0a"];
        assert_eq!(shlex::split(&command).unwrap(), words);
    }

    #[test]
    fn powershell_doubles_every_kind_of_quote() {
        assert_eq!(
            Shell::PowerShell.resume("8a0a", Some(r"C:\経理 [新]\it's ’$x"), ConfigDir::Unset),
            r"cd -LiteralPath 'C:\経理 [新]\it''s ’’$x' -ErrorAction Stop; $env:CLAUDE_CONFIG_DIR = $null; claude --resume 8a0a"
        );
    }
}
