//! A refusal names its cause and place, and saves nothing: not the loader, and not the file.

use engine::definition::{Calculated, Definition};
use engine::notes::{Note, NoteCode};
use sheetloom_service::examples;

use crate::fixture::{Fixture, actor, loader, prices, request};

async fn problem(fixture: &Fixture, definition: &Definition, content: impl AsRef<[u8]>) -> Note {
    let request = request(definition, content);
    let mut report = fixture.send(&request).await.unwrap();
    assert_eq!(report.load, None);
    assert!(fixture.everything().await.is_empty());
    assert!(fixture.snapshot(&["files"]).await.is_empty());
    let preview = fixture
        .service
        .preview(&actor(), &request.file, definition)
        .await;
    assert_eq!(preview.unwrap().report, report);
    report.problems.remove(0)
}

/// A workbook with a password is a compound file that has a stream named `EncryptedPackage`.
fn protected_workbook() -> Vec<u8> {
    const END: [u8; 4] = (-2_i32).to_le_bytes();
    let mut file = vec![0; 4 * 512];
    let mut put = |at: usize, bytes: &[u8]| file[at..at + bytes.len()].copy_from_slice(bytes);
    // The header: sectors of 512 bytes, with their table in the first and the directory next.
    put(0, &[0xD0, 0xCF, 0x11, 0xE0, 0xA1, 0xB1, 0x1A, 0xE1]);
    put(24, &[0x3E, 0, 3, 0, 0xFE, 0xFF, 9, 0, 6, 0]);
    put(44, &[1, 0, 0, 0, 1, 0, 0, 0]);
    put(56, &4096_u32.to_le_bytes());
    put(60, &END);
    put(68, &END);
    put(80, &[0xFF; 432 + 512]);
    put(512, &[(-3_i32).to_le_bytes(), END, END].concat());
    for (at, name, kind) in [(1024, "Root Entry\0", 5), (1152, "EncryptedPackage\0", 2)] {
        let name: Vec<_> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        put(at, &name);
        put(at + 64, &[u8::try_from(name.len()).unwrap(), 0, kind, 1]);
        put(at + 68, &[0xFF; 12]);
        put(at + 116, &[2]);
    }
    put(1024 + 76, &1_u32.to_le_bytes());
    file
}

#[tokio::test]
async fn files_that_cannot_be_read() {
    let fixture = Fixture::new().await;
    let workbook = examples::workbook("orchard-prices.xlsx").unwrap();
    for (content, cause) in [
        (&b""[..], "empty"),
        (&workbook[..workbook.len() / 2], "cut off"),
        (&protected_workbook(), "password"),
        (b"%PDF-1.7\n", "PDF"),
        (b"Fruit,Date,Price\n\"Apple,2024-01-01,1", "never closed"),
    ] {
        let problem = problem(&fixture, &loader(), content).await;
        assert_eq!(problem.code, NoteCode::UnreadableFile);
        assert!(problem.message.contains(cause), "{problem:?}");
    }
}

#[tokio::test]
async fn files_that_do_not_fit_their_loader() {
    let fixture = Fixture::new().await;
    let other_sheets = examples::workbook("orchard-prices.xlsx").unwrap();
    let renamed = "Fruit,Date,Cost\nApple,2024-01-01,1\n".to_owned();
    let event_twice = prices(&["Apple,2024-01-01,1", "Apple,2024-01-01,2"]);
    let record_twice = prices(&["A/B,2024-01-01,1", "A&B,2024-01-02,2"]);
    let no_values = prices(&["Apple,2024-01-01,"]);
    for (content, code, named) in [
        (other_sheets, NoteCode::MissingSheet, "Sheet1"),
        (renamed.into(), NoteCode::MissingColumn, "Price"),
        (event_twice.into(), NoteCode::EventIdTwice, "C2 and C3"),
        (record_twice.into(), NoteCode::RecordIdTwice, "A3"),
        (no_values.into(), NoteCode::NothingToLoad, "no dated values"),
    ] {
        let problem = problem(&fixture, &loader(), content).await;
        assert_eq!(problem.code, code);
        assert!(problem.message.contains(named), "{problem:?}");
    }
}

#[tokio::test]
async fn a_wrong_expression() {
    let fixture = Fixture::new().await;
    let mut definition = loader();
    definition.events.calculated.push(Calculated {
        field: "twice".to_owned(),
        expression: "prise * 2".to_owned(),
    });
    let problem = problem(&fixture, &definition, prices(&["Apple,2024-01-01,1"])).await;
    assert_eq!(problem.code, NoteCode::WrongSetting);
    assert!(problem.message.contains("twice"), "{problem:?}");
    assert!(problem.message.contains("prise"), "{problem:?}");
}
