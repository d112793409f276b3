//! Zip archives, and xlsx that is written by hand where no library would write it so.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;

pub fn zip<Name: AsRef<str>>(parts: impl IntoIterator<Item = (Name, Vec<u8>)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in parts {
        archive.start_file(name.as_ref(), options).unwrap();
        archive.write_all(&content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The parts of an archive. `None` if the file is no archive.
pub fn unzip(file: &[u8]) -> Option<Vec<(String, Vec<u8>)>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).ok()?;
    let part = |index| {
        let (mut part, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut content).unwrap();
        (part.name().unwrap().to_string(), content)
    };
    let count = zip::ZipArchive::new(Cursor::new(file)).ok()?.len();
    Some((0..count).map(part).collect())
}

/// An archive with one of its parts edited.
pub fn with_part(file: &[u8], name: &str, edit: impl Fn(&str) -> String) -> Vec<u8> {
    let mut parts = unzip(file).unwrap();
    let (_, content) = parts.iter_mut().find(|part| part.0 == name).unwrap();
    let edited = edit(str::from_utf8(content).unwrap()).into_bytes();
    assert_ne!(edited, *content, "the edit of {name} changed nothing");
    *content = edited;
    zip(parts)
}

/// A workbook with this XML in its one sheet and in its shared texts. Style 1 is a date.
pub fn raw_xlsx(sheet: &str, shared_texts: &str) -> Vec<u8> {
    let file = super::xlsx("Text | @2024");
    let root = |name: &str, content: &str| {
        let space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
        format!(r#"<{name} xmlns="{space}">{content}</{name}>"#)
    };
    let file = with_part(&file, "xl/sharedStrings.xml", |_| root("sst", shared_texts));
    with_part(&file, "xl/worksheets/sheet1.xml", |_| {
        root("worksheet", sheet)
    })
}
