//! Each prefilter against a plain read, and the spellings of calls and outputs.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::Config;
use serde_json::{Value, json};

use super::Codex;
use crate::agent::testing::{self, check_prefilters};
use crate::model::{EditsWanted, Outcome, Part, Role};
use crate::testing::{in_ascii, respelt, seeded};

const PATCH: &str = "*** Begin Patch\n*** Update File: a.rs\n*** Move to: b.rs\n@@ fn f\n-old\n+new\n*** Add File: /c.rs\n+one\n*** End Patch";

/// The keys are in the client's own order, with each type first.
fn line(kind: &str, payload: &Value) -> String {
    let type_first = |object: &Value| {
        let mut rest = object.clone();
        match rest.as_object_mut().unwrap().remove("type") {
            Some(kind) => format!("{{\"type\":{kind},{}", &rest.to_string()[1..]).replace(",}", "}"),
            None => rest.to_string(),
        }
    };
    let mut text = type_first(payload);
    if payload["item"].is_object() {
        text = text.replace(&payload["item"].to_string(), &type_first(&payload["item"]));
    }
    format!(r#"{{"timestamp":"2026-07-04T07:00:00.000Z","type":"{kind}","payload":{text}}}"#)
}

fn samples() -> Vec<String> {
    let response = |payload: Value| line("response_item", &payload);
    let screen = |payload: Value| line("event_msg", &payload);
    let item = |item: Value| screen(json!({"type": "item_completed", "item": item}));
    let message =
        |role: &str, text: &str| response(json!({"type": "message", "role": role, "content": [{"text": text}]}));
    let call = |name: &str, arguments: Value| {
        response(json!({"type": "function_call", "name": name, "call_id": "c", "arguments": arguments.to_string()}))
    };
    let output = |output: &str| response(json!({"type": "function_call_output", "call_id": "c", "output": output}));
    let changes = json!({"/a.rs": {"type": "add", "content": "梅"}});
    let count =
        |input: u64| screen(json!({"type": "token_count", "info": {"total_token_usage": {"input_tokens": input}}}));
    vec![
        line("session_meta", &json!({"id": "t", "git": {"repository_url": "u"}})),
        line("turn_context", &json!({"model": "m"})),
        line("compacted", &json!({"message": ""})),
        screen(json!({"type": "task_started"})),
        screen(json!({"type": "user_message", "message": "梅"})),
        screen(json!({"type": "agent_message", "message": "a copy"})),
        screen(json!({"type": "thread_name_updated", "thread_name": "梅"})),
        screen(json!({"type": "turn_aborted", "reason": "interrupted"})),
        screen(json!({"type": "patch_apply_end", "call_id": "exec-1", "success": true, "changes": changes})),
        screen(json!({"type": "exec_command_end", "call_id": "c"})),
        screen(json!({"type": "thread_goal_updated", "goal": {"objective": "梅", "status": "active"}})),
        screen(json!({"type": "entered_review_mode"})),
        screen(json!({"type": "exited_review_mode"})),
        screen(json!({"type": "task_started", "turn_id": "external-import-turn-1", "started_at": 1})),
        screen(json!({"type": "user_message", "message": "<codex_delegation><input>梅</input></codex_delegation>"})),
        line("token_usage_record", &json!({"response_id": "r", "usage": {"input_tokens": 1}})),
        response(
            json!({"type": "function_call_output", "name": "create_thread", "namespace": "codex_app", "output": "梅"}),
        ),
        response(json!({"type": "function_call_output", "name": "goal_objective", "call_id": null, "output": "梅"})),
        response(json!({"type": "additional_tools", "role": "developer", "tools": []})),
        response(json!({"type": "web_search_call", "action": {"query": "梅"}})),
        item(json!({"type": "EnteredReviewMode"})),
        count(1),
        count(2),
        item(json!({"type": "UserMessage", "content": [{"type": "text", "text": "梅"}]})),
        item(json!({"type": "FileChange", "id": "exec-1", "changes": changes})),
        item(json!({"type": "CommandExecution", "id": "exec-1", "command": ["sh", "-c", "ls"]})),
        message("assistant", "梅"),
        message("user", "<user_shell_command><command>ls</command>"),
        message("user", "<environment_context>"),
        response(json!({"type": "reasoning", "summary": [{"text": "梅"}]})),
        response(json!({"type": "agent_message", "content": [{"text": "Message Type: MESSAGE\nPayload:\n梅"}]})),
        response(json!({"type": "custom_tool_call", "name": "apply_patch", "call_id": "c", "input": PATCH})),
        response(
            json!({"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": "tools.exec_command({cmd: 'ls'})"}),
        ),
        response(json!({"type": "local_shell_call", "call_id": "c", "action": {"command": ["ls"]}})),
        call("exec_command", json!({"cmd": "ls"})),
        call("shell", json!({"command": ["apply_patch", PATCH]})),
        call("spawn_agent", json!({"message": "梅"})),
        output("Exit code: 1\nOutput:\n梅"),
        output(r#"{"answers":{"which":{"answers":["梅"]}}}"#),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 250, ..seeded() })]

    #[test]
    fn no_prefilter_skips_what_is_wanted(choices: [Index; 4], seed: u64, cut: Index) {
        let samples = samples();
        let lines = choices.map(|choice| choice.get(&samples).as_str());
        let values = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
        let stub = String::from_utf8_lossy(&lines[0].as_bytes()[..cut.index(lines[0].len())]);
        for text in [
            lines.join("\n"),
            values.each_ref().map(in_ascii).join("\n"),
            values.each_ref().map(|value| respelt(value, seed)).join("\n"),
            format!("{stub}{}\n{}{}", lines[1], lines[2], lines[3]),
        ] {
            check_prefilters(&Codex, &format!("{{}}\n{text}\n"));
        }
    }
}

#[test]
fn a_patch_is_read_from_every_form_of_call() {
    let heredoc = format!("apply_patch <<'EOF'\n{PATCH}\nEOF");
    for (payload, paths) in [
        (json!({"name": "apply_patch", "input": PATCH}), ["b.rs", "/c.rs"]),
        (json!({"name": "apply_patch", "arguments": json!({"input": PATCH}).to_string()}), ["b.rs", "/c.rs"]),
        (
            json!({"name": "shell", "arguments": json!({"command": ["apply_patch", PATCH]}).to_string()}),
            ["b.rs", "/c.rs"],
        ),
        (
            json!({"name": "exec_command", "arguments": json!({"cmd": heredoc, "workdir": "/w"}).to_string()}),
            ["b.rs", "/c.rs"],
        ),
    ] {
        let mut payload = payload;
        (payload["type"], payload["call_id"]) = ("function_call".into(), "c".into());
        let edits = testing::only_event(&Codex, &line("response_item", &payload), |event| match &event.parts()[0] {
            Part::Call(call) => call.edits(EditsWanted::All),
            _ => Vec::new(),
        });
        assert_eq!(Vec::from_iter(edits.iter().map(|edit| edit.path.as_str())), paths);
        assert_eq!(crate::model::unified(&edits[0].diff()), "-old\n+new\n");
    }
}

#[test]
fn the_outcome_is_read_from_the_clients_words_and_never_from_the_tools() {
    for (output, outcome, text) in [
        (
            "Chunk ID: 1\nProcess exited with code 0\nOutput:\nProcess exited with code 1",
            Outcome::Done,
            "Process exited with code 1",
        ),
        ("Command: echo '\nOutput:'\nChunk ID: 1\nProcess exited with code 2\nOutput:\nno", Outcome::Failed, "no"),
        ("Exit code: -1\nOutput:\n", Outcome::Failed, ""),
        ("Script failed\nWall time 1 seconds\nOutput:\nboom", Outcome::Failed, "boom"),
        (r#"{"output":"no","metadata":{"exit_code":1}}"#, Outcome::Failed, "no"),
        ("patch rejected by user", Outcome::Refused { feedback: None }, "patch rejected by user"),
    ] {
        let record = line("response_item", &json!({"type": "function_call_output", "call_id": "c", "output": output}));
        let read = testing::only_event(&Codex, &record, |event| match &event.parts()[0] {
            Part::Result(result) => Some((result.outcome(), result.output().into_owned())),
            _ => None,
        });
        assert_eq!(read, Some((outcome, text.to_owned())), "{output}");
    }
}

#[test]
fn only_the_persons_words_are_human() {
    let answers = json!([{"question": "Which?", "answer": "Redis"}, {"question": "When?", "answer": "Now"}]);
    for (prompt, words, class) in [
        ("# Files:\n\n## a.png\n\n## My request:\nWiden it\n", "Widen it", "human"),
        ("# Context\n## My request for Codex:\nQuote ## My request: too", "Quote ## My request: too", "human"),
        (
            &format!("<send_user_message_question_reply>\n{answers}\n</send_user_message_question_reply>"),
            "Redis\nNow",
            "human",
        ),
        ("<send_user_message_question_reply>{\"x\":1}</send_user_message_question_reply>", "{\"x\":1}", "human"),
        ("<codex_delegation>\n<input>Prune</input>\n</codex_delegation>", "", "injected"),
        ("<heartbeat>go on</heartbeat>", "", "injected"),
        ("What is <heartbeat>?", "What is <heartbeat>?", "human"),
    ] {
        let record = line("event_msg", &json!({"type": "user_message", "message": prompt}));
        let read = testing::only_event(&Codex, &record, |event| (testing::said(event, Role::Human), event.author()));
        assert_eq!((read.0.as_str(), read.1.unwrap().name()), (words, class), "{prompt}");
    }
}

#[test]
fn a_reply_loses_hidden_markup_but_no_code() {
    for (reply, shown) in [
        ("Done.\n\n<oai-mem-citation>\nMEMORY.md:3\n</oai-mem-citation>", "Done."),
        ("Done.\n\n::git-stage{cwd=\"/a}b\"}\n::git-commit{cwd=\"/a\"}", "Done."),
        ("Write `::git-commit{}` or\n```\n::git-push{}\n```", "Write `::git-commit{}` or\n```\n::git-push{}\n```"),
        ("p::first-letter{color:red} and std::fmt", "p::first-letter{color:red} and std::fmt"),
    ] {
        let record =
            line("response_item", &json!({"type": "message", "role": "assistant", "content": [{"text": reply}]}));
        assert_eq!(testing::only_event(&Codex, &record, |event| testing::said(event, Role::Assistant)), shown);
    }
}
