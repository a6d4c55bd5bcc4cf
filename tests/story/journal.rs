//! A journal entry follows its facts until its stage ends.

use grs_core::StoreId;
use grs_tests::{TestHost, facts};

use crate::*;

const HUNT: &str = "name,concept\nA,a\n== facts\nname,type\npelts,number\nsold,bool
    == quests\nquest,stage,journal,done,effects,next
    hunt,kill,{pelts} of 3 pelts,pelts>=3,,sell\n,sell,Sell {pelts}.,sold=true,flag pelts 0,";

fn hunt() -> TestHost {
    let stage = TestHost::new(HUNT);
    cast(&stage, 1, &[]);
    stage
}

fn pages(stage: &TestHost) -> Vec<String> {
    let entry = stage.story(|story| story.journal()).remove(0);
    entry.earlier.into_iter().chain(entry.text).map(|it| it.text.clone()).collect()
}

fn begun() -> TestHost {
    let stage = hunt();
    stage.set(StoreId::DEFAULT_WORLD, facts! { pelts: 1 });
    assert_eq!(stage.story(|story| story.move_quest(&"hunt".into(), None)), Ok(true));
    stage
}

#[test]
fn an_earlier_entry_keeps_the_words_that_it_had_when_its_stage_ended() {
    let stage = begun();
    assert_eq!(pages(&stage), ["1 of 3 pelts"]);
    stage.set(StoreId::DEFAULT_WORLD, facts! { pelts: 3 });
    stage.set(StoreId::DEFAULT_WORLD, facts! { pelts: 7 });
    assert_eq!(pages(&stage), ["3 of 3 pelts", "Sell 7."]);
}

#[test]
fn the_last_entry_keeps_its_words_through_its_own_effects_and_a_save() {
    let (stage, later) = (begun(), hunt());
    stage.set(StoreId::DEFAULT_WORLD, facts! { pelts: 4, sold: true });
    load(&later, &saved(&stage));
    for stage in [stage, later] {
        stage.set(StoreId::DEFAULT_WORLD, facts! { pelts: 9 });
        assert_eq!(pages(&stage), ["4 of 3 pelts", "Sell 4."]);
    }
}

#[test]
fn a_fact_that_was_missing_as_the_stage_ended_stays_out_of_its_entry() {
    let stage = hunt();
    for to in [None, Some("sell".into())] {
        assert_eq!(stage.story(|story| story.move_quest(&"hunt".into(), to.as_ref())), Ok(true));
    }
    stage.set(StoreId::DEFAULT_WORLD, facts! { pelts: 2 });
    assert_eq!(pages(&stage), ["{pelts} of 3 pelts", "Sell 2."]);
}
