//! Whether a loader's file is late by its schedule, or cannot be fetched.

use engine::catalog::LoaderSummary;
use engine::dates::Zone;
use engine::definition::Code;
use engine::schedule::Schedule;
use engine::tables::Expectation;
use store::fetching::runs::failures;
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
        failure: None,
    })
}

impl Service {
    pub async fn expectation(&self, actor: &Actor, code: &Code) -> Result<Expectation> {
        self.loader_id(actor, code).await?;
        let found = loaders::expecting(self.store.connection(), vec![code.to_string()]).await?;
        let mut failures = failures(self.store.connection(), vec![code.to_string()]).await?;
        Ok(Expectation {
            failure: failures.pop().map(|own| own.1),
            ..found.first().and_then(expectation).unwrap_or_default()
        })
    }

    pub(crate) async fn mark_late(&self, all: &mut [LoaderSummary]) -> Result<()> {
        let codes: Vec<_> = all.iter().map(|own| own.code.clone()).collect();
        let found = loaders::expecting(self.store.connection(), codes.clone()).await?;
        let failures = failures(self.store.connection(), codes).await?;
        for loader in all {
            loader.failure = failures
                .iter()
                .find(|own| own.0 == loader.code)
                .map(|own| own.1.clone());
            loader.late_since = found
                .iter()
                .find(|own| own.code == loader.code)
                .and_then(|own| expectation(own)?.late_since);
        }
        Ok(())
    }
}
