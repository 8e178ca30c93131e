//! What reviewers wrote, where a command printed it.

use std::sync::LazyLock;

use regex::Regex;

use crate::basics::text::pattern;

/// Whether a shell command prints what reviewers wrote, on GitHub or GitLab.
pub fn prints_reviews(command: &str) -> bool {
    static PRINTS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?-u:\b)(?:gh|glab) (?:api|(?:pr|mr|issue) view) [^|;]*(?:comments|reviews|review[A-Z]|notes|-c(?-u:\b))",
        )
    });
    PRINTS.is_match(command)
}

/// The comments in what `command` printed, as Markdown with a rule between them.
///
/// A command can print a file or a diff beside them, so text is a comment only where its form or the command says so.
/// JSON is not parsed as a whole, because it is often cut off by `head` or by the client.
pub fn review_comments(command: &str, output: &str) -> String {
    static IN_JSON: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""[a-z_]*(?:body|Body|comment)": ?("(?:[^"\\]|\\.)*")"#));
    static IN_TEXT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?ms)^status:\t[^\n]*\n--\n(.*?)\n--$"));
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?s)<!--.*?-->|</?(?:a|p|img|source|picture|details|summary|sup|sub|div)(?: [^>]*)?>")
    });
    let mut bodies: Vec<String> =
        IN_JSON.captures_iter(output).filter_map(|found| serde_json::from_str(&found[1]).ok()).collect();
    bodies.extend(IN_TEXT.captures_iter(output).map(|found| found[1].to_owned()));
    if bodies.is_empty() && prints_only_bodies(command) && !output.trim_start().starts_with('{') {
        bodies.push(output.to_owned());
    }
    MARKUP.replace_all(&bodies.join("\n\n---\n\n"), "").into_owned()
}

/// Whether `command` is one call of `gh` or `glab`, with a filter that picks the text of the comments.
fn prints_only_bodies(command: &str) -> bool {
    static ONE_CALL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"^\s*(?:cd \S+ && )?(?:gh|glab) (?:'[^']*'|"[^"]*"|2>&1|\\\n|[^;&\n'"])*\s*$"#));
    ONE_CALL.is_match(command) && command.contains(".body") && !command.contains("diff_hunk")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_are_taken_from_what_a_command_printed() {
        let listing = "author:\tbot\nstatus:\tcommented\n--\nIt rounds twice.\n--\nThe manual says otherwise.";
        assert_eq!(review_comments("gh pr view 3 --comments; cat tax.md", listing), "It rounds twice.");
        let filtered = "gh api pulls/3/comments --jq '.[] | .body'";
        assert_eq!(review_comments(filtered, "It rounds twice."), "It rounds twice.");
        assert_eq!(review_comments(&format!("{filtered} && cat tax.md"), "It rounds twice."), "");
        assert!(!prints_reviews("gh pr view 3 --json title,body"));
    }
}
