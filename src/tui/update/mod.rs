//! Event in; a changed state and effects out. Each file gives [`Step`] the methods for one job.

mod actions;
mod choices;
mod editing;
mod handing_over;
mod input;
mod log;
mod mouse;
mod overlays;
mod results;
mod selection;
mod source;
mod step;

use super::event::{Effect, Event};
use super::state::State;
use step::Step;

pub fn update(state: &mut State, event: Event) -> Vec<Effect> {
    step(state, |step| step.receive(event))
}

/// Makes a new state ready for its first frame.
pub fn start(state: &mut State) -> Vec<Effect> {
    step(state, |step| {
        step.search();
        step.effects.extend(step.state.files.is_some().then_some(Effect::DecodeFiles));
    })
}

fn step(state: &mut State, work: impl FnOnce(&mut Step)) -> Vec<Effect> {
    let mut step = Step { state, effects: Vec::new(), is_list_changed: false };
    work(&mut step);
    step.finish_typing();
    step.read_missing_window();
    step.effects
}
