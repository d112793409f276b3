//! The alerts that only time brings: stale data, and a file that is late.

use engine::dates::Zone;
use engine::definition::Definition;
use store::access::Sight;
use store::fetching::alerts;
use store::{Transaction, loaders};

use super::{Alert, Kind};
use crate::expecting::expectation;
use crate::{Result, Service};

const DAY: i64 = engine::dates::MILLISECONDS_IN_DAY as i64;

async fn raise_if_stale(
    transaction: &Transaction,
    definition: &Definition,
    zone: Zone,
) -> Result<()> {
    let Some(days) = definition.alerts.stale_days else {
        return Ok(());
    };
    for (dsid, last) in alerts::datasets(transaction, &definition.code).await? {
        if crate::now().timestamp_millis() - last > i64::from(days) * DAY {
            let name = dsid.map_or("Its data".to_owned(), |own| format!("The dataset {own}"));
            let message = format!(
                "{name} has no event after {}, which is over {days} days ago.",
                zone.at(last).short()
            );
            let alert = Alert::new(
                definition,
                Kind::Stale,
                message,
                Alert::loader_path(definition),
            );
            alert
                .raise(transaction, definition, &format!("stale {last} {name}"))
                .await?;
        }
    }
    Ok(())
}

async fn raise_if_late(
    transaction: &Transaction,
    definition: &Definition,
    zone: Zone,
) -> Result<()> {
    for own in loaders::expecting(transaction, vec![definition.code.to_string()]).await? {
        if let Some(due) = expectation(&own).and_then(|own| own.late_since) {
            let message = format!(
                "A file was due by {} ({}), and has not come.",
                zone.local(due).format("%Y-%m-%d %H:%M"),
                zone.name()
            );
            // Once for each gap, however many times it spans.
            let key = format!("late after {}", own.last_file.unwrap_or(own.since));
            Alert::new(
                definition,
                Kind::Late,
                message,
                Alert::loader_path(definition),
            )
            .raise(transaction, definition, &key)
            .await?;
        }
    }
    Ok(())
}

impl Service {
    /// Any number of servers may call this, as often as they like.
    pub async fn watch_loaders(&self) -> Result<()> {
        let all = loaders::definitions(self.store.connection(), &Sight::default()).await?;
        for definition in all.iter().filter(|own| own.alerts != Default::default()) {
            let (transaction, zone) = (
                self.store.begin().await?,
                Zone::named(&definition.time_zone).unwrap_or_default(),
            );
            raise_if_stale(&transaction, definition, zone).await?;
            raise_if_late(&transaction, definition, zone).await?;
            transaction.commit().await?;
        }
        Ok(())
    }
}
