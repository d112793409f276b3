use engine::definition::{PropertyKind, Type, TypeProperty};
use leptos::prelude::*;

use super::{Bound, Icon, RemoveButton, Text, choice, part};

pub fn kind_title(kind: PropertyKind, is_dimension: bool) -> String {
    match (kind, is_dimension) {
        (_, false) => kind.title().to_owned(),
        (PropertyKind::Text, true) => "Dimension".to_owned(),
        (_, true) => format!("Dimension ({})", kind.title().to_lowercase()),
    }
}

/// The properties of a record type or, without dimensions, the fields of an event type.
#[component]
pub fn TypeEditor(kind: Bound<Type>, has_dimensions: bool) -> impl IntoView {
    let properties = part!(kind.properties);
    let (one, all) = if has_dimensions {
        ("Property", "Properties")
    } else {
        ("Field", "Fields")
    };
    let row = move |at: usize, property: Bound<TypeProperty>| {
        let of = |dimension| {
            PropertyKind::ALL.map(|own| ((own.0, dimension), kind_title(own.0, dimension)))
        };
        let options = of(false)
            .into_iter()
            .chain(of(true).into_iter().filter(|_| has_dimensions));
        let value = property.map(
            |own| (own.kind, own.dimension),
            |own, new| (own.kind, own.dimension) = new,
        );
        let name = part!(property.name);
        view! {
            <div class="line two">
                <Text label=one value=name />
                {choice(move || format!("Type of {}", name.get()), value, options)}
                <RemoveButton
                    what=format!("the {}", one.to_lowercase())
                    on_press=move || properties.remove(at)
                />
            </div>
        }
    };
    view! {
        <Text label="Description" value=part!(kind.description) placeholder="Optional" />
        <fieldset class="lines">
            <legend>{all}</legend>
            {properties.each(row)}
            <button type="button" class="link" on:click=move |_| properties.add()>
                {Icon::Plus.view()} {format!("Add a {}", one.to_lowercase())}
            </button>
        </fieldset>
    }
    .into_any()
}
