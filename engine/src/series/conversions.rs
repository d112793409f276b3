//! The settings that conversions go by: where rates are, and what the words in unit texts mean.

use serde::{Deserialize, Serialize};

use super::Unit;
use crate::names::quoted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversions {
    /// The currency that every rate is the price of.
    pub base: String,
    pub rates: Vec<Rate>,
    /// How many days old a rate may be, for a day that has none.
    pub rate_days: u32,
    pub words: Vec<Word>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    pub currency: String,
    /// A record, whose first field of numbers is read, or `RECORD:SERIES`.
    pub source: String,
}

/// What a word or phrase of a unit text stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// Its spellings.
    pub texts: Vec<String>,
    pub currency: String,
    pub scale: f64,
    pub unit: String,
}

impl Default for Word {
    fn default() -> Self {
        Self {
            texts: Vec::new(),
            currency: String::new(),
            scale: 1.0,
            unit: String::new(),
        }
    }
}

/// Units' own codes and names need no word. "Ton" and "gallon" have none, as each has two sizes.
const WORDS: [(&str, &str, f64, &str); 22] = [
    ("$, US$, US dollar, dollar", "USD", 1.0, ""),
    ("cent, US cent, ¢, US¢, USc", "USD", 0.01, ""),
    ("€, euro", "EUR", 1.0, ""),
    ("£", "GBP", 1.0, ""),
    ("pence, GBp, GBX", "GBP", 0.01, ""),
    ("yen, 円", "JPY", 1.0, ""),
    ("$m, US$m", "USD", 1e6, ""),
    ("€m", "EUR", 1e6, ""),
    ("£m", "GBP", 1e6, ""),
    ("thousand, '000, 千", "", 1e3, ""),
    ("million, mn, mln, mio, 百万", "", 1e6, ""),
    ("billion, bn", "", 1e9, ""),
    ("t, tonne, metric tonne", "", 1.0, "MT"),
    ("kt", "", 1e3, "MT"),
    ("kilo", "", 1.0, "KG"),
    ("troy oz, oz t, ozt", "", 1.0, "TOZ"),
    ("liter", "", 1.0, "L"),
    ("cubic meter, cu m, cbm", "", 1.0, "M3"),
    ("cubic feet", "", 1.0, "FT3"),
    ("bushel", "", 1.0, "BU"),
    ("square meter, sq m", "", 1.0, "M2"),
    ("square feet, sq ft", "", 1.0, "FT2"),
];

impl Default for Conversions {
    fn default() -> Self {
        let word = |(texts, currency, scale, unit): (&str, &str, f64, &str)| Word {
            texts: texts.split(", ").map(str::to_owned).collect(),
            currency: currency.to_owned(),
            scale,
            unit: unit.to_owned(),
        };
        Self {
            base: "EUR".to_owned(),
            rates: Vec::new(),
            rate_days: 5,
            words: WORDS.map(word).into(),
        }
    }
}

pub fn is_currency_code(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_uppercase())
}

impl Conversions {
    /// # Errors
    /// With what is wrong in the first wrong row.
    pub fn check(&self) -> Result<(), String> {
        let of_rates = self.rates.iter().map(|own| &own.currency);
        let of_words = self
            .words
            .iter()
            .map(|own| &own.currency)
            .filter(|own| !own.is_empty());
        let mut currencies = of_rates.chain(of_words).chain([&self.base]);
        if let Some(wrong) = currencies.find(|own| !is_currency_code(own)) {
            return Err(format!(
                "{} is not a currency's code of three letters.",
                quoted(wrong)
            ));
        }
        for (at, Rate { currency, source }) in self.rates.iter().enumerate() {
            if *currency == self.base
                || self.rates[..at].iter().any(|own| own.currency == *currency)
            {
                return Err(format!("{currency} has a rate already."));
            }
            if source.trim().is_empty() {
                return Err(format!(
                    "Name the record that holds the rate of {currency}."
                ));
            }
        }
        for word in &self.words {
            let text = quoted(
                word.texts
                    .first()
                    .ok_or("A row of unit words has no text.")?,
            );
            if !word.scale.is_finite() || word.scale <= 0.0 {
                return Err(format!("The scale of {text} must be a number above 0."));
            }
            if !word.unit.is_empty() && Unit::with_code(&word.unit).is_none() {
                return Err(format!(
                    "The unit of {text} is not one that can be converted."
                ));
            }
        }
        Ok(())
    }

    /// How a unit text is understood, in words.
    pub fn explain(&self, text: &str) -> String {
        self.measure("", text).explain()
    }
}
