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
    /// The here-document that it reads.
    pub input: Option<String>,
    /// Whether a later step runs even if this one fails.
    pub is_status_hidden: bool,
}

pub fn steps(script: &str) -> Vec<Step> {
    Parser { rest: script, depth: 0 }.steps()
}

/// A place in a script.
struct Parser<'s> {
    rest: &'s str,
    /// How many substitutions it is inside of.
    depth: usize,
}

/// A here-document that has been announced, and whose text starts on the next line.
struct AwaitedDocument {
    step: usize,
    end_mark: String,
}

impl<'s> Parser<'s> {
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
            } else if self.skip_any(&["<<-", "<<"]) {
                self.rest = self.rest.trim_start_matches(' ');
                awaited.push(AwaitedDocument { step: steps.len(), end_mark: self.word() });
            } else if is_separator(next) {
                current.is_status_hidden = !self.skip_any(&["&&"]);
                if current.is_status_hidden {
                    self.take_char();
                }
                steps.push(std::mem::take(&mut current));
                if next == ')' && self.depth > 0 {
                    break;
                }
                if next == '\n' {
                    for document in awaited.drain(..) {
                        steps[document.step].input = Some(self.lines_until(&document.end_mark));
                    }
                }
            } else {
                current.words.push(self.word());
            }
        }
        steps.push(current);
        steps.retain(|step| !step.words.is_empty());
        // So far each step says only how it is joined to the next.
        let mut is_hidden = false;
        for (from_the_end, step) in steps.iter_mut().rev().enumerate() {
            is_hidden |= from_the_end > 0 && step.is_status_hidden;
            step.is_status_hidden = is_hidden;
        }
        steps
    }

    fn word(&mut self) -> String {
        let mut word = String::new();
        while let Some(next) = self.rest.chars().next() {
            let is_redirection = next == '&' && word.ends_with('>');
            if matches!(next, ' ' | '\t' | '\r')
                || (is_separator(next) && !is_redirection)
                || self.rest.starts_with("<<")
            {
                break;
            }
            if self.skip_any(&["@'\n", "@'\r\n"]) {
                word += self.take_until("\n'@");
            } else if self.skip_any(&["@\"\n", "@\"\r\n"]) {
                word += self.take_until("\n\"@");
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
        let mut inner = Parser { rest: &start["$(".len()..], depth: self.depth + 1 };
        let steps = inner.steps();
        self.rest = inner.rest;
        match steps.as_slice() {
            [Step { words, input: Some(text), .. }] if words == &["cat"] => text.clone(),
            _ => start[..start.len() - self.rest.len()].to_owned(),
        }
    }

    fn lines_until(&mut self, end_mark: &str) -> String {
        let mut lines = Vec::new();
        while !self.rest.is_empty() {
            let line = self.take_until("\n");
            if line.trim() == end_mark {
                break;
            }
            lines.push(line);
        }
        lines.join("\n")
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
        assert_eq!(words(script), [vec!["echo", "a; b", "c \" d", "2>&1"], vec!["tail"], vec!["cd", "C:\\shop"]]);
    }

    #[test]
    fn a_here_document_belongs_to_the_step_that_announced_it() {
        let inputs: Vec<_> = steps("a <<'END' && b\nit's\ntext\nEND\nc").into_iter().map(|step| step.input).collect();
        assert_eq!(inputs, [Some("it's\ntext".into()), None, None]);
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
