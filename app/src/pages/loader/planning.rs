//! Keeps the preview in step with the file and the settings.

use std::time::Duration;

use engine::definition::{Definition, Layout};
use engine::preview::{Edit, Preview, Request, Worked};
use leptos::prelude::*;

use super::editor::{Editor, is_blank};
use super::loading::Activity;
use crate::calls;
use crate::desk::OpenFile;
use crate::desk::worker::{self, Answer};
use crate::me::may_edit;
use crate::parts::Address;

/// How long typing must pause before the server is asked what the file changes.
const PAUSE: Duration = Duration::from_millis(250);

pub fn follow_edits(editor: Editor, address: Address) {
    // The drop that was last worked out, and the layout that came of it.
    let detected = StoredValue::new(None::<(u32, Layout)>);
    // The drop and the count of loads that the worker last got the stored records for.
    let informed = StoredValue::new(None);
    let source = move || {
        editor.loads.track();
        // A memo that is only tracked is worked out later, and would ask for each plan twice.
        editor.planned.with(|_| ());
        editor
            .desk
            .file()
            .filter(|file| !editor.is_served.get() && editor.graph_to_take(file).is_none())
            .map(|file| file.turn)
    };
    editor
        .preview
        .follow(Duration::ZERO, source, async move |turn| {
            let (last_turn, last_layout) = detected.get_value().unzip();
            let layout = editor.definition.get().layout;
            // Another file also replaces a layout that nobody has changed or saved.
            let is_saved = editor.saved.get().is_some_and(|own| own.0.layout == layout);
            let is_open = is_blank(&layout) || Some(layout) == last_layout && !is_saved;
            if is_open && may_edit() && last_turn != Some(turn) {
                editor.detect().await;
                detected.set_value(Some((turn, editor.definition.get().layout)));
            }
            let state = Some((turn, editor.loads.get()));
            if informed.get_value() != state && editor.inform().await.is_some() {
                informed.set_value(state);
            }
            let planned = editor.plan().await;
            let is_current = editor.desk.file().is_some_and(|file| file.turn == turn);
            if let Some(problem) = planned.as_ref().err().filter(|_| is_current) {
                editor.desk.refuse(problem.message.clone());
            }
            planned.ok()
        });
    let source = move || {
        editor.loads.track();
        editor.shared.track();
        let is_loadable = editor.previewed(|preview| preview.report.problems.is_empty());
        let draft = editor.desk.hash().filter(|_| is_loadable)?;
        Some((draft, editor.definition.get()))
    };
    let record = Memo::new(move |_| address.get("record"));
    let has_series = move || !editor.planned.read().series_definitions().is_empty();
    // Rates may have been chosen in another window.
    let returns = Trigger::new();
    let of_series = move || {
        returns.track();
        Some((source().filter(|_| has_series())?, record.get()))
    };
    editor
        .series
        .follow(PAUSE, of_series, async |((draft, definition), record)| {
            Some(calls::data::preview_series(draft, definition, record).await)
        });
    editor
        .comparison
        .follow(PAUSE, source, async |(draft, definition)| {
            Some(calls::loads::compare(draft, definition).await)
        });
    Effect::new(move |_| {
        let listener = window_event_listener(leptos::ev::focus, move |_| {
            returns.notify();
            editor.spawn(editor.refresh_shared());
        });
        on_cleanup(move || listener.remove());
    });
    Effect::new(move |_| {
        editor.desk.state.track();
        editor.readings.set(Ok(Vec::new()));
        editor.shown_cell.set(None);
        if !editor.activity.read_untracked().is_running() && !editor.is_served.get_untracked() {
            editor.activity.set(Activity::None);
        }
    });
}

impl Editor {
    /// The graph of an excel-path workbook, where the loader has no kind of its own yet.
    pub fn graph_to_take(self, file: &OpenFile) -> Option<String> {
        let own = self.definition.read();
        file.opened
            .graph
            .clone()
            .filter(|_| may_edit() && own.makes_series() && is_blank(&own.layout))
    }

    /// Works the layout out from the file.
    pub async fn detect(self) {
        match worker::ask::<Worked>(&Request::Detect(self.planned.get())).await {
            Ok(worked) => {
                self.readings.set(Ok(worked.other_readings));
                self.adopt(worked.definition);
            }
            Err(problem) => self.readings.set(Err(problem)),
        }
    }

    /// Changes the layout by what stands in the file.
    pub fn reshape(self, edit: Edit) {
        self.lay_out(async move |layout| worker::ask(&Request::Edit(layout, edit.clone())).await);
    }

    /// Takes another layout, with what it leaves open settled by the file. It can be undone.
    pub fn lay_out(self, change: impl AsyncFn(Layout) -> Answer<Layout> + 'static) {
        let complete = async move || loop {
            let before = self.definition.get();
            let layout = change(before.layout.clone()).await?;
            let request = Request::Complete(Definition {
                layout,
                ..before.clone()
            });
            let completed = worker::ask(&request).await;
            // Another change may have come first, and this one is then made on top of it.
            if self.definition.read().layout == before.layout {
                return completed;
            }
        };
        *self.reshaping.write() += 1;
        self.spawn(async move {
            match complete().await {
                Ok(completed) => {
                    self.remember();
                    self.adopt(completed);
                }
                Err(problem) => self.desk.refuse(problem.message),
            }
            *self.reshaping.write() -= 1;
        });
    }

    /// Goes back to the layout before, and leaves what has been typed elsewhere since.
    pub fn undo(self) {
        let earlier = self.earlier.write().pop();
        earlier.into_iter().for_each(|own| self.adopt(own));
    }

    /// Notes the loader as it stands, for Undo to come back to.
    pub fn remember(self) {
        self.earlier.write().push(self.definition.get_untracked());
        self.is_edited.set(true);
    }

    /// Takes the layout of a worked-out loader, and its ids unless the user has their own.
    fn adopt(self, mut worked: Definition) {
        self.definition.update(|own| {
            worked.set_code(own.code.clone());
            own.layout = worked.layout;
            if self.proposes_ids.get_value() {
                worked.records.properties = std::mem::take(&mut own.records.properties);
                worked.records.kind = std::mem::take(&mut own.records.kind);
                (own.records, own.events.list) = (worked.records, worked.events.list);
            }
        });
    }

    /// Tells the worker the records that are stored, by which it recognises a file's.
    async fn inform(self) -> Option<()> {
        let known = calls::loaders::known_records(self.saved.get()?.0.code)
            .await
            .ok()?;
        worker::ask(&Request::Know(known)).await.ok()
    }

    async fn plan(self) -> Answer<Preview> {
        let mut definition = self.planned.get();
        let request = Request::Plan {
            definition: definition.clone(),
            propose_ids: self.proposes_ids.get_value(),
        };
        let preview: Preview = worker::ask(&request).await?;
        if preview.sample.is_some() {
            self.sample.set(preview.sample.clone());
        }
        if let Some(proposal) = preview.proposal.clone()
            && self.definition.read().layout == definition.layout
        {
            (definition.records, definition.events.list) = proposal;
            self.adopt(definition);
        }
        Ok(preview)
    }
}
