//! The one budget for all work that sheets set off.
//!
//! Work is counted over a window, which is one call from the game or one frame of the clock. A run
//! is a repeat if its actor has run its rule before in the window, and a repeat is part of a loop
//! if the rule has led to itself. Loops are dropped once they have cost their small allowance.
//! Other work only makes timers wait, unless its repeats multiply far beyond what any game could
//! mean.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Engine};
use crate::{ActorId, Name, Problem, Time, limits};

/// The cost of a plain dispatch that fires a rule.
const DISPATCH: u64 = 64;
/// The smallest allowance. A loop that restarts just after it was dropped gets only this much, so
/// that it spoils no second frame.
const LEAST_ALLOWANCE: u64 = 16 * DISPATCH;
/// How long after a drop a loop gets only [`LEAST_ALLOWANCE`].
const RECENT_DROP_SECONDS: f64 = 1.0;
/// Effects that lie this deep inside other effects count as repeats, since no timer can put them
/// off.
const DEEP_NESTING: u32 = 3;
/// How often a layer may run one rule for one actor in a window before it counts as a loop. A layer
/// runs its rules one after another, so only the count tells a loop from a sequence.
const OWN_RUNS_IN_A_SEQUENCE: u32 = 8;
/// A rule is dropped along with the costliest one if it has cost at least one part in this many.
const SHARE_OF_COSTLIEST: u64 = 8;

/// The kinds of work that are charged to the budget.
#[derive(Clone, Copy)]
pub enum Work {
    /// A rule fires, beyond the cost of its query.
    Firing,
    /// One actor's rules are searched, or one rule is tested.
    Query,
    Effect,
    Timer,
    /// One actor's position is read, or its entry in a list is looked at.
    Position,
    /// A layer moves one character or quest on, as by a step or a judgement.
    Update,
}

impl Work {
    fn cost(self) -> u64 {
        match self {
            Self::Firing => 48,
            Self::Query | Self::Effect | Self::Timer => 16,
            Self::Position => 1,
            Self::Update => 48,
        }
    }
}

/// How much of one allowance each rule has used.
#[derive(Clone, Default)]
struct Account {
    costs: FxHashMap<Name, u64>,
    total: u64,
    /// How many drops there have been. Each halves the allowance, so that many loops cost little
    /// more than one.
    drops: u32,
}

impl Account {
    /// Adds a cost to a rule. Returns the rules to drop, if the allowance has run out.
    fn charge(&mut self, rule: &Name, cost: u64, allowance: u64) -> Option<Vec<Name>> {
        *self.costs.entry(rule.clone()).or_default() += cost;
        self.total += cost;
        (self.total > (allowance >> self.drops.min(32)).max(LEAST_ALLOWANCE)).then(|| {
            self.drops += 1;
            self.costliest()
        })
    }

    /// Returns the costliest rule, and then the others that come within [`SHARE_OF_COSTLIEST`] of
    /// it.
    fn costliest(&self) -> Vec<Name> {
        let mut costs = Vec::from_iter(&self.costs);
        costs.sort_by_key(|&(rule, &cost)| (std::cmp::Reverse(cost), rule));
        let least = costs.first().map_or(0, |&(_, &cost)| cost / SHARE_OF_COSTLIEST);
        costs.into_iter().filter(|&(_, &cost)| cost >= least).map(|it| it.0.clone()).collect()
    }

    fn write_off(&mut self, rule: &Name) {
        self.total -= self.costs.remove(rule).unwrap_or_default();
    }
}

#[derive(Clone, Default)]
pub(crate) struct Window {
    pub(super) spent: u64,
    /// Runs with a higher serial number began in this window.
    began: u64,
    /// If a signal handler opened this window, this is the run whose event the handler received.
    caller: Option<Cause>,
    runs: FxHashMap<(ActorId, Name), u32>,
    loops: Account,
    other_repeats: Account,
    dropped: FxHashSet<Name>,
}

impl Window {
    fn count(&mut self, actor: ActorId, cause: &mut Cause, is_layers_own: bool) {
        let runs = self.runs.entry((actor, cause.rule.clone())).or_default();
        *runs += 1;
        let is_repeat = *runs > 1 || cause.nesting >= DEEP_NESTING;
        let is_loop = match is_layers_own {
            true => *runs > OWN_RUNS_IN_A_SEQUENCE,
            false => is_repeat && cause.is_cyclic,
        };
        cause.is_repeat = Some(is_repeat);
        if is_loop {
            cause.looping = Some(cause.rule.clone());
        }
    }
}

/// The last time that a rule was dropped from a loop.
#[derive(Clone)]
struct Runaway {
    serial: u64,
    at: Time,
}

#[derive(Clone, Default)]
pub(crate) struct Budget {
    pub(super) window: Window,
    /// The run that the present work is charged to.
    pub cause: Option<Cause>,
    serial: u64,
    runaways: FxHashMap<Name, Runaway>,
}

impl Budget {
    pub fn start_window(&mut self) {
        let Window { runs, loops, other_repeats, dropped, .. } = &self.window;
        if runs.is_empty() && loops.total + other_repeats.total == 0 && dropped.is_empty() {
            self.window.spent = 0;
        } else {
            self.window = Window::default();
        }
        (self.window.began, self.cause) = (self.serial, None);
    }

    /// Opens a separate window for a call that the game makes from a signal handler. Returns the
    /// outer window and cause, to be resumed later.
    pub fn suspend(&mut self) -> (Window, Option<Cause>) {
        let caller = self.cause.clone().or_else(|| self.window.caller.clone());
        let own = Window { began: self.serial, caller, ..Window::default() };
        (std::mem::replace(&mut self.window, own), self.cause.take())
    }

    /// Forgets which rules were dropped. Call it when the sheets change or the game is reset.
    pub(super) fn forget_runaways(&mut self) {
        self.runaways.clear();
    }

    /// Whether the rule was dropped in this window, and so must not run.
    pub fn has_dropped(&self, rule: &Name) -> bool {
        self.window.dropped.contains(rule)
    }

    /// Whether the run behind the present work has been dropped since it began.
    pub fn is_cause_dropped(&self) -> bool {
        self.cause.as_ref().is_some_and(|cause| {
            self.runaways.get(&cause.rule).is_some_and(|it| it.serial >= cause.serial)
        })
    }

    pub fn is_in_effect(&self) -> bool {
        self.cause.as_ref().is_some_and(|cause| cause.nesting > 0)
    }

    fn new_run(&mut self, rule: &Name) -> Cause {
        self.serial += 1;
        let parent = self.cause.as_ref();
        let mut cause = Cause::new(rule, self.serial, parent.or(self.window.caller.as_ref()));
        if let Some(parent) = parent {
            cause.nesting = parent.nesting;
            cause.looping = parent.looping.clone().filter(|_| parent.serial > self.window.began);
        }
        cause
    }
}

impl Engine {
    fn allowance(&self, (base, per_actor): (u64, u64)) -> u64 {
        (base + per_actor * self.present.len() as u64) * DISPATCH
    }

    pub(super) fn frame_allowance(&self) -> u64 {
        self.allowance(limits::WORK_IN_A_FRAME)
    }

    /// Charges work to the budget, and drops a loop that has used it up.
    pub fn spend(&mut self, work: Work, count: usize) {
        self.charge(work.cost() * count as u64);
    }

    /// Goes back to a [suspended](Budget::suspend) window, which pays for the call that has ended.
    pub(crate) fn resume_budget(&mut self, (window, cause): (Window, Option<Cause>)) {
        let inner = std::mem::replace(&mut self.budget.window, window);
        self.budget.cause = cause;
        // A script that goes on after an `await` may do any amount of its own work in a handler.
        self.charge(inner.spent.min(LEAST_ALLOWANCE));
    }

    fn charge(&mut self, cost: u64) {
        self.budget.window.spent += cost;
        let is_watched = |it: &Cause| it.is_repeat == Some(true) || it.looping.is_some();
        if self.budget.cause.as_ref().is_some_and(is_watched) {
            self.charge_cause(cost);
        }
    }

    /// Notes that a layer runs a rule of its own accord, and charges the work from here on to it.
    pub fn count_run(&mut self, actor: ActorId, rule: &Name) {
        let mut cause = self.budget.new_run(rule);
        self.budget.window.count(actor, &mut cause, true);
        self.budget.cause = Some(cause);
        self.spend(Work::Firing, 1);
    }

    /// Charges the work from here on to no rule, as when a layer turns to its next character.
    pub fn end_run(&mut self) {
        self.budget.cause = None;
    }

    /// Charges a firing that has effects or follow-ups, and returns their cause.
    pub(super) fn count_firing(&mut self, actor: ActorId, rule: &Name, is_layers: bool) -> Cause {
        let mut cause = self.budget.new_run(rule);
        if is_layers || self.budget.cause.is_some() {
            self.budget.window.count(actor, &mut cause, false);
        }
        let outer = self.budget.cause.replace(cause.clone());
        self.spend(Work::Firing, 1);
        self.budget.cause = outer;
        cause
    }

    /// Charges the work from here on to the cause of a timer. Returns false if that has been
    /// dropped.
    pub(super) fn resume_cause(&mut self, actor: ActorId, mut cause: Option<Cause>) -> bool {
        let window = &mut self.budget.window;
        // A handler that dispatches can close a loop too.
        if let Some(cause) = cause.as_mut().filter(|it| it.serial > window.began) {
            if window.dropped.contains(&cause.rule) {
                return false;
            }
            if cause.is_repeat.is_none() {
                window.count(actor, cause, false);
            }
        }
        self.budget.cause = cause;
        !self.budget.is_cause_dropped()
    }

    #[cold]
    fn charge_cause(&mut self, cost: u64) {
        let [for_loops, for_others] =
            [limits::WORK_IN_LOOPS, limits::WORK_IN_REPEATS].map(|it| self.allowance(it));
        let now = self.steady_time();
        let Budget { window, runaways, cause: Some(cause), .. } = &mut self.budget else { return };
        let to_drop = match cause.looping.as_ref().filter(|it| !window.dropped.contains(it)) {
            Some(rule) => window.loops.charge(rule, cost, for_loops).or_else(|| {
                let is_recent = |it: &Runaway| (now - it.at).seconds() < RECENT_DROP_SECONDS;
                let is_back = runaways.get(rule).is_some_and(is_recent);
                (is_back && window.loops.costs[rule] > LEAST_ALLOWANCE).then(|| vec![rule.clone()])
            }),
            None if window.dropped.contains(&cause.rule) => None,
            None => window.other_repeats.charge(&cause.rule, cost, for_others),
        };
        to_drop.into_iter().for_each(|rules| self.drop_rules(rules));
    }

    /// Drops the current rule, whose effects nest too deep for the stack, along with the costliest
    /// looping rules.
    #[cold]
    pub(crate) fn drop_nested_effects(&mut self) {
        let Some(Cause { rule, .. }) = self.budget.cause.clone() else { return };
        let others = self.budget.window.loops.costliest().into_iter().filter(|it| *it != rule);
        self.drop_rules([rule.clone()].into_iter().chain(others).collect());
    }

    /// Drops the rules: their pending follow-ups are lost, and they do not run again in this
    /// window.
    fn drop_rules(&mut self, mut rules: Vec<Name>) {
        let at = self.steady_time();
        let Budget { window, runaways, serial, .. } = &mut self.budget;
        rules.retain(|rule| {
            window.loops.write_off(rule);
            window.other_repeats.write_off(rule);
            window.dropped.insert(rule.clone());
            runaways.insert(rule.clone(), Runaway { serial: *serial, at }).is_none()
        });
        if !rules.is_empty() {
            let layers = Vec::from_iter(self.layers.iter().map(|slot| &*slot.layer));
            self.report(Problem::Runaway(self.catalog.describe_loop(&rules, &layers)));
        }
    }
}
