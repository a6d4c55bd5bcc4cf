//! Finds criteria that nothing passes, and rules whose terms cannot all hold.

use grs_core::database::{Condition, Term};
use grs_core::logic::{Clash, Logic, RuleLogic, ValueSet};
use grs_core::{Score, supplied};

use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::sheets::criteria::{self, MATCH};
use crate::sheets::rules::column_of;

const TERMS_NAMED: usize = 4;

pub(super) fn check(draft: &Draft, logic: &Logic, report: &mut Report) {
    for (criterion, row) in draft.database.criteria.iter().zip(draft.rows(&criteria::SPEC)) {
        if logic.side(&criterion.condition, false, Score::ZERO).values.is_empty() {
            report.add(row.place(MATCH), impossible(&criterion.condition));
        }
    }
    for (rule, &row) in logic.rules.iter().zip(&draft.rule_rows) {
        let Some(rule @ RuleLogic { demands: Err(Clash(ids)), .. }) = rule else { continue };
        let clashing = rule.terms.iter().filter(|(id, _)| ids.contains(id));
        let terms: Vec<&Term> = clashing.map(|&(_, term)| term).collect();
        let Some(&last) = terms.last() else { continue };
        let fault = match terms[..] {
            [Term::InPlace(condition)] => impossible(condition),
            // This contradiction has been reported at the criterion.
            [Term::Named(sides)] if sides.iter().all(|side| !side.negated) => continue,
            [only] => {
                let cause = format!("{} never holds, so this rule never fires", shown(only));
                Fault::new(Code::Contradiction, cause).help("the criterion is always true")
            }
            _ => clash(&terms),
        };
        report.add(row.place(column_of(last, rule.definition, row)), fault);
    }
}

fn shown(term: &Term) -> String {
    Shown(&term.to_string()).to_string()
}

fn clash(terms: &[&Term]) -> Fault {
    let mut names: Vec<String> = terms.iter().rev().take(TERMS_NAMED).map(|it| shown(it)).collect();
    names.reverse();
    let last = names.pop().unwrap_or_default();
    let (more, all) = match terms.len() {
        2 => ("", "both"),
        ..=TERMS_NAMED => ("", "all"),
        _ => ("earlier terms, ", "all"),
    };
    let cause = format!(
        "{more}{} and {last} cannot {all} hold, so this rule never fires",
        names.join(", ")
    );
    Fault::new(Code::Contradiction, cause).help("remove one; if either will do, join them with `|`")
}

fn impossible(condition: &Condition) -> Fault {
    let is_empty = ValueSet::passing(&condition.pattern).is_some_and(|it| it.is_empty());
    let help = match &condition.fact {
        _ if is_empty => "`,` demands all its parts; if one will do, join them with `|`",
        fact if *fact == *supplied::RANDOMNUM => "`randomnum` is from 0 to just under 100",
        fact if supplied::includes(fact) => "GRS always supplies this fact, as a text",
        _ => "see this fact's `type` and `default` in the facts sheet",
    };
    let cause = format!("{} never holds", Shown(&condition.to_string()));
    Fault::new(Code::Contradiction, cause).help(help)
}
