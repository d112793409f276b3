//! The tables of a web page: choosing one in a harmless copy of it, and taking that one out.

use scraper::{ElementRef, Html, Node, Selector};
use serde::{Deserialize, Serialize};

use crate::names::quoted;
use crate::read::{Workbook, decoded};

/// The elements that a copy keeps, bare. None of them runs or fetches anything.
const KEPT: &str = "b br caption dd div dl dt em h1 h2 h3 h4 h5 h6 hr i li ol p pre small span \
                    strong sub sup table tbody td tfoot th thead tr ul";
const DROPPED: [&str; 8] = [
    "head", "script", "style", "template", "svg", "select", "iframe", "noscript",
];
const MOST_TABLES: usize = 200;
const OUTLINE: &str =
    "margin:8px 0;outline:2px solid #4651d1;border-spacing:12px 2px;cursor:pointer";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageTable {
    pub selector: String,
    pub rows: usize,
    pub columns: usize,
    pub first_rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageCopy {
    /// Each table in it has its position among `tables` as `data-table`.
    pub html: String,
    pub tables: Vec<PageTable>,
}

pub(super) fn selector(text: &str) -> Result<Selector, String> {
    Selector::parse(text).map_err(|_| format!("{} is not a CSS selector.", quoted(text)))
}

fn is_table(element: &ElementRef<'_>) -> bool {
    element.value().name() == "table"
}

/// The table that a selector finds, as a file of its own.
pub(super) fn table(page: &[u8], text: &str) -> Result<Vec<u8>, String> {
    let page = Html::parse_document(&decoded(page));
    let found = page
        .select(&selector(text)?)
        .find_map(|own| own.descendent_elements().find(is_table));
    let has_text = |own: &ElementRef<'_>| own.text().any(|own| !own.trim().is_empty());
    let message = || {
        format!(
            "No table rows were found at {}. The page may have changed: choose the table again.",
            quoted(text)
        )
    };
    Ok(format!(
        "\u{feff}{}",
        found.filter(has_text).ok_or_else(message)?.html()
    )
    .into_bytes())
}

/// From the nearest element with an id of its own, since that outlasts most changes to a page.
fn path(page: &Html, table: ElementRef<'_>) -> String {
    let mut steps = Vec::new();
    for element in [table]
        .into_iter()
        .chain(table.ancestors().filter_map(ElementRef::wrap))
    {
        let name = element.value().name();
        let named = element.value().id().map(|id| format!("{name}#{id}"));
        if let Some(named) =
            named.filter(|own| selector(own).is_ok_and(|own| page.select(&own).eq([element])))
        {
            steps.push(named);
            break;
        }
        let before = element
            .prev_siblings()
            .filter_map(ElementRef::wrap)
            .filter(|own| own.value().name() == name);
        steps.push(format!(
            "{}:nth-of-type({})",
            name.replace(':', "\\:"),
            before.count() + 1
        ));
    }
    steps.reverse();
    steps.join(" > ")
}

fn described(page: &Html, table: ElementRef<'_>) -> PageTable {
    let workbook = Workbook::open(format!("\u{feff}{}", table.html()));
    let sheet = workbook.as_ref().ok().and_then(|own| own.sheet(0).ok());
    let width = sheet.map_or(0, |own| own.width);
    let texts = |row: crate::sheet::Row<'_>| {
        (0..width.min(12))
            .map(|at| row.cell(at).text().into_owned())
            .collect()
    };
    PageTable {
        selector: path(page, table),
        rows: sheet.map_or(0, |own| own.all_rows().count()),
        columns: width as usize,
        first_rows: sheet
            .into_iter()
            .flat_map(|own| own.all_rows())
            .take(5)
            .map(texts)
            .collect(),
    }
}

impl PageCopy {
    pub fn of(page: &[u8]) -> Self {
        let page = Html::parse_document(&decoded(page));
        let mut copy = Self {
            html: "<body style=\"font:13px system-ui;background:#fff;color:#111\">".to_owned(),
            tables: Vec::new(),
        };
        // Each is a node to write, or the end tag of one that is written.
        let mut pending = vec![Ok(*page.root_element())];
        while let Some(next) = pending.pop() {
            let node = match next {
                Ok(node) => node,
                Err(name) => {
                    copy.html += &format!("</{name}>");
                    continue;
                }
            };
            if let Node::Text(text) = node.value() {
                copy.html += &text.replace('&', "&amp;").replace('<', "&lt;");
            }
            if let Some(element) =
                ElementRef::wrap(node).filter(|own| !DROPPED.contains(&own.value().name()))
            {
                pending.extend(copy.open(&page, element).map(Err));
                pending.extend(node.children().rev().map(Ok));
            }
        }
        copy
    }

    /// Writes an element's start tag if it is kept, and gives its name if it needs an end tag.
    fn open(&mut self, page: &Html, element: ElementRef<'_>) -> Option<&'static str> {
        let name = KEPT.split(' ').find(|own| *own == element.value().name())?;
        self.html += &format!("<{name}");
        for span in ["colspan", "rowspan"] {
            if let Some(count) = element.attr(span).and_then(|own| own.parse::<u8>().ok()) {
                self.html += &format!(" {span}={count}");
            }
        }
        if name == "table" && self.tables.len() < MOST_TABLES {
            self.html += &format!(" data-table={} style=\"{OUTLINE}\"", self.tables.len());
            self.tables.push(described(page, element));
        }
        self.html.push('>');
        Some(name).filter(|own| !["br", "hr"].contains(own))
    }
}
