//! List prices. They are data, in each agent's `prices.json`, and a model has one only under its exact id.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::relative;
use crate::agent::{self, Agent};
use crate::basics::error::{Error, Result};
use crate::basics::file;
use crate::basics::time::Time;
use crate::model::{Charge, FastMap, Tier, Tokens};

const FILE_FORM: &str =
    r#"expected {MODEL: {"input", "output", "cache_write_5m", "cache_write_1h", "cache_read"}}, all numbers"#;

/// Every agent's prices, with the user's own laid over them.
pub struct PriceList {
    /// They are in the order of [`agent::ALL`].
    tables: Vec<PriceTable>,
    has_users_prices: bool,
}

/// One agent's prices.
#[derive(Deserialize)]
struct PriceTable {
    as_of: String,
    web_search_per_1000: Option<f64>,
    flex_multiplier: Option<f64>,
    regional_multiplier: f64,
    models: BTreeMap<String, Price>,
}

/// One model's rates, in USD per million tokens. It is also an entry of the user's price file.
#[derive(Clone, Deserialize)]
struct Price {
    input: f64,
    output: f64,
    cache_write_5m: f64,
    cache_write_1h: f64,
    /// It must be given, but may be null: some are unpublished, and the ratio to `input` varies.
    #[serde(deserialize_with = "Option::deserialize")]
    cache_read: Option<f64>,
    fast_multiplier: Option<f64>,
    ultrafast_multiplier: Option<f64>,
    /// The size of prompt above which a reply costs more.
    surcharge_above: Option<u64>,
    /// How many times more that is, if it is known.
    surcharge_multiplier: Option<f64>,
    /// How many times more its output costs, where that differs.
    surcharge_output_multiplier: Option<f64>,
    /// Older models cost no more through a cloud's regional endpoint.
    #[serde(default)]
    same_in_every_region: bool,
    /// Before this time, in RFC 3339, the model had a higher price that the table lacks.
    dearer_before: Option<String>,
}

/// The price of the model that a log names.
#[derive(Clone, Copy)]
struct QuotedRates<'p> {
    price: &'p Price,
    /// Whether the model's id names a regional endpoint that `price` does not allow for.
    is_regional: bool,
}

/// What a charge comes to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub usd: f64,
    /// Why the true cost may be higher. All that is known is still in `usd`.
    pub doubt: Option<Doubt>,
}

/// What makes a cost a lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The model has no price at all.
    UnknownModel,
    /// The model has a price, but not for this tier or for all of these tokens.
    UnknownRate,
    /// A higher rate for the prompt's length may apply.
    UnknownSurcharge,
    UnknownSearchPrice,
    /// The model cost more at the time than it does now.
    FormerPrice,
    /// The log has no final output figure for the reply.
    NoFinalOutput,
}

impl Cost {
    /// Whether the model is one for the list `unpriced`.
    pub fn lacks_a_rate(&self) -> bool {
        matches!(self.doubt, Some(Doubt::UnknownModel | Doubt::UnknownRate))
    }
}

/// What the tokens of a model with no price would cost at another's rates.
pub struct Estimate {
    pub relative: String,
    pub usd: f64,
}

impl PriceList {
    /// The built-in prices, with those of `users_file` laid over them.
    pub fn load(users_file: Option<&Path>) -> Result<PriceList> {
        let users_prices = match users_file {
            Some(path) => read_price_file(path).map_err(|error| error.about(format!("--prices {}", path.display())))?,
            None => BTreeMap::new(),
        };
        let mut tables = Vec::new();
        for agent in agent::ALL {
            let mut table: PriceTable =
                serde_json::from_str(agent.price_table()).expect("a built-in price table is valid");
            table.lay_over(agent, &users_prices);
            tables.push(table);
        }
        Ok(PriceList { tables, has_users_prices: users_file.is_some() })
    }

    /// The date of the oldest built-in table.
    pub fn as_of(&self) -> &str {
        self.tables.iter().map(|table| table.as_of.as_str()).min().unwrap_or_default()
    }

    pub fn has_users_prices(&self) -> bool {
        self.has_users_prices
    }

    /// The standard cost of `tokens`, added up over many calls, at the rates of the nearest relative of `model`.
    pub fn estimate(&self, agent: &dyn Agent, model: &str, tokens: Tokens) -> Option<Estimate> {
        let table = &self.tables[agent::position(agent)];
        let relative = relative::nearest(&agent.model_key(model).bare_id, table.models.keys().map(String::as_str))?;
        let charge = Charge { tokens, is_sum: true, ..Charge::default() };
        Some(Estimate { relative: relative.to_owned(), usd: table.cost(table.price_of(agent, relative), &charge).usd })
    }
}

/// Prices charges, and remembers each model that it has looked up.
pub struct Pricer<'p> {
    list: &'p PriceList,
    looked_up: FastMap<(usize, Arc<str>), Option<QuotedRates<'p>>>,
}

impl<'p> Pricer<'p> {
    pub fn new(list: &'p PriceList) -> Pricer<'p> {
        Pricer { list, looked_up: FastMap::default() }
    }

    /// The cost of a charge that one of `agent`'s logs has at `time`.
    pub fn cost(&mut self, agent: &dyn Agent, charge: &Charge<Arc<str>>, time: Option<Time>) -> Cost {
        let position = agent::position(agent);
        let table = &self.list.tables[position];
        let price = self
            .looked_up
            .entry((position, charge.model.clone()))
            .or_insert_with(|| table.price_of(agent, &charge.model));
        let mut cost = table.cost(*price, charge);
        let price_cut = price.and_then(|quote| Time::parse(quote.price.dearer_before.as_ref()?));
        if time.is_some() && time < price_cut {
            cost.doubt = cost.doubt.or(Some(Doubt::FormerPrice));
        }
        cost
    }
}

impl PriceTable {
    fn lay_over(&mut self, agent: &dyn Agent, users_prices: &BTreeMap<String, Price>) {
        for (model, price) in users_prices {
            let bare_id = agent.model_key(model).bare_id;
            let built_in = self.models.get(&bare_id);
            let price = Price {
                fast_multiplier: price.fast_multiplier.or(built_in.and_then(|built_in| built_in.fast_multiplier)),
                ultrafast_multiplier: price
                    .ultrafast_multiplier
                    .or(built_in.and_then(|built_in| built_in.ultrafast_multiplier)),
                same_in_every_region: built_in.is_none_or(|built_in| built_in.same_in_every_region),
                ..price.clone()
            };
            // The user's entry for a dated id also serves the bare id, unless that has its own.
            if !users_prices.contains_key(&bare_id) {
                self.models.insert(bare_id, price.clone());
            }
            self.models.insert(model.clone(), price);
        }
    }

    fn price_of(&self, agent: &dyn Agent, model: &str) -> Option<QuotedRates<'_>> {
        if let Some(price) = self.models.get(&model.to_lowercase()) {
            return Some(QuotedRates { price, is_regional: false });
        }
        let key = agent.model_key(model);
        let price = self.models.get(&key.bare_id)?;
        Some(QuotedRates { price, is_regional: key.is_regional && !price.same_in_every_region })
    }

    /// A web search costs the same with every model.
    fn cost(&self, quote: Option<QuotedRates>, charge: &Charge<Arc<str>>) -> Cost {
        let is_only_searches = charge.web_searches > 0 && charge.tokens.all() == 0;
        let mut cost = match quote {
            _ if is_only_searches => Cost::default(),
            Some(quote) => self.cost_of_tokens(quote, charge),
            None => Cost { usd: 0.0, doubt: Some(Doubt::UnknownModel) },
        };
        match self.web_search_per_1000 {
            Some(price) => cost.usd += f64::from(charge.web_searches) * price / 1e3,
            None if charge.web_searches > 0 => cost.doubt = cost.doubt.or(Some(Doubt::UnknownSearchPrice)),
            None => {}
        }
        cost
    }

    /// Tokens whose rate is unknown add nothing, and an unknown multiplier is taken for 1.
    fn cost_of_tokens(&self, QuotedRates { price, is_regional }: QuotedRates, charge: &Charge<Arc<str>>) -> Cost {
        let tokens = &charge.tokens;
        let mut for_prompt = tokens.input as f64 * price.input
            + tokens.cache_write_5m as f64 * price.cache_write_5m
            + tokens.cache_write_1h as f64 * price.cache_write_1h
            + tokens.cache_read as f64 * price.cache_read.unwrap_or(0.0);
        let mut for_output = tokens.output as f64 * price.output;
        let is_long = !charge.is_sum && price.surcharge_above.is_some_and(|limit| tokens.prompt() > limit);
        if is_long && let Some(multiplier) = price.surcharge_multiplier {
            for_prompt *= multiplier;
            for_output *= price.surcharge_output_multiplier.unwrap_or(multiplier);
        }
        let speed = match charge.tier {
            Tier::Standard => Some(1.0),
            Tier::Fast => price.fast_multiplier,
            Tier::Ultrafast => price.ultrafast_multiplier,
            Tier::Flex => self.flex_multiplier,
            Tier::Unknown => None,
        };
        let region = if charge.is_regional || is_regional { self.regional_multiplier } else { 1.0 };
        let doubt = if speed.is_none() || (tokens.cache_read > 0 && price.cache_read.is_none()) {
            Some(Doubt::UnknownRate)
        } else if is_long && price.surcharge_multiplier.is_none() {
            Some(Doubt::UnknownSurcharge)
        } else {
            None
        };
        Cost { usd: (for_prompt + for_output) / 1e6 * speed.unwrap_or(1.0) * region, doubt }
    }
}

/// The user's prices, by each model's id in lower case.
fn read_price_file(path: &Path) -> Result<BTreeMap<String, Price>> {
    let text = file::read_text(path).map_err(|error| Error::system("could not read it", error))?;
    let listed: BTreeMap<String, Price> =
        serde_json::from_str(&text).map_err(|error| Error::bad_file(format!("{FILE_FORM}: {error}")))?;
    let mut prices = BTreeMap::new();
    for (model, price) in listed {
        if price.has_a_negative_figure() {
            return Err(Error::bad_file(format!("{model} has a negative price")));
        }
        prices.insert(model.trim().to_lowercase(), price);
    }
    Ok(prices)
}

impl Price {
    fn has_a_negative_figure(&self) -> bool {
        let required = [self.input, self.output, self.cache_write_5m, self.cache_write_1h];
        let optional = [
            self.cache_read,
            self.fast_multiplier,
            self.ultrafast_multiplier,
            self.surcharge_multiplier,
            self.surcharge_output_multiplier,
        ];
        required.into_iter().chain(optional.into_iter().flatten()).any(|figure| figure < 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cost of a million output tokens, if it is complete.
    fn cost(model: &str, change: impl FnOnce(&mut Charge<Arc<str>>)) -> Option<f64> {
        let tokens = Tokens { output: 1_000_000, ..Tokens::default() };
        let mut charge = Charge { model: model.into(), tokens, ..Charge::default() };
        change(&mut charge);
        let cost = Pricer::new(&PriceList::load(None).unwrap()).cost(agent::DEFAULT, &charge, None);
        cost.doubt.is_none().then(|| (cost.usd * 1e4).round() / 1e4)
    }

    #[test]
    fn wrapping_is_removed_but_a_family_is_never_guessed() {
        for model in [
            "claude-sonnet-4-5-20250929[1m]",
            "anthropic.claude-sonnet-4-5-20250929-v1:0",
            "arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-sonnet-4-5-20250929-v1:0",
            "claude-sonnet-4-5@20250929",
        ] {
            assert_eq!(cost(model, |_| {}), Some(15.0), "{model}");
        }
        assert_eq!(["claude-sonnet-4-9", "claude-sonnet", "gpt-5"].map(|model| cost(model, |_| {})), [None; 3]);
    }

    #[test]
    fn speed_region_searches_and_length_cost_more() {
        assert_eq!(cost("claude-opus-5", |charge| charge.tier = Tier::Fast), Some(50.0));
        assert_eq!(cost("claude-opus-5", |charge| charge.is_regional = true), Some(27.5));
        assert_eq!(cost("claude-opus-5", |charge| charge.web_searches = 3), Some(25.03));
        assert_eq!(cost("claude-haiku-5-5", |charge| charge.tokens.input = 100_000), Some(0.51));
        assert_eq!(cost("claude-haiku-5-5", |charge| charge.tokens.input = 200_000), Some(2.6));
    }

    #[test]
    fn a_regional_endpoint_costs_more_once_and_only_for_newer_models() {
        assert_eq!(cost("eu.anthropic.claude-sonnet-4-5-20250929-v1:0", |_| {}), Some(16.5));
        assert_eq!(cost("us.anthropic.claude-opus-4-8", |charge| charge.is_regional = true), Some(27.5));
        assert_eq!(cost("us.anthropic.claude-sonnet-4-20250514-v1:0", |_| {}), Some(15.0));
    }

    #[test]
    fn an_unknown_rate_leaves_the_rest_priced() {
        let list = PriceList::load(None).unwrap();
        let tokens = Tokens { output: 1_000_000, cache_read: 1, ..Tokens::default() };
        for (model, tier, usd) in [("claude-sonnet-5-6", Tier::Standard, 10.0), ("claude-opus-4-6", Tier::Fast, 25.0)] {
            let cost = Pricer::new(&list).cost(
                agent::DEFAULT,
                &Charge { model: model.into(), tokens, tier, ..Charge::default() },
                None,
            );
            assert_eq!((cost.usd.round(), cost.doubt), (usd, Some(Doubt::UnknownRate)), "{model}");
        }
    }
}
