//! What a shell command tells git to do.

use super::invocation::PREAMBLE;
use super::script::{self, Step};
use crate::basics::path::{self, PathKey};
use crate::model::FastMap;

/// git's own options that are followed by a value.
const OPTIONS_WITH_VALUE: [&str; 4] = ["-C", "-c", "--git-dir", "--work-tree"];
/// Programs that only work out the path of a folder that is there already.
const PATH_FINDERS: [&str; 7] = ["git", "pwd", "dirname", "realpath", "readlink", "cygpath", "wslpath"];

/// One step of a script that tells git to commit.
#[derive(Debug, Default)]
pub struct Intent {
    /// The first line of the message, if the step spells it out.
    pub subject: Option<String>,
    pub is_quiet: bool,
    pub is_amendment: bool,
    /// Whether it makes earlier commits anew, as a rebase does.
    pub is_replay: bool,
    /// Whether it runs in a loop.
    pub is_repeated: bool,
    /// Whether it runs in a repository that the script set up for an experiment.
    pub is_throwaway: bool,
    /// Whether the script goes on after it has failed, so that the status of the whole says nothing about it.
    pub is_status_hidden: bool,
    /// The git commands, such as `push`, that follow it before the next commit.
    pub followed_by: Vec<String>,
}

/// What the steps so far have set up.
#[derive(Default)]
struct Surroundings {
    variables: FastMap<String, String>,
    /// Where the script has gone. It is empty while it has gone nowhere.
    folder: String,
    has_made_a_repository: bool,
    is_in_a_loop: bool,
}

/// The steps of `command` that commit, in order.
pub fn intents(command: &str) -> Vec<Intent> {
    let mut surroundings = Surroundings::default();
    let mut intents = Vec::new();
    for step in script::steps(command) {
        match surroundings.skip_preamble(&step.words) {
            [program, .., folder] if matches!(program.as_str(), "cd" | "pushd" | "Set-Location") => {
                surroundings.folder = surroundings.folder_after_going_to(folder);
            }
            [keyword, ..] if matches!(keyword.as_str(), "for" | "while" | "foreach" | "done") => {
                surroundings.is_in_a_loop = keyword != "done";
            }
            [program, arguments @ ..] if is_git(program) => surroundings.see_git(arguments, &step, &mut intents),
            _ => {}
        }
    }
    intents
}

fn is_git(program: &str) -> bool {
    matches!(program.rsplit(['/', '\\']).next(), Some("git" | "git.exe"))
}

impl Surroundings {
    /// The words from the program's name on. The variables that are set before it are remembered.
    fn skip_preamble<'w>(&mut self, mut words: &'w [String]) -> &'w [String] {
        while let [first, rest @ ..] = words {
            if let Some((name, value)) = first.split_once('=') {
                self.variables.insert(name.to_owned(), value.to_owned());
            } else if !PREAMBLE.contains(&first.as_str()) {
                break;
            }
            words = rest;
        }
        words
    }

    /// The value of `word`, if it is just a variable that the script has set, or else `word` itself.
    fn value_of<'a>(&'a self, word: &'a str) -> &'a str {
        let name = word.strip_prefix('$').map(|name| name.trim_matches(['{', '}']));
        name.and_then(|name| self.variables.get(name)).map_or(word, String::as_str)
    }

    /// A step into a subfolder changes nothing that matters here.
    fn folder_after_going_to(&self, target: &str) -> String {
        let target = self.value_of(target);
        let leaves = path::is_absolute(target) || target.starts_with(['$', '~', '-']);
        if leaves { target.to_owned() } else { self.folder.clone() }
    }

    fn see_git(&mut self, mut arguments: &[String], step: &Step, intents: &mut Vec<Intent>) {
        let mut folder = self.folder.clone();
        while let [option, value, rest @ ..] = arguments
            && option.starts_with('-')
        {
            if option == "-C" {
                folder = self.folder_after_going_to(value);
            }
            arguments = if OPTIONS_WITH_VALUE.contains(&option.as_str()) { rest } else { &arguments[1..] };
        }
        let [verb, options @ ..] = arguments else {
            return;
        };
        self.has_made_a_repository |= verb == "init";
        let only_pretends = options.iter().any(|option| matches!(option.as_str(), "--dry-run" | "--help" | "--abort"));
        let intent = match verb.as_str() {
            _ if only_pretends => return,
            "commit" => self.commit_with(options, step),
            "cherry-pick" | "rebase" | "revert" | "merge" | "am" => Intent { is_replay: true, ..Intent::default() },
            _ => {
                if let Some(last) = intents.last_mut() {
                    last.followed_by.push(verb.clone());
                }
                return;
            }
        };
        intents.push(Intent {
            is_repeated: self.is_in_a_loop,
            is_throwaway: self.is_throwaway(&folder),
            is_status_hidden: step.is_status_hidden,
            ..intent
        });
    }

    fn commit_with(&self, options: &[String], step: &Step) -> Intent {
        let mut intent = Intent::default();
        let mut message = None;
        let mut options = options.iter().map(String::as_str);
        while let Some(option) = options.next() {
            if let Some(long) = option.strip_prefix("--") {
                intent.is_quiet |= long == "quiet";
                intent.is_amendment |= long == "amend";
                message = message.or(if long == "message" { options.next() } else { long.strip_prefix("message=") });
            } else if let Some(letters) = option.strip_prefix('-') {
                // In `-qam text` and `-qamtext`, the message is what follows the `m`.
                let (switches, attached) = letters.split_once('m').unzip();
                intent.is_quiet |= switches.unwrap_or(letters).contains('q');
                message = message.or(if attached == Some("") { options.next() } else { attached });
            }
        }
        let message = message
            .map(|message| self.value_of(message))
            .or(step.document.as_ref().map(|document| document.text.as_str()));
        let first_line = message.and_then(|message| message.trim().lines().next()).map(str::trim);
        intent.subject = first_line.filter(|line| !line.starts_with('$')).map(String::from);
        intent
    }

    /// A new repository in a temporary folder is one, and so is a folder that some program has just made up.
    fn is_throwaway(&self, folder: &str) -> bool {
        if let Some(command) = folder.strip_prefix("$(").filter(|_| folder.ends_with(')')) {
            return !PATH_FINDERS.iter().any(|finder| command.starts_with(finder));
        }
        self.has_made_a_repository && PathKey::new(folder).is_temporary()
    }
}
