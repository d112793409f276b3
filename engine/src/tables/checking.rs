//! What would be wrong with any file, so that a loader is refused before it is saved.

use super::columns::{MOST_COLUMNS, fitted, is_postgres_column};
use super::flat::dialect;
use super::nested::Shape;
use super::source::encoding_named;
use super::{ColumnType, Kind, LOAD_ID_COLUMN};
use crate::dates::Pattern;
use crate::definition::{
    Definition, Flaw, Holds, Input, InputFormat, LoadMode, TableSettings, ensure,
};
use crate::names::quoted;

const LONGEST_NAME: usize = 128;

pub(super) fn check_name(key: &'static str, name: &str) -> Result<(), Flaw> {
    let is_plain = name.starts_with(char::is_alphabetic) && crate::names::name_of(name) == name;
    let message = format!(
        "{} is not a name. Begin with a letter, and use up to {LONGEST_NAME} letters, digits and \
         _.",
        quoted(name)
    );
    ensure(
        is_plain && name.chars().count() <= LONGEST_NAME,
        key,
        name,
        message,
    )
}

/// Checks a column's name against those before it, and adds it to them.
pub(super) fn check_column(
    key: &'static str,
    name: &str,
    taken: &mut Vec<String>,
) -> Result<(), Flaw> {
    check_name(key, name)?;
    let own = fitted(&name.to_lowercase());
    ensure(
        !taken.contains(&own),
        key,
        name,
        format!("Two columns are named {name}."),
    )?;
    ensure(
        !is_postgres_column(&own),
        key,
        name,
        format!("Postgres keeps the name {name} for itself."),
    )?;
    taken.push(own);
    ensure(
        taken.len() <= MOST_COLUMNS,
        key,
        name,
        format!("The limit is {MOST_COLUMNS} columns."),
    )
}

fn check_schema(schema: &str) -> Result<(), Flaw> {
    let name = schema.to_lowercase();
    let is_kept = ["sheetloom", "data", "information_schema"].contains(&name.as_str())
        || name.starts_with("pg_");
    ensure(
        !is_kept,
        "schema",
        schema,
        format!("The schema {schema} is not for loaded tables. Choose another."),
    )?;
    if schema.is_empty() {
        Ok(())
    } else {
        check_name("schema", schema)
    }
}

fn check_type(name: &str, kind: ColumnType) -> Result<(), Flaw> {
    let most = if kind.kind == Kind::Text {
        10_485_760
    } else {
        1000
    };
    let size = kind.size.unwrap_or(most);
    ensure(
        (1..=most).contains(&size),
        "name",
        name,
        format!("The size of {name} must be from 1 to {most}."),
    )?;
    ensure(
        kind.scale <= size,
        "name",
        name,
        format!("The scale of {name} is above its precision."),
    )
}

/// # Errors
/// With the first flaw of a loader's table or inputs.
pub fn check(definition: &Definition) -> Result<(), Flaw> {
    definition.table.iter().try_for_each(check_table)?;
    let mut tables = Vec::new();
    for input in definition.inputs.iter().flatten() {
        check_input(input)?;
        for table in input.table_names() {
            ensure(
                !tables.contains(&table),
                "table",
                &table.table,
                format!("Two inputs fill the table {table}."),
            )?;
            tables.push(table);
        }
    }
    Ok(())
}

fn check_table(table: &TableSettings) -> Result<(), Flaw> {
    check_schema(&table.schema)?;
    check_name("name", &table.name)?;
    let month = table.year_starts.unwrap_or(1);
    ensure(
        (1..=12).contains(&month),
        "year_starts",
        "",
        "A financial year starts in month 1 to 12.",
    )?;
    let (mut taken, loaded) = (vec![LOAD_ID_COLUMN.to_owned()], || {
        table.columns.iter().filter(|own| !own.skip)
    });
    for column in loaded() {
        check_column("name", &column.name, &mut taken)?;
        check_type(&column.name, column.column_type())?;
    }
    let has = |holds| loaded().any(|own| own.holds == holds);
    ensure(
        has(Holds::Dates) == has(Holds::Values),
        "columns",
        "",
        "Load both the dates in the headings and their values, or neither.",
    )?;
    let has_key = table.mode != LoadMode::Update || loaded().any(|own| own.key);
    ensure(
        has_key,
        "mode",
        "",
        "To update rows, make one or more columns the key.",
    )
}

/// # Errors
/// With its first flaw.
pub fn check_input(input: &Input) -> Result<(), Flaw> {
    check_schema(&input.schema)?;
    let is_nested = input.format() != InputFormat::Delimited;
    let kinds = [
        !input.columns.is_empty() || !is_nested && !input.table.is_empty(),
        !input.objects.is_empty(),
        !input.tables.is_empty(),
    ];
    let message = match kinds.contains(&true) {
        true => {
            "A definition has just one of columns (delimited), objects (JSON) and tables (XML)."
        }
        false => "Add table for delimited text, objects for JSON, or tables for XML.",
    };
    ensure(
        kinds.iter().filter(|own| **own).count() == 1,
        "table",
        "",
        message,
    )?;
    let encoding = &input.encoding;
    let message = format!(
        "{} is no encoding. Write one such as Utf8, Utf16 or Windows-1252.",
        quoted(encoding)
    );
    ensure(
        encoding.is_empty() || encoding_named(encoding).is_some(),
        "encoding",
        encoding,
        message,
    )?;
    let message = "The file's name can be a key only where fileNameColumn names a column.";
    ensure(
        !input.file_name_column_is_key || !input.file_name_column.is_empty(),
        "fileNameColumnIsKey",
        "",
        message,
    )?;
    let mut taken = Vec::new();
    if !input.file_name_column.is_empty() {
        check_column("fileNameColumn", &input.file_name_column, &mut taken)?;
    }
    if is_nested {
        let message = "Each entry of objects or tables names its own table. Take this key out.";
        ensure(input.table.is_empty(), "table", "", message)?;
        return Shape::new(input).map(drop);
    }
    check_delimited(input, taken)
}

/// `taken` has the name of any column that is not listed.
fn check_delimited(input: &Input, mut taken: Vec<String>) -> Result<(), Flaw> {
    ensure(
        !input.table.is_empty(),
        "table",
        "",
        "Name the table, with the key table.",
    )?;
    check_name("table", &input.table)?;
    dialect(input)?;
    ensure(
        !input.columns.is_empty() || input.header_rows() > 0,
        "table",
        "",
        "A file with no header row needs columns, with a name for each.",
    )?;
    for column in &input.columns {
        let name = &column.name;
        ensure(
            *name == name.to_lowercase(),
            "name",
            name,
            format!("Write the column {name} in small letters."),
        )?;
        check_column("name", name, &mut taken)?;
        check_type(name, column.column_type())?;
        for format in &column.date_format {
            let letters = Pattern::new(format).err();
            let message = format!(
                "In a date format, {} stands for nothing.",
                quoted(letters.as_deref().unwrap_or_default())
            );
            ensure(letters.is_none(), "dateFormat", format, message)?;
        }
    }
    Ok(())
}
