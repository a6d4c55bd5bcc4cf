//! Every character, faction, deed and motivation that a cell names must exist.

use grs_core::Name;
use grs_core::database::Operand;
use grs_core::database::social::Reach;
use grs_core::layer::{Parameter, after};
use grs_social::names::{self, A_DEED, AFFINITY, CERTAINTY, IN, KNOWS};
use grs_social::{SOCIAL, Settings};
use rustc_hash::FxHashSet;

use super::ancestry;
use crate::check::expect;
use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::lint::mentions::Mentions;
use crate::read::{Draft, Names};

#[derive(Default)]
struct Named<'a> {
    factions: Vec<(Name, Place<'a>)>,
    deeds: Vec<(Name, Place<'a>)>,
}

pub(crate) fn check<'a>(
    draft: &'a Draft<'a>,
    mentions: &Mentions<'a>,
    lost_kinds: &[SheetKind],
    report: &mut Report,
) {
    let social = &draft.social;
    let mut named = Named { factions: social.named_in_affinities.clone(), deeds: Vec::new() };
    named.in_factions(draft, report);
    named.in_effects(draft);
    named.in_facts(draft, mentions);
    let kinds = [
        (SheetKind::Factions, named.factions, &social.factions, Code::UnknownFaction),
        (SheetKind::Deeds, named.deeds, &social.deeds, Code::UnknownDeed),
    ];
    for (_, cells, defined, code) in kinds.into_iter().filter(|it| !lost_kinds.contains(&it.0)) {
        cells.iter().for_each(|(name, place)| expect(name, defined, code, || *place, report));
    }
    for (faction, fault) in ancestry::faults(&draft.database.social.factions) {
        report.add(social.faction_rows[faction].place(Column::Parents), fault);
    }
    if !lost_kinds.iter().any(|kind| matches!(kind, SheetKind::Factions | SheetKind::Deeds)) {
        check_motivations(draft, report);
    }
    check_deeds(draft, report);
    for &(test, place) in mentions.tests.iter().filter(|(test, _)| test.fact == *names::REACH) {
        let reaches = Reach::ALL.map(Reach::as_str);
        for text in test.texts().filter(|text| !reaches.contains(&text.folded())) {
            let fault = Fault::new(
                Code::Contradiction,
                format!("`reach` is never {}", Shown(text.as_str())),
            )
            .help("it is `victim`, `sight`, `shout`, `radio` or `hive`");
            report.add(place, fault.did_you_mean(grs_core::nearest(text.as_str(), reaches)));
        }
    }
}

impl<'a> Named<'a> {
    fn in_factions(&mut self, draft: &Draft<'a>, report: &mut Report) {
        for (faction, row) in draft.database.social.factions.iter().zip(&draft.social.faction_rows)
        {
            let (parents, knows) = (row.place(Column::Parents), row.place(Column::Knows));
            self.factions.extend(faction.parents.iter().map(|parent| (parent.clone(), parents)));
            for deed in &faction.knows {
                self.deeds.push((deed.kind.clone(), knows));
                let parties = [&deed.doer].into_iter().chain(&deed.target);
                self.factions.extend(parties.map(|name| (name.clone(), knows)));
                if deed.doer == faction.name {
                    let cause =
                        "nobody judges or tells of their own deed, so this one does nothing here";
                    report.add(
                        knows,
                        Fault::new(Code::SuspectCell, cause).help("give it to a witness"),
                    );
                }
            }
        }
    }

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
        let (factions, deeds) = (&draft.social.factions, &draft.social.deeds);
        let has = |names: &Names, name: &Name| names.defined.contains_key(name).then_some(());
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
        for &(test, place) in mentions.tests.iter().filter(|(test, _)| test.fact == *names::DEED) {
            self.deeds.extend(test.texts().map(|deed| (deed.clone(), place)));
        }
    }
}

/// One with no weight at all may be there only to be `witnessed`.
fn check_deeds(draft: &Draft, report: &mut Report) {
    for (deed, row) in draft.database.social.deeds.iter().zip(&draft.social.deed_rows) {
        let amounts = deed.impact.into_iter().chain(deed.bearings.iter().map(|it| it.1));
        let weight: f64 = amounts.map(f64::abs).sum();
        if weight > 0.0 && weight < Settings::default().least_remembered {
            let fault = Fault::new(
                Code::SuspectCell,
                "this deed weighs less than 1, so nobody remembers it",
            );
            let column = if deed.impact.is_some() { Column::Impact } else { Column::Bearings };
            report.add(row.place(column), fault.help("impacts and bearings run from -100 to 100"));
        }
        if (deed.reach, deed.is_secret) == (Some(Reach::Victim), Some(true)) {
            let cause = "this deed reaches only its target, and is a secret from it, so nobody learns of it";
            report.add(row.place(Column::Secret), Fault::new(Code::SuspectCell, cause));
        }
    }
}

/// A motivation has no row, so each side is held to the other.
fn check_motivations(draft: &Draft, report: &mut Report) {
    let (sheets, mut held) = (&draft.database.social, Names::new("motivation"));
    let factions = || sheets.factions.iter().zip(&draft.social.faction_rows);
    for (faction, row) in factions() {
        let place = row.place(Column::Motivations);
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
    for (deed, row) in sheets.deeds.iter().zip(&draft.social.deed_rows) {
        for (name, _) in &deed.bearings {
            expect(name, &held, Code::UnknownMotivation, || row.place(Column::Bearings), report);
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
            report.add(row.place(Column::Motivations), fault.did_you_mean(nearest));
        }
    }
}
