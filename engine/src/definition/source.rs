//! Where a loader fetches its own file from, when, and whom it tells of trouble.

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use super::{Code, is_default};

/// Declares settings of which any may be left out.
macro_rules! settings {
    ($(#[$own:meta])* $name:ident { $($(#[$note:meta])* $key:ident: $kind:ty),* $(,)? }) => {
        $(#[$own])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {$(
            $(#[$note])*
            #[serde(skip_serializing_if = "is_default")]
            pub $key: $kind,
        )*}
    };
}

settings!(Fetch {
    url: String,
    /// In Rhai, in place of the request below.
    script: String,
    headers: Vec<Header>,
    /// With one, the request is a POST.
    body: String,
    body_type: BodyType,
    variables: Variables,
    secrets: Vec<SecretUse>,
    read: Reading,
    paging: Paging,
    /// A [`crate::schedule::Schedule`]. With none, it runs only when asked.
    schedule: String,
    /// Whether the schedule and a backfill skip weekends and holidays.
    business_days: bool,
    holidays: Vec<NaiveDate>,
    retries: Option<u32>,
});

settings!(Header {
    name: String,
    value: String
});

settings!(
    /// The source is read once for each set, which has a value for each name.
    Variables {
        names: Vec<String>,
        sets: Vec<Vec<String>>,
    }
);

settings!(SecretUse {
    name: String,
    /// Where its value is kept. Loaders that name one record share it.
    record: String,
});

settings!(
    /// How an answer becomes a file.
    Reading {
        /// The path of the records in JSON or XML.
        records: String,
        /// The CSS selector of a page's table.
        table: String,
        sheet: String,
        /// The pattern of a file in a zip archive.
        member: String,
        separator: Option<Separator>,
        /// From 1, or 0 for none.
        heading_row: Option<u32>,
        /// Rows between the headings and the data.
        skip_rows: Option<u32>,
        /// A column to add, with the date that is loaded.
        date_column: String,
        /// Columns that count seconds since 1970.
        unix_times: Vec<String>,
    }
);

settings!(Paging {
    by: PagedBy,
    /// Where in a JSON answer the next link or the cursor stands.
    path: String,
    /// The query's key for the page's number or the cursor.
    parameter: String,
});

settings!(Alerts {
    email: Vec<String>,
    /// It may hold the name of a secret's record in braces.
    webhook: String,
    /// A dataset is stale once its last event is this many days old.
    stale_days: Option<u32>,
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyType {
    #[default]
    Form,
    Json,
    Text,
}

impl BodyType {
    /// Each with its title and its media type.
    pub const ALL: [(Self, &str, &str); 3] = [
        (
            Self::Form,
            "Form fields",
            "application/x-www-form-urlencoded",
        ),
        (Self::Json, "JSON", "application/json"),
        (Self::Text, "Plain text", "text/plain; charset=utf-8"),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Separator {
    Comma,
    Semicolon,
    Tab,
    Pipe,
    Spaces,
}

impl Separator {
    /// Each with its title and its character.
    pub const ALL: [(Self, &str, u8); 5] = [
        (Self::Comma, "Comma", b','),
        (Self::Semicolon, "Semicolon", b';'),
        (Self::Tab, "Tab", b'\t'),
        (Self::Pipe, "Pipe", b'|'),
        (Self::Spaces, "Spaces", b' '),
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PagedBy {
    #[default]
    None,
    Link,
    Number,
    Cursor,
}

impl PagedBy {
    pub const ALL: [(Self, &str); 4] = [
        (Self::None, "One answer"),
        (Self::Link, "A next link"),
        (Self::Number, "A page number"),
        (Self::Cursor, "A cursor"),
    ];
}

impl SecretUse {
    pub fn record(&self, loader: &Code) -> String {
        match self.record.trim() {
            "" => format!("etl_{loader}_{}", self.name.trim().replace(' ', "_")).to_lowercase(),
            record => record.to_lowercase(),
        }
    }
}

impl Fetch {
    fn is_business_day(&self, day: NaiveDate) -> bool {
        day.weekday().number_from_monday() <= 5 && !self.holidays.contains(&day)
    }

    pub fn business_day_before(&self, day: NaiveDate) -> NaiveDate {
        std::iter::successors(day.pred_opt(), NaiveDate::pred_opt)
            .find(|own| self.is_business_day(*own))
            .unwrap_or(day)
    }

    pub fn runs_on(&self, day: NaiveDate) -> bool {
        !self.business_days || self.is_business_day(day)
    }

    pub fn has_script(&self) -> bool {
        !self.script.trim().is_empty()
    }

    /// The texts that placeholders may stand in.
    pub fn templates(&mut self) -> impl Iterator<Item = &mut String> {
        let headers = self.headers.iter_mut().map(|own| &mut own.value);
        [&mut self.url, &mut self.body].into_iter().chain(headers)
    }

    /// Whether what it fetches depends on the date that is loaded.
    pub fn is_dated(&self) -> bool {
        let has_date = |own: &mut String| own.contains("{date") || own.contains("{previous");
        match self.has_script() {
            true => self.script.contains("date") || self.script.contains("previous"),
            false => self.clone().templates().any(has_date),
        }
    }

    /// Gives a variable or a secret another name wherever it is used.
    pub fn rename(&mut self, old: &str, new: &str) {
        let [old, new] = [old, new].map(|own| format!("{{{own}}}"));
        self.templates()
            .for_each(|own| *own = own.replace(&old, &new));
    }
}
