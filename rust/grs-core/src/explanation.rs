//! The answer to "why didn't she say it?", as data and as text.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::database::{Listed, Literal, Source, Tier};
use crate::layer::Mistype;
use crate::{Lack, Miscast, Name, Rank, Score, Selection, Time, Value, supplied};

const RULES_PRINTED: usize = 5;

#[derive(Clone, Debug)]
pub struct Explanation {
    pub who: Name,
    pub concept: Name,
    pub outcome: Outcome,
    /// The rules that tie for the win, or all that are offered, whatever the outcome.
    pub best: Vec<Name>,
    pub selection: Selection,
    /// Every rule that could answer the concept: those that match, then the nearest misses.
    pub rules: Vec<RuleReport>,
    /// Advice for when the trouble lies with the concept or the actor, and not with a rule.
    pub hint: Option<String>,
    pub mistype: Option<Mistype>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    WouldFire,
    WouldWait,
    NoMatch,
    /// A range test met text in a strict query. See [`Mistype`].
    Mistyped,
    Disabled,
    Paused,
    Busy,
    CoolingDown(Time),
    /// The actor does not have the concept's channel.
    OffChannel,
}

#[derive(Clone, Debug)]
pub struct RuleReport {
    pub name: Name,
    /// What to call the rule in a message. It differs from the name for a story's row.
    pub title: Name,
    pub source: Source,
    /// The rule's rank. The score counts the terms that hold, even if others fail.
    pub rank: Rank,
    /// A report for each term. Rules that have a term in common share its report.
    pub terms: Vec<Arc<TermReport>>,
    pub block: Option<Block>,
    /// For a conversation that could start, this has each part with its actor's name.
    pub cast: Vec<(Name, Name)>,
}

#[derive(Clone, Debug)]
pub struct TermReport {
    pub written: String,
    pub required: bool,
    /// The weight that the term adds, or `None` if the term does not hold.
    pub weight: Option<Score>,
    pub checks: Vec<CheckReport>,
}

/// One of the criteria that a term joins with `|`.
#[derive(Clone, Debug)]
pub struct CheckReport {
    pub condition: String,
    pub negated: bool,
    /// Whether the criterion held, with the negation applied.
    pub held: bool,
    /// The tested fact, and then the facts that it is compared with.
    pub facts: Vec<(Name, Option<(Value, Origin)>)>,
    /// The sums on both sides, each with its result.
    pub sums: Vec<(Name, Result<Value, Lack>)>,
}

/// Where a fact's value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Query,
    Supplied,
    Actor,
    QueryExtra,
    ActorExtra,
    World,
    /// The value is that of the actor whom the fact's first part names.
    OtherActor,
    /// The value is the default from the facts sheet.
    Default,
}

/// Why a rule cannot fire even if it matches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Block {
    Spent,
    CoolingDown(Time),
    TurnsLeft(u32),
    NothingAvailable {
        group: Name,
    },
    /// The rule cannot make the payments in its effects, for this reason.
    Unpaid(String),
    Uncast(Miscast),
    /// The actor who is asked has no part in the conversation.
    NoPart,
    /// The conversation is being held, or is waiting to go on.
    UnderWay,
    /// The query is for a gesture or the like, which starts no conversation.
    NoFloor,
}

impl Outcome {
    pub fn code(self) -> &'static str {
        match self {
            Self::WouldFire => "would_fire",
            Self::WouldWait => "would_wait",
            Self::NoMatch => "no_match",
            Self::Mistyped => "error",
            Self::Disabled => "disabled",
            Self::Paused => "paused",
            Self::Busy => "busy",
            Self::CoolingDown(_) => "cooling_down",
            Self::OffChannel => "off_channel",
        }
    }
}

impl Origin {
    pub fn code(self) -> &'static str {
        match self {
            Self::Query => "query",
            Self::Supplied => "grs",
            Self::Actor => "actor",
            Self::QueryExtra => "query_extra",
            Self::ActorExtra => "actor_extra",
            Self::World => "world",
            Self::OtherActor => "other_actor",
            Self::Default => "default",
        }
    }

    pub fn described(self) -> &'static str {
        match self {
            Self::Query => "the query",
            Self::Supplied => "GRS",
            Self::Actor => "the actor",
            Self::QueryExtra => "the query's extra facts",
            Self::ActorExtra => "the actor's extra facts",
            Self::World => "the world",
            Self::OtherActor => "that actor",
            Self::Default => "the facts sheet",
        }
    }
}

impl RuleReport {
    /// Returns the required terms that fail.
    pub fn misses(&self) -> impl Iterator<Item = &TermReport> {
        self.terms.iter().map(Arc::as_ref).filter(|term| term.required && term.weight.is_none())
    }

    /// Whether the rule fails on the speaker's name. Such a rule is no near miss, however close it
    /// comes.
    pub fn is_for_another(&self) -> bool {
        self.misses().any(|term| {
            let mut facts = term.checks.iter().flat_map(|check| &check.facts);
            facts.all(|(fact, _)| *fact == *supplied::WHO)
        })
    }
}

fn tenths_up(time: Time) -> f64 {
    (time.seconds() * 10.0 - 1e-6).ceil() / 10.0
}

impl Display for Block {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spent => f.write_str("spent"),
            Self::CoolingDown(left) => write!(f, "{} s of cooldown left", tenths_up(*left)),
            Self::TurnsLeft(1) => f.write_str("1 turn of cooldown left"),
            Self::TurnsLeft(left) => write!(f, "{left} turns of cooldown left"),
            Self::NothingAvailable { group } => {
                write!(f, "the group {group} has no response available")
            }
            Self::Unpaid(why) => f.write_str(why.trim_end_matches('.')),
            Self::Uncast(miscast) => miscast.fmt(f),
            Self::NoPart => f.write_str("the actor who is asked has no part in it"),
            Self::UnderWay => f.write_str("it is already under way"),
            Self::NoFloor => f.write_str("this kind of query starts no conversation"),
        }
    }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}, \"{}\": {} (", self.who, self.concept, self.outcome.code())?;
        match self.outcome {
            Outcome::WouldFire if self.selection == Selection::Every => {
                write!(f, "offers {}", Listed(&self.best_titles(), " and "))
            }
            Outcome::WouldFire if self.selection == Selection::InOrder => {
                write!(f, "says {}", Listed(&self.best_titles(), " and "))
            }
            Outcome::WouldFire => write!(f, "{}", Listed(&self.best_titles(), " or ")),
            Outcome::WouldWait => f.write_str("kept until the actor and its talk group are free"),
            Outcome::NoMatch => f.write_str("no rule can fire"),
            Outcome::Mistyped => self.mistype.iter().try_for_each(|it| it.fmt(f)),
            Outcome::Disabled => f.write_str("the actor says nothing until it is enabled"),
            Outcome::Paused => f.write_str("the actor says nothing until its node can process"),
            Outcome::OffChannel => f.write_str("the actor does not have the concept's channel"),
            Outcome::Busy => f.write_str("something at least as important is being played"),
            Outcome::CoolingDown(left) => write!(f, "the concept has {}", Block::CoolingDown(left)),
        }?;
        f.write_str(")")?;
        if let Some(hint) = &self.hint {
            write!(f, "\n  {hint}")?;
        }
        for rule in self.rules.iter().take(RULES_PRINTED) {
            let (source, verdict) = (&rule.source, self.verdict(rule));
            write!(f, "\n  {} ({} row {}): {verdict}", rule.title, source.sheet, source.row)?;
        }
        match self.rules.len().saturating_sub(RULES_PRINTED) {
            0 => Ok(()),
            more => write!(f, "\n  ... and {more} more"),
        }
    }
}

impl Explanation {
    pub fn title_of<'a>(&'a self, rule: &'a Name) -> &'a Name {
        self.rules.iter().find(|it| it.name == *rule).map_or(rule, |it| &it.title)
    }

    pub fn best_titles(&self) -> Vec<Name> {
        self.best.iter().map(|it| self.title_of(it).clone()).collect()
    }

    /// Says why one of the explanation's rules wins, loses or does not match.
    pub fn verdict(&self, rule: &RuleReport) -> String {
        let mut reasons: Vec<String> = rule.misses().map(describe_miss).collect();
        reasons.extend(rule.block.as_ref().map(Block::to_string));
        if !reasons.is_empty() {
            return reasons.join("; ");
        }
        let verdict = match (self.selection, self.best.contains(&rule.name)) {
            (Selection::Every, _) => return "offered".into(),
            (Selection::InOrder, _) => return "said in its turn".into(),
            (Selection::FirstListed, true) => return "taken, as the first that holds".into(),
            (Selection::FirstListed, false) => return "holds, but another is taken first".into(),
            (_, true) => "best",
            (_, false) => "matches, but loses",
        };
        let tier = match rule.rank.tier {
            Tier::First => " and the flag first",
            Tier::Plain => "",
            Tier::Last => " and the flag last",
        };
        let open = rule.cast.iter().filter(|(part, actor)| part != actor);
        let cast = String::from_iter(open.map(|(part, actor)| format!(", {actor} as {part}")));
        format!("{verdict} with score {}{tier}{cast}", rule.rank.score)
    }
}

fn describe_miss(term: &TermReport) -> String {
    let sums = term.checks.iter().flat_map(|check| &check.sums);
    let mut seen = Vec::from_iter(sums.map(|(sum, result)| match result {
        Ok(value) => format!("{sum} is {value}"),
        Err(lack) => format!("{sum} is missing: {lack}"),
    }));
    for (fact, found) in term.checks.iter().flat_map(|check| &check.facts) {
        let text = match found {
            Some((value @ Value::Text(_), origin)) => {
                format!("{fact} is {}, from {}", Literal(value), origin.described())
            }
            Some((value, origin)) => format!("{fact} is {value}, from {}", origin.described()),
            None => format!("{fact} is missing"),
        };
        if !seen.contains(&text) {
            seen.push(text);
        }
    }
    let negation = |check: &CheckReport| if check.negated { "not " } else { "" };
    let tests: Vec<String> =
        term.checks.iter().map(|it| format!("{}{}", negation(it), it.condition)).collect();
    match tests.join(" or ") {
        tests if tests == term.written => format!("needs {tests} ({})", Listed(&seen, "; ")),
        tests => format!("needs {}, that is {tests} ({})", term.written, Listed(&seen, "; ")),
    }
}
