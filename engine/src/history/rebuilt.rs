//! The versions of an event or a record, as a purge writes them again.

use super::NEVER;

/// Something that stood until a load replaced it.
pub(super) trait Lasting {
    fn until(&mut self) -> &mut i32;
}

pub(super) struct Rebuilt<T> {
    ended: Vec<T>,
    current: Option<T>,
}

impl<T: Lasting> Rebuilt<T> {
    /// Starts just before the load `first`, from the versions that had begun by then.
    pub fn before(first: i32, begun: impl Iterator<Item = T>) -> Self {
        let mut ended: Vec<_> = begun.collect();
        let current = ended.pop_if(|own| *own.until() >= first);
        Self { ended, current }
    }

    pub fn current(&self) -> Option<&T> {
        self.current.as_ref()
    }

    /// Ends the current version at this load, in favour of the next one, if any.
    pub fn replace(&mut self, load: i32, next: Option<T>) {
        if let Some(mut old) = std::mem::replace(&mut self.current, next) {
            *old.until() = load;
            self.ended.push(old);
        }
    }

    pub fn finish(mut self) -> Vec<T> {
        self.replace(NEVER, None);
        self.ended
    }
}
