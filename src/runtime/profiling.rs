//! Adds each call of a run to the watch's profile.

use super::context::Context;
use crate::engine::profile::{Profile, RunProfile};
use crate::ir::RunId;

impl Context<'_> {
    /// The ticks and the states so far that belong to no call which has ended.
    fn unclaimed(&self, profile: &Profile) -> [u64; 2] {
        self.flush_counts();
        let all = [self.watch.ticks(), self.watch.states()];
        profile
            .runs()
            .values()
            .fold(all, |[ticks, states], run| [ticks - run.ticks, states - run.states])
    }

    /// What `note_call` needs from the start of a call, if there is a profile.
    #[inline]
    pub(super) fn begin_call(&self) -> Option<[u64; 2]> {
        self.watch.profile.get().map(|profile| self.unclaimed(profile))
    }

    /// `describe` is called if no call of the run has had more states.
    #[cold]
    pub(super) fn note_call(
        &self,
        id: RunId,
        before: [u64; 2],
        describe: impl FnOnce(&mut RunProfile),
    ) {
        let Some(profile) = self.watch.profile.get() else { return };
        let [ticks, states] = self.unclaimed(profile);
        let run = &self.program.runs[id];
        let mut runs = profile.runs();
        let own = runs
            .entry(run.span)
            .or_insert_with(|| RunProfile { name: run.describe(), ..RunProfile::default() });
        own.calls += 1;
        own.ticks += ticks - before[0];
        own.states += states - before[1];
        if states - before[1] > own.most_states {
            own.most_states = states - before[1];
            describe(own);
        }
    }
}
