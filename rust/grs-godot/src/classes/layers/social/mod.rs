mod arguments;
mod calls;
mod lifecycle;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_social::names::EMOTIONS;
use grs_social::{DeedReport, Settings};

use self::calls::{change, direct, query};
use super::characters;
use crate::arguments::AnyValue;
use crate::classes::GrsActor;
use crate::convert::{self, checked};
use crate::hooks::LayerNode;
use crate::ids::object;
use crate::names;

pub const NODE: LayerNode =
    LayerNode { can_see: GrsSocial::can_see, ..LayerNode::new(GrsSocial::emit_signals) };

/// Tracks how characters feel about each other, through factions, deeds, gossip and emotion.
///
/// Add a `GrsSocial` anywhere in the scene, and call `report_deed()` when someone does something
/// that matters. Every actor that has a row in the factions sheet takes part. Each character who
/// learns of the deed judges it, which moves that character's affinity (liking) for the doer. `GRS`
/// keeps and saves all feelings, so they outlive this node.
///
/// Wherever a method takes a character or a faction, pass its name, its `GrsActor`, or that actor's
/// parent. An unknown character is an error, and nothing changes.
#[derive(GodotClass)]
#[class(base = Node)]
pub struct GrsSocial {
    /// Characters who come within this distance of each other meet by themselves, as if you had
    /// called `meet()`. It is in pixels or metres. With 0, they meet only when you call `meet()`.
    #[export(range = (0.0, 1000.0, or_greater))]
    #[var(set)]
    meet_radius: f64,

    /// The seconds after a meeting before the same two characters meet by themselves again.
    #[export(range = (0.0, 600.0, or_greater, suffix = "s"))]
    #[var(set)]
    meet_cooldown: f64,

    /// A concept that each character dispatches by itself, more often the higher its arousal is. It
    /// is dispatched only if a sheet names it. Leave this empty to switch it off.
    #[export]
    #[var(set)]
    think_concept: GString,

    /// The seconds between a character's dispatches of `think_concept` at the lowest arousal, -100.
    #[export(range = (0.01, 30.0, or_greater, suffix = "s"))]
    #[var(set)]
    slowest_thought: f64,

    /// The seconds between a character's dispatches of `think_concept` at the highest arousal, 100.
    #[export(range = (0.01, 30.0, or_greater, suffix = "s"))]
    #[var(set)]
    fastest_thought: f64,

    /// The seconds in which an emotion goes half the way back to its baseline. With 0, emotions
    /// never fade.
    #[export(range = (0.0, 3600.0, or_greater, suffix = "s"))]
    #[var(set)]
    emotion_half_life: f64,

    /// How many seconds a deed is remembered for, if its `lasts` cell in the deeds sheet is blank.
    /// 0 means for ever.
    #[export(range = (0.0, 7200.0, or_greater, suffix = "s"))]
    #[var(set)]
    deed_lifetime: f64,

    /// The smallest judgement, good or bad, that counts. A smaller one changes no affinity, and its
    /// deed is not remembered.
    #[export(range = (0.0, 100.0))]
    #[var(set)]
    least_remembered: f64,

    /// How much less a repeated deed counts. The judgement is multiplied by this for each
    /// remembered deed of the same kind, doer and target. At 0.5, a second kick counts half and a
    /// third a quarter.
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    repeat_factor: f64,

    /// The size of judgement, good or bad, that counts as a grudge. After `broadcast()`, a member
    /// who remembers such a judgement keeps its own view of the doer, and does not take on the
    /// faction's.
    #[export(range = (0.0, 100.0, or_greater))]
    #[var(set)]
    grudge: f64,

    /// How many deeds each character remembers. The least important deed is forgotten first.
    #[export(range = (1.0, 4096.0))]
    #[var(set)]
    deeds_remembered: i64,

    /// How many affinities each character keeps from what it has experienced. Past this number,
    /// those that have moved least are dropped.
    #[export(range = (8.0, 4096.0, or_greater))]
    #[var(set)]
    feelings_remembered: i64,

    /// An optional callable that decides whether a bystander can see a deed. It takes two
    /// `GrsActor` nodes, the watcher and then the deed's doer or target, and returns a bool. If it
    /// is not set, everyone in range sees the deed. Two characters also meet by themselves only if
    /// one can see the other.
    #[var]
    line_of_sight: Callable,

    base: Base<Node>,
}

#[godot_api]
impl INode for GrsSocial {
    fn init(base: Base<Node>) -> Self {
        let usual = Settings::default();
        Self {
            meet_radius: usual.meet_radius,
            meet_cooldown: usual.meet_cooldown.seconds(),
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
    /// Emitted once for each character or faction that judges a deed, even if the judgement is 0. A
    /// negative `judgement` is disapproval. `teller` is who passed the deed on, and is empty if the
    /// judge witnessed it.
    #[signal]
    fn deed_judged(
        judge: GString,
        deed: GString,
        doer: GString,
        target: GString,
        judgement: f64,
        teller: GString,
    );

    /// Emitted when the affinity of `judge`, a character or a faction, for `subject` changes. It is
    /// not emitted for members who only inherit a faction's affinity, nor after a load.
    #[signal]
    fn affinity_changed(judge: GString, subject: GString, affinity: f64);

    /// Emitted when `teller` tells `listener` of deeds that the listener did not know. `count` is
    /// how many.
    #[signal]
    fn gossip_shared(teller: GString, listener: GString, count: i64);

    /// Reports that `doer` did the deed `kind`, a row of the deeds sheet, to `target`:
    /// `report_deed("kick", "Sam", "Old Tom")`. `target` may be null. Each character within the
    /// deed's reach judges it, and then dispatches the concept `witnessed`.
    ///
    /// `witnesses` lists the characters who see the deed. If it is null, GRS finds them by where
    /// the actors stand. Returns how many characters judged the deed.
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

    /// Reports that two characters have met. If they like each other, they tell each other the
    /// deeds that they know. Meeting someone disliked upsets a character.
    ///
    /// Each of the two then dispatches `told`, `heard` and `meet` in turn, until a rule fires.
    /// Returns how many deeds were new to their listener.
    #[func(gd_self)]
    fn meet(_this: Gd<Self>, one: Variant, other: Variant) -> i64 {
        direct("meet", [one, other], |context, [one, other]| {
            grs_social::meet(context, &one, &other)
        })
        .unwrap_or_default() as i64
    }

    /// Tells a whole faction the deeds that the character `crier` knows. The faction judges them,
    /// and its members take on its view of those deeds, unless they bear a `grudge`. Returns how
    /// many deeds were new to the faction.
    #[func(gd_self)]
    fn broadcast(_this: Gd<Self>, crier: Variant, faction: Variant) -> i64 {
        change("broadcast", [crier, faction], |it, [crier, all]| {
            grs_social::broadcast(it, &crier, &all)
        })
        .unwrap_or_default() as i64
    }

    /// Returns how much `judge` likes `subject`, from -100 to 100.
    #[func(gd_self)]
    fn affinity(_this: Gd<Self>, judge: Variant, subject: Variant) -> f64 {
        query("affinity", [judge, subject], |it, [a, b]| it.affinity(&a, &b)).unwrap_or_default()
    }

    /// Sets how much `judge` likes `subject`, from -100 to 100. `broadcast()` does not replace this
    /// value, but later deeds still move it.
    #[func(gd_self)]
    fn set_affinity(_this: Gd<Self>, judge: Variant, subject: Variant, value: f64) {
        change("set_affinity", [judge, subject], |it, [a, b]| {
            grs_social::set_affinity(it, &a, &b, value)
        });
    }

    /// Returns how much evidence is behind the affinity of `judge` for `subject`, from 0 to 100. It
    /// grows with each of the subject's deeds that the judge has judged.
    #[func(gd_self)]
    fn certainty(_this: Gd<Self>, judge: Variant, subject: Variant) -> f64 {
        query("certainty", [judge, subject], |it, [a, b]| it.certainty(&a, &b)).unwrap_or_default()
    }

    /// Explains the affinity of `judge` for `subject`. Print the result's `text` to read it all in
    /// words.
    ///
    /// `holder` is whose feeling applies: the judge, or a faction that it inherits from. `about` is
    /// whom that feeling is about: the subject, or one of its factions. `deeds` lists the causes,
    /// in the form that `memories()` returns. `traits` lists what the judge's traits feel about the
    /// subject's, each as `holder`, `about` and `value`. `start`, the `moved` of each deed, the
    /// `value` of each trait, and `rest` add up to `affinity`.
    #[func(gd_self)]
    fn why(_this: Gd<Self>, judge: Variant, subject: Variant) -> VarDictionary {
        let why = query("why", [judge, subject], |view, [a, b]| view.why(&a, &b));
        why.as_ref().map(arguments::reasons).unwrap_or_default()
    }

    /// Returns the deeds that the character itself remembers. Each dictionary has `deed`, `doer`,
    /// `target`, `time`, `judgement`, `belief`, `moved` (how far the deed moved the affinity) and
    /// `tellers` (who passed it on, starting with the witness).
    #[func(gd_self)]
    fn memories(_this: Gd<Self>, character: Variant) -> Array<VarDictionary> {
        arguments::deeds(
            &query("memories", [character], |it, [who]| it.memories(&who)).unwrap_or_default(),
        )
    }

    /// Returns the character's emotion as `pleasure`, `arousal` and `dominance`, each from -100 to
    /// 100.
    #[func(gd_self)]
    fn emotion(_this: Gd<Self>, character: Variant) -> VarDictionary {
        let emotion = query("emotion", [character], |view, [who]| view.emotion(&who));
        let mut parts = VarDictionary::new();
        EMOTIONS
            .into_iter()
            .zip(emotion.unwrap_or_default())
            .for_each(|(it, value)| parts.set(it, value));
        parts
    }

    /// Adds these amounts to the character's pleasure, arousal and dominance. An amount may be
    /// negative.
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

    /// Returns the seconds between the character's thoughts at its current arousal. Use this to
    /// make your own AI react faster when the character is agitated.
    #[func(gd_self)]
    fn seconds_between_thoughts(_this: Gd<Self>, character: Variant) -> f64 {
        query("seconds_between_thoughts", [character], |it, [who]| {
            it.seconds_between_thoughts(&who)
        })
        .unwrap_or_default()
    }

    /// Adds the character to a faction, which becomes the last of its `parents()`. Returns false if
    /// nothing changed.
    #[func(gd_self)]
    fn join(_this: Gd<Self>, character: Variant, faction: Variant) -> bool {
        change("join", [character, faction], |it, [a, b]| grs_social::join(it, &a, &b))
            .unwrap_or_default()
    }

    /// Removes a faction from the character's `parents()`. Returns false if nothing changed.
    #[func(gd_self)]
    fn leave(_this: Gd<Self>, character: Variant, faction: Variant) -> bool {
        change("leave", [character, faction], |it, [a, b]| grs_social::leave(it, &a, &b))
            .unwrap_or_default()
    }

    /// Erases the character's feelings, the deeds that it knows and the factions that it has
    /// joined. What others feel about the character stays. A member of a crowd whose actor is gone
    /// is also removed from the crowd, and so from saves.
    #[func(gd_self)]
    fn forget(_this: Gd<Self>, character: Variant) {
        change("forget", [character], |engine, [who]| grs_social::forget(engine, &who));
    }

    /// Returns true if the character belongs to the faction, directly or through another faction. A
    /// character or a faction also counts as being in itself.
    #[func(gd_self)]
    fn is_in(_this: Gd<Self>, character: Variant, faction: Variant) -> bool {
        query("is_in", [character, faction], |it, [a, b]| it.is_in(&a, &b)).unwrap_or_default()
    }

    /// Returns the factions that the character belongs to directly, in order.
    #[func(gd_self)]
    fn parents(_this: Gd<Self>, character: Variant) -> PackedStringArray {
        arguments::strings(
            &query("parents", [character], |it, [who]| it.parents(&who)).unwrap_or_default(),
        )
    }

    /// Returns the name that this node's signals use for the character. That is its `actor_name`,
    /// but a member of a crowd goes by its `save_id` or a number.
    #[func(gd_self)]
    fn name_of(_this: Gd<Self>, character: Variant) -> GString {
        query("name_of", [character], |it, [who]| it.name(&who))
            .as_ref()
            .map(convert::string)
            .unwrap_or_default()
    }

    /// Returns the character's `GrsActor`, or null if it has none in play.
    #[func(gd_self)]
    fn actor_of(_this: Gd<Self>, character: Variant) -> Option<Gd<GrsActor>> {
        object(query("actor_of", [character], |view, [who]| view.actor(&who))??.0)
    }

    #[func]
    fn set_meet_radius(&mut self, value: f64) {
        self.meet_radius = value;
        self.apply();
    }

    #[func]
    fn set_meet_cooldown(&mut self, value: f64) {
        self.meet_cooldown = value;
        self.apply();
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
