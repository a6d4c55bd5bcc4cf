//! All performers and objects, and the changes to them that need no host.

use std::collections::VecDeque;
use std::sync::Arc;

use grs_core::layer::PositionCache;
use grs_core::{ActorId, Engine, Time};
use rustc_hash::FxHashMap;

use crate::act::{Act, Goal, Target};
use crate::deciding::GoalSource;
use crate::interests::Interests;
use crate::objects::Objects;
use crate::pairs::Notice;
use crate::performer::{Performer, due_in};
use crate::state::State;
use crate::{Mark, Outcome, PERFORMER, PerformerEvent};

const SECONDS_SHUNNED: f64 = 10.0;

#[derive(Clone, Default)]
pub(crate) struct Performers {
    pub performers: FxHashMap<ActorId, Performer>,
    pub objects: Objects,
    pub position_cache: Option<PositionCache>,
    /// The performers that have been woken, and are waiting for the next update.
    pub queue: VecDeque<ActorId>,
    /// What performers have to tell their partners, once all are back in one place.
    pub notices: Vec<Notice>,
    interests: Interests,
    serial: u64,
}

/// One performer, borrowed together with all that it may change.
pub(crate) struct ActingPerformer<'a> {
    pub id: ActorId,
    pub performer: &'a mut Performer,
    pub objects: &'a mut Objects,
    pub engine: &'a mut Engine,
    pub notices: &'a mut Vec<Notice>,
    queue: &'a mut VecDeque<ActorId>,
    serial: &'a mut u64,
}

impl Performers {
    pub fn of(engine: &Engine) -> Option<&Self> {
        engine.workspace(&PERFORMER)
    }

    /// Takes the performers out of the engine so that `change` can change both. It must therefore
    /// cause no call of the layer's hooks.
    pub fn change<T>(engine: &mut Engine, change: impl FnOnce(&mut Self, &mut Engine) -> T) -> T {
        engine.lend(
            |engine| engine.workspace_mut(&PERFORMER),
            |performers: &mut Self, engine| {
                let result = change(performers, engine);
                performers.stop_evicted(engine);
                performers.deliver_notices(engine);
                result
            },
        )
    }

    /// Stops the acts of evicted users. Their exits leave the object's facts alone, since those are
    /// now as the save had them.
    fn stop_evicted(&mut self, engine: &mut Engine) {
        while let Some((id, object)) = self.objects.evicted.pop() {
            if let Some(mut acting) = self.acting(engine, id) {
                acting.performer.act.iter_mut().for_each(|act| _ = act.release(object, None));
                acting.sync_and_wake();
            }
        }
    }

    /// Runs `work` on one performer. Returns `None` if the actor is no performer.
    pub fn with<T>(
        engine: &mut Engine,
        id: ActorId,
        work: impl FnOnce(&mut ActingPerformer) -> T,
    ) -> Option<T> {
        Self::change(engine, |performers, engine| performers.acting(engine, id).as_mut().map(work))
    }

    pub fn acting<'a>(
        &'a mut self,
        engine: &'a mut Engine,
        id: ActorId,
    ) -> Option<ActingPerformer<'a>> {
        let Self { performers, objects, queue, notices, serial, interests, .. } = self;
        let performer = performers.get_mut(&id)?;
        interests.note_change(id);
        Some(ActingPerformer { id, performer, objects, engine, notices, queue, serial })
    }

    /// Has everyone let go of an object or an actor that has left.
    pub fn forget(&mut self, engine: &mut Engine, thing: ActorId) {
        // The thing may itself be a performer that has been removed.
        self.interests.note_change(thing);
        let interested = self.interests.of(thing, &self.performers);
        let gone = interested.first().and_then(|_| engine.refer_to(thing));
        let (mark, mut concerned) = (Some(Mark::Thing(thing)), Vec::new());
        for id in interested {
            let Some(performer) = self.performers.get_mut(&id) else { continue };
            self.interests.note_change(id);
            performer.glance.take_if(|it| Some(*it) == mark);
            performer.look.take_if(|it| Some(it.0) == mark);
            performer.shocks.retain(|shock| shock.source != mark);
            let was_used =
                performer.act.as_mut().is_some_and(|act| act.release(thing, gone.as_ref()));
            // Nobody stays seated on a chair that has gone, even in a talk.
            performer.is_directed |= was_used;
            if was_used || performer.gaze.map(|it| it.0) == mark {
                concerned.push((performer.section, id));
            }
        }
        concerned.sort_unstable_by_key(|&(order, _)| order);
        for (_, id) in concerned {
            self.acting(engine, id).iter_mut().for_each(ActingPerformer::sync_and_wake);
        }
    }
}

impl ActingPerformer<'_> {
    /// Returns the actor's own time. All its timers count in that, so a pause uses none of them up.
    pub fn now(&self) -> Time {
        self.engine.time_of(self.id)
    }

    pub fn next_serial(&mut self) -> u64 {
        *self.serial += 1;
        *self.serial
    }

    pub fn tell(&mut self, event: PerformerEvent) {
        self.engine.tell(self.id, Arc::new(event));
    }

    /// Queues the performer, to be updated before the game's call returns.
    pub fn wake(&mut self) {
        if !std::mem::replace(&mut self.performer.is_queued, true) {
            self.queue.push_back(self.id);
        }
        self.engine.mark_dirty(&PERFORMER);
        // The alarm covers a performer woken inside an effect that goes on to move the clock.
        self.wake_soon();
    }

    fn wake_soon(&mut self) {
        let wait = due_in(Time::ZERO, 0.0);
        self.engine.set_alarm(self.id, &PERFORMER, Some(wait));
    }

    /// Has the performer updated as the clock next advances, when a scene that is being built is
    /// whole.
    pub fn wake_with_clock(&mut self) {
        self.engine.set_alarm(self.id, &PERFORMER, Some(Time::ZERO));
    }

    /// Brings the performer's claims on objects, and its saved section, into line with its act.
    pub fn sync(&mut self) {
        let targets = self.performer.act.iter().flat_map(|act| act.targets());
        let wanted = Vec::from_iter(targets.filter_map(Target::claimed));
        for &object in self.performer.claims.iter().filter(|it| !wanted.contains(it)) {
            self.objects.release(object, self.id);
        }
        let is_loaded = self
            .performer
            .act
            .as_ref()
            .is_some_and(|act| matches!(act.goal.cause, GoalSource::Save));
        wanted.iter().for_each(|&object| self.objects.claim(object, self.id, is_loaded));
        self.performer.claims = wanted;
        self.write_section();
        self.note_owed_exits();
        self.note_partners();
    }

    pub fn sync_and_wake(&mut self) {
        self.sync();
        self.wake();
    }

    /// Starts a goal at once, or stops the present goal and starts the new one after its exits.
    pub fn start_goal(&mut self, goal: Goal) {
        self.performer.loaded = None;
        match &mut self.performer.act {
            Some(act) => {
                act.stop();
                act.next = Some(goal);
            }
            None => {
                let act = Act::new(self.next_serial(), goal);
                self.begin(act);
            }
        }
        self.sync();
    }

    pub fn begin(&mut self, act: Act) {
        self.tell(PerformerEvent::Goal(Some((act.name().clone(), act.goal.target.mark))));
        (self.performer.act, self.performer.failure) = (Some(Box::new(act)), None);
    }

    pub fn end_act(&mut self) {
        let Some(act) = self.performer.act.take() else { return };
        self.performer.loaded = None;
        let (name, outcome) = (act.name().clone(), act.outcome.unwrap_or(Outcome::Done));
        if outcome == Outcome::Failed {
            let until = due_in(self.now(), SECONDS_SHUNNED);
            self.performer.shunned.extend(act.failed_object.map(|object| (object, until)));
        } else {
            State::note_use(self.engine, self.id, &name);
        }
        let think = due_in(self.now(), self.performer.settings.think_interval.seconds());
        self.performer.timers.iter_mut().for_each(|timers| timers.think = think);
        self.tell(PerformerEvent::Ended(name, outcome));
        self.take_leave(&act, outcome);
        self.performer.is_directed &= act.next.is_some();
        match act.next {
            Some(goal) => self.start_goal(goal),
            None => self.tell(PerformerEvent::Goal(None)),
        }
        self.sync();
    }

    /// Drops the act without running its exits. The performer's section stays as it is.
    pub fn abandon_act(&mut self) {
        if let Some(act) = self.performer.act.take() {
            let running = act.running.iter().filter(|it| it.has_succeeded.is_none());
            running.for_each(|it| self.tell(PerformerEvent::Cancelled(it.cue.clone())));
            self.tell(PerformerEvent::Ended(act.name().clone(), Outcome::Stopped));
            self.tell(PerformerEvent::Goal(None));
        }
        for object in std::mem::take(&mut self.performer.claims) {
            self.objects.release(object, self.id);
        }
        self.note_owed_exits();
        self.note_partners();
    }

    /// Drops the act as [`Self::abandon_act`] does, and also the shocks, gaze, timers and any
    /// loaded act.
    pub fn abandon_all(&mut self) {
        self.abandon_act();
        if self.performer.gaze.is_some() {
            self.tell(PerformerEvent::Gaze(None));
        }
        let Performer { settings, section, is_queued, .. } = std::mem::take(self.performer);
        *self.performer = Performer { settings, section, is_queued, ..Performer::default() };
    }
}
