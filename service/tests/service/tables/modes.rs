//! What a dropped file does to the rows that are there.

use engine::notes::NoteCode;
use sheetloom_service::{Consent, Error, LoadRequest};

use super::{batch, checks, marked, stock};
use crate::fixture::{Fixture, actor};

const COLUMNS: &str = "decimal: point, columns: [{heading: Item, name: item, key: true}, \
                       {heading: Count, name: count, type: integer}]";
const ALL: &str =
    "SELECT load_id, item, coalesce(count::text, '-') FROM uploads.stock ORDER BY _write, _line";

#[tokio::test]
async fn each_mode_with_each_way_of_handling_a_bad_cell() {
    let fixture = Fixture::new().await;
    let first = stock(&format!("mode: append, {COLUMNS}"));
    fixture
        .put(marked(&first, "jan", "Item,Count\nnut,1\nbolt,2\n"))
        .await;
    fixture
        .put(marked(&first, "feb", "Item,Count\nnail,3\npin,4\n"))
        .await;
    let before = fixture.dump("uploads.stock").await;
    for (mode, kept) in [
        ("overwrite", "jan nut 1, jan bolt 2"),
        ("append", "jan nut 1, jan bolt 2, feb nail 3, feb pin 4"),
        ("update", "jan bolt 2, feb nail 3"),
        ("recreate", ""),
    ] {
        for (handling, added) in [
            ("refuse", ""),
            ("flag", "feb nut 5, feb pin -"),
            ("empty", "feb nut 5, feb pin -"),
            ("skip", "feb nut 5"),
        ] {
            let loader = stock(&format!("mode: {mode}, on_bad_cell: {handling}, {COLUMNS}"));
            let request = marked(&loader, "feb", "Item,Count\nnut,5\npin,#NA\n");
            if handling == "refuse" {
                let report = fixture
                    .send(&LoadRequest {
                        consent: Consent::Given,
                        ..request
                    })
                    .await
                    .unwrap();
                assert_eq!(
                    (report.load, report.problems[0].code),
                    (None, NoteCode::BadCell),
                    "{mode}"
                );
            } else {
                let report = fixture.put(request).await;
                // A skipped row replaces none.
                let kept = if (mode, handling) == ("update", "skip") {
                    "jan bolt 2, feb nail 3, feb pin 4"
                } else {
                    kept
                };
                let rows = fixture.rows(ALL).await.join(", ").replace('|', " ");
                assert_eq!(
                    rows,
                    format!("{kept}, {added}").trim_start_matches(", "),
                    "{mode}, {handling}"
                );
                assert_eq!(report.rejected, 1);
                if handling == "flag" {
                    let flags = fixture
                        .rows(
                            "SELECT \"ErrorString\" FROM uploads.stock WHERE \"ErrorString\" IS \
                             NOT NULL",
                        )
                        .await;
                    assert_eq!(flags, ["count: “#NA” is not a whole number"]);
                }
                fixture.undo(report.load.unwrap()).await;
            }
            assert_eq!(
                fixture.dump("uploads.stock").await,
                before,
                "{mode}, {handling}"
            );
        }
    }
}

#[tokio::test]
async fn rows_go_only_after_a_confirmation_that_counts_them() {
    let fixture = Fixture::new().await;
    fixture
        .put(marked(&stock(""), "jan", "Item,Count\nnut,1\nbolt,2\n"))
        .await;
    for (mode, words) in [
        ("overwrite", "“jan” removes its 2 rows"),
        ("recreate", "Recreating uploads.stock removes its 2 rows"),
    ] {
        let held = fixture
            .send(&marked(
                &stock(&format!("mode: {mode}")),
                "jan",
                "Item,Count\npin,3\n",
            ))
            .await
            .unwrap();
        assert!(
            held.load.is_none() && held.checks().any(|own| own.message.contains(words)),
            "{held:?}"
        );
    }
    assert_eq!(fixture.rows(ALL).await, ["jan|nut|1", "jan|bolt|2"]);
    let number = fixture.service.held_loads(&actor()).await.unwrap()[0].number;
    let digest = fixture
        .service
        .preview_held(&actor(), number)
        .await
        .unwrap()
        .1
        .digest;
    fixture
        .put(marked(&stock(""), "feb", "Item,Count\nnail,4\n"))
        .await;
    assert!(matches!(
        fixture
            .service
            .confirm(&actor(), number, Some(digest))
            .await,
        Err(Error::Outdated)
    ));
}

#[tokio::test]
async fn a_held_load_keeps_its_load_id() {
    let fixture = Fixture::new().await;
    fixture
        .put(marked(&stock(""), "jan", "Item,Count\nnut,1\n"))
        .await;
    let held = fixture
        .send(&marked(&stock(""), "jan", "Item,Count\npin,3\n"))
        .await
        .unwrap()
        .held;
    fixture
        .service
        .confirm(&actor(), held.unwrap(), None)
        .await
        .unwrap();
    assert_eq!(fixture.rows(ALL).await, ["jan|pin|3"]);
    assert_eq!(fixture.service.held_loads(&actor()).await.unwrap(), []);
}

#[tokio::test]
async fn a_load_saves_its_settings_and_makes_up_a_new_load_id() {
    let fixture = Fixture::new().await;
    let file = |content| batch(&stock("on_bad_cell: skip"), &[("stock.csv", content)]);
    let first = fixture
        .put(file("Item,Count\nnut,1.5\n"))
        .await
        .load_id
        .unwrap();
    let second = fixture
        .put(file("Count,Item\n2,007\n"))
        .await
        .load_id
        .unwrap();
    assert_eq!(
        fixture.rows(ALL).await,
        [format!("{first}|nut|1.5"), format!("{second}|007|2")]
    );
    let code = "STOCK".parse().unwrap();
    assert_eq!(
        fixture.service.load_ids(&actor(), &code).await.unwrap(),
        [second, first.clone()]
    );
    let saved = fixture.service.loader(&actor(), &code).await.unwrap();
    let yaml = saved.definition.to_yaml().unwrap();
    assert!(
        saved.version == 1
            && yaml.contains("type: decimal")
            && yaml.contains("skip")
            && !yaml.contains(&first),
        "{yaml}"
    );
    assert_eq!(
        checks(&fixture.send(&file("Item,Count\nnut,1.5\n")).await.unwrap()),
        [NoteCode::LoadedBefore]
    );
    assert_eq!(
        checks(
            &fixture
                .send(&file("Item,Count,Bin\nnut,1,a\n"))
                .await
                .unwrap()
        ),
        [NoteCode::ColumnsChanged, NoteCode::LoadedBefore]
    );
    assert_eq!(fixture.rows(ALL).await.len(), 2);
}

#[tokio::test]
async fn a_table_widens_in_place_but_narrows_only_by_being_recreated() {
    let fixture = Fixture::new().await;
    let typed = |mode, kind| {
        stock(&format!(
            "mode: {mode}, decimal: point, columns: [{{heading: A, name: a, type: {kind}}}]"
        ))
    };
    fixture
        .put(marked(&typed("append", "integer"), "x", "A\n1\n"))
        .await;
    fixture
        .put(marked(&typed("append", "decimal"), "x", "A\n2.5\n"))
        .await;
    assert_eq!(
        fixture
            .rows("SELECT a, pg_typeof(a) FROM uploads.stock")
            .await,
        ["1|numeric", "2.5|numeric"]
    );
    let refused = fixture
        .send(&marked(&typed("append", "integer"), "x", "A\n3\n"))
        .await
        .unwrap();
    assert!(
        refused.problems[0]
            .message
            .contains("stored values may not fit")
    );
    fixture
        .put(marked(
            &typed("recreate", "decimal"),
            "x",
            "B,A\n2024-01-31,word\n",
        ))
        .await;
    assert_eq!(
        fixture.dump("uploads.stock").await[..2],
        ["b|date", "a|text"]
    );
}

#[tokio::test]
async fn recreating_takes_the_file_s_types_however_bad_cells_are_handled() {
    for handling in ["flag", "empty", "skip"] {
        let fixture = Fixture::new().await;
        let loader = stock(&format!(
            "mode: recreate, on_bad_cell: {handling}, {COLUMNS}"
        ));
        for (rows, kind) in [
            ("nut,1\n", "count|bigint"),
            (
                &format!("{}pin,many\n", "nut,1\n".repeat(9)),
                "count|bigint",
            ),
            ("nut,1\npin,A1\nbolt,3\n", "count|text"),
            ("nut,1.5\n", "count|numeric"),
            ("nut,2.5\n", "count|numeric"),
            ("nut,1.5\npin,many\nbolt,2.5\n", "count|text"),
            ("nut,few\n", "count|text"),
            ("nut,some\n", "count|text"),
        ] {
            fixture
                .put(marked(&loader, "x", &format!("Item,Count\n{rows}")))
                .await;
            assert_eq!(fixture.dump("uploads.stock").await[1], kind, "{handling}");
        }
    }
}

#[tokio::test]
async fn a_file_named_as_an_earlier_one_is_held_while_that_one_s_rows_are_there() {
    let (fixture, loader) = (Fixture::new().await, stock(""));
    let named = |name: &str, load_id, count| LoadRequest {
        file_name: name.to_owned(),
        ..marked(&loader, load_id, &format!("Item,Count\nnut,{count}\n"))
    };
    fixture.put(named("a.csv", "jan", 1)).await;
    let held = fixture.send(&named("a.csv", " ", 2)).await.unwrap();
    assert_eq!(
        (held.load, checks(&held)),
        (None, vec![NoteCode::LoadedBefore])
    );
    assert!(held.warnings[0].message.contains("“jan”"), "{held:?}");
    fixture.put(named("b.csv", "jan", 3)).await;
    assert!(
        fixture
            .send(&named("a.csv", " ", 4))
            .await
            .unwrap()
            .load
            .is_some()
    );
}

#[tokio::test]
async fn a_key_must_be_there_and_only_once() {
    let (fixture, loader) = (
        Fixture::new().await,
        stock(&format!("mode: update, {COLUMNS}")),
    );
    for (file, words) in [
        (
            "nut,1\nbolt,2\nnut,3\n",
            "Lines 2 and 4 have the same key, “nut” in item",
        ),
        (",1\n", "the column is a key"),
    ] {
        let report = fixture
            .send(&marked(&loader, "x", &format!("Item,Count\n{file}")))
            .await
            .unwrap();
        assert!(report.problems[0].message.contains(words), "{report:?}");
    }
    assert_eq!(
        fixture
            .rows("SELECT to_regclass('uploads.stock') IS NULL")
            .await,
        ["t"]
    );
}
