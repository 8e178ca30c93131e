//! A session's project and title, from as little of its transcript as will do.

use std::sync::LazyLock;

use super::{Run, Session, SessionKey, Store};
use crate::agent::{Next, Topic, Want};
use crate::model::{Heading, SessionFacts};

static LABELS: LazyLock<Want> = LazyLock::new(|| Want::topics(&[Topic::Labels]));

impl Store {
    /// It is read on first use: the start of the transcript, and after that only the lines that relabel it.
    pub fn heading<'s>(&self, run: &Run, session: &'s Session) -> &'s Heading {
        session.remembered.heading.get_or_init(|| {
            let facts = self.read_facts(run, session, Next::Wanted(&LABELS));
            // Any skipped event might be the one that makes a summary this session's.
            if facts.title_rests_on_a_summary() {
                return self.read_facts(run, session, Next::EveryLine).heading();
            }
            facts.heading()
        })
    }

    /// The working directory that `session` began in. Only the start of its transcript is read.
    pub fn first_folder(&self, run: &Run, session: &Session) -> Option<String> {
        let mut folder = None;
        self.read(run, session.first_file(), |event| {
            folder = event.cwd().map(String::from);
            if folder.is_some() { Next::Stop } else { Next::EveryLine }
        });
        folder
    }

    /// The heading of `session`, given the `facts` of its first thread. Those may have come from some lines only.
    pub fn heading_with(&self, run: &Run, session: &Session, facts: &SessionFacts) -> Heading {
        if facts.title_rests_on_a_summary() { self.heading(run, session).clone() } else { facts.heading() }
    }

    /// Reads the headings of `sessions` on all cores, ahead of their use.
    pub fn load_headings(&self, run: &Run, sessions: impl IntoIterator<Item = SessionKey>) {
        let sessions = Vec::from_iter(super::SessionSet::from_iter(sessions));
        self.filter(run, &sessions, |session| self.heading(run, session).project.is_some());
    }

    fn read_facts(&self, run: &Run, session: &Session, after_the_opening: Next) -> SessionFacts {
        let mut facts = SessionFacts::default();
        self.read(run, session.first_file(), |event| {
            facts.see(event);
            if facts.has_seen_the_opening() { after_the_opening } else { Next::EveryLine }
        });
        facts
    }
}
