//! The `audio` column: loading clips, and playing them on an actor's `voice_player`.

use std::cell::RefCell;

use godot::classes::{AudioStream, ResourceLoader};
use godot::prelude::*;
use grs_core::{ActorId, Ending, Time};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classes::GrsActor;
use crate::runtime::object;

const PLAYER_CLASSES: [&str; 3] =
    ["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"];

#[derive(Default)]
struct Clips {
    /// Measured and not yet played. Holding them spares a second load.
    prepared: FxHashMap<String, Gd<AudioStream>>,
    playing_out: FxHashMap<ActorId, Playback>,
    reported_missing: FxHashSet<String>,
}

thread_local! {
    static CLIPS: RefCell<Clips> = RefCell::default();
}

/// The three share their members, but no base class.
pub fn is_player(node: &Gd<Node>) -> bool {
    PLAYER_CLASSES.iter().any(|&class| node.is_class(class))
}

fn player_of(actor: ActorId) -> Option<Gd<Node>> {
    object::<GrsActor>(actor.0)?.bind().get_voice_player()
}

/// In the current locale's version.
pub fn load(path: &str) -> Option<Gd<AudioStream>> {
    if path.is_empty() {
        return None;
    }
    let mut loader = ResourceLoader::singleton();
    let exists = loader.exists_ex(path).type_hint("AudioStream").done();
    let loaded = exists.then(|| loader.load_ex(path).type_hint("AudioStream").done()).flatten();
    let clip = loaded.and_then(|resource| resource.try_cast::<AudioStream>().ok());
    if clip.is_none() && CLIPS.with_borrow_mut(|it| it.reported_missing.insert(path.to_owned())) {
        godot_warn!("GRS: there is no audio clip at {path}, so its line plays as text.");
    }
    clip
}

/// Loads a clip, and says how long it will take this actor. An actor with no player takes as long,
/// so that a server keeps the same time as its clients.
pub fn prepare(actor: ActorId, path: &str) -> Option<Time> {
    let clip = load(path)?;
    let pitch = player_of(actor).and_then(|player| player.get("pitch_scale").try_to::<f64>().ok());
    let length = Time::from_seconds(clip.get_length() / pitch.unwrap_or(1.0));
    CLIPS.with_borrow_mut(|clips| clips.prepared.insert(path.to_owned(), clip));
    length.filter(|length| !length.is_zero())
}

pub fn take_prepared() -> FxHashMap<String, Gd<AudioStream>> {
    CLIPS.with_borrow_mut(|clips| std::mem::take(&mut clips.prepared))
}

/// A clip that was started on a player.
#[derive(Clone, Copy)]
pub struct Playback {
    actor: ActorId,
    player: InstanceId,
    clip: InstanceId,
    loops: bool,
}

impl Playback {
    pub fn start(actor: ActorId, clip: Gd<AudioStream>) -> Option<Self> {
        let mut player = player_of(actor).filter(|player| player.is_inside_tree())?;
        player.set("stream", &clip.to_variant());
        player.call("play", &[]);
        let loops = ["loop", "loop_mode"].into_iter().any(|it| clip.get(it).booleanize());
        forget(actor);
        Some(Self { actor, player: player.instance_id(), clip: clip.instance_id(), loops })
    }

    /// A clip that outlasts its response plays out, as when `delay` is short or time runs fast.
    pub fn end(self, ending: Ending) {
        if ending != Ending::Completed || self.loops {
            self.stop();
        } else if object::<GrsActor>(self.actor.0).is_some() {
            CLIPS.with_borrow_mut(|clips| clips.playing_out.insert(self.actor, self));
        }
    }

    fn stop(self) {
        if let Ok(mut player) = Gd::<Node>::try_from_instance_id(self.player)
            && player.get("stream").object_id_unchecked() == Some(self.clip)
        {
            player.call("stop", &[]);
        }
    }
}

/// Stops a clip that is playing out after its response has ended.
pub fn silence(actor: ActorId) {
    forget(actor).into_iter().for_each(Playback::stop);
}

pub fn silence_all() {
    let playing_out = CLIPS.with_borrow_mut(|clips| std::mem::take(&mut clips.playing_out));
    playing_out.into_values().for_each(Playback::stop);
}

pub fn forget(actor: ActorId) -> Option<Playback> {
    CLIPS.with_borrow_mut(|clips| clips.playing_out.remove(&actor))
}
