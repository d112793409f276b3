use crate::folder::Folder;

#[test]
fn wrong_usage_exits_with_2_before_any_work() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("lode prices.csv", "lode"),
        ("load prices.csv", "--loader"),
        ("detect prices.csv --code a/b", "not a code"),
        ("preview prices.csv --json --values", "--values"),
        ("export --format pdf", "csv"),
        ("serve --public-url https://example.org/data", "no path"),
        ("people invite someone --role owner", "administrator"),
        ("series FRUIT_APPLES", "RECORD:SERIES"),
        ("series FRUIT_APPLES:PRICE --long --wide", "--wide"),
    ] {
        assert_eq!(folder.run(arguments).exits(2).says(cause).output, "");
    }
    assert!(!folder.path("data").exists());
}
