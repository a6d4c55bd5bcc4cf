mod calls;
mod fates;
mod inventory;
mod items;
mod lifecycle;
mod peers;
mod quests;
mod talks;
mod values;

use std::cell::Cell;

use godot::builtin::AnyDictionary;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::{ActorId, Name};

use crate::arguments::NodeList;
use crate::classes::{GrsActor, GrsResponse};
use crate::hooks::LayerNode;
use crate::ids;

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
    /// have `has_room(id, count)` and a signal `changed` or `item_changed(id)`. GRS does not save
    /// this inventory, so your game must.
    #[var(set)]
    inventory: Variant,

    /// Why the latest action, such as `talk()` or `take()`, was refused. It is empty if that action
    /// succeeded.
    #[var(no_set)]
    refusal: GString,

    inventory_listeners: Vec<(&'static str, Callable)>,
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
