//! Keeps the games that were used last, since a game is far larger than its moment.

use std::rc::Rc;

use grs_studio::playthrough::Playthrough;
use rustc_hash::FxHashMap;

use super::{Log, MomentId};

/// These estimate the size of a game.
const BYTES_OF_A_GAME: usize = 16_000;
const BYTES_OF_AN_ACTOR: usize = 2000;
const BYTES_OF_A_VARIABLE: usize = 150;
/// More games than this make a search no quicker.
const MOST_GAMES: usize = 2000;

type Game = Rc<Playthrough<Log>>;

pub(super) struct Snapshots {
    /// The games that have been used since `older` was last replaced.
    newer: FxHashMap<MomentId, Game>,
    older: FxHashMap<MomentId, Game>,
    capacity: usize,
}

impl Snapshots {
    pub fn new(bytes: usize, actors: usize, variables: usize) -> Self {
        let each = BYTES_OF_A_GAME + BYTES_OF_AN_ACTOR * actors + BYTES_OF_A_VARIABLE * variables;
        let capacity = (bytes / each).clamp(4, MOST_GAMES) / 2;
        Self { newer: FxHashMap::default(), older: FxHashMap::default(), capacity }
    }

    pub fn clear(&mut self) {
        (self.newer, self.older) = Default::default();
    }

    pub fn insert(&mut self, moment: MomentId, game: Game) {
        if self.newer.len() >= self.capacity {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(moment, game);
    }

    pub fn get(&mut self, moment: MomentId) -> Option<Game> {
        if let Some(game) = self.older.remove(&moment) {
            self.insert(moment, game);
        }
        self.newer.get(&moment).cloned()
    }
}
