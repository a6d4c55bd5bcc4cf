//! Finds sums that lack their braces, such as `gold+debt>3`. GRS takes the whole for the name of a fact.

use grs_core::{Name, supplied};
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::{Draft, FactMention, Mentions};
use crate::registry::LayersInUse;
use crate::sheets::facts;
use crate::syntax::{self, Parser};

const TIMES: [char; 2] = ['*', '＊'];
/// The signs that few names have.
const RARE: [char; 5] = ['+', '＋', '%', '^', '×'];
const OVER: [char; 3] = ['/', '／', '÷'];
const MINUS: [char; 3] = ['-', '－', '−'];

/// Returns the facts that it has reported.
pub(super) fn check<'a>(
    draft: &Draft,
    mentions: &'a Mentions,
    layers: &LayersInUse,
    report: &mut Report,
) -> FxHashSet<&'a Name> {
    let is_sign = |it| [&TIMES[..], &RARE, &OVER, &MINUS].iter().any(|signs| signs.contains(&it));
    let is_plain =
        |fact: &Name| fact.as_str().bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let signed = mentions
        .facts
        .iter()
        .filter(|it| !is_plain(&it.fact) && it.fact.as_str().contains(is_sign));
    let signed = Vec::from_iter(signed);
    let mut reported = FxHashSet::default();
    if signed.is_empty() {
        return reported;
    }
    let declared = &draft.names(&facts::SPEC).defined;
    let mentioned = FxHashSet::from_iter(mentions.facts.iter().map(|it| &it.fact));
    let written = FxHashSet::from_iter(signed.iter().filter(|it| it.is_write).map(|it| &it.fact));
    let is_fact = |name: &Name| {
        mentioned.contains(name) || declared.contains_key(name) || supplied::includes(name)
    };
    for FactMention { fact, place, .. } in signed {
        let is_own_name = declared.contains_key(fact) || written.contains(fact);
        // A layer checks the names in its own facts, and an item may well be called `sword+1`.
        let is_checked = layers.supplier(fact).is_some() || syntax::word(fact.as_str()).is_err();
        let Some(code) = judge(fact.as_str(), is_fact).filter(|_| !is_own_name && !is_checked)
        else {
            continue;
        };
        reported.insert(fact);
        if report.is_first(code, fact, *place) {
            let cause = format!("{} is read as the name of one fact", Shown(fact.as_str()));
            let help = "write a sum as in `{= gold - debt}`, with spaces round a minus; if this is a \
                        fact's real name, give it a row in a facts sheet";
            report.add(*place, Fault::new(code, cause).help(help));
        }
    }
    reported
}

/// Names such as `has-key` and `quest/stage` are common, so those signs need more evidence. No name
/// has a sign for times between two words, so that is an error.
fn judge(name: &str, is_fact: impl Fn(&Name) -> bool) -> Option<Code> {
    let sides = |signs: &[char]| {
        name.rsplit_once(signs).filter(|(left, right)| !left.is_empty() && !right.is_empty())
    };
    let is_number = |side: &str| Parser::default().try_number(side).is_ok_and(|it| it.is_some());
    let is_known =
        |side: &str| is_number(side) || is_fact(&Name::new(side.trim_matches(['(', ')'])));
    if sides(&TIMES).is_some() {
        return Some(Code::BadName);
    }
    let is_sum = sides(&RARE).is_some()
        || sides(&OVER).is_some_and(|(left, right)| is_known(left) || is_known(right))
        || sides(&MINUS).is_some_and(|(left, right)| is_known(left) && is_known(right));
    is_sum.then_some(Code::Arithmetic)
}
