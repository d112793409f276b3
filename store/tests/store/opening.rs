use sheetloom_store::{Error, Location, Store};

use crate::database::Database;

#[tokio::test]
async fn servers_that_start_together_migrate_once() {
    let database = Database::new().await;
    let location = Location::Url(database.url.clone());
    let gate = database.hold("CREATE SCHEMA sheetloom").await;
    let open_gate = async {
        database.until_waiting(2).await;
        drop(gate);
    };
    let (one, other, ()) = tokio::join!(Store::open(&location), Store::open(&location), open_gate);
    one.unwrap().ping().await.unwrap();
    other.unwrap().ping().await.unwrap();
    let applied = "SELECT version FROM sheetloom.seaql_migrations";
    assert_eq!(database.run(applied).await, ["m0001_series"]);
}

#[tokio::test]
async fn other_tables_in_the_database_are_left_alone() {
    let database = Database::new().await;
    let own = "CREATE TABLE loads AS SELECT 7 AS tonnes; CREATE SCHEMA data";
    database.run(own).await;
    let location = Location::Url(database.url.clone());
    Store::open(&location).await.unwrap();
    let tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'";
    assert_eq!(database.run(tables).await, ["loads"]);
    assert_eq!(database.run("TABLE public.loads").await, ["7"]);
}

#[tokio::test]
async fn a_database_that_does_not_exist_is_named() {
    let database = Database::new().await;
    let location = Location::Url(database.url.replace("/test_", "/missing_"));
    let error = Store::open(&location).await.err().unwrap();
    assert!(matches!(error, Error::Connect(_)));
    assert!(error.to_string().contains("missing_"), "{error}");
}
