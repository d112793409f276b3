//! The examples in the README and in `docs` work as they are written.

use std::fs;
use std::path::Path;

use engine::definition::Definition;

use crate::database::Database;
use crate::folder::{Folder, PRICES};

/// Each block of one language, on every page.
fn blocks(language: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let pages = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|own| own.unwrap().path());
    let pages = pages
        .chain([root.join("README.md")])
        .filter(|own| own.extension() == Some("md".as_ref()));
    let text: String = pages.map(|own| fs::read_to_string(own).unwrap()).collect();
    let opening = format!("```{language}\n");
    let starts = text.split(&opening).skip(1);
    starts
        .map(|own| own.split("```").next().unwrap().to_owned())
        .collect()
}

/// The arguments of each line that runs Sheetloom with some.
fn commands(block: &str) -> Vec<&str> {
    let lines = block
        .lines()
        .map(|own| own.split(" #").next().unwrap().trim());
    lines
        .filter_map(|own| own.strip_prefix("sheetloom "))
        .collect()
}

#[test]
fn every_yaml_example_is_a_loader_or_a_part_of_one() {
    let examples = blocks("yaml");
    assert!(examples.len() > 10);
    for example in examples {
        let is_whole = example.starts_with("code:") || example.starts_with("fileNamePattern:");
        let yaml = if is_whole {
            example
        } else {
            format!("code: PART\nlayout: {{regions: []}}\n{example}")
        };
        let read = Definition::from_yaml(yaml.as_bytes()).map(|own| own.check());
        assert!(matches!(read, Ok(Ok(()))), "{yaml}{read:?}");
    }
}

#[test]
fn every_command_and_option_is_in_the_help() {
    let (folder, examples) = (Folder::new(), blocks("sh").concat());
    assert!(commands(&examples).len() > 30);
    for command in commands(&examples) {
        let words = || command.split([' ', '[', ']']);
        let groups = ["people", "tokens", "secrets", "sql-login", "sftp-users"];
        let depth = 1 + usize::from(groups.iter().any(|own| command.starts_with(own)));
        let name = words().take(depth).collect::<Vec<_>>().join(" ");
        let help = folder.run(&format!("{name} --help")).exits(0).output;
        for option in words().filter(|own| own.starts_with("--")) {
            assert!(help.contains(option), "{name} has no {option}");
        }
    }
}

fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        let rows = rows.lines().map(|own| own.split(','));
        workbook
            .add_worksheet()
            .set_name(*name)
            .unwrap()
            .write_row_matrix(0, 0, rows)
            .unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[tokio::test]
async fn every_walk_from_a_file_to_its_load_goes_through() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.write("prices.xlsx", workbook(&[("Prices", PRICES)]));
    folder.write(
        "fish.xlsx",
        workbook(&[
            ("Fish", "NODE,name\nfish1,Pike"),
            ("Headers", "name,name,attribute"),
        ]),
    );
    folder.write("stock.csv", "Part,Count\nBolt,4\nNut,7\n");
    folder.write("depots.csv", "Depot,Area\nHull,4.5\nCork,7.25\n");
    let mut walks = blocks("sh");
    walks.retain(|own| own.contains("sheetloom detect") && own.contains(" > "));
    assert_eq!(walks.len(), 4);
    for command in walks.iter().flat_map(|own| commands(own)) {
        let (arguments, file) = command.split_once(" > ").unwrap_or((command, "output"));
        let output = folder.run(arguments).exits(0).output;
        assert_ne!(output, "", "{command}");
        folder.write(file, output);
    }
}

#[test]
fn completions_and_manual_pages_know_the_commands() {
    let folder = Folder::new();
    assert!(
        folder
            .run("completions fish")
            .exits(0)
            .output
            .contains("load-id")
    );
    folder.run("manual pages").exits(0);
    assert!(
        fs::read_to_string(folder.path("pages/sheetloom-undo.1"))
            .unwrap()
            .contains("Reverses a load")
    );
}
