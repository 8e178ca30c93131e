//! How many tokens were used, at what list price? Each call counts once.

mod bills;
mod expenses;
mod prices;
mod relative;
mod unlogged;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

pub use bills::{BillReader, LoggedBills};
pub use expenses::{Expense, expenses, expenses_in};
pub use prices::{Doubt, Estimate, PriceList};

use super::{Reference, maskable};
use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::basics::time::{Clock, Day, Period};
use crate::model::{Concern, FastMap, Tokens};
use crate::store::repository::Repositories;
use crate::store::{Run, Selection, SessionKey, SessionSet, Store};

/// The key of the row for replies whose day, project or branch the log does not give.
const UNKNOWN: &str = "(unknown)";

/// Which replies to add up, and how.
pub struct UsageRequest {
    pub selection: Selection,
    pub grouping: Grouping,
    pub prices: PriceList,
    pub clock: Clock,
}

/// What each row stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    Period(Period),
    Project,
    Repository,
    Branch,
    Agent,
    Model,
    Session,
}

/// Tokens and cost, by row and in all.
#[derive(Serialize)]
pub struct UsageResponse {
    /// Periods are in order of time. Other rows are in order of cost, greatest first.
    pub rows: Vec<UsageRow>,
    /// The models that needed a rate that is not known.
    pub unpriced: BTreeSet<String>,
    /// Whether the cost is known to be too low, or rests on a rate that is not known.
    pub is_lower_bound: bool,
    pub total: Total,
    pub prices_as_of: String,
    #[serde(skip)]
    pub grouping: Grouping,
    #[serde(skip)]
    pub has_users_prices: bool,
    /// How many calls each doubt is about.
    #[serde(skip)]
    pub doubts: BTreeMap<Doubt, u64>,
    /// By model, for those that have no price but a relative with one. They are in no total.
    #[serde(skip)]
    pub estimates: BTreeMap<String, Estimate>,
}

maskable!(UsageResponse { rows } except {
    unpriced, is_lower_bound, total, prices_as_of, grouping, has_users_prices, doubts, estimates,
});

/// The total of one day, project, branch, agent, model or session.
#[derive(Serialize)]
pub struct UsageRow {
    pub key: String,
    #[serde(flatten)]
    pub total: Total,
    /// It is given where the row is a session.
    #[serde(skip)]
    pub session: Option<RowSession>,
    /// It is given where the row is a period. It is one of the period's days.
    #[serde(skip)]
    pub day: Option<Day>,
}

maskable!(UsageRow { key, session } except { total, day });

/// What a table tells a session by.
pub struct RowSession {
    pub short_id: Reference,
    pub agent: &'static str,
    pub project: Option<String>,
    pub title: Option<String>,
}

maskable!(RowSession { short_id, project, title } except { agent });

/// Some expenses, added up.
#[derive(Clone, Default, Serialize)]
pub struct Total {
    pub replies: u64,
    #[serde(flatten)]
    pub tokens: Tokens,
    #[serde(serialize_with = "serialize_dollars")]
    pub cost_usd: f64,
    pub is_lower_bound: bool,
}

/// Writes a cost without the noise that a long sum leaves in its last digits.
pub fn serialize_dollars<S: Serializer>(cost: &f64, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_f64((cost * 1e8).round() / 1e8)
}

pub fn usage(store: &Store, run: &Run, request: &UsageRequest) -> Result<UsageResponse> {
    let everything = SessionSet::from_iter(store.everything());
    let expenses = expenses(store, run, &everything, &request.selection, &request.prices)?;
    let mut keys = RowKeys::new(store, run, request, &expenses);
    let mut totals: BTreeMap<String, Total> = BTreeMap::new();
    let mut total = Total::default();
    let mut doubts: BTreeMap<Doubt, u64> = BTreeMap::new();
    for expense in &expenses {
        total.add(expense);
        totals.entry(keys.of(expense)).or_default().add(expense);
        if let Some(doubt) = expense.cost.doubt {
            *doubts.entry(doubt).or_default() += 1;
        }
    }
    let mut rows = Vec::from_iter(totals.into_iter().map(|(key, total)| keys.row(key, total)));
    if !matches!(request.grouping, Grouping::Period(_)) {
        rows.sort_by(|a, b| b.total.cost_usd.total_cmp(&a.total.cost_usd));
    }
    Ok(UsageResponse {
        rows,
        unpriced: unpriced(&expenses),
        is_lower_bound: total.is_lower_bound,
        total,
        prices_as_of: request.prices.as_of().to_owned(),
        grouping: request.grouping,
        has_users_prices: request.prices.has_users_prices(),
        doubts,
        estimates: estimates(store, &request.prices, &expenses),
    })
}

/// The models that needed a rate that is not known.
pub fn unpriced(expenses: &[Expense]) -> BTreeSet<String> {
    expenses.iter().filter(|expense| expense.cost.lacks_a_rate()).map(|expense| expense.model.to_string()).collect()
}

fn estimates(store: &Store, prices: &PriceList, expenses: &[Expense]) -> BTreeMap<String, Estimate> {
    let mut by_model: BTreeMap<&str, (SessionKey, Tokens)> = BTreeMap::new();
    for expense in expenses.iter().filter(|expense| expense.cost.doubt == Some(Doubt::UnknownModel)) {
        by_model.entry(&expense.model).or_insert((expense.session, Tokens::default())).1 += expense.tokens;
    }
    let mut estimates = BTreeMap::new();
    for (model, (session, tokens)) in by_model {
        estimates
            .extend(prices.estimate(store[session].agent, model, tokens).map(|estimate| (model.to_owned(), estimate)));
    }
    estimates
}

impl Total {
    fn add(&mut self, expense: &Expense) {
        self.replies += u64::from(expense.is_reply);
        self.tokens += expense.tokens;
        self.cost_usd += expense.cost.usd;
        self.is_lower_bound |= expense.cost.doubt.is_some();
    }
}

/// Works out which row a charge belongs to.
struct RowKeys<'a> {
    store: &'a Store,
    run: &'a Run,
    request: &'a UsageRequest,
    periods: BTreeMap<Day, String>,
    day_in_period: FastMap<String, Day>,
    projects: FastMap<SessionKey, &'a str>,
    repositories: Repositories,
}

impl<'a> RowKeys<'a> {
    fn new(store: &'a Store, run: &'a Run, request: &'a UsageRequest, expenses: &[Expense]) -> RowKeys<'a> {
        let mut keys = RowKeys {
            store,
            run,
            request,
            periods: BTreeMap::new(),
            day_in_period: FastMap::default(),
            projects: FastMap::default(),
            repositories: Repositories::default(),
        };
        match request.grouping {
            Grouping::Period(_) => run.rely_on(&[Concern::Times]),
            Grouping::Project => keys.read_projects(run, expenses.iter().map(|expense| expense.session).collect()),
            Grouping::Repository => {
                run.rely_on(&[Concern::Projects]);
                keys.repositories = store.repositories(run);
            }
            Grouping::Branch => run.rely_on(&[Concern::Branches]),
            Grouping::Session => store.load_headings(run, expenses.iter().map(|expense| expense.session)),
            Grouping::Agent | Grouping::Model => {}
        }
        keys
    }

    /// A Windows folder goes by the first of its spellings.
    fn read_projects(&mut self, run: &Run, sessions: SessionSet) {
        run.rely_on(&[Concern::Projects]);
        self.store.load_headings(run, sessions.iter().copied());
        let mut spellings: FastMap<PathKey, &str> = FastMap::default();
        for session in sessions {
            if let Some(project) = &self.store.heading(run, &self.store[session]).project {
                self.projects.insert(session, spellings.entry(PathKey::new(project)).or_insert(project));
            }
        }
    }

    fn of(&mut self, expense: &Expense) -> String {
        match (self.request.grouping, expense.time) {
            (Grouping::Period(period), Some(time)) => {
                let day = self.request.clock.day(time);
                let key = self.periods.entry(day).or_insert_with(|| {
                    self.day_in_period.insert(period.key(day), day);
                    period.key(day)
                });
                key.clone()
            }
            (Grouping::Period(_), None) => UNKNOWN.to_owned(),
            (Grouping::Project, _) => self.projects.get(&expense.session).copied().unwrap_or(UNKNOWN).to_owned(),
            (Grouping::Repository, _) => self.repositories.of(expense.session).unwrap_or(UNKNOWN).to_owned(),
            (Grouping::Branch, _) => expense.branch.as_deref().unwrap_or(UNKNOWN).to_owned(),
            (Grouping::Agent, _) => self.store[expense.session].agent.names().id.to_owned(),
            (Grouping::Model, _) => expense.model.to_string(),
            (Grouping::Session, _) => self.store[expense.session].id.clone(),
        }
    }

    fn row(&self, key: String, total: Total) -> UsageRow {
        let session = if self.request.grouping == Grouping::Session { self.store.session_with_id(&key) } else { None };
        let session = session.map(|session| {
            let heading = self.store.heading(self.run, session);
            RowSession {
                short_id: Reference::to_session(session),
                agent: session.agent.names().id,
                project: heading.project.clone(),
                title: heading.title.clone(),
            }
        });
        UsageRow { session, day: self.day_in_period.get(&key).copied(), key, total }
    }
}
