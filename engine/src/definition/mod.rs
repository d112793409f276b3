//! A loader's definition: what is saved, versioned and written as YAML.

mod checks;
mod code;
mod describe;
mod describe_source;
mod describe_tables;
mod flaw;
mod input;
mod kind;
mod layout;
mod merge;
mod series;
mod shared;
mod source;
mod table;
mod yaml;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::checks::{CheckSettings, Rule};
pub use self::code::{Code, CodeError};
pub use self::describe::{Described, Difference};
pub use self::flaw::Flaw;
pub(crate) use self::flaw::ensure;
pub use self::input::{ColumnPath, Input, InputColumn, InputFormat, InputKind, NamedPath, Part};
pub use self::kind::PropertyKind;
pub use self::layout::{
    Column, Heading, Information, Layout, Lookup, Meaning, OtherColumns, Region, Role,
};
pub use self::series::{SeriesDefinition, SeriesKind, SeriesSettings};
pub use self::shared::{Needs, SeriesSet, Shared, SharedKind, Type, TypeProperty};
pub use self::source::{
    Alerts, BodyType, Fetch, Header, PagedBy, Paging, Reading, SecretUse, Separator, Variables,
};
pub use self::table::{
    DEFAULT_SCHEMA, Holds, LoadMode, Locale, OnBadCell, TableColumn, TableSettings,
};
pub use self::yaml::YamlError;

/// The version of the form in which definitions are stored.
pub const FORMAT_VERSION: i16 = 1;

pub const DEFAULT_ZONE: &str = "UTC";
pub const DEFAULT_LIST: &str = "VALUES";
pub const DEFAULT_EVENT_ID: &str = "ID_{eventtime}";
pub const DEFAULT_VALUE_FIELD: &str = "value";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    pub code: Code,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default = "default_zone")]
    pub time_zone: String,
    /// When files are expected, as a [`crate::schedule::Schedule`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub expected: String,
    /// With this, it fetches its own file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<Fetch>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub alerts: Alerts,
    /// With this, it makes a table and no records.
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: Option<TableSettings>,
    /// With these, it is a source, whose files make tables.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Option<Vec<Input>>,
    /// With this, it makes a graph.
    #[serde(default, skip_serializing_if = "is_default")]
    pub graph: Option<GraphSettings>,
    #[serde(default)]
    pub layout: Layout,
    #[serde(default)]
    pub records: RecordSettings,
    #[serde(default)]
    pub events: EventSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub series: SeriesSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub checks: CheckSettings,
    /// Never saved with the loader: sets and types are saved on their own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Needs,
}

/// What a loader makes of its files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Makes<'a> {
    Series,
    Table(&'a TableSettings),
    Source(&'a [Input]),
    Graph(&'a GraphSettings),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GraphSettings {
    /// Loaders that name one graph share it.
    pub name: String,
}

impl Default for GraphSettings {
    fn default() -> Self {
        Self {
            name: crate::graph::DEFAULT_GRAPH.to_owned(),
        }
    }
}

impl Definition {
    pub fn makes(&self) -> Makes<'_> {
        match (&self.table, &self.inputs, &self.graph) {
            (Some(table), ..) => Makes::Table(table),
            (_, Some(inputs), _) => Makes::Source(inputs),
            (.., Some(graph)) => Makes::Graph(graph),
            _ => Makes::Series,
        }
    }

    pub fn makes_tables(&self) -> bool {
        matches!(self.makes(), Makes::Table(_) | Makes::Source(_))
    }

    pub fn makes_series(&self) -> bool {
        self.makes() == Makes::Series
    }

    /// The same loader, for the graph of this name.
    pub fn with_graph(self, name: String) -> Self {
        Self {
            graph: Some(GraphSettings { name }),
            ..self
        }
    }

    /// A loader that has no layout yet.
    pub fn new(code: Code, name: &str) -> Self {
        Self {
            code,
            name: name.trim().to_owned(),
            time_zone: default_zone(),
            expected: String::new(),
            source: None,
            alerts: Alerts::default(),
            table: None,
            inputs: None,
            graph: None,
            layout: Layout::default(),
            records: RecordSettings::default(),
            events: EventSettings::default(),
            series: SeriesSettings::default(),
            checks: CheckSettings::default(),
            needs: Needs::default(),
        }
    }

    /// The name, or the code of a loader that has none.
    pub fn title(&self) -> &str {
        or_default(&self.name, self.code.as_str())
    }

    /// Changes the code, and with it record ids that begin with the code.
    pub fn set_code(&mut self, code: Code) {
        let rest = self.records.id.strip_prefix(self.code.as_str());
        if let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with('_')) {
            self.records.id = format!("{code}{rest}");
        }
        self.code = code;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RecordSettings {
    /// The name of their type.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub kind: String,
    /// A template. Left empty, it is the code followed by every label.
    pub id: String,
    pub capitals: bool,
    /// Whether runs of `_` in an id become one.
    #[serde(skip_serializing_if = "is_default")]
    pub compact: bool,
    /// What stands in an id for a label that is too long, or too like another.
    #[serde(skip_serializing_if = "is_default")]
    pub aliases: BTreeMap<String, String>,
    /// The id that a renamed record keeps, by the id that it would get.
    #[serde(skip_serializing_if = "is_default")]
    pub same_as: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// Properties beyond those of the file.
    #[serde(skip_serializing_if = "is_default")]
    pub properties: Vec<MoreProperty>,
}

impl Default for RecordSettings {
    fn default() -> Self {
        Self {
            kind: String::new(),
            id: String::new(),
            capitals: true,
            compact: false,
            aliases: BTreeMap::new(),
            same_as: BTreeMap::new(),
            name: String::new(),
            properties: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoreProperty {
    pub name: String,
    /// A fixed value or a template.
    pub value: String,
    #[serde(default, rename = "type")]
    pub kind: PropertyKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EventSettings {
    /// The name of their type.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub kind: String,
    pub list: String,
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub dsid: String,
    pub value_field: String,
    #[serde(skip_serializing_if = "is_default")]
    pub calculated: Vec<Calculated>,
}

impl Default for EventSettings {
    fn default() -> Self {
        Self {
            kind: String::new(),
            list: DEFAULT_LIST.to_owned(),
            id: DEFAULT_EVENT_ID.to_owned(),
            dsid: String::new(),
            value_field: DEFAULT_VALUE_FIELD.to_owned(),
            calculated: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calculated {
    pub field: String,
    pub expression: String,
}

/// A setting's text, or its default where it was left blank.
pub fn or_default<'a>(text: &'a str, default: &'a str) -> &'a str {
    match text.trim() {
        "" => default,
        text => text,
    }
}

fn default_zone() -> String {
    DEFAULT_ZONE.to_owned()
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
