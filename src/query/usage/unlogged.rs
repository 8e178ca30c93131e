//! The calls that leave nothing in a log but a rise in the client's running total: titles, compactions and the like.
//!
//! The totals of one count form a tree, since a resume goes on from a total and so does a fork. What a total has
//! beyond the one that it goes on from, and beyond the bills between the two, is what such calls used.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bills::{Billed, LoggedTotal};
use crate::agent::Agent;
use crate::basics::time::Time;
use crate::model::{Bill, Charge, FastMap, FastSet, Identity, Tokens};
use crate::store::{Occurrence, SessionKey, Store};

/// By session, the identities of the calls that its files hold, whether as originals or as copies.
pub type HeldCalls = FastMap<SessionKey, FastSet<u64>>;

/// The calls of the sessions that have a running total. `bills` must still have their copies.
pub fn held_calls(bills: &[Occurrence<Billed>], totals: &[LoggedTotal]) -> HeldCalls {
    let mut held: HeldCalls = totals.iter().map(|total| (total.session, FastSet::default())).collect();
    for bill in bills {
        if let Some(calls) = held.get_mut(&bill.session) {
            calls.insert(bill.identity.original);
        }
    }
    held
}

/// Adds to `bills`, which has each call once, a bill for whatever else each of `totals` accounts for.
pub fn add_to(bills: &mut Vec<Occurrence<Billed>>, mut totals: Vec<LoggedTotal>, held: &HeldCalls, store: &Store) {
    if totals.is_empty() {
        return;
    }
    totals.sort_by_key(|logged| (logged.total.since, size(logged), logged.last_reply));
    let mut accounts = Accounts::new(store, bills, held);
    let mut unlogged = Vec::new();
    for count in totals.chunk_by(|a, b| a.total.since == b.total.since) {
        let mut settled: Vec<(&LoggedTotal, Amounts)> = Vec::new();
        // One total can stand in several sessions. The one that it came from explains the most of it.
        for copies in count.chunk_by(|a, b| (size(a), a.last_reply) == (size(b), b.last_reply)) {
            let settlements = copies.iter().map(|logged| accounts.settle(logged, &settled));
            let Some(best) = settlements.min_by_key(|settlement| settlement.unlogged_size()) else { continue };
            settled.extend(copies.iter().map(|logged| (logged, best.accounted.clone())));
            unlogged.extend(best.into_bill());
        }
    }
    bills.extend(unlogged);
}

/// A figure that grows with every call.
fn size(logged: &LoggedTotal) -> u64 {
    logged.total.charges.iter().map(|charge| charge.tokens.all()).sum()
}

/// The bills that the totals are compared with.
struct Accounts<'a> {
    store: &'a Store,
    bills: &'a mut [Occurrence<Billed>],
    held: &'a HeldCalls,
    /// The time and the index of each bill that a session holds, in order of time.
    by_session: FastMap<SessionKey, Vec<(Time, usize)>>,
}

/// What came of comparing one total with the bills.
struct Settlement<'t> {
    logged: &'t LoggedTotal,
    unlogged: Vec<Charge<Arc<str>>>,
    /// All that has a bill from the start of the count up to this total, `unlogged` included.
    accounted: Amounts,
}

/// Tokens by the model's bare id, since a total and a reply can spell one model differently.
#[derive(Clone, Default)]
struct Amounts {
    tokens: BTreeMap<String, Tokens>,
    /// By bare id, the first spelling that was met.
    spellings: BTreeMap<String, Arc<str>>,
    web_searches: u32,
}

impl<'a> Accounts<'a> {
    fn new(store: &'a Store, bills: &'a mut [Occurrence<Billed>], held: &'a HeldCalls) -> Accounts<'a> {
        let timed =
            bills.iter().enumerate().filter_map(|(index, bill)| Some((bill.identity.original, (bill.time?, index))));
        let places: FastMap<u64, (Time, usize)> = timed.collect();
        let mut by_session = FastMap::default();
        for (&session, calls) in held {
            let mut in_order = Vec::from_iter(calls.iter().filter_map(|call| places.get(call).copied()));
            in_order.sort_unstable();
            by_session.insert(session, in_order);
        }
        Accounts { store, bills, held, by_session }
    }

    /// `earlier` has the smaller totals of the same count, each with what was accounted for by then.
    fn settle<'t>(&mut self, logged: &'t LoggedTotal, earlier: &[(&LoggedTotal, Amounts)]) -> Settlement<'t> {
        let agent = self.store[logged.session].agent;
        let is_in_its_history =
            |other: &LoggedTotal| other.last_reply.is_some_and(|reply| self.held[&logged.session].contains(&reply));
        let resumed = earlier.iter().rfind(|(other, _)| other.session == logged.session);
        let forked = || earlier.iter().rfind(|(other, _)| is_in_its_history(other)).or(earlier.last());
        let (from, mut accounted) = match resumed.or_else(forked) {
            Some((other, accounted)) if resumed.is_some() => (other.until, accounted.clone()),
            Some((other, accounted)) => (Some(other.time.plus(1)), accounted.clone()),
            None => (Some(logged.total.since), Amounts::default()),
        };
        if let Some(from) = from {
            self.cover(logged, from, &mut accounted);
        }
        let mut total = Amounts::default();
        for charge in &logged.total.charges {
            total.add(agent, &charge.model, charge.tokens, charge.web_searches);
        }
        let unlogged = total.beyond(&accounted);
        for charge in &unlogged {
            accounted.add(agent, &charge.model, charge.tokens, charge.web_searches);
        }
        Settlement { logged, unlogged, accounted }
    }

    /// Adds the bills to `accounted` that `logged` covers from the time `from` on.
    fn cover(&mut self, logged: &LoggedTotal, from: Time, accounted: &mut Amounts) {
        let in_order = &self.by_session[&logged.session];
        let later = &in_order[in_order.partition_point(|&(time, _)| time < from)..];
        for &(_, index) in later.iter().take_while(|(time, _)| logged.until.is_none_or(|until| *time < until)) {
            let bill = &mut self.bills[index].item.bill;
            // Whatever a placeholder leaves out of the output is in the total.
            bill.is_final = true;
            for charge in bill.charges() {
                accounted.add(self.store[logged.session].agent, &charge.model, charge.tokens, charge.web_searches);
            }
        }
    }
}

impl Amounts {
    fn add(&mut self, agent: &dyn Agent, model: &str, tokens: Tokens, web_searches: u32) {
        let known = self.spellings.iter().find(|(_, spelling)| ***spelling == *model);
        let id = known.map_or_else(|| agent.model_key(model).bare_id, |(id, _)| id.clone());
        self.spellings.entry(id.clone()).or_insert_with(|| model.into());
        *self.tokens.entry(id).or_default() += tokens;
        self.web_searches = self.web_searches.saturating_add(web_searches);
    }

    /// A charge for each model of which this has more than `accounted`.
    fn beyond(&self, accounted: &Amounts) -> Vec<Charge<Arc<str>>> {
        let of = |amounts: &Amounts, id: &str| amounts.tokens.get(id).copied().unwrap_or_default();
        // Behind a gateway, a total can have a reply's tokens under quite another name.
        let mut misnamed = Tokens::default();
        for (id, tokens) in &accounted.tokens {
            misnamed += tokens.less(of(self, id));
        }
        let mut web_searches = self.web_searches.saturating_sub(accounted.web_searches);
        let mut charges = Vec::new();
        for (id, tokens) in &self.tokens {
            let more = tokens.less(of(accounted, id));
            let tokens = more.less(misnamed);
            misnamed = misnamed.less(more);
            if tokens.all() > 0 || web_searches > 0 {
                let model = accounted.spellings.get(id).unwrap_or(&self.spellings[id]).clone();
                let web_searches = std::mem::take(&mut web_searches);
                charges.push(Charge { model, tokens, web_searches, is_sum: true, ..Charge::default() });
            }
        }
        charges
    }
}

impl Settlement<'_> {
    fn unlogged_size(&self) -> u64 {
        self.unlogged.iter().map(|charge| charge.tokens.all()).sum()
    }

    fn into_bill(self) -> Option<Occurrence<Billed>> {
        let LoggedTotal { total, session, time, branch, .. } = self.logged;
        let mut charges = self.unlogged.into_iter();
        let bill = Bill { main: charges.next()?, extras: charges.collect(), is_final: true };
        Some(Occurrence {
            session: *session,
            identity: Identity::of((total.since, size(self.logged))),
            time: Some(*time),
            item: Billed { bill, branch: branch.clone(), is_reply: false },
        })
    }
}
