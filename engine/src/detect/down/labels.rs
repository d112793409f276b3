//! The roles of the columns: dates, labels, flags and values.

use super::Frame;
use crate::address::Letters;
use crate::dates::Spelling;
use crate::definition::{Column, OtherColumns, Region, Role};
use crate::detect::columns::Profile;
use crate::detect::date_columns::{Seed, date_roles};
use crate::detect::heading_roles::holds;
use crate::detect::keys::{Candidate, Hashes};
use crate::detect::kinds::{Kind, dated, kind};
use crate::names::{free_name, name_of, without_marks};
use crate::sheet::{Cell, Row};

impl<'a> Frame<'a> {
    pub(super) fn date_columns(&self, seed: &Seed) -> Vec<Column> {
        let heading = |at| self.heading(at, seed).map(|own| own.1).unwrap_or_default();
        let roles = date_roles(seed, &self.columns, heading);
        let has_more = roles.iter().filter(|own| own.1.is_date()).count() > 1
            || self
                .columns
                .iter()
                .any(|own| own.kind == Kind::Word && own.at != seed.column && !own.is_sparse());
        let finest = roles
            .iter()
            .rposition(|own| own.1.is_date())
            .unwrap_or_default();
        let column = |(order, (at, role)): (usize, (u32, Role))| {
            let (mut column, profile) = (self.column(at, role, seed), self.profile(at));
            let lacks_years = order == 0
                && profile
                    .filled()
                    .filter_map(dated)
                    .any(|parts| parts.year.is_none());
            let is_outer = order < finest || order == 0;
            // A year may have a row to itself, above its periods.
            let stands_above = order < finest && profile.cells[0].is_empty();
            column.fill = role.is_date()
                && (lacks_years || stands_above || is_outer && has_more && profile.is_sparse());
            if seed.is_serial && at == seed.column {
                Spelling::Serial.format().clone_into(&mut column.format);
            }
            column
        };
        roles.into_iter().enumerate().map(column).collect()
    }

    /// The columns that are not dates, flags or spacers.
    pub(super) fn candidates(&self, seed: &Seed, region: &mut Region) -> Vec<Candidate<'a, '_>> {
        let is_date = |at: u32| {
            region
                .columns
                .iter()
                .any(|own| own.column == Some(Letters(at)))
        };
        let heading = |at: u32| self.heading(at, seed).map(|own| own.1).unwrap_or_default();
        let follows_values = |own: &Profile<'_>| {
            let before = own
                .at
                .checked_sub(1)
                .filter(|at| self.area.span.contains(at) && !is_date(*at));
            own.kind == Kind::Word
                && own.is_short()
                && before.is_some_and(|at| self.profile(at).kind == Kind::Number)
        };
        let first_value = self
            .columns
            .iter()
            .find(|own| own.at > seed.column && own.kind == Kind::Number && !is_date(own.at));
        let follows_values = |own: &Profile<'_>| {
            follows_values(own) && first_value.is_some_and(|first| own.at > first.at)
        };
        let several = self
            .columns
            .iter()
            .filter(|own| follows_values(own) && !is_date(own.at))
            .count()
            > 1;
        let top = |at: u32| {
            self.headings
                .first()
                .map(|row| self.area.sheet.cell(*row, at).text())
                .unwrap_or_default()
        };
        let is_flag = |own: &Profile<'_>| {
            follows_values(own)
                && (several || top(own.at).is_empty() || top(own.at).starts_with(&*top(own.at - 1)))
        };
        let mut columns: Vec<_> = self.columns.iter().filter(|own| !is_date(own.at)).collect();
        let has_flags = columns.iter().any(|own| is_flag(own));
        columns.retain(|own| !is_flag(own));
        let is_headed = |own: &Profile<'_>| !self.texts_above(own.at).is_empty();
        columns.retain(|own| {
            is_headed(own)
                || own.kind == Kind::Word
                || own.kind == Kind::Number && self.headings.is_empty()
        });
        let (counters, columns): (Vec<_>, Vec<_>) = columns
            .into_iter()
            .partition(|own| own.at < seed.column && own.is_counter());
        let last_word = columns.iter().rposition(|own| {
            own.kind == Kind::Word && own.at < first_value.map_or(0, |first| first.at)
        });
        let candidate = |(order, profile): (usize, &'_ &'_ Profile<'a>)| Candidate {
            profile: self.profile(profile.at),
            heading: heading(profile.at),
            fill: profile.kind == Kind::Word
                && profile.is_sparse()
                && (profile.at < seed.column || Some(order) < last_word),
            role: Role::Value,
            is_key: false,
        };
        let candidates = columns.iter().enumerate().map(candidate).collect();
        region.flag_columns = has_flags;
        region.columns.extend(
            counters
                .iter()
                .map(|own| self.column(own.at, Role::Unused, seed)),
        );
        candidates
    }

    /// Hashes each row's date, and its section where only that tells rows apart.
    pub(super) fn date_hashes(
        &self,
        region: &mut Region,
        candidates: &[Candidate<'a, '_>],
    ) -> Hashes {
        let mut dates = Hashes::zero(self.data.len());
        for column in region.columns.iter().filter(|own| own.role.is_date()) {
            let at = column.column.map_or(0, |letters| letters.0);
            let cells = || self.data.iter().map(|row| row.cell(at));
            dates.add(&Hashes::of(cells(), at, column.fill));
            if column.fill && matches!(column.role, Role::Date | Role::Year) {
                let has_year = |cell: &_| dated(*cell).is_some_and(|parts| parts.year.is_some());
                let years = self.last_above(|row| Some(row.cell(at)).filter(has_year));
                dates.add(&Hashes::of(years, u32::MAX - 1, false));
            }
        }
        let is_title = |row: &Row<'_>| {
            row.len() == 1
                && row
                    .cells()
                    .all(|(_, cell)| kind(cell) == Kind::Word && dated(cell).is_none())
        };
        let last = self.data.last().map_or(0, |row| row.number);
        let mut between = self
            .area
            .rows_from(self.data[0].number)
            .take_while(|row| row.number < last);
        if between.any(|row| is_title(&row)) {
            let mut labelled = dates.clone();
            for own in candidates
                .iter()
                .filter(|own| own.profile.kind == Kind::Word)
            {
                labelled.add(&Hashes::of(
                    self.data.iter().map(|row| row.cell(own.profile.at)),
                    own.profile.at,
                    own.fill,
                ));
            }
            if labelled.repeats() > 0 {
                let titles = self.last_above(|row| {
                    row.cells()
                        .next()
                        .filter(|_| is_title(&row))
                        .map(|own| own.1)
                });
                dates.add(&Hashes::of(titles, u32::MAX, false));
                "Section".clone_into(&mut region.section_property);
            }
        }
        dates
    }

    /// For each row of data, what `pick` last gave on that row or one above it.
    fn last_above(
        &self,
        pick: impl Fn(Row<'a>) -> Option<crate::sheet::CellRef<'a>>,
    ) -> impl Iterator<Item = crate::sheet::CellRef<'a>> {
        let mut rows = self.area.rows_from(self.area.rows.start).peekable();
        let mut last = Cell::Empty;
        self.data.iter().map(move |own| {
            while let Some(row) = rows.next_if(|row| row.number <= own.number) {
                last = pick(row).unwrap_or(last);
            }
            last
        })
    }

    pub(super) fn list_columns(
        &self,
        candidates: &[Candidate<'_, '_>],
        (seed, lists_all): (&Seed, bool),
        region: &mut Region,
    ) {
        let first_date = region
            .columns
            .iter()
            .filter_map(|own| own.column)
            .map(|own| own.0)
            .min();
        let dates_last = candidates
            .iter()
            .all(|own| Some(own.profile.at) < first_date);
        let mut names: Vec<String> = Vec::new();
        for own in candidates {
            let mut column = self.column(own.profile.at, own.role, seed);
            column.fill = own.fill && own.role == Role::Property;
            if own.role.is_named() {
                let texts: Vec<_> = self
                    .texts_above(own.profile.at)
                    .into_iter()
                    .map(|own| own.1)
                    .collect();
                let text = texts.join(" ");
                let name = free_name(
                    crate::definition::or_default(without_marks(&text), "Label"),
                    |name| names.iter().any(|own| own == name),
                );
                column.name = Some(name.clone())
                    .filter(|name| *name != name_of(&column.heading))
                    .unwrap_or_default();
                names.push(name);
                if column.heading.is_empty() {
                    column.holds = holds(own.profile.filled());
                }
            } else if self.headings.is_empty()
                && candidates
                    .iter()
                    .filter(|own| own.role == Role::Value)
                    .count()
                    > 1
            {
                column.name = format!("value_{}", Letters(own.profile.at));
            } else if !(lists_all
                || self.headings.is_empty()
                || Some(own.profile.at) < first_date && !dates_last)
            {
                continue;
            }
            region.columns.push(column);
        }
        region
            .columns
            .sort_by_key(|own| own.column.map(|letters| letters.0));
        if lists_all || self.headings.is_empty() {
            region.other_columns = OtherColumns::Unused;
        }
    }
}
