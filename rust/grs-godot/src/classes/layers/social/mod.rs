mod arguments;
mod calls;
mod lifecycle;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_social::names::EMOTIONS;
use grs_social::{DeedReport, Settings};

use self::calls::{change, direct, look};
use super::characters;
use crate::arguments::AnyValue;
use crate::classes::GrsActor;
use crate::convert::{self, checked};
use crate::hooks::LayerNode;
use crate::ids::object;
use crate::names;

pub const NODE: LayerNode =
    LayerNode { can_see: GrsSocial::can_see, ..LayerNode::new(GrsSocial::emit_signals) };

/// How characters feel about each other, and why: factions, deeds, gossip and emotion.
///
/// Add one anywhere in the scene. Every actor that has a row in the factions sheet takes part. All
/// that they feel is kept by `GRS` and saved with the rest, so it outlives this node.
///
/// Wherever a method takes a character or a faction, give its name, its `GrsActor`, or that actor's
/// parent. An unknown one is an error, and nothing changes.
#[derive(GodotClass)]
#[class(base = Node)]
pub struct GrsSocial {
    /// The concept that each character is asked at the pace of its arousal, if any sheet names it.
    /// Empty for none.
    #[export]
    #[var(set)]
    think_concept: GString,

    /// The seconds between thoughts at an arousal of -100.
    #[export(range = (0.01, 30.0, or_greater, suffix = "s"))]
    #[var(set)]
    slowest_thought: f64,

    /// The seconds between thoughts at an arousal of 100.
    #[export(range = (0.01, 30.0, or_greater, suffix = "s"))]
    #[var(set)]
    fastest_thought: f64,

    /// The seconds in which an emotion goes half the way back to its baseline. With 0 it stays.
    #[export(range = (0.0, 3600.0, or_greater, suffix = "s"))]
    #[var(set)]
    emotion_half_life: f64,

    /// For how many seconds a deed is remembered if its `lasts` is blank. 0 is for ever.
    #[export(range = (0.0, 7200.0, or_greater, suffix = "s"))]
    #[var(set)]
    deed_lifetime: f64,

    /// A judgement that weighs less than this changes no affinity, and is not remembered.
    #[export(range = (0.0, 100.0))]
    #[var(set)]
    least_remembered: f64,

    /// What each remembered repeat of a deed multiplies its judgement by.
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    repeat_factor: f64,

    /// A member who remembers a judgement this weighty keeps its own view of the doer through a
    /// broadcast.
    #[export(range = (0.0, 100.0, or_greater))]
    #[var(set)]
    grudge: f64,

    /// How many deeds each character remembers. The slightest is forgotten first.
    #[export(range = (1.0, 4096.0))]
    #[var(set)]
    deeds_remembered: i64,

    /// About how many others each character keeps an earned affinity. Those that have moved least go
    /// first.
    #[export(range = (8.0, 4096.0, or_greater))]
    #[var(set)]
    feelings_remembered: i64,

    /// Decides who near a deed can see it. It gets two `GrsActor`s, the watcher and then the doer or
    /// the target, and returns a bool. Without it, nothing hides a deed.
    #[var]
    line_of_sight: Callable,

    base: Base<Node>,
}

#[godot_api]
impl INode for GrsSocial {
    fn init(base: Base<Node>) -> Self {
        let usual = Settings::default();
        Self {
            think_concept: convert::string(&grs_social::names::THINK),
            slowest_thought: usual.slowest_thought.seconds(),
            fastest_thought: usual.fastest_thought.seconds(),
            emotion_half_life: usual.half_life.seconds(),
            deed_lifetime: usual.deed_lifetime.seconds(),
            least_remembered: usual.least_remembered,
            repeat_factor: usual.repeat_factor,
            grudge: usual.grudge,
            deeds_remembered: usual.most_deeds as i64,
            feelings_remembered: usual.most_feelings as i64,
            line_of_sight: Callable::invalid(),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.enter(),
            NodeNotification::EXIT_TREE => self.exit(),
            _ => {}
        }
    }
}

#[godot_api]
impl GrsSocial {
    /// Emitted once for each character or faction that judges a deed, even if it does not care.
    /// `teller` is empty for a witness.
    #[signal]
    fn deed_judged(
        judge: GString,
        deed: GString,
        doer: GString,
        target: GString,
        judgement: f64,
        teller: GString,
    );

    /// Emitted when a character's or a faction's own affinity changes. It is not emitted for those
    /// who inherit it, nor after a load.
    #[signal]
    fn affinity_changed(judge: GString, subject: GString, affinity: f64);

    /// Emitted when one tells another of `count` deeds that are news to them.
    #[signal]
    fn gossip_shared(teller: GString, listener: GString, count: i64);

    /// Has those within a deed's reach judge it, and then asks each the concept `witnessed`. `target`
    /// may be null. `witnesses` lists those who see it; without it, that goes by where the actors
    /// stand. Returns how many have judged it.
    #[func(gd_self)]
    fn report_deed(
        _this: Gd<Self>,
        kind: StringName,
        doer: Variant,
        #[opt(default = &AnyValue::default())] target: AnyValue,
        #[opt(default = &AnyValue::default())] witnesses: AnyValue,
    ) -> i64 {
        let report = || {
            let target = checked("report_deed", characters::anyone(&target.0))?;
            let witnesses = checked("report_deed", arguments::witnesses(&witnesses.0))?;
            direct("report_deed", [doer], |context, [doer]| {
                let kind = names::of_string_name(&kind);
                grs_social::report_deed(context, &DeedReport { kind, doer, target, witnesses })
            })
        };
        report().unwrap_or_default() as i64
    }

    /// Two who like each other swap the deeds that they know, and an enemy upsets. Each is then asked
    /// `told`, `heard` and `meet`, until a rule fires. Returns how many deeds were news.
    #[func(gd_self)]
    fn meet(_this: Gd<Self>, one: Variant, other: Variant) -> i64 {
        direct("meet", [one, other], |context, [one, other]| {
            grs_social::meet(context, &one, &other)
        })
        .unwrap_or_default() as i64
    }

    /// Has a faction judge the deeds that the crier knows. Its members then take on its view of
    /// their doers, unless they bear a grudge. Returns how many deeds were news to it.
    #[func(gd_self)]
    fn broadcast(_this: Gd<Self>, crier: Variant, faction: Variant) -> i64 {
        change("broadcast", [crier, faction], |it, [crier, all]| {
            grs_social::broadcast(it, &crier, &all)
        })
        .unwrap_or_default() as i64
    }

    /// What the judge feels about the subject, from -100 to 100.
    #[func(gd_self)]
    fn affinity(_this: Gd<Self>, judge: Variant, subject: Variant) -> f64 {
        look("affinity", [judge, subject], |it, [a, b]| it.affinity(&a, &b)).unwrap_or_default()
    }

    /// Gives the judge an affinity of its own, which no broadcast takes away. Deeds go on moving it.
    #[func(gd_self)]
    fn set_affinity(_this: Gd<Self>, judge: Variant, subject: Variant, value: f64) {
        change("set_affinity", [judge, subject], |it, [a, b]| {
            grs_social::set_affinity(it, &a, &b, value)
        });
    }

    /// How much of the subject's deeds that affinity rests on, from 0 to 100.
    #[func(gd_self)]
    fn certainty(_this: Gd<Self>, judge: Variant, subject: Variant) -> f64 {
        look("certainty", [judge, subject], |it, [a, b]| it.certainty(&a, &b)).unwrap_or_default()
    }

    /// Where an affinity comes from. `text` says it all in words. The feeling is that of `holder`, the
    /// judge or an ancestor, `about` the subject or an ancestor. Its `start`, what each of its `deeds`
    /// has `moved`, and the `rest` add up to its `affinity`. Each deed is as `memories` gives it.
    #[func(gd_self)]
    fn why(_this: Gd<Self>, judge: Variant, subject: Variant) -> VarDictionary {
        let why = look("why", [judge, subject], |view, [a, b]| view.why(&a, &b));
        why.as_ref().map(arguments::reasons).unwrap_or_default()
    }

    /// The deeds that it remembers itself. Each has its `deed`, `doer`, `target`, `time`, `judgement`
    /// and `belief`, how far it `moved` the affinity, and its `tellers`, the witness first.
    #[func(gd_self)]
    fn memories(_this: Gd<Self>, character: Variant) -> Array<VarDictionary> {
        arguments::deeds(
            &look("memories", [character], |it, [who]| it.memories(&who)).unwrap_or_default(),
        )
    }

    /// Its `pleasure`, `arousal` and `dominance`, each from -100 to 100.
    #[func(gd_self)]
    fn emotion(_this: Gd<Self>, character: Variant) -> VarDictionary {
        let emotion = look("emotion", [character], |view, [who]| view.emotion(&who));
        let mut parts = VarDictionary::new();
        EMOTIONS
            .into_iter()
            .zip(emotion.unwrap_or_default())
            .for_each(|(it, value)| parts.set(it, value));
        parts
    }

    /// Moves its emotion by these steps.
    #[func(gd_self)]
    fn feel(
        _this: Gd<Self>,
        character: Variant,
        pleasure: f64,
        #[opt(default = 0.0)] arousal: f64,
        #[opt(default = 0.0)] dominance: f64,
    ) {
        change("feel", [character], |it, [who]| {
            grs_social::feel(it, &who, [pleasure, arousal, dominance])
        });
    }

    /// The seconds between its thoughts at its present arousal, to pace a game's own AI by.
    #[func(gd_self)]
    fn seconds_between_thoughts(_this: Gd<Self>, character: Variant) -> f64 {
        look("seconds_between_thoughts", [character], |it, [who]| it.seconds_between_thoughts(&who))
            .unwrap_or_default()
    }

    /// Gives it another parent, after those that it has. Returns false if nothing has changed.
    #[func(gd_self)]
    fn join(_this: Gd<Self>, character: Variant, faction: Variant) -> bool {
        change("join", [character, faction], |it, [a, b]| grs_social::join(it, &a, &b))
            .unwrap_or_default()
    }

    /// Takes a parent from it. Returns false if nothing has changed.
    #[func(gd_self)]
    fn leave(_this: Gd<Self>, character: Variant, faction: Variant) -> bool {
        change("leave", [character, faction], |it, [a, b]| grs_social::leave(it, &a, &b))
            .unwrap_or_default()
    }

    /// Drops all that it has felt, learnt and joined. One of a crowd whose actor is gone leaves the
    /// crowd, and so the save. What others feel about it stays.
    #[func(gd_self)]
    fn forget(_this: Gd<Self>, character: Variant) {
        change("forget", [character], |engine, [who]| grs_social::forget(engine, &who));
    }

    /// Whether the faction is one of its ancestors, or itself.
    #[func(gd_self)]
    fn is_in(_this: Gd<Self>, character: Variant, faction: Variant) -> bool {
        look("is_in", [character, faction], |it, [a, b]| it.is_in(&a, &b)).unwrap_or_default()
    }

    /// Its own parents, in order.
    #[func(gd_self)]
    fn parents(_this: Gd<Self>, character: Variant) -> PackedStringArray {
        arguments::strings(
            &look("parents", [character], |it, [who]| it.parents(&who)).unwrap_or_default(),
        )
    }

    /// The name that the signals give it: its `actor_name`, or for one of a crowd, its `save_id` or a number.
    #[func(gd_self)]
    fn name_of(_this: Gd<Self>, character: Variant) -> GString {
        look("name_of", [character], |it, [who]| it.name(&who))
            .as_ref()
            .map(convert::string)
            .unwrap_or_default()
    }

    /// Its actor, or null if it has none in play.
    #[func(gd_self)]
    fn actor_of(_this: Gd<Self>, character: Variant) -> Option<Gd<GrsActor>> {
        object(look("actor_of", [character], |view, [who]| view.actor(&who))??.0)
    }

    #[func]
    fn set_think_concept(&mut self, value: GString) {
        self.think_concept = value;
        self.apply();
    }

    #[func]
    fn set_slowest_thought(&mut self, value: f64) {
        self.slowest_thought = value;
        self.apply();
    }

    #[func]
    fn set_fastest_thought(&mut self, value: f64) {
        self.fastest_thought = value;
        self.apply();
    }

    #[func]
    fn set_emotion_half_life(&mut self, value: f64) {
        self.emotion_half_life = value;
        self.apply();
    }

    #[func]
    fn set_deed_lifetime(&mut self, value: f64) {
        self.deed_lifetime = value;
        self.apply();
    }

    #[func]
    fn set_least_remembered(&mut self, value: f64) {
        self.least_remembered = value;
        self.apply();
    }

    #[func]
    fn set_repeat_factor(&mut self, value: f64) {
        self.repeat_factor = value;
        self.apply();
    }

    #[func]
    fn set_grudge(&mut self, value: f64) {
        self.grudge = value;
        self.apply();
    }

    #[func]
    fn set_deeds_remembered(&mut self, value: i64) {
        self.deeds_remembered = value;
        self.apply();
    }

    #[func]
    fn set_feelings_remembered(&mut self, value: i64) {
        self.feelings_remembered = value;
        self.apply();
    }
}
