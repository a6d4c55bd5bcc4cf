//! Random playthroughs. One game runs straight through; its twin is saved, thrown away and loaded
//! into a new engine before every step.

use grs_core::ActorId;
use grs_story::{Choice, Settings};
use grs_tests::TestHost;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::*;

/// A pedlar's dialog. Each step counts itself in a fact, and the coins are only ever passed around.
const PEDLAR: &str = "== dialog2\nnpc,node,criteria,say,option,reply,effects,next,ends,flags
    Pedlar,start,,Wares!,,,gain hellos 1 Ann,,,
    ,,has.coin>0,,Buy,Done.,take coin; stock coin 1 Pedlar; give tonic; gain sales 1 Ann,,,
    ,,,,Gift,Just once.,give map,,,norepeat
    ,,,,Tale,Well...,gain tales 1 Ann,one,,
    ,,sales>0 fate.Pedlar=“alive”,,Rob,Argh.,fate robbed,one,,
    ,,has.tonic>0 fate.Pedlar=“alive”,,Rob,Argh!,fate robbed,one,,
    ,,,,Bye,Bye.,gain byes 1 Ann,,yes,
    ,one,,One.,,,share xp 3,two,,
    ,two,,Two.,,,quest tour,start,,
    == actors2\nname,carries\nAnn,
    == items2\nid,read,on_read\nmap,North.,share xp 7; give bell
    == quests2\nquest,stage,done,effects,next\ntour,map,read.map=true,share xp 20,key\n,key,has.key>0,give ward,";

/// A talk with a cast, calls, a verb that waits and a timeout. Each of its rows counts itself too.
const FAIR: &str = "== dialog3\nnpc,node,criteria,speaker,say,option,reply,locked,timeout,flags,effects,call,then,next,ends
    Barker,start,,,Roll up!,,,,,,,,,,
    ,,,Bo,Let us.,,,,,,gain asides 1 Ann,,,,
    ,,,,,Wheel,Round it goes.,,,spoken,spin; gain spins 1 Ann,Seer:omen,,prize,
    ,,spins>1,,,Stage,,Spin twice.,,,,Seer:menu,,,
    ,,,,,Dither,Next!,,3,,gain dithers 1 Ann,,any jeer,,
    ,,,,,Bye,,,,,,,,,yes
    ,prize,,Cy,We won!,,,,,,spin; gain prizes 1 Ann,,,start,
    Seer,omen,,,I see...,,,,,,gain omens 1 Ann,sign,,,\n,sign,,,A crow.,,,,,,spin; gain signs 1 Ann,,,,
    ,menu,,,Ask.,,,,,,,,,,\n,,,,,Omen,,,2,,,omen,,,\n,,,,,Enough,,,,,,,,,yes
    == jeers\nname,who,concept,response,effects\nJeer,Di,jeer,Slow!,gain jeers 1 Ann
    == verbs\nname,waits\nspin,yes";
const OF_FAIR: [&str; 7] = ["asides", "spins", "dithers", "prizes", "omens", "signs", "jeers"];

const NPCS: [&str; 7] = ["Wisp", "Ferryman", "Sentry", "Pedlar", "Barker", "Seer", "Di"];
const CONTAINERS: [&str; 5] = ["desk", "chest", "Sentry", "Wisp", "Pedlar"];
const ITEMS: [&str; 9] =
    ["coin", "key", "letter", "tonic", "bell", "draught", "axe", "map", "coin"];

fn game(
    database: &std::sync::Arc<grs_core::database::Database>,
    waits_for_player: bool,
) -> TestHost {
    let host = TestHost::with_layers(1, &grs_import::LAYERS);
    host.engine(|engine| engine.load("game", database.clone())).unwrap();
    let party = Vec::from_iter(
        PARTY[..3]
            .iter()
            .map(|name| enter(&host, name).knowing(grs_tests::facts! { axes: 1, swords: 1 }).id),
    );
    NPCS.iter().zip(1..).for_each(|(name, x)| _ = enter(&host, name).at(x.into()));
    host.begin_story(Settings { party, waits_for_player, ..Settings::default() });
    host
}

fn step(host: &TestHost, random: &mut Pcg32) -> bool {
    let (npc, container, item) = (
        *NPCS.choose(random).unwrap(),
        *CONTAINERS.choose(random).unwrap(),
        *ITEMS.choose(random).unwrap(),
    );
    let (kind, index) = (random.random_range(0..12), random.random_range(0..5));
    if kind == 1 && host.story(|story| story.time_left()).is_some() {
        host.advance(host.story(|story| story.time_left()).unwrap().seconds());
        return true;
    }
    let is_done = host.story(|story| match kind {
        _ if story.is_talking() => match kind {
            0 => story.end_talk(),
            _ => story.advance() || story.choose(Choice::At(index)).is_ok(),
        },
        0..=3 => story.talk(&npc.into(), None, None).is_ok(),
        4 | 5 => story.open(&container.into()).is_ok(),
        6..=9 => story.take(&container.into(), &item.into(), Some(1)).is_ok(),
        10 => story.use_item(&"tonic".into(), Some(&ActorId(index as u64 % 3 + 1).into())).is_ok(),
        _ => story.read(&item.into(), None).is_ok(),
    });
    (0..2).for_each(|_| host.close_screen());
    is_done
}

/// Plays a talk's last line to its end, since a load would end the talk there.
fn hear_out_last_line(host: &TestHost) {
    let talk = &saved(host)["layers"]["story"]["talk"];
    if talk["next"] == "end" && talk["returns"].is_null() && talk["turns"].is_null() {
        host.listen();
        (0..2).for_each(|_| host.close_screen());
    }
}

fn outcome(host: &TestHost) -> String {
    let counters = ["xp", "hellos", "sales", "tales", "byes", "letters"];
    let facts = (1..=3).flat_map(|id| {
        let read = move |it: &str| host.runtime.read_fact(host, grs_core::StoreId(id), &it.into());
        counters.into_iter().chain(OF_FAIR).map(read)
    });
    format!("{:?} {:?} {}", Vec::from_iter(facts), host.options(), saved(host)["layers"]["story"])
}

fn total(host: &TestHost, item: &str) -> u32 {
    let heaps = CONTAINERS.map(|it| host.story(|story| story.contents(&it.into())).unwrap());
    let all = heaps.into_iter().flatten().chain(host.story(|story| story.items()));
    all.filter(|stack| stack.id == item.into()).map(|stack| stack.count).sum()
}

#[test]
fn saving_and_loading_at_every_step_repeats_nothing_and_loses_nothing() {
    let database = std::sync::Arc::new(grs_tests::database(&format!("{MARSH}\n{PEDLAR}\n{FAIR}")));
    let (mut in_calls, mut in_waits, mut fair) = (0, 0, [0; OF_FAIR.len()]);
    let (mut mid_sentence, mut deaths, mut endings) = (0, 0, 0);
    for seed in 0..32 {
        let new_game = || game(&database, seed % 2 == 0);
        let (straight, mut twin, mut random) = (new_game(), new_game(), Pcg32::seed_from_u64(seed));
        let mut announced = Vec::new();
        for number in 0..120 {
            let save: serde_json::Value = saved(&twin).to_string().parse().unwrap();
            mid_sentence += usize::from(!save["layers"]["story"]["talk"]["line"].is_null());
            in_calls += usize::from(!save["layers"]["story"]["talk"]["returns"].is_null());
            announced.extend(twin.told());
            twin = new_game();
            twin.told();
            load(&twin, &save);
            // The twin goes on after the verb that was running, and may start the next one.
            twin.advance(0.0);
            in_waits += straight.finish_verbs();
            (0..2).for_each(|_| twin.close_screen());
            [&straight, &twin].into_iter().for_each(hear_out_last_line);
            assert_eq!(outcome(&twin), outcome(&straight), "seed {seed}, step {number}");

            assert_eq!(step(&twin, &mut random.clone()), step(&straight, &mut random));
            assert_eq!(
                ["coin", "key", "letter", "draught"].map(|it| total(&twin, it)),
                [2, 1, 1, 2]
            );
            assert!(total(&twin, "map") <= 1 && [0, 3].contains(&total(&twin, "axe")));
            assert_eq!(twin.problems.take(), NOTHING);
        }
        for (sum, fact) in fair.iter_mut().zip(OF_FAIR) {
            *sum += numbers(&[twin.with_id("Ann")], fact)[0];
        }
        announced.extend(twin.told());
        hear_out_last_line(&twin);
        let once = |told: Vec<String>| {
            Vec::from_iter(told.into_iter().filter(|it| {
                it.starts_with("fate") || it.starts_with("quest") || it.starts_with("stocking")
            }))
        };
        hear_out_last_line(&straight);
        let announced = once([announced, twin.told()].concat());
        assert_eq!(announced, once(straight.told()), "seed {seed}");
        deaths += announced.iter().filter(|it| it.starts_with("fate")).count();
        endings += announced.iter().filter(|it| it.contains(" done ")).count();
    }
    assert!(in_calls > 50 && in_waits > 30, "{in_calls} {in_waits}");
    assert!(fair.iter().all(|&count| count > 5), "{fair:?}");
    assert!(mid_sentence > 400 && deaths > 24 && endings > 4, "{mid_sentence} {deaths} {endings}");
}
