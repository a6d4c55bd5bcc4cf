//! Every criterion, group and other definition that a cell names must exist.

use grs_core::Name;
use grs_core::database::{NestingProblem, Term, nesting_problems};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::registry::LAYER_IMPORTS;
use crate::sheets::rules::{self, CRITERIA, RESPONSES};
use crate::sheets::{criteria, responses};

pub(super) fn check_rules(draft: &Draft, report: &mut Report) {
    let rules = || draft.database.rules.iter().zip(&draft.rule_rows);
    let (criteria, groups) = (draft.names(&criteria::SPEC), draft.names(&responses::SPEC));
    // Many rules share one term, which need not be checked again once it is found sound.
    let mut sound = FxHashSet::default();
    for (rule, row) in rules().filter(|_| !draft.is_lost(&criteria::SPEC)) {
        for term in &rule.terms {
            let Term::Named(references) = term else { continue };
            if !sound.insert(references.as_ptr()) {
                continue;
            }
            for name in references.iter().map(|it| &it.criterion).filter(|it| !criteria.has(it)) {
                sound.remove(&references.as_ptr());
                let advice = advice_for_criterion(name);
                let help = advice.as_deref().unwrap_or(criteria.naming.help);
                criteria.expect_with_help(name, row.place(CRITERIA), help, report);
            }
        }
    }
    if !draft.is_lost(&responses::SPEC) && !draft.is_lost(&rules::SPEC) {
        for (rule, row) in rules() {
            for name in rule.groups.iter().filter(|it| !groups.has(it)) {
                groups.expect(name, row.place(RESPONSES), report);
            }
        }
        draft.group_links.iter().for_each(|link| groups.expect(&link.inner, link.place, report));
    }
}

/// Says what the writer may have meant by a word that names no criterion.
fn advice_for_criterion(name: &Name) -> Option<String> {
    let advice = match name.folded() {
        "and" | "&" | "&&" => "all of a rule's terms must hold, so put only a space between them",
        "or" => {
            "join criteria or values with `|`, as in `IsEm|IsBo` or `floor=1|2`, or write two rules"
        }
        "not" => "write `!` before a criterion, as in `!IsEm`, or `!=` in a test",
        _ => return LAYER_IMPORTS.iter().find_map(|layer| layer.advice_for_bare_fact(name)),
    };
    Some(advice.to_owned())
}

/// Checks the names that readers have noted with [`Draft::refer`].
pub(super) fn check_cells(draft: &Draft, report: &mut Report) {
    for kind in draft.kinds().iter().filter(|kind| !draft.is_lost(kind.spec)) {
        kind.references.iter().for_each(|(name, place)| kind.names.expect(name, *place, report));
    }
}

pub(super) fn check_nesting(draft: &Draft, report: &mut Report) {
    let links = draft.group_links.iter().map(|link| ((&link.outer, &link.inner), link.place));
    let places: FxHashMap<_, _> = links.collect();
    for problem in nesting_problems(&draft.database.groups) {
        let code = match problem {
            NestingProblem::Cycle(_) => Code::GroupCycle,
            NestingProblem::TooDeep { .. } => Code::Limit,
        };
        if let Some(&place) = places.get(&problem.link()) {
            report.add(place, Fault::new(code, problem.to_string()));
        }
    }
}
