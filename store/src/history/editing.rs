//! Loads without a file: a removal, an undo or a redo.

use engine::changes::{Change, Sink, Tally};
use engine::history::{Chosen, LoadKind, RecordEdit, Replay};
use engine::report::Report;
use foldhash::{HashMap, HashSet};
use sea_orm::Value;

use super::{Chunks, claims_on, ledger, records_of, seen, unfed};
use crate::access::Sight;
use crate::loaders::{LoaderId, Version};
use crate::series::blocks::{COLUMNS, copy_row, encode};
use crate::series::{holdings, records, replaced};
use crate::{Error, Result, Transaction};

/// A load that is worked out a few records at a time. Unless it `saves`, it is only a preview.
pub struct Editing<'a> {
    pub(super) transaction: &'a mut Transaction,
    pub(super) sight: &'a Sight,
    pub(super) number: i32,
    saves: bool,
    sink: &'a mut Sink<'a>,
    tally: Tally,
    /// How many lots are done, and how many records they changed.
    done: (usize, usize),
}

impl<'a> Editing<'a> {
    pub async fn start(
        transaction: &'a mut Transaction,
        sight: &'a Sight,
        saves: bool,
        sink: &'a mut Sink<'a>,
    ) -> Result<Self> {
        let number = crate::loads::next_number(transaction).await?;
        Ok(Self {
            transaction,
            sight,
            number,
            saves,
            sink,
            tally: Tally::default(),
            done: (0, 0),
        })
    }

    pub(super) fn saves(&self) -> bool {
        self.saves
    }

    pub(super) fn tell(&mut self, change: Change<'_>) {
        self.tally.take(change);
        (self.sink)(change);
    }

    /// The load's number, and its report with the digest of its changes.
    pub fn finish(self) -> (i32, Report, String) {
        let (changes, new_records) = (self.tally.changes, self.tally.new_records);
        let report = Report {
            records: self.done.1,
            new_records,
            events: changes.new + changes.revised + changes.removed,
            changes,
            ..Report::default()
        };
        let digest = self.tally.digest(&report);
        (self.number, report, digest)
    }

    pub async fn remove(&mut self, chosen: &[Chosen]) -> Result<()> {
        let mut by_record: HashMap<&str, Vec<_>> = HashMap::default();
        chosen
            .iter()
            .for_each(|own| by_record.entry(&own.record).or_default().push(own));
        let ids = by_record.keys().map(|own| (*own).to_owned()).collect();
        let (mut chunks, number) = (
            Chunks::new(seen(self.transaction, self.sight, ids).await?),
            self.number,
        );
        while let Some(wholes) = chunks.next_wholes(self.transaction, number).await? {
            let edits = wholes.iter().map(|own| {
                own.remove(&by_record[own.id.as_str()], number, &mut |own| {
                    self.tell(own)
                })
            });
            let edits = edits.filter(RecordEdit::changes_anything).collect();
            self.save(edits).await?;
        }
        Ok(())
    }

    /// Undoes or redoes a load, for all its records or `only` for one.
    pub async fn replay(&mut self, kind: LoadKind, target: i32, only: Option<&str>) -> Result<()> {
        let mut ids = records_of(self.transaction, vec![target]).await?;
        ids.retain(|own| only.is_none_or(|only| only == own));
        ids = seen(self.transaction, &Sight::default(), ids).await?;
        let seen = seen(self.transaction, self.sight, ids.clone()).await?;
        if let Some(hidden) = ids.iter().find(|own| seen.binary_search(own).is_err()) {
            return Err(Error::HiddenHistory(hidden.clone()));
        }
        let (mut ledger, number) = (ledger(self.transaction).await?, self.number);
        ledger.loads.push((number, kind, Some(target)));
        let (counting, claims) = (
            ledger.counting(number),
            claims_on(self.transaction, &ids).await?,
        );
        if self.saves {
            let counts = |own| counting.contains(&own);
            let (loader, unfed) = unfed(self.transaction, target, (&ids, &claims), counts).await?;
            records::set_feeding(self.transaction, loader, ids.clone(), true).await?;
            records::set_feeding(self.transaction, loader, unfed, false).await?;
        }
        let mut chunks = Chunks::new(ids);
        while let Some(wholes) = chunks.next_wholes(self.transaction, 0).await? {
            let mut edits = Vec::new();
            for whole in &wholes {
                let claims = claims.get(&whole.id).map_or(&[][..], Vec::as_slice);
                let replay = Replay {
                    counting: &counting,
                    claims,
                    horizon: ledger.horizon,
                };
                edits.push(whole.replay(target, replay, number, &mut |own| self.tell(own)));
            }
            self.save(edits).await?;
        }
        Ok(())
    }

    pub(super) async fn save(&mut self, edits: Vec<RecordEdit>) -> Result<()> {
        self.done = (
            self.done.0 + 1,
            self.done.1 + edits.iter().filter(|own| own.changes_anything()).count(),
        );
        if !self.saves {
            return Ok(());
        }
        let ended = edits
            .iter()
            .filter(|own| own.states.is_some())
            .map(|own| own.claim.record.clone())
            .collect();
        records::replace(self.transaction, ended, self.number).await?;
        write(self.transaction, &edits).await?;
        let claims = edits.into_iter().map(|own| own.claim).collect();
        holdings::insert(self.transaction, (self.number, self.done.0), claims).await
    }
}

/// Adds the edits' states and replaced events, and puts their lists in place of the current ones.
pub(super) async fn write(transaction: &mut Transaction, edits: &[RecordEdit]) -> Result<()> {
    let (mut states, mut lists) = (Vec::new(), Vec::new());
    for RecordEdit {
        claim,
        states: next,
        lists: own,
    } in edits
    {
        states.extend(next.iter().flatten().map(|own| {
            (
                &claim.record,
                &own.stated,
                own.place,
                [own.since, own.until],
            )
        }));
        lists.extend(
            own.iter()
                .map(|own| ((claim.record.as_str(), own.list.as_str()), own)),
        );
    }
    records::insert(transaction, states).await?;
    let (ids, names): (Vec<_>, Vec<_>) = lists
        .iter()
        .map(|own| (own.0.0.to_owned(), own.0.1.to_owned()))
        .unzip();
    let delete = "DELETE FROM event_blocks WHERE record = ANY ($1) \
                  AND (record, list) IN (SELECT * FROM unnest($1::text[], $2::text[]))";
    transaction
        .rows(delete, vec![ids.into(), names.into()])
        .await?;
    let mut copy = transaction
        .copy_in(&format!("event_blocks ({COLUMNS})"))
        .await?;
    for (list, edit) in &lists {
        for block in &edit.current {
            copy_row(&mut copy, &encode(*list, &block.events, 0));
            copy.flush().await?;
        }
    }
    copy.finish().await?;
    let mut copy = replaced::start_copy(transaction).await?;
    for (list, edit) in &lists {
        replaced::copy(&mut copy, *list, &edit.replaced).await?;
    }
    copy.finish().await
}

/// A loader that feeds all of these records, for their removal to be listed under: a restricted
/// one if there is one.
pub async fn feeder_of(transaction: &Transaction, chosen: &[Chosen]) -> Result<Option<Version>> {
    let ids: HashSet<_> = chosen.iter().map(|own| own.record.clone()).collect();
    let ids = Value::from(ids.into_iter().collect::<Vec<_>>());
    let feeding = "
        SELECT id, version FROM loaders
        WHERE cardinality($1::text[])
            = (SELECT count(*) FROM feeds WHERE loader = id AND record = ANY ($1))
        ORDER BY is_restricted DESC, deleted_at IS NULL DESC, id LIMIT 1";
    let rows = transaction.rows(feeding, vec![ids]).await?;
    let version = |row: &sea_orm::QueryResult| {
        Ok(Version {
            loader: LoaderId(row.try_get_by_index(0)?),
            number: row.try_get_by_index(1)?,
            is_new: false,
        })
    };
    rows.first().map(version).transpose()
}

/// The later loads that renamed this load's records, or what they became, each with whether it
/// still counts. They hold copies of its values.
pub async fn later_renamings(transaction: &Transaction, load: i32) -> Result<Vec<(i32, bool)>> {
    let later = "SELECT number, undone_by IS NULL FROM loads \
                 WHERE number > $1 AND kind = 'renaming' AND NOT is_purged ORDER BY number";
    let (mut found, mut ids) = (Vec::new(), None);
    for row in transaction.rows(later, vec![load.into()]).await? {
        let number = row.try_get_by_index(0)?;
        let mut reached: HashSet<_> = match ids.take() {
            Some(ids) => ids,
            None => records_of(transaction, vec![load])
                .await?
                .into_iter()
                .collect(),
        };
        let renamed = records_of(transaction, vec![number]).await?;
        if renamed.iter().any(|own| reached.contains(own)) {
            found.push((number, row.try_get_by_index(1)?));
            reached.extend(renamed);
        }
        ids = Some(reached);
    }
    Ok(found)
}
