//! The plan for a delimited file that a definition describes, and a draft of such a definition.

use std::collections::BTreeSet;

use super::converting::{Field, Flat, Origin, Spread};
use super::dropped::{Dropped, check_width};
use super::framing::Frame;
use super::grid::{Opened, Row};
use crate::definition::{
    Flaw, Input, InputColumn, InputKind, OnBadCell, TableColumn, TableSettings, ensure,
};
use crate::notes::{Note, NoteCode, Notes};
use crate::numbers::Decimal;
use crate::read::{Dialect, ReadError};
use crate::tables::cells::Reader;
use crate::tables::columns::fitted;
use crate::tables::dates::Dates;
use crate::tables::plan::{Pass, file_name_column};
use crate::tables::{FilePlan, Job, Kind, Source, Stop, StoredColumn, Target, source, sql_name};

fn character(key: &'static str, text: &str) -> Result<Option<u8>, Flaw> {
    let text = match text {
        r"\t" | "tab" | "Tab" | "TAB" => "\t",
        other => other,
    };
    ensure(
        text.len() <= 1,
        key,
        "",
        format!("The {key} must be one ASCII character."),
    )?;
    Ok(text.bytes().next())
}

pub(in crate::tables) fn dialect(input: &Input) -> Result<Dialect, Flaw> {
    let separator = character("delimiter", &input.delimiter)?.unwrap_or(b',');
    let quote = character("quoteCharacter", &input.quote_character)?.unwrap_or(b'"');
    let is_line_end = [
        "\r\n", "\n", "\r", r"\r\n", r"\n", r"\r", "crlf", "lf", "cr",
    ]
    .contains(&input.row_delimiter.to_lowercase().as_str());
    let terminator = if is_line_end {
        None
    } else {
        character("rowDelimiter", &input.row_delimiter)?
    };
    let is_apart = ![quote, terminator.unwrap_or(b'\n')].contains(&separator);
    ensure(
        is_apart,
        "delimiter",
        "",
        "The delimiter must differ from the quote and the row delimiter.",
    )?;
    Ok(Dialect {
        separator,
        quote: (!input.ignore_quotes).then_some(quote),
        escape: character("escapeCharacter", &input.escape_character)?.filter(|own| *own != quote),
        terminator,
    })
}

/// Columns count by their place. A heading that names another of them says that they have moved.
fn moved(headings: &[String], fields: &[Field]) -> Option<Note> {
    let place = |heading: &str| {
        let name = sql_name(heading, |_| false);
        fields
            .iter()
            .position(|own| own.name == name && matches!(own.origin, Origin::Cell(_)))
    };
    let (at, heading) = headings
        .iter()
        .enumerate()
        .find(|(at, own)| place(own).is_some_and(|own| own != *at))?;
    let message = format!(
        "Column {} of the file is headed {}, but by its place it goes to {}.",
        at + 1,
        crate::names::quoted(heading),
        fields.get(at)?.name
    );
    Some(Note::new(NoteCode::ColumnsChanged, message))
}

/// Where the header gives the columns, one that differs may be an error's text, or a first row.
fn changed(stored: &[StoredColumn], fields: &[Field], is_full: bool) -> Option<Note> {
    let old: BTreeSet<_> = stored.iter().map(|own| own.name.as_str()).collect();
    let new: BTreeSet<_> = fields.iter().map(|own| own.name.as_str()).collect();
    let told = |(what, one, other): (&str, &BTreeSet<&str>, _)| {
        let names: Vec<_> = one.difference(other).copied().collect();
        (!names.is_empty()).then(|| format!(" {what}: {}.", names.join(", ")))
    };
    let parts = [("New", &new, &old), ("Missing", &old, &new)];
    let parts: String = parts.into_iter().filter_map(told).collect();
    let message = format!("The file's columns are not those of its table.{parts}");
    // An incremental file that lacks a column takes nothing away.
    (old != new && (is_full || !new.is_subset(&old)))
        .then(|| Note::new(NoteCode::ColumnsChanged, message))
}

/// A file that lacks its header would lose its first row in silence.
fn unlike(header: &Row<'_>, names: &[String]) -> Option<Note> {
    let texts = header.texts();
    let is_named = texts
        .iter()
        .any(|own| names.contains(&sql_name(own, |_| false)));
    let message = format!(
        "Line {} is left out as the header, though it names none of the columns: {}.",
        header.line(),
        crate::names::quoted(&texts.join(", "))
    );
    (!is_named).then(|| Note::new(NoteCode::NoHeadings, message))
}

/// Where a definition lists no columns, each heading makes one of text.
fn headed_columns(input: &Input, header: Option<&Row<'_>>) -> Result<Vec<InputColumn>, Stop> {
    let message = "The file has no header row, and its definition lists no columns.";
    let header = header.ok_or_else(|| Stop::refused(NoteCode::UnreadableFile, message))?;
    check_width(header.len())?;
    let mut taken = vec![file_name_column(input)];
    let column = |heading: &String| {
        let name = sql_name(heading, |name| taken.iter().any(|own| own == name));
        taken.push(name.clone());
        InputColumn {
            name,
            ..InputColumn::default()
        }
    };
    Ok(header.texts().iter().map(column).collect())
}

fn fields(job: &Job<'_>, input: &Input, columns: &[InputColumn]) -> Result<Vec<Field>, Stop> {
    let reader = Reader {
        decimal: input.decimal_mark,
        trusts_points: true,
        zone: job.zone()?,
        empty: input.empty_values.clone(),
        ..Reader::default()
    };
    let field = |(at, column): (usize, &InputColumn)| Field {
        name: fitted(&column.name),
        origin: Origin::Cell(at),
        is_key: column.is_key,
        saved: None,
        reader: Reader {
            kind: column.column_type(),
            dates: Dates::new(input.date_locale, None, &column.date_format),
            ..reader.clone()
        },
    };
    let file_name = (!input.file_name_column.is_empty()).then(|| {
        let origin = Origin::Fixed(job.file_name.to_owned());
        Field::text(&file_name_column(input), origin)
    });
    Ok(columns
        .iter()
        .enumerate()
        .map(field)
        .chain(file_name)
        .collect())
}

/// With the separator that the file seems to have, and the one that it should.
fn open_text(job: &Job<'_>, input: &Input) -> Result<(Opened, [u8; 2]), Stop> {
    let encoding = source::encoding(job.source, &input.encoding)?;
    let head = source::head(job.source, encoding)?;
    if head.starts_with("PK\u{3}\u{4}") {
        return Err(Stop::refused(
            NoteCode::UnreadableFile,
            "The file is a workbook or a zip archive, and its input reads delimited text.",
        ));
    }
    let dialect =
        dialect(input).map_err(|own| Stop::refused(NoteCode::WrongSetting, own.message))?;
    let (separator, start) = crate::read::separator(&head);
    let opened = Opened::Text {
        encoding,
        dialect,
        start,
    };
    Ok((opened, [separator, dialect.separator]))
}

fn check_separator(header: &Row<'_>, [found, defined]: [u8; 2]) -> Result<(), Stop> {
    let [found, defined] = [found, defined].map(char::from);
    if found != defined && header.len() == 1 && header.cell(0).text().contains(found) {
        let message = format!(
            "The file has {found:?} between its cells, and its definition's delimiter is \
             {defined:?}."
        );
        return Err(Stop::refused(NoteCode::RaggedRow, message));
    }
    Ok(())
}

pub(in crate::tables) fn plan_input(
    job: &Job<'_>,
    (input, is_full): (&Input, bool),
) -> Result<FilePlan, Stop> {
    let (opened, separators) = open_text(job, input)?;
    let mut grid = opened.grid(job.source)?;
    // A blank line among the header rows is one of them, but blank lines before them are not.
    let rows = grid.peek(input.header_rows().into())?;
    let is_header =
        |own: &&Row<'_>| own.number() < u32::from(input.header_rows()).max(rows[0].number() + 1);
    let header = || rows.iter().take_while(is_header);
    let columns = match input.columns.is_empty() {
        true => &headed_columns(input, header().last())?,
        false => &input.columns,
    };
    let fields = fields(job, input, columns)?;
    let headings: Vec<_> = columns.iter().map(|own| own.name.clone()).collect();
    let key = Field::key(&fields);
    let frame = Frame {
        above: header().count(),
        below: input.footer_rows().into(),
        ..Frame::default()
    };
    if let Some(header) = header().last().filter(|_| input.columns.len() != 1) {
        check_separator(header, separators)?;
    }
    let notes = Vec::from_iter(match input.columns.is_empty() {
        true => job
            .stored_columns(&input.table_names()[0])
            .and_then(|own| changed(own, &fields, is_full)),
        false => header()
            .last()
            .and_then(|own| moved(&own.texts(), &fields).or_else(|| unlike(own, &headings))),
    });
    drop(grid);
    let replaces = job.replaces((input, is_full), key.clone(), 0);
    let columns = fields.iter().map(Field::column).collect();
    let target = Target {
        key,
        ..Target::new(input.table_names().remove(0), columns, replaces)
    };
    let format = opened.format().describe();
    let on_bad_cell = match input.skip_invalid_rows {
        true => OnBadCell::Skip,
        false => OnBadCell::Refuse,
    };
    let flat = Flat {
        opened,
        frame,
        headings,
        fields,
        on_bad_cell,
        unnamed: Vec::new(),
        spread: Spread::default(),
        is_defined: true,
    };
    Ok(FilePlan {
        notes,
        ..FilePlan::of(vec![target], format, Pass::Flat(flat.into()))
    })
}

pub(in crate::tables) fn draft(source: &dyn Source, blank: Input) -> Result<Input, Stop> {
    let long = TableSettings {
        wide: Some(false),
        ..TableSettings::default()
    };
    let file = Dropped::open(source, &long)?;
    let Opened::Text { dialect, .. } = file.opened else {
        return Err(match file.opened.format().is_text() {
            true => ReadError::NotAWorkbook("a web page").into(),
            false => Stop::refused(
                NoteCode::UnreadableFile,
                "The sample is a workbook. A table loader reads those, and a source reads \
                 delimited text, JSON and XML.",
            ),
        });
    };
    let found = file.proposal(source, &long, &mut Notes::default())?;
    let mut typed = found.columns.iter().peekable();

    let column = |(at, heading): (usize, &String)| {
        let blank = TableColumn {
            name: format!("column_{}", at + 1),
            ..TableColumn::default()
        };
        let own = typed
            .next_if(|own| own.heading == *heading)
            .unwrap_or(&blank);
        // A definition has no setting for a column's sign or its own decimal mark.
        let kind = if own.sign.is_some() || own.decimal.is_some() {
            Kind::Text
        } else {
            own.kind
        };
        InputColumn {
            name: own.name.clone(),
            kind: Some(InputKind::of(kind)),
            ..InputColumn::default()
        }
    };
    Ok(Input {
        delimiter: char::from(dialect.separator).to_string(),
        has_header_rows: Some(true),
        header_rows_count: file.headings.row.and_then(|own| (own + 1).try_into().ok()),
        date_locale: found.dates,
        decimal_mark: found.decimal.filter(|own| *own == Decimal::Comma),
        columns: file.headings.texts.iter().enumerate().map(column).collect(),
        ..blank
    })
}
