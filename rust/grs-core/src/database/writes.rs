//! The `applyactor` and `applyworld` columns.

use std::borrow::Cow;
use std::sync::Arc;

use crate::{Facts, Lack, Name, Span, Sum, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub fact: Name,
    pub change: Change,
    /// How long the written value lasts. Zero means for ever.
    pub lifetime: Span,
}

/// The facts that a change reads are as the query saw them, before any write.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Set(Value),
    Add(Value),
    Copy(Name),
    Compute(Arc<Sum>),
    AddSum(Arc<Sum>),
    Erase,
}

/// A change whose facts have been read.
pub(crate) enum Settled<'a> {
    /// The fact gets this value, or is erased.
    To(Option<Value>),
    By(Cow<'a, Value>),
}

impl Write {
    /// Returns the facts that are copied or summed.
    pub fn sources(&self) -> impl Iterator<Item = &Name> {
        let copied = if let Change::Copy(fact) = &self.change { Some(fact) } else { None };
        copied.into_iter().chain(self.change.sum().into_iter().flat_map(Sum::facts))
    }
}

impl Change {
    pub fn sum(&self) -> Option<&Sum> {
        if let Self::Compute(sum) | Self::AddSum(sum) = self { Some(sum) } else { None }
    }

    pub(crate) fn settled(&self, facts: &impl Facts) -> Result<Settled<'_>, Lack> {
        Ok(match self {
            Self::Set(value) => Settled::To(Some(value.clone())),
            Self::Add(step) => Settled::By(Cow::Borrowed(step)),
            Self::Copy(fact) => {
                Settled::To(Some(facts.get(fact).ok_or_else(|| Lack::Fact(fact.clone()))?.clone()))
            }
            Self::Compute(sum) => Settled::To(Some(sum.value(facts)?)),
            Self::AddSum(sum) => Settled::By(Cow::Owned(sum.value(facts)?)),
            Self::Erase => Settled::To(None),
        })
    }
}
