//! Markdown from a log, made inert: nothing in it can run, be fetched, or reach into the document around it.

use comrak::nodes::{NodeCodeBlock, NodeValue};
use comrak::{Arena, Node, Options};

use crate::basics::text;

/// Stands for `<` while a text is written anew. Unicode keeps this character for such use inside a program.
const LESS_THAN: &str = "\u{fdd0}";

/// Raw HTML becomes text or code, an image becomes a link, and a link that is not to the web loses its target.
pub fn inert_tree<'a>(arena: &'a Arena<'a>, markdown: &str) -> Node<'a> {
    let root = comrak::parse_document(arena, markdown, &options());
    for node in root.descendants().collect::<Vec<_>>() {
        disarm(node);
    }
    root
}

/// `markdown` as HTML in which only the formatting is markup.
pub fn to_html(markdown: &str) -> String {
    let arena = Arena::new();
    let mut html = String::new();
    comrak::format_html(inert_tree(&arena, markdown), &options(), &mut html).expect("a string takes any text");
    html
}

/// Where a text is put in a Markdown document.
#[derive(Clone, Copy, PartialEq)]
pub enum MarkdownPlacement {
    Body,
    Quote,
}

/// `markdown` as lines that are inert at their place in another document, whatever comes before and after them.
///
/// A text keeps its spelling if that is inert already. Otherwise it is written anew, and as a last resort as code.
/// Each form is parsed again as it will be placed, so nothing rests on the writer being right.
pub fn embedded(markdown: &str, placement: MarkdownPlacement) -> String {
    let as_written = placed(markdown, placement);
    if is_inert(&as_written) && !has_doubtful_text(&as_written) {
        return as_written;
    }
    let rewritten = placed(&rewritten(markdown), placement);
    if is_inert(&rewritten) {
        return rewritten;
    }
    placed(&fenced(markdown, "text"), placement)
}

/// A block of code, with a fence that no line of it can close.
pub fn fenced(code: &str, language: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(code).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text::clean(code))
}

/// `words` on one line, as code.
pub fn inline_code(words: &str) -> String {
    let line = text::one_line(words);
    match longest_backtick_run(&line) {
        _ if line.is_empty() => line,
        0 => format!("`{line}`"),
        run => format!("{0} {line} {0}", "`".repeat(run + 1)),
    }
}

/// `words` on one line, with each character that could be markup escaped.
pub fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for character in text::one_line(words).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            _ if "\\`*_[]>&~|#!$".contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// `label` as a link to `url`, or alone if that is no plain web address.
pub fn link(label: &str, url: &str) -> String {
    let is_plain = !url.contains(|character: char| character.is_whitespace() || "<>()[]\\`\"|".contains(character));
    if is_web_address(url) && is_plain { format!("[{}]({url})", escaped(label)) } else { escaped(label) }
}

/// Each line of `lines` after `prefix`.
pub fn indented(lines: &str, prefix: &str) -> String {
    let mut indented = String::new();
    for line in lines.lines() {
        indented.extend([if line.is_empty() { prefix.trim_end() } else { prefix }, line, "\n"]);
    }
    indented
}

fn placed(markdown: &str, placement: MarkdownPlacement) -> String {
    indented(text::clean(markdown).trim_end(), if placement == MarkdownPlacement::Quote { "> " } else { "" })
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.strikethrough = true;
    options.extension.cjk_friendly_emphasis = true;
    options.render.hardbreaks = true;
    options.render.escape = true;
    options.render.prefer_fenced = true;
    options.parse.leave_link_reference_definitions = true;
    options
}

/// `markdown` without what was live in it.
fn rewritten(markdown: &str) -> String {
    let arena = Arena::new();
    let root = inert_tree(&arena, markdown);
    // The writer would put a backslash before `<`, and GitHub takes a backslash after a URL for a part of the URL.
    for node in root.descendants() {
        if let NodeValue::Text(words) = &mut node.data_mut().value {
            *words = words.replace('<', LESS_THAN).into();
        }
    }
    let mut written = String::new();
    comrak::format_commonmark(root, &options(), &mut written).expect("a string takes any text");
    // The writer parts two lists with a comment, which is HTML.
    written.replace("<!-- end list -->\n", "").replace(LESS_THAN, "&lt;")
}

/// Whether `lines` hold nothing live, in plain CommonMark and with GitHub's extensions.
fn is_inert(lines: &str) -> bool {
    // A list before them would take indented lines for its own, and so change what is code in them.
    if lines.trim_start_matches('\n').starts_with([' ', '\t']) {
        return false;
    }
    if !lines.contains(['<', '[', '`', '~']) {
        return true;
    }
    // Tables and bare URLs cut through code, so each kind of viewer sees other text as code.
    for (has_tables, links_urls) in [(false, false), (true, false), (true, true)] {
        let mut viewer = options();
        viewer.extension.table = has_tables;
        viewer.extension.autolink = links_urls;
        if any_node(lines, &viewer, is_live) {
            return false;
        }
    }
    true
}

fn is_live(node: &NodeValue) -> bool {
    match node {
        NodeValue::HtmlInline(_) | NodeValue::HtmlBlock(_) | NodeValue::Image(_) => true,
        NodeValue::Link(link) => !is_web_address(&link.url) && !link.url.starts_with("mailto:"),
        // A definition would give a target to brackets in other messages.
        NodeValue::LinkReferenceDefinition(_) => true,
        // An open fence swallows what follows it.
        NodeValue::CodeBlock(code) => code.fenced && !code.closed,
        _ => false,
    }
}

/// Whether `lines` have text that is nearly a tag or a link, on which viewers disagree, or a control character's entity.
fn has_doubtful_text(lines: &str) -> bool {
    let starts_tag = |rest: &str| rest.starts_with(|next: char| next.is_ascii_alphabetic() || "!?/".contains(next));
    any_node(lines, &options(), |node| match node {
        NodeValue::Text(words) => {
            words.split('<').skip(1).any(starts_tag)
                || words.contains("](")
                || words.contains("]:")
                || words.contains(text::is_unsafe)
        }
        NodeValue::Link(link) => !link.title.is_empty(),
        _ => false,
    })
}

fn any_node(markdown: &str, options: &Options, test: impl Fn(&NodeValue) -> bool) -> bool {
    let arena = Arena::new();
    comrak::parse_document(&arena, markdown, options).descendants().any(|node| test(&node.data().value))
}

fn disarm(node: Node) {
    let mut data = node.data_mut();
    match &mut data.value {
        NodeValue::HtmlInline(html) => data.value = NodeValue::Text(std::mem::take(html).into()),
        NodeValue::HtmlBlock(html) => data.value = code_block(std::mem::take(&mut html.literal)),
        NodeValue::LinkReferenceDefinition(definition) => {
            data.value = code_block(format!("[{}]: {}\n", definition.label, text::clean(&definition.url)));
        }
        // An entity such as `&#27;` has just been decoded. Titles and names of languages can hold one too.
        NodeValue::Text(words) if words.contains(text::is_unsafe) => *words = text::clean(words).into_owned().into(),
        NodeValue::CodeBlock(code) => code.info.retain(|character| character.is_ascii_graphic()),
        NodeValue::Image(link) | NodeValue::Link(link) if is_web_address(&link.url) => {
            link.title.clear();
            data.value = NodeValue::Link(std::mem::take(link));
        }
        NodeValue::Image(_) | NodeValue::Link(_) => {
            drop(data);
            replace_with_children(node);
        }
        _ => {}
    }
}

fn code_block(literal: String) -> NodeValue {
    let mut code = NodeCodeBlock::default();
    code.literal = literal;
    code.fenced = true;
    NodeValue::CodeBlock(Box::new(code))
}

fn replace_with_children(node: Node) {
    for child in node.children().collect::<Vec<_>>() {
        node.insert_before(child);
    }
    node.detach();
}

fn is_web_address(url: &str) -> bool {
    (url.starts_with("https://") || url.starts_with("http://")) && !url.contains(text::is_unsafe)
}

#[cfg(test)]
mod tests {
    use super::link;

    #[test]
    fn only_a_plain_web_address_becomes_a_link() {
        assert_eq!(link("[1]", "https://example.com/1"), r"[\[1\]](https://example.com/1)");
        assert_eq!([link("a", "javascript:x"), link("a", "https://e)<img>")], ["a", "a"]);
    }
}
