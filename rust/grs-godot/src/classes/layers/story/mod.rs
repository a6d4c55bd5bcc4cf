mod bag;
mod calls;
mod lifecycle;
mod values;

use std::cell::Cell;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::{ActorId, Name};

use super::characters::{anyone, who};
use crate::arguments::{AnyValue, NodeList};
use crate::classes::explanation::GrsExplanation;
use crate::classes::{GrsActor, GrsResponse};
use crate::hooks::LayerNode;
use crate::ids::object;
use crate::names::{of_string as name, optional};

pub const NODE: LayerNode =
    LayerNode { level_reference: GrsStory::latest, ..LayerNode::new(GrsStory::emit_signals) };

/// Talks with choices, and what they do to the world: deaths, bodies, notes, chests and quests.
///
/// Add one anywhere in the scene, and list the player's characters in `party`. All that happens is
/// kept by `GRS` and saved with the rest, so it outlives this node. The screens are the game's own. A
/// talk's lines run while this node can process, so set its `process_mode` to Always to talk in a paused game.
///
/// Wherever a method takes a character, give its name, its `GrsActor`, or that actor's parent. A
/// method that is refused changes nothing, returns false, and says why in `refusal`.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct GrsStory {
    /// The player's characters, each a `GrsActor` or its parent. The first who is alive leads: it
    /// listens, reads and uses where no other is named.
    #[export]
    #[var(get, set)]
    party: NodeList,

    /// The name of this level, so that a body lies only where it fell. Left empty, GRS goes by the scene
    /// that the character died in.
    #[export]
    #[var(set)]
    place: GString,

    /// Whether each line of a talk lasts until `next_line()`. If not, it lasts as long as any response.
    #[export]
    #[var(set)]
    waits_for_player: bool,

    /// A game's own inventory, in place of the built-in one: an object with `count_item(id)`,
    /// `add_item(id, count)` and `remove_item(id, count)`. It may have `has_room(id, count)`, and a
    /// signal `changed`. The game saves it.
    #[var(set)]
    inventory: Variant,

    /// Why the last call that could be refused was, or empty if it was not.
    #[var(no_set)]
    refusal: GString,

    inventory_listener: Option<Callable>,
    applied: Cell<Option<Applied>>,
    left_in_frame: Cell<Option<u64>>,
    base: Base<Node>,
}

/// The settings that the layer has.
type Applied = (Vec<ActorId>, Option<Name>, bool, Option<InstanceId>);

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
    /// Emitted as a talk opens, or as a loaded one goes on. `npc` is the actor's name.
    #[signal]
    fn talk_started(npc: GString);

    /// Emitted for each line and reply of a talk. The actor emits its own signals too.
    #[signal]
    fn line_started(line: Gd<GrsResponse>);

    /// Emitted when the player has a choice, along with the line that leads to it. Pass one to `choose()`.
    #[signal]
    fn options_offered(options: Array<Gd<GrsResponse>>);

    /// Emitted when a talk is over for any reason, a load included.
    #[signal]
    fn talk_ended(npc: GString);

    /// Emitted once in a game for each death, after its talk. `line` is its `death_line`, or null.
    /// In every signal, `npc` is the actor's `save_id`, or else its name. One of a crowd gets an id such as
    /// `Guard#3` as it dies, and `actor_of()` tells which it is.
    #[signal]
    fn fate_shown(npc: GString, how: GString, line: Option<Gd<GrsResponse>>);

    /// Hide or free this character, and any body that was laid for it. Emitted after a death, and for
    /// each of the dead after a load or a change of scene.
    #[signal]
    fn npc_removed(npc: GString);

    /// Lay a body. It follows `npc_removed`. The last two are a `Vector2` or a `Vector3`, or null for
    /// an actor with no position.
    #[signal]
    fn body_laid(npc: GString, position: Variant, facing: Variant);

    /// A load or a reset has brought this character back to life. Take its body away, and show or spawn it.
    #[signal]
    fn npc_restored(npc: GString);

    /// Emitted as a stock is first opened, before its `per_member` is asked. A handler can set the
    /// party's facts, and call `stock()`.
    #[signal]
    fn stocking(container: GString);

    /// Show a container. `line` is a body's `body_line` at the first look, and otherwise null. Call
    /// `set_screen_open(false)` when it closes.
    #[signal]
    fn container_opened(container: GString, line: Option<Gd<GrsResponse>>);

    /// Show a note. Call `set_screen_open(false)` when it closes.
    #[signal]
    fn note_opened(item: GString, note: Gd<GrsResponse>);

    /// Emitted when the party gains or loses an item, but not for a load.
    #[signal]
    fn inventory_changed(item: GString, count: i64, change: i64);

    /// Emitted when a row's `take` cannot be met, so that none of that row's effects happen.
    #[signal]
    fn trade_refused(item: GString, needed: i64, held: i64);

    /// Emitted when a quest starts, moves on or ends. `status` is `open`, `done` or `failed`.
    #[signal]
    fn quest_changed(quest: GString, status: GString, stage: GString);

    /// Opens a talk, at the npc's first node unless one is given. Rules see the `listener` as `from`.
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

    /// Whether `talk()` would open one. If not, `refusal` says why, and there is no warning.
    #[func(gd_self)]
    fn can_talk(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        let verdict = Self::look(&this, "can_talk", |it| {
            Ok(it.can_talk(&who(&npc)?, optional(&node).as_ref(), anyone(&listener.0)?.as_ref()))
        });
        verdict.is_some_and(|verdict| Self::note_refusal(&this, verdict).is_ok())
    }

    /// Takes one of the offered options, or its index. One whose criteria no longer hold is refused,
    /// and those that do are offered anew. One that the party cannot pay for is refused, and the offer stands.
    #[func(gd_self)]
    fn choose(this: Gd<Self>, option: Variant) -> bool {
        Self::attempt(&this, "choose", |story| story.choose(values::choice(&option)?)).is_some()
    }

    /// Ends the talk's line. Returns false if there is none, or if a choice is awaited.
    #[func(gd_self)]
    fn next_line(this: Gd<Self>) -> bool {
        Self::attempt(&this, "next_line", |story| Ok(story.advance())).unwrap_or_default()
    }

    /// Walks away. Effects that have run stay. Returns false if there is no talk.
    #[func(gd_self)]
    fn end_talk(this: Gd<Self>) -> bool {
        Self::attempt(&this, "end_talk", |story| Ok(story.end_talk())).unwrap_or_default()
    }

    /// The actor that is being talked to, or null.
    #[func(gd_self)]
    fn talking_to(this: Gd<Self>) -> Option<Gd<GrsActor>> {
        object(Self::look(&this, "talking_to", |story| Ok(story.talking_to()))??.0)
    }

    /// Those on offer. Empty unless a choice is awaited.
    #[func(gd_self)]
    fn options(this: Gd<Self>) -> Array<Gd<GrsResponse>> {
        values::responses(
            &Self::look(&this, "options", |story| Ok(story.options())).unwrap_or_default(),
        )
    }

    /// Records a death that the game has caused, as the effect `fate` does. Outside a talk, it is
    /// shown at once.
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

    /// Empty for the living. For the dead: `npc`, `name`, `how`, `place`, `position`, `facing`,
    /// `has_body`, and `is_standing` until the scene has shown it.
    #[func(gd_self)]
    fn fate(this: Gd<Self>, npc: Variant) -> VarDictionary {
        Self::look(&this, "fate", |story| story.fate(&who(&npc)?))
            .flatten()
            .as_ref()
            .map(values::fate)
            .unwrap_or_default()
    }

    /// A character's actor, alive or dead, or null if it has none.
    #[func(gd_self)]
    fn actor_of(this: Gd<Self>, npc: Variant) -> Option<Gd<GrsActor>> {
        object(Self::look(&this, "actor_of", |story| story.actor(&who(&npc)?))??.0)
    }

    /// Opens a stock by its id, or a body. It counts as an open screen.
    #[func(gd_self)]
    fn open(this: Gd<Self>, container: Variant) -> bool {
        Self::attempt(&this, "open", |story| story.open(&who(&container)?)).is_some()
    }

    /// What a stock or a character holds, each as `item()` gives it.
    #[func(gd_self)]
    fn contents(this: Gd<Self>, container: Variant) -> Array<VarDictionary> {
        values::stacks(
            Self::look(&this, "contents", |story| story.contents(&who(&container)?))
                .unwrap_or_default(),
        )
    }

    /// Moves some of an item from a stock or a body to the party. With -1 it moves all of it.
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

    /// Adds an item to a stock, or to what a character carries.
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

    /// Gives the party an item.
    #[func(gd_self)]
    fn give(this: Gd<Self>, item: GString, #[opt(default = 1)] count: i64) -> bool {
        Self::attempt(&this, "give", |story| story.give(&name(&item), count)).is_some()
    }

    /// Takes an item from the party, as the effect `take` does.
    #[func(gd_self)]
    fn remove(this: Gd<Self>, item: GString, #[opt(default = 1)] count: i64) -> bool {
        Self::attempt(&this, "remove", |story| story.remove(&name(&item), count)).is_some()
    }

    /// Runs the `on_use` of an item that the party has, with `user` as the speaker.
    #[func(gd_self, rename = use)]
    fn use_item(
        this: Gd<Self>,
        item: GString,
        #[opt(default = &AnyValue::default())] user: AnyValue,
    ) -> bool {
        Self::attempt(&this, "use", |story| story.use_item(&name(&item), anyone(&user.0)?.as_ref()))
            .is_some()
    }

    /// Opens a note that the party has. It counts as an open screen.
    #[func(gd_self)]
    fn read(
        this: Gd<Self>,
        item: GString,
        #[opt(default = &AnyValue::default())] reader: AnyValue,
    ) -> bool {
        Self::attempt(&this, "read", |story| story.read(&name(&item), anyone(&reader.0)?.as_ref()))
            .is_some()
    }

    /// An item's `id`, the party's `count` of it, its `name`, its `description` and that as `bbcode`,
    /// `is_note`, `is_read`, `is_usable`, and its `x_` cells as `extra`.
    #[func(gd_self)]
    fn item(this: Gd<Self>, id: GString) -> VarDictionary {
        Self::look(&this, "item", |story| story.item(&name(&id)))
            .as_ref()
            .map(values::stack)
            .unwrap_or_default()
    }

    /// All that the party has, in the order it came, each as `item()` gives it.
    #[func(gd_self)]
    fn items(this: Gd<Self>) -> Array<VarDictionary> {
        values::stacks(Self::look(&this, "items", |story| Ok(story.items())).unwrap_or_default())
    }

    /// Tells whether one of the game's screens is up. While one is, no note opens by itself.
    #[func(gd_self)]
    fn set_screen_open(this: Gd<Self>, is_open: bool) {
        Self::run(&this, "set_screen_open", |story| story.set_screen_open(is_open));
    }

    /// Whether a screen counts as open.
    #[func(gd_self)]
    fn is_screen_open(this: Gd<Self>) -> bool {
        Self::look(&this, "is_screen_open", |story| Ok(story.is_screen_open())).unwrap_or_default()
    }

    /// Every quest that has started, in that order: its `quest`, `title`, `status`, `stage`, the
    /// stage's `text` and `bbcode`, the `earlier` stages' texts as responses, and `extra`.
    #[func(gd_self)]
    fn journal(this: Gd<Self>) -> Array<VarDictionary> {
        Self::look(&this, "journal", |story| Ok(story.journal()))
            .iter()
            .flatten()
            .map(values::entry)
            .collect()
    }

    /// Starts a quest, or moves it to a stage, `done` or `failed`, as the effect `quest` does. Returns
    /// whether it has moved.
    #[func(gd_self)]
    fn move_quest(this: Gd<Self>, quest: GString, #[opt(default = "")] stage: GString) -> bool {
        Self::attempt(&this, "move_quest", |story| {
            story.move_quest(&name(&quest), optional(&stage).as_ref())
        })
        .unwrap_or_default()
    }

    /// Looks at every open quest again. Only bound facts need this, and an inventory with no `changed`.
    #[func(gd_self)]
    fn recheck_quests(this: Gd<Self>) {
        Self::run(&this, "recheck_quests", |story| story.recheck_quests());
    }

    /// Which of a node's lines would be said, and why. With no node it is the talk's, or the first.
    #[func(gd_self)]
    fn explain_line(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
    ) -> Option<Gd<GrsExplanation>> {
        Self::look(&this, "explain_line", |it| {
            it.explain_node(&who(&npc)?, optional(&node).as_ref(), false)
        })
        .map(GrsExplanation::create)
    }

    /// Which of a node's options would be offered, and why the rest would not. It changes nothing.
    #[func(gd_self)]
    fn explain_options(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
    ) -> Option<Gd<GrsExplanation>> {
        Self::look(&this, "explain_options", |it| {
            it.explain_node(&who(&npc)?, optional(&node).as_ref(), true)
        })
        .map(GrsExplanation::create)
    }

    /// How the `done` and `fail` of an open quest's stage stand.
    #[func(gd_self)]
    fn explain_quest(this: Gd<Self>, quest: GString) -> Option<Gd<GrsExplanation>> {
        Self::look(&this, "explain_quest", |story| story.explain_quest(&name(&quest)))
            .map(GrsExplanation::create)
    }

    #[func]
    fn get_party(&self) -> NodeList {
        // The script may be about to change it in place.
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
    fn set_inventory(&mut self, value: Variant) {
        self.replace_inventory(value);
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
