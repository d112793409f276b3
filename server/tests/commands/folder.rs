//! A folder with a file of prices and its loader, in which the binary is run.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::database::Database;

pub const PRICES: &str = "Date,Apples,Pears\n2024-01-01,1.5,2\n2024-02-01,1.75,2.5\n";
pub const LOADER: &str = "\
code: FRUIT
layout:
  regions:
    - sheet: Sheet1
      headings: [{row: 1, role: property, name: Fruit}]
      columns: [{heading: Date, role: date}]
";

pub struct Folder {
    folder: TempDir,
    url: String,
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

impl Folder {
    /// One whose commands use a private database in `data`.
    pub fn new() -> Self {
        let folder = Self {
            folder: TempDir::new().unwrap(),
            url: String::new(),
        };
        folder.write("prices.csv", PRICES);
        folder.write("fruit.yaml", LOADER);
        folder
    }

    pub fn on(database: &Database) -> Self {
        Self {
            url: database.url.clone(),
            ..Self::new()
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sheetloom"));
        command
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .env("DATABASE_URL", &self.url)
            .env("SHEETLOOM_DATA_DIR", "data")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.start(arguments))
    }
}

impl Outcome {
    pub fn of(process: Child) -> Self {
        let ended = process.wait_with_output().unwrap();
        Self {
            status: ended.status.code(),
            output: String::from_utf8(ended.stdout).unwrap(),
            errors: String::from_utf8(ended.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.errors.contains(text), "{text:?} is not in {self:?}");
        self
    }

    pub fn report(&self) -> Value {
        serde_json::from_str(&self.output).unwrap()
    }
}

pub fn signal(name: &str, process: &str) {
    let kill = format!("kill -{name} {process}");
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}
