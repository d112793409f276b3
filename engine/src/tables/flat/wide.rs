//! Headings that are dates, and the columns that they turn into.

use super::dropped::Dropped;
use crate::definition::{Holds, TableSettings};
use crate::sheet::Cell;
use crate::tables::cells::Unfit;
use crate::tables::dates::Dates;

/// Headings such as `2009-10` are financial years where all of their form can be, and else months.
pub(super) fn name_financial_years(headings: &mut [String]) {
    let follows = |text: &String| {
        let (year, next) = text
            .split_once(['-', '/', '–'])
            .filter(|own| (own.0.len(), own.1.len()) == (4, 2))?;
        let (year, next): (u16, u16) = (year.parse().ok()?, next.parse().ok()?);
        Some(((year + 1) % 100 == next, next))
    };
    let found: Vec<_> = headings.iter().filter_map(follows).collect();
    if found.iter().all(|own| own.0) && !matches!(found[..], [(_, 1..=12)]) {
        for heading in headings.iter_mut().filter(|own| follows(own).is_some()) {
            heading.insert_str(0, "FY");
        }
    }
}

/// The positions of the headings that are dates. One year alone makes no wide file.
pub(super) fn dated(headings: &[String], is_wide: bool) -> Vec<usize> {
    let is_year = |text: &str| {
        text.parse()
            .is_ok_and(|year: u16| (1900..=2100).contains(&year))
    };
    // Among other numbers, 2000 is no year.
    let is_count = |text: &String| text.parse::<u32>().is_ok() && !is_year(text);
    let has_years = is_wide || !headings.iter().any(is_count);
    let mut dates = Dates::default();
    let mut is_date = |text: &str| match text.bytes().all(|own| own.is_ascii_digit() || own == b'.')
        && text.matches('.').count() < 2
    {
        true => has_years && is_year(text),
        false => dates
            .read(Cell::Text(text))
            .err()
            .is_none_or(Unfit::is_question),
    };
    let found: Vec<_> = (0..headings.len())
        .filter(|at| is_date(&headings[*at]))
        .collect();
    match found[..] {
        [only] if !is_wide && is_year(&headings[only]) => Vec::new(),
        _ => found,
    }
}

impl Dropped {
    /// What a wide file's dated columns turn into. Periods of different lengths keep their names.
    pub fn wide_columns(&self, settings: &TableSettings) -> Vec<(Holds, &'static str)> {
        let mut dates = Dates::new(settings.dates, settings.year_starts.or(Some(1)), &[]);
        let read = |at: &usize| dates.read(Cell::Text(&self.headings.texts[*at])).ok();
        let mut stamps: Vec<_> = self.spread.iter().filter_map(read).collect();
        stamps.sort_unstable_by_key(|own| own.local);
        let is_mixed = stamps
            .array_windows()
            .any(|[one, next]| one.local == next.local || one.span != next.span);
        let mut all = vec![(Holds::Dates, "date"), (Holds::Values, "value")];
        all.extend(is_mixed.then_some((Holds::Periods, "period")));
        if self.spread.is_empty() {
            Vec::new()
        } else {
            all
        }
    }
}
