//! Checks a row of a tests sheet that plays a step.

use grs_core::database::Condition;
use grs_core::{Name, Value};
use grs_import::{Expectation, PlayCheck};
use grs_studio::playthrough::{Action, Heard, Playthrough, is_meant, is_same_text};
use grs_studio::vocabulary::Vocabulary;
use grs_studio::wording;
use rustc_hash::FxHashMap;

type Game = Playthrough<Heard>;

/// Takes the row's step. The error says why it cannot be taken.
pub fn take(
    game: &Game,
    known: &Vocabulary,
    row: &Expectation,
    check: &PlayCheck,
) -> Result<(), String> {
    let set = check
        .action
        .iter()
        .filter_map(|it| if let Action::Set { fact, .. } = it { Some(fact) } else { None });
    let tested = check.expected.iter().flat_map(|it| it.facts());
    // A misspelt fact would otherwise pass as missing, or be set to no effect.
    let mut facts = set.chain(tested).chain(row.facts.iter().map(|it| &it.0));
    facts.find_map(|fact| game.unknown_fact(fact, known)).map_or(Ok(()), Err)?;
    if check.action.is_some() {
        game.host.observer.take();
    }
    let wait = (!row.wait.is_zero()).then_some(Action::Wait(row.wait));
    let owner = Some(row.who.clone()).filter(|it| !it.is_empty());
    let set = |(fact, value): &(Name, Value)| Action::Set {
        fact: fact.clone(),
        owner: owner.clone(),
        value: Some(value.clone()),
    };
    wait.into_iter().chain(row.facts.iter().map(set)).try_for_each(|it| game.take(&it.into()))?;
    row.seed.into_iter().for_each(|seed| game.with(|engine| engine.set_seed(seed)));
    check.action.iter().try_for_each(|action| game.take(&action.clone().into()))
}

/// Returns all that differs from what the row expects after its step.
pub fn differences(game: &Game, row: &Expectation, check: &PlayCheck) -> Vec<String> {
    let heard = &game.host.observer.borrow().0.clone();
    let unheard = row.line.iter().filter(|line| !heard.iter().any(|it| is_meant(it, line)));
    let unheard = unheard.map(|line| {
        match Vec::from_iter(heard.iter().map(|it| format!("\"{}\"", it.text))) {
            none if none.is_empty() => format!("expected \"{line}\", but nothing was said"),
            texts => format!("expected \"{line}\", but heard {}", texts.join(", ")),
        }
    });
    let unoffered = check.offered.iter().filter_map(|text| game.find_option(text, 0).err());
    let shown = check.hidden.iter().filter_map(|text| match game.find_option(text, 0) {
        Ok(_) => Some(format!("expected \"{text}\" to be hidden or locked, but it can be chosen")),
        Err(_) if game.closed_option(text).is_some() => None,
        // A misspelt text would otherwise pass as hidden.
        Err(_)
            if game
                .host
                .databases()
                .flat_map(|it| &it.groups)
                .flat_map(|it| &it.lines)
                .any(|it| is_same_text(&it.text, text)) =>
        {
            None
        }
        Err(_) => Some(format!("no row has the option \"{text}\"")),
    });
    let who = Some(&row.who).filter(|it| !it.is_empty());
    let failed = check.expected.iter().filter_map(|condition| failure(game, who, condition));
    unheard.chain(unoffered).chain(shown).chain(failed).collect()
}

fn failure(game: &Game, who: Option<&Name>, condition: &Condition) -> Option<String> {
    let facts = FxHashMap::from_iter(
        condition.facts().filter_map(|it| Some((it.clone(), game.fact(who, it)?))),
    );
    let seen = |fact: &Name| {
        format!("{fact} is {}", facts.get(fact).map_or("missing".to_owned(), wording::value))
    };
    let seen = || Vec::from_iter(condition.facts().map(seen)).join(", ");
    (!condition.holds(&facts)).then(|| format!("expected {condition}, but {}", seen()))
}
