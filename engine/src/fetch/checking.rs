//! What would be wrong with any run or alert, so that a loader is refused before it is saved.

use super::{HIDDEN, Request};
use crate::definition::{Definition, Fetch, Flaw, InputFormat, PagedBy, ensure};
use crate::names::{name_of, quoted};
use crate::schedule::Schedule;

const MOST_SETS: usize = 10_000;
const MOST_RETRIES: u32 = 20;

fn check_schedule(key: &'static str, text: &str) -> Result<(), Flaw> {
    match text.parse::<Schedule>() {
        Err(error) if !text.trim().is_empty() => ensure(false, key, "", error),
        _ => Ok(()),
    }
}

fn is_web(url: &str) -> bool {
    ["http://", "https://"]
        .iter()
        .any(|own| url.trim().to_lowercase().starts_with(own))
}

/// # Errors
/// With the first flaw of a loader's schedules, source or alerts.
pub fn check(definition: &Definition) -> Result<(), Flaw> {
    check_schedule("expected", &definition.expected)?;
    for address in &definition.alerts.email {
        let is_plain = !address
            .contains(|own: char| own.is_whitespace() || own.is_control() || ",;<>".contains(own));
        let is_whole = address
            .split_once('@')
            .is_some_and(|own| !own.0.is_empty() && !own.1.is_empty());
        ensure(
            is_plain && is_whole,
            "email",
            address,
            format!("{} is not an email address.", quoted(address)),
        )?;
    }
    let webhook = &definition.alerts.webhook;
    ensure(
        webhook.is_empty() || is_web(webhook),
        "webhook",
        "",
        "A webhook starts with https:// or http://.",
    )?;
    definition
        .source
        .iter()
        .try_for_each(|own| check_source(own).and_then(|()| check_joining(own, definition)))
}

/// Settings that describe an answer as it came do not fit the file that is made of it.
fn check_joining(source: &Fetch, definition: &Definition) -> Result<(), Flaw> {
    let is_joined = source.has_script()
        || !source.variables.names.is_empty()
        || source.paging.by != PagedBy::None
        || source.read.reshapes();
    if let Some(table) = definition.table.as_ref().filter(|_| is_joined) {
        let message = "The answers are joined under one row of headings. Set the heading row \
                       under source.read, and no footer rows.";
        ensure(
            table.heading_row.unwrap_or(1) == 1 && table.footer_rows.unwrap_or(0) == 0,
            "table",
            "",
            message,
        )?;
    }
    let is_nested = definition
        .inputs
        .iter()
        .flatten()
        .any(|own| own.format() != InputFormat::Delimited);
    let message = "A definition of JSON or XML reads one answer as it came. For variables, pages \
                   or a script, use a table loader.";
    ensure(!is_joined || !is_nested, "source", "", message)
}

fn check_source(source: &Fetch) -> Result<(), Flaw> {
    check_schedule("schedule", &source.schedule)?;
    ensure(
        source.url.trim().is_empty() || is_web(&source.url),
        "url",
        "",
        "A URL starts with https:// or http://.",
    )?;
    let (variables, mut taken) = (&source.variables, vec!["date", "previous"]);
    for (name, is_secret) in variables
        .names
        .iter()
        .map(|own| (own, false))
        .chain(source.secrets.iter().map(|own| (&own.name, true)))
    {
        let (key, plain) = if is_secret {
            ("name", name.replace([' ', '-'], "_"))
        } else {
            ("names", name.clone())
        };
        let message = format!(
            "{} is not a name. Use letters, digits and _, and for a secret also spaces and -.",
            quoted(name)
        );
        ensure(
            !name.is_empty() && name_of(name) == plain,
            key,
            name,
            message,
        )?;
        ensure(
            !taken.contains(&name.as_str()),
            key,
            name,
            format!("The name {name} is taken."),
        )?;
        taken.push(name);
    }
    ensure(
        variables.sets.len() <= MOST_SETS,
        "sets",
        "",
        format!("The limit is {MOST_SETS} sets."),
    )?;
    ensure(
        variables
            .sets
            .iter()
            .all(|own| own.len() == variables.names.len()),
        "sets",
        "",
        "Each set has a value for each variable.",
    )?;
    ensure(
        source.retries.unwrap_or_default() <= MOST_RETRIES,
        "retries",
        "",
        format!("The limit is {MOST_RETRIES} retries."),
    )?;
    let paging = &source.paging;
    ensure(
        paging.by != PagedBy::Cursor || !paging.path.is_empty(),
        "paging",
        "",
        "Say where in an answer the cursor stands.",
    )?;
    if let (false, Err(error)) = (
        source.read.table.trim().is_empty(),
        super::page::selector(&source.read.table),
    ) {
        ensure(false, "table", "", error)?;
    }
    for set in variables.each_set().into_iter().chain([&[][..]]) {
        if let Err(error) = Request::new(
            source,
            chrono::DateTime::UNIX_EPOCH.fixed_offset(),
            set,
            &|_| HIDDEN.to_owned(),
        ) {
            ensure(false, "url", "", error)?;
        }
    }
    Ok(())
}
