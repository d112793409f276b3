//! Files that are sent ahead, and kept once they are loaded.

use bytes::Bytes;
use engine::catalog::{Basis, FileHash};
use engine::definition::{Code, Definition};
use engine::read::Workbook;
use futures::TryStreamExt;
use sheetloom_service::{Error, File, SaveRequest, examples};

use crate::fixture::{Fixture, actor, loader, prices, request};

const AGE_FILES: &str = "UPDATE files SET touched_at = now() - interval '25 hours'";

async fn draft(fixture: &Fixture, content: String) -> FileHash {
    fixture
        .service
        .keep_draft(&actor(), &File::Content(content.into()))
        .await
        .unwrap()
}

#[tokio::test]
async fn each_example_is_detected_loaded_and_kept_byte_for_byte() {
    let fixture = Fixture::new().await;
    for (name, records) in [("orchard-prices.xlsx", 6), ("ferry-passengers.xlsx", 8)] {
        let content = Bytes::from(examples::workbook(name).unwrap());
        let workbook = Workbook::open(content.clone()).unwrap();
        let blank = Definition::new(Code::suggest(name), name);
        let found = engine::detect::detect(&workbook, &blank, None).unwrap();
        let report = fixture.load(&found.definition, &content).await;
        assert_eq!((report.records, report.events), (records, records * 54));
        let parts = fixture
            .service
            .kept_file(&actor(), report.load.unwrap())
            .await
            .unwrap()
            .1;
        assert_eq!(
            parts.try_collect::<Vec<_>>().await.unwrap().concat(),
            content
        );
    }
}

#[tokio::test]
async fn a_draft_expires_after_a_day_unless_it_was_loaded() {
    let fixture = Fixture::new().await;
    let loaded = draft(&fixture, prices(&["Apple,2024-01-01,1"])).await;
    let dropped = draft(&fixture, prices(&["Pear,2024-01-01,1"])).await;
    let mut request = request(&loader(), "");
    request.file = File::Draft(loaded.clone());
    assert_eq!(fixture.send(&request).await.unwrap().events, 1);
    request.file = File::Draft(dropped);
    let preview = fixture
        .service
        .preview(&actor(), &request.file, &loader())
        .await;
    assert_eq!(preview.unwrap().report.events, 1);

    fixture.rows(AGE_FILES).await;
    fixture.service.expire_drafts().await.unwrap();
    assert_eq!(fixture.rows("SELECT hash FROM files").await, [loaded.0]);
    let late = fixture.send(&request).await;
    assert!(matches!(late, Err(Error::DraftExpired)), "{late:?}");
}

#[tokio::test]
async fn a_load_clears_old_drafts_since_no_server_may_ever_run() {
    let fixture = Fixture::new().await;
    let old = draft(&fixture, prices(&["Pear,2024-01-01,1"])).await;
    fixture.rows(AGE_FILES).await;
    fixture
        .load(&loader(), prices(&["Apple,2024-01-01,1"]))
        .await;
    assert!(
        !fixture
            .rows("SELECT hash FROM files")
            .await
            .contains(&old.0)
    );
}

#[tokio::test]
async fn a_loader_keeps_a_sample_of_its_last_file() {
    let fixture = Fixture::new().await;
    let (service, actor, definition) = (&fixture.service, actor(), loader());
    let save = async |draft| {
        let request = SaveRequest {
            draft,
            ..SaveRequest::new(definition.clone(), Basis::Any)
        };
        service.save_loader(&actor, &request).await
    };
    let sample = async || {
        service
            .loader(&actor, &definition.code)
            .await
            .unwrap()
            .sample
    };
    save(Some(FileHash("expired".to_owned()))).await.unwrap();
    assert_eq!(sample().await, None);
    let hash = draft(&fixture, prices(&["Quince,2024-01-01,1"])).await;
    save(Some(hash)).await.unwrap();
    save(None).await.unwrap();
    assert!(format!("{:?}", sample().await).contains("Quince"));
    fixture
        .load(&definition, prices(&["Medlar,2024-01-01,1"]))
        .await;
    assert!(format!("{:?}", sample().await).contains("Medlar"));
}

#[tokio::test]
async fn a_preview_saves_nothing() {
    let fixture = Fixture::new().await;
    let file = request(&loader(), prices(&["Apple,2024-01-01,1"])).file;
    let preview = fixture.service.preview(&actor(), &file, &loader()).await;
    assert_eq!(preview.unwrap().report.load, None);
    assert!(fixture.everything().await.is_empty());
    assert!(fixture.snapshot(&["files"]).await.is_empty());
}
