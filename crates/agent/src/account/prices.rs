//! What tokens cost.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Tokens;

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prices(BTreeMap<String, Price>);

/// Dollars for a million tokens.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Price {
    input: f64,
    output: f64,
    cached: Option<f64>,
    cache_write: Option<f64>,
    cache_write_1h: Option<f64>,
    long_from: Option<u64>,
}

/// Tokens of one model.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Bill {
    pub model: Option<String>,
    pub tokens: Tokens,
    /// The share of the cache's writes that last an hour.
    pub hour_share: f64,
    /// They are of one request, and not a sum.
    pub is_single: bool,
}

impl Prices {
    pub const TABLE: &str = include_str!("prices.toml");

    /// The built-in table, with these rows added or replaced.
    pub fn with(table: &str) -> Result<Self, String> {
        let parse = |text| {
            labwright_formats::from_users_toml::<Self>(text, VERSION)
                .map_err(|why| format!("it {why}"))
        };
        let mut prices = parse(Self::TABLE)?;
        prices.0.extend(parse(table)?.0);
        for (model, own) in &prices.0 {
            let rates = [
                Some(own.input),
                Some(own.output),
                own.cached,
                own.cache_write,
                own.cache_write_1h,
            ];
            if !rates.into_iter().flatten().all(|own| own.is_finite() && own >= 0.0) {
                return Err(format!("each price of `{model}` must be a number from 0 up"));
            }
        }
        Ok(prices)
    }

    /// None if there are no bills, or a model has no price.
    pub fn cost_usd(&self, bills: &[Bill]) -> Option<f64> {
        let each = bills.iter().map(|own| Some(self.price(own.model.as_deref()?)?.of(own)));
        each.sum::<Option<f64>>().filter(|_| !bills.is_empty())
    }

    fn price(&self, model: &str) -> Option<&Price> {
        const SHORTEST_DATE: usize = 8;
        let is_date = |own: &str| {
            own.len() > SHORTEST_DATE && own.chars().all(|own| own.is_ascii_digit() || own == '-')
        };
        // Claude Code marks a long context like `[1m]`.
        let model = model.split('[').next().unwrap_or(model);
        let dated =
            self.0.iter().filter(|own| model.strip_prefix(own.0.as_str()).is_some_and(is_date));
        self.0.get(model).or(dated.max_by_key(|own| own.0.len()).map(|own| own.1))
    }
}

impl Price {
    fn of(&self, bill: &Bill) -> f64 {
        let Tokens { input, cached, cache_write, output, .. } = bill.tokens;
        let brief = self.cache_write.unwrap_or(self.input);
        let writing = brief + (self.cache_write_1h.unwrap_or(brief) - brief) * bill.hour_share;
        let reading = input.saturating_sub(cached).saturating_sub(cache_write) as f64 * self.input
            + cached as f64 * self.cached.unwrap_or(self.input)
            + cache_write as f64 * writing;
        let is_long = bill.is_single && self.long_from.is_some_and(|own| input > own);
        let [more_in, more_out] = if is_long { [2.0, 1.5] } else { [1.0, 1.0] };
        (reading * more_in + output as f64 * self.output * more_out) / 1e6
    }
}
