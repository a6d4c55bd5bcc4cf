//! A game goes the same way however its databases came to be loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use grs_core::database::Database;
use grs_core::layer::Layer;
use grs_core::{ActorProfile, Engine, LinkError};
use grs_tests::{TestHost, database, facts};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const CONCEPTS: [&str; 4] = ["a", "b", "c", "d"];
const CRITERIA: [&str; 8] =
    ["", "", "x=1", "x>0 y<2", "randomnum<50", "who=“Ann”", "foe.x=1", "y>3"];

fn pick(random: &mut Pcg64, choices: &[&'static str]) -> &'static str {
    choices.choose(random).unwrap()
}

/// Returns a name that other levels may use too, or else one of this level's own.
fn name(random: &mut Pcg64, stem: &str, level: usize, number: usize) -> String {
    match random.random_ratio(1, 4) {
        true => format!("{stem}{number}"),
        false => format!("{stem}{number}_{level}"),
    }
}

/// Makes sheets with a little of everything that one database can replace in another.
fn sheets(random: &mut Pcg64, level: usize) -> String {
    let groups = [0, 1].map(|number| name(random, "G", level, number));
    let mut text = "name,concept,criteria,responses,applyworld,was\n".to_owned();
    for number in 0..random.random_range(1..7) {
        let (rule, concept) =
            (name(random, "R", level, number), pick(random, &["a", "b", "c", ""]));
        let criteria =
            Some(pick(random, &CRITERIA)).filter(|it| !it.is_empty() || !concept.is_empty());
        let (group, write) = (groups.choose(random).unwrap(), pick(random, &["", "y:++1"]));
        let was = if random.random_ratio(1, 12) { format!("R{}", number + 7) } else { "".into() };
        text += &format!("{rule},{concept},{},{group},{write},{was}\n", criteria.unwrap_or("y=1"));
    }
    let [outer, inner] = &groups;
    let (shown, flags) =
        (pick(random, &["", "{x}", "{randomnum}"]), pick(random, &["", "norepeat"]));
    text += &format!(
        "== responses\nname,responsetype,response,flags\n{inner},,In {level}{shown},{flags}\n"
    );
    text += &match random.random_ratio(1, 5) {
        true => format!("{outer},group,{inner},\n"),
        false => format!("{outer},,One {level},\n,,Two {level},\n"),
    };
    let concept = pick(random, &CONCEPTS);
    let optional = [
        format!("concepts\nname,cooldown,applyworld\n{concept},{},asked:++1", level % 3 * 4),
        format!("facts\nname,type,default\nx,number,{}", level % 2),
        format!("facts2\nname,type,default\nfoe,{},", pick(random, &["actor", "text"])),
        format!(
            "actors\nname,display_name,talk_group\nAnn,Ann {level},{}",
            pick(random, &["", "all"])
        ),
        format!("items\nid,name,on_use\n{},Key {level},", pick(random, &["Key", "Coin"])),
        format!(
            "quests\nquest,stage,journal,done,awaits\n{},go,Go {level},y>{level},the game",
            name(random, "Q", level, 0)
        ),
        format!(
            "banter\nconversation,concept,speaker,say\n{},{concept},self,Hi {level}\n,,any,Ho {level}",
            name(random, "C", level, 0)
        ),
    ];
    optional
        .iter()
        .filter(|_| random.random_ratio(1, 4))
        .for_each(|it| text += &format!("== {it}\n"));
    text
}

/// Changes a database. Work under way that holds the catalog and the layers forces them to be
/// linked afresh, which `is_held` stands in for.
fn change(
    engine: &mut Engine,
    folder: &str,
    database: Option<&Arc<Database>>,
    is_held: bool,
) -> Result<(), LinkError> {
    let _held: Option<(_, Vec<Arc<dyn Layer>>)> =
        is_held.then(|| (Arc::clone(engine.catalog()), engine.layers().collect()));
    match database {
        Some(database) => engine.load(folder, Arc::clone(database)),
        None => engine.unload(folder),
    }
}

/// Plays a round, and returns all that can be seen of it.
fn play(host: &TestHost, round: i64) -> Vec<String> {
    let [ann, bob] = ["Ann", "Bob"].map(|name| host.with_id(name));
    host.present();
    let mut seen = Vec::new();
    for concept in CONCEPTS {
        let facts = || facts! { foe: "Bob", x: round % 2, unused: 1 };
        seen.push(ann.explain(concept, facts()).to_string());
        ann.send_with(concept, facts());
        host.advance(2.0);
        bob.send(concept);
        host.advance(2.0);
    }
    host.story(|story| {
        seen.push(format!("{:?}", story.give(&"Key".into(), 1)));
        seen.push(format!("{:?}", story.move_quest(&"Q0".into(), None)));
        seen.extend(story.items().iter().filter_map(|it| Some(it.name.as_ref()?.text.clone())));
        seen.extend(story.journal().iter().filter_map(|it| Some(it.text.as_ref()?.text.clone())));
    });
    seen.push(host.engine(|engine| engine.save_state()).unwrap().to_string());
    seen.extend(host.log().into_iter().chain(host.problems.take()));
    seen
}

fn host(seed: u64) -> TestHost {
    let host = TestHost::with_layers(seed, &grs_import::LAYERS);
    let remembered = |name| host.actor_with(ActorProfile::named(name));
    let ann = remembered("Ann").at(0.0).id;
    remembered("Bob").at(1.0).knowing(facts! { x: 1 });
    host.begin_story_with(&[ann]);
    host
}

#[test]
fn loading_and_unloading_one_database_gives_what_linking_all_afresh_does() {
    let mut lines = 0;
    for seed in 0..60 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let levels = Vec::from_iter((0..8).map(|it| Arc::new(database(&sheets(random, it)))));
        let hosts = [host(seed), host(seed)];
        for round in 0..30 {
            let folder = format!("level{}", random.random_range(0..5));
            let level = levels.choose(random).filter(|_| random.random_ratio(2, 3));
            let [stepwise, afresh] = [false, true].map(|is_held| {
                let host = &hosts[usize::from(is_held)];
                (host.engine(|engine| change(engine, &folder, level, is_held)), play(host, round))
            });
            assert_eq!(stepwise, afresh, "seed {seed}, round {round}");
            lines += stepwise.1.iter().filter(|it| it.contains("Ann: ")).count();
        }
    }
    assert!(lines > 3000, "{lines}");
}

#[test]
fn ties_fall_the_same_way_however_the_rules_are_spread_over_databases() {
    let rows = BTreeMap::from_iter((0..12).map(|it| (it, format!("R{it:02},a,Line {it}\n"))));
    let said = |databases: usize| {
        let host = TestHost::with_layers(5, &grs_import::LAYERS);
        for number in (0..databases).rev() {
            let own = rows.iter().filter(|it| it.0 % databases == number).map(|it| it.1.as_str());
            host.load(
                &format!("{number}"),
                &format!("name,concept,response\n{}", String::from_iter(own)),
            );
        }
        host.actor("Ann").replies("a", 40)
    };
    assert_eq!([said(3), said(12)], [said(1), said(1)]);
}

#[test]
fn a_levels_group_replaces_the_games_until_the_level_is_unloaded() {
    let host = TestHost::new(
        "name,concept,responses\nGreet,greet,Hello\n== responses\nname,response\nHello,Hello.",
    );
    let ann = host.actor("Ann").knowing(facts! { town: "Ely" });
    host.load(
        "level",
        "name,concept,responses\nWave,wave,Hello\n== responses\nname,response\nHello,Hello {town}.",
    );
    assert_eq!(ann.reply("greet"), "Hello Ely.");
    assert!(ann.explain("greet", facts! { town: "Ely" }).to_string().contains("Greet"));
    assert_eq!(host.engine(|engine| engine.unload("level")), Ok(()));
    assert_eq!(ann.reply("greet"), "Hello.");
    assert!(host.engine(|engine| !engine.catalog().mentions(&"wave".into())));
}

#[test]
fn levels_that_come_and_go_leave_nothing_behind() {
    let host = TestHost::new("name,concept,response\nA,a,Stay\nB,b,Stay\nC,c,Stay");
    let mut unloaded = Vec::new();
    for level in 0..100 {
        let sheets = format!("name,concept,criteria,response\nL{level},a,fact{level}=1,Go");
        let database = Arc::new(database(&sheets));
        unloaded.push(Arc::downgrade(&database.rules[0]));
        assert_eq!(host.engine(|it| it.load("level", database).and(it.unload("level"))), Ok(()));
    }
    assert!(unloaded.iter().filter(|it| it.strong_count() > 0).count() < 5);
    assert!(host.engine(|engine| engine.catalog().fact_count()) < 6);
}
