//! Every state that events and records have had, and what an undo or a purge makes of them.
//!
//! One rule decides both: the data is what the loads that count would make, replayed in order.
//! So each thing is as the last such load that held it left it. An undo or a redo changes which
//! loads count, and a purge replays the past too. A renaming has no values of its own: it brings
//! what the loads that count had made under the old ids.

mod claims;
mod family;
mod list;
mod rebuilt;
mod record;
mod replaying;
mod shown;
mod whole;

use std::sync::Arc;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

pub use self::claims::{Claim, Claims, HeldList};
use self::family::Arrival;
pub use self::family::{Family, Lineage, Unrenamable};
pub use self::list::{ListEdit, ListHistory, Past, Version};
pub use self::record::{Aspect, RecordHistory, RecordVersion, Stated};
pub use self::shown::{AsOf, Chosen, EventStep, FieldTrace, HeldLoad, Retention};
pub use self::whole::{RecordEdit, Whole};

/// The load that replaces what is still current.
pub const NEVER: i32 = i32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub enum LoadKind {
    #[default]
    File,
    Removal,
    Renaming,
    Undo,
    /// The undo of an undo.
    Redo,
}

/// Every load, in order: its number, its kind, and the load that it undoes or redoes.
pub struct Ledger {
    pub loads: Vec<(i32, LoadKind, Option<i32>)>,
    /// What was replaced up to this load is no longer kept.
    pub horizon: i32,
}

impl Ledger {
    /// The loads that count just after this one.
    pub fn counting(&self, load: i32) -> HashSet<i32> {
        let mut counting = HashSet::default();
        for &(number, kind, target) in self.loads.iter().take_while(|own| own.0 <= load) {
            match kind {
                LoadKind::Undo => counting.remove(&target.unwrap_or_default()),
                _ => counting.insert(target.unwrap_or(number)),
            };
        }
        counting
    }
}

/// Which loads count, and what they and the others claimed of one record.
#[derive(Clone, Copy)]
struct Replay<'a> {
    counting: &'a HashSet<i32>,
    /// With their loads, the latest first.
    claims: &'a [(i32, Claim)],
    /// What each renaming that counts brings to the record.
    arrivals: &'a [Arc<Arrival>],
    horizon: i32,
}

impl<'a> Replay<'a> {
    fn counted(self) -> impl Iterator<Item = &'a (i32, Claim)> {
        self.claims
            .iter()
            .filter(|own| self.counting.contains(&own.0))
    }

    /// Whether a claim is of a renaming that is worked out again. One up to the horizon has lost
    /// what it renamed, and stands as it was made.
    fn renames(self, (load, claim): &(i32, Claim)) -> bool {
        claim.from.is_some() && *load > self.horizon
    }

    fn arrival(self, renaming: i32) -> Option<&'a Arrival> {
        let found = self.arrivals.iter().find(|own| own.renaming == renaming);
        found.map(Arc::as_ref)
    }

    /// The load at which to look up how another left things. What it left and is still needed was
    /// still current at the horizon.
    fn kept(self, load: i32) -> i32 {
        load.max(self.horizon)
    }
}
