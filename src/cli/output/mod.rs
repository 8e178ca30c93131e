//! The format of an answer, where it goes, and whether it is masked. All three are decided here, once, before the
//! command runs.
//!
//! A command that takes `-o` implements [`Offer`], flattens `OutputArgs<Self>` into its flags, and resolves them in
//! `Command::output`. From then on `App::mask`, `App::print` and `App::write` follow the [`Output`].

mod file;

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cclog::query::Masking;
use cclog::store::RootRequest;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

pub use file::{OutputFile, WriteBytes};

/// A form that an answer can take. Its names are also the extensions that choose it.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    #[value(alias = "txt")]
    Text,
    #[value(aliases = ["markdown", "mdown", "mkd", "mdx"])]
    Md,
    #[value(aliases = ["htm", "xhtml"])]
    Html,
    #[value(hide = true)]
    Csv,
    #[value(hide = true)]
    Json,
    #[value(hide = true, alias = "ndjson")]
    Jsonl,
    // A whole file that is no report, such as the skill. It may have any name.
    #[value(hide = true)]
    Verbatim,
}

impl Format {
    /// Whether people pass it on, and open it in a viewer that acts on markup.
    fn is_for_sharing(self) -> bool {
        matches!(self, Format::Md | Format::Html)
    }

    fn named_by(file: &Path) -> Option<Format> {
        let name = file.file_name()?.to_string_lossy();
        // Windows drops the dots and blanks at the end of a name.
        let (_, extension) = name.trim_end_matches(['.', ' ']).rsplit_once('.')?;
        Format::from_str(extension, true).ok()
    }

    fn name(self) -> &'static str {
        match self {
            Format::Text => "text",
            Format::Md => "Markdown",
            Format::Html => "HTML",
            Format::Csv => "CSV",
            Format::Json => "JSON",
            Format::Jsonl => "JSON Lines",
            Format::Verbatim => "a file as it is",
        }
    }
}

/// What a command can write. `--help` shows only the output flags that follow from it.
pub trait Offer {
    /// The first is the default.
    const FORMATS: &'static [Format];
    /// Whether every format is masked unless the user passes `--no-redact`. Markdown and HTML always are.
    const IS_FOR_SHARING: bool = false;
    /// Whether `-o` may name a file that exists.
    const MAY_REPLACE: bool = true;
    /// How the output always begins. A file that begins so may be replaced even in a root or under a log's name.
    const OPENING: Option<&'static str> = None;
}

/// The offer of a command that has no output flags of its own.
pub struct TextOrJson;

impl Offer for TextOrJson {
    const FORMATS: &'static [Format] = &[Format::Text, Format::Json];
}

// The output flags of the command `C`. This is no doc comment, since clap would print that as help.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs<C: Offer> {
    #[arg(long, ignore_case = true, value_parser = format_parser(C::FORMATS), hide = !has_documents::<C>(),
        help = format!("[default: {}, or by the extension of -o]", C::FORMATS[0].name()))]
    format: Option<Format>,
    /// Print CSV that opens in Excel
    #[arg(long, hide = !C::FORMATS.contains(&Format::Csv))]
    csv: bool,
    /// Write to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Mask nothing, not even in a format that is for sharing
    #[arg(long, conflicts_with = "redact", hide = !C::IS_FOR_SHARING && !has_documents::<C>())]
    no_redact: bool,
    #[arg(skip)]
    command: PhantomData<C>,
}

fn has_documents<C: Offer>() -> bool {
    C::FORMATS.iter().any(|format| format.is_for_sharing())
}

fn format_parser(formats: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    PossibleValuesParser::new(formats.iter().filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, true))
}

impl<C: Offer> Default for OutputArgs<C> {
    fn default() -> OutputArgs<C> {
        OutputArgs { format: None, csv: false, output: None, no_redact: false, command: PhantomData }
    }
}

/// The flags of every command that have a say in its output.
#[derive(Default)]
pub struct CommonFlags {
    pub json: bool,
    pub redact: bool,
    pub roots: RootRequest,
}

/// What the flags come to.
pub struct Output {
    pub format: Format,
    pub masking: Masking,
    pub destination: Destination,
}

/// Where an answer goes.
pub enum Destination {
    /// stdout, where text is styled, fitted and paged if that is a terminal.
    Screen,
    /// stdout as if it were a file, which `-o -` asks for.
    Stdout,
    File(OutputFile),
}

impl<C: Offer> OutputArgs<C> {
    /// The same as `-o FILE` alone.
    pub fn to_file(file: &Path) -> OutputArgs<C> {
        OutputArgs { output: Some(file.to_owned()), ..OutputArgs::default() }
    }

    /// It fails if the flags contradict each other, or name a file that cclog must not write.
    pub fn resolve(&self, common: &CommonFlags) -> Result<Output> {
        let format = self.format(common.json)?;
        let is_for_sharing = C::IS_FOR_SHARING || format.is_for_sharing();
        let masking = if common.redact || (is_for_sharing && !self.no_redact) { Masking::On } else { Masking::Off };
        let destination = match &self.output {
            None => Destination::Screen,
            Some(typed) if typed.as_os_str() == "-" => Destination::Stdout,
            Some(typed) => {
                let file = OutputFile::new(typed);
                ensure!(C::MAY_REPLACE || !file.exists(), "{} exists already", typed.display());
                if !C::OPENING.is_some_and(|opening| file.begins_with(opening)) {
                    file.ensure_no_agents_file(&common.roots, format == Format::Jsonl)?;
                }
                Destination::File(file)
            }
        };
        Ok(Output { format, masking, destination })
    }

    fn format(&self, json: bool) -> Result<Format> {
        let asked = [self.format, self.csv.then_some(Format::Csv), json.then_some(Format::Json)];
        let asked: Vec<Format> = asked.into_iter().flatten().collect();
        ensure!(asked.len() <= 1, "--format, --csv and --json cannot be used together");
        let named = self.output.as_deref().and_then(Format::named_by);
        let offered = named.filter(|named| C::FORMATS.contains(named) && C::FORMATS[0] != Format::Verbatim);
        let format = asked.first().copied().or(offered).unwrap_or(C::FORMATS[0]);
        ensure!(C::FORMATS.contains(&format), "this command has no {} form", format.name());
        // Whoever is sent such a file takes it to be masked, and opens it in a viewer.
        if let (Some(named), Some(file)) = (named, &self.output) {
            ensure!(
                !named.is_for_sharing() || format == named || format == Format::Verbatim,
                "-o {}: that name is for masked {}, and this would be {}. Choose another name",
                file.display(),
                named.name(),
                format.name()
            );
        }
        Ok(format)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Rows;

    impl Offer for Rows {
        const FORMATS: &'static [Format] = &[Format::Jsonl, Format::Csv];
        const IS_FOR_SHARING: bool = true;
        const OPENING: Option<&'static str> = Some("{\"row\":");
    }

    #[test]
    fn rows_may_have_a_logs_name_and_replace_only_earlier_rows() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("rows.jsonl");
        let resolve = || OutputArgs::<Rows>::to_file(&file).resolve(&CommonFlags::default());
        assert_eq!(resolve().unwrap().masking, Masking::On);
        std::fs::write(&file, "{\"row\":1}\n").unwrap();
        assert!(resolve().is_ok());
        std::fs::write(&file, "{\"type\":\"user\"}\n").unwrap();
        assert!(resolve().is_err());
    }
}
