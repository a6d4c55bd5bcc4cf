//! Finds behaviours that call each other in a circle, nest too deeply, or may never end.

use grs_core::Name;
use grs_core::database::performer::{Behaviour, StepKind};
use grs_performer::DEEPEST_CALL;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Fault, Shown};

pub(super) struct Calls<'a> {
    places: FxHashMap<&'a Name, usize>,
    /// For each behaviour, whether it or one that it calls has a `hold`.
    holds: Vec<bool>,
    /// The same for an `invite`.
    invites: Vec<bool>,
    /// Each fault, with the positions of its behaviour and its step.
    pub faults: Vec<(usize, usize, Fault)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    Open,
    /// The walk has left the behaviour, whose calls go this many behaviours deep.
    Closed(usize),
}

impl<'a> Calls<'a> {
    pub fn of(behaviours: &'a [Behaviour]) -> Self {
        let have =
            |kind| behaviours.iter().map(|it| it.steps.iter().any(|it| it.kind == kind)).collect();
        let places = behaviours.iter().map(|it| &it.name).zip(0..).collect();
        let mut calls = Self {
            places,
            holds: have(StepKind::Hold),
            invites: have(StepKind::Invite),
            faults: Vec::new(),
        };
        let mut visits = vec![Visit::Unseen; behaviours.len()];
        (0..behaviours.len()).for_each(|start| calls.walk(behaviours, start, &mut visits));
        calls
    }

    pub fn holds(&self, behaviour: &Name) -> bool {
        self.places.get(behaviour).is_some_and(|&place| self.holds[place])
    }

    pub fn invites(&self, behaviour: &Name) -> bool {
        self.places.get(behaviour).is_some_and(|&place| self.invites[place])
    }

    /// Follows the calls with a stack of its own, since a sheet may chain any number of them.
    fn walk(&mut self, behaviours: &[Behaviour], start: usize, visits: &mut [Visit]) {
        let mut path = Vec::from_iter((visits[start] == Visit::Unseen).then_some((start, 0, 1)));
        while let Some(&(at, index, depth)) = path.last() {
            visits[at] = Visit::Open;
            let Some(step) = behaviours[at].steps.get(index) else {
                visits[at] = Visit::Closed(depth);
                path.pop();
                continue;
            };
            let mut depth = depth;
            match step
                .callee()
                .and_then(|it| self.places.get(&it).copied())
                .map(|it| (it, visits[it]))
            {
                Some((callee, Visit::Unseen)) => {
                    path.push((callee, 0, 1));
                    continue;
                }
                Some((callee, Visit::Open)) => {
                    self.faults.push((at, index, cycle(&behaviours[at], &behaviours[callee])))
                }
                Some((callee, Visit::Closed(below))) => {
                    self.holds[at] |= self.holds[callee];
                    self.invites[at] |= self.invites[callee];
                    depth = depth.max(below + 1);
                    let cause = || format!("calls may be nested at most {DEEPEST_CALL} deep");
                    self.faults.extend(
                        (below == DEEPEST_CALL)
                            .then(|| (at, index, Fault::new(Code::Limit, cause()))),
                    );
                }
                None => {}
            }
            path.pop();
            path.push((at, index + 1, depth));
        }
    }
}

fn cycle(caller: &Behaviour, callee: &Behaviour) -> Fault {
    let (inner, outer) = (Shown(caller.name.as_str()), Shown(callee.name.as_str()));
    let cause = match caller.name == callee.name {
        true => format!("{inner} calls itself"),
        false => format!("{inner} calls {outer}, which leads back to {inner}"),
    };
    Fault::new(Code::CallCycle, cause).help("to repeat a behaviour, let it be chosen again")
}
