//! A loader, or one file definition, as the text that people write.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::{Code, Definition, Flaw, Input};
use crate::tables::check_input;

/// What is wrong with a loader's YAML, with its line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct YamlError(String);

/// The keys that tell what a text defines.
#[derive(Deserialize)]
struct Outline {
    code: Option<IgnoredAny>,
    layout: Option<IgnoredAny>,
    table: Option<IgnoredAny>,
    inputs: Option<IgnoredAny>,
    graph: Option<IgnoredAny>,
    objects: Option<IgnoredAny>,
    tables: Option<IgnoredAny>,
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, YamlError> {
    let options = serde_saphyr::options! { with_snippet: false };
    serde_saphyr::from_reader_with_options(bytes, options)
        .map_err(|error| YamlError(error.to_string()))
}

fn write(value: &impl Serialize) -> Result<String, YamlError> {
    serde_saphyr::to_string(value).map_err(|error| YamlError(error.to_string()))
}

/// Names the line that has the flaw's key and value: the last, where the two are there twice.
fn located(flaw: &Flaw, bytes: &[u8]) -> YamlError {
    let text = String::from_utf8_lossy(bytes);
    let is_its = |line: &str| {
        let line = line.trim_start_matches([' ', '-']);
        let value = line
            .split_once(&format!("{}:", flaw.key))
            .map_or(line, |own| own.1);
        let is_keyed = value.len() < line.len() || !line.contains(": ");
        let is_end = |own: char| own.is_whitespace() || "'\",}]".contains(own);
        let mut rests = value.split(flaw.value.as_str()).skip(1);
        match flaw.value.is_empty() {
            true => value.len() < line.len(),
            false => is_keyed && rests.any(|rest| rest.chars().next().is_none_or(is_end)),
        }
    };
    let line = (1..).zip(text.lines()).filter(|own| is_its(own.1)).last();
    YamlError(format!(
        "{} See line {}.",
        flaw.message,
        line.map_or(1, |own| own.0)
    ))
}

impl YamlError {
    /// The line that it names, from 1.
    pub fn line(&self) -> Option<usize> {
        let digits = self.0.rsplit_once("line ")?.1;
        digits
            .split(|own: char| !own.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    }
}

impl Definition {
    /// Reads a loader, or a file definition as a source with that one input.
    ///
    /// # Errors
    /// When the text is not YAML, lacks a key that is needed, or has one that no loader has.
    pub fn from_yaml(bytes: &[u8]) -> Result<Self, YamlError> {
        let outline = read::<Outline>(bytes);
        if let Ok(own) = &outline
            && own.code.is_none()
            && own.table.or(own.objects).or(own.tables).is_some()
        {
            return Ok(Self::of_input(Input::from_yaml(bytes)?));
        }
        let (definition, outline) = (read::<Self>(bytes)?, outline?);
        if [outline.layout, outline.table, outline.inputs, outline.graph]
            .iter()
            .flatten()
            .count()
            != 1
        {
            let message =
                "a loader has just one of the keys `layout`, `table`, `inputs` and `graph`";
            return Err(YamlError(message.to_owned()));
        }
        definition.check().map_err(|flaw| located(&flaw, bytes))?;
        Ok(definition)
    }

    /// A source with one input, whose code comes from its schema and first table.
    pub fn of_input(input: Input) -> Self {
        let title = input.title();
        Self {
            inputs: Some(vec![input]),
            ..Self::new(Code::shortened(&title.replace('.', "_")), &title)
        }
    }

    /// # Errors
    /// When the YAML library refuses to write a value.
    pub fn to_yaml(&self) -> Result<String, YamlError> {
        match (self.makes_series(), serde_json::to_value(self)) {
            (false, Ok(serde_json::Value::Object(mut keys))) => {
                keys.retain(|key, _| !["layout", "records", "events"].contains(&key.as_str()));
                write(&keys)
            }
            _ => write(self),
        }
    }
}

impl Input {
    /// # Errors
    /// When the text is not YAML, or defines something that could load no file.
    pub fn from_yaml(bytes: &[u8]) -> Result<Self, YamlError> {
        let input = read(bytes)?;
        check_input(&input).map_err(|flaw| located(&flaw, bytes))?;
        Ok(input)
    }

    /// # Errors
    /// When the YAML library refuses to write a value.
    pub fn to_yaml(&self) -> Result<String, YamlError> {
        write(self)
    }
}
