//! A small game that uses all five systems, and a player who does one errand after another.
//!
//! In its sheets, `<name>` is a name that a patch may change, `[name]` is the `was` cell for that,
//! and `~text~` is a line that a patch may reword.

use std::collections::BTreeMap;
use std::sync::Arc;

use grs_core::database::Database;
use grs_core::{Packed, StoreId};
use grs_story::Choice;

use crate::*;

const SHEETS: &str = "name,who,concept,criteria,flags,applyworld,applyactor,response,then,effects,was
    <Toll>,<Em>,toll,,norepeat,,,~Open the gate.~,<Bo> relay,give <coin> 3; note; gain <xp> 1,[Toll]
    Relay,<Bo>,relay,,,,,Al! The gate!,Al open 0.5,,
    Open,Al,open,,,<opened>:++1,,Opening.,,note; give <gem>; travel; take <coin>; share <xp> 4,
    Rally,Al,rally,,norepeat,,,To arms!,all cheer,,
    Cheer,,cheer,,,cheers:++1,,Hooray!,,note; give <coin>,
    Hum,<Bo>,hum,,,,,Hm hm hm hm hm hm hm hm.,,,
    Late,<Bo>,late,,,lates:++1,,Coming.,,,
    Saw,,witnessed,deed=“<theft>”,,seen:++1,,,,note; affinity {doer} -1,
    Hello,<Em>,say,tag.hello>0,,,hellos:++1,Hello.,,mood 2; note; ask <Food>,
    Answer,<Em>,say,answer=exists,first,,answers:++1,Lovely.,,note; give <gem>,
    Arm,,arm,,,,,,,note; stock <gem>,
    Baked,,baked,,,loaves:++1,,,,,
    == tales\nname,concept,responses\nTell,tell,<Tale>
    == responses\nname,flags,response,effects,was\n<Tale>,sequential norepeat,,,[Tale]
    ,,~Once there was a mill.~,give <coin>,\n,,~Then the river rose.~,give <gem>,\n,,~And that is all of it.~,give <coin> 2,
    == concepts\nname,wait\nlate,30\nrelay,30\nopen,30
    == facts\nname,type,was\n<xp>,number,[xp]\n<opened>,number,[opened]\n<busy>,number,[busy]
    == verbs\nname\nnote\ntravel
    == lexicon\ntag,word\nhello,hello\nfood,soup
    == questions\nname,response,expect,was\n<Food>,What do you eat?,food,[Food]
    == factions\nname,parents,was\n<Town>,,[Town]\nSam,,\n<Em>,<Town>,[Em]\n<Bo>,<Town>,\nAl,,
    == affinities\nfrom,to,value\n<Town>,<Town>,50
    == deeds\nname,impact,reach,lasts,was\n<theft>,-40,sight,0,[theft]
    == actors\nname,carries,was\n<Bo>,,[Bo]\n<Rat>,<gem>,[Rat]
    == items\nid,name,was\n<coin>,Coin,[coin]\n<gem>,Gem,[gem]\n<key>,Key,[key]\nbread,Bread,
    == stocks\nid,contents,per_member,was\n<chest>,<coin>:2,arm,[chest]
    == quests\nquest,stage,done,effects,next,was
    <gate>,<find>,has.<key>>0,note; give <coin>,<back>,[gate] [find]\n,<back>,<opened>>0,share <xp> 10; note; join <Town>,,[back]
    == dialog\nnpc,node,criteria,say,option,reply,effects,flags,next,ends,was
    <Em>,start,,Yes?,,,,,,,
    ,,,,~The key please.~,Hm.,note; quest <gate>,norepeat,<gift>,,
    ,,has.<coin>>0,,~One lottery ticket.~,Good luck.,take <coin>,norepeat,<prize>,,
    ,,,,Bye,,,,,yes,
    ,<gift>,,One moment.,,,travel,,<given>,,[gift]
    ,<given>,,Take it.,,,give <key>; note; gain <xp> 2 {from},,start,,[given]
    ,<prize>,,Pick one.,,,gain spins 1,,,,[prize]
    ,,,,~The shiny one.~,Here.,note; give <gem> 5,,,yes,
    <Rat>,start,,Squeak?,,,,,,,
    ,,,,~Stamp on it.~,Eek.,fate crushed; note; share <xp> 1,norepeat,last,,
    ,last,,Tell my mother.,,,give <coin>,,,yes,
    == dialog2\nnpc,node,speaker,say,option,reply,effects,flags,call,next,ends,was
    Al,start,,Psst.,,,,,,,,\n,,<Bo>,~Careful now.~,,,,,,,,
    ,,<Bo>,,~Tell me.~,Here we go.,note; gain secrets 1 Al,norepeat spoken,<Bo>:<rumour>,<thanks>,,\n,,,,Bye,,,,,,yes,
    ,<thanks>,from,~Thank you.~,,,travel; give <gem>,,,,yes,[thanks]
    <Bo>,<rumour>,,~The mill is haunted.~,,,note; give <coin>,,,,,[rumour]
    ,,Al,~By a goose.~,,,travel; gain geese 1,,,,,\n,,<Bo>,A big one.,,,note; give <gem>,,,,,
    == behaviours\nname,responsetype,response,applyobject,applyworld,effects,exit,flags,x_takes,was
    <bake>,,,<busy>:1,bakers:++1,,<tidy>,,,[bake]
    ,wait,1,,,,<tidy>,,,
    ,dispatch,baked,,bakes:++1,give bread; note,<tidy>,,,
    ,call,<tidy>,,,,,atomic,,
    <tidy>,anim,wipe,<busy>:0,bakers:--1,note,,,0,[tidy]";

const CAST: [&str; 5] = ["Sam", "Em", "Bo", "Al", "Rat"];

/// The sheets after some patches.
#[derive(Clone, Default)]
pub struct Edition {
    /// For each name or text in the first sheets, its present form and the one before that.
    pub edits: BTreeMap<String, (String, String)>,
}

fn between(open: char, close: char) -> impl Iterator<Item = &'static str> {
    let pieces = SHEETS.split(open).skip(1).step_by(if open == close { 2 } else { 1 });
    pieces.filter_map(move |piece| piece.split(close).next())
}

impl Edition {
    pub fn names() -> impl Iterator<Item = &'static str> {
        between('[', ']')
    }

    pub fn texts() -> impl Iterator<Item = &'static str> {
        between('~', '~')
    }

    pub fn of<'a>(&'a self, first: &'a str) -> &'a str {
        self.edits.get(first).map_or(first, |(now, _)| now)
    }

    pub fn sheets(&self) -> String {
        let sheets = Self::names().fold(SHEETS.to_owned(), |sheets, name| {
            let was = self.edits.get(name).map_or("", |(_, before)| before);
            sheets.replace(&format!("<{name}>"), self.of(name)).replace(&format!("[{name}]"), was)
        });
        Self::texts()
            .fold(sheets, |sheets, text| sheets.replace(&format!("~{text}~"), self.of(text)))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Errand {
    Bark(&'static str, &'static str),
    /// Bo is sent `late` while he is still humming, so his answer has to wait.
    Late,
    Type(&'static str),
    Steal,
    Talk(&'static str),
    Loot(&'static str),
    Bake,
}

pub const ERRANDS: [Errand; 14] = [
    Errand::Bark("Em", "toll"),
    Errand::Bark("Al", "rally"),
    Errand::Bark("Bo", "tell"),
    Errand::Bark("Em", "tell"),
    Errand::Late,
    Errand::Type("hello"),
    Errand::Type("soup"),
    Errand::Steal,
    Errand::Talk("Em"),
    Errand::Talk("Rat"),
    Errand::Talk("Al"),
    Errand::Loot("chest"),
    Errand::Loot("Rat"),
    Errand::Bake,
];

pub enum Save {
    Json(Json),
    Bytes(Vec<u8>),
}

impl Save {
    pub fn of(host: &TestHost, as_bytes: bool) -> Self {
        match as_bytes {
            true => {
                Self::Bytes(host.runtime.with(|engine| engine.save_packed()).unwrap().to_bytes())
            }
            false => Self::Json(saved(host)),
        }
    }

    pub fn load(&self, host: &TestHost) {
        match self {
            Self::Json(json) => load(host, json),
            Self::Bytes(bytes) => {
                host.engine(|it| it.load_packed(&Packed::from_bytes(bytes)?)).unwrap()
            }
        }
    }
}

impl Edition {
    fn actor<'a>(&self, host: &'a TestHost, name: &str) -> Actor<'a> {
        host.with_id(self.of(name))
    }

    fn begin_scene(&self, host: &TestHost) {
        let cast = CAST.map(|name| enter(host, self.of(name)).at(0.0).with_mind());
        cast[3].performing(grs_performer::Settings { is_autonomous: false, ..Default::default() });
        host.object("oven", self.of("bake"), 1.0);
        host.engine(|it| {
            grs_story::configure(
                it,
                Settings { party: vec![cast[0].id], ..Settings::default() },
                true,
            )
        });
    }

    /// Changes scene. With `do_overlap`, the next scene is whole before the last one goes.
    pub fn change_scene(&self, host: &TestHost, do_overlap: bool) {
        let old = CAST.into_iter().chain(["oven"]).map(|name| self.actor(host, name).id);
        let old = Vec::from_iter(old.rev());
        if do_overlap {
            self.begin_scene(host);
        }
        host.engine(|engine| {
            if !do_overlap {
                grs_story::withdraw(engine);
            }
            old.into_iter().for_each(|actor| engine.remove_actor(actor));
        });
        if !do_overlap {
            self.begin_scene(host);
        }
    }

    /// Starts a game. `order` gives the order in which the save, the database and the scene come.
    pub fn start(&self, database: &Arc<Database>, save: Option<&Save>, order: [u8; 3]) -> TestHost {
        let host = TestHost::with_layers(1, &grs_import::LAYERS);
        for step in order {
            match step {
                0 => host.engine(|engine| engine.load("game", Arc::clone(database))).unwrap(),
                1 => self.begin_scene(&host),
                _ => save.into_iter().for_each(|save| save.load(&host)),
            }
        }
        host
    }

    /// Makes the player's first move in an errand, which is always one call.
    pub fn begin(&self, host: &TestHost, errand: Errand) {
        match errand {
            Errand::Bark(who, concept) => _ = self.actor(host, who).send(concept),
            Errand::Late => _ = self.actor(host, "Bo").send("late"),
            Errand::Type(text) => {
                _ = self.actor(host, "Em").react(&grs_mind::Stimulus::say("Sam", text))
            }
            Errand::Steal => {
                _ = host.open_deed(&format!("{} Sam {}", self.of("theft"), self.of("Bo")))
            }
            Errand::Talk(_) | Errand::Loot(_) | Errand::Bake => {}
        }
    }

    /// Makes the player's next move in an errand that takes several. Returns whether any is left.
    pub fn go_on(&self, host: &TestHost, errand: Errand, bakes: i64) -> bool {
        match errand {
            Errand::Talk(npc) => self.talk(host, self.of(npc)),
            Errand::Loot(container) => {
                let container = self.of(container);
                let is_stocked =
                    saved(host)["layers"]["story"]["containers"][container]["is_opened"] == true;
                let first = host.contents(container).split(':').next().map(String::from);
                match first.filter(|item| !item.is_empty()) {
                    _ if !is_stocked => host.open(container).is_ok(),
                    Some(item) => host.take(container, &item).is_ok(),
                    None => false,
                }
            }
            Errand::Bake => {
                let (al, is_wanted) = (self.actor(host, "Al"), count(host, "bakes") < bakes);
                let is_idle = al.doing() == "idle"
                    && saved(host)["actors"]["Al"]["layers"]["performer"]["act"].is_null();
                if is_wanted && is_idle {
                    al.set_goal(self.of("bake"));
                }
                is_wanted || !is_idle
            }
            _ => false,
        }
    }

    /// The player takes every option but the last, and talks again until a talk offers no other.
    fn talk(&self, host: &TestHost, npc: &str) -> bool {
        let (is_talking, options) = (host.story(|story| story.is_talking()), host.options());
        match &options[..] {
            [] if is_talking => {
                host.story(|story| story.advance());
                true
            }
            [] => host.talk(npc).is_ok(),
            [only] if only == "Bye" => host.story(|story| story.choose(Choice::At(0))).is_err(),
            _ => host.story(|story| story.choose(Choice::At(0))).is_ok(),
        }
    }

    /// Describes the facts, items, quests, deaths and feelings, under the first sheets' names.
    pub fn outcome(&self, host: &TestHost) -> String {
        let facts = |store: StoreId| host.engine(|engine| engine.stored_facts(store));
        let stores =
            CAST.into_iter().chain(["oven"]).map(|name| (name, self.actor(host, name).store()));
        let mut lines = Vec::new();
        for (name, store) in stores.chain([("world", StoreId::DEFAULT_WORLD)]) {
            lines.extend(
                facts(store).iter().map(|(fact, value)| format!("{name} {fact} = {value}")),
            );
        }
        lines.extend(host.items().split(' ').map(|it| it.replace(':', " = ")));
        lines.extend(host.quests());
        lines
            .extend(["chest", "Rat"].map(|it| {
                format!("{it} holds {}", host.contents(self.of(it)).replace(':', " = "))
            }));
        lines.push(format!(
            "{:?}",
            host.story(|story| story.fate(&self.of("Rat").into())).unwrap().map(|it| it.how)
        ));
        let em = self.actor(host, "Em").id;
        lines.push(host.engine(|it| {
            format!(
                "{} asks {}",
                grs_mind::mood(it, em),
                grs_mind::pending_question(it, em).is_some()
            )
        }));
        for name in ["Sam", "Em", "Bo", "Al"] {
            let liking = |other| {
                host.society(|it| it.affinity(&self.of(name).into(), &self.of(other).into()))
            };
            lines.push(format!("{name} likes {:?}", ["Sam", "Em"].map(liking)));
        }
        let first = |word: &str| {
            self.edits
                .iter()
                .find(|(_, it)| it.0 == word)
                .map_or(word.to_owned(), |it| it.0.clone())
        };
        let mut lines = Vec::from_iter(
            lines.iter().map(|it| Vec::from_iter(it.split(' ').map(first)).join(" ")),
        );
        lines.sort();
        lines.join("\n")
    }
}
