//! Where requests and secrets may go.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};

use super::Site;
use crate::fixture::{Fixture, actor, prices};

const SECRET: &str = "s3cret/with spaces";

fn file() -> String {
    prices(&["Apple,2024-01-01,1"])
}

#[tokio::test]
async fn a_local_address_is_refused_by_number_by_name_after_a_redirect_and_in_a_script() {
    let closed = Site::new(|_, _| file()).await;
    let target = closed.url.clone();
    let open = Site::new(move |_, _| Redirect::temporary(&target)).await;
    let (fixture, _key) = Fixture::reaching(open.url.trim_start_matches("http://")).await;
    let by_name = format!(
        "{{url: '{}'}}",
        closed.url.replace("127.0.0.1", "localhost")
    );
    for loader in [
        closed.loader("{url: SITE}"),
        closed.loader(&by_name),
        open.loader("{url: SITE}"),
        closed.loader("{script: 'fetch(\"SITE\").rows()'}"),
    ] {
        let error = fixture.error_of(&loader).await;
        assert!(
            error.contains("list it in SHEETLOOM_ALLOW_HOSTS"),
            "{error}"
        );
    }
    let mut alerting = open.loader("{url: SITE/other}");
    (alerting.code, alerting.alerts.webhook) = ("OTHER".parse().unwrap(), closed.url.clone());
    fixture.error_of(&alerting).await;
    assert!(fixture.service.send_alert("").await.unwrap());
    assert_eq!(closed.asked().len(), 0);
}

#[tokio::test]
async fn a_secret_goes_only_to_its_host() {
    let other = Site::new(|_, _| file()).await;
    let target = other.url.clone();
    let site =
        Site::new(move |asked, _| Redirect::temporary(&format!("{target}{}", asked.path))).await;
    let (fixture, _key) = Fixture::reaching("127.0.0.1").await;
    let (in_url, in_header) = (
        "{url: 'SITE/?k={key}', secrets: [{name: key}]}",
        "{url: SITE, headers: [{name: X-Key, value: '{key}'}], secrets: [{name: key}]}",
    );
    assert!(
        fixture
            .error_of(&site.loader(in_url))
            .await
            .contains("The secret “key” has no value")
    );
    fixture
        .service
        .set_secret(
            &actor(),
            "etl_prices_key",
            SECRET,
            std::slice::from_ref(&site.url),
        )
        .await
        .unwrap();
    for loader in [
        other.loader(in_url),
        other.loader(in_header),
        site.loader(in_url),
    ] {
        assert!(
            fixture
                .error_of(&loader)
                .await
                .contains("so it was not sent to")
        );
    }
    assert_eq!(other.asked().len(), 0);
    assert_eq!(
        fixture.prices_after(&site.loader(in_header)).await,
        "APPLE|1"
    );
    assert_eq!(
        (
            site.asked()[1].header("x-key"),
            other.asked()[0].header("x-key")
        ),
        (SECRET, "")
    );
}

#[tokio::test]
async fn a_short_secret_is_hidden_in_data_unless_it_could_be_one_of_its_numbers() {
    for (secret, stays) in [("0071ab", false), ("100710", true)] {
        let site = Site::new(move |_, _| prices(&[format!("Key {secret},2024-01-01,1")])).await;
        let (fixture, _key) = Fixture::reaching("127.0.0.1").await;
        let hosts = std::slice::from_ref(&site.url);
        fixture
            .service
            .set_secret(&actor(), "k", secret, hosts)
            .await
            .unwrap();
        let source = "{url: 'SITE/{key}', secrets: [{name: key, record: k}]}";
        fixture.run(&site.loader(source)).await;
        let names = fixture
            .rows("SELECT properties ->> 'Fruit' FROM data.records")
            .await;
        assert!(
            names[0].starts_with("Key") && names[0].contains(secret) == stays,
            "{names:?}"
        );
    }
}

#[tokio::test]
async fn a_secret_outlasts_a_change_of_key_and_is_hidden_in_what_comes_back() {
    let site = Site::new(|asked, _| match asked.header("x-key") {
        SECRET => prices(&[format!("{SECRET} {},2024-01-01,1", asked.path)]).into_response(),
        _ => StatusCode::FORBIDDEN.into_response(),
    })
    .await;
    let (fixture, key) = Fixture::reaching("127.0.0.1").await;
    fixture
        .service
        .set_secret(&actor(), "shared", SECRET, std::slice::from_ref(&site.url))
        .await
        .unwrap();
    let read_key = || std::fs::read_to_string(key.path().join("key")).unwrap();
    let before = read_key();
    fixture.service.change_key(&actor()).await.unwrap();
    assert!(!read_key().contains(before.trim()));
    let loader = site.loader(
        "{url: 'SITE/{key}', headers: [{name: X-Key, value: '{key}'}], secrets: [{name: key, \
         record: shared}]}",
    );
    let sample = fixture
        .service
        .sample(&actor(), &loader, None)
        .await
        .unwrap();
    assert_eq!(sample.1, prices(&["**** /****,2024-01-01,1"]).as_bytes());
    assert!(!sample.0.contains("s3cret"));
}
