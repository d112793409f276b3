//! The load that gives stored records, lists and events the ids of edited templates.

use engine::changes::{Change, Kind, What};
use engine::definition::FORMAT_VERSION;
use engine::history::{RecordEdit, Whole};
use engine::plan::{LeftBehind, Renamer};
use foldhash::HashSet;

use super::{Chunks, Editing};
use crate::Result;
use crate::access::Sight;
use crate::loaders::LoaderId;
use crate::series::{reading, records};

const EXAMPLES: usize = 3;
const KEEP_TEMPLATES: &str = "INSERT INTO renamings VALUES ($1, $2, $3)";
const MOVED: &str =
    "WITH moved AS (SELECT * FROM unnest($1::text[], $2::text[]) AS own (old, new))";
const CARRY_OVER: [&str; 3] = [
    "INSERT INTO feeds SELECT new, loader, counts FROM moved JOIN feeds ON record = old
    ON CONFLICT (record, loader) DO UPDATE SET counts = excluded.counts",
    "UPDATE hand_properties SET is_current = false FROM moved WHERE record = new",
    "INSERT INTO hand_properties (record, number, is_current, properties, author)
    SELECT new, (SELECT count(*) + 1 FROM hand_properties WHERE record = new),
        true, properties, author
    FROM moved JOIN hand_properties ON record = old AND is_current",
];

impl Editing<'_> {
    /// Renames what a loader feeds. With a hindrance, the transaction must not be committed.
    pub async fn rename(&mut self, loader: LoaderId, renamer: &Renamer) -> Result<LeftBehind> {
        if self.saves() {
            let templates = serde_json::to_value(renamer.templates())?;
            let values = vec![self.number.into(), FORMAT_VERSION.into(), templates.into()];
            self.transaction.rows(KEEP_TEMPLATES, values).await?;
        }
        let ids = reading::ids(self.transaction, &self.sight.within(Some(loader))).await?;
        let (mut chunks, mut left, mut taken) =
            (Chunks::new(ids), LeftBehind::default(), HashSet::default());
        while let Some(wholes) = chunks.next_wholes(self.transaction, self.number).await? {
            let (mut edits, mut touched, mut moved) = (Vec::new(), Vec::new(), Vec::new());
            for whole in &wholes {
                let own = self.rename_one(whole, renamer, &mut left);
                touched.extend(own.first().map(|_| whole.id.clone()));
                moved.extend(
                    own.get(1)
                        .map(|new| (whole.id.clone(), new.claim.record.clone())),
                );
                edits.extend(own);
            }
            let (old, new): (Vec<_>, Vec<_>) = moved.into_iter().unzip();
            let existing =
                reading::existing(self.transaction, &Sight::default(), new.clone()).await?;
            let clash = new
                .iter()
                .find(|own| !taken.insert((*own).clone()))
                .or(existing.first());
            let clash = clash.map(|own| format!("Two records would have the _id {own}."));
            let feeders = records::feeders(self.transaction, touched)
                .await?
                .into_iter();
            let shared =
                feeders.filter(|own| own.1.iter().any(|own| own.0 != loader && own.1.is_some()));
            let shared = shared
                .map(|own| format!("Another loader also feeds {}.", own.0))
                .min();
            left.hindrance = left.hindrance.take().or(clash).or(shared);
            if left.hindrance.is_none() {
                self.save(edits).await?;
                self.carry_over(old, new).await?;
            }
        }
        Ok(left)
    }

    async fn carry_over(&mut self, old: Vec<String>, new: Vec<String>) -> Result<()> {
        for statement in if self.saves() { &CARRY_OVER[..] } else { &[] } {
            let (statement, ids) = (format!("{MOVED} {statement}"), [&old, &new]);
            let values = ids.map(|own| own.clone().into()).into();
            self.transaction.rows(&statement, values).await?;
        }
        Ok(())
    }

    fn rename_one(
        &mut self,
        whole: &Whole,
        renamer: &Renamer,
        left: &mut LeftBehind,
    ) -> Vec<RecordEdit> {
        let (number, mut example) = (self.number, [String::new(), String::new()]);
        let mut count = |change: Change<'_>| {
            left.records += usize::from(change.kind == Kind::RemovedRecord);
            left.events += usize::from(change.kind == Kind::Removed);
            let side = &mut example[usize::from(change.kind == Kind::New)];
            if let (Kind::New | Kind::Removed, What::Event { .. }, "") =
                (change.kind, change.what, side.as_str())
            {
                let row = change.row();
                *side = format!("{}:{}:{}", row.record, row.list, row.event);
            }
            self.tell(change);
        };
        let edits = whole
            .rename(renamer, number, &mut count)
            .unwrap_or_else(|reason| {
                left.records += 1;
                left.hindrance
                    .get_or_insert_with(|| format!("{} cannot be renamed: {reason}.", whole.id));
                Vec::new()
            });
        if left.examples.len() < EXAMPLES && !example[0].is_empty() {
            left.examples.push(example);
        }
        edits
    }
}
