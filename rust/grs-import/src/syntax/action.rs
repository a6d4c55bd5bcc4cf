//! One step of play, as a tests sheet has it under `do` and as the tools print it.

use std::fmt::{self, Display, Formatter};

use grs_core::database::story::Address;
use grs_core::database::{Listed, Literal};
use grs_core::{Name, Time, Value};
use grs_story::MOST_OF_AN_ITEM;
use grs_story::names::UNSTARTED;

use super::{Parser, spaced_name};
use crate::diagnostic::{Code, Fault, Shown};

/// Something that the player does, or that the game does around the player.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Talk {
        npc: Name,
        node: Option<Name>,
        listener: Option<Name>,
    },
    /// `nth` counts from 0 among the options on offer that have this text.
    Choose {
        text: String,
        nth: usize,
    },
    Leave,
    Open(Name),
    Take {
        item: Name,
        container: Name,
    },
    Use(Name),
    Read(Name),
    Wait(Time),
    /// Sets a fact of the world or of its `owner`, or erases it.
    Set {
        fact: Name,
        owner: Option<Name>,
        value: Option<Value>,
    },
    Send {
        concept: Name,
        who: Name,
    },
    Converse(Name),
    Kill {
        npc: Name,
        how: Name,
    },
    /// Starts a quest or moves it on, as the effect `quest` does.
    Quest {
        quest: Name,
        to: Option<Name>,
    },
    /// Puts a quest at a stage or an end with no effects, or with `None` undoes its start.
    Put {
        quest: Name,
        at: Option<Name>,
    },
    /// Gives or takes items until the party has this many.
    Hold {
        item: Name,
        count: u32,
    },
    Feel {
        judge: Name,
        subject: Name,
        value: f64,
    },
    Party(Vec<Name>),
}

/// An example of each step, which starts with its first word.
const EXAMPLES: [&str; 18] = [
    "talk Marta",
    "choose Good night.",
    "leave",
    "open crate",
    "take coal from crate",
    "use tonic",
    "read letter",
    "wait 10",
    "set night:true",
    "unset night",
    "send hit to Em",
    "converse Soup",
    "kill Wolf as slain",
    "quest coal done",
    "put coal at bring",
    "hold coin 5",
    "feel 30 by Marta about Sam",
    "party Sam, Lise",
];

/// Splits the number off `Yes. #2`.
fn numbered(text: &str) -> Option<(&str, usize)> {
    let (text, number) = text.rsplit_once(" #")?;
    Some((text, number.parse::<usize>().ok()?.checked_sub(1)?))
}

fn name(text: &str) -> Option<Name> {
    spaced_name(text.trim()).ok().filter(|it| !it.is_empty())
}

fn pair(text: &str, word: &str) -> Option<(Name, Name)> {
    let (first, second) = text.split_once(word)?;
    name(first).zip(name(second))
}

/// Splits off the name after `word`, if the text has that word outside any quotes.
fn with_optional<'a>(text: &'a str, word: &str) -> (&'a str, Option<Name>) {
    let found = text.rsplit_once(word).filter(|it| !it.1.contains(['"', '”']));
    found.and_then(|(rest, last)| Some((rest, Some(name(last)?)))).unwrap_or((text, None))
}

impl Action {
    /// Splits off the seed that the tools print after a step in which chance has a part.
    pub fn split_seed(text: &str) -> (&str, Option<u64>) {
        let parts = text.trim().strip_suffix(')').and_then(|it| it.rsplit_once(" (with the seed "));
        let parts = parts.and_then(|(step, seed)| Some((step, Some(seed.parse().ok()?))));
        parts.unwrap_or((text, None))
    }

    /// Reads a step as the tools print it.
    pub fn parse(text: &str) -> Result<Self, String> {
        Parser::default().action(text).map_err(Fault::into_sentence)
    }
}

impl Parser {
    pub fn action(&mut self, text: &str) -> Result<Action, Fault> {
        let (verb, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let verb = verb.to_lowercase();
        let first_word = |example: &&'static str| example.split(' ').next().unwrap_or_default();
        let Some(example) = EXAMPLES.iter().find(|it| first_word(it) == verb) else {
            let nearest = grs_core::nearest(&verb, EXAMPLES.iter().map(first_word));
            let fault = Fault::new(Code::BadStep, format!("no step starts with {}", Shown(&verb)));
            let help =
                format!("start with one of {}", Listed(&EXAMPLES.map(|it| first_word(&it)), ", "));
            return Err(fault.help(help).did_you_mean(nearest));
        };
        self.action_of(&verb, rest.trim()).ok_or_else(|| {
            let fault = Fault::new(Code::BadStep, format!("{} is not a whole step", Shown(text)));
            fault.help(format!("write it as in `{example}`"))
        })
    }

    fn action_of(&mut self, verb: &str, rest: &str) -> Option<Action> {
        Some(match verb {
            "talk" => {
                let (rest, listener) = with_optional(rest, " as ");
                let (npc, node) = match Address::of(&Name::new(rest)) {
                    Address { npc: Some(npc), node } => (npc, Some(name(node.as_str())?)),
                    Address { node: npc, .. } => (npc, None),
                };
                Action::Talk { npc: name(npc.as_str())?, node, listener }
            }
            "choose" if !rest.is_empty() => {
                let (text, nth) = numbered(rest).unwrap_or((rest, 0));
                Action::Choose { text: text.to_owned(), nth }
            }
            "leave" if rest.is_empty() => Action::Leave,
            "open" => Action::Open(name(rest)?),
            "take" => {
                pair(rest, " from ").map(|(item, container)| Action::Take { item, container })?
            }
            "use" => Action::Use(name(rest)?),
            "read" => Action::Read(name(rest)?),
            "wait" => Action::Wait(self.seconds(rest).ok()?),
            "set" => {
                let (rest, owner) = with_optional(rest, " for ");
                let [(fact, value)] = <[_; 1]>::try_from(self.facts(rest).ok()?).ok()?;
                Action::Set { fact, owner, value: Some(value) }
            }
            "unset" => {
                let (fact, owner) = with_optional(rest, " for ");
                Action::Set { fact: name(fact)?, owner, value: None }
            }
            "send" => pair(rest, " to ").map(|(concept, who)| Action::Send { concept, who })?,
            "converse" => Action::Converse(name(rest)?),
            "kill" => {
                let (npc, how) = with_optional(rest, " as ");
                Action::Kill { npc: name(npc)?, how: how.unwrap_or(grs_story::names::DEAD.clone()) }
            }
            "quest" => {
                let (quest, to) = with_optional(rest, " ");
                Action::Quest { quest: name(quest)?, to }
            }
            "put" => {
                let (quest, at) = pair(rest, " at ")?;
                Action::Put { quest, at: (at.folded() != UNSTARTED).then_some(at) }
            }
            "hold" => {
                let (item, count) = rest.rsplit_once(' ')?;
                let count = count.parse().ok().filter(|&it| it <= MOST_OF_AN_ITEM)?;
                Action::Hold { item: name(item)?, count }
            }
            "feel" => {
                let (value, rest) = rest.split_once(" by ")?;
                let (judge, subject) = pair(rest, " about ")?;
                Action::Feel { judge, subject, value: self.try_number(value).ok()??.number()? }
            }
            "party" => Action::Party(rest.split(',').map(name).collect::<Option<_>>()?),
            _ => return None,
        })
    }
}

impl Display for Action {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let after = |word: &str, name: &Option<Name>| {
            name.as_ref().map(|name| format!("{word}{name}")).unwrap_or_default()
        };
        match self {
            Self::Talk { npc, node, listener } => {
                write!(f, "talk {npc}{}{}", after(":", node), after(" as ", listener))
            }
            Self::Choose { text, nth: 0 } if numbered(text).is_none() => write!(f, "choose {text}"),
            Self::Choose { text, nth } => write!(f, "choose {text} #{}", nth + 1),
            Self::Leave => f.write_str("leave"),
            Self::Open(container) => write!(f, "open {container}"),
            Self::Take { item, container } => write!(f, "take {item} from {container}"),
            Self::Use(item) => write!(f, "use {item}"),
            Self::Read(item) => write!(f, "read {item}"),
            Self::Wait(time) => write!(f, "wait {time}"),
            Self::Set { fact, owner, value: Some(value) } => {
                write!(f, "set {fact}:{}{}", Literal(value), after(" for ", owner))
            }
            Self::Set { fact, owner, value: None } => {
                write!(f, "unset {fact}{}", after(" for ", owner))
            }
            Self::Send { concept, who } => write!(f, "send {concept} to {who}"),
            Self::Converse(name) => write!(f, "converse {name}"),
            Self::Kill { npc, how } => write!(f, "kill {npc} as {how}"),
            Self::Quest { quest, to } => write!(f, "quest {quest}{}", after(" ", to)),
            Self::Put { quest, at } => {
                write!(f, "put {quest} at {}", at.as_ref().map_or(UNSTARTED, Name::as_str))
            }
            Self::Hold { item, count } => write!(f, "hold {item} {count}"),
            Self::Feel { judge, subject, value } => {
                write!(f, "feel {value} by {judge} about {subject}")
            }
            Self::Party(members) => write!(f, "party {}", Listed(members, ", ")),
        }
    }
}
