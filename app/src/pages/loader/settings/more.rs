//! Properties and fields beyond those of the file.

use engine::definition::{Calculated, MoreProperty, PropertyKind};
use engine::plan::Setting;
use leptos::prelude::*;

use crate::parts::{Bound, Icon, NameField, RemoveButton, TemplateField, choice, part};

#[component]
pub fn MoreProperties(properties: Bound<Vec<MoreProperty>>) -> impl IntoView {
    let row = move |at: usize, property: Bound<MoreProperty>| {
        view! {
            <div class="card group">
                <div class="item">
                    <NameField
                        setting=Setting::PropertyName(at)
                        label="Property"
                        value=part!(property.name)
                    />
                    {choice("Type", part!(property.kind), PropertyKind::ALL)}
                    <RemoveButton what="the property" on_press=move || properties.remove(at) />
                </div>
                <TemplateField
                    setting=Setting::PropertyValue(at)
                    value=part!(property.value)
                    placeholder="A fixed value, or properties in braces"
                />
            </div>
        }
    };
    view! {
        {properties.each(row)}
        <super::makes::AddFromType properties />
        <button class="link" on:click=move |_| properties.add()>
            {Icon::Plus.view()} "Add a property"
        </button>
    }
    .into_any()
}

#[component]
pub fn CalculatedFields(fields: Bound<Vec<Calculated>>) -> impl IntoView {
    let row = move |at: usize, calculated: Bound<Calculated>| {
        view! {
            <div class="card group">
                <div class="item">
                    <NameField
                        setting=Setting::CalculatedField(at)
                        label="Field"
                        value=part!(calculated.field)
                    />
                    <RemoveButton what="the field" on_press=move || fields.remove(at) />
                </div>
                <TemplateField
                    setting=Setting::Expression(at)
                    value=part!(calculated.expression)
                    placeholder="Fields and properties, with + - * / ( )"
                />
            </div>
        }
    };
    view! {
        {fields.each(row)}
        <button class="link" on:click=move |_| fields.add()>
            {Icon::Plus.view()} "Add a calculated field"
        </button>
    }
    .into_any()
}
