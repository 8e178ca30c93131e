//! History that is about to be deleted, or is kept where no command reads it.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::{ExpiringSession, OtherVersion};
use crate::agent::{Retention, holds_messages, peek};
use crate::basics::time::{DAY, Time};
use crate::basics::{file, path};
use crate::query::cleanup_forecast::CleanupForecast;
use crate::store::{Root, Run, Session, Store};

/// A session is reported this many days before the cleanup can take it.
pub const WARNING_DAYS: i64 = 7;

/// The archived copies that differ from the live one, and so are not read until `archive` has given them a number.
pub fn other_versions(store: &Store) -> Vec<OtherVersion> {
    let mut versions = Vec::new();
    for session in store.sessions() {
        for read in &session.files {
            for copy in read.twins.iter().filter(|copy| store.root_of(copy).is_some_and(|root| root.is_archive)) {
                if !file::is_start_of(&copy.path, read.path()).unwrap_or(true)
                    && holds_messages(session.agent, &copy.path)
                {
                    let path = copy.path.to_string_lossy().into_owned();
                    versions.push(OtherVersion {
                        session: session.id.clone(),
                        path,
                        short_id: session.short_id.clone(),
                    });
                }
            }
        }
    }
    versions
}

/// The sessions of which the cleanup will soon take something that no other root holds.
pub fn expiring(store: &Store, run: &Run, now: Time) -> Vec<ExpiringSession> {
    let start_folder =
        |session: &Session| peek(session.agent, session.first_file().path(), |event| event.cwd().map(String::from));
    let with_a_cleanup = store.sessions().par_iter().filter(|session| session.agent.cleanup().is_some());
    let starts: Vec<(&Session, String)> =
        with_a_cleanup.filter_map(|session| Some((session, start_folder(session)?))).collect();
    let session_started_in = |project: &Path| starts.iter().find(|(_, folder)| Path::new(folder) == project);

    let forecast = CleanupForecast::new(store, now.plus(WARNING_DAYS * DAY), |root| retentions(run, root, &starts));
    let mut expiring = Vec::new();
    for session in store.sessions() {
        if let Some(cleanup) = session.agent.cleanup()
            && let Some((due, retention)) = forecast.loss_of(session)
        {
            expiring.push(ExpiringSession {
                id: session.id.clone(),
                short_id: session.short_id.clone(),
                due: Some(due),
                product: session.agent.names().product,
                advice: cleanup.advice(retention),
                by_project_of: retention
                    .project
                    .as_deref()
                    .and_then(session_started_in)
                    .map(|(session, _)| session.short_id.clone()),
            });
        }
    }
    expiring.sort_by_key(|session| session.due);
    expiring
}

/// Each different period by which `root` may be cleaned up. A start in any of its projects cleans up all of it.
fn retentions(run: &Run, root: &Root, starts: &[(&Session, String)]) -> Vec<Retention> {
    let Some(cleanup) = root.agent.cleanup() else { return Vec::new() };
    let is_in_root = |session: &Session| session.first_file().copies().any(|copy| copy.path.starts_with(&root.path));
    let projects =
        BTreeSet::from_iter(starts.iter().filter(|(session, _)| is_in_root(session)).map(|(_, folder)| folder));
    let mut retentions = vec![cleanup.retention(&root.path, None, &run.problems)];
    for project in projects.iter().filter_map(|project| path::local(project)) {
        let retention = cleanup.retention(&root.path, Some(project), &run.problems);
        if retentions.iter().all(|known| (known.days, known.desktop_days) != (retention.days, retention.desktop_days)) {
            retentions.push(retention);
        }
    }
    retentions
}
