//! The roles of the heading rows: properties, field names, or the rest of the date.

use super::Frame;
use crate::dates::Span;
use crate::definition::{Heading, Region, Role};
use crate::detect::date_columns::Seed;
use crate::detect::heading_roles::as_properties;
use crate::detect::kinds::{are_codes, dated, in_role, number};
use crate::names::name_of;

impl Frame<'_> {
    pub(super) fn heading_roles(
        &self,
        seed: &Seed,
        values: &[u32],
        is_long: bool,
        region: &Region,
    ) -> Vec<Heading> {
        let period = self.period_row(values, region);
        let rows: Vec<_> = self
            .headings
            .iter()
            .copied()
            .filter(|row| period.is_none_or(|own| own.0 != *row))
            .collect();
        let own_heading = self.heading(seed.column, seed);
        let label = |row: u32| {
            let text = self
                .texts_above(seed.column)
                .into_iter()
                .find(|own| own.0 == row);
            text.filter(|text| Some(text) != own_heading.as_ref() && text.1.chars().count() <= 40)
                .map(|own| own.1)
        };
        let named = region.columns.iter().filter(|own| own.role.is_named());
        let taken: Vec<_> = named.map(|own| name_of(own.meaning().name)).collect();
        let mut headings = as_properties(&self.area, &rows, values, label, &taken);
        if let Some((row, role)) = period {
            for heading in &mut headings {
                heading.fill = heading.role == Role::Property;
            }
            headings.push(Heading {
                row: row + 1,
                role,
                ..Heading::default()
            });
            headings.sort_by_key(|own| own.row);
        } else if is_long && !headings.iter().any(|own| own.name == "Unit") {
            for heading in headings.iter_mut().filter(|own| own.role == Role::Property) {
                heading.name.clear();
                heading.role = if values.len() > 1 {
                    Role::FieldName
                } else {
                    Role::Unused
                };
                heading.holds.retain(|_| values.len() > 1);
            }
        }
        headings
    }

    /// The heading row that completes the date: months above years, or hours above days.
    fn period_row(&self, values: &[u32], region: &Region) -> Option<(u32, Role)> {
        let dates: Vec<_> = region
            .columns
            .iter()
            .filter(|own| own.role.is_date())
            .collect();
        let spans = dates
            .iter()
            .flat_map(|own| own.column)
            .flat_map(|at| self.profile(at.0).filled())
            .filter_map(dated);
        let span = spans
            .map(|parts| (parts.span(), parts.clock.is_some()))
            .max();
        let (roles, count): (&[Role], _) = match (
            dates
                .iter()
                .map(|own| own.role)
                .collect::<Vec<_>>()
                .as_slice(),
            span,
        ) {
            ([Role::Year], _) => (&[Role::Month, Role::Quarter, Role::Date], 12),
            ([Role::Year, Role::Month], _) | ([Role::Date], Some((Span::Month, _))) => {
                (&[Role::Day], 28)
            }
            ([Role::Date], Some((Span::Day, false))) => (&[Role::Time], usize::MAX),
            _ => return None,
        };
        let fits = |row: u32, role: Role| {
            let cells: Vec<_> = values
                .iter()
                .map(|at| self.area.sheet.cell(row, *at))
                .collect();
            let counts = (1..)
                .zip(&cells)
                .take_while(|(order, cell)| number(**cell) == Some(f64::from(*order)));
            let named = cells
                .iter()
                .filter(|cell| number(**cell).is_none())
                .filter_map(|cell| in_role(*cell, role));
            let named: foldhash::HashSet<_> = named.filter(|parts| parts.year.is_none()).collect();
            let enough = if role == Role::Month {
                3.min(values.len()).max(2)
            } else {
                2
            };
            named.len() >= enough && !are_codes(cells.iter().copied())
                || role == roles[0] && (count..=count.saturating_add(3)).contains(&counts.count())
        };
        let mut pairs = roles
            .iter()
            .flat_map(|role| self.headings.iter().rev().map(move |row| (*row, *role)));
        pairs.find(|(row, role)| fits(*row, *role))
    }
}
