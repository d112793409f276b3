//! A loader touches only what it made, and what others have added stays theirs.

use engine::definition::Definition;

use super::{marked, stock};
use crate::fixture::{Fixture, actor, coded};

async fn refusal(fixture: &Fixture, loader: &Definition, file: &str) -> String {
    let mut request = marked(loader, "x", file);
    request.consent = sheetloom_service::Consent::Given;
    fixture.send(&request).await.unwrap_err().to_string()
}

#[tokio::test]
async fn a_table_that_is_someone_else_s_is_left_alone() {
    let (fixture, loader) = (Fixture::new().await, stock("mode: recreate"));
    fixture.put(marked(&loader, "x", "Item\nnut\n")).await;
    let taken = "There is a table uploads.stock that this loader did not make.";
    assert!(
        refusal(&fixture, &coded("OTHER", loader.clone()), "Item\npin\n")
            .await
            .contains(taken)
    );
    fixture
        .rows("DROP TABLE uploads.stock; CREATE TABLE uploads.stock AS SELECT 'theirs' AS item")
        .await;
    assert!(
        refusal(&fixture, &loader, "Item\npin\n")
            .await
            .contains(taken)
    );
    assert!(fixture.service.undo(&actor(), 1, None).await.is_err());
    assert_eq!(
        fixture
            .rows("SELECT item FROM uploads.stock; DROP TABLE uploads.stock")
            .await,
        ["theirs"]
    );
    assert!(
        fixture
            .put(marked(&loader, "x", "Item\npin\n"))
            .await
            .tables[0]
            .is_whole
    );
    let mut own = loader;
    own.table.iter_mut().for_each(|table| {
        (table.schema, table.name) = ("Sheetloom".to_owned(), "people".to_owned())
    });
    let report = fixture
        .send(&marked(&own, "x", "Item\npin\n"))
        .await
        .unwrap();
    assert!(report.problems[0].message.contains("not for loaded tables"));
}

#[tokio::test]
async fn a_user_s_view_and_constraint_outlast_loads_or_refuse_them() {
    let (fixture, loader) = (Fixture::new().await, stock("mode: recreate"));
    fixture.put(marked(&loader, "x", "Item\nnut\n")).await;
    fixture
        .rows(
            "CREATE VIEW uploads.items AS SELECT item FROM uploads.stock; ALTER TABLE \
             uploads.stock ADD UNIQUE (item)",
        )
        .await;
    fixture.put(marked(&loader, "x", "Item\nnut\npin\n")).await;
    assert!(
        refusal(&fixture, &loader, "Item\nnut\nnut\n")
            .await
            .contains("unique constraint")
    );
    assert!(
        refusal(&fixture, &loader, "Other\nnut\n")
            .await
            .contains("other objects depend on it")
    );
    assert_eq!(
        fixture.rows("SELECT * FROM uploads.items").await,
        ["nut", "pin"]
    );
}

#[tokio::test]
async fn names_and_values_from_a_file_stay_text() {
    let fixture = Fixture::new().await;
    let loader = super::yaml("{schema: select, objects: [{name: Order, path: ''}]}");
    let file = r#"{"a\"; DROP TABLE loads; --": "'); --", "from": "\\N", "_write": 1}"#;
    fixture
        .put(super::batch(&loader, &[("x'.json", file)]))
        .await;
    assert_eq!(
        fixture
            .rows(r#"SELECT a_drop_table_loads, "from", write FROM "select"."order""#)
            .await,
        ["'); --|\\N|1"]
    );
}

#[tokio::test]
async fn neither_a_view_nor_a_new_name_keeps_rows_from_a_purge() {
    for (change, table) in [
        ("CREATE VIEW uploads.items AS TABLE uploads.stock", "items"),
        ("ALTER TABLE uploads.stock RENAME TO old", "old"),
    ] {
        let fixture = Fixture::new().await;
        fixture.put(marked(&stock(""), "x", "Item\nnut\n")).await;
        fixture.rows(change).await;
        fixture.service.purge(&actor(), 1).await.unwrap();
        assert_eq!(
            fixture
                .rows(&format!("SELECT count(*) FROM uploads.{table}"))
                .await,
            ["0"]
        );
    }
}
