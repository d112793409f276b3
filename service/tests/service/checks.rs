//! What is asked before a load, and the loads that are held.

use engine::definition::Definition;
use engine::notes::NoteCode::{self, *};
use engine::report::Report;
use sheetloom_service::{Actor, Consent, Error, LoadRequest};

use crate::fixture::{Fixture, actor, coded, january, loader, loader_and, loader_with, request};

async fn unattended(fixture: &Fixture, definition: &Definition, file: String) -> Report {
    let request = LoadRequest {
        consent: Consent::Unattended,
        ..request(definition, file)
    };
    fixture.send(&request).await.unwrap()
}

fn codes(report: &Report) -> Vec<NoteCode> {
    report.checks().map(|own| own.code).collect()
}

#[tokio::test]
async fn each_check_finds_its_case_and_only_the_grave_ones_hold_an_unattended_load() {
    let fixture = Fixture::new().await;
    let stored = ["Apple 10 12 11", "Pear 4 5 6"];
    assert_eq!(codes(&fixture.load(&loader(), january(&stored)).await), []);
    for (next, expected, is_held, words) in [
        (["Apple 10 13 11 12", "Pear 4 5 6 7"], &[][..], false, ""),
        (
            ["Apple 10 20 11", "Pear 4 5 30"],
            &[LargeRestatement],
            false,
            "2024-01-03, price of PEAR is restated from 6 to 30",
        ),
        (
            ["Apple - - - 1150", "Pear - - - 7"],
            &[Jump],
            false,
            "from 11 to 1150, by a factor of about 100",
        ),
        (
            ["Apple 10 12 11 12", "Pear 4 5 6"],
            &[SeriesStops],
            false,
            "PEAR has no value after 2024-01-03",
        ),
        (
            ["Apple 10 12", "Pear 4 5"],
            &[OlderFile],
            false,
            "ends on 2024-01-02",
        ),
        (
            ["Apple 10 13", "Pear 4 5"],
            &[OlderFileRevises],
            true,
            "It would revise 1 event",
        ),
        (
            ["Apple 0.01 0.012 0.0111", "Pear 4 5 6"],
            &[SeriesRescaled],
            true,
            "by a factor of 1,000",
        ),
    ] {
        let report = unattended(&fixture, &loader(), january(&next)).await;
        assert_eq!(
            (&codes(&report)[..], report.held.is_some()),
            (expected, is_held),
            "{next:?}"
        );
        assert!(
            report.checks().all(|own| own.message.contains(words)),
            "{report:?}"
        );
        if let Some(load) = report.load {
            fixture.undo(load).await;
        }
        assert_eq!(fixture.prices(None).await, fixture.prices(Some(1)).await);
    }
}

#[tokio::test]
async fn a_changed_unit_holds_a_load_but_another_spelling_of_it_does_not() {
    let (fixture, definition) = (
        Fixture::new().await,
        loader_with(&[("SourceUnit", "property")]),
    );
    let file = |unit| format!("Fruit,Date,Price,SourceUnit\nApple,2024-01-01,1,{unit}\n");
    fixture.load(&definition, file("($/kg)")).await;
    assert_eq!(
        unattended(&fixture, &definition, file("$/KG")).await.load,
        Some(2)
    );
    let report = unattended(&fixture, &definition, file("$/lb")).await;
    assert_eq!((codes(&report), report.load), (vec![UnitChanged], None));

    let other = coded("OTHER", loader());
    fixture
        .load(&other, "Fruit,Date,Price\nPear ($/t),2024-01-01,900\n")
        .await;
    let report = unattended(
        &fixture,
        &other,
        "Fruit,Date,Price\nPear ($/kg),2024-01-01,0.9\n".into(),
    )
    .await;
    assert_eq!((codes(&report), report.load), (vec![UnitChanged], None));
}

#[tokio::test]
async fn checks_are_tuned_and_rules_are_added() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), january(&["Apple 10 10"])).await;
    for (checks, next, expected, is_held) in [
        ("restatement: 200", "Apple 10 25", &[][..], false),
        (
            "restatement: null, jumps: false",
            "Apple 10 1000",
            &[],
            false,
        ),
        ("hold: true", "Apple 10 25", &[LargeRestatement], true),
        (
            "rules: [{at_least: 1, at_most: 11}]",
            "Apple 10 10 11",
            &[],
            false,
        ),
        (
            "rules: [{at_most: 11}]",
            "Apple 10 10 12",
            &[RuleBroken],
            true,
        ),
        (
            "rules: [{field: price, largest_change: 10}]",
            "Apple - - 11",
            &[],
            false,
        ),
        (
            "rules: [{largest_change: 10}]",
            "Apple - - 8.9",
            &[RuleBroken],
            true,
        ),
        (
            "rules: [{field: prize, at_most: 11}]",
            "Apple 10 10",
            &[RuleBroken],
            true,
        ),
    ] {
        let report = unattended(
            &fixture,
            &loader_and(&format!("checks: {{{checks}}}")),
            january(&[next]),
        )
        .await;
        assert_eq!(
            (&codes(&report)[..], report.held.is_some()),
            (expected, is_held),
            "{checks}"
        );
        if let Some(load) = report.load {
            fixture.undo(load).await;
        }
    }
    let mut definition = loader_with(&[("Note", "field")]);
    definition.checks = loader_and("checks: {rules: [{field: Note, required: true}]}").checks;
    let file = "Fruit,Date,Price,Note\nApple,2024-01-03,10,final\nApple,2024-01-04,10,\n";
    let report = unattended(&fixture, &definition, file.to_owned()).await;
    let message = "On 2024-01-04, Note of APPLE has no value, against the rule: required.";
    assert_eq!(
        report.checks().map(|own| &own.message).collect::<Vec<_>>(),
        [message]
    );
}

#[tokio::test]
async fn a_held_load_keeps_its_file_and_settings_until_it_is_confirmed_once() {
    let (fixture, strict) = (Fixture::new().await, loader_and("checks: {hold: true}"));
    fixture.load(&loader(), january(&["Apple 10"])).await;
    unattended(&fixture, &strict, january(&["Apple 20"])).await;
    let held = unattended(&fixture, &strict, january(&["Apple 20"]))
        .await
        .held
        .unwrap();
    assert_eq!(fixture.service.held_loads(&actor()).await.unwrap().len(), 1);
    fixture
        .rows("UPDATE files SET touched_at = now() - interval '9 days'")
        .await;
    fixture.service.expire_drafts().await.unwrap();
    assert_eq!(fixture.rows("SELECT version FROM loaders").await, ["1"]);
    assert_eq!(
        fixture
            .service
            .confirm(&actor(), held, None)
            .await
            .unwrap()
            .load,
        Some(2)
    );
    assert_eq!(fixture.prices(None).await, ["APPLE 01 20"]);
    assert_eq!(fixture.rows("SELECT version FROM loaders").await, ["2"]);
    assert!(
        fixture
            .service
            .confirm(&actor(), held, None)
            .await
            .unwrap_err()
            .is_missing()
    );
}

#[tokio::test]
async fn approval_needs_a_second_person_and_cannot_be_dropped_by_the_load_itself() {
    let fixture = Fixture::new().await;
    let basis = engine::catalog::Basis::New;
    fixture
        .save(&loader_and("checks: {approval: true}"), basis)
        .await
        .unwrap();
    let held = fixture
        .send(&request(&loader(), january(&["Apple 1"])))
        .await
        .unwrap()
        .held
        .unwrap();
    let settings = fixture.service.held_settings(&actor(), held).await.unwrap();
    assert_eq!(settings[0].label, "A second person must approve each load");
    assert!(matches!(
        fixture.service.confirm(&actor(), held, None).await,
        Err(Error::Forbidden(_))
    ));
    fixture
        .service
        .confirm(&Actor::of_command("approver"), held, None)
        .await
        .unwrap();
    let expected = format!("{}|approver", actor().name());
    assert_eq!(
        fixture.rows("SELECT author, confirmed_by FROM loads").await,
        [expected]
    );
}
