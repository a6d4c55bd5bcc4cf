//! Compares `explore` with plain exhaustive play, on random small stories.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grs_core::Name;
use grs_core::database::NameKind;
use grs_import::Code;

use crate::exhaustive::Exhaustive;
use crate::stories::story;
use crate::*;

/// Plain play gives up on a story with more states than this.
const MOST_STATES: usize = 2000;

/// Returns whether `main` has a softlock, or `None` if plain play cannot finish the story.
fn compare(seed: u64, has_fault: bool) -> Option<bool> {
    let story = story(seed, has_fault);
    let compiled = grs_tests::compile(&story.sheets);
    let database = Arc::new(
        compiled
            .database
            .unwrap_or_else(|| panic!("{:#?}\n{}", compiled.diagnostics, story.sheets)),
    );
    let all = Exhaustive::play(&database, &story.of_game, MOST_STATES)?;
    let report = explore_with(&story.sheets, &Settings::default());
    let context = format!("seed {seed}\n{}\n{:#?}", story.sheets, described(&report));
    assert!(report.complete, "{:?} {context}", report.undecided);
    let of_code = |code| report.findings.iter().filter(move |it| it.code == code);

    let mut softlocks = BTreeMap::new();
    for finding in of_code(Code::Softlock) {
        let quest = Name::new(finding.message.split('`').nth(1).unwrap());
        assert!(
            all.shows_softlock(&quest, &finding.steps),
            "{} is invented, {context}",
            finding.message
        );
        let fewest = softlocks.entry(quest).or_insert(usize::MAX);
        *fewest = finding.steps.len().min(*fewest);
    }
    assert_eq!(softlocks, all.softlocks(), "{context}");

    let rows = database
        .story
        .dialogs
        .iter()
        .flat_map(|it| it.steps())
        .filter(|it| !all.rules_reached.contains(&it.rule));
    let rows = rows
        .map(|step| database.rules.iter().find(|it| it.name == step.rule).unwrap().source.clone());
    let stages = database
        .story
        .quests
        .iter()
        .flat_map(|quest| quest.stages.iter().map(|it| (quest.name.clone(), it.name.clone())));
    let stages = stages.filter(|it| !all.stages_reached.contains(it));
    let stages = stages
        .map(|(quest, stage)| compiled.sources.of_part(NameKind::Stage, &quest, &stage).unwrap());
    let unreached = BTreeSet::from_iter(
        rows.chain(stages).map(|it| compiled.sources.location(&it).to_string()),
    );
    assert_eq!(
        BTreeSet::from_iter(of_code(Code::NeverReached).map(|it| it.location.to_string())),
        unreached,
        "{context}"
    );

    assert_eq!(of_code(Code::EndlessReward).count(), 0, "{context}");
    Some(softlocks.contains_key(&"main".into()))
}

/// `GRS_SEEDS=100..5000` tries other stories.
fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("GRS_SEEDS").unwrap_or("0..60".into());
    let (first, last) = range.split_once("..").unwrap();
    first.parse().unwrap()..last.parse().unwrap()
}

#[test]
fn a_planted_softlock_is_found_by_its_shortest_steps_and_nothing_is_invented() {
    let found = Vec::from_iter(seeds().filter_map(|seed| compare(seed, true)));
    println!("{} of {} stories were small enough", found.len(), seeds().count());
    assert!(found.iter().filter(|&&it| it).count() * 3 > seeds().count(), "{found:?}");
}

#[test]
fn stories_with_no_planted_fault_agree_with_plain_play_too() {
    let found = Vec::from_iter(seeds().filter_map(|seed| compare(seed, false)));
    assert!(found.iter().filter(|&&it| !it).count() * 3 > seeds().count(), "{found:?}");
}
