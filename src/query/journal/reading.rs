//! One pass over a file for all that the journal needs of it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::agent::Next;
use crate::basics::text::{self, pattern};
use crate::basics::time::Time;
use crate::model::{
    ActionKind, ActionReader, CommandsWanted, EditsWanted, Event, FastSet, Heading, Identity, InputKind, Label,
    OpenCalls, Part, Plan, PullRequest, SessionFacts, ShellRun, ToolCall,
};
use crate::query::active_time::FileTimes;
use crate::store::{FileKey, LogFile, Occurrence, Run, Store};

/// This many characters of a request are kept. A prompt can be a pasted book.
const KEPT_OF_A_REQUEST: usize = 500;

/// Something that happened in a session, and the line that records it.
pub struct Happening {
    pub file: FileKey,
    pub line: u64,
    pub kind: HappeningKind,
}

/// What the journal takes note of.
pub enum HappeningKind {
    /// The start of something that was typed.
    Input(InputKind, String),
    /// The title of an accepted plan.
    Plan(String),
    /// The path of an edited file.
    Edit(String),
    Command(Box<ShellRun>),
    PullRequest(Box<PullRequest>),
}

/// What a read of one file gives.
pub struct FileReading {
    /// Only the file that stands for the session has it.
    pub about: Option<AboutSession>,
    pub happenings: Vec<Occurrence<Happening>>,
    pub times: FileTimes,
    /// The ids of the sessions that the log says it was forked from.
    pub forked_from: BTreeSet<String>,
}

/// What is true of a session on all of its days.
#[derive(Default)]
pub struct AboutSession {
    pub heading: Heading,
    pub started: Option<Time>,
    /// Whether a person typed anything in it, or accepted a plan.
    pub is_attended: bool,
}

pub fn read_file(store: &Store, run: &Run, file: &LogFile) -> FileReading {
    let session = &store[file.key.session];
    let stands_for_session = file.key == session.first_file().key;
    let mut facts = SessionFacts::default();
    let mut happenings = HappeningReader::new(file.key);
    let mut times = FileTimes::new(session.key);
    let mut forked_from = BTreeSet::new();
    store.read(run, file, |event| {
        if stands_for_session {
            facts.see(event);
        }
        happenings.see(event);
        times.see(event);
        forked_from.extend(event.forked_from().map(String::from));
        Next::EveryLine
    });
    let about = stands_for_session.then(|| AboutSession {
        heading: facts.heading(),
        started: facts.started,
        is_attended: happenings.has_met_a_person,
    });
    FileReading { about, happenings: happenings.finish(), times, forked_from }
}

/// The happenings of one file so far. Give it the file's events in order.
struct HappeningReader {
    file: FileKey,
    happenings: Vec<Occurrence<Happening>>,
    actions: ActionReader<'static>,
    opening_pull_requests: OpenCalls<()>,
    /// The client repeats its link to a pull request for as long as the session lasts.
    linked_urls: FastSet<String>,
    /// Not every record has a time of its own.
    latest_time: Option<Time>,
    has_met_a_person: bool,
}

impl HappeningReader {
    fn new(file: FileKey) -> HappeningReader {
        HappeningReader {
            file,
            happenings: Vec::new(),
            actions: ActionReader::new(EditsWanted::PathsOnly, CommandsWanted::Committing),
            opening_pull_requests: OpenCalls::default(),
            linked_urls: FastSet::default(),
            latest_time: None,
            has_met_a_person: false,
        }
    }

    fn see(&mut self, event: &dyn Event) {
        self.latest_time = event.time().or(self.latest_time);
        let parts = event.parts();
        for part in &parts {
            self.see_part(part, event);
        }
        let has_tool_traffic = parts.iter().any(|part| matches!(part, Part::Call(_) | Part::Result(_)));
        if has_tool_traffic || !event.is_message() {
            self.actions.see(event);
        }
        for label in event.labels() {
            if let Label::PullRequest(request) = label {
                self.add_pull_request(request, event);
            }
        }
    }

    fn see_part(&mut self, part: &Part, event: &dyn Event) {
        match part {
            Part::Input(kind, words) => {
                self.has_met_a_person |= *kind != InputKind::Scripted;
                let start = text::whole_words(words.trim_start(), KEPT_OF_A_REQUEST).into_owned();
                self.add(event, event.identity().part(kind.is_prompt()), HappeningKind::Input(*kind, start));
            }
            Part::Plan(plan) => {
                self.has_met_a_person = true;
                let title = text::whole_words(Plan::title_of(&plan.text), KEPT_OF_A_REQUEST).into_owned();
                self.add(event, event.identity(), HappeningKind::Plan(title));
            }
            Part::Call(call) if opens_a_pull_request(&**call) => self.opening_pull_requests.open(&**call, ()),
            Part::Result(result) => {
                if self.opening_pull_requests.close(&**result).is_some()
                    && let Some(request) = printed_pull_request(&result.output())
                {
                    self.add_pull_request(request, event);
                }
            }
            _ => {}
        }
    }

    fn add_pull_request(&mut self, request: PullRequest, event: &dyn Event) {
        if self.linked_urls.insert(request.url.clone()) {
            // A link has no id. Its copy in a fork has the same time.
            let identity = Identity::of((&request.url, self.latest_time));
            let item =
                Happening { file: self.file, line: event.line(), kind: HappeningKind::PullRequest(request.into()) };
            self.happenings.push(Occurrence { session: self.file.session, identity, time: self.latest_time, item });
        }
    }

    fn add(&mut self, event: &dyn Event, identity: Identity, kind: HappeningKind) {
        let item = Happening { file: self.file, line: event.line(), kind };
        self.happenings.push(Occurrence { session: self.file.session, identity, time: event.time(), item });
    }

    fn finish(mut self) -> Vec<Occurrence<Happening>> {
        for action in self.actions.finish() {
            let kind = match action.kind {
                ActionKind::Edit(edit) => HappeningKind::Edit(edit.path),
                ActionKind::Command(command) => HappeningKind::Command(command.into()),
            };
            let item = Happening { file: self.file, line: action.line, kind };
            let (identity, time) = (action.identity, action.time);
            self.happenings.push(Occurrence { session: self.file.session, identity, time, item });
        }
        self.happenings.shrink_to_fit();
        self.happenings
    }
}

/// Not every client links a session to the pull request that it opens with GitHub's `gh`.
fn opens_a_pull_request(call: &dyn ToolCall) -> bool {
    call.shell_command().is_some_and(|command| command.contains("gh pr create"))
}

/// `gh` prints the address on a line of its own.
fn printed_pull_request(output: &str) -> Option<PullRequest> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?mR)^https://[!-~]+/pull/([0-9]+)$"));
    let found = ADDRESS.captures(output)?;
    Some(PullRequest { number: found[1].parse().ok()?, url: found[0].to_owned(), repository: None })
}
