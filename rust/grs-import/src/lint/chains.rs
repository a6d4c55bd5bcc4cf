//! Finds follow-ups that lead back to themselves, with nothing on the way that could stop them.
//!
//! Every `then` starts out as endless. A `then` that may go unanswered can end. So can a rule that
//! may play a line that can end, and a `then` that such a rule may answer. This is repeated until
//! nothing changes.

use grs_core::database::{Line, Target};
use grs_core::supplied::WHO;
use grs_core::{Name, Rank};
use rustc_hash::{FxHashMap, FxHashSet};

use super::availability::Availability;
use super::replies::{Call, Replies};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::sheets::responses::THEN;

const STEPS_NAMED: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step<'a> {
    Call(usize),
    /// The query of the call at this position, and of all later calls that send the same.
    Query(usize),
    Rule(usize),
    Group(&'a Name),
    Line(&'a Name, usize),
}

/// The steps that one step leads to, and how many of them must be endless to make it endless.
struct Link<'a> {
    next: Vec<Step<'a>>,
    needed: usize,
}

impl<'a> Link<'a> {
    fn any(next: Vec<Step<'a>>) -> Self {
        Self { next, needed: 1 }
    }

    fn all(next: Vec<Step<'a>>) -> Self {
        Self { needed: next.len().max(1), next }
    }
}

struct Chains<'a> {
    draft: &'a Draft<'a>,
    replies: &'a Replies<'a>,
    availability: &'a Availability<'a>,
    calls_by_line: FxHashMap<*const Line, usize>,
    /// The concepts for which a second query may be refused.
    cooling: FxHashSet<&'a Name>,
}

pub(super) fn check(
    draft: &Draft,
    replies: &Replies,
    availability: &Availability,
    report: &mut Report,
) {
    let calls = replies.calls.iter().map(|call| std::ptr::from_ref(call.line));
    let cooling = draft.database.concepts.iter().filter(|it| !it.timing.cooldown.is_zero());
    let (calls_by_line, cooling) = (calls.zip(0..).collect(), cooling.map(|it| &it.name).collect());
    let mut onward =
        Chains { draft, replies, availability, calls_by_line, cooling }.endless_steps();

    let calls = &replies.calls;
    for start in 0..calls.len() {
        let (mut path, mut step) = (Vec::new(), start);
        while let Some(next) = onward[step].take() {
            path.push(step);
            step = next;
        }
        let circle = path.iter().skip_while(|&&it| it != step).filter_map(|&it| calls.get(it));
        if let circle @ [first, ..] = &circle.collect::<Vec<_>>()[..] {
            report.add(first.row.place(THEN), fault(circle));
        }
    }
}

fn fault(circle: &[&Call]) -> Fault {
    let concept = |call: &&Call| Shown(call.then.concept.as_str()).to_string();
    let mut steps: Vec<String> = circle.iter().take(STEPS_NAMED).map(concept).collect();
    steps.extend((circle.len() > STEPS_NAMED).then(|| "more".to_owned()));
    steps.extend(circle.first().map(concept));
    let cause = format!("this chain of follow-ups never ends: {} again", steps.join(", then "));
    let help =
        "end it with `norepeat`, a `cooldown`, `odds`, a counter, or a response with no `then`";
    Fault::new(Code::EndlessChain, cause).help(help)
}

impl<'a> Chains<'a> {
    /// Numbers the steps, starting with the calls. Returns for each step an endless one that it leads
    /// to, or `None` if it can end.
    fn endless_steps(&self) -> Vec<Option<usize>> {
        let mut steps = Vec::from_iter((0..self.replies.calls.len()).map(Step::Call));
        let mut numbers: FxHashMap<Step, usize> = FxHashMap::default();
        // Each arrow is a step's number and that of one which it leads to.
        let (mut arrows, mut slack) = (Vec::new(), Vec::new());
        while let Some(&step) = steps.get(slack.len()) {
            let Link { next, needed } = self.link(step);
            let mut number = |step| match step {
                Step::Call(call) => call,
                _ => *numbers.entry(step).or_insert_with(|| {
                    steps.push(step);
                    steps.len() - 1
                }),
            };
            arrows.extend(next.iter().map(|&it| (slack.len(), number(it))));
            slack.push(next.len() as i64 - needed as i64);
        }
        drop((steps, numbers));
        let mut users = arrows.clone();
        users.sort_unstable_by_key(|&(_, to)| to);
        let mut ending = Vec::from_iter((0..slack.len()).filter(|&step| slack[step] < 0));
        while let Some(step) = ending.pop() {
            let from_first = &users[users.partition_point(|&(_, to)| to < step)..];
            for &(user, _) in from_first.iter().take_while(|&&(_, to)| to == step) {
                slack[user] -= 1;
                ending.extend((slack[user] == -1).then_some(user));
            }
        }
        let mut onward = vec![None; slack.len()];
        for (from, to) in arrows.into_iter().filter(|&(from, to)| slack[from].min(slack[to]) >= 0) {
            onward[from].get_or_insert(to);
        }
        onward
    }

    fn link(&self, step: Step<'a>) -> Link<'a> {
        match step {
            Step::Call(call) => Link::any(vec![Step::Query(self.replies.calls[call].first_alike)]),
            Step::Query(call) => {
                Link::all(self.answers(&self.replies.calls[call]).unwrap_or_default())
            }
            Step::Rule(place) => {
                Link::any(self.draft.database.rules[place].groups.iter().map(Step::Group).collect())
            }
            Step::Group(name) => {
                let lines = self.availability.groups.get(name).map_or(0, |group| group.lines.len());
                Link::all((0..lines).map(|index| Step::Line(name, index)).collect())
            }
            Step::Line(group, index) => {
                let line = &self.availability.groups[group].lines[index];
                let call =
                    self.calls_by_line.get(&std::ptr::from_ref(line)).map(|&it| Step::Call(it));
                let inner =
                    line.inner_group().and_then(|it| self.availability.groups.get_key_value(&it));
                let next = call.into_iter().chain(inner.map(|(&name, _)| Step::Group(name)));
                Link::any(next.filter(|_| line.odds >= 100.0).collect())
            }
        }
    }

    /// Returns the rules that may win, if one of them is sure to match and to be able to fire.
    fn answers(&self, call: &Call) -> Option<Vec<Step<'a>>> {
        let (logic, known) = (self.replies.logic, call.known());
        let candidates = self.replies.candidates(call)?;
        let candidates =
            candidates.filter_map(|(place, _)| Some((place, logic.rules[place].as_ref()?)));
        let mut candidates: Vec<_> = candidates.collect();
        candidates.sort_by_key(|&(place, _)| place);
        // Whoever a rule is for may be standing by.
        let asks_around = matches!(
            call.then.target,
            Target::Any | Target::All | Target::Sender | Target::Fact(_)
        );
        let sure = candidates.iter().map(|&(_, rule)| rule).filter_map(|rule| {
            let terms = || rule.terms.iter().map(|&(id, _)| &logic.terms[id]);
            let is_sure = self.availability.is_always_available(rule.definition)
                && !self.availability.is_conversation(rule.definition)
                && terms().filter(|term| term.required).all(|term| {
                    let is_of_speaker = term.by_fact.iter().all(|(fact, _)| *fact == *WHO);
                    (asks_around && is_of_speaker) || known.fulfils(term)
                });
            let score = || terms().map(|term| term.least_weight(&known)).sum();
            is_sure.then(|| Rank { tier: rule.bound.tier, score: score() })
        });
        let least = sure.max().filter(|_| !self.cooling.contains(&call.then.concept))?;
        let winners = candidates.into_iter().filter(|(_, rule)| rule.bound >= least);
        Some(winners.map(|(place, _)| Step::Rule(place)).collect())
    }
}
