//! Writes an act to its actor's section at every change, and resumes the act from there.

use std::sync::Arc;

use grs_core::database::NameKind;
use grs_core::database::performer::Behaviour;
use grs_core::layer::{ActorRef, Exact};
use grs_core::{ActorId, Engine, Name, Position, Space, Time};

use crate::act::{Act, Frame, Goal, Target};
use crate::deciding::GoalSource;
use crate::layer::PerformerLayer;
use crate::pairs::Invitation;
use crate::pending_exits::is_remembered;
use crate::performer::{Shock, Urge};
use crate::performers::ActingPerformer;
use crate::state::{SavedAct, SavedFrame, SavedInvitation, SavedMark, SavedShock, State};
use crate::talking::TIME_TO_RESUME;
use crate::{DEEPEST_CALL, Mark, Outcome};

fn save_mark(engine: &Engine, mark: Mark) -> SavedMark {
    match mark {
        Mark::Thing(thing) => engine
            .identity(thing)
            .filter(|id| engine.holder_of(id) == Some(thing))
            .map_or(SavedMark::Lost, |id| SavedMark::Id(Exact(id.clone()))),
        Mark::Point(Position { space: Space::Flat, point: [x, y, _] }) => {
            SavedMark::Flat([x, y].map(Exact))
        }
        Mark::Point(Position { space: Space::Solid, point }) => SavedMark::Solid(point.map(Exact)),
        Mark::Other(_) => SavedMark::Lost,
    }
}

fn save_frame(engine: &Engine, frame: &Frame) -> SavedFrame {
    let gone = || frame.target.gone.as_ref()?.id.clone().map(SavedMark::Id);
    let words = frame.current().map(|step| Exact(Name::new(&step.to_string())));
    SavedFrame {
        behaviour: Exact(frame.behaviour.name.clone()),
        object: frame.target.mark.map(|it| save_mark(engine, it)).or_else(gone),
        takes_slot: frame.target.takes_slot,
        step: frame.step.map(|index| Exact(index as u32)).zip(words),
        is_done: frame.is_done,
        exit: frame.current().and_then(|step| step.exit.clone()).map(Exact),
        is_invited: false,
    }
}

/// Converts a time from the actor's own to the game clock.
fn on_game_clock(engine: &Engine, id: ActorId, time: Time) -> Exact<Time> {
    Exact((engine.clock() + (time - engine.time_of(id))).max(Time::ZERO))
}

fn save_shock(
    engine: &Engine,
    id: ActorId,
    Shock { offer, source, urge, .. }: &Shock,
) -> Option<SavedShock> {
    Some(SavedShock {
        offer: Exact(offer.clone()?),
        source: source.map(|it| save_mark(engine, it)),
        urgency: Exact(urge.urgency),
        lasts: Exact(urge.end - urge.start),
        ends: on_game_clock(engine, id, urge.end),
    })
}

fn save_act(engine: &Engine, id: ActorId, act: &Act) -> Box<SavedAct> {
    let wait =
        act.running.as_ref().filter(|it| it.cue.duration.is_some()).and_then(|it| it.deadline);
    let goal = |goal: &Goal| SavedFrame {
        is_invited: goal.is_invited,
        ..save_frame(engine, &Frame::new(goal.behaviour.clone(), goal.target.clone()))
    };
    let frames = |frames: &Vec<Frame>| frames.iter().map(|it| save_frame(engine, it)).collect();
    Box::new(SavedAct {
        goal: goal(&act.goal),
        frames: frames(&act.frames),
        outcome: act.outcome,
        exits: act.exits.as_ref().map(frames),
        next: act.next.as_ref().map(goal),
        poses: act.poses.iter().cloned().map(Exact).collect(),
        wait_ends: wait.map(|end| on_game_clock(engine, id, end)).or(act.wait_ends.map(Exact)),
        is_in_talk: act.is_in_talk,
        invitation: act.invitation.map(|Invitation { partner, outcome }| SavedInvitation {
            partner: partner.map_or(SavedMark::Lost, |it| save_mark(engine, Mark::Thing(it))),
            outcome,
        }),
    })
}

impl ActingPerformer<'_> {
    pub fn write_section(&mut self) {
        let act = self.performer.act.as_ref().map(|act| save_act(self.engine, self.id, act));
        self.write(act.or_else(|| self.performer.loaded.clone()), self.performer.section);
    }

    fn write(&mut self, act: Option<Box<SavedAct>>, author: u64) {
        let is_as_loaded = self.performer.loaded.is_some();
        let own =
            self.performer.shocks.iter().filter_map(|it| save_shock(self.engine, self.id, it));
        let shocks = own.chain(self.performer.loaded_shocks.iter().cloned()).collect();
        let acts = if is_remembered(self.engine, self.id) { (act, None) } else { (None, act) };
        State::change(self.engine, self.id, |it| {
            (it.act, it.unsaved_act) = acts;
            (it.shocks, it.author, it.is_as_loaded) = (shocks, author, is_as_loaded);
        });
    }

    /// Brings the performer into line with its section and the sheets, which may have been
    /// replaced.
    pub fn refresh(&mut self) {
        let (layer, state) = (PerformerLayer::of(self.engine), State::of(self.engine, self.id));
        let (act, author) =
            state.map_or((None, 0), |it| (it.present_act().cloned().map(Box::new), it.author));
        let shocks = state.filter(|_| author == 0).map(|it| it.shocks.clone()).unwrap_or_default();
        let is_loaded = author == 0
            || (state.is_some_and(|it| it.is_as_loaded) && self.engine.has_just_loaded());
        let is_outdated =
            |frame: &Frame| layer.behaviours.get(&frame.behaviour.name) != Some(&frame.behaviour);
        if author == 0 || author != self.performer.section {
            self.abandon_all();
            self.performer.section = self.next_serial();
            // An act that another actor wrote, in the last scene, is over and is not resumed.
            (self.performer.loaded, self.performer.loaded_shocks) =
                (act.filter(|_| is_loaded), shocks);
            self.write_section();
        } else if self.performer.act.as_ref().is_some_and(|act| act.all_frames().any(is_outdated)) {
            self.abandon_act();
            self.performer.loaded = act;
        } else if self.performer.act.is_some() {
            // The actor may have taken over an id, which changes where its act is saved.
            self.sync();
        } else if self.performer.loaded.is_some() {
            // A database that was loaded since may have renamed things in the saved act.
            self.performer.loaded = act;
        }
        self.wake_with_clock();
    }

    /// Ends the act by way of its exits as the actor leaves. If the game is changing scene as it
    /// loads, the loaded act is kept for the next scene.
    pub fn leave(&mut self) {
        let is_unbegun = self.performer.act.is_none();
        let loaded =
            self.performer.loaded.take().filter(|_| is_unbegun || self.engine.has_just_loaded());
        if loaded.is_none() {
            self.queue_exits();
        }
        let shocks = std::mem::take(&mut self.performer.loaded_shocks);
        self.abandon_all();
        self.performer.loaded_shocks = shocks;
        self.write(loaded, 0);
    }

    /// Resumes a loaded act. If its object is gone, the act ends by way of its exits.
    pub fn resume(&mut self) {
        let layer = PerformerLayer::of(self.engine);
        self.restore_shocks(&layer);
        let Some(saved) = self.performer.loaded.clone().filter(|_| self.performer.act.is_none())
        else {
            return;
        };
        let frames =
            || saved.frames.iter().chain(saved.exits.iter().flatten()).chain([&saved.goal]);
        let mut names = frames().flat_map(|it| it.exit.iter().chain([&it.behaviour]));
        // An act with no known behaviour waits, since its database may be loaded later.
        if !names.any(|name| layer.behaviours.contains_key(&name.0)) {
            return;
        }
        for frame in frames().chain(&saved.next).filter(|it| it.takes_slot) {
            if let Some(Mark::Thing(object)) =
                frame.object.as_ref().and_then(|it| self.restore_mark(it))
            {
                self.objects.make_room(object, self.id);
            }
        }
        let serial = self.next_serial();
        match self
            .restore(&layer, serial, &saved)
            .or_else(|| self.restore_exits(&layer, serial, &saved))
        {
            Some(act) => self.begin(act),
            None => self.performer.loaded = None,
        }
        self.sync();
    }

    fn restore_shocks(&mut self, layer: &PerformerLayer) {
        for saved in &mut self.performer.loaded_shocks {
            self.engine.renames().update(NameKind::Behaviour, &mut saved.offer);
        }
        let is_known = |it: &mut SavedShock| layer.behaviours.contains_key(&it.offer.0);
        for saved in Vec::from_iter(self.performer.loaded_shocks.extract_if(.., is_known)) {
            let end = self.now() + (saved.ends.0 - self.engine.clock());
            let urge = Urge { urgency: saved.urgency.0, start: end - saved.lasts.0, end };
            let source = saved.source.and_then(|it| self.restore_mark(&it));
            let shock = Shock {
                offer: Some(saved.offer.0),
                source,
                urge,
                is_new: true,
                is_directed: false,
            };
            self.performer.shocks.extend((!saved.lasts.0.is_zero()).then_some(shock));
        }
    }

    /// Rebuilds a saved act. Returns `None` if the sheets no longer have its behaviours or steps.
    fn restore(&self, layer: &PerformerLayer, serial: u64, saved: &SavedAct) -> Option<Act> {
        let frames = |saved: &[SavedFrame]| {
            saved
                .iter()
                .take(DEEPEST_CALL)
                .map(|it| self.restore_frame(layer, it))
                .collect::<Option<Vec<_>>>()
        };
        let goal = |saved: &SavedFrame| {
            let Frame { behaviour, target, .. } = self.restore_frame(layer, saved)?;
            Some(Goal {
                is_invited: saved.is_invited,
                ..Goal::new(behaviour, target, GoalSource::Save)
            })
        };
        let is_lost = |saved: &SavedFrame| {
            saved.object.is_some() && self.restore_target(saved).mark.is_none()
        };
        let has_lost = [&saved.goal].into_iter().chain(&saved.frames).any(is_lost);
        Some(Act {
            frames: frames(&saved.frames)?,
            outcome: saved.outcome.or(has_lost.then_some(Outcome::Stopped)),
            exits: saved.exits.as_deref().map(|exits| frames(exits).unwrap_or_default()),
            next: saved.next.as_ref().filter(|it| !is_lost(it)).and_then(goal),
            poses: saved.poses.iter().map(|it| it.0.clone()).collect(),
            wait_ends: saved.wait_ends.map(|end| end.0),
            is_in_talk: saved.is_in_talk,
            expects_talk: saved.is_in_talk.then(|| self.now() + TIME_TO_RESUME),
            invitation: saved.invitation.as_ref().map(|it| Invitation {
                partner: self.restore_mark(&it.partner).and_then(Mark::thing),
                outcome: it.outcome,
            }),
            ..Act::new(serial, goal(&saved.goal)?)
        })
    }

    /// Rebuilds only the exits of a saved act whose step or behaviour a patch has removed. Returns
    /// `None` if it has no exits to take.
    fn restore_exits(&self, layer: &PerformerLayer, serial: u64, saved: &SavedAct) -> Option<Act> {
        let start = |name: &Exact<Name>, frame| {
            Some(Frame::new(layer.behaviours.get(&name.0)?.clone(), self.restore_target(frame)))
        };
        let exits: Vec<_> = match &saved.exits {
            Some(exits) => exits.iter().filter_map(|it| start(&it.behaviour, it)).collect(),
            None => saved.frames.iter().filter_map(|it| start(it.exit.as_ref()?, it)).collect(),
        };
        let name = saved.goal.behaviour.0.clone();
        let behaviour = Arc::new(Behaviour { rule: name.clone(), name, steps: Vec::new() });
        let goal = Goal::new(behaviour, self.restore_target(&saved.goal), GoalSource::Save);
        let exits = Some(exits).filter(|exits| !exits.is_empty())?;
        Some(Act {
            frames: Vec::new(),
            outcome: Some(Outcome::Stopped),
            exits: Some(exits),
            ..Act::new(serial, goal)
        })
    }

    fn restore_frame(&self, layer: &PerformerLayer, saved: &SavedFrame) -> Option<Frame> {
        let behaviour = layer.behaviours.get(&saved.behaviour.0)?.clone();
        let mut frame = Frame::new(behaviour, self.restore_target(saved));
        if let Some((Exact(index), Exact(words))) = &saved.step {
            let steps = frame.behaviour.steps.iter().enumerate();
            let alike = steps.filter(|(_, step)| Name::new(&step.to_string()) == *words);
            frame.begin(
                alike
                    .map(|(place, _)| place)
                    .min_by_key(|place| place.abs_diff(*index as usize))?,
            );
            frame.is_done = saved.is_done;
        }
        Some(frame)
    }

    fn restore_mark(&self, saved: &SavedMark) -> Option<Mark> {
        Some(match saved {
            SavedMark::Id(id) => Mark::Thing(
                self.engine
                    .holder_of(&id.0)
                    .filter(|&it| self.objects.is_there(self.engine, it))?,
            ),
            SavedMark::Flat([x, y]) => {
                Mark::Point(Position { space: Space::Flat, point: [x.0, y.0, 0.0] })
            }
            SavedMark::Solid(point) => {
                Mark::Point(Position { space: Space::Solid, point: point.map(|it| it.0) })
            }
            SavedMark::Lost => return None,
        })
    }

    fn restore_target(&self, saved: &SavedFrame) -> Target {
        let has_room =
            |thing| self.objects.get(self.engine, thing).is_some_and(|it| it.has_room_for(self.id));
        let mark = saved.object.as_ref().and_then(|it| self.restore_mark(it));
        match (
            mark.filter(|it| !saved.takes_slot || it.thing().is_none_or(has_room)),
            &saved.object,
        ) {
            (Some(mark), _) => Target::new(Some(mark), saved.takes_slot),
            (None, Some(SavedMark::Id(id))) => Target {
                gone: Some(ActorRef::new(Some(id.0.clone()), id.0.clone())),
                ..Target::default()
            },
            (None, _) => Target::default(),
        }
    }
}
