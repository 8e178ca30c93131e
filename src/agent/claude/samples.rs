//! Invented records of every kind, for the property tests.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

/// A record of any kind, with `text` in it.
pub fn record(text: impl Strategy<Value = String>) -> impl Strategy<Value = Value> {
    (any::<Index>(), text).prop_map(|(choice, text)| enveloped(choice.get(&[spoken(&text), unspoken(&text)].concat())))
}

/// A record of a kind whose `text` a search can find.
pub fn record_with_text(text: impl Strategy<Value = String>) -> impl Strategy<Value = Value> {
    (any::<Index>(), text).prop_map(|(choice, text)| enveloped(choice.get(&spoken(&text))))
}

fn enveloped(record: &Value) -> Value {
    let mut record = record.clone();
    record["sessionId"] = "s".into();
    record["timestamp"] = "2026-07-04T07:00:00.000Z".into();
    record
}

fn message(role: &str, content: Value) -> Value {
    json!({"type": role, "message": {"role": role, "content": content}})
}

fn call(name: &str, input: Value) -> Value {
    message("assistant", json!([{"type": "tool_use", "id": "t", "name": name, "input": input}]))
}

fn result(content: Value, is_error: bool) -> Value {
    message("user", json!([{"type": "tool_result", "tool_use_id": "t", "content": content, "is_error": is_error}]))
}

fn with(mut record: Value, key: &str, value: Value) -> Value {
    record[key] = value;
    record
}

fn spoken(text: &str) -> Vec<Value> {
    let refusal = |apostrophe: char| format!("The user doesn{apostrophe}t want to proceed. the user said:\n{text}");
    vec![
        message("user", json!(text)),
        message("user", json!([{"type": "text", "text": text}, {"type": "image"}])),
        message("user", json!(format!("<command-name>/x</command-name><command-args>{text}</command-args>"))),
        message("user", json!(format!("Implement the following plan:\n{text}"))),
        message("user", json!(format!("<teammate-message>{text}</teammate-message>"))),
        with(message("user", json!(text)), "isSidechain", json!(true)),
        with(message("user", json!(text)), "isMeta", json!(true)),
        message("user", json!([{"type": "tool_result", "content": "ok"}, {"type": "text", "text": text}])),
        result(json!(text), false),
        result(json!(text), true),
        result(json!([{"type": "text", "text": text}]), false),
        result(json!(refusal('\'')), true),
        result(json!(refusal('’')), true),
        with(result(json!("ok"), false), "toolUseResult", json!({"answers": {"Which?": text}})),
        with(result(json!("ok"), false), "toolUseResult", json!({"questions": [], "response": text})),
        with(result(json!(text), false), "toolUseResult", json!({"bashEditDiff": {"changedFiles": ["a.rs"]}})),
        with(
            message("assistant", json!([{"type": "thinking", "thinking": text}])),
            "thinkingDisplay",
            json!("updates"),
        ),
        message("assistant", json!(text)),
        message("assistant", json!([{"type": "text", "text": text}])),
        message("assistant", json!([{"type": "thinking", "thinking": text}])),
        call("T", json!({"a": [text, -1.5, true, null]})),
        call("Bash", json!({"command": text})),
        call("Edit", json!({"file_path": "a.rs", "old_string": "", "new_string": text})),
        call("Bash", json!({"command": format!("echo {text} >> a.rs")})),
        call("Bash", json!({"command": format!("cd x\nsed -i 's/a/{text}/' a.rs")})),
        call("PowerShell", json!({"command": format!("@'\n{text}\n'@ | Set-Content a.rs")})),
        call("Read", json!({"file_path": text})),
        call("ExitPlanMode", json!({"plan": text})),
        call("Agent", json!({"prompt": text})),
        json!({"type": "attachment", "attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": text}}),
        json!({"type": "system", "subtype": "away_summary", "content": text}),
        json!({"type": "system", "subtype": "local_command", "content": format!("<command-name>{text}</command-name>")}),
    ]
}

fn unspoken(text: &str) -> Vec<Value> {
    let file = json!({"content": text, "startLine": 1, "totalLines": 1});
    let backup = json!({"backupFileName": "a@v1", "backupTime": "2026-07-04T07:00:00.000Z"});
    vec![
        result(json!(format!("User has answered your questions: \"Which?\"=\"{text}\".")), false),
        json!({"type": "queue-operation", "operation": "enqueue", "content": text}),
        json!({"type": "queue-operation", "operation": "remove"}),
        json!({"type": "system", "subtype": "compact_boundary"}),
        json!({"type": "custom-title", "customTitle": text}),
        json!({"type": "ai-title", "aiTitle": text}),
        json!({"type": "summary", "summary": text, "leafUuid": "u"}),
        json!({"type": "relocated", "relocatedCwd": text}),
        json!({"type": "pr-link", "prNumber": 1, "prUrl": text}),
        json!({"type": "worktree-state", "worktreeSession": {"originalCwd": text}}),
        json!({"type": "progress", "data": {"type": "agent_progress", "message": message("user", json!(text))}}),
        json!({"type": "api-request-blob", "message": {"role": "user", "content": text}}),
        json!({"type": "mode", "mode": text}),
        json!({"type": "call-started"}),
        json!({"type": "declined-call", "call": {"id": "t1", "name": "Edit", "message": "The user doesn't want to proceed"}}),
        json!({"type": "attachment", "attachment": {"type": "edited_text_file", "filename": text, "snippet": "1\ta"}}),
        json!({"type": "attachment", "attachment": {"type": "file", "filename": text, "content": {"file": file}}}),
        json!({"type": "file-history-delta", "trackingPath": text, "backup": backup}),
        json!({"type": "file-history-snapshot", "snapshot": {"trackedFileBackups": {"ledger.rs": backup}}}),
        json!({"type": "cost-state", "startTime": 1, "modelUsage": {text: {"inputTokens": 1, "outputTokens": 1}}}),
        with(result(json!("ok"), false), "toolUseResult", json!({"searchCount": 2})),
        with(result(json!("ok"), false), "toolUseResult", json!({"query": text, "results": [{"tool_use_id": "s"}]})),
        result(json!(format!("Web search results for query: {text}\n\nLinks: []")), false),
    ]
}
