//! What a performer is doing and why, in words.

use std::fmt;
use std::sync::Arc;

use grs_core::layer::{InterruptPolicy, LayerContext, QueryOptions};
use grs_core::{ActorId, Engine, Name};

use crate::act::{Act, Frame};
use crate::deciding::{self, GoalSource};
use crate::layer::PerformerLayer;
use crate::names::DECIDE;
use crate::performers::Performers;
use crate::{Candidate, GazeReason, Mark, Standing, StepRequest, facts};

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub goal: Option<(Name, Option<Mark>)>,
    /// The name of the goal's object, or an empty string.
    pub object: String,
    /// Each behaviour under way with its present step, innermost last.
    pub steps: Vec<(Name, String)>,
    pub cue: Option<Arc<StepRequest>>,
    /// A sentence that says why the act is ending or waiting, or why the last one has failed.
    pub remark: Option<String>,
    pub why: String,
    /// The best of the offers that lost.
    pub rivals: Vec<Candidate>,
    pub gaze: Option<(Mark, GazeReason)>,
}

/// Returns the performers in play, in order of arrival.
pub fn performers(engine: &Engine) -> Vec<ActorId> {
    let Some(performers) = Performers::of(engine) else { return Vec::new() };
    engine
        .present_actors()
        .into_iter()
        .filter(|it| performers.performers.contains_key(it))
        .collect()
}

pub fn report(engine: &Engine, id: ActorId) -> Option<Report> {
    let performer = Performers::of(engine)?.performers.get(&id)?;
    let Some(act) = &performer.act else {
        let why = match performer.settings.is_autonomous {
            _ if engine.is_in_talk(id) => {
                "The performer has no goal, and takes none during its talk."
            }
            true => "The performer has no goal, and takes the best offer when it next thinks.",
            false => "The performer has no goal, and is not autonomous.",
        };
        return Some(Report {
            why: why.into(),
            remark: performer.failure.clone(),
            gaze: performer.gaze,
            ..Report::default()
        });
    };
    let step = |frame: &Frame| Some((frame.behaviour.name.clone(), frame.current()?.to_string()));
    let object = act.goal.target.mark.and_then(|it| engine.actor_name(it.thing()?));
    let (why, rivals) = match &act.goal.cause {
        GoalSource::Game => ("The game set this goal.".into(), Vec::new()),
        GoalSource::Invitation => ("The performer was invited to this goal.".into(), Vec::new()),
        GoalSource::Save => {
            ("This goal was resumed after a load or a change of the sheets.".into(), Vec::new())
        }
        GoalSource::Choice { bids, is_shock } => (why_it_won(bids, *is_shock)?, bids[1..].to_vec()),
    };
    Some(Report {
        goal: Some((act.name().clone(), act.goal.target.mark)),
        object: object.map(Name::to_string).unwrap_or_default(),
        steps: act.frames.iter().filter_map(step).collect(),
        cue: act.running.as_ref().map(|it| it.cue.clone()),
        remark: match engine.is_in_talk(id) && !performer.is_directed {
            true => Some("The goal waits until the performer's talk is over.".into()),
            false => remark(act),
        },
        why,
        rivals,
        gaze: performer.gaze,
    })
}

fn remark(act: &Act) -> Option<String> {
    if act.running.as_ref().is_some_and(|it| it.patience.is_some()) {
        return Some("The step waits until its partner is free.".into());
    }
    let state =
        if act.is_ending() { "is running its exits" } else { "ends after this atomic step" };
    let next = act.next.as_ref().map(|goal| format!(" {} follows.", goal.behaviour.name));
    Some(
        format!("The goal has {}, and {state}.{}", act.outcome?.as_str(), next.unwrap_or_default())
            .replace("has stopped", "was stopped"),
    )
}

fn why_it_won(bids: &[Candidate], is_shock: bool) -> Option<String> {
    let (winner, rest) = bids.split_first()?;
    let mut equals = rest.iter().filter(|it| it.rank() == winner.rank()).peekable();
    let how = match rest.first() {
        _ if is_shock => format!("A shock of urgency {:.0} offered it", winner.urgency),
        None => "It was the only offer".to_owned(),
        Some(next) if next.rank().is_none() => "No other offer could be taken".to_owned(),
        _ if equals.peek().is_none() => "It ranked highest".to_owned(),
        _ if equals.all(|it| it.offer == winner.offer) => {
            "It was the nearest of its equals".to_owned()
        }
        _ => "It was drawn from among its equals".to_owned(),
    };
    Some(format!("{how}: {}.", winner.standing))
}

/// Returns up to `most` of the offers around a performer, best first, each with its standing in
/// words. It changes nothing.
pub fn offers(context: &LayerContext, id: ActorId, most: usize) -> Vec<(Candidate, String)> {
    let mut bids = deciding::offers_around(context, id);
    deciding::weigh(context, id, &mut bids, true);
    let misses = |bid: &Candidate| {
        let rule = context.with(|engine| {
            Some(PerformerLayer::of(engine).behaviours.get(&bid.offer)?.rule.clone())
        })?;
        let options = QueryOptions {
            only_rules: Some(vec![rule]),
            ..bid.subject().options(InterruptPolicy::Aside)
        };
        let explanation = context.explain(id, &facts::query(&DECIDE, options))?;
        Some(explanation.verdict(explanation.rules.first()?))
    };
    let worded = |bid: Candidate| {
        let words = (bid.standing == Standing::Unfit).then(|| misses(&bid)).flatten();
        let words = words.unwrap_or_else(|| bid.standing.to_string());
        (bid, words)
    };
    bids.into_iter().take(most).map(worded).collect()
}

impl Candidate {
    pub fn can_be_taken(&self) -> bool {
        self.rank().is_some()
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.offer)?;
        if !self.object_name.is_empty() {
            write!(f, " at {}, {:.1} away", self.object_name, self.distance)?;
        }
        Ok(())
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("no sheet has this behaviour"),
            Self::Full => f.write_str("its slots are taken"),
            Self::Shunned => f.write_str("the last try there failed"),
            Self::Unfit => f.write_str("the behaviour's criteria fail"),
            Self::Basic => f.write_str("only its basic rule matches"),
            Self::Favoured(rule, rank) => {
                write!(f, "the rule {rule} matches, with score {}", rank.score)
            }
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((goal, _)) = &self.goal {
            write!(
                f,
                "{goal}{}{}. ",
                if self.object.is_empty() { "" } else { " at " },
                self.object
            )?;
        }
        f.write_str(&self.why)?;
        self.rivals.iter().try_for_each(|bid| write!(f, "\n  not {bid}: {}", bid.standing))?;
        self.steps
            .iter()
            .try_for_each(|(behaviour, step)| write!(f, "\nIn {behaviour}: {step}"))?;
        self.remark.iter().try_for_each(|remark| write!(f, "\n{remark}"))
    }
}
