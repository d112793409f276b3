//! The Postgres that the commands run for themselves where there is no `DATABASE_URL`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use crate::folder::{Folder, Outcome, signal};

/// A command that has loaded the prices, and now holds the database while it waits for input.
fn waiting_load(folder: &Folder) -> Child {
    let mut load = folder.start("load prices.csv /dev/stdin --loader fruit.yaml --json");
    let mut report = String::new();
    let mut output = BufReader::new(load.stdout.as_mut().unwrap());
    output.read_line(&mut report).unwrap();
    assert!(
        report.starts_with(r#"{"load":1,"#),
        "{:?}",
        Outcome::of(load)
    );
    load
}

fn exported_values(folder: &Folder) -> usize {
    folder.run("export").exits(0).output.lines().count() - 1
}

impl Folder {
    pub fn postgres_process(&self) -> Option<String> {
        let file = fs::read_to_string(self.path("data/postgres/postmaster.pid")).ok()?;
        file.lines().next().map(str::to_owned)
    }

    /// Kills the private Postgres, and these of its sessions, which may have ended meanwhile.
    pub fn kill_postgres(&self, sessions: &str) {
        let postgres = self.postgres_process().unwrap();
        signal(
            "KILL",
            &format!("{postgres} {sessions} 2>/dev/null || true"),
        );
    }
}

#[test]
fn two_processes_share_it_and_the_last_one_stops_it() {
    let folder = Folder::new();
    let mut first = waiting_load(&folder);
    let postgres = folder.postgres_process().unwrap();
    assert_eq!(exported_values(&folder), 4);
    assert_eq!(folder.postgres_process(), Some(postgres));

    let input = first.stdin.as_mut().unwrap();
    input.write_all(b"Date,Apples\n2024-03-01,2\n").unwrap();
    assert_eq!(Outcome::of(first).exits(0).report()["load"], 2);
    assert_eq!(folder.postgres_process(), None);
    assert_eq!(exported_values(&folder), 5);
}

#[test]
fn processes_that_start_together_make_it_once() {
    let folder = Folder::new();
    let loads = [(); 3].map(|()| folder.start("load prices.csv --loader fruit.yaml --json"));
    let mut numbers = loads.map(|load| Outcome::of(load).exits(0).report()["load"].as_i64());
    numbers.sort_unstable();
    assert_eq!(numbers, [1, 2, 3].map(Some));
    assert_eq!(folder.postgres_process(), None);
}

#[test]
fn after_a_command_is_killed_the_next_one_stops_it() {
    let folder = Folder::new();
    let mut load = waiting_load(&folder);
    load.kill().unwrap();
    load.wait().unwrap();
    assert_eq!(exported_values(&folder), 4);
    assert_eq!(folder.postgres_process(), None);
}

#[test]
fn after_postgres_is_killed_too_its_data_is_recovered() {
    let folder = Folder::new();
    let mut load = waiting_load(&folder);
    load.kill().unwrap();
    load.wait().unwrap();
    folder.kill_postgres("");
    assert_eq!(exported_values(&folder), 4);
    assert_eq!(folder.postgres_process(), None);
}

#[test]
fn data_of_another_major_version_is_refused_untouched() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("data/postgres")).unwrap();
    folder.write("data/postgres/PG_VERSION", "11\n");
    folder
        .run("export")
        .exits(1)
        .says("Postgres 11")
        .says("sheetloom backup");
    assert_eq!(
        fs::read_dir(folder.path("data/postgres")).unwrap().count(),
        1
    );
    let version = fs::read(folder.path("data/postgres/PG_VERSION")).unwrap();
    assert_eq!(version, b"11\n");
}
