//! Sees to the performers that have been woken, until each waits for the game or the clock.

use grs_core::database::performer::Behaviour;
use grs_core::layer::{Manner, Occasion, Scene, Work};
use grs_core::{ActorId, Engine, Name, Problem};

use crate::act::Task;
use crate::layer::Sheets;
use crate::performer::{Timers, due_in, roughly};
use crate::stepping::StepInHand;
use crate::troupe::{Acting, Troupe};
use crate::{PERFORMER, PerformerNews, deciding, facts, gaze, leaving, names};

/// What needs the host.
enum Job {
    Act(Task),
    Think,
    Idle(&'static Name),
    Glance,
}

pub(crate) fn catch_up(scene: &Scene) {
    leaving::run_exits(scene);
    // A performer leaves the queue only once it is done, so that a panic cannot lose it.
    let first = |engine: &mut Engine| {
        engine.end_run();
        Troupe::of(engine)?.queue.front().copied()
    };
    while let Some(id) = scene.with(first) {
        work(scene, id);
        scene.with(|engine| Troupe::change(engine, |troupe, _| troupe.queue.pop_front()));
    }
}

/// Counts the start of a behaviour against the budget. `None` if the performer has given up instead.
pub(crate) fn count_start(scene: &Scene, id: ActorId, behaviour: &Behaviour) -> Option<()> {
    scene.with(|engine| engine.count_run(id, &behaviour.rule));
    give_up_runaway(scene, id, &behaviour.rule)
}

/// `None` if the rule is part of a dropped loop. The performer has then dropped all it had in mind.
pub(crate) fn give_up_runaway(scene: &Scene, id: ActorId, rule: &Name) -> Option<()> {
    if !scene.is_runaway(rule) {
        return Some(());
    }
    scene.with(|engine| {
        Troupe::with(engine, id, |acting| {
            acting.abandon_all();
            acting.settle();
        })
    });
    None
}

fn work(scene: &Scene, id: ActorId) {
    let next_job = |engine: &mut Engine| {
        engine.spend(Work::Update, 1);
        Troupe::with(engine, id, |acting| acting.next_job())?
    };
    while let Some(job) = scene.with(next_job) {
        let step = |index| StepInHand::of(scene, id, index);
        match job {
            Job::Act(Task::Try(index)) => _ = step(index).map(|it| it.attempt()),
            Job::Act(Task::Restart(index)) => _ = step(index).map(|it| it.start()),
            Job::Act(Task::Complete(index)) => _ = step(index).map(|it| it.complete()),
            Job::Act(task) => {
                _ = scene.with(|engine| Troupe::with(engine, id, |it| it.wind_up(task)))
            }
            Job::Think => deciding::think(scene, id),
            Job::Idle(concept) => {
                _ = scene.ask(
                    id,
                    &facts::query(
                        concept,
                        Occasion { manner: Manner::Aside, ..Occasion::default() },
                    ),
                )
            }
            Job::Glance => gaze::glance(scene, id),
        }
    }
}

impl Acting<'_> {
    /// With none left, it goes to sleep.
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
            let wait = self.performer.next_due().map(|due| due - self.now());
            self.engine.set_alarm(self.id, &PERFORMER, wait);
        }
        job
    }

    fn act_job(&mut self) -> Option<Job> {
        self.resume();
        let now = self.now();
        self.performer.act.as_mut()?.next_task(&Sheets::of(self.engine), now).map(Job::Act)
    }

    fn timed_job(&mut self) -> Option<Job> {
        let (now, is_focused) = (self.now(), self.focus().is_some());
        let (performer, engine) = (&mut *self.performer, &mut *self.engine);
        performer.shocks.retain(|shock| shock.urge.end > now);
        performer.shunned.retain(|&(_, until)| until > now);
        performer.look.take_if(|(_, end)| end.is_some_and(|end| end <= now));
        let has_to_think = performer.has_to_think();
        let news = performer
            .shocks
            .iter_mut()
            .filter_map(|it| std::mem::take(&mut it.is_new).then_some(()))
            .count();
        let timers =
            performer.timers.get_or_insert_with(|| Timers::new(engine, now, &performer.settings));
        if has_to_think && (news > 0 || timers.think <= now) {
            timers.think = due_in(now, performer.settings.think_interval.seconds());
            return Some(Job::Think);
        }
        let is_at_ease = performer.act.as_ref().is_none_or(|act| act.is_at_ease());
        for ((due, interval), concept) in
            timers.idles.iter_mut().zip(performer.settings.idle_intervals).zip(names::idles())
        {
            if due.is_some_and(|due| due <= now) {
                *due = roughly(engine, now, interval);
                if (is_at_ease || *concept == *names::IDLE_FACE)
                    && engine.catalog().mentions(concept)
                {
                    return Some(Job::Idle(concept));
                }
            }
        }
        timers.glance.filter(|&due| due <= now)?;
        (timers.glance, performer.glance) =
            (roughly(engine, now, performer.settings.glance_interval), None);
        (!is_focused).then_some(Job::Glance)
    }

    fn wind_up(&mut self, task: Task) {
        match task {
            Task::Cancel(cue) => self.tell(PerformerNews::Cancelled(cue)),
            Task::TimeOut(cue) => {
                self.engine.report(Problem::OfLayer(format!(
                    "a step of the behaviour `{}` has timed out: `{}`. Add a GrsDriver, or call finish() with the step's token.",
                    cue.behaviour,
                    format!("{} {}", cue.kind.as_str(), cue.text).trim_end(),
                )));
                self.tell(PerformerNews::Cancelled(cue));
            }
            _ => self.end_act(),
        }
        self.settle();
    }
}
