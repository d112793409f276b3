//! The text of an expression, as steps whose names are not yet looked up.

use std::ops::Range;

use winnow::ascii::{float, multispace0};
use winnow::combinator::{Infix, Prefix, alt, cut_err, delimited, dispatch, expression, fail};
use winnow::combinator::{not, opt, peek, preceded, separated};
use winnow::prelude::*;
use winnow::stream::LocatingSlice;
use winnow::token::{any, one_of, take_while};

use super::Operator;
use crate::names::quoted;
use crate::template::Mistake;

/// The most brackets and signs that may stand inside each other.
const DEEPEST: usize = 40;

pub(super) enum Written {
    Number(f64),
    Name(Range<usize>),
    Quoted(Range<usize>),
    Operator(Operator),
    /// A function's name, and the steps of each argument.
    Call(Range<usize>, Vec<Steps>),
}

pub(super) type Steps = Vec<Written>;

pub(super) fn parse(text: &str) -> Result<Steps, Mistake> {
    Mistake::check_length(text)?;
    check_depth(text)?;
    let parsed = steps.parse(LocatingSlice::new(text));
    parsed.map_err(|error| unexpected(text, error.offset()))
}

fn check_depth(text: &str) -> Result<(), Mistake> {
    let (mut brackets, mut signs) = (0_usize, 0);
    for (at, character) in text.char_indices() {
        match character {
            '(' => brackets += 1,
            ')' => brackets = brackets.saturating_sub(1),
            '-' | '+' => signs += 1,
            other if other.is_alphanumeric() => signs = 0,
            _ => {}
        }
        if brackets + signs > DEEPEST {
            let message = format!("It is nested deeper than the limit of {DEEPEST}.");
            return Err(Mistake::new(at..at + 1, message));
        }
    }
    Ok(())
}

fn unexpected(text: &str, at: usize) -> Mistake {
    let word = text[at..].split_whitespace().next().unwrap_or_default();
    let open = text.matches('(').count() > text.matches(')').count();
    let message = match word {
        "" if text.trim().is_empty() => "Write an expression, such as value * 2.".to_owned(),
        "" if text.rfind('{') > text.rfind('}') => "A { is not closed.".to_owned(),
        "" if open => "A bracket is not closed.".to_owned(),
        "" => "A number or a name is missing at the end.".to_owned(),
        _ => format!(
            "{} does not fit here. Use + - * / and brackets, and braces around a name with spaces.",
            quoted(word)
        ),
    };
    let start = text.len() - text[at..].trim_start().len();
    Mistake::new(start..start + word.len(), message)
}

type Input<'a> = LocatingSlice<&'a str>;

fn joined(mut left: Steps, right: Steps, operator: Operator) -> ModalResult<Steps> {
    left.extend(right.into_iter().chain([Written::Operator(operator)]));
    Ok(left)
}

fn steps(input: &mut Input<'_>) -> ModalResult<Steps> {
    use Operator::{Add, Divide, Multiply, Subtract};
    // A sign must get past the operand, which gives up for good on anything else.
    let unsigned = preceded(not(one_of(['-', '+'])), cut_err(operand));
    expression(delimited(multispace0, unsigned, multispace0))
        .prefix(dispatch! {preceded(multispace0, any);
            '-' => Prefix(3, |_, value| joined(vec![Written::Number(0.0)], value, Subtract)),
            '+' => Prefix(3, |_, value| Ok(value)),
            _ => fail,
        })
        .infix(dispatch! {any;
            '+' => Infix::Left(1, |_, left, right| joined(left, right, Add)),
            '-' => Infix::Left(1, |_, left, right| joined(left, right, Subtract)),
            '*' => Infix::Left(2, |_, left, right| joined(left, right, Multiply)),
            '/' => Infix::Left(2, |_, left, right| joined(left, right, Divide)),
            _ => fail,
        })
        .parse_next(input)
}

fn operand(input: &mut Input<'_>) -> ModalResult<Steps> {
    let number = preceded(peek(one_of(('0'..='9', '.'))), float).verify(|x: &f64| x.is_finite());
    let word = take_while(1.., |c: char| c.is_alphanumeric() || "_:.".contains(c)).span();
    let arguments = delimited((multispace0, '('), separated(1.., steps, ','), cut_err(')'));
    let named = (word, opt(arguments)).map(|(name, arguments)| match arguments {
        Some(arguments) => Written::Call(name, arguments),
        None => Written::Name(name),
    });
    let between = |open: char, close: char| {
        delimited(
            open,
            take_while(0.., move |c| c != close).span(),
            cut_err(close),
        )
    };
    let single = alt((
        number.map(Written::Number),
        named,
        between('{', '}').map(Written::Name),
        between('"', '"').map(Written::Quoted),
    ));
    alt((
        single.map(|step| vec![step]),
        delimited('(', steps, cut_err(')')),
    ))
    .parse_next(input)
}
