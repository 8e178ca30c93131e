//! What the client was billed for: replies, web searches, and its own running total.
//!
//! The client writes a line for each block of a reply, and each line has the whole reply's figures.

use std::borrow::Cow;

use super::event::ClaudeEvent;
use super::record::{Message, Usage, time_in_millis};
use crate::jsonl::Json;
use crate::model::{Bill, Charge, Event, Identity, RunningTotal, Tier, Tokens};

/// The details of a web search's result have one of these keys.
pub const SEARCH_KEYS: [&str; 2] = ["searchCount", "results"];
/// How the output of a web search starts.
pub const SEARCH_OUTPUT: &str = "Web search results for query:";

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
        tier: match usage.speed.words().as_deref() {
            None | Some("standard") => Tier::Standard,
            Some("fast") => Tier::Fast,
            Some(_) => Tier::Unknown,
        },
        is_regional: usage.geo.is("us"),
        is_sum: false,
    };
    Bill {
        extras: extra_charges(usage.iterations, &main).into(),
        main,
        is_final: usage.present && message.stop_reason.is_string(),
    }
}

/// The searches that a tool made, which the API's figures for the reply leave out. The charge names no model.
pub fn web_searches(event: &ClaudeEvent) -> Option<(Identity, Bill<Cow<'static, str>>)> {
    let result = event.record.message.content.blocks().iter().find(|block| block.kind.is("tool_result"))?;
    let details = &event.record.details;
    let searches = if let Some(count) = details.search_count.count() {
        count as usize
    } else if details.query.is_string() && details.search_results.is_array() {
        // The list has an object for each search, between pieces of the model's text.
        details.search_results.items().iter().filter(|item| item.get("tool_use_id").is_string()).count()
    } else if !details.present && result.content.may_start_with(SEARCH_OUTPUT) {
        // A subagent's results have no details. The output has a line of links for each search.
        result.content.text()?.strip_prefix(SEARCH_OUTPUT)?.matches("\nLinks: ").count()
    } else {
        0
    };
    let charge = Charge { web_searches: searches.try_into().ok().filter(|&count| count > 0)?, ..Charge::default() };
    Some((event.identity_of(result.tool_use_id.words()), Bill::of(charge)))
}

/// Reads a `cost-state` record, which is rare enough to be parsed again.
pub fn running_total(event: &ClaudeEvent) -> Option<RunningTotal> {
    let record = Json::parsed(event.source()).members();
    let mut charges = Vec::new();
    for (model, usage) in record.get("modelUsage").members().0 {
        let usage = usage.members();
        let written = count(usage.get("cacheCreationInputTokens"));
        let one_hour = count(usage.get("cacheCreationEphemeral1hInputTokens"));
        let tokens = Tokens {
            input: usage.get("inputTokens").count()?,
            output: usage.get("outputTokens").count()?,
            cache_write_5m: written.saturating_sub(one_hour),
            cache_write_1h: one_hour,
            cache_read: count(usage.get("cacheReadInputTokens")),
        };
        let web_searches = count(usage.get("webSearchRequests")).try_into().unwrap_or(0);
        let model = model.trim_end_matches("[1m]").to_owned();
        charges.push(Charge { model, tokens, web_searches, is_sum: true, ..Charge::default() });
    }
    let since = time_in_millis(record.get("startTime"))?;
    record.get("modelUsage").is_object().then_some(RunningTotal { since, charges })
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
            let tier = if model == main.model { main.tier } else { Tier::Standard };
            charges.push(Charge {
                model,
                tokens: tokens(step),
                tier,
                is_regional: main.is_regional,
                ..Charge::default()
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
