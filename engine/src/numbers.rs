//! Numbers that are written as text, and the marks that stand for or beside them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::names::{fold, is_superscript, narrowed};
use crate::sheet::is_blank;

const CURRENCY_SIGNS: [char; 7] = ['$', '€', '£', '¥', '₹', '₩', '￥'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    fn character(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }
}

/// A text that is a number under at least one decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Written {
    point: Option<f64>,
    comma: Option<f64>,
    /// A percent or currency sign, which counts only where its whole series has it.
    pub sign: Option<char>,
}

/// What one text shows of its file's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shows {
    Nothing,
    Mark(Decimal),
    /// It is another number under each mark, as `1,234` is.
    Either,
}

impl Written {
    pub fn read(text: &str) -> Option<Self> {
        let text = text.trim_matches(is_blank);
        if let Some(plain) = Self::plain(text) {
            return Some(plain);
        }
        if text.len() > 64 || !text.chars().any(char::is_numeric) {
            return None;
        }
        let text: String = text.chars().map(narrowed).collect();
        let (digits, negative, sign) = strip_signs(&text)?;
        let under = |decimal| {
            let number = with_mark(digits, decimal, sign == Some('%'))?;
            Some(if negative { -number } else { number })
        };
        let (point, comma) = (under(Decimal::Point), under(Decimal::Comma));
        // Brackets for a minus belong to the accounts that also group with commas.
        let accounts = text.starts_with('(') && text.contains(',') && point.is_some();
        let comma = comma.filter(|_| !accounts);
        point.or(comma).map(|_| Self { point, comma, sign })
    }

    /// The usual case, such as `-12.5`, without allocating.
    fn plain(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if !all_digits(whole) || !(whole.len() == digits.len() || all_digits(fraction)) {
            return None;
        }
        let number = text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())?;
        let comma = match fraction.len() {
            0 => Some(number),
            3 if leads_groups(whole) => Some((number * 1000.0).round()),
            _ => None,
        };
        Some(Self {
            point: Some(number),
            comma,
            sign: None,
        })
    }

    pub fn under(self, decimal: Decimal) -> Option<f64> {
        match decimal {
            Decimal::Point => self.point,
            Decimal::Comma => self.comma,
        }
    }

    pub fn shows(self) -> Shows {
        match (self.point, self.comma) {
            (Some(point), Some(comma)) if point == comma => Shows::Nothing,
            (Some(_), Some(_)) => Shows::Either,
            (Some(_), None) => Shows::Mark(Decimal::Point),
            (None, _) => Shows::Mark(Decimal::Comma),
        }
    }
}

/// The number in a text that needs no setting to read: `1.5`, or `1,5`, but not `1,500`.
pub fn unambiguous(text: &str) -> Option<f64> {
    let written = Written::read(text).filter(|written| written.sign.is_none())?;
    match written.shows() {
        Shows::Either if text.contains(',') => None,
        _ => written.point.or(written.comma),
    }
}

/// Whether a text is written as `12`, `-12` or `-12.5`.
pub fn is_plain(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    match digits.bytes().position(|byte| !byte.is_ascii_digit()) {
        None => !digits.is_empty(),
        Some(at) => at > 0 && digits.as_bytes()[at] == b'.' && all_digits(&digits[at + 1..]),
    }
}

/// A number under a decimal mark, written plainly with every digit, and its percent or currency
/// sign. It never passes through a float.
pub fn exact(text: &str, decimal: Decimal) -> Option<(Cow<'_, str>, Option<char>)> {
    const LARGEST_POWER: u16 = 1000;
    if is_plain(text) && (decimal == Decimal::Point || !text.contains('.')) {
        return Some((text.into(), None));
    }
    if text.len() > 200 || !text.chars().any(char::is_numeric) {
        return None;
    }
    let text: String = text.chars().map(narrowed).collect();
    let (digits, is_negative, sign) = strip_signs(&text)?;
    let (whole, fraction, power) = split_digits(digits, decimal, sign == Some('%'))?;
    let fraction = fraction.unwrap_or_default();
    let zeros = "0".repeat(
        Some(power.unsigned_abs())
            .filter(|own| *own <= LARGEST_POWER)?
            .into(),
    );
    let (digits, point) = match power < 0 {
        true => (format!("{zeros}{whole}{fraction}"), whole.len()),
        false => {
            let padding = zeros.get(fraction.len()..).unwrap_or_default();
            (
                format!("{whole}{fraction}{padding}"),
                whole.len() + zeros.len(),
            )
        }
    };
    let (whole, fraction) = digits.split_at(point);
    let whole = &whole[whole.find(|own| own != '0').unwrap_or(point - 1)..];
    let marks = [
        if is_negative { "-" } else { "" },
        if fraction.is_empty() { "" } else { "." },
    ];
    Some(([marks[0], whole, marks[1], fraction].concat().into(), sign))
}

/// A number for display: to 12 significant digits, which hides the noise of binary arithmetic.
pub fn shown(number: f64) -> String {
    let rounded = format!("{number:.11e}").parse().unwrap_or(number);
    let is_whole = number.fract() == 0.0;
    f64::to_string(if is_whole { &number } else { &rounded })
}

fn all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn leads_groups(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0')
}

/// Takes a minus and a percent or currency sign off a number's digits.
fn strip_signs(text: &str) -> Option<(&str, bool, Option<char>)> {
    let (mut text, mut minuses, mut signs) = (text, 0, Vec::new());
    loop {
        let bracketed = text
            .strip_prefix('(')
            .and_then(|text| text.strip_suffix(')'));
        let (first, last) = (text.chars().next()?, text.chars().next_back()?);
        // Ledgers put the minus last. With no mark in it, `65-` is as likely an open range.
        let trailing = text
            .strip_suffix('-')
            .filter(|rest| rest.contains(['.', ',']));
        text = if let Some(rest) = bracketed
            .or(text.strip_prefix(['-', '△', '▲']))
            .or(trailing)
        {
            minuses += 1;
            rest
        } else if CURRENCY_SIGNS.contains(&first) {
            signs.push(first);
            &text[first.len_utf8()..]
        } else if last == '%' || CURRENCY_SIGNS.contains(&last) {
            signs.push(last);
            &text[..text.len() - last.len_utf8()]
        } else if let Some(rest) = text.strip_prefix(['+', '\'']) {
            rest
        } else {
            return (minuses <= 1 && signs.len() <= 1).then(|| (text, minuses == 1, signs.pop()));
        }
        .trim();
    }
}

/// A number's digits before and after its mark, and the power of ten that it is multiplied by.
fn split_digits(
    text: &str,
    decimal: Decimal,
    percent: bool,
) -> Option<(String, Option<&str>, i16)> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent
        .parse::<i16>()
        .ok()?
        .checked_sub(if percent { 2 } else { 0 })?;
    let (whole, fraction) = match digits.split_once(decimal.character()) {
        Some((whole, fraction)) => (whole, Some(fraction)),
        None => (digits, None),
    };
    let whole = match whole {
        "" if digits.len() > 1 => "0".to_owned(),
        _ => ungrouped(whole, decimal.other().character())?,
    };
    fraction
        .is_none_or(all_digits)
        .then_some((whole, fraction, exponent))
}

fn with_mark(text: &str, decimal: Decimal, percent: bool) -> Option<f64> {
    let (whole, fraction, exponent) = split_digits(text, decimal, percent)?;
    // The exponent moves the point in the text, so that 12% is exactly the number 0.12.
    let number = format!("{whole}.{}e{exponent}", fraction.unwrap_or("0"));
    number
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// The digits of a whole number that is plain, or grouped in threes or in the Indian way.
fn ungrouped(text: &str, mark: char) -> Option<String> {
    let groups: Vec<_> = text.split([mark, ' ', '\'', '’']).collect();
    let grouped = match groups.as_slice() {
        [first, middle @ .., last] => {
            let all_of = |length| middle.iter().all(|group| group.len() == length);
            leads_groups(first) && last.len() == 3 && (all_of(3) || all_of(2) && first.len() < 3)
        }
        _ => true,
    };
    (grouped && groups.iter().all(|group| all_digits(group))).then(|| groups.concat())
}

/// Whether a text is one of the usual ways to say that there is no value.
pub fn is_marker(text: &str) -> bool {
    const WORDS: [&str; 12] = [
        "na", "n/a", "n.a.", "n.a", "#n/a", "nan", "null", "nd", "n/d", "n.d.", "none", "<empty>",
    ];
    text.len() <= 16
        && (!text.chars().any(char::is_alphanumeric) || WORDS.contains(&fold(text).as_str()))
}

/// Splits `3810 p` or `p 3810` into what may be a number and what may be its flag.
pub fn split_flag(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_matches(is_blank);
    let is_digit = |c: char| narrowed(c).is_ascii_digit();
    let (last, digit) = text.char_indices().rfind(|(_, c)| is_digit(*c))?;
    let end = last + digit.len_utf8();
    let closing = if text.starts_with('(') { "%)" } else { "%" };
    let after = text[end..].trim_start_matches(|c| closing.contains(c));
    if !after.is_empty() {
        return Some((
            &text[..text.len() - after.len()],
            after.trim_matches(is_blank),
        ));
    }
    let number = text.trim_start_matches(|c: char| !is_digit(c) && !"-−+.,△▲".contains(c));
    let flag = text[..text.len() - number.len()].trim_matches(is_blank);
    (!flag.is_empty()).then_some((number, flag))
}

/// Whether a mark beside a number can only be a flag. Letters that also scale a number or
/// name its unit (`5k`, `1.2m`, `3 bn`, `4 t`) are not.
pub fn is_usual_flag(flag: &str, attached: bool) -> bool {
    let bracketed = flag
        .strip_prefix(['(', '['])
        .and_then(|flag| flag.strip_suffix([')', ']']));
    let letters = bracketed.unwrap_or(flag).to_lowercase();
    let allowed = if attached && bracketed.is_none() {
        "eprf"
    } else {
        "bcdefnprsuz"
    };
    let is_unit = matches!(
        letters.as_str(),
        "bn" | "sec" | "pc" | "pp" | "bp" | "eur" | "usd"
    );
    (1..=3).contains(&flag.chars().count())
        && flag
            .chars()
            .all(|c| "*†‡#".contains(c) || is_superscript(c))
        || (1..=3).contains(&letters.len())
            && letters.chars().all(|c| allowed.contains(c))
            && !is_unit
            && (flag != "B" || bracketed.is_some())
}
