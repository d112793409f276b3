//! The secrets that a source names. Their values go to the server, and never come back.

use engine::definition::{Fetch, SecretUse};
use leptos::prelude::*;

use super::variables::name_field;
use crate::calls;
use crate::pages::loader::editor::Editor;
use crate::parts::{
    Bound, Credential, FormDialog, RemoveButton, Text, follow, listed, opener, part, task,
};

#[component]
pub fn Secrets(source: Bound<Fetch>) -> impl IntoView {
    let (editor, changed): (Editor, _) = (expect_context(), Trigger::new());
    let asked = move || {
        changed.track();
        Some(())
    };
    let (known, secrets) = (
        follow(asked, async |()| calls::runs::secrets().await.ok()).last,
        part!(source.secrets),
    );
    let card = move |at: usize, secret: Bound<SecretUse>| {
        let record = Memo::new(move |_| secret.get().record(&editor.definition.read().code));
        let hosts = Memo::new(move |_| {
            Some(
                known
                    .get()?
                    .into_iter()
                    .find(|own| own.record == record.get())?
                    .hosts,
            )
        });
        let state = move || {
            hosts.get().map_or("It has no value.".to_owned(), |own| {
                format!("It is set, for {}.", own.join(", "))
            })
        };
        let set = move |on_close| {
            let url = source.get().url;
            let host = url.split('/').take(3).collect::<Vec<_>>().join("/");
            let hosts = hosts
                .get()
                .unwrap_or_else(|| Vec::from_iter(host.split('?').next().map(str::to_owned)));
            value_dialog(record.get(), hosts, changed, on_close)
        };
        view! {
            <div class="card group">
                <div class="line named">
                    {name_field("Secret", source, part!(secret.name))}
                    <Text
                        label="Its record"
                        value=part!(secret.record)
                        placeholder=move || record.get()
                        list="secret-records"
                    /> <RemoveButton what="the secret" on_press=move || secrets.remove(at) />
                </div>
                <div class="secret-state">
                    <span class="hint">{state}</span>
                    {opener("", "Set the value", set)}
                </div>
            </div>
        }
    };
    view! {
        {secrets.each(card)}
        <datalist id="secret-records">
            {move || {
                known
                    .get()
                    .into_iter()
                    .flatten()
                    .map(|own| view! { <option value=own.record /> })
                    .collect_view()
            }}
        </datalist>
        <p class="hint">
            "Each has a name, to use in braces, and a record that keeps its value. "
            "Loaders that name one record share it."
        </p>
        <div>
            <button on:click=move |_| secrets.add()>"Add a secret"</button>
        </div>
    }
    .into_any()
}

fn value_dialog(
    record: String,
    hosts: Vec<String>,
    changed: Trigger,
    on_close: Callback<()>,
) -> AnyView {
    let (value, hosts, title) = (
        RwSignal::new(String::new()),
        RwSignal::new(hosts),
        format!("The secret {record}"),
    );
    let submit = task(async move || {
        calls::runs::set_secret(record.clone(), value.get(), hosts.get()).await?;
        changed.notify();
        Ok(())
    });
    view! {
        <FormDialog title button="Set it" submit on_close>
            <Credential label="Value" purpose="new-password" value />
            <Text
                label="Hosts that it may be sent to"
                value=listed(Bound::of(hosts))
                placeholder="api.example.org"
            />
            <p class="hint">"It is never shown again. To change its hosts, set it again."</p>
        </FormDialog>
    }
    .into_any()
}
