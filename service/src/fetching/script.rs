//! Scripts in Rhai. One can reach nothing but the functions here, and never holds a secret.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use chrono::{NaiveDate, TimeDelta};
use engine::dates::Pattern;
use engine::definition::{BodyType, Reading};
use engine::fetch::{Answer, HIDDEN, Request, Rows, Stand, encoded};
use rhai::{Array, Dynamic, Engine, EvalAltResult, Map, Scope};
use tokio::runtime::Handle;

use super::source::Fetching;
use super::{Failure, values};

/// Its own time, apart from what it waits for servers.
const LONGEST_RUN: Duration = Duration::from_secs(60);
/// For any one value, with all that is in it.
const MOST_TEXT: usize = 32 << 20;
const MOST_ITEMS: usize = 1_000_000;
/// A secret's handle is its name between these, which no text has by chance.
const MARKS: [char; 2] = ['\u{F8F0}', '\u{F8F1}'];

type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// What `fetch` gives.
#[derive(Clone)]
struct Fetched(Rc<Vec<u8>>);

/// What a script's functions share.
struct World {
    fetching: Fetching,
    runtime: Handle,
    rows: RefCell<Rows>,
    deadline: RefCell<Instant>,
    /// The last failure of a request, which says whether another try may pass.
    failure: RefCell<Option<Failure>>,
}

fn engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine.register_global_module(rhai::packages::Package::as_shared_module(
        &rhai::packages::StandardPackage::new(),
    ));
    engine
        .set_max_string_size(MOST_TEXT)
        .set_max_array_size(MOST_ITEMS)
        .set_max_map_size(MOST_ITEMS);
    engine
        .set_max_variables(100)
        .set_max_functions(100)
        .set_max_call_levels(16)
        .set_max_expr_depths(64, 32);
    engine.disable_symbol("eval");
    let no_sleep = || -> Outcome<()> { Err("A script cannot sleep".into()) };
    engine
        .register_fn("sleep", move |_: i64| no_sleep())
        .register_fn("sleep", move |_: f64| no_sleep());
    engine
}

/// The mistake that keeps a script from running at all, with its line.
pub(crate) fn check(script: &str) -> Result<(), String> {
    engine()
        .compile(script)
        .map(drop)
        .map_err(|error| format!("The script is wrong: {error}."))
}

pub(super) async fn run(fetching: Fetching) -> Result<Rows, Failure> {
    // The script ends once nobody waits for it.
    let (alive, runtime) = (Arc::new(()), Handle::current());
    let is_wanted = Arc::downgrade(&alive);
    tokio::task::spawn_blocking(move || evaluate(fetching, runtime, is_wanted)).await?
}

fn evaluate(fetching: Fetching, runtime: Handle, is_wanted: Weak<()>) -> Result<Rows, Failure> {
    let deadline = (Instant::now() + LONGEST_RUN).into();
    let world = Rc::new(World {
        fetching,
        runtime,
        deadline,
        rows: RefCell::default(),
        failure: None.into(),
    });
    let (mut engine, own) = (engine(), world.clone());
    engine.on_progress(move |_| {
        (Instant::now() > *own.deadline.borrow() || is_wanted.strong_count() == 0)
            .then_some(Dynamic::UNIT)
    });
    register(&mut engine, &world);
    let returned = engine
        .eval_with_scope::<Dynamic>(&mut scope(&world.fetching), &world.fetching.source.script);
    let emitted = returned.and_then(|rows| match rows.try_cast_result::<Array>() {
        Ok(rows) => rows.into_iter().try_for_each(|row| world.emit(row)),
        Err(other) if other.is_unit() => Ok(()),
        Err(other) => Err(format!(
            "It must end in a list of rows, and not in a {}",
            other.type_name()
        )
        .into()),
    });
    let Err(error) = emitted else {
        return Ok(world.rows.take());
    };
    let message = match error.unwrap_inner() {
        EvalAltResult::ErrorTerminated(..) => format!(
            "The script ran longer than the limit of {} seconds.",
            LONGEST_RUN.as_secs()
        ),
        EvalAltResult::ErrorDataTooLarge(_, at) => format!(
            "The script passed its limit of {} MB or {MOST_ITEMS} items for one value ({at}).",
            MOST_TEXT >> 20
        ),
        other => format!(
            "The script failed. {}",
            filled(&other.to_string(), |_| HIDDEN.to_owned()).trim_start_matches("Runtime error: ")
        ),
    };
    let cause = world
        .failure
        .take()
        .filter(|own| message.contains(&own.message));
    Err(cause.map_or(message.clone().into(), |own| Failure { message, ..own }))
}

fn scope(
    Fetching {
        source,
        time,
        sample,
        ..
    }: &Fetching,
) -> Scope<'static> {
    let (names, date) = (&source.variables.names, time.date_naive());
    let set = |set: &Vec<String>| {
        Dynamic::from(
            names
                .iter()
                .zip(set)
                .map(|own| (own.0.into(), own.1.into()))
                .collect::<Map>(),
        )
    };
    let secret = |name: &String| (name.into(), handle(name).into());
    let mut scope = Scope::new();
    scope.push_constant("date", date.to_string());
    scope.push_constant("previous", source.business_day_before(date).to_string());
    scope.push_constant(
        "sets",
        source
            .variables
            .sets
            .iter()
            .take(sample.unwrap_or(usize::MAX))
            .map(set)
            .collect::<Array>(),
    );
    scope.push_constant(
        "secrets",
        source
            .secrets
            .iter()
            .map(|own| secret(&own.name))
            .collect::<Map>(),
    );
    scope
}

fn handle(name: &str) -> String {
    format!("{}{name}{}", MARKS[0], MARKS[1])
}

fn day(text: &str) -> Outcome<NaiveDate> {
    text.parse()
        .map_err(|_| format!("“{text}” is not a date such as 2026-01-31").into())
}

fn register(engine: &mut Engine, world: &Rc<World>) {
    let [plain, with_options, emitting, reading, reading_as] = [(); 5].map(|()| world.clone());
    engine.register_type_with_name::<Fetched>("Answer");
    engine.register_fn("fetch", move |url: &str| plain.fetch(url, &Map::new()));
    engine.register_fn("fetch", move |url: &str, options: Map| {
        with_options.fetch(url, &options)
    });
    engine.register_fn("emit", move |row: Dynamic| emitting.emit(row));
    engine.register_fn("rows", move |answer: Fetched| {
        reading.rows(&answer, Map::new())
    });
    engine.register_fn("rows", move |answer: Fetched, options: Map| {
        reading_as.rows(&answer, options)
    });
    engine.register_fn("text", |answer: Fetched| {
        engine::read::decoded(&answer.0).into_owned()
    });
    engine.register_fn("json", |answer: Fetched| -> Outcome<Dynamic> {
        let json = engine::read::decoded(&answer.0);
        let value = serde_json::from_str(&json).and_then(|own| values::of_json(own, 0));
        value.map_err(|error| format!("The answer is not JSON: {error}").into())
    });
    engine.register_fn("number", |text: &str| -> Outcome<f64> {
        engine::numbers::unambiguous(text)
            .ok_or_else(|| format!("“{text}” is not one number").into())
    });
    engine.register_fn("encode", |text: &str| {
        // A handle is encoded when it is filled in.
        let piece = |(at, own): (usize, &str)| {
            if at % 2 == 0 {
                encoded(own, Stand::Url)
            } else {
                handle(own)
            }
        };
        text.split(MARKS).enumerate().map(piece).collect::<String>()
    });
    engine.register_fn("add_days", |date: &str, days: i64| -> Outcome<String> {
        let (date, days) = (day(date)?, TimeDelta::try_days(days));
        Ok(days
            .and_then(|own| date.checked_add_signed(own))
            .ok_or("That is too many days")?
            .to_string())
    });
    engine.register_fn("format", |date: &str, pattern: &str| -> Outcome<String> {
        let pattern =
            Pattern::new(pattern).map_err(|own| format!("“{own}” stands for no part of a date"))?;
        Ok(pattern.write(
            chrono::NaiveDateTime::from(day(date)?)
                .and_utc()
                .fixed_offset(),
        ))
    });
}

/// A text with what `value` gives for each handle in it.
fn filled(text: &str, value: impl Fn(&str) -> String) -> String {
    let piece = |(at, own): (usize, &str)| match own.split_once(MARKS[1]).filter(|_| at > 0) {
        Some((name, rest)) => value(name) + rest,
        None => own.to_owned(),
    };
    text.split(MARKS[0]).enumerate().map(piece).collect()
}

impl World {
    fn rows(&self, answer: &Fetched, options: Map) -> Outcome<Array> {
        let reading: Reading = rhai::serde::from_dynamic(&options.into())?;
        let Rows {
            headings,
            rows,
            separator,
        } = Answer::new(answer.0.to_vec(), &reading)?.rows(&reading, false)?;
        if separator != b',' {
            self.rows.borrow_mut().separator = separator;
        }
        let row = |texts: Vec<String>| {
            Dynamic::from(
                headings
                    .iter()
                    .zip(texts)
                    .map(|own| (own.0.into(), own.1.into()))
                    .collect::<Map>(),
            )
        };
        Ok(rows.into_iter().map(row).collect())
    }

    fn emit(&self, row: Dynamic) -> Outcome<()> {
        let row = row
            .try_cast_result::<Map>()
            .map_err(|own| format!("A row must be a map, and not a {}", own.type_name()))?;
        let mut cells = Vec::new();
        values::flatten("", row, &mut cells);
        cells
            .iter_mut()
            .for_each(|own| own.1 = filled(&own.1, |_| HIDDEN.to_owned()));
        let width = cells.len().max(self.rows.borrow().headings.len());
        let size: usize = cells.iter().map(|own| own.0.len() + own.1.len()).sum();
        self.fetching
            .asker
            .count(size + width * size_of::<String>())
            .map_err(|own| own.message)?;
        self.rows.borrow_mut().push(cells.into_iter());
        Ok(())
    }

    fn request(&self, url: &str, options: &Map) -> Outcome<Request> {
        let fill = |text: &str, stand| {
            filled(text, |name| {
                encoded(&self.fetching.asker.secrets.value(name), stand)
            })
        };
        let pairs = |value: &Dynamic| {
            value
                .clone()
                .try_cast::<Map>()
                .ok_or("The options headers and form are maps")
        };
        let mut request = Request {
            url: fill(url, Stand::Url),
            ..Request::default()
        };
        for (name, value) in options
            .get("headers")
            .map(pairs)
            .transpose()?
            .unwrap_or_default()
        {
            request.add_header(&name, fill(&value.to_string(), Stand::Header))?;
        }
        for (key, value) in options {
            let (kind, body) = match key.as_str() {
                "headers" | "member" => continue,
                "body" => (BodyType::Text, value.to_string()),
                "json" => (
                    BodyType::Json,
                    serde_json::to_string(value).map_err(|own| own.to_string())?,
                ),
                "form" => {
                    let field = |(name, value): (&str, &str)| {
                        [name, value]
                            .map(|own| encoded(&fill(own, Stand::Header), Stand::Url))
                            .join("=")
                    };
                    (
                        BodyType::Form,
                        pairs(value)?
                            .iter()
                            .map(|own| field((own.0, &own.1.to_string())))
                            .collect::<Vec<_>>()
                            .join("&"),
                    )
                }
                other => return Err(format!("fetch has no option {other}").into()),
            };
            request.set_body(fill(&body, Stand::Body(kind)), kind);
        }
        Ok(request)
    }

    fn fetch(&self, url: &str, options: &Map) -> Outcome<Fetched> {
        let (asker, start, request) = (
            &self.fetching.asker,
            Instant::now(),
            self.request(url, options)?,
        );
        let member = options
            .get("member")
            .map(ToString::to_string)
            .unwrap_or_default();
        let file = self
            .runtime
            .block_on(asker.ask(request))
            .and_then(|own| asker.file(&own.url, own.bytes, &member));
        *self.deadline.borrow_mut() += start.elapsed();
        file.map(|own| Fetched(own.1.into())).map_err(|own| {
            // A script can catch this.
            let message = asker.secrets.hide(&format!(
                "{}: {}",
                filled(url, |_| HIDDEN.to_owned()),
                own.message
            ));
            self.failure.replace(Some(Failure {
                message: message.clone(),
                ..own
            }));
            message.into()
        })
    }
}
