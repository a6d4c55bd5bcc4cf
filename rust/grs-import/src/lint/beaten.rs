//! Finds rules that never fire, because another matches whenever they do and ranks higher.
//!
//! Comparing every pair would cost the square of the rules. Instead, rules are filed in a tree by
//! their required terms, and each rule walks only the branches that its own terms ensure.

use grs_core::database::conversation::{CONVERSE, UNPROMPTED};
use grs_core::database::{Operand, Term, Tier};
use grs_core::logic::{Demands, Logic, RuleLogic, TermId, ValueSet};
use grs_core::supplied::CONCEPT;
use grs_core::{Name, Rank, Score, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::availability::Availability;
use super::broken::BrokenRows;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::registry::LAYER_IMPORTS;
use crate::schema::NAME;
use crate::sheets::criteria;

/// After this many comparisons, a rule is given the benefit of the doubt.
const STEPS_PER_RULE: usize = 1000;
const ROOT: usize = 0;

/// A key under which a term is filed. Any rule that ensures the term has at least one of its keys.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Text(Name, Name),
    Number(Name, u64),
    Fact(Name),
    Term(TermId),
}

struct Node {
    /// The rules whose required terms are those on the way here, best first.
    rules: Vec<usize>,
    /// The best rank among the rules here and further down.
    best: Rank,
}

struct Tree<'a> {
    logic: &'a Logic<'a>,
    nodes: Vec<Node>,
    branches: FxHashMap<(usize, Key), Vec<(TermId, usize)>>,
}

pub(super) fn check(
    draft: &Draft,
    logic: &Logic,
    availability: &Availability,
    broken: &BrokenRows,
    report: &mut Report,
) {
    let criteria = draft.database.criteria.iter().zip(draft.rows(&criteria::SPEC));
    let unsound: FxHashSet<&Name> =
        criteria.filter(|&(_, &row)| broken.has(row)).map(|(it, _)| &it.name).collect();
    let is_unsound = |term: &Term| match term {
        Term::Named(sides) => sides.iter().any(|it| unsound.contains(&it.criterion)),
        Term::InPlace(_) => false,
    };
    let converse =
        draft.database.effects().filter(|it| it.verb == *CONVERSE).flat_map(|it| &it.arguments);
    let started_by_effects = FxHashSet::from_iter(converse.filter_map(|it| {
        if let Operand::Literal(name) = it { Some(name.to_name()) } else { None }
    }));
    let rules = logic.satisfiable().filter(|&(place, rule, _)| {
        !broken.has(draft.rule_rows[place])
            && !started_by_effects.contains(&rule.definition.name)
            && !rule.definition.terms.iter().any(is_unsound)
    });
    // The ordinary rules compete in the last list, and each layer has one before it.
    let mut contests = vec![Vec::new(); LAYER_IMPORTS.len() + 1];
    for entry @ (_, rule, demands) in rules {
        let is_made = draft.made_rules.contains_key(&rule.definition.name);
        let mut layers = LAYER_IMPORTS.iter();
        match layers.position(|it| it.competes_apart(&draft.database, demands, is_made)) {
            Some(layer) => contests[layer].push(entry),
            None if is_made
                || demands.texts(&CONCEPT).is_some_and(|it| it == [UNPROMPTED.clone()]) => {}
            None => contests[LAYER_IMPORTS.len()].push(entry),
        }
    }
    contests.into_iter().for_each(|rules| compare(rules, draft, logic, availability, report));
}

/// A rule with its position in the database, and the values that it demands of facts.
type Competitor<'a> = (usize, &'a RuleLogic<'a>, &'a Demands);

fn compare(
    rules: Vec<Competitor>,
    draft: &Draft,
    logic: &Logic,
    availability: &Availability,
    report: &mut Report,
) {
    let rivals =
        rules.iter().filter(|(_, rule, _)| availability.is_always_available(rule.definition));
    let tree = Tree::new(logic, rivals.map(|&(place, rule, _)| (place, rule)).collect());
    for (place, rule, demands) in rules {
        let Some((rival_place, rival)) = tree.better_than(rule, demands, availability) else {
            continue;
        };
        let cause = format!(
            "this {}: whenever it matches, so does {} ({}), which {}",
            if availability.is_conversation(rule.definition) {
                "conversation never starts"
            } else {
                "rule never fires"
            },
            Shown(rival.definition.name.as_str()),
            draft.rule_rows[rival_place].place(NAME),
            advantage(rival.bound.tier, rule.bound.tier),
        );
        let help = "narrow that rule or give it a `cooldown`, or raise this one with a heavier \
                    criterion or the flag `first`";
        let fault = Fault::new(Code::AlwaysBeaten, cause).help(help);
        report.add(draft.rule_rows[place].place(NAME), fault);
    }
}

fn advantage(winner: Tier, loser: Tier) -> &'static str {
    match winner {
        _ if winner == loser => "scores higher",
        Tier::First => "is flagged `first`",
        _ => "is not flagged `last`",
    }
}

fn value_key(fact: &Name, value: &Value) -> Key {
    match value {
        Value::Text(text) => Key::Text(fact.clone(), text.clone()),
        _ => Key::Number(fact.clone(), value.number().unwrap_or_default().to_bits()),
    }
}

fn term_keys(id: TermId, logic: &Logic) -> Vec<Key> {
    let keys_of = |fact: &Name, values: &ValueSet| match values.members() {
        Some(members) if members.len() <= 16 => {
            members.iter().map(|it| value_key(fact, it)).collect()
        }
        _ => vec![Key::Fact(fact.clone())],
    };
    let choices = &logic.terms[id].by_fact;
    let keys = choices.iter().take(16).flat_map(|(fact, values)| keys_of(fact, values));
    keys.chain((choices.len() > 1).then_some(Key::Term(id))).collect()
}

fn rule_keys(rule: &RuleLogic, demands: &Demands, logic: &Logic) -> Vec<Key> {
    let mut keys = Vec::new();
    for (fact, values) in demands.iter() {
        keys.extend(values.members().and_then(|members| Some(value_key(fact, members.first()?))));
        keys.push(Key::Fact(fact.clone()));
    }
    let choices = rule.terms.iter().filter(|&&(id, _)| logic.terms[id].by_fact.len() > 1);
    keys.extend(choices.map(|&(id, _)| Key::Term(id)));
    keys
}

impl<'a> Tree<'a> {
    fn new(logic: &'a Logic<'a>, mut rules: Vec<(usize, &RuleLogic)>) -> Self {
        let keys: Vec<Vec<Key>> = (0..logic.terms.len()).map(|id| term_keys(id, logic)).collect();
        let mut uses = vec![0_usize; logic.terms.len()];
        rules.iter().flat_map(|(_, rule)| &rule.terms).for_each(|&(id, _)| uses[id] += 1);
        // Rare terms that can be looked up by value go first, since they rule out the most.
        let order = |&id: &TermId| (matches!(keys[id].first(), Some(Key::Fact(_))), uses[id], id);
        rules.sort_by_key(|(_, rule)| std::cmp::Reverse(rule.bound));

        let root = rules.first().map(|(_, rule)| Node { rules: Vec::new(), best: rule.bound });
        let mut tree = Self { logic, nodes: Vec::from_iter(root), branches: FxHashMap::default() };
        let mut children: FxHashMap<(usize, TermId), usize> = FxHashMap::default();
        for (place, rule) in rules {
            let vetoes = |&id: &TermId| logic.terms[id].required && !logic.terms[id].always_holds;
            let mut path: Vec<TermId> =
                rule.terms.iter().map(|&(id, _)| id).filter(vetoes).collect();
            path.sort_by_key(order);
            let mut node = ROOT;
            for id in path {
                node = *children.entry((node, id)).or_insert_with(|| {
                    for key in &keys[id] {
                        let branches = tree.branches.entry((node, key.clone())).or_default();
                        branches.push((id, tree.nodes.len()));
                    }
                    tree.nodes.push(Node { rules: Vec::new(), best: rule.bound });
                    tree.nodes.len() - 1
                });
            }
            tree.nodes[node].rules.push(place);
        }
        tree
    }

    fn better_than(
        &self,
        rule: &RuleLogic,
        demands: &Demands,
        availability: &Availability,
    ) -> Option<(usize, &RuleLogic<'a>)> {
        self.nodes.first().filter(|root| root.best > rule.bound)?;
        let keys = rule_keys(rule, demands, self.logic);
        let (mut open, mut steps) = (vec![ROOT], 0..STEPS_PER_RULE);
        while let Some(node) = open.pop() {
            for &place in &self.nodes[node].rules {
                let Some(rival) =
                    self.logic.rules[place].as_ref().filter(|it| it.bound > rule.bound)
                else {
                    break;
                };
                steps.next()?;
                if self.outranks(rival, rule, demands)
                    && availability.has_cast_whenever(rival.definition, rule.definition)
                {
                    return Some((place, rival));
                }
            }
            let branches = keys.iter().filter_map(|key| self.branches.get(&(node, key.clone())));
            for branch in branches {
                let promising =
                    |&&(_, child): &&(TermId, usize)| self.nodes[child].best > rule.bound;
                for &(id, child) in branch.iter().take_while(promising) {
                    steps.next()?;
                    if rule.has_term(id) || demands.fulfils(&self.logic.terms[id]) {
                        open.push(child);
                    }
                }
            }
        }
        None
    }

    /// Whether the rival at its worst beats the rule at its best. Terms that both have cancel out.
    fn outranks(&self, rival: &RuleLogic, rule: &RuleLogic, demands: &Demands) -> bool {
        let own = |of: &RuleLogic, other: &RuleLogic| -> Vec<_> {
            let ids = of.terms.iter().map(|&(id, _)| id).filter(|&id| !other.has_term(id));
            ids.map(|id| &self.logic.terms[id]).collect()
        };
        let least: Score = own(rival, rule).iter().map(|term| term.least_weight(demands)).sum();
        let most: Score = own(rule, rival).iter().map(|term| term.best_weight()).sum();
        (rival.bound.tier, least) > (rule.bound.tier, most)
    }
}
