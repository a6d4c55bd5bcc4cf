//! What happens to a query before anyone is asked: its concept's writes, and the positions that a
//! `talk_radius` needs.

use super::host::located;
use super::{Host, Runtime};
use crate::database::Concept;
use crate::engine::{Copies, Gathered};
use crate::{ActorId, Name, Query, Written};

impl Runtime {
    /// Makes the concept's writes: the world's once, and the actor's for each who is asked. Returns
    /// what was written.
    #[cold]
    pub(super) fn prepare(
        &self,
        host: &impl Host,
        asked: &[ActorId],
        query: &Query,
    ) -> Vec<(Name, Written)> {
        self.locate(host, asked);
        let Some(concept) = self.with(|engine| engine.counter_of(query).cloned()) else {
            return Vec::new();
        };
        let (mut written, mut has_world) = (Vec::new(), true);
        for &actor in
            asked.iter().filter(|&&it| self.with(|engine| engine.is_within_reach(it, query)))
        {
            let copies = self.copies_for(host, &concept, actor, query);
            let whose = (actor, std::mem::take(&mut has_world));
            written.extend(self.with(|engine| engine.count(&concept, whose, &copies)));
        }
        written
    }

    /// Lets an explanation see the concept's writes, without making them.
    pub(super) fn preview(&self, host: &impl Host, query: &Query, gathered: &mut Gathered) {
        self.locate(host, &[gathered.actor]);
        if let Some(concept) = self.with(|engine| engine.counter_of(query).cloned()) {
            let copies = self.copies_for(host, &concept, gathered.actor, query);
            gathered.previews =
                self.with(|engine| engine.preview_count(&concept, gathered, &copies));
        }
    }

    fn copies_for(
        &self,
        host: &impl Host,
        concept: &Concept,
        actor: ActorId,
        query: &Query,
    ) -> Copies {
        if concept.writes().all(|write| write.sources().next().is_none()) {
            return Copies::default();
        }
        let (gathered, computed) = self.gather_for(host, actor, query, true);
        self.with(|engine| engine.copies_for(concept, (query, &gathered, &computed)))
    }

    /// Tells the engine where these actors and the holders of their talk groups are.
    pub(super) fn locate(&self, host: &impl Host, asked: &[ActorId]) {
        let located = Vec::from_iter(located(host, self.with(|it| it.actors_to_locate(asked))));
        self.with(|engine| located.into_iter().for_each(|it| engine.note_position(it.0, it.1)));
    }
}
