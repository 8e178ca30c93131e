//! How many tokens were used, at what list price? Each reply counts once.

mod bills;
mod prices;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

pub use bills::{BillReader, Billed, keep_one_of_each};
pub use prices::{Cost, PriceList, Pricer};

use super::{Reference, maskable};
use crate::agent::{Next, Topic, Want};
use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::basics::time::{Clock, Day, Period};
use crate::model::{Concern, FastMap, Tokens};
use crate::store::repository::Repositories;
use crate::store::{Occurrence, Run, Selection, SessionKey, SessionSet, Store};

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
    pub total: Total,
    pub prices_as_of: String,
    #[serde(skip)]
    pub grouping: Grouping,
    #[serde(skip)]
    pub has_users_prices: bool,
    /// How many replies have no final output figure in the log.
    #[serde(skip)]
    pub provisional: u64,
    /// How many replies may have had a surcharge for their length that the price list lacks.
    #[serde(skip)]
    pub without_surcharge: u64,
}

maskable!(UsageResponse { rows } except {
    unpriced, total, prices_as_of, grouping, has_users_prices, provisional, without_surcharge,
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

/// Some replies, added up.
#[derive(Clone, Default, Serialize)]
pub struct Total {
    pub replies: u64,
    #[serde(flatten)]
    pub tokens: Tokens,
    #[serde(serialize_with = "serialize_dollars")]
    pub cost_usd: f64,
    /// Whether some of the tokens have no price, and so are not in the cost.
    #[serde(skip)]
    pub is_incomplete: bool,
}

/// Writes a cost without the noise that a long sum leaves in its last digits.
pub fn serialize_dollars<S: Serializer>(cost: &f64, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_f64((cost * 1e8).round() / 1e8)
}

pub fn usage(store: &Store, run: &Run, request: &UsageRequest) -> Result<UsageResponse> {
    run.rely_on(&[Concern::Tokens, Concern::Replies]);
    let bills = selected_bills(store, run, &request.selection)?;
    let mut keys = RowKeys::new(store, run, request, &bills);
    let mut pricer = Pricer::new(&request.prices);
    let mut rows: BTreeMap<String, Total> = BTreeMap::new();
    let mut response = UsageResponse::empty(request);
    for bill in &bills {
        response.provisional += u64::from(!bill.item.bill.is_final);
        for (index, charge) in bill.item.charges().enumerate() {
            let cost = pricer.cost(store[bill.session].agent, charge);
            response.without_surcharge += u64::from(cost.may_lack_a_surcharge);
            if !cost.is_complete {
                response.unpriced.insert(charge.model.to_string());
            }
            // An extra charge is part of its reply, and no further one.
            let amount = Total {
                replies: u64::from(index == 0),
                tokens: charge.tokens,
                cost_usd: cost.usd,
                is_incomplete: !cost.is_complete,
            };
            response.total.add(&amount);
            rows.entry(keys.of(bill, &charge.model)).or_default().add(&amount);
        }
    }
    response.rows = rows.into_iter().map(|(key, total)| keys.row(key, total)).collect();
    if !matches!(request.grouping, Grouping::Period(_)) {
        response.rows.sort_by(|a, b| b.total.cost_usd.total_cmp(&a.total.cost_usd));
    }
    Ok(response)
}

fn selected_bills(store: &Store, run: &Run, selection: &Selection) -> Result<Vec<Occurrence<Billed>>> {
    let want = Want::topics(&[Topic::Replies]);
    let scanned = store.scan(run, &store.everything(), |file| {
        let mut reader = BillReader::new(file.key.session);
        store.read(run, file, |event| {
            reader.see(event);
            Next::Wanted(&want)
        });
        reader.finish()
    })?;
    let mut bills = Vec::with_capacity(scanned.iter().map(|scanned| scanned.value.len()).sum());
    scanned.into_iter().for_each(|scanned| bills.extend(scanned.value));
    keep_one_of_each(store, run, &mut bills);
    store.keep_selected(run, &mut bills, selection);
    Ok(bills)
}

impl UsageResponse {
    fn empty(request: &UsageRequest) -> UsageResponse {
        UsageResponse {
            rows: Vec::new(),
            unpriced: BTreeSet::new(),
            total: Total::default(),
            prices_as_of: request.prices.as_of().to_owned(),
            grouping: request.grouping,
            has_users_prices: request.prices.has_users_prices(),
            provisional: 0,
            without_surcharge: 0,
        }
    }
}

impl Total {
    fn add(&mut self, other: &Total) {
        self.replies += other.replies;
        self.tokens += other.tokens;
        self.cost_usd += other.cost_usd;
        self.is_incomplete |= other.is_incomplete;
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
    fn new(store: &'a Store, run: &'a Run, request: &'a UsageRequest, bills: &[Occurrence<Billed>]) -> RowKeys<'a> {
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
            Grouping::Project => keys.read_projects(run, bills.iter().map(|bill| bill.session).collect()),
            Grouping::Repository => {
                run.rely_on(&[Concern::Projects]);
                keys.repositories = store.repositories(run);
            }
            Grouping::Branch => run.rely_on(&[Concern::Branches]),
            Grouping::Session => store.load_headings(run, bills.iter().map(|bill| bill.session)),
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

    fn of(&mut self, bill: &Occurrence<Billed>, model: &str) -> String {
        match (self.request.grouping, bill.time) {
            (Grouping::Period(period), Some(time)) => {
                let day = self.request.clock.day(time);
                let key = self.periods.entry(day).or_insert_with(|| {
                    self.day_in_period.insert(period.key(day), day);
                    period.key(day)
                });
                key.clone()
            }
            (Grouping::Period(_), None) => UNKNOWN.to_owned(),
            (Grouping::Project, _) => self.projects.get(&bill.session).copied().unwrap_or(UNKNOWN).to_owned(),
            (Grouping::Repository, _) => self.repositories.of(bill.session).unwrap_or(UNKNOWN).to_owned(),
            (Grouping::Branch, _) => bill.item.branch.as_deref().unwrap_or(UNKNOWN).to_owned(),
            (Grouping::Agent, _) => self.store[bill.session].agent.names().id.to_owned(),
            (Grouping::Model, _) => model.to_owned(),
            (Grouping::Session, _) => self.store[bill.session].id.clone(),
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
