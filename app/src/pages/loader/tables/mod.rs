//! The loader screen's two panes, for the loaders that the server previews.

mod columns;
mod graph;
mod inputs;
mod preview;
mod settings;
mod yaml;

use std::time::Duration;

use engine::catalog::FileHash;
use engine::definition::{Definition, TableSettings};
use engine::tables::{TablePreview, input_for};
use leptos::prelude::*;

pub use self::preview::Preview;
pub use self::settings::Settings;
use super::editor::Editor;
use super::loading::Activity;
use crate::calls;
use crate::me::may_edit;

/// How long typing must pause before the server reads the files again.
const PAUSE: Duration = Duration::from_millis(300);

/// Keeps the preview in step with the files and the settings.
pub fn follow_edits(editor: Editor) {
    let (desk, is_served) = (editor.desk, editor.is_served);
    Effect::new(move |_| {
        desk.takes_all.set_value(is_served.get());
        if is_served.get() && desk.file().is_some() {
            desk.move_to_tray();
        }
    });
    Effect::new(move |_| {
        if let Some(name) = desk.file().and_then(|own| editor.graph_to_take(&own)) {
            editor
                .definition
                .set(editor.definition.get_untracked().with_graph(name));
        }
    });
    let names = Memo::new(move |_| {
        desk.tray
            .read()
            .iter()
            .map(|own| own.name.clone())
            .collect::<Vec<_>>()
    });
    Effect::new(move |_| {
        if !names.read().is_empty() && !editor.activity.read_untracked().is_running() {
            editor.activity.set(Activity::None);
        }
    });
    let source = move || {
        editor.loads.track();
        editor.upload(String::new()).filter(|_| is_served.get())
    };
    editor.tables.follow(PAUSE, source, async move |upload| {
        let asked = upload.definition.clone();
        if asked.inputs.as_ref().is_some_and(Vec::is_empty)
            && may_edit()
            && editor.saved.read().is_none()
            && let Err(failure) = editor
                .draft_inputs(editor.desk.sent().unwrap_or_default())
                .await
        {
            return Some(Err(failure));
        }
        let preview = calls::tables::preview(upload).await;
        if let Ok(preview) = &preview {
            editor.take_columns(&asked, preview);
        }
        Some(preview)
    });
}

impl Editor {
    /// The preview, once there is one.
    fn table_preview(self) -> Option<TablePreview> {
        self.tables.last.get()?.ok()
    }

    /// Until a loader has saved columns, they follow the file's headings.
    fn take_columns(self, asked: &Definition, preview: &TablePreview) {
        let headings = |own: &TableSettings| {
            own.columns
                .iter()
                .map(|own| (own.heading.clone(), own.holds))
                .collect::<Vec<_>>()
        };
        let is_open = self
            .saved
            .get()
            .and_then(|own| own.0.table)
            .is_none_or(|own| own.columns.is_empty());
        let differs = |own: &TableSettings| {
            is_open && Some(headings(own)) != asked.table.as_ref().map(headings)
        };
        let taken = preview
            .proposal
            .clone()
            .filter(differs)
            .or(preview.settings.clone());
        if may_edit()
            && taken.is_some()
            && taken != asked.table
            && self.definition.read().table == asked.table
        {
            self.definition.write().table = taken;
        }
    }

    /// Adds inputs that read dropped files, where no other does.
    async fn draft_inputs(self, files: Vec<(FileHash, String)>) -> Result<(), calls::Failure> {
        let mut drafts = Vec::new();
        for (sample, name) in files {
            if input_for(&drafts, &name).is_err() {
                drafts.push(calls::tables::draft_input(sample, name).await?);
            }
        }
        self.bound()
            .update(|own| own.inputs.get_or_insert_default().extend(drafts));
        Ok(())
    }
}
