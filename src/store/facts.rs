//! What a transcript says about its session: project, title, branch and times.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::Store;
use super::session::Session;
use crate::agent::claude as log;
use crate::agent::claude::{Event, Injection, Label, Needles, Next, Part, Sieve, Typed};
use crate::basics::text;
use crate::basics::time::Time;

/// A first prompt can be a pasted book. As a title it is cut to this many characters.
const LONGEST_TITLE: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heading {
    pub project: Option<String>,
    pub title: Option<String>,
}

/// Give it every event of a main transcript, in order, then call [`Facts::finish`].
#[derive(Default)]
pub struct Facts {
    pub heading: Heading,
    pub branch: Option<String>,
    pub started: Option<Time>,
    pub ended: Option<Time>,
    pub has_conversation: bool,
    titles: Titles,
}

/// The candidates, best first.
#[derive(Default)]
struct Titles {
    custom: Option<String>,
    generated: Option<String>,
    summaries: Vec<(String, u64)>,
    event_ids: Vec<u64>,
    first_prompt: Option<String>,
    first_task: Option<String>,
    first_command: Option<String>,
}

impl Facts {
    pub fn see(&mut self, event: &Event) {
        self.see_place(event);
        if let Some(branch) = event.branch().filter(|branch| self.branch.as_deref() != Some(branch)) {
            self.branch = Some(branch.into_owned());
        }
        self.titles.see(event);
    }

    /// All but the branch and the title.
    pub fn see_place(&mut self, event: &Event) {
        if let Some(Label::MovedTo(folder)) = event.label() {
            self.heading.project = Some(folder.into_owned());
        } else if self.heading.project.is_none() {
            self.heading.project = event.cwd().map(String::from);
        }
        if event.is_message() {
            self.has_conversation = true;
            self.started = self.started.or(event.time);
            self.ended = event.time.or(self.ended);
        }
    }

    pub fn finish(mut self) -> Facts {
        self.heading.title = std::mem::take(&mut self.titles).best();
        self
    }
}

impl Titles {
    fn see(&mut self, event: &Event) {
        match event.label() {
            Some(Label::CustomTitle(title)) => self.custom = as_title(&title),
            Some(Label::AiTitle(title)) => self.generated = as_title(&title),
            Some(Label::Summary { text, leaf }) => self.summaries.push((text.into_owned(), leaf)),
            Some(Label::MovedTo(_)) | None => {}
        }
        if self.generated.is_none() {
            self.event_ids.extend(event.id());
        }
        if self.first_prompt.is_some() {
            return;
        }
        for part in event.parts() {
            let (slot, words) = match &part {
                Part::Typed(Typed::SlashCommand | Typed::ShellCommand, words) => {
                    (&mut self.first_command, words.as_str())
                }
                Part::Typed(_, words) => (&mut self.first_prompt, words.as_str()),
                Part::Injected(kind @ (Injection::Plan | Injection::Peer), task) => {
                    (&mut self.first_task, log::gist(*kind, task))
                }
                _ => continue,
            };
            *slot = slot.take().or_else(|| as_title(words));
        }
    }

    fn rests_on_a_summary(&self) -> bool {
        self.custom.is_none() && self.generated.is_none() && !self.summaries.is_empty()
    }

    fn best(self) -> Option<String> {
        let summary = || {
            let ids: HashSet<&u64> = self.summaries.first().map(|_| self.event_ids.iter().collect())?;
            as_title(&self.summaries.iter().rfind(|(_, leaf)| ids.contains(leaf))?.0)
        };
        self.custom.or(self.generated).or_else(summary).or(self.first_prompt).or(self.first_task).or(self.first_command)
    }
}

fn as_title(words: &str) -> Option<String> {
    Some(text::one_line(&text::whole_words(words, LONGEST_TITLE))).filter(|title| !title.is_empty())
}

impl Store {
    /// Read on first use: the start of the transcript, and after that only the lines that relabel it.
    pub fn heading<'s>(&self, session: &'s Session) -> &'s Heading {
        static LABELS: LazyLock<Sieve> = LazyLock::new(|| Needles::default().labels().sieve());
        let read = |sieve: &Sieve| {
            let mut facts = Facts::default();
            self.monitor.read(&session.files[0].path, sieve, |event| {
                facts.see(event);
                let opened = facts.heading.project.is_some() && facts.titles.first_prompt.is_some();
                if opened { Next::Match } else { Next::Line }
            });
            facts
        };
        session.heading.get_or_init(|| match read(&LABELS) {
            // Any skipped event might be the one that makes a summary this session's.
            facts if facts.titles.rests_on_a_summary() => read(&Sieve::EVERY_LINE).finish().heading,
            facts => facts.finish().heading,
        })
    }

    /// Reads the headings of `sessions` on all cores, ahead of their use.
    pub fn load_headings(&self, sessions: &[usize]) {
        self.filter(sessions, |session| self.heading(session).project.is_some());
    }
}
