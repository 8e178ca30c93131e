//! What was done, day by day and repository by repository?

mod days;
mod logs;
mod reading;
mod response;
mod session_day;
mod sum;

pub use response::{
    DayOfWork, EditedPath, Figures, JournalResponse, RepositoryDay, RepositoryTotal, Request, SessionDay,
};

use super::usage::{PriceList, expenses_in, unpriced};
use crate::basics::error::Result;
use crate::basics::time::{Clock, Time};
use crate::model::Concern;
use crate::store::{Run, Selection, SessionKey, SessionSet, Store};
use days::{Days, PeriodSums};
use logs::Logs;

/// Which work to tell of, and the clock that says which day it belongs to.
pub struct JournalRequest {
    pub selection: Selection,
    pub prices: PriceList,
    pub clock: Clock,
}

pub fn journal(store: &Store, run: &Run, request: &JournalRequest) -> Result<JournalResponse> {
    use Concern::{Branches, Copies, Edits, Projects, Text, Times, Titles, Tools};
    run.rely_on(&[Text, Times, Projects, Branches, Titles, Copies, Tools, Edits]);
    let range = request.selection.range;
    let logs = Logs::around(store, run, range)?;
    let repositories = logs.repositories(store, run);
    let admitted = store.admitted(run, &request.selection, logs.about.keys().copied());
    let selected_time = |session: SessionKey, time: Option<Time>| {
        if admitted.contains(&session) && range.contains(time) { time } else { None }
    };

    let mut days = Days::new(store, &logs.about, request.clock);
    for noted in logs.entries {
        if let Some(time) = selected_time(noted.session, noted.time) {
            days.at(noted.session, time).add(&noted.item, time);
        }
    }
    for &session in &admitted {
        for gap in logs.timelines.gaps(session, range) {
            days.at(session, gap.end).sum.active.add(gap);
        }
    }
    let expenses = expenses_in(
        store,
        run,
        logs.bills,
        &logs.about.keys().copied().collect(),
        &request.selection,
        &request.prices,
    )?;
    for expense in &expenses {
        let Some(time) = expense.time else { continue };
        let work = days.at(expense.session, time);
        if let Some(branch) = &expense.branch {
            work.note_branch(branch, time);
        }
        work.sum.cost_usd += expense.cost.usd;
        work.sum.is_lower_bound |= expense.cost.doubt.is_some();
    }

    let mut sums = PeriodSums::default();
    let days = days.finish(&repositories, &mut sums);
    let last_active = if days.is_empty() { last_active(store, run, &request.selection) } else { None };
    Ok(JournalResponse {
        since: range.since,
        until: range.until,
        days,
        projects: sums.repositories(),
        is_lower_bound: sums.total.is_lower_bound,
        total: sums.total.figures(),
        unpriced: unpriced(&expenses),
        last_active,
    })
}

/// When a session of the selected project and branch last had a message, at whatever time.
fn last_active(store: &Store, run: &Run, selection: &Selection) -> Option<Time> {
    let sessions: SessionSet = store.admitted(run, selection, store.everything());
    sessions.into_iter().filter_map(|session| store.end(run, &store[session]).time).max()
}
