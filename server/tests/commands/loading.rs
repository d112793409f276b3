use std::io::Read;

use rust_xlsxwriter::{Workbook, XlsxError};
use serde_json::json;

use crate::database::Database;
use crate::folder::{Folder, LOADER, Outcome, PRICES, signal};

/// Nine kinds of timber over 69 months, on three sheets.
fn timber() -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let information = workbook.add_worksheet().set_name("Dataset Info")?;
    information.write_row(0, 0, ["SourceName", "MAFF Japan"])?;
    let records = workbook.add_worksheet().set_name("Commodity Info")?;
    records.write_row(0, 0, ["CommodityVariantID", "NameWTP", "ConvertedFactor"])?;
    for row in 1..=9 {
        records.write(row, 0, 8165 + row)?;
        records.write(row, 1, format!("Timber {row}"))?;
        records.write(row, 2, 1.0 / 875.0)?;
    }
    let values = workbook.add_worksheet().set_name("Raw Input Data")?;
    values
        .write_row(0, 0, ["Y", "M"])?
        .write_row(0, 2, 8166..=8174)?;
    values.write_row(1, 2, (1..=9).map(|kind| format!("Timber {kind} (JPN)")))?;
    for month in 0..69 {
        values.write_row(month + 2, 0, [2021 + month / 12, month % 12 + 1])?;
        values.write_row(month + 2, 2, (0..9).map(|kind| 13_300 + 70 * month + kind))?;
    }
    workbook.save_to_buffer()
}

const TIMBER_SETTINGS: &str = r#"
records:
  id: MAFF_{CommodityVariantID}
  name: "{NameWTP}"
events:
  list: PRICES
  id: "{CommodityVariantID}_{year}{month}"
  value_field: input_price
  calculated:
    - {field: real_price, expression: input_price * ConvertedFactor}
"#;

#[tokio::test]
async fn detect_then_load_then_export_gives_what_the_preview_showed() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.write("timber.xlsx", timber().unwrap());
    let detected = folder.run("detect timber.xlsx").exits(0).output;
    folder.write("timber.yaml", detected);
    let loaded = folder.run("load timber.xlsx --loader timber.yaml").exits(0);
    let summary = "Load 1 of timber.xlsx saved 9 records (9 new) and 621 events";
    assert!(loaded.output.starts_with(summary), "{loaded:?}");
    let exported = folder.run("export").exits(0).output;
    assert_eq!(exported.lines().count(), 622);
    for loader in ["", " --loader timber.yaml", " --loader timber"] {
        let preview = folder.run(&format!("preview timber.xlsx --values{loader}"));
        assert_eq!(preview.exits(0).output, exported);
    }
}

#[tokio::test]
async fn a_detected_loader_takes_templates_a_zone_and_a_calculated_field() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.write("timber.xlsx", timber().unwrap());
    let detected = folder.run("detect timber.xlsx --code wood").exits(0).output;
    assert!(detected.starts_with("code: WOOD\n"), "{detected}");
    let layout = detected.split_once("\nrecords:").unwrap().0;
    folder.write(
        "wood.yaml",
        layout.replace("UTC", "Asia/Tokyo") + TIMBER_SETTINGS,
    );
    folder.run("load timber.xlsx --loader wood.yaml").exits(0);
    let exported = folder.run("export --record MAFF_8166").exits(0).output;
    let lines: Vec<_> = exported.lines().collect();
    assert_eq!(lines.len(), 1 + 69 * 2);
    let event = "MAFF_8166,PRICES,8166_202101,2021-01-01T00:00:00+09:00";
    assert_eq!(lines[0], "record,list,event,time,field,value,text,cell");
    assert_eq!(lines[1], format!("{event},input_price,13300,,C3"));
    let real = lines[2]
        .strip_prefix(&format!("{event},real_price,"))
        .unwrap();
    let real: f64 = real.strip_suffix(",,").unwrap().parse().unwrap();
    assert!((real - 15.2).abs() < 1e-11, "{real}");
}

#[tokio::test]
async fn the_json_report_has_the_promised_shape() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.run("load prices.csv --loader fruit.yaml").exits(0);
    let next = "Date,Apples,Pears\n2024-02-01,1.8,2.5\n2024-03-01,2,12 kg\n";
    folder.write("next.csv", next);
    let mut foreseen = folder
        .run("preview next.csv --loader FRUIT --json")
        .exits(0)
        .report();
    let loaded = folder.run("load next.csv --loader FRUIT --yes --json");
    let report = loaded.exits(0).says("Left out at Sheet1!C3").report();
    let expected = json!({
        "load": 2, "records": 2, "events": 3, "series": 0, "rows": 0,
        "changes": {"new": 1, "revised": 1, "unchanged": 1, "absent": 2},
        "problems": [],
    });
    let note = json!({"code": "not_a_number", "sheet": "Sheet1", "cell": "C3", "count": 1});
    for (actual, expected) in [(&report, expected), (&report["left_out"][0], note)] {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(actual.get(key), Some(value), "{key}");
        }
    }
    assert_eq!(report["warnings"][0]["code"], "series_stops");
    assert!(report["left_out"][0]["message"].is_string());
    assert!(foreseen["load"].is_null());
    foreseen["load"] = json!(2);
    assert_eq!(foreseen, report);
}

#[tokio::test]
async fn a_yaml_file_that_differs_becomes_the_next_version() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder
        .run("load prices.csv prices.csv --loader fruit.yaml")
        .exits(0);
    folder.write("fruit.yaml", format!("{LOADER}name: Orchard\n"));
    folder.run("load prices.csv --loader fruit.yaml").exits(0);
    let versions = "SELECT version FROM sheetloom.loads ORDER BY number";
    assert_eq!(database.run(versions).await, ["1", "1", "2"]);
}

#[test]
fn detect_and_preview_need_no_database() {
    let folder = Folder::new();
    folder.run("detect prices.csv").exits(0);
    folder
        .run("preview prices.csv --loader fruit.yaml --values")
        .exits(0);
    let report = folder.run("preview prices.csv --json").exits(0).report();
    assert_eq!(report["changes"]["new"], 4);
    assert!(!folder.path("data").exists());
}

#[test]
fn another_sheet_can_be_chosen() {
    let mut workbook = Workbook::new();
    for (name, price) in [("Home", 1.5), ("Abroad", 7.25)] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, ["Date", "Apples"]).unwrap();
        for (row, date) in [(1, "2024-01-01"), (2, "2024-02-01")] {
            sheet
                .write(row, 0, date)
                .unwrap()
                .write(row, 1, price)
                .unwrap();
        }
    }
    let folder = Folder::new();
    folder.write("two.xlsx", workbook.save_to_buffer().unwrap());
    for loader in ["", " --loader fruit.yaml"] {
        let preview = format!("preview two.xlsx --values --sheet Abroad{loader}");
        let values = folder.run(&preview).exits(0).output;
        assert!(
            values.contains("7.25") && !values.contains("1.5"),
            "{values}"
        );
    }
    folder
        .run("detect two.xlsx --sheet Away")
        .exits(1)
        .says("Away");
}

#[tokio::test]
async fn csv_output_disarms_formulas_and_sql_keeps_the_text() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.write("noted.csv", "Date,Apples,Note\n2024-01-01,1,=SUM(A1)\n");
    let loader = LOADER.replace("role: date}", "role: date}, {heading: Note, role: field}");
    folder.write("fruit.yaml", loader);
    folder.run("load noted.csv --loader fruit.yaml").exits(0);
    assert!(folder.run("export").exits(0).output.contains(",'=SUM(A1),"));
    let texts = database.run("SELECT text FROM data.events WHERE field = 'Note'");
    assert_eq!(texts.await, ["=SUM(A1)"]);
}

#[tokio::test]
async fn an_export_into_a_closed_pipe_ends_quietly() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    let rows: String = (1000..2999)
        .map(|year| format!("{year}-03-01,1,2\n"))
        .collect();
    folder.write("long.csv", format!("{PRICES}{rows}"));
    folder.run("load long.csv --loader fruit.yaml").exits(0);
    let mut export = folder.start("export");
    export
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 6])
        .unwrap();
    assert_eq!(Outcome::of(export).exits(0).errors, "");
}

#[tokio::test]
async fn ctrl_c_ends_a_load_that_is_waiting_and_leaves_nothing() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.run("export").exits(0);
    let gate = database.hold("LOCK sheetloom.event_blocks").await;
    let load = folder.start("load prices.csv prices.csv --loader fruit.yaml");
    database.until_waiting(1).await;
    signal("INT", &load.id().to_string());
    Outcome::of(load).exits(1).says("stopped").says("not tried");
    drop(gate);
    assert!(database.run("TABLE data.records").await.is_empty());
    let again = folder.run("load prices.csv --loader fruit.yaml --json");
    assert_eq!(again.exits(0).report()["load"], 1);
}
