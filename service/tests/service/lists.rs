//! The lists of loaders and of loads.

use engine::catalog::Basis;
use engine::paging::{ListQuery, Sort};
use sheetloom_service::SaveRequest;

use crate::fixture::{Fixture, actor, changes, coded, loader, prices, request};

/// Three loaders. `B_1` made the first and third loads, `BX1` the second, and `A` none.
async fn three_loaders() -> Fixture {
    let fixture = Fixture::new().await;
    for (code, name, file_name) in [
        ("A", r"c\d", None),
        ("B_1", "Bananas", Some("march 5%.csv")),
        ("BX1", "apples 100%", Some("june 50.csv")),
        ("B_1", "Bananas", Some("april.csv")),
    ] {
        let mut definition = coded(code, loader());
        definition.name = name.to_owned();
        let mut request = request(&definition, prices(&["Apple,2024-01-01,1"]));
        if let Some(file_name) = file_name {
            request.file_name = file_name.to_owned();
            fixture.send(&request).await.unwrap();
        } else {
            fixture
                .service
                .save_loader(&actor(), &SaveRequest::new(definition, Basis::New))
                .await
                .unwrap();
        }
    }
    fixture
}

fn query(search: &str, sort: Sort) -> ListQuery {
    ListQuery {
        search: search.to_owned(),
        sort,
        ..ListQuery::default()
    }
}

#[tokio::test]
async fn loaders_are_searched_as_typed_and_sorted() {
    let fixture = three_loaders().await;
    for (search, sort, expected) in [
        ("", Sort::Newest, "B_1:2 BX1:1 A:0"),
        ("", Sort::Oldest, "A:0 BX1:1 B_1:2"),
        ("", Sort::Name, "BX1:1 B_1:2 A:0"),
        ("", Sort::Code, "A:0 BX1:1 B_1:2"),
        ("b_1", Sort::Code, "B_1:2"),
        ("%", Sort::Code, "BX1:1"),
        (r"\", Sort::Code, "A:0"),
        (" NANA\0 ", Sort::Code, "B_1:2"),
        ("'", Sort::Code, ""),
    ] {
        let page = fixture
            .service
            .loaders(&actor(), &query(search, sort))
            .await
            .unwrap();
        let found: Vec<_> = page
            .items
            .iter()
            .map(|own| format!("{}:{}", own.code, own.loads))
            .collect();
        assert_eq!(found.join(" "), expected, "{search:?} by {sort:?}");
        assert_eq!(page.total, found.len() as u64);
    }
}

#[tokio::test]
async fn loads_are_searched_as_typed_and_sorted() {
    let fixture = three_loaders().await;
    let of_loader = ListQuery {
        loader: Some("B_1".parse().unwrap()),
        ..ListQuery::default()
    };
    for (query, expected) in [
        (query("", Sort::Newest), &[3, 2, 1][..]),
        (query("", Sort::Oldest), &[1, 2, 3]),
        (query("", Sort::Name), &[3, 2, 1]),
        (query("", Sort::Code), &[2, 3, 1]),
        (query("5%", Sort::Newest), &[1]),
        (query("_", Sort::Newest), &[3, 1]),
        (query("MINA", Sort::Newest), &[3, 2, 1]),
        (of_loader, &[3, 1]),
    ] {
        let page = fixture.service.loads(&actor(), &query).await.unwrap();
        let numbers: Vec<_> = page.items.iter().map(|load| load.number).collect();
        assert_eq!(numbers, expected, "{query:?}");
        assert_eq!(page.total, expected.len() as u64);
    }
}

#[tokio::test]
async fn a_load_is_listed_with_who_what_and_its_counts() {
    let fixture = three_loaders().await;
    let page = fixture
        .service
        .loads(&actor(), &query("march", Sort::Newest))
        .await;
    let load = &page.unwrap().items[0];
    assert_eq!(
        [&load.author, &load.file_name, &load.loader_name],
        ["mina", "march 5%.csv", "Bananas"]
    );
    assert_eq!(changes(&load.report), [1, 0, 0, 0]);
    assert_eq!(load.report.first.as_deref(), Some("2024-01-01"));
}

#[tokio::test]
async fn pages_have_25_items() {
    let fixture = Fixture::new().await;
    for number in 1..=27 {
        let definition = coded(&format!("L{number:02}"), loader());
        fixture
            .send(&request(&definition, prices(&["Apple,2024-01-01,1"])))
            .await
            .unwrap();
    }
    for (page, length, first) in [
        (0, 25, Some("L27")),
        (1, 2, Some("L02")),
        (u32::MAX, 0, None),
    ] {
        let query = ListQuery {
            page,
            ..ListQuery::default()
        };
        let loaders = fixture.service.loaders(&actor(), &query).await.unwrap();
        assert_eq!((loaders.total, loaders.items.len()), (27, length));
        assert_eq!(loaders.items.first().map(|own| &*own.code), first);
        let loads = fixture.service.loads(&actor(), &query).await.unwrap();
        assert_eq!((loads.total, loads.items.len()), (27, length));
        assert_eq!(loads.items.first().map(|own| &*own.loader_code), first);
    }
}
