//! List prices. They are data, in each agent's `prices.json`, and a model has one only under its exact id.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::agent::{self, Agent};
use crate::basics::error::{Error, Result};
use crate::basics::file;
use crate::model::{Charge, FastMap};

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
    web_search_per_1000: f64,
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
    /// The size of prompt above which a reply costs more.
    surcharge_above: Option<u64>,
    /// How many times more that is, if it is known.
    surcharge_multiplier: Option<f64>,
}

/// What a charge comes to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub usd: f64,
    /// It is false if a rate that the charge needs is not known.
    pub is_complete: bool,
    /// Whether a higher rate for its length, which is not known here, may apply.
    pub may_lack_a_surcharge: bool,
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
}

/// Prices charges, and remembers each model that it has looked up.
pub struct Pricer<'p> {
    list: &'p PriceList,
    looked_up: FastMap<(usize, Arc<str>), Option<&'p Price>>,
}

impl<'p> Pricer<'p> {
    pub fn new(list: &'p PriceList) -> Pricer<'p> {
        Pricer { list, looked_up: FastMap::default() }
    }

    /// The cost of a charge in one of `agent`'s logs.
    pub fn cost(&mut self, agent: &dyn Agent, charge: &Charge<Arc<str>>) -> Cost {
        let position = agent::position(agent);
        let table = &self.list.tables[position];
        let price = self
            .looked_up
            .entry((position, charge.model.clone()))
            .or_insert_with(|| table.price_of(agent, &charge.model));
        price.and_then(|price| table.cost(price, charge)).unwrap_or_default()
    }
}

impl PriceTable {
    fn lay_over(&mut self, agent: &dyn Agent, users_prices: &BTreeMap<String, Price>) {
        for (model, price) in users_prices {
            let bare_id = agent.model_key(model).bare_id;
            let built_in = self.models.get(&bare_id);
            let fast_multiplier = price.fast_multiplier.or(built_in.and_then(|built_in| built_in.fast_multiplier));
            // The user's entry for a dated id also serves the bare id, unless that has its own.
            let key = if users_prices.contains_key(&bare_id) { model.clone() } else { bare_id };
            self.models.insert(key, Price { fast_multiplier, ..price.clone() });
        }
    }

    fn price_of(&self, agent: &dyn Agent, model: &str) -> Option<&Price> {
        self.models.get(&model.to_lowercase()).or_else(|| self.models.get(&agent.model_key(model).bare_id))
    }

    /// It is `None` if any rate that the charge needs is unknown.
    fn cost(&self, price: &Price, charge: &Charge<Arc<str>>) -> Option<Cost> {
        let tokens = &charge.tokens;
        let cache_read_rate = if tokens.cache_read == 0 { 0.0 } else { price.cache_read? };
        let per_million = tokens.input as f64 * price.input
            + tokens.output as f64 * price.output
            + tokens.cache_write_5m as f64 * price.cache_write_5m
            + tokens.cache_write_1h as f64 * price.cache_write_1h
            + tokens.cache_read as f64 * cache_read_rate;
        let is_long = price.surcharge_above.is_some_and(|limit| tokens.prompt() > limit);
        let for_speed = if charge.is_fast { price.fast_multiplier? } else { 1.0 };
        let for_region = if charge.is_regional { self.regional_multiplier } else { 1.0 };
        let for_length = if is_long { price.surcharge_multiplier.unwrap_or(1.0) } else { 1.0 };
        let searches = f64::from(charge.web_searches) * self.web_search_per_1000 / 1e3;
        Some(Cost {
            usd: per_million / 1e6 * for_speed * for_region * for_length + searches,
            is_complete: true,
            may_lack_a_surcharge: is_long && price.surcharge_multiplier.is_none(),
        })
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
        let optional = [self.cache_read, self.fast_multiplier, self.surcharge_multiplier];
        required.into_iter().chain(optional.into_iter().flatten()).any(|figure| figure < 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Tokens;

    /// The cost of a million output tokens, if it is complete.
    fn cost(model: &str, change: impl FnOnce(&mut Charge<Arc<str>>)) -> Option<f64> {
        let tokens = Tokens { output: 1_000_000, ..Tokens::default() };
        let mut charge = Charge { model: model.into(), tokens, ..Charge::default() };
        change(&mut charge);
        let cost = Pricer::new(&PriceList::load(None).unwrap()).cost(agent::DEFAULT, &charge);
        cost.is_complete.then(|| (cost.usd * 1e4).round() / 1e4)
    }

    #[test]
    fn wrapping_is_removed_but_a_family_is_never_guessed() {
        for model in [
            "claude-sonnet-4-5-20250929[1m]",
            "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
            "arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-sonnet-4-5-20250929-v1:0",
            "claude-sonnet-4-5@20250929",
        ] {
            assert_eq!(cost(model, |_| {}), Some(15.0), "{model}");
        }
        assert_eq!(["claude-sonnet-4-9", "claude-sonnet", "gpt-5"].map(|model| cost(model, |_| {})), [None; 3]);
    }

    #[test]
    fn speed_region_searches_and_length_cost_more() {
        assert_eq!(cost("claude-opus-5", |charge| charge.is_fast = true), Some(50.0));
        assert_eq!(cost("claude-opus-5", |charge| charge.is_regional = true), Some(27.5));
        assert_eq!(cost("claude-opus-5", |charge| charge.web_searches = 3), Some(25.03));
        assert_eq!(cost("claude-haiku-5-5", |charge| charge.tokens.input = 100_000), Some(0.51));
        assert_eq!(cost("claude-haiku-5-5", |charge| charge.tokens.input = 200_000), Some(2.6));
    }

    #[test]
    fn an_unknown_rate_gives_no_price() {
        assert_eq!(cost("claude-opus-4-6", |charge| charge.is_fast = true), None);
        assert_eq!(cost("claude-opus-5-6", |charge| charge.tokens.cache_read = 1), None);
    }
}
