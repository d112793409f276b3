//! A loader's series, checked once and then made on each record.

use super::Setting;
use super::recipe::{Compiler, render};
use crate::definition::{Definition, SeriesDefinition, SeriesKind, or_default};
use crate::expression::{Expression, Input};
use crate::names::{name_of, nearest, quoted};
use crate::series::{BASE, Series, Source};
use crate::template::{Mistake, Scope, Template};
use crate::value::Properties;

/// The most series on one record.
const MOST_SERIES: usize = 200;

/// A series with templates for its name, currency and units.
#[derive(Debug)]
pub(super) struct SeriesRecipe {
    series: Series,
    templates: [Template; 3],
    /// The source currency and units, for one that reads the values which those are about.
    sources: Option<[Template; 2]>,
}

impl SeriesRecipe {
    pub fn make(&self, properties: &Properties) -> Series {
        let [name, currency, units] = self.templates.each_ref().map(|own| render(own, properties));
        let converts = (self.sources.as_ref())
            .map(|sources| sources.each_ref().map(|own| render(own, properties)));
        Series {
            converts: converts.filter(|from| from.each_ref() != [&currency, &units]),
            name,
            currency,
            units,
            ..self.series.clone()
        }
    }
}

/// What the series of one loader may name.
struct Names<'a> {
    ids: Vec<String>,
    properties: &'a Scope,
    /// The events' fields, the one that series read by default first.
    fields: &'a Scope,
}

pub(super) fn compile(
    definition: &Definition,
    (properties, fields): (&Scope, &Scope),
    [currency, units]: &[Template; 2],
    compiler: &mut Compiler,
) -> Vec<SeriesRecipe> {
    let (settings, definitions) = (&definition.series, definition.series_definitions());
    if definitions.len() > MOST_SERIES {
        let message = format!("It has more than the limit of {MOST_SERIES} series.");
        compiler.check::<()>(Setting::SeriesSet, Err(Mistake::new(0..0, message)));
        return Vec::new();
    }
    let mut names = Names {
        ids: Vec::new(),
        properties,
        fields,
    };
    for (at, own) in definitions.iter().enumerate() {
        let taken = [&names.ids[..], &[BASE.to_owned()]].concat();
        names
            .ids
            .push(compiler.name(Setting::SeriesId(at), &own.id, &taken));
    }
    let value_field = names.field(
        &settings.value_field,
        "",
        Setting::SeriesValueField,
        compiler,
    );
    // With no source, a loader's own series say what its values are in. A set cannot know that.
    let has_source = [&settings.currency, &settings.units, &settings.set]
        .iter()
        .any(|own| !own.trim().is_empty());
    let mut uses = Vec::new();
    let recipe = |(at, own): (usize, &SeriesDefinition)| {
        let is_event = own.kind() == SeriesKind::Event;
        let mut template = |setting, text: &str, source: Option<&Template>| {
            let compiled = compiler.template(setting, text, properties);
            source
                .filter(|_| is_event && text.trim().is_empty())
                .map_or(compiled, Template::clone)
        };
        let templates = [
            template(Setting::SeriesName(at), &own.name, None),
            template(Setting::SeriesCurrency(at), &own.currency, Some(currency)),
            template(Setting::SeriesUnits(at), &own.units, Some(units)),
        ];
        let source = if is_event {
            let field = names.field(&own.field, &value_field, Setting::SeriesField(at), compiler);
            Source::Events {
                list: own.list.trim().to_owned(),
                field,
            }
        } else {
            names.smart(at, own, &mut uses, compiler)
        };
        let series = Series {
            id: names.ids[at].clone(),
            name: String::new(),
            source,
            calendar: own.calendar.or(settings.calendar),
            method: own.method,
            missing_as_zero: own.missing_as_zero,
            currency: String::new(),
            units: String::new(),
            converts: None,
        };
        let reads_values =
            matches!(&series.source, Source::Events { field, .. } if *field == value_field);
        let sources = (reads_values && has_source).then(|| [currency.clone(), units.clone()]);
        SeriesRecipe {
            series,
            templates,
            sources,
        }
    };
    let recipes = definitions.iter().enumerate().map(recipe).collect();
    mark_cycles(&names.ids, &uses, compiler);
    recipes
}

/// That a setting of one series names another, both by position.
type Use = (usize, Setting, usize);

impl Names<'_> {
    fn field(&self, text: &str, usual: &str, setting: Setting, compiler: &mut Compiler) -> String {
        compiler.scopes.insert(setting, self.fields.clone());
        if name_of(text).is_empty() {
            let first = self.fields.names.first().map_or("", String::as_str);
            return or_default(usual, first).to_owned();
        }
        compiler
            .check(setting, self.fields.resolve(text, 0..text.len()))
            .unwrap_or_default()
    }

    fn smart(
        &self,
        at: usize,
        own: &SeriesDefinition,
        uses: &mut Vec<Use>,
        compiler: &mut Compiler,
    ) -> Source {
        let position = |id: &str| self.ids.iter().position(|own| own == id);
        let (base, text) = (name_of(&own.base), or_default(&own.expression, BASE));
        let others = self.ids.iter().filter(|id| **id != self.ids[at]);
        let offered = Scope {
            names: others.cloned().collect(),
            open: false,
        };
        let scope = Scope {
            names: vec![BASE.to_owned()],
            open: self.properties.open,
        };
        let scope = scope.with(&offered.names).with(&self.properties.names);
        let parsed = Expression::parse_series(
            or_default_untrimmed(&own.expression),
            &scope.with([&self.ids[at]]),
        );
        let expression = compiler.check(Setting::SeriesExpression(at), parsed);
        let named = |input: &Input| match input {
            Input::Name(id) => position(id),
            Input::Sum(sum) => position(&sum.series),
            _ => None,
        };
        let inputs = expression
            .iter()
            .flat_map(Expression::inputs)
            .filter_map(named);
        uses.extend(inputs.map(|other| (at, Setting::SeriesExpression(at), other)));
        uses.extend(position(&base).map(|other| (at, Setting::SeriesBase(at), other)));
        let uses_base = expression.is_none_or(|own| own.names().any(|name| name == BASE));
        let converts = !own.currency.trim().is_empty() || !own.units.trim().is_empty();
        let fault = match (base.as_str(), uses_base) {
            ("", true) if text.contains(BASE) => {
                Some("Choose the series that it is based on.".to_owned())
            }
            (_, false) if converts => Some(
                "Currency and units convert BASE, which the expression does not use.".to_owned(),
            ),
            ("", _) => None,
            (base, _) => position(base).is_none().then(|| {
                let likely = nearest(base, offered.names.iter().map(String::as_str));
                let likely = likely
                    .map(|own| format!(" Did you mean {own}?"))
                    .unwrap_or_default();
                format!("There is no series {} here.{likely}", quoted(base))
            }),
        };
        compiler.check(
            Setting::SeriesBase(at),
            fault.map_or(Ok(()), |own| Err(Mistake::new(0..0, own))),
        );
        compiler.scopes.extend([
            (Setting::SeriesBase(at), offered),
            (Setting::SeriesExpression(at), scope),
        ]);
        Source::Smart {
            base,
            expression: text.to_owned(),
        }
    }
}

/// A mistake's place counts in the text as it was typed.
fn or_default_untrimmed(expression: &str) -> &str {
    if expression.trim().is_empty() {
        BASE
    } else {
        expression
    }
}

/// Marks each setting through which a series comes back to itself.
fn mark_cycles(ids: &[String], uses: &[Use], compiler: &mut Compiler) {
    for &(start, setting, next) in uses {
        let (mut paths, mut seen) = (
            std::collections::VecDeque::from([vec![start, next]]),
            vec![next],
        );
        while let Some(path) = paths.pop_front() {
            let last = path[path.len() - 1];
            if last == start {
                let names: Vec<_> = path.iter().map(|at| ids[*at].as_str()).collect();
                let message = format!("A series cannot be made of itself: {}.", names.join(" → "));
                compiler.check::<()>(setting, Err(Mistake::new(0..0, message)));
                break;
            }
            for &(_, _, further) in uses.iter().filter(|own| own.0 == last) {
                if !seen.contains(&further) {
                    seen.push(further);
                    paths.push_back([&path[..], &[further]].concat());
                }
            }
        }
    }
}
