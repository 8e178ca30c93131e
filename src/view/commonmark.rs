//! Markdown from a log, parsed so that nothing in it can run or be fetched.

use comrak::nodes::{NodeCodeBlock, NodeValue};
use comrak::{Arena, Node, Options};

use crate::basics::text;

pub fn options() -> Options<'static> {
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

/// Raw HTML becomes text or code, an image becomes a link, and a link that is not to the web loses
/// its target. Also says whether the source would be unsafe, or spill over, in another document.
pub fn parse<'a>(arena: &'a Arena<'a>, markdown: &str) -> (Node<'a>, bool) {
    let root = comrak::parse_document(arena, markdown, &options());
    let mut changed = false;
    for node in root.descendants().collect::<Vec<_>>() {
        let mut ast = node.data_mut();
        // Titles and language names are seldom seen, and can hold decoded entities too.
        match &mut ast.value {
            NodeValue::Link(link) | NodeValue::Image(link) => link.title.clear(),
            NodeValue::CodeBlock(code) => code.info.retain(|c| c.is_ascii_graphic()),
            _ => {}
        }
        match &mut ast.value {
            NodeValue::HtmlInline(html) => ast.value = NodeValue::Text(std::mem::take(html).into()),
            // An entity such as `&#27;` has just been decoded.
            NodeValue::Text(words) if words.contains(text::is_unsafe) => {
                *words = text::clean(words).into_owned().into()
            }
            NodeValue::HtmlBlock(html) => {
                let mut code = NodeCodeBlock::default();
                (code.literal, code.fenced) = (std::mem::take(&mut html.literal), true);
                ast.value = NodeValue::CodeBlock(Box::new(code));
            }
            NodeValue::Image(link) | NodeValue::Link(link) if !is_web_address(&link.url) => {
                let label = node.children().collect::<Vec<_>>();
                drop(ast);
                label.into_iter().for_each(|child| node.insert_before(child));
                node.detach();
            }
            NodeValue::Image(link) => ast.value = NodeValue::Link(std::mem::take(link)),
            // An open fence swallows what follows, and indented code turns into live text after a list.
            NodeValue::CodeBlock(code) if !(code.fenced && code.closed) => {}
            // A definition would give a target to brackets in other messages.
            NodeValue::LinkReferenceDefinition(_) => {
                drop(ast);
                node.detach();
            }
            _ => continue,
        }
        changed = true;
    }
    (root, changed)
}

fn is_web_address(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}
