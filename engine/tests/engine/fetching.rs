//! A source's request, the hosts that it may reach, and the file that its answers make.

use sheetloom_engine::definition::{Definition, Fetch, Reading};
use sheetloom_engine::fetch::{
    AllowedHosts, Answer, PageCopy, Request, in_charset, is_public, pasted_sets,
};

fn source(yaml: &str) -> Result<Fetch, String> {
    let loader =
        Definition::from_yaml(format!("code: T\ntable: {{name: t}}\nsource: {yaml}").as_bytes());
    loader
        .map(|own| own.source.unwrap())
        .map_err(|own| own.to_string())
}

fn request(yaml: &str, time: &str) -> Request {
    let source = source(yaml).unwrap();
    Request::new(
        &source,
        time.parse().unwrap(),
        source.variables.each_set()[0],
        &|_| "00 7&".to_owned(),
    )
    .unwrap()
}

#[test]
fn dates_follow_java_s_patterns_and_skip_weekends_and_holidays() {
    let yaml = "{url: 'http://x/{date:yyyy/MM}/{date:dMMMyy}_{previous:yyyyMMdd}_\
                {date:YYYY-ww}?t={date:HH:mmXXX}', holidays: [2027-01-01]}";
    assert_eq!(
        request(yaml, "2027-01-04T06:30:00+10:00").url,
        "http://x/2027/01/4Jan27_20261231_2027-01?t=06:30%2B10:00"
    );
    assert!(
        source("{url: 'http://x/{date:yyyyMMjj}'}")
            .unwrap_err()
            .contains("“jj” stands for no part")
    );
    assert!(
        source("{url: 'file:///etc/hosts'}")
            .unwrap_err()
            .contains("starts with https://")
    );
}

#[test]
fn values_are_encoded_for_where_they_stand() {
    let yaml = |body: &str| {
        format!(
            "{{url: 'http://x/?q={{site}}&k={{API key}}', headers: [{{name: X-Site, value: \
             '{{site}}; {{API key}}'}}], secrets: [{{name: API key}}], variables: {{names: \
             [site], sets: [['A & \"B\"']]}}, {body}}}"
        )
    };
    let made = |body| request(&yaml(body), "2027-01-04T00:00:00Z");
    let form = made("body: 's={site}'");
    assert_eq!(form.url, "http://x/?q=A%20%26%20%22B%22&k=00%207%26");
    assert_eq!(form.headers[0].1, "A & \"B\"; 00 7&");
    assert_eq!(form.body.unwrap(), "s=A%20%26%20%22B%22");
    assert_eq!(
        made(r#"body_type: json, body: '{"s": "{site}\\"}'"#)
            .body
            .unwrap(),
        r#"{"s": "A & \"B\"\\"}"#
    );
    let broken = yaml("").replace(r#"'A & "B"'"#, r#""a\r\nb""#);
    assert!(
        source(&broken)
            .unwrap_err()
            .contains("would have a line break")
    );
}

#[test]
fn sets_are_pasted_as_a_spreadsheet_copies_them() {
    for text in [
        "site\tcode\r\nHull, East\t007\r\n",
        "site;code\nHull, East;007",
        "site,code\n\"Hull, East\",007",
    ] {
        let pasted = pasted_sets(text).unwrap();
        assert_eq!(
            (pasted.names.join("|"), pasted.sets[0].join("|")),
            ("site|code".to_owned(), "Hull, East|007".to_owned())
        );
    }
}

#[test]
fn only_public_and_listed_addresses_are_admitted() {
    let closed = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 192.168.1.1 \
                  224.0.0.1 :: ::1 fc00::1 fe80::1 ::ffff:127.0.0.1 64:ff9b::a00:1 2002:7f00:1::";
    for address in closed.split(' ') {
        assert!(!is_public(address.parse().unwrap()), "{address}");
    }
    assert!(
        ["93.184.215.14", "2606:2800::1"]
            .iter()
            .all(|own| is_public(own.parse().unwrap()))
    );
    let listed = AllowedHosts::new(" Files.corp:8080, 10.1.2.3");
    assert!(listed.lists("files.corp", 8080) && !listed.lists("files.corp", 80));
    assert!(
        listed.admits("10.1.2.3".parse().unwrap()) && !listed.admits("10.1.2.4".parse().unwrap())
    );
}

fn file(reading: &str, answer: &str) -> Result<String, String> {
    let reading: Reading = source(&format!("{{read: {{{reading}}}}}"))?.read;
    let rows = Answer::new(answer.into(), &reading)?.rows(&reading, true)?;
    let text = String::from_utf8(rows.into_file(&reading, "2027-01-04".parse().unwrap())).unwrap();
    Ok(text.lines().skip(1).collect::<Vec<_>>().join(" "))
}

#[test]
fn records_become_rows_with_their_paths_as_headings() {
    let json = r#"{"data": {"list": [{"id": "007", "at": 1798761600, "reading": {"mw": 1.25}}]}}"#;
    assert_eq!(
        file(
            "records: data.list, unix_times: [at], date_column: day",
            json
        )
        .unwrap(),
        "id,at,reading.mw,day 007,2027-01-01T00:00:00Z,1.25,2027-01-04"
    );
    let xml = r#"<?xml version="1.0"?><report><head>Gas</head>
        <rows><row hub="TTF"><price unit="EUR">31.5</price></row></rows></report>"#;
    for records in ["row", "report.rows.row", "''"] {
        assert_eq!(
            file(&format!("records: {records}"), xml).unwrap(),
            "hub,price.content,price.unit TTF,31.5,EUR"
        );
    }
    assert_eq!(
        file(
            "separator: spaces, heading_row: 2, skip_rows: 1",
            "Title\nhub  price\n--- ---\n TTF 31,25\n"
        )
        .unwrap(),
        "hub\tprice TTF\t31,25"
    );
}

#[test]
fn what_is_not_data_is_named() {
    let refusal = |reading, answer| file(reading, answer).unwrap_err();
    assert!(refusal("", " \n").contains("empty"));
    assert!(refusal("", "<html><input type=\"password\"></html>").contains("asks to sign in"));
    assert!(
        refusal("records: data", "<!doctype html><p>Oops").contains("a web page, and not data")
    );
    assert!(
        refusal("table: '#gas'", "<html><table><tr><td>1</table>")
            .contains("No table rows were found")
    );
}

#[test]
fn a_page_s_copy_has_its_tables_and_nothing_that_runs_or_fetches() {
    let page = "<script>go()</script><img src=x onerror=go()><a href=y>&lt;b></a><div \
                id=main><table><tr><td>a<th>b<tr><td onclick=go()>1<th>2</table></div>";
    let copy = PageCopy::of(page.as_bytes());
    assert!(
        !["go()", "src", "href", "<b>"]
            .iter()
            .any(|own| copy.html.contains(own)),
        "{}",
        copy.html
    );
    assert_eq!(copy.tables[0].selector, "div#main > table:nth-of-type(1)");
    assert_eq!(
        file(&format!("table: '{}'", copy.tables[0].selector), page).unwrap(),
        "a;b 1;2"
    );
}

#[test]
fn rows_are_as_their_answer_means_them() {
    assert_eq!(
        file("records: data", r#"{"data": [[1, 1.5], [2, null]]}"#).unwrap(),
        "Column A,Column B 1,1.5 2,"
    );
    let rates = r#"<all v="1"><Cube time="2024-01-02"><x:Cube code="1.100"/></Cube></all>"#;
    assert_eq!(
        file("records: 'Cube.x:Cube'", rates).unwrap(),
        "cube_time,code 2024-01-02,1.100"
    );
    assert_eq!(
        file("", "shop,sales\na,1\nTotal,1\n").unwrap(),
        "shop,sales a,1"
    );
    assert!(
        file("", "day,v\na,1\nb,2\nc,3\nd,1,234\n")
            .unwrap_err()
            .contains("Line 5 has 3 cells")
    );
    assert!(
        file("records: data", r#"{"error": "quota"}"#)
            .unwrap_err()
            .contains("quota")
    );
    assert_eq!(
        in_charset(b"5 \xA4".to_vec(), "text/csv; charset=ISO-8859-15"),
        "\u{feff}5 €".as_bytes()
    );
    assert_eq!(
        in_charset("5 €".into(), "text/csv; charset=ISO-8859-1"),
        "5 €".as_bytes()
    );
}
