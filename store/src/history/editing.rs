//! Loads without a file: a removal, an undo or a redo.

use engine::changes::{Change, Sink, Tally};
use engine::history::{Chosen, LoadKind, RecordEdit};
use engine::report::Report;
use foldhash::{HashMap, HashSet};
use sea_orm::Value;

use super::families::Families;
use super::{Chunks, ledger, seen};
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
        let mut families = Families::of_loads(self.transaction, vec![target]).await?;
        let mut ids = families.ids.clone();
        if let Some(only) = only {
            families.narrow_to(only);
            ids.retain(|own| own == only);
        }
        ids = seen(self.transaction, &Sight::default(), ids).await?;
        let seen = seen(self.transaction, self.sight, ids.clone()).await?;
        if let Some(hidden) = ids.iter().find(|own| seen.binary_search(own).is_err()) {
            return Err(Error::HiddenHistory(hidden.clone()));
        }
        let (mut ledger, number) = (ledger(self.transaction).await?, self.number);
        ledger.loads.push((number, kind, Some(target)));
        let counting = ledger.counting(number);
        if self.saves {
            let counts = |own| counting.contains(&own);
            let (loader, unfed) = families.unfed(self.transaction, target, counts).await?;
            records::set_feeding(self.transaction, loader, families.ids.clone(), true).await?;
            records::set_feeding(self.transaction, loader, unfed, false).await?;
        }
        while let Some(some) = families.next(self.transaction).await? {
            let mut edits = Vec::new();
            for family in some {
                let tell: &mut Sink<'_> = &mut |own| self.tell(own);
                edits.extend(family.replay((target, number), &counting, only, tell)?);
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

pub struct LoadedFile {
    pub number: i32,
    pub undone_by: Option<i32>,
    pub report: Report,
}

/// The files of this load's loader that are not purged, in order.
pub async fn files_beside(transaction: &Transaction, load: i32) -> Result<Vec<LoadedFile>> {
    let files = "SELECT number, undone_by, report FROM loads \
                 WHERE kind = 'file' AND NOT is_purged \
                 AND loader = (SELECT loader FROM loads WHERE number = $1) ORDER BY number";
    let file = |row: &sea_orm::QueryResult| {
        Ok(LoadedFile {
            number: row.try_get_by_index(0)?,
            undone_by: row.try_get_by_index(1)?,
            report: serde_json::from_value(row.try_get_by_index(2)?)?,
        })
    };
    let rows = transaction.rows(files, vec![load.into()]).await?;
    rows.iter().map(file).collect()
}
