//! Explains where a feeling comes from.

use std::fmt;

use grs_core::layer::round_to_millionths;
use grs_core::{Name, Time, Value};
use serde::{Deserialize, Serialize};

use super::person::Memory;
use super::{DeedNames, Id, Society};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Why {
    pub judge: Name,
    pub subject: Name,
    pub affinity: f64,
    pub certainty: f64,
    /// Who holds the feeling: the judge, or the ancestor that it is inherited from.
    pub holder: Name,
    /// Whom the feeling is about: the subject, or one of its ancestors.
    pub about: Name,
    pub basis: Basis,
    /// The value that the feeling began at. `start`, each cause's `moved`, `rest`, each trait's
    /// `value` and `overflow` add up to the affinity.
    pub start: f64,
    pub causes: Vec<Cause>,
    /// The part of the affinity that comes from effects and from forgotten deeds.
    pub rest: f64,
    pub traits: Vec<TraitPart>,
    /// What brings the sum of the other parts back within the scale.
    pub overflow: f64,
}

/// What one of the judge's traits feels about one of the subject's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraitPart {
    pub holder: Name,
    pub about: Name,
    pub value: f64,
}

/// Where a feeling's starting value comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Basis {
    Nothing,
    Oneself,
    Sheet,
    Game,
    /// The feeling began as an ancestor's, or as one about the subject's ancestor.
    Inherited {
        holder: Name,
        about: Name,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub deed: DeedNames,
    /// When the deed was done, on the game clock, or `None` for a backstory.
    pub at: Option<Time>,
    pub judgement: f64,
    pub belief: f64,
    /// How far the deed moved the affinity. That is less than the judgement at either end of the
    /// scale, and for a share of blame.
    pub moved: f64,
    /// The characters who passed the deed on, the witness first. The list is empty if the holder is
    /// a witness.
    pub tellers: Vec<Name>,
    /// How many tellers after the witness are missing from `tellers`.
    pub tellers_left_out: u32,
}

impl Society {
    pub fn why(&self, judge: Id, subject: Id, now: Time) -> Why {
        let (reading, name) = (self.read(judge, subject), |id| self.name(id).clone());
        let (holder, about) = reading.source.unwrap_or((judge, subject));
        let feeling = self[holder].feelings.get(&about);
        let start = feeling.map_or(reading.base, |feeling| feeling.start);
        let basis = match feeling.map_or(reading.source, |feeling| feeling.origin) {
            Some(origin) if origin == (holder, about) => Basis::Sheet,
            Some((holder, about)) => Basis::Inherited { holder: name(holder), about: name(about) },
            None if start == 0.0 => Basis::Nothing,
            None if feeling.is_none() => Basis::Oneself,
            None => Basis::Game,
        };
        let memories = self[holder].remembered(now).filter(|_| feeling.is_some());
        let causes = Vec::from_iter(memories.filter_map(|memory| {
            let blame = || memory.blamed.filter(|it| it.0 == about).map(|it| it.1);
            let moved = (memory.deed.doer == about).then_some(memory.moved).or_else(blame)?;
            Some(self.cause(memory, moved))
        }));
        Why {
            judge: name(judge),
            subject: name(subject),
            affinity: reading.value(),
            certainty: reading.certainty,
            holder: name(holder),
            about: name(about),
            basis,
            start,
            rest: round_to_millionths(
                reading.base - start - causes.iter().map(|it| it.moved).sum::<f64>(),
            ),
            causes,
            traits: (self.trait_feelings(judge, subject))
                .map(|(own, other, value)| TraitPart {
                    holder: name(own),
                    about: name(other),
                    value,
                })
                .collect(),
            overflow: round_to_millionths(reading.value() - reading.base - reading.traits),
        }
    }

    pub fn cause(&self, memory: &Memory, moved: f64) -> Cause {
        let tellers = &memory.provenance.tellers;
        Cause {
            deed: self.names_in(&memory.deed),
            at: memory.deed.at,
            judgement: memory.judgement,
            belief: round_to_millionths(memory.provenance.belief),
            moved,
            tellers: tellers.iter().map(|&teller| self.name(teller).clone()).collect(),
            tellers_left_out: memory.provenance.tellings.saturating_sub(tellers.len() as u32),
        }
    }
}

impl Cause {
    /// Describes how the deed reached the holder, as in "witnessed by Em, who told Bo".
    pub fn route(&self, holder: &Name) -> String {
        let mut line = Vec::from_iter(self.tellers.iter().chain([holder]).map(Name::to_string));
        if self.tellers_left_out > 0 && line.len() > 1 {
            line.insert(1, format!("{} more in turn", self.tellers_left_out));
        }
        let start = if self.at.is_some() { "witnessed by" } else { "long known to" };
        format!("{start} {}", line.join(", who told "))
    }
}

impl Why {
    /// Formats a number to one decimal place, with its sign.
    pub fn signed(number: f64) -> String {
        let number = (number * 10.0).round() / 10.0;
        format!("{}{}", if number > 0.0 { "+" } else { "" }, Value::Float(number))
    }

    pub fn headline(&self) -> String {
        format!("{} feels {} about {}", self.judge, Self::signed(self.affinity), self.subject)
    }

    /// Describes whose feeling this really is. Returns `None` if it is the judge's own, about the
    /// subject itself.
    pub fn inheritance(&self) -> Option<String> {
        let ties = [(&self.judge, &self.holder), (&self.subject, &self.about)];
        let ties = ties.iter().filter(|(heir, ancestor)| heir != ancestor);
        let ties = Vec::from_iter(ties.map(|(heir, ancestor)| format!("{heir} is in {ancestor}")));
        let Self { holder, about, .. } = self;
        (!ties.is_empty())
            .then(|| format!("{}, and this is what {holder} feels about {about}.", ties.join(", ")))
    }

    /// Returns the amounts that add up to the affinity, each with its reason.
    pub fn parts(&self) -> Vec<(f64, String)> {
        let start = match &self.basis {
            Basis::Nothing => "to begin with".to_owned(),
            Basis::Oneself => "as everyone feels about themselves".to_owned(),
            Basis::Sheet => "from the affinities sheet".to_owned(),
            Basis::Game if !self.traits.is_empty() => {
                "as the game set it, before traits".to_owned()
            }
            Basis::Game => "as the game set it".to_owned(),
            Basis::Inherited { holder, about } => format!("as {holder} then felt about {about}"),
        };
        let causes = self.causes.iter().map(|cause| {
            let blame = if cause.deed.doer == self.about { "" } else { "in blame " };
            let judged = match blame.is_empty() && cause.moved != cause.judgement {
                true => format!(" (judged {})", Self::signed(cause.judgement)),
                false => String::new(),
            };
            (
                cause.moved,
                format!("{blame}for {}{judged}, {}", cause.deed, cause.route(&self.holder)),
            )
        });
        let rest =
            (self.rest != 0.0).then(|| (self.rest, "from effects and forgotten deeds".into()));
        let traits = self.traits.iter().map(|TraitPart { holder, about, value }| {
            (*value, format!("as {} is {holder} and {} is {about}", self.judge, self.subject))
        });
        let overflow = (self.overflow != 0.0)
            .then(|| (self.overflow, "since an affinity stays between -100 and 100".into()));
        [(self.start, start)]
            .into_iter()
            .chain(causes)
            .chain(rest)
            .chain(traits)
            .chain(overflow)
            .collect()
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.inheritance().iter().try_for_each(|line| write!(f, "\n  {line}"))?;
        let mut parts = self.parts().into_iter();
        parts.try_for_each(|(amount, reason)| write!(f, "\n  {} {reason}", Self::signed(amount)))
    }
}
