use bytes::Bytes;
use engine::catalog::FileHash;
use sheetloom_store::{Location, Store, files};

use crate::database::Database;

async fn open(database: &Database) -> Store {
    let location = Location::Url(database.url.clone());
    Store::open(&location).await.unwrap()
}

async fn keep(store: &Store, content: &Bytes) -> FileHash {
    let ((hash, size), transaction) = (
        files::hash(&content[..]).unwrap(),
        store.begin().await.unwrap(),
    );
    if files::keep(&transaction, &hash, size, "sender")
        .await
        .unwrap()
    {
        for (position, chunk) in (0..).zip(files::chunks(&content[..])) {
            files::put(&transaction, &hash, position, chunk.unwrap())
                .await
                .unwrap();
        }
    }
    transaction.commit().await.unwrap();
    hash
}

#[tokio::test]
async fn files_come_back_byte_for_byte_on_either_side_of_a_chunk() {
    let database = Database::new().await;
    let store = open(&database).await;
    for size in [0, 1, 1 << 20, (1 << 20) + 1, 5 << 19] {
        let content: Bytes = (0..=250).cycle().take(size).collect();
        let hash = keep(&store, &content).await;
        let mut kept = Vec::new();
        while Some(kept.len() as u64) < files::size(store.connection(), &hash).await.unwrap() {
            kept.extend(
                files::part(store.connection(), &hash, kept.len() as u64)
                    .await
                    .unwrap(),
            );
        }
        assert!(kept == content, "a file of {size} bytes");
    }
}

#[tokio::test]
async fn a_file_kept_twice_is_stored_once_and_its_day_starts_again() {
    let database = Database::new().await;
    let store = open(&database).await;
    let (renewed, forgotten) = (Bytes::from("renewed"), Bytes::from("forgotten"));
    keep(&store, &renewed).await;
    keep(&store, &forgotten).await;
    let age = "UPDATE sheetloom.files SET touched_at = now() - interval '25 hours'";
    database.run(age).await;
    let hash = keep(&store, &renewed).await;
    files::expire_drafts(store.connection()).await.unwrap();
    let chunks = database.run("SELECT file FROM sheetloom.file_chunks").await;
    assert_eq!(chunks, [hash.0]);
}
