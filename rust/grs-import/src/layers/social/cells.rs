//! What its cells may hold.

use grs_core::database::social::{Backstory, Reach};
use grs_core::{Name, fold};
use grs_social::SCALE;
use grs_social::names::{self, EMOTIONS};

use crate::diagnostic::{Code, Fault, Shown};
use crate::syntax::{self, Parser, Spaces, each_once, split_items, split_list};

pub(crate) fn faction_name(text: &str) -> Result<Name, Fault> {
    let name = syntax::spaced_name(text)?;
    match names::is_party(&name) {
        true => {
            Err(Fault::new(Code::BadName, format!("GRS itself gives {} a meaning", Shown(text)))
                .help("choose another name"))
        }
        false => Ok(name),
    }
}

pub(super) fn faction(_: &mut Parser, text: &str) -> Result<Name, Fault> {
    faction_name(text)
}

pub(super) fn parents(parser: &mut Parser, text: &str) -> Result<Vec<Name>, Fault> {
    let parents = parser.each(split_list(text), faction);
    each_once(parents.iter()).map(|()| parents)
}

pub(super) fn amount(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.number_as(text, "a number from -100 to 100", |it| SCALE.contains(&it).then_some(it))
}

pub(super) fn share(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.fraction(text, "a share from 0 to 1, such as `0.5` or `50%`", |it| {
        (0.0..=1.0).contains(&it)
    })
}

pub(super) fn power(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    let in_range = |it: f64| (0.0..=*SCALE.end()).contains(&it).then_some(it);
    parser.number_as(text, "a power from 0 to 100", in_range)
}

pub(super) fn radius(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.number_as(text, "a distance above 0", |it| (it > 0.0).then_some(it))
}

pub(super) fn motivations(parser: &mut Parser, text: &str) -> Result<Vec<(Name, f64)>, Fault> {
    parser.amounts(
        text,
        "write `justice:1 wealth:0.3`, each with its importance from 0 to 1",
        share,
    )
}

pub(super) fn bearings(parser: &mut Parser, text: &str) -> Result<Vec<(Name, f64)>, Fault> {
    parser.amounts(
        text,
        "write `justice:60 peace:-20`, with spaces only between motivations",
        amount,
    )
}

/// Any of the three by name, or all three in order.
pub(super) fn baseline(parser: &mut Parser, text: &str) -> Result<[Option<f64>; 3], Fault> {
    const HELP: &str = "write `pleasure:-20 arousal:10 dominance:0`, or any of those";
    let items = Vec::from_iter(split_list(text));
    if let (false, &[pleasure, arousal, dominance]) = (text.contains([':', '=']), &items[..]) {
        let [pleasure, arousal, dominance] =
            [pleasure, arousal, dominance].map(|it| amount(parser, it));
        return Ok([pleasure?, arousal?, dominance?].map(Some));
    }
    let mut baseline = [None; 3];
    for (name, value) in parser.amounts(text, HELP, amount)? {
        let part = EMOTIONS.iter().position(|&it| it == name.folded()).ok_or_else(|| {
            Fault::new(Code::BadList, format!("{} is no emotion", Shown(name.as_str())))
                .help(HELP)
                .did_you_mean(grs_core::nearest(name.as_str(), EMOTIONS))
        })?;
        baseline[part] = Some(value);
    }
    Ok(baseline)
}

pub(super) fn knows(parser: &mut Parser, text: &str) -> Result<Vec<Backstory>, Fault> {
    Ok(parser.each(split_items(text), |_, item| match Vec::from_iter(split_list(item))[..] {
        [kind, doer, ref target @ ..] if target.len() < 2 => Ok(Backstory {
            kind: syntax::name(kind, Spaces::Refused)?,
            doer: faction_name(doer)?,
            target: target.first().copied().map(faction_name).transpose()?,
        }),
        _ => Err(Fault::new(Code::BadList, format!("{} is not one deed", Shown(item))).help(
            "write `DEED DOER TARGET`, with `;` between deeds, as in `theft Bo \"Old Tom\"`",
        )),
    }))
}

pub(super) fn reach(_: &mut Parser, text: &str) -> Result<Reach, Fault> {
    Reach::ALL.into_iter().find(|reach| reach.as_str() == fold(text)).ok_or_else(|| {
        Fault::new(Code::BadReach, format!("{} is not a reach", Shown(text)))
            .help("write one of `victim`, `sight`, `shout`, `radio` and `hive`; a distance goes under `radius`")
            .did_you_mean(grs_core::nearest(text, Reach::ALL.map(Reach::as_str)))
    })
}
