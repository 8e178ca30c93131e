//! A builder of Codex's logs, in the legacy dialect or the paginated one.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::write;

/// Ids begin with a time, so those of one minute share their first eight characters.
pub fn thread_id(number: u8) -> String {
    format!("019f2c00-{number:02}00-7000-8000-000000000000")
}

#[derive(Clone)]
pub struct Rollout {
    number: u8,
    is_paginated: bool,
    records: Vec<Value>,
    /// The running totals of input, cached input and output.
    totals: [u64; 3],
}

impl Rollout {
    pub fn legacy(number: u8) -> Rollout {
        Rollout { number, is_paginated: false, records: Vec::new(), totals: [0; 3] }.start(json!({}))
    }

    pub fn paginated(number: u8) -> Rollout {
        Rollout { is_paginated: true, ..Rollout::legacy(number) }
    }

    fn start(self, more: Value) -> Rollout {
        let meta = json!({"id": thread_id(self.number), "cwd": "/work/shop", "source": "cli", "cli_version": "0.130.0", "git": {"branch": "main"}});
        self.record("session_meta", meta).with_meta(more)
    }

    pub fn with_meta(mut self, fields: Value) -> Rollout {
        self.records[0]["payload"].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self
    }

    /// A thread that starts with a copy of this one, under new times.
    pub fn fork(&self, number: u8) -> Rollout {
        let empty = Rollout { number, records: Vec::new(), ..self.clone() };
        let mut fork = empty.start(json!({"forked_from_id": thread_id(self.number)}));
        for record in &self.records {
            fork = fork.record(record["type"].as_str().unwrap(), record["payload"].clone());
        }
        fork
    }

    pub fn record(mut self, kind: &str, payload: Value) -> Rollout {
        let time = format!("2026-07-04T{:02}:00:{:02}.000Z", self.number, self.records.len());
        self.records.push(json!({"timestamp": time, "type": kind, "payload": payload}));
        self
    }

    pub fn screen(self, payload: Value) -> Rollout {
        self.record("event_msg", payload)
    }

    fn item(self, item: Value) -> Rollout {
        self.screen(json!({"type": "item_completed", "item": item}))
    }

    pub fn message(self, role: &str, text: &str) -> Rollout {
        self.record(
            "response_item",
            json!({"type": "message", "role": role, "content": [{"type": "text", "text": text}]}),
        )
    }

    pub fn prompt(self, text: &str) -> Rollout {
        let turn = format!("019f2c00-{:02}01-7000-8000-{:012}", self.number, self.records.len());
        let started = self
            .screen(json!({"type": "task_started", "turn_id": turn}))
            .record("turn_context", json!({"model": "gpt-5.4"}))
            .message("user", text);
        if started.is_paginated {
            return started.item(json!({"type": "UserMessage", "content": [{"type": "text", "text": text}]}));
        }
        started.screen(json!({"type": "user_message", "message": text}))
    }

    /// A reply that took 1,000 tokens of input, 600 of them cached, and 100 of output. Its count is written twice.
    pub fn reply(mut self, text: &str) -> Rollout {
        let usage = |[input, cached, output]: [u64; 3]| json!({"input_tokens": input, "cached_input_tokens": cached, "output_tokens": output});
        self.totals = [self.totals[0] + 1000, self.totals[1] + 600, self.totals[2] + 100];
        let info = json!({"total_token_usage": usage(self.totals), "last_token_usage": usage([1000, 600, 100])});
        let count = json!({"type": "token_count", "info": info});
        let shown = match self.is_paginated {
            true => self.item(json!({"type": "AgentMessage", "content": [{"type": "Text", "text": text}]})),
            false => self.screen(json!({"type": "agent_message", "message": text})),
        };
        shown.message("assistant", text).screen(count.clone()).screen(count)
    }

    pub fn usage_record(self, response: &str, input: u64, output: u64) -> Rollout {
        let usage = json!({"input_tokens": input, "cached_input_tokens": 600, "output_tokens": output});
        self.record("token_usage_record", json!({"response_id": response, "usage": usage}))
    }

    pub fn call(self, name: &str, arguments: Value, output: &str) -> Rollout {
        let id = format!("call_{}", self.records.len());
        let call = json!({"type": "function_call", "name": name, "call_id": id, "arguments": arguments.to_string()});
        self.record("response_item", call)
            .record("response_item", json!({"type": "function_call_output", "call_id": id, "output": output}))
    }

    /// A patch that adds these files. The paginated dialect makes it from inside a script.
    pub fn adds(self, files: &[(&str, &str)]) -> Rollout {
        let id = format!("call_{}", self.records.len());
        let sections: String = files.iter().map(|(path, line)| format!("*** Add File: {path}\n+{line}\n")).collect();
        let patch = format!("*** Begin Patch\n{sections}*** End Patch");
        let call = |name: &str, input: String| json!({"type": "custom_tool_call", "name": name, "call_id": id, "input": input});
        let output = |text: &str| json!({"type": "custom_tool_call_output", "call_id": id, "output": text});
        if !self.is_paginated {
            return self
                .record("response_item", call("apply_patch", patch))
                .record("response_item", output("Success. Updated the following files:"));
        }
        let cwd = self.records[0]["payload"]["cwd"].as_str().unwrap().to_owned();
        let added = |(path, line): &(&str, &str)| {
            (format!("{cwd}/{path}"), json!({"type": "add", "content": format!("{line}\n")}))
        };
        let changes = Value::Object(files.iter().map(added).collect());
        self.record("response_item", call("exec", format!("await tools.apply_patch({})", json!(patch))))
            .item(json!({"type": "FileChange", "id": "exec-1", "status": "completed", "changes": changes}))
            .record("response_item", output("Script completed\nOutput:\n"))
    }

    pub fn text(&self) -> String {
        self.records.iter().map(|record| format!("{record}\n")).collect()
    }

    pub fn name(&self) -> String {
        format!("rollout-2026-07-04T00-00-00-{}.jsonl", thread_id(self.number))
    }

    /// Writes it into the Codex root in `home`.
    pub fn save(&self, home: &Path) -> PathBuf {
        let path = home.join(".codex").join("sessions").join("2026").join("07").join("04").join(self.name());
        write(&path, self.text());
        path
    }
}
