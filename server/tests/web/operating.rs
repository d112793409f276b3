//! Outages, stopping, metrics, backups and TLS.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use crate::database::Database;
use crate::folder::{Folder, Outcome, PRICES, signal};
use crate::restricted::add_wages;
use crate::server::{Answer, PASSWORD, Server, Site};
use crate::sql::{free_port, query};

#[tokio::test]
async fn requests_get_503_while_the_database_is_away_and_then_pass_again() {
    let site = Site::new("").await;
    let name = site
        .database
        .run("SELECT current_database()")
        .await
        .remove(0);
    let outside = site.database.url.replace(&name, "postgres");
    let allow = |is_allowed| format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {is_allowed}");
    let cut =
        format!("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'");
    let _hold = site.hold_loads().await;
    let (cut_off, ()) = tokio::join!(
        site.editor.send("POST loaders/FRUIT/loads", PRICES),
        async {
            site.database.until_waiting(1).await;
            query(&outside, &allow(false)).await.unwrap();
            query(&outside, &cut).await.unwrap();
        }
    );
    cut_off.refuses(503, "service_unavailable");
    for path in ["/healthz", "/data", "records"] {
        let answer = site.editor.ask(&format!("GET {path}")).await.is(503);
        assert!(!answer.text.contains(&name), "{answer:?}");
    }
    query(&outside, &allow(true)).await.unwrap();
    assert_eq!(site.editor.ask("GET loads").await.json()["total"], 1);
}

#[tokio::test]
async fn a_private_database_that_dies_is_started_again() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let process = || fs::read_to_string(folder.path("data/postgres/postmaster.pid")).unwrap();
    let before = process();
    signal("QUIT", before.lines().next().unwrap());
    let log = || fs::read_to_string(folder.path("server.log")).unwrap();
    let is_back = |own: &Answer| own.status == 200 && log().contains("started again");
    server.nobody().until("GET /healthz", is_back).await;
    assert_ne!(process(), before);
}

#[tokio::test]
async fn a_server_that_is_told_to_stop_finishes_its_load() {
    let mut site = Site::new("").await;
    let hold = site.hold_loads().await;
    let (loaded, ()) = tokio::join!(
        site.editor.send("POST loaders/FRUIT/loads", PRICES),
        async {
            site.database.until_waiting(1).await;
            site.server.ask_to_stop();
            while site
                .server
                .nobody()
                .request("GET /healthz")
                .send()
                .await
                .is_ok()
            {}
            drop(hold);
        }
    );
    assert_eq!(loaded.is(200).json()["load"], 2);
    assert!(site.server.process.wait().unwrap().success());
}

#[tokio::test]
async fn metrics_need_their_own_token() {
    let site = Site::new("--metrics-token scraping").await;
    site.editor
        .send("POST loaders/FRUIT/loads", PRICES)
        .await
        .is(200);
    site.editor.ask("GET /metrics").await.is(401);
    let scrape = |token| {
        Answer::to(
            site.server
                .nobody()
                .request("GET /metrics")
                .bearer_auth(token),
        )
    };
    scrape("scrapinG").await.is(401);
    let route = r#"_count{route="/api/v1/loaders/{code}/loads",status="200"} 1"#;
    scrape("scraping")
        .await
        .has("sheetloom_loaded_events_total 4")
        .has(route);
}

#[tokio::test]
async fn a_backup_restored_into_an_empty_database_exports_the_same_bytes() {
    let site = Site::new("").await;
    add_wages(&site);
    site.person("outsider", "viewer").await;
    site.folder.run("backup all.dump").exits(0);
    let backup = site.folder.path("all.dump");
    assert_eq!(
        backup.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    let restore = format!("restore {}", backup.display());
    site.folder.run(&restore).exits(1).says("not empty");

    let database = Database::new().await;
    for restored in [Folder::new(), Folder::on(&database)] {
        restored.write("cut.dump", &fs::read(&backup).unwrap()[..30_000]);
        restored
            .run("restore cut.dump")
            .exits(1)
            .says("pg_restore failed");
        restored.run(&restore).exits(0);
        for command in ["export", "series APPLES:TOTAL"] {
            assert_eq!(
                restored.run(command).exits(0).output,
                site.folder.run(command).output
            );
        }
        let server = Server::start(&restored, "");
        let outsider = server
            .nobody()
            .sign_in("outsider", PASSWORD)
            .await
            .session(&server);
        assert_eq!(outsider.ask("GET loads/1/file").await.text, PRICES);
        outsider.ask("GET records/CLERKS").await.is(404);
        assert_eq!(
            restored
                .run("load prices.csv --loader FRUIT --json")
                .report()["load"],
            4
        );
    }
}

#[tokio::test]
async fn postgres_is_reached_over_tls_and_its_certificate_is_checked() {
    let (folder, port) = (Folder::new(), free_port());
    let postgres = crate::PrivatePostgres::join(&folder.path("data")).unwrap();
    let certify = || rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let (own, key) = (certify(), folder.path("data/postgres/server.key"));
    folder.write("data/postgres/server.crt", own.cert.pem());
    folder.write("other.crt", certify().cert.pem());
    fs::write(&key, own.signing_key.serialize_pem()).unwrap();
    fs::set_permissions(&key, fs::Permissions::from_mode(0o600)).unwrap();
    chown(
        &key,
        Some(folder.path("data/postgres").metadata().unwrap().uid()),
        None,
    )
    .unwrap();
    folder.write(
        "data/postgres/pg_hba.conf",
        "local all all trust\nhostssl all all all password",
    );
    for statement in [
        "ALTER SYSTEM SET ssl = on",
        "ALTER ROLE sheetloom PASSWORD 'p@ss'",
    ] {
        query(&postgres.url(), statement).await.unwrap();
    }
    folder
        .run(&format!("sql-login make reports --port {port}"))
        .exits(0);
    let run = |command: &str, root: &str| {
        let tls = format!("sslmode=verify-full&sslrootcert={root}");
        let url = format!("postgresql://sheetloom:p%40ss@127.0.0.1:{port}/postgres?{tls}");
        Outcome::of(
            folder
                .command(command)
                .env("DATABASE_URL", url)
                .spawn()
                .unwrap(),
        )
    };
    run(
        "load prices.csv --loader fruit.yaml",
        "data/postgres/server.crt",
    )
    .exits(0);
    run("backup all.dump", "data/postgres/server.crt").exits(0);
    run("export", "other.crt").exits(1).says("certificate");
}
