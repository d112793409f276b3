//! The loader as the text that the commands take.

use engine::definition::{Definition, Needs, Shared};
use leptos::prelude::*;

use super::editor::Editor;
use crate::calls::Failure;
use crate::calls::loaders::{from_yaml, to_yaml};
use crate::parts::{Alert, FormDialog, YamlArea, follow, spawn_while, task};

#[component]
pub fn Yaml(on_close: Callback<()>) -> impl IntoView {
    let editor: Editor = expect_context();
    let (text, failure) = (RwSignal::new(String::new()), RwSignal::new(None));
    spawn_while(text, async move {
        match to_yaml(editor.definition.get()).await {
            Ok(yaml) => text.set(yaml),
            Err(own) => failure.set(Some(own.to_string())),
        }
    });
    let submit = task(async move || {
        let typed = from_yaml(text.get()).await?;
        let is_saved = |item: &Shared| editor.shared.read().iter().any(|own| own.item == *item);
        if let Some(item) = typed
            .needs
            .clone()
            .into_items()
            .iter()
            .find(|own| !is_saved(own))
        {
            return Err(Failure::Refused(format!(
                "The {} {} under needs is not saved here like that. Import the file on the \
                 Loaders page, or take needs out.",
                item.kind().noun(),
                item.key()
            )));
        }
        // A saved loader keeps its code, or this would be another loader.
        let code = editor
            .saved
            .get()
            .map_or(typed.code.clone(), |own| own.0.code);
        editor.remember();
        editor.edit(Definition {
            code,
            needs: Needs::default(),
            ..typed
        });
        Ok(())
    });
    let exported = follow(
        move || Some(editor.planned.get()),
        async |own| to_yaml(own).await.ok(),
    )
    .last;
    let link = move || {
        Some(format!(
            "data:text/yaml,{}",
            js_sys::encode_uri_component(&exported.get()?)
        ))
    };
    let file_name = format!(
        "{}.yaml",
        editor.definition.get().code.as_str().to_lowercase()
    );
    view! {
        <FormDialog title="The loader as YAML" button="Apply" submit on_close>
            <YamlArea text />
            <Alert message=failure />
            <p><a download=file_name href=link>"Export it, with its set and types"</a></p>
        </FormDialog>
    }
    .into_any()
}
