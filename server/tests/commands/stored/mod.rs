//! What each release has stored opens whole. A release's folder has its backup, some loaders with
//! their files, and a transcript of commands with what they printed then.

use std::fs;
use std::path::Path;

use crate::database::Database;
use crate::folder::Folder;

#[tokio::test]
async fn the_backup_and_the_loaders_of_every_release_give_what_they_gave() {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/commands/stored");
    let releases = fs::read_dir(all).unwrap().map(|own| own.unwrap().path());
    let releases: Vec<_> = releases.filter(|own| own.is_dir()).collect();
    assert!(!releases.is_empty());
    for release in releases {
        let database = Database::new().await;
        let folder = Folder::on(&database);
        for file in fs::read_dir(&release).unwrap().map(Result::unwrap) {
            folder.write(
                file.file_name().to_str().unwrap(),
                fs::read(file.path()).unwrap(),
            );
        }
        folder.run("restore backup.dump").exits(0);
        let transcript = fs::read_to_string(release.join("transcript.txt")).unwrap();
        for step in transcript.split("$ ").skip(1) {
            let (command, printed) = step.split_once('\n').unwrap();
            assert_eq!(folder.run(command).exits(0).output, printed, "{command}");
        }
    }
}
