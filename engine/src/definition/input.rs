//! A file definition: which files go to it, how they are written, and the tables that they fill.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{DEFAULT_SCHEMA, Locale, is_default, or_default};
use crate::numbers::Decimal;
use crate::tables::{ColumnType, Kind, TableName};

/// Declares a part of a definition. Each key is in camel case, and may be left out or blank.
macro_rules! keys {
    ($(#[$own:meta])* $name:ident { $($(#[$note:meta])* $key:ident: $kind:ty),* $(,)? }) => {
        $(#[$own])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
        pub struct $name {$(
            $(#[$note])*
            #[serde(deserialize_with = "blank", skip_serializing_if = "is_default")]
            pub $key: $kind,
        )*}
    };
}

fn blank<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

keys!(Input {
    file_name_pattern: String,
    incremental_file_name_pattern: String,
    schema: String,
    table: String,
    delimiter: String,
    encoding: String,
    file_name_column: String,
    file_name_column_is_key: bool,
    required: bool,
    has_header_rows: Option<bool>,
    header_rows_count: Option<u16>,
    quote_character: String,
    escape_character: String,
    ignore_quotes: bool,
    skip_invalid_rows: bool,
    row_delimiter: String,
    ignore_footer_rows: Option<bool>,
    footer_rows_count: u16,
    date_locale: Option<Locale>,
    decimal_mark: Option<Decimal>,
    empty_values: Vec<String>,
    columns: Vec<InputColumn>,
    start_at: String,
    multi_json_object_file_format: bool,
    objects: Vec<Part>,
    cascade_row_id_or_null: RowIds,
    tables: Vec<Part>,
    data_element_name: String,
});

keys!(InputColumn {
    name: String,
    #[serde(rename = "type")]
    kind: Option<InputKind>,
    size: Option<u32>,
    precision: Option<u32>,
    scale: Option<u32>,
    date_format: Vec<String>,
    is_key: bool,
});

keys!(
    /// The objects or elements at one path, which are the rows of one table.
    Part {
        name: String,
        path: String,
        recursive: bool,
        cascade_paths: Vec<ColumnPath>,
        rename_paths: Vec<ColumnPath>,
        ignore_paths: Vec<ColumnPath>,
        ignore_when_null: bool,
    }
);

keys!(RowIds { is_key: bool });

keys!(NamedPath {
    path: String,
    name: String,
    is_key: bool,
});

/// Written with its keys, or as its path alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ColumnPath(pub NamedPath);

impl<'de> Deserialize<'de> for ColumnPath {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for ColumnPath {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a path, or the keys path and name")
    }

    fn visit_str<Error>(mut self, path: &str) -> Result<Self, Error> {
        self.0.path = path.to_owned();
        Ok(self)
    }

    fn visit_map<Keys: MapAccess<'de>>(self, keys: Keys) -> Result<Self, Keys::Error> {
        NamedPath::deserialize(MapAccessDeserializer::new(keys)).map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputKind {
    String,
    Integer,
    Decimal,
    Boolean,
    Date,
    Timestamp,
    TimestampTz,
}

impl InputKind {
    /// In the order of [`Kind::ALL`].
    const ALL: [Self; 7] = [
        Self::String,
        Self::Integer,
        Self::Decimal,
        Self::Boolean,
        Self::Date,
        Self::Timestamp,
        Self::TimestampTz,
    ];

    pub fn of(kind: Kind) -> Self {
        Self::ALL[kind as usize]
    }
}

impl InputColumn {
    pub fn column_type(&self) -> ColumnType {
        let kind = self
            .kind
            .map_or(Kind::Text, |own| Kind::ALL[own as usize].0);
        let size = if kind == Kind::Text {
            self.size
        } else {
            self.precision
        };
        ColumnType::new(kind, size, self.scale)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputFormat {
    Delimited,
    Json,
    Xml,
}

impl InputFormat {
    pub const ALL: [(Self, &str); 3] = [
        (Self::Delimited, "Delimited"),
        (Self::Json, "JSON"),
        (Self::Xml, "XML"),
    ];

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl Input {
    pub fn format(&self) -> InputFormat {
        match (self.objects.is_empty(), self.tables.is_empty()) {
            (false, _) => InputFormat::Json,
            (_, false) => InputFormat::Xml,
            _ => InputFormat::Delimited,
        }
    }

    pub fn header_rows(&self) -> u16 {
        match self.has_header_rows {
            Some(false) => 0,
            _ => self.header_rows_count.unwrap_or(1),
        }
    }

    pub fn footer_rows(&self) -> u16 {
        match self.ignore_footer_rows {
            Some(false) => 0,
            _ => self.footer_rows_count,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.objects.iter().chain(&self.tables)
    }

    pub fn table_names(&self) -> Vec<TableName> {
        let named = |name: &str| TableName::new(or_default(&self.schema, DEFAULT_SCHEMA), name);
        match self.format() {
            InputFormat::Delimited => vec![named(&self.table)],
            _ => self.parts().map(|own| named(&own.name)).collect(),
        }
    }

    /// Its first table, by which people know it.
    pub fn title(&self) -> String {
        self.table_names()[0].to_string()
    }

    /// The pattern of its full files. With no pattern of either kind, it takes any file.
    pub fn full_pattern(&self) -> &str {
        let has_other = !self.incremental_file_name_pattern.trim().is_empty();
        or_default(&self.file_name_pattern, if has_other { "" } else { "%" })
    }
}
