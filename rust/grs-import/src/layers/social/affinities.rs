//! The affinities sheet: what one character or faction feels about another at the start.

use grs_core::database::Database;
use grs_core::database::social::Affinity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{cells, factions};
use crate::codec::{Decoder, Defined, Writer, damaged, expect_known};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{Candidate, CellType, Certainty, Choices, Column, Recognition, SheetSpec};
use crate::table::{Block, Cells};

const KEYWORD: &str = "affinity";

const FROM: &Column = &Column::new(
    "from",
    CellType::Notation,
    "Who has the feeling. Blank goes on with the one above.",
)
.with_choices(Choices::NamesOf("factions"));

pub(super) const TO: &Column = &Column::new("to", CellType::Notation, "Whom the feeling is about.")
    .with_choices(Choices::NamesOf("factions"))
    .per_row();

const VALUE: &Column =
    &Column::new("value", CellType::Number, "The affinity, from -100 to 100.").per_row();

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "affinities",
    item: "affinity",
    key: FROM,
    key_in_words: Some("a name under `from`"),
    columns: &[&[FROM, TO, VALUE]],
    required: &[FROM, TO, VALUE],
    recognition: Recognition::Rule(recognise),
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    let count = header.count(&[FROM, TO, VALUE]);
    (count > 0 && header.fits() && header.is_shown_by(count > 1, count > 2))
        .then_some(Certainty::Likely)
}

pub(super) struct Affinities;

impl SheetImport for Affinities {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        if block.head.is_switched_off() {
            return;
        }
        let from = block.head.parse(FROM, report, cells::faction);
        draft.refer(&factions::SPEC, &from, block.head.place(FROM));
        for row in block.rows() {
            let to = row.require(TO, report, cells::faction);
            draft.refer(&factions::SPEC, &to, row.place(TO));
            let value = row.require(VALUE, report, cells::amount);
            if let (Some(from), Some(to), Some(value)) = (from.clone(), to, value) {
                draft.database.social.affinities.push(Affinity { from, to, value });
                draft.keep_row(row);
            }
        }
    }

    fn finish(&self, draft: &mut Draft, report: &mut Report) {
        let mut stated = FxHashMap::default();
        for (Affinity { from, to, .. }, row) in
            draft.database.social.affinities.iter().zip(draft.rows(&SPEC))
        {
            if let Some(first) = stated.insert((from, to), row.place(TO)) {
                let (from, to) = (Shown(from.as_str()), Shown(to.as_str()));
                let cause = format!("what {from} feels about {to} is stated in {first} too");
                let fault = Fault::new(Code::DuplicateName, cause).help("remove one of them");
                report.add(row.place(TO), fault);
            }
        }
    }

    fn sort(&self, database: &mut Database) {
        database.social.affinities.sort_by(|a, b| (&a.from, &a.to).cmp(&(&b.from, &b.to)));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for Affinity { from, to, value } in &database.social.affinities {
            out.start(KEYWORD, from.as_str());
            out.cell(TO, to);
            out.cell(VALUE, value);
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let lacking = || damaged("an affinity is not whole");
        let affinity = Affinity {
            from: cells::faction_name(line.title())?,
            to: line.get(TO, cells::faction).ok_or_else(lacking)?,
            value: line.get(VALUE, cells::amount).ok_or_else(lacking)?,
        };
        line.database.social.affinities.push(affinity);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        let affinities = &database.social.affinities;
        let names = FxHashSet::from_iter(database.social.factions.iter().map(|it| &it.name));
        expect_known(
            factions::SPEC.item,
            &names,
            affinities.iter().flat_map(|it| [&it.from, &it.to]),
        )?;
        let mut pairs = FxHashSet::default();
        affinities.iter().find(|it| !pairs.insert((&it.from, &it.to))).map_or(Ok(()), |it| {
            Err(damaged(format!("an affinity of {} is in it twice", Shown(it.from.as_str()))))
        })
    }
}
