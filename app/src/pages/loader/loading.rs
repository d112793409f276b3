//! Load: when it can be pressed, what it asks first, and what it does.

use engine::catalog::{Comparison, Progress};
use engine::notes::NoteCode;
use engine::report::Report;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::editor::Editor;
use super::preview::note;
use crate::calls::loads::{Loaded, Upload};
use crate::calls::{self, Failure};
use crate::parts::{Address, Dialog};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Activity {
    #[default]
    None,
    Saving,
    Loading {
        ticket: String,
        progress: Progress,
    },
    Loaded(Box<Report>),
    /// With what it waits for.
    Held(String),
    Failed(String),
}

impl Activity {
    pub fn is_running(&self) -> bool {
        matches!(self, Self::Saving | Self::Loading { .. })
    }
}

impl Editor {
    /// Why Load cannot be pressed, while it cannot.
    pub fn hindrance(self) -> Option<&'static str> {
        if self.is_served.get() {
            return match self.compared() {
                _ if self.activity.read().is_running() => Some("Wait for this to end"),
                _ if self.desk.tray.read().is_empty() => Some("Drop a file first"),
                None => Some("The preview is catching up"),
                Some(own) => (!own.report.problems.is_empty()).then_some("Mend the problems first"),
            };
        }
        let preview = self.preview.last.read();
        match preview.as_ref() {
            _ if self.activity.read().is_running() => Some("Wait for this to end"),
            None => Some("Drop a file first"),
            _ if self.preview.is_stale.get() || self.reshaping.get() > 0 => {
                Some("The preview is catching up")
            }
            Some(own) if !own.report.problems.is_empty() => Some("Mend the problems first"),
            Some(_) if self.desk.hash().is_none() => Some("The file is not on the server yet"),
            Some(_) => self
                .compared()
                .is_none()
                .then_some("The file is being compared with what is stored"),
        }
    }

    /// What the server says of the file and the settings as they stand.
    fn compared(self) -> Option<Comparison> {
        if self.is_served.get() {
            let preview = self
                .tables
                .last
                .get()?
                .ok()
                .filter(|_| !self.tables.is_stale.get())?;
            return Some(Comparison {
                report: preview.report,
                records: Vec::new(),
                digest: preview.digest,
            });
        }
        self.comparison
            .last
            .get()?
            .ok()
            .filter(|_| !self.comparison.is_stale.get())
    }

    /// The files and the settings as they stand, once the files are on the server.
    pub fn upload(self, digest: String) -> Option<Upload> {
        let one = || Some(vec![(self.desk.hash()?, self.desk.file()?.name)]);
        let mut others = self.desk.sent().or_else(one)?;
        let (draft, file_name) = others.remove(0);
        let (definition, basis) = (self.definition.get(), self.basis());
        let load_id = Some(self.load_id.get())
            .filter(|own| definition.table.is_some() && !own.trim().is_empty());
        Some(Upload {
            draft,
            file_name,
            definition,
            basis,
            digest,
            ticket: String::new(),
            others,
            load_id,
        })
    }

    fn load(self, digest: String, address: Address) {
        let Some(upload) = self.upload(digest) else {
            return;
        };
        let ticket = format!("{}{}", js_sys::Date::now(), js_sys::Math::random());
        let upload = Upload {
            ticket: ticket.clone(),
            ..upload
        };
        let show = move |progress| {
            let ticket = ticket.clone();
            self.activity
                .try_set(Activity::Loading { ticket, progress });
        };
        show(Progress::default());
        // The load goes on if the user moves to another page.
        spawn_local(async move {
            let loaded = calls::loads::load(upload.clone(), show).await;
            self.spawn(async move { self.after_load(upload, loaded, address) });
        });
    }

    fn after_load(self, upload: Upload, loaded: Result<Loaded, Failure>, address: Address) {
        let activity = match loaded {
            Ok((report, Some(version))) => {
                self.settle(upload.definition, version);
                Activity::Loaded(report.into())
            }
            Ok((report, None)) if report.held.is_some() => {
                let wait = report
                    .checks()
                    .find(|own| own.code == NoteCode::FileAwaited);
                Activity::Held(
                    wait.map_or("The load waits for a second person to approve it.", |own| {
                        &own.message
                    })
                    .to_owned(),
                )
            }
            Ok((report, None)) => {
                let problems: Vec<_> = report.problems.into_iter().map(|own| own.message).collect();
                Activity::Failed(format!("Nothing was saved. {}", problems.join(" ")))
            }
            Err(failure) => {
                if matches!(failure, Failure::Outdated(_)) {
                    address.replace(address.with(&[("tab", "changes")]));
                }
                self.conflict
                    .set(matches!(failure, Failure::Conflict(_)).then(String::new));
                Activity::Failed(failure.to_string())
            }
        };
        // Its rows would be added a second time.
        if self.is_served.get() && !matches!(activity, Activity::Failed(_)) {
            self.desk.clear();
            self.load_id.set(String::new());
        }
        self.activity.set(activity);
        self.loads.update(|count| *count += 1);
    }
}

/// Load, which first asks about whatever the checks found.
#[component]
pub fn LoadButton() -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let asked = RwSignal::new(None::<Comparison>);
    let press = move |_| match editor.compared() {
        // A batch that lacks a file is only sent to wait for it.
        Some(own)
            if own
                .report
                .checks()
                .all(|own| own.code == NoteCode::FileAwaited) =>
        {
            let waits = own.report.checks().next().is_some();
            editor.spawn(async move {
                // The file that it waits for needs a loader to come to.
                if waits && editor.saved.read().is_none() {
                    editor
                        .report_failure(editor.save(editor.definition.get(), String::new()).await);
                }
                editor.load(own.digest, address);
            });
        }
        compared => asked.set(compared),
    };
    let question = move |Comparison { report, digest, .. }| {
        // A new column does not call for the question, but may explain it.
        let unread = report
            .warnings
            .iter()
            .filter(|own| own.code == NoteCode::ColumnNotRead);
        let checks = (report.checks().chain(unread))
            .map(|own| note(editor, own.clone()))
            .collect_view();
        let confirm = move |_| {
            editor.load(digest.clone(), address);
            asked.set(None);
        };
        // The dialog goes once a link is followed, or an answer taken.
        let close_for_link = move |event: leptos::ev::MouseEvent| {
            if event_target::<web_sys::Element>(&event).matches("a, .answers button") == Ok(true) {
                request_animation_frame(move || _ = asked.try_set(None));
            }
        };
        view! {
            <Dialog title="Is this right?" on_close=move || asked.set(None)>
                <div class="group" on:click=close_for_link>
                    <ul class="notes">{checks}</ul>
                    <footer>
                        <button on:click=move |_| asked.set(None)>"Cancel"</button>
                        <a class="button" href=address.with(&[("tab", "changes")]) autofocus>
                            "See the changes"
                        </a>
                        <button class="primary" on:click=confirm>
                            "Yes, load it"
                        </button>
                    </footer>
                </div>
            </Dialog>
        }
    };
    view! {
        <button
            class="primary"
            disabled=move || editor.hindrance().is_some()
            title=move || editor.hindrance()
            on:click=press
        >
            "Load"
        </button>
        {move || asked.get().map(|own| untrack(|| question(own)))}
    }
    .into_any()
}
