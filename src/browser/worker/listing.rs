//! The state of the list: its words, its project, its ranking, and which session is chosen.

use std::sync::Arc;

use cclog::basics::error::Result;
use cclog::basics::path::{self, PathKey};
use cclog::query::find::Results;
use cclog::query::ranking::Highlighter;
use cclog::query::{self, Masking};
use cclog::store::repository::DiskRepository;
use cclog::store::{Run, SessionKey};

use crate::browser::Settings;
use crate::browser::messages::{ConversationPlace, ListChange, ListPage, Stock, WhichProject};

/// The list. It is ranked only when something asks, so keys that arrive together cost one ranking.
pub struct Listing {
    stock: Stock,
    words: String,
    /// The list has only the sessions in this folder and below it.
    project: Option<String>,
    current_folder: String,
    masking: Masking,
    /// It is `None` after any change to the stock, the words or the project.
    results: Option<Results>,
    chosen: usize,
    /// The id of the session that the user has chosen. It stays chosen while others come and go.
    pinned: Option<String>,
    /// The position of the first session on screen, and how many fit there.
    first: usize,
    room: usize,
}

impl Listing {
    pub fn new(settings: &Settings) -> Listing {
        Listing {
            stock: Stock { loading: Some(0), ..Stock::default() },
            words: settings.words.clone(),
            project: None,
            current_folder: settings.current_folder.to_string_lossy().into_owned(),
            masking: settings.masking,
            results: None,
            chosen: 0,
            pinned: None,
            first: 0,
            room: 1,
        }
    }

    pub fn restock(&mut self, stock: Stock) {
        self.stock = stock;
        self.results = None;
    }

    pub fn change(&mut self, change: ListChange) {
        match change {
            ListChange::Words(words) => {
                self.words = words;
                self.pinned = None;
                self.results = None;
            }
            ListChange::Step(places) => {
                self.results();
                self.choose(self.chosen.saturating_add_signed(places));
            }
            ListChange::Choose(position) => self.choose(position),
            ListChange::Room(room) => self.room = room.max(1),
            ListChange::Narrow(which) => {
                self.project = if self.project.is_some() { None } else { self.project_for(which) };
                self.results = None;
            }
        }
    }

    /// The best passage of the chosen session, and what marks the words in it.
    pub fn take_chosen(&mut self) -> Option<(ConversationPlace, Arc<Highlighter>)> {
        self.results();
        self.choose(self.chosen);
        let (store, chosen) = (self.stock.store.clone(), self.chosen);
        let response = self.results().response(&store, chosen..chosen + 1, None);
        let place = response.sessions.first()?.best.reference.place;
        Some((ConversationPlace { store, place }, response.highlighter))
    }

    /// What is on screen, scrolled as little as will show the chosen session.
    pub fn page(&mut self) -> Result<ListPage> {
        let count = self.results().count();
        self.first = self.first.clamp((self.chosen + 1).saturating_sub(self.room), self.chosen);
        self.first = self.first.min(count.saturating_sub(self.room));
        let (store, positions, chosen) = (self.stock.store.clone(), self.first..self.first + self.room, self.chosen);
        let response = self.results().response(&store, positions, Some(chosen));
        let run = Run::default();
        // The name of a project can be a user's name, so it is masked as part of its path.
        let project = query::mask(&store, &run, self.project.clone(), self.masking)?;
        Ok(ListPage {
            response: query::mask(&store, &run, response, self.masking)?,
            first: self.first,
            chosen,
            has_words: !self.words.trim().is_empty(),
            project: project.as_deref().map(|project| path::last_name(project).to_owned()),
            loading: self.stock.loading,
            notices: self.masking.of_notices(self.stock.notices.clone()),
        })
    }

    /// Ranks the list if it has to, and finds the pinned session in it.
    fn results(&mut self) -> &Results {
        self.results.get_or_insert_with(|| {
            let mut results = Results::new(self.stock.catalogue.clone(), &self.words);
            if let Some(project) = &self.project {
                results.keep_within(&PathKey::new(project));
            }
            let is_pinned = |session: SessionKey| self.pinned.as_ref() == Some(&self.stock.store[session].id);
            self.chosen = results.sessions().position(is_pinned).unwrap_or(0);
            results
        })
    }

    fn choose(&mut self, position: usize) {
        let results = self.results();
        let position = position.min(results.count().saturating_sub(1));
        let session = results.sessions().nth(position);
        self.chosen = position;
        self.pinned = session.map(|session| self.stock.store[session].id.clone());
    }

    /// Started in a folder that belongs to no project, the browser takes that of the chosen session.
    fn project_for(&mut self, which: WhichProject) -> Option<String> {
        if which == WhichProject::OfCurrentFolder {
            let main_checkout = DiskRepository::around(&self.current_folder).map(|repository| repository.main);
            let here = main_checkout.map_or_else(|| PathKey::new(&self.current_folder), |main| PathKey::of(&main));
            let around = self.stock.catalogue.repositories().filter(|project| here.is_within(&PathKey::new(project)));
            if let Some(nearest) = around.max_by_key(|project| project.len()) {
                return Some(nearest.to_owned());
            }
        }
        self.results();
        self.results.as_ref()?.repository(self.chosen).map(String::from)
    }
}
