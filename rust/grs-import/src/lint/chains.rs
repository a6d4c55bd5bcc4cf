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
    let endless = Chains { draft, replies, availability, calls_by_line, cooling }.endless_steps();

    let mut walked: FxHashSet<Step> = FxHashSet::default();
    for start in 0..replies.calls.len() {
        let (mut path, mut step) = (Vec::new(), Step::Call(start));
        while let Some(&next) = endless.get(&step).filter(|_| walked.insert(step)) {
            path.push(step);
            step = next;
        }
        let circle = path.iter().skip_while(|&&it| it != step).filter_map(|step| match step {
            Step::Call(call) => Some(&replies.calls[*call]),
            _ => None,
        });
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
    /// Returns each endless step, with one that it leads to.
    fn endless_steps(&self) -> FxHashMap<Step<'a>, Step<'a>> {
        let mut links: FxHashMap<Step, Link> = FxHashMap::default();
        let mut users: FxHashMap<Step, Vec<Step>> = FxHashMap::default();
        let mut open: Vec<Step> = (0..self.replies.calls.len()).map(Step::Call).collect();
        while let Some(step) = open.pop() {
            links.entry(step).or_insert_with(|| {
                let link = self.link(step);
                link.next.iter().for_each(|&next| users.entry(next).or_default().push(step));
                open.extend(&link.next);
                link
            });
        }
        let slack = links.iter().map(|(&step, it)| (step, it.next.len() as i64 - it.needed as i64));
        let mut slack: FxHashMap<Step, i64> = slack.collect();
        let mut ending: Vec<Step> = slack.iter().filter(|it| *it.1 < 0).map(|it| *it.0).collect();
        while let Some(step) = ending.pop() {
            for user in users.get(&step).into_iter().flatten() {
                let left = slack.entry(*user).or_default();
                *left -= 1;
                ending.extend((*left == -1).then_some(user));
            }
        }
        let is_endless = |step: &Step| slack[step] >= 0;
        let onward = |(step, link): (&Step<'a>, &Link<'a>)| {
            Some((*step, link.next.iter().copied().find(is_endless)?)).filter(|_| is_endless(step))
        };
        links.iter().filter_map(onward).collect()
    }

    fn link(&self, step: Step<'a>) -> Link<'a> {
        match step {
            Step::Call(call) => {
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
        let logic = self.replies.logic;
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
                    (asks_around && is_of_speaker) || call.known.fulfils(term)
                });
            let score = || terms().map(|term| term.least_weight(&call.known)).sum();
            is_sure.then(|| Rank { tier: rule.bound.tier, score: score() })
        });
        let least = sure.max().filter(|_| !self.cooling.contains(&call.then.concept))?;
        let winners = candidates.into_iter().filter(|(_, rule)| rule.bound >= least);
        Some(winners.map(|(place, _)| Step::Rule(place)).collect())
    }
}
