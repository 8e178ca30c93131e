//! Tokens and cost, with each reply counted once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use crate::agent::claude::{Charge, Needles, Next, Reply, Tokens};
use crate::basics::path::PathKey;
use crate::basics::time::{Clock, Period};
use crate::query::pricing::PriceList;
use crate::store::{Held, Selection, Store};

const UNKNOWN: &str = "(unknown)";

#[derive(Clone, Copy)]
pub enum Grouping {
    Period(Period),
    Project,
    Model,
    Session,
}

#[derive(Clone, Default)]
pub struct Total {
    pub replies: u64,
    pub tokens: Tokens,
    pub cost: f64,
    /// Whether some of the tokens have no price, and so are not in `cost`.
    pub is_incomplete: bool,
}

#[derive(Default)]
pub struct Usage {
    pub rows: BTreeMap<String, Total>,
    pub total: Total,
    pub unpriced: BTreeSet<String>,
    /// Replies whose final output figure is not in the log.
    pub provisional: u64,
    /// Replies that may have had a long-context surcharge that the price list lacks.
    pub without_surcharge: u64,
}

struct Billed {
    charge: Charge<Arc<str>>,
    side_charges: Box<[Charge<Arc<str>>]>,
    is_final: bool,
}

impl Billed {
    /// Of two lines of a reply, keeps the figures of the one with more output, or else the finished one.
    fn merge(&mut self, other: &mut Billed) {
        if (other.charge.tokens.output, other.is_final) > (self.charge.tokens.output, self.is_final) {
            std::mem::swap(self, other);
        }
        self.is_final |= other.is_final;
    }
}

pub fn measure(store: &Store, selection: &Selection, grouping: Grouping, prices: &PriceList, clock: &Clock) -> Usage {
    let replies = replies(store, selection);
    let projects = if matches!(grouping, Grouping::Project) { project_names(store, &replies) } else { HashMap::new() };
    let mut periods = BTreeMap::new();
    let mut key = |reply: &Held<Billed>, model: &str| match grouping {
        Grouping::Period(period) => {
            reply.time.map(|time| periods.entry(clock.day(time)).or_insert_with_key(|&day| period.key(day)).clone())
        }
        Grouping::Project => projects.get(&reply.session).map(|project| project.to_string()),
        Grouping::Model => Some(model.to_owned()),
        Grouping::Session => Some(store.sessions[reply.session].id.clone()),
    };
    let mut usage = Usage::default();
    let mut known_prices = HashMap::new();
    for reply in &replies {
        usage.provisional += u64::from(!reply.item.is_final);
        for (index, charge) in std::iter::once(&reply.item.charge).chain(&reply.item.side_charges).enumerate() {
            let price = *known_prices.entry(&charge.model).or_insert_with(|| prices.of(&charge.model));
            let cost = price.and_then(|price| prices.cost(price, charge));
            usage.without_surcharge += u64::from(price.is_some_and(|price| price.lacks_surcharge(charge)));
            if cost.is_none() {
                usage.unpriced.insert(charge.model.to_string());
            }
            for total in [
                &mut usage.total,
                usage.rows.entry(key(reply, &charge.model).unwrap_or_else(|| UNKNOWN.into())).or_default(),
            ] {
                total.replies += u64::from(index == 0);
                total.tokens += charge.tokens;
                total.cost += cost.unwrap_or(0.0);
                total.is_incomplete |= cost.is_none();
            }
        }
    }
    usage
}

fn replies(store: &Store, selection: &Selection) -> Vec<Held<Billed>> {
    let sieve = Needles::default().replies().sieve();
    let scanned = store.scan(&store.everything(), |session, file| {
        let mut replies: Vec<Held<Billed>> = Vec::new();
        let mut model: Arc<str> = Arc::default();
        store.monitor.read(&file.path, &sieve, |event| {
            if let Some(reply) = event.reply() {
                let (identity, mut item) = (reply.identity(), billed(&reply, &mut model));
                // The lines of one reply mostly follow each other. Merging those here saves memory.
                match replies.last_mut().filter(|last| last.identity.key == identity.key) {
                    Some(last) => last.item.merge(&mut item),
                    None => replies.push(Held { session, identity, time: event.time, item }),
                }
            }
            Next::Match
        });
        replies.shrink_to_fit();
        replies
    });
    let mut replies = Vec::with_capacity(scanned.iter().map(|file| file.value.len()).sum());
    scanned.into_iter().for_each(|file| replies.extend(file.value));
    store.keep_originals(&mut replies, |original, copy| original.merge(&mut copy.item));
    store.keep_selected(&mut replies, selection);
    replies
}

/// `last_model` lets a file's replies share one copy of the name.
fn billed(reply: &Reply, last_model: &mut Arc<str>) -> Billed {
    let mut share = |Charge { model, tokens, web_searches, fast, us_only }: Charge<std::borrow::Cow<str>>| {
        if **last_model != *model {
            *last_model = model.into();
        }
        Charge { model: last_model.clone(), tokens, web_searches, fast, us_only }
    };
    Billed {
        charge: share(reply.charge()),
        side_charges: reply.side_charges().into_iter().map(share).collect(),
        is_final: reply.is_final(),
    }
}

/// The project of each session that has replies. A Windows folder goes by its first spelling.
fn project_names<'s>(store: &'s Store, replies: &[Held<Billed>]) -> HashMap<usize, &'s str> {
    let sessions: Vec<usize> = replies.iter().map(|reply| reply.session).collect::<BTreeSet<_>>().into_iter().collect();
    store.load_headings(&sessions);
    let mut spellings: HashMap<PathKey, &str> = HashMap::new();
    let name = |session: usize| {
        let project = store.heading(&store.sessions[session]).project.as_deref()?;
        Some((session, *spellings.entry(PathKey::new(project)).or_insert(project)))
    };
    sessions.into_iter().filter_map(name).collect()
}
