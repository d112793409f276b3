//! One's own password, and tokens for the API.

use engine::access::{Role, Token, TokenScope};
use leptos::prelude::*;

use super::{NewPassword, Secret, ShownOnce, role_choice};
use crate::calls;
use crate::me::{Me, may};
use crate::parts::{
    Alert, Bound, Credential, FormDialog, Text, Time, Title, awaited, choice, follow, opener,
    submission, task,
};
use crate::paths::{API_PAGE, SIGN_IN_PATH};

#[component]
pub fn Account() -> impl IntoView {
    let (me, secret) = (Me::get(), RwSignal::default());
    let tokens = Resource::new(|| (), |()| calls::access::tokens());
    let on_change = Callback::new(move |()| tokens.refetch());
    let leave = Callback::new(|()| _ = location().replace(SIGN_IN_PATH));
    let (_, failure, sign_out) = submission(task(calls::access::sign_out), leave);
    view! {
        <Title text="Your account" />
        <header class="page-head">
            <div class="identity">
                <h1>{me.name}</h1> <span class="badge">{me.role.map(Role::name)}</span>
            </div>
            {opener("plain", "Change password", change_password)}
            <form on:submit=sign_out><button>"Sign out"</button></form>
        </header>
        <div class="page group">
            <Alert message=failure />
            <div class="section-head">
                <h2>{if may(Role::Administrator) { "Everyone's tokens" } else { "Tokens" }}</h2>
                {opener("primary", "New token", move |on_close| view! {
                    <NewToken secret on_change on_close />
                })}
            </div>
            <p class="quiet">
                "With a token, a script or a spreadsheet reads and loads data as you. "
                <a href=format!("{API_PAGE}/") target="_blank">"See the API"</a>
            </p>
            {awaited(tokens, move |tokens| table(tokens, on_change))}
        </div>
        <ShownOnce secret />
    }
    .into_any()
}

fn change_password(on_close: Callback<()>) -> AnyView {
    let (old, new) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let submit = task(async move || calls::access::change_password(old.get(), new.get()).await);
    view! {
        <FormDialog title="Change your password" button="Change it" submit on_close>
            <Credential label="Current password" purpose="current-password" value=old />
            <NewPassword label="New password" value=new />
            <p class="hint">"You are signed out everywhere else."</p>
        </FormDialog>
    }
    .into_any()
}

fn table(tokens: Vec<Token>, on_change: Callback<()>) -> AnyView {
    if tokens.is_empty() {
        return view! { <p class="empty">"There are no tokens yet."</p> }.into_any();
    }
    let row = move |token: Token| {
        let (title, number) = (format!("Revoke {}?", token.scope.label), token.number);
        let revoke = move |on_close| {
            let submit = task(async move || {
                calls::access::revoke_token(number)
                    .await
                    .map(|()| on_change.run(()))
            });
            view! {
                <FormDialog title=title.clone() button="Revoke it" danger=true submit on_close>
                    <p>"Whatever uses this token stops working at once."</p>
                </FormDialog>
            }
        };
        view! {
            <tr>
                <td class="clipped">{token.scope.label.clone()}</td>
                <td class="clipped">{token.owner}</td>
                <td class="role">{token.scope.describe()}</td>
                <td><Time at=token.made_at /></td>
                <td>{token.used_at.map(|at| view! { <Time at /> })}</td>
                <td class="number">{opener("plain", "Revoke", revoke)}</td>
            </tr>
        }
    };
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label="Tokens">
                <thead>
                    <tr>
                        <th>"Label"</th>
                        <th>"Owner"</th>
                        <th>"Acts as"</th>
                        <th>"Made"</th>
                        <th>"Last used"</th>
                        <th><span class="unseen">"Actions"</span></th>
                    </tr>
                </thead>
                <tbody>{tokens.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

#[component]
fn NewToken(
    secret: RwSignal<Option<Secret>>,
    on_change: Callback<()>,
    on_close: Callback<()>,
) -> impl IntoView {
    let (label, role) = (RwSignal::new(String::new()), RwSignal::new(Role::Viewer));
    let loader = RwSignal::new(None);
    let loaders = follow(
        || Some(()),
        async |()| calls::loaders::definitions().await.ok(),
    )
    .last;
    let submit = task(async move || {
        let loader = loader.get().filter(|_| role.get() <= Role::Uploader);
        let scope = TokenScope {
            label: label.get(),
            role: role.get(),
            loader,
        };
        secret.set(Some(Secret {
            title: format!("The token {}", scope.label.trim()),
            label: "Token",
            text: calls::access::make_token(scope).await?,
            hint: "Copy it now: it is not shown again. Keep it as you would a password.",
        }));
        on_change.run(());
        Ok(())
    });
    let reach = move || {
        let each = loaders.get().into_iter().flatten();
        let each = each.map(|own| (Some(own.code.clone()), format!("Only {}", own.title())));
        let all = [(None, "All loaders that you see".to_owned())].into_iter();
        choice("Reaches", Bound::of(loader), all.chain(each))
    };
    // Nothing in the API needs an administrator.
    let highest = Me::get().role.unwrap_or(Role::Viewer).min(Role::Editor);
    view! {
        <FormDialog title="New token" button="Make the token" submit on_close>
            <Text label="Label" value=Bound::of(label) placeholder="What it is for" />
            {role_choice(role, highest)}
            <div hidden=move || { role.get() > Role::Uploader }>{reach}</div>
        </FormDialog>
    }
    .into_any()
}
