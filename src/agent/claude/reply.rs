//! An API reply and the tokens that it was billed for.

use std::borrow::Cow;
use std::ops::AddAssign;

use super::event::{Event, Identity};
use super::json::Json;
use super::kind::Kind;
use super::record::Usage;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_write_5m: u64,
    pub cache_write_1h: u64,
    pub cache_read: u64,
}

impl Tokens {
    /// All that the model was given to read.
    pub fn prompt(&self) -> u64 {
        self.input + self.cache_write_5m + self.cache_write_1h + self.cache_read
    }

    fn of(usage: &Usage) -> Tokens {
        let count = |json: Json| json.count().unwrap_or(0);
        let one_hour = count(usage.cache_split.one_hour);
        // Clients have written a zero total beside a split, and a zero split beside a total.
        let written = count(usage.cache_write).max(count(usage.cache_split.five_minutes) + one_hour);
        Tokens {
            input: count(usage.input),
            output: count(usage.output),
            cache_write_5m: written - one_hour,
            cache_write_1h: one_hour,
            cache_read: count(usage.cache_read),
        }
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Tokens) {
        self.input += other.input;
        self.output += other.output;
        self.cache_write_5m += other.cache_write_5m;
        self.cache_write_1h += other.cache_write_1h;
        self.cache_read += other.cache_read;
    }
}

/// Work that is priced at one model's rates.
#[derive(Clone, Debug, Default)]
pub struct Charge<Model> {
    pub model: Model,
    pub tokens: Tokens,
    pub web_searches: u32,
    pub fast: bool,
    pub us_only: bool,
}

/// One line of a reply. The client writes a line per block, each with the reply's figures.
pub struct Reply<'e>(&'e Event<'e>);

impl Event<'_> {
    /// `None` also for a notice that the client wrote in the assistant's name.
    pub fn reply(&self) -> Option<Reply<'_>> {
        (self.kind == Kind::Assistant && !self.record.message.model.is("<synthetic>")).then_some(Reply(self))
    }
}

impl<'e> Reply<'e> {
    pub fn identity(&self) -> Identity {
        let record = &self.0.record;
        // Some gateways give every reply the same id, and no request id.
        let figures = (!record.request_id.is_string()).then(|| {
            let tokens = Tokens::of(&record.message.usage);
            (tokens.input, tokens.cache_write_5m + tokens.cache_write_1h, tokens.cache_read)
        });
        self.0.identity_by(record.message.id.words().map(|id| (id, figures)))
    }

    /// Until a line says why the reply stopped, its output figure may be a placeholder.
    pub fn is_final(&self) -> bool {
        self.0.record.message.stop_reason.is_string()
    }

    pub fn charge(&self) -> Charge<Cow<'e, str>> {
        let message = &self.0.record.message;
        Charge {
            model: message.model.words().unwrap_or(Cow::Borrowed("(no model)")),
            tokens: Tokens::of(&message.usage),
            web_searches: message.usage.server_tools.web_searches.count().and_then(|n| n.try_into().ok()).unwrap_or(0),
            fast: message.usage.speed.is("fast"),
            us_only: message.usage.geo.is("us"),
        }
    }

    /// Advisor calls and server-side compactions, which are billed outside the reply's totals.
    pub fn side_charges(&self) -> Vec<Charge<Cow<'e, str>>> {
        let iterations = self.0.record.message.usage.iterations;
        if !iterations.may_hold("advisor") && !iterations.may_hold("compaction") {
            return Vec::new();
        }
        let charge = |step: Usage<'e>| {
            let kind = step.kind.text()?;
            let reply = (kind == "compaction" || kind.starts_with("advisor")).then(|| self.charge())?;
            let model = step.model.words().unwrap_or(reply.model.clone());
            Some(Charge {
                fast: reply.fast && model == reply.model,
                model,
                tokens: Tokens::of(&step),
                web_searches: 0,
                ..reply
            })
        };
        iterations.items().into_iter().filter_map(|step| charge(step.read()?)).collect()
    }
}
