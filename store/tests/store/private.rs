use std::fs;
use std::os::unix::fs::PermissionsExt;

use sheetloom_store::{Location, PrivateError, PrivatePostgres, Store};
use tempfile::TempDir;

#[tokio::test]
async fn a_closed_folder_with_an_odd_name_works_and_so_does_its_address() {
    let parent = TempDir::new().unwrap();
    fs::set_permissions(&parent, fs::Permissions::from_mode(0o700)).unwrap();
    assert_works_in(&parent).await;
}

#[tokio::test]
async fn an_open_folder_with_an_odd_name_works_and_so_does_its_address() {
    let parent = TempDir::new().unwrap();
    fs::set_permissions(&parent, fs::Permissions::from_mode(0o755)).unwrap();
    assert_works_in(&parent).await;
}

async fn assert_works_in(parent: &TempDir) {
    let folder = parent.path().join("R&D, é's #1");
    let location = Location::Private(folder.clone());
    let store = Store::open(&location).await.unwrap();
    let address = Location::Url(store.private_url().unwrap());
    Store::open(&address).await.unwrap().close().await;
    let cluster = folder.join("postgres");
    let mode = cluster.metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o700);
    store.close().await;
    assert!(!cluster.join("postmaster.pid").exists());
}

#[test]
fn half_a_cluster_that_a_kill_left_is_made_again() {
    let folder = TempDir::new().unwrap();
    let draft = folder.path().join("postgres.new");
    fs::create_dir(&draft).unwrap();
    fs::write(draft.join("PG_VERSION"), "").unwrap();
    let _postgres = PrivatePostgres::join(folder.path()).unwrap();
    assert!(!draft.exists());
    assert!(folder.path().join("postgres/postmaster.pid").exists());
}

#[test]
fn a_path_too_long_for_a_socket_is_refused() {
    let parent = TempDir::new().unwrap();
    let refused = PrivatePostgres::join(&parent.path().join("long".repeat(30)));
    assert!(matches!(refused, Err(PrivateError::PathTooLong(_))));
}
