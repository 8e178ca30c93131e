//! The API calls of a thread, and the tokens that each was billed for.
//!
//! A count of tokens holds the running total and the latest call, and is often written twice. Newer clients also
//! write a usage record for every call. A call that leaves no reply, such as a compaction, may have only that.

use super::record::{Payload, Usage};
use crate::jsonl::Json;
use crate::model::{Identity, Tier, Tokens};

/// More reports than this never wait for their twins.
const REPORTS_KEPT: usize = 8;

/// One record's report of an API call.
#[derive(Clone, Copy)]
pub struct CallReport {
    /// The count and the usage record of one call have the same.
    pub identity: Identity,
    pub tokens: Tokens,
    /// Whether it is a count, which stands for a reply, and not a usage record.
    pub is_count: bool,
}

/// The calls of one rollout so far.
#[derive(Default)]
pub struct ApiCalls {
    total: Option<[Option<u64>; 3]>,
    /// Whether the file goes on from another, and so starts with that one's total.
    goes_on_from_a_total: bool,
    /// The line of the latest record that leads up to a call, such as a prompt.
    last_request_line: u64,
    /// The reports of this turn that only one kind of record has made.
    unpaired: Vec<CallReport>,
}

impl ApiCalls {
    pub fn go_on_from_another_file(&mut self) {
        self.goes_on_from_a_total = true;
    }

    pub fn see_request(&mut self, line: u64) {
        self.last_request_line = line;
    }

    pub fn start_turn(&mut self) {
        self.unpaired.clear();
    }

    /// Only a total that has moved is a new call. `place` is different for each record.
    pub fn see_count(&mut self, payload: &Payload, line: u64, place: Identity) -> Option<CallReport> {
        // With no line of output before it, a first count only repeats the last one of the other file.
        let is_carried_over = self.goes_on_from_a_total && self.total.is_none() && line == self.last_request_line + 1;
        let total = &payload.info.total;
        let figures = Some([total.input.count(), total.cache_read.count(), total.output.count()]);
        if !total.present || std::mem::replace(&mut self.total, figures) == figures || is_carried_over {
            return None;
        }
        // An import and a compaction write a count of nothing, to give the size of the context.
        let last = &payload.info.last;
        if last.input.count() == Some(0) && last.output.count() == Some(0) {
            return None;
        }
        Some(self.paired(CallReport { identity: place, tokens: tokens(last), is_count: true }))
    }

    pub fn see_usage_record(&mut self, payload: &Payload, thread: Option<&str>, place: Identity) -> CallReport {
        let tokens = tokens(&payload.usage);
        // Some gateways give every response the same id.
        let by_id = payload.response_id.words().map(|id| Identity::of((thread, id, tokens.prompt(), tokens.output)));
        self.paired(CallReport { identity: by_id.unwrap_or(place), tokens, is_count: false })
    }

    /// `report`, under the identity of its twin if that came first.
    fn paired(&mut self, report: CallReport) -> CallReport {
        let size = |report: &CallReport| (report.tokens.prompt(), report.tokens.output);
        let is_twin = |other: &CallReport| other.is_count != report.is_count && size(other) == size(&report);
        if let Some(twin) = self.unpaired.iter().rposition(is_twin) {
            return CallReport { identity: self.unpaired.remove(twin).identity, ..report };
        }
        if self.unpaired.len() == REPORTS_KEPT {
            self.unpaired.remove(0);
        }
        self.unpaired.push(report);
        report
    }
}

/// Reads a thread's `service_tier`.
pub fn tier(name: Json) -> Tier {
    match name.words().as_deref() {
        None | Some("default" | "auto" | "standard") => Tier::Standard,
        Some("priority" | "fast") => Tier::Fast,
        Some("ultrafast") => Tier::Ultrafast,
        Some("flex") => Tier::Flex,
        Some(_) => Tier::Unknown,
    }
}

fn tokens(usage: &Usage) -> Tokens {
    let [input, cache_read, cache_write, output] =
        [usage.input, usage.cache_read, usage.cache_write, usage.output].map(|json| json.count().unwrap_or(0));
    Tokens {
        input: input.saturating_sub(cache_read + cache_write),
        output,
        cache_write_5m: cache_write,
        cache_write_1h: 0,
        cache_read,
    }
}
