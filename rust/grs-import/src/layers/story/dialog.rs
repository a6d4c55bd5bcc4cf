//! The rows of a dialog sheet. Each is a line or an option.

use grs_core::database::story::{Dialog, Node, Step, Way};
use grs_core::database::{Line, Tier};
use grs_core::{Name, stable_hash, supplied};
use grs_story::names::{NODE, OPTION, SAY};

use super::cells;
use super::rules::label;
use crate::column::Column::{self, Audio, Choice, Delay, Ends, Id, Next, Reply, Response, Say};
use crate::diagnostic::{Code, Fault, Report};
use crate::layers::made_rules::stem;
use crate::read::{self, Draft, Flags, equals};
use crate::sheet::{Block, Record, Roles};
use crate::syntax::{self, Parser};

const LINE: Roles = &[(Response, Some(Say)), (Column::Name, Some(Say))];
const LABEL: Roles =
    &[(Response, Some(Choice)), (Column::Name, Some(Choice)), (Audio, None), (Delay, None)];
const REPLY: Roles = &[(Response, Some(Reply)), (Id, None)];

impl<'a> Draft<'a> {
    pub fn add_dialog(&mut self, block: &Block<'a>, report: &mut Report) {
        let Some((npc, at)) = self.story.dialogs.open(block.head, report, syntax::spaced_name)
        else {
            return;
        };
        if at == self.database.story.dialogs.len() {
            self.database.story.dialogs.push(Dialog { npc: npc.clone(), nodes: Vec::new() });
        }
        for row in block.rows() {
            let is_step = row.first_filled(Column::OF_STEP).is_some();
            let is_used = is_step || row.text(Column::Node).is_some();
            let part = is_used.then(|| self.story.dialogs.part(&npc, row, report));
            let Some((name, place)) = part.flatten() else { continue };
            let step = is_step.then(|| self.add_step(&npc, &name, row, report));
            let nodes = &mut self.database.story.dialogs[at].nodes;
            if place == nodes.len() {
                nodes.push(Node { name, lines: Vec::new(), options: Vec::new() });
            }
            match row.text(Choice) {
                Some(_) => nodes[place].options.extend(step),
                None => nodes[place].lines.extend(step),
            }
        }
    }

    fn add_step(&mut self, npc: &Name, node: &Name, row: Record<'a>, report: &mut Report) -> Step {
        check_cells(row, report);
        let is_option = row.text(Choice).is_some();
        let (concept, main) =
            if is_option { (&OPTION, row.with_roles(LABEL)) } else { (&SAY, row.with_roles(LINE)) };
        // Not its row number, so that a save outlasts a new row.
        let telling = [Response, Column::Effects, Next].into_iter().find_map(|it| main.text(it));
        let hash = format!("{:06x}", stable_hash(telling.unwrap_or_default()) >> 40);
        let name = self.claim_name(&stem(&[npc.as_str(), node.as_str(), &hash]), main);
        let implied = vec![
            equals(&supplied::CONCEPT, concept),
            equals(&supplied::WHO, npc),
            equals(&NODE, node),
        ];
        let mut rule = self.read_rule(name.clone(), implied, main, report);
        if is_option && rule.tier != Tier::Plain {
            let cause = "`first` and `last` do nothing on an option, since every one that matches is offered";
            let fault =
                Fault::new(Code::IgnoredFlag, cause).help("they come in the order of their rows");
            report.add(row.place(Column::Flags), fault);
        }
        if main.text(Response).or(main.text(Audio)).is_some() {
            let line = if is_option {
                label(main, report)
            } else {
                read::line(main, Flags::default(), report)
            };
            // A line is known by its `id`, which outlasts a change of its words.
            let line = Line { once: std::mem::take(&mut rule.once), ..line };
            self.add_only_line(&mut rule, name.clone(), line, main, report);
        }
        if is_option && row.text(Reply).or(row.text(Audio)).is_some() {
            let (id, row) =
                (row.text(Id).map(|id| Name::new(&format!("{id}.reply"))), row.with_roles(REPLY));
            let line = Line { id, ..read::line(row, Flags::default(), report) };
            let group = self.claim_name(&stem(&[name.as_str(), Reply.header()]), row);
            self.add_only_line(&mut rule, group, line, row, report);
        }
        Step { rule: self.add_made_rule(rule, main), way: way(row, report) }
    }
}

fn check_cells(row: Record, report: &mut Report) {
    let (column, cause, help) = match (row.text(Say), row.text(Choice), row.text(Reply)) {
        (Some(_), Some(_), _) => (
            Choice,
            "a row is either a line or an option",
            "move the option to a row of its own; the answer to it goes under `reply`",
        ),
        (_, None, Some(_)) => (
            Reply,
            "this reply is on a row with no option",
            "a line that answers no option goes under `say`",
        ),
        _ => return,
    };
    report.add(row.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
}

fn way(row: Record, report: &mut Report) -> Way {
    let ends = row.parse(Ends, report, Parser::yes_or_no).unwrap_or_default();
    match row.parse(Next, report, cells::word) {
        Some(node) => {
            if ends {
                let fault = Fault::new(
                    Code::MisplacedValue,
                    "this row both ends the talk and leads to a node",
                );
                report.add(row.place(Ends), fault.help("clear `next` or `ends`"));
            }
            Way::Next(node)
        }
        None if ends => Way::Ends,
        None => Way::Stays,
    }
}
