//! What a load is checked for before it is saved.

use serde::{Deserialize, Serialize};

use super::is_default;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckSettings {
    /// The percentage above which a revision is a large restatement. `None` turns the check off.
    pub restatement: Option<f64>,
    /// Whether a value that is 100 or 1,000 times the one before it is noted.
    pub jumps: bool,
    /// Whether a series that stops is.
    pub stops: bool,
    /// Whether a file that is older than the last one is, even where it revises nothing.
    pub older: bool,
    /// Whether any check holds a load that nobody is watching.
    #[serde(skip_serializing_if = "is_default")]
    pub hold: bool,
    /// Whether a second person must approve each load.
    #[serde(skip_serializing_if = "is_default")]
    pub approval: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub rules: Vec<Rule>,
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self {
            restatement: Some(25.0),
            jumps: true,
            stops: true,
            older: true,
            hold: false,
            approval: false,
            rules: Vec::new(),
        }
    }
}

/// What each new or revised event must keep to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// Left out, it is the loader's value field.
    #[serde(skip_serializing_if = "is_default")]
    pub field: String,
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub at_least: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub at_most: Option<f64>,
    /// A percentage of the value that it revises, or else of the one before it.
    #[serde(skip_serializing_if = "is_default")]
    pub largest_change: Option<f64>,
}

impl Rule {
    /// `required, at least 0`
    pub fn describe(&self) -> String {
        let parts = [
            self.required.then(|| "required".to_owned()),
            self.at_least.map(|own| format!("at least {own}")),
            self.at_most.map(|own| format!("at most {own}")),
            self.largest_change
                .map(|own| format!("changes by at most {own}%")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
