//! Reads the date of each row, or each column, from the guides that hold its parts.

use chrono::NaiveDateTime;
use foldhash::HashMap;

use super::axis::{Axis, Guide};
use super::{Extraction, Located};
use crate::dates::{
    Decision, Era, Parts, Spelling, Written, decide, describe, in_context, role_of_heading,
};
use crate::definition::Role;
use crate::names::quoted;
use crate::notes::{Answer, Change, Line, NoteCode};
use crate::sheet::{Cell, CellRef};

/// A guide's distinct cells, read once each.
struct Distinct {
    cells: Vec<Option<Written>>,
    /// The first entry with each of them.
    firsts: Vec<usize>,
    /// Which of them each entry has.
    of_entry: Vec<usize>,
}

impl Distinct {
    fn of(guide: &Guide<'_>) -> Self {
        let (mut cells, mut firsts, mut of_entry) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = HashMap::default();
        let mut era = None;
        for (entry, cell) in guide.cells.iter().enumerate() {
            era = Era::named_in(*cell).or(era);
            let mut read = || {
                // Among months, a bare number is no year.
                let is_year =
                    |_: &Era| guide.meaning.role == Role::Year || cell.text().contains('年');
                let whole = era.filter(is_year).and_then(|era| era.complete(*cell));
                cells.push(Written::read(whole.as_deref().map_or(*cell, Cell::Text)));
                firsts.push(entry);
                cells.len() - 1
            };
            of_entry.push(match cell {
                _ if entry > 0 && guide.cells[entry - 1] == *cell => of_entry[entry - 1],
                Cell::Date(_) => read(),
                _ => *seen.entry((era, cell.identity())).or_insert_with(read),
            });
        }
        Self {
            cells,
            firsts,
            of_entry,
        }
    }
}

impl Extraction<'_> {
    /// Fills in the axis's dates. Returns, for each entry, whether it has a date part of its own.
    pub(super) fn read_dates(
        &mut self,
        located: &Located<'_>,
        axis: &mut Axis,
        guides: &[Guide<'_>],
    ) -> Vec<bool> {
        let mut has_own = vec![false; axis.positions.len()];
        let mut has_gap = has_own.clone();
        for guide in guides.iter().filter(|guide| guide.meaning.role.is_date()) {
            axis.has_dates = true;
            let distinct = Distinct::of(guide);
            let spelling = self.spelling(located, axis, guide, &distinct);
            let role = guide.meaning.role;
            let read = |cell: &Option<Written>| cell.as_ref()?.parts(role, spelling);
            let mut parts: Vec<_> = distinct.cells.iter().map(read).collect();
            in_context(&distinct.cells, &mut parts);
            let mut year = None;
            for (entry, date) in axis.dates.iter_mut().enumerate() {
                if role == Role::Date && guide.cells[entry].is_empty() {
                    has_gap[entry] = true;
                    continue;
                }
                let mut own = parts[distinct.of_entry[entry]];
                has_own[entry] |= own.is_some() && !guide.is_carried(entry);
                // `2021 Jan`, `Feb`, `Mar`: the year is written only where it changes.
                if let Some(own) = own.as_mut().filter(|_| guide.meaning.fill) {
                    year = own.year.or(year);
                    own.year = year;
                }
                *date = date.zip(own).map(|(date, own)| date.with(own));
            }
        }
        for entry in (0..has_gap.len()).filter(|entry| has_gap[*entry] && !has_own[*entry]) {
            axis.dates[entry] = None;
        }
        has_own
    }

    fn spelling(
        &mut self,
        located: &Located<'_>,
        axis: &Axis,
        guide: &Guide<'_>,
        distinct: &Distinct,
    ) -> Spelling {
        let (role, format) = (guide.meaning.role, guide.meaning.format.trim());
        let saved = Spelling::of_format(format);
        let place = |at: usize| guide.place(located.sheet, axis.positions[distinct.firsts[at]]);
        if saved.is_none() && !format.is_empty() {
            let message = format!(
                "Date format: {} has no year, month or day. Write one such as dd/MM/yyyy.",
                quoted(format)
            );
            self.extract
                .notes
                .say(NoteCode::WrongSetting, crate::address::Place::NONE, message);
        }
        let announced = match guide.line {
            Line::Column(index) => role_of_heading(&located.region.columns[index].heading),
            Line::Heading(_) => None,
        };
        let cell = |at: usize| guide.cells[distinct.firsts[at]];
        let read = |at: usize, spelling| distinct.cells[at]?.parts(role, spelling);
        let change = |format| Change::Format {
            region: located.index,
            line: guide.line,
            format,
        };
        let choices = match decide(distinct.cells.iter().flatten(), role, announced, saved) {
            Decision::Decided(spelling) => {
                let example = (0..distinct.cells.len()).rfind(|at| read(*at, spelling).is_some());
                let format = example
                    .map(|at| describe(cell(at), spelling))
                    .unwrap_or_default();
                if !format.is_empty() && (role == Role::Date || spelling != Spelling::Plain) {
                    self.extract.settled.push(change(format));
                }
                return spelling;
            }
            Decision::Ask(choices) => choices,
            Decision::Contradicted(other) => vec![other, saved.unwrap_or_default()],
        };
        let differs = |at: &usize| {
            let readings: Option<Vec<_>> = choices.iter().map(|own| read(*at, *own)).collect();
            readings.is_some_and(|readings| readings.iter().any(|own| *own != readings[0]))
        };
        let at = (0..distinct.cells.len()).find(differs).unwrap_or_default();
        let meanings: Vec<_> = choices
            .iter()
            .map(|own| spelt_out(read(at, *own)))
            .collect();
        let mut question = format!("Is {} {}?", quoted(&cell(at).text()), meanings.join(" or "));
        if choices.last() == saved.as_ref() {
            question =
                format!("{question} Other dates in the file do not fit the saved format {format}.");
        }
        let answer = |(spelling, meaning): (&Spelling, _)| Answer {
            label: format!("{}: {meaning}", spelling.label()),
            change: change(answering_format(cell(at), *spelling)),
        };
        let answers = choices
            .iter()
            .zip(meanings)
            .filter(|(own, _)| Some(**own) != saved);
        let note = self
            .extract
            .notes
            .say(NoteCode::AmbiguousDates, place(at), question);
        note.answers = answers.map(answer).collect();
        choices[0]
    }

    /// Refuses periods that run in a circle under a year that is written once: their year is
    /// not the one written, or is written somewhere else than on its first row.
    pub(super) fn check_carried_years(
        &mut self,
        located: &Located<'_>,
        axis: &Axis,
        guides: &[Guide<'_>],
    ) {
        let carries = |guide: &&Guide<'_>| {
            guide.meaning.fill && matches!(guide.meaning.role, Role::Year | Role::Date)
        };
        let Some(guide) = guides.iter().find(carries) else {
            return;
        };
        let mut last: HashMap<_, (NaiveDateTime, Option<bool>)> = HashMap::default();
        let mut run = 0;
        for (entry, parts) in axis.dates.iter().enumerate() {
            let is_year = |cell: CellRef<'_>| match Written::read(cell) {
                Some(own) => own.may_have_year() || guide.meaning.role == Role::Year,
                None => parts.is_some() && cell.text().contains('年'),
            };
            run += usize::from(!guide.is_carried(entry) && is_year(guide.cells[entry]));
            let Some(moment) = parts.and_then(|parts| parts.moment(self.layout.year_starts).ok())
            else {
                continue;
            };
            let key = (run, axis.keys[entry], moment.span);
            let (previous, rising) = last.entry(key).or_insert((moment.local, None));
            let rises = moment.local > *previous;
            if moment.local != *previous && *rising.get_or_insert(rises) != rises {
                let place = guide.place(located.sheet, axis.positions[entry]);
                self.extract
                    .notes
                    .add(NoteCode::AmbiguousDates, "carried", place, || {
                        format!(
                            "Which year is {place} in? Its period starts again, but no new year \
                         is written. Write the year there."
                        )
                    });
            }
            *previous = moment.local;
        }
    }
}

/// The format that an answer saves. A spelling's own would look wrong beside a named month.
fn answering_format(cell: CellRef<'_>, spelling: Spelling) -> String {
    Some(describe(cell, spelling))
        .filter(|format| format.contains("MMM"))
        .unwrap_or_else(|| spelling.format().to_owned())
}

/// A date in words that cannot be read in two ways.
fn spelt_out(parts: Option<Parts>) -> String {
    use crate::dates::{MONTH_NAMES, Period, Span, Year};
    if let Some(Parts {
        year: None,
        period: Some(Period::Months(month, _)),
        day: Some(day),
        ..
    }) = parts
    {
        return format!("{day} {} with no year", MONTH_NAMES[usize::from(month) - 1]);
    }
    let moment = parts.and_then(|parts| Some((parts, parts.moment(Some(1)).ok()?.local)));
    let Some((parts, day)) = moment else {
        return "no date".to_owned();
    };
    match (parts.year, parts.period, parts.span()) {
        (Some(Year::Starting(year)), None, _) => format!("the year from {year} to {}", year + 1),
        (_, Some(Period::Week(week)), _) => format!("week {week} of {}", day.format("%G")),
        (_, Some(Period::Numbered(number, _)), _) => {
            format!("quarter {number} of {}", day.format("%Y"))
        }
        (_, _, Span::Day) => day.format("%-d %B %Y").to_string(),
        _ => day.format("%B %Y").to_string(),
    }
}
