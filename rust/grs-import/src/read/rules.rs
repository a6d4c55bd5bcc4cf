//! A rule, in the long form or the short.

use std::sync::Arc;

use grs_core::database::{
    Comparison, Condition, Extra, Operand, Pattern, Rule, Source, Term, Test,
};
use grs_core::{Name, Span, Value, limits};

use super::flags::{self, Flags, Owner};
use super::responses::{check_row_without_response, response_cell};
use super::{Draft, FOR_A_HEADING};
use crate::column::Column;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::sheet::{Block, Record};
use crate::syntax::{self, KnownTerms, Parser};

const EVERYONE: [&str; 7] = ["anyone", "anybody", "everyone", "everybody", "any", "all", "*"];

impl<'a> Draft<'a> {
    pub(super) fn add_rule(&mut self, name: Name, block: &Block<'a>, report: &mut Report) {
        let row = block.head;
        for variant in &block.tail {
            if let Some(column) = variant.first_filled(Column::OF_RULE) {
                let cause = format!("`{}` belongs on a rule's named row", column.header());
                let help = "a row with no name is one more response of the rule above; name it \
                            to start a new rule";
                report
                    .add(variant.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
            }
        }
        let rule = Rule {
            groups: self.groups_of(&name, block, report),
            extra: if response_cell(row).is_some() { Extra::default() } else { row.extra() },
            ..self.read_rule(name, Vec::new(), row, report)
        };
        if row.filled_columns().count() == 1 {
            let cause = "this rule has only a name, so it answers every query";
            report.add(
                row.place(Column::Name),
                Fault::new(Code::EmptyRule, cause).help(FOR_A_HEADING),
            );
        }
        let is_everyone = |who: &&str| EVERYONE.iter().any(|it| it.eq_ignore_ascii_case(who));
        if let Some(who) = row.text(Column::Who).filter(is_everyone) {
            let cause = format!("this rule is only for an actor who is named {}", Shown(who));
            let fault =
                Fault::new(Code::SuspectCell, cause).help("for anyone, leave the cell blank");
            report.add(row.place(Column::Who), fault);
        }
        self.database.rules.push(Arc::new(rule));
        self.rule_rows.push(row);
    }

    /// Without its responses. The `implied` terms, which no cell states, come first.
    pub fn read_rule(
        &mut self,
        name: Name,
        implied: Vec<Term>,
        row: Record<'a>,
        report: &mut Report,
    ) -> Rule {
        let flags = flags::read(row, Owner::Rule, report);
        if flags.per_actor && !flags.no_repeat && row.text(Column::Cooldown).is_none() {
            let cause = "`peractor` does nothing on a rule with neither `norepeat` nor a cooldown";
            let help = "to give each actor its own rounds, flag the group in a responses sheet";
            report.add(row.place(Column::Flags), Fault::new(Code::IgnoredFlag, cause).help(help));
        }
        Rule {
            name,
            terms: terms(implied, row, &mut self.known_terms, report),
            tier: flags.tier,
            once: flags.no_repeat,
            per_actor: flags.per_actor,
            cooldown: row.parse(Column::Cooldown, report, Parser::span).unwrap_or(Span::ZERO),
            groups: Vec::new(),
            actor_writes: row.parse(Column::ApplyActor, report, Parser::writes).unwrap_or_default(),
            world_writes: row.parse(Column::ApplyWorld, report, Parser::writes).unwrap_or_default(),
            effects: self.read_effects(row, report),
            extra: Extra::default(),
            source: Source { sheet: row.sheet.title().into(), row: row.row.number },
        }
    }

    /// The groups that a rule lists, or the one that it owns, which takes the rule's name.
    fn groups_of(&mut self, name: &Name, block: &Block<'a>, report: &mut Report) -> Vec<Name> {
        let head = block.head;
        let mut rows = block.rows();
        let Some((row, column)) = rows.find_map(|row| Some((row, response_cell(row)?))) else {
            block.tail.iter().for_each(|&row| check_row_without_response(row, report));
            return head.parse(Column::Responses, report, syntax::names).unwrap_or_default();
        };
        if head.text(Column::Responses).is_some() {
            let cause = "a rule that lists `responses` cannot have a response of its own too";
            let fault = Fault::new(Code::MisplacedValue, cause);
            report.add(row.place(column), fault.help("move it to a group in a responses sheet"));
            return head.parse(Column::Responses, report, syntax::names).unwrap_or_default();
        }
        let place = head.place(Column::Name);
        // A rule whose own name is taken has been reported already.
        if self.rules.defined.get(name).is_some_and(|it| it.is_on_row_of(&place)) {
            self.groups.define(name, place, Code::DuplicateName, report);
        }
        self.push_group(name.clone(), block, Flags::default(), Extra::default(), report);
        vec![name.clone()]
    }
}

pub(crate) fn equals(fact: &Name, text: &Name) -> Term {
    let test = Test::Compare(Comparison::Equal, Operand::Literal(Value::Text(text.clone())));
    let pattern = Pattern { sides: vec![vec![test]] };
    Term::InPlace(Condition { fact: fact.clone(), pattern }.into())
}

fn terms<'a>(
    mut terms: Vec<Term>,
    row: Record<'a>,
    known: &mut KnownTerms<'a>,
    report: &mut Report,
) -> Vec<Term> {
    for column in [Column::Concept, Column::Who] {
        if let Some(pattern) = row.parse(column, report, Parser::one_of_names) {
            terms.push(Term::InPlace(Condition { fact: column.header().into(), pattern }.into()));
        }
    }
    terms.extend(
        row.parse(Column::Criteria, report, |parser, text| parser.terms(text, known))
            .unwrap_or_default(),
    );
    if terms.len() > limits::TERMS_PER_RULE {
        let cause = format!("a rule may have at most {} terms", limits::TERMS_PER_RULE);
        report.add(row.place(Column::Criteria), Fault::new(Code::Limit, cause));
        terms.clear();
    }
    terms
}
