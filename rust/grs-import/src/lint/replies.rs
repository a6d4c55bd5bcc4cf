//! Which rules could answer each `then`, and the warning for one that none could.

use grs_core::database::{FollowUp, Line, Target};
use grs_core::logic::{Demands, Logic, ValueSet};
use grs_core::supplied::{CONCEPT, FROM, WHO};
use grs_core::{Name, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Fault, Report, Shown, Suggestions};
use crate::draft::Draft;
use crate::sheets::responses::THEN;
use crate::table::Record;

/// With more rules than this to look at, a follow-up is given the benefit of the doubt.
const RULES_PER_FOLLOW_UP: usize = 1000;
/// A rule that names more speakers than this counts as being for anyone.
const MOST_SPEAKERS: usize = 16;

pub(super) struct Replies<'a> {
    pub logic: &'a Logic<'a>,
    /// The rules that can match, by the concept and the speaker that they demand, if any.
    by_concept: FxHashMap<Option<Name>, FxHashMap<Option<Name>, Vec<usize>>>,
    pub calls: Vec<Call<'a>>,
}

/// A response with a `then`.
pub(super) struct Call<'a> {
    pub line: &'a Line,
    pub then: &'a FollowUp,
    pub row: Record<'a>,
    /// Whoever may say the line.
    speakers: ValueSet,
    /// The position of the first call that sends the same query, and so has the same answers.
    pub first_alike: usize,
}

impl Call<'_> {
    /// Returns what is certain of the follow-up's query.
    pub fn known(&self) -> Demands {
        Demands::of_follow_up(self.then, self.speakers.clone())
    }
}

impl<'a> Replies<'a> {
    pub fn new(draft: &'a Draft, logic: &'a Logic) -> Self {
        let mut by_concept: FxHashMap<_, FxHashMap<_, Vec<usize>>> = FxHashMap::default();
        let mut speakers: FxHashMap<&Name, FxHashSet<Option<Name>>> = FxHashMap::default();
        for (place, rule, demands) in logic.satisfiable() {
            let names = keys(demands.texts(&WHO).filter(|names| names.len() <= MOST_SPEAKERS));
            for concept in keys(demands.texts(&CONCEPT)) {
                let by_speaker = by_concept.entry(concept).or_default();
                names
                    .iter()
                    .for_each(|name| by_speaker.entry(name.clone()).or_default().push(place));
            }
            for group in &rule.definition.groups {
                speakers.entry(group).or_default().extend(names.iter().cloned());
            }
        }
        // A conversation's lines are not said by the actor who was asked.
        for conversation in &draft.database.conversations {
            speakers.entry(&conversation.name).or_default().insert(None);
        }
        for link in &draft.group_links {
            speakers.entry(&link.inner).or_default().insert(None);
        }
        let mut firsts = FxHashMap::default();
        let asking = draft.lines().filter_map(|it| Some((it, it.1.then.as_ref()?)));
        let calls = asking.enumerate().map(|(place, ((group, line, row), then))| {
            let names = few(speakers.get(&group.name));
            let speakers = names.clone().map_or_else(ValueSet::texts, one_of);
            let first_alike = *firsts.entry((then.to_string(), names)).or_insert(place);
            Call { line, then, row, speakers, first_alike }
        });
        Self { logic, by_concept, calls: calls.collect() }
    }

    /// Returns the rules that could match the query, each with its demands, or `None` if there are
    /// too many to tell.
    pub fn candidates(&self, call: &Call) -> Option<impl Iterator<Item = (usize, &'a Demands)>> {
        let known = call.known();
        let names = known.texts(&WHO);
        let mut lists: Vec<&Vec<usize>> = Vec::new();
        for concept in [Some(call.then.concept.clone()), None] {
            let Some(by_speaker) = self.by_concept.get(&concept) else { continue };
            match &names {
                None => lists.extend(by_speaker.values().take(RULES_PER_FOLLOW_UP + 1)),
                Some(names) => {
                    let keys = names.iter().cloned().map(Some).chain([None]);
                    lists.extend(keys.filter_map(|name| by_speaker.get(&name)));
                }
            }
        }
        let count: usize = lists.iter().map(|list| list.len()).sum();
        let logic = self.logic;
        let fitting = lists.into_iter().flatten().filter_map(move |&place| {
            let demands = logic.rules[place].as_ref()?.demands.as_ref().ok()?;
            known.fits(demands).then_some((place, demands))
        });
        (count <= RULES_PER_FOLLOW_UP).then_some(fitting)
    }

    pub fn check(&self, report: &mut Report) {
        let mut unanswered: Vec<bool> = Vec::with_capacity(self.calls.len());
        let mut concepts = Suggestions::new(self.by_concept.keys().flatten().map(Name::as_str));
        for call in &self.calls {
            let known = unanswered.get(call.first_alike).copied();
            let is_unanswered = known.unwrap_or_else(|| self.is_unanswered(call));
            unanswered.push(is_unanswered);
            if is_unanswered {
                let fault = self.fault(call, &mut concepts, report);
                report.add(call.row.place(THEN), fault);
            }
        }
    }

    fn is_unanswered(&self, call: &Call) -> bool {
        // A catch-all answers a misspelt concept too, so it counts only if it is for replies.
        let is_meant = |demands: &Demands| {
            demands.get(&FROM).is_some()
                || demands.texts(&CONCEPT).is_some()
                || call.then.copies.iter().any(|(fact, _)| demands.get(fact).is_some())
                || call.then.facts.iter().any(|(fact, _)| demands.get(fact).is_some())
        };
        self.candidates(call).is_some_and(|mut it| !it.any(|(_, demands)| is_meant(demands)))
    }

    fn fault(&self, call: &Call, concepts: &mut Suggestions, report: &mut Report) -> Fault {
        let concept = &call.then.concept;
        let shown = Shown(concept.as_str());
        let Some(by_speaker) = self.by_concept.get(&Some(concept.clone())) else {
            if let Some(fault) = lacks_target(call.then) {
                return fault;
            }
            let help = match concept.as_str().ends_with(['.', '!', '?', '…']) {
                true => "if a comma cut this off a line, put \"quotes\" round that line",
                false => "write a rule for it, or clear this cell",
            };
            return Fault::new(
                Code::UnansweredThen,
                format!("no rule answers the concept {shown}"),
            )
            .help(help)
            .did_you_mean(concepts.nearest(concept, report));
        };
        let has_rules = |name: &Name| by_speaker.contains_key(&Some(name.clone()));
        match call.known().texts(&WHO).as_deref() {
            Some(asked @ [first, ..])
                if !by_speaker.contains_key(&None) && !asked.iter().any(has_rules) =>
            {
                let cause =
                    format!("no rule lets {} answer the concept {shown}", Shown(first.as_str()));
                let speakers = by_speaker.keys().flatten().map(Name::as_str);
                let nearest = (call.then.target != Target::Speaker)
                    .then(|| report.nearest(first.as_str(), speakers));
                Fault::new(Code::UnansweredThen, cause)
                    .help("write a rule for that actor, or ask another")
                    .did_you_mean(nearest.flatten())
            }
            _ => {
                let cause = format!("no rule for the concept {shown} fits this follow-up");
                let help = "compare those rules' criteria with who speaks, who is asked, and the facts passed on";
                Fault::new(Code::UnansweredThen, cause).help(help)
            }
        }
    }
}

/// Seconds in the concept's place show that the cell lacks whom to ask.
fn lacks_target(then: &FollowUp) -> Option<Fault> {
    let Target::Actor(first) = &then.target else { return None };
    let word = then.concept.as_str();
    word.chars().all(|it| it.is_ascii_digit() || it == '.').then(|| {
        let (target, concept) = (Shown(first.as_str()), Shown(word));
        let cause = format!("{target} is read as whom to ask, and {concept} as the concept");
        Fault::new(Code::UnansweredThen, cause).did_you_mean(Some(&format!("any {first} {word}")))
    })
}

fn keys(names: Option<Vec<Name>>) -> Vec<Option<Name>> {
    names.map_or(vec![None], |names| names.into_iter().map(Some).collect())
}

fn one_of(names: impl IntoIterator<Item = Name>) -> ValueSet {
    let sets: Vec<_> = names.into_iter().map(|it| ValueSet::only(&Value::Text(it))).collect();
    ValueSet::union_of(&sets)
}

/// Returns the speakers in order, or `None` if they count as anyone.
fn few(speakers: Option<&FxHashSet<Option<Name>>>) -> Option<Vec<Name>> {
    let speakers = speakers.filter(|it| it.len() <= MOST_SPEAKERS)?;
    let mut names: Vec<Name> = speakers.iter().cloned().collect::<Option<_>>()?;
    names.sort();
    Some(names)
}
