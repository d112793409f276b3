//! Splits a date's text into numbers and known words, whatever stands between them.

use super::words::{Word, era_of_letter, word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Number {
    pub value: u64,
    pub digits: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(Number),
    Word(Word),
}

/// The runs of digits and of letters in a text, and each other character alone.
pub(super) fn runs(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let same = |c: char| {
            first.is_ascii_digit() && c.is_ascii_digit()
                || first.is_alphabetic() && c.is_alphabetic() && c != '第'
        };
        let tail = rest[first.len_utf8()..].trim_start_matches(same);
        let (run, tail) = rest.split_at(rest.len() - tail.len());
        rest = tail;
        Some(run)
    })
}

/// `None` if the text has a word or sign that no date has.
pub(super) fn tokens(text: &str) -> Option<Vec<Token>> {
    let mut tokens = Vec::with_capacity(8);
    let mut has_weekday = false;
    let is_number = |run: &&str| run.starts_with(|c: char| c.is_ascii_digit());
    for (at, run) in runs(text).enumerate() {
        if is_number(&run) {
            let (value, digits) = (run.parse().ok()?, run.len());
            tokens.push(Token::Number(Number { value, digits }));
        } else if run.starts_with(char::is_alphabetic) {
            let is_whole_date = at == 0 && runs(text).filter(is_number).count() == 3;
            let era = era_of_letter(run).filter(|_| is_whole_date);
            match era.map(Word::Era).or_else(|| word(run))? {
                Word::Filler => {}
                Word::Weekday => has_weekday = true,
                word => tokens.push(Token::Word(word)),
            }
        } else if !" -/.,:_'’~〜°()".contains(run) {
            return None;
        }
    }
    // `3 Mo` is no Monday.
    (!has_weekday || tokens.len() > 1).then_some(tokens)
}
