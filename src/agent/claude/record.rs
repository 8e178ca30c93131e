//! The fields that cclog reads, borrowed from the line. All others are skipped unread.

use std::borrow::Cow;

use crate::basics::time::Time;
use crate::jsonl::{Json, NotJson, Parser, Shape, object};

object! {
    /// A whole line. It is one flat struct for every type, since `type` often comes last on the line.
    Record {
        "type" => kind,
        "uuid" => uuid,
        "parentUuid" => parent_uuid,
        "timestamp" => timestamp,
        "sessionId" => session_id,
        "cwd" => cwd,
        "version" => version,
        "gitBranch" => branch,
        "isSidechain" => is_sidechain,
        "isMeta" => is_meta,
        "isCompactSummary" => is_compact_summary,
        "origin" => origin,
        "promptSource" => prompt_source,
        "entrypoint" => entrypoint,
        "planContent" => plan_content,
        "planFeedback" => plan_feedback,
        "toolCallEnded" => call_ended,
        "userFeedback" => user_feedback,
        "requestId" => request_id,
        "forkedFrom" => forked_from,
        "requestSessionId" => request_session,
        "data" => data,
        "parentToolUseID" => parent_tool_use_id,
        "subtype" => subtype,
        "compactMetadata" => compact_metadata,
        "customTitle" => custom_title,
        "aiTitle" => ai_title,
        "summary" => summary,
        "leafUuid" => leaf_uuid,
        "relocatedCwd" => relocated_cwd,
        "operation" => operation,
        "sessionKind" => session_kind,
        "thinkingDisplay" => thinking_display,
        ;
        "message" => message: Message<'a>,
        "content" => content: MessageContent<'a>,
        "attachment" => attachment: Attachment<'a>,
        "toolUseResult" => details: ResultDetails<'a>,
    }
}

object! {
    /// What was sent to the API, or came from it.
    Message {
        "id" => id,
        "model" => model,
        "stop_reason" => stop_reason,
        ;
        "content" => content: MessageContent<'a>,
        "usage" => usage: Usage<'a>,
    }
}

object! {
    /// One piece of a message: text, reasoning, an image, a tool call or a tool result.
    Block {
        "type" => kind,
        "text" => text,
        "thinking" => thinking,
        "id" => id,
        "name" => name,
        "input" => input,
        "tool_use_id" => tool_use_id,
        "content" => content,
        "is_error" => is_error,
        "source" => source,
    }
}

object! {
    /// The tokens of a reply, or of one step on the way to it.
    Usage {
        "input_tokens" => input,
        "output_tokens" => output,
        "cache_creation_input_tokens" => cache_write,
        "cache_read_input_tokens" => cache_read,
        "speed" => speed,
        "inference_geo" => geo,
        "iterations" => iterations,
        "type" => kind,
        "model" => model,
        ;
        "cache_creation" => cache_split: CacheSplit<'a>,
        "server_tool_use" => server_tools: ServerTools<'a>,
    }
}

object! {
    /// The tokens written to the cache, by how long they are kept.
    CacheSplit {
        "ephemeral_5m_input_tokens" => five_minutes,
        "ephemeral_1h_input_tokens" => one_hour,
    }
}

object! {
    /// The use of tools that run on the API's side.
    ServerTools {
        "web_search_requests" => web_searches,
    }
}

object! {
    /// Something that the client added to the context. One kind holds input that was typed mid-turn.
    Attachment {
        "type" => kind,
        "commandMode" => mode,
        "isMeta" => is_meta,
        "origin" => origin,
        ;
        "prompt" => prompt: MessageContent<'a>,
    }
}

object! {
    /// What the client adds to a tool result for its own display.
    ResultDetails {
        "answers" => answers,
        "annotations" => annotations,
        "questions" => questions,
        "response" => response,
        "staged" => staged,
        "bashEditDiff" => shell_changes,
        "structuredPatch" => patch,
        "type" => kind,
        "originalFile" => original_file,
        "originalFileContents" => original_contents,
        "oldString" => old_string,
        "newString" => new_string,
        "content" => written,
        "file" => file,
        "gitOperation" => git,
        "agentId" => agent_id,
        "persistedOutputPath" => saved_output,
        "plan" => plan,
        "query" => query,
        "results" => search_results,
        "searchCount" => search_count,
    }
}

/// The content of a message, which is one string or a list of blocks.
#[derive(Default)]
pub enum MessageContent<'a> {
    #[default]
    Missing,
    Text(Cow<'a, str>),
    Blocks(Vec<Block<'a>>),
}

impl<'a> Shape<'a> for MessageContent<'a> {
    fn read(&mut self, parser: &mut Parser<'a>) -> Result<(), NotJson> {
        if !parser.is_at_an_array() {
            *self = parser.value()?.text().map_or(MessageContent::Missing, MessageContent::Text);
            return Ok(());
        }
        // The client writes a line for each block.
        let mut blocks = Vec::with_capacity(1);
        parser.each_item(|parser| {
            let mut block = Block::default();
            block.read(parser)?;
            blocks.push(block);
            Ok(())
        })?;
        *self = MessageContent::Blocks(blocks);
        Ok(())
    }
}

impl<'a> MessageContent<'a> {
    pub fn is_missing(&self) -> bool {
        matches!(self, MessageContent::Missing)
    }

    pub fn blocks(&self) -> &[Block<'a>] {
        match self {
            MessageContent::Blocks(blocks) => blocks,
            _ => &[],
        }
    }

    pub fn has_block(&self, kind: &str) -> bool {
        self.blocks().iter().any(|block| block.kind.is(kind))
    }

    /// The string, or the text of each text block.
    pub fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let whole = match self {
            MessageContent::Text(text) => Some(Cow::Borrowed(text.as_ref())),
            _ => None,
        };
        let blocks = self.blocks().iter().filter(|block| block.kind.is("text"));
        whole.into_iter().chain(blocks.filter_map(|block| block.text.text()))
    }
}

/// A time that is written as the milliseconds since 1970.
pub fn time_in_millis(json: Json) -> Option<Time> {
    json.source().parse::<f64>().ok().map(|millis| Time::from_millis(millis as i64))
}
