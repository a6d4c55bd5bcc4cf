//! Writes random small stories.

use grs_studio::playthrough::Action;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const HEADER: &str =
    "npc,node,criteria,speaker,say,option,effects,flags,applyactor,call,then,next,ends";
const NPCS: [&str; 3] = ["Ann", "Bob", "Cy"];
const NODES: [&str; 3] = ["start", "more", "last"];

const TESTS: &[&str] = &[
    "has.key>0",
    "has.key=0",
    "has.gem>0",
    "has.coin>=2",
    "has.coin=0",
    "read.note=true",
    "lit=true",
    "lit=missing",
    "paid=true",
    "met=true",
    "met=missing",
    "Ann.met=true",
    "quest.a=“none”",
    "quest.a=“open”",
    "quest.a=“done”",
    "quest.b=“none”",
    "quest.b=“open”",
    "quest.b!=“open”",
    "stage.a=“two”",
    "fate.Bob=“alive”",
    "fate.Cy!=“alive”",
    "night=true",
    "night=false",
    "randomnum<50",
    "has.coin>$has.gem",
];

/// The effects that give nothing, so that a row with one may run any number of times.
const PLAIN_EFFECTS: &[&str] = &[
    "take key",
    "take gem",
    "take coin",
    "take coin 2",
    "flag lit",
    "flag lit false",
    "flag paid",
    "quest a",
    "quest b",
    "quest a two",
    "quest a done",
    "quest b done",
    "quest b failed",
    "take key; give gem",
    "take gem; give key",
    "fate slain",
];
const GIFTS: &[&str] = &["give key", "give gem", "give coin 2", "give note"];
const QUEST_TESTS: &[&str] = &[
    "has.key>0",
    "has.gem>0",
    "lit=true",
    "paid=true",
    "read.note=true",
    "night=true",
    "has.coin>=2",
];

/// The faults that can be planted, each as the criteria and the effects of an option.
const FAULTS: &[[&str; 2]] = &[
    ["has.pass>0", "take pass"],
    ["", "fate slain nobody Warden"],
    ["quest.main=“open”", "flag barred"],
];

pub struct Story {
    pub sheets: String,
    /// The steps that the game can take.
    pub of_game: Vec<Action>,
}

struct Writer {
    random: Pcg32,
    rows: Vec<String>,
    /// Each story uses a few of the tests and effects, so that its rows bear on each other.
    tests: Vec<&'static str>,
    effects: Vec<&'static str>,
}

impl Writer {
    fn pick(&mut self, among: &[&'static str]) -> &'static str {
        among.choose(&mut self.random).unwrap()
    }

    fn maybe(&mut self, chance: f64, among: &[&'static str]) -> &'static str {
        if self.random.random_bool(chance) { self.pick(among) } else { "" }
    }

    /// Adds a row. Only options lead back, so that lines never go round by themselves.
    fn row(&mut self, (npc, node): (usize, usize), node_count: usize, is_option: bool) {
        let (tests, effects) = (self.tests.clone(), self.effects.clone());
        let criteria = format!("{} {}", self.maybe(0.65, &tests), self.maybe(0.15, &tests));
        let gift = self.maybe(0.1, GIFTS);
        let effects = if gift.is_empty() {
            self.maybe(if is_option { 0.55 } else { 0.15 }, &effects)
        } else {
            gift
        };
        let flags = if gift.is_empty() { self.maybe(0.05, &["norepeat"]) } else { "norepeat" };
        let onward = &NODES[if is_option { 0 } else { node + 1 }..node_count];
        let next = match onward.is_empty() {
            _ if npc == 0 && self.random.random_bool(0.05) => "Bob:start",
            true => "",
            false => self.maybe(0.3, onward),
        };
        let ends = self.maybe(
            if !next.is_empty() {
                0.0
            } else if is_option {
                0.5
            } else {
                0.2
            },
            &["yes"],
        );
        let call = self.maybe(if npc < 2 { 0.04 } else { 0.0 }, &["Cy:start"]);
        let speaker = self.maybe(if is_option { 0.0 } else { 0.2 }, &NPCS);
        let (writes, then) = (self.maybe(0.05, &["met:true"]), self.maybe(0.05, &["any remark"]));
        let text = format!("Row {}", self.rows.len());
        let texts = if is_option { format!(",{text}") } else { format!("{text},") };
        let place = format!("{},{}", NPCS[npc], NODES[node]);
        self.rows.push(format!(
            "{place},{},{speaker},{texts},{effects},{flags},{writes},{call},{then},{next},{ends}",
            criteria.trim()
        ));
    }

    fn quest(&mut self, name: &str) -> String {
        let (first, second) = (self.pick(QUEST_TESTS), self.pick(QUEST_TESTS));
        let fail = self.maybe(0.2, &["fate.Bob!=“alive”", "paid=true"]);
        let (effects, flags) = (
            self.maybe(0.3, &["take gem", "flag paid", "flag lit false"]),
            self.maybe(0.1, &["repeat"]),
        );
        format!("{name},one,{first},,,two,{flags}\n,two,{second},{fail},{effects},,")
    }
}

/// Returns a story whose quest `main` is sound, unless a fault is planted, among rows written at random.
pub fn story(seed: u64, has_fault: bool) -> Story {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut some =
        |all: &[&'static str], count| Vec::from_iter(all.sample(&mut random, count).copied());
    let (tests, effects) = (some(TESTS, 6), some(PLAIN_EFFECTS, 4));
    let mut writer = Writer { random, rows: Vec::new(), tests, effects };
    for (npc, name) in NPCS.into_iter().enumerate() {
        let node_count = writer.random.random_range(1..=NODES.len() - npc);
        for (node, title) in NODES.into_iter().enumerate().take(node_count) {
            (0..writer.random.random_range(0..3))
                .for_each(|_| writer.row((npc, node), node_count, false));
            (0..writer.random.random_range(1..3))
                .for_each(|_| writer.row((npc, node), node_count, true));
            // A way out that is always there in the sheet, though not always on offer.
            let criteria = writer.maybe(0.08, TESTS);
            writer.rows.push(format!("{name},{title},{criteria},,,Bye,,,,,,,yes"));
        }
    }
    let (fault, host) =
        (FAULTS.choose(&mut writer.random).unwrap(), writer.pick(&["Ann", "Bob", "Warden"]));
    writer.rows.extend(
        has_fault.then(|| format!("{host},start,{},,,Planted,{},,,,,,yes", fault[0], fault[1])),
    );
    let (rows, a, b) = (writer.rows.join("\n"), writer.quest("a"), writer.quest("b"));
    let (on_read, on_use) = (
        writer.maybe(0.5, &["flag lit", "quest b"]),
        writer.maybe(0.5, &["take gem; flag lit", "quest a"]),
    );
    let (remark, alarm) = (
        writer.pick(PLAIN_EFFECTS).replace("fate slain", "flag lit"),
        writer.maybe(0.3, &["flag lit", "take key", "quest b"]),
    );
    let goods = writer.pick(&["key", "coin:2", "note", "key note"]);
    let sheets = format!(
        "== dialog\n{HEADER}\n{rows}
        Warden,start,quest.main=“none”,,,Start,quest main,,,,,,yes
        Warden,start,quest.main=“open” barred=false,,,Finish,take pass; quest main done,,,,,,yes
        Warden,start,,,,Bye,,,,,,,yes
        == quests\nquest,stage,done,fail,effects,next,flags\nmain,only,,,,,\n{a}\n{b}
        == items\nid,name,read,on_read,on_use\nkey,Key,,,\ngem,Gem,,,{on_use}\ncoin,Coin,,,\npass,Pass,,,\nnote,Note,Hi.,{on_read},
        == stocks\nid,contents\nchest,pass {goods}
        == actors\nname,carries\nBob,gem
        == facts\nname,type,default\nnight,bool,false\nbarred,bool,false
        == rules\nname,who,concept,criteria,effects\nRemark,Cy,remark,,{remark}\nAlarm,Ann,alarm,has.gem=0,{alarm}
        Never,Ann,unsent,has.pass>1,flag barred; flag lit; flag paid; fate slain Bob; fate slain Cy; quest a; quest b; give gem; give key; give coin; give note
        == more rules\nname,who,concept,criteria,response,then,applyactor\nSender,Ann,unsent,has.pass>2,Hm.,any remark,met:true"
    );
    let nights =
        ["set night:true", "set night:false"].into_iter().filter(|_| sheets.contains("night="));
    let of_game =
        nights.chain(["send alarm to Ann"]).map(|it| Action::parse(it).unwrap()).collect();
    Story { sheets, of_game }
}
