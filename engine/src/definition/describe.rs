//! A loader's settings in the words of its screen, and how two loaders differ in them.

use serde::{Deserialize, Serialize};

use super::{Definition, Meaning, OtherColumns, Region, Role, SeriesDefinition, SeriesKind};
use crate::dates::MONTH_NAMES;
use crate::series::Method;

/// A setting that is not empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Described {
    pub section: String,
    pub label: String,
    pub value: String,
}

/// A setting that one loader has otherwise than another. An empty text is a setting not made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub section: String,
    pub label: String,
    pub before: String,
    pub after: String,
}

#[derive(Default)]
pub(super) struct Writer {
    pub section: String,
    settings: Vec<Described>,
}

impl Writer {
    pub fn say(&mut self, label: impl ToString, value: impl ToString) {
        let (label, value) = (label.to_string(), value.to_string());
        let is_taken = |label: &String| {
            self.settings
                .iter()
                .any(|own| own.section == self.section && own.label == *label)
        };
        let numbered = (2..).map(|number| format!("{label} ({number})"));
        let label = [label.clone()]
            .into_iter()
            .chain(numbered)
            .find(|own| !is_taken(own));
        if let Some(label) = label.filter(|_| !value.is_empty()) {
            let section = self.section.clone();
            self.settings.push(Described {
                section,
                label,
                value,
            });
        }
    }

    pub fn switch(&mut self, label: impl ToString, is_on: bool) {
        self.say(label, if is_on { "Yes" } else { "" });
    }

    pub fn year_start(&mut self, month: Option<u32>) {
        let month = month.and_then(|own| MONTH_NAMES.get((own as usize).checked_sub(1)?));
        self.say("Financial years start in", month.unwrap_or(&""));
    }

    fn layout(&mut self, definition: &Definition) {
        let layout = &definition.layout;
        self.section = "How the file is laid out".to_owned();
        self.say(
            "Dataset information sheet",
            layout.information.clone().unwrap_or_default().sheet,
        );
        let records = layout.records.clone().unwrap_or_default();
        self.say("Records sheet", records.sheet);
        self.say("Record id column", records.key);
        self.say("Field the values go to", &definition.events.value_field);
        self.say("Time zone", &definition.time_zone);
        self.say("Texts that mean empty", layout.empty.join(", "));
        self.say("Texts that mean zero", layout.zero.join(", "));
        self.say("Flags beside a number", layout.flags.join(", "));
        self.say("Decimal mark", layout.decimal.map_or("", |own| own.name()));
        self.year_start(layout.year_starts);
        self.switch("Take footnote marks off labels", layout.strip_marks);
        for (at, region) in layout.regions.iter().enumerate() {
            if at > 0 {
                self.section = format!("Table {}", at + 1);
            }
            self.region(region);
        }
    }

    fn checks(&mut self, definition: &Definition) {
        let checks = &definition.checks;
        self.section = "Checks".to_owned();
        self.say(
            "A restatement is large above",
            checks
                .restatement
                .map(|own| format!("{own}%"))
                .unwrap_or_default(),
        );
        self.switch("A jump by a factor of 100 or 1,000", checks.jumps);
        self.switch("A series that stops", checks.stops);
        self.switch("A file older than the last one", checks.older);
        self.switch("Any check holds an unattended load", checks.hold);
        self.switch("A second person must approve each load", checks.approval);
        for rule in &checks.rules {
            let field = super::or_default(&rule.field, &definition.events.value_field);
            self.say(format!("Rule for {field}"), rule.describe());
        }
    }

    fn region(&mut self, region: &Region) {
        self.say("Values sheet", &region.sheet);
        for heading in &region.headings {
            let role = format!("Row {}: {}", heading.row, heading.role.row_title());
            self.line("Heading row", role, heading.meaning(), &heading.holds);
        }
        for column in &region.columns {
            let label = format!("Column {}", column.title());
            let place = column
                .column
                .map(|own| format!(", in {own}"))
                .unwrap_or_default();
            self.line(
                &label,
                format!("{}{place}", column.role.title()),
                column.meaning(),
                &column.holds,
            );
            self.say(
                format!("{label}: property for indent parents"),
                &column.parent_property,
            );
        }
        let holds_values = region.other_columns == OtherColumns::Values;
        self.say(
            "Every other column with a heading",
            if holds_values {
                "Holds values"
            } else {
                "Is not used"
            },
        );
        self.switch(
            "Read it from every sheet that has its headings",
            region.every_sheet,
        );
        self.say("Except", region.except_sheets.join(", "));
        self.switch(
            "Names and values above it are dataset information",
            region.information_above,
        );
        self.switch(
            "A column of texts after values holds their flags",
            region.flag_columns,
        );
        self.say("Property for the sheet's name", &region.sheet_property);
        self.say("Property for the title above it", &region.title_property);
        self.say("Property for section rows", &region.section_property);
        self.say("Ends above the row with the text", &region.ends_above);
        self.say("Ends before the column headed", &region.ends_before);
    }

    fn line(&mut self, label: &str, role: String, meaning: Meaning<'_>, holds: &[String]) {
        let details = [
            (
                "saved as",
                if meaning.role.is_named() {
                    meaning.name
                } else {
                    ""
                },
            ),
            ("date format", meaning.format),
            ("split at", meaning.split),
            (
                "also for",
                if meaning.fill {
                    "the empty cells after a text"
                } else {
                    ""
                },
            ),
            ("found by", &holds.join(", ")),
        ];
        let details = details.iter().filter(|own| !own.1.is_empty());
        self.say(
            label,
            details.fold(role, |text, (what, own)| format!("{text}; {what} {own}")),
        );
    }

    fn ids(&mut self, definition: &Definition) {
        let (records, events) = (&definition.records, &definition.events);
        self.section = "Ids and names".to_owned();
        self.say("Record _id", &records.id);
        self.say("In capitals", if records.capitals { "Yes" } else { "No" });
        self.switch("Runs of _ in a record's _id become one", records.compact);
        self.say("Record name", &records.name);
        self.say("Event list", &events.list);
        self.say("Event _id", &events.id);
        self.say("Event _dsid", &events.dsid);
        for (label, alias) in &records.aliases {
            self.say(format!("In ids, for “{label}”"), alias);
        }
        for (id, stored) in &records.same_as {
            let label = format!("The record {id}");
            if id == stored {
                self.say(label, "A record of its own");
            } else {
                self.say(label, format!("The same record as {stored}"));
            }
        }
        self.section = "More properties".to_owned();
        for own in &records.properties {
            self.say(&own.name, format!("{}: {}", own.kind.title(), own.value));
        }
        self.section = "Calculated fields".to_owned();
        for own in &events.calculated {
            self.say(&own.field, &own.expression);
        }
    }

    fn series(&mut self, series: &SeriesDefinition) {
        self.section = format!("Series {}", series.id);
        self.say(
            "Kind",
            if series.kind() == SeriesKind::Smart {
                "Smart series"
            } else {
                "Event series"
            },
        );
        self.say("Event field", &series.field);
        self.say("Event list", &series.list);
        self.say("Based on", &series.base);
        self.say("Expression", &series.expression);
        self.say("Calendar", series.calendar.map_or("", |own| own.title()));
        self.say(
            "By",
            if series.method == Method::default() {
                ""
            } else {
                series.method.title()
            },
        );
        self.switch("Missing counts as zero", series.missing_as_zero);
        self.say("Currency", &series.currency);
        self.say("Units", &series.units);
        self.say("Name", &series.name);
    }
}

impl Definition {
    pub fn describe(&self) -> Vec<Described> {
        let (mut writer, series) = (Writer::default(), &self.series);
        writer.section = "Loader".to_owned();
        writer.say("Name", &self.name);
        writer.say("Files are expected", &self.expected);
        self.source
            .iter()
            .for_each(|own| writer.source(own, &self.code));
        writer.alerts(&self.alerts);
        if !self.makes_series() {
            writer.section = "Loader".to_owned();
            self.graph
                .iter()
                .for_each(|own| writer.say("Graph", &own.name));
            writer.say("Time zone", &self.time_zone);
            writer.switch(
                "A second person must approve each load",
                self.checks.approval,
            );
            self.table.iter().for_each(|own| writer.table(own));
            self.inputs
                .iter()
                .flatten()
                .for_each(|own| writer.input(own));
            return writer.settings;
        }
        writer.section = "What each load makes".to_owned();
        writer.say("Record type", &self.records.kind);
        writer.say("Event type", &self.events.kind);
        writer.say("Series set", &series.set);
        writer.switch(
            "Changed for this upload",
            !series.set.is_empty() && series.definitions.is_some(),
        );
        writer.say("Value field", &series.value_field);
        writer.say("Source currency", &series.currency);
        writer.say("Source units", &series.units);
        writer.say("Calendar", series.calendar.map_or("", |own| own.title()));
        self.series_definitions()
            .iter()
            .for_each(|own| writer.series(own));
        writer.layout(self);
        writer.ids(self);
        writer.checks(self);
        writer.settings
    }

    /// What `after` has otherwise, section by section.
    pub fn differences(&self, after: &Self) -> Vec<Difference> {
        let (before, after) = (self.describe(), after.describe());
        let value = |settings: &[Described], like: &Described| {
            let same = |own: &&Described| own.section == like.section && own.label == like.label;
            settings
                .iter()
                .find(same)
                .map(|own| own.value.clone())
                .unwrap_or_default()
        };
        let removed = before.iter().filter(|own| value(&after, own).is_empty());
        let all: Vec<_> = after.iter().chain(removed).collect();
        let difference = |own: &&Described| Difference {
            section: own.section.clone(),
            label: own.label.clone(),
            before: value(&before, own),
            after: value(&after, own),
        };
        let mut changed: Vec<_> = all
            .iter()
            .map(difference)
            .filter(|own| own.before != own.after)
            .collect();
        changed.sort_by_key(|own| all.iter().position(|other| other.section == own.section));
        changed
    }
}

impl Role {
    pub fn title(self) -> &'static str {
        match self {
            Self::Date => "Date",
            Self::Year => "Year",
            Self::Quarter => "Quarter",
            Self::Month => "Month",
            Self::Week => "Week",
            Self::Day => "Day",
            Self::Time => "Time",
            Self::Property => "Record property",
            Self::FieldName => "Field names",
            Self::Field => "Event field",
            Self::Value => "Value",
            Self::Unused => "Not used",
        }
    }

    /// A heading row that fills nothing still names the columns.
    pub fn row_title(self) -> &'static str {
        if self == Self::Unused {
            "Just headings"
        } else {
            self.title()
        }
    }
}
