//! `cclog search`

use anyhow::Result;
use cclog::basics::text::counted;
use cclog::model::Role;
use cclog::query::search::{self, Matcher, SearchRequest, SearchResponse};
use cclog::view;
use clap::{Args, ValueEnum};

use super::args::SelectionArgs;
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog search login cookie             Both words in one prompt
  cclog search \"login cookie\"           The phrase
  cclog search 端数 --since 2w --project billing
  cclog search login cookie --sessions  Both words in one conversation
  cclog search --role correction        Where you pushed back, and against what
  cclog search --role tool --regex \"E[0-9]{4}\"")]
pub struct Search {
    /// Each must occur. Letter case is ignored unless the word has a capital
    #[arg(value_name = "WORD", required_unless_present = "role")]
    words: Vec<String>,
    /// Whose text to search [default: human; with --sessions, human,assistant]
    #[arg(long, value_name = "ROLE,...", value_delimiter = ',', ignore_case = true)]
    role: Vec<RoleArg>,
    /// Take each word as a regular expression
    #[arg(long)]
    regex: bool,
    /// One hit per session; the words may be spread over its title and messages
    #[arg(long)]
    sessions: bool,
    /// Only the N newest hits
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum RoleArg {
    #[value(alias = "user")]
    Human,
    #[value(alias = "corrections")]
    Correction,
    Assistant,
    Thinking,
    Tool,
    Injected,
    All,
}

impl RoleArg {
    fn roles(self) -> &'static [Role] {
        match self {
            RoleArg::Human => &[Role::Human],
            RoleArg::Correction => &[Role::Correction],
            RoleArg::Assistant => &[Role::Assistant],
            RoleArg::Thinking => &[Role::Thinking],
            RoleArg::Tool => &[Role::Tool],
            RoleArg::Injected => &[Role::Injected],
            RoleArg::All => &Role::ALL,
        }
    }
}

impl Command for Search {
    fn knows_prompts_only(&self) -> bool {
        true
    }

    fn run(&self, app: &App) -> Result<Status> {
        let lists_corrections = self.words.is_empty() && self.roles() == [Role::Correction];
        let request = SearchRequest {
            matcher: if lists_corrections { Matcher::default() } else { Matcher::new(&self.words, self.regex)? },
            roles: self.roles(),
            by_session: self.sessions,
            limit: self.limit.map(|limit| limit as usize),
            selection: self.selection.parse(&app.clock)?,
            wants_advice: app.terminal.is_attended(),
        };
        let store = app.store()?;
        let response = app.mask(&store, search::search(&store, app.run, &request)?)?;
        app.page(&response, |response, screen| view::search::text(response, &request.matcher, screen))?;
        if response.hits.is_empty() {
            self.explain_no_hit(app, &request, &response);
            return Ok(Status::NothingFound);
        }
        if app.terminal.is_attended() {
            point_elsewhere(app, &response);
        }
        Ok(Status::Success)
    }
}

impl Search {
    fn roles(&self) -> Vec<Role> {
        if !self.role.is_empty() {
            self.role.iter().flat_map(|role| role.roles()).copied().collect()
        } else if self.sessions {
            vec![Role::Human, Role::Assistant]
        } else {
            vec![Role::Human]
        }
    }

    fn explain_no_hit(&self, app: &App, request: &SearchRequest, response: &SearchResponse) {
        let whose = if self.role.is_empty() && !self.sessions { " in what you wrote" } else { "" };
        let which = if request.selection.is_everything() { "" } else { ", among the selected logs" };
        app.terminal.note(&format!("no hit{whose}{which}"));
        point_elsewhere(app, response);
        if self.regex || self.words.is_empty() {
            return;
        }
        app.terminal.hint("`cclog find` takes words as you remember them: some wrong, in another form, or far apart");
        if self.words.iter().any(|word| word.trim().contains(' ')) {
            app.terminal.hint("words in quotes are one phrase; without the quotes they may stand apart");
        }
    }
}

/// Says where the words occur that the search did not look.
fn point_elsewhere(app: &App, response: &SearchResponse) {
    if !response.other_roles.is_empty() {
        let roles: Vec<&str> = response.other_roles.iter().map(|role| role.name()).collect();
        let also = if response.hits.is_empty() { "" } else { "also " };
        app.terminal.hint(&format!("the words {also}occur under --role {}", roles.join(",")));
    }
    if let Some(first) = response.saved_outputs.first() {
        let outputs = counted(response.saved_outputs.len(), "tool output");
        app.terminal.hint(&format!("the words are in {outputs} saved outside the logs, such as {first}"));
    }
}
