//! Wraps the Performer layer's calls to take names, and carries out steps as a game would.

use grs_core::database::performer::StepKind;
use grs_core::{ActorId, ActorProfile, Name, Time};
use grs_performer::{Mark, Offering, PerformerEvent, Settings};

use crate::{Actor, TestHost};

const TICK: f64 = 0.1;

#[derive(Default)]
pub(crate) struct StepLog {
    /// Each step under way, with its actor and when it is done.
    under_way: Vec<(ActorId, u64, Time)>,
    acts: Vec<String>,
    gazes: Vec<String>,
}

fn seconds(seconds: f64) -> Time {
    Time::from_seconds(seconds).expect("it is a time")
}

impl TestHost {
    /// Adds a performer that neither idles nor glances.
    pub fn performer(&self, name: &str, is_autonomous: bool) -> Actor<'_> {
        let (idle_intervals, glance_interval) = ([Time::ZERO; 3], Time::ZERO);
        let settings =
            Settings { is_autonomous, idle_intervals, glance_interval, ..Settings::default() };
        self.actor_with(ActorProfile::named(name)).at(0.0).performing(settings)
    }

    /// Adds an object with one slot.
    pub fn object(&self, name: &str, offers: &str, x: f64) -> Actor<'_> {
        self.actor_with(ActorProfile::object(name)).at(x).offering(offers, 1)
    }

    /// Plays for `time` seconds. A step takes the seconds in its `x_takes` cell, or else one
    /// second.
    pub fn play(&self, time: f64) {
        for _ in 0..(time / TICK).round() as u32 {
            self.advance(TICK);
            let now = self.runtime.with(|engine| engine.clock());
            let due = Vec::from_iter(
                self.step_log.borrow_mut().under_way.extract_if(.., |it| it.2 <= now),
            );
            for (id, token, _) in due {
                self.engine(|engine| grs_performer::finish(engine, id, token, true));
            }
        }
    }

    /// Returns the goals and steps since the last call, as `TIME WHO: WHAT`.
    pub fn acts(&self) -> Vec<String> {
        std::mem::take(&mut self.step_log.borrow_mut().acts)
    }

    pub fn gazes(&self) -> Vec<String> {
        std::mem::take(&mut self.step_log.borrow_mut().gazes)
    }

    fn name_of(&self, mark: Mark) -> String {
        mark.thing().map_or("a point".into(), |id| self.names.borrow()[id.0 as usize - 1].clone())
    }

    pub(crate) fn follow(&self, id: ActorId, now: Time, event: &PerformerEvent) {
        let (who, mut step_log) = (self.name_of(Mark::Thing(id)), self.step_log.borrow_mut());
        let what = match event {
            PerformerEvent::Goal(None) => return,
            PerformerEvent::Goal(Some((goal, None))) => format!("goal {goal}"),
            PerformerEvent::Goal(Some((goal, Some(it)))) => {
                format!("goal {goal} at {}", self.name_of(*it))
            }
            PerformerEvent::Started(cue) => {
                let takes = cue.extra.iter().find_map(|(_, cell)| cell.parse().ok()).unwrap_or(1.0);
                if !matches!(cue.kind, StepKind::Hold | StepKind::Wait | StepKind::Invite) {
                    step_log.under_way.push((id, cue.token, now + seconds(takes)));
                }
                format!("{} {}", cue.kind.as_str(), cue.text)
            }
            PerformerEvent::Cancelled(cue) => format!("cancel {} {}", cue.kind.as_str(), cue.text),
            PerformerEvent::Ended(behaviour, outcome) => {
                format!("{behaviour} {}", outcome.as_str())
            }
            PerformerEvent::Gaze(gaze) => {
                let at = gaze.map(|(it, why)| format!("{} ({})", self.name_of(it), why.as_str()));
                return step_log
                    .gazes
                    .push(format!("{now} {who}: {}", at.as_deref().unwrap_or("ahead")));
            }
        };
        step_log.acts.push(format!("{now} {who}: {}", what.trim_end()));
    }
}

impl Actor<'_> {
    pub fn performing(self, settings: Settings) -> Self {
        self.host.engine(|engine| grs_performer::join(engine, self.id, settings));
        self
    }

    pub fn offering(self, offers: &str, slots: usize) -> Self {
        self.host.engine(|engine| {
            let offers = offers.split_whitespace().map(Name::new).collect();
            let is_character = engine.is_present(self.id);
            grs_performer::offer(engine, self.id, Offering { offers, slots, is_character });
        });
        self
    }

    pub fn users(self) -> Vec<String> {
        let users = self.host.engine(|engine| grs_performer::users(engine, self.id));
        users.into_iter().map(|it| self.host.name_of(Mark::Thing(it))).collect()
    }

    pub fn try_goal(self, behaviour: &str, object: Option<Mark>) -> Result<bool, String> {
        let set = |context: &grs_core::layer::LayerContext| {
            grs_performer::set_goal(context, self.id, &behaviour.into(), object)
        };
        self.host.runtime.direct(self.host, set).expect("nothing nests")
    }

    #[track_caller]
    pub fn set_goal(self, behaviour: &str) {
        assert_eq!(self.try_goal(behaviour, None), Ok(true));
    }

    pub fn stop_acting(self) -> bool {
        self.host.engine(|engine| grs_performer::stop(engine, self.id))
    }

    pub fn shock(self, source: Actor, time: f64, offer: &str, urgency: f64) -> Result<(), String> {
        let (source, offer) =
            (Mark::Thing(source.id), Some(Name::new(offer)).filter(|it| !it.is_empty()));
        self.host.engine(|it| {
            grs_performer::shock(it, self.id, Some(source), seconds(time), offer, urgency)
        })
    }

    pub fn report(self) -> grs_performer::Report {
        self.host.engine(|engine| grs_performer::report(engine, self.id)).unwrap_or_default()
    }

    /// Returns what the performer is doing, as `GOAL at OBJECT: STEP` or `idle`.
    pub fn doing(self) -> String {
        let report = self.report();
        let Some((goal, object)) = report.goal else { return "idle".into() };
        let at = object.map(|it| format!(" at {}", self.host.name_of(it))).unwrap_or_default();
        format!("{goal}{at}: {}", report.steps.last().map_or("", |it| &it.1))
    }

    /// Returns each offer in reach, as `OFFER at OBJECT, DISTANCE away: WHY`.
    pub fn offers(self) -> Vec<String> {
        let offers = self
            .host
            .runtime
            .direct(self.host, |context| grs_performer::offers(context, self.id, 99));
        offers.into_iter().flatten().map(|(bid, why)| format!("{bid}: {why}")).collect()
    }
}
