use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use grs_core::Name;
use grs_story::{Bag, MOST_OF_AN_ITEM, Settings};
use grs_tests::TestHost;

use crate::*;

#[test]
fn taking_or_using_what_is_not_there_is_refused() {
    let host = TestHost::new(MARSH);
    marsh(&host, 1);
    let take = |from: &'static str, item: &'static str, count| {
        move |it: &grs_story::Story| it.take(&from.into(), &item.into(), count)
    };
    refused(&host, "`chest` holds no `key`.", take("chest", "key", None));
    refused(&host, "`chest` holds 2 of `draught`, not 3.", take("chest", "draught", Some(3)));
    refused(
        &host,
        "a count is from 1 to 1000000000, and 0 is not.",
        take("chest", "draught", Some(0)),
    );
    refused(
        &host,
        "no loaded sheet has the item `draugt`. Did you mean `draught`?",
        take("chest", "draugt", None),
    );
    refused(
        &host,
        "no stock and no character has the name `chets`. Did you mean `chest`?",
        take("chets", "key", None),
    );
    refused(&host, "Wisp is alive, and cannot be searched.", take("Wisp", "coin", None));
    refused(&host, "the party has no `tonic`.", |it| it.use_item(&"tonic".into(), None));
    refused(&host, "the party has no `letter`.", |it| it.read(&"letter".into(), None));
    host.story(|story| story.give(&"key".into(), MOST_OF_AN_ITEM.into())).unwrap();
    refused(&host, "`key` cannot be used: its `on_use` cell is blank.", |it| {
        it.use_item(&"key".into(), None)
    });
    refused(&host, "`key` has nothing to read.", |it| it.read(&"key".into(), None));
    refused(
        &host,
        "the party or a container can hold at most 1000000000 of `key`.",
        take("Sentry", "key", None),
    );
}

#[test]
fn notes_wait_for_the_talk_and_open_one_at_a_time() {
    let host = TestHost::new(
        "== dialog\nnpc,node,say,effects\nEm,start,Read these.,give b; give a
        == items\nid,read\na,One\nb,Two",
    );
    cast(&host, 1, &["Em"]);
    host.talk("Em").unwrap();
    assert_eq!(host.told().last().unwrap(), "a +1 = 1");
    host.listen();
    assert_eq!(host.told(), ["end Em", "note b: Two"]);
    host.close_screen();
    assert_eq!(host.told(), ["note a: One"]);
    host.close_screen();
    assert_eq!(host.told(), NOTHING);
}

#[test]
fn a_chest_opened_with_no_party_is_stocked_later() {
    let host = TestHost::new(MARSH);
    cast(&host, 0, &[]);
    host.open("chest").unwrap();
    assert!(host.problems.take()[0].contains("stocked at a later opening"));
    cast(&host, 1, &[])[0].knowing(grs_tests::facts! { axes: 0, swords: 1 });
    host.open("chest").unwrap();
    assert_eq!(host.contents("chest"), "draught:2 sword:1");
}

#[test]
fn an_item_that_the_sheets_have_lost_stays_in_the_save() {
    let host = TestHost::new(MARSH);
    marsh(&host, 1);
    host.take("desk", "bell").unwrap();
    let later = TestHost::new("name,concept\nA,a");
    cast(&later, 1, &[]);
    load(&later, &saved(&host));
    assert_eq!(later.items(), "bell:1");
    load(&host, &saved(&later));
    assert_eq!([host.items(), host.contents("desk")], ["bell:1", "letter:1 tonic:1"]);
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
    let (host, pouch) = (TestHost::new(MARSH), Arc::new(Pouch::default()));
    let party = marsh(&host, 1);
    host.begin_story(Settings {
        party: vec![party[0].id],
        bag: Some(pouch.clone()),
        ..Settings::default()
    });
    host.take("desk", "tonic").unwrap();
    refused(&host, "the party has no room for 2 of `draught`.", |it| {
        it.take(&"chest".into(), &"draught".into(), None)
    });
    host.story(|story| story.use_item(&"tonic".into(), None)).unwrap();
    assert_eq!((pouch.count(&"tonic".into()), numbers(&party, "xp")), (0, vec![80]));

    host.story(|story| story.move_quest(&"bell".into(), None)).unwrap();
    pouch.add(&"bell".into(), 1);
    host.story(|story| story.count_bag());
    assert_eq!(host.quests(), ["bell done find"]);
    assert_eq!(saved(&host)["layers"]["story"]["items"], serde_json::json!([]));
}
