//! The records that an undo or a purge reaches: those of its load, and all that renamings link to
//! them.

use std::collections::BTreeSet;

use engine::history::{Family, Lineage, NEVER};
use engine::plan::Renamer;
use foldhash::{HashMap, HashSet};

use super::{Chunks, horizon, ledger, records_of, wholes};
use crate::loaders::LoaderId;
use crate::series::holdings;
use crate::{Result, Transaction, loads, readable};

/// A renaming's load, with the old and the new id of one record.
type Link = (i32, String, String);

pub(super) struct Families {
    /// In order.
    pub ids: Vec<String>,
    lineage: Lineage,
    /// The earliest first.
    links: Vec<Link>,
    /// The ids of each family, by its first, and those first ids that are still to be handed out.
    members: HashMap<String, Vec<String>>,
    firsts: Chunks,
}

impl Families {
    pub async fn of_loads(transaction: &Transaction, loads: Vec<i32>) -> Result<Self> {
        let mut links = links(transaction).await?;
        let families = gather(records_of(transaction, loads).await?, &links);
        let mut ids = families.concat();
        ids.sort();
        links.retain(|own| ids.binary_search(&own.1).is_ok());
        let lineage = Lineage {
            claims: claims_on(transaction, &ids).await?,
            renamers: renamers(transaction, &links).await?,
            horizon: horizon(transaction).await?,
        };
        Ok(Self {
            ids,
            lineage,
            links,
            firsts: Chunks::new(families.iter().map(|own| own[0].clone()).collect()),
            members: (families.into_iter().map(|own| (own[0].clone(), own))).collect(),
        })
    }

    /// Leaves out all families but this record's.
    pub fn narrow_to(&mut self, record: &str) {
        let has = |members: &Vec<String>| members.iter().any(|own| own == record);
        self.members.retain(|_, members| has(members));
        self.firsts = Chunks::new(self.members.keys().cloned().collect());
    }

    /// The next few, with all their past.
    pub async fn next(&mut self, transaction: &Transaction) -> Result<Option<Vec<Family<'_>>>> {
        let Some(firsts) = self.firsts.next() else {
            return Ok(None);
        };
        let members: Vec<_> = (firsts.iter().filter_map(|own| self.members.remove(own))).collect();
        let wholes = wholes(transaction, members.concat(), 0).await?;
        (self.firsts).adapt(wholes.iter().map(|own| own.event_count()).sum());
        let mut wholes = wholes.into_iter();
        let mut take = |count| Family::new(wholes.by_ref().take(count).collect(), &self.lineage);
        Ok(Some(members.iter().map(|own| take(own.len())).collect()))
    }

    /// The loader of a load, and the records in which that loader has no say among the loads that
    /// `count`.
    pub async fn unfed(
        &self,
        transaction: &Transaction,
        load: i32,
        counts: impl Fn(i32) -> bool,
    ) -> Result<(LoaderId, Vec<String>)> {
        let version = loads::version(transaction, load).await?;
        let loader = version.map_or(LoaderId(0), |own| own.loader);
        let own = loads::of_loader(transaction, loader).await?.0;
        let own: HashSet<_> = own.into_iter().collect();
        let is_own = |load| own.contains(&load);
        let is_unfed = |id: &&String| !self.lineage.is_fed((id, NEVER), &counts, &is_own);
        Ok((loader, self.ids.iter().filter(is_unfed).cloned().collect()))
    }

    /// The records that are not among those with a past, and that no renaming makes of one
    /// unless it is `gone`.
    pub fn vanished(&self, mut with_past: HashSet<String>, gone: &HashSet<i32>) -> Vec<String> {
        for (load, from, to) in &self.links {
            if with_past.contains(from) && !gone.contains(load) {
                with_past.insert(to.clone());
            }
        }
        let ids = self.ids.iter().filter(|own| !with_past.contains(*own));
        ids.cloned().collect()
    }
}

/// The later renamings that count and that reached this load's records, or what those became.
pub async fn later_renamings(transaction: &Transaction, load: i32) -> Result<BTreeSet<i32>> {
    let counting = ledger(transaction).await?.counting(NEVER);
    let mut reached = HashSet::from_iter(records_of(transaction, vec![load]).await?);
    let mut found = BTreeSet::new();
    for (renaming, from, to) in links(transaction).await? {
        if renaming > load && counting.contains(&renaming) && reached.contains(&from) {
            found.insert(renaming);
            reached.insert(to);
        }
    }
    Ok(found)
}

async fn links(transaction: &Transaction) -> Result<Vec<Link>> {
    let renamings = "SELECT load FROM renamings";
    let renamings = transaction.column(renamings, Vec::new()).await?;
    let mut links = Vec::new();
    for (to, claims) in holdings::of_loads(transaction, renamings, |_| true).await? {
        let claims = claims.into_iter();
        links.extend(claims.filter_map(|(load, claim)| Some((load, claim.from?, to.clone()))));
    }
    links.sort();
    Ok(links)
}

/// These records, each in a family with all that it is linked to.
fn gather(ids: Vec<String>, links: &[Link]) -> Vec<Vec<String>> {
    let mut linked: HashMap<&String, Vec<&String>> = HashMap::default();
    for (_, from, to) in links {
        linked.entry(from).or_default().push(to);
        linked.entry(to).or_default().push(from);
    }
    let (mut families, mut seen) = (Vec::new(), HashSet::default());
    for id in &ids {
        let (mut family, mut open) = (Vec::new(), vec![id]);
        while let Some(id) = open.pop() {
            if seen.insert(id) {
                family.push(id.clone());
                open.extend(linked.get(id).into_iter().flatten().copied());
            }
        }
        families.extend(Some(family).filter(|own| !own.is_empty()));
    }
    families
}

/// Every claim on these records, which are in order.
async fn claims_on(transaction: &Transaction, ids: &[String]) -> Result<holdings::ByRecord> {
    // A removal or a renaming stays when a purge ends its loader's feeding of a record.
    let reaching = "SELECT number FROM loads WHERE kind IN ('removal', 'renaming') \
                    OR loader IN (SELECT loader FROM feeds WHERE record = ANY ($1))";
    let loads = (transaction.column(reaching, vec![ids.to_vec().into()])).await?;
    let is_wanted = |id: &str| ids.binary_search_by(|own| own.as_str().cmp(id)).is_ok();
    let mut claims = holdings::of_loads(transaction, loads, is_wanted).await?;
    // One renaming can free an id, and then give it to another record.
    for own in claims.values_mut() {
        own.sort_by_key(|(load, claim)| (-load, claim.is_removed));
    }
    Ok(claims)
}

async fn renamers(transaction: &Transaction, links: &[Link]) -> Result<HashMap<i32, Renamer>> {
    let loads = Vec::from_iter(links.iter().map(|own| own.0).collect::<BTreeSet<_>>());
    let kept = "SELECT load, format, templates FROM renamings WHERE load = ANY ($1)";
    let mut renamers = HashMap::default();
    for row in transaction.rows(kept, vec![loads.into()]).await? {
        let load = row.try_get_by_index(0)?;
        let templates = readable(row.try_get_by_index(1)?, row.try_get_by_index(2)?)?;
        renamers.extend(Renamer::new(templates).map(|own| (load, own)));
    }
    Ok(renamers)
}
