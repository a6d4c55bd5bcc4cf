//! Loads the clips of the `audio` column, and plays them on an actor's `voice_player`.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::AudioStream;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use grs_core::{ActorId, Clip, Ending, Response, Time};
use rustc_hash::FxHashMap;

use crate::takes::{Choices, Take};
use crate::{clips, files, hooks, ids};

/// This metadata is set on a player whose pitch a take has changed. It holds the player's own pitch
/// and the changed one.
const PITCH_META: &str = "_grs_pitch";
const PLAYER_CLASSES: [&str; 3] =
    ["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"];

#[derive(Default)]
struct Clips {
    /// The clips that have been measured and not yet played. Holding them spares a second load.
    prepared: FxHashMap<String, Gd<AudioStream>>,
    playing_out: FxHashMap<ActorId, Playback>,
}

thread_local! {
    static CLIPS: RefCell<Clips> = RefCell::default();
}

/// Returns whether a node is an audio stream player. The three classes share their members, but no
/// base class.
pub fn is_player(node: &Gd<Node>) -> bool {
    PLAYER_CLASSES.iter().any(|&class| node.is_class(class))
}

fn player_of(actor: ActorId) -> Option<Gd<Node>> {
    (hooks::get().voice_player)(actor)
}

fn load(path: &str) -> Option<Gd<AudioStream>> {
    let clip = clips::load(Some(path).filter(|it| !it.is_empty())?);
    if clip.is_none() && files::is_first_report(path) {
        godot_warn!(
            "GRS: there is no audio clip at {path}, so its line plays as text. If the file is there, it is \
             damaged or has not been imported. {}",
            files::NO_SCRIPTS_HINT
        );
    }
    clip
}

fn pitch_of(player: &Gd<Node>) -> f32 {
    player.get("pitch_scale").try_to().unwrap_or(1.0)
}

/// Returns the pitch that the game has given the player.
fn own_pitch(player: &Gd<Node>) -> f32 {
    let changed =
        player.has_meta(PITCH_META).then(|| player.get_meta(PITCH_META).try_to::<Vector2>().ok());
    changed.flatten().filter(|it| it.y == pitch_of(player)).map_or(pitch_of(player), |it| it.x)
}

pub fn restore_pitch(player: &mut Gd<Node>) {
    if player.has_meta(PITCH_META) {
        let own = own_pitch(player);
        player.set("pitch_scale", &own.to_variant());
        player.remove_meta(PITCH_META);
    }
}

/// Plays a take from `offset` seconds in. Returns the seconds that the whole take plays for.
pub fn play(player: &mut Gd<Node>, take: &Take, offset: f64) -> f64 {
    restore_pitch(player);
    let own = pitch_of(player);
    if take.pitch != 1.0 {
        player.set("pitch_scale", &(own * take.pitch as f32).to_variant());
        let pitches = Vector2::new(own, pitch_of(player));
        player.set_meta(PITCH_META, &pitches.to_variant());
        let restore =
            Callable::from_class_static("GrsActor", "_restore_pitch").bind(&[player.to_variant()]);
        if !player.is_connected("finished", &restore) {
            player.connect_flags("finished", &restore, ConnectFlags::ONE_SHOT);
        }
    }
    player.set("stream", &take.stream.to_variant());
    let position = offset * f64::from(pitch_of(player));
    player.call("play", &[position.to_variant()]);
    take.seconds(own.into())
}

/// Loads a clip, chooses its take, and says how long that will take this actor. An actor with no
/// player takes as long, so that a server keeps the same time as its clients.
pub fn prepare(actor: ActorId, path: String) -> Clip {
    let Some(clip) = load(&path) else { return Clip { path, ..Clip::default() } };
    let (pitch, mut choices) =
        (player_of(actor).map_or(1.0, |it| own_pitch(&it)), Choices::default());
    let length =
        Time::from_seconds(Take::of(clip.clone(), &path, &mut choices).seconds(pitch.into()));
    CLIPS.with_borrow_mut(|clips| clips.prepared.insert(path.clone(), clip));
    Clip {
        path,
        length: length.filter(|length| !length.is_zero()),
        take: (!choices.is_empty()).then(|| Arc::new(choices) as _),
    }
}

/// Returns the take that [`prepare`] has measured for a response.
pub fn take_of(response: &Response, prepared: &FxHashMap<String, Gd<AudioStream>>) -> Option<Take> {
    // A response that has waited for its turn was measured long ago, so its clip is loaded again.
    let clip = prepared.get(&response.audio).cloned().or_else(|| load(&response.audio))?;
    let choices = response.take.as_ref().and_then(|it| it.downcast_ref::<Choices>());
    Some(Take::of(clip, &response.audio, &mut choices.cloned().unwrap_or_default()))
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
    pub fn start(actor: ActorId, take: &Take, offset: f64) -> Option<Self> {
        let mut player = player_of(actor).filter(|player| player.is_inside_tree())?;
        // A line from a save may have outlasted its clip.
        (offset == 0.0 || take.loops || offset < take.seconds(own_pitch(&player).into()))
            .then_some(())?;
        play(&mut player, take, if take.loops { 0.0 } else { offset });
        forget(actor);
        Some(Self {
            actor,
            player: player.instance_id(),
            clip: take.stream.instance_id(),
            loops: take.loops,
        })
    }

    /// Stops the clip of an interrupted response, or a looping clip. Any other clip that outlasts
    /// its response plays out, as when `delay` is short or time runs fast.
    pub fn end(self, ending: Ending) {
        if ending != Ending::Completed || self.loops {
            self.stop();
        } else if ids::exists(self.actor.0) {
            CLIPS.with_borrow_mut(|clips| clips.playing_out.insert(self.actor, self));
        }
    }

    fn stop(self) {
        if let Ok(mut player) = Gd::<Node>::try_from_instance_id(self.player)
            && player.get("stream").object_id_unchecked() == Some(self.clip)
        {
            player.call("stop", &[]);
            restore_pitch(&mut player);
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
