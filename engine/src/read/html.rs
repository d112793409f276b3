//! The tables of an HTML file, each as the grid that a person sees.

use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, HtmlTreeSink, Node};

use super::{ReadError, Slot};
use crate::address::{MAX_COLUMNS, narrow};
use crate::names::{superscript, tidy};
use crate::sheet::{Merge, SheetBuilder};

/// The widest span that browsers honour.
const MAX_SPAN: u32 = 1000;
pub(super) const MAX_DEPTH: usize = 4000;
/// A page takes twenty times its size in memory.
pub(super) const MAX_PAGE_SIZE: usize = 200 << 20;

/// A page, or a piece of one. XML may have elements named `head` or `table` too.
pub(crate) fn is_html(text: &str) -> bool {
    let head = text.chars().take(4000).collect::<String>().to_lowercase();
    let tags: Vec<_> = head
        .split('<')
        .filter_map(|own| own.split(['>', ' ', '/', '\t', '\r', '\n']).next())
        .collect();
    let is_whole = head.contains("<!doctype html") || tags.contains(&"html");
    let first = tags.iter().find(|own| own.starts_with(char::is_alphabetic));
    let is_piece = tags.contains(&"tr")
        || first.is_some_and(|own| ["head", "body", "meta", "table"].contains(own));
    head.starts_with('<') && (is_whole || is_piece && !head.starts_with("<?xml"))
}

/// The parser's time for each tag grows with its depth, so the depth is looked at on the way.
fn parse(mut text: &str) -> Result<Html, ReadError> {
    let mut parser =
        html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    while let Some((piece, rest)) = text
        .split_at_checked(text.ceil_char_boundary(1 << 13))
        .filter(|own| !own.0.is_empty())
    {
        parser.process(piece.into());
        let document = parser.tokenizer.sink.sink.0.borrow();
        let last = document.tree.nodes().next_back();
        last.is_none_or(|own| own.ancestors().nth(MAX_DEPTH).is_none())
            .ok_or(ReadError::PageTooDeep)?;
        text = rest;
    }
    Ok(parser.finish())
}

pub(super) fn read(text: &str) -> Result<Vec<Slot>, ReadError> {
    if text.len() > MAX_PAGE_SIZE {
        return Err(ReadError::PageTooLarge);
    }
    let document = parse(text)?;
    let elements = document.root_element().descendent_elements();
    let tables = elements.filter(|element| element.value().name() == "table");
    let slots: Vec<_> = tables
        .enumerate()
        .map(read_table)
        .collect::<Result<_, _>>()?;
    if slots.is_empty() {
        return Err(ReadError::NotAWorkbook("a web page with no table"));
    }
    Ok(slots)
}

fn children<'a>(
    parent: ElementRef<'a>,
    names: &'static [&str],
) -> impl Iterator<Item = ElementRef<'a>> {
    let named = |child: &ElementRef<'_>| names.contains(&child.value().name());
    parent.child_elements().filter(named)
}

fn read_table((index, table): (usize, ElementRef<'_>)) -> Result<Slot, ReadError> {
    let name = format!("Table {}", index + 1);
    let mut builder = SheetBuilder::new(index, &name);
    let groups: [&'static [&str]; 3] = [&["thead"], &["tbody"], &["tfoot"]];
    let groups = groups.into_iter().flat_map(|name| children(table, name));
    let rows = groups.flat_map(|group| children(group, &["tr"]));
    let mut merges = Vec::new();
    // For each column, the first row that no cell from above reaches into.
    let mut free_from: Vec<u32> = Vec::new();
    for (row, element) in (0..).zip(rows) {
        let mut column = 0;
        for cell in children(element, &["td", "th"]) {
            while free_from.get(column).is_some_and(|free| *free > row) {
                column += 1;
            }
            let (height, width) = (span(cell, "rowspan"), span(cell, "colspan"));
            let text = builder.text(&visible_text(cell));
            builder.push(row, narrow(column), text)?;
            let end = column + width as usize;
            if end > MAX_COLUMNS as usize {
                return Err(ReadError::TooWide(name));
            }
            free_from.resize(free_from.len().max(end), 0);
            free_from[column..end].fill(row + height);
            if height > 1 || width > 1 {
                let (rows, columns) = (row..row + height, narrow(column)..narrow(end));
                merges.push(Merge { rows, columns });
            }
            column = end;
        }
    }
    Ok(Slot::read(builder.finish(), merges))
}

fn span(cell: ElementRef<'_>, attribute: &str) -> u32 {
    let span = cell
        .attr(attribute)
        .and_then(|text| text.trim().parse().ok());
    span.unwrap_or(1).clamp(1, MAX_SPAN)
}

fn visible_text(cell: ElementRef<'_>) -> String {
    let mut text = String::new();
    let mut pending: Vec<_> = cell.children().rev().map(|node| (node, false)).collect();
    while let Some((node, raised)) = pending.pop() {
        match node.value() {
            // A raised footnote mark must not become one more digit of its number.
            Node::Text(part) if raised => text.extend(part.chars().map(superscript)),
            Node::Text(part) => text.push_str(part),
            Node::Element(element) if is_shown(element) => {
                if matches!(element.name(), "br" | "p" | "div" | "li") {
                    text.push(' ');
                }
                let raised = raised || element.name() == "sup";
                pending.extend(node.children().rev().map(|child| (child, raised)));
            }
            _ => {}
        }
    }
    // Browsers keep spaces that do not break, and tables indent their labels with them.
    let kept = |c: &char| !c.is_ascii_whitespace();
    let indent = text.chars().take_while(|c| c.is_whitespace()).filter(kept);
    indent.map(|_| ' ').collect::<String>() + &tidy(&text)
}

fn is_shown(element: &scraper::node::Element) -> bool {
    let style = element.attr("style").unwrap_or_default().replace(' ', "");
    !matches!(element.name(), "script" | "style" | "table" | "rt" | "rp")
        && element.attr("hidden").is_none()
        && !style.contains("display:none")
}
