//! Every tag, question and dodge that a cell names must exist.

use grs_core::database::mind::{Negation, Tag};
use grs_core::database::{Condition, Operand};
use grs_core::logic::ValueSet;
use grs_core::{Name, Value};
use grs_mind::names::{self, ACROSTIC, ASK_VERB, BUILT_IN_TAGS, DODGES, NEGATED, SLOT, TAG};
use rustc_hash::FxHashSet;

use super::lexicon;
use super::questions::{self, EXPECT};
use super::temperament::LIKES;
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::draft::{Draft, Mentions};
use crate::sheets::actors;

/// How far a sample must be from a bound so as not to count as equal to it.
const NEAR: f64 = 1e-5;

pub(super) fn check<'a>(draft: &'a Draft<'a>, mentions: &Mentions<'a>, report: &mut Report) {
    let compared_with = |fact: &'static Name| {
        mentions.texts_tested(fact).map(|(text, place)| (text.clone(), place))
    };
    if !draft.is_lost(&lexicon::SPEC) {
        let in_facts = mentions.facts.iter().filter_map(|mention| {
            let slot = || names::after(SLOT, &mention.fact).filter(|tag| *tag != *names::ANSWER);
            Some((names::after(TAG, &mention.fact).or_else(slot)?, mention.place))
        });
        let tags = in_facts.chain(tags_listed(draft)).chain(compared_with(&names::ANSWER));
        let negators = Negators::of(&draft.database.mind.tags);
        for (tag, place) in tags.filter(|(tag, _)| !BUILT_IN_TAGS.contains(&tag.folded())) {
            let is_known = |tag: &Name| draft.names(&lexicon::SPEC).has(tag);
            match names::after(NEGATED, &tag).filter(|plain| is_known(plain) && !is_known(&tag)) {
                Some(_) if negators.exist => {}
                Some(_) if !report.is_first(Code::UnknownTag, &tag, place) => {}
                Some(plain) => report.add(place, never_negated(&plain)),
                None if negators.tags.contains(&tag) => {
                    if report.is_first(Code::SuspectCell, &tag, place) {
                        report.add(place, only_negates(&tag));
                    }
                }
                None => expect_tag(&tag, draft, place, report),
            }
        }
    }
    if !draft.is_lost(&questions::SPEC) {
        let asks =
            draft.effects().filter(|(it, _)| !it.is_the_games && it.verb.folded() == ASK_VERB);
        let asked = asks.filter_map(|(effect, place)| match &effect.arguments[..] {
            [Operand::Literal(name)] => Some((Name::new(&name.to_string()), place)),
            _ => None,
        });
        for (name, place) in asked.chain(compared_with(&names::ASKED)) {
            draft.names(&questions::SPEC).expect(&name, place, report);
        }
    }
    let mut misnamed = mentions
        .facts
        .iter()
        .filter_map(|it| Some((names::after("tags.", &it.fact)?, it)))
        .collect::<Vec<_>>();
    misnamed.dedup_by(|a, b| a.0 == b.0 && a.1.place.is_on_row_of(&b.1.place));
    for (tag, mention) in misnamed.iter().filter(|(tag, _)| draft.names(&lexicon::SPEC).has(tag)) {
        let fault = Fault::new(
            Code::SimilarName,
            format!("a mind has no fact {}", Shown(mention.fact.as_str())),
        );
        report.add(mention.place, fault.did_you_mean(Some(names::under(TAG, tag).as_str())));
    }
    for &(test, place) in mentions.tests.iter().filter(|it| it.0.fact.folded().starts_with(TAG)) {
        misjudged_range(test).into_iter().for_each(|fault| report.add(place, fault));
    }
    for (dodge, place) in compared_with(&names::DODGE).filter(|it| !DODGES.contains(&it.0.folded()))
    {
        let fault =
            Fault::new(Code::Contradiction, format!("`dodge` is never {}", Shown(dodge.as_str())))
                .help("it is `repeat`, `unsure` or `unknown`")
                .did_you_mean(grs_core::nearest(dodge.as_str(), DODGES));
        report.add(place, fault);
    }
}

/// What the lexicon has of words that negate.
struct Negators<'a> {
    exist: bool,
    /// The tags that are never found, since all their words only act on others.
    tags: FxHashSet<&'a Name>,
}

impl<'a> Negators<'a> {
    fn of(tags: &'a [Tag]) -> Self {
        let roles = |tag: &'a Tag| tag.words.iter().map(|word| word.matching.negation);
        let only_acts = |tag: &&'a Tag| !tag.words.is_empty() && roles(tag).all(|it| it.is_some());
        Self {
            exist: tags.iter().flat_map(roles).flatten().any(|it| it != Negation::Boundary),
            tags: tags.iter().filter(only_acts).map(|tag| &tag.name).collect(),
        }
    }
}

fn never_negated(tag: &Name) -> Fault {
    Fault::new(Code::UnknownTag, format!("no word can negate the tag {}", Shown(tag.as_str())))
        .help("add a lexicon row with the words `not|no|never`, and `negates` under `match`")
}

fn only_negates(tag: &Name) -> Fault {
    let cause =
        format!("the tag {} is never found, since its words only negate", Shown(tag.as_str()));
    Fault::new(Code::SuspectCell, cause)
        .help("to find the words themselves, list them again in a row with a blank `match`")
}

/// Returns the tags under `likes` and `expect`, each with its cell.
fn tags_listed<'a>(draft: &Draft<'a>) -> impl Iterator<Item = (Name, Place<'a>)> {
    let liked =
        draft.database.actors.iter().zip(draft.rows(&actors::SPEC)).flat_map(|(actor, row)| {
            actor.mind.likes.iter().map(|(tag, _)| (tag.clone(), row.place(LIKES)))
        });
    let questions = draft.database.mind.questions.iter().zip(draft.rows(&questions::SPEC));
    liked.chain(questions.flat_map(|(question, row)| {
        question.expects.iter().map(|tag| (tag.clone(), row.place(EXPECT)))
    }))
}

/// Finds a test that always or never holds, given that a tag is always there and is from 0 to 1.
fn misjudged_range(test: &Condition) -> Option<Fault> {
    let passing = ValueSet::passing(&test.pattern).filter(|_| test.texts().next().is_none())?;
    let bounds = test.literals().filter_map(Value::number).chain([0.0, 1.0]);
    let samples =
        bounds.flat_map(|it| [it - NEAR, it, it + NEAR]).filter(|it| (0.0..=1.0).contains(it));
    let holds: Vec<bool> = samples.map(|it| passing.contains(Some(&Value::Float(it)))).collect();
    let (code, verdict) = match (holds.contains(&true), holds.contains(&false)) {
        (false, _) => (Code::Contradiction, "never holds"),
        (true, false) => (Code::SuspectCell, "holds for any text"),
        (true, true) => return None,
    };
    let help = format!(
        "a tag is 0 unless it is found, and at most 1; write `{0}>0` or `{0}=0`",
        test.fact
    );
    Some(Fault::new(code, format!("{} {verdict}", Shown(&test.to_string()))).help(help))
}

fn expect_tag(tag: &Name, draft: &Draft, place: Place, report: &mut Report) {
    let plain = names::after(ACROSTIC, tag).unwrap_or_else(|| tag.clone());
    let built_in = (!draft.names(&lexicon::SPEC).has(&plain))
        .then(|| grs_core::nearest(tag.as_str(), BUILT_IN_TAGS))
        .flatten();
    match built_in {
        Some(_) if !report.is_first(Code::UnknownTag, tag, place) => {}
        Some(_) => {
            let fault =
                Fault::new(Code::UnknownTag, format!("no tag is named {}", Shown(tag.as_str())));
            report.add(place, fault.did_you_mean(built_in));
        }
        None => draft.names(&lexicon::SPEC).expect(&plain, place, report),
    }
}
