use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use grs_core::Name;
use grs_story::{Bag, MOST_OF_AN_ITEM, Settings};
use grs_tests::TestHost;

use crate::*;

#[test]
fn taking_or_using_what_is_not_there_is_refused() {
    let stage = TestHost::new(MARSH);
    marsh(&stage, 1);
    let take = |from: &'static str, item: &'static str, count| {
        move |it: &grs_story::Story| it.take(&from.into(), &item.into(), count)
    };
    refused(&stage, "`chest` holds no `key`.", take("chest", "key", None));
    refused(&stage, "`chest` holds 2 of `draught`, not 3.", take("chest", "draught", Some(3)));
    refused(
        &stage,
        "a count is from 1 to 1000000000, and 0 is not.",
        take("chest", "draught", Some(0)),
    );
    refused(
        &stage,
        "no loaded sheet has the item `draugt`. Did you mean `draught`?",
        take("chest", "draugt", None),
    );
    refused(
        &stage,
        "no stock and no character has the name `chets`. Did you mean `chest`?",
        take("chets", "key", None),
    );
    refused(&stage, "Wisp is alive, and cannot be searched.", take("Wisp", "coin", None));
    refused(&stage, "the party has no `tonic`.", |it| it.use_item(&"tonic".into(), None));
    refused(&stage, "the party has no `letter`.", |it| it.read(&"letter".into(), None));
    stage.story(|story| story.give(&"key".into(), MOST_OF_AN_ITEM.into())).unwrap();
    refused(&stage, "`key` has no use.", |it| it.use_item(&"key".into(), None));
    refused(&stage, "`key` has nothing to read.", |it| it.read(&"key".into(), None));
    refused(
        &stage,
        "no place can hold more than 1000000000 of `key`.",
        take("Sentry", "key", None),
    );
}

#[test]
fn notes_wait_for_the_talk_and_open_one_at_a_time() {
    let stage = TestHost::new(
        "== dialog\nnpc,node,say,effects\nEm,start,Read these.,give b; give a
        == items\nid,read\na,One\nb,Two",
    );
    cast(&stage, 1, &["Em"]);
    stage.talk("Em").unwrap();
    assert_eq!(stage.told().last().unwrap(), "a +1 = 1");
    stage.listen();
    assert_eq!(stage.told(), ["end Em", "note b: Two"]);
    stage.close_screen();
    assert_eq!(stage.told(), ["note a: One"]);
    stage.close_screen();
    assert_eq!(stage.told(), NOTHING);
}

#[test]
fn a_chest_opened_with_no_party_is_stocked_later() {
    let stage = TestHost::new(MARSH);
    cast(&stage, 0, &[]);
    stage.open("chest").unwrap();
    assert!(stage.problems.take()[0].contains("stocked at a later opening"));
    cast(&stage, 1, &[])[0].knowing(grs_tests::facts! { axes: 0, swords: 1 });
    stage.open("chest").unwrap();
    assert_eq!(stage.contents("chest"), "draught:2 sword:1");
}

#[test]
fn an_item_that_the_sheets_have_lost_stays_in_the_save() {
    let stage = TestHost::new(MARSH);
    marsh(&stage, 1);
    stage.take("desk", "bell").unwrap();
    let later = TestHost::new("name,concept\nA,a");
    cast(&later, 1, &[]);
    load(&later, &saved(&stage));
    assert_eq!(later.items(), "bell:1");
    load(&stage, &saved(&later));
    assert_eq!([stage.items(), stage.contents("desk")], ["bell:1", "letter:1 tonic:1"]);
}

/// A game's own inventory, with room for two things.
#[derive(Default)]
struct Pouch(Mutex<BTreeMap<Name, u32>>);

impl Bag for Pouch {
    fn count(&self, item: &Name) -> u32 {
        self.0.lock().unwrap().get(item).copied().unwrap_or_default()
    }

    fn add(&self, item: &Name, count: u32) {
        *self.0.lock().unwrap().entry(item.clone()).or_default() += count;
    }

    fn remove(&self, item: &Name, count: u32) {
        *self.0.lock().unwrap().get_mut(item).unwrap() -= count;
    }

    fn has_room(&self, _: &Name, count: u32) -> bool {
        self.0.lock().unwrap().values().sum::<u32>() + count <= 2
    }
}

#[test]
fn a_games_own_inventory_stands_in() {
    let (stage, pouch) = (TestHost::new(MARSH), Arc::new(Pouch::default()));
    let party = marsh(&stage, 1);
    stage.begin_story(Settings {
        party: vec![party[0].id],
        bag: Some(pouch.clone()),
        ..Settings::default()
    });
    stage.take("desk", "tonic").unwrap();
    refused(&stage, "the party has no room for 2 of `draught`.", |it| {
        it.take(&"chest".into(), &"draught".into(), None)
    });
    stage.story(|story| story.use_item(&"tonic".into(), None)).unwrap();
    assert_eq!((pouch.count(&"tonic".into()), numbers(&party, "xp")), (0, vec![80]));

    stage.story(|story| story.move_quest(&"bell".into(), None)).unwrap();
    pouch.add(&"bell".into(), 1);
    stage.story(|story| story.count_bag());
    assert_eq!(stage.quests(), ["bell done find"]);
    assert_eq!(saved(&stage)["layers"]["story"]["items"], serde_json::json!([]));
}
