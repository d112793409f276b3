//! A look at a source before it runs. Nothing is saved.

use chrono::{DateTime, FixedOffset, NaiveDate, Utc};
use engine::access::Role;
use engine::dates::Zone;
use engine::definition::Definition;
use engine::fetch::PageCopy;

use super::source::Fetching;
use super::{Asker, Failure};
use crate::{Actor, Error, Result, Service};

const SAMPLED_SETS: usize = 3;

pub(super) fn zone(definition: &Definition) -> Zone {
    Zone::named(&definition.time_zone).unwrap_or_default()
}

/// The moment that is loaded for a date: its start, or now where none is given.
pub(super) fn moment(zone: Zone, date: Option<NaiveDate>) -> Result<DateTime<Utc>> {
    let Some(date) = date else {
        return Ok(crate::now());
    };
    let start = Some(date)
        .filter(|own| engine::dates::YEARS.contains(&chrono::Datelike::year(own).cast_unsigned()));
    let start = start.and_then(|own| DateTime::from_timestamp_millis(zone.start_of(own).time));
    start.ok_or_else(|| Error::WrongSetting(format!("{date} is no date to load.")))
}

impl Service {
    pub(super) async fn fetching(
        &self,
        definition: &Definition,
        time: DateTime<FixedOffset>,
    ) -> Result<Fetching> {
        Ok(Fetching::new(
            Asker::new(self.outside.clone(), self.secrets_of(definition).await?),
            definition,
            time,
        ))
    }

    async fn sampling(
        &self,
        actor: &Actor,
        definition: &Definition,
        date: Option<NaiveDate>,
    ) -> Result<Fetching> {
        self.usable(actor, definition).await?;
        engine::fetch::check(definition).map_err(|own| Error::WrongSetting(own.message))?;
        let zone = zone(definition);
        let mut fetching = self
            .fetching(definition, zone.local(moment(zone, date)?))
            .await?;
        fetching.sample = Some(SAMPLED_SETS);
        Ok(fetching)
    }

    /// The name and content of the file that a run would load, but from its first three sets and
    /// pages.
    pub async fn sample(
        &self,
        actor: &Actor,
        definition: &Definition,
        date: Option<NaiveDate>,
    ) -> Result<(String, Vec<u8>)> {
        let got = self
            .sampling(actor, definition, date)
            .await?
            .get(Vec::new())
            .await;
        let got = got.map_err(|own| Error::WrongSetting(own.message))?;
        Ok(got.map(|own| (own.name, own.bytes)).unwrap_or_default())
    }

    /// A harmless copy of a source's page, in which to choose a table.
    pub async fn copy_page(
        &self,
        actor: &Actor,
        definition: &Definition,
        date: Option<NaiveDate>,
    ) -> Result<PageCopy> {
        actor.needs(Role::Editor)?;
        let fetching = self.sampling(actor, definition, date).await?;
        let asker = &fetching.asker;
        let copy = async {
            let set = fetching
                .source
                .variables
                .each_set()
                .first()
                .copied()
                .unwrap_or_default();
            let reply = asker.ask(fetching.request(set)?).await?;
            let page = asker.file(&reply.url, reply.bytes, "")?.1;
            let mut copy = tokio::task::spawn_blocking(move || PageCopy::of(&page)).await?;
            // Reading may have undone an escape that hid a secret from the first look.
            let cells = copy
                .tables
                .iter_mut()
                .flat_map(|own| own.first_rows.iter_mut().flatten());
            cells
                .chain([&mut copy.html])
                .for_each(|own| *own = asker.secrets.hide(own));
            Ok::<_, Failure>(copy)
        };
        copy.await
            .map_err(|own| Error::WrongSetting(asker.secrets.hide(&own.message)))
    }
}
