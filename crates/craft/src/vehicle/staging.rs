//! Firing stages, and knowing when an autopilot should.

use super::{Departure, Vehicle};
use crate::Bank;
use crate::structure::Piece;

impl Vehicle {
    /// The stage that [`Self::fire_stage`] would fire, counted from 0.
    pub fn next_stage(&self) -> Option<usize> {
        self.stage_to_fire
    }

    pub(super) fn lowest_unfired_stage(&self) -> Option<usize> {
        self.unfired_sets().filter_map(|set| self.structure.sample_of(set).stage).min()
    }

    /// How many of the design's stages have fired.
    pub fn stages_fired(&self) -> usize {
        self.stores.next_stage
    }

    fn unfired_sets(&self) -> impl Iterator<Item = usize> {
        let sets = self.structure.sets().iter().zip(self.conditions()).enumerate();
        sets.filter(|(_, (set, condition))| set.own && !condition.fired).map(|(index, _)| index)
    }

    /// Lights, deploys and releases the next stage's parts. This becomes the piece with the root.
    pub fn fire_stage(&mut self) -> Vec<Departure> {
        let Some(stage) = self.next_stage() else { return Vec::new() };
        let whole = self.structure.clone();
        for set in self.unfired_sets().filter(|&set| whole.sample_of(set).stage == Some(stage)).collect::<Vec<_>>() {
            (self.stores.conditions[set].on, self.stores.conditions[set].fired) = (true, true);
        }
        self.stores.next_stage = stage + 1;
        self.refresh();
        self.come_apart(whole.pieces(stage))
    }

    /// Whether an autopilot that wants thrust should fire the next stage now: to reach an engine when
    /// none can burn, or to drop what is spent. Fairings and other covers go only if `covers_may_go`.
    pub fn stage_is_due(&self, covers_may_go: bool) -> bool {
        let (structure, has_fuel) = (&*self.structure, |bank: &&Bank| self.flows_to(bank).is_some());
        if !self.can_thrust() {
            // An engine that is only switched off is not spent.
            let fuelled = || structure.banks().iter().filter(|bank| bank.stage != usize::MAX).filter(has_fuel);
            return fuelled().next().is_some() && fuelled().all(|bank| !self.conditions()[bank.set].fired);
        }
        let Some((kept, leaving)) = self.next_stage().and_then(|stage| structure.pieces(stage).split_first()) else {
            return false;
        };
        let is_in = |piece: &Piece, part: usize| piece.structure.index_of(structure.parts()[part].number).is_some();
        let spent = |piece: &Piece| {
            if piece.structure.parts().iter().any(|part| part.cover) {
                return covers_may_go;
            }
            let pools =
                || (0..structure.pools().len()).filter(|&pool| is_in(piece, structure.pools()[pool].tanks[0].0));
            !piece.structure.has_command
                && pools().any(|pool| self.amounts()[pool] == 0.0)
                && !pools().any(|pool| self.feeds.iter().any(|feed| feed.flows[pool] > 0.0))
                && !structure.banks().iter().filter(|bank| is_in(piece, bank.parts[0])).any(|bank| has_fuel(&bank))
        };
        self.live_banks().all(|bank| is_in(kept, bank.parts[0])) && leaving.iter().all(spent)
    }
}
