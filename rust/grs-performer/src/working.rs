//! Sees to the performers that have been woken, until each waits for the game or the clock.

use grs_core::layer::{Manner, Occasion, Scene};
use grs_core::{ActorId, Name, Problem};

use crate::act::Task;
use crate::layer::Sheets;
use crate::performer::{Timers, due_in, roughly};
use crate::stepping::StepInHand;
use crate::troupe::{Acting, Troupe};
use crate::{PERFORMER, PerformerNews, deciding, facts, gaze, names};

/// For one performer, with no time passing.
const INSTANT_JOBS: usize = 1000;
/// Performers whose effects set each other off go on as the clock advances.
const WAKES_EACH: usize = 16;

/// What needs the host.
enum Job {
    Act(Task),
    Think,
    Idle(&'static Name),
    Glance,
}

pub(crate) fn catch_up(scene: &Scene) {
    let start = |troupe: &mut Troupe, _: &mut _| {
        (!std::mem::replace(&mut troupe.is_working, true))
            .then_some(troupe.performers.len() * WAKES_EACH)
    };
    let Some(most) = scene.with(|engine| Troupe::change(engine, start)) else { return };
    let next = || scene.with(|engine| Troupe::change(engine, |troupe, _| troupe.queue.pop_front()));
    std::iter::from_fn(next).take(most).for_each(|id| work(scene, id));
    scene.with(|engine| {
        Troupe::change(engine, |troupe, engine| {
            troupe.is_working = false;
            while let Some(id) = troupe.queue.pop_front() {
                troupe.acting(engine, id).iter_mut().for_each(Acting::put_off);
            }
        })
    });
}

fn work(scene: &Scene, id: ActorId) {
    for _ in 0..INSTANT_JOBS {
        let Some(job) =
            scene.with(|engine| Troupe::with(engine, id, |acting| acting.next_job())).flatten()
        else {
            return;
        };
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
    scene.with(|engine| Troupe::with(engine, id, |acting| acting.give_up()));
}

impl Acting<'_> {
    /// With none left, it goes to sleep.
    fn next_job(&mut self) -> Option<Job> {
        let job = self
            .engine
            .is_present(self.id)
            .then(|| self.act_job().or_else(|| self.timed_job()))
            .flatten();
        if job.is_none() {
            self.performer.is_queued = false;
            self.turn_gaze();
            let wait = self.performer.next_due().map(|due| due - self.engine.now());
            self.engine.set_alarm(self.id, &PERFORMER, wait);
        }
        job
    }

    fn act_job(&mut self) -> Option<Job> {
        self.resume();
        let act = self.performer.act.as_mut()?;
        act.next_task(&Sheets::of(self.engine), self.engine.now()).map(Job::Act)
    }

    fn timed_job(&mut self) -> Option<Job> {
        let (now, is_focused) = (self.engine.now(), self.focus().is_some());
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
            performer.timers.get_or_insert_with(|| Timers::new(engine, &performer.settings));
        if has_to_think && (news > 0 || timers.think <= now) {
            timers.think = due_in(engine, performer.settings.think_interval.seconds());
            return Some(Job::Think);
        }
        let is_at_ease = performer.act.as_ref().is_none_or(|act| act.is_at_ease());
        for ((due, interval), concept) in
            timers.idles.iter_mut().zip(performer.settings.idle_intervals).zip(names::idles())
        {
            if due.is_some_and(|due| due <= now) {
                *due = roughly(engine, interval);
                if (is_at_ease || *concept == *names::IDLE_FACE)
                    && engine.catalog().mentions(concept)
                {
                    return Some(Job::Idle(concept));
                }
            }
        }
        timers.glance.filter(|&due| due <= now)?;
        (timers.glance, performer.glance) =
            (roughly(engine, performer.settings.glance_interval), None);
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

    fn put_off(&mut self) {
        self.performer.is_queued = false;
        self.wake_soon();
    }

    fn give_up(&mut self) {
        if let Some(act) = &self.performer.act {
            let name = act.name();
            let problem = format!(
                "the behaviour `{name}` was dropped, since it went on and on with no time passing."
            );
            self.engine.report(Problem::OfLayer(problem));
        }
        self.abandon_all();
        self.settle();
        self.put_off();
    }
}
