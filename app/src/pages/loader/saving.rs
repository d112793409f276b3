//! Saving a version, and what happens when someone else has saved one meanwhile.

use engine::catalog::{Basis, LoaderVersion};
use engine::definition::{Definition, Difference};
use leptos::prelude::*;

use super::editor::Editor;
use crate::calls::{self, Failure};
use crate::parts::{Bound, Differences, FormDialog, Icon, Text, Time, follow, task};

impl Editor {
    /// Saves a definition as the next version. A conflict opens its own dialog.
    pub async fn save(self, definition: Definition, comment: String) -> Result<(), Failure> {
        match calls::loaders::save(
            definition.clone(),
            self.basis(),
            self.desk.hash(),
            comment.clone(),
        )
        .await
        {
            Err(Failure::Conflict(_)) => self.conflict.set(Some(comment)),
            saved => self.settle(definition, saved?),
        }
        Ok(())
    }

    /// Why the next file may not load with the settings on the screen.
    fn reason_not_to_save(self) -> Option<String> {
        if let Some(report) = self.report() {
            let first = report.problems.first()?;
            return Some(format!("The open file will not load. {}", first.message));
        }
        let (sample, planned) = (self.sample.get()?, self.planned.get());
        let is_untried = self
            .saved
            .get()
            .is_some_and(|own| own.0.layout != planned.layout);
        let untried = "The changed layout has not been tried on a file. Open the last one first.";
        match sample.problems(&planned).first() {
            _ if is_untried => Some(untried.to_owned()),
            first => Some(format!("A file like the last will not load. {}", first?)),
        }
    }

    /// How two definitions differ, with the series of the sets that they name.
    pub fn differences(self, before: &Definition, after: &Definition) -> Vec<Difference> {
        self.completed(before).differences(&self.completed(after))
    }
}

#[component]
pub fn SaveDialog(on_close: Callback<()>) -> impl IntoView {
    let editor: Editor = expect_context();
    let comment = RwSignal::new(String::new());
    let submit = task(async move || editor.save(editor.definition.get(), comment.get()).await);
    let differences = editor
        .saved
        .get()
        .map(|own| editor.differences(&own.0, &editor.definition.read()));
    let warning = editor.reason_not_to_save().map(|text| {
        view! { <p class="banner warning" role="alert">{Icon::Warning.view()} {text}</p> }
    });
    let button = if warning.is_some() {
        "Save it anyway"
    } else {
        "Save the version"
    };
    view! {
        <FormDialog title="Save a new version" button submit on_close>
            {warning}
            <Text label="Comment" value=Bound::of(comment) placeholder="Optional: why it changed" />
            {differences.map(|differences| view! { <Differences differences /> })}
        </FormDialog>
    }
    .into_any()
}

/// Shows what the other person changed, and saves both changes as the next version.
#[component]
pub fn Conflict(comment: String) -> impl IntoView {
    let editor: Editor = expect_context();
    let code = editor.definition.get_untracked().code;
    let latest = async |code| match calls::loaders::versions(code).await {
        Err(Failure::Missing(_)) => Some(Ok(None)),
        versions => Some(versions.map(|own| own.into_iter().next())),
    };
    let theirs = follow(move || Some(code.clone()), latest).last;
    let base = move || {
        editor
            .saved
            .get()
            .map_or_else(|| editor.definition.get(), |own| own.0)
    };
    let merged =
        move |theirs: &LoaderVersion| editor.definition.read().merged(&theirs.definition, &base());
    let comment = StoredValue::new(comment);
    let submit = task(async move || {
        let theirs = theirs.get().unwrap_or(Err(Failure::Unreachable))?;
        let definition = theirs
            .as_ref()
            .map_or_else(|| editor.definition.get(), merged);
        let basis = theirs.map_or(Basis::New, |own| Basis::Version(own.number));
        let version = calls::loaders::save(
            definition.clone(),
            basis,
            editor.desk.hash(),
            comment.get_value(),
        )
        .await?;
        editor.reset(definition, version);
        Ok(())
    });
    let account = move |theirs: LoaderVersion| {
        let changes = editor.differences(&base(), &theirs.definition);
        let mut clashes = editor.differences(&theirs.definition, &merged(&theirs));
        clashes.retain(|own| {
            changes
                .iter()
                .any(|other| (&other.section, &other.label) == (&own.section, &own.label))
        });
        let clashes = (!clashes.is_empty()).then(|| {
            view! {
                <p>
                    "You both changed these. Yours will count, and theirs stay in "
                    {format!("version {}:", theirs.number)}
                </p>
                <Differences differences=clashes />
            }
        });
        let comment = (!theirs.comment.is_empty()).then(|| format!(" “{}”", theirs.comment));
        view! {
            <p>
                {format!("The latest version is now v{}, by {}, ", theirs.number, theirs.author)}
                <Time at=theirs.saved_at />
                "."
                {comment}
            </p>
            <Differences differences=changes />
            {clashes}
        }
    };
    let is_deleted = move || matches!(theirs.get(), Some(Ok(None)));
    let button = move || {
        if is_deleted() {
            "Save it again"
        } else {
            "Save both changes"
        }
    };
    view! {
        <FormDialog
            title="Someone else changed this loader" button submit
            on_close=move || editor.conflict.set(None)
        >
            <p>"Nothing of yours is saved yet, and all of it is still on the screen."</p>
            {move || match theirs.get() {
                None => view! { <p class="quiet">"Fetching their change…"</p> }.into_any(),
                Some(Ok(Some(theirs))) => untrack(|| account(theirs)).into_any(),
                Some(Ok(None)) => view! { <p>"They deleted the loader."</p> }.into_any(),
                Some(Err(failure)) => view! { <p>{failure.to_string()}</p> }.into_any(),
            }}
        </FormDialog>
    }
    .into_any()
}
