//! A first load, and the releases that follow it.

use engine::definition::Calculated;
use sheetloom_service::Error;

use crate::fixture::{DATA_TABLES, Fixture, changes, coded, loader, loader_with, prices};

fn first_release() -> String {
    prices(&[
        "Apple,2024-01-01,1.5",
        "Apple,2024-01-02,1.75",
        "Pear,2024-01-01,2",
    ])
}

#[tokio::test]
async fn a_first_load_saves_each_value_with_its_cell() {
    let fixture = Fixture::new().await;
    let report = fixture.load(&loader(), first_release()).await;
    assert_eq!(report.load, Some(1));
    assert_eq!((report.records, report.new_records), (2, 2));
    assert_eq!(changes(&report), [3, 0, 0, 0]);
    assert_eq!(
        fixture.export(None).await.unwrap(),
        "record,list,event,time,field,value,text,cell\n\
         APPLE,DAILY,D20240101,2024-01-01T00:00:00+00:00,price,1.5,,C2\n\
         APPLE,DAILY,D20240102,2024-01-02T00:00:00+00:00,price,1.75,,C3\n\
         PEAR,DAILY,D20240101,2024-01-01T00:00:00+00:00,price,2,,C4\n"
    );
}

#[tokio::test]
async fn the_same_file_again_is_listed_and_writes_no_data() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), first_release()).await;
    let before = fixture.snapshot(&DATA_TABLES).await;
    let report = fixture.load(&loader(), first_release()).await;
    assert_eq!((report.load, report.new_records), (Some(2), 0));
    assert_eq!(changes(&report), [0, 0, 3, 0]);
    assert_eq!(fixture.snapshot(&DATA_TABLES).await, before);
    let loads = fixture.rows("SELECT number, version FROM loads ORDER BY 1");
    assert_eq!(loads.await, ["1|1", "2|1"]);
}

#[tokio::test]
async fn a_revision_keeps_what_it_replaces_and_an_unchanged_event_its_load_and_cell() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), first_release()).await;
    let second = prices(&[
        "Pear,2024-01-01,2",
        "Apple,2024-01-03,1.9",
        "Apple,2024-01-01,1.5",
        "Apple,2024-01-02,1.8",
    ]);
    assert_eq!(
        changes(&fixture.load(&loader(), second).await),
        [1, 1, 2, 0]
    );
    let third = prices(&["Apple,2024-01-02,1.85"]);
    assert_eq!(changes(&fixture.load(&loader(), third).await), [0, 1, 0, 3]);
    assert_eq!(
        fixture.values("record, event, value, cell, load").await,
        [
            "APPLE|D20240101|1.5|C2|1",
            "APPLE|D20240102|1.85|C2|3",
            "APPLE|D20240103|1.9|C3|2",
            "PEAR|D20240101|2|C4|1",
        ]
    );
    assert_eq!(
        fixture.replaced_prices().await,
        ["APPLE|D20240102|1.75|C3|1|2", "APPLE|D20240102|1.8|C5|2|3"]
    );
}

#[tokio::test]
async fn an_event_is_replaced_whole_and_may_move_in_time() {
    let fixture = Fixture::new().await;
    let [mut with_status, mut plain] = [loader_with(&[("Status", "field")]), loader()];
    with_status.events.id = "M{year}{month}".to_owned();
    plain.events = with_status.events.clone();
    let first = "Fruit,Date,Price,Status\nApple,2024-01-15,1,draft\nApple,2024-02-15,2,draft\n";
    fixture.load(&with_status, first).await;
    let report = fixture.load(&plain, prices(&["Apple,2024-01-31,1"])).await;
    assert_eq!(changes(&report), [0, 1, 0, 1]);
    assert_eq!(
        fixture.values("event, time::date, lower(field)").await,
        [
            "M202401|2024-01-31|price",
            "M202402|2024-02-15|status",
            "M202402|2024-02-15|price",
        ]
    );
}

#[tokio::test]
async fn a_new_calculated_field_revises_the_events() {
    let fixture = Fixture::new().await;
    let (mut definition, file) = (loader(), prices(&["Apple,2024-01-01,1.5"]));
    fixture.load(&definition, &file).await;
    definition.events.calculated.push(Calculated {
        field: "twice".to_owned(),
        expression: "price * 2".to_owned(),
    });
    assert_eq!(
        changes(&fixture.load(&definition, file).await),
        [0, 1, 0, 0]
    );
    let values = fixture.values("field, value, cell, load").await;
    assert_eq!(values, ["price|1.5|C2|2", "twice|3||2"]);
}

#[tokio::test]
async fn another_id_template_makes_new_events_and_the_old_ones_stay() {
    let fixture = Fixture::new().await;
    let (mut definition, file) = (loader(), prices(&["Apple,2024-01-01,1.5"]));
    fixture.load(&definition, &file).await;
    definition.events.id = "D{year}{month}{day}".to_owned();
    let same_ids = fixture.load(&definition, &file).await;
    assert_eq!(changes(&same_ids), [0, 0, 1, 0]);
    definition.events.id = "Y{year}".to_owned();
    assert_eq!(
        changes(&fixture.load(&definition, file).await),
        [1, 0, 0, 1]
    );
    assert_eq!(fixture.values("event").await, ["D20240101", "Y2024"]);
}

#[tokio::test]
async fn absent_counts_what_this_loader_had_and_not_what_another_added() {
    let fixture = Fixture::new().await;
    let (own, other) = (loader(), coded("OTHER", loader()));
    let ends = prices(&["Apple,2024-01-01,1", "Apple,2024-01-03,3"]);
    fixture.load(&own, &ends).await;
    let between = prices(&["Apple,2024-01-02,2", "Apple,2024-01-03,3.5"]);
    assert_eq!(changes(&fixture.load(&other, between).await), [1, 1, 0, 0]);
    // The third day was this loader's before the other revised it. The second never was.
    let first = prices(&["Apple,2024-01-01,1"]);
    assert_eq!(changes(&fixture.load(&own, &first).await), [0, 0, 1, 1]);
    // A file that holds an event makes it its loader's too, though it writes nothing.
    assert_eq!(changes(&fixture.load(&other, first).await), [0, 0, 1, 2]);
    let elsewhere = prices(&["Pear,2024-01-01,1"]);
    assert_eq!(
        changes(&fixture.load(&other, elsewhere).await),
        [1, 0, 0, 3]
    );
}

#[tokio::test]
async fn one_record_can_be_exported() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), first_release()).await;
    let csv = fixture.export(Some("PEAR")).await.unwrap();
    let records: Vec<_> = csv.lines().map(|line| &line[..4]).collect();
    assert_eq!(records, ["reco", "PEAR"]);
    for missing in ["PLUM", "PE\0AR"] {
        let refused = fixture.export(Some(missing)).await;
        assert!(matches!(refused, Err(Error::NoRecord(_))), "{refused:?}");
    }
}
