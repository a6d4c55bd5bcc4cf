//! Turns a way through a search into steps, and checks them in a new game with every layer.

use std::sync::Arc;

use grs_core::Name;
use grs_core::database::Database;
use grs_studio::playthrough::{Action, Playthrough, SEED, Step};

use crate::cone::Cone;
use crate::model::RowId;
use crate::search::{Edge, Search, values_in};
use crate::world::{Log, Moment, World, new_game};

/// How many seeds are tried to have chance go a certain way in one step.
const MOST_SEEDS: u64 = 20_000;

pub struct Replayer {
    start: Playthrough<Log>,
}

/// All of a moment that decides how a way goes on.
type Likeness = (Box<[(u32, u32)]>, Option<(Name, Name, usize)>, Vec<RowId>);

fn likeness(world: &mut World, moment: &Moment, cone: &Cone, rows: &[RowId]) -> Likeness {
    let talk = moment.talk.as_ref().map(|talk| {
        let (position, thresholds) =
            (&talk.position, talk.node.map_or(&[][..], |it| &world.model.nodes[it].thresholds));
        let range =
            thresholds.iter().filter(|&&it| position.roll().is_some_and(|roll| roll > it)).count();
        (position.npc.clone(), position.node.clone(), range)
    });
    let acting = rows
        .iter()
        .copied()
        .filter(|&it| cone.acting[it] && world.model.rows[it].rule.is_some())
        .collect();
    (values_in(world.model, &mut world.values, &moment.values, cone), talk, acting)
}

impl Replayer {
    pub fn new(database: &Arc<Database>) -> Result<Self, String> {
        Ok(Self { start: new_game(database, &grs_import::LAYERS)? })
    }

    /// Returns the steps that take a new game along a way, or `None` if no steps were found that do.
    pub fn steps(&self, world: &mut World, search: &Search, way: &[Edge]) -> Option<Vec<Step>> {
        // The search has assumed values for the facts of other layers, which are set only if that matters.
        let assumed =
            world.model.assumptions.iter().filter(|it| search.states[0].cone.variables[it.0]);
        let assumed = Vec::from_iter(assumed.map(|it| it.1.clone()));
        self.play(world, search, way, &[]).or_else(|| self.play(world, search, way, &assumed))
    }

    fn play(
        &self,
        world: &mut World,
        search: &Search,
        way: &[Edge],
        assumed: &[Action],
    ) -> Option<Vec<Step>> {
        let mut steps =
            Vec::from_iter(world.model.opening.iter().chain(assumed).cloned().map(Step::from));
        let mut play = self.after(&steps)?;
        for edge in way {
            let (transition, cone) =
                (&world.transitions[edge.transition], &search.states[edge.from].cone);
            let (from, made, rows) =
                (transition.from, transition.made.clone(), transition.rows.clone());
            let moment = world.moments[transition.to].clone();
            let wanted = likeness(world, &moment, cone, &rows);
            let action = world.action(from, &made).filter(|_| !edge.is_assumed)?;
            let others = Vec::from_iter(world.outcomes(from, &made).transitions);
            let is_by_chance = others.into_iter().any(|other| {
                let (moment, rows) = (
                    world.moments[world.transitions[other].to].clone(),
                    world.transitions[other].rows.clone(),
                );
                likeness(world, &moment, cone, &rows) != wanted
            });
            let seeds = (SEED..MOST_SEEDS).map(|seed| is_by_chance.then_some(seed));
            let (step, after) =
                seeds.take(if is_by_chance { usize::MAX } else { 1 }).find_map(|seed| {
                    let (step, after) =
                        (Step { action: action.clone(), seed }, play.duplicate(Log::default()));
                    after.take(&step).ok()?;
                    let rows = Vec::from_iter(after.host.observer.take().rows(world.model));
                    let moment = Moment::of(world.model, &mut world.values, &after);
                    (likeness(world, &moment, cone, &rows) == wanted).then_some((step, after))
                })?;
            steps.push(step);
            play = after;
        }
        Some(steps)
    }

    /// Returns a new game after some steps, or `None` if one of them cannot be taken.
    pub fn after(&self, steps: &[Step]) -> Option<Playthrough<Log>> {
        let play = self.start.duplicate(Log::default());
        steps.iter().try_for_each(|step| play.take(step)).ok()?;
        Some(play)
    }
}
