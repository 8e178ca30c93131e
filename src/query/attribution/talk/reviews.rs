//! What reviewers wrote, where a command printed it.

use std::sync::LazyLock;

use regex::Regex;

use crate::basics::text::pattern;

/// Whether a shell command prints what reviewers wrote, on GitHub or GitLab.
pub fn prints_reviews(command: &str) -> bool {
    static PRINTS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?-u:\b)(?:gh|glab) (?:api [^|;]*(?:comments|reviews|review[A-Z]|notes)|(?:pr|mr|issue) view)")
    });
    PRINTS.is_match(command)
}

/// The comments in what `gh` printed, as Markdown with a rule between them. Output that is no JSON is taken whole.
/// JSON is not parsed as a whole, because it is often cut off by `head` or by the client.
pub fn review_comments(output: &str) -> String {
    static BODY: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[a-z_]*(?:body|Body|comment)": ?("(?:[^"\\]|\\.)*")"#));
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?s)<!--.*?-->|</?(?:a|p|img|source|picture|details|summary|sup|sub|div)(?: [^>]*)?>")
    });
    let bodies: Vec<String> =
        BODY.captures_iter(output).filter_map(|found| serde_json::from_str(&found[1]).ok()).collect();
    let is_json = output.trim_start().starts_with(['{', '[']) && output.contains("\":");
    let markdown = if is_json || !bodies.is_empty() { bodies.join("\n\n---\n\n") } else { output.to_owned() };
    MARKUP.replace_all(&markdown, "").into_owned()
}
