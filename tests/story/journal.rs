//! A journal entry follows its facts until its stage ends.

use grs_core::StoreId;
use grs_tests::{TestHost, facts};

use crate::*;

const HUNT: &str = "name,concept\nA,a\n== facts\nname,type\npelts,number\nsold,bool
    == quests\nquest,stage,journal,done,effects,next
    hunt,kill,{pelts} of 3 pelts,pelts>=3,,sell\n,sell,Sell {pelts}.,sold=true,flag pelts 0,";

fn hunt() -> TestHost {
    let host = TestHost::new(HUNT);
    cast(&host, 1, &[]);
    host
}

fn pages(host: &TestHost) -> Vec<String> {
    let entry = host.story(|story| story.journal()).remove(0);
    entry.earlier.into_iter().chain(entry.text).map(|it| it.text.clone()).collect()
}

fn begun() -> TestHost {
    let host = hunt();
    host.set(StoreId::DEFAULT_WORLD, facts! { pelts: 1 });
    assert_eq!(host.story(|story| story.move_quest(&"hunt".into(), None)), Ok(true));
    host
}

#[test]
fn an_earlier_entry_keeps_the_words_that_it_had_when_its_stage_ended() {
    let host = begun();
    assert_eq!(pages(&host), ["1 of 3 pelts"]);
    host.set(StoreId::DEFAULT_WORLD, facts! { pelts: 3 });
    host.set(StoreId::DEFAULT_WORLD, facts! { pelts: 7 });
    assert_eq!(pages(&host), ["3 of 3 pelts", "Sell 7."]);
}

#[test]
fn the_last_entry_keeps_its_words_through_its_own_effects_and_a_save() {
    let (host, later) = (begun(), hunt());
    host.set(StoreId::DEFAULT_WORLD, facts! { pelts: 4, sold: true });
    load(&later, &saved(&host));
    for host in [host, later] {
        host.set(StoreId::DEFAULT_WORLD, facts! { pelts: 9 });
        assert_eq!(pages(&host), ["4 of 3 pelts", "Sell 4."]);
    }
}

#[test]
fn a_fact_that_was_missing_as_the_stage_ended_stays_out_of_its_entry() {
    let host = hunt();
    for to in [None, Some("sell".into())] {
        assert_eq!(host.story(|story| story.move_quest(&"hunt".into(), to.as_ref())), Ok(true));
    }
    host.set(StoreId::DEFAULT_WORLD, facts! { pelts: 2 });
    assert_eq!(pages(&host), ["{pelts} of 3 pelts", "Sell 2."]);
}
