//! The assistant's to-do list, as its calls leave it.

use super::entry::Entry;
use crate::model::tool::{Outcome, TodoChange};

/// An item of the list that was never ticked off.
pub struct OpenTodo<'t> {
    /// The call that last listed it.
    pub entry: &'t Entry,
    pub text: &'t str,
    number: Option<&'t str>,
}

/// What is open after `entries`, which need every call, and the output of those that change the list.
pub fn open_todos<'t>(entries: impl Iterator<Item = &'t Entry>) -> Vec<OpenTodo<'t>> {
    let mut open = Vec::new();
    for entry in entries {
        let Some(call) = entry.call().filter(|call| call.outcome() == Some(&Outcome::Done)) else { continue };
        match &call.todo {
            Some(TodoChange::Replace { unfinished }) => {
                open = unfinished.iter().map(|text| OpenTodo { entry, text, number: None }).collect();
            }
            Some(TodoChange::Add(text)) => {
                let output = call.result.as_ref().and_then(|result| result.output.as_deref()).unwrap_or_default();
                // Without its number, nothing would tell that the item was done.
                if let Some(number) = output.split_once('#').and_then(|(_, rest)| rest.split(' ').next()) {
                    open.push(OpenTodo { entry, text, number: Some(number) });
                }
            }
            Some(TodoChange::Close(number)) => open.retain(|todo| todo.number != Some(number)),
            None => {}
        }
    }
    open
}
