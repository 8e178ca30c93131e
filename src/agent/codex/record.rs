//! The fields that cclog reads, borrowed from the line. All others are skipped unread.

use crate::jsonl::object;

object! {
    /// A whole line.
    Record {
        "timestamp" => timestamp,
        "ordinal" => ordinal,
        "type" => kind,
        ;
        "payload" => payload: Payload<'a>,
    }
}

object! {
    /// What a record is about. It is one flat struct for every type.
    Payload {
        "type" => kind,
        // The thread and its turns.
        "id" => id,
        "cwd" => cwd,
        "cli_version" => client_version,
        "source" => source,
        "git" => git,
        "forked_from_id" => forked_from,
        "history_base" => history_base,
        "subagent_history_start_ordinal" => first_own_ordinal,
        "thread_source" => thread_source,
        "turn_id" => turn_id,
        "started_at" => started_at,
        "goal" => goal,
        "turnId" => goal_turn_id,
        "response_id" => response_id,
        "model" => model,
        "thread_settings" => settings,
        "thread_name" => thread_name,
        "reason" => reason,
        "num_turns" => turns,
        // Messages.
        "role" => role,
        "content" => content,
        "summary" => summary,
        "message" => message,
        "images" => images,
        "local_images" => local_images,
        // Tools.
        "name" => name,
        "namespace" => namespace,
        "call_id" => call_id,
        "arguments" => arguments,
        "input" => input,
        "action" => action,
        "output" => output,
        "success" => success,
        "status" => status,
        "changes" => changes,
        ;
        "info" => info: TokenInfo<'a>,
        "usage" => usage: Usage<'a>,
        "item" => item: Item<'a>,
    }
}

object! {
    /// Something that the screen shows, in the paginated dialect.
    Item {
        "type" => kind,
        "id" => id,
        "content" => content,
        "status" => status,
        "changes" => changes,
        "command" => command,
        "cwd" => cwd,
        "exit_code" => exit_code,
        "aggregated_output" => output,
        "agent_thread_id" => subagent,
    }
}

object! {
    /// The thread's running total of tokens, and those of its latest API call.
    TokenInfo {
        ;
        "total_token_usage" => total: Usage<'a>,
        "last_token_usage" => last: Usage<'a>,
    }
}

object! {
    /// Counts of tokens. The input includes what was read from the cache and written to it.
    Usage {
        "input_tokens" => input,
        "cached_input_tokens" => cache_read,
        "cache_write_input_tokens" => cache_write,
        "output_tokens" => output,
    }
}
