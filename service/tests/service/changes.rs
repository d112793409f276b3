//! What a file or a load changes, as it is listed.

use engine::changes::{Filter, Kind, Subject};
use engine::definition::Definition;
use sheetloom_service::export::Format;
use sheetloom_service::{Consent, Error, LoadRequest};

use crate::fixture::{Fixture, actor, day, january, loader, prices, request};

async fn of_file(fixture: &Fixture, definition: Definition, file: String) -> Subject {
    let hash = fixture
        .service
        .keep_draft(&actor(), &sheetloom_service::File::Content(file.into()))
        .await
        .unwrap();
    Subject::File(hash, definition.into())
}

fn of_kind(kind: Kind, search: &str) -> Filter {
    Filter {
        kind: Some(kind),
        search: search.to_owned(),
    }
}

async fn listed(fixture: &Fixture, subject: &Subject, filter: Filter, page: usize) -> Vec<String> {
    let page = fixture
        .service
        .changes(&actor(), subject, filter, page)
        .await
        .unwrap();
    let text =
        |own: Option<engine::value::Value>| own.map_or("-".into(), |own| own.text().into_owned());
    let row = |own: engine::changes::ChangeRow| {
        format!(
            "{} {} {} {}",
            own.record,
            text(own.old),
            text(own.new),
            own.place
        )
    };
    page.rows.into_iter().map(row).collect()
}

#[tokio::test]
async fn a_preview_and_its_load_list_the_same_revisions_largest_first_and_rounding_apart() {
    let fixture = Fixture::new().await;
    fixture
        .load(
            &loader(),
            january(&["Apple 7 10 2.3456 100 5 1", "Plum - 1"]),
        )
        .await;
    let next = january(&["Apple - 11 2.35 50 - 1.4 8", "Pear - 3"]);
    let file = of_file(&fixture, loader(), next.clone()).await;
    let page = fixture
        .service
        .changes(&actor(), &file, Filter::default(), 0)
        .await
        .unwrap();
    let counts = [
        (Kind::Revised, 3),
        (Kind::New, 2),
        (Kind::AbsentInside, 2),
        (Kind::Rounding, 1),
        (Kind::NewRecord, 1),
        (Kind::AbsentRecord, 1),
        (Kind::AbsentOutside, 1),
    ];
    assert_eq!(page.counts, counts);
    let revised = ["APPLE 100 50 C4", "APPLE 1 1.4 C5", "APPLE 10 11 C2"];
    assert_eq!(listed(&fixture, &file, Filter::default(), 0).await, revised);
    assert_eq!(
        listed(&fixture, &file, of_kind(Kind::New, "pear 2024-01"), 0).await,
        ["PEAR - 3 C7"]
    );
    let lines = fixture
        .service
        .change_lines(&actor(), &file, &page.rows[0])
        .await
        .unwrap();
    let lines: Vec<Vec<_>> = lines
        .iter()
        .map(|own| own.known().map(|own| own.1).collect())
        .collect();
    assert_eq!(
        lines,
        [
            vec![7.0, 10.0, 2.3456, 100.0, 5.0, 1.0],
            vec![11.0, 2.35, 50.0, 1.4, 8.0]
        ]
    );

    let report = fixture.load(&loader(), next).await;
    assert_eq!(
        (
            report.changes.revised,
            report.only_rounding,
            report.absent_inside
        ),
        (4, 1, 2)
    );
    assert_eq!(
        listed(&fixture, &Subject::Load(2), Filter::default(), 0).await,
        revised
    );
    fixture.load(&loader(), january(&["Apple - 10 - 25"])).await;
    let (mut csv, between) = (
        Vec::new(),
        (&Subject::Between(1, 3), &of_kind(Kind::Revised, "01-04")),
    );
    fixture
        .service
        .export_changes(&actor(), between, Format::Csv, &mut csv)
        .await
        .unwrap();
    let row = "revised,APPLE,DAILY,D20240104,2024-01-04T00:00:00+00:00,price,100,25,-75,-75,,,C3";
    assert_eq!(
        String::from_utf8(csv)
            .unwrap()
            .lines()
            .skip(1)
            .collect::<Vec<_>>(),
        [row]
    );
}

#[tokio::test]
async fn a_later_page_goes_on_where_the_one_before_ends() {
    let fixture = Fixture::new().await;
    let file = |factor: u64| {
        let rows =
            (0..400).map(|at| format!("Apple,{},{}", day(at), 1000 + factor * (at * 7 % 400 + 1)));
        prices(&rows.collect::<Vec<_>>())
    };
    fixture.load(&loader(), file(0)).await;
    let subject = of_file(&fixture, loader(), file(1)).await;
    let rows = listed(&fixture, &subject, Filter::default(), 1).await;
    let values: Vec<_> = rows
        .iter()
        .map(|own| own.split(' ').nth(2).unwrap().parse::<u64>().unwrap())
        .collect();
    assert_eq!(values, (1301..=1350).rev().collect::<Vec<_>>());
}

#[tokio::test]
async fn a_load_is_refused_once_its_differences_are_not_those_that_were_seen() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), january(&["Apple 10"])).await;
    let next = request(&loader(), january(&["Apple 11"]));
    let seen = fixture
        .service
        .preview(&actor(), &next.file, &loader())
        .await
        .unwrap()
        .digest;
    let next = LoadRequest {
        consent: Consent::Seen(seen),
        ..next
    };
    fixture.load(&loader(), january(&["Apple 12"])).await;
    assert!(matches!(fixture.send(&next).await, Err(Error::Outdated)));
    fixture.undo(2).await;
    assert_eq!(fixture.send(&next).await.unwrap().load, Some(4));
}

#[tokio::test]
async fn absent_events_are_removed_only_if_they_are_as_many_as_were_shown() {
    let fixture = Fixture::new().await;
    fixture
        .load(&loader(), january(&["Apple 1 2 3 4", "Plum 1"]))
        .await;
    let file = of_file(&fixture, loader(), january(&["Apple - 2 - 4"])).await;
    let remove = async |kind, count| {
        fixture
            .service
            .remove_absent(&actor(), (&file, &of_kind(kind, "")), count)
            .await
    };
    assert!(matches!(
        remove(Kind::AbsentInside, 2).await,
        Err(Error::Outdated)
    ));
    assert!(remove(Kind::Unchanged, 2).await.is_err());
    remove(Kind::AbsentInside, 1).await.unwrap();
    remove(Kind::AbsentRecord, 1).await.unwrap();
    assert_eq!(
        fixture.prices(None).await,
        ["APPLE 01 1", "APPLE 02 2", "APPLE 04 4"]
    );
}
