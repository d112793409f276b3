//! Decides which blocks of a list a load writes again: only those that it changes.
//!
//! A block has one zone, dataset, kind of id and set of fields. Blocks of the plan's shape form a
//! chain in time, which takes the incoming events. Blocks of other shapes only lose events.

use engine::compare::Fate;
use engine::events::{BLOCK, Events};

use super::ListChange;
use super::blocks::StoredBlock;

/// A last block this short takes new events; a longer one is left alone, and a new one begun.
/// A daily load then rewrites a few events of each record, and not hundreds.
const TAIL: usize = 32;

/// An event to write: the stored block that it is from, or else the plan, and its position there.
type Pick = (Option<usize>, usize);

pub(super) struct Rewrite<'a> {
    pub record: &'a str,
    pub list: &'a str,
    /// The blocks that go.
    pub removed: Vec<&'a StoredBlock>,
    change: &'a ListChange<'a>,
    /// The events of each block that comes.
    blocks: Vec<Vec<Pick>>,
}

impl<'a> Rewrite<'a> {
    pub fn of(change: &'a ListChange<'a>) -> Self {
        let mut rewrite = Self {
            record: &change.record.id,
            list: &change.planned.name,
            removed: Vec::new(),
            change,
            blocks: Vec::new(),
        };
        let blocks = 0..change.stored.blocks.len();
        let (chain, others): (Vec<_>, Vec<_>) = blocks.partition(|at| {
            rewrite
                .source(Some(*at))
                .has_shape_of(&change.planned.events)
        });
        for block in others
            .into_iter()
            .filter(|at| change.difference.fates[*at].contains(&Fate::Revised))
        {
            rewrite.write(&[block], &[]);
        }
        rewrite.extend_chain(&chain);
        rewrite
    }

    fn source(&self, block: Option<usize>) -> &'a Events {
        block.map_or(&self.change.planned.events, |at| {
            &self.change.stored.blocks[at].events
        })
    }

    fn extend_chain(&mut self, chain: &[usize]) {
        let (planned, difference) = (self.source(None), &self.change.difference);
        let mut rest = difference.incoming.as_slice();
        // Each block takes the incoming events before the next block starts.
        let mut links: Vec<(usize, &[usize], bool)> = Vec::new();
        for (position, &block) in chain.iter().enumerate() {
            let events = self.source(Some(block));
            let next = chain
                .get(position + 1)
                .map(|next| self.source(Some(*next)).time(0));
            let end = next.unwrap_or(events.time(events.len() - 1) + 1);
            let (own, later) = rest.split_at(rest.partition_point(|at| planned.time(*at) < end));
            links.push((
                block,
                own,
                !own.is_empty() || difference.fates[block].contains(&Fate::Revised),
            ));
            rest = later;
        }
        let length =
            |link: &(usize, &[usize], bool)| self.source(Some(link.0)).len() + link.1.len();
        if let [.., last] = &mut links[..]
            && !rest.is_empty()
            && length(last) <= TAIL
        {
            last.2 = true;
            let is_full = length(last) + rest.len() > TAIL;
            if let [.., before, _] = &mut links[..] {
                before.2 |= is_full && length(before) < BLOCK;
            }
        }
        let runs: Vec<_> = links.chunk_by(|one, other| one.2 == other.2).collect();
        for (position, run) in runs.iter().enumerate().filter(|(_, run)| run[0].2) {
            let mut incoming: Vec<_> = run.iter().flat_map(|link| link.1).copied().collect();
            if position + 1 == runs.len() {
                incoming.extend(std::mem::take(&mut rest));
            }
            self.write(
                &run.iter().map(|link| link.0).collect::<Vec<_>>(),
                &incoming,
            );
        }
        self.write(&[], rest);
    }

    /// Replaces these blocks by what stays of them, merged with these planned events.
    fn write(&mut self, blocks: &[usize], incoming: &[usize]) {
        let fates = &self.change.difference.fates;
        let stays = |&block: &usize| {
            let kept = fates[block]
                .iter()
                .enumerate()
                .filter(|(_, fate)| **fate != Fate::Revised);
            kept.map(move |(at, _)| (Some(block), at))
        };
        let mut picks: Vec<Pick> = blocks
            .iter()
            .flat_map(stays)
            .chain(incoming.iter().map(|at| (None, *at)))
            .collect();
        if !blocks.is_empty() {
            picks.sort_by_key(|(block, at)| self.source(*block).time(*at));
        }
        let stored = &self.change.stored.blocks;
        self.removed.extend(blocks.iter().map(|at| &stored[*at]));
        self.blocks
            .extend(picks.chunks(BLOCK).map(<[Pick]>::to_vec));
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Builds a block that comes. Its events from the plan have no load yet.
    pub fn block(&self, index: usize) -> Events {
        Events::gather(&self.blocks[index], |block| self.source(block))
    }

    pub fn revises(&self) -> bool {
        self.change
            .difference
            .fates
            .iter()
            .any(|own| own.contains(&Fate::Revised))
    }

    /// The stored events that the load replaces, for the history.
    pub fn replaced(&self) -> Vec<Events> {
        let blocks = self
            .change
            .stored
            .blocks
            .iter()
            .zip(&self.change.difference.fates);
        let blocks = blocks.filter(|(_, fates)| fates.contains(&Fate::Revised));
        blocks
            .map(|(block, fates)| {
                block
                    .events
                    .select((0..fates.len()).filter(|at| fates[*at] == Fate::Revised))
            })
            .collect()
    }
}
