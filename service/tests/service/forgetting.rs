//! A purge, and the retention setting.

use engine::changes::{Filter, Subject};
use engine::history::{AsOf, Retention};

use crate::fixture::{Fixture, actor, chosen, january, loader, loader_with};

/// Every row of every table, and the replaced prices, which their rows do not show.
pub async fn dump(fixture: &Fixture) -> String {
    let tables = fixture
        .rows("SELECT tablename FROM pg_tables WHERE schemaname = 'sheetloom'")
        .await;
    fixture
        .snapshot(&tables.iter().map(String::as_str).collect::<Vec<_>>())
        .await
        .concat()
        + fixture.replaced_prices().await.concat().as_str()
}

#[tokio::test]
async fn a_purge_leaves_no_trace_but_what_other_files_held_too() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), january(&["Apple 1 1 1"])).await;
    fixture
        .load(
            &loader(),
            january(&["Secret 4242.25", "Apple 4242.25 4242.25 7 4242.25"]),
        )
        .await;
    fixture.load(&loader(), january(&["Apple - 5 7"])).await;
    fixture.undo(3).await;
    fixture.undo(4).await;
    assert!(dump(&fixture).await.contains("4242.25"));
    fixture.service.purge(&actor(), 2).await.unwrap();

    let rest = dump(&fixture).await;
    assert!(
        !rest.contains("4242.25") && !rest.to_lowercase().contains("secret"),
        "{rest}"
    );
    assert_eq!(fixture.rows("SELECT count(*) FROM files").await, ["2"]);
    assert_eq!(
        fixture.values("value, load, cell").await,
        ["1|1|C2", "5|3|C2", "7|3|"]
    );
    assert_eq!(fixture.prices(Some(2)).await, fixture.prices(Some(1)).await);
    assert!(
        fixture
            .service
            .kept_file(&actor(), 2)
            .await
            .is_err_and(|own| own.is_missing())
    );
    assert!(fixture.service.undo(&actor(), 2, None).await.is_err());
    fixture.undo(3).await;
    assert_eq!(fixture.prices(None).await, fixture.prices(Some(1)).await);
}

#[tokio::test]
async fn a_removal_still_counts_when_the_value_that_it_removed_is_purged() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), january(&["Apple 1 1"])).await;
    fixture.undo(1).await;
    fixture.load(&loader(), january(&["Apple 2 2"])).await;
    let first = [chosen("APPLE", 1)];
    fixture.service.remove(&actor(), &first).await.unwrap();
    fixture.service.purge(&actor(), 3).await.unwrap();
    fixture.undo(2).await;
    assert_eq!(fixture.prices(None).await, ["APPLE 02 1"]);
}

#[tokio::test]
async fn retention_lets_old_files_and_replaced_values_go_and_later_loads_still_undo() {
    let fixture = Fixture::new().await;
    for file in ["Apple 4242.25 1 1", "Apple 2 2", "Apple 3", "Apple - 4 4 4"] {
        fixture.load(&loader(), january(&[file])).await;
    }
    let age = |days| format!("now() - interval '{days} days'");
    fixture
        .rows(&format!(
            "UPDATE loads SET loaded_at = {} WHERE number <= 3",
            age(40)
        ))
        .await;
    fixture
        .rows(&format!("UPDATE files SET touched_at = {}", age(40)))
        .await;
    fixture.service.apply_retention().await.unwrap();
    assert_eq!(fixture.prices(Some(1)).await[0], "APPLE 01 4242.25");

    let month = Retention {
        file_days: Some(31),
        history_days: Some(31),
    };
    fixture
        .service
        .set_retention(&actor(), month)
        .await
        .unwrap();
    assert_eq!(fixture.rows("SELECT count(*) FROM files").await, ["1"]);
    assert_eq!(
        fixture.rows("SELECT sum(count) FROM replaced_blocks").await,
        ["2"]
    );
    let refusals = [
        fixture
            .service
            .as_of(actor(), Some(AsOf::Load(2)))
            .await
            .map(drop),
        fixture.service.undo(&actor(), 3, None).await.map(drop),
        fixture
            .service
            .changes(&actor(), &Subject::Load(3), Filter::default(), 0)
            .await
            .map(drop),
    ];
    for refusal in refusals {
        assert!(
            refusal
                .unwrap_err()
                .to_string()
                .contains("kept only from load 3 on")
        );
    }
    fixture.undo(4).await;
    assert_eq!(
        fixture.prices(None).await,
        ["APPLE 01 3", "APPLE 02 2", "APPLE 03 1"]
    );
    fixture.service.purge(&actor(), 2).await.unwrap();
    assert_eq!(fixture.prices(None).await, ["APPLE 01 3", "APPLE 03 1"]);
}

#[tokio::test]
async fn a_purge_reaches_a_later_removal_and_properties_whose_history_has_gone() {
    let (fixture, definition) = (Fixture::new().await, loader_with(&[("Note", "property")]));
    let file = |rows| format!("Fruit,Date,Price,Note\nApple,2024-01-01,1,{rows}\n");
    fixture
        .load(&definition, file("plain\nPear,2024-01-01,1,plain"))
        .await;
    fixture
        .load(&definition, file("secret\nSecret,2024-01-01,1,"))
        .await;
    fixture.keep_history_from(2).await;
    fixture
        .service
        .remove(&actor(), &[chosen("SECRET", 0), chosen("PEAR", 0)])
        .await
        .unwrap();
    fixture.service.purge(&actor(), 2).await.unwrap();
    let rest = dump(&fixture).await;
    assert!(!rest.to_lowercase().contains("secret"), "{rest}");
    fixture.undo(3).await;
    assert_eq!(fixture.prices(None).await, ["APPLE 01 1", "PEAR 01 1"]);
}
