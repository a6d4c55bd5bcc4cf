//! Weighs the offers around a performer, and takes the best.

use std::sync::Arc;

use grs_core::database::performer::Behaviour;
use grs_core::layer::{GatheredFacts, InterruptPolicy, LayerContext};
use grs_core::{ActorId, Engine, Name, Problem, Query, Rank, distance, supplied};

use crate::act::{Goal, Target};
use crate::facts::Subject;
use crate::layer::PerformerLayer;
use crate::names::DECIDE;
use crate::performer::Urge;
use crate::performers::{ActingPerformer, Performers};
use crate::{Mark, objects, scheduler};

/// How many losing offers are kept with a goal, to explain why it won.
const RIVALS_KEPT: usize = 5;

/// An offer, and how it stands with one performer.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub offer: Name,
    pub object: Option<Mark>,
    /// The object's name, which is empty unless it is an object or an actor.
    pub object_name: Name,
    pub distance: f64,
    pub urgency: f64,
    pub standing: Standing,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// No loaded sheet has the behaviour.
    Unknown,
    Full,
    /// The performer has lately failed with the object.
    Shunned,
    /// The behaviour's own criteria fail.
    Unfit,
    Basic,
    Favoured(Name, Rank),
}

/// What set a goal.
#[derive(Clone)]
pub(crate) enum GoalSource {
    Game,
    Save,
    Invitation,
    /// The performer chose the goal. `bids` has the winner, and then the best of the rest.
    Choice {
        bids: Vec<Candidate>,
        is_shock: bool,
    },
}

impl Candidate {
    /// Returns the candidate's sort key, or `None` if it cannot be taken. A candidate that a
    /// `decide` rule favours ranks above every basic one, which is `Some(None)`.
    pub(crate) fn rank(&self) -> Option<Option<Rank>> {
        match self.standing {
            Standing::Basic => Some(None),
            Standing::Favoured(_, rank) => Some(Some(rank)),
            _ => None,
        }
    }

    pub(crate) fn subject(&self) -> Subject {
        let Self { offer, object, distance, urgency, .. } = self;
        Subject { offer: offer.clone(), object: *object, distance: *distance, urgency: *urgency }
    }

    fn query(&self) -> Query {
        self.subject().query(&DECIDE, InterruptPolicy::Aside)
    }

    fn new(engine: &Engine, offer: &Name, object: Option<Mark>, distance: f64) -> Self {
        let name = object.and_then(|it| engine.actor_name(it.thing()?)).cloned();
        let object_name = name.unwrap_or_else(|| "".into());
        Self {
            offer: offer.clone(),
            object,
            object_name,
            distance,
            urgency: 0.0,
            standing: Standing::Basic,
        }
    }
}

impl ActingPerformer<'_> {
    /// Returns why the performer cannot use an object, or `None` if it can.
    pub fn obstacle(&self, object: ActorId) -> Option<Standing> {
        if !self.objects.get(self.engine, object).is_some_and(|it| it.has_room_for(self.id)) {
            return Some(Standing::Full);
        }
        let is_shunned = |&(it, until): &(ActorId, _)| it == object && until > self.now();
        self.performer.shunned.iter().any(is_shunned).then_some(Standing::Shunned)
    }

    fn candidates_of(&self, object: ActorId, distance: f64) -> impl Iterator<Item = Candidate> {
        let offers =
            self.objects.get(self.engine, object).into_iter().flat_map(|it| &it.offering.offers);
        let standing = self.obstacle(object).unwrap_or(Standing::Basic);
        offers.map(move |offer| Candidate {
            standing: standing.clone(),
            ..Candidate::new(self.engine, offer, Some(Mark::Thing(object)), distance)
        })
    }

    /// Whether a shock may replace the goal. It gives way to a more urgent shock that is being
    /// acted on, and never restarts its own goal.
    fn is_open_to(&self, offer: &Name, source: Option<Mark>, urge: Urge) -> bool {
        let (now, act) = (self.now(), self.performer.act.as_ref());
        let goal =
            act.and_then(|act| act.next.as_ref().or(act.outcome.is_none().then_some(&act.goal)));
        goal.is_none_or(|goal| {
            (goal.behaviour.name != *offer || goal.target.mark != source)
                && goal.urge.is_none_or(|it| it.at(now) <= urge.at(now))
        })
    }
}

/// Returns the offers around a performer, nearest first and not yet weighed.
pub(crate) fn offers_around(context: &LayerContext, id: ActorId) -> Vec<Candidate> {
    let near = objects::around(context, id);
    let list = |acting: &mut ActingPerformer| {
        near.iter().flat_map(|&(it, apart)| acting.candidates_of(it, apart)).collect()
    };
    context.with(|engine| Performers::with(engine, id, list)).unwrap_or_default()
}

/// Returns the offers of a performer's shocks, most urgent first.
fn shocks(context: &LayerContext, id: ActorId) -> Vec<Candidate> {
    let list = |acting: &mut ActingPerformer| {
        let bids = acting.performer.shocks.iter().rev().filter_map(|shock| {
            let offer = shock
                .offer
                .as_ref()
                .filter(|_| !shock.must_wait(acting.is_in_talk()))
                .filter(|it| acting.is_open_to(it, shock.source, shock.urge))?;
            Some(Candidate {
                urgency: shock.urge.at(acting.now()),
                ..Candidate::new(acting.engine, offer, shock.source, 0.0)
            })
        });
        Vec::from_iter(bids)
    };
    let mut bids = context.with(|engine| Performers::with(engine, id, list)).unwrap_or_default();
    for bid in &mut bids {
        bid.distance = distance(
            context.host.position(id),
            bid.object.and_then(|it| objects::position(context, it)),
        );
    }
    bids.sort_by(|a, b| b.urgency.total_cmp(&a.urgency));
    bids
}

/// Gives each candidate its standing, and sorts the best first. Returns `None` if no candidate was
/// open.
pub(crate) fn weigh(
    context: &LayerContext,
    id: ActorId,
    bids: &mut [Candidate],
    is_dry: bool,
) -> Option<GatheredFacts> {
    let first = bids.iter().find(|bid| bid.rank().is_some())?;
    let circumstances = context.gather_facts(id, &first.query(), is_dry);
    context.with(|engine| {
        let layer = PerformerLayer::of(engine);
        for bid in bids.iter_mut().filter(|bid| bid.rank().is_some()) {
            bid.standing = match layer.behaviour(&bid.offer) {
                Ok(behaviour) => standing(engine, &circumstances, &bid.query(), behaviour),
                Err(why) => {
                    engine.report(Problem::OfLayer(format!(
                        "in the offers of {}, {why}",
                        bid.object_name
                    )));
                    Standing::Unknown
                }
            };
        }
    });
    bids.sort_by_key(|bid| std::cmp::Reverse(bid.rank()));
    Some(circumstances)
}

fn standing(
    engine: &mut Engine,
    circumstances: &GatheredFacts,
    query: &Query,
    behaviour: &Behaviour,
) -> Standing {
    match engine.best_rule(circumstances, query) {
        Some((rule, _)) if rule == behaviour.rule => Standing::Basic,
        Some((rule, rank)) if engine.holds(circumstances, query, &behaviour.rule) => {
            Standing::Favoured(rule, rank)
        }
        _ => Standing::Unfit,
    }
}

/// Picks one of the best candidates at random. Each behaviour has the same chance, at its nearest
/// object.
fn draw(engine: &mut Engine, bids: &[Candidate]) -> usize {
    let mut firsts: Vec<usize> = Vec::new();
    for (place, bid) in bids.iter().enumerate().take_while(|(_, bid)| bid.rank() == bids[0].rank())
    {
        if firsts.iter().all(|&first| bids[first].offer != bid.offer) {
            firsts.push(place);
        }
    }
    if firsts.len() < 2 {
        0
    } else {
        firsts[(engine.roll() * firsts.len() as f64) as usize % firsts.len()]
    }
}

pub(crate) fn think(context: &LayerContext, id: ActorId) {
    let is_free = |acting: &mut ActingPerformer| {
        acting.performer.act.is_none()
            && acting.performer.settings.is_autonomous
            && !acting.is_in_talk()
    };
    if take_best(context, id, shocks(context, id), true).is_none()
        && context.with(|it| Performers::with(it, id, is_free)) == Some(true)
    {
        take_best(context, id, offers_around(context, id), false);
    }
}

fn take_best(
    context: &LayerContext,
    id: ActorId,
    mut bids: Vec<Candidate>,
    is_shock: bool,
) -> Option<()> {
    let circumstances = weigh(context, id, &mut bids, false)?;
    bids.first()?.rank()?;
    let winner = if is_shock { 0 } else { context.with(|engine| draw(engine, &bids)) };
    bids[..=winner].rotate_right(1);
    bids.truncate(1 + RIVALS_KEPT);
    bids.shrink_to_fit();
    let (bid, mut query) = (bids[0].clone(), bids[0].query());
    query
        .facts
        .extend(circumstances.roll().map(|roll| (supplied::RANDOMNUM.clone(), roll.clone())));
    let behaviour =
        context.with(|engine| PerformerLayer::of(engine).behaviours.get(&bid.offer).cloned())?;
    let cause = GoalSource::Choice { bids, is_shock };
    scheduler::count_start(context, id, &behaviour)?;
    // The winner's rule fires, for its writes, its effects and its lines.
    context.ask_and_settle(id, &query, &mut |engine, _| {
        Performers::with(engine, id, |acting| acting.take(&bid, &behaviour, &cause, is_shock));
    });
    Some(())
}

impl ActingPerformer<'_> {
    /// Takes the winning offer as the goal. The offer is checked again first, since the game's code
    /// has run since it was weighed.
    fn take(
        &mut self,
        bid: &Candidate,
        behaviour: &Arc<Behaviour>,
        cause: &GoalSource,
        is_shock: bool,
    ) -> Option<()> {
        self.engine.is_present(self.id).then_some(())?;
        let urge = if is_shock {
            let mut shocks = self.performer.shocks.iter_mut();
            let shock = shocks
                .rfind(|it| it.offer.as_ref() == Some(&bid.offer) && it.source == bid.object)?;
            shock.offer = None;
            self.performer.is_directed |= shock.is_directed;
            Some(shock.urge)
        } else {
            (self.performer.act.is_none() && self.obstacle(bid.object?.thing()?).is_none())
                .then_some(None)?
        };
        let target = Target::new(bid.object, !is_shock);
        self.start_goal(Goal { urge, ..Goal::new(behaviour.clone(), target, cause.clone()) });
        Some(())
    }
}
