//! A service on an empty database, and a loader of prices with files for it.

use std::future::pending;

use bytes::Bytes;
use chrono::{Days, NaiveDate};
use engine::catalog::Basis;
use engine::definition::Definition;
use engine::history::{AsOf, Chosen, NEVER, Retention};
use engine::report::Report;
use engine::series::SeriesValues;
use sheetloom_service::export::{Format, Selection, Shape};
use sheetloom_service::{
    Actor, Consent, File, LoadRequest, Location, Result, SaveRequest, Service, Watch,
};
use store::Store;
use store::history::wholes;

use crate::database::Database;

const LOADER: &str = "
code: PRICES
name: Fruit prices
layout:
  regions:
    - sheet: Sheet1
      headings: [{row: 1}]
      columns:
        - {heading: Fruit, role: property}
        - {heading: Date, role: date}
        - {heading: Price, role: value}
      other_columns: unused
records: {id: '{Fruit}', name: '{Fruit}'}
events: {list: DAILY, id: 'D{date}', value_field: price}
";

/// The loader of files with the columns Fruit, Date and Price.
pub fn loader() -> Definition {
    loader_with(&[])
}

/// The same, with more columns, each as its heading and role.
pub fn loader_with(columns: &[(&str, &str)]) -> Definition {
    let column = |(heading, role): &_| format!("  - {{heading: {heading}, role: {role}}}\n      ");
    let more: String = columns.iter().map(column).collect();
    let yaml = LOADER.replace("other_columns", &format!("{more}other_columns"));
    Definition::from_yaml(yaml.as_bytes()).unwrap()
}

/// The loader of prices, with more settings written as YAML.
pub fn loader_and(settings: &str) -> Definition {
    Definition::from_yaml(format!("{LOADER}{settings}").as_bytes()).unwrap()
}

/// The loader of prices, with these templates for the ids of records and events.
pub fn with_ids(record: &str, event: &str) -> Definition {
    let mut definition = loader();
    (definition.records.id, definition.events.id) = (record.to_owned(), event.to_owned());
    definition
}

pub fn coded(code: &str, definition: Definition) -> Definition {
    Definition {
        code: code.parse().unwrap(),
        ..definition
    }
}

pub fn prices(rows: &[impl AsRef<str>]) -> String {
    let rows: Vec<_> = rows.iter().map(AsRef::as_ref).collect();
    format!("Fruit,Date,Price\n{}\n", rows.join("\n"))
}

/// A file with a price for each day from 1 January 2024, as in `Apple 1 2 - 4`, where `-` is none.
pub fn january(lines: &[&str]) -> String {
    let rows = lines.iter().flat_map(|line| {
        let (fruit, values) = line.split_once(' ').unwrap();
        let days = (1..).zip(values.split(' ')).filter(|own| own.1 != "-");
        days.map(move |(day, price)| format!("{fruit},2024-01-{day:02},{price}"))
    });
    prices(&rows.collect::<Vec<_>>())
}

/// An event of such a file or, with day 0, its whole record.
pub fn chosen(record: &str, day: u8) -> Chosen {
    let named = (day > 0).then(|| ("DAILY".to_owned(), format!("D202401{day:02}")));
    let (list, event) = named.unwrap_or_default();
    Chosen {
        record: record.to_owned(),
        list,
        event,
    }
}

/// The date this many days into 2020.
pub fn day(number: u64) -> NaiveDate {
    NaiveDate::from_ymd_opt(2020, 1, 1).unwrap() + Days::new(number)
}

pub fn actor() -> Actor {
    Actor::of_command("mina")
}

pub fn selection(record: Option<&str>) -> Selection {
    Selection {
        record: record.map(str::to_owned),
        loader: None,
    }
}

pub fn request(definition: &Definition, content: impl AsRef<[u8]>) -> LoadRequest {
    LoadRequest {
        file: File::Content(Bytes::copy_from_slice(content.as_ref())),
        file_name: "prices.csv".to_owned(),
        definition: definition.clone(),
        basis: Basis::Any,
        consent: Consent::Given,
        idempotency_key: None,
        batch: Default::default(),
    }
}

/// New, revised, unchanged and absent.
pub fn changes(report: &Report) -> [usize; 4] {
    let changes = report.changes;
    [
        changes.new,
        changes.revised,
        changes.unchanged,
        changes.absent,
    ]
}

pub struct Fixture {
    pub service: Service,
    pub database: Database,
}

impl Fixture {
    pub async fn new() -> Self {
        let database = Database::new().await;
        let location = Location::Url(database.url.clone());
        let service = Service::open(&location).await.unwrap();
        Self { service, database }
    }

    pub async fn send(&self, request: &LoadRequest) -> Result<Report> {
        self.send_until(request, pending()).await
    }

    pub async fn send_until(
        &self,
        request: &LoadRequest,
        stop: impl Future<Output = ()>,
    ) -> Result<Report> {
        let watch = Watch { show: |_| (), stop };
        self.service.load(&actor(), request, watch).await
    }

    /// Loads a file, and checks that its preview said just what the load then did.
    pub async fn load(&self, definition: &Definition, content: impl AsRef<[u8]>) -> Report {
        let (actor, request) = (actor(), request(definition, content));
        let preview = self.service.preview(&actor, &request.file, definition);
        let mut foreseen = preview.await.unwrap().report;
        let report = self.send(&request).await.unwrap();
        assert_eq!(report.problems, []);
        foreseen.load = report.load;
        assert_eq!(foreseen, report);
        report
    }

    pub async fn export(&self, record: Option<&str>) -> Result<String> {
        let mut csv = Vec::new();
        self.service
            .export(
                &actor(),
                &selection(record),
                (Format::Csv, Shape::Long),
                &mut csv,
            )
            .await?;
        Ok(String::from_utf8(csv).unwrap())
    }

    /// Each price as its record, its day of January and its value, as of a load or now.
    pub async fn prices(&self, load: Option<i32>) -> Vec<String> {
        let then = self
            .service
            .as_of(actor(), load.map(AsOf::Load))
            .await
            .unwrap();
        let (mut csv, form) = (Vec::new(), (Format::Csv, Shape::Long));
        self.service
            .export(&then, &selection(None), form, &mut csv)
            .await
            .unwrap();
        let price = |line: &str| {
            let cells: Vec<_> = line.split(',').collect();
            (cells[4] == "price").then(|| format!("{} {} {}", cells[0], &cells[3][8..10], cells[5]))
        };
        String::from_utf8(csv)
            .unwrap()
            .lines()
            .filter_map(price)
            .collect()
    }

    pub async fn undo(&self, load: i32) -> Report {
        let (foreseen, digest) = self.service.preview_undo(&actor(), load).await.unwrap();
        let report = self
            .service
            .undo(&actor(), load, Some(&digest))
            .await
            .unwrap();
        assert_eq!(
            Report {
                load: None,
                ..report.clone()
            },
            foreseen
        );
        report
    }

    /// Has retention let go of what was replaced up to this load.
    pub async fn keep_history_from(&self, load: i32) {
        let age = "UPDATE loads SET loaded_at = now() - interval '40 days' WHERE number <=";
        self.rows(&format!("{age} {load}")).await;
        let month = Retention {
            file_days: None,
            history_days: Some(31),
        };
        self.service.set_retention(&actor(), month).await.unwrap();
    }

    /// Why an undo is refused.
    pub async fn refusal(&self, load: i32) -> String {
        let undone = self.service.undo(&actor(), load, None).await;
        undone.unwrap_err().to_string()
    }

    /// Gives what the saved loader has stored the ids of this one.
    pub async fn rename(&self, edited: &Definition) -> Result<Report> {
        let saved = self.service.loader(&actor(), &edited.code).await?;
        Ok(self
            .service
            .rename(&actor(), edited, saved.version)
            .await?
            .0)
    }

    pub async fn save(&self, definition: &Definition, basis: Basis) -> Result<i32> {
        let request = SaveRequest::new(definition.clone(), basis);
        self.service.save_loader(&actor(), &request).await
    }

    pub async fn series(&self, key: &str) -> SeriesValues {
        let keys = [key.parse().unwrap()];
        self.service
            .series(&actor(), &keys)
            .await
            .unwrap()
            .remove(0)
    }

    /// The values of a series, in the periods that have one.
    pub async fn numbers(&self, key: &str) -> Vec<f64> {
        self.series(key).await.known().map(|own| own.1).collect()
    }

    pub async fn rows(&self, statements: &str) -> Vec<String> {
        let settings = "SET search_path = sheetloom; SET TIME ZONE 'UTC'";
        self.database
            .run(&format!("{settings}; {statements}"))
            .await
    }

    /// These columns of the current values.
    pub async fn values(&self, columns: &str) -> Vec<String> {
        let order = "record, list, time, event, field";
        let query = format!("SELECT {columns} FROM data.events ORDER BY {order}");
        self.rows(&query).await
    }

    /// Each replaced price as its record, event, value, cell, load and the load that replaced it.
    pub async fn replaced_prices(&self) -> Vec<String> {
        let location = Location::Url(self.database.url.clone());
        let store = Store::open(&location).await.unwrap();
        let transaction = store.begin_reading().await.unwrap();
        let ids = self
            .rows("SELECT DISTINCT record FROM replaced_blocks")
            .await;
        let mut lines = Vec::new();
        for whole in wholes(&transaction, ids, 0).await.unwrap() {
            for list in &whole.lists {
                for version in list.versions().filter(|own| own.until != NEVER) {
                    let (events, at) = list.event(version);
                    let prices = events.field("price");
                    let price = prices.and_then(|own| Some((own.get(at)?.text(), own.place(at))));
                    lines.extend(price.map(|(price, cell)| {
                        let (event, load) =
                            (format!("{}|{}", whole.id, events.id(at)), version.origin);
                        let line = format!("{event}|{price}|{cell}|{load}|{}", version.until);
                        (whole.id.clone(), event, load, line)
                    }));
                }
            }
        }
        transaction.commit().await.unwrap();
        lines.sort();
        lines.into_iter().map(|own| own.3).collect()
    }

    /// Every row of these tables, with the transaction that wrote it.
    pub async fn snapshot(&self, tables: &[&str]) -> Vec<String> {
        let select = |table| format!("SELECT xmin, own::text FROM {table} AS own ORDER BY 2;");
        self.rows(&tables.iter().map(select).collect::<String>())
            .await
    }

    /// All that a load writes, but for its file.
    pub async fn everything(&self) -> Vec<String> {
        let catalog = ["loaders", "loader_versions", "loads", "holdings"];
        self.snapshot(&[DATA_TABLES, catalog].concat()).await
    }
}

pub const DATA_TABLES: [&str; 4] = ["records", "feeds", "event_blocks", "replaced_blocks"];
