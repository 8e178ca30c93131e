//! What was spent, call by call. Every command that shows a cost gets it from [`expenses`], so no two can disagree.

use std::sync::Arc;

use super::bills::{LoggedBills, LoggedTotal};
use super::prices::{Cost, Doubt, PriceList, Pricer};
use super::unlogged;
use crate::basics::error::Result;
use crate::basics::time::{Time, TimeRange};
use crate::model::{Concern, Tokens};
use crate::store::{Run, Selection, SessionKey, SessionSet, Store};

/// One charge, with its cost. A call has several if it used several models.
pub struct Expense {
    pub session: SessionKey,
    pub time: Option<Time>,
    pub branch: Option<Arc<str>>,
    pub model: Arc<str>,
    pub tokens: Tokens,
    /// Whether it stands for an API reply. Of a reply's charges, only the first does.
    pub is_reply: bool,
    pub cost: Cost,
}

/// The selected expenses of `sessions`. A call that several of them hold counts once, for the one that it belongs to.
pub fn expenses(
    store: &Store,
    run: &Run,
    sessions: &SessionSet,
    selection: &Selection,
    prices: &PriceList,
) -> Result<Vec<Expense>> {
    let mut logged = LoggedBills::default();
    logged.read(store, run, &Vec::from_iter(sessions.iter().copied()))?;
    expenses_in(store, run, logged, sessions, selection, prices)
}

/// The same as [`expenses`], for a question that has `logged` the bills of `sessions` in a pass of its own.
pub fn expenses_in(
    store: &Store,
    run: &Run,
    mut logged: LoggedBills,
    sessions: &SessionSet,
    selection: &Selection,
    prices: &PriceList,
) -> Result<Vec<Expense>> {
    run.rely_on(&[Concern::Tokens, Concern::Replies]);
    logged.read(store, run, &sharing_a_count(store, run, sessions, &logged.totals))?;
    let LoggedBills { mut bills, totals } = logged;
    let held = unlogged::held_calls(&bills, &totals);
    store.merge_copies(run, &mut bills, |kept, copy| kept.merge(&mut copy.item));
    unlogged::add_to(&mut bills, totals, &held, store);
    bills.retain(|bill| sessions.contains(&bill.session));
    store.keep_selected(run, &mut bills, selection);

    let mut pricer = Pricer::new(prices);
    let mut expenses = Vec::with_capacity(bills.len());
    for billed in bills {
        for (index, charge) in billed.item.bill.charges().enumerate() {
            let mut cost = pricer.cost(store[billed.session].agent, charge, billed.time);
            let is_reply = billed.item.is_reply && index == 0;
            if is_reply && !billed.item.bill.is_final {
                cost.doubt = cost.doubt.or(Some(Doubt::NoFinalOutput));
            }
            expenses.push(Expense {
                session: billed.session,
                time: billed.time,
                branch: billed.item.branch.clone(),
                model: charge.model.clone(),
                tokens: charge.tokens,
                is_reply,
                cost,
            });
        }
    }
    Ok(expenses)
}

/// The sessions besides `read` from which one of `totals` may go on. Those were active while it was being counted.
fn sharing_a_count(store: &Store, run: &Run, read: &SessionSet, totals: &[LoggedTotal]) -> Vec<SessionKey> {
    if totals.is_empty() {
        return Vec::new();
    }
    let range = TimeRange {
        since: totals.iter().map(|logged| logged.total.since).min(),
        until: totals.iter().map(|logged| logged.time).max(),
    };
    store.overlapping(run, &range, &store.everything().into_iter().filter(|key| !read.contains(key)).collect())
}
