//! Which repository each session belongs to, though it was launched from a subfolder or a worktree.
//!
//! The disk is asked first. Where the folder is gone, or is on another machine, the logs and the paths may still tell.

mod disk;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::agent::{Agent, Worktree};
use crate::basics::path::PathKey;
use crate::basics::text::pattern;
use crate::model::SessionFacts;
use crate::store::SessionKey;

/// Where a session ran, and what its log says about that place.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Launch {
    /// The session's folder, or that of its repository if the log names one.
    folder: String,
    /// The name of the repository's folder, if the session ran in a worktree that is kept away from it.
    repository_name: Option<String>,
    /// The remote's host and path.
    remote: Option<String>,
    is_on_a_branch: bool,
}

impl Launch {
    /// It is `None` if the log gives no folder.
    pub fn of(agent: &dyn Agent, facts: &SessionFacts) -> Option<Launch> {
        let project = facts.project.as_ref()?;
        let mut launch = Launch {
            folder: project.clone(),
            repository_name: None,
            remote: facts.remote.as_deref().map(host_and_path),
            is_on_a_branch: facts.branch.as_ref().is_some_and(|branch| branch != "HEAD"),
        };
        match facts.worktree_of.clone().map(Worktree::OfFolder).or_else(|| agent.worktree_at(project)) {
            Some(Worktree::OfFolder(folder)) => launch.folder = folder,
            Some(Worktree::OfFolderNamed(name)) => launch.repository_name = Some(name),
            None => {}
        }
        Some(launch)
    }
}

/// The folder of the repository of each session. A session outside any repository keeps its own folder.
pub fn repositories(launches: &BTreeMap<SessionKey, Launch>) -> BTreeMap<SessionKey, String> {
    let mut guesses: BTreeMap<&Launch, Guess> = BTreeMap::new();
    for launch in launches.values() {
        guesses.entry(launch).or_insert_with(|| Guess::of(launch)).sessions += 1;
    }
    let known = KnownFolders::of(&guesses);
    let settled: BTreeMap<&Launch, String> =
        guesses.iter().map(|(&launch, guess)| (launch, known.settle(launch, guess))).collect();
    launches.iter().map(|(&session, launch)| (session, settled[launch].clone())).collect()
}

/// What one launch tells by itself.
struct Guess {
    folder: String,
    is_from_disk: bool,
    repository_name: Option<String>,
    /// How many sessions were launched so.
    sessions: usize,
}

impl Guess {
    fn of(launch: &Launch) -> Guess {
        // People keep the worktrees of `shop` in `shop/.worktrees`, `shop-worktrees` or `shop.worktrees`.
        static BESIDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*?[^/\\])(?:[/\\]\.|[-.])worktrees[/\\]"));
        // Tools keep them in a folder of their own, as `worktrees/shop/<name>`.
        static GATHERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"[/\\]\.?worktrees[/\\]([^/\\]+)[/\\]"));

        if let Some(folder) = disk::main_checkout(&launch.folder) {
            return Guess { folder, is_from_disk: true, repository_name: None, sessions: 0 };
        }
        let captured = |layout: &Regex| layout.captures(&launch.folder).map(|found| found[1].to_owned());
        let (folder, repository_name) = match captured(&BESIDE) {
            Some(folder) if !is_home_or_above(&PathKey::new(&folder)) => (folder, None),
            _ => (launch.folder.clone(), launch.repository_name.clone().or_else(|| captured(&GATHERED))),
        };
        Guess { folder, is_from_disk: false, repository_name, sessions: 0 }
    }
}

/// What all the launches tell together. Where several folders would do, the most used one is taken.
#[derive(Default)]
struct KnownFolders<'g> {
    /// A Windows folder goes by one of its spellings.
    spellings: BTreeMap<PathKey, &'g str>,
    checkouts: BTreeMap<String, &'g str>,
    by_name: BTreeMap<String, &'g str>,
    by_remote: BTreeMap<&'g str, &'g str>,
}

impl<'g> KnownFolders<'g> {
    fn of(guesses: &'g BTreeMap<&Launch, Guess>) -> KnownFolders<'g> {
        let mut best_first = Vec::from_iter(guesses);
        best_first.sort_by_key(|(_, guess)| (guess.repository_name.is_some(), Reverse(guess.sessions)));
        let mut known = KnownFolders::default();
        for (launch, guess) in best_first {
            let (key, folder) = (PathKey::new(&guess.folder), guess.folder.as_str());
            if launch.is_on_a_branch && !is_home_or_above(&key) {
                known.checkouts.entry(key.as_str().to_owned()).or_insert(folder);
            }
            if let Some(remote) = &launch.remote {
                known.by_remote.entry(remote).or_insert(folder);
            }
            known.by_name.entry(key.name().to_lowercase()).or_insert(folder);
            known.spellings.entry(key).or_insert(folder);
        }
        known
    }

    fn settle(&self, launch: &Launch, guess: &Guess) -> String {
        let by_remote = launch.remote.as_deref().and_then(|remote| self.by_remote.get(remote));
        let by_name = guess.repository_name.as_ref().and_then(|name| self.by_name.get(&name.to_lowercase()));
        let mut folder = by_remote.or(by_name).copied().unwrap_or(&guess.folder);
        // A remote of its own or a place on disk shows a repository that lies inside another.
        if launch.is_on_a_branch && !guess.is_from_disk && launch.remote.is_none() {
            folder = self.outermost_checkout_around(folder).unwrap_or(folder);
        }
        self.spellings.get(&PathKey::new(folder)).copied().unwrap_or(folder).to_owned()
    }

    fn outermost_checkout_around(&self, folder: &str) -> Option<&'g str> {
        let key = PathKey::new(folder);
        let mut folders_above = key.as_str().match_indices('/').map(|(end, _)| &key.as_str()[..end]);
        folders_above.find_map(|above| self.checkouts.get(above).copied())
    }
}

/// A repository of settings in the home folder does not own all the work below it.
fn is_home_or_above(folder: &PathKey) -> bool {
    static HOME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:[a-z]:|/mnt/[a-z])?(?:/|/root|/(?:[Uu]sers|home)(?:/[^/]+)?)?$"));
    HOME.is_match(folder.as_str())
}

/// What the web and SSH forms of a remote's URL have in common.
fn host_and_path(url: &str) -> String {
    let without_scheme = url.rsplit("://").next().unwrap_or(url);
    let without_user = without_scheme.rsplit('@').next().unwrap_or(without_scheme);
    without_user.trim_end_matches('/').trim_end_matches(".git").replace(':', "/").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launch(folder: &str) -> Launch {
        Launch { folder: folder.into(), repository_name: None, remote: None, is_on_a_branch: true }
    }

    /// The repository of the last of `launches`.
    fn repository_of_last(launches: &[Launch]) -> String {
        let guesses: BTreeMap<&Launch, Guess> = launches.iter().map(|launch| (launch, Guess::of(launch))).collect();
        let last = launches.last().unwrap();
        KnownFolders::of(&guesses).settle(last, &guesses[last])
    }

    #[test]
    fn subfolders_and_the_usual_places_of_worktrees_belong_to_the_repository() {
        for folder in [
            "/demo/shop/api/v2",
            "/demo/shop/.worktrees/me/plum",
            "/demo/shop-worktrees/plum",
            "/home/demo/.tool/worktrees/shop/plum",
        ] {
            assert_eq!(repository_of_last(&[launch("/demo/shop"), launch(folder)]), "/demo/shop", "{folder}");
        }
        assert_eq!(repository_of_last(&[launch(r"Q:\Shop"), launch("q:/shop/api")]), r"Q:\Shop");
    }

    #[test]
    fn a_folder_that_is_no_repository_owns_nothing() {
        let outside_git = Launch { is_on_a_branch: false, ..launch("/demo") };
        assert_eq!(repository_of_last(&[outside_git, launch("/demo/shop")]), "/demo/shop");
        assert_eq!(repository_of_last(&[launch("/home/demo"), launch("/home/demo/shop")]), "/home/demo/shop");
        assert_eq!(repository_of_last(&[launch("/demo/shop"), launch("/demo/shop-old")]), "/demo/shop-old");
    }

    #[test]
    fn a_remote_tells_a_worktree_from_a_namesake() {
        let with_remote = |folder: &str, url: &str| Launch { remote: Some(host_and_path(url)), ..launch(folder) };
        let worktree =
            Launch { repository_name: Some("shop".into()), ..with_remote("/a/shop", "git@host:Demo/shop.git") };
        let others =
            [with_remote("/b/shop", "https://host/other/shop"), with_remote("/c/mine", "https://host/demo/shop")];
        assert_eq!(repository_of_last(&[&others[..], &[worktree]].concat()), "/c/mine");
    }
}
