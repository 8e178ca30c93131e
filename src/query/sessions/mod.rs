//! Which sessions are there?

mod rows;

use std::cmp::Reverse;

use serde::Serialize;

pub use rows::{SessionCost, SessionRow, rows};

use super::maskable;
use super::usage::{PriceList, expenses};
use crate::basics::error::Result;
use crate::model::{Concern, FastMap, FastSet};
use crate::store::{Run, Selection, SessionKey, SessionSet, Store};

/// Which sessions to list, and in what order.
#[derive(Default)]
pub struct SessionsRequest {
    pub selection: Selection,
    /// Keep only this many of the last active, before sorting.
    pub recent: Option<usize>,
    pub order: Order,
    /// Also list the files that hold no conversation.
    pub with_empty: bool,
}

/// What sessions are sorted by, greatest first.
#[derive(Clone, Copy, Default)]
pub enum Order {
    #[default]
    Time,
    Size,
    Prompts,
    Cost,
}

/// The sessions, and how many were left out.
#[derive(Serialize)]
pub struct SessionsResponse {
    pub sessions: Vec<SessionRow>,
    /// How many there would be without `recent`.
    #[serde(skip)]
    pub listable: usize,
    /// How many selected files were left out for having no conversation.
    #[serde(skip)]
    pub empty: usize,
    /// How many selected sessions were left out because only their subagents' logs are there.
    #[serde(skip)]
    pub without_main: usize,
    /// Whether some agent has several roots, so that the agent does not tell where a session is.
    #[serde(skip)]
    pub has_several_roots: bool,
}

maskable!(SessionsResponse { sessions } except { listable, empty, without_main, has_several_roots });

pub fn sessions(store: &Store, run: &Run, request: &SessionsRequest) -> Result<SessionsResponse> {
    use Concern::{Branches, Copies, Projects, Text, Times, Titles};
    run.rely_on(&[Text, Times, Projects, Branches, Titles, Copies]);
    let (selected, without_main): (Vec<_>, Vec<_>) = store
        .selected(run, &request.selection, store.everything())
        .into_iter()
        .partition(|&key| store[key].main().is_some());
    let mut chosen =
        store.filter(run, &selected, |session| store.end(run, session).has_conversation || request.with_empty);
    let listable = chosen.len();
    chosen.sort_by_key(|&session| Reverse(store.end(run, &store[session]).time));
    chosen.truncate(request.recent.unwrap_or(usize::MAX));

    let mut sessions = rows(store, run, &chosen)?;
    match request.order {
        Order::Time => {}
        Order::Size => sessions.sort_by_key(|row| Reverse(row.bytes)),
        Order::Prompts => sessions.sort_by_key(|row| Reverse(row.prompts)),
        Order::Cost => {
            add_costs(store, run, &mut sessions)?;
            let usd = |row: &SessionRow| row.cost.map_or(0.0, |cost| cost.cost_usd);
            sessions.sort_by(|a, b| usd(b).total_cmp(&usd(a)));
        }
    }
    let agents: FastSet<&str> = store.roots().iter().map(|root| root.agent.names().id).collect();
    Ok(SessionsResponse {
        sessions,
        listable,
        empty: selected.len() - listable,
        without_main: without_main.len(),
        has_several_roots: store.roots().len() > agents.len(),
    })
}

/// Every session is read, since a call that a fork copied costs only its original anything.
fn add_costs(store: &Store, run: &Run, rows: &mut [SessionRow]) -> Result<()> {
    let everything = SessionSet::from_iter(store.everything());
    let mut costs: FastMap<SessionKey, SessionCost> = FastMap::default();
    for expense in expenses(store, run, &everything, &Selection::default(), &PriceList::load(None)?)? {
        let cost = costs.entry(expense.session).or_default();
        cost.cost_usd += expense.cost.usd;
        cost.is_lower_bound |= expense.cost.doubt.is_some();
    }
    for row in rows {
        row.cost = Some(costs.remove(&row.id.key).unwrap_or_default());
    }
    Ok(())
}
