//! A made-up player, who talks, searches and chooses at random, and prefers what is new.

use grs_core::Name;
use grs_core::database::Database;
use grs_studio::playthrough::{Action, Playthrough};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;

use super::record::Record;

/// The player walks away from a talk after this many choices, since a menu may have no way out.
const MOST_CHOICES: usize = 30;

pub struct Player<'a> {
    database: &'a Database,
    random: Pcg32,
    /// How often each option has been chosen, by its rule.
    chosen: FxHashMap<Name, u32>,
    choices_in_talk: usize,
}

impl<'a> Player<'a> {
    /// Returns `None` if the sheets give a player nothing to do.
    pub fn new(database: &'a Database, seed: u64) -> Option<Self> {
        let has_story = !(database.story.dialogs.is_empty() && database.story.stocks.is_empty());
        // The engine and the events use the seed in other forms.
        let random = Pcg32::seed_from_u64(seed.rotate_left(32) ^ 1);
        has_story.then(|| Self {
            database,
            random,
            chosen: FxHashMap::default(),
            choices_in_talk: 0,
        })
    }

    /// Returns something to do, unless a talk is going on.
    pub fn next_step(&mut self, play: &Playthrough<Record>) -> Option<Action> {
        play.position().is_none().then_some(())?;
        self.choices_in_talk = 0;
        let is_once = |step: &Action| !matches!(step, Action::Read(_));
        let steps = Vec::from_iter(play.players_steps([self.database]).into_iter().filter(is_once));
        steps.choose(&mut self.random).cloned()
    }

    pub fn choice(&mut self, play: &Playthrough<Record>) -> Option<Action> {
        let open = Vec::from_iter(play.options().into_iter().filter(|it| it.locked.is_none()));
        let weight = |option: &grs_story::Offered| {
            1.0 / f64::from(1 + self.chosen.get(&option.rule).unwrap_or(&0))
        };
        let mut point =
            rand::RngExt::random::<f64>(&mut self.random) * open.iter().map(weight).sum::<f64>();
        let hit = open.iter().find(|it| {
            point -= weight(it);
            point < 0.0
        });
        let rule = &hit.or(open.last())?.rule;
        *self.chosen.entry(rule.clone()).or_default() += 1;
        self.choices_in_talk += 1;
        if self.choices_in_talk > MOST_CHOICES { Some(Action::Leave) } else { play.choice_of(rule) }
    }
}
