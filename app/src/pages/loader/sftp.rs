//! Who may send a loader files by SFTP.

use engine::tables::SftpUser;
use leptos::prelude::*;

use super::editor::Editor;
use crate::calls::tables::{SftpSite, delete_sftp_user, save_sftp_user, sftp_users};
use crate::parts::{
    Alert, Bound, Copyable, Dialog, RemoveButton, Text, Time, follow, spawn_while, submission, task,
};

#[component]
pub fn Sftp(on_close: Callback<()>) -> impl IntoView {
    let editor: Editor = expect_context();
    let (code, changed) = (
        move || editor.definition.get_untracked().code,
        Trigger::new(),
    );
    let source = move || {
        changed.track();
        Some(code())
    };
    let found = follow(source, async |code| Some(sftp_users(code).await)).last;
    let (name, keys, password) = (
        RwSignal::new(String::new()),
        RwSignal::new(String::new()),
        RwSignal::new(None),
    );
    let is_known = move || {
        found
            .get()
            .and_then(Result::ok)
            .is_some_and(|own| own.1.iter().any(|own| own.name == name.read().trim()))
    };
    let submit = task(async move || {
        let made = save_sftp_user(code(), name.get(), keys.get()).await?;
        password.set(made.map(|own| (name.get(), own)));
        name.set(String::new());
        keys.set(String::new());
        changed.notify();
        Ok(())
    });
    let (is_busy, failure, run) = submission(submit, Callback::new(|()| ()));
    let delete = Callback::new(move |name: String| {
        let question = format!("Delete {name}? Its files can then no longer be sent.");
        if window().confirm_with_message(&question) == Ok(true) {
            spawn_while(failure, async move {
                let deleted = delete_sftp_user(code(), name).await;
                failure.set(deleted.err().map(|own| own.to_string()));
                changed.notify();
            });
        }
    });
    let known = move || {
        let (site, users) = found.get()?.ok()?;
        Some(view! { {address(site)} <Users users delete /> })
    };
    let made = move || {
        let (name, text): (String, String) = password.get()?;
        let hint = format!("This is for {name}. Copy it now: it is not shown again.");
        Some(view! { <Copyable label="Password" text /> <p class="hint">{hint}</p> })
    };
    let action = move || match is_known() {
        true => "Replace the user's keys or password",
        false => "Add the user",
    };
    view! {
        <Dialog title="Files by SFTP" on_close>
            <Alert message=Signal::derive(move || Some(found.get()?.err()?.to_string())) />
            {known}
            {made}
            <form on:submit=run>
                <Text label="User" value=Bound::of(name) placeholder="payroll" />
                <label class="field">
                    <span>
                        "Public keys, one on each line. With none, the user gets a password."
                    </span>
                    <textarea
                        class="keys"
                        spellcheck="false"
                        placeholder="ssh-ed25519 AAAA…"
                        prop:value=keys
                        on:input:target=move |event| keys.set(event.target().value())
                    />
                </label>
                <Alert message=failure />
                <footer>
                    <button type="button" on:click=move |_| on_close.run(())>
                        "Close"
                    </button>
                    <button class="primary" disabled=is_busy>{action}</button>
                </footer>
            </form>
        </Dialog>
    }
    .into_any()
}

#[component]
fn Users(users: Vec<SftpUser>, delete: Callback<String>) -> impl IntoView {
    let row = move |user: SftpUser| {
        let (name, ways) = (user.name.clone(), user.ways());
        let seen = match user.signed_in_at {
            Some(at) => view! { "Signed in " <Time at /> }.into_any(),
            None => "Never signed in".into_any(),
        };
        view! {
            <tr>
                <td><code>{user.name.clone()}</code></td>
                <td>{ways}</td>
                <td class="quiet">{seen}</td>
                <td class="number">
                    <RemoveButton what=user.name on_press=move || delete.run(name.clone()) />
                </td>
            </tr>
        }
    };
    let has_none = users.is_empty();
    view! {
        <div class="table-frame" tabindex="0" hidden=has_none>
            <table aria-label="SFTP users">
                <thead>
                    <tr><th>"User"</th><th>"Signs in with"</th><th colspan="2">"Last seen"</th></tr>
                </thead>
                <tbody>{users.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn address(site: Option<SftpSite>) -> AnyView {
    let Some(SftpSite { port, fingerprint }) = site else {
        return view! {
            <p class="banner">
                "The SFTP server is off. Start Sheetloom with --sftp and an address."
            </p>
        }
        .into_any();
    };
    view! {
        <Copyable
            label="Address"
            text=format!("sftp://{}:{port}", location().hostname().unwrap_or_default())
        />
        <Copyable label="Host key" text=fingerprint />
    }
    .into_any()
}
