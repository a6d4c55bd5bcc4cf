//! Its definitions in a database's text.

use grs_core::database::Listed;
use grs_core::database::social::{Affinity, Backstory, DeedKind, Faction, Reach, SocialSheets};
use grs_social::names::EMOTIONS;

use super::{ancestry, cells};
use crate::column::Column;
use crate::diagnostic::{Fault, Shown};
use crate::stored::{Fields, Writer, damaged, unique};
use crate::syntax::{self, Parser, Spaces, amounts_text, in_list};

const FACTION: &str = "faction";
const AFFINITY: &str = "affinity";
const DEED: &str = "deed";

/// Row order means nothing.
pub(crate) fn sort(sheets: &mut SocialSheets) {
    sheets.factions.sort_by(|a, b| a.name.cmp(&b.name));
    sheets.affinities.sort_by(|a, b| (&a.from, &a.to).cmp(&(&b.from, &b.to)));
    sheets.deeds.sort_by(|a, b| a.name.cmp(&b.name));
}

fn backstory_text(Backstory { kind, doer, target }: &Backstory) -> String {
    Vec::from_iter([kind, doer].into_iter().chain(target).map(in_list)).join(" ")
}

pub(crate) fn write(sheets: &SocialSheets, out: &mut Writer) {
    for faction in &sheets.factions {
        let baseline = EMOTIONS.iter().zip(faction.baseline);
        let baseline =
            Vec::from_iter(baseline.filter_map(|(&it, value)| Some((it.into(), value?))));
        out.start(FACTION, faction.name.as_str());
        out.cell(
            Column::Parents,
            Listed(&Vec::from_iter(faction.parents.iter().map(in_list)), " "),
        );
        out.cell(Column::Motivations, amounts_text(&faction.motivations));
        out.optional(Column::Power, faction.power);
        out.cell(Column::Baseline, amounts_text(&baseline));
        out.cell(
            Column::Knows,
            Listed(&Vec::from_iter(faction.knows.iter().map(backstory_text)), "; "),
        );
        out.optional(Column::Crowd, faction.is_crowd);
    }
    for Affinity { from, to, value } in &sheets.affinities {
        out.start(AFFINITY, from.as_str());
        out.cell(Column::To, to);
        out.cell(Column::Value, value);
    }
    for deed in &sheets.deeds {
        out.start(DEED, deed.name.as_str());
        out.optional(Column::Impact, deed.impact);
        out.cell(Column::Bearings, amounts_text(&deed.bearings));
        out.optional(Column::Reach, deed.reach.map(Reach::as_str));
        out.optional(Column::Radius, deed.radius);
        out.optional(Column::Lasts, deed.lasts);
        out.optional(Column::Blame, deed.blame);
        out.optional(Column::Secret, deed.is_secret);
    }
}

/// Returns whether the line is one of this layer's.
pub(crate) fn read(
    keyword: &str,
    fields: &mut Fields,
    parser: &mut Parser,
    sheets: &mut SocialSheets,
) -> Result<bool, Fault> {
    let lacking = || damaged("an affinity is not whole");
    match keyword {
        FACTION => sheets.factions.push(Faction {
            name: cells::faction_name(&fields.title)?,
            parents: fields.parse(Column::Parents, parser, cells::parents)?.unwrap_or_default(),
            motivations: fields
                .parse(Column::Motivations, parser, cells::motivations)?
                .unwrap_or_default(),
            power: fields.parse(Column::Power, parser, cells::power)?,
            baseline: fields.parse(Column::Baseline, parser, cells::baseline)?.unwrap_or_default(),
            knows: fields.parse(Column::Knows, parser, cells::knows)?.unwrap_or_default(),
            is_crowd: fields.parse(Column::Crowd, parser, Parser::yes_or_no)?,
        }),
        AFFINITY => sheets.affinities.push(Affinity {
            from: cells::faction_name(&fields.title)?,
            to: fields.parse(Column::To, parser, cells::faction)?.ok_or_else(lacking)?,
            value: fields.parse(Column::Value, parser, cells::amount)?.ok_or_else(lacking)?,
        }),
        DEED => sheets.deeds.push(DeedKind {
            name: syntax::name(&fields.title, Spaces::Refused)?,
            impact: fields.parse(Column::Impact, parser, cells::amount)?,
            bearings: fields.parse(Column::Bearings, parser, cells::bearings)?.unwrap_or_default(),
            reach: fields.parse(Column::Reach, parser, cells::reach)?,
            radius: fields.parse(Column::Radius, parser, cells::radius)?,
            lasts: fields.parse(Column::Lasts, parser, Parser::seconds)?,
            blame: fields.parse(Column::Blame, parser, cells::share)?,
            is_secret: fields.parse(Column::Secret, parser, Parser::yes_or_no)?,
        }),
        _ => return Ok(false),
    }
    Ok(true)
}

pub(crate) fn check(sheets: &SocialSheets) -> Result<(), Fault> {
    let factions = unique(FACTION, sheets.factions.iter().map(|it| &it.name))?;
    let deeds = unique(DEED, sheets.deeds.iter().map(|it| &it.name))?;
    let backstory = || sheets.factions.iter().flat_map(|faction| &faction.knows);
    let parents = sheets.factions.iter().flat_map(|faction| &faction.parents);
    let parties = backstory().flat_map(|deed| [&deed.doer].into_iter().chain(&deed.target));
    let sides = sheets.affinities.iter().flat_map(|it| [&it.from, &it.to]);
    let stranger = parents.chain(parties).chain(sides).find(|name| !factions.contains(name));
    if let Some(name) = stranger.or(backstory().map(|it| &it.kind).find(|it| !deeds.contains(it))) {
        return Err(damaged(format!("no faction or deed is named {}", Shown(name.as_str()))));
    }
    let mut pairs = rustc_hash::FxHashSet::default();
    if let Some(it) = sheets.affinities.iter().find(|it| !pairs.insert((&it.from, &it.to))) {
        return Err(damaged(format!("an affinity of {} is in it twice", Shown(it.from.as_str()))));
    }
    let fault = ancestry::faults(&sheets.factions).into_iter().next();
    fault.map_or(Ok(()), |(_, fault)| Err(damaged(fault.into_cause())))
}
