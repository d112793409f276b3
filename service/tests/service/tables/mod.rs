//! Loads into SQL tables.

mod guarding;
mod modes;
mod reading;
mod sources;
mod undoing;

use engine::catalog::Basis;
use engine::definition::Definition;
use engine::notes::NoteCode;
use engine::report::Report;
use sheetloom_service::{Consent, File, LoadRequest, Sent};

use crate::fixture::{Fixture, actor};

pub fn yaml(text: &str) -> Definition {
    Definition::from_yaml(text.as_bytes()).unwrap()
}

/// The loader of `uploads.stock`, with these settings on one line.
pub fn stock(settings: &str) -> Definition {
    yaml(&format!("code: STOCK\ntable: {{name: stock, {settings}}}"))
}

/// An unattended request for files, each as its name and content.
pub fn batch(definition: &Definition, files: &[(&str, &str)]) -> LoadRequest {
    let sent =
        |own: &(&str, &str)| Sent::new(File::Content(own.1.to_owned().into()), own.0.to_owned());
    let first = sent(&files[0]);
    let mut request = LoadRequest::new(first.file, first.name, definition.clone(), Basis::Any);
    request.batch.others = files[1..].iter().map(sent).collect();
    request
}

pub fn marked(definition: &Definition, load_id: &str, content: &str) -> LoadRequest {
    let mut request = batch(definition, &[("stock.csv", content)]);
    request.batch.load_id = Some(load_id.to_owned());
    request
}

pub fn checks(report: &Report) -> Vec<NoteCode> {
    report.checks().map(|own| own.code).collect()
}

impl Fixture {
    /// Loads as the page does, and checks that the preview said just what the load then did.
    pub async fn put(&self, request: LoadRequest) -> Report {
        let preview = self
            .service
            .preview_tables(&actor(), &request)
            .await
            .unwrap();
        let report = self
            .send(&LoadRequest {
                consent: Consent::Seen(preview.digest),
                ..request
            })
            .await
            .unwrap();
        assert_eq!(report.problems, []);
        let unnumbered = report.tables.iter().map(|own| engine::tables::TableChange {
            load: None,
            ..own.clone()
        });
        assert_eq!(unnumbered.collect::<Vec<_>>(), preview.report.tables);
        report
    }

    /// A table's columns with their types, and then all its rows.
    pub async fn dump(&self, table: &str) -> Vec<String> {
        let columns = format!(
            "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = \
             '{table}'::regclass AND attnum > 0 AND attname !~ '^[_.]' ORDER BY attnum"
        );
        self.rows(&format!(
            "{columns}; SELECT to_jsonb(own)::text FROM {table} AS own ORDER BY 1"
        ))
        .await
    }
}
