//! Finds definitions that no rule uses.

use grs_core::database::Term;
use grs_core::logic::Logic;
use grs_core::{Name, supplied};
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::{Draft, Names};
use crate::sheets::{concepts, criteria, responses};

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let terms = draft.database.rules.iter().flat_map(|rule| &rule.terms);
    // Many rules share one term, whose names need to be looked at only once.
    let mut seen = FxHashSet::default();
    let references = terms.flat_map(|term| match term {
        Term::Named(references) if seen.insert(references.as_ptr()) => &references[..],
        _ => &[],
    });
    let criteria: FxHashSet<&Name> = references.map(|it| &it.criterion).collect();
    let help = "list it under a rule's `criteria`, or switch it off with `#`";
    report_unused(draft.names(&criteria::SPEC), &criteria, Code::UnusedCriterion, help, report);

    let listed = draft.database.rules.iter().flat_map(|rule| &rule.groups);
    let groups = listed.chain(draft.group_links.iter().map(|link| &link.inner)).collect();
    let help =
        "its lines never play: list it under a rule's `responses`, or switch it off with `#`";
    report_unused(draft.names(&responses::SPEC), &groups, Code::UnusedGroup, help, report);
}

/// `tested` holds the concepts that rules and criteria test for.
pub(super) fn check_concepts(
    draft: &Draft,
    logic: &Logic,
    tested: &FxHashSet<Name>,
    report: &mut Report,
) {
    // A rule that names no concept answers them all.
    if logic.satisfiable().all(|(.., demands)| demands.texts(&supplied::CONCEPT).is_some()) {
        let counting = draft.database.concepts.iter().filter(|it| it.writes().next().is_some());
        let concepts = tested.iter().chain(counting.map(|it| &it.name)).collect();
        let help = "write a rule for it, or switch it off with `#`";
        report_unused(draft.names(&concepts::SPEC), &concepts, Code::UnusedConcept, help, report);
    }
}

fn report_unused(
    names: &Names,
    used: &FxHashSet<&Name>,
    code: Code,
    help: &str,
    report: &mut Report,
) {
    let mut unused: Vec<_> =
        names.defined.iter().filter(|(name, _)| !used.contains(name)).collect();
    if unused.is_empty() {
        return;
    }
    unused.sort_by_key(|(name, _)| *name);
    // Only a concept can be used without being defined.
    let undefined: Vec<&str> = used
        .iter()
        .filter(|name| !names.defined.contains_key(name))
        .map(|it| it.as_str())
        .collect();
    for (name, &place) in unused {
        let cause = format!("no rule uses the {} {}", names.naming.noun, Shown(name.as_str()));
        let nearest = Some(&undefined)
            .filter(|it| !it.is_empty())
            .and_then(|it| report.nearest(name.as_str(), it.iter().copied()));
        report.add(place, Fault::new(code, cause).help(help).did_you_mean(nearest));
    }
}
