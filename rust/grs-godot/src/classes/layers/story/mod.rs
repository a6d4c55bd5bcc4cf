mod calls;
mod inventory;
mod lifecycle;
mod peers;
mod values;

use std::cell::Cell;

use godot::builtin::AnyDictionary;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::{ActorId, Name};

use super::characters::{anyone, who};
use crate::arguments::{AnyValue, NodeList};
use crate::classes::explanation::GrsExplanation;
use crate::classes::{GrsActor, GrsResponse};
use crate::hooks::LayerNode;
use crate::ids::{self, object};
use crate::names::{of_string as name, optional};

pub const NODE: LayerNode =
    LayerNode { level_reference: GrsStory::latest, ..LayerNode::new(GrsStory::emit_signals) };

/// Runs talks with choices, and keeps track of deaths, bodies, items, containers and quests.
///
/// Add a `GrsStory` anywhere in the scene, and list the player's characters in `party`. The node
/// draws nothing: give it to a `GrsDialogueBox`, or connect its signals to your own screens. `GRS` keeps and saves all that happens,
/// so it outlives this node. A talk's lines run while this node can process, so set its
/// `process_mode` to Always to talk in a paused game.
///
/// Each listener can be in one talk. A method for talks that is given no `listener` means the leader's
/// talk, or else the oldest.
///
/// Wherever a method takes a character, pass its name, its `GrsActor`, or that actor's parent. A
/// call that is refused changes nothing, returns false, and leaves the reason in `refusal`.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct GrsStory {
    /// The player's characters, each a `GrsActor` or an actor's parent. The first living member is
    /// the leader, who listens in talks, reads notes and uses items unless a call names someone
    /// else.
    #[export]
    #[var(get, set)]
    party: NodeList,

    /// A name for this level, so that a body appears only in the level where the character died. If
    /// it is empty, GRS tells levels apart by their scenes.
    #[export]
    #[var(set)]
    place: GString,

    /// If true, each line of a talk lasts until you call `next_line()`. If false, a line ends by
    /// the clock, like any other response.
    #[export]
    #[var(set)]
    waits_for_player: bool,

    /// Set this if several players share the game. A death is then shown without waiting for other
    /// players' talks, and a talk ends when its listener leaves the scene. A `GrsCoop` sets it for you.
    #[export]
    #[var(set)]
    is_coop: bool,

    /// Your own inventory object, to use in place of the built-in one, or null. It must have the
    /// methods `count_item(id)`, `add_item(id, count)` and `remove_item(id, count)`. It may also
    /// have `has_room(id, count)` and a signal `changed`. GRS does not save this inventory, so your
    /// game must.
    #[var(set)]
    inventory: Variant,

    /// Why the latest action, such as `talk()` or `take()`, was refused. It is empty if that action
    /// succeeded.
    #[var(no_set)]
    refusal: GString,

    inventory_listener: Option<Callable>,
    applied: Cell<Option<Applied>>,
    left_in_frame: Cell<Option<u64>>,
    base: Base<Node>,
}

/// The settings that were last given to the layer.
type Applied = (Vec<ActorId>, Option<Name>, [bool; 2], Option<InstanceId>);

#[godot_api]
impl INode for GrsStory {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.enter(),
            NodeNotification::EXIT_TREE => self.exit(),
            NodeNotification::PAUSED | NodeNotification::UNPAUSED => self.follow_pause(),
            _ => {}
        }
    }
}

#[godot_api]
impl GrsStory {
    /// Emitted when a talk starts, or when a loaded save resumes one. `npc` is the name of the
    /// actor being talked to.
    #[signal]
    fn talk_started(npc: GString);

    /// Emitted for each line and reply of a talk, whoever says it. The speaking actor also emits its own signals.
    #[signal]
    fn line_started(line: Gd<GrsResponse>);

    /// Emitted when the player has a choice, along with the line that leads to it. Show each
    /// option's `text`, and pass the player's pick to `choose()`.
    #[signal]
    fn options_offered(options: Array<Gd<GrsResponse>>);

    /// Emitted when an option is taken, by `choose()` or by its `timeout`.
    #[signal]
    fn option_chosen(option: Gd<GrsResponse>);

    /// Emitted when a talk ends for any reason, including the loading of a save.
    #[signal]
    fn talk_ended(npc: GString);

    /// Emitted just before `talk_started`, with the talk's listener. That is null if the party is empty.
    #[signal]
    fn listener_entered(listener: Option<Gd<GrsActor>>);

    /// Emitted just before `talk_ended`, with the talk's listener. That is null if it has been freed.
    #[signal]
    fn listener_left(listener: Option<Gd<GrsActor>>);

    /// Emitted once in a game for each death, after any talk that caused it. `how` is the manner of
    /// death, such as `dead` or `drowned`. `line` is the character's `death_line` from the actors
    /// sheet, or null.
    ///
    /// In this and the other signals about deaths, `npc` is the actor's `save_id`, or else its
    /// name. A member of a crowd gets an id such as `Guard#3` as it dies. Pass `npc` to
    /// `actor_of()` to get the actor.
    #[signal]
    fn fate_shown(npc: GString, how: GString, line: Option<Gd<GrsResponse>>);

    /// Emitted when a dead character should disappear. Hide or free the character, and any body
    /// that you placed for it. This is emitted after a death, and again for each dead character
    /// after a load or a change of scene.
    #[signal]
    fn npc_removed(npc: GString);

    /// Emitted after `npc_removed` when you should place the character's body. `position` and
    /// `facing` are each a `Vector2` or a `Vector3`, or null if the actor had no position.
    #[signal]
    fn body_laid(npc: GString, position: Variant, facing: Variant);

    /// Emitted when a load or a reset brings a dead character back to life. Remove its body, and
    /// show or spawn the character.
    #[signal]
    fn npc_restored(npc: GString);

    /// Emitted when a stock (a container from the stocks sheet) is first opened, before its
    /// `per_member` concepts are dispatched. A handler can set the party's facts, and add items
    /// with `stock()`.
    #[signal]
    fn stocking(container: GString);

    /// Emitted when you should show a container's `contents()`. The first time that a body is
    /// opened, `line` is its `body_line`; otherwise it is null. Call `set_screen_open(false)` when
    /// your screen closes.
    #[signal]
    fn container_opened(container: GString, line: Option<Gd<GrsResponse>>);

    /// Emitted when you should show the text of a note. Call `set_screen_open(false)` when your
    /// screen closes.
    #[signal]
    fn note_opened(item: GString, note: Gd<GrsResponse>);

    /// Emitted when the party gains or loses an item. `count` is how many the party now has, and
    /// `change` is negative for a loss. Loading a save does not emit this.
    #[signal]
    fn inventory_changed(item: GString, count: i64, change: i64);

    /// Emitted when a row has the effect `take` and the party has too few of the item. None of that
    /// row's effects happen. `needed` is the price, and `held` is what the party has.
    #[signal]
    fn trade_refused(item: GString, needed: i64, held: i64);

    /// Emitted when a quest starts, moves to another stage or ends. `status` is `open`, `done` or
    /// `failed`.
    #[signal]
    fn quest_changed(quest: GString, status: GString, stage: GString);

    /// Starts a talk with `npc`. `node` is a node of the dialog sheet; if it is empty, the talk
    /// opens at `start`, or else at the npc's first node. Rules see `listener` as the fact `from`,
    /// and it defaults to the party's leader. Returns false if the talk is refused.
    #[func(gd_self)]
    fn talk(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        Self::attempt(&this, "talk", |it| {
            it.talk(&who(&npc)?, optional(&node).as_ref(), anyone(&listener.0)?.as_ref())
        })
        .is_some()
    }

    /// Returns true if `talk()` would start a talk with the same arguments. If it would not,
    /// `refusal` says why, and no warning is printed.
    #[func(gd_self)]
    fn can_talk(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        let verdict = Self::query(&this, "can_talk", |it| {
            Ok(it.can_talk(&who(&npc)?, optional(&node).as_ref(), anyone(&listener.0)?.as_ref()))
        });
        verdict.is_some_and(|verdict| Self::note_refusal(&this, verdict).is_ok())
    }

    /// Chooses one of the offered options, given as its `GrsResponse` or its index.
    ///
    /// If the option's criteria no longer hold, it is refused, and `options_offered` is emitted
    /// again with the valid options. If the option is locked, or the party cannot pay for it, it is
    /// refused, and the same options stay on offer.
    #[func(gd_self)]
    fn choose(
        this: Gd<Self>,
        option: Variant,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        Self::attempt(&this, "choose", |story| {
            Self::in_talk(story, &listener, |it| it.choose(values::choice(&option)?))?
        })
        .is_some()
    }

    /// Ends the talk's current line, so that the talk goes on. Returns false if there is no line,
    /// or if the talk is waiting for `choose()`.
    #[func(gd_self)]
    fn next_line(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        Self::attempt(&this, "next_line", |story| {
            Self::in_talk(story, &listener, |it| it.advance())
        })
        .unwrap_or_default()
    }

    /// Ends the talk early, as when the player walks away. Effects that have already run are not
    /// undone. Returns false if there is no talk.
    #[func(gd_self)]
    fn end_talk(this: Gd<Self>, #[opt(default = &AnyValue::default())] listener: AnyValue) -> bool {
        Self::attempt(&this, "end_talk", |story| {
            Self::in_talk(story, &listener, |it| it.end_talk())
        })
        .unwrap_or_default()
    }

    /// Returns the actor that the player is talking to, or null if there is no talk.
    #[func(gd_self)]
    fn talking_to(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> Option<Gd<GrsActor>> {
        object(
            Self::query(&this, "talking_to", |story| {
                Self::in_talk(story, &listener, |it| it.talking_to())
            })??
            .0,
        )
    }

    /// Returns the options on offer. The array is empty unless the talk has come to a choice.
    #[func(gd_self)]
    fn options(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> Array<Gd<GrsResponse>> {
        let options = Self::query(&this, "options", |story| {
            Self::in_talk(story, &listener, |it| it.options())
        });
        values::options(&options.unwrap_or_default())
    }

    /// Returns the talk's line, or null if the last one has ended.
    #[func(gd_self)]
    fn current_line(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> Option<Gd<GrsResponse>> {
        let line = Self::query(&this, "current_line", |story| {
            Self::in_talk(story, &listener, |it| it.line())
        });
        line?.as_ref().map(values::response)
    }

    /// Returns the listener of each talk that is going on, oldest first. A talk that was started with
    /// an empty party has null.
    #[func(gd_self)]
    fn listeners(this: Gd<Self>) -> Array<Option<Gd<GrsActor>>> {
        let listeners = Self::query(&this, "listeners", |story| Ok(story.listeners()));
        listeners.into_iter().flatten().map(|it| object(it.0)).collect()
    }

    /// Returns true while the talk waits for a verb that has `waits` in the verbs sheet.
    #[func(gd_self)]
    fn is_waiting(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        Self::query(&this, "is_waiting", |story| {
            Self::in_talk(story, &listener, |it| it.awaits_verb())
        })
        .unwrap_or_default()
    }

    /// Returns the seconds until an option with a `timeout` is taken, or -1 if none will be.
    #[func(gd_self)]
    fn time_left(this: Gd<Self>, #[opt(default = &AnyValue::default())] listener: AnyValue) -> f64 {
        let left = Self::query(&this, "time_left", |story| {
            Self::in_talk(story, &listener, |it| it.time_left())
        });
        left.flatten().map_or(-1.0, |time| time.seconds())
    }

    /// Holds the `timeout` of the options that are on offer, or lets it run on. Hold it for as long as
    /// your screen has yet to show the options.
    #[func(gd_self)]
    fn hold_timeout(
        this: Gd<Self>,
        is_held: bool,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) {
        Self::query(&this, "hold_timeout", |story| {
            Self::in_talk(story, &listener, |it| it.hold_timeout(is_held))
        });
    }

    /// Records that your game has killed a character, as the effect `fate` does in a sheet. Rules
    /// see `how` as the fact `fate.NPC`. Outside a talk, the signals about the death are emitted at
    /// once.
    #[func(gd_self)]
    fn kill(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "dead")] how: GString,
        #[opt(default = true)] leaves_body: bool,
    ) -> bool {
        Self::attempt(&this, "kill", |story| story.kill(&who(&npc)?, &name(&how), leaves_body))
            .is_some()
    }

    /// Returns how a character died, or an empty dictionary if it is alive. The keys are `npc`,
    /// `name`, `how`, `place`, `position`, `facing`, `has_body` and `is_standing`, which is true
    /// until the death has been shown in the scene.
    #[func(gd_self)]
    fn fate(this: Gd<Self>, npc: Variant) -> VarDictionary {
        Self::query(&this, "fate", |story| story.fate(&who(&npc)?))
            .flatten()
            .as_ref()
            .map(values::fate)
            .unwrap_or_default()
    }

    /// Returns a character's `GrsActor`, whether the character is alive or dead, or null if it has
    /// none.
    #[func(gd_self)]
    fn actor_of(this: Gd<Self>, npc: Variant) -> Option<Gd<GrsActor>> {
        object(Self::query(&this, "actor_of", |story| story.actor(&who(&npc)?))??.0)
    }

    /// Opens a container, and emits `container_opened`. `container` is the id of a row of the
    /// stocks sheet, or a dead character. Afterwards `is_screen_open()` is true.
    #[func(gd_self)]
    fn open(this: Gd<Self>, container: Variant) -> bool {
        Self::attempt(&this, "open", |story| story.open(&who(&container)?)).is_some()
    }

    /// Returns the items that a stock or a character holds, each in the form that `item()` returns.
    #[func(gd_self)]
    fn contents(this: Gd<Self>, container: Variant) -> Array<VarDictionary> {
        values::stacks(
            Self::query(&this, "contents", |story| story.contents(&who(&container)?))
                .unwrap_or_default(),
        )
    }

    /// Moves `count` of an item from a stock or a body to the party. With a `count` of -1, all of
    /// that item is moved.
    #[func(gd_self)]
    fn take(
        this: Gd<Self>,
        container: Variant,
        item: GString,
        #[opt(default = -1)] count: i64,
    ) -> bool {
        Self::attempt(&this, "take", |story| {
            story.take(&who(&container)?, &name(&item), (count != -1).then_some(count))
        })
        .is_some()
    }

    /// Adds `count` of an item to a stock, or to what a character carries.
    #[func(gd_self)]
    fn stock(
        this: Gd<Self>,
        container: Variant,
        item: GString,
        #[opt(default = 1)] count: i64,
    ) -> bool {
        Self::attempt(&this, "stock", |story| {
            story.stock(Some(&who(&container)?), &name(&item), count)
        })
        .is_some()
    }

    /// Adds `count` of an item to the party's inventory.
    #[func(gd_self)]
    fn give(this: Gd<Self>, item: GString, #[opt(default = 1)] count: i64) -> bool {
        Self::attempt(&this, "give", |story| story.give(&name(&item), count)).is_some()
    }

    /// Removes `count` of an item from the party's inventory, as the effect `take` does in a sheet.
    #[func(gd_self)]
    fn remove(this: Gd<Self>, item: GString, #[opt(default = 1)] count: i64) -> bool {
        Self::attempt(&this, "remove", |story| story.remove(&name(&item), count)).is_some()
    }

    /// Uses an item that the party has, by running the effects in its `on_use` cell. `user` is the
    /// speaker of those effects, and defaults to the party's leader.
    #[func(gd_self, rename = use)]
    fn use_item(
        this: Gd<Self>,
        item: GString,
        #[opt(default = &AnyValue::default())] user: AnyValue,
    ) -> bool {
        Self::attempt(&this, "use", |story| story.use_item(&name(&item), anyone(&user.0)?.as_ref()))
            .is_some()
    }

    /// Opens a note that the party has, and emits `note_opened`. `reader` defaults to the party's
    /// leader. Afterwards `is_screen_open()` is true.
    #[func(gd_self)]
    fn read(
        this: Gd<Self>,
        item: GString,
        #[opt(default = &AnyValue::default())] reader: AnyValue,
    ) -> bool {
        Self::attempt(&this, "read", |story| story.read(&name(&item), anyone(&reader.0)?.as_ref()))
            .is_some()
    }

    /// Returns a dictionary that describes an item: `id`, `count` (how many the party has), `name`,
    /// `description`, `bbcode` (the description for a `RichTextLabel`), `is_note`, `is_read`,
    /// `is_usable` and `extra` (the cells of your own `x_` columns).
    #[func(gd_self)]
    fn item(this: Gd<Self>, id: GString) -> VarDictionary {
        Self::query(&this, "item", |story| story.item(&name(&id)))
            .as_ref()
            .map(values::stack)
            .unwrap_or_default()
    }

    /// Returns the party's items in the order they were gained, each in the form that `item()`
    /// returns.
    #[func(gd_self)]
    fn items(this: Gd<Self>) -> Array<VarDictionary> {
        values::stacks(Self::query(&this, "items", |story| Ok(story.items())).unwrap_or_default())
    }

    /// Tells GRS whether one of your screens is open. While one is, no note opens by itself.
    /// Opening a container or a note sets this to true, so set it to false when that screen closes.
    #[func(gd_self)]
    fn set_screen_open(this: Gd<Self>, is_open: bool) {
        Self::run(&this, "set_screen_open", |story| story.set_screen_open(is_open));
    }

    /// Returns true if a container or a note was opened, or `set_screen_open(true)` was called, and
    /// the screen has not been closed since.
    #[func(gd_self)]
    fn is_screen_open(this: Gd<Self>) -> bool {
        Self::query(&this, "is_screen_open", |story| Ok(story.is_screen_open())).unwrap_or_default()
    }

    /// Returns every quest that has started, oldest first. Each dictionary has `quest` (its id),
    /// `title`, `status`, `stage`, `text` and `bbcode` (the stage's journal entry), `earlier` (a
    /// `GrsResponse` for each earlier entry) and `extra` (the cells of your own `x_` columns).
    #[func(gd_self)]
    fn journal(this: Gd<Self>) -> Array<VarDictionary> {
        Self::query(&this, "journal", |story| Ok(story.journal()))
            .iter()
            .flatten()
            .map(values::entry)
            .collect()
    }

    /// Starts a quest, or moves it to `stage`, as the effect `quest` does in a sheet. `stage` may
    /// also be `done` or `failed`. Returns true if the quest started or moved.
    #[func(gd_self)]
    fn move_quest(this: Gd<Self>, quest: GString, #[opt(default = "")] stage: GString) -> bool {
        Self::attempt(&this, "move_quest", |story| {
            story.move_quest(&name(&quest), optional(&stage).as_ref())
        })
        .unwrap_or_default()
    }

    /// Tests the criteria of every open quest again. GRS notices most changes by itself. Call this
    /// only after a change to a bound fact, or to your own `inventory` if it has no `changed`
    /// signal.
    #[func(gd_self)]
    fn recheck_quests(this: Gd<Self>) {
        Self::run(&this, "recheck_quests", |story| story.recheck_quests());
    }

    /// Returns which line of a dialog node would be said, and why, without changing anything. If
    /// `node` is empty, the current talk's node is used, or else the npc's first.
    #[func(gd_self)]
    fn explain_line(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
    ) -> Option<Gd<GrsExplanation>> {
        Self::query(&this, "explain_line", |it| {
            it.explain_node(&who(&npc)?, optional(&node).as_ref(), false)
        })
        .map(GrsExplanation::create)
    }

    /// Returns which of a dialog node's rows with a `speaker` would be said, and why the rest would be
    /// skipped, without changing anything.
    #[func(gd_self)]
    fn explain_speakers(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
    ) -> Option<Gd<GrsExplanation>> {
        Self::query(&this, "explain_speakers", |it| {
            it.explain_speakers(&who(&npc)?, optional(&node).as_ref())
        })
        .map(GrsExplanation::create)
    }

    /// Returns which options of a dialog node would be offered, and why the rest would not, without
    /// changing anything.
    #[func(gd_self)]
    fn explain_options(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
    ) -> Option<Gd<GrsExplanation>> {
        Self::query(&this, "explain_options", |it| {
            it.explain_node(&who(&npc)?, optional(&node).as_ref(), true)
        })
        .map(GrsExplanation::create)
    }

    /// Returns which of the `done` and `fail` criteria of an open quest's current stage hold, and
    /// which do not.
    #[func(gd_self)]
    fn explain_quest(this: Gd<Self>, quest: GString) -> Option<Gd<GrsExplanation>> {
        Self::query(&this, "explain_quest", |story| story.explain_quest(&name(&quest)))
            .map(GrsExplanation::create)
    }

    #[func]
    fn get_party(&self) -> NodeList {
        // The script may be about to change the array in place.
        self.defer("_apply");
        self.party.clone()
    }

    #[func]
    fn set_party(&mut self, value: NodeList) {
        self.party = value;
        self.apply(false);
    }

    #[func]
    fn set_place(&mut self, value: GString) {
        self.place = value;
        self.apply(false);
    }

    #[func]
    fn set_waits_for_player(&mut self, value: bool) {
        self.waits_for_player = value;
        self.apply(false);
    }

    #[func]
    fn set_is_coop(&mut self, value: bool) {
        self.is_coop = value;
        self.apply(false);
    }

    #[func]
    fn set_inventory(&mut self, value: Variant) {
        self.replace_inventory(value);
    }

    #[func]
    fn _pack(response: Gd<GrsResponse>) -> VarDictionary {
        peers::pack(&response)
    }

    #[func(gd_self)]
    fn _unpack(
        this: Gd<Self>,
        data: AnyDictionary,
        speaker: Option<Gd<GrsActor>>,
        listener: Gd<GrsActor>,
        is_option: bool,
    ) -> Option<Gd<GrsResponse>> {
        let actors = [speaker, Some(listener)]
            .map(|it| it.map_or(ActorId::NOBODY, |it| ids::actor_id(it.instance_id())));
        let unpack = if is_option { peers::option } else { peers::play };
        Self::with_context(&this, "_unpack", |context| unpack(context, &data, actors))?
    }

    #[func(gd_self)]
    fn _end_unpacked(this: Gd<Self>, line: Gd<GrsResponse>) {
        Self::with_context(&this, "_end_unpacked", |context| peers::end(context, &line));
    }

    #[func(gd_self)]
    fn _is_within_reach(this: Gd<Self>, npc: Gd<GrsActor>, listener: Gd<GrsActor>) -> bool {
        let [npc, listener] = [npc, listener].map(|it| ids::actor_id(it.instance_id()));
        Self::query(&this, "_is_within_reach", |story| Ok(story.is_within_reach(npc, listener)))
            .unwrap_or_default()
    }

    #[func]
    fn _apply(&self) {
        self.apply(false);
    }

    #[func(gd_self)]
    fn _present(this: Gd<Self>) {
        Self::present(&this);
    }
}
