//! Reads the society, for a game or a tool.

use grs_core::{ActorId, Engine, Name, Time};

use rustc_hash::FxHashMap;

use crate::society::{Cause, Emotion, Id, Society, Why};
use crate::{SCALE, Settings, Who, thinking};

pub(crate) const NO_SHEETS: &str = "no loaded database has a factions sheet.";

/// Read access to the society. A method fails if it is given an unknown name, or an actor that is
/// not yet in the scene.
pub struct View<'a> {
    society: &'a mut Society,
    engine: &'a Engine,
}

impl View<'_> {
    /// Runs `look` on a view. Fails if the game has never had the layer's sheets.
    pub fn with<T>(
        engine: &mut Engine,
        look: impl FnOnce(&mut View) -> Result<T, String>,
    ) -> Result<T, String> {
        Society::of(engine).ok_or(NO_SHEETS)?;
        Society::change(engine, |society, engine| look(&mut View { society, engine }))
    }

    fn id(&mut self, who: &Who) -> Result<Id, String> {
        self.society.resolve_or_add(self.engine, who)
    }

    fn names(&self, ids: impl IntoIterator<Item = Id>) -> Vec<Name> {
        ids.into_iter().map(|id| self.society.name(id).clone()).collect()
    }

    fn now(&self) -> Time {
        self.engine.clock()
    }

    /// Returns everyone who takes part or is felt about, sorted by name, each with a weight. The
    /// weight is the strength of its feelings with `centre`, or with no centre, of all feelings by
    /// and about it.
    pub fn everyone(&self, centre: Option<&Name>) -> Vec<(Name, f64)> {
        let society = &*self.society;
        let mut weights = FxHashMap::from_iter(
            society.ids().filter(|&id| society[id].takes_part()).map(|id| (id, 0.0)),
        );
        for judge in society.ids() {
            let earned = society[judge].feelings.iter().map(|(&id, it)| (id, it.value));
            let stated = society[judge].row.affinities.iter().map(|(&id, &value)| (id, value));
            for (subject, value) in earned.chain(stated) {
                for id in [judge, subject] {
                    *weights.entry(id).or_default() += value.abs().ceil();
                }
            }
        }
        let centre = centre.and_then(|name| society.find(name));
        // A feeling of one's own outweighs any two that are inherited.
        let weigh = |a, b| {
            society.affinity(a, b).abs() + society.stated(a, b).map_or(0.0, |_| 2.0 * SCALE.end())
        };
        let mutual = |a, b| weigh(a, b) + weigh(b, a);
        let mut everyone = Vec::from_iter(weights.into_iter().map(|(id, weight)| {
            (society.name(id).clone(), centre.map_or(weight, |centre| mutual(centre, id)))
        }));
        everyone.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        everyone
    }

    pub fn has_members(&mut self, who: &Who) -> Result<bool, String> {
        self.id(who).map(|id| !self.society[id].children.is_empty())
    }

    pub fn name(&mut self, who: &Who) -> Result<Name, String> {
        self.id(who).map(|id| self.society.name(id).clone())
    }

    pub fn actor(&mut self, who: &Who) -> Result<Option<ActorId>, String> {
        self.id(who).map(|id| self.society.actor_for(self.engine, who, id))
    }

    pub fn affinity(&mut self, judge: &Who, subject: &Who) -> Result<f64, String> {
        let (judge, subject) = (self.id(judge)?, self.id(subject)?);
        Ok(self.society.affinity(judge, subject))
    }

    pub fn certainty(&mut self, judge: &Who, subject: &Who) -> Result<f64, String> {
        let (judge, subject) = (self.id(judge)?, self.id(subject)?);
        Ok(self.society.read(judge, subject).certainty)
    }

    pub fn why(&mut self, judge: &Who, subject: &Who) -> Result<Why, String> {
        let (judge, subject) = (self.id(judge)?, self.id(subject)?);
        Ok(self.society.why(judge, subject, self.now()))
    }

    pub fn emotion(&mut self, who: &Who) -> Result<Emotion, String> {
        let id = self.id(who)?;
        Ok(self.society.emotion(id, self.now(), Settings::of(self.engine).half_life))
    }

    pub fn seconds_between_thoughts(&mut self, who: &Who) -> Result<f64, String> {
        let [_, arousal, _] = self.emotion(who)?;
        Ok(thinking::interval(Settings::of(self.engine), arousal))
    }

    pub fn parents(&mut self, who: &Who) -> Result<Vec<Name>, String> {
        self.id(who).map(|id| self.names(self.society[id].parents.iter().copied()))
    }

    pub fn is_in(&mut self, who: &Who, faction: &Who) -> Result<bool, String> {
        let (id, faction) = (self.id(who)?, self.id(faction)?);
        Ok(self.society.is_in(id, faction))
    }

    /// Returns the character's own memories, without the deeds that it knows through a faction.
    pub fn memories(&mut self, who: &Who) -> Result<Vec<Cause>, String> {
        let id = self.id(who)?;
        Ok(self.society[id]
            .remembered(self.now())
            .map(|it| self.society.cause(it, it.moved))
            .collect())
    }
}
