//! Looking back: at all data as it was, at one event, at a series' releases, and at kept sheets.

use std::collections::BTreeSet;
use std::ops::Range;

use engine::access::Role;
use engine::catalog::LoadDetail;
use engine::changes::Subject;
use engine::events::{At, Field};
use engine::expression::Expression;
use engine::history::{AsOf, Chosen, EventStep, FieldTrace, NEVER, Retention, Whole};
use engine::names::name_of;
use engine::notes::Note;
use engine::preview::Grid;
use engine::series::{SeriesKey, SeriesValues};
use engine::template::Scope;
use engine::value::Properties;
use store::{Transaction, history, loads};
use tokio::task::spawn_blocking;

use crate::{Actor, Error, File, Result, Service};

/// How many releases of a series are drawn, and how many loads are looked through for them.
const RELEASES: (usize, usize) = (6, 24);

/// Fails unless the data can still be read as this load left it.
pub(crate) async fn check_kept(transaction: &Transaction, load: i32) -> Result<()> {
    match history::horizon(transaction).await? {
        horizon if load < horizon && horizon > 0 => Err(Error::WrongSetting(format!(
            "History is kept only from load {horizon} on, by the retention setting."
        ))),
        _ => Ok(()),
    }
}

impl Service {
    /// The actor, for whom every read is then of the past.
    pub async fn as_of(&self, actor: Actor, moment: Option<AsOf>) -> Result<Actor> {
        let Some(moment) = moment else {
            return Ok(actor);
        };
        actor.needs(Role::Viewer)?;
        let transaction = self.store.begin_reading().await?;
        let found = loads::moment(&transaction, moment).await?;
        let (load, time) =
            found.ok_or_else(|| Error::Missing("load with that number".to_owned()))?;
        check_kept(&transaction, load).await?;
        transaction.commit().await?;
        Ok(actor.looking_at(load, time))
    }

    async fn whole(&self, actor: &Actor, id: &str) -> Result<(Whole, i32)> {
        actor.needs(Role::Viewer)?;
        let transaction = self.store.begin_reading().await?;
        let ids = history::seen(&transaction, &actor.sight, vec![id.to_owned()]).await?;
        let whole = history::wholes(&transaction, ids, 0).await?.pop();
        let horizon = history::horizon(&transaction).await?;
        transaction.commit().await?;
        Ok((
            whole.ok_or_else(|| Error::NoRecord(id.to_owned()))?,
            horizon,
        ))
    }

    /// Any load of a record that the actor sees.
    async fn load_of_record(&self, actor: &Actor, number: i32) -> Result<LoadDetail> {
        let found = loads::find(self.store.connection(), &actor.sight.within(None), number).await?;
        found.ok_or_else(|| Error::Missing(format!("load {number}")))
    }

    /// What each load did to an event, the latest first.
    pub async fn event_history(&self, actor: &Actor, event: &Chosen) -> Result<Vec<EventStep>> {
        let (whole, mut steps) = (self.whole(actor, &event.record).await?.0, Vec::new());
        for list in whole.lists.iter().filter(|own| own.name == event.list) {
            let mut versions: Vec<_> = list.versions().collect();
            versions.retain(|own| {
                Some(list.event(*own)).is_some_and(|own| own.0.id(own.1) == event.event)
            });
            versions.sort_by_key(|own| std::cmp::Reverse(own.since));
            let mut next = NEVER;
            for version in versions {
                if std::mem::replace(&mut next, version.since) != version.until {
                    let load = self.load_of_record(actor, version.until).await?.summary;
                    steps.push(EventStep {
                        load,
                        origin: None,
                        fields: Vec::new(),
                    });
                }
                let origin = self.load_of_record(actor, version.origin).await?;
                let record = whole
                    .record
                    .as_of(version.origin)
                    .or(whole.record.as_of(version.since));
                let properties = record
                    .map(|own| own.stated.properties.clone())
                    .unwrap_or_default();
                let fields = traces(list.event(version), &origin, &properties);
                let load = self.load_of_record(actor, version.since).await?.summary;
                steps.push(EventStep {
                    load,
                    origin: Some(version.origin),
                    fields,
                });
            }
        }
        Ok(steps)
    }

    /// A series as each of the last loads that changed it left it, the latest first. Each is named
    /// after its load.
    pub async fn releases(&self, actor: &Actor, key: &SeriesKey) -> Result<Vec<SeriesValues>> {
        let (whole, horizon) = self.whole(actor, &key.record).await?;
        let versions = whole.lists.iter().flat_map(|own| own.versions());
        let loads: BTreeSet<_> = versions
            .flat_map(|own| [own.since, own.until])
            .map(|own| own.max(horizon))
            .collect();
        let mut releases: Vec<(i32, SeriesValues)> = Vec::new();
        for load in loads
            .into_iter()
            .rev()
            .filter(|own| *own != NEVER)
            .take(RELEASES.1)
        {
            let then = actor.looking_at(load, chrono::Utc::now());
            let series = match self.series(&then, std::slice::from_ref(key)).await {
                Err(error) if error.is_missing() => continue,
                series => series?.remove(0),
            };
            let is_full = releases.len() == RELEASES.0;
            match releases
                .last_mut()
                .filter(|own| own.1.points == series.points)
            {
                Some(later) => later.0 = load,
                None if is_full => break,
                None => releases.push((load, series)),
            }
        }
        let named = |(load, series)| SeriesValues {
            key: SeriesKey::new(&key.to_string(), &format!("load {load}")),
            ..series
        };
        Ok(releases.into_iter().map(named).collect())
    }

    /// Part of a sheet of a draft, or of a saved or held load's file, and the names of all its
    /// sheets.
    pub async fn kept_sheet(
        &self,
        actor: &Actor,
        of: &Subject,
        sheet: usize,
        cells: [Range<u32>; 2],
    ) -> Result<(Grid, Vec<String>)> {
        actor.needs(Role::Viewer)?;
        let hash = match *of {
            Subject::Held(number) => Some(self.find_held(actor, number).await?.0.file),
            Subject::Load(number) => loads::file(self.store.connection(), &actor.sight, number)
                .await?
                .map(|own| own.1),
            Subject::File(ref hash, _) => {
                self.check_sent(actor, &File::Draft(hash.clone())).await?;
                Some(hash.clone())
            }
            _ => None,
        };
        let workbook = self
            .open_kept(&hash.ok_or_else(|| Error::Missing("kept file of this load".to_owned()))?)
            .await?;
        let [rows, columns] = cells;
        let read = move || {
            let workbook = workbook.map_err(Note::from)?;
            Ok((
                Grid::of(&workbook, None, sheet, rows, columns)?,
                workbook.names(),
            ))
        };
        spawn_blocking(read)
            .await?
            .map_err(|own: Box<Note>| Error::WrongSetting(own.message))
    }

    pub async fn retention(&self, actor: &Actor) -> Result<Retention> {
        actor.needs(Role::Viewer)?;
        Ok(history::retention(self.store.connection()).await?)
    }

    /// What is older than the new setting goes at once.
    pub async fn set_retention(&self, actor: &Actor, retention: Retention) -> Result<()> {
        actor.needs(Role::Administrator)?;
        let mut transaction = self.store.begin_load().await?;
        history::set_retention(&transaction, retention).await?;
        history::apply_retention(&mut transaction).await?;
        let days = [retention.file_days, retention.history_days];
        let [files, past] =
            days.map(|own| own.map_or("good".to_owned(), |own| format!("{own} days")));
        actor
            .commit(
                transaction,
                &format!("Set files to be kept for {files}, and history for {past}"),
            )
            .await
    }

    /// Lets go of what has grown too old.
    pub async fn apply_retention(&self) -> Result<()> {
        if history::retention(self.store.connection()).await? == Retention::default() {
            return self.expire_drafts().await;
        }
        let mut transaction = self.store.begin_load().await?;
        history::apply_retention(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }
}

/// An event's values. A calculated one has the inputs that the load which made it gave it.
fn traces((events, at): At<'_>, origin: &LoadDetail, properties: &Properties) -> Vec<FieldTrace> {
    let input = |name: &str| {
        let field = events
            .field(name)
            .and_then(|own| own.get(at))
            .map(|own| own.to_value());
        Some((
            name.to_owned(),
            field.or_else(|| properties.get(name).cloned())?,
        ))
    };
    let names = events
        .fields
        .iter()
        .map(|own| &own.name)
        .chain(properties.keys());
    let scope = Scope {
        names: names.cloned().collect(),
        open: true,
    };
    let trace = |field: &Field| {
        let mut calculated = origin.definition.events.calculated.iter();
        let expression = calculated
            .find(|own| name_of(&own.field) == field.name)
            .map(|own| own.expression.clone());
        let parsed = expression
            .as_ref()
            .and_then(|own| Expression::parse(own, &scope).ok());
        let names: BTreeSet<_> = parsed.iter().flat_map(Expression::names).collect();
        Some(FieldTrace {
            name: field.name.clone(),
            value: field.values.get(at)?.to_value(),
            place: field.values.place(at),
            inputs: names.into_iter().filter_map(input).collect(),
            expression,
        })
    };
    events.fields.iter().filter_map(trace).collect()
}
