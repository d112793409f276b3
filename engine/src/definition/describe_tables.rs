//! The settings of table loaders and sources, in the words of their screens.

use super::describe::Writer;
use super::{Input, LoadMode, OnBadCell, Part, TableSettings};

impl Writer {
    pub(super) fn table(&mut self, table: &TableSettings) {
        self.section = "What each load does".to_owned();
        self.say("Table", table.table());
        self.say("Each load", LoadMode::ALL[table.mode as usize].2);
        self.say(
            "On a bad cell",
            OnBadCell::ALL[table.on_bad_cell as usize].1,
        );
        self.section = "How the file is written".to_owned();
        self.say("Sheet", &table.sheet);
        self.say(
            "Heading row",
            table
                .heading_row
                .map(|own| own.to_string())
                .unwrap_or_default(),
        );
        self.say(
            "Footer rows",
            table
                .footer_rows
                .map(|own| own.to_string())
                .unwrap_or_default(),
        );
        self.say("Date format", table.dates.map_or("", |own| own.tag()));
        self.year_start(table.year_starts);
        self.say("Decimal mark", table.decimal.map_or("", |own| own.name()));
        self.say("Texts that mean empty", table.empty.join(", "));
        self.switch(
            "Dates in the headings become rows",
            table.wide == Some(true),
        );
        self.section = "Columns".to_owned();
        for column in &table.columns {
            let details = [
                Some(column.name.clone()),
                Some(column.column_type().to_string()),
                column.sign.map(|own| format!("with {own}")),
                column.decimal.map(|own| format!("decimal {}", own.name())),
                column.padded.then(|| "padded with zeros".to_owned()),
                column.key.then(|| "key".to_owned()),
                column.skip.then(|| "not loaded".to_owned()),
            ];
            self.say(column.title(), listed(details));
        }
    }

    pub(super) fn input(&mut self, input: &Input) {
        self.section = format!("Input {}", input.title());
        let own = Input {
            columns: Vec::new(),
            objects: Vec::new(),
            tables: Vec::new(),
            ..input.clone()
        };
        let keys = serde_json::to_value(own).unwrap_or_default();
        for (key, value) in keys.as_object().into_iter().flatten() {
            self.say(
                key,
                value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned),
            );
        }
        for (at, column) in (1..).zip(&input.columns) {
            let formats = column.date_format.iter().cloned().map(Some);
            let details = [
                Some(column.name.clone()),
                Some(column.column_type().to_string()),
            ];
            let key = column.is_key.then(|| "key".to_owned());
            self.say(
                format!("Column {at}"),
                listed(details.into_iter().chain(formats).chain([key])),
            );
        }
        input.parts().for_each(|own| self.part(own));
    }

    fn part(&mut self, part: &Part) {
        let details = [
            Some(super::or_default(&part.path, "The top of the file").to_owned()),
            part.recursive.then(|| "recursive".to_owned()),
            part.ignore_when_null
                .then(|| "without empty rows".to_owned()),
        ];
        self.say(format!("Table {}", part.name), listed(details));
        let lists = [
            ("cascaded", &part.cascade_paths),
            ("renamed", &part.rename_paths),
            ("ignored", &part.ignore_paths),
        ];
        for (what, paths) in lists {
            for path in paths.iter().map(|own| &own.0) {
                let name = (!path.name.is_empty()).then(|| format!("as {}", path.name));
                let key = path.is_key.then(|| "key".to_owned());
                let label = format!("{}: {}", part.name, path.path);
                self.say(label, listed([Some(what.to_owned()), name, key]));
            }
        }
    }
}

fn listed(details: impl IntoIterator<Item = Option<String>>) -> String {
    details.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
