//! Every character, faction, deed and motivation that a cell names must exist.

use grs_core::Name;
use grs_core::database::Operand;
use grs_core::database::social::Reach;
use grs_core::layer::{Parameter, after};
use grs_social::names::{self, A_DEED, AFFINITY, CERTAINTY, IN, KNOWS};
use grs_social::{SOCIAL, Settings};
use rustc_hash::FxHashSet;

use super::deeds::{self, BEARINGS, IMPACT, SECRET};
use super::factions::{self, MOTIVATIONS, PARENTS};
use super::{affinities, ancestry};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::draft::{Draft, Mentions, Names};
use crate::schema::Naming;

/// A motivation has no row of its own. The factions that list it define it.
const MOTIVATION: Naming = Naming {
    noun: "motivation",
    code: Code::UnknownMotivation,
    help: "list it under the `motivations` of some faction",
};

/// The names that effects and tests refer to, each with its cell.
#[derive(Default)]
struct Named<'a> {
    factions: Vec<(Name, Place<'a>)>,
    deeds: Vec<(Name, Place<'a>)>,
}

pub(super) fn check<'a>(draft: &'a Draft<'a>, mentions: &Mentions<'a>, report: &mut Report) {
    let mut named = Named::default();
    named.in_effects(draft);
    named.in_facts(draft, mentions);
    let kinds = [(&factions::SPEC, named.factions), (&deeds::SPEC, named.deeds)];
    for (spec, cells) in kinds.iter().filter(|(spec, _)| !draft.is_lost(spec)) {
        cells.iter().for_each(|(name, place)| draft.names(spec).expect(name, *place, report));
    }
    check_factions(draft, report);
    check_traits(draft, report);
    if !kinds.iter().any(|(spec, _)| draft.is_lost(spec)) {
        check_motivations(draft, report);
    }
    check_deeds(draft, report);
    let reaches = Reach::ALL.map(Reach::as_str);
    let tested = mentions.texts_tested(&names::REACH);
    for (text, place) in tested.filter(|(text, _)| !reaches.contains(&text.folded())) {
        let fault =
            Fault::new(Code::Contradiction, format!("`reach` is never {}", Shown(text.as_str())))
                .help("it is `victim`, `sight`, `shout`, `radio` or `hive`");
        report.add(place, fault.did_you_mean(grs_core::nearest(text.as_str(), reaches)));
    }
}

impl<'a> Named<'a> {
    fn in_effects(&mut self, draft: &Draft<'a>) {
        for (effect, place) in draft.effects().filter(|(effect, _)| !effect.is_the_games) {
            let verb = SOCIAL.verb(&effect.verb).filter(|verb| verb.takes(effect.arguments.len()));
            for (parameter, argument) in
                verb.iter().flat_map(|it| it.parameters).zip(&effect.arguments)
            {
                let names = match parameter {
                    Parameter::Number | Parameter::Count(_) => continue,
                    Parameter::Named(A_DEED) => &mut self.deeds,
                    Parameter::Named(_) | Parameter::Optional(_) => &mut self.factions,
                };
                if let Operand::Literal(name) = argument {
                    names.push((Name::new(&name.to_string()), place));
                }
            }
        }
    }

    fn in_facts(&mut self, draft: &Draft, mentions: &Mentions<'a>) {
        let (factions, deeds) = (draft.names(&factions::SPEC), draft.names(&deeds::SPEC));
        let has = |names: &Names, name: &Name| names.has(name).then_some(());
        for mention in mentions.facts.iter().filter(|mention| !mention.is_write) {
            let (fact, place) = (&mention.fact, mention.place);
            let mut someone = after(AFFINITY, fact).or_else(|| after(CERTAINTY, fact));
            for (prefix, defined, unknown) in
                [(IN, factions, &mut self.factions), (KNOWS, deeds, &mut self.deeds)]
            {
                match names::split(prefix, fact, |name| has(defined, name)) {
                    Some(Ok(((), rest))) => someone = rest,
                    Some(Err(name)) => unknown.push((name, place)),
                    None => {}
                }
            }
            let is_known = |name: &Name| {
                names::is_party(name) || names::find_spaced(name, |it| has(factions, it)).is_some()
            };
            self.factions.extend(someone.filter(|name| !is_known(name)).map(|name| (name, place)));
        }
        self.deeds
            .extend(mentions.texts_tested(&names::DEED).map(|(it, place)| (it.clone(), place)));
    }
}

fn check_factions(draft: &Draft, report: &mut Report) {
    let (factions, rows) = (&draft.database.social.factions, draft.rows(&factions::SPEC));
    for (faction, row) in factions.iter().zip(rows) {
        for _ in faction.knows.iter().filter(|deed| deed.doer == faction.name) {
            let cause = "nobody judges or tells of their own deed, so knowing it does nothing here";
            let fault =
                Fault::new(Code::SuspectCell, cause).help("list the deed on a witness's row");
            report.add(row.place(factions::KNOWS), fault);
        }
    }
    for (faction, fault) in ancestry::faults(factions) {
        report.add(rows[faction].place(PARENTS), fault);
    }
}

/// Finds the affinities between a trait and a row that is none, which no character inherits.
fn check_traits(draft: &Draft, report: &mut Report) {
    let sheets = &draft.database.social;
    let traits = sheets.factions.iter().filter(|it| it.is_trait == Some(true));
    let traits = FxHashSet::from_iter(traits.map(|it| &it.name));
    for (affinity, row) in sheets.affinities.iter().zip(draft.rows(&affinities::SPEC)) {
        let (own, other) = match [&affinity.from, &affinity.to].map(|it| traits.contains(it)) {
            [true, false] => (&affinity.from, &affinity.to),
            [false, true] => (&affinity.to, &affinity.from),
            _ => continue,
        };
        let [own, other] = [own, other].map(|it| Shown(it.as_str()));
        let cause = format!(
            "{own} is a trait and {other} is not, so this changes no feeling between characters"
        );
        let help = format!(
            "only feelings between traits add up; give {other} a trait, and name that here"
        );
        report.add(row.place(affinities::TO), Fault::new(Code::SuspectCell, cause).help(help));
    }
}

/// A deed with no weight at all gets no warning, since it may be there only to be `witnessed`.
fn check_deeds(draft: &Draft, report: &mut Report) {
    for (deed, row) in draft.database.social.deeds.iter().zip(draft.rows(&deeds::SPEC)) {
        let amounts = deed.impact.into_iter().chain(deed.bearings.iter().map(|it| it.1));
        let weight: f64 = amounts.map(f64::abs).sum();
        if weight > 0.0 && weight < Settings::default().least_remembered {
            let fault = Fault::new(
                Code::SuspectCell,
                "this deed weighs less than 1, so nobody remembers it",
            );
            let column = if deed.impact.is_some() { IMPACT } else { BEARINGS };
            report.add(row.place(column), fault.help("impacts and bearings run from -100 to 100"));
        }
        if (deed.reach, deed.is_secret) == (Some(Reach::Victim), Some(true)) {
            let cause = "this deed reaches only its target, and is a secret from it, so nobody learns of it";
            report.add(row.place(SECRET), Fault::new(Code::SuspectCell, cause));
        }
    }
}

/// Compares the motivations that factions hold with those that deeds bear on.
fn check_motivations(draft: &Draft, report: &mut Report) {
    let (sheets, mut held) = (&draft.database.social, Names::new(MOTIVATION));
    let factions = || sheets.factions.iter().zip(draft.rows(&factions::SPEC));
    for (faction, row) in factions() {
        let place = row.place(MOTIVATIONS);
        held.defined.extend(faction.motivations.iter().map(|(name, _)| (name.clone(), place)));
    }
    let (mut borne, errors) =
        (FxHashSet::default(), report.diagnostics.iter().filter(|it| it.is_error()));
    // What a wrong cell was meant to hold is not known.
    if errors
        .into_iter()
        .any(|it| matches!(it.code, Code::BadList | Code::BadNumber | Code::BadName))
    {
        return;
    }
    for (deed, row) in sheets.deeds.iter().zip(draft.rows(&deeds::SPEC)) {
        for (name, _) in &deed.bearings {
            held.expect(name, row.place(BEARINGS), report);
            borne.insert(name);
        }
    }
    let are_all_held = borne.iter().all(|&name| held.defined.contains_key(name));
    for (faction, row) in factions().filter(|_| are_all_held) {
        for (name, _) in faction.motivations.iter().filter(|(name, _)| !borne.contains(name)) {
            let cause = format!("no deed bears on the motivation {}", Shown(name.as_str()));
            let nearest = report.nearest(name.as_str(), borne.iter().map(|it| it.as_str()));
            let fault =
                Fault::new(Code::UnusedMotivation, cause).help("list it under a deed's `bearings`");
            report.add(row.place(MOTIVATIONS), fault.did_you_mean(nearest));
        }
    }
}
