//! The moments of play that any search has come to, and the steps between them.

mod running;
mod snapshots;
mod state;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use fixedbitset::FixedBitSet;
use grs_core::database::Database;
use grs_core::{Name, Time, Value};
use grs_studio::playthrough::{Action, Playthrough};
pub use running::{Log, new_game};
use rustc_hash::{FxHashMap, FxHashSet};
use snapshots::Snapshots;
pub use state::{Moment, State, Values};

use crate::cone::NeedsCache;
use crate::model::{Model, RowId, VariableId};
use crate::{Limit, Limits, Progress};

pub type MomentId = usize;
pub type TransitionId = usize;

/// The most outcomes of chance that are tried for one step.
const MOST_OUTCOMES: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Row(RowId),
    Wait(Time),
    /// Counters get these values, as a loop that has been seen would give them in time.
    Assume(Vec<(VariableId, i64)>),
}

/// One outcome of one move.
pub struct Transition {
    pub from: MomentId,
    pub to: MomentId,
    pub made: Move,
    draws: Vec<usize>,
    /// The rows that ran, in order.
    pub rows: Vec<RowId>,
    /// The statuses of the quests that ended on the way.
    pub ended: Vec<VariableId>,
}

#[derive(Clone, Default)]
pub struct Outcomes {
    pub transitions: Vec<TransitionId>,
    /// Whether chance had more outcomes than were tried.
    pub is_partial: bool,
}

pub struct World<'a> {
    pub model: &'a Model,
    pub values: Values,
    pub moments: Vec<Rc<Moment>>,
    pub transitions: Vec<Transition>,
    /// The transition that first led to each moment. The start has none.
    origins: Vec<Option<TransitionId>>,
    ids: FxHashMap<Rc<Moment>, MomentId>,
    outcomes: FxHashMap<(MomentId, Move), Outcomes>,
    snapshots: Snapshots,
    start: Rc<Playthrough<Log>>,
    thresholds: Arc<FxHashMap<Name, Vec<f64>>>,
    pub needs: RefCell<NeedsCache>,
    pub rows_reached: FixedBitSet,
    /// Each quest and stage that some play has come to.
    pub stages_reached: FxHashSet<(Name, Name)>,
    limits: Limits,
    progress: &'a Progress,
    began: Instant,
    bytes: usize,
}

impl<'a> World<'a> {
    pub const START: MomentId = 0;

    pub fn new(
        model: &'a Model,
        database: &Arc<Database>,
        limits: Limits,
        progress: &'a Progress,
    ) -> Result<Self, String> {
        // The other layers' facts count as the game's, since the game can change them at any time.
        let social = model.follows_feelings.then_some(&grs_social::SOCIAL);
        let start =
            new_game(database, &Vec::from_iter(social.into_iter().chain([&grs_story::STORY])))?;
        for action in model.opening.iter().chain(model.assumptions.iter().map(|it| &it.1)) {
            start.take(&action.clone().into())?;
        }
        let actors = start.with(|engine| engine.actors_in_scene().len());
        let mut world = Self {
            model,
            values: Values::default(),
            moments: Vec::new(),
            transitions: Vec::new(),
            origins: Vec::new(),
            ids: FxHashMap::default(),
            outcomes: FxHashMap::default(),
            snapshots: Snapshots::new(limits.memory / 4, actors, model.variables.all.len()),
            start: Rc::new(start),
            thresholds: Arc::new(model.thresholds.clone()),
            needs: RefCell::default(),
            rows_reached: FixedBitSet::with_capacity(model.rows.len()),
            stages_reached: FxHashSet::default(),
            limits,
            progress,
            began: Instant::now(),
            bytes: 0,
        };
        world.stages_reached.extend(world.start.host.observer.take().stages);
        world.forget();
        Ok(world)
    }

    /// Drops every moment but the start. What has been reached stays known.
    fn forget(&mut self) {
        (self.moments, self.transitions, self.origins, self.ids, self.outcomes, self.bytes) =
            Default::default();
        self.snapshots.clear();
        self.add(self.start.clone(), None);
    }

    /// Frees the moments if they crowd the next search, and returns whether it has.
    pub fn make_room(&mut self) -> bool {
        let is_crowded = self.bytes > self.limits.memory / 4;
        is_crowded.then(|| self.forget()).is_some()
    }

    /// Returns the limit that has been passed, if any. `more_bytes` is what the caller holds.
    pub fn limit_passed(&self, more_bytes: usize) -> Option<Limit> {
        let passed = [
            (Limit::Cancelled, self.progress.is_cancelled.load(Relaxed)),
            (Limit::States, self.progress.states.load(Relaxed) >= self.limits.states),
            (Limit::Time, self.began.elapsed() >= self.limits.time),
            (Limit::Memory, self.bytes + more_bytes > self.limits.memory / 4 * 3),
        ];
        passed.into_iter().find(|it| it.1).map(|it| it.0)
    }

    pub fn state(&self, moment: MomentId) -> State<'_> {
        State { model: self.model, values: &self.values, moment: &self.moments[moment] }
    }

    pub fn get(&self, moment: MomentId, variable: VariableId) -> Option<&Value> {
        self.state(moment).get(variable)
    }

    /// Returns the moments on the way to this one that are outside any talk, the latest first.
    pub fn moments_before(&self, moment: MomentId) -> impl Iterator<Item = MomentId> {
        let earlier = |&it: &MomentId| Some(self.transitions[self.origins[it]?].from);
        std::iter::successors(Some(moment), earlier).filter(|&it| self.moments[it].talk.is_none())
    }

    fn add(&mut self, play: Rc<Playthrough<Log>>, origin: Option<TransitionId>) -> MomentId {
        let moment = Moment::of(self.model, &mut self.values, &play);
        if let Some(&known) = self.ids.get(&moment) {
            return known;
        }
        self.bytes += moment.bytes();
        let (id, moment) = (self.moments.len(), Rc::new(moment));
        self.ids.insert(moment.clone(), id);
        self.moments.push(moment);
        self.origins.push(origin);
        self.snapshots.insert(id, play);
        self.progress.states.fetch_add(1, Relaxed);
        id
    }

    /// Returns the game at a moment, and plays up to it again if that has not been kept.
    fn game_at(&mut self, moment: MomentId) -> Rc<Playthrough<Log>> {
        let (mut path, mut at) = (Vec::new(), moment);
        let mut play = loop {
            match (self.snapshots.get(at), self.origins[at]) {
                (Some(play), _) => break play,
                (None, None) => break self.start.clone(),
                (None, Some(origin)) => {
                    path.push(origin);
                    at = self.transitions[origin].from;
                }
            }
        };
        for transition in path.into_iter().rev() {
            let Transition { to, made, draws, .. } = &self.transitions[transition];
            play = Rc::new(self.run(&play, made, draws.clone()).0);
            self.snapshots.insert(*to, play.clone());
        }
        play
    }

    /// Returns every outcome of a move. A move that the engine refuses has none.
    pub fn outcomes(&mut self, from: MomentId, made: &Move) -> Outcomes {
        if let Some(known) = self.outcomes.get(&(from, made.clone())) {
            return known.clone();
        }
        let (before, mut outcomes) = (self.game_at(from), Outcomes::default());
        let (mut next_draws, mut tries) = (Some(Vec::new()), 0..MOST_OUTCOMES);
        while let Some(draws) = next_draws.take_if(|_| tries.next().is_some()) {
            let (after, counts, is_done) = self.run(&before, made, draws.clone());
            next_draws = following(&draws, &counts);
            if !is_done {
                continue;
            }
            let (rows, ended) = self.note(made, after.host.observer.take());
            let to = self.add(Rc::new(after), Some(self.transitions.len()));
            let is_same = |&it: &TransitionId| {
                (self.transitions[it].to, &self.transitions[it].rows) == (to, &rows)
            };
            if !outcomes.transitions.iter().any(is_same) {
                self.bytes += 2 * size_of::<Transition>() + size_of_val(&rows[..]);
                outcomes.transitions.push(self.transitions.len());
                self.transitions.push(Transition {
                    from,
                    to,
                    made: made.clone(),
                    draws,
                    rows,
                    ended,
                });
            }
        }
        outcomes.is_partial = next_draws.is_some();
        self.bytes += 2 * size_of::<((MomentId, Move), Outcomes)>();
        self.outcomes.insert((from, made.clone()), outcomes.clone());
        outcomes
    }

    /// Records what a step has reached. Returns its rows, and the quests that it has ended.
    fn note(&mut self, made: &Move, log: Log) -> (Vec<RowId>, Vec<VariableId>) {
        let own = match *made {
            Move::Row(row) if self.model.rows[row].rule.is_none() => Some(row),
            _ => None,
        };
        let rows = Vec::from_iter(own.into_iter().chain(log.rows(self.model)));
        self.rows_reached.extend(rows.iter().copied());
        self.stages_reached.extend(log.stages);
        let ended = self
            .model
            .quests
            .iter()
            .take_while(|_| !log.ended.is_empty())
            .filter(|it| log.ended.contains(&it.name));
        (rows, ended.map(|it| it.status).collect())
    }

    /// Returns the step that makes a move, or `None` for a move that only stands for a loop.
    pub fn action(&mut self, from: MomentId, made: &Move) -> Option<Action> {
        let play = self.game_at(from);
        self.action_in(&play, made)
    }
}

/// Returns the next outcomes to try after these, as an odometer counts, or `None` after the last.
fn following(draws: &[usize], counts: &[usize]) -> Option<Vec<usize>> {
    let drawn = |place: usize| draws.get(place).copied().unwrap_or_default();
    let place = (0..counts.len()).rfind(|&it| drawn(it) + 1 < counts[it])?;
    Some((0..place).map(drawn).chain([drawn(place) + 1]).collect())
}
