use crate::database::Database;
use crate::folder::{Folder, LOADER};

const SAVED: &str = "SELECT hash FROM sheetloom.files UNION SELECT code FROM sheetloom.loaders";

#[tokio::test]
async fn a_refusal_prints_its_report_and_saves_nothing() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.write("empty.csv", "");
    folder.write("twice.csv", "Date,Apples\n2024-01-01,1\n2024-01-01,2\n");
    for (arguments, code, cause) in [
        ("empty.csv --loader fruit.yaml", "unreadable_file", "empty"),
        (
            "lost.csv --loader fruit.yaml",
            "unreadable_file",
            "lost.csv",
        ),
        (
            "twice.csv --loader fruit.yaml",
            "event_id_twice",
            "Sheet1!B3",
        ),
        (
            "prices.csv --loader lost.yaml",
            "unreadable_file",
            "lost.yaml",
        ),
        ("prices.csv --loader LOST", "wrong_setting", "LOST"),
    ] {
        for command in ["preview", "load"] {
            let refused = folder.run(&format!("{command} {arguments} --json"));
            let report = refused.exits(1).says(cause).report();
            assert!(report["load"].is_null());
            assert_eq!(report["problems"][0]["code"], code, "{command} {arguments}");
        }
        let values = folder.run(&format!("preview {arguments} --values"));
        assert_eq!(values.exits(1).says(cause).output, "");
    }
    assert!(database.run(SAVED).await.is_empty());
}

#[tokio::test]
async fn files_after_a_refused_one_are_not_tried_and_those_before_it_stay() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.write("later.csv", "Date,Apples\n2025-01-01,1\n");
    let loaded = folder.run("load prices.csv lost.csv later.csv --loader fruit.yaml --json");
    let loaded = loaded.exits(1).says("later.csv was not tried");
    assert_eq!(loaded.output.lines().count(), 2);
    let names = database.run("SELECT file_name FROM sheetloom.loads").await;
    assert_eq!(names, ["prices.csv"]);
}

#[test]
fn an_unknown_key_is_named_with_its_line() {
    let folder = Folder::new();
    folder.write(
        "fruit.yaml",
        LOADER.replace("heading: Date", "haeding: Date"),
    );
    let refused = folder.run("load prices.csv --loader fruit.yaml");
    refused
        .exits(1)
        .says("fruit.yaml")
        .says("haeding")
        .says("line 6");
    assert!(!folder.path("data").exists());
}

#[tokio::test]
async fn a_question_stops_the_command_with_the_setting_that_answers_it() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.write(
        "either.csv",
        "Date,Apples\n03/04/2024,1\n05/06/2024,2\n07/02/2024,3\n",
    );
    let setting = "layout.regions[0].columns[0].format: dd/MM/yyyy";
    let detected = folder.run("detect either.csv").exits(1).says(setting);
    assert!(
        detected.output.starts_with("code: EITHER\n"),
        "{detected:?}"
    );
    let load = "load either.csv --loader fruit.yaml";
    folder.run(load).exits(1).says("3 April 2024").says(setting);
    assert!(database.run(SAVED).await.is_empty());

    let answered = LOADER.replace("role: date", "role: date, format: dd/MM/yyyy");
    folder.write("fruit.yaml", answered);
    folder.run(load).exits(0);
    assert!(folder.run("export").output.contains("2024-04-03T"));
}

#[tokio::test]
async fn a_database_that_cannot_be_opened_is_a_problem_in_the_report() {
    let mut database = Database::new().await;
    database.url = database.url.replace("/test_", "/missing_");
    let folder = Folder::on(&database);
    for command in ["preview", "load"] {
        let failed = folder.run(&format!("{command} prices.csv --loader fruit.yaml --json"));
        let report = failed.exits(1).says("DATABASE_URL").report();
        assert_eq!(report["problems"][0]["code"], "load_failed");
    }
    assert_eq!(folder.run("export").exits(1).says("missing_").output, "");
}

#[tokio::test]
async fn an_unknown_record_is_not_an_empty_export() {
    let database = Database::new().await;
    let refused = Folder::on(&database).run("export --record PLUM");
    assert_eq!(refused.exits(1).says("PLUM").output, "");
}
