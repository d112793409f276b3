//! Valid texts for each parser, mangled at random.

use chrono::DateTime;
use fastrand::Rng;
use sheetloom_engine::dates::{Pattern, Spelling, Written};
use sheetloom_engine::definition::{Definition, Role};
use sheetloom_engine::expression::{Expression, Operand};
use sheetloom_engine::numbers::{self, Decimal};
use sheetloom_engine::sheet::Cell;
use sheetloom_engine::template::{Mistake, Scope, Template};

use crate::outcome::detected;
use crate::seeded::each_seed;
use crate::tables::made_by;

const ROUNDS: u64 = 2000;
const PIECES: &str = "é|İ|ß|年|٣|½|😀|\u{a0}|\u{202f}|\u{feff}|\u{301}|−|\0|\n|\t| \
                      |{|}|[|]|(|)|'|\"|/|.|..|@|*|-|+|,|:|%\
                      |e|E|T|Z|Q|W|0|00|13|60|99999999999999999999|1e999|4294967296";

/// One of the texts, with parts cut out, repeated, or put in from elsewhere.
fn mangled(random: &mut Rng, texts: &[&str]) -> String {
    let letters =
        |random: &mut Rng| -> Vec<char> { random.choice(texts).unwrap().chars().collect() };
    let part = |random: &mut Rng, length: usize| {
        let start = random.usize(..=length);
        start..random.usize(start..=length.min(start + 8))
    };
    let mut text = letters(random);
    for _ in 0..random.usize(..5) {
        let (at, other) = (part(random, text.len()), letters(random));
        let new = match random.u8(..8) {
            0 => Vec::new(),
            1 => text[at.clone()].repeat(random.usize(2..60)),
            2 | 3 => other[part(random, other.len())].to_vec(),
            _ => random
                .choice(PIECES.split('|').collect::<Vec<_>>())
                .unwrap()
                .chars()
                .collect(),
        };
        let end = if random.bool() { at.start } else { at.end };
        text.splice(at.start..end, new);
    }
    text.into_iter().collect()
}

fn scope(random: &mut Rng) -> Scope {
    Scope {
        names: ["price", "Factor", "Net_weight"].map(String::from).into(),
        open: random.bool(),
    }
}

/// The screen underlines a mistake, so its span must lie on the text's characters.
fn assert_within(text: &str, mistake: &Mistake) {
    assert!(
        text.get(mistake.span.clone()).is_some(),
        "{text:?}: {mistake:?}"
    );
}

#[test]
fn templates() {
    each_seed(ROUNDS, |random| {
        let text = mangled(
            random,
            &["A_{price}_{Net weight}", " {Factor}{price} ", "ID"],
        );
        match Template::parse(&text, &scope(random)) {
            Ok(template) => assert!(!template.render(|_| Some("x")).contains('{'), "{text:?}"),
            Err(mistake) => assert_within(&text, &mistake),
        }
    });
}

#[test]
fn expressions() {
    let texts = [
        "price * Factor / (1 + -2.5e3)",
        "round(max(price, [Net weight]) ^ 2, 1) - abs(price)",
        "if(price > 1, A:RAW, lag(price, 12))",
    ];
    each_seed(ROUNDS, |random| {
        let (text, scope) = (mangled(random, &texts), scope(random));
        let column = |_: &str| Operand::Column(vec![0.0, -1.5, f64::NAN].into());
        match Expression::parse(&text, &scope) {
            Ok(own) => {
                let results = own.evaluate(3, column);
                assert!(
                    results.len() == 3 && !results.iter().any(|own| own.is_infinite()),
                    "{text:?}"
                );
            }
            Err(mistake) => assert_within(&text, &mistake),
        }
        if let Err(mistake) = Expression::parse_series(&text, &scope) {
            assert_within(&text, &mistake);
        }
    });
}

#[test]
fn dates() {
    let texts = [
        "2024-01-31T23:59:59.123+05:30",
        "31/01/24 1:05 pm",
        "Mon, 3 Feb 2025",
        "Q1 FY22",
        "2021/22",
        "2024-W53",
        "2021M01",
        "令和元年5月1日",
        "1. März 2024",
        "H2 1999",
        "20240131",
        "Jan-Mar 2020",
    ];
    let patterns = [
        "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
        "dd/MM/yy h:mm a",
        "EEE, d MMM yyyy",
    ];
    let roles = [
        Role::Date,
        Role::Year,
        Role::Quarter,
        Role::Month,
        Role::Week,
        Role::Day,
        Role::Time,
    ];
    each_seed(ROUNDS, |random| {
        let text = mangled(random, &texts);
        if let Some(written) = Written::read(Cell::Text(&text)) {
            let parts = roles
                .iter()
                .filter_map(|own| written.parts(*own, Spelling::default()));
            parts.for_each(|own| _ = own.moment(random.bool().then_some(7)));
        }
        if let Ok(pattern) = Pattern::new(&mangled(random, &patterns)) {
            pattern.read(&text);
            pattern.read(&pattern.write(DateTime::UNIX_EPOCH.fixed_offset()));
        }
    });
}

#[test]
fn numbers() {
    let texts = [
        "1,234.50",
        "(1.234,5)",
        "-1 234e-3",
        "12.5%",
        "$1'000",
        "7 p",
        "1,00,000-",
        "€ 3",
    ];
    each_seed(ROUNDS, |random| {
        let text = mangled(random, &texts);
        assert!(
            numbers::unambiguous(&text).is_none_or(f64::is_finite),
            "{text:?}"
        );
        numbers::split_flag(&text);
        for decimal in [Decimal::Point, Decimal::Comma] {
            let exact = numbers::exact(&text, decimal);
            assert!(
                exact.is_none_or(|own| own.0.parse::<f64>().is_ok()),
                "{text:?}"
            );
        }
    });
}

/// A definition that can be read is run on the file, and is the same once saved and read again.
fn try_definition(yaml: &str, file: &str) {
    let Ok(definition) = Definition::from_yaml(yaml.as_bytes()) else {
        return;
    };
    let saved = definition.to_yaml().unwrap();
    assert_eq!(
        Definition::from_yaml(saved.as_bytes()).ok().as_ref(),
        Some(&definition),
        "{yaml:?}"
    );
    if !definition.makes_tables() {
        detected(file.as_bytes().to_vec()).with(|own| *own = definition.clone());
    } else if definition.check().is_ok() {
        made_by(&definition, "a", file.as_bytes());
    }
}

#[test]
fn paths() {
    let xml = "<f><s id='1'><h><n>4</n></h><c>x</c><c><s id='2'/></c></s></f>";
    let json = r#"{"f": {"s": [{"id": 1, "h": {"n": 4}, "c": ["x", {"s": null}]}]}}"#;
    each_seed(ROUNDS / 4, |random| {
        let (list, file, paths) = match random.bool() {
            true => ("tables", xml, ["//f/s", "./@id", "./h/n", "../s/c"]),
            false => ("objects", json, ["f.s", "id", "h.n", "f.s.c"]),
        };
        let [own, key, named, other] = paths.map(|own| match random.bool() {
            true => serde_json::json!(mangled(random, &[own])),
            false => own.into(),
        });
        let yaml = format!(
            "{list}: [{{name: a, path: {own}, cascadePaths: [{{path: {key}, name: k}}], \
             renamePaths: [{{path: {named}, name: r}}]}}, {{name: b, path: {other}}}]"
        );
        try_definition(&yaml, file);
    });
}

#[test]
fn definitions() {
    let texts = [
        "{code: A, time_zone: Asia/Tokyo, layout: {year_starts: 4, regions: [{sheet: Sheet1, \
         headings: [{row: 1, role: property, name: F}], columns: [{heading: Day, role: date}]}]}, \
         events: {calculated: [{field: b, expression: value * 2}]}}",
        "table: t\ndelimiter: ','\nheaderRowsCount: 1\nfooterRowsCount: 1\ncolumns:\n- {name: \
         day, type: Date, dateFormat: [yyyy-MM-dd]}\n- {name: n, type: Decimal, precision: 18, \
         scale: 4}\n",
        "{code: T, table: {name: t, keys: [day]}}",
    ];
    each_seed(ROUNDS / 4, |random| {
        try_definition(
            &mangled(random, &texts),
            "Day,N\n2024-01-01,1.5\n2024-01-02,2\n",
        );
    });
}
