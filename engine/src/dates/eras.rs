//! Japanese tables name an era only where it begins: `平成29年`, `30`, `令和元年`, `2年`.

use super::words::ERAS;
use crate::names::narrowed;
use crate::sheet::{Cell, CellRef};

/// The era that a line last named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Era {
    name: &'static str,
    /// What follows the number of a year, if the era was named with a year alone.
    year_mark: Option<&'static str>,
}

impl Era {
    pub fn named_in(cell: CellRef<'_>) -> Option<Self> {
        let Cell::Text(text) = cell else {
            return None;
        };
        let text = text.trim();
        let (name, _) = ERAS.into_iter().find(|(name, _)| text.starts_with(name))?;
        let year_mark = ["年度", "年"].into_iter().find(|own| text.ends_with(own));
        Some(Self { name, year_mark })
    }

    /// A cell's text in full, if it is a date that leaves this era unsaid.
    pub fn complete(self, cell: CellRef<'_>) -> Option<String> {
        let text: String = cell.text().trim().chars().map(narrowed).collect();
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let mark = match rest {
            "" => self.year_mark?,
            rest => rest.trim_start().starts_with('年').then_some("")?,
        };
        let is_short = (1..=2).contains(&(text.len() - rest.len()));
        is_short.then(|| format!("{}{text}{mark}", self.name))
    }
}
