//! Runs the exits of acts whose performers are gone. Nothing can be played for them, but their
//! writes and effects still apply.

use std::collections::BTreeMap;

use grs_core::database::performer::StepKind;
use grs_core::database::{NameKind, Renames};
use grs_core::layer::{ActorRef, Exact, InterruptPolicy, LayerContext};
use grs_core::{ActorId, Engine, Name, stable_hash};
use serde::{Deserialize, Serialize};

use crate::act::{Act, Frame, Target};
use crate::facts::Subject;
use crate::layer::PerformerLayer;
use crate::names::{DECIDE, STEP};
use crate::performers::{ActingPerformer, Performers};
use crate::{DEEPEST_CALL, Mark, PERFORMER, stepping};

/// The exits that have yet to run. This is the layer's world section.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct PendingExits {
    due: Vec<Ending>,
    /// The exits of running acts whose performers are not remembered. No save holds such an act, so
    /// its exits fall due at a load, unless that same act is still going on.
    owed: BTreeMap<Exact<u64>, Ending>,
    /// This flag is false in a section that has just come from a save.
    #[serde(skip)]
    is_live: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Ending {
    performer: ActorRef,
    goal: Exact<Name>,
    /// The behaviours still to run, with the next one last.
    parts: Vec<Part>,
}

/// What is left of one behaviour.
#[derive(Clone, Serialize, Deserialize)]
struct Part {
    behaviour: Exact<Name>,
    object: Option<ActorRef>,
    step: Exact<u32>,
    /// Whether the step's criteria have held and, if it is a call, the call has been made.
    has_begun: bool,
    /// Whether the behaviour stops after this step.
    is_last_step: bool,
}

impl PendingExits {
    fn of(engine: &Engine) -> Option<&Self> {
        engine.world_section(&PERFORMER)
    }

    fn change<T>(engine: &mut Engine, change: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let exits: &mut Self = engine.world_section_mut(&PERFORMER)?;
        exits.is_live = true;
        Some(change(exits))
    }

    pub fn rename(&mut self, renames: &Renames) {
        for ending in self.due.iter_mut().chain(self.owed.values_mut()) {
            ending.performer.rename(renames);
            let behaviours =
                ending.parts.iter_mut().map(|part| &mut part.behaviour).chain([&mut ending.goal]);
            behaviours.for_each(|name| renames.update(NameKind::Behaviour, name));
            ending
                .parts
                .iter_mut()
                .flat_map(|part| &mut part.object)
                .for_each(|it| it.rename(renames));
        }
    }

    /// Removes an id from all pending exits. They still apply to the world, but not to that
    /// character.
    pub fn forget(engine: &mut Engine, id: &Name) {
        if Self::of(engine).is_some() {
            Self::change(engine, |exits| {
                for Ending { performer, parts, .. } in
                    exits.due.iter_mut().chain(exits.owed.values_mut())
                {
                    let everyone =
                        parts.iter_mut().flat_map(|part| &mut part.object).chain([performer]);
                    everyone
                        .filter(|who| who.has_id(id))
                        .for_each(|who| *who = ActorRef::new(None, who.name.0.clone()));
                }
            });
        }
    }
}

impl Part {
    fn new(engine: &Engine, behaviour: &Name, target: &Target) -> Self {
        let object = target.mark.and_then(Mark::thing).and_then(|it| engine.refer_to(it));
        let (behaviour, object) =
            (Exact(behaviour.clone()), object.or_else(|| target.gone.clone()));
        Self { behaviour, object, step: Exact(0), has_begun: false, is_last_step: false }
    }

    fn rest_of(engine: &Engine, frame: &Frame) -> Self {
        let under_way = frame.step.filter(|_| !frame.is_done);
        let step = Exact(under_way.unwrap_or(frame.next) as u32);
        Self {
            step,
            has_begun: under_way.is_some(),
            ..Self::new(engine, &frame.behaviour.name, &frame.target)
        }
    }
}

/// Returns what a stop would leave the act to do: any atomic step, and then its exits. Returns
/// `None` if that is nothing.
fn ending_of(engine: &Engine, id: ActorId, act: &Act) -> Option<Ending> {
    let rest = |frame| Part::rest_of(engine, frame);
    let parts = match &act.exits {
        Some(exits) => Vec::from_iter(exits.iter().chain(&act.frames).map(rest)),
        None => {
            let atomic = act.atomic_frame();
            let stopped = act.frames.iter().take(atomic.map_or(usize::MAX, |place| place + 1));
            let exits = stopped
                .filter_map(|it| Some(Part::new(engine, it.current()?.exit.as_ref()?, &it.target)));
            let finishing = act.frames[atomic.unwrap_or(act.frames.len())..].iter().enumerate();
            exits
                .chain(finishing.map(|(place, it)| Part { is_last_step: place == 0, ..rest(it) }))
                .collect()
        }
    };
    (!parts.is_empty() && !act.is_unsaved).then_some(())?;
    Some(Ending { performer: engine.refer_to(id)?, goal: Exact(act.name().clone()), parts })
}

fn token(id: ActorId, act: &Act) -> Exact<u64> {
    Exact(stable_hash(&format!("{} {}", id.0, act.serial)))
}

pub(crate) fn is_remembered(engine: &Engine, id: ActorId) -> bool {
    engine.identity(id).is_some_and(|name| engine.holder_of(name) == Some(id))
}

impl ActingPerformer<'_> {
    /// Queues the act's exits to run without the performer. Call this before dropping the act.
    pub fn queue_exits(&mut self) {
        if let Some(ending) =
            self.performer.act.as_ref().and_then(|act| ending_of(self.engine, self.id, act))
        {
            PendingExits::change(self.engine, |exits| exits.due.push(ending));
            self.engine.mark_dirty(&PERFORMER);
        }
    }

    /// Keeps the world's section in step with the act of a performer that is not remembered.
    pub fn note_owed_exits(&mut self) {
        let act = self.performer.act.as_deref().filter(|_| !is_remembered(self.engine, self.id));
        let owed =
            act.and_then(|act| Some((token(self.id, act), ending_of(self.engine, self.id, act)?)));
        let earlier = std::mem::replace(&mut self.performer.owed, owed.as_ref().map(|it| it.0));
        if owed.is_some() || (earlier.is_some() && PendingExits::of(self.engine).is_some()) {
            PendingExits::change(self.engine, |exits| {
                earlier.iter().for_each(|token| _ = exits.owed.remove(token));
                exits.owed.extend(owed);
            });
        }
    }
}

/// Works out which exits are due after the world section or the sheets have been replaced.
pub(crate) fn after_load(engine: &mut Engine) {
    if PendingExits::of(engine).map_or(engine.has_just_loaded(), |exits| !exits.is_live) {
        let mut orphans =
            PendingExits::of(engine).map(|exits| exits.owed.clone()).unwrap_or_default();
        if Performers::of(engine).is_some() {
            Performers::change(engine, |performers, engine| {
                for (&id, performer) in
                    performers.performers.iter_mut().filter(|it| !is_remembered(engine, *it.0))
                {
                    let Some(act) = &mut performer.act else { continue };
                    act.is_unsaved = orphans.remove(&token(id, act)).is_none();
                    performer.owed = Some(token(id, act));
                }
            });
        }
        if PendingExits::of(engine).is_some() {
            PendingExits::change(engine, |exits| {
                exits.owed.retain(|token, _| !orphans.contains_key(token));
                exits.due.extend(orphans.into_values());
            });
        }
    }
    if PendingExits::of(engine).is_some_and(|exits| !exits.due.is_empty()) {
        engine.mark_dirty(&PERFORMER);
    }
}

/// Works through the exits that are due, one step at a time, since an effect may save or load.
pub(crate) fn run_exits(context: &LayerContext) {
    let next = |engine: &mut Engine| {
        let layer = PerformerLayer::of(engine);
        // An ending with no known behaviour waits, since its database may be loaded later.
        let is_known = |it: &Ending| {
            it.parts.iter().any(|part| layer.behaviours.contains_key(&part.behaviour.0))
        };
        let place = PendingExits::of(engine)?.due.iter().position(is_known)?;
        PendingExits::change(engine, |exits| {
            exits.due[..=place].rotate_right(1);
            exits.due[0].clone()
        })
    };
    while let Some(ending) = context.with(next) {
        take_step(context, ending);
    }
}

/// Replaces the first due ending with what is left of it.
fn note_progress(context: &LayerContext, ending: Ending) {
    let left = Some(ending).filter(|it| !it.parts.is_empty());
    context.with(|engine| {
        PendingExits::change(engine, |it| _ = it.due.splice(..it.due.len().min(1), left))
    });
}

fn take_step(context: &LayerContext, mut ending: Ending) {
    let layer = context.with(|engine| PerformerLayer::of(engine));
    let Some(mut part) = ending.parts.pop() else { return note_progress(context, ending) };
    let behaviour =
        layer.behaviours.get(&part.behaviour.0).filter(|it| !context.is_runaway(&it.rule));
    let Some(step) = behaviour.and_then(|it| it.steps.get(part.step.0 as usize)) else {
        return note_progress(context, ending);
    };
    let (id, object) = context.with(|engine| {
        (
            engine.stand_in(&ending.performer),
            part.object.as_ref().map(|it| Mark::Thing(engine.stand_in(it))),
        )
    });
    let subject = Subject { offer: ending.goal.0.clone(), object, distance: 0.0, urgency: 0.0 };
    let holds = |subject: Subject, concept, rule| {
        let query = subject.query(concept, InterruptPolicy::Aside);
        let circumstances = context.gather_facts(id, &query, false);
        context.with(|engine| engine.holds(&circumstances, &query, rule))
    };
    // A `find` step never applies, since the performer has no position to search from.
    let mut applies = step.kind != StepKind::Find
        && (part.has_begun
            || step.rule.as_ref().is_none_or(|rule| holds(subject.clone(), &STEP, rule)));
    if let Some(name) = step.callee().filter(|_| applies && !part.has_begun) {
        let as_offer = Subject { offer: name.clone(), ..subject.clone() };
        let callee = layer.behaviours.get(&name).filter(|_| ending.parts.len() < 2 * DEEPEST_CALL);
        if let Some(callee) = callee.filter(|it| holds(as_offer, &DECIDE, &it.rule)) {
            context.with(|engine| engine.count_run(id, &callee.rule));
            let inner = Part {
                behaviour: Exact(name),
                step: Exact(0),
                is_last_step: false,
                ..part.clone()
            };
            ending.parts.extend([Part { has_begun: true, ..part }, inner]);
            return note_progress(context, ending);
        }
        applies = false;
    }
    let can_pay = !applies
        || step.rule.as_ref().is_none_or(|it| stepping::can_pay(context, id, it, &subject));
    part.object.take_if(|_| step.kind == StepKind::Find);
    if can_pay && !part.is_last_step {
        ending.parts.push(Part { step: Exact(part.step.0 + 1), has_begun: false, ..part });
    }
    note_progress(context, ending);
    if applies && can_pay {
        stepping::run_effects(context, id, step, &subject);
    }
}
