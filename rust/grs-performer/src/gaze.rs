//! Where a performer looks.

use grs_core::ActorId;
use grs_core::layer::LayerContext;

use crate::performers::{ActingPerformer, Performers};
use crate::{GazeReason, Mark, PerformerEvent, objects};

/// A glance goes to one of this many nearest things, or straight ahead.
const NOTICED: usize = 6;
const SHARE_AHEAD: f64 = 0.3;

pub(crate) fn glance(context: &LayerContext, id: ActorId) {
    let near = objects::nearest(context, id, NOTICED);
    context.with(|engine| {
        let share = (engine.roll() - SHARE_AHEAD) / (1.0 - SHARE_AHEAD);
        let seen =
            near.get((share * near.len().min(NOTICED) as f64) as usize).filter(|_| share >= 0.0);
        Performers::with(engine, id, |acting| {
            acting.performer.glance = seen.map(|it| Mark::Thing(it.0))
        });
    });
}

impl ActingPerformer<'_> {
    /// Returns what the performer has a reason to look at, which overrides any glance.
    pub fn focus(&self) -> Option<(Mark, GazeReason)> {
        let (performer, now) = (&self.performer, self.now());
        let shocks = performer.shocks.iter().filter_map(|it| Some((it.source?, it.urge.at(now))));
        let of_shock =
            shocks.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| (it.0, GazeReason::Shock));
        let of_act = || {
            let act = performer.act.as_ref().filter(|act| !act.is_idling())?;
            Some((act.frames.last()?.target.mark?, GazeReason::Behaviour))
        };
        let of_company = || {
            let in_talk = self.engine.partner_in_talk(self.id).map(|it| (it, GazeReason::Talk));
            let in_conversation =
                || Some((self.engine.partner_in_conversation(self.id)?, GazeReason::Conversation));
            in_talk.or_else(in_conversation).map(|(partner, reason)| (Mark::Thing(partner), reason))
        };
        of_shock
            .or(performer.look.map(|it| (it.0, GazeReason::Look)))
            .or_else(of_company)
            .or_else(of_act)
    }

    pub fn turn_gaze(&mut self) {
        let gaze = self.focus().or(self.performer.glance.map(|it| (it, GazeReason::Glance)));
        if std::mem::replace(&mut self.performer.gaze, gaze) != gaze {
            self.tell(PerformerEvent::Gaze(gaze));
        }
    }
}
