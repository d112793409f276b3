//! Each way of getting rows.

use std::io::Write;

use axum::http::StatusCode;
use axum::response::IntoResponse;

use super::{Asked, Site};
use crate::fixture::{Fixture, actor, prices};

const LOCAL: &str = "127.0.0.1";

#[tokio::test]
async fn a_packed_file_is_unpacked() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed
        .write_all(prices(&["Apple,2024-01-01,1.5"]).as_bytes())
        .unwrap();
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in [
        ("read me.txt", "Hello".to_owned()),
        ("out/p_1.csv", prices(&["Pear,2024-01-01,2"])),
    ] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    let files = [
        packed.finish().unwrap(),
        archive.finish().unwrap().into_inner(),
    ];
    let site = Site::new(move |_, before| files[before.min(1)].clone()).await;
    let (fixture, _key) = Fixture::reaching(LOCAL).await;
    assert_eq!(
        fixture
            .prices_after(&site.loader("{url: SITE/p.csv.gz}"))
            .await,
        "APPLE|1.5"
    );
    assert!(
        fixture
            .error_of(&site.loader("{url: SITE/p.zip}"))
            .await
            .contains("Name one file of the archive")
    );
    assert_eq!(
        fixture
            .prices_after(&site.loader("{url: SITE/p.zip, read: {member: p_%}}"))
            .await,
        "APPLE|1.5 PEAR|2"
    );
}

#[tokio::test]
async fn pages_are_followed_by_link_number_and_cursor() {
    let page = |asked: &Asked, _| {
        let number: u8 = asked.path.rsplit('=').next().unwrap().parse().unwrap_or(1);
        let list = if number < 4 {
            format!(r#"{{"Fruit": "Fig", "Date": "2024-01-0{number}", "Price": {number}}}"#)
        } else {
            String::new()
        };
        let (next, link) = if number < 3 {
            (
                (number + 1).to_string(),
                format!("</?at={}>; rel=\"next\"", number + 1),
            )
        } else {
            ("null".to_owned(), String::new())
        };
        (
            [("link", link)],
            format!(r#"{{"list": [{list}], "meta": {{"next": {next}}}}}"#),
        )
    };
    for paging in ["by: link", "by: number", "by: cursor, path: meta.next"] {
        let (site, (fixture, _key)) = (Site::new(page).await, Fixture::reaching(LOCAL).await);
        let loader = site.loader(&format!(
            "{{url: SITE, read: {{records: list}}, paging: {{{paging}}}}}"
        ));
        assert_eq!(
            fixture.prices_after(&loader).await,
            "FIG|1 FIG|2 FIG|3",
            "{paging}"
        );
    }
}

#[tokio::test]
async fn a_sample_reads_three_sets_and_a_run_all_or_none() {
    let site = Site::new(|asked, _| match asked.body.as_str() {
        "f=Bad" => StatusCode::FORBIDDEN.into_response(),
        _ => "Date;Price\n2024-01-01;31,25\n".into_response(),
    })
    .await;
    let loader = |last| {
        site.loader(&format!(
            "{{url: SITE, body: 'f={{Fruit}}', variables: {{names: [Fruit], sets: [[A], [B], [C], \
             [{last}]]}}}}"
        ))
    };
    let (fixture, _key) = Fixture::reaching(LOCAL).await;
    fixture
        .service
        .sample(&actor(), &loader("D"), None)
        .await
        .unwrap();
    assert_eq!(site.asked().len(), 3);
    assert!(
        fixture
            .error_of(&loader("Bad"))
            .await
            .starts_with("Set 4 (Fruit Bad): The server answered 403")
    );
    assert_eq!(fixture.rows(super::PRICES).await, [""; 0]);
    assert_eq!(
        fixture.prices_after(&loader("D")).await,
        "A|31.25 B|31.25 C|31.25 D|31.25"
    );
}

fn scripted(site: &Site, script: &str) -> engine::definition::Definition {
    site.loader(&format!(
        "{{secrets: [{{name: word}}], script: {}}}",
        serde_json::Value::from(script)
    ))
}

#[tokio::test]
async fn a_script_signs_in_and_joins_the_files_of_two_hubs() {
    let site = Site::new(
        |asked, _| match (asked.path.as_str(), asked.header("cookie")) {
            ("/login", _) if asked.body == "pin=0071%26x" => {
                ([("set-cookie", "visit=1")], "Welcome").into_response()
            }
            ("/TTF_20240102.csv", "visit=1") => "Date;Price\n2024-01-02;31,25\n".into_response(),
            ("/NBP_20240102.csv", "visit=1") => "Date;Price\n2024-01-02;28,5\n".into_response(),
            _ => StatusCode::UNAUTHORIZED.into_response(),
        },
    )
    .await;
    let (fixture, _key) = Fixture::reaching(LOCAL).await;
    fixture
        .service
        .set_secret(
            &actor(),
            "etl_prices_word",
            "0071&x",
            std::slice::from_ref(&site.url),
        )
        .await
        .unwrap();
    let script = r#"
        fetch("SITE/login", #{form: #{pin: secrets.word}});
        let all = [];
        for hub in ["TTF", "NBP"] {
            for row in fetch(`SITE/${hub}_${date.format("yyyyMMdd")}.csv`).rows() {
                all.push(row + #{Fruit: hub});
            }
        }
        all"#;
    assert_eq!(
        fixture.prices_after(&scripted(&site, script)).await,
        "NBP|28.5 TTF|31.25"
    );
    assert_eq!(
        fixture
            .error_of(&scripted(&site, "throw secrets.word"))
            .await,
        "The script failed. **** (line 1, position 1)"
    );
    assert!(
        fixture
            .error_of(&scripted(&site, "let text = \"x\"; loop { text += text }"))
            .await
            .contains("passed its limit")
    );
    assert!(
        fixture
            .error_of(&scripted(&site, "open_file(\"x\")"))
            .await
            .contains("Function not found")
    );
    let unsaved = fixture
        .save(&scripted(&site, "let = 1"), engine::catalog::Basis::Any)
        .await;
    assert!(unsaved.unwrap_err().to_string().contains("line 1"));
}

#[tokio::test]
async fn an_error_in_place_of_one_set_or_page_fails_the_run() {
    let site = Site::new(|asked, _| match asked.path.as_str() {
        "/bad" | "/?page=1" => r#"{"error": "quota"}"#,
        _ => r#"{"next": "/bad", "list": [{"Fruit": "Fig", "Date": "2024-01-01", "Price": 1}]}"#,
    })
    .await;
    let (fixture, _key) = Fixture::reaching(LOCAL).await;
    for (source, words) in [
        (
            "url: 'SITE/{at}', variables: {names: [at], sets: [[good], [bad]]}",
            "Set 2 (at bad): Its answer has the columns “error”",
        ),
        (
            "url: SITE, read: {records: list}, paging: {by: number}",
            "Page 2: The answer has no records",
        ),
        (
            "url: SITE, read: {records: list}, paging: {by: link, path: nxt}",
            "has no nxt, but it has next",
        ),
    ] {
        let error = fixture
            .error_of(&site.loader(&format!("{{{source}}}")))
            .await;
        assert!(error.contains(words), "{error}");
    }
}

#[tokio::test]
async fn a_script_keeps_long_ids_and_nested_values() {
    let site =
        Site::new(|_, _| r#"[{"id": 123456789012345678901, "r": {"mw": 1.5, "no": null}}]"#).await;
    let ((fixture, _key), loader) = (
        Fixture::reaching(LOCAL).await,
        site.loader("{script: 'fetch(\"SITE\").json()'}"),
    );
    let file = fixture
        .service
        .sample(&actor(), &loader, None)
        .await
        .unwrap()
        .1;
    assert!(file.ends_with(b"id,r.mw,r.no\n123456789012345678901,1.5,\n"));
}
