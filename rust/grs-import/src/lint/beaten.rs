//! Finds rules that never fire, because another matches whenever they do and ranks higher.

use grs_core::database::conversation::{CONVERSE, UNPROMPTED};
use grs_core::database::{Operand, Term, Tier};
use grs_core::logic::{Demands, Logic, RuleLogic};
use grs_core::supplied::CONCEPT;
use grs_core::{Name, Score};
use rustc_hash::FxHashSet;

use super::availability::Availability;
use super::broken::BrokenRows;
use super::rivals::Rivals;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::registry::LAYER_IMPORTS;
use crate::schema::NAME;
use crate::sheets::criteria;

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
    let available =
        rules.iter().filter(|(_, rule, _)| availability.is_always_available(rule.definition));
    let mut rivals = Rivals::new(logic, available.map(|&(place, rule, _)| (place, rule)).collect());
    for (place, rule, demands) in rules {
        let wins = |rival: &RuleLogic| {
            outranks(rival, rule, demands, logic)
                && availability.has_cast_whenever(rival.definition, rule.definition)
        };
        let Some((rival_place, rival)) = rivals.find(rule, demands, wins) else { continue };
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

/// Whether the rival at its worst beats the rule at its best. Terms that both have cancel out.
fn outranks(rival: &RuleLogic, rule: &RuleLogic, demands: &Demands, logic: &Logic) -> bool {
    let rivals = rival.terms.iter().filter(|&&(id, _)| !rule.has_term(id));
    let own = rule.terms.iter().filter(|&&(id, _)| !rival.has_term(id));
    let least: Score = rivals.map(|&(id, _)| logic.terms[id].least_weight(demands)).sum();
    let most: Score = own.map(|&(id, _)| logic.terms[id].best_weight()).sum();
    (rival.bound.tier, least) > (rule.bound.tier, most)
}
