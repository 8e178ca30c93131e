//! Sorting sessions into their repositories.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::disk::{DiskRepository, is_home_or_above};
use super::remote::Remote;
use crate::agent::{self, Worktree};
use crate::basics::path::{self, PathKey};
use crate::basics::text::pattern;
use crate::model::{Heading, Workplace};
use crate::store::{Run, SessionKey, SessionSet, Store};

/// The repository of each of some sessions. A session outside any repository keeps its own folder.
///
/// The sessions inform each other: one that ran in `/work/shop` shows where a deleted worktree of `shop` belongs.
/// So give it all the sessions of a store, and not only those that a question is about.
#[derive(Default)]
pub struct Repositories {
    folders: BTreeMap<SessionKey, String>,
}

impl Repositories {
    /// This is for a query that has read the headings itself. Any other asks [`Store::repositories`].
    pub fn new<'h>(headings: impl IntoIterator<Item = (SessionKey, &'h Heading)>) -> Repositories {
        Repositories::preferring(None, headings)
    }

    /// The same, but `preferred` takes each session that could belong to it or to another repository.
    fn preferring<'h>(
        preferred: Option<&DiskRepository>,
        headings: impl IntoIterator<Item = (SessionKey, &'h Heading)>,
    ) -> Repositories {
        let mut sessions_by_place: BTreeMap<(&str, &Workplace), Vec<SessionKey>> = BTreeMap::new();
        for (session, heading) in headings {
            if let Some(project) = &heading.project {
                sessions_by_place.entry((project, &heading.workplace)).or_default().push(session);
            }
        }
        let guess = |((project, workplace), sessions)| (Guess::of(project, workplace), sessions);
        let mut guesses: Vec<(Guess, Vec<SessionKey>)> = sessions_by_place.into_iter().map(guess).collect();
        guesses.sort_by_key(|(guess, sessions)| (guess.basis, Reverse(sessions.len())));

        let preferred = preferred.map(Guess::from_disk);
        let known = KnownFolders::of(preferred.iter().chain(guesses.iter().map(|(guess, _)| guess)));
        let mut folders = BTreeMap::new();
        for (guess, sessions) in &guesses {
            let folder = &known.settle(guess).folder;
            folders.extend(sessions.iter().map(|&session| (session, folder.clone())));
        }
        Repositories { folders }
    }

    /// The folder of the repository's main checkout. It is `None` if the session's log gives no folder.
    pub fn of(&self, session: SessionKey) -> Option<&str> {
        self.folders.get(&session).map(String::as_str)
    }
}

impl Store {
    /// The repository of every session. It reads all their headings.
    pub fn repositories(&self, run: &Run) -> Repositories {
        Repositories::new(self.all_headings(run))
    }

    /// The sessions that belong to `repository`.
    pub(in crate::store) fn sessions_of(&self, run: &Run, repository: &DiskRepository) -> SessionSet {
        let mut folders = Repositories::preferring(Some(repository), self.all_headings(run)).folders;
        folders.retain(|_, folder| *folder == repository.main.to_string_lossy());
        folders.into_keys().collect()
    }

    fn all_headings(&self, run: &Run) -> impl Iterator<Item = (SessionKey, &Heading)> {
        self.load_headings(run, self.everything());
        self.sessions().iter().map(|session| (session.key, self.heading(run, session)))
    }
}

/// What one working directory tells by itself about its repository.
struct Guess {
    folder: String,
    /// It is the same for all spellings of the folder, through links too.
    key: PathKey,
    basis: Basis,
    /// Whether the folder is known to be under git.
    is_under_git: bool,
    remotes: Vec<Remote>,
    /// The tops of the repository's checkouts, as far as the disk lists them.
    checkouts: Vec<PathKey>,
}

/// What the folder of a [`Guess`] is, from the surest to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    /// A main checkout on this disk.
    Disk,
    /// A folder that may be a main checkout, or lie inside one.
    Path,
    /// A folder of worktrees that has the repository's name, and is kept away from it.
    Name,
}

impl Guess {
    fn of(project: &str, workplace: &Workplace) -> Guess {
        let worktree = workplace.worktree_of.clone().map(Worktree::OfFolder).or_else(|| worktree_at(project));
        let (folder, basis) = match worktree {
            Some(Worktree::OfFolder(folder)) => (folder, Basis::Path),
            Some(Worktree::NamedAs(folder)) => (folder, Basis::Name),
            None => (project.to_owned(), Basis::Path),
        };
        let on_disk = DiskRepository::around(project).or_else(|| DiskRepository::around(&folder));
        let mut guess = on_disk.as_ref().map(Guess::from_disk).unwrap_or_else(|| Guess {
            key: PathKey::new(&folder),
            folder,
            basis,
            is_under_git: workplace.is_on_a_branch,
            remotes: Vec::new(),
            checkouts: Vec::new(),
        });
        guess.remotes.extend(workplace.remote.as_deref().map(Remote::new));
        guess
    }

    fn from_disk(repository: &DiskRepository) -> Guess {
        Guess {
            folder: repository.main.to_string_lossy().into_owned(),
            key: PathKey::of(&path::resolve(&repository.main)),
            basis: Basis::Disk,
            is_under_git: true,
            remotes: repository.remotes(),
            checkouts: repository.checkouts(),
        }
    }
}

/// What the path of `folder` says, if it lies where worktrees are usually kept.
fn worktree_at(folder: &str) -> Option<Worktree> {
    // People keep the worktrees of `shop` in `shop/.worktrees`, `shop-worktrees` or `shop.worktrees`.
    static BESIDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*?[^/\\])(?:[/\\]\.|[-.])worktrees[/\\]"));
    // Tools keep them in a folder of their own, as `worktrees/shop/<name>`.
    static GATHERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*?[/\\]\.?worktrees[/\\][^/\\]+)[/\\]"));

    let captured = |layout: &Regex| layout.captures(folder).map(|found| found[1].to_owned());
    let made_by_a_client = agent::ALL.iter().find_map(|agent| agent.worktree_at(folder));
    made_by_a_client
        .or_else(|| captured(&BESIDE).filter(|owner| !is_home_or_above(&PathKey::new(owner))).map(Worktree::OfFolder))
        .or_else(|| captured(&GATHERED).map(Worktree::NamedAs))
}

/// What all the guesses tell together. Where several would do, the first is taken.
#[derive(Default)]
struct KnownFolders<'g> {
    by_key: BTreeMap<&'g PathKey, &'g Guess>,
    by_checkout: BTreeMap<&'g str, &'g Guess>,
    by_remote: BTreeMap<&'g Remote, &'g Guess>,
    by_name: BTreeMap<String, Vec<&'g Guess>>,
}

impl<'g> KnownFolders<'g> {
    fn of(best_first: impl Iterator<Item = &'g Guess>) -> KnownFolders<'g> {
        let mut known = KnownFolders::default();
        for guess in best_first {
            known.by_key.entry(&guess.key).or_insert(guess);
            known.by_name.entry(guess.key.name().to_lowercase()).or_default().push(guess);
            if guess.is_under_git && !is_home_or_above(&guess.key) {
                for top in guess.checkouts.iter().chain([&guess.key]) {
                    known.by_checkout.entry(top.as_str()).or_insert(guess);
                }
            }
            for remote in guess.remotes.iter().filter(|_| guess.basis != Basis::Name) {
                known.by_remote.entry(remote).or_insert(guess);
            }
        }
        known
    }

    /// The guess that stands for the repository of `guess`.
    fn settle(&self, guess: &'g Guess) -> &'g Guess {
        let mut best = guess;
        if guess.basis != Basis::Disk {
            let by_remote = guess.remotes.iter().find_map(|remote| self.by_remote.get(remote).copied());
            best = by_remote.or_else(|| self.namesake_of(guess)).unwrap_or(guess);
        }
        if best.basis != Basis::Disk && best.is_under_git {
            // A remote of its own shows a repository that lies inside another.
            let around = self.outermost_checkout_around(&best.key);
            best = around.filter(|around| !have_different_remotes(around, best)).unwrap_or(best);
        }
        self.by_key[&best.key]
    }

    /// The folder that a worktree is named after.
    fn namesake_of(&self, worktree: &Guess) -> Option<&'g Guess> {
        let namesakes = self.by_name.get(&worktree.key.name().to_lowercase())?;
        namesakes
            .iter()
            .copied()
            .find(|other| worktree.basis == Basis::Name && !have_different_remotes(other, worktree))
    }

    fn outermost_checkout_around(&self, folder: &PathKey) -> Option<&'g Guess> {
        let folder = folder.as_str();
        let mut ends = folder.match_indices('/').map(|(end, _)| end).chain([folder.len()]);
        ends.find_map(|end| self.by_checkout.get(&folder[..end]).copied())
    }
}

fn have_different_remotes(one: &Guess, other: &Guess) -> bool {
    let shares_one = one.remotes.iter().any(|remote| other.remotes.contains(remote));
    !one.remotes.is_empty() && !other.remotes.is_empty() && !shares_one
}

#[cfg(test)]
mod tests {
    use super::*;

    fn session(folder: &str, remote: Option<&str>) -> Heading {
        let workplace = Workplace { remote: remote.map(String::from), is_on_a_branch: true, worktree_of: None };
        Heading { project: Some(folder.into()), workplace, ..Heading::default() }
    }

    fn repository_of_last(sessions: &[Heading]) -> String {
        let repositories = Repositories::new((0..).map(SessionKey::new).zip(sessions));
        repositories.of(SessionKey::new(sessions.len() - 1)).unwrap().to_owned()
    }

    #[test]
    fn subfolders_and_the_usual_places_of_worktrees_belong_to_the_repository() {
        for folder in [
            "/demo/shop/api/v2",
            "/demo/shop/.worktrees/me/plum",
            "/demo/shop/.tool/worktrees/plum",
            "/demo/shop-worktrees/plum",
            "/home/demo/.tool/worktrees/shop/plum",
            "/home/demo/.codex/worktrees/1a2b/shop/api",
        ] {
            assert_eq!(repository_of_last(&[session("/demo/shop", None), session(folder, None)]), "/demo/shop");
        }
        assert_eq!(repository_of_last(&[session(r"Q:\Shop", None), session("q:/shop/api", None)]), r"Q:\Shop");
    }

    #[test]
    fn a_folder_that_is_no_repository_owns_nothing() {
        let outside_git = Heading { workplace: Workplace::default(), ..session("/demo", None) };
        assert_eq!(repository_of_last(&[outside_git, session("/demo/shop", None)]), "/demo/shop");
        for (other, folder) in [("/home/demo", "/home/demo/shop"), ("/demo/shop", "/demo/shop-old")] {
            assert_eq!(repository_of_last(&[session(other, None), session(folder, None)]), folder);
        }
    }

    #[test]
    fn a_remote_tells_a_worktree_from_a_namesake() {
        let worktree = session("/home/demo/.codex/worktrees/1a2b/shop", Some("git@host:Demo/shop.git"));
        let namesake = session("/b/shop", Some("https://host/other/shop"));
        let same_remote = session("/c/mine", Some("https://host/demo/shop"));
        assert_eq!(repository_of_last(&[namesake.clone(), same_remote, worktree.clone()]), "/c/mine");
        assert_eq!(repository_of_last(&[namesake, worktree.clone()]), "/home/demo/.codex/worktrees/1a2b/shop");
        assert_eq!(repository_of_last(&[session("/d/shop", None), worktree]), "/d/shop");
    }
}
