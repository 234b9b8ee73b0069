//! The states that open effects will put back at their end.

use crate::Device;
use crate::state::{Change, StateKey};

/// One `begin` of an effect. Effects may end in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SaveScope(u64);

#[derive(Default)]
pub(crate) struct SavedStates {
    pub(super) changes: Vec<(SaveScope, Change)>,
    scopes: u64,
}

impl Device {
    #[inline]
    pub(crate) fn open_save_scope(&mut self) -> SaveScope {
        self.saved.scopes += 1;
        SaveScope(self.saved.scopes)
    }

    /// Keeps a state's present value, and the resource that it binds.
    #[inline]
    pub(crate) fn save_state(&mut self, scope: SaveScope, key: StateKey) {
        self.saved.changes.push((scope, self.state.get(key)));
    }

    pub(crate) fn has_saved(&self, scope: SaveScope, key: StateKey) -> bool {
        self.saved.changes.iter().any(|(owner, change)| *owner == scope && change.key() == key)
    }

    /// Puts back what a scope saved, unless a reset came between.
    pub(crate) fn restore_states(&mut self, scope: SaveScope) {
        // Backwards, so that the first value of a state that was saved twice wins.
        for (_, change) in self.saved.changes.iter().rev().filter(|(owner, _)| *owner == scope) {
            self.state.apply(change);
        }
        self.saved.changes.retain(|(owner, _)| *owner != scope);
    }
}
