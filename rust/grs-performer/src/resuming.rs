//! Writes an act to its actor's section at every change, and takes it up again from there.

use grs_core::layer::Exact;
use grs_core::{Engine, Name, Position, Space};

use crate::act::{Act, Frame, Goal, Prop};
use crate::deciding::Cause;
use crate::layer::Sheets;
use crate::state::{SavedAct, SavedFrame, SavedMark, State};
use crate::troupe::Acting;
use crate::{DEEPEST_CALL, Mark, Outcome};

fn save_frame(engine: &Engine, frame: &Frame) -> SavedFrame {
    let mark = |mark| match mark {
        Mark::Thing(thing) => engine
            .identity(thing)
            .filter(|id| engine.holder_of(id) == Some(thing))
            .map_or(SavedMark::Lost, |id| SavedMark::Id(Exact(id.clone()))),
        Mark::Point(Position { space: Space::Flat, point: [x, y, _] }) => {
            SavedMark::Flat([x, y].map(Exact))
        }
        Mark::Point(Position { space: Space::Solid, point }) => SavedMark::Solid(point.map(Exact)),
        Mark::Other(_) => SavedMark::Lost,
    };
    let words = frame.current().map(|step| Exact(Name::new(&step.to_string())));
    SavedFrame {
        behaviour: Exact(frame.behaviour.name.clone()),
        object: frame.prop.mark.map(mark),
        takes_slot: frame.prop.takes_slot,
        step: frame.step.map(|index| Exact(index as u32)).zip(words),
        is_done: frame.is_done,
    }
}

fn save_act(engine: &Engine, act: &Act) -> Box<SavedAct> {
    let goal = |goal: &Goal| save_frame(engine, &Frame::new(goal.behaviour.clone(), goal.prop));
    let frames = |frames: &Vec<Frame>| frames.iter().map(|it| save_frame(engine, it)).collect();
    Box::new(SavedAct {
        goal: goal(&act.goal),
        frames: frames(&act.frames),
        outcome: act.outcome,
        exits: act.exits.as_ref().map(frames),
        next: act.next.as_ref().map(goal),
        poses: act.poses.iter().cloned().map(Exact).collect(),
    })
}

impl Acting<'_> {
    pub fn write_section(&mut self) {
        let act = self.performer.act.as_ref().map(|act| save_act(self.engine, act));
        self.write(act.or_else(|| self.performer.loaded.clone()), self.performer.section);
    }

    fn write(&mut self, act: Option<Box<SavedAct>>, author: u64) {
        let is_as_loaded = self.performer.loaded.is_some();
        State::change(self.engine, self.id, |it| {
            (it.act, it.author, it.is_as_loaded) = (act, author, is_as_loaded)
        });
    }

    /// Its section or the sheets may have been replaced.
    pub fn refresh(&mut self) {
        let (sheets, state) = (Sheets::of(self.engine), State::of(self.engine, self.id));
        let (act, author) = state.map_or((None, 0), |it| (it.act.clone(), it.author));
        let is_loaded = author == 0
            || (state.is_some_and(|it| it.is_as_loaded) && self.engine.has_just_loaded());
        let is_outdated =
            |frame: &Frame| sheets.behaviours.get(&frame.behaviour.name) != Some(&frame.behaviour);
        if author == 0 || author != self.performer.section {
            self.abandon_all();
            self.performer.section = self.next_serial();
            // Another actor's act, from the last scene, is over.
            self.performer.loaded = act.filter(|_| is_loaded);
            self.write_section();
        } else if self.performer.act.as_ref().is_some_and(|act| act.all_frames().any(is_outdated)) {
            self.abandon_act();
            self.performer.loaded = act;
        }
        self.wake_with_clock();
    }

    /// Its act ends here, unless the game is changing scene with a load.
    pub fn leave(&mut self) {
        let is_unbegun = self.performer.act.is_none();
        let loaded =
            self.performer.loaded.take().filter(|_| is_unbegun || self.engine.has_just_loaded());
        self.abandon_all();
        self.write(loaded, 0);
    }

    /// Takes up a loaded act. If its object is gone or full, it ends by way of its exits.
    pub fn resume(&mut self) {
        let Some(saved) = self.performer.loaded.clone().filter(|_| self.performer.act.is_none())
        else {
            return;
        };
        let serial = self.next_serial();
        match self.restore(serial, &saved) {
            Some(act) => self.begin(act),
            None => self.performer.loaded = None,
        }
        self.settle();
    }

    /// `None` if the sheets no longer have what it was doing.
    fn restore(&self, serial: u64, saved: &SavedAct) -> Option<Act> {
        let sheets = Sheets::of(self.engine);
        let frames = |saved: &[SavedFrame]| {
            saved
                .iter()
                .take(DEEPEST_CALL)
                .map(|it| self.restore_frame(&sheets, it))
                .collect::<Option<Vec<_>>>()
        };
        let goal = |saved: &SavedFrame| {
            let Frame { behaviour, prop, .. } = self.restore_frame(&sheets, saved)?;
            Some(Goal { behaviour, prop, urge: None, cause: Cause::Save })
        };
        let is_lost =
            |saved: &SavedFrame| saved.object.is_some() && self.restore_prop(saved).is_none();
        let has_lost = [&saved.goal].into_iter().chain(&saved.frames).any(is_lost);
        Some(Act {
            frames: frames(&saved.frames)?,
            outcome: saved.outcome.or(has_lost.then_some(Outcome::Stopped)),
            exits: saved.exits.as_deref().map(|exits| frames(exits).unwrap_or_default()),
            next: saved.next.as_ref().filter(|it| !is_lost(it)).and_then(goal),
            poses: saved.poses.iter().map(|it| it.0.clone()).collect(),
            ..Act::new(serial, goal(&saved.goal)?)
        })
    }

    fn restore_frame(&self, sheets: &Sheets, saved: &SavedFrame) -> Option<Frame> {
        let behaviour = sheets.behaviours.get(&saved.behaviour.0)?.clone();
        let mut frame = Frame::new(behaviour, self.restore_prop(saved).unwrap_or_default());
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

    fn restore_prop(&self, saved: &SavedFrame) -> Option<Prop> {
        let mark = match saved.object.as_ref()? {
            SavedMark::Id(id) => {
                let thing = self
                    .engine
                    .holder_of(&id.0)
                    .filter(|&it| self.objects.is_there(self.engine, it))?;
                let has_room = || {
                    self.objects.get(self.engine, thing).is_some_and(|it| it.has_room_for(self.id))
                };
                (!saved.takes_slot || has_room()).then_some(Mark::Thing(thing))?
            }
            SavedMark::Flat([x, y]) => {
                Mark::Point(Position { space: Space::Flat, point: [x.0, y.0, 0.0] })
            }
            SavedMark::Solid(point) => {
                Mark::Point(Position { space: Space::Solid, point: point.map(|it| it.0) })
            }
            SavedMark::Lost => return None,
        };
        Some(Prop { mark: Some(mark), takes_slot: saved.takes_slot })
    }
}
