//! Workbooks to try Sheetloom on, one for each usual layout. Their figures are made up.

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

/// January 2022 to June 2026.
const MONTHS: u32 = 54;

/// The example with this file name. The same name always gives the same bytes.
pub fn workbook(file_name: &str) -> Option<Vec<u8>> {
    let fill = match file_name {
        "orchard-prices.xlsx" => orchard_prices,
        "ferry-passengers.xlsx" => ferry_passengers,
        _ => return None,
    };
    let mut workbook = Workbook::new();
    let made = ExcelDateTime::from_ymd(2026, 7, 1).ok()?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&made));
    fill(&mut workbook)
        .and_then(|()| workbook.save_to_buffer())
        .ok()
}

/// A level that drifts upward and swings with the seasons.
fn figure(level: f64, month: u32, phase: u32) -> f64 {
    let season = (f64::from(month + 2 * phase) * std::f64::consts::PI / 6.0).sin();
    let noise = f64::from((month + 3) * (phase + 7) * 37 % 23) / 23.0;
    level * (1.0 + 0.004 * f64::from(month) + 0.12 * season + 0.05 * noise)
}

fn sheet<'a>(
    workbook: &'a mut Workbook,
    name: &str,
    headings: &[&str],
    row: u32,
) -> Result<&'a mut Worksheet, XlsxError> {
    let sheet = workbook.add_worksheet().set_name(name)?;
    sheet.write_row_with_format(row, 0, headings.iter().copied(), &Format::new().set_bold())
}

/// Three sheets: dataset information, a row for each record, and a column for each record.
fn orchard_prices(workbook: &mut Workbook) -> Result<(), XlsxError> {
    const FRUIT: [(u32, &str, f64, f64); 6] = [
        (101, "Apples", 18.0, 21.0),
        (102, "Pears", 12.5, 17.5),
        (103, "Plums", 5.0, 11.0),
        (104, "Cherries", 4.0, 26.0),
        (105, "Apricots", 5.0, 16.0),
        (106, "Quinces", 10.0, 19.0),
    ];
    let information = sheet(workbook, "Dataset Info", &[], 0)?;
    information.write_row(0, 0, ["SourceName", "Example growers' market"])?;
    information.write_row(1, 0, ["Currency", "EUR"])?;
    let records = sheet(
        workbook,
        "Fruit Info",
        &["FruitID", "Name", "KilosPerCrate"],
        0,
    )?;
    for (row, (id, name, kilos, _)) in (1..).zip(FRUIT) {
        records
            .write(row, 0, id)?
            .write(row, 1, name)?
            .write(row, 2, kilos)?;
    }
    let values = sheet(workbook, "Crate Prices", &["Year", "Month"], 0)?;
    for (column, (id, name, _, price)) in (2..).zip(FRUIT) {
        values
            .write(0, column, id)?
            .write(1, column, format!("{name} (EUR)"))?;
        for month in 0..MONTHS {
            values.write_row(month + 2, 0, [2022 + month / 12, month % 12 + 1])?;
            values.write(
                month + 2,
                column,
                (figure(price, month, column.into()) * 100.0).round() / 100.0,
            )?;
        }
    }
    Ok(())
}

/// One sheet, with a title and a row for each value.
fn ferry_passengers(workbook: &mut Workbook) -> Result<(), XlsxError> {
    const ROUTES: [(&str, &str, f64); 4] = [
        ("North Sound", "Heron Island", 8200.0),
        ("North Sound", "Long Reef", 3100.0),
        ("South Bay", "Old Lighthouse", 5400.0),
        ("South Bay", "Seal Point", 1900.0),
    ];
    let headings = [
        "Area",
        "Route",
        "Ticket",
        "Status",
        "Year",
        "Month",
        "Passengers",
    ];
    let sheet = sheet(workbook, "Monthly", &headings, 2)?;
    sheet.write(0, 0, "Ferry passengers by route (example figures)")?;
    let mut row = 3;
    for month in 0..MONTHS {
        let status = if month + 2 >= MONTHS {
            "Provisional"
        } else {
            "Final"
        };
        for (phase, (area, route, level)) in (0..).zip(ROUTES) {
            for (ticket, share) in [("Foot", 1.0), ("Car", 0.4)] {
                sheet.write_row(row, 0, [area, route, ticket, status])?;
                sheet.write_row(row, 4, [2022 + month / 12, month % 12 + 1])?;
                sheet.write(row, 6, figure(level * share, month, phase).round())?;
                row += 1;
            }
        }
    }
    Ok(())
}
