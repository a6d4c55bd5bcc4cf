//! Starts a behaviour's steps, and applies what they do as they complete.

use std::sync::Arc;

use grs_core::database::performer::{Behaviour, Step, StepKind};
use grs_core::layer::{InterruptPolicy, LayerContext};
use grs_core::{ActorId, Name, Position, Problem, Query, Space, Time, distance};

use crate::act::{Act, Frame, Running, Target};
use crate::facts::{Subject, read_counters};
use crate::layer::PerformerLayer;
use crate::names::{DECIDE, STEP};
use crate::performers::{ActingPerformer, Performers};
use crate::{DEEPEST_CALL, Mark, Outcome, PerformerEvent, StepRequest, objects, scheduler};

/// Runs one step of one act. It holds copies, since the game's code may run and change the act.
pub(crate) struct StepRunner<'a> {
    pub context: &'a LayerContext<'a>,
    pub id: ActorId,
    pub act: u64,
    behaviour: Arc<Behaviour>,
    index: usize,
    pub subject: Subject,
    /// Whether the object is still there. `subject` may name one that has gone, and cannot be
    /// walked to.
    has_object: bool,
    position: Option<Position>,
}

impl<'a> StepRunner<'a> {
    /// Prepares the step at `index` in the act's innermost frame.
    pub fn of(context: &'a LayerContext, id: ActorId, index: usize) -> Option<Self> {
        let mut step = context.with(|engine| {
            let act = Performers::of(engine)?.performers.get(&id)?.act.as_ref()?;
            let gone = act.frames.last()?.target.gone.clone();
            let gone = gone.map(|object| Mark::Thing(engine.stand_in(&object)));
            let act = Performers::of(engine)?.performers.get(&id)?.act.as_ref()?;
            let (frame, urgency) =
                (act.frames.last()?, act.goal.urge.map_or(0.0, |it| it.at(engine.time_of(id))));
            let subject = Subject {
                offer: act.name().clone(),
                object: frame.target.mark.or(gone),
                distance: 0.0,
                urgency,
            };
            Some(Self {
                context,
                id,
                act: act.serial,
                behaviour: frame.behaviour.clone(),
                index,
                subject,
                has_object: frame.target.mark.is_some(),
                position: None,
            })
        })?;
        let there = step.subject.object.and_then(|it| objects::position(context, it));
        step.position = context.host.position(id);
        step.subject.distance = distance(step.position, there);
        Some(step)
    }

    pub fn step(&self) -> &Step {
        &self.behaviour.steps[self.index]
    }

    fn query(&self) -> Query {
        self.subject.clone().query(&STEP, InterruptPolicy::Aside)
    }

    /// Changes the act. Returns `None` if it has been dropped in the meantime.
    pub fn change<T>(
        &self,
        change: impl FnOnce(&mut ActingPerformer, &mut Act) -> Option<T>,
    ) -> Option<T> {
        let work = |acting: &mut ActingPerformer| {
            let mut act = acting.performer.act.take_if(|act| act.serial == self.act)?;
            let result = change(acting, &mut act);
            acting.performer.act = Some(act);
            acting.sync();
            result
        };
        self.context.with(|engine| Performers::with(engine, self.id, work))?
    }

    fn holds(&self, query: &Query, rule: &Name) -> bool {
        let circumstances = self.context.gather_facts(self.id, query, false);
        self.context.with(|engine| engine.holds(&circumstances, query, rule))
    }

    pub fn attempt(&self) -> Option<()> {
        let criteria = self.step().rule.as_ref().filter(|_| self.step().kind != StepKind::Find);
        if criteria.is_none_or(|rule| self.holds(&self.query(), rule)) {
            self.start()
        } else {
            self.skip()
        }
    }

    fn skip(&self) -> Option<()> {
        self.change(|_, act| act.frames.last_mut().map(|frame| frame.next = self.index + 1))
    }

    pub fn fail(&self, problem: Option<String>) -> Option<()> {
        self.change(|acting, act| {
            problem.into_iter().for_each(|why| {
                acting.engine.report(Problem::OfLayer(format!(
                    "in the behaviour `{}`, {why}",
                    self.behaviour.name
                )));
            });
            act.frames.last_mut()?.begin(self.index);
            act.fail(&PerformerLayer::of(acting.engine));
            Some(())
        })
    }

    pub fn start(&self) -> Option<()> {
        let step = self.step();
        match step.kind {
            StepKind::Call => self.call(),
            StepKind::Find => self.find(),
            StepKind::Invite => self.invite(),
            StepKind::Dispatch => self.complete(),
            StepKind::Do if step.text.is_empty() => self.complete(),
            StepKind::Move if step.text.is_empty() && !self.has_object => self.fail(None),
            _ => self.cue(),
        }
    }

    fn call(&self) -> Option<()> {
        let (layer, name) =
            (self.context.with(|engine| PerformerLayer::of(engine)), self.step().callee()?);
        let callee = match layer.behaviour(&name) {
            Ok(callee) => callee,
            Err(why) => return self.fail(Some(why)),
        };
        let as_offer = Subject { offer: name, ..self.subject.clone() };
        if !self.holds(&as_offer.query(&DECIDE, InterruptPolicy::Aside), &callee.rule) {
            return self.skip();
        }
        scheduler::count_start(self.context, self.id, callee)?;
        let has_room = self.change(|_, act| {
            let (has_room, frame) = (act.frames.len() < DEEPEST_CALL, act.frames.last_mut()?);
            frame.begin(self.index);
            let inner = Frame::new(callee.clone(), frame.target.clone());
            act.frames.extend(has_room.then_some(inner));
            Some(has_room)
        })?;
        if has_room {
            Some(())
        } else {
            self.fail(Some(format!("calls are nested more than {DEEPEST_CALL} deep.")))
        }
    }

    fn find(&self) -> Option<()> {
        let (wanted, near) = (Name::new(&self.step().text), objects::around(self.context, self.id));
        let circumstances = self.context.gather_facts(self.id, &self.query(), false);
        let found = self.change(|acting, act| {
            let fits = |&(object, distance): &(ActorId, f64)| {
                let offered = acting.objects.get(acting.engine, object);
                let is_wanted = wanted.is_empty()
                    || acting.engine.actor_name(object) == Some(&wanted)
                    || offered.is_some_and(|it| it.offering.offers.contains(&wanted));
                let subject =
                    Subject { object: Some(Mark::Thing(object)), distance, ..self.subject.clone() };
                is_wanted
                    && acting.obstacle(object).is_none()
                    && self.step().rule.as_ref().is_none_or(|rule| {
                        acting.engine.holds(
                            &circumstances,
                            &subject.query(&STEP, InterruptPolicy::Aside),
                            rule,
                        )
                    })
            };
            let (object, _) = near.into_iter().find(fits)?;
            act.frames
                .last_mut()
                .map(|frame| frame.target = Target::new(Some(Mark::Thing(object)), true))
        });
        match found {
            Some(()) => Self::of(self.context, self.id, self.index)?.complete(),
            None => self.fail(None),
        }
    }

    pub fn cue(&self) -> Option<()> {
        let (step, mut text) = (self.step(), self.step().text.clone());
        if text.contains(['{', '}']) {
            let circumstances = self.context.gather_facts(self.id, &self.query(), false);
            let language = text.contains(',').then(|| self.context.host.source_language());
            let language = language.unwrap_or_default();
            text = self.context.with(|it| it.fill(&circumstances, &self.query(), &text, &language));
        }
        self.change(|acting, act| {
            let would_never_end = step.kind == StepKind::Hold && act.is_ending();
            let is_awaited = !step.flags.is_unwaited && !would_never_end;
            let poses = act.pose_for(step.kind, &text);
            let is_resumed =
                act.frames.last().is_some_and(|it| it.step == Some(self.index) && !it.is_done);
            act.frames.last_mut()?.begin(self.index);
            let has_exit = act.frames.iter().filter_map(Frame::current).any(|it| it.exit.is_some());
            let frame = act.frames.last()?;
            let left =
                act.wait_ends.take().map(|end| (end - acting.engine.clock()).max(Time::ZERO));
            let duration = (step.kind == StepKind::Wait).then(|| match (left, step.wait) {
                (Some(left), [_, most]) => left.min(most),
                (None, [least, most]) if least == most => least,
                (None, [least, most]) => {
                    least
                        + Time::from_seconds((most - least).seconds() * acting.engine.roll())
                            .unwrap_or_default()
                }
            });
            let timeout = Some(acting.performer.settings.step_timeout).filter(|it| {
                !it.is_zero() && !matches!(step.kind, StepKind::Hold | StepKind::Invite)
            });
            let object =
                frame.target.claimed().and_then(|it| acting.objects.get(acting.engine, it));
            let slot = object.and_then(|it| it.slot_of(acting.id));
            let (behaviour, extra) = (self.behaviour.name.clone(), step.extra.clone());
            let cue = Arc::new(StepRequest {
                token: acting.next_serial(),
                behaviour,
                kind: step.kind,
                text,
                object: frame.target.mark,
                slot,
                duration,
                is_awaited,
                is_resumed,
                has_exit,
                extra,
                poses,
            });
            let deadline = duration.or(timeout).map(|it| acting.now() + it);
            act.running = Some(Running {
                cue: cue.clone(),
                deadline,
                has_succeeded: (!is_awaited && step.kind != StepKind::Invite).then_some(true),
                position: self.position.filter(|_| step.kind == StepKind::Move),
                patience: None,
            });
            acting.tell(PerformerEvent::Started(cue));
            Some(())
        })
    }

    /// Completes the step, or fails it if the party cannot pay. The step counts as done before any
    /// effect runs, so that no save repeats one.
    pub fn complete(&self) -> Option<()> {
        if let Some(rule) = &self.step().rule {
            scheduler::give_up_runaway(self.context, self.id, rule)?;
            if !can_pay(self.context, self.id, rule, &self.subject) {
                return self.fail(None);
            }
        }
        self.change(|acting, act| {
            acting.performer.loaded = None;
            let frame = act.frames.last_mut()?;
            frame.begin(self.index);
            frame.is_done = true;
            act.invitation.take_if(|it| it.outcome == Some(Outcome::Done));
            Some(())
        })?;
        let step = self.step();
        let concept = (step.kind == StepKind::Dispatch).then(|| Name::new(&step.text));
        let prompt = concept
            .map(|it| (self.id, [self.subject.clone().query(&it, InterruptPolicy::Usual)].into()));
        match prompt {
            Some(prompt) => self
                .context
                .ask_in_turn([prompt], || run_effects(self.context, self.id, step, &self.subject)),
            None => run_effects(self.context, self.id, step, &self.subject),
        }
        Some(())
    }
}

/// Gives a `move` a new deadline if the performer has moved since the last was set. Otherwise the
/// step is left to time out.
pub(crate) fn check_progress(context: &LayerContext, id: ActorId) -> Option<()> {
    let here = context.host.position(id);
    // A body that is pressed against a wall still trembles a little.
    let least = if here.is_some_and(|it| it.space == Space::Flat) { 4.0 } else { 0.05 };
    let check = |acting: &mut ActingPerformer| {
        let (now, timeout) = (acting.now(), acting.performer.settings.step_timeout);
        let running = acting.performer.act.as_mut()?.running.as_mut()?;
        if distance(running.position.take(), here) > least {
            (running.position, running.deadline) =
                (here, (!timeout.is_zero()).then(|| now + timeout));
        }
        Some(())
    };
    context.with(|engine| Performers::with(engine, id, check))?
}

/// Whether the party can pay for a step's effects. If not, the game is told.
pub(crate) fn can_pay(context: &LayerContext, id: ActorId, rule: &Name, subject: &Subject) -> bool {
    let checked =
        context.check_trade(id, &subject.clone().query(&STEP, InterruptPolicy::Aside), rule);
    checked.map_err(|unpaid| context.with(|engine| engine.refuse_payment(rule, unpaid))).is_ok()
}

/// Applies a step's writes and effects.
pub(crate) fn run_effects(context: &LayerContext, id: ActorId, step: &Step, subject: &Subject) {
    let Some(rule) = &step.rule else { return };
    let object = subject.object.and_then(Mark::thing);
    if let Some(object) = object {
        context.with(|engine| read_counters(engine, object, &step.object_writes));
    }
    let query = subject.clone().query(&STEP, InterruptPolicy::Aside);
    context.run_effects_on(id, &query, rule, object.map(|it| (it, &step.object_writes[..])));
}
