//! What a transcript says about its session: project, title, branch and times.

use super::event::{Event, Label, Rewind};
use super::identity::{EventId, FastSet};
use super::part::{Part, Plan};
use super::stance::stance_of;
use crate::basics::time::Time;
use crate::basics::{spelling, text, words};

/// A first prompt can be a pasted book. As a title it is cut to this many characters.
const LONGEST_TITLE: usize = 1000;

/// What a session is known by in a list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heading {
    pub project: Option<String>,
    pub title: Option<String>,
    /// The folders that it has moved away from.
    pub former_projects: Vec<String>,
    pub workplace: Workplace,
}

/// What a log says about the repository that its session worked in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Workplace {
    /// The folder of the repository, if the session worked in a worktree that its client made.
    pub worktree_of: Option<String>,
    /// The URL of the repository's remote.
    pub remote: Option<String>,
    /// Whether the session began on a branch. That shows a folder under git.
    pub is_on_a_branch: bool,
}

impl Heading {
    /// The project, and those that the session was in before.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.project.iter().chain(&self.former_projects).map(String::as_str)
    }
}

/// The facts of a session so far. Give it every event of the main transcript, in order.
#[derive(Clone, Default)]
pub struct SessionFacts {
    /// The folder that the session last moved to, or else its first working directory.
    pub project: Option<String>,
    former_projects: Vec<String>,
    has_seen_a_cwd: bool,
    has_moved: bool,
    /// The last branch that it was on.
    pub branch: Option<String>,
    pub started: Option<Time>,
    pub ended: Option<Time>,
    pub has_conversation: bool,
    /// Every branch that it was on.
    pub branches: Vec<String>,
    pub fork: Option<Fork>,
    /// The id of the session that drew up the plan with which this one opens.
    pub planned_in: Option<String>,
    /// The id of the session that was handed this one's plan. Only that session's log tells.
    pub carried_out_in: Option<String>,
    workplace: Workplace,
    titles: TitleCandidates,
}

/// Where a session branched off from another.
#[derive(Clone, Debug)]
pub struct Fork {
    /// The id of the other session.
    pub parent: String,
    /// When it branched off, if it has no copy of the turns before that. Then only the parent's log has those.
    pub time: Option<Time>,
    /// The first of the parent's ordinals that it does not start from.
    pub end_ordinal: Option<u64>,
}

/// Everything that could be a session's title, best first.
#[derive(Clone, Default)]
struct TitleCandidates {
    custom: Option<String>,
    generated: Option<String>,
    /// Every title that a label gave, whether it stood or not.
    given: Vec<String>,
    /// Each is this session's only if its event is among `event_ids`.
    summaries: Vec<(String, EventId)>,
    event_ids: Vec<EventId>,
    opening_plan: Option<String>,
    /// The first prompt or goal that asks for something.
    first_request: Option<String>,
    first_prompt: Option<String>,
    first_task: Option<String>,
    first_command: Option<String>,
}

impl SessionFacts {
    pub fn see(&mut self, event: &dyn Event) {
        self.see_place_and_time(event);
        if let Some(branch) = event.branch()
            && self.branch.as_deref() != Some(&branch)
        {
            if self.branches.iter().all(|known| *known != branch) {
                self.branches.push(branch.to_string());
            }
            self.branch = Some(branch.into_owned());
        }
        // A fork of a fork can name both, the nearer one last.
        if let Some(parent) = event.forked_from()
            && self.fork.as_ref().is_none_or(|fork| fork.parent != parent)
        {
            // A log names its parent on each event that it has copied, or else in a header, which has no id.
            let time = event.time().filter(|_| event.id().is_none());
            let end_ordinal = if let Some(Rewind::ToOrdinal(ordinal)) = event.rewind() { Some(ordinal) } else { None };
            self.fork = Some(Fork { parent: parent.into_owned(), time, end_ordinal });
        }
        self.titles.see(event);
    }

    /// A quicker [`SessionFacts::see`], for a reader that needs neither the branch nor the title.
    pub fn see_place_and_time(&mut self, event: &dyn Event) {
        if !self.has_seen_a_cwd
            && let Some(cwd) = event.cwd()
        {
            self.has_seen_a_cwd = true;
            self.workplace.is_on_a_branch = event.branch().is_some_and(|branch| branch != "HEAD");
            match self.project {
                Some(_) => self.former_projects.push(cwd.into_owned()),
                None => self.project = Some(cwd.into_owned()),
            }
        }
        if event.is_message() {
            self.has_conversation = true;
            self.started = self.started.or(event.time());
            self.ended = event.time().or(self.ended);
            return;
        }
        for label in event.labels() {
            self.has_moved |= matches!(label, Label::MovedTo(_));
            match label {
                Label::MovedTo(folder) if self.project.as_deref() != Some(&folder) => {
                    self.former_projects.extend(self.project.replace(folder.into_owned()));
                }
                Label::WorktreeOf(folder) => self.workplace.worktree_of = Some(folder.into_owned()),
                Label::Remote(url) => self.workplace.remote = Some(url.into_owned()),
                _ => {}
            }
        }
    }

    /// Takes in what [`SessionFacts::see_place_and_time`] made of the next piece of the same transcript.
    pub fn append_place_and_time(&mut self, next: SessionFacts) {
        if next.project != self.project && (next.has_moved || self.project.is_none()) {
            self.former_projects.extend(std::mem::replace(&mut self.project, next.project));
        }
        self.workplace.worktree_of = next.workplace.worktree_of.or(self.workplace.worktree_of.take());
        self.workplace.remote = next.workplace.remote.or(self.workplace.remote.take());
        self.has_conversation |= next.has_conversation;
        (self.started, self.ended) = (self.started.or(next.started), next.ended.or(self.ended));
    }

    pub fn title(&self) -> Option<String> {
        self.titles.best()
    }

    /// The same facts without what only later events could need, for a reader that keeps those of many sessions.
    pub fn settled(mut self) -> SessionFacts {
        if self.titles.summaries.is_empty() {
            self.titles.event_ids = Vec::new();
        }
        self
    }

    /// Every title that the client or the person gave, as opposed to one that stands in for a missing title.
    pub fn given_titles(&self) -> &[String] {
        &self.titles.given
    }

    pub fn heading(&self) -> Heading {
        Heading {
            project: self.project.clone(),
            title: self.title(),
            former_projects: self.former_projects.clone(),
            workplace: self.workplace.clone(),
        }
    }

    /// Whether only a label can change the heading from here on.
    pub fn has_seen_the_opening(&self) -> bool {
        self.has_seen_a_cwd && self.titles.first_request.is_some()
    }

    /// Whether the title depends on which events the session has, so that none may have been skipped.
    pub fn title_rests_on_a_summary(&self) -> bool {
        self.titles.custom.is_none() && self.titles.generated.is_none() && !self.titles.summaries.is_empty()
    }
}

impl TitleCandidates {
    fn see(&mut self, event: &dyn Event) {
        for label in event.labels() {
            if let Label::CustomTitle(title) | Label::GeneratedTitle(title) | Label::Summary { text: title, .. } =
                &label
            {
                self.given.extend(as_title(title).filter(|title| self.given.last() != Some(title)));
            }
            match label {
                Label::CustomTitle(title) => self.custom = as_title(&title),
                Label::GeneratedTitle(title) => self.generated = as_title(&title),
                Label::Summary { text, last_event } => self.summaries.push((text.into_owned(), last_event)),
                _ => {}
            }
        }
        if self.generated.is_none() {
            self.event_ids.extend(event.id());
        }
        if self.first_request.is_none() {
            event.parts().iter().for_each(|part| self.see_opening(part));
        }
    }

    fn see_opening(&mut self, part: &Part) {
        let (candidate, words) = match part {
            Part::Input(kind, words) if kind.is_command() => match goal_in(words) {
                Some(goal) => (&mut self.first_request, goal),
                None => (&mut self.first_command, words.as_str()),
            },
            Part::Input(_, words) if asks_for_something(words) => (&mut self.first_request, words.as_str()),
            Part::Input(_, words) => (&mut self.first_prompt, words.as_str()),
            Part::Plan(plan) => (&mut self.opening_plan, Plan::title_of(&plan.text)),
            Part::PeerMessage(message) => (&mut self.first_task, Plan::title_of(&message.body)),
            _ => return,
        };
        if candidate.is_none() {
            *candidate = as_title(words);
        }
    }

    fn best(&self) -> Option<String> {
        let labelled = self.custom.clone().or_else(|| self.generated.clone()).or_else(|| self.own_summary());
        let openings =
            [&self.opening_plan, &self.first_request, &self.first_prompt, &self.first_task, &self.first_command];
        labelled.or_else(|| openings.into_iter().flatten().next().cloned())
    }

    fn own_summary(&self) -> Option<String> {
        if self.summaries.is_empty() {
            return None;
        }
        let own_events: FastSet<&EventId> = self.event_ids.iter().collect();
        let (summary, _) = self.summaries.iter().rfind(|(_, last_event)| own_events.contains(last_event))?;
        as_title(summary)
    }
}

/// Whether a prompt is more than a greeting, a yes or a no.
fn asks_for_something(prompt: &str) -> bool {
    const GREETINGS: &str = "hi hello hey hiya yo there claude codex good morning afternoon evening test ping \
        こんにちは こんばんは おはよう おはようございます やあ もしもし テスト";
    const LONGEST_GREETING: usize = 60;
    let is_a_greeting = || {
        let prompt = spelling::usual(prompt).to_lowercase();
        words::split(&prompt).iter().all(|word| GREETINGS.split(' ').any(|greeting| greeting == word.text))
    };
    (prompt.len() > LONGEST_GREETING || !is_a_greeting()) && stance_of(prompt).is_request()
}

/// What a `/goal` command asks for. With one word, such as `clear`, it only manages the goal.
fn goal_in(command: &str) -> Option<&str> {
    let goal = command.strip_prefix("/goal ")?.trim();
    if goal.bytes().all(|byte| byte.is_ascii_alphabetic()) { None } else { Some(goal) }
}

fn as_title(words: &str) -> Option<String> {
    let title = text::one_line(&text::whole_words(words, LONGEST_TITLE));
    if title.is_empty() { None } else { Some(title) }
}
