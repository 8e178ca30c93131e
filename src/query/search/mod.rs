//! Which messages, or which sessions, hold exactly these words?

mod by_session;
mod corrections;
mod in_file;
mod matcher;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

pub use matcher::Matcher;

use super::{Excerpt, Reference, SessionName, maskable};
use crate::basics::error::Result;
use crate::basics::file;
use crate::basics::time::Time;
use crate::model::{Concern, Role};
use crate::store::{Occurrence, Run, Selection, SessionKey, Store};
use in_file::{Finding, SearchPass};
use matcher::WordSet;

/// What to look for, and where.
pub struct SearchRequest {
    pub matcher: Matcher,
    /// Whose text to search.
    pub roles: Vec<Role>,
    /// Give one hit for each session whose title and messages hold the words between them.
    pub by_session: bool,
    pub limit: Option<usize>,
    pub selection: Selection,
    /// Look in saved tool outputs even if the logs have a hit. With no hit, it is always done.
    pub wants_advice: bool,
}

/// The hits, and where else the words occur.
#[derive(Serialize)]
pub struct SearchResponse {
    /// The newest comes first.
    pub hits: Vec<Hit>,
    /// How many hits there are without the limit.
    #[serde(skip)]
    pub total: usize,
    /// The roles that were not searched, and would have a hit.
    #[serde(skip)]
    pub other_roles: BTreeSet<Role>,
    /// The files with the words among the tool outputs that the client saved outside the logs.
    #[serde(skip)]
    pub saved_outputs: Vec<String>,
}

maskable!(SearchResponse { hits, saved_outputs } except { total, other_roles });

/// A message that holds the words.
#[derive(Serialize)]
pub struct Hit {
    pub session: SessionName,
    #[serde(rename = "ref")]
    pub reference: Reference,
    /// It is `title` for a session that matched by its title alone.
    pub role: &'static str,
    pub time: Option<Time>,
    pub project: Option<String>,
    pub branch: Option<String>,
    pub title: Option<String>,
    pub snippet: Excerpt,
    pub agent: &'static str,
    pub prompts_only: bool,
    /// For a correction, the call that it refused or the end of the reply that it answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<Excerpt>,
}

maskable!(Hit { session, reference, project, branch, title, snippet, refused } except { role, time, agent, prompts_only });

/// One search of one store.
struct RunningSearch<'a> {
    store: &'a Store,
    run: &'a Run,
    matcher: &'a Matcher,
    selection: &'a Selection,
}

/// What one pass over the logs found.
struct Findings {
    /// What is selected and is no copy.
    own: Vec<Occurrence<Finding>>,
    /// By session, the words of the findings that it only has as copied history.
    inherited: BTreeMap<SessionKey, WordSet>,
}

pub fn search(store: &Store, run: &Run, request: &SearchRequest) -> Result<SearchResponse> {
    use Concern::{Branches, Copies, Projects, Text, Times, Titles, Tools};
    run.rely_on(&[Text, Times, Projects, Branches, Titles, Copies, Tools]);
    let search = RunningSearch { store, run, matcher: &request.matcher, selection: &request.selection };
    let roles = request.roles.as_slice();
    let unsearched: Vec<Role> = Role::ALL.into_iter().filter(|role| !roles.contains(role)).collect();

    let mut found = if request.by_session {
        by_session::best_of_each(&search, roles)?
    } else {
        search.messages(roles, &unsearched)?
    };
    if request.by_session && found.is_empty() {
        found = search.messages(&[], &unsearched)?;
    }
    let is_sample = |finding: &Occurrence<Finding>| finding.item.snippet.is_none();
    let other_roles =
        found.iter().filter(|finding| is_sample(finding)).filter_map(|finding| finding.item.role).collect();
    found.retain(|finding| !is_sample(finding));
    found.sort_unstable_by_key(|hit| (Reverse(hit.time), hit.session, Reverse(hit.item.line), hit.item.role));
    let total = found.len();
    found.truncate(request.limit.unwrap_or(total));

    store.load_headings(run, found.iter().map(|finding| finding.session));
    let hits: Vec<Hit> = found.into_iter().map(|finding| search.hit(finding)).collect();
    let looks_outside = roles.contains(&Role::Tool) && (hits.is_empty() || request.wants_advice);
    let saved_outputs = if looks_outside { search.saved_outputs()? } else { Vec::new() };
    Ok(SearchResponse { hits, total, other_roles, saved_outputs })
}

impl RunningSearch<'_> {
    /// Each message in `roles` that holds every word, and a sample of those in the roles `sampled`.
    fn messages(&self, roles: &[Role], sampled: &[Role]) -> Result<Vec<Occurrence<Finding>>> {
        Ok(self.scan(&SearchPass::for_all_words(self.matcher, roles, sampled))?.own)
    }

    fn scan(&self, pass: &SearchPass) -> Result<Findings> {
        let RunningSearch { store, run, selection, .. } = *self;
        let mut own = Vec::new();
        if self.matcher.has_words() {
            let scanned = store.scan(run, &store.everything(), |file| in_file::search(self, pass, file))?;
            own.extend(scanned.into_iter().flat_map(|scanned| scanned.value));
        }
        // All that the person wrote takes in the corrections.
        if pass.roles.contains(&Role::Correction) && !pass.roles.contains(&Role::Human) {
            own.extend(corrections::search(self, pass.takes_some_words)?);
        }
        let mut inherited: BTreeMap<SessionKey, WordSet> = BTreeMap::new();
        store.merge_copies(run, &mut own, |_, copy| {
            if selection.range.contains(copy.time) {
                inherited.entry(copy.session).or_default().add(copy.item.words);
            }
        });
        store.keep_selected(run, &mut own, selection);
        Ok(Findings { own, inherited })
    }

    fn hit(&self, Occurrence { session, time, item: finding, .. }: Occurrence<Finding>) -> Hit {
        let session = &self.store[session];
        let heading = self.store.heading(self.run, session);
        Hit {
            agent: session.agent.names().id,
            prompts_only: session.is_prompts_only(),
            session: SessionName::of(session),
            reference: match finding.role {
                Some(_) => Reference::to_line(self.store, finding.file, finding.line),
                None => Reference::to_session(session),
            },
            role: finding.role.map_or("title", Role::name),
            time,
            project: heading.project.clone(),
            branch: finding.branch,
            title: heading.title.clone(),
            snippet: finding.snippet.unwrap_or_default(),
            refused: finding.refused,
        }
    }

    fn saved_outputs(&self) -> Result<Vec<String>> {
        let RunningSearch { store, run, matcher, selection } = *self;
        let holds_the_words = |path: &PathBuf| match file::read_lossy(path) {
            Ok(text) => matcher.is_complete(matcher.words_in(&text)),
            Err(error) => {
                run.problems.could_not_read(path, error);
                false
            }
        };
        let scanned = store.scan(run, &store.selected(run, selection, store.everything()), |file| {
            let mut outputs = store[file.key.session].agent.saved_outputs(file.path());
            outputs.retain(holds_the_words);
            outputs
        })?;
        Ok(scanned.iter().flat_map(|scanned| &scanned.value).map(|path| path.to_string_lossy().into_owned()).collect())
    }
}

#[cfg(test)]
mod tests;
