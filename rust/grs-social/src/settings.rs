//! The constants that a game may change, and all else that is kept outside saves.

use grs_core::{Engine, Name, Time};
use once_cell::sync::Lazy;

use crate::{SOCIAL, meetings, thinking};
use grs_core::layer::PositionCache;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// A judgement smaller than this changes no affinity, and is not remembered.
    pub least_remembered: f64,
    /// What each remembered repeat of a deed multiplies its judgement by.
    pub repeat_factor: f64,
    /// A member who remembers a judgement this large keeps its view of that doer through a
    /// broadcast.
    pub grudge: f64,
    /// How long a deed is remembered if its `lasts` cell is blank. Zero means for ever.
    pub deed_lifetime: Time,
    /// The time in which an emotion fades halfway to its baseline. With zero, emotions never fade.
    pub half_life: Time,
    /// How many deeds each character remembers. `most_feelings` is also a limit for each character.
    pub most_deeds: usize,
    pub most_feelings: usize,
    /// The concept that characters are asked as they think. An empty name turns thinking off.
    pub think_concept: Name,
    pub slowest_thought: Time,
    pub fastest_thought: Time,
    /// Characters who come this close meet by themselves. With 0, they never do.
    pub meet_radius: f64,
    /// How long it is before the same two meet by themselves again.
    pub meet_cooldown: Time,
}

impl Default for Settings {
    fn default() -> Self {
        let time = |seconds| Time::from_seconds(seconds).unwrap_or_default();
        Self {
            least_remembered: 1.0,
            repeat_factor: 0.5,
            grudge: 50.0,
            deed_lifetime: time(1800.0),
            half_life: time(600.0),
            most_deeds: 32,
            most_feelings: 256,
            think_concept: "".into(),
            slowest_thought: time(3.0),
            fastest_thought: time(0.1),
            meet_radius: 0.0,
            meet_cooldown: time(60.0),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Workspace {
    settings: Settings,
    pub position_cache: Option<PositionCache>,
}

impl Workspace {
    pub fn of(engine: &mut Engine) -> Option<&mut Self> {
        engine.workspace_mut(&SOCIAL)
    }

    pub fn position_cache(engine: &mut Engine) -> Option<&mut Option<PositionCache>> {
        Some(&mut Self::of(engine)?.position_cache)
    }
}

impl Settings {
    pub(crate) fn of(engine: &Engine) -> &Self {
        static DEFAULT: Lazy<Settings> = Lazy::new(Settings::default);
        engine.workspace::<Workspace>(&SOCIAL).map_or(&DEFAULT, |it| &it.settings)
    }
}

pub fn configure(engine: &mut Engine, settings: Settings) {
    let earlier = Settings::of(engine).clone();
    if earlier != settings {
        Workspace::of(engine).into_iter().for_each(|it| it.settings = settings.clone());
        if (Settings { meet_radius: settings.meet_radius, ..earlier }) != settings {
            thinking::restart_all(engine);
        }
        meetings::schedule(engine);
    }
}
