//! Invented transcripts.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub fn id(number: u8) -> String {
    format!("{0:02x}{0:02x}aaaa-2222-4222-8222-222222222222", number)
}

#[derive(Clone)]
pub struct Log {
    pub id: String,
    pub cwd: String,
    pub records: Vec<Value>,
    /// `2026-07-04T07`. Each event comes a second after the last.
    pub hour: String,
    pub agent: Option<&'static str>,
}

impl Log {
    pub fn new(number: u8) -> Log {
        Log { id: id(number), cwd: "/demo/shop".into(), records: Vec::new(), hour: "2026-07-04T07".into(), agent: None }
    }

    pub fn at(self, hour: &str) -> Log {
        Log { hour: hour.into(), ..self }
    }

    pub fn in_folder(self, cwd: &str) -> Log {
        Log { cwd: cwd.into(), ..self }
    }

    pub fn by_agent(self, agent: &'static str) -> Log {
        Log { agent: Some(agent), ..self }
    }

    fn next_id(&self, kind: &str) -> String {
        format!("{kind}-{}-{}-{}", &self.id[..4], self.agent.unwrap_or("main"), self.records.len())
    }

    pub fn event(mut self, kind: &str, fields: Value) -> Log {
        let second = self.records.len();
        let record = json!({
            "type": kind, "uuid": self.next_id("event"), "parentUuid": self.records.last().map(|last| &last["uuid"]),
            "timestamp": format!("{}:{:02}:{:02}.000Z", self.hour, second / 60, second % 60), "sessionId": self.id,
            "cwd": self.cwd, "gitBranch": "main", "version": "2.1.200", "isSidechain": self.agent.is_some(),
        });
        self.records.push(record);
        self.with(fields)
    }

    /// Sets fields of the last record. A key that starts with `/` is a JSON pointer.
    pub fn with(mut self, fields: Value) -> Log {
        let last = self.records.last_mut().unwrap();
        for (key, value) in fields.as_object().unwrap() {
            let (parent, key) = key.rsplit_once('/').unwrap_or(("", key));
            last.pointer_mut(parent).unwrap()[key] = value.clone();
        }
        self
    }

    pub fn state(mut self, record: Value) -> Log {
        self.records.push(record);
        self
    }

    pub fn user(self, content: impl Into<Value>) -> Log {
        self.event("user", json!({"message": {"role": "user", "content": content.into()}}))
    }

    /// 10 tokens in and 100 out, which costs $0.00153.
    pub fn block(self, block: Value) -> Log {
        let usage = json!({"input_tokens": 10, "output_tokens": 100, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 0});
        let message = json!({"id": self.next_id("msg"), "role": "assistant", "model": "claude-sonnet-4-6", "content": [block], "stop_reason": "end_turn", "usage": usage});
        self.event("assistant", json!({"requestId": "req", "message": message}))
    }

    pub fn reply(self, text: &str) -> Log {
        self.block(json!({"type": "text", "text": text}))
    }

    pub fn chat(self) -> Log {
        self.user("count the pears").reply("nine pears").user("梅の実を数えて").reply("梅の実は九つ")
    }

    fn call(self, name: &str, input: Value, output: &str, is_error: bool) -> Log {
        let id = self.next_id("call");
        let result = json!([{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error}]);
        self.block(json!({"type": "tool_use", "id": id, "name": name, "input": input})).user(result)
    }

    pub fn tool(self, name: &str, input: Value, output: &str) -> Log {
        self.call(name, input, output, false)
    }

    pub fn failed(self, name: &str, input: Value) -> Log {
        self.call(name, input, "no such file", true)
    }

    pub fn refused(self, name: &str, input: Value, feedback: &str) -> Log {
        self.call(
            name,
            input,
            &format!("The user doesn't want to proceed with this tool use. the user said:\n{feedback}"),
            true,
        )
    }

    pub fn edit(self, path: &str, old: &str, new: &str) -> Log {
        self.tool("Edit", json!({"file_path": path, "old_string": old, "new_string": new}), "updated")
    }

    /// A new session that starts with a copy of this one. A `named` fork has new ids and names the old.
    pub fn fork(&self, number: u8, named: bool) -> Log {
        let mut fork = Log { id: id(number), ..self.clone() };
        for record in fork.records.iter_mut().filter(|_| named) {
            record["forkedFrom"] = json!({"sessionId": self.id, "messageUuid": record["uuid"]});
            record["uuid"] = format!("{number}{}", record["uuid"]).into();
        }
        fork
    }

    pub fn text(&self) -> String {
        self.records.iter().map(|record| format!("{record}\n")).collect()
    }

    pub fn path(&self, root: &Path) -> PathBuf {
        let folder = root.join("projects").join(self.cwd.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
        match self.agent {
            Some(agent) => folder.join(&self.id).join("subagents").join(format!("agent-{agent}.jsonl")),
            None => folder.join(format!("{}.jsonl", self.id)),
        }
    }

    pub fn save(&self, root: &Path) -> PathBuf {
        super::write(&self.path(root), self.text());
        self.path(root)
    }
}
