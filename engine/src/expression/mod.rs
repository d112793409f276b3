//! The expressions of calculated fields and of series. They are worked out over whole columns.

mod functions;
mod syntax;

use std::borrow::Cow;

pub use self::functions::{FUNCTIONS, Function, Sum};
use self::syntax::{Steps, Written};
use crate::series::SeriesKey;
use crate::template::{Mistake, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// What an expression takes its numbers from.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Number(f64),
    Name(String),
    /// A series of another record.
    Series(SeriesKey),
    Sum(Sum),
}

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Input(Input),
    Operator(Operator),
    Function(Function),
}

/// An expression as steps on a stack, so that working it out needs no recursion.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression(Vec<Step>);

/// One number for all events, or one for each. NaN stands for no value.
#[derive(Clone, Debug)]
pub enum Operand<'a> {
    Constant(f64),
    Column(Cow<'a, [f64]>),
}

/// Looks up the names in an expression's text.
struct Resolver<'a> {
    text: &'a str,
    scope: &'a Scope,
    is_series: bool,
}

impl Resolver<'_> {
    fn resolve(&self, steps: Steps, resolved: &mut Vec<Step>) -> Result<(), Mistake> {
        for step in steps {
            let input = match step {
                Written::Number(number) => Input::Number(number),
                Written::Name(span) => match self.text[span.clone()].parse() {
                    Ok(key) if self.is_series => Input::Series(key),
                    _ => Input::Name(self.scope.resolve(self.text, span)?),
                },
                Written::Quoted(span) => {
                    return Err(Mistake::new(
                        span,
                        "A text is no number. Put a name in braces.",
                    ));
                }
                Written::Operator(operator) => {
                    resolved.push(Step::Operator(operator));
                    continue;
                }
                Written::Call(name, arguments) => {
                    self.call(name, arguments, resolved)?;
                    continue;
                }
            };
            resolved.push(Step::Input(input));
        }
        Ok(())
    }
}

impl Expression {
    /// The expression of a calculated field.
    ///
    /// # Errors
    /// When the text is no expression, or uses a name that is not in `scope`.
    pub fn parse(text: &str, scope: &Scope) -> Result<Self, Mistake> {
        let is_series = false;
        Self::resolved(&Resolver {
            text,
            scope,
            is_series,
        })
    }

    /// The expression of a series, which may also use functions and other records' series.
    pub fn parse_series(text: &str, scope: &Scope) -> Result<Self, Mistake> {
        let is_series = true;
        Self::resolved(&Resolver {
            text,
            scope,
            is_series,
        })
    }

    fn resolved(resolver: &Resolver<'_>) -> Result<Self, Mistake> {
        let mut steps = Vec::new();
        resolver.resolve(syntax::parse(resolver.text)?, &mut steps)?;
        Ok(Self(steps))
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.0.iter().filter_map(|step| match step {
            Step::Input(input) => Some(input),
            _ => None,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.inputs().filter_map(|input| match input {
            Input::Name(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Works the expression out in any kind of value. The inputs are asked for in their order.
    pub fn fold<T>(
        &self,
        mut input: impl FnMut(&Input) -> T,
        operate: impl Fn(Operator, T, T) -> T,
        apply: impl Fn(&Function, T) -> T,
    ) -> Option<T> {
        let mut stack = Vec::new();
        for step in &self.0 {
            let result = match step {
                Step::Input(own) => input(own),
                Step::Function(function) => apply(function, stack.pop()?),
                Step::Operator(operator) => {
                    let right = stack.pop()?;
                    operate(*operator, stack.pop()?, right)
                }
            };
            stack.push(result);
        }
        stack.pop()
    }

    /// The value for each of `count` events: NaN where an input has none, or a divisor is zero.
    pub fn evaluate<'a>(&self, count: usize, named: impl Fn(&str) -> Operand<'a>) -> Vec<f64> {
        let input = |input: &Input| match input {
            Input::Number(number) => Operand::Constant(*number),
            Input::Name(name) => named(name),
            _ => Operand::Constant(f64::NAN),
        };
        let result = self.fold(input, Operator::on, |_, operand| operand);
        result.map(|own| own.into_column(count)).unwrap_or_default()
    }
}

impl Operand<'_> {
    pub fn into_column(self, count: usize) -> Vec<f64> {
        match self {
            Self::Constant(number) => vec![number; count],
            Self::Column(numbers) => numbers.into_owned(),
        }
    }
}

impl Operator {
    pub fn on<'a>(self, left: Operand<'a>, right: Operand<'a>) -> Operand<'a> {
        match self {
            Self::Add => combine(left, right, |left, right| left + right),
            Self::Subtract => combine(left, right, |left, right| left - right),
            Self::Multiply => combine(left, right, |left, right| left * right),
            Self::Divide => combine(left, right, |left, right| left / right),
        }
    }
}

/// A number, or NaN for one that is infinite.
pub(crate) fn finite(number: f64) -> f64 {
    if number.is_finite() { number } else { f64::NAN }
}

fn combine<'a>(
    left: Operand<'a>,
    right: Operand<'a>,
    apply: impl Fn(f64, f64) -> f64,
) -> Operand<'a> {
    use Operand::{Column, Constant};
    let apply = |left, right| finite(apply(left, right));
    match (left, right) {
        (Constant(left), Constant(right)) => Constant(apply(left, right)),
        (Column(left), Constant(right)) => Column(left.iter().map(|x| apply(*x, right)).collect()),
        (Constant(left), Column(right)) => Column(right.iter().map(|x| apply(left, *x)).collect()),
        (Column(left), Column(right)) => {
            let pairs = left.iter().zip(right.iter());
            Column(pairs.map(|(x, y)| apply(*x, *y)).collect())
        }
    }
}
