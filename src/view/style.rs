//! What a piece of text is, as opposed to what colour it gets.

/// What a span stands for. The palette gives each meaning its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    #[default]
    Plain,
    /// An id or a reference, which the user may want to copy.
    Id,
    /// A project, a tool or code.
    Accent,
    Good,
    Bad,
    Warning,
    /// A word that was searched for.
    Match,
    Person,
    Assistant,
}

/// A meaning, and the emphasis that it is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub meaning: Meaning,
    pub is_bold: bool,
    pub is_dim: bool,
    pub is_italic: bool,
    pub is_underlined: bool,
    pub is_struck_out: bool,
}

impl Style {
    pub const PLAIN: Style = Style::of(Meaning::Plain);
    pub const BOLD: Style = Style::PLAIN.bold();
    pub const DIM: Style = Style { is_dim: true, ..Style::PLAIN };
    pub const ID: Style = Style::of(Meaning::Id);
    pub const ACCENT: Style = Style::of(Meaning::Accent);
    pub const GOOD: Style = Style::of(Meaning::Good);
    pub const BAD: Style = Style::of(Meaning::Bad);
    pub const WARNING: Style = Style::of(Meaning::Warning).bold();
    pub const MATCH: Style = Style::of(Meaning::Match).bold();
    pub const PERSON: Style = Style::of(Meaning::Person).bold();
    pub const ASSISTANT: Style = Style::of(Meaning::Assistant).bold();

    const fn of(meaning: Meaning) -> Style {
        Style { meaning, is_bold: false, is_dim: false, is_italic: false, is_underlined: false, is_struck_out: false }
    }

    pub const fn bold(self) -> Style {
        Style { is_bold: true, ..self }
    }

    pub const fn italic(self) -> Style {
        Style { is_italic: true, ..self }
    }

    pub const fn underlined(self) -> Style {
        Style { is_underlined: true, ..self }
    }

    pub const fn struck_out(self) -> Style {
        Style { is_struck_out: true, ..self }
    }
}
