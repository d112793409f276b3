use engine::access::{LINK_PATH, Person, PersonChange, Role};
use leptos::prelude::*;

use super::{Secret, ShownOnce, role_choice};
use crate::calls::{self, Failure};
use crate::me::Me;
use crate::parts::{
    Address, Bound, FormDialog, Search, Text, Time, Title, awaited, opener, site_url, task,
};

/// The list, and the link that was last made from it.
#[derive(Clone, Copy)]
struct Board {
    people: Resource<Result<Vec<Person>, Failure>>,
    secret: RwSignal<Option<Secret>>,
}

impl Board {
    fn show_link(self, name: &str, secret: &str) {
        self.secret.set(Some(Secret {
            title: format!("Send this link to {name}"),
            label: "One-time link",
            text: site_url(&format!("{LINK_PATH}{secret}")),
            hint: "They choose a password with it. It works once, within 7 days, and is not \
                   shown again.",
        }));
        self.people.refetch();
    }

    async fn change(self, name: String, change: PersonChange) -> Result<(), Failure> {
        calls::access::change_person(name, change).await?;
        self.people.refetch();
        Ok(())
    }
}

#[component]
pub fn People() -> impl IntoView {
    let board = Board {
        people: Resource::new(|| (), |()| calls::access::people()),
        secret: RwSignal::default(),
    };
    let address = Address::here();
    let table = move |people: Vec<Person>| {
        let rows = move || {
            let search = address.get("search").trim().to_lowercase();
            let found = people
                .iter()
                .filter(|own| own.name.to_lowercase().contains(&search));
            found
                .map(|own| untrack(|| row(board, own.clone())))
                .collect_view()
        };
        view! {
            <div class="table-frame" tabindex="0">
                <table aria-label="People">
                    <thead>
                        <tr>
                            <th>"Name"</th>
                            <th>"Role"</th>
                            <th>"Last signed in"</th>
                            <th><span class="unseen">"Actions"</span></th>
                        </tr>
                    </thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
        }
    };
    view! {
        <Title text="People" />
        <header class="page-head">
            <h1>"People"</h1>
            <Search label="Search people" />
            {opener("primary", "Invite", move |on_close| invite(board, on_close))}
        </header>
        <div class="page">{awaited(board.people, table)}</div>
        <ShownOnce secret=board.secret />
    }
    .into_any()
}

fn row(board: Board, person: Person) -> AnyView {
    let is_me = person.name == Me::get().name;
    let badge = if is_me {
        Some("you")
    } else {
        Some(person.state()).filter(|own| *own != "active")
    };
    let action = |label, dialog: fn(Board, Person, Callback<()>) -> AnyView| {
        let person = person.clone();
        opener("plain", label, move |on_close| {
            dialog(board, person.clone(), on_close)
        })
    };
    let actions = (!is_me).then(|| {
        let switch = if person.is_disabled {
            "Enable"
        } else {
            "Disable"
        };
        [
            action("Change role", change_role),
            action("Reset", reset),
            action(switch, switch_access),
        ]
    });
    view! {
        <tr class:quiet=person.is_disabled>
            <td class="clipped">
                {person.name.clone()} " "
                {badge.map(|own| view! { <span class="badge">{own}</span> })}
            </td>
            <td class="role">{person.role.name()}</td>
            <td>{person.signed_in_at.map(|at| view! { <Time at /> })}</td>
            <td class="number">{actions}</td>
        </tr>
    }
    .into_any()
}

fn invite(board: Board, on_close: Callback<()>) -> AnyView {
    let (name, role) = (RwSignal::new(String::new()), RwSignal::new(Role::Viewer));
    let submit = task(async move || {
        let secret = calls::access::invite(name.get(), role.get()).await?;
        board.show_link(name.get().trim(), &secret);
        Ok(())
    });
    view! {
        <FormDialog title="Invite someone" button="Make their link" submit on_close>
            <Text label="Email address, or a short name" value=Bound::of(name) />
            {role_choice(role, Role::Administrator)}
        </FormDialog>
    }
    .into_any()
}

fn change_role(board: Board, person: Person, on_close: Callback<()>) -> AnyView {
    let (title, role) = (
        format!("The role of {}", person.name),
        RwSignal::new(person.role),
    );
    let submit = task(async move || {
        board
            .change(person.name.clone(), PersonChange::Role(role.get()))
            .await
    });
    view! {
        <FormDialog title button="Save" submit on_close>
            {role_choice(role, Role::Administrator)}
        </FormDialog>
    }
    .into_any()
}

fn reset(board: Board, person: Person, on_close: Callback<()>) -> AnyView {
    let title = format!("Reset {}?", person.name);
    let submit = task(async move || {
        board.show_link(
            &person.name,
            &calls::access::reset(person.name.clone()).await?,
        );
        Ok(())
    });
    view! {
        <FormDialog title button="Reset and make a link" danger=true submit on_close>
            <p>
                "Their password, sessions and earlier links end, and you get a new link to send \
                 them. Their tokens go on working."
            </p>
        </FormDialog>
    }
    .into_any()
}

fn switch_access(board: Board, person: Person, on_close: Callback<()>) -> AnyView {
    let (verb, change, about) = match person.is_disabled {
        true => (
            "Enable",
            PersonChange::Enable,
            "They can sign in again, and their tokens work.",
        ),
        false => (
            "Disable",
            PersonChange::Disable,
            "They are signed out at once, and their tokens stop working. What they loaded stays.",
        ),
    };
    let (title, danger) = (format!("{verb} {}?", person.name), !person.is_disabled);
    let submit = task(async move || board.change(person.name.clone(), change).await);
    view! { <FormDialog title button=verb danger submit on_close><p>{about}</p></FormDialog> }
        .into_any()
}
