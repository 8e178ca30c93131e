//! The turns that are credited with some code.

use std::collections::HashMap;
use std::sync::Arc;

use super::evidence::{Confidence, Evidence, EvidenceKind};
use super::response::Match;
use super::talk::{CodeTopic, Dialogues, Exchange, Quotation};
use crate::basics::git::Commit;
use crate::basics::path;
use crate::model::DiffLine;
use crate::query::history::{Identification, LogOrigin, LoggedEdit};
use crate::query::{Reference, SessionName};
use crate::store::{Place, Store};

/// The turns and the commits behind one target.
#[derive(Default)]
pub struct Attribution {
    /// One for each turn, in the order of the answer.
    pub credits: Vec<Credit>,
    /// What git says about the target, newest first.
    pub commits: Vec<Arc<Commit>>,
    /// The words of the target. A reason must be about them.
    pub topic: CodeTopic,
    /// Where no edit wrote some lines, passages that discuss a name in them.
    pub mentions: Vec<Quotation>,
    /// Where no edit wrote some lines, the turns behind the rest of their commit. They may still have discussed them.
    pub commit_credits: Vec<Credit>,
    /// What those turns' log lacks, which may be why it has no edit of the lines.
    pub gap: Option<Evidence>,
    /// How many edits were left out because they are to a file of the same name in another project.
    pub namesakes: usize,
}

/// The claim that one turn is behind some code, with the evidence for it.
///
/// A turn can make many edits, so the credit points to the edit or the command that says most. The words of
/// the conversation are looked up only for the credits that stay in an answer.
#[derive(Clone)]
pub struct Credit {
    pub origin: LogOrigin,
    /// `None` for a turn that only ran a command.
    pub edit: Option<LoggedEdit>,
    pub confidence: Confidence,
    /// What the turn did, and then any reasons for doubt.
    pub evidence: Vec<Evidence>,
    /// The hashes of the commits that it is behind.
    pub commits: Vec<String>,
    /// Those of them for which no turn of its session did more.
    pub main_commits: Vec<String>,
    /// The code that its explanation must be about. If this is empty, it is all that the edit changed.
    pub subject: String,
    /// The message of the commit that was asked about, which the explanation may be about too.
    pub message: String,
    /// How much the reason is to be looked for near it, from 0 to 1.
    pub weight: f64,
    /// The credit's words, where they were looked up at once so that the conversation could be dropped.
    pub description: Option<Arc<Match>>,
}

impl Credit {
    /// A strong credit, until [`Credit::doubt`] says otherwise.
    pub fn new(origin: &LogOrigin, evidence: Evidence) -> Credit {
        Credit {
            origin: origin.clone(),
            edit: None,
            confidence: Confidence::Strong,
            evidence: vec![evidence],
            commits: Vec::new(),
            main_commits: Vec::new(),
            subject: String::new(),
            message: String::new(),
            weight: 1.0,
            description: None,
        }
    }

    pub fn of_edit(edit: &LoggedEdit, evidence: Evidence) -> Credit {
        Credit { edit: Some(edit.clone()), ..Credit::new(&edit.origin, evidence) }
    }

    /// Makes the credit weak, and says why.
    pub fn doubt(&mut self, kind: EvidenceKind, detail: impl Into<String>) {
        self.confidence = Confidence::Weak;
        self.evidence.push(Evidence { is_doubt: true, ..Evidence::new(kind, detail) });
    }

    pub fn doubt_if_by_shell(&mut self) {
        if self.edit.as_ref().is_some_and(|edit| edit.is_by_shell) {
            self.doubt(
                EvidenceKind::Shell,
                "the change was made through the shell, and the log does not show it exactly",
            );
        }
    }

    pub fn doubt_unless_sure(&mut self, identification: Identification) {
        let detail = match identification {
            Identification::FolderName => {
                "it was made in another folder, and only that folder's name says that it is this project"
            }
            Identification::FewLines => "it was made in another folder, which may hold another project",
            Identification::Content | Identification::Clone | Identification::Path => return,
        };
        self.doubt(EvidenceKind::Checkout, detail);
    }

    /// The credit as a response gives it. `dialogues` must have loaded its origin.
    pub fn to_match(&self, store: &Store, dialogues: &Dialogues) -> Match {
        let exchange = Exchange::of(dialogues, &self.origin, &self.topic());
        let project = dialogues.project_of(&self.origin);
        let turn = dialogues.turn_of(&self.origin);
        let session = &store[self.origin.session()];
        Match {
            session: SessionName::of(session),
            agent: session.agent.names().id,
            reference: self.reference(store, dialogues),
            turn: Reference::to(store, turn),
            time: self.origin.time,
            title: dialogues.title_of(&self.origin).map(String::from),
            project: project.map(String::from),
            branch: self.origin.branch.as_deref().map(String::from),
            earlier_request: exchange.earlier_request,
            request: exchange.request.unwrap_or_default(),
            approval: exchange.approval,
            decisions: exchange.decisions,
            explanation_ref: exchange.explanation.as_ref().map(|said| Reference::to(store, said.place)),
            explanation_source: exchange.explanation.as_ref().map(|said| said.source).unwrap_or_default(),
            explanation: exchange.explanation.map(|said| said.text).unwrap_or_default(),
            confidence: self.confidence,
            evidence: self.evidence.clone(),
            commits: self.commits.clone(),
            file: self.edit.as_ref().map(|edit| path::relative_to(&edit.spelled_path, project).to_owned()),
            diff: None,
            main_commits: self.main_commits.clone(),
            assistant: session.agent.names().assistant,
        }
    }

    /// Where `show` finds the edit in the main conversation.
    pub fn reference(&self, store: &Store, dialogues: &Dialogues) -> Reference {
        let moment = dialogues.in_main_thread(&self.origin);
        Reference::to(store, moment.dialogue.key.thread.place(moment.position))
    }

    fn topic(&self) -> CodeTopic {
        let mut topic = CodeTopic::default();
        topic.add_code(&self.subject);
        topic.add_code(&self.message);
        let Some(edit) = &self.edit else { return topic };
        topic.set_file(&edit.path);
        let mut changed = String::new();
        for line in edit.diff.iter() {
            if let DiffLine::Added(text) | DiffLine::Removed(text) = line {
                changed.extend([text, "\n"]);
            }
        }
        if self.subject.is_empty() {
            topic.add_code(&changed);
        } else {
            topic.add_setting(&changed);
        }
        topic
    }
}

/// `items` grouped by the turn of each one's origin. Groups and their items keep the order of `items`.
pub fn by_turn<T>(
    dialogues: &Dialogues,
    items: impl IntoIterator<Item = T>,
    origin: fn(&T) -> &LogOrigin,
) -> Vec<Vec<T>> {
    let mut positions: HashMap<Place, usize> = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let position = *positions.entry(dialogues.turn_of(origin(&item))).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    groups
}
