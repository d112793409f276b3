//! Downloads in every format and shape, read back with a library for each.

use std::io::Cursor;

use bytes::Bytes;
use calamine::{Data, Reader, Xlsx};
use chrono::DateTime;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use serde_json::{Map, Value, json};
use sheetloom_service::export::{Format, Shape, write_series};

use crate::fixture::{Fixture, actor, coded, loader, loader_and, loader_with, prices, selection};

const FORMULA: &str = "=SUM(1,2)";

/// The rows of a file, with its headings first. An empty cell is null.
fn read(format: Format, file: Vec<u8>) -> Value {
    json!(match format {
        Format::Csv => read_csv(&file),
        Format::Xlsx => read_xlsx(file),
        Format::Json => read_json(&file),
        Format::Parquet => read_parquet(file),
    })
}

fn read_csv(file: &[u8]) -> Vec<Vec<Value>> {
    let cell = |text: &str| match (text.parse::<f64>(), text.parse::<bool>()) {
        (Ok(number), _) => json!(number),
        (_, Ok(boolean)) => json!(boolean),
        _ => json!(Some(text).filter(|own| !own.is_empty())),
    };
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(file);
    reader
        .into_records()
        .map(|row| row.unwrap().iter().map(cell).collect())
        .collect()
}

fn read_xlsx(file: Vec<u8>) -> Vec<Vec<Value>> {
    let mut workbook = Xlsx::new(Cursor::new(file)).unwrap();
    assert!(workbook.worksheet_formula("Sheet1").unwrap().is_empty());
    let cell = |cell: &Data| match cell {
        Data::Empty => Value::Null,
        Data::String(text) => json!(text),
        Data::Float(number) => json!(number),
        Data::Bool(boolean) => json!(boolean),
        Data::DateTime(time) => json!(format!("local {}", time.as_datetime().unwrap())),
        other => panic!("{other:?}"),
    };
    let sheet = workbook.worksheet_range("Sheet1").unwrap();
    sheet
        .rows()
        .map(|row| row.iter().map(cell).collect())
        .collect()
}

fn read_json(file: &[u8]) -> Vec<Vec<Value>> {
    let rows: Vec<Map<_, _>> = serde_json::from_slice(file).unwrap();
    let headings = rows
        .first()
        .map(|row| row.keys().map(|own| json!(own)).collect());
    let rows = rows.into_iter().map(|row| row.into_values().collect());
    headings.into_iter().chain(rows).collect()
}

fn read_parquet(file: Vec<u8>) -> Vec<Vec<Value>> {
    let reader = SerializedFileReader::new(Bytes::from(file)).unwrap();
    let columns = reader.metadata().file_metadata().schema_descr().columns();
    let headings = columns.iter().map(|own| json!(own.name())).collect();
    let cell = |(_, cell): (_, Field)| match cell {
        Field::Null => Value::Null,
        Field::Str(text) => json!(text),
        Field::Double(number) => json!(number),
        Field::Bool(boolean) => json!(boolean),
        Field::TimestampMillis(time) => {
            json!(DateTime::from_timestamp_millis(time).unwrap().to_string())
        }
        other => panic!("{other:?}"),
    };
    let rows = reader.get_row_iter(None).unwrap();
    let rows = rows.map(|row| row.unwrap().into_columns());
    let rows = rows.map(|row| row.into_iter().map(cell).collect());
    [headings].into_iter().chain(rows).collect()
}

/// How a format gives this time of a clock in Tokyo.
fn in_tokyo(format: Format, time: &str) -> String {
    let text = format!("{time}:00+09:00");
    let time = DateTime::parse_from_rfc3339(&text).unwrap();
    match format {
        Format::Csv | Format::Json => text,
        Format::Xlsx => format!("local {}", time.naive_local()),
        Format::Parquet => time.to_utc().to_string(),
    }
}

fn formats() -> [Format; 4] {
    Format::ALL.map(|own| own.0)
}

async fn exported(fixture: &Fixture, record: Option<&str>, form: (Format, Shape)) -> Value {
    let mut file = Vec::new();
    fixture
        .service
        .export(&actor(), &selection(record), form, &mut file)
        .await
        .unwrap();
    read(form.0, file)
}

#[tokio::test]
async fn stored_values_come_back_long_and_wide_and_a_formula_stays_text() {
    let fixture = Fixture::new().await;
    let mut loader = loader_with(&[("Note", "field")]);
    loader.time_zone = "Asia/Tokyo".to_owned();
    let file = format!(
        "Fruit,Date,Price,Note\n梨,2024-01-02 00:00,-2,\n\
         Apple,2024-01-02 00:00,0.30000000000000004,\"{FORMULA}\"\nApple,2024-01-03 14:30,4,\n"
    );
    fixture.load(&loader, file).await;
    for format in formats() {
        let [one, two] = ["2024-01-02T00:00", "2024-01-03T14:30"].map(|own| in_tokyo(format, own));
        let note = format!("{}{FORMULA}", if format == Format::Csv { "'" } else { "" });
        let exact = 0.1 + 0.2;
        let long = json!([
            [
                "record", "list", "event", "time", "field", "value", "text", "cell"
            ],
            ["APPLE", "DAILY", "D20240102", one, "Note", null, note, "D3"],
            [
                "APPLE",
                "DAILY",
                "D20240102",
                one,
                "price",
                exact,
                null,
                "C3"
            ],
            ["APPLE", "DAILY", "D20240103", two, "price", 4.0, null, "C4"],
            ["梨", "DAILY", "D20240102", one, "price", -2.0, null, "C2"],
        ]);
        assert_eq!(exported(&fixture, None, (format, Shape::Long)).await, long);
        let wide = json!([
            [
                "time",
                "APPLE:DAILY.Note",
                "APPLE:DAILY.price",
                "梨:DAILY.price"
            ],
            [one, note, exact, -2.0],
            [two, null, 4.0, null],
        ]);
        assert_eq!(exported(&fixture, None, (format, Shape::Wide)).await, wide);
        let alone = exported(&fixture, Some("梨"), (format, Shape::Wide)).await;
        assert_eq!(alone, json!([["time", "梨:DAILY.price"], [one, -2.0]]));
    }
}

#[tokio::test]
async fn series_come_back_long_and_wide_with_a_row_for_a_day_in_any_zone() {
    let fixture = Fixture::new().await;
    let monthly = "series: {units: $/kg, definitions: [{id: M, calendar: MONTHLY}]}";
    let tokyo = loader_and(&format!("time_zone: Asia/Tokyo\n{monthly}"));
    let apples = prices(&["Apple,2024-01-31,3", "Apple,2024-02-01,5"]);
    fixture.load(&tokyo, apples).await;
    let pears = prices(&["Pear,2024-02,7"]);
    fixture
        .load(&coded("OTHER", loader_and(monthly)), pears)
        .await;
    let series = [
        fixture.series("APPLE:M").await,
        fixture.series("PEAR:M").await,
    ];
    for format in formats() {
        let written = |series, shape| {
            let mut file = Vec::new();
            write_series(series, (format, shape), &mut file).unwrap();
            read(format, file)
        };
        let [one, two] = ["2024-01-01T00:00", "2024-02-01T00:00"].map(|own| in_tokyo(format, own));
        let long = json!([
            ["series", "time", "value", "units", "incomplete"],
            ["APPLE:M", one, 3.0, "USD/KG", true],
            ["APPLE:M", two, 5.0, "USD/KG", true],
        ]);
        assert_eq!(written(&series[..1], Some(Shape::Long)), long);
        let plain = json!([["time", "value"], [one, 3.0], [two, 5.0]]);
        assert_eq!(written(&series[..1], None), plain);
        let wide = match format {
            Format::Xlsx => json!([
                [
                    "time",
                    "APPLE:M (USD/KG)",
                    "Note on APPLE:M",
                    "PEAR:M (USD/KG)"
                ],
                [one, 3.0, "incomplete", null],
                [two, 5.0, "incomplete", 7.0]
            ]),
            _ => json!([
                ["time", "APPLE:M", "PEAR:M"],
                [one, 3.0, null],
                [two, 5.0, 7.0]
            ]),
        };
        assert_eq!(written(&series, Some(Shape::Wide)), wide);
    }
}

#[tokio::test]
async fn an_empty_database_gives_a_file_with_no_rows() {
    let fixture = Fixture::new().await;
    for format in formats() {
        let rows = exported(&fixture, None, (format, Shape::Wide)).await;
        let expected = if format == Format::Json {
            json!([])
        } else {
            json!([["time"]])
        };
        assert_eq!(rows, expected);
    }
}

#[tokio::test]
async fn a_workbook_has_a_date_before_excels_first_as_text() {
    let fixture = Fixture::new().await;
    let file = prices(&["Apple,1871-01-15,1", "Apple,1900-03-01,2"]);
    fixture.load(&loader(), file).await;
    let rows = exported(&fixture, None, (Format::Xlsx, Shape::Wide)).await;
    assert_eq!(
        [&rows[1][0], &rows[2][0]],
        ["1871-01-15", "local 1900-03-01 00:00:00"]
    );
}

#[tokio::test]
async fn two_events_at_one_time_are_refused_a_single_cell() {
    let fixture = Fixture::new().await;
    let mut loader = loader_with(&[("Lot", "field")]);
    loader.events.id = "{date}_{Lot}".to_owned();
    let file = "Fruit,Date,Price,Lot\nApple,2024-01-02,1,a\nApple,2024-01-02,2,b\n";
    fixture.load(&loader, file).await;
    let (form, mut file) = ((Format::Csv, Shape::Wide), Vec::new());
    let refusal = fixture
        .service
        .export(&actor(), &selection(None), form, &mut file)
        .await
        .unwrap_err();
    assert!(
        refusal.to_string().contains("two events at 2024-01-02"),
        "{refusal}"
    );
    assert!(file.is_empty());
}
