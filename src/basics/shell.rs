//! Commands written out for the user to paste into their shell.

use std::path::Path;

use super::text;

/// A family of shells that quote words in the same way.
#[derive(Clone, Copy)]
pub enum Shell {
    Posix,
    PowerShell,
}

/// A program to start, and the surroundings to start it in.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub folder: Option<String>,
    pub variable: Option<Variable>,
    pub program: &'static str,
    /// The arguments of each run, in order. All but the last only prepare for it.
    pub runs: Vec<Vec<String>>,
}

/// A change to one environment variable. With no value, the variable is removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: &'static str,
    pub value: Option<String>,
}

impl Shell {
    /// The shell that people use on this system.
    pub const HOST: Shell = if cfg!(windows) { Shell::PowerShell } else { Shell::Posix };

    /// One line that carries out `launch`.
    pub fn launch(self, launch: &Launch) -> String {
        let folder = launch.folder.as_deref().map(|folder| self.change_folder(folder)).unwrap_or_default();
        let variable = launch.variable.as_ref().map(|variable| self.set(variable)).unwrap_or_default();
        let word = |argument: &String| {
            let is_plain = argument.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            format!(" {}", if is_plain { argument.clone() } else { self.quote(argument) })
        };
        let run = |arguments: &Vec<String>| {
            format!("{variable}{}{}", launch.program, String::from_iter(arguments.iter().map(word)))
        };
        folder + &Vec::from_iter(launch.runs.iter().map(run)).join("; ")
    }

    /// One line that copies `file` to `target`, without replacing a file that is there.
    pub fn copy(self, file: &str, target: &str) -> String {
        let folder = self.quote_folder_of(target);
        let (file, target) = (self.quote(file), self.quote(target));
        match self {
            Shell::Posix => format!("mkdir -p {folder} && cp -i {file} {target}"),
            // A client's cleanup goes by modification time, which Windows keeps on a copy.
            Shell::PowerShell => format!(
                "$null = [IO.Directory]::CreateDirectory({folder}); [IO.File]::Copy({file}, {target}); \
                 [IO.File]::SetLastWriteTime({target}, (Get-Date))"
            ),
        }
    }

    /// One line that copies `folder`, with all that is in it, into the folder that holds the file `neighbour`.
    pub fn copy_folder_beside(self, folder: &str, neighbour: &str) -> String {
        let (folder, target) = (self.quote(folder), self.quote_folder_of(neighbour));
        match self {
            Shell::Posix => format!("cp -Ri {folder} {target}"),
            Shell::PowerShell => format!("Copy-Item -Recurse -LiteralPath {folder} -Destination {target}"),
        }
    }

    fn quote_folder_of(self, file: &str) -> String {
        self.quote(&Path::new(file).parent().unwrap_or(Path::new(file)).to_string_lossy())
    }

    /// If the folder is gone the program still starts, after the shell has said so.
    fn change_folder(self, folder: &str) -> String {
        match self {
            Shell::Posix if folder.starts_with('-') => format!("cd -- {}; ", self.quote(folder)),
            Shell::Posix => format!("cd {}; ", self.quote(folder)),
            Shell::PowerShell => format!("cd -LiteralPath {}; ", self.quote(folder)),
        }
    }

    fn set(self, Variable { name, value }: &Variable) -> String {
        match (self, value) {
            (Shell::Posix, Some(value)) => format!("{name}={} ", self.quote(value)),
            (Shell::Posix, None) => format!("env -u {name} "),
            (Shell::PowerShell, Some(value)) => format!("$env:{name} = {}; ", self.quote(value)),
            (Shell::PowerShell, None) => format!("$env:{name} = $null; "),
        }
    }

    fn quote(self, word: &str) -> String {
        let word = text::clean(word).replace(['\n', '\t'], " ");
        if let Shell::Posix = self {
            return shlex::try_quote(&word).unwrap_or_default().into_owned();
        }
        let mut quoted = String::from("'");
        for c in word.chars() {
            quoted.push(c);
            // A quote is escaped by doubling it, and PowerShell ends a string at a curly one too.
            if "'‘’‚‛".contains(c) {
                quoted.push(c);
            }
        }
        quoted + "'"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launch(folder: &str, value: Option<&str>) -> Launch {
        let variable = Some(Variable { name: "LOGS", value: value.map(String::from) });
        Launch { folder: Some(folder.into()), variable, program: "client", runs: vec![vec!["8a0a".into()]] }
    }

    #[test]
    fn a_folder_name_stays_one_word_in_a_posix_shell() {
        let project = "/srv/it's $(here); `now`";
        let command = Shell::Posix.launch(&launch(project, Some("/logs/a b")));
        assert_eq!(shlex::split(&command).unwrap(), ["cd", &format!("{project};"), "LOGS=/logs/a b", "client", "8a0a"]);
    }

    #[test]
    fn powershell_doubles_every_kind_of_quote() {
        assert_eq!(
            Shell::PowerShell.launch(&launch(r"C:\経理 [新]\it's ’$x", None)),
            r"cd -LiteralPath 'C:\経理 [新]\it''s ’’$x'; $env:LOGS = $null; client 8a0a"
        );
    }
}
