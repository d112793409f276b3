//! Browsing and downloading.

use engine::tables::RowQuery;
use parquet::file::reader::{FileReader, SerializedFileReader};
use sheetloom_service::export::Format;

use super::{marked, stock};
use crate::fixture::{Fixture, actor};

const FILE: &str = "Item,Price,Count,Day,At,Sold\n=1+1,12345678901234567.891,-5,9999-12-31,\
                    2024-01-31T10:00:00.000001+01:00,true\n100%,-0.0005,20,2024-01-31,,false\nNut,\
                    10000,3,,,\n";

async fn export(fixture: &Fixture, query: &RowQuery, format: Format) -> Vec<u8> {
    let mut out = Vec::new();
    fixture
        .service
        .export_rows(&actor(), query, format, &mut out)
        .await
        .unwrap();
    out
}

fn all() -> RowQuery {
    RowQuery {
        table: "uploads.stock".to_owned(),
        ..RowQuery::default()
    }
}

#[tokio::test]
async fn rows_are_searched_filtered_sorted_and_paged() {
    let fixture = Fixture::new().await;
    fixture.put(marked(&stock(""), "x", FILE)).await;
    let items = async |query| {
        let page = fixture
            .service
            .rows(&actor(), &query)
            .await
            .map_err(|own| own.to_string())?;
        Ok::<_, String>(
            page.rows
                .into_iter()
                .map(|own| own.1[0].clone().unwrap())
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let filter = |text: &str| RowQuery {
        filters: vec![text.to_owned()],
        ..all()
    };
    for (query, found) in [
        (filter("count>=3"), "100% Nut"),
        (filter("day="), "Nut"),
        (filter("sold!=true"), "100% Nut"),
        (filter("item~%"), "100%"),
        (filter("item=' OR true --"), ""),
        (
            RowQuery {
                search: "nUT".to_owned(),
                ..all()
            },
            "Nut",
        ),
        (
            RowQuery {
                sort: "-count".to_owned(),
                offset: 1,
                limit: Some(1),
                ..all()
            },
            "Nut",
        ),
        (
            RowQuery {
                load: Some(2),
                ..all()
            },
            "",
        ),
    ] {
        assert_eq!(items(query.clone()).await.unwrap(), found, "{query:?}");
    }
    assert!(
        items(filter("count>many"))
            .await
            .unwrap_err()
            .contains("is not a decimal")
    );
    assert!(
        items(filter("prise=1"))
            .await
            .unwrap_err()
            .contains("Did you mean price?")
    );
    assert_eq!(
        fixture.service.rows(&actor(), &all()).await.unwrap().rows[2].0,
        Some((1, 4))
    );
}

#[tokio::test]
async fn every_format_keeps_every_digit() {
    let fixture = Fixture::new().await;
    fixture.put(marked(&stock(""), "x", FILE)).await;
    let text = async |format| String::from_utf8(export(&fixture, &all(), format).await).unwrap();
    assert_eq!(
        text(Format::Csv).await,
        "item,price,count,day,at,sold,load_id\n'=1+1,12345678901234567.891,-5,9999-12-31,\
         2024-01-31T09:00:00.000001Z,true,x\n100%,-0.0005,20,2024-01-31,,false,x\nNut,10000,3,,,,\
         x\n"
    );
    assert!(
        text(Format::Json)
            .await
            .contains(r#""price":12345678901234567.891,"count":-5,"day":"9999-12-31""#)
    );
    let workbook =
        engine::read::Workbook::open(export(&fixture, &all(), Format::Xlsx).await).unwrap();
    let cell = |row, column| workbook.sheet(0).unwrap().cell(row, column);
    use engine::sheet::Cell::{Number, Text};
    assert_eq!(
        [cell(1, 0), cell(1, 1), cell(2, 1)],
        [Text("=1+1"), Text("12345678901234567.891"), Number(-0.0005)]
    );
    let parquet = SerializedFileReader::new(bytes::Bytes::from(
        export(&fixture, &all(), Format::Parquet).await,
    ))
    .unwrap();
    let first = parquet
        .get_row_iter(None)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .to_string();
    assert!(
        first.contains("price: 12345678901234567.8910, count: -5, day: 9999-12-31"),
        "{first}"
    );
}

#[tokio::test]
async fn rejected_rows_come_back_with_their_reasons() {
    let fixture = Fixture::new().await;
    fixture
        .put(marked(
            &stock("on_bad_cell: skip"),
            "x",
            "Item,Count\nnut,1\n=pin,#NA\nnail,-2,3\n",
        ))
        .await;
    let mut csv = Vec::new();
    fixture
        .service
        .rejected_of_load(&actor(), 1, &mut csv)
        .await
        .unwrap();
    assert_eq!(
        String::from_utf8(csv).unwrap(),
        "line,reason,Item,Count\n3,count: “#NA” is not a whole number,'=pin,#NA\n4,“3” stands \
         under no heading,nail,-2,3\n"
    );
}
