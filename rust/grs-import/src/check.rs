//! Checks that need every sheet to have been read.

use grs_core::Name;
use grs_core::database::{NestingProblem, Term, nesting_problems};

use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::lint::mentions::Mentions;
use crate::read::{Draft, Names};
use crate::sheet::Sheet;

/// Names of a kind are not checked while a sheet that may define them is unreadable: one cause
/// would bury itself under hundreds of errors.
pub(crate) fn references(draft: &Draft, lost_kinds: &[SheetKind], report: &mut Report) {
    let rules = || draft.database.rules.iter().zip(&draft.rule_rows);
    if !lost_kinds.contains(&SheetKind::Criteria) {
        for (rule, row) in rules() {
            for term in &rule.terms {
                let Term::Named(references) = term else { continue };
                for name in references.iter().map(|reference| &reference.criterion) {
                    let place = || row.place(Column::Criteria);
                    expect(name, &draft.criteria, Code::UnknownCriterion, place, report);
                }
            }
        }
    }
    if !lost_kinds.iter().any(|kind| matches!(kind, SheetKind::Responses | SheetKind::Rules)) {
        for (rule, row) in rules() {
            for name in &rule.groups {
                let place = || row.place(Column::Responses);
                expect(name, &draft.groups, Code::UnknownGroup, place, report);
            }
        }
        for link in &draft.group_links {
            expect(&link.inner, &draft.groups, Code::UnknownGroup, || link.place, report);
        }
    }
}

pub(crate) fn expect<'a>(
    name: &Name,
    names: &Names,
    code: Code,
    place: impl FnOnce() -> Place<'a>,
    report: &mut Report,
) {
    if names.defined.contains_key(name) {
        return;
    }
    let place = place();
    if !report.is_first(code, name, place) {
        return;
    }
    let fault = Fault::new(code, format!("no {} is named {}", names.item, Shown(name.as_str())));
    let fault = if names.switched_off.contains(name) {
        fault.help("its row is switched off with `#`")
    } else {
        let nearest = report.nearest(name.as_str(), names.defined.keys().map(Name::as_str));
        let general = match code {
            Code::UnknownCriterion if ["and", "&", "&&"].contains(&name.folded()) => {
                "all of a rule's terms must hold, so put only a space between them"
            }
            Code::UnknownCriterion if name.folded() == "or" => {
                "join criteria or values with `|`, as in `IsEm|IsBo` or `floor=1|2`, or write two rules"
            }
            Code::UnknownCriterion if name.folded() == "not" => {
                "write `!` before a criterion, as in `!IsEm`, or `!=` in a test"
            }
            Code::UnknownCriterion if name.as_str().contains(['≤', '≥', '≠']) => {
                "write `<=`, `>=` or `!=`"
            }
            Code::UnknownCriterion if name.folded().starts_with(grs_mind::names::TAG) => {
                &format!("a tag is a number from 0 to 1, so write {}", Shown(&format!("{name}>0")))
            }
            Code::UnknownTag => {
                "give it a row in a lexicon sheet; one with no word is for the game to supply"
            }
            Code::UnknownQuestion => {
                "define it in a questions sheet, which is headed `name,response,expect`"
            }
            Code::UnknownFaction => {
                "give it a row in a factions sheet, as every character and faction needs; in a list, \
                 a name with a space goes in \"quotes\""
            }
            Code::UnknownDeed => "define it in a deeds sheet, which is headed `name,impact,reach`",
            Code::UnknownNode => {
                "give it rows in this npc's dialog; to end a talk, write `yes` under `ends`"
            }
            Code::UnknownItem => {
                "define it in an items sheet, which is headed `id,name,description` and has `x_` before any column of your own"
            }
            Code::UnknownQuest => {
                "define it in a quests sheet, which is headed `quest,stage,journal,done`"
            }
            Code::UnknownStage => "write one of this quest's stages, or `done` or `failed`",
            Code::UnknownCharacter => {
                "give it a row in an actors sheet; in an effect, a name with a space goes in \"quotes\""
            }
            Code::UnknownContainer => "define it in a stocks sheet, or name a character",
            Code::UnknownCriterion if name.folded().starts_with(grs_story::names::HAS) => {
                &format!("this fact is a count, so write {}", Shown(&format!("{name}>0")))
            }
            Code::UnknownCriterion if name.folded().starts_with(grs_story::names::FATE) => {
                "to test a fate, write `_` for each space in the name: `fate.Old_Tom!=\"alive\"`"
            }
            Code::UnknownBehaviour => {
                "define it in a behaviours sheet, which is headed `name,responsetype,response,exit`"
            }
            Code::UnknownMotivation => "list it under the `motivations` of some faction",
            Code::UnknownCriterion
                if name.folded().starts_with(grs_social::names::IN)
                    || name.folded().starts_with(grs_social::names::KNOWS)
                    || name.folded().starts_with(grs_story::names::READ) =>
            {
                &format!("to test the fact, write {}", Shown(&format!("{name}=true")))
            }
            Code::UnknownCriterion => "define it in a criteria sheet, or test a fact: `health<30`",
            _ => "this names a group of a responses sheet; a line to say goes under `response`",
        };
        fault.help(general).did_you_mean(nearest)
    };
    report.add(place, fault);
}

/// For concepts that a layer's cells list.
pub(crate) fn expect_answers(
    listed: &[(Name, Place)],
    mentions: &Mentions,
    help: &str,
    report: &mut Report,
) {
    let answered: rustc_hash::FxHashSet<&Name> =
        mentions.concepts.iter().map(|&(name, _)| name).collect();
    for (concept, place) in listed.iter().filter(|(concept, _)| !answered.contains(concept)) {
        let cause = format!("no rule answers the concept {}", Shown(concept.as_str()));
        let nearest = report.nearest(concept.as_str(), answered.iter().map(|it| it.as_str()));
        report
            .add(*place, Fault::new(Code::UnknownConcept, cause).help(help).did_you_mean(nearest));
    }
}

pub(crate) fn nesting(draft: &Draft, report: &mut Report) {
    let links = draft.group_links.iter().map(|link| ((&link.outer, &link.inner), link.place));
    let places: rustc_hash::FxHashMap<_, _> = links.collect();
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

/// A list of tasks headed `Name` and `Priority` is taken for concepts, to its writer's surprise.
pub(crate) fn unintended_tabs(sheets: &[Sheet], report: &mut Report) {
    let is_unnamed = |sheet: &&Sheet| {
        !sheet.tab.is_empty()
            && sheet.kind == SheetKind::Concepts
            && !sheet.kind.is_word_of(&sheet.tab)
    };
    for sheet in sheets.iter().filter(is_unnamed) {
        let mut errors = report.diagnostics.iter().filter(|it| it.is_error());
        if errors.any(|it| it.file == sheet.path && it.tab == sheet.tab) {
            let cause = "by its header, this tab is read as a concepts sheet";
            let fault =
                Fault::new(Code::NotASheet, cause).help("if it is none, put `#` before its name");
            report.add(Place::file(&sheet.path).in_tab(&sheet.tab), fault);
        }
    }
}
