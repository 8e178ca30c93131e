//! `cclog search`

use std::collections::BTreeMap;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::args::SelectionArgs;
use super::{App, Run, Status};
use cclog::agent::claude::{Concern, Role};
use cclog::basics::secrets::Redactor;
use cclog::basics::text::{self, counted};
use cclog::basics::time::Time;
use cclog::query::search::{self, Hit, Query, Results};
use cclog::store::{Held, Store};
use cclog::view::style::{self, paint};

/// Columns of context that a snippet keeps before its first match, where room is short.
const LEAD: usize = 16;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog search login cookie             Both words in one prompt
  cclog search \"login cookie\"           The phrase
  cclog search 端数 --since 2w --project billing
  cclog search login cookie --sessions  Both words in one conversation
  cclog search --role tool --regex \"E[0-9]{4}\"")]
pub struct Search {
    /// Each must occur. Letter case is ignored unless the word has a capital
    #[arg(value_name = "WORD", required = true)]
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
    /// Mask secrets, e-mail addresses and user names
    #[arg(long)]
    redact: bool,
    #[command(flatten)]
    selection: SelectionArgs,
}

/// In the order of [`Role::ALL`].
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum RoleArg {
    #[value(alias = "user")]
    Human,
    Assistant,
    Thinking,
    Tool,
    Injected,
    All,
}

#[derive(Serialize)]
struct HitJson<'h> {
    session: &'h str,
    #[serde(rename = "ref")]
    reference: String,
    role: &'static str,
    time: Option<Time>,
    project: Option<&'h str>,
    branch: Option<String>,
    title: Option<&'h str>,
    snippet: &'h str,
}

#[derive(Serialize)]
struct SearchJson<'h> {
    hits: &'h [HitJson<'h>],
}

/// A session's project and title, fit to print.
type Headings = BTreeMap<usize, [Option<String>; 2]>;

impl Run for Search {
    fn run(&self, app: &App) -> Result<Status> {
        let query = Query::new(&self.words, self.regex)?;
        let selection = app.selection(&self.selection)?;
        let store = app.store(&[
            Concern::Text,
            Concern::Times,
            Concern::Projects,
            Concern::Titles,
            Concern::Copies,
            Concern::Tools,
        ])?;
        let redactor = Redactor::new(self.redact);
        let search = search::Search { store: &store, query: &query, selection: &selection, redactor: &redactor };
        let (roles, others): (Vec<Role>, Vec<Role>) = Role::ALL.into_iter().partition(|&role| self.wants(role));
        let mut results = match self.sessions {
            true => search.sessions(&roles, &others),
            false => search.messages(&roles, &others),
        };
        let total = results.hits.len();
        results.hits.truncate(self.limit.map_or(total, |limit| limit as usize));

        let headings = headings(&store, &results, &redactor);
        let hits: Vec<HitJson> = results.hits.iter().map(|hit| as_json(&store, hit, &headings, &redactor)).collect();
        app.answer_at_length(|| SearchJson { hits: &hits }, || as_text(app, &query, &hits, total))?;
        app.report_masking(&redactor);
        if hits.is_empty() || app.ui.is_attended() {
            self.advise(app, &results, !selection.is_everything());
            if self.wants(Role::Tool) {
                point_to_saved_outputs(app, &search);
            }
        }
        Ok(if hits.is_empty() { Status::NothingFound } else { Status::Success })
    }
}

impl Search {
    fn wants(&self, role: Role) -> bool {
        match self.role.is_empty() {
            true => role == Role::Human || (self.sessions && role == Role::Assistant),
            false => self.role.iter().any(|&asked| asked == RoleArg::All || asked as usize == role as usize),
        }
    }

    fn advise(&self, app: &App, results: &Results, is_narrowed: bool) {
        if results.hits.is_empty() {
            let place = if self.role.is_empty() && !self.sessions { " in what you wrote" } else { "" };
            app.ui.note(&format!("no hit{place}{}", if is_narrowed { ", among the selected logs" } else { "" }));
        }
        let elsewhere: Vec<&str> = results.elsewhere.iter().map(|role| role.name()).collect();
        if !elsewhere.is_empty() {
            app.ui.hint(&format!(
                "the words {}occur under --role {}",
                if results.hits.is_empty() { "" } else { "also " },
                elsewhere.join(",")
            ));
        }
        if results.hits.is_empty() && !self.regex {
            if self.words.iter().any(|word| word.trim().contains(' ')) {
                app.ui.hint("words in quotes are one phrase; without the quotes they may stand apart");
            } else if !self.sessions {
                app.ui.hint("--sessions also looks in titles, and finds words spread over several messages");
            }
        }
    }
}

fn point_to_saved_outputs(app: &App, search: &search::Search) {
    let outputs = search.saved_outputs();
    if let Some(first) = outputs.first() {
        let (count, path) = (counted(outputs.len(), "tool output"), first.to_string_lossy());
        app.ui.hint(&format!(
            "the words are in {count} saved outside the logs, such as {}",
            search.redactor.apply(&path)
        ));
    }
}

fn headings(store: &Store, results: &Results, redactor: &Redactor) -> Headings {
    let mut headings: Headings = results.hits.iter().map(|hit| (hit.session, Default::default())).collect();
    store.load_headings(&headings.keys().copied().collect::<Vec<_>>());
    for (&session, shown) in &mut headings {
        let heading = store.heading(&store.sessions[session]);
        redactor.learn(heading.project.as_deref().unwrap_or_default());
        *shown = [&heading.project, &heading.title].map(|text| redactor.apply_to(text.as_deref()));
    }
    headings
}

fn as_json<'h>(store: &'h Store, hit: &'h Held<Hit>, headings: &'h Headings, redactor: &Redactor) -> HitJson<'h> {
    let session = &store.sessions[hit.session];
    let [project, title] = headings[&hit.session].each_ref().map(Option::as_deref);
    HitJson {
        session: &session.id,
        reference: if hit.item.role.is_some() {
            session.reference(hit.item.file, hit.item.line)
        } else {
            session.short_id.clone()
        },
        role: hit.item.role.map_or("title", Role::name),
        time: hit.time,
        project,
        branch: redactor.apply_to(hit.item.branch.as_deref()),
        title,
        snippet: &hit.item.snippet,
    }
}

fn as_text(app: &App, query: &Query, hits: &[HitJson], total: usize) -> String {
    let Some(newest) = hits.first() else {
        return String::new();
    };
    let width = app.ui.width.unwrap_or(usize::MAX);
    let mut order = BTreeMap::new();
    let mut grouped: Vec<(usize, &HitJson)> =
        hits.iter().zip(0..).map(|(hit, at)| (*order.entry(hit.session).or_insert(at), hit)).collect();
    grouped.sort_by_key(|(first_hit, _)| *first_hit);
    let shows_roles = hits.iter().any(|hit| hit.role != Role::Human.name());

    let mut out = String::new();
    for group in grouped.chunk_by(|a, b| a.0 == b.0) {
        let first = group[0].1;
        let when = app.clock.minute(first.time);
        let branch = first
            .branch
            .as_deref()
            .map(|branch| format!("  {}", text::head(&text::one_line(branch), width / 4)))
            .unwrap_or_default();
        let project = text::one_line(first.project.unwrap_or("-"));
        let project = text::tail(&project, width.saturating_sub(when.len() + 2 + branch.width()));
        out += &paint(style::BOLD, &text::head(first.title.unwrap_or("Untitled session"), width.min(200)));
        out += &format!(
            "\n{}  {}{}\n",
            paint(style::DIM, &when),
            paint(style::ACCENT, &project),
            paint(style::DIM, &branch)
        );
        let reference_width = group.iter().map(|(_, hit)| hit.reference.len()).max().unwrap_or(0);
        for (_, hit) in group {
            let role = if shows_roles { format!("{:11}", hit.role) } else { String::new() };
            let room = width.saturating_sub(reference_width + role.len() + 4).max(2 * LEAD);
            let reference = paint(style::ID, &format!("{:reference_width$}", hit.reference));
            out += &format!("  {reference}  {}{}\n", paint(style::DIM, &role), highlighted(query, hit.snippet, room));
        }
        out.push('\n');
    }
    let count = if hits.len() < total {
        format!("The newest {} of {}", hits.len(), counted(total, "hit"))
    } else {
        counted(total, "hit")
    };
    out + &style::footnote(
        &format!("{count} in {}. To read one: cclog show {}", counted(order.len(), "session"), newest.reference),
        app.ui.width,
    )
}

/// At most `room` columns of `snippet`, with its first match among them.
fn highlighted(query: &Query, snippet: &str, room: usize) -> String {
    let first = query.matches(snippet).first().map_or(0, |found| found.start);
    let (before, rest) = snippet.split_at(first);
    let fitted = format!("{}{rest}", text::tail(before, room.saturating_sub(rest.width()).max(LEAD)));
    let fitted = text::head(&fitted, room);
    let (mut out, mut end) = (String::new(), 0);
    for found in query.matches(&fitted) {
        out.extend([paint(style::PLAIN, &fitted[end..found.start]), paint(style::MATCH, &fitted[found.clone()])]);
        end = found.end;
    }
    out + &paint(style::PLAIN, &fitted[end..])
}
