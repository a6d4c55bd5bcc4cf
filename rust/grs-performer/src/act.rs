//! An act is a goal that is being carried out. It holds how far the goal has got, and how it ends.

use std::sync::Arc;

use grs_core::database::performer::{Behaviour, Step, StepKind};
use grs_core::layer::ActorRef;
use grs_core::{ActorId, Name, Position, Time};

use crate::deciding::GoalSource;
use crate::layer::PerformerLayer;
use crate::pairs::Invitation;
use crate::performer::Urge;
use crate::{Mark, Outcome, StepRequest};

const MOST_POSES: usize = 8;

/// The object or point that a behaviour is done with.
#[derive(Clone, Default)]
pub(crate) struct Target {
    pub mark: Option<Mark>,
    pub takes_slot: bool,
    /// The object, if it has left the scene. The exits still read and write its facts.
    pub gone: Option<ActorRef>,
}

#[derive(Clone)]
pub(crate) struct Goal {
    pub behaviour: Arc<Behaviour>,
    pub target: Target,
    /// The urgency of the shock that set the goal, if one did.
    pub urge: Option<Urge>,
    pub cause: GoalSource,
    /// Whether the goal's object has invited the performer to it, and is tied to it.
    pub is_invited: bool,
    /// The goal that an invited performer goes back to, and keeps its slot for.
    pub afterwards: Option<Box<Goal>>,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub behaviour: Arc<Behaviour>,
    pub target: Target,
    /// The index of the last step that has begun.
    pub step: Option<usize>,
    pub is_done: bool,
    /// The index of the step to try next.
    pub next: usize,
}

/// A step that the game has been given.
#[derive(Clone)]
pub(crate) struct Running {
    pub cue: Arc<StepRequest>,
    pub deadline: Option<Time>,
    pub has_succeeded: Option<bool>,
    /// Where the performer was when the deadline of a `move` was set.
    pub position: Option<Position>,
    /// Until when an `invite` waits for a busy partner. It looks again at each deadline.
    pub patience: Option<Time>,
}

#[derive(Clone)]
pub(crate) struct Act {
    /// The serial number tells this act from one that has replaced it.
    pub serial: u64,
    pub goal: Goal,
    /// The stack of called behaviours, innermost last.
    pub frames: Vec<Frame>,
    pub running: Option<Running>,
    /// The outcome is set once the act is to end early.
    pub outcome: Option<Outcome>,
    /// The exits still to run, with the next one last. It is `None` until the act begins to end.
    pub exits: Option<Vec<Frame>>,
    pub next: Option<Goal>,
    pub invitation: Option<Invitation>,
    /// Whether the performer was in a talk when the act last looked.
    pub is_in_talk: bool,
    /// Until when an act that was saved in a talk waits for that talk to go on.
    pub expects_talk: Option<Time>,
    /// The object that the failed step was done with.
    pub failed_object: Option<ActorId>,
    /// The animations played since the performer last moved, each once, oldest first.
    pub poses: Vec<Name>,
    /// When the `wait` that a save was made in ends, on the game clock.
    pub wait_ends: Option<Time>,
    /// Whether the act began after the save that has since been loaded. If so, its exits must not
    /// apply to the loaded game.
    pub is_unsaved: bool,
}

/// The next thing to do for an act. An index is that of a step in its innermost frame.
pub(crate) enum Task {
    /// Check this step's criteria, and start it.
    Try(usize),
    Restart(usize),
    /// Apply this step's effects.
    Complete(usize),
    Cancel(Arc<StepRequest>),
    TimeOut(Arc<StepRequest>),
    /// Give a `move` that has reached its deadline a new one, if the performer has got any further.
    CheckProgress,
    End,
}

impl Target {
    pub fn new(mark: Option<Mark>, takes_slot: bool) -> Self {
        Self { mark, takes_slot, gone: None }
    }

    pub fn claimed(&self) -> Option<ActorId> {
        self.mark?.thing().filter(|_| self.takes_slot)
    }
}

impl Goal {
    pub fn new(behaviour: Arc<Behaviour>, target: Target, cause: GoalSource) -> Self {
        Self { behaviour, target, urge: None, cause, is_invited: false, afterwards: None }
    }
}

impl Frame {
    pub fn new(behaviour: Arc<Behaviour>, target: Target) -> Self {
        Self { behaviour, target, step: None, is_done: false, next: 0 }
    }

    pub fn current(&self) -> Option<&Step> {
        self.behaviour.steps.get(self.step?)
    }

    pub fn begin(&mut self, index: usize) {
        (self.step, self.is_done, self.next) = (Some(index), false, index + 1);
    }
}

impl Act {
    pub fn new(serial: u64, mut goal: Goal) -> Self {
        let next = goal.afterwards.take().map(|it| *it);
        let frames = vec![Frame::new(goal.behaviour.clone(), goal.target.clone())];
        Self {
            serial,
            goal,
            frames,
            running: None,
            outcome: None,
            exits: None,
            next,
            invitation: None,
            is_in_talk: false,
            expects_talk: None,
            failed_object: None,
            poses: Vec::new(),
            wait_ends: None,
            is_unsaved: false,
        }
    }

    pub fn name(&self) -> &Name {
        &self.goal.behaviour.name
    }

    /// Notes a step that starts, and returns the poses that it starts from.
    pub fn pose_for(&mut self, kind: StepKind, text: &str) -> Vec<Name> {
        match kind {
            StepKind::Move => self.poses.clear(),
            StepKind::Hold if !text.is_empty() => self.poses.clear(),
            StepKind::Anim => self.poses.retain(|it| it.as_str() != text),
            _ => {}
        }
        self.poses.drain(..self.poses.len().saturating_sub(MOST_POSES));
        let earlier = self.poses.clone();
        self.poses.extend((kind == StepKind::Anim).then(|| Name::new(text)));
        earlier
    }

    pub fn is_ending(&self) -> bool {
        self.exits.is_some()
    }

    /// Whether the act is at a step flagged `idle`, or inside a call with that flag.
    pub fn is_idling(&self) -> bool {
        self.frames.iter().filter_map(Frame::current).any(|step| step.flags.is_idle)
    }

    pub fn all_frames(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().chain(self.exits.iter().flatten())
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let goals = [&self.goal].into_iter().chain(&self.next);
        goals.map(|goal| &goal.target).chain(self.all_frames().map(|frame| &frame.target))
    }

    pub fn stop(&mut self) {
        self.outcome.get_or_insert(Outcome::Stopped);
    }

    /// Stops the act if it uses `thing`, and drops a next goal that does. Returns whether either
    /// did.
    pub fn release(&mut self, thing: ActorId, gone: Option<&ActorRef>) -> bool {
        let is_it = |target: &Target| target.mark == Some(Mark::Thing(thing));
        self.next
            .iter_mut()
            .for_each(|next| _ = next.afterwards.take_if(|goal| is_it(&goal.target)));
        let was_next = self.next.take_if(|goal| is_it(&goal.target)).is_some();
        let frames = self.frames.iter_mut().chain(self.exits.iter_mut().flatten());
        let targets = frames.map(|frame| &mut frame.target).chain([&mut self.goal.target]);
        let lost = Target { gone: gone.cloned(), ..Target::default() };
        let was_used =
            targets.filter(|target| is_it(target)).map(|target| *target = lost.clone()).count() > 0;
        if was_used {
            self.stop();
        }
        was_used || was_next
    }

    /// Fails the present step, which begins the act's ending. If an exit fails, the next exit runs.
    pub fn fail(&mut self, layer: &PerformerLayer) {
        self.running = None;
        if self.is_ending() {
            return self.frames.clear();
        }
        self.outcome.get_or_insert(Outcome::Failed);
        self.failed_object = self.frames.last().and_then(|frame| frame.target.claimed());
        self.begin_ending(layer);
    }

    fn begin_ending(&mut self, layer: &PerformerLayer) {
        let exit = |frame: Frame| {
            let behaviour = layer.behaviours.get(frame.current()?.exit.as_ref()?)?;
            Some(Frame::new(behaviour.clone(), frame.target))
        };
        (self.exits, self.wait_ends, self.invitation) =
            (Some(self.frames.drain(..).filter_map(exit).collect()), None, None);
    }

    /// Returns the index of the outermost frame whose step must finish before a stop takes effect.
    pub fn atomic_frame(&self) -> Option<usize> {
        let is_holding = self.running.as_ref().is_some_and(|it| it.cue.kind == StepKind::Hold);
        let is_atomic =
            |frame: &Frame| !frame.is_done && frame.current().is_some_and(|it| it.flags.is_atomic);
        self.frames.iter().position(is_atomic).filter(|_| !is_holding)
    }

    fn must_stop(&self) -> bool {
        self.outcome.is_some() && !self.is_ending() && self.atomic_frame().is_none()
    }

    /// Returns the next task, or `None` while the act waits for the game or the clock.
    pub fn next_task(&mut self, layer: &PerformerLayer, now: Time) -> Option<Task> {
        loop {
            if let Some(Running { cue, deadline, has_succeeded, position, patience }) =
                &self.running
            {
                let (cue, is_due) = (cue.clone(), deadline.is_some_and(|it| it <= now));
                match has_succeeded.or((is_due && cue.duration.is_some()).then_some(true)) {
                    Some(true) => {
                        self.running = None;
                        return Some(Task::Complete(self.frames.last()?.step?));
                    }
                    Some(false) => self.fail(layer),
                    None if is_due && patience.is_some() => {
                        return Some(Task::Restart(self.frames.last()?.step?));
                    }
                    None if is_due && position.is_some() => return Some(Task::CheckProgress),
                    None if is_due => {
                        self.fail(layer);
                        return Some(Task::TimeOut(cue));
                    }
                    None if self.must_stop() => {
                        self.running = None;
                        self.begin_ending(layer);
                        return Some(Task::Cancel(cue));
                    }
                    None => return None,
                }
            }
            if self.must_stop() {
                self.begin_ending(layer);
            }
            let Some(frame) = self.frames.last() else {
                match self.exits.as_mut().and_then(Vec::pop) {
                    Some(exit) => self.frames.push(exit),
                    None => return Some(Task::End),
                }
                continue;
            };
            match frame.step.zip(frame.current()).filter(|_| !frame.is_done) {
                Some((index, step)) if step.kind == StepKind::Call => {
                    return Some(Task::Complete(index));
                }
                Some((index, _)) => return Some(Task::Restart(index)),
                None if frame.next < frame.behaviour.steps.len() => {
                    return Some(Task::Try(frame.next));
                }
                None => _ = self.frames.pop(),
            }
        }
    }
}
