//! Decides which of the words in a text are negated.

use std::ops::Range;

use grs_core::database::mind::Negation;

use crate::folded::Folded;

/// How many words may stand between a word and its negator, as in "not really very hungry".
const MOST_BETWEEN: usize = 2;

pub(crate) struct Negator {
    pub span: Range<usize>,
    pub negation: Negation,
    /// The longer phrase of the lexicon that the word is part of, such as "why not". The word then
    /// negates nothing outside that phrase.
    pub phrase: Option<Range<usize>>,
}

pub(crate) fn covers(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Whether the word at `span` is negated. A second negator does not undo the first, since "I don't
/// want no soup" is a refusal.
pub(crate) fn is_negated(folded: &Folded, negators: &[Negator], span: &Range<usize>) -> bool {
    let reaches = |first: &Range<usize>, second: &Range<usize>, is_forwards: bool| {
        let is_word = |&at: &usize| match is_forwards {
            true => folded.ends_word(at + 1) && !folded.is_at_apostrophe(at + 1),
            false => folded.starts_word(at) && !folded.is_at_apostrophe(at),
        };
        let is_boundary = |it: &Negator| {
            it.negation == Negation::Boundary
                && first.start < it.span.start
                && it.span.end < second.end
        };
        first.start < second.start
            && first.end < second.end
            && (first.end..second.start).filter(is_word).nth(MOST_BETWEEN).is_none()
            && !(first.start + 1..=second.start).any(|at| folded.starts_clause(at))
            && !negators.iter().any(is_boundary)
    };
    let negates = |negator: &Negator| {
        negator.phrase.as_ref().is_none_or(|phrase| covers(phrase, span))
            && match negator.negation {
                Negation::Forwards => reaches(&negator.span, span, true),
                Negation::Backwards => reaches(span, &negator.span, false),
                Negation::BothWays => {
                    reaches(&negator.span, span, true) || reaches(span, &negator.span, false)
                }
                Negation::Boundary => false,
            }
    };
    // "No no" is twice no, and not a negated one.
    negators.iter().any(negates) && !negators.iter().any(|it| covers(&it.span, span))
}
