//! The factions sheet: groups, traits and single characters, and what each cares about.

use grs_core::Name;
use grs_core::database::social::{Backstory, Faction};
use grs_core::database::{Database, Listed, NameKind};
use grs_social::SCALE;
use grs_social::names::EMOTIONS;
use rustc_hash::FxHashSet;

use super::cells::{self, amount, faction_name, share};
use super::{ancestry, deeds};
use crate::codec::{Decoder, Defined, Writer, damaged, expect_known, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Column, NAME, Naming, Recognition, SheetSpec, WAS,
};
use crate::syntax::{self, Parser};
use crate::syntax::{amounts_text, each_once, in_list, split_items, split_list};
use crate::table::{Block, Cells};

const KEYWORD: &str = "faction";

pub(super) const PARENTS: &Column = &Column::new(
    "parents",
    CellType::Notation,
    "The factions and traits that it has. List the squad or the house before other factions.",
)
.with_aliases(&["parent"]);

pub(super) const MOTIVATIONS: &Column = &Column::new(
    "motivations",
    CellType::Notation,
    "What it cares about, each from 0 to 1: justice:1 wealth:0.3.",
);

const POWER: &Column = &Column::new("power", CellType::Number, "How strong it is, from 0 to 100.");

const BASELINE: &Column = &Column::new(
    "baseline",
    CellType::Number,
    "The emotion that it returns to: pleasure:-20 arousal:10 dominance:0.",
);

pub(super) const KNOWS: &Column = &Column::new(
    "knows",
    CellType::Notation,
    "Deeds from before the game, with ; between: theft Bo Em.",
);

const CROWD: &Column = &Column::new(
    "crowd",
    CellType::YesOrNo,
    "If yes, each actor of this name is a character of its own.",
);

const TRAIT: &Column = &Column::new(
    "trait",
    CellType::YesOrNo,
    "If yes, what it feels about other traits is added to the affinities of those who have it.",
);

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "factions",
    item: "faction",
    columns: &[&[
        &NAME.with_note("Names a group, a trait or one character."),
        PARENTS,
        MOTIVATIONS,
        POWER,
        BASELINE,
        KNOWS,
        CROWD,
        TRAIT,
        WAS,
    ]],
    recognition: Recognition::Rule(recognise),
    naming: Some(Naming {
        noun: "character or faction",
        code: Code::UnknownFaction,
        help: "give it a row in a factions sheet, as every character and faction needs; in a list, \
               a name with a space goes in \"quotes\"",
    }),
    saved_as: Some(NameKind::Character),
    lists_characters: true,
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    (header.fits() && header.has_name_and_any(&[PARENTS, MOTIVATIONS, BASELINE, KNOWS]))
        .then_some(Certainty::Likely)
}

fn faction(name: Name, cells: &mut impl Cells) -> Faction {
    Faction {
        name,
        parents: cells.get(PARENTS, parents).unwrap_or_default(),
        motivations: cells.get(MOTIVATIONS, motivations).unwrap_or_default(),
        power: cells.get(POWER, power),
        baseline: cells.get(BASELINE, baseline).unwrap_or_default(),
        knows: cells.get(KNOWS, knows).unwrap_or_default(),
        is_crowd: cells.get(CROWD, Parser::yes_or_no),
        is_trait: cells.get(TRAIT, Parser::yes_or_no),
    }
}

pub(super) struct Factions;

impl SheetImport for Factions {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(name) = draft.define_single_row(block, report, faction_name) else { return };
        let row = block.head;
        let faction = faction(name, &mut (row, report));
        draft.refer(&SPEC, &faction.parents, row.place(PARENTS));
        draft.refer(&SPEC, faction.knows.iter().flat_map(parties), row.place(KNOWS));
        draft.refer(&deeds::SPEC, faction.knows.iter().map(|it| &it.kind), row.place(KNOWS));
        draft.database.social.factions.push(faction);
        draft.keep_row(row);
    }

    fn sort(&self, database: &mut Database) {
        database.social.factions.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for faction in &database.social.factions {
            let parents = Vec::from_iter(faction.parents.iter().map(in_list));
            let baseline = EMOTIONS.iter().zip(faction.baseline);
            let baseline =
                Vec::from_iter(baseline.filter_map(|(&it, value)| Some((it.into(), value?))));
            let knows = Vec::from_iter(faction.knows.iter().map(backstory_text));
            out.start(KEYWORD, faction.name.as_str());
            out.cell(PARENTS, Listed(&parents, " "));
            out.cell(MOTIVATIONS, amounts_text(&faction.motivations));
            out.optional(POWER, faction.power);
            out.cell(BASELINE, amounts_text(&baseline));
            out.cell(KNOWS, Listed(&knows, "; "));
            out.optional(CROWD, faction.is_crowd);
            out.optional(TRAIT, faction.is_trait);
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let faction = faction(faction_name(line.title())?, line);
        line.database.social.factions.push(faction);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        let factions = &database.social.factions;
        let names = unique(KEYWORD, factions.iter().map(|it| &it.name))?;
        let backstory = || factions.iter().flat_map(|faction| &faction.knows);
        let parents = factions.iter().flat_map(|faction| &faction.parents);
        expect_known(KEYWORD, &names, parents.chain(backstory().flat_map(parties)))?;
        let deeds = FxHashSet::from_iter(database.social.deeds.iter().map(|it| &it.name));
        expect_known(deeds::SPEC.item, &deeds, backstory().map(|it| &it.kind))?;
        let fault = ancestry::faults(factions).into_iter().next();
        fault.map_or(Ok(()), |(_, fault)| Err(damaged(fault.into_cause())))
    }
}

fn parties(deed: &Backstory) -> impl Iterator<Item = &Name> {
    [&deed.doer].into_iter().chain(&deed.target)
}

fn backstory_text(deed: &Backstory) -> String {
    Vec::from_iter([&deed.kind].into_iter().chain(parties(deed)).map(in_list)).join(" ")
}

fn parents(parser: &mut Parser, text: &str) -> Result<Vec<Name>, Fault> {
    let parents = parser.each(split_list(text), cells::faction);
    each_once(parents.iter()).map(|()| parents)
}

fn power(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    let in_range = |it: f64| (0.0..=*SCALE.end()).contains(&it).then_some(it);
    parser.number_as(text, "a power from 0 to 100", in_range)
}

fn motivations(parser: &mut Parser, text: &str) -> Result<Vec<(Name, f64)>, Fault> {
    parser.amounts(
        text,
        "write `justice:1 wealth:0.3`, each with its importance from 0 to 1",
        share,
    )
}

/// Parses any of the three emotions by name, or all three in order.
fn baseline(parser: &mut Parser, text: &str) -> Result<[Option<f64>; 3], Fault> {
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

fn knows(parser: &mut Parser, text: &str) -> Result<Vec<Backstory>, Fault> {
    Ok(parser.each(split_items(text), |_, item| match Vec::from_iter(split_list(item))[..] {
        [kind, doer, ref target @ ..] if target.len() < 2 => Ok(Backstory {
            kind: syntax::word(kind)?,
            doer: faction_name(doer)?,
            target: target.first().copied().map(faction_name).transpose()?,
        }),
        _ => Err(Fault::new(Code::BadList, format!("{} is not one deed", Shown(item))).help(
            "write `DEED DOER TARGET`, with `;` between deeds, as in `theft Bo \"Old Tom\"`",
        )),
    }))
}
