//! The checks and rules on the new and revised values of one list.

use crate::address::Place;
use crate::changes::{is_read, number, percent};
use crate::compare::Difference;
use crate::definition::{CheckSettings, Rule};
use crate::events::{At, Events, Field};
use crate::notes::NoteCode;
use crate::numbers::shown;
use crate::wording::grouped;

/// What a change of units or a slipped decimal mark multiplies by.
const FACTORS: [u32; 3] = [100, 1000, 1_000_000];

pub(super) struct Finding {
    pub code: NoteCode,
    /// Findings of one code and subject make one note.
    pub subject: String,
    pub place: Place,
    pub message: String,
    pub size: f64,
}

pub(super) struct ListCheck<'a> {
    pub settings: &'a CheckSettings,
    pub record: &'a str,
    pub planned: &'a Events,
    pub stored: &'a [&'a Events],
    pub difference: &'a Difference,
}

/// The factor between two values, give or take a fifth, in either direction.
fn factor(old: f64, new: f64) -> Option<u32> {
    let ratio = (new / old).max(old / new);
    FACTORS
        .into_iter()
        .find(|own| (0.8..=1.25).contains(&(ratio / f64::from(*own))))
}

impl ListCheck<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for field in self
            .planned
            .fields
            .iter()
            .filter(|_| !self.stored.is_empty())
        {
            match self.rescaling(field) {
                Some(finding) => findings.push(finding),
                None => findings.extend(
                    self.difference
                        .incoming
                        .iter()
                        .filter_map(|at| self.surprise(field, *at)),
                ),
            }
        }
        for rule in &self.settings.rules {
            findings.extend(
                self.difference
                    .incoming
                    .iter()
                    .filter_map(|at| self.breach(rule, *at)),
            );
        }
        findings
    }

    fn twin(&self, at: usize) -> Option<At<'_>> {
        let (block, at) = self.difference.twins[at]?;
        Some((self.stored[block as usize], at as usize))
    }

    /// The value that an event's revises, or else the one before it.
    fn before(&self, field: &str, at: usize) -> Option<f64> {
        let last_stored = || {
            let earlier = self.stored.iter().filter_map(|own| {
                let end = own
                    .timeline
                    .times
                    .partition_point(|time| *time < self.planned.time(at));
                Some((*own, end.checked_sub(1)?))
            });
            earlier.max_by_key(|own| own.0.time(own.1))
        };
        let previous = at.checked_sub(1).map(|at| (self.planned, at));
        number(self.twin(at).or(previous).or_else(last_stored)?, field)
    }

    fn finding(&self, code: NoteCode, field: &str, at: usize, what: &str) -> Finding {
        let (time, record) = (self.planned.timeline.instant(at).short(), self.record);
        let place = self
            .planned
            .field(field)
            .map(|own| own.place(at))
            .filter(|own| *own != Place::NONE);
        Finding {
            code,
            subject: String::new(),
            place: place.unwrap_or_else(|| self.planned.place(at)),
            message: format!("On {time}, {field} of {record} {what}."),
            size: 0.0,
        }
    }

    /// Nine in ten of the stored values that the file has too, and two at least, by one factor.
    fn rescaling(&self, field: &Field) -> Option<Finding> {
        let pair = |at: usize| {
            let old = number(self.twin(at)?, &field.name).filter(|own| *own != 0.0)?;
            Some((at, old, field.values.number(at)?))
        };
        let revised = self.difference.incoming.iter().filter_map(|at| pair(*at));
        let scaled: Vec<_> = revised
            .filter(|own| factor(own.1, own.2).is_some())
            .collect();
        let &(at, old, new) = scaled.get(1).and(scaled.first())?;
        let by = factor(old, new)?;
        let alike = scaled
            .iter()
            .filter(|own| factor(own.1, own.2) == Some(by))
            .count();
        let is_whole = alike * 10 >= (0..self.planned.len()).filter_map(pair).count() * 9;
        let (by, old, new) = (grouped(by as usize), shown(old), shown(new));
        let what = format!(
            "goes from {old} to {new}, and the whole series is restated by a factor of {by}"
        );
        let is_first = is_read((self.planned, at), &field.name) || !self.has_revised_input(at);
        (is_whole && is_first)
            .then(|| self.finding(NoteCode::SeriesRescaled, &field.name, at, &what))
    }

    /// A calculated field that only follows a value from the file is not noted again.
    fn has_revised_input(&self, at: usize) -> bool {
        let read = self
            .planned
            .fields
            .iter()
            .filter(|own| is_read((self.planned, at), &own.name));
        read.into_iter()
            .any(|own| self.before(&own.name, at) != own.values.number(at))
    }

    fn surprise(&self, field: &Field, at: usize) -> Option<Finding> {
        let (old, new) = (self.before(&field.name, at)?, field.values.number(at)?);
        let is_revision = self.twin(at).is_some();
        let size = percent(old, new).map_or(if old == new { 0.0 } else { 100.0 }, f64::abs);
        let is_large = is_revision && self.settings.restatement.is_some_and(|most| size > most);
        let jump = factor(old, new).filter(|_| self.settings.jumps);
        if !is_large && jump.is_none()
            || !is_read((self.planned, at), &field.name) && self.has_revised_input(at)
        {
            return None;
        }
        let change = format!("from {} to {}", shown(old), shown(new));
        let (code, what) = match jump.map(|own| grouped(own as usize)) {
            Some(by) => (
                NoteCode::Jump,
                format!("jumps {change}, by a factor of about {by}"),
            ),
            None => (NoteCode::LargeRestatement, format!("is restated {change}")),
        };
        Some(Finding {
            size,
            ..self.finding(code, &field.name, at, &what)
        })
    }

    fn breach(&self, rule: &Rule, at: usize) -> Option<Finding> {
        let (field, value) = (&rule.field, number((self.planned, at), &rule.field));
        let is_missing = self
            .planned
            .field(field)
            .and_then(|own| own.get(at))
            .is_none();
        let too_far = |new: f64| {
            let (most, old) = (rule.largest_change?, self.before(field, at)?);
            Some(old).filter(|old| (new - old).abs() * 100.0 > most * old.abs() * (1.0 + 1e-12))
        };
        let what = match value {
            None if is_missing && rule.required => "has no value".to_owned(),
            Some(new)
                if rule.at_least.is_some_and(|own| new < own)
                    || rule.at_most.is_some_and(|own| new > own) =>
            {
                format!("is {}", shown(new))
            }
            Some(new) => format!("goes from {} to {}", shown(too_far(new)?), shown(new)),
            None => return None,
        };
        let what = format!("{what}, against the rule: {}", rule.describe());
        Some(Finding {
            subject: format!("{field} {}", rule.describe()),
            ..self.finding(NoteCode::RuleBroken, field, at, &what)
        })
    }
}
