//! What each load held, whether it changed anything or not.

use engine::events::At;
use engine::history::{Claim, Claims};
use foldhash::{HashMap, HashSet};
use sea_orm::ActiveValue::Set;
use sea_orm::EntityTrait;

use super::replaced;
use crate::entities::holding;
use crate::{Result, Transaction};

/// For each record, the loads that had a say in it, the latest first.
pub(crate) type ByRecord = HashMap<String, Vec<(i32, Claim)>>;

pub(crate) async fn insert(
    transaction: &Transaction,
    (load, part): (i32, usize),
    claims: Claims,
) -> Result<()> {
    let row = holding::ActiveModel {
        load: Set(load),
        part: Set(i32::try_from(part).unwrap_or(i32::MAX)),
        claims: Set(serde_json::to_value(claims)?),
    };
    holding::Entity::insert(row)
        .exec_without_returning(transaction)
        .await?;
    Ok(())
}

/// The claims of these loads on the records that are `wanted`.
pub(crate) async fn of_loads(
    transaction: &Transaction,
    mut loads: Vec<i32>,
    wanted: impl Fn(&str) -> bool,
) -> Result<ByRecord> {
    let query = "SELECT load, claims::text FROM holdings WHERE load = ANY ($1) ORDER BY load DESC";
    let mut by_record = ByRecord::default();
    loads.sort_unstable();
    for some in loads.rchunks(50) {
        for row in transaction.rows(query, vec![some.to_vec().into()]).await? {
            let load = row.try_get_by_index(0)?;
            let claims: Claims = serde_json::from_str(&row.try_get_by_index::<String>(1)?)?;
            for claim in claims.each().filter(|own| wanted(&own.record)) {
                by_record
                    .entry(claim.record.clone())
                    .or_default()
                    .push((load, claim));
            }
        }
    }
    Ok(by_record)
}

/// Tells which stored events one loader made.
pub(super) struct Ownership {
    loads: HashSet<i32>,
    /// It is read only once another loader's event is met.
    held: Option<ByRecord>,
}

impl Ownership {
    pub fn new(loads: Vec<i32>) -> Self {
        Self {
            loads: loads.into_iter().collect(),
            held: None,
        }
    }

    /// Those of these events that the loader wrote, or held while another had written them.
    pub async fn own<'a>(
        &mut self,
        transaction: &Transaction,
        (record, list): (&str, &str),
        events: Vec<At<'a>>,
    ) -> Result<Vec<At<'a>>> {
        let is_written = |(events, at): &At<'_>| self.loads.contains(&events.loads[*at]);
        let (mut own, others): (Vec<_>, Vec<_>) = events.into_iter().partition(is_written);
        if others.is_empty() {
            return Ok(own);
        }
        if self.held.is_none() {
            self.held =
                Some(of_loads(transaction, self.loads.iter().copied().collect(), |_| true).await?);
        }
        let claims = self.held.as_ref().and_then(|own| own.get(record));
        let mut written_later = Vec::new();
        for event in others {
            match claims
                .into_iter()
                .flatten()
                .find(|own| own.1.holds(list, event))
            {
                Some((load, _)) if *load > event.0.loads[event.1] => own.push(event),
                Some((load, _)) => written_later.push((event, *load)),
                None => {}
            }
        }
        // A run also spans events that were added since, so only those that it saw count.
        if !written_later.is_empty() {
            let first_loads = replaced::first_loads(transaction, record, list).await?;
            let was_there = |((events, at), load): &(At<'_>, i32)| {
                first_loads
                    .get(&*events.id(*at))
                    .is_some_and(|first| first <= load)
            };
            own.extend(written_later.into_iter().filter(was_there).map(|own| own.0));
        }
        Ok(own)
    }
}
