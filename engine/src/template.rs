//! Templates such as `MAFF_{CommodityVariantID}`: text with names in braces.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::names::{name_of, nearest, quoted};

/// The longest template or expression, in bytes.
pub const LONGEST: usize = 2000;
/// The most bytes that a template may make. Properties that repeat each other grow very fast.
pub const LONGEST_RESULT: usize = 100_000;

/// What is wrong in a template or expression, and where in its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mistake {
    pub span: Range<usize>,
    pub message: String,
    /// What most likely belongs at `span`.
    pub suggestion: Option<String>,
}

impl Mistake {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            suggestion: None,
        }
    }

    pub(crate) fn check_length(text: &str) -> Result<(), Self> {
        if text.len() > LONGEST {
            return Err(Self::new(
                0..0,
                format!("It is past the limit of {LONGEST} characters."),
            ));
        }
        Ok(())
    }
}

/// The names that a template or expression may use.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub names: Vec<String>,
    /// Whether any name is taken on trust, since no file has been seen.
    pub open: bool,
}

impl Scope {
    pub(crate) fn with<Name: ToString>(&self, more: impl IntoIterator<Item = Name>) -> Self {
        let mut scope = self.clone();
        scope
            .names
            .extend(more.into_iter().map(|name| name.to_string()));
        scope
    }

    /// The name that the text at `span` means. It may be spelt as its heading, with spaces.
    pub(crate) fn resolve(&self, text: &str, span: Range<usize>) -> Result<String, Mistake> {
        let name = name_of(&text[span.clone()]);
        if name.is_empty() {
            return Err(Mistake::new(
                span.start - 1..span.end + 1,
                "The braces hold no name.",
            ));
        }
        if self.open || self.names.contains(&name) {
            return Ok(name);
        }
        let suggestion = nearest(&name, self.names.iter().map(String::as_str));
        let mut message = format!("There is no {} to use here.", quoted(&text[span.clone()]));
        if let Some(suggestion) = suggestion {
            message = format!("{message} Did you mean {suggestion}?");
        }
        Err(Mistake {
            span,
            message,
            suggestion: suggestion.map(str::to_owned),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Name(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Template {
    pub pieces: Vec<Piece>,
}

impl Template {
    /// # Errors
    /// When a brace has no partner, or a name is not in `scope`.
    pub fn parse(text: &str, scope: &Scope) -> Result<Self, Mistake> {
        Mistake::check_length(text)?;
        let mut pieces = Vec::new();
        let (mut at, end) = (text.len() - text.trim_start().len(), text.trim_end().len());
        while at < end {
            let brace = |from: usize| text[from..end].find(['{', '}']).map(|found| from + found);
            let Some(open) = brace(at).filter(|open| *open == at) else {
                let next = brace(at).unwrap_or(end);
                pieces.push(Piece::Text(text[at..next].to_owned()));
                at = next;
                continue;
            };
            if text[open..].starts_with('}') {
                return Err(Mistake::new(open..open + 1, "This } has no { before it."));
            }
            let close = brace(open + 1).filter(|close| text[*close..].starts_with('}'));
            let close = close.ok_or(Mistake::new(open..open + 1, "This { is not closed."))?;
            pieces.push(Piece::Name(scope.resolve(text, open + 1..close)?));
            at = close + 1;
        }
        Ok(Self { pieces })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Name(name) => Some(name.as_str()),
            Piece::Text(_) => None,
        })
    }

    pub fn uses(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    /// The text, with each name replaced by its value, or by nothing where it has none. It ends
    /// once it is past [`LONGEST_RESULT`].
    pub fn render<Text: AsRef<str>>(&self, value: impl Fn(&str) -> Option<Text>) -> String {
        let mut text = String::new();
        for piece in &self.pieces {
            match piece {
                _ if text.len() > LONGEST_RESULT => break,
                Piece::Text(part) => text.push_str(part),
                Piece::Name(name) => text.extend(value(name).as_ref().map(AsRef::as_ref)),
            }
        }
        text
    }
}
