//! A shell script cut into its simple commands, well enough to tell a command from text that only quotes one.
//!
//! It knows the quoting of POSIX shells and the here-strings of PowerShell. It expands nothing.

/// Substitutions that are nested deeper than this are read as plain text.
const DEEPEST_NESTING: usize = 8;

/// One simple command.
#[derive(Debug, Default, PartialEq)]
pub struct Step {
    /// They have lost their quotes. `$(cat <<EOF …)` has become its text, and any other substitution stays as written.
    pub words: Vec<String>,
    /// The here-document that it reads, or the here-string among its words.
    pub document: Option<HereDocument>,
    /// Where its standard output goes, if that is a file.
    pub output: Option<Redirection>,
    /// Whether the next step reads its output.
    pub is_piped: bool,
    /// Whether `&&` follows it, so that the next step runs only if it succeeds.
    pub stops_the_rest: bool,
    /// Whether `||` comes before it, so that it runs only after a failure.
    pub is_fallback: bool,
    /// How many brackets it is inside of.
    pub subshells: usize,
    /// Whether a later step runs even if this one fails.
    pub is_status_hidden: bool,
}

/// The text of a here-document or a here-string. Each of its lines has its line end.
#[derive(Debug, PartialEq)]
pub struct HereDocument {
    pub text: String,
    /// Whether the shell passes it on as it stands.
    pub is_literal: bool,
}

/// A `>` or a `>>`, and its file.
#[derive(Debug, PartialEq)]
pub struct Redirection {
    pub path: String,
    pub appends: bool,
}

impl HereDocument {
    pub fn without_last_line_end(&self) -> &str {
        self.text.strip_suffix("\r\n").or(self.text.strip_suffix('\n')).unwrap_or(&self.text)
    }
}

pub fn steps(script: &str) -> Vec<Step> {
    ScriptParser { rest: script, depth: 0, here_string: None }.steps()
}

/// A place in a script.
struct ScriptParser<'s> {
    rest: &'s str,
    /// How many substitutions it is inside of.
    depth: usize,
    /// The here-string in the word that it has just read.
    here_string: Option<HereDocument>,
}

/// A here-document that has been announced, and whose text starts on the next line.
struct AwaitedDocument {
    step: usize,
    end_mark: String,
    /// A quoted mark keeps the shell from expanding the text.
    is_quoted: bool,
    strips_tabs: bool,
}

impl<'s> ScriptParser<'s> {
    /// Reads to the end of the script, or of the substitution that it is in.
    fn steps(&mut self) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut current = Step::default();
        let mut awaited = Vec::new();
        while let Some(next) = self.rest.chars().next() {
            if self.skip_any(&[" ", "\t", "\r", "\\\n", "\\\r\n", "`\n", "`\r\n", "<<<"]) {
                continue;
            }
            if next == '#' {
                self.rest = self.rest.trim_start_matches(|c| c != '\n');
            } else if self.rest.starts_with("<<") {
                awaited.push(self.announced_document(steps.len()));
            } else if self.skip_any(&["2>>", "2>"]) {
                self.redirection_target();
            } else if let Some(mark) =
                [">>", "1>>", "&>>", ">", "1>", "&>"].into_iter().find(|mark| self.skip_any(&[mark]))
            {
                current.output =
                    self.redirection_target().map(|path| Redirection { path, appends: mark.ends_with(">>") });
            } else if is_separator(next) {
                current.stops_the_rest = self.skip_any(&["&&"]);
                let is_fallback = !current.stops_the_rest && self.skip_any(&["||"]);
                if !current.stops_the_rest && !is_fallback {
                    self.take_char();
                    current.is_piped = next == '|';
                }
                let subshells = match next {
                    '(' => (current.subshells + 1).min(DEEPEST_NESTING),
                    ')' => current.subshells.saturating_sub(1),
                    _ => current.subshells,
                };
                let is_fallback = is_fallback || (current.is_fallback && current.words.is_empty());
                steps.push(std::mem::replace(&mut current, Step { subshells, is_fallback, ..Step::default() }));
                if next == ')' && self.depth > 0 {
                    break;
                }
                if next == '\n' {
                    for document in awaited.drain(..) {
                        steps[document.step].document = Some(self.document(&document));
                    }
                }
            } else {
                current.words.push(self.word());
                current.document = self.here_string.take().or(current.document.take());
            }
        }
        steps.push(current);
        steps.retain(|step| !step.words.is_empty());
        let mut is_hidden = false;
        for (from_the_end, step) in steps.iter_mut().rev().enumerate() {
            is_hidden |= from_the_end > 0 && !step.stops_the_rest;
            step.is_status_hidden = is_hidden;
        }
        steps
    }

    fn announced_document(&mut self, step: usize) -> AwaitedDocument {
        let strips_tabs = self.rest.starts_with("<<-");
        self.skip_any(&["<<-", "<<"]);
        self.rest = self.rest.trim_start_matches(' ');
        let is_quoted = self.rest.starts_with(['\'', '"', '\\']);
        self.skip_any(&["\\"]);
        AwaitedDocument { step, end_mark: self.word(), is_quoted, strips_tabs }
    }

    /// The file after a `>`. It is `None` for another stream, as in `2>&1`.
    fn redirection_target(&mut self) -> Option<String> {
        let is_a_stream = self.skip_any(&["&"]);
        self.rest = self.rest.trim_start_matches([' ', '|']);
        Some(self.word()).filter(|_| !is_a_stream)
    }

    fn word(&mut self) -> String {
        let mut word = String::new();
        while let Some(next) = self.rest.chars().next() {
            if matches!(next, ' ' | '\t' | '\r' | '>') || is_separator(next) || self.rest.starts_with("<<") {
                break;
            }
            if self.skip_any(&["@'\n", "@'\r\n"]) {
                word += self.take_here_string("\n'@", &[]);
            } else if self.skip_any(&["@\"\n", "@\"\r\n"]) {
                word += self.take_here_string("\n\"@", &['$', '`']);
            } else if self.skip_any(&["$'"]) {
                word += &self.take_until("'").replace("\\n", "\n");
            } else if self.skip_any(&["'"]) {
                word += self.take_until("'");
            } else if self.skip_any(&["\""]) {
                while !self.rest.is_empty() && !self.skip_any(&["\""]) {
                    self.add_piece(&mut word, "\"\\$`");
                }
            } else {
                self.add_piece(&mut word, "\"'\\$` ;&|()");
            }
        }
        word
    }

    /// Adds a substitution or one character. A backslash escapes only `special` ones, so that a Windows path stays whole.
    fn add_piece(&mut self, word: &mut String, special: &str) {
        if self.rest.starts_with("$(") && self.depth < DEEPEST_NESTING {
            word.push_str(&self.substitution());
            return;
        }
        if self.rest.strip_prefix('\\').is_some_and(|after| after.starts_with(|c| special.contains(c))) {
            self.take_char();
        }
        word.extend(self.take_char());
    }

    fn substitution(&mut self) -> String {
        let start = self.rest;
        let mut inner = ScriptParser { rest: &start["$(".len()..], depth: self.depth + 1, here_string: None };
        let steps = inner.steps();
        self.rest = inner.rest;
        match steps.as_slice() {
            [Step { words, document: Some(document), .. }] if words == &["cat"] => {
                document.without_last_line_end().into()
            }
            _ => start[..start.len() - self.rest.len()].to_owned(),
        }
    }

    fn take_here_string(&mut self, end_mark: &str, expanded: &[char]) -> &'s str {
        let text = self.take_until(end_mark);
        self.here_string = Some(HereDocument { text: format!("{text}\n"), is_literal: !text.contains(expanded) });
        text
    }

    fn document(&mut self, awaited: &AwaitedDocument) -> HereDocument {
        let mut text = String::new();
        while !self.rest.is_empty() {
            let line = self.take_until("\n");
            let line = if awaited.strips_tabs { line.trim_start_matches('\t') } else { line };
            // Inside a substitution, people indent the mark and shells let it pass.
            let mark = if self.depth > 0 { line.trim() } else { line.trim_end_matches('\r') };
            if mark == awaited.end_mark {
                let is_literal = awaited.is_quoted || !text.contains(['$', '`', '\\']);
                return HereDocument { text, is_literal };
            }
            text.extend([line, "\n"]);
        }
        HereDocument { text, is_literal: false }
    }

    fn skip_any(&mut self, marks: &[&str]) -> bool {
        let Some(rest) = marks.iter().find_map(|mark| self.rest.strip_prefix(mark)) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn take_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// The text before `mark`, or all that is left. The mark is passed over.
    fn take_until(&mut self, mark: &str) -> &'s str {
        let (taken, rest) = self.rest.split_once(mark).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, '\n' | ';' | '&' | '|' | '(' | ')')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn words(script: &str) -> Vec<Vec<String>> {
        steps(script).into_iter().map(|step| step.words).collect()
    }

    #[test]
    fn quotes_hide_separators() {
        let script = "echo 'a; b' \"c \\\" d\" 2>&1 | tail # it's && over\ncd C:\\shop";
        assert_eq!(words(script), [vec!["echo", "a; b", "c \" d"], vec!["tail"], vec!["cd", "C:\\shop"]]);
    }

    #[test]
    fn a_here_document_belongs_to_the_step_that_announced_it() {
        let inputs: Vec<_> =
            steps("a <<'END' && b\nit's\ntext\nEND\nc").into_iter().map(|step| Some(step.document?.text)).collect();
        assert_eq!(inputs, [Some("it's\ntext\n".into()), None, None]);
    }

    #[test]
    fn only_a_substitution_of_plain_text_is_worked_out() {
        assert_eq!(words("a \"$(cat <<E\n1) \"x\nE\n)\" $(b; c)"), [["a", "1) \"x", "$(b; c)"]]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_is_read_to_its_end(script in "([ a梅'\"\\\\\n\r#;&>()<@`]|\\$\\(|<<){0,40}") {
            prop_assert!(steps(&script).len() <= script.len());
        }
    }
}
