//! Tests that large sheets take memory in proportion to their rows, and that the short cuts which
//! make them quick to check give the right answers.

use grs_core::Value;
use grs_core::logic::ValueSet;
use grs_tests::{all_places, compile};

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(|it| row(it) + "\n").collect()
}

/// Asserts that ten times the rows make at most twelve times as many allocations.
#[track_caller]
fn assert_grows_evenly(sheets: impl Fn(usize) -> String) {
    let [small, large] = [100, 1000].map(|count| {
        let sheets = sheets(count);
        allocation_counter::measure(|| assert!(compile(&sheets).database.is_some())).count_total
    });
    assert!(large <= 12 * small, "{small} allocations became {large}");
}

#[test]
fn quests_that_wait_for_one_counter_grow_evenly() {
    assert_grows_evenly(|count| {
        let rules = rows(count, |it| format!("R{it},c{it},Hi,chapter:{it}"));
        let quests = rows(count, |it| format!("q{it},Title,first,Go.,chapter={it}"));
        format!(
            "name,concept,response,applyworld\n{rules}== quests\nquest,title,stage,journal,done\n{quests}"
        )
    });
}

#[test]
fn criteria_for_the_parts_of_many_conversations_grow_evenly() {
    assert_grows_evenly(|count| {
        let talks = rows(count, |it| format!("C{it},banter,K{it},Actor{it},Hi"));
        let criteria = rows(count, |it| format!("K{it},Actor{it}.mood,1"));
        format!(
            "== conversations\nconversation,concept,criteria,speaker,say\n{talks}== criteria\nname,fact,match\n{criteria}"
        )
    });
}

#[test]
fn the_same_then_is_judged_for_each_speaker_and_reported_on_each_row() {
    let sheets = "name,who,concept,response,then
        A,Em,a,x,self reply\nB,Bo,b,x,self reply\nC,Bo,c,x,self reply\nD,Em,d,x,self reply
        Reply,Em,reply,x";
    assert_eq!(
        all_places(&compile(sheets)),
        ["unanswered-then rules.csv:E3", "unanswered-then rules.csv:E4"]
    );
}

#[test]
fn an_endless_chain_is_reported_on_its_own_row_and_not_on_one_that_leads_into_it() {
    let sheets =
        "name,who,concept,response,then\nIn,Em,start,x,self again\nRound,Em,again,x,self again";
    assert_eq!(all_places(&compile(sheets)), ["endless-chain rules.csv:E3"]);
}

#[test]
fn sets_of_values_meet_and_nest_as_their_combinations_say() {
    let values =
        [Value::text("a"), Value::text("A"), Value::text("b"), Value::Int(1), Value::Int(2)];
    let mut plain = vec![ValueSet::missing(), ValueSet::texts(), ValueSet::numbers()];
    plain.extend(values.iter().map(ValueSet::only));
    let unions = plain.iter().flat_map(|one| plain.iter().map(|other| one.or(other)));
    let sets = Vec::from_iter(unions.flat_map(|it| [it.clone().complement(), it]));
    for (one, other) in sets.iter().flat_map(|one| sets.iter().map(move |other| (one, other))) {
        assert_eq!(one.meets(other), !one.and(other).is_empty(), "{one:?} {other:?}");
        assert_eq!(one.is_within(other), one.without(other).is_empty(), "{one:?} {other:?}");
    }
}
