//! The Story layer, played from sheets.
#![cfg(test)]

mod designed;
mod fates;
mod journal;
mod properties;
mod quests;
mod sheets;
mod talks;
mod things;
mod trades;
mod visits;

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
