//! Counts changes, and sums them up in a digest.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Change, Kind, What};
use crate::compare::Changes;
use crate::events::FieldValue;
use crate::report::Report;

#[derive(Default)]
pub struct Tally {
    pub changes: Changes,
    pub new_records: usize,
    pub only_rounding: usize,
    pub absent_inside: usize,
    /// Of what would be overwritten. The rest follows from the file and the counts.
    replaced: DefaultHasher,
}

impl Tally {
    pub fn take(&mut self, change: Change<'_>) {
        self.changes.count(change.kind);
        self.new_records += usize::from(change.kind == Kind::NewRecord);
        self.only_rounding += usize::from(change.kind == Kind::Rounding);
        self.absent_inside += usize::from(change.kind == Kind::AbsentInside);
        match (change.kind, change.what) {
            (
                Kind::Revised | Kind::Rounding | Kind::Removed,
                What::Event {
                    old: Some((events, at)),
                    ..
                },
            ) => {
                (change.record, events.time(at)).hash(&mut self.replaced);
                for value in events.fields.iter().filter_map(|own| own.values.get(at)) {
                    match value {
                        FieldValue::Number(number) => number.to_bits().hash(&mut self.replaced),
                        FieldValue::Text(text) => text.hash(&mut self.replaced),
                    }
                }
            }
            (_, What::Property { name, old, .. }) => {
                (change.record, name, old.map(|own| own.text())).hash(&mut self.replaced);
            }
            _ => {}
        }
    }

    pub fn digest(mut self, report: &Report) -> String {
        (self.changes.summary(), self.new_records).hash(&mut self.replaced);
        report
            .checks()
            .for_each(|own| (&own.message, own.count).hash(&mut self.replaced));
        format!("{:x}", self.replaced.finish())
    }
}
