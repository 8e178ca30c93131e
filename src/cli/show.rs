//! `cclog show`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::sessions::SessionJson;
use super::{App, Run, Status};
use cclog::agent::claude::Concern::{Branches, Edits, Projects, Text, Times, Titles, Tools};
use cclog::basics::path;
use cclog::basics::secrets::Redactor;
use cclog::basics::time::Time;
use cclog::query::archive::Manifest;
use cclog::query::summary;
use cclog::query::transcript::{self, Detail, Outcomes, Transcript};
use cclog::store::{Place, Source, Store, layout};
use cclog::view::data;
use cclog::view::resume::{ConfigDir, Shell};
use cclog::view::style::{self, paint};
use cclog::view::{Block, Item, Page, PageBuilder, Speaker, html, markdown, terminal};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog show 8a0a                  A whole session
  cclog show 8a0a41c7:12 -C 1      One turn, and one on each side
  cclog show 8a0a --tools          With tool output and diffs
  cclog show 8a0a -o fix.html      One file to share, secrets masked")]
pub struct Show {
    /// A session id, a reference from `search` or `why`, or a transcript
    #[arg(value_name = "ID|REF|FILE")]
    target: String,
    /// With a reference, also show N turns on each side
    #[arg(long, short = 'C', value_name = "N", default_value_t = 0)]
    context: usize,
    /// Add each tool call's input, output and diff
    #[arg(long)]
    tools: bool,
    /// Add the assistant's reasoning
    #[arg(long)]
    thinking: bool,
    /// [default: text, or by the extension of -o]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Mask secrets, e-mail addresses and user names (the default for md and html)
    #[arg(long, conflicts_with = "no_redact")]
    redact: bool,
    /// Mask nothing
    #[arg(long)]
    no_redact: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "txt")]
    Text,
    #[value(alias = "markdown")]
    Md,
    #[value(alias = "htm")]
    Html,
    #[value(hide = true)]
    Json,
}

#[derive(Serialize)]
struct ShowJson<'p> {
    session: Option<SessionJson>,
    messages: Vec<MessageJson<'p>>,
}

#[derive(Serialize)]
struct MessageJson<'p> {
    #[serde(rename = "ref")]
    reference: &'p str,
    time: Option<Time>,
    role: &'static str,
    text: String,
}

impl Run for Show {
    fn run(&self, app: &App) -> Result<Status> {
        let format = self.format(app)?;
        let (store, place) = app.open(&self.target, &[Text, Times, Projects, Branches, Titles, Tools, Edits])?;
        let (session, file) = (&store.sessions[place.session], store.file(place));
        let output = self.output.as_deref();
        ensure!(
            output.is_none_or(|output| path::resolve(&path::expand(output)) != path::resolve(&file.path)),
            "-o names the log itself"
        );

        let transcript = transcript::load(&store, place, Detail { tools: self.tools, thinking: self.thinking })?;
        let mut entries = transcript.thread(place.line);
        if let Some(line) = place.line {
            entries = &entries[transcript::turns_around(entries, transcript::position(entries, line), self.context)];
        }
        let redactor = Redactor::new(self.redact || (matches!(format, Format::Md | Format::Html) && !self.no_redact));
        redactor.learn(transcript.facts.heading.project.as_deref().unwrap_or_default());
        redactor.learn(&file.path.to_string_lossy());
        let outcomes = place.line.is_none().then(|| Outcomes::of(&store, place, &transcript));
        let page = PageBuilder { session, file, facts: &transcript.facts, clock: app.clock, redactor: &redactor }
            .build(entries, outcomes.as_ref());

        let text = |width| terminal::render(&page, width) + &resume_advice(&store, place, &transcript, &redactor);
        match format {
            Format::Text => app.deliver_text(output, text)?,
            Format::Md => app.deliver(output, &markdown::render(&page))?,
            Format::Html => app.deliver(output, &html::render(&page)?)?,
            Format::Json => app.deliver(output, &data::json(&as_json(&store, place, &page, &redactor))?)?,
        }
        app.report_masking(&redactor);
        Ok(Status::Success)
    }
}

impl Show {
    fn format(&self, app: &App) -> Result<Format> {
        let by_extension =
            self.output.as_ref().and_then(|output| Format::from_str(output.extension()?.to_str()?, true).ok());
        // JSON is not masked, so it must not pass for an export that is.
        let is_for_sharing = matches!(by_extension, Some(Format::Md | Format::Html));
        ensure!(
            !(app.json && (self.format.is_some() || is_for_sharing)),
            "--json cannot be used with --format, or with -o and a Markdown or HTML name"
        );
        Ok(app.json.then_some(Format::Json).or(self.format).or(by_extension).unwrap_or(Format::Text))
    }
}

fn as_json<'p>(store: &Store, place: Place, page: &'p Page, redactor: &Redactor) -> ShowJson<'p> {
    let message = |item: &'p Item| {
        let (role, text) = match &item.block {
            Block::Speech { speaker: Speaker::Person, text, .. } => ("human", text.clone()),
            Block::Speech { speaker: Speaker::Assistant, text, .. } => ("assistant", text.clone()),
            Block::Speech { speaker: Speaker::Thinking, text, .. } => ("thinking", text.clone()),
            Block::Speech { speaker: Speaker::Other, text, .. } => ("injected", text.clone()),
            Block::Marker(event) => ("marker", event.clone()),
            Block::Tool(tool) => {
                let trouble = tool.trouble.map(|trouble| format!(" [{trouble}]")).unwrap_or_default();
                let details = tool.pointers.iter().chain(&tool.input).chain(&tool.diff).chain(&tool.output);
                (
                    "tool",
                    details.fold(format!("{} {}{trouble}", tool.name, tool.subject), |all, detail| all + "\n" + detail),
                )
            }
        };
        MessageJson { reference: &item.reference, time: item.time, role, text }
    };
    let session =
        summary::list(store, &[place.session]).first().map(|row| SessionJson::new(store, row).masked(redactor));
    ShowJson { session, messages: page.items.iter().map(message).collect() }
}

fn resume_advice(store: &Store, place: Place, transcript: &Transcript, redactor: &Redactor) -> String {
    let session = &store.sessions[place.session];
    let say = |advice: &str, commands: &[String]| {
        let commands = commands.iter().map(|command| format!("  {}\n", redactor.apply(command)));
        format!("\n{}\n{}", paint(style::DIM, advice), commands.collect::<String>())
    };
    let Some(main) = session.main() else {
        return say("The main transcript is gone, so this session cannot be resumed.", &[]);
    };
    let default_root = path::home().map(|home| path::resolve(&home.join(".claude"))).unwrap_or_default();
    let project = if place.file == 0 { &transcript.facts.heading.project } else { &store.heading(session).project };
    let resume = |root: &Path| {
        let elsewhere = store.roots.iter().any(|other| other.source == Source::ConfigDirVariable && other.path != root);
        let config_dir = match root == default_root {
            true if elsewhere => ConfigDir::Unset,
            true => ConfigDir::Default,
            false => ConfigDir::Set(root),
        };
        Shell::HOST.resume(&session.id, project.as_deref(), config_dir)
    };
    let copy_then_resume = |situation: &str, root: &Path, target: &Path| {
        let obstacle =
            if target.exists() { " Another version of it is in that place: move that away first." } else { "" };
        say(&format!("{situation}{obstacle}"), &[Shell::HOST.copy(&main.path, target), resume(root)])
    };
    match store.root_of(main) {
        None => {
            let folder = layout::folder_for(&default_root, project.as_deref().unwrap_or_default());
            copy_then_resume(
                "This file is in no config folder. To resume it, name it by its session's id and copy it there.",
                &default_root,
                &folder.join(layout::unnumbered(&main.path).file_name().unwrap_or_default()),
            )
        }
        Some(root) if !root.is_archive => say("Resume with:", &[resume(&root.path)]),
        // The client's cleanup would empty an archive that it was pointed at.
        Some(archive) => {
            let relative = main.path.strip_prefix(&archive.path).unwrap_or(&main.path);
            let origin = Manifest::read(&archive.path)
                .ok()
                .and_then(|manifest| manifest.origin(relative))
                .filter(|root| root.is_dir());
            let origin = origin.unwrap_or(default_root.clone());
            let target = origin.join(layout::unnumbered(relative));
            copy_then_resume("This session is in an archive. To resume it, copy it back.", &origin, &target)
        }
    }
}
