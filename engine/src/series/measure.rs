//! What a series' numbers are in: a text such as `cents/lb`, split into currency, scale and unit.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use super::conversions::is_currency_code;
use super::{Conversions, UNITS, Unit};
use crate::numbers::shown;

/// Money for each of a quantity, or either alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Measure {
    pub money: Option<Money>,
    pub quantity: Option<Quantity>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Money {
    pub currency: String,
    pub scale: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Quantity {
    /// So many of a unit.
    Known(f64, &'static Unit),
    /// A text that is not understood, and so never converted.
    Unknown(String),
    Index(String),
}

/// What the words on one side of a `/` come to.
#[derive(Default)]
struct Side {
    currency: Option<String>,
    scale: Option<f64>,
    unit: Option<&'static Unit>,
}

impl Measure {
    pub fn of(quantity: Quantity) -> Self {
        Self {
            money: None,
            quantity: Some(quantity),
        }
    }

    pub fn explain(&self) -> String {
        match &self.quantity {
            Some(Quantity::Index(_)) => "An index, which is never converted.".to_owned(),
            Some(Quantity::Unknown(text)) if self.money.is_some() => {
                format!("{self}. Its currency can be converted, but “{text}” is no known unit.")
            }
            Some(Quantity::Unknown(_)) => "Not understood, so it is never converted.".to_owned(),
            _ => self.to_string(),
        }
    }
}

impl Conversions {
    /// A currency and units as a loader or a file writes them. The units may hold both.
    pub(super) fn measure(&self, currency: &str, units: &str) -> Measure {
        let [currency, units] = [currency, units].map(|text| {
            let text: String = text.nfkc().collect();
            let inner = text
                .trim()
                .strip_prefix('(')
                .and_then(|own| own.strip_suffix(')'));
            inner.unwrap_or(&text).trim().to_owned()
        });
        let measure = self.split(&units);
        if currency.is_empty() || matches!(measure.quantity, Some(Quantity::Index(_))) {
            return measure;
        }
        let stated = self
            .split(&currency)
            .money
            .or_else(|| self.split(&currency.to_uppercase()).money);
        let lone_scale = self
            .side(&units)
            .filter(|own| own.unit.is_none() && own.currency.is_none());
        match (stated, measure.money, lone_scale.and_then(|own| own.scale)) {
            (Some(Money { currency, scale }), _, Some(more)) => Measure {
                money: Some(Money {
                    currency,
                    scale: scale * more,
                }),
                quantity: None,
            },
            // The currency says which dollars or cents those of the units are.
            (Some(Money { currency, scale }), within, _) => Measure {
                money: Some(Money {
                    currency,
                    scale: within.map_or(scale, |own| own.scale),
                }),
                quantity: measure.quantity,
            },
            (None, ..) => Measure::of(Quantity::Unknown(
                format!("{currency} {units}").trim().to_owned(),
            )),
        }
    }

    fn split(&self, text: &str) -> Measure {
        let squeezed = text.to_lowercase().replace(' ', "");
        if squeezed.contains("index") || squeezed.contains("=100") {
            return Measure::of(Quantity::Index(text.to_owned()));
        }
        let quantity = |text: &str| match self.side(text) {
            Some(Side {
                currency: None,
                scale,
                unit: Some(unit),
            }) => Quantity::Known(scale.unwrap_or(1.0), unit),
            _ => Quantity::Unknown(text.trim().to_owned()),
        };
        let money = |currency, scale: Option<f64>| {
            Some(Money {
                currency,
                scale: scale.unwrap_or(1.0),
            })
        };
        if let Some(word) = self.word(text)
            && let (Some(currency), Some(unit)) = (word.currency, word.unit)
        {
            let (money, quantity) = (
                money(currency, word.scale),
                Some(Quantity::Known(1.0, unit)),
            );
            return Measure { money, quantity };
        }
        let halves = text.split_once('/').or_else(|| text.split_once(" per "));
        let (above, below) = halves.map_or((text, None), |own| (own.0, Some(own.1)));
        match self.side(above) {
            _ if text.is_empty() => Measure::default(),
            Some(Side {
                currency: Some(currency),
                scale,
                unit: None,
            }) => Measure {
                money: money(currency, scale),
                quantity: below.map(quantity),
            },
            _ => Measure::of(quantity(text)),
        }
    }

    /// Reads the longest phrase that is known, again and again. `None` if any word is left over.
    fn side(&self, text: &str) -> Option<Side> {
        let words: Vec<_> = text.split_whitespace().filter(|own| *own != "of").collect();
        let (mut side, mut rest) = (Side::default(), &words[..]);
        while !rest.is_empty() {
            let phrase = |length: usize| Some((self.word(&rest[..length].join(" "))?, length));
            let (word, length) = (1..=rest.len().min(5)).rev().find_map(phrase)?;
            if side.currency.is_some() && word.currency.is_some()
                || side.unit.and(word.unit).is_some()
            {
                return None;
            }
            side = Side {
                currency: side.currency.or(word.currency),
                scale: [side.scale, word.scale]
                    .into_iter()
                    .flatten()
                    .reduce(|one, other| one * other),
                unit: side.unit.or(word.unit),
            };
            rest = &rest[length..];
        }
        Some(side)
    }

    fn word(&self, text: &str) -> Option<Side> {
        // A short word in mixed case is another word: Mt is no metric ton, and GBp no pound.
        let is_plain =
            |own: &str| own.len() > 3 || own == own.to_lowercase() || own == own.to_uppercase();
        let singular = text.strip_suffix('s').filter(|own| own.len() > 1);
        let is_like = |known: &str| {
            let same = |own: &str| own.to_lowercase() == known.to_lowercase();
            (same(text) || singular.is_some_and(same))
                && is_plain(known)
                && (is_plain(text) || text.ends_with("Wh"))
        };
        let listed = |fits: &dyn Fn(&str) -> bool| {
            let word = self
                .words
                .iter()
                .find(|own| own.texts.iter().any(|own| fits(own)))?;
            Some(Side {
                currency: Some(word.currency.clone()).filter(|own| !own.is_empty()),
                scale: Some(word.scale),
                unit: Unit::with_code(&word.unit),
            })
        };
        let unit = UNITS
            .iter()
            .find(|own| is_like(own.code) || is_like(own.name));
        let number = text
            .replace(',', "")
            .parse()
            .ok()
            .filter(|own: &f64| *own >= 1.0 && own.log10().fract() == 0.0);
        let other = Side {
            currency: (unit.is_none() && is_currency_code(text)).then(|| text.to_owned()),
            scale: number,
            unit,
        };
        let is_known = other.currency.is_some() || other.scale.is_some() || other.unit.is_some();
        listed(&|known| known == text)
            .or(is_known.then_some(other))
            .or_else(|| listed(&is_like))
    }
}

fn scaled(formatter: &mut fmt::Formatter<'_>, scale: f64, code: &str) -> fmt::Result {
    match scale {
        1.0 => formatter.write_str(code),
        scale => write!(formatter, "{} {code}", shown(scale)),
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(scale, unit) => scaled(formatter, *scale, unit.code),
            Self::Unknown(text) | Self::Index(text) => formatter.write_str(text),
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(money) = &self.money {
            scaled(formatter, money.scale, &money.currency)?;
            formatter.write_str(if self.quantity.is_some() { "/" } else { "" })?;
        }
        self.quantity.iter().try_for_each(|own| own.fmt(formatter))
    }
}
