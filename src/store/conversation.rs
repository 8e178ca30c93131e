//! Loading one file as a conversation.

use std::sync::LazyLock;

use super::{LogFile, Run, Store};
use crate::agent::{Next, ToolTraffic, Topic, Want};
use crate::basics::error::{Error, Result};
use crate::model::{Conversation, ConversationBuilder, Detail};

static SPEECH: LazyLock<Want> =
    LazyLock::new(|| Want::topics(&[Topic::Conversation, Topic::Labels]).with_tool_traffic(ToolTraffic::None));
static SPEECH_AND_CALLS: LazyLock<Want> =
    LazyLock::new(|| Want::topics(&[Topic::Conversation, Topic::Labels]).with_tool_traffic(ToolTraffic::Calls));

impl Store {
    /// All of the conversation in `file`. It is an error if the file is no JSON Lines, or lacks the line to reveal.
    pub fn conversation(&self, run: &Run, file: &LogFile, detail: Detail) -> Result<Conversation> {
        let mut builder = ConversationBuilder::new(detail, file.subagent.is_some());
        let report = self.read_on(run, file, &mut self.cursor(file), |event| {
            builder.see(event);
            if run.is_cancelled() { Next::Stop } else { Next::EveryLine }
        });
        run.stop_if_cancelled()?;
        run.require_json_lines(file.path(), &report)?;
        let last_line = builder.last_line();
        if detail.revealed_line.is_some_and(|line| line == 0 || line > last_line) {
            return Err(Error::not_found(format!("no such line: that log has lines 1 to {last_line}")));
        }
        Ok(self.with_subagents(run, file, builder.finish()))
    }

    /// What was said in `file`, which is much quicker to read than all of it. It has the calls that bear on
    /// what was said: plans, subagents, questions, refusals, and the commands that `detail` chooses.
    /// Other calls may be missing, or lack their results.
    pub fn speech(&self, run: &Run, file: &LogFile, detail: Detail) -> Conversation {
        let want: &Want = if detail.commands.is_some() { &SPEECH_AND_CALLS } else { &SPEECH };
        let mut builder = ConversationBuilder::new(detail, file.subagent.is_some());
        self.read_on(run, file, &mut self.cursor(file), |event| {
            builder.see(event);
            if builder.needs_every_line() { Next::EveryLine } else { Next::Wanted(want) }
        });
        self.with_subagents(run, file, builder.finish())
    }
}
