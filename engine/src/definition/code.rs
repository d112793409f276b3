use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::names::{compact, name_of, quoted};

const LONGEST: usize = 40;

/// What commands and addresses call a loader: capitals, digits, `_` and `-`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Code(String);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a code. Use 1 to {LONGEST} letters, digits, _ and -.")]
pub struct CodeError(String);

impl Code {
    /// A short code for a loader or file with this name: its first words, without dates.
    pub fn suggest(name: &str) -> Self {
        const SHORT: usize = 16;
        let name = compact(&name_of(name)).to_uppercase();
        let words = name
            .split('_')
            .filter(|word| word.chars().any(char::is_alphabetic));
        let mut code = String::new();
        for word in words {
            if code.is_empty() {
                code.extend(word.chars().take(SHORT));
            } else if code.chars().count() + word.chars().count() < SHORT {
                code = format!("{code}_{word}");
            } else {
                break;
            }
        }
        code.parse().unwrap_or_default()
    }

    /// As much of a text as a code has room for.
    pub(super) fn shortened(text: &str) -> Self {
        let code: String = name_of(text).chars().take(LONGEST).collect();
        code.parse().unwrap_or_default()
    }

    /// The name that a file suggests for its loader: the file's, without its extension.
    pub fn stem(file_name: &str) -> &str {
        file_name
            .rsplit_once('.')
            .map_or(file_name, |(stem, _)| stem)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Code {
    fn default() -> Self {
        Self("DATA".to_owned())
    }
}

impl FromStr for Code {
    type Err = CodeError;

    fn from_str(text: &str) -> Result<Self, CodeError> {
        let code = text.trim().to_uppercase();
        let allowed = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        if (1..=LONGEST).contains(&code.chars().count()) && code.chars().all(allowed) {
            Ok(Self(code))
        } else {
            Err(CodeError(quoted(text)))
        }
    }
}

impl TryFrom<String> for Code {
    type Error = CodeError;

    fn try_from(text: String) -> Result<Self, CodeError> {
        text.parse()
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
