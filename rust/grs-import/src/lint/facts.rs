//! Finds facts that are used as two types, or that the facts sheet does not know.

use grs_core::database::FactKind;
use grs_core::{Name, supplied};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::{Draft, FactMention, Mentions};
use crate::registry::LayersInUse;
use crate::sheets::facts;
use crate::syntax;

fn kind_name(kind: FactKind) -> &'static str {
    match kind {
        FactKind::Text | FactKind::Actor => "text",
        FactKind::Number => "a number",
        FactKind::Bool => "`true` or `false`",
    }
}

/// Reports each cell that differs from its fact's declared type, or else from what most cells use.
pub(super) fn check_types(
    draft: &Draft,
    mentions: &Mentions,
    layers: &LayersInUse,
    report: &mut Report,
) {
    let mut known: FxHashMap<&Name, (FactKind, &str)> = FxHashMap::default();
    let declared = draft.database.facts.iter().filter_map(|fact| {
        let kind = fact.kind.or(fact.default.as_ref().map(FactKind::of))?.of_values();
        Some((&fact.name, (kind, "the facts sheet has it")))
    });
    known.extend(declared);
    known.extend(supplied::all().map(|(fact, kind)| (fact, (kind, "GRS supplies it"))));
    known.extend(mentions.facts.iter().filter_map(|FactMention { fact, .. }| {
        Some((fact, (layers.supplier(fact)?.1.kind?, "GRS supplies it")))
    }));

    let typed = || mentions.facts.iter().filter(|it| it.as_text || it.as_number);
    // For each fact, this holds the lead in cells of the type that was used first, and the first
    // use of each type.
    let mut uses: FxHashMap<&Name, (i64, &FactMention, Option<&FactMention>)> =
        FxHashMap::default();
    for mention in typed() {
        let (lead, first, other) = uses.entry(&mention.fact).or_insert((0, mention, None));
        if mention.as_text == first.as_text {
            *lead += 1;
        } else {
            *lead -= 1;
            other.get_or_insert(mention);
        }
    }
    for mention in typed() {
        let (usual_kind, witness) = match (known.get(&mention.fact), uses.get(&mention.fact)) {
            (Some(&(kind, source)), _) => (kind, source.to_owned()),
            (None, Some(&(lead, first, Some(other)))) => {
                let usual = if lead >= 0 { first } else { other };
                let verb = if usual.is_write { "writes" } else { "tests" };
                (usual.kind(), format!("{} {verb} it", usual.place))
            }
            _ => continue,
        };
        if mention.as_text != (usual_kind == FactKind::Text) {
            let cause = format!(
                "the fact {} is {} as {} here, but {witness} as {}",
                Shown(mention.fact.as_str()),
                if mention.is_write { "written" } else { "tested" },
                kind_name(mention.kind()),
                kind_name(usual_kind),
            );
            let help = "a text never equals a number, so make them agree: `\"5\"` is text, and \
                        `5` and `true` are numbers";
            report.add(mention.place, Fault::new(Code::MixedTypes, cause).help(help));
        }
    }
}

/// A fact needs no declaration if the sheets both write it and read it.
pub(super) fn check_declared(
    draft: &Draft,
    mentions: &Mentions,
    sums: &FxHashSet<&Name>,
    layers: &LayersInUse,
    report: &mut Report,
) {
    if !draft.has_sheet(&facts::SPEC) {
        return;
    }
    let named = |is_write: bool| -> FxHashSet<&Name> {
        mentions.facts.iter().filter(|it| it.is_write == is_write).map(|it| &it.fact).collect()
    };
    let (read, written) = (named(false), named(true));
    let given =
        || draft.names(&facts::SPEC).defined.keys().chain(supplied::all().map(|(fact, _)| fact));
    let mut reported = FxHashSet::default();
    for FactMention { fact, is_write, place, .. } in &mentions.facts {
        let (counterparts, lack) =
            if *is_write { (&read, "nothing reads it") } else { (&written, "no rule writes it") };
        let is_known = counterparts.contains(fact)
            || draft.names(&facts::SPEC).defined.contains_key(fact)
            || supplied::includes(fact)
            || (fact.folded() == "distance" && mentions.of_other_actors.contains(fact))
            || layers.supplier(fact).is_some()
            || (*is_write && layers.iter().any(|layer| layer.reads_fact(fact)));
        // A sum, and a placeholder that is no name, have warnings of their own.
        let is_unknown = !is_known && !sums.contains(fact) && syntax::word(fact.as_str()).is_ok();
        if is_unknown && reported.insert((fact, place.file, place.tab, place.row)) {
            let cause = format!("the facts sheet has no {}, and {lack}", Shown(fact.as_str()));
            let candidates = given().chain(counterparts.iter().copied()).map(Name::as_str);
            let candidates = candidates.chain(layers.families().map(|family| family.name));
            let fault = Fault::new(Code::UnknownFact, cause)
                .help("if the game knows this fact, add it to the facts sheet")
                .did_you_mean(report.nearest(fact.as_str(), candidates));
            report.add(*place, fault);
        }
    }
}
