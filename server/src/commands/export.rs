//! `export` and `series`, which print what is stored.

use std::io::{IsTerminal, Stdout, stdout};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use engine::tables::RowQuery;
use engine::wording::count;
use service::export::{Format, Selection, Shape, write_series};

use super::{actor, done, with_service};
use crate::arguments::{Export, Series};

pub fn export(arguments: &Export) -> Result<ExitCode> {
    let format = arguments.form.format;
    if let Some(table) = arguments.table.clone() {
        let (filters, sort) = (
            arguments.filter.clone(),
            arguments.sort.clone().unwrap_or_default(),
        );
        let (query, out) = (
            RowQuery {
                table,
                filters,
                sort,
                ..RowQuery::default()
            },
            out(format)?,
        );
        return done(async |service| service.export_rows(&actor(), &query, format, out).await);
    }
    let selection = Selection {
        record: arguments.record.clone(),
        loader: arguments.loader.clone(),
    };
    let shape = if arguments.form.wide {
        Shape::Wide
    } else {
        Shape::Long
    };
    let out = out(format)?;
    with_service(async |service| {
        service
            .export(
                &service.as_of(actor(), arguments.form.as_of).await?,
                &selection,
                (format, shape),
                out,
            )
            .await
    })??;
    Ok(ExitCode::SUCCESS)
}

/// Says why periods have no value, and fails if a series has none at all.
pub fn series(arguments: &Series) -> Result<ExitCode> {
    let (format, keys) = (arguments.form.format, &arguments.keys);
    let long = (arguments.long || keys.len() > 1).then_some(Shape::Long);
    let shape = arguments.form.wide.then_some(Shape::Wide).or(long);
    let out = out(format)?;
    let all = with_service(async |service| {
        service
            .series(&service.as_of(actor(), arguments.form.as_of).await?, keys)
            .await
    })??;
    write_series(&all, (format, shape), out)?;
    for series in &all {
        series
            .reasons
            .iter()
            .for_each(|reason| eprintln!("{}: {reason}", series.key));
        let incomplete: Vec<_> = series
            .points
            .iter()
            .filter(|own| own.is_incomplete)
            .collect();
        if let Some(last) = incomplete.last() {
            let (values, last) = (count(incomplete.len(), "incomplete value"), last.at.short());
            eprintln!("{}: {values}, the last on {last}.", series.key);
        }
    }
    let has_values = all.iter().all(|own| own.known().next().is_some());
    Ok(if has_values {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn out(format: Format) -> Result<Stdout> {
    let is_text = matches!(format, Format::Csv | Format::Json);
    ensure!(
        is_text || !stdout().is_terminal(),
        "That format is not text. Send it to a file with >."
    );
    Ok(stdout())
}
