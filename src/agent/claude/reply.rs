//! An API reply and the tokens that it was billed for.
//!
//! The client writes a line for each block of a reply, and each line has the whole reply's figures.

use std::borrow::Cow;

use super::event::ClaudeEvent;
use super::record::{Message, Usage};
use crate::jsonl::Json;
use crate::model::{Bill, Charge, Identity, Tokens};

pub fn identity(event: &ClaudeEvent) -> Identity {
    let record = &event.record;
    let id = record.message.id.words();
    if record.request_id.is_string() {
        return event.identity_of(id);
    }
    // Some gateways give every reply the same id, and no request id.
    let tokens = tokens(&record.message.usage);
    event.identity_of(id.map(|id| (id, tokens.input, tokens.cache_writes(), tokens.cache_read)))
}

pub fn bill<'a>(message: &Message<'a>) -> Bill<Cow<'a, str>> {
    let usage = &message.usage;
    let main = Charge {
        model: message.model.words().unwrap_or(Cow::Borrowed("(no model)")),
        tokens: tokens(usage),
        web_searches: count(usage.server_tools.web_searches).try_into().unwrap_or(0),
        is_fast: usage.speed.is("fast"),
        is_regional: usage.geo.is("us"),
    };
    Bill { extras: extra_charges(usage.iterations, &main).into(), main, is_final: message.stop_reason.is_string() }
}

/// The steps on the way to a reply that are billed outside its totals. Other steps only repeat the totals.
fn extra_charges<'a>(iterations: Json<'a>, main: &Charge<Cow<'a, str>>) -> Vec<Charge<Cow<'a, str>>> {
    let mut charges = Vec::new();
    // Almost every reply has just one plain step, so this spares parsing the list.
    if !iterations.is_array() || !["advisor", "compaction", "fallback"].iter().any(|word| iterations.may_hold(word)) {
        return charges;
    }
    let steps: Vec<Usage> = iterations.items().into_iter().map(Json::read).collect();
    // When one model declines, another takes over, and the totals are those of the last attempt.
    let last_attempt = steps.iter().rposition(|step| step.kind.is("fallback_message")).unwrap_or(0);
    for (index, step) in steps.iter().enumerate() {
        let kind = step.kind.text().unwrap_or_default();
        let is_billed_refusal = index < last_attempt && count(step.output) > 0;
        if kind == "compaction" || kind.starts_with("advisor") || is_billed_refusal {
            let model = step.model.words().unwrap_or(main.model.clone());
            let is_fast = main.is_fast && model == main.model;
            charges.push(Charge {
                model,
                tokens: tokens(step),
                web_searches: 0,
                is_fast,
                is_regional: main.is_regional,
            });
        }
    }
    charges
}

fn tokens(usage: &Usage) -> Tokens {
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

fn count(json: Json) -> u64 {
    json.count().unwrap_or(0)
}
