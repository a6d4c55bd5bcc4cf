//! Emotions are worked out as they are read, so they cost nothing while they fade.

use grs_core::Time;

use super::{Id, Society, Update};
use crate::within_scale;

/// An emotion's three parts: pleasure, arousal and dominance.
pub type Emotion = [f64; 3];

/// Meeting someone disliked counts as a judgement of this share of the affinity.
const ENEMY_SHARE: f64 = 0.25;

impl Society {
    pub fn emotion(&self, id: Id, now: Time, half_life: Time) -> Emotion {
        let baseline = self[id].attributes.baseline.map(Option::unwrap_or_default);
        let Some((emotion, at)) = self[id].emotion else { return baseline };
        let age = (now - at).seconds().max(0.0);
        let left = if half_life.is_zero() { 1.0 } else { libm::exp2(-age / half_life.seconds()) };
        [0, 1, 2].map(|part| within_scale(baseline[part] + (emotion[part] - baseline[part]) * left))
    }

    pub fn power_gap(&self, id: Id, other: Id) -> f64 {
        let [own, other] = [id, other].map(|it| self[it].attributes.power.unwrap_or_default());
        own - other
    }

    pub fn feel(&mut self, id: Id, steps: Emotion, update: &Update) {
        let before = self.emotion(id, update.now, update.settings.half_life);
        let after = [0, 1, 2].map(|part| within_scale(before[part] + steps[part]));
        if after != before {
            self[id].emotion = Some((after, update.now));
        }
    }

    pub(super) fn feel_judgement(&mut self, id: Id, by: Id, judgement: f64, update: &Update) {
        let (half, gap) = (judgement.abs() / 2.0, self.power_gap(id, by));
        let dominance = if judgement < 0.0 && gap != 0.0 { half.copysign(gap) } else { 0.0 };
        self.feel(id, [judgement, half, dominance], update);
    }

    pub fn feel_meeting(&mut self, id: Id, other: Id, update: &Update) {
        self.feel_judgement(id, other, self.affinity(id, other).min(0.0) * ENEMY_SHARE, update);
    }
}
