//! Turns the times of each schedule into runs, the missed ones too.

use std::collections::HashSet;

use chrono::{DateTime, NaiveDate, Utc};
use engine::access::Role;
use engine::dates::Zone;
use engine::definition::{Definition, Fetch};
use engine::fetch::Forecast;
use engine::schedule::Schedule;
use store::fetching::runs;
use store::fetching::schedules::{self, Stirred};

use super::sampling::{moment, zone};
use crate::{Actor, Result, Service};

/// A schedule's times from `first` on, but for the days that its source skips.
fn times<'a>(
    source: &'a Fetch,
    schedule: &'a Schedule,
    zone: Zone,
    first: Option<DateTime<Utc>>,
) -> impl Iterator<Item = (DateTime<Utc>, NaiveDate)> + 'a {
    let all = std::iter::successors(first, move |own| schedule.after(*own, zone));
    // Only weekends would never give a business day.
    all.take(1 << 16)
        .map(move |own| (own, zone.local(own).date_naive()))
        .filter(|own| source.runs_on(own.1))
}

/// Of times that were missed, only the last of those that would fetch the same is run.
fn worth_running(
    source: &Fetch,
    zone: Zone,
    due: impl Iterator<Item = (DateTime<Utc>, NaiveDate)>,
) -> Vec<(DateTime<Utc>, NaiveDate)> {
    let fetched = |(time, date): &(_, NaiveDate)| match source.has_script() {
        true => date.to_string(),
        false => engine::fetch::Request::new(source, zone.local(*time), &[], &|_| String::new())
            .map(|own| format!("{} {:?} {:?}", own.url, own.headers, own.body))
            .unwrap_or_default(),
    };
    let mut runs: Vec<(_, String)> = Vec::new();
    for run in due {
        let own = fetched(&run);
        runs.pop_if(|last| last.1 == own);
        runs.push((run, own));
    }
    runs.into_iter().map(|own| own.0).collect()
}

impl Service {
    /// Any number of servers may call this, as often as they like.
    pub async fn schedule_runs(&self) -> Result<()> {
        let transaction = self.store.begin().await?;
        for stirred in schedules::stirred(&transaction).await? {
            let Stirred {
                definition, now, ..
            } = &stirred;
            let (source, zone) = (
                definition.source.clone().unwrap_or_default(),
                zone(definition),
            );
            let (timing, mut next) = (format!("{} {}", source.schedule, zone.name()), None);
            if let Ok(schedule) = source.schedule.parse::<Schedule>() {
                let first = match &stirred.timing {
                    Some(known) if *known == timing => stirred.next_at,
                    // A version that counts again after a deletion may be years old.
                    Some(_) => schedule.after(
                        stirred.saved_at.max(*now - chrono::TimeDelta::minutes(1)),
                        zone,
                    ),
                    None => schedule.after(stirred.saved_at, zone),
                };
                let due = times(&source, &schedule, zone, first.filter(|own| own <= now))
                    .take_while(|own| own.0 <= *now);
                for run in worth_running(&source, zone, due) {
                    runs::insert(&transaction, stirred.loader, run, None).await?;
                }
                next = schedule.after(*now, zone);
            }
            schedules::advance(&transaction, &stirred, &timing, next).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// What a loader would fetch for a date, and when it would run.
    pub fn forecast(
        &self,
        actor: &Actor,
        definition: &Definition,
        date: Option<NaiveDate>,
    ) -> Result<Forecast> {
        actor.needs(Role::Viewer)?;
        let (source, zone) = (
            definition.source.clone().unwrap_or_default(),
            zone(definition),
        );
        let addresses = super::source::addresses(&source, zone.local(moment(zone, date)?));
        let mut seen = HashSet::new();
        let mut forecast = Forecast {
            addresses: addresses.filter(|own| seen.insert(own.clone())).collect(),
            mistake: super::check(definition).err(),
            times: Vec::new(),
        };
        if let Ok(schedule) = source.schedule.parse::<Schedule>() {
            let next = times(&source, &schedule, zone, schedule.after(crate::now(), zone)).take(3);
            forecast
                .times
                .extend(next.map(|own| zone.local(own.0).format("%a %Y-%m-%d %H:%M").to_string()));
        }
        Ok(forecast)
    }
}
