//! Working out which option an answer like "2" chose.

use std::sync::LazyLock;

use regex::Regex;

use crate::basics::spelling;
use crate::basics::text::pattern;

/// What an answer picked from a reply that listed options.
#[derive(Debug, PartialEq)]
pub struct Choice {
    /// The first line of each chosen option, without its number.
    pub titles: Vec<String>,
    /// The reply without the options that were passed over.
    pub proposal: String,
}

/// `None` unless `answer` names options that `reply` lists.
pub fn choice(reply: &str, answer: &str) -> Option<Choice> {
    let labels = labels_in(answer);
    let lines: Vec<&str> = reply.lines().collect();
    let options = last_list_with(&lines, labels.first()?)?;
    let mut choice = Choice { titles: Vec::new(), proposal: lines[..options[0].line].join("\n") };
    for (position, option) in options.iter().enumerate().filter(|(_, option)| labels.contains(&option.label)) {
        let end = options.get(position + 1).map_or(lines.len(), |next| next.line);
        choice.titles.push(option.title.clone());
        choice.proposal += &format!("\n\n{}", lines[option.line..end].join("\n"));
    }
    Some(choice)
}

/// The line that opens an option.
struct ListedOption {
    line: usize,
    /// A digit, or a letter in lower case.
    label: char,
    /// What stands before the label, such as `### Option `. The options of one list have the same.
    style: String,
    title: String,
}

fn labels_in(answer: &str) -> Vec<char> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)(?:[1-9a-e]|first|second|third)(?-u:\b)"));
    let answer = spelling::usual(answer).to_lowercase();
    let label = |word: &str| match word {
        "first" => Some('1'),
        "second" => Some('2'),
        "third" => Some('3'),
        _ => word.chars().next(),
    };
    LABEL.find_iter(&answer).filter_map(|found| label(found.as_str())).collect()
}

/// A reply may number its findings and then its options, so the last list counts. Named options beat plain numbers.
fn last_list_with(lines: &[&str], label: &char) -> Option<Vec<ListedOption>> {
    let mut lists: Vec<Vec<ListedOption>> = Vec::new();
    for option in lines.iter().enumerate().filter_map(|(line, text)| listed_option(line, text)) {
        let continues = |list: &&mut Vec<ListedOption>| {
            list.last().is_some_and(|last| last.style == option.style && last.label as u32 + 1 == option.label as u32)
        };
        match lists.iter_mut().rev().find(continues) {
            Some(list) => list.push(option),
            None => lists.push(vec![option]),
        }
    }
    lists.retain(|list| list.len() > 1 && list.iter().any(|option| option.label == *label));
    lists.into_iter().max_by_key(|list| list[0].style.contains(char::is_alphabetic))
}

fn listed_option(line: usize, text: &str) -> Option<ListedOption> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x) ^ (?<style> [\#*|(\ -]* (?: Option\ | Approach\ | 案\ ? | 選択肢\ ? )? )
              (?<label> [1-9A-Ea-e] ) 案? \** (?: [.):、] | \ [|(–—-] ) (?<title> [^0-9].* )",
        )
    });
    let text = spelling::usual(text);
    let found = OPENING.captures(&text)?;
    let title = found["title"].replace("**", "").trim_matches([' ', '|', ':']).to_owned();
    let label = found["label"].chars().next()?.to_ascii_lowercase();
    Some(ListedOption { line, label, style: found["style"].to_owned(), title })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_option_stays_and_the_others_go() {
        let chosen =
            choice("Two ways:\n1. Buy a server\n   It is dear.\n2. Page the rows\n   It is cheap.", "2").unwrap();
        assert_eq!(chosen.titles, ["Page the rows"]);
        assert_eq!(chosen.proposal, "Two ways:\n\n2. Page the rows\n   It is cheap.");
    }

    #[test]
    fn named_options_beat_the_steps_inside_them() {
        let reply = "### Option 1: Cache\n1. Add it\n2. Warm it\n### Option 2: Index\n1. Add it\n2. Test it";
        assert_eq!(choice(reply, "option 2 please").unwrap().titles, ["Index"]);
        assert_eq!(choice("**案A**: 切り捨て\n**案B**: 四捨五入", "Ｂで").unwrap().titles, ["四捨五入"]);
    }

    #[test]
    fn an_answer_with_no_such_option_chose_nothing() {
        assert_eq!(choice("1. Cache\n2. Index", "3"), None);
        assert_eq!(choice("1. Cache\n2. Index", "ok"), None);
    }
}
