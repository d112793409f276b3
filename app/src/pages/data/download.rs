//! Taking data away: as a file, or by a line for another program.

use engine::definition::Code;
use engine::series::SeriesKey;
use engine::tables::RowQuery;
use leptos::prelude::*;

use crate::parts::{Address, Bound, Copyable, Dialog, choice, download_footer, opener, site_url};

const FORMATS: [(&str, &str); 4] = [
    ("xlsx", "Excel workbook"),
    ("csv", "CSV"),
    ("json", "JSON"),
    ("parquet", "Parquet"),
];
const SHAPES: [(&str, &str); 2] = [
    ("wide", "A column for each series"),
    ("long", "A row for each value"),
];

/// A table that the API gives.
#[derive(Clone, PartialEq)]
pub enum Source {
    Series(Vec<SeriesKey>),
    Record(String),
    /// The events of one loader's records, or of all.
    Events(Option<Code>),
    Rows(RowQuery),
}

impl Source {
    fn title(&self) -> String {
        match self {
            Self::Series(_) => "The series on the chart".to_owned(),
            Self::Record(_) => "All events of the record".to_owned(),
            Self::Events(Some(code)) => format!("All events of the records from {code}"),
            Self::Events(None) => "All events of all records".to_owned(),
            Self::Rows(_) => "The rows that are found, on all pages".to_owned(),
        }
    }

    fn path(&self, more: &[(&str, &str)]) -> String {
        let rows;
        let (route, pairs): (_, Vec<_>) = match self {
            Self::Rows(query) => {
                rows = format!("{}/rows", Address::path_in("tables", &query.table));
                let load = query.load.map(|own| own.to_string()).unwrap_or_default();
                let own = [
                    ("search", query.search.clone()),
                    ("sort", query.sort.clone()),
                    ("load", load),
                ];
                (
                    rows.as_str(),
                    query
                        .filters
                        .iter()
                        .map(|own| ("filter", own.clone()))
                        .chain(own)
                        .collect(),
                )
            }
            Self::Series(keys) => (
                "series",
                keys.iter().map(|own| ("key", own.to_string())).collect(),
            ),
            Self::Record(id) => ("events", vec![("record", id.clone())]),
            Self::Events(code) => (
                "events",
                code.iter().map(|own| ("loader", own.to_string())).collect(),
            ),
        };
        let pairs = pairs.iter().map(|own| (own.0, own.1.as_str()));
        Address::of(
            &format!("/api/v1/{route}"),
            pairs.chain(more.iter().copied()),
        )
    }
}

/// The buttons of a data page. `sources` gives a name for files, and what can be had, best first.
pub fn take_away(sources: impl Fn() -> (String, Vec<Source>) + Copy + Send + 'static) -> AnyView {
    view! {
        {opener("plain", "Use this in…", move |on_close| use_in(sources().1, on_close))}
        {opener("", "Download", move |on_close| download(sources(), on_close))}
    }
    .into_any()
}

/// The controls that both dialogs have, and the path that they make.
fn chooser(sources: Vec<Source>) -> (AnyView, impl Fn(&[(&str, &str)]) -> String + Copy + Send) {
    let first = sources.first().cloned().unwrap_or(Source::Events(None));
    // All records seldom fit side by side.
    let has_shape = !matches!(first, Source::Rows(_));
    let shape = RwSignal::new(if has_shape {
        SHAPES[usize::from(matches!(first, Source::Events(_)))].0
    } else {
        ""
    });
    let (source, moment) = (RwSignal::new(first), super::past::as_of());
    let titled = sources.into_iter().map(|own| (own.clone(), own.title()));
    let controls = view! {
        {choice("What", Bound::of(source), titled)}
        {has_shape.then(|| choice("Shape", Bound::of(shape), SHAPES))}
    };
    let path = move |more: &[(&str, &str)]| {
        source
            .read()
            .path(&[&[("shape", shape.get()), ("as_of", &moment.get())], more].concat())
    };
    (controls.into_any(), path)
}

fn download((name, sources): (String, Vec<Source>), on_close: Callback<()>) -> AnyView {
    let ((controls, path), format) = (chooser(sources), RwSignal::new(FORMATS[0].0));
    let link = move || {
        path(&[
            ("format", format.get()),
            ("download", &format!("{name}.{}", format.get())),
        ])
    };
    view! {
        <Dialog title="Download" on_close>
            {controls}
            {choice("Format", Bound::of(format), FORMATS)}
            {download_footer(link, on_close)}
        </Dialog>
    }
    .into_any()
}

fn use_in(sources: Vec<Source>, on_close: Callback<()>) -> AnyView {
    let (controls, path) = chooser(sources);
    // An address is percent-encoded, so no id can end the quotes that it stands in.
    let lines = move || {
        let url = site_url(&path(&[("format", "csv")]));
        let pandas = format!(
            "pandas.read_csv(\"{url}\", storage_options={{\"Authorization\": \"Bearer TOKEN\"}})"
        );
        view! {
            <Copyable label="curl" text=format!("curl -H 'Authorization: Bearer TOKEN' '{url}'") />
            <Copyable label="pandas" text=pandas />
            <Copyable label="Excel" text=url />
        }
    };
    view! {
        <Dialog title="Use this in another program" on_close>
            <div class="pair">{controls}</div>
            {lines}
            <p class="hint">
                "In Excel, choose Data, From Web, Advanced. Paste the address, and add the header \
                 Authorization with the value Bearer TOKEN. For TOKEN, put in a token from "
                <a href="/account" target="_blank">"your account"</a> "."
            </p>
            <footer><button on:click=move |_| on_close.run(())>"Close"</button></footer>
        </Dialog>
    }
    .into_any()
}
