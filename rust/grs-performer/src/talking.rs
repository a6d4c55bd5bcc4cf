//! What a performer does during a talk: its act stands still, and goes on once the talk is over.

use grs_core::Time;
use grs_core::database::performer::StepKind;

use crate::act::Task;
use crate::performers::ActingPerformer;

/// A loaded talk goes on only at the end of a frame, and its npc must not get up before that.
pub(crate) const TIME_TO_RESUME: Time = Time::from_millis(500);

impl ActingPerformer<'_> {
    pub fn is_in_talk(&self) -> bool {
        self.engine.is_in_talk(self.id)
    }

    /// Whether a command that is given now comes from the performer's own talk.
    pub fn is_directed_now(&self) -> bool {
        self.is_in_talk() && self.engine.is_run_by_talk()
    }

    /// Whether the act must stand still. What one talk has directed, the next one holds up.
    pub fn is_held_by_talk(&mut self) -> bool {
        let (mut is_in_talk, now) = (self.is_in_talk(), self.now());
        if let Some(act) = &mut self.performer.act {
            act.expects_talk.take_if(|until| is_in_talk || *until <= now);
            is_in_talk |= act.expects_talk.is_some();
            if std::mem::replace(&mut act.is_in_talk, is_in_talk) != is_in_talk {
                self.write_section();
            }
        }
        if !is_in_talk {
            self.performer.is_directed = false;
            self.performer.shocks.iter_mut().for_each(|shock| shock.is_directed = false);
        }
        is_in_talk && !self.performer.is_directed
    }

    /// Halts a walk, which starts again afterwards. Any other step stays the present one even once it
    /// is over, so that the body keeps its pose, and a load can restore that.
    pub fn task_in_talk(&mut self) -> Option<Task> {
        let act = self.performer.act.as_mut()?;
        if act.running.is_some() {
            let walk = act
                .running
                .take_if(|it| it.cue.kind == StepKind::Move && it.has_succeeded.is_none());
            return walk.map(|it| Task::Cancel(it.cue));
        }
        let frame = act.frames.last().filter(|frame| !frame.is_done)?;
        let is_pose =
            matches!(frame.current()?.kind, StepKind::Anim | StepKind::Wait | StepKind::Hold);
        frame.step.filter(|_| is_pose).map(Task::Restart)
    }
}
