//! Checks that each conversation's cast is together, which needs the actors' positions.

use std::sync::Arc;

use super::conversations::NotStarted;
use super::host::{distance, nearest};
use super::{Host, Runtime};
use crate::engine::{Muster, Work};
use crate::{ActorId, Obstacle};

impl Runtime {
    /// Cuts off the conversations whose casts have parted, and moves on those that are waiting.
    #[cold]
    pub(super) fn review_conversations(&self, host: &impl Host, has_moved: bool) {
        for run in self.with(|engine| engine.runs()) {
            // Nobody moves between the timers of one step, so those look only at who waits.
            let muster = self.with(|engine| {
                (has_moved || engine.is_waiting(run)).then(|| engine.muster(run))?
            });
            match muster {
                Some(muster) if muster.is_holding => self.review_holders(host, &muster),
                Some(muster) if self.with(|engine| engine.hold_if_paused(&muster)) => {}
                Some(muster) => {
                    let cast = self
                        .together(host, &muster)
                        .filter(|cast| self.may_resume(host, &muster, cast));
                    self.locate(host, &Vec::from_iter(cast.iter().flatten().map(|it| it.1)));
                    self.with(|it| {
                        Arc::ptr_eq(it.catalog(), &muster.catalog)
                            .then(|| it.note_muster(run, cast))
                    });
                }
                None => {}
            }
        }
    }

    /// Starts the conversations that effects have asked for, if their casts are now free.
    pub(super) fn start_postponed(&self, host: &impl Host) {
        for name in self.with(|engine| engine.postponed_names()) {
            let Some(postponed) = self.with(|engine| engine.take_postponed(&name)) else {
                continue;
            };
            let result =
                self.start_by_name(host, &name, postponed.speaker.as_ref(), &postponed.query);
            // After a load, the cast may have yet to enter.
            let is_early = result.is_err() && self.with(|engine| engine.has_just_loaded());
            if is_early || result == Err(NotStarted::Yet) {
                self.with(|engine| engine.postpone(postponed));
            }
        }
    }

    fn review_holders(&self, host: &impl Host, muster: &Muster) {
        if !self.with(|engine| engine.review_holders(muster)) {
            return;
        }
        let near = self
            .together(host, muster)
            .unwrap_or_else(|| self.gather_round(host, muster, centres(muster).next()));
        for (part, _, actors) in &muster.members {
            if near.iter().all(|it| it.0 != *part) {
                self.with(|engine| {
                    actors
                        .iter()
                        .for_each(|&it| engine.leave_conversation(it, Obstacle::OutOfReach))
                });
            }
        }
    }

    /// Whether the conversation's `resume_if` criteria hold.
    fn may_resume(&self, host: &impl Host, muster: &Muster, cast: &[(usize, ActorId)]) -> bool {
        let conversation = muster.catalog.conversation_at(muster.rule);
        let lead = cast.iter().find(|it| muster.leads.contains(&it.1)).or(cast.first());
        let Some((rule, &(_, lead))) = conversation.resume_rule.zip(lead) else { return true };
        let mut actors = vec![None; conversation.parts.len()];
        cast.iter().for_each(|&(part, actor)| actors[part] = Some(actor));
        let (gathered, computed) =
            self.gather_in_cast(host, (conversation, &actors), lead, &muster.query, true);
        self.with(|it| {
            it.failing_term(&muster.catalog, rule, (&muster.query, &gathered, &computed))
        })
        .is_none()
    }

    /// Returns the members who are within reach, each with its part, if all required ones are.
    fn together(&self, host: &impl Host, muster: &Muster) -> Option<Vec<(usize, ActorId)>> {
        let required = || muster.members.iter().filter(|it| it.1);
        let mut casts = centres(muster).map(|centre| self.gather_round(host, muster, Some(centre)));
        casts.find(|cast| required().all(|member| cast.iter().any(|it| it.0 == member.0)))
    }

    fn gather_round(
        &self,
        host: &impl Host,
        muster: &Muster,
        centre: Option<ActorId>,
    ) -> Vec<(usize, ActorId)> {
        let (mut cast, Some(centre)) = (Vec::<(usize, ActorId)>::new(), centre) else {
            return Vec::new();
        };
        let here = host.position(centre);
        let radius = if muster.requirements.channel.is_some() {
            f64::INFINITY
        } else {
            self.reach_of(host, centre, here)
        };
        for (part, _, actors) in &muster.members {
            let mut free = actors.clone();
            self.with(|engine| {
                engine.spend(Work::Position, free.len());
                let has_channel = |it| {
                    muster
                        .requirements
                        .channel
                        .as_ref()
                        .is_none_or(|own| engine.has_channel(it, own))
                };
                free.retain(|&actor| has_channel(actor) && cast.iter().all(|it| it.1 != actor));
            });
            let actor =
                if free.len() == 1 { free.pop() } else { nearest(host, centre, free, |_| ()) };
            cast.extend(
                actor
                    .filter(|&it| distance(here, host.position(it)) <= radius)
                    .map(|it| (*part, it)),
            );
        }
        cast
    }
}

/// Returns the actors from whom reach may be measured: the one who was asked, or if the
/// conversation can do without that one, its first required member.
fn centres(muster: &Muster) -> impl Iterator<Item = ActorId> {
    let has_lead = |actors: &[ActorId]| muster.leads.iter().any(|it| actors.contains(it));
    let mut required = muster.members.iter().filter(|it| it.1).map(|it| &it.2[..]);
    let lead = required.clone().find(|it| has_lead(it));
    let (first, second) = match lead {
        Some(actors) => (actors, &[][..]),
        None => (&muster.leads[..], required.next().unwrap_or_default()),
    };
    first.iter().chain(second).copied()
}
