//! Undo, purge and retention in tables.

use engine::history::Retention;

use super::{marked, stock};
use crate::fixture::{Fixture, actor};

const KEPT: &str = "SELECT count(*) FROM pg_tables WHERE tablename ~ '^replaced_\\d'";

#[tokio::test]
async fn random_loads_are_undone_newest_first_to_just_what_was_there() {
    let (fixture, mut random) = (Fixture::new().await, fastrand::Rng::with_seed(7));
    let mut states = Vec::new();
    for step in 0..40 {
        if !states.is_empty() && random.u8(..3) == 0 {
            let (load, before) = states.pop().unwrap();
            fixture.undo(load).await;
            match before {
                Some(before) => {
                    assert_eq!(fixture.dump("uploads.stock").await, before, "step {step}")
                }
                None => assert_eq!(
                    fixture.rows("SELECT count(*) FROM loaded_tables").await,
                    ["0"]
                ),
            }
            continue;
        }
        let mode = random
            .choice(["overwrite", "append", "update", "recreate"])
            .unwrap();
        let more = format!("c{}", random.u8(..3));
        let loader = stock(&format!(
            "mode: {mode}, columns: [{{heading: k, name: k, key: true}}, {{heading: {more}, name: \
             {more}, type: integer}}]"
        ));
        let rows: String = (0..5)
            .filter(|_| random.bool())
            .map(|key| format!("k{key},{step}\n"))
            .collect();
        let before = match states.is_empty() {
            true => None,
            false => Some(fixture.dump("uploads.stock").await),
        };
        let report = fixture
            .put(marked(
                &loader,
                ["x", "y"][step % 2],
                &format!("k,{more}\n{rows}"),
            ))
            .await;
        assert_eq!(
            fixture.rows("SELECT count(*) FROM uploads.stock").await,
            [report.tables[0].total.to_string()]
        );
        states.push((report.load.unwrap(), before));
    }
    let early = fixture
        .service
        .undo(&actor(), states[0].0, None)
        .await
        .unwrap_err();
    assert!(early.to_string().contains("undone newest first"), "{early}");
}

async fn three_loads(fixture: &Fixture) {
    for item in ["first", "secret", "third"] {
        fixture
            .put(marked(&stock(""), "x", &format!("Item\n{item}\n")))
            .await;
    }
}

#[tokio::test]
async fn a_purged_load_s_rows_never_come_back_but_those_that_it_replaced_do() {
    let fixture = Fixture::new().await;
    three_loads(&fixture).await;
    fixture.service.purge(&actor(), 2).await.unwrap();
    assert_eq!(
        fixture
            .rows(&format!(
                "SELECT item FROM uploads.stock; {KEPT}; SELECT count(*) FROM files"
            ))
            .await,
        ["third", "1", "2"]
    );
    fixture.undo(3).await;
    assert_eq!(
        fixture
            .rows(&format!("SELECT item FROM uploads.stock; {KEPT}"))
            .await,
        ["first", "0"]
    );
    assert!(fixture.service.undo(&actor(), 4, None).await.is_err());
    fixture.service.purge(&actor(), 1).await.unwrap();
    assert_eq!(
        fixture
            .rows("SELECT to_regclass('uploads.stock') IS NULL")
            .await,
        ["t"]
    );
}

#[tokio::test]
async fn retention_lets_go_of_replaced_rows_and_with_them_of_their_undo() {
    let fixture = Fixture::new().await;
    three_loads(&fixture).await;
    fixture
        .rows("UPDATE loads SET loaded_at = now() - interval '9 days' WHERE number < 3")
        .await;
    fixture
        .service
        .set_retention(
            &actor(),
            Retention {
                file_days: None,
                history_days: Some(5),
            },
        )
        .await
        .unwrap();
    assert_eq!(fixture.rows(KEPT).await, ["1"]);
    fixture.undo(3).await;
    assert!(
        fixture
            .service
            .undo(&actor(), 2, None)
            .await
            .unwrap_err()
            .to_string()
            .contains("retention")
    );
    assert_eq!(
        fixture.rows("SELECT item FROM uploads.stock").await,
        ["secret"]
    );
}
