//! What the loader screen has just for a graph.

use engine::changes::Subject;
use engine::paging::ListQuery;
use leptos::prelude::*;

use crate::calls;
use crate::pages::loader::editor::Editor;
use crate::parts::{Address, FactChanges, KeptFile, Text, follow};

#[component]
pub fn GraphName() -> impl IntoView {
    let name = expect_context::<Editor>().bound().map(
        |own| own.graph.clone().unwrap_or_default().name,
        |own, name| *own = own.clone().with_graph(name),
    );
    let known = follow(
        || Some(ListQuery::default()),
        async |query| calls::graphs::list(query).await.ok(),
    );
    let options = move || {
        let all = known.last.get()?.items.into_iter();
        Some(
            all.map(|own| view! { <option value=own.name /> })
                .collect_view(),
        )
    };
    view! {
        <Text label="Graph" value=name list="graph-names" />
        <datalist id="graph-names">{options}</datalist>
        <p class="hint">
            "Loaders that name one graph share it. The workbook's sheet Headers says all the rest, "
            "with a row for each heading:"
        </p>
        <p class="hint">
            "A the heading, B its key, C attribute or relation, D a datatype, "
            "E TRUE to allow updates, F TRUE to create a relation's target."
        </p>
    }
    .into_any()
}

fn subject(editor: Editor) -> Option<Subject> {
    let draft = editor.desk.sent()?.into_iter().next()?.0;
    Some(Subject::File(draft, editor.definition.get().into()))
}

pub fn changes(editor: Editor) -> AnyView {
    view! { <FactChanges subject=Signal::derive(move || subject(editor)) /> }.into_any()
}

/// It opens anew for each cell that a link leads to.
pub fn file(editor: Editor) -> AnyView {
    let address = Address::here();
    let shown = Memo::new(move |_| (subject(editor), address.get("cell")));
    (move || {
        shown
            .get()
            .0
            .map(|of| untrack(|| view! { <KeptFile of /> }))
    })
    .into_any()
}
