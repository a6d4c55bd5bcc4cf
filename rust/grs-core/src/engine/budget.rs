//! The one budget for all work that sheets set off.
//!
//! Work is counted over a window, which is one call from the game or one frame of the clock. Any loop
//! must have some actor run some rule twice in a window, so the work of such repeats is charged to
//! their rules. When repeats have cost too much, those rules are dropped. Other work is never dropped,
//! and only makes timers wait.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Engine;
use crate::{ActorId, Name, Problem, limits};

/// What a plain dispatch that fires a rule costs.
const DISPATCH: u64 = 64;
/// What a rule that has run away before may cost in a window, so that it spoils no second frame.
const LEAST_LOOP_ALLOWANCE: u64 = 16 * DISPATCH;
/// Effects that lie this deep inside other effects count as repeats, since no timer can put them off.
const DEEP_NESTING: u32 = 3;
/// A rule is dropped along with the costliest one if it has cost at least one part in this many.
const SHARE_OF_COSTLIEST: u64 = 8;

/// What costs part of the budget.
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

/// The run of a rule that has set some work off.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    rule: Name,
    serial: u64,
    /// `None` for a run that the game or an idle timer asked for, which has not been counted.
    is_repeat: Option<bool>,
    /// How many lists of effects the work lies inside.
    nesting: u32,
}

impl Cause {
    pub fn of_effects(self) -> Self {
        Self { nesting: self.nesting + 1, ..self }
    }

    pub(super) fn of_timer(self) -> Self {
        Self { nesting: 0, ..self }
    }
}

#[derive(Default)]
pub(crate) struct Window {
    pub(super) spent: u64,
    /// Runs with a higher serial number began in this window.
    began: u64,
    runs: FxHashSet<(ActorId, Name)>,
    /// What the repeats of each rule have cost, and the sum of that.
    repeats: FxHashMap<Name, u64>,
    repeats_total: u64,
    dropped: FxHashSet<Name>,
    /// Each drop halves the allowance, so that many loops cost little more than one.
    drops: u32,
}

#[derive(Default)]
pub(crate) struct Budget {
    pub(super) window: Window,
    /// The run that the present work is charged to.
    pub cause: Option<Cause>,
    serial: u64,
    /// For each rule that has run away, the last run that was dropped.
    runaways: FxHashMap<Name, u64>,
}

impl Budget {
    pub fn start_window(&mut self) {
        if self.window.runs.is_empty()
            && self.window.repeats.is_empty()
            && self.window.dropped.is_empty()
        {
            self.window.spent = 0;
        } else {
            self.window = Window::default();
        }
        (self.window.began, self.cause) = (self.serial, None);
    }

    /// A call that the game makes from inside a handler or a verb has a window of its own.
    pub fn suspend(&mut self) -> (Window, Option<Cause>) {
        let own = Window { began: self.serial, ..Window::default() };
        (std::mem::replace(&mut self.window, own), self.cause.take())
    }

    /// The sheets have changed, or the game starts afresh.
    pub(super) fn forget_runaways(&mut self) {
        self.runaways.clear();
    }

    /// Whether the rule was dropped in this window, and so must not run.
    pub fn has_dropped(&self, rule: &Name) -> bool {
        self.window.dropped.contains(rule)
    }

    /// Whether the run behind the present work has been dropped since it began.
    pub fn is_cause_dropped(&self) -> bool {
        let is_dropped = |it: &Cause| self.runaways.get(&it.rule) >= Some(&it.serial);
        self.cause.as_ref().is_some_and(is_dropped)
    }

    pub fn is_in_effect(&self) -> bool {
        self.cause.as_ref().is_some_and(|cause| cause.nesting > 0)
    }

    fn new_run(&mut self, actor: ActorId, rule: &Name, is_counted: bool) -> Cause {
        let nesting = self.cause.as_ref().map_or(0, |cause| cause.nesting);
        let is_repeat = is_counted
            .then(|| !self.window.runs.insert((actor, rule.clone())) || nesting >= DEEP_NESTING);
        self.serial += 1;
        Cause { rule: rule.clone(), serial: self.serial, is_repeat, nesting }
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
        self.charge(inner.spent.min(LEAST_LOOP_ALLOWANCE));
    }

    fn charge(&mut self, cost: u64) {
        self.budget.window.spent += cost;
        if let Some(Cause { rule, is_repeat: Some(true), .. }) = &self.budget.cause {
            self.charge_repeat(rule.clone(), cost);
        }
    }

    /// Notes that a layer runs a rule of its own accord, and charges the work from here on to it.
    pub fn count_run(&mut self, actor: ActorId, rule: &Name) {
        self.budget.cause = Some(self.budget.new_run(actor, rule, true));
        self.spend(Work::Firing, 1);
    }

    /// Charges the work from here on to no rule, as when a layer turns to its next character.
    pub fn end_run(&mut self) {
        self.budget.cause = None;
    }

    /// Charges a firing that has effects or follow-ups, and returns their cause.
    pub(super) fn count_firing(&mut self, actor: ActorId, rule: &Name, is_layers: bool) -> Cause {
        let cause = self.budget.new_run(actor, rule, is_layers || self.budget.cause.is_some());
        let outer = self.budget.cause.replace(cause.clone());
        self.spend(Work::Firing, 1);
        self.budget.cause = outer;
        cause
    }

    /// Charges the work from here on to the cause of a timer. Returns false if that has been dropped.
    pub(super) fn take_up_cause(&mut self, actor: ActorId, mut cause: Option<Cause>) -> bool {
        let window = &mut self.budget.window;
        // A handler that dispatches can close a loop too.
        if let Some(cause) = cause.as_mut().filter(|it| it.serial > window.began) {
            if window.dropped.contains(&cause.rule) {
                return false;
            }
            cause.is_repeat.get_or_insert_with(|| !window.runs.insert((actor, cause.rule.clone())));
        }
        self.budget.cause = cause;
        !self.budget.is_cause_dropped()
    }

    #[cold]
    fn charge_repeat(&mut self, rule: Name, cost: u64) {
        let allowance = self.allowance(limits::WORK_IN_LOOPS);
        let Budget { window, runaways, .. } = &mut self.budget;
        if window.dropped.contains(&rule) {
            return;
        }
        let own = window.repeats.entry(rule.clone()).or_default();
        *own += cost;
        window.repeats_total += cost;
        if *own > LEAST_LOOP_ALLOWANCE && runaways.contains_key(&rule) {
            self.drop_rules(vec![rule]);
        } else if window.repeats_total
            > (allowance >> window.drops.min(32)).max(LEAST_LOOP_ALLOWANCE)
        {
            window.drops += 1;
            self.drop_rules(self.costliest_repeats());
        }
    }

    /// The costliest comes first.
    fn costliest_repeats(&self) -> Vec<Name> {
        let mut costs = Vec::from_iter(&self.budget.window.repeats);
        costs.sort_by_key(|&(rule, &cost)| (std::cmp::Reverse(cost), rule));
        let least = costs.first().map_or(0, |&(_, &cost)| cost / SHARE_OF_COSTLIEST);
        costs.into_iter().filter(|&(_, &cost)| cost >= least).map(|it| it.0.clone()).collect()
    }

    /// Drops the rule whose effects have no room on the stack for any more.
    #[cold]
    pub(crate) fn drop_nested_effects(&mut self) {
        let Some(Cause { rule, .. }) = self.budget.cause.clone() else { return };
        let others = self.costliest_repeats().into_iter().filter(|other| *other != rule);
        self.drop_rules([rule.clone()].into_iter().chain(others).collect());
    }

    /// Their pending follow-ups are lost, and they do not run again in this window.
    fn drop_rules(&mut self, mut rules: Vec<Name>) {
        let Budget { window, runaways, serial, .. } = &mut self.budget;
        rules.retain(|rule| {
            window.repeats_total -= window.repeats.remove(rule).unwrap_or_default();
            window.dropped.insert(rule.clone());
            runaways.insert(rule.clone(), *serial).is_none()
        });
        if !rules.is_empty() {
            let layers = Vec::from_iter(self.layers.iter().map(|slot| &*slot.layer));
            self.report(Problem::Runaway(self.catalog.describe_runaways(&rules, &layers)));
        }
    }
}
