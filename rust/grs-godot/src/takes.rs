//! Works out which recording a stream will really play, and for how long.
//!
//! An `AudioStreamRandomizer` chooses only as it starts, and never tells its pitch. So GRS makes those
//! choices in its place, by the stream's own settings, and the player is given the result.

use std::cell::RefCell;

use godot::classes::audio_stream_interactive::AutoAdvanceMode;
use godot::classes::audio_stream_randomizer::PlaybackMode;
use godot::classes::{
    AudioStream, AudioStreamInteractive, AudioStreamPlaylist, AudioStreamRandomizer,
    AudioStreamSynchronized,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::runtime::RUNTIME;

/// This limit is needed because streams can share their parts, so that a small file may hold very
/// many.
const MOST_STREAMS: u32 = 1024;

thread_local! {
    /// The last choice of each randomizer, by its file and its place there. The resource itself may be
    /// unloaded between two lines.
    static LAST_CHOICES: RefCell<FxHashMap<String, i32>> = RefCell::default();
}

/// What each randomizer in a stream has chosen, in the order they were met: an index and a pitch.
#[derive(Clone, Default)]
pub struct Choices(Vec<(i32, f64)>);

/// A stream with all its choices made.
#[derive(Clone)]
pub struct Take {
    pub stream: Gd<AudioStream>,
    /// The factor that the player's pitch must be multiplied by.
    pub pitch: f64,
    pub loops: bool,
    /// The take's seconds at a pitch of 1. `pitched` changes with the pitch, and `fixed` does not.
    pitched: f64,
    fixed: f64,
}

impl Take {
    /// Resolves a stream to a take. Any choice that is not among `choices` yet is made and added.
    pub fn of(stream: Gd<AudioStream>, path: &str, choices: &mut Choices) -> Self {
        Resolver { choices, used: 0, streams_left: MOST_STREAMS }.resolve(stream, path.to_owned())
    }

    /// Returns the take's seconds, or those of one round if it loops. A stream with no end, such as
    /// a generator, gives 0.
    pub fn seconds(&self, player_pitch: f64) -> f64 {
        (self.pitched / (player_pitch * self.pitch)).max(self.fixed)
    }

    fn plain(stream: Gd<AudioStream>) -> Self {
        let loops = ["loop", "loop_mode"].into_iter().any(|it| stream.get(it).booleanize());
        Self { pitched: stream.get_length(), fixed: 0.0, pitch: 1.0, loops, stream }
    }

    /// Returns the take's seconds as a part of another stream, which has no way to give it a pitch
    /// of its own.
    fn seconds_as_part(&self) -> f64 {
        self.pitched.max(self.fixed)
    }
}

impl Choices {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

struct Resolver<'a> {
    choices: &'a mut Choices,
    used: usize,
    streams_left: u32,
}

/// Returns how long a stream's beats last, if it counts beats. Playlists and interactive streams go
/// on to the next part after the last beat.
fn beats_in_seconds(stream: &Gd<AudioStream>) -> Option<f64> {
    let number =
        |property: &str| stream.get(property).try_to_relaxed::<f64>().ok().filter(|&it| it > 0.0);
    Some(number("beat_count")? * 60.0 / number("bpm")?)
}

fn choose(randomizer: &Gd<AudioStreamRandomizer>, place: &str) -> Option<(i32, f64)> {
    let (mode, last) =
        (randomizer.get_playback_mode(), LAST_CHOICES.with_borrow(|it| it.get(place).copied()));
    let weight = |&index: &i32| f64::from(randomizer.get_stream_probability_weight(index));
    let roll = || RUNTIME.with(|engine| engine.roll());
    let mut pool = Vec::from_iter(
        (0..randomizer.get_streams_count()).filter(|&it| randomizer.get_stream(it).is_some()),
    );
    let index = if mode == PlaybackMode::SEQUENTIAL {
        *pool.iter().find(|&&index| Some(index) > last).or(pool.first())?
    } else {
        pool.retain(|index| weight(index) > 0.0);
        if mode == PlaybackMode::RANDOM_NO_REPEATS && pool.len() > 1 {
            pool.retain(|&index| Some(index) != last);
        }
        let mut point = roll() * pool.iter().map(weight).sum::<f64>();
        let hit = pool.iter().find(|index| {
            point -= weight(index);
            point < 0.0
        });
        *hit.or(pool.last())?
    };
    LAST_CHOICES.with_borrow_mut(|it| it.insert(place.to_owned(), index));
    let widest = f64::from(randomizer.get_random_pitch()).max(1.0);
    Some((index, libm::pow(widest, 2.0 * roll() - 1.0)))
}

impl Resolver<'_> {
    fn resolve(&mut self, stream: Gd<AudioStream>, place: String) -> Take {
        let Some(left) = self.streams_left.checked_sub(1) else { return Take::plain(stream) };
        self.streams_left = left;
        let take = match_class! { stream.clone(),
            it @ AudioStreamRandomizer => self.randomizer(it, place),
            it @ AudioStreamPlaylist => Some(self.playlist(it, place)),
            it @ AudioStreamSynchronized => Some(self.synchronized(it, place)),
            it @ AudioStreamInteractive => Some(self.interactive(it, place)),
            _ => None,
        };
        take.unwrap_or_else(|| Take::plain(stream))
    }

    fn randomizer(&mut self, randomizer: Gd<AudioStreamRandomizer>, place: String) -> Option<Take> {
        if self.used == self.choices.0.len() {
            self.choices.0.push(choose(&randomizer, &place).unwrap_or((-1, 1.0)));
        }
        let (index, pitch) = self.choices.0[self.used];
        self.used += 1;
        (0..randomizer.get_streams_count()).contains(&index).then_some(())?;
        let mut take = self.resolve(randomizer.get_stream(index)?, format!("{place}/{index}"));
        take.pitch *= pitch;
        if randomizer.get_random_volume_offset_db() > 0.0 {
            let mut varied = AudioStreamRandomizer::new_gd();
            varied.add_stream(0, &take.stream);
            varied.set_random_volume_offset_db(randomizer.get_random_volume_offset_db());
            // A randomizer knows its length only once it has chosen.
            varied.instantiate_playback();
            take.stream = varied.upcast();
        }
        Some(take)
    }

    /// Resolves one part of a stream, and puts the result into a copy of the whole if it differs.
    fn part<T: Inherits<Resource>>(
        &mut self,
        whole: &mut Gd<T>,
        (part, place): (Option<Gd<AudioStream>>, String),
        set: impl FnOnce(&mut Gd<T>, &Gd<AudioStream>),
    ) -> Option<Take> {
        let take = self.resolve(part.clone()?, place);
        if Some(&take.stream) != part.as_ref() {
            *whole = whole.duplicate_resource();
            set(whole, &take.stream);
        }
        Some(take)
    }

    /// Godot plays a playlist's parts at their own speed, whatever the player's pitch.
    fn playlist(&mut self, mut list: Gd<AudioStreamPlaylist>, place: String) -> Take {
        for index in 0..list.get_stream_count() {
            let part = (list.get_list_stream(index), format!("{place}/{index}"));
            self.part(&mut list, part, |list, stream| list.set_list_stream(index, stream));
        }
        Take { pitched: 0.0, fixed: list.get_length(), ..Take::plain(list.upcast()) }
    }

    fn synchronized(&mut self, mut layers: Gd<AudioStreamSynchronized>, place: String) -> Take {
        let (mut pitched, mut fixed, mut loops) = (0.0_f64, 0.0_f64, false);
        for index in 0..layers.get_stream_count() {
            let part = (layers.get_sync_stream(index), format!("{place}/{index}"));
            if let Some(take) =
                self.part(&mut layers, part, |it, stream| it.set_sync_stream(index, stream))
            {
                (pitched, fixed, loops) =
                    (pitched.max(take.pitched), fixed.max(take.fixed), loops || take.loops);
            }
        }
        Take { stream: layers.upcast(), pitch: 1.0, loops, pitched, fixed }
    }

    /// An interactive stream plays its first clip and those that it advances to by itself. It
    /// ignores the player's pitch.
    fn interactive(&mut self, mut clips: Gd<AudioStreamInteractive>, place: String) -> Take {
        let (mut played, mut fixed, mut loops) = (Vec::new(), 0.0, false);
        let mut next = Some(clips.get_initial_clip());
        while let Some(index) =
            next.filter(|it| (0..clips.get_clip_count()).contains(it) && !played.contains(it))
        {
            next = (clips.get_clip_auto_advance(index) == AutoAdvanceMode::ENABLED)
                .then(|| clips.get_clip_auto_advance_next_clip(index))
                .filter(|&next| next != index);
            for clip in [index].into_iter().chain(next.and_then(|next| filler(&clips, index, next)))
            {
                let part = (clips.get_clip_stream(clip), format!("{place}/{clip}"));
                if let Some(take) =
                    self.part(&mut clips, part, |it, stream| it.set_clip_stream(clip, stream))
                {
                    fixed +=
                        next.and(beats_in_seconds(&take.stream)).unwrap_or(take.seconds_as_part());
                    loops = take.loops;
                }
            }
            played.push(index);
        }
        let loops = loops || next.is_some_and(|next| played.contains(&next));
        Take { stream: clips.upcast(), pitch: 1.0, loops, pitched: 0.0, fixed }
    }
}

/// Returns the clip that a transition plays between two others, if it has one.
fn filler(clips: &Gd<AudioStreamInteractive>, from: i32, to: i32) -> Option<i32> {
    const ANY: i32 = AudioStreamInteractive::CLIP_ANY;
    let transitions = [(from, to), (from, ANY), (ANY, to), (ANY, ANY)];
    let (start, end) =
        transitions.into_iter().find(|&(start, end)| clips.has_transition(start, end))?;
    let filler = clips
        .is_transition_using_filler_clip(start, end)
        .then(|| clips.get_transition_filler_clip(start, end));
    filler.filter(|it| (0..clips.get_clip_count()).contains(it) && *it != from && *it != to)
}
