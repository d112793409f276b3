//! A source's request, with its dates, variables and secrets filled in.

use chrono::{DateTime, FixedOffset};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::dates::Pattern;
use crate::definition::{BodyType, Fetch, Variables};
use crate::names::{name_of, nearest, quoted};
use crate::read::Workbook;

/// What is shown in place of a secret.
pub const HIDDEN: &str = "****";
const IN_A_VALUE: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b'*');

/// Where in a request a value stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Stand {
    Url,
    Header,
    Body(BodyType),
}

/// It may hold secrets, and so has no `Debug`.
#[derive(Clone, Default, PartialEq)]
pub struct Request {
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

pub fn encoded(value: &str, stand: Stand) -> String {
    match stand {
        Stand::Url | Stand::Body(BodyType::Form) => {
            utf8_percent_encode(value, IN_A_VALUE).to_string()
        }
        Stand::Body(BodyType::Json) => {
            let string = serde_json::Value::from(value).to_string();
            string[1..string.len() - 1].to_owned()
        }
        Stand::Header | Stand::Body(BodyType::Text) => value.to_owned(),
    }
}

/// Puts in what `value` gives for each text in braces. Where it gives nothing, the braces stay.
pub fn fill<Error>(
    template: &str,
    mut value: impl FnMut(&str) -> Result<Option<String>, Error>,
) -> Result<String, Error> {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .split_once('}')
            .map(|(name, rest)| Ok(value(name)?.map(|own| own + rest)))
            .transpose()?
            .flatten()
        {
            Some(own) => filled += &own,
            None => filled += &format!("{{{piece}"),
        }
    }
    Ok(filled)
}

struct Values<'a> {
    source: &'a Fetch,
    time: DateTime<FixedOffset>,
    set: &'a [String],
    secret: &'a dyn Fn(&str) -> String,
}

impl Values<'_> {
    fn value(&self, name: &str, stand: Stand) -> Result<Option<String>, String> {
        let Self { source, time, .. } = self;
        if let Some(at) = source.variables.names.iter().position(|own| own == name) {
            return Ok(Some(encoded(
                self.set.get(at).map_or("", String::as_str),
                stand,
            )));
        }
        if source.secrets.iter().any(|own| own.name == name) {
            return Ok(Some(encoded(&(self.secret)(name), stand)));
        }
        let (time, format) = match name.split_once(':').unwrap_or((name, "yyyy-MM-dd")) {
            ("date", format) => (*time, format),
            ("previous", format) => (
                *time - (time.date_naive() - source.business_day_before(time.date_naive())),
                format,
            ),
            _ => return self.unknown(name, stand),
        };
        let wrong = |letters: String| {
            format!(
                "In {{{name}}}, {} stands for no part of a date.",
                quoted(&letters)
            )
        };
        let text = encoded(&Pattern::new(format).map_err(wrong)?.write(time), stand);
        // `yyyy/MM` names folders.
        Ok(Some(if stand == Stand::Url {
            text.replace("%2F", "/").replace("%3A", ":")
        } else {
            text
        }))
    }

    /// A body may have braces of its own, as JSON and GraphQL do.
    fn unknown(&self, name: &str, stand: Stand) -> Result<Option<String>, String> {
        let is_name = !name.is_empty() && name_of(name) == name.replace([' ', '-'], "_");
        if matches!(stand, Stand::Body(BodyType::Json | BodyType::Text)) || !is_name {
            return Ok(None);
        }
        let secrets = self.source.secrets.iter().map(|own| &own.name);
        let near = nearest(
            name,
            self.source
                .variables
                .names
                .iter()
                .chain(secrets)
                .map(String::as_str),
        );
        let near = near
            .map(|own| format!(" Did you mean {{{own}}}?"))
            .unwrap_or_default();
        Err(format!("{{{name}}} is no date, variable or secret.{near}"))
    }

    fn filled(&self, template: &str, stand: Stand) -> Result<String, String> {
        fill(template, |name| self.value(name, stand))
    }
}

impl Request {
    /// `secret` gives the value of each secret that the source lists.
    ///
    /// # Errors
    /// With the placeholder that is wrong.
    pub fn new(
        source: &Fetch,
        time: DateTime<FixedOffset>,
        set: &[String],
        secret: &dyn Fn(&str) -> String,
    ) -> Result<Self, String> {
        let values = Values {
            source,
            time,
            set,
            secret,
        };
        let mut request = Self {
            url: values.filled(source.url.trim(), Stand::Url)?,
            ..Self::default()
        };
        for header in source
            .headers
            .iter()
            .filter(|own| !own.name.trim().is_empty())
        {
            request.add_header(
                header.name.trim(),
                values.filled(&header.value, Stand::Header)?,
            )?;
        }
        if !source.body.is_empty() {
            request.set_body(
                values.filled(&source.body, Stand::Body(source.body_type))?,
                source.body_type,
            );
        }
        Ok(request)
    }

    /// # Errors
    /// Where the header would break the request apart.
    pub fn add_header(&mut self, name: &str, value: String) -> Result<(), String> {
        if !name
            .bytes()
            .all(|own| own.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&own))
        {
            return Err(format!("{} is not the name of a header.", quoted(name)));
        }
        if value.contains(|own: char| own.is_ascii_control() && own != '\t') {
            return Err(format!("The header {name} would have a line break in it."));
        }
        self.headers.push((name.to_owned(), value));
        Ok(())
    }

    /// A Content-Type among the headers counts over that of the body's type.
    pub fn set_body(&mut self, body: String, kind: BodyType) {
        if !self
            .headers
            .iter()
            .any(|own| own.0.eq_ignore_ascii_case("content-type"))
        {
            self.headers.push((
                "Content-Type".to_owned(),
                BodyType::ALL[kind as usize].2.to_owned(),
            ));
        }
        self.body = Some(body);
    }
}

impl Variables {
    /// A source with no variables is read once.
    pub fn each_set(&self) -> Vec<&[String]> {
        match self.names.is_empty() {
            true => vec![&[]],
            false => self.sets.iter().map(Vec::as_slice).collect(),
        }
    }

    /// `site Hull, lat 53.7`
    pub fn describe(&self, set: &[String]) -> String {
        self.names
            .iter()
            .zip(set)
            .map(|(name, value)| format!("{name} {value}"))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// Names on the first line and a set on each other, as a spreadsheet copies them.
///
/// # Errors
/// Where a line has more values than there are names.
pub fn pasted_sets(text: &str) -> Result<Variables, String> {
    let workbook = Workbook::open(text.to_owned()).map_err(|own| own.to_string())?;
    let mut rows = workbook.sheet(0).map_err(|own| own.to_string())?.all_rows();
    let names: Vec<_> = rows
        .next()
        .into_iter()
        .flat_map(|row| row.cells())
        .map(|own| (own.0, name_of(&own.1.text())))
        .collect();
    let set = |row: crate::sheet::Row<'_>| match row
        .cells()
        .all(|cell| names.iter().any(|own| own.0 == cell.0))
    {
        true => Ok(names
            .iter()
            .map(|own| row.cell(own.0).text().trim().to_owned())
            .collect()),
        false => Err(format!(
            "Line {} has a value under no name.",
            row.number + 1
        )),
    };
    Ok(Variables {
        sets: rows.map(set).collect::<Result<_, _>>()?,
        names: names.into_iter().map(|own| own.1).collect(),
    })
}
