//! Reads events a list at a time, in memory that does not grow with their number.

use std::collections::VecDeque;

use engine::events::Events;

use super::reading;
use crate::access::Sight;
use crate::history::Chunks;
use crate::{Result, Store, Transaction};

/// A record's id, a list's name, and the list's blocks.
type List = (String, String, Vec<Events>);

pub struct Export {
    transaction: Transaction,
    sight: Sight,
    chunks: Chunks,
    lists: VecDeque<List>,
}

impl Export {
    /// Starts on all records, or on one. `None` if that one does not exist.
    pub async fn start(store: &Store, sight: &Sight, record: Option<&str>) -> Result<Option<Self>> {
        let transaction = store.begin_reading().await?;
        let ids = match record {
            Some(id) if reading::exists(&transaction, sight, id).await? => vec![id.to_owned()],
            Some(_) => return Ok(None),
            None => reading::ids(&transaction, sight).await?,
        };
        let (sight, chunks) = (sight.clone(), Chunks::new(ids));
        Ok(Some(Self {
            transaction,
            sight,
            chunks,
            lists: VecDeque::new(),
        }))
    }

    /// The next list, ordered by record and name.
    pub async fn next_list(&mut self) -> Result<Option<List>> {
        while self.lists.is_empty()
            && let Some(ids) = self.chunks.next()
        {
            let mut found = reading::events(&self.transaction, &self.sight, ids.clone()).await?;
            for id in ids {
                let lists = found.remove(&id).unwrap_or_default().into_iter();
                self.lists
                    .extend(lists.map(|(name, blocks)| (id.clone(), name, blocks)));
            }
            self.chunks.adapt(
                self.lists
                    .iter()
                    .flat_map(|own| &own.2)
                    .map(Events::len)
                    .sum(),
            );
        }
        Ok(self.lists.pop_front())
    }
}
