//! Whatever breaks a load or an undo, and whenever, it is whole or missing, and the next one works.
//!
//! `KILLS` sets how many times each kind of load is struck, and its undo as often.

use std::fmt::Write as _;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use sea_orm::sqlx::{self, AssertSqlSafe, Connection, PgConnection};

use crate::PrivatePostgres;
use crate::folder::{Folder, LOADER, Outcome};

const SESSIONS: &str = "pg_stat_activity WHERE pid <> pg_backend_pid()";

struct Trial {
    /// It stops before its folder goes.
    postgres: PrivatePostgres,
    folder: Folder,
    /// The rows that the load changes.
    rows: &'static str,
    random: Rng,
}

impl Trial {
    async fn ask(&self, query: &str) -> String {
        let mut connection = PgConnection::connect(&self.postgres.url()).await.unwrap();
        let query = sqlx::query_scalar::<_, Option<String>>(AssertSqlSafe(query));
        query
            .fetch_one(&mut connection)
            .await
            .unwrap()
            .unwrap_or_default()
    }

    /// A digest of the rows, and the number of the last load.
    async fn state(&self) -> (String, u32) {
        let both = format!(
            "SELECT concat(count(*), '/', sum(hashtext(own::text)), ' ', (SELECT max(number) FROM \
             sheetloom.loads)) FROM ({}) AS own",
            self.rows
        );
        let both = self.ask(&both).await;
        let (digest, last) = both.split_once(' ').unwrap();
        (digest.to_owned(), last.parse().unwrap())
    }

    async fn strike(&mut self, fault: usize, mut command: Child) -> Outcome {
        match fault % 3 {
            0 => command.kill().unwrap(),
            1 => {
                let own = "application_name = 'sheetloom'";
                self.ask(&format!(
                    "SELECT count(pg_terminate_backend(pid))::text FROM {SESSIONS} AND {own}"
                ))
                .await;
            }
            _ => {
                let sessions = self
                    .ask(&format!(
                        "SELECT string_agg(pid::text, ' ') FROM {SESSIONS}"
                    ))
                    .await;
                self.folder.kill_postgres(&sessions);
            }
        }
        let outcome = Outcome::of(command);
        // This starts Postgres again, and waits for a commit that was on its way.
        self.folder.run("tables").exits(0);
        while self
            .ask(&format!(
                "SELECT count(*)::text FROM {SESSIONS} AND application_name = 'sheetloom'"
            ))
            .await
            != "0"
        {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        outcome
    }

    /// Runs a command that is struck on its way, and again if it left nothing.
    async fn survive(&mut self, fault: usize, command: &str, (length, goal): (Duration, &str)) {
        let before = self.state().await;
        let running = self.folder.start(command);
        tokio::time::sleep(length.mul_f64(self.random.f64() * 1.1)).await;
        let outcome = self.strike(fault, running).await;
        if self.state().await == before {
            assert_ne!(outcome.status, Some(0), "{outcome:?}");
            self.folder.run(command).exits(0);
        } else if outcome.status == Some(1) {
            outcome.says("may or may not");
        }
        assert_eq!(
            self.state().await,
            (goal.to_owned(), before.1 + 1),
            "{command}, fault {fault}"
        );
    }
}

async fn strike_often(loader: &str, rows: &'static str, file: impl Fn(u32) -> Vec<u8>) {
    let folder = Folder::new();
    folder.write("loader.yaml", loader);
    folder.write("first", file(1));
    folder.write("next", file(2));
    let postgres = PrivatePostgres::join(&folder.path("data")).unwrap();
    let mut trial = Trial {
        postgres,
        folder,
        rows,
        random: Rng::with_seed(1),
    };
    let (load, mut goals) = ("load next --loader loader.yaml --yes", Vec::new());
    trial.folder.run("load first --loader loader.yaml").exits(0);
    for command in [load, "undo 2"] {
        let start = Instant::now();
        trial.folder.run(command).exits(0);
        goals.push((start.elapsed(), trial.state().await.0));
    }
    assert_ne!(goals[0].1, goals[1].1);
    for fault in 0..std::env::var("KILLS").map_or(3, |own| own.parse().unwrap()) {
        trial.survive(fault, load, (goals[0].0, &goals[0].1)).await;
        let undo = format!("undo {}", trial.state().await.1);
        trial.survive(fault, &undo, (goals[1].0, &goals[1].1)).await;
    }
}

fn prices(release: u32) -> Vec<u8> {
    let mut text = "Date,Apples,Pears\n".to_owned();
    for year in 1500..2000 + release {
        for month in 1..=12 {
            writeln!(text, "{year}-{month:02}-01,{year},{}", year + release).unwrap();
        }
    }
    text.into()
}

#[tokio::test]
async fn series() {
    strike_often(
        LOADER,
        "SELECT record, time, value FROM data.events",
        prices,
    )
    .await;
}

#[tokio::test]
async fn a_table() {
    let loader = "{code: FRUIT, table: {name: fruit}}";
    strike_often(
        loader,
        "SELECT date, apples, pears FROM uploads.fruit",
        prices,
    )
    .await;
}

#[tokio::test]
async fn a_graph() {
    let file = |release| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let headers = workbook.add_worksheet().set_name("Headers").unwrap();
        headers
            .write_row(0, 0, ["age", "age", "attribute", "integer", "TRUE"])
            .unwrap();
        let nodes = workbook
            .add_worksheet()
            .write_row(0, 0, ["NODE", "age"])
            .unwrap();
        for row in 1..2000 * release {
            nodes.write_row(row, 0, [row, row + release]).unwrap();
        }
        workbook.save_to_buffer().unwrap()
    };
    strike_often(
        "{code: AGES, graph: {}}",
        "SELECT node, value FROM data.attributes",
        file,
    )
    .await;
}

/// A limit on the size of files makes Postgres's writes fail, as a full disk does.
#[test]
fn a_database_with_no_room_saves_nothing_and_goes_on_once_it_has_some() {
    let folder = Folder::new();
    folder.write("notes.yaml", "{code: NOTES, table: {name: notes}}");
    let line = format!("a,{}\n", "b".repeat(1500));
    folder.write("notes.csv", format!("Name,Note\n{}", line.repeat(13_000)));
    let load = "load notes.csv --loader notes.yaml --json";
    let free = folder.command(load);
    let mut cramped = Command::new("bash");
    cramped
        .args(["-c", r#"ulimit -f 17000 && exec "$@""#, "-"])
        .arg(free.get_program())
        .args(free.get_args())
        .envs(free.get_envs().filter_map(|own| Some((own.0, own.1?))))
        .current_dir(folder.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Outcome::of(cramped.spawn().unwrap())
        .exits(1)
        .says("could not extend file");
    assert!(!folder.run("tables").exits(0).output.contains("notes"));
    let report = folder.run(load).exits(0).report();
    assert_eq!(
        (&report["load"], &report["rows"]),
        (&1.into(), &13_000.into())
    );
}
