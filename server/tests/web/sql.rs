//! Logins for BI tools.

use sea_orm::sqlx::{self, AssertSqlSafe, Connection, PgConnection, Row};

use crate::folder::Folder;
use crate::restricted::add_wages;
use crate::server::{Server, Site};

/// The first column of a query's rows, or Postgres's refusal.
pub async fn query(url: &str, statement: &str) -> Result<Vec<String>, String> {
    let mut connection = PgConnection::connect(url.trim())
        .await
        .map_err(|own| own.to_string())?;
    let rows = sqlx::raw_sql(AssertSqlSafe(statement))
        .fetch_all(&mut connection)
        .await;
    Ok(rows
        .map_err(|own| own.to_string())?
        .iter()
        .map(|row| row.get_unchecked(0))
        .collect())
}

pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

#[tokio::test]
async fn a_login_reads_the_views_and_only_the_restricted_loaders_that_it_was_given() {
    let site = Site::new("").await;
    add_wages(&site);
    let login = |name: &str, more: &str| {
        site.folder
            .run(&format!("sql-login make {name}{more}"))
            .exits(0)
            .output
    };
    let (plain, payroll) = (login("plain", ""), login("payroll", " --loader WAGES"));
    for source in [
        "records",
        "events",
        "events_between('2024-01-01', '2024-01-01')",
    ] {
        let records = format!("SELECT DISTINCT record FROM data.{source} ORDER BY 1");
        assert_eq!(query(&plain, &records).await.unwrap(), ["APPLES", "PEARS"]);
        assert_eq!(
            query(&payroll, &records).await.unwrap(),
            ["APPLES", "CLERKS", "PEARS"]
        );
    }
    // A reader's own condition is never worked out on a hidden row.
    let failing =
        "SELECT record FROM events WHERE 1 / (length(record || '') - ascii(record) + 61) = 9";
    assert_eq!(query(&plain, failing).await, Ok(Vec::new()));
    assert!(
        query(&payroll, failing)
            .await
            .unwrap_err()
            .contains("division by zero")
    );
    assert_eq!(
        query(&plain, "SELECT DISTINCT sheet FROM events")
            .await
            .unwrap(),
        ["Sheet1"]
    );
    for statement in [
        "SELECT * FROM sheetloom.people",
        "SELECT * FROM sheetloom.event_blocks",
        "SELECT * FROM sheetloom.visible_blocks",
        "SELECT sheetloom.sheet_name(2, 1)",
        "SET TRANSACTION READ WRITE; CREATE TABLE data.own ()",
    ] {
        let refusal = query(&payroll, statement).await.unwrap_err();
        assert!(
            refusal.contains("permission denied"),
            "{statement}: {refusal}"
        );
    }
    site.folder
        .run("sql-login make sheetloom")
        .exits(1)
        .says("Sheetloom did not make");
    site.folder.run("sql-login delete plain").exits(0);
    assert!(
        query(&plain, "SELECT 1")
            .await
            .unwrap_err()
            .contains("does not exist")
    );
}

#[tokio::test]
async fn the_private_database_opens_a_port_with_a_password_under_a_running_server() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let viewer = server.person(&folder, "viewer", "viewer").await;
    folder.run("load prices.csv --loader fruit.yaml").exits(0);
    let port = free_port();
    let url = folder
        .run(&format!("sql-login make reports --port {port}"))
        .exits(0)
        .output;
    let count = "SELECT count(*) FROM data.events";
    assert_eq!(query(&url, count).await.unwrap(), ["4"]);
    viewer.ask("GET records").await.is(200);
    for user in ["reports:wrong", "sheetloom"] {
        let refusal = query(
            &format!("postgresql://{user}@127.0.0.1:{port}/postgres"),
            count,
        )
        .await;
        assert!(
            refusal
                .unwrap_err()
                .contains("password authentication failed")
        );
    }
    drop(server);
    let _server = Server::start(&folder, "");
    assert_eq!(query(&url, count).await.unwrap(), ["4"]);
}
