//! The changes of a file, a load, two loads or an undo: as a page, a chart or a file.

use std::io::Write;

use engine::access::Role;
use engine::changes::{COLUMNS, ChangeRow, ChangesPage, Filter, Lines, Listing, Sink, Subject};
use engine::graph::FactRow;
use engine::series::SeriesValues;
use store::history;

use crate::export::Format;
use crate::{Actor, File, Result, Service};

impl Service {
    pub async fn changes(
        &self,
        actor: &Actor,
        subject: &Subject,
        filter: Filter,
        page: usize,
    ) -> Result<ChangesPage> {
        let mut listing = Listing::new(filter, page);
        self.tell(actor, subject, None, &mut |own| listing.take(own))
            .await?;
        Ok(listing.finish())
    }

    /// The old and the new line of a row's field.
    pub async fn change_lines(
        &self,
        actor: &Actor,
        subject: &Subject,
        row: &ChangeRow,
    ) -> Result<Vec<SeriesValues>> {
        let mut lines = Lines::new(row);
        self.tell(actor, subject, Some(&row.record), &mut |own| {
            lines.take(own)
        })
        .await?;
        Ok(lines.finish())
    }

    /// Writes the changes record by record.
    pub async fn export_changes(
        &self,
        actor: &Actor,
        (subject, filter): (&Subject, &Filter),
        format: Format,
        out: impl Write + Send,
    ) -> Result<()> {
        if self.is_of_graph(actor, subject).await? {
            let (mut table, mut written) = (format.table(out, &FactRow::COLUMNS)?, Ok(()));
            let mut write = |row: FactRow| {
                if written.is_ok() {
                    written = row.write(&mut *table);
                }
            };
            self.tell_facts(actor, subject, &mut write).await?;
            return Ok(written.and_then(|()| table.finish())?);
        }
        let (mut table, mut written) = (format.table(out, &COLUMNS)?, Ok(()));
        let write: &mut Sink<'_> = &mut |change| {
            if written.is_ok() && filter.takes(&change) {
                written = change.row().write(change.kind, &mut *table);
            }
        };
        self.tell(actor, subject, None, write).await?;
        Ok(written.and_then(|()| table.finish())?)
    }

    /// Tells the changes of all records. Those of `only` one may be quicker to tell.
    pub(crate) async fn tell(
        &self,
        actor: &Actor,
        subject: &Subject,
        only: Option<&str>,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        actor.needs(Role::Viewer)?;
        let (loads, between) = match *subject {
            Subject::File(ref hash, ref definition) => {
                let file = File::Draft(hash.clone());
                self.check_sent(actor, &file).await?;
                return self
                    .compare(actor, (&file, definition), sink)
                    .await
                    .map(drop);
            }
            Subject::Held(number) => return self.compare_held(actor, number, sink).await.map(drop),
            Subject::Undo(number) => {
                return self.try_undo(actor, number, only, sink).await.map(drop);
            }
            Subject::Load(number) => (vec![number], [number.saturating_sub(1), number]),
            Subject::Between(one, other) => (vec![one, other], [one, other]),
        };
        for load in &loads {
            self.find_load(actor, *load).await?;
        }
        // These may be sent as slowly as a client reads them.
        let _turn = self.turns.exports.acquire().await;
        let transaction = self.store.begin_reading().await?;
        crate::history::check_kept(&transaction, between[0].min(between[1])).await?;
        history::tell_changes(&transaction, &actor.sight, (loads, between), only, sink).await?;
        Ok(transaction.commit().await?)
    }
}
