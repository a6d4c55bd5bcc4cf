//! Rules sheets in which each row is one line with its whole situation: those with no `name` column,
//! and those whose names are filled down.

use std::collections::BTreeMap;
use std::sync::Arc;

use grs_core::database::{Extra, Rule, Tier};
use grs_core::{Name, fold, stable_hash};

use super::flags::{self, Flags, Owner};
use super::responses::{self, add_line, check_row_without_response, response_cell};
use super::rules::{
    self, CONCEPT, CRITERIA, OF_RULE, RESPONSES, WHO, add_rule, read_flagged_rule,
    warn_of_likely_mistakes,
};
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::{Draft, GroupRows};
use crate::schema::{Column, EFFECTS, NAME};
use crate::syntax::{KnownTerms, Parser, split_list};
use crate::table::{Block, Record};

/// What stands for each sign of a term in a rule's name. The longer signs come first.
const SIGNS: [(&str, &str); 9] = [
    ("{=", ""),
    ("!=", "_not_"),
    ("<=", "_at_most_"),
    (">=", "_at_least_"),
    ("<", "_under_"),
    (">", "_over_"),
    ("=", "_is_"),
    ("|", "_or_"),
    ("!", "not_"),
];

/// Returns the `who`, the `concept` and each term of a row, however they are spaced and ordered.
fn situation(row: Record) -> Vec<String> {
    let sorted = |mut items: Vec<String>| {
        items.sort_by_key(|it| fold(it));
        items.dedup_by_key(|it| fold(it));
        items
    };
    let names = |column| {
        let names = row.text(column).unwrap_or_default().split('|');
        sorted(names.map(|it| it.trim().to_owned()).collect()).join("|")
    };
    let term = |text| {
        let mut parser = Parser::new(row.sheet.decimals);
        let terms = parser.terms(text, &mut KnownTerms::default(), |_| false).unwrap_or_default();
        terms.first().map_or_else(|| text.to_owned(), ToString::to_string)
    };
    let terms = split_list(row.text(CRITERIA).unwrap_or_default()).map(term);
    [vec![names(WHO), names(CONCEPT)], sorted(terms.collect())].concat()
}

fn key(row: Record) -> String {
    fold(&situation(row).join("\n"))
}

/// Whether a block goes on with the rule above it, as when the `name` column is filled down.
pub(super) fn repeats(block: &Block, above: &Block) -> bool {
    let is_line = |row| response_cell(row).is_some() && row.text(RESPONSES).is_none();
    block.head.owner.len() == above.head.owner.len()
        && fold(block.head.owner) == fold(above.head.owner)
        && !block.head.is_switched_off()
        && is_line(block.head)
        && is_line(above.head)
        && key(block.head) == key(above.head)
}

/// Names a rule after its cells, as in `Em.hit.health_under_30`.
fn name_for(draft: &Draft, row: Record) -> Name {
    let word = |cell: &String| {
        let worded = SIGNS.iter().fold(cell.clone(), |text, (sign, word)| text.replace(sign, word));
        let words = worded.split(|it: char| !it.is_alphanumeric() && it != '.' && it != '-');
        Vec::from_iter(words.filter(|it| !it.is_empty())).join("_")
    };
    let words = Vec::from_iter(situation(row).iter().map(word).filter(|it| !it.is_empty()));
    let plain = Name::new(&words.join("."));
    let is_taken = [&rules::SPEC, &responses::SPEC].iter().any(|it| draft.names(it).has(&plain));
    match is_taken || plain.is_empty() {
        true => Name::new(&format!("{plain}.{:06x}", stable_hash(&key(row)) >> 40)),
        false => plain,
    }
}

/// Reads the sheets that have no `name` column. Their rules take no name from any other.
pub(super) fn read_nameless(draft: &mut Draft, report: &mut Report) {
    let mut by_situation: BTreeMap<String, Vec<Record>> = BTreeMap::new();
    for sheet in draft.sheets().iter().filter(|it| it.kind.is(&rules::SPEC) && it.is_nameless()) {
        for block in sheet.blocks(report).iter().filter(|it| !it.head.is_switched_off()) {
            let rows = by_situation.entry(key(block.head)).or_default();
            for row in block.rows() {
                let differs =
                    |&it: &_| row.text(it).is_some_and(|_| row.text(it) != block.head.text(it));
                if [WHO, CRITERIA].iter().any(differs) {
                    let cause = "this row has its own `who` or `criteria`, so it needs a `concept`";
                    let fault = Fault::new(Code::MissingValue, cause).help("copy the concept down");
                    report.add(row.place(CONCEPT), fault);
                } else {
                    rows.push(row);
                }
            }
        }
    }
    for rows in by_situation.into_values() {
        let (head, name) = (rows[0], name_for(draft, rows[0]));
        draft.names_mut(&rules::SPEC).define(&name, head.key_place(), Code::DuplicateName, report);
        match rows.iter().any(|&row| response_cell(row).is_some()) {
            true => add_rule_of_lines(draft, name, &rows, report),
            false => {
                for row in &rows[1..] {
                    let cause = format!("{} has the same situation, and no line", head.key_place());
                    let fault = Fault::new(Code::DuplicateName, cause).help("merge the two rows");
                    report.add(row.key_place(), fault);
                }
                add_rule(draft, name, &Block { head, tail: Vec::new() }, report);
            }
        }
    }
}

/// Adds a rule whose rows each have a line. Effects and `norepeat` are each line's own.
pub(super) fn add_rule_of_lines<'a>(
    draft: &mut Draft<'a>,
    name: Name,
    rows: &[Record<'a>],
    report: &mut Report,
) {
    let head = rows[0];
    warn_of_likely_mistakes(head, report);
    rows.iter().for_each(|&row| expect_same_rule(row, head, report));
    let flags = Vec::from_iter(rows.iter().map(|&row| flags::read(row, Owner::Rule, report)));
    // A tier that all lines share could mean nothing among them, so it is the rule's.
    let is_shared = flags.iter().all(|it| it.tier == flags[0].tier);
    let of_rule = Flags {
        tier: if is_shared { flags[0].tier } else { Tier::Plain },
        per_actor: flags.iter().any(|it| it.per_actor),
        ..Flags::default()
    };
    let without_effects = head.with_roles(&[(EFFECTS, None)]);
    let rule =
        read_flagged_rule(draft, name.clone(), Vec::new(), (without_effects, of_rule), report);
    let (mut group, mut lines) =
        (responses::group(name.clone(), of_rule, Extra::default()), Vec::with_capacity(rows.len()));
    group.lines.reserve_exact(rows.len());
    for (&row, flags) in rows.iter().zip(flags) {
        if response_cell(row).is_none() {
            check_row_without_response(row, report);
            continue;
        }
        let tier = if is_shared { Tier::Plain } else { flags.tier };
        add_line(draft, &mut group, row, Flags { tier, ..flags }, report);
        lines.push(row);
    }
    draft.names_mut(&responses::SPEC).define(&name, head.place(NAME), Code::DuplicateName, report);
    draft.group_rows.push(GroupRows { head, lines });
    draft.database.groups.push(Arc::new(group));
    draft.database.rules.push(Arc::new(Rule { groups: vec![name], ..rule }));
    draft.rule_rows.push(head);
}

/// Reports a cell that is the whole rule's, and that differs from the rule's first row.
fn expect_same_rule(row: Record, head: Record, report: &mut Report) {
    let is_of_situation =
        |it: &Column| row.key().is_some() && [WHO, CONCEPT, CRITERIA].contains(&it);
    // A row that states its own situation does not mean to share the first row's other cells.
    let is_stated = |it| row.text(it).is_some() || (row.key().is_some() && it != RESPONSES);
    for &column in OF_RULE.iter().filter(|&&it| is_stated(it) && !is_of_situation(it)) {
        let (cause, help) = if column == RESPONSES {
            (
                "a rule that has lines of its own cannot list `responses` too".into(),
                "move the lines to that group",
            )
        } else if row.text(column) != head.text(column) {
            let cause = format!(
                "`{}` is the whole rule's, and the rule's first row has another in {}",
                column.header,
                head.place(column)
            );
            (
                cause,
                "write the same in both rows, or give this row other criteria; to set a fact for one line, write `flag FACT` under `effects`",
            )
        } else {
            continue;
        };
        report.add(row.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
    }
}
