//! The steps of a script as runs of programs, each in the folder that the steps before it have led to.

use super::script::{HereDocument, Step};
use crate::basics::path;
use crate::model::FastMap;

/// Words that may stand before the name of a program.
pub const PREAMBLE: [&str; 12] =
    ["if", "then", "else", "elif", "do", "{", "!", "time", "env", "command", "sudo", "export"];

/// One step, with what the script has set up for it.
pub struct Invocation<'s> {
    pub step: &'s Step,
    /// Its number in the script, counted from 0.
    pub number: usize,
    /// The program's name in lower case, without its folder and without `.exe`.
    pub program: String,
    /// A variable that the script has set to plain text stands for that text.
    pub arguments: Vec<String>,
    /// The file that its output is redirected to.
    pub output: Option<String>,
    /// The here-document or here-string that it has, names by a variable, or gets through a pipe.
    pub document: Option<&'s HereDocument>,
    /// It is `None` after a `cd` to a place that the script does not spell out.
    pub folder: Option<String>,
    /// Whether it may have run never or several times, though the script succeeded.
    pub is_conditional: bool,
}

/// What the steps so far have set up.
#[derive(Default)]
struct ShellState<'s> {
    variables: FastMap<String, String>,
    documents: FastMap<&'s str, &'s HereDocument>,
    /// The working directory of the script, and then that of each subshell that it is in.
    folders: Vec<Option<String>>,
    /// How many conditions and loops it is inside of.
    blocks: usize,
    /// Whether the steps that are joined by `&&` began with a test.
    is_after_a_test: bool,
}

/// The programs that `steps` run, when they start in `folder`. An empty `folder` leaves paths relative.
pub fn invocations<'s>(steps: &'s [Step], folder: &str) -> Vec<Invocation<'s>> {
    let mut state = ShellState { folders: vec![Some(folder.to_owned())], ..ShellState::default() };
    let mut found: Vec<Invocation> = Vec::new();
    for (number, step) in steps.iter().enumerate() {
        let Some(mut invocation) = state.see(step, number) else { continue };
        if let Some(feeder) = found.last().filter(|last| last.step.is_piped && last.passes_its_document_on()) {
            invocation.document = invocation.document.or(feeder.document);
        }
        found.push(invocation);
    }
    found
}

impl<'s> ShellState<'s> {
    fn see(&mut self, step: &'s Step, number: usize) -> Option<Invocation<'s>> {
        let innermost = self.folders.last().cloned().flatten();
        self.folders.resize(step.subshells + 1, innermost);
        let (program, arguments) = self.skip_preamble(step)?.split_first()?;
        let name = path::last_name(program).to_lowercase();
        let named_document = || step.words.iter().find_map(|word| self.documents.get(word.as_str()).copied());
        let invocation = Invocation {
            step,
            number,
            program: name.trim_end_matches(".exe").to_owned(),
            arguments: arguments.iter().map(|word| self.expanded(word)).collect(),
            output: step.output.as_ref().map(|redirection| self.expanded(&redirection.path)),
            document: step.document.as_ref().or_else(named_document),
            folder: self.folders[step.subshells].clone(),
            is_conditional: self.blocks > 0 || self.is_after_a_test || step.is_fallback,
        };
        match invocation.program.as_str() {
            "cd" | "pushd" | "set-location" | "push-location" => {
                self.folders[step.subshells] = invocation.operands().last().and_then(|to| invocation.located(to));
            }
            "popd" | "pop-location" => self.folders[step.subshells] = None,
            "for" | "while" | "until" | "case" | "foreach" => self.blocks += 1,
            "fi" | "done" | "esac" => self.blocks = self.blocks.saturating_sub(1),
            "[" | "[[" | "test" | "grep" => self.is_after_a_test = true,
            _ => {}
        }
        self.is_after_a_test &= step.stops_the_rest;
        Some(invocation)
    }

    /// The words from the program's name on. The variables that are set before it are remembered.
    fn skip_preamble(&mut self, step: &'s Step) -> Option<&'s [String]> {
        let mut words = step.words.as_slice();
        if let [name, equals, value] = words
            && equals == "="
        {
            match &step.document {
                Some(document) => drop(self.documents.insert(name, document)),
                None => drop(self.variables.insert(name.trim_start_matches('$').to_owned(), self.expanded(value))),
            }
            return None;
        }
        while let [first, rest @ ..] = words {
            self.blocks += usize::from(first == "if");
            match first.split_once('=').filter(|(name, _)| is_a_name(name)) {
                Some((name, value)) => drop(self.variables.insert(name.to_owned(), self.expanded(value))),
                None if PREAMBLE.contains(&first.as_str()) => {}
                None => break,
            }
            words = rest;
        }
        Some(words)
    }

    /// `word` with the value of the variable that it starts with, as in `$DIR/a.rs`.
    fn expanded(&self, word: &str) -> String {
        const LONGEST_PATH: usize = 4096;
        let (start, rest) = word.split_at(word.find(['/', '\\']).unwrap_or(word.len()));
        let name = start.strip_prefix('$').map(|name| name.trim_matches(['{', '}']));
        let value = name.and_then(|name| self.variables.get(name)).filter(|value| value.len() < LONGEST_PATH);
        value.map_or_else(|| word.to_owned(), |value| format!("{value}{rest}"))
    }
}

fn is_a_name(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl Invocation<'_> {
    /// The arguments that are no options, and no redirections of its input.
    pub fn operands(&self) -> Vec<&str> {
        self.arguments.iter().map(String::as_str).filter(|word| !word.starts_with(['-', '<'])).collect()
    }

    pub fn has_option(&self, options: &[&str]) -> bool {
        self.arguments.iter().any(|word| options.iter().any(|option| word.eq_ignore_ascii_case(option)))
    }

    /// The path that `word` names. It is `None` if the shell would have to work that out.
    pub fn located(&self, word: &str) -> Option<String> {
        let is_literal =
            !word.is_empty() && !word.starts_with(['~', '-']) && !word.contains(['$', '`', '*', '?', '{', '\n']);
        if !is_literal || word.starts_with("/dev/") || word.eq_ignore_ascii_case("nul") {
            return None;
        }
        match self.folder.as_deref() {
            Some(folder) => Some(path::joined(folder, word)),
            None => path::is_absolute(word).then(|| word.to_owned()),
        }
    }

    /// Whether all that it prints is its document. In PowerShell a here-string or a variable is a step by itself.
    pub fn passes_its_document_on(&self) -> bool {
        let is_only_text = |document: &HereDocument| {
            self.step.words[0].starts_with('$')
                || document.text.strip_prefix(&self.step.words[0]).is_some_and(|rest| rest.trim().is_empty())
        };
        self.arguments.is_empty()
            && self.document.is_some_and(|document| self.program == "cat" || is_only_text(document))
    }
}
