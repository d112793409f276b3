use engine::definition::{MoreProperty, PropertyKind};
use engine::notes::NoteCode;

use crate::fixture::{DATA_TABLES, Fixture, actor, coded, loader, loader_with, prices, request};

#[tokio::test]
async fn properties_are_updated_and_the_rest_of_a_record_stays() {
    let fixture = Fixture::new().await;
    let first = loader_with(&[("Origin", "property"), ("Grade", "property")]);
    let file = "Fruit,Date,Price,Origin,Grade\nApple,2024-01-01,1,Kent,1\n";
    fixture.load(&first, file).await;
    let mut second = loader_with(&[("Grade", "property")]);
    second.records.name.clear();
    second.events.list = "WHOLESALE".to_owned();
    let file = "Fruit,Date,Price,Grade\nApple,2024-01-01,0.5,2\n";
    fixture.load(&second, file).await;
    assert_eq!(
        fixture.rows("TABLE data.records").await,
        [r#"APPLE|Apple|#Object|{"Fruit": "Apple", "Grade": 2, "Origin": "Kent"}|2"#]
    );
    let states = "SELECT properties -> 'Grade', load, replaced_by FROM records ORDER BY load";
    assert_eq!(fixture.rows(states).await, ["1|1|2", "2|2|"]);
    let values = fixture.values("list, value").await;
    assert_eq!(values, ["DAILY|1", "WHOLESALE|0.5"]);
}

#[tokio::test]
async fn properties_of_every_type_come_back_unchanged() {
    let fixture = Fixture::new().await;
    let property = |(name, value, kind): (&str, &str, _)| MoreProperty {
        name: name.to_owned(),
        value: value.to_owned(),
        kind,
    };
    let mut definition = loader();
    definition.records.properties = Vec::from(
        [
            ("Code", "0600", PropertyKind::Text),
            ("Factor", "0.0011428571428571", PropertyKind::Number),
            ("Huge", "1.7e300", PropertyKind::Number),
            ("Tiny", "3e-300", PropertyKind::Number),
            ("Organic", "yes", PropertyKind::Boolean),
        ]
        .map(property),
    );
    let file = prices(&["Apple,2024-01-01,1"]);
    fixture.load(&definition, &file).await;
    let before = fixture.snapshot(&DATA_TABLES).await;
    fixture.load(&definition, &file).await;
    assert_eq!(fixture.snapshot(&DATA_TABLES).await, before);
    let stored = "SELECT properties -> 'Code', properties -> 'Factor', properties -> 'Organic'
        FROM data.records";
    let stored = fixture.rows(stored).await;
    assert_eq!(stored, [r#""0600"|0.0011428571428571|true"#]);
}

#[tokio::test]
async fn a_record_that_another_loader_feeds_gets_a_warning() {
    let fixture = Fixture::new().await;
    let first = prices(&["Apple,2024-01-01,1"]);
    fixture.load(&loader(), &first).await;
    assert_eq!(fixture.load(&loader(), first).await.warnings, []);

    let other = coded("OTHER", loader());
    let file = prices(&["Apple,2024-01-02,1", "Pear,2024-01-02,1"]);
    let (actor, dropped) = (actor(), request(&other, &file).file);
    let preview = fixture.service.preview(&actor, &dropped, &other).await;
    let states = preview.unwrap().records;
    assert_eq!((states[0].is_new, states[1].is_new), (false, true));
    assert_eq!(states[0].other_loaders, ["PRICES"]);
    assert!(states[1].other_loaders.is_empty());

    let warnings = fixture.load(&other, file).await.warnings;
    let codes: Vec<_> = warnings.iter().map(|note| note.code).collect();
    assert_eq!(codes, [NoteCode::OtherLoader]);
    assert!(warnings[0].message.contains("PRICES also feeds APPLE"));
}

#[tokio::test]
async fn a_record_that_cannot_be_saved_is_listed_and_the_others_load() {
    let fixture = Fixture::new().await;
    let long = format!("{},2024-01-01,1", "Quince".repeat(40));
    let file = prices(&[&long, "Pear,2024-01-01,2"]);
    let report = fixture.load(&loader(), file).await;
    let note = &report.left_out[0];
    assert_eq!(note.code, NoteCode::RecordNotSaved);
    assert_eq!(note.cell.as_deref(), Some("A2"));
    assert_eq!(fixture.values("record").await, ["PEAR"]);
}

#[tokio::test]
async fn the_longest_ids_in_the_widest_letters_fit_the_indexes() {
    let fixture = Fixture::new().await;
    // Letters in no order, since Postgres would compress a run of one.
    let mut random = fastrand::Rng::with_seed(1);
    let mut letters = || -> String {
        let letter = |_| random.char('\u{20000}'..'\u{2A000}');
        (0..200).map(letter).collect()
    };
    let (record, mut definition) = (letters(), loader());
    definition.events.list = letters();
    let file = prices(&[format!("{record},2024-01-01,1")]);
    fixture.load(&definition, file).await;
    assert_eq!(fixture.values("record").await, [record]);
}
