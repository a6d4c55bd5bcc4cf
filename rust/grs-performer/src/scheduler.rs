//! Runs the performers that have been woken, until each waits for the game or the clock.

use grs_core::database::performer::{Behaviour, StepKind};
use grs_core::layer::{InterruptPolicy, LayerContext, QueryOptions, Work};
use grs_core::{ActorId, Engine, Name, Problem};

use crate::act::Task;
use crate::layer::PerformerLayer;
use crate::performer::{Timers, due_in, due_with_jitter};
use crate::performers::{ActingPerformer, Performers};
use crate::stepping::StepRunner;
use crate::{PERFORMER, PerformerEvent, deciding, facts, gaze, names, pending_exits, stepping};

/// Work that needs the host, and so must run outside the engine's lock.
enum Job {
    Act(Task),
    Think,
    Idle(&'static Name),
    Glance,
}

pub(crate) fn update(context: &LayerContext) {
    pending_exits::run_exits(context);
    // A performer leaves the queue only once it is done, so that a panic cannot lose it.
    let first = |engine: &mut Engine| {
        engine.end_run();
        Performers::of(engine)?.queue.front().copied()
    };
    while let Some(id) = context.with(first) {
        work(context, id);
        context.with(|engine| {
            Performers::change(engine, |performers, _| performers.queue.pop_front())
        });
    }
}

/// Counts the start of a behaviour against the budget. Returns `None` if it is part of a loop, and
/// the performer has given up.
pub(crate) fn count_start(
    context: &LayerContext,
    id: ActorId,
    behaviour: &Behaviour,
) -> Option<()> {
    context.with(|engine| engine.count_run(id, &behaviour.rule));
    give_up_runaway(context, id, &behaviour.rule)
}

/// Returns `None` if the rule is part of a loop that the engine has dropped. The performer has then
/// abandoned its act and its shocks.
pub(crate) fn give_up_runaway(context: &LayerContext, id: ActorId, rule: &Name) -> Option<()> {
    if !context.is_runaway(rule) {
        return Some(());
    }
    context.with(|engine| {
        Performers::with(engine, id, |acting| {
            acting.abandon_all();
            acting.sync();
        })
    });
    None
}

fn work(context: &LayerContext, id: ActorId) {
    let next_job = |engine: &mut Engine| {
        engine.spend(Work::Update, 1);
        Performers::change(engine, |performers, engine| {
            performers.heed_partners(engine, id);
            performers.acting(engine, id)?.next_job()
        })
    };
    while let Some(job) = context.with(next_job) {
        let step = |index| StepRunner::of(context, id, index);
        match job {
            Job::Act(Task::Try(index)) => _ = step(index).map(|it| it.attempt()),
            Job::Act(Task::Restart(index)) => _ = step(index).map(|it| it.start()),
            Job::Act(Task::Complete(index)) => _ = step(index).map(|it| it.complete()),
            Job::Act(Task::CheckProgress) => _ = stepping::check_progress(context, id),
            Job::Act(task) => {
                _ = context
                    .with(|engine| Performers::with(engine, id, |it| it.run_ending_task(task)))
            }
            Job::Think => deciding::think(context, id),
            Job::Idle(concept) => {
                _ = context.ask(
                    id,
                    &facts::query(
                        concept,
                        QueryOptions { policy: InterruptPolicy::Aside, ..QueryOptions::default() },
                    ),
                )
            }
            Job::Glance => gaze::glance(context, id),
        }
    }
}

impl ActingPerformer<'_> {
    /// Returns the performer's next job. With none left, it sets the alarm for the next one.
    fn next_job(&mut self) -> Option<Job> {
        if self.engine.is_paused(self.id) {
            self.performer.is_queued = false;
            self.wake_with_clock();
            return None;
        }
        let job = self
            .engine
            .is_present(self.id)
            .then(|| self.act_job().or_else(|| self.timed_job()))
            .flatten();
        if job.is_none() {
            self.performer.is_queued = false;
            self.turn_gaze();
            let wait = self.performer.next_due(self.is_in_talk()).map(|due| due - self.now());
            self.engine.set_alarm(self.id, &PERFORMER, wait);
        }
        job
    }

    fn act_job(&mut self) -> Option<Job> {
        self.resume();
        if self.is_held_by_talk() {
            return self.task_in_talk().map(Job::Act);
        }
        let now = self.now();
        self.performer.act.as_mut()?.next_task(&PerformerLayer::of(self.engine), now).map(Job::Act)
    }

    fn timed_job(&mut self) -> Option<Job> {
        let (now, is_focused, is_in_talk) = (self.now(), self.focus().is_some(), self.is_in_talk());
        let (performer, engine) = (&mut *self.performer, &mut *self.engine);
        performer.shocks.retain(|shock| shock.urge.end > now);
        performer.shunned.retain(|&(_, until)| until > now);
        performer.look.take_if(|(_, end)| end.is_some_and(|end| end <= now));
        let has_to_think = performer.has_to_think(is_in_talk);
        let new_shocks = performer
            .shocks
            .iter_mut()
            .filter(|it| !it.must_wait(is_in_talk))
            .filter_map(|it| std::mem::take(&mut it.is_new).then_some(()))
            .count();
        let timers =
            performer.timers.get_or_insert_with(|| Timers::new(engine, now, &performer.settings));
        if has_to_think && (new_shocks > 0 || timers.think <= now) {
            timers.think = due_in(now, performer.settings.think_interval.seconds());
            return Some(Job::Think);
        }
        let is_idling = performer.act.as_ref().is_none_or(|act| act.is_idling());
        for ((due, interval), concept) in
            timers.idles.iter_mut().zip(performer.settings.idle_intervals).zip(names::idles())
        {
            if due.is_some_and(|due| due <= now) {
                *due = due_with_jitter(engine, now, interval);
                if (is_idling || *concept == *names::IDLE_FACE)
                    && engine.catalog().mentions(concept)
                {
                    return Some(Job::Idle(concept));
                }
            }
        }
        timers.glance.filter(|&due| due <= now)?;
        (timers.glance, performer.glance) =
            (due_with_jitter(engine, now, performer.settings.glance_interval), None);
        (!is_focused).then_some(Job::Glance)
    }

    fn run_ending_task(&mut self, task: Task) {
        match task {
            Task::Cancel(cue) => self.tell(PerformerEvent::Cancelled(cue)),
            Task::TimeOut(cue) => {
                let advice = match cue.kind {
                    StepKind::Move => "The actor is not moving. Add a GrsDriver, or move it and",
                    _ => "Add a GrsDriver, or",
                };
                self.engine.report(Problem::OfLayer(format!(
                    "a step of the behaviour `{}` has timed out: `{}`. {advice} call finish() with the step's token.",
                    cue.behaviour,
                    format!("{} {}", cue.kind.as_str(), cue.text).trim_end(),
                )));
                self.tell(PerformerEvent::Cancelled(cue));
            }
            _ => self.end_act(),
        }
        self.sync();
    }
}
