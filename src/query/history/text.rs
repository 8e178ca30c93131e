//! Making an edit again on a file's text, and holding a text to what was seen of it.

use crate::model::{Edit, NumberedLines, Operation, Placement, Replacement};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Whether most lines of `text` end in CRLF.
fn is_crlf(text: &str) -> bool {
    text.contains('\r') && text.matches("\r\n").count() * 2 > text.matches('\n').count()
}

/// `text` as an editing tool shows it: with line feeds alone, and no byte order mark.
pub fn plain(text: &str) -> String {
    text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n")
}

/// `text` with the line ends and the byte order mark that `model` has.
pub fn in_style_of(model: &str, text: &str) -> String {
    let has_a_mark = model.starts_with(BYTE_ORDER_MARK) || text.starts_with(BYTE_ORDER_MARK);
    let body = if is_crlf(model) { plain(text).replace('\n', "\r\n") } else { plain(text) };
    if has_a_mark { format!("{BYTE_ORDER_MARK}{body}") } else { body }
}

/// The text after `edit`. It is `None` unless the edit fits, and gives the lines that the log shows after it.
pub fn edited(text: &str, edit: &Edit) -> Option<String> {
    let result = match edit.operation {
        Operation::Append => Some(text.to_owned() + &edit.replacements.first()?.new),
        Operation::ReplaceWithoutTabs if may_have_lost_tabs(text, &edit.replacements) => None,
        Operation::Replace | Operation::ReplaceWithoutTabs => replaced(text, &edit.replacements),
        Operation::Unclear | Operation::Write { .. } | Operation::Delete => None,
    };
    result.filter(|result| edit.after.iter().all(|lines| has_lines(result, lines)))
}

/// An indented line of such a diff is as it was written only in a file that is indented with spaces alone.
fn may_have_lost_tabs(text: &str, replacements: &[Replacement]) -> bool {
    let is_indented = |text: &str| text.lines().any(|line| line.starts_with("  "));
    replacements.iter().any(|replacement| is_indented(&replacement.new)) && (text.contains('\t') || !is_indented(text))
}

/// The text after `replacements`, if they all fit.
pub fn replaced(text: &str, replacements: &[Replacement]) -> Option<String> {
    let make = |text: &str, replacements: &[Replacement]| match replacements.first().map(|first| first.placement) {
        Some(Placement::Once | Placement::Everywhere) => replacements.iter().try_fold(text.to_owned(), swapped),
        _ => patched(text, replacements),
    };
    // Only a recorded diff has the file's own line ends, and git may have stored others.
    let is_recorded = replacements.iter().all(|replacement| matches!(replacement.placement, Placement::AfterLines(_)));
    if is_recorded && let Some(result) = make(text, replacements) {
        return Some(result);
    }
    let without_returns = |it: &Replacement| Replacement { old: plain(&it.old), new: plain(&it.new), ..*it };
    Some(in_style_of(text, &make(&plain(text), &Vec::from_iter(replacements.iter().map(without_returns)))?))
}

fn swapped(text: String, Replacement { old, new, placement }: &Replacement) -> Option<String> {
    if old.is_empty() {
        return text.trim().is_empty().then(|| new.clone());
    }
    let count = text.matches(old).count();
    if count == 0 || (count > 1 && *placement == Placement::Once) {
        return None;
    }
    // Taking text out takes its line feed too.
    let with_line_feed = format!("{old}\n");
    let old =
        if new.is_empty() && !old.ends_with('\n') && text.contains(&with_line_feed) { &with_line_feed } else { old };
    Some(text.replace(old, new))
}

fn patched(text: &str, hunks: &[Replacement]) -> Option<String> {
    // A patch without line numbers is applied to whole lines, and gives the last one a line feed.
    let is_numbered = hunks.iter().all(|hunk| matches!(hunk.placement, Placement::AfterLines(_)));
    let text =
        if is_numbered || text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") };
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (mut result, mut done) = (String::new(), 0);
    for hunk in hunks {
        let old: Vec<&str> = hunk.old.split_inclusive('\n').collect();
        let last_start = lines.len().checked_sub(old.len()).filter(|&last| last >= done)?;
        let start = match hunk.placement {
            Placement::AfterLines(start) => {
                Some(start).filter(|&start| (done..=last_start).contains(&start) && lines[start..].starts_with(&old))
            }
            Placement::LastLines => find_lines(&lines, &old, last_start),
            _ => find_lines(&lines, &old, done),
        }?;
        let end = start + old.len();
        if hunk.placement == Placement::Landmark {
            result.extend(lines[done..end].iter().copied());
        } else {
            result.extend(lines[done..start].iter().copied().chain([hunk.new.as_str()]));
        }
        done = end;
    }
    result.extend(lines[done..].iter().copied());
    Some(result)
}

/// Where `wanted` first is from `from` on: as it stands, or else but for the white space at the ends of its lines.
fn find_lines(lines: &[&str], wanted: &[&str], from: usize) -> Option<usize> {
    let forms: [fn(&str) -> &str; 3] = [|line| line, str::trim_end, str::trim];
    forms.into_iter().find_map(|form| {
        let is_at = |start: &usize| lines[*start..].iter().zip(wanted).all(|(line, wanted)| form(line) == form(wanted));
        (from..=lines.len() - wanted.len()).find(is_at)
    })
}

/// Whether `text` has the lines that were `seen`, at their numbers.
pub fn has_lines(text: &str, seen: &NumberedLines) -> bool {
    lines_agree(text, seen, seen.has_own_spacing)
}

fn lines_agree(text: &str, seen: &NumberedLines, minds_spacing: bool) -> bool {
    // Clients also number the empty line after the last line feed.
    let mut own = text.trim_start_matches(BYTE_ORDER_MARK).lines().chain([""]).skip(seen.first.saturating_sub(1));
    seen.text
        .trim_start_matches(BYTE_ORDER_MARK)
        .lines()
        .all(|line| own.next().is_some_and(|own| own == line || (!minds_spacing && unspaced(own).eq(unspaced(line)))))
}

fn unspaced(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_whitespace())
}

/// `text` with the lines that were `seen`, if those differ from its own only in spacing, as after a formatter.
pub fn respaced(text: &str, seen: &NumberedLines) -> Option<String> {
    if !lines_agree(text, seen, false) {
        return None;
    }
    let body = plain(text);
    let mut lines: Vec<&str> = body.split('\n').collect();
    lines.iter_mut().skip(seen.first.saturating_sub(1)).zip(seen.text.lines()).for_each(|(own, line)| *own = line);
    Some(in_style_of(text, &lines.join("\n")))
}

/// Whether `text` has all that `edit` put in, however it is spaced.
pub fn has_work_of(text: &str, edit: &Edit) -> bool {
    let text: String = unspaced(text).collect();
    edit.replacements.iter().all(|replacement| text.contains(&unspaced(&replacement.new).collect::<String>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(text: &str, old: &str, new: &str, placement: Placement) -> Option<String> {
        replaced(text, &[Replacement { placement, ..Replacement::new(old, new) }])
    }

    #[test]
    fn an_edit_keeps_the_files_line_ends_and_mark() {
        assert_eq!(with("\u{feff}a\r\nb\r\n", "a", "x\ny", Placement::Once).unwrap(), "\u{feff}x\r\ny\r\nb\r\n");
        assert_eq!(with("a\nb", "b\r\n", "c\r\n", Placement::NextLines).unwrap(), "a\nc\n");
        assert_eq!(with("a\r\nb\r\n", "b\r\n", "c\n", Placement::AfterLines(1)).unwrap(), "a\r\nc\n");
    }

    #[test]
    fn an_edit_that_is_ambiguous_or_misplaced_does_not_fit() {
        assert_eq!(with("a a", "a", "b", Placement::Once), None);
        assert_eq!(with("a a", "a", "b", Placement::Everywhere).unwrap(), "b b");
        assert_eq!(with("a\nb\n", "b\n", "c\n", Placement::AfterLines(0)), None);
        assert_eq!(with("a\n", "b\n", "c\n", Placement::AfterLines(7)), None);
    }

    #[test]
    fn a_diff_that_may_have_lost_tabs_is_not_applied() {
        let hunk = Replacement::of_hunk([" a", "+  b"], Placement::AfterLines(0));
        let edit = Edit { operation: Operation::ReplaceWithoutTabs, replacements: vec![hunk], ..Edit::default() };
        assert_eq!(edited("a\n  c\n", &edit).unwrap(), "a\n  b\n  c\n");
        assert_eq!(edited("a\n\tc\n", &edit), None);
        assert_eq!(edited("a\n", &edit), None);
    }
}
