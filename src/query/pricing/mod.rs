//! List prices. They are data, in `prices.json`, and a model has one only under its exact id.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::Deserialize;

use crate::agent::claude::Charge;
use crate::basics::file;
use crate::basics::text;

#[derive(Deserialize)]
pub struct PriceList {
    pub as_of: String,
    web_search_per_1000: f64,
    us_only_multiplier: f64,
    models: BTreeMap<String, Price>,
}

/// USD per million tokens.
#[derive(Deserialize)]
pub struct Price {
    input: f64,
    output: f64,
    cache_write_5m: f64,
    cache_write_1h: f64,
    /// Must be given, but may be null: some are unpublished, and the ratio to `input` varies.
    #[serde(deserialize_with = "Option::deserialize")]
    cache_read: Option<f64>,
    fast_multiplier: Option<f64>,
    /// The prompt size above which a reply costs more, and how many times more if that is known.
    surcharge_above: Option<u64>,
    surcharge_multiplier: Option<f64>,
}

impl PriceList {
    pub fn load(overrides: Option<&Path>) -> Result<PriceList> {
        let mut list: PriceList = serde_json::from_str(include_str!("prices.json"))?;
        if let Some(path) = overrides {
            list.lay_over(path).with_context(|| format!("--prices {}", path.display()))?;
        }
        Ok(list)
    }

    fn lay_over(&mut self, path: &Path) -> Result<()> {
        let prices: BTreeMap<String, Price> = serde_json::from_str(&file::read_text(path)?).context(
            r#"expected {MODEL: {"input", "output", "cache_write_5m", "cache_write_1h", "cache_read"}}, all numbers"#,
        )?;
        // The user's entry for a dated id also serves the bare id, unless that has its own.
        let bare: Vec<String> = prices.keys().map(|model| model.trim().to_lowercase()).collect();
        for (model, mut price) in prices {
            let rates = [price.input, price.output, price.cache_write_5m, price.cache_write_1h];
            let mut figures = rates
                .into_iter()
                .chain(price.cache_read)
                .chain(price.fast_multiplier)
                .chain(price.surcharge_multiplier);
            ensure!(figures.all(|figure| figure >= 0.0), "{model} has a negative price");
            let key = bare_id(&model);
            price.fast_multiplier =
                price.fast_multiplier.or(self.models.get(&key).and_then(|built_in| built_in.fast_multiplier));
            self.models.insert(if bare.contains(&key) { model.trim().to_lowercase() } else { key }, price);
        }
        Ok(())
    }

    pub fn of(&self, model: &str) -> Option<&Price> {
        self.models.get(&model.to_lowercase()).or_else(|| self.models.get(&bare_id(model)))
    }

    /// `None` if any rate that the charge needs is unknown.
    pub fn cost<M>(&self, price: &Price, charge: &Charge<M>) -> Option<f64> {
        let tokens = &charge.tokens;
        let cache_read = if tokens.cache_read == 0 { 0.0 } else { price.cache_read? };
        let rated = [
            (tokens.input, price.input),
            (tokens.output, price.output),
            (tokens.cache_write_5m, price.cache_write_5m),
            (tokens.cache_write_1h, price.cache_write_1h),
            (tokens.cache_read, cache_read),
        ];
        let fast = if charge.fast { price.fast_multiplier? } else { 1.0 };
        let region = if charge.us_only { self.us_only_multiplier } else { 1.0 };
        let length = price.surcharge_multiplier.filter(|_| price.is_long(charge)).unwrap_or(1.0);
        let searches = f64::from(charge.web_searches) * self.web_search_per_1000 / 1e3;
        Some(
            rated.iter().map(|&(count, rate)| count as f64 * rate).sum::<f64>() / 1e6 * fast * region * length
                + searches,
        )
    }
}

impl Price {
    fn is_long<M>(&self, charge: &Charge<M>) -> bool {
        self.surcharge_above.is_some_and(|limit| charge.tokens.prompt() > limit)
    }

    /// Whether the charge was priced at the standard rate though a higher one, not known here, may apply.
    pub fn lacks_surcharge<M>(&self, charge: &Charge<M>) -> bool {
        self.is_long(charge) && self.surcharge_multiplier.is_none()
    }
}

/// Without a date, `[1m]`, or Bedrock's or Vertex's wrapping.
fn bare_id(model: &str) -> String {
    static WRAPPING: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(
            r"^(?:arn:[^/]*/)?(?:[a-z-]+\.)?anthropic\.|^(?:projects/.*/)?publishers/anthropic/models/|(?:-v[0-9]+)?(?:[-@][0-9]{8})?(?:-v[0-9]+(?::[0-9]+)?)?(?:\[1m\])?$",
        )
    });
    let model = model.trim().to_lowercase();
    // Another vendor's `-v3` is part of its name.
    if model.contains("claude") {
        WRAPPING.replace_all(&model, "").into_owned()
    } else {
        model.trim_end_matches("[1m]").to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::claude::Tokens;

    fn cost(model: &str, change: impl FnOnce(&mut Charge<()>)) -> Option<f64> {
        let list = PriceList::load(None).unwrap();
        let mut charge = Charge { tokens: Tokens { output: 1_000_000, ..Tokens::default() }, ..Charge::default() };
        change(&mut charge);
        list.cost(list.of(model)?, &charge).map(|cost| (cost * 1e4).round() / 1e4)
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
    fn surcharges() {
        assert_eq!(cost("claude-opus-5", |charge| charge.fast = true), Some(50.0));
        assert_eq!(cost("claude-opus-5", |charge| charge.us_only = true), Some(27.5));
        assert_eq!(cost("claude-opus-5", |charge| charge.web_searches = 3), Some(25.03));
        assert_eq!(cost("claude-haiku-5-5", |charge| charge.tokens.input = 100_000), Some(0.51));
        assert_eq!(cost("claude-haiku-5-5", |charge| charge.tokens.input = 200_000), Some(2.6));
    }

    #[test]
    fn an_unknown_rate_gives_no_price() {
        assert_eq!(cost("claude-opus-4-6", |charge| charge.fast = true), None);
        assert_eq!(cost("claude-opus-5-6", |charge| charge.tokens.cache_read = 1), None);
    }
}
