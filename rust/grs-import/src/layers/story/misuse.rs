//! Finds effects and tests whose names all exist, and that still cannot mean what was intended.

use grs_core::database::{Comparison, Condition, Effect, Operand, Test};
use grs_core::layer::after;
use grs_core::{Name, Value};
use grs_story::names::{
    ALIVE, FATE, FATE_VERB, GIVE_VERB, HAS, NOBODY, QUEST, READ, STAGE, STOCK_VERB, TAKE_VERB,
    UNSTARTED,
};
use grs_story::{MOST_OF_AN_ITEM, STORY, Status};
use rustc_hash::FxHashSet;

use super::effects::{fact_written, literal, named, place_of_npc, verb_of};
use super::goods::bad_count;
use super::quests;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::{Draft, Mentions, Names};
use crate::schema::{EFFECTS, SheetKind};
use crate::sheets::rules;
use crate::syntax;

/// Finds what is wrong with an effect in whichever sheet it stands.
pub(super) fn in_effect(effect: &Effect) -> Option<Fault> {
    let (verb, first, written) = (verb_of(effect)?, named(effect, 0), effect.to_string());
    if let Some(first) =
        first.as_ref().filter(|it| verb != FATE_VERB && syntax::word(it.as_str()).is_err())
    {
        let spaced = format!("{verb} {}", first.as_str().replace([':', '='], " "));
        let fault = Fault::new(Code::BadEffect, format!("{} is not a name", Shown(first.as_str())));
        return Some(fault.help(format!("put spaces between arguments, as in {}", Shown(&spaced))));
    }
    match verb {
        GIVE_VERB | TAKE_VERB | STOCK_VERB => {
            let count = literal(effect, 1).filter(|it| it.number().is_some())?.whole();
            count
                .is_none_or(|it| !(1..=MOST_OF_AN_ITEM.into()).contains(&it))
                .then(|| bad_count(&written))
        }
        FATE_VERB => {
            let is_misused = effect.arguments.len() > place_of_npc(effect) + 1
                || first.is_some_and(|how| how == *ALIVE || how == *NOBODY);
            is_misused.then(|| {
                Fault::new(Code::BadEffect, format!("{} is not a fate", Shown(&written)))
                    .help(FORM_OF_FATE)
            })
        }
        _ => {
            let fact = fact_written(effect)?.fact;
            STORY.family(&fact).filter(|it| it.name.ends_with('.'))?;
            let cause = format!(
                "a GrsStory supplies {} itself, which hides what is written here",
                Shown(fact.as_str())
            );
            Some(Fault::new(Code::HiddenFact, cause).help("choose another name"))
        }
    }
}

const FORM_OF_FATE: &str = "write the cause of death in one word, then `nobody` if no body is left, then who dies: `fate eaten nobody \"Old Tom\"`";

pub(super) fn check(draft: &Draft, mentions: &Mentions, characters: &Names, report: &mut Report) {
    for (rule, row) in draft.database.rules.iter().zip(&draft.rule_rows) {
        for fault in
            rule.effects.iter().filter_map(|it| out_of_place(it, row.sheet.kind, characters))
        {
            report.add(row.place(EFFECTS), fault);
        }
    }
    let effects = draft.effects().filter(|(effect, _)| verb_of(effect) == Some(FATE_VERB));
    let from_the_start = draft.database.actors.iter().filter_map(|it| it.story.dead.clone());
    let fates = effects
        .map(|(effect, _)| named(effect, 0))
        .chain(from_the_start.chain([ALIVE.clone()]).map(Some));
    let fates: Option<FxHashSet<Name>> = fates.collect();
    let items = draft.database.story.items.iter();
    let blank: FxHashSet<&Name> = items.filter(|it| it.read.is_none()).map(|it| &it.id).collect();
    for &(test, place) in &mentions.tests {
        let faults = [
            of_quest(test),
            of_count(test),
            of_fate(test, fates.as_ref(), report),
            of_note(test, &blank),
        ];
        faults.into_iter().flatten().for_each(|fault| report.add(place, fault));
    }
}

fn out_of_place(effect: &Effect, sheet: &SheetKind, characters: &Names) -> Option<Fault> {
    let suspect = |cause: String| Some(Fault::new(Code::SuspectCell, cause).help(FORM_OF_FATE));
    let names_nobody = effect.arguments.len() <= place_of_npc(effect);
    match (verb_of(effect)?, named(effect, 0)) {
        (FATE_VERB, Some(how)) if names_nobody && characters.defined.contains_key(&how) => {
            suspect(format!(
                "this kills the speaker, and {} is read as the cause of death",
                Shown(how.as_str())
            ))
        }
        (FATE_VERB, _) if names_nobody && sheet.is(&quests::SPEC) => {
            suspect("a quest has no speaker, so this kills the party's leader".into())
        }
        (STOCK_VERB, _) if effect.arguments.len() < 3 && !sheet.is(&rules::SPEC) => {
            let fault = Fault::new(
                Code::BadEffect,
                "no stock is being opened here, so `stock` must name one",
            );
            Some(fault.help("write `stock ITEM COUNT CONTAINER`, or `give` it to the party"))
        }
        _ => None,
    }
}

fn tests(test: &Condition) -> impl Iterator<Item = &Test> {
    test.pattern.sides.iter().flatten()
}

fn of_quest(test: &Condition) -> Option<Fault> {
    let quest = after(QUEST, &test.fact)?;
    let states = || Status::ALL.map(Status::as_str).into_iter().chain([UNSTARTED]);
    let strange =
        test.texts().find(|text| !states().any(|it| it == text.folded())).map(Name::as_str);
    let strange = strange.or(tests(test)
        .any(|it| matches!(it, Test::Exists | Test::Missing))
        .then_some("missing"))?;
    let cause = format!("{} is never {}", Shown(test.fact.as_str()), Shown(strange));
    let help = format!(
        "it is `none`, `open`, `done` or `failed`, and the stage is in {}",
        Shown(&format!("{STAGE}{quest}"))
    );
    Some(
        Fault::new(Code::Contradiction, cause)
            .help(help)
            .did_you_mean(grs_core::nearest(strange, states())),
    )
}

fn of_count(test: &Condition) -> Option<Fault> {
    use Comparison::{Equal, NotEqual};
    after(HAS, &test.fact)?;
    tests(test).find(|it| {
        matches!(
            it,
            Test::Exists
                | Test::Missing
                | Test::Compare(Equal | NotEqual, Operand::Literal(Value::Bool(true)))
        )
    })?;
    let cause = format!(
        "{} is always there, as a count, and `true` means exactly one",
        Shown(test.fact.as_str())
    );
    Some(Fault::new(Code::SuspectCell, cause).help("write `>0` for some, or `=0` for none"))
}

/// Checks a test of a fate. `fates` holds the fates that the sheets give, or is `None` if a fact
/// may give any.
fn of_fate(
    test: &Condition,
    fates: Option<&FxHashSet<Name>>,
    report: &mut Report,
) -> Option<Fault> {
    let fates = after(FATE, &test.fact).and(fates)?;
    let strange = test.texts().find(|how| !fates.contains(how))?.as_str();
    let fault =
        Fault::new(Code::SuspectCell, format!("no sheet gives anyone the fate {}", Shown(strange)));
    let help = "for any death write `!=\"alive\"`; if the game gives this fate, write `suspect-cell` under `allow`";
    Some(fault.help(help).did_you_mean(report.nearest(strange, fates.iter().map(Name::as_str))))
}

fn of_note(test: &Condition, blank: &FxHashSet<&Name>) -> Option<Fault> {
    let item = after(READ, &test.fact).filter(|item| blank.contains(item))?;
    let cause = format!("{} has nothing under `read`, so it is never read", Shown(item.as_str()));
    Some(
        Fault::new(Code::SuspectCell, cause)
            .help(format!("give it a text, or test {}", Shown(&format!("{HAS}{item}>0")))),
    )
}
