//! Whether a loader's file is late, by its schedule.

use engine::catalog::LoaderSummary;
use engine::dates::Zone;
use engine::definition::Code;
use engine::schedule::Schedule;
use engine::tables::Expectation;
use store::loaders::{self, Expecting};

use crate::{Actor, Result, Service};

pub(crate) fn expectation(own: &Expecting) -> Option<Expectation> {
    let (schedule, now) = (own.schedule.parse::<Schedule>().ok()?, crate::now());
    let zone = Zone::named(&own.zone).unwrap_or_default();
    let late_since = schedule
        .missed(own.last_file, now, zone)
        .filter(|due| *due > own.since);
    Some(Expectation {
        next: schedule.after(now, zone),
        late_since,
    })
}

impl Service {
    pub async fn expectation(&self, actor: &Actor, code: &Code) -> Result<Expectation> {
        self.loader_id(actor, code).await?;
        let found = loaders::expecting(self.store.connection(), vec![code.to_string()]).await?;
        Ok(found.first().and_then(expectation).unwrap_or_default())
    }

    pub(crate) async fn mark_late(&self, all: &mut [LoaderSummary]) -> Result<()> {
        let found = loaders::expecting(
            self.store.connection(),
            all.iter().map(|own| own.code.clone()).collect(),
        )
        .await?;
        for loader in all {
            loader.late_since = found
                .iter()
                .find(|own| own.code == loader.code)
                .and_then(|own| expectation(own)?.late_since);
        }
        Ok(())
    }
}
