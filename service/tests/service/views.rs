//! SQL, the export and the preview each work a value's id, time and cell out on their own.

use chrono::DateTime;
use engine::definition::{Calculated, Definition};
use engine::plan::Plan;
use engine::read::Workbook;
use rust_xlsxwriter as xlsx;

use crate::fixture::{Fixture, changes, day, loader, loader_with, prices};

const COLUMNS: &str = "record, list, event, (extract(epoch FROM time) * 1000)::bigint, field,
    value, text, cell";
const ORDER: &str = r#"ORDER BY record, list, time, event COLLATE "C", field COLLATE "C""#;

fn previewed(definition: &Definition, content: &[u8]) -> String {
    let plan = Plan::of(&Workbook::open(content.to_vec()).unwrap(), definition);
    let mut bytes = Vec::new();
    engine::export::write_plan(&plan, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Values as CSV, in the form that [`COLUMNS`] gives them.
fn as_rows(csv: &str) -> Vec<String> {
    let row = |record: csv::Result<csv::StringRecord>| {
        let mut columns: Vec<_> = record.unwrap().iter().map(str::to_owned).collect();
        let time = DateTime::parse_from_rfc3339(&columns[3]).unwrap();
        columns[3] = time.timestamp_millis().to_string();
        columns.join("|")
    };
    csv::Reader::from_reader(csv.as_bytes())
        .records()
        .map(row)
        .collect()
}

async fn load_and_compare(definition: &Definition, content: impl AsRef<[u8]>) -> Fixture {
    let fixture = Fixture::new().await;
    let events = fixture.load(definition, &content).await.events;
    let exported = fixture.export(None).await.unwrap();
    assert_eq!(exported, previewed(definition, content.as_ref()));
    for source in [
        "data.events",
        "data.events_between('-infinity', 'infinity')",
    ] {
        // The reader's own zone and search path must not matter.
        let settings = "SET TIME ZONE 'Pacific/Chatham'; SET search_path = public";
        let query = format!("{settings}; SELECT {COLUMNS} FROM {source} {ORDER}");
        assert_eq!(fixture.rows(&query).await, as_rows(&exported), "{source}");
    }
    let again = fixture.load(definition, content).await;
    assert_eq!(changes(&again), [0, 0, events, 0]);
    fixture
}

fn in_zone(zone: &str, event_id: &str) -> Definition {
    let mut definition = loader();
    definition.time_zone = zone.to_owned();
    definition.events.id = event_id.to_owned();
    definition
}

#[tokio::test]
async fn ids_follow_the_local_time_through_changes_of_the_clock() {
    let row = |number| format!("Äpfel,{} 23:30:15.25,{number}.125", day(number));
    let mut rows: Vec<_> = (0..700).map(row).collect();
    rows.push("Äpfel,1931-07-01 00:00,-0.1".to_owned());
    for event_id in ["{eventtime}", "{Fruit}.MM-{day}{month}{year}th_{date}"] {
        let definition = in_zone("America/New_York", event_id);
        load_and_compare(&definition, prices(&rows)).await;
    }
}

#[tokio::test]
async fn the_repeated_hour_has_its_offsets_in_its_ids() {
    for (zone, time, ids) in [
        (
            "Europe/Berlin",
            "2024-10-27 02:30",
            ["20241027023000_0200", "20241027023000_0100"],
        ),
        (
            "America/New_York",
            "2024-11-03 01:30",
            ["20241103013000-0400", "20241103013000-0500"],
        ),
    ] {
        let file = prices(&[1, 2].map(|price| format!("Apple,{time},{price}")));
        let fixture = load_and_compare(&in_zone(zone, "{eventtime}"), file).await;
        assert_eq!(fixture.values("event").await, ids);
    }
}

#[tokio::test]
async fn texts_numbers_and_gaps_share_a_field() {
    let mut definition = loader_with(&[("Note", "field")]);
    definition.layout.flags = vec!["p".to_owned()];
    definition.events.dsid = "market/{Fruit}".to_owned();
    definition.events.calculated.push(Calculated {
        field: "share".to_owned(),
        expression: "price / Note".to_owned(),
    });
    let file = "Fruit,Date,Price,Note\n\
        Apple,2024-01-01,0.1,3\n\
        Apple,2024-01-02,2 p,\n\n\
        Apple,2024-01-03,3,NaN\n\
        Apple,2024-01-04,4,NULL\n\
        Apple,2024-01-05,5,\"{a,\"\"b\"\"}\\\n松 🍎\"\n\
        P\0ear,2024-01-01,6,wi\0de\n";
    let fixture = load_and_compare(&definition, file).await;
    let texts = "SELECT text, cell, dsid FROM data.events WHERE text <> '' ORDER BY record, time";
    assert_eq!(
        fixture.rows(texts).await,
        [
            "p|C3|market/Apple",
            "NaN|D5|market/Apple",
            "NULL|D6|market/Apple",
            "{a,\"b\"}\\\n松 🍎|D7|market/Apple",
            "wide|D8|market/Pear",
        ]
    );
}

#[tokio::test]
async fn cells_are_named_on_any_sheet_and_in_any_column() {
    let mut workbook = xlsx::Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap();
    let sheet = workbook.add_worksheet().set_name("Sheet1").unwrap();
    sheet
        .write(0, 0, "Date")
        .unwrap()
        .write(1, 0, "2024-01-01")
        .unwrap();
    for column in [25, 26, 51, 52, 701, 702, 1377, 1378, 16_383] {
        sheet
            .write(0, column, format!("F{column:05}\0\u{1}"))
            .unwrap();
        sheet.write(1, column, 1).unwrap();
    }
    let yaml = "
        code: WIDE
        layout:
          regions:
            - sheet: Sheet1
              headings: [{row: 1, role: property, name: Fruit}]
              columns: [{heading: Date, role: date}]";
    let definition = Definition::from_yaml(yaml.as_bytes()).unwrap();
    let fixture = load_and_compare(&definition, workbook.save_to_buffer().unwrap()).await;
    let cells = fixture.values("cell").await.join(" ");
    assert_eq!(cells, "Z2 AA2 AZ2 BA2 ZZ2 AAA2 AZZ2 BAA2 XFD2");
    assert_eq!(fixture.values("sheet").await, ["Sheet1"; 9]);
}

#[tokio::test]
async fn events_between_includes_both_ends() {
    let row = |number| format!("Apple,{},{number}", day(number));
    let rows: Vec<_> = (0..600).map(row).collect();
    let fixture = load_and_compare(&in_zone("Asia/Tokyo", "{date}"), prices(&rows)).await;
    let at = |number, clock| format!("'{} {clock}+09'", day(number));
    let midnight = |number| at(number, "00:00");
    for (first, last, expected) in [
        (midnight(3), midnight(3), "3"),
        (midnight(510), midnight(512), "510 511 512"),
        (
            at(510, "00:00:00.0001"),
            at(512, "23:59:59.9999"),
            "511 512",
        ),
        ("NULL".to_owned(), midnight(1), "0 1"),
        (midnight(599), "NULL".to_owned(), "599"),
        (midnight(5), midnight(2), ""),
        (at(5, "01:00"), at(5, "02:00"), ""),
        ("'infinity'".to_owned(), "'-infinity'".to_owned(), ""),
    ] {
        let between = format!("data.events_between({first}, {last})");
        let values = fixture
            .rows(&format!("SELECT value FROM {between} ORDER BY time"))
            .await;
        assert_eq!(values.join(" "), expected, "{between}");
        let strange = fixture
            .rows(&format!("SELECT * FROM {between} EXCEPT TABLE data.events"))
            .await;
        assert!(strange.is_empty(), "{strange:?}");
    }
}
