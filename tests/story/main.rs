//! The Story layer, played from sheets.
#![cfg(test)]

mod calls;
mod coop;
mod designed;
mod fates;
mod journal;
mod options;
mod pacing;
mod properties;
mod quests;
mod shapes;
mod sheets;
mod speakers;
mod talks;
mod things;
mod trades;
mod visits;
mod waits;

use grs_core::{ActorProfile, Value};
use grs_tests::{Actor, TestHost, facts};

const MARSH: &str = r#"== dialog
    npc,node,criteria,say,option,reply,effects,next,ends
    Wisp,start,,Eat me.,,,,,
    ,,,,Eat,Thank you.,fate eaten nobody; share xp 100,,yes
    ,,,,Later,I can wait.,,,yes
    ,,,,Never,,,alone,
    ,alone,,Then I will do it.,,,fate ended_self,,yes
    Ferryman,start,,Find my bell.,,,quest bell; quest escort,last,
    ,last,,I am so cold.,,,fate drowned,,yes
    == items
    id,name,description,read,on_read,on_use
    tonic,Tonic,Bitter.,,,take tonic; gain xp 80
    key,Key,,,,
    coin,Coin,,,,
    bell,Bell,,,,
    letter,Letter,,Dear {who}.,gain letters 1,
    draught,Draught,,,,
    axe,Axe,,,,
    sword,Sword,,,,
    spark,Spark,,,,
    ward,Ward,,,,
    == stocks
    id,contents,per_member
    desk,letter tonic bell,
    chest,draught:2,weapon spell
    == actors
    name,carries,dead,death_line,body_line
    Wisp,coin,,{who} goes out.,
    Sentry,key coin,yes,,His hand is shut.
    == quests
    quest,title,stage,journal,done,fail,effects,next
    bell,The bell,find,Find it.,has.bell>0,,share xp 8,
    escort,,cross,Cross with him.,has.key>0,"fate.Ferryman!=""alive""",,
    == rules
    name,concept,criteria,effects
    Axe,weapon,axes>=$swords,stock axe
    Sword,weapon,swords>=$axes,stock sword
    Spark,spell,casts=true spark=missing,stock spark
    Ward,spell,casts=true ward=missing,stock ward"#;

const PARTY: [&str; 4] = ["Ann", "Bo", "Cy", "Di"];
const NOTHING: [&str; 0] = [];

fn enter<'a>(host: &'a TestHost, name: &str) -> Actor<'a> {
    host.actor_with(ActorProfile::named(name))
}

/// Adds a party of `members` actors, and then the others, each a step further along.
fn cast<'a>(host: &'a TestHost, members: usize, others: &[&str]) -> Vec<Actor<'a>> {
    let party = Vec::from_iter(PARTY[..members].iter().map(|name| enter(host, name)));
    others.iter().zip(1..).for_each(|(name, x)| _ = enter(host, name).at(x.into()));
    host.begin_story_with(&Vec::from_iter(party.iter().map(|member| member.id)));
    party
}

fn marsh(host: &TestHost, members: usize) -> Vec<Actor<'_>> {
    let party = cast(host, members, &["Wisp", "Ferryman", "Sentry"]);
    assert_eq!(host.told(), ["remove Sentry", "body Sentry at 3,0"]);
    party.iter().for_each(|member| _ = member.knowing(facts! { axes: 1, swords: 1 }));
    party
}

/// Returns the lines that have started since the last call, each after its speaker's name.
fn said(host: &TestHost) -> Vec<String> {
    let lines = host.responses.borrow();
    let lines = lines[lines.len() - host.heard().len()..].iter();
    let lines = lines.filter(|it| it.kind == grs_core::database::ResponseKind::Say);
    lines.map(|it| format!("{}: {}", host.actor_name(it.actor), it.text)).collect()
}

/// Makes a game of Ann and these others.
fn scene(sheets: &str, others: &[&str]) -> TestHost {
    let host = TestHost::new(sheets);
    cast(&host, 1, others);
    host
}

/// Talks to an npc, hears each line out, takes these options in turn, and returns what was said.
fn play(host: &TestHost, npc: &str, options: &[&str]) -> Vec<String> {
    host.talk(npc).unwrap();
    host.listen();
    for option in options {
        host.choose(option);
        host.listen();
    }
    said(host)
}

fn is_talking(host: &TestHost) -> bool {
    host.story(|story| story.is_talking())
}

fn give(host: &TestHost, item: &str, count: i64) {
    assert_eq!(host.story(|story| story.give(&item.into(), count)), Ok(()));
    host.told();
}

fn numbers(party: &[Actor], fact: &str) -> Vec<i64> {
    party
        .iter()
        .map(|it| it.fact(fact).as_ref().and_then(Value::whole).unwrap_or_default())
        .collect()
}

fn saved(host: &TestHost) -> serde_json::Value {
    host.engine(|engine| engine.save_state()).unwrap()
}

fn load(host: &TestHost, save: &serde_json::Value) {
    host.engine(|engine| engine.load_state(save.clone())).unwrap();
    host.present();
}

fn reload(host: &TestHost) {
    load(host, &saved(host));
}

fn how_died(host: &TestHost, npc: &str) -> Option<String> {
    host.story(|story| story.fate(&npc.into())).unwrap().map(|fate| fate.how.to_string())
}

fn is_in_play(host: &TestHost, npc: &str) -> bool {
    host.runtime.find_actor(host, &npc.into()).is_some()
}

/// Asserts that a call fails for this reason, and changes nothing.
#[track_caller]
fn refused(
    host: &TestHost,
    reason: &str,
    call: impl FnOnce(&grs_story::Story) -> Result<(), String>,
) {
    let before = (saved(host), host.told()).0;
    assert_eq!(host.story(call), Err(reason.to_owned()));
    assert_eq!((saved(host), host.told()), (before, Vec::new()));
}
