//! The actions of the game and of the verbs. Each checks its names, updates every character, and
//! only then sends events and queries. An action that returns an error has changed nothing.

use grs_core::database::social::Reach;
use grs_core::layer::{LayerContext, Prompt, Work};
use grs_core::{Engine, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::queries::Party;
use crate::society::{Emotion, Id, Society, Update};
use crate::witnesses::{self, Bystander, Witness};
use crate::{SOCIAL, Who, names, thinking};

pub struct DeedReport {
    pub kind: Name,
    pub doer: Who,
    pub target: Option<Who>,
    /// The characters who see the deed. With `None`, they are found by where the actors stand.
    pub witnesses: Option<Vec<Who>>,
}

fn run_action<T>(
    engine: &mut Engine,
    work: impl FnOnce(&mut Society, &mut Engine, &mut Update) -> Result<T, String>,
) -> Result<T, String> {
    Society::of(engine).ok_or(crate::view::NO_SHEETS)?;
    let mut update = Update::of(engine);
    let result = Society::change(engine, |society, engine| {
        work(society, engine, &mut update).inspect(|_| society.has_history = true)
    });
    engine.spend(Work::Update, 1 + update.changes.len() / 2);
    update.announce(engine);
    result
}

impl Society {
    fn party(&mut self, engine: &Engine, who: &Who) -> Result<Party, String> {
        let id = self.resolve_or_add(engine, who)?;
        Ok(Party { id, actor: self.actor_for(engine, who, id) })
    }

    fn is_out(&self, engine: &Engine, party: Party) -> bool {
        party.actor.is_some_and(|it| engine.is_disabled(it)) || self.is_disabled(engine, party.id)
    }

    fn parties(&mut self, engine: &Engine, report: &DeedReport) -> Result<DeedParties, String> {
        let doer = self.party(engine, &report.doer)?;
        let target = report.target.as_ref().map(|it| self.party(engine, it)).transpose()?;
        let mut named = Vec::new();
        for who in report.witnesses.iter().flatten() {
            let actor = if let Who::Actor(actor) = who { Some(*actor) } else { None };
            named.push(Witness { id: self.resolve_or_add(engine, who)?, actor, by: Reach::Sight });
        }
        named.retain(|it| !it.actor.is_some_and(|actor| engine.is_disabled(actor)));
        Ok(DeedParties { doer, target, named })
    }

    fn spread(
        &mut self,
        engine: &mut Engine,
        (report, bystanders): (&DeedReport, Vec<Bystander>),
        update: &mut Update,
    ) -> Result<(usize, Vec<Prompt>), String> {
        let (kind, _) = self.expect_kind(&report.kind)?;
        let DeedParties { doer, target, named } = self.parties(engine, report)?;
        let deed = self.new_deed(kind, doer.id, target.map(|it| it.id), update);
        let witnesses = self.witnesses(engine, &deed, named, bystanders);
        engine.spend(Work::Update, witnesses.len());
        let mut judges: Vec<Id> = witnesses.iter().map(|witness| witness.id).collect();
        // Descendants judge first. Each then starts from what its ancestor felt before the deed,
        // and so does not count the deed twice.
        judges.sort_by_key(|&id| std::cmp::Reverse(self[id].ancestors.len()));
        let judge = |id| Some((id, self.witness(id, deed, update)?));
        let judgements: FxHashMap<_, _> = judges.into_iter().filter_map(judge).collect();

        let (mut asked, mut prompts) = (FxHashSet::default(), Vec::new());
        for Witness { id, actor, by } in witnesses {
            let Some(&judgement) = judgements.get(&id) else { continue };
            let actor = actor.or(target.filter(|_| by == Reach::Victim).and_then(|it| it.actor));
            let actors = actor.map_or_else(|| self.actors_of(engine, id), |it| [it].into());
            for actor in actors.into_iter().filter(|&actor| asked.insert(actor)) {
                let is_attacked = Some(id) == deed.target && judgement.value < 0.0;
                thinking::think_sooner(self, engine, actor, is_attacked);
                let query =
                    self.query(engine, &names::WITNESSED, doer, Some((judgement, Some(by))));
                prompts.extend(query.map(|query| (actor, [query].into())));
            }
        }
        Ok((judgements.len(), prompts))
    }
}

struct DeedParties {
    doer: Party,
    target: Option<Party>,
    named: Vec<Witness>,
}

/// Has every witness judge a deed, and returns how many did.
pub fn report_deed(context: &LayerContext, report: &DeedReport) -> Result<usize, String> {
    let (kind, sites) = context.with(|engine| {
        run_action(engine, |society, engine, _| {
            let kind = society.expect_kind(&report.kind)?.1.clone();
            let DeedParties { doer, target, .. } = society.parties(engine, report)?;
            let target = target.filter(|_| kind.is_secret != Some(true));
            let sites = [doer]
                .into_iter()
                .chain(target)
                .filter_map(|party| party.actor.or_else(|| society.body_of(engine, party.id)));
            Ok((kind, Vec::from_iter(sites)))
        })
    })?;
    // The game's test of sight may change anything, so the names are looked up again.
    let bystanders = witnesses::bystanders(context, &kind, &sites, report.witnesses.is_none());
    let (count, prompts) = context.with(|engine| {
        run_action(engine, |society, engine, update| {
            society.spread(engine, (report, bystanders), update)
        })
    })?;
    context.ask_for_one_answer_each(prompts);
    Ok(count)
}

/// Has two characters meet and gossip. Returns how many deeds were new to one or the other.
pub fn meet(context: &LayerContext, one: &Who, other: &Who) -> Result<usize, String> {
    converse(context, [one, other], true)
}

/// Has two characters gossip. If `is_meeting`, they also react to each other and are asked `meet`.
pub(crate) fn converse(
    context: &LayerContext,
    pair: [&Who; 2],
    is_meeting: bool,
) -> Result<usize, String> {
    let talk = |society: &mut Society, engine: &mut Engine, update: &mut Update| {
        let pair = [society.party(engine, pair[0])?, society.party(engine, pair[1])?];
        if pair.iter().any(|&it| society.is_out(engine, it)) || pair[0].id == pair[1].id {
            return Ok(Default::default());
        }
        let sides = [(pair[0], pair[1]), (pair[1], pair[0])];
        let takes_part = pair.map(|party| society[party.id].takes_part());
        let exchanges = match takes_part {
            [true, true] => society.gossip(pair.map(|party| party.id), update),
            _ => Default::default(),
        };
        if is_meeting {
            society.note_meeting(pair.map(|party| party.id), update);
        }
        let count = exchanges.iter().map(|exchange| exchange.heard.len()).sum();
        let (mut tellings, mut hearings, mut greetings) = (Vec::new(), Vec::new(), Vec::new());
        for (side, ((own, other), exchange)) in sides.into_iter().zip(exchanges).enumerate() {
            if is_meeting && takes_part[side] {
                society.feel_meeting(own.id, other.id, update);
            }
            let Some(actor) = own.actor.filter(|&it| engine.is_member(it, &SOCIAL)) else {
                continue;
            };
            thinking::think_sooner(society, engine, actor, false);
            let about = |concept, deeds| society.queries_about(engine, concept, other, deeds);
            tellings.push((actor, about(&names::TOLD, exchange.told).into()));
            hearings.push((actor, about(&names::HEARD, exchange.heard).into()));
            let greeting = is_meeting.then(|| society.query(engine, &names::MEET, other, None));
            greetings.push((actor, greeting.flatten().into_iter().collect()));
        }
        Ok((count, [tellings, hearings, greetings]))
    };
    let (count, prompts): (usize, [Vec<Prompt>; 3]) = context.with(|it| run_action(it, talk))?;
    context.ask_for_one_answer_each(
        prompts.into_iter().flatten().filter(|(_, queries)| !queries.is_empty()),
    );
    Ok(count)
}

/// Has a faction judge the deeds that the crier knows. Returns how many were new to the faction.
pub fn broadcast(engine: &mut Engine, crier: &Who, faction: &Who) -> Result<usize, String> {
    run_action(engine, |society, engine, update| {
        let (crier, faction) =
            (society.party(engine, crier)?, society.resolve_or_add(engine, faction)?);
        if society[faction].row.is_trait {
            let name = society.name(faction);
            return Err(format!("`{name}` is a trait, and only a faction can judge a broadcast."));
        }
        let is_out = society.is_out(engine, crier);
        engine.spend(Work::Query, society.members(faction).len());
        Ok(if is_out { 0 } else { society.broadcast(crier.id, faction, update) })
    })
}

fn number(number: f64) -> Result<f64, String> {
    if number.is_nan() { Err("a feeling cannot be NaN.".into()) } else { Ok(number) }
}

pub fn set_affinity(
    engine: &mut Engine,
    judge: &Who,
    subject: &Who,
    value: f64,
) -> Result<(), String> {
    run_action(engine, |society, engine, update| {
        let (judge, subject) =
            (society.resolve_or_add(engine, judge)?, society.resolve_or_add(engine, subject)?);
        society.set_affinity(judge, subject, number(value)?, update);
        Ok(())
    })
}

pub fn move_affinity(
    engine: &mut Engine,
    judge: &Who,
    subject: &Who,
    step: f64,
) -> Result<(), String> {
    run_action(engine, |society, engine, update| {
        let (judge, subject) =
            (society.resolve_or_add(engine, judge)?, society.resolve_or_add(engine, subject)?);
        society.move_affinity(judge, subject, number(step)?, update);
        Ok(())
    })
}

/// Moves a character's pleasure, arousal and dominance, each by its step.
pub fn feel(engine: &mut Engine, who: &Who, steps: Emotion) -> Result<(), String> {
    steps.iter().try_for_each(|&step| number(step).map(drop))?;
    run_action(engine, |society, engine, update| {
        let id = society.resolve_or_add(engine, who)?;
        society.feel(id, steps, update);
        let actors = society.actors_of(engine, id);
        actors.into_iter().for_each(|actor| thinking::think_sooner(society, engine, actor, false));
        Ok(())
    })
}

/// Adds the faction to a character's parents. Returns false if it was one already.
pub fn join(engine: &mut Engine, who: &Who, faction: &Who) -> Result<bool, String> {
    change_parent(engine, [who, faction], Society::join)
}

/// Removes the faction from a character's parents. Returns false if it was not one.
pub fn leave(engine: &mut Engine, who: &Who, faction: &Who) -> Result<bool, String> {
    change_parent(engine, [who, faction], Society::leave)
}

/// Resets a character to what the sheets say. What others feel about it stays.
pub fn forget(engine: &mut Engine, who: &Who) -> Result<(), String> {
    run_action(engine, |society, engine, _| {
        let id = society.resolve_or_add(engine, who)?;
        let actors = society.actors_of(engine, id);
        society.forget(id, !actors.is_empty());
        actors.into_iter().for_each(|actor| crate::layer::register_actor(society, engine, actor));
        Ok(())
    })
}

fn change_parent(
    engine: &mut Engine,
    [who, faction]: [&Who; 2],
    change: fn(&mut Society, Id, Id) -> Result<bool, String>,
) -> Result<bool, String> {
    run_action(engine, |society, engine, _| {
        let (id, faction) =
            (society.resolve_or_add(engine, who)?, society.resolve_or_add(engine, faction)?);
        let has_changed = change(society, id, faction)?;
        society
            .actors_of(engine, id)
            .into_iter()
            .for_each(|actor| crate::layer::register_actor(society, engine, actor));
        Ok(has_changed)
    })
}
