//! Series, worked out from what is stored.

use engine::catalog::Basis;
use engine::definition::{PropertyKind, Shared};
use engine::numbers::shown;

use crate::fixture::{
    Fixture, actor, coded, day, loader, loader_and, loader_with, prices, request,
};

#[tokio::test]
async fn a_series_follows_every_load_across_blocks() {
    let fixture = Fixture::new().await;
    let summed = loader_and("series: {definitions: [{id: TOTAL, calendar: YEARLY, method: sum}]}");
    let rows: Vec<_> = (0..731).map(|at| format!("Apple,{},1", day(at))).collect();
    fixture.load(&summed, prices(&rows)).await;
    assert_eq!(fixture.numbers("APPLE:TOTAL").await, [366.0, 365.0]);

    let later = prices(&["Apple,2020-06-15,11", "Apple,2022-01-01,7"]);
    fixture.load(&loader(), later).await;
    assert_eq!(fixture.numbers("APPLE:TOTAL").await, [376.0, 365.0, 7.0]);
    let record = fixture.service.record(&actor(), "APPLE").await.unwrap();
    let ids: Vec<_> = record.series.iter().map(|own| &own.key.series).collect();
    assert_eq!(ids, ["TOTAL", "DAILY.price"]);
    let last = &record.series[0].points[0];
    assert_eq!((last.value, last.is_incomplete), (Some(7.0), true));
}

#[tokio::test]
async fn a_price_converts_once_it_has_a_factor_and_rates() {
    let fixture = Fixture::new().await;
    let (service, actor) = (&fixture.service, actor());
    let oil = loader_and(
        "series:
  units: $/bbl
  definitions: [{id: RAW}, {id: OUT, base: RAW, currency: GBP, units: KG}]",
    );
    fixture.load(&oil, prices(&["Oil,2024-01-15,80"])).await;
    assert!(fixture.series("OIL:OUT").await.reasons[0].contains("BBL_per_MT"));
    let factor = Some((PropertyKind::Number, "7.5"));
    service
        .set_property(&actor, "OIL", "BBL_per_MT", factor)
        .await
        .unwrap();
    assert!(fixture.series("OIL:OUT").await.reasons[0].contains("no rates for USD"));

    let rates = coded("RATES", loader());
    let file = [
        "FX USD,2024-01-12,1.2",
        "FX GBP,2024-01-15,0.9",
        "Basket,2024-01-15,1",
    ];
    fixture.load(&rates, prices(&file)).await;
    let (mut settings, basis) = service.conversions(&actor).await.unwrap();
    settings.rates = service.rates_of(&actor, &rates.code).await.unwrap();
    let sources: Vec<_> = settings.rates.iter().map(|own| &own.source).collect();
    assert_eq!(sources, ["FX_GBP", "FX_USD"]);
    let item = Shared::Conversions(settings.clone());
    service.save_shared(&actor, &item, basis).await.unwrap();
    assert_eq!(
        service.conversions(&actor).await.unwrap(),
        (settings, Basis::Version(1))
    );

    assert_eq!(shown(fixture.numbers("OIL:OUT").await[0]), "0.45");
    assert_eq!(fixture.series("OIL:OUT").await.measure, "GBP/KG");
}

#[tokio::test]
async fn a_sum_takes_in_stored_records_and_those_of_a_previewed_file() {
    let fixture = Fixture::new().await;
    let mut loader = loader_with(&[("Origin", "property")]);
    let series = "series: {definitions: [{id: RAW}, {id: ALL, expression: 'sum(RAW, Origin)'}]}";
    loader.series = loader_and(series).series;
    let file = |rows: &[&str]| prices(rows).replacen("Price", "Price,Origin", 1);
    let rows = [
        "Apple,2024-01-02,1,Kent",
        "Pear,2024-01-02,2,KENT",
        "Fig,2024-01-02,4,Izmir",
    ];
    fixture.load(&loader, file(&rows)).await;
    assert_eq!(fixture.numbers("APPLE:ALL").await, [3.0]);

    let rows = [
        "Apple,2024-01-02,10,Kent",
        "Plum,2024-01-02,20,Kent",
        "Pear,2024-01-02,40,Anjou",
    ];
    let (actor, dropped) = (actor(), request(&loader, file(&rows)).file);
    let preview = fixture
        .service
        .preview_series(&actor, &dropped, &loader, Some("PLUM"));
    let preview = preview.await.unwrap();
    assert_eq!(preview[1].points[0].value, Some(30.0));
    assert_eq!(fixture.numbers("APPLE:ALL").await, [3.0]);
    fixture.load(&loader, file(&rows)).await;
    assert_eq!(fixture.series("PLUM:ALL").await, preview[1]);
}
