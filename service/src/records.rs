//! Looking up what was loaded.

use engine::access::Role;
use engine::catalog::{RecordDetail, RecordSummary};
use engine::definition::{Code, PropertyKind, Shared, SharedKind};
use engine::names::{name_of, quoted};
use engine::paging::{ListQuery, Page};
use engine::plan::KnownRecord;
use engine::preview::EventTable;
use engine::value::Value;
use store::series::reading;
use store::shared;

use crate::{Actor, Error, Result, Service};

impl Service {
    pub async fn records(&self, actor: &Actor, query: &ListQuery) -> Result<Page<RecordSummary>> {
        let sight = self.sight_of(actor, query.loader.as_ref()).await?;
        let transaction = self.store.begin_reading().await?;
        let page = reading::search(&transaction, &sight, query).await?;
        transaction.commit().await?;
        Ok(page)
    }

    /// The records that a loader feeds, for a file's to be recognised among. A loader that is not
    /// saved has none.
    pub async fn known_records(&self, actor: &Actor, loader: &Code) -> Result<Vec<KnownRecord>> {
        match self.sight_of(actor, Some(loader)).await {
            Err(Error::NoLoader(_)) => Ok(Vec::new()),
            sight => Ok(reading::known(self.store.connection(), &sight?).await?),
        }
    }

    pub async fn record(&self, actor: &Actor, id: &str) -> Result<RecordDetail> {
        let mut reader = self.reader(actor).await?;
        let detail = reading::detail(&reader.transaction, &actor.sight, id).await?;
        let mut detail = detail.ok_or_else(|| Error::NoRecord(id.to_owned()))?;
        let keys = reader.series_of(id).await?.unwrap_or_default();
        detail.series = reader.values(&keys).await?;
        for series in &mut detail.series {
            let last = series.known().next_back().map(|own| *own.0);
            series.points = last.into_iter().collect();
        }
        reader.transaction.commit().await?;
        Ok(detail)
    }

    /// A page of a record's events, list by list and the latest first, and how many there are.
    pub async fn events(
        &self,
        actor: &Actor,
        id: &str,
        page: usize,
    ) -> Result<(EventTable, usize)> {
        actor.needs(Role::Viewer)?;
        let transaction = self.store.begin_reading().await?;
        let record = reading::with_events(&transaction, &actor.sight, &[id.to_owned()])
            .await?
            .remove(id);
        transaction.commit().await?;
        let record = record.ok_or_else(|| Error::NoRecord(id.to_owned()))?;
        let blocks = record
            .events
            .iter()
            .flat_map(|own| own.1.iter().map(|block| (own.0.as_str(), block)));
        let events =
            blocks.flat_map(|(list, block)| (0..block.len()).map(move |at| (list, block, at)));
        let mut events: Vec<_> = events.collect();
        events.sort_by_key(|(list, block, at)| (*list, std::cmp::Reverse(block.time(*at))));
        Ok((EventTable::of(events.iter().copied(), page), events.len()))
    }

    /// Sets a property by hand, which later loads then leave alone. No value undoes that.
    pub async fn set_property(
        &self,
        actor: &Actor,
        id: &str,
        name: &str,
        value: Option<(PropertyKind, &str)>,
    ) -> Result<()> {
        actor.needs(Role::Editor)?;
        let name = name_of(name);
        if name.is_empty() || value.is_some_and(|own| own.1.trim().is_empty()) {
            return Err(Error::WrongSetting(
                "Give the property a name and a value.".to_owned(),
            ));
        }
        let transaction = self.store.begin().await?;
        let record = reading::detail(&transaction, &actor.sight, id).await?;
        let record = record.ok_or_else(|| Error::NoRecord(id.to_owned()))?;
        let of_type = match shared::find(&transaction, SharedKind::RecordType, &record.kind)
            .await?
            .map(|own| own.item)
        {
            Some(Shared::RecordType(own)) => {
                own.properties.into_iter().find(|own| own.name == name)
            }
            _ => None,
        };
        let read = |(kind, text): (PropertyKind, &str)| {
            let kind = of_type.as_ref().map_or(kind, |own| own.kind);
            let wrong = |_| {
                Error::WrongSetting(format!(
                    "{name} must be {}, and {} is not.",
                    kind.noun(),
                    quoted(text)
                ))
            };
            kind.read(&name, &Value::Text(text.trim().to_owned()))
                .map_err(wrong)
        };
        store::series::set_property(
            &transaction,
            id,
            (&name, value.map(read).transpose()?),
            actor.name(),
        )
        .await?;
        let action = match value {
            Some((_, text)) => format!("Set {name} of {id} to {} by hand", quoted(text)),
            None => format!("Gave {name} of {id} back to its loads"),
        };
        actor.commit(transaction, &action).await
    }
}
