//! The search of one file.

use std::borrow::Cow;

use super::RunningSearch;
use super::matcher::{Matcher, WordSet};
use crate::agent::{Next, Want};
use crate::basics::time::Time;
use crate::model::{Event, Identity, InputQueue, Label, Part, QueueStep, Role};
use crate::query::Excerpt;
use crate::store::{FileKey, LogFile, Occurrence};

/// What one pass over the logs looks for.
pub struct SearchPass<'a> {
    pub roles: &'a [Role],
    /// The roles of which it is enough to know that they have a hit.
    sampled: &'a [Role],
    /// Whether a title or a message with only some of the words is of interest.
    pub takes_some_words: bool,
    with_tools: Want,
    without_tools: Want,
}

impl<'a> SearchPass<'a> {
    pub fn for_all_words(matcher: &Matcher, roles: &'a [Role], sampled: &'a [Role]) -> SearchPass<'a> {
        SearchPass::new(matcher.rarest_word(), roles, sampled, false)
    }

    pub fn for_any_word(matcher: &Matcher, roles: &'a [Role]) -> SearchPass<'a> {
        SearchPass::new(matcher.literal_words(), roles, &[], true)
    }

    fn new(words: &[String], roles: &'a [Role], sampled: &'a [Role], takes_some_words: bool) -> SearchPass<'a> {
        let without_tools = Want::words(words).without_tool_traffic();
        SearchPass { roles, sampled, takes_some_words, with_tools: Want::words(words), without_tools }
    }
}

/// A message or a title that holds some of the words.
pub struct Finding {
    pub file: FileKey,
    pub line: u64,
    /// It is `None` for a title.
    pub role: Option<Role>,
    pub branch: Option<String>,
    /// It is `None` for a mere sample of a role that was not asked for.
    pub snippet: Option<Excerpt>,
    /// What a correction refused.
    pub refused: Option<Excerpt>,
    pub words: WordSet,
}

/// The state of the search of one file.
struct FileSearch<'a> {
    search: &'a RunningSearch<'a>,
    pass: &'a SearchPass<'a>,
    file: &'a LogFile,
    findings: Vec<Occurrence<Finding>>,
    /// The sampled roles that have had no hit in this file yet.
    unsampled: Vec<Role>,
    /// Matching text that was queued, and has not been seen to arrive.
    queued: Vec<String>,
}

pub fn search(search: &RunningSearch, pass: &SearchPass, file: &LogFile) -> Vec<Occurrence<Finding>> {
    let mut state =
        FileSearch { search, pass, file, findings: Vec::new(), unsampled: pass.sampled.to_vec(), queued: Vec::new() };
    search.store.read(search.run, file, |event| {
        state.see(event);
        Next::Wanted(if state.looks_at(Role::Tool) { &pass.with_tools } else { &pass.without_tools })
    });
    if !state.queued.is_empty() {
        state.search_the_queue();
    }
    state.findings.shrink_to_fit();
    state.findings
}

impl FileSearch<'_> {
    fn looks_at(&self, role: Role) -> bool {
        self.pass.roles.contains(&role) || self.unsampled.contains(&role)
    }

    /// The words in `text`, if they are enough for a finding.
    fn words_in(&self, text: &str) -> Option<WordSet> {
        let words = self.search.matcher.words_in(text);
        let is_enough = self.search.matcher.is_complete(words) || (self.pass.takes_some_words && words.count() > 0);
        if is_enough { Some(words) } else { None }
    }

    fn see(&mut self, event: &dyn Event) {
        if let Some(QueueStep::Add(input)) = event.queue_step()
            && input.is_by_person
            && self.looks_at(Role::Human)
            && self.words_in(&input.text).is_some()
        {
            self.queued.push(input.text);
        }
        if self.pass.takes_some_words {
            self.see_titles(event);
        }
        self.see_roles(event, event.identity(), &Role::ALL);
        // Where a subagent's own file is gone, its parent's repetition is all that is left. No person wrote any of it.
        event.visit_nested(&mut |nested, _| {
            let identity = nested.identity();
            self.see_roles(nested, identity.copied_from(identity), &[Role::Assistant, Role::Thinking, Role::Tool]);
        });
    }

    fn see_roles(&mut self, event: &dyn Event, identity: Identity, roles: &[Role]) {
        let parts = event.parts();
        // A sample from outside the selected time would be dropped later, and the role taken for done.
        let is_in_time = self.search.selection.range.contains(event.time());
        for &role in roles {
            if self.pass.roles.contains(&role) || (is_in_time && self.unsampled.contains(&role)) {
                self.see_role(event, identity, &parts, role);
            }
        }
    }

    fn see_titles(&mut self, event: &dyn Event) {
        for label in event.labels() {
            if let Label::CustomTitle(title) | Label::GeneratedTitle(title) | Label::Summary { text: title, .. } = label
                && let Some(words) = self.words_in(&title)
            {
                let session = &self.search.store[self.file.key.session];
                let identity = event.identity().part((session.key, event.line()));
                let ended = self.search.store.end(self.search.run, session).time;
                self.add(identity, ended, self.finding(event.line(), None, words, &title));
            }
        }
    }

    fn see_role(&mut self, event: &dyn Event, identity: Identity, parts: &[Part], role: Role) {
        let Some(text) = text_in(parts, role) else { return };
        let Some(words) = self.words_in(&text) else { return };
        let shown = if role == Role::Tool && self.pass.roles.contains(&role) {
            tool_text_with_keys(parts).into()
        } else {
            Cow::from(&*text)
        };
        let mut finding = self.finding(event.line(), Some(role), words, &shown);
        finding.branch = event.branch().map(String::from);
        self.add(identity, event.time(), finding);
        self.unsampled.retain(|other| *other != role);
        self.queued.retain(|queued| *queued != text);
    }

    /// Only a replay of the whole queue says whether queued text was withdrawn, or is the only copy of a prompt.
    fn search_the_queue(&mut self) {
        let mut queue = InputQueue::default();
        self.search.store.read(self.search.run, self.file, |event| {
            queue.see(event);
            Next::EveryLine
        });
        for prompt in queue.into_lost_prompts() {
            if let Some(words) = self.words_in(&prompt.text) {
                self.add(
                    prompt.identity,
                    prompt.time,
                    self.finding(prompt.line, Some(Role::Human), words, &prompt.text),
                );
            }
        }
    }

    fn finding(&self, line: u64, role: Option<Role>, words: WordSet, text: &str) -> Finding {
        let is_sample = role.is_some_and(|role| !self.pass.roles.contains(&role));
        let snippet = if is_sample { None } else { Some(self.search.matcher.snippet(text)) };
        Finding { file: self.file.key, line, role, branch: None, snippet, refused: None, words }
    }

    fn add(&mut self, identity: Identity, time: Option<Time>, finding: Finding) {
        let identity = identity.part(finding.role);
        self.findings.push(Occurrence { session: self.file.key.session, identity, time, item: finding });
    }
}

/// All that an event's parts say in `role`.
fn text_in<'p>(parts: &'p [Part], role: Role) -> Option<Cow<'p, str>> {
    parts.iter().filter_map(|part| part.text(role)).reduce(|all, next| format!("{all}\n{next}").into())
}

/// A snippet shows the name of each input of a call, because that is how a password is known for one.
fn tool_text_with_keys(parts: &[Part]) -> String {
    let mut text = String::new();
    for part in parts {
        if let Part::Call(call) = part {
            text += &format!("{}\n{}\n", call.name(), call.input());
        } else if let Some(output) = part.text(Role::Tool) {
            text.extend([&output, "\n"]);
        }
    }
    text
}
