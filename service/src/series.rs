//! Series, worked out from one state of the data whenever they are read.

use engine::definition::{Code, Definition};
use engine::plan::Plan;
use engine::series::{
    Calculator, Need, Rate, SeriesKey, SeriesValues, StoredRecord, is_currency_code,
};
use std::sync::Arc;
use store::Transaction;
use store::access::Sight;
use store::series::reading;
use tokio::task::spawn_blocking;

use crate::{Actor, Error, File, Result, Service};

/// A calculator, and where it gets the records that it asks for.
pub(crate) struct Reader {
    pub transaction: Transaction,
    /// It is not narrowed to a token's loader, since a series may need rates from another.
    sight: Sight,
    calculator: Option<Calculator>,
    /// A file's records, which stand in for the stored ones.
    plan: Option<Arc<Plan>>,
}

impl Reader {
    /// All series of a record, or `None` if there is no such record.
    pub async fn series_of(&mut self, id: &str) -> Result<Option<Vec<SeriesKey>>> {
        let record = self.records(&[id.to_owned()]).await?.pop().flatten();
        let key = |own: engine::series::Series| SeriesKey::new(id, &own.id);
        let keys = record
            .as_ref()
            .map(|own| own.all_series().into_iter().map(key).collect());
        self.calculator
            .iter_mut()
            .for_each(|own| own.give(id.to_owned(), record.clone()));
        Ok(keys)
    }

    pub async fn values(&mut self, keys: &[SeriesKey]) -> Result<Vec<SeriesValues>> {
        let mut all = Vec::new();
        while let Some((key, mut calculator)) =
            keys.get(all.len()).cloned().zip(self.calculator.take())
        {
            let missing = Error::Missing(format!("series {key}"));
            let (answer, mut calculator) =
                spawn_blocking(move || (calculator.values(&key), calculator)).await?;
            match answer {
                Ok(values) => all.push(values.ok_or(missing)?),
                Err(Need::Records(ids)) => {
                    let records = self.records(&ids).await?;
                    ids.into_iter()
                        .zip(records)
                        .for_each(|(id, own)| calculator.give(id, own));
                }
                Err(Need::Matching(property, value)) => {
                    let ids = self.matching(&property, &value).await?;
                    calculator.give_matching(property, value, ids);
                }
            }
            self.calculator = Some(calculator);
        }
        Ok(all)
    }

    fn planned(&self) -> impl Iterator<Item = &engine::plan::Record> {
        self.plan.iter().flat_map(|own| &own.records)
    }

    async fn records(&self, ids: &[String]) -> Result<Vec<Option<StoredRecord>>> {
        let mut stored = reading::with_events(&self.transaction, &self.sight, ids).await?;
        let record = |id: &String| {
            let (stored, planned) = (stored.remove(id), self.planned().find(|own| own.id == *id));
            planned.map(|own| own.as_stored(stored.as_ref())).or(stored)
        };
        Ok(ids.iter().map(record).collect())
    }

    async fn matching(&self, property: &str, value: &str) -> Result<Vec<String>> {
        let mut ids = reading::matching(&self.transaction, &self.sight, property, value).await?;
        let value = value.to_lowercase();
        let has_it = |record: &&engine::plan::Record| {
            record
                .properties
                .get(property)
                .is_some_and(|own| own.text().to_lowercase() == value)
        };
        ids.extend(self.planned().filter(has_it).map(|own| own.id.clone()));
        ids.sort();
        ids.dedup();
        Ok(ids)
    }
}

impl Service {
    pub async fn series(&self, actor: &Actor, keys: &[SeriesKey]) -> Result<Vec<SeriesValues>> {
        let mut reader = self.reader(actor).await?;
        for key in keys.iter().filter(|_| actor.sight.is_of_one_loader()) {
            if !reading::exists(&reader.transaction, &actor.sight, &key.record).await? {
                return Err(Error::Missing(format!("series {key}")));
            }
        }
        let values = reader.values(keys).await?;
        reader.transaction.commit().await?;
        Ok(values)
    }

    /// The series that a file would make on one of its records, or on its first.
    pub async fn preview_series(
        &self,
        actor: &Actor,
        file: &File,
        definition: &Definition,
        record: Option<&str>,
    ) -> Result<Vec<SeriesValues>> {
        let definition = self.usable(actor, definition).await?.definition;
        let _turn = self.turns.previews.acquire().await;
        self.check_sent(actor, file).await?;
        let Ok(plan) = self.plan(actor, file, &definition).await? else {
            return Ok(Vec::new());
        };
        let named = plan
            .records
            .iter()
            .find(|own| Some(own.id.as_str()) == record);
        let made = named.or(plan.records.first()).into_iter();
        let keys = made.flat_map(|own| {
            own.series
                .iter()
                .map(|series| SeriesKey::new(&own.id, &series.id))
        });
        let keys: Vec<_> = keys.collect();
        let mut reader = Reader {
            plan: Some(plan),
            ..self.reader(actor).await?
        };
        let values = reader.values(&keys).await?;
        reader.transaction.commit().await?;
        Ok(values)
    }

    /// A rate for each record of a loader whose id ends in a currency's code.
    pub async fn rates_of(&self, actor: &Actor, loader: &Code) -> Result<Vec<Rate>> {
        let sight = self.sight_of(actor, Some(loader)).await?;
        let transaction = self.store.begin_reading().await?;
        let ids = reading::ids(&transaction, &sight).await?;
        transaction.commit().await?;
        let rate = |source: String| {
            let last = source
                .rsplit(['_', '.', '-'])
                .next()
                .filter(|own| is_currency_code(own));
            Some(Rate {
                currency: last?.to_owned(),
                source,
            })
        };
        Ok(ids.into_iter().filter_map(rate).collect())
    }

    pub(crate) async fn reader(&self, actor: &Actor) -> Result<Reader> {
        Ok(Reader {
            calculator: Some(Calculator::new(self.conversions(actor).await?.0)),
            transaction: self.store.begin_reading().await?,
            sight: actor.sight.within(None),
            plan: None,
        })
    }
}
