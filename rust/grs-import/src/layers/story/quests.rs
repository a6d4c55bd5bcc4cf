//! The rows of a quests sheet. A stage's further rows are further ways out of it.

use grs_core::database::story::{Exit, Goal, Quest, Stage};
use grs_core::{Name, supplied};
use grs_story::names::EXIT;

use super::cells;
use super::rules::text_in;
use crate::column::Column::{self, Awaits, Criteria, Done, Effects, Fail, Next};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::layers::made_rules::stem;
use crate::read::{Draft, equals};
use crate::sheet::{Block, Record, Roles};
use crate::syntax::{self, Parser, Spaces};

const COMPLETING: Roles = &[(Criteria, Some(Done))];
const AT_ONCE: Roles = &[(Criteria, None)];
const FAILING: Roles = &[(Criteria, Some(Fail)), (Effects, None)];

impl<'a> Draft<'a> {
    pub fn add_stages(&mut self, block: &Block<'a>, report: &mut Report) {
        let name = |text: &str| syntax::name(text, Spaces::Refused);
        let Some((name, at)) = self.story.quests.open(block.head, report, name) else { return };
        let quests = &mut self.database.story.quests;
        if at == quests.len() {
            quests.push(Quest { name: name.clone(), title: None, stages: Vec::new() });
        }
        let mut quest =
            Quest { stages: std::mem::take(&mut quests[at].stages), ..quests[at].clone() };
        for row in block.rows() {
            self.add_text_once(
                &mut quest.title,
                &["quest", name.as_str()],
                row,
                text_in!(Title),
                report,
            );
            let part = row
                .first_filled(Column::OF_STAGE)
                .and_then(|_| self.story.quests.part(&name, row, report));
            let Some((stage, place)) = part else { continue };
            if place == quest.stages.len() {
                check_stage_name(&stage, row, report);
                quest.stages.push(Stage { name: stage, journal: None, exits: Vec::new() });
            }
            self.add_to_stage(&name, &mut quest.stages[place], row, report);
        }
        self.database.story.quests[at] = quest;
    }

    /// The same text again, as a column that is filled down has it, is passed over.
    fn add_text_once(
        &mut self,
        rule: &mut Option<Name>,
        owner: &[&str],
        row: Record<'a>,
        roles: Roles,
        report: &mut Report,
    ) {
        let Some(text) = row.with_roles(roles).text(Column::Response) else { return };
        let Some(first) = rule else {
            *rule = self.add_cell(owner, row, roles, report);
            return self.story.texts.extend(rule.clone().map(|rule| (rule, text)));
        };
        if let Some(place) =
            self.rules.defined.get(first).filter(|_| self.story.texts.get(first) != Some(&text))
        {
            let fault = Fault::new(
                Code::MisplacedValue,
                format!("{place} has another text for this already"),
            );
            report.add(
                row.with_roles(roles).place(Column::Response),
                fault.help("clear one of them, or start a new stage"),
            );
        }
    }

    fn add_to_stage(
        &mut self,
        quest: &Name,
        stage: &mut Stage,
        row: Record<'a>,
        report: &mut Report,
    ) {
        let name = stage.name.clone();
        let owner = ["quest", quest.as_str(), name.as_str()];
        self.add_text_once(&mut stage.journal, &owner, row, text_in!(Journal), report);
        if row.text(Awaits).is_some() {
            self.story.awaiting.insert((quest.clone(), name.clone()));
        }
        if stage.exits.is_empty() || row.first_filled(&[Done, Next]).is_some() {
            let goal =
                row.parse(Next, report, cells::word).map_or(Goal::Done, |it| Goal::named(&it));
            let word = row.text(Done).and_then(|it| Parser::new(false).yes_or_no(it).ok());
            let has_criteria = word.unwrap_or(row.text(Done).is_some());
            let row = row.with_roles(if word.is_some() { AT_ONCE } else { COMPLETING });
            stage.exits.push(Exit {
                rule: self.add_exit(&owner, Done, row, report),
                has_criteria,
                goal,
            });
        } else if row.text(Effects).is_some() {
            let fault = Fault::new(
                Code::MisplacedValue,
                "these effects are on a row with neither `done` nor `next`",
            );
            let help =
                "for effects of failing, put the test under `done`, and `failed` under `next`";
            report.add(row.place(Effects), fault.help(help));
        }
        if row.text(Fail).is_some() {
            let rule = self.add_exit(&owner, Fail, row.with_roles(FAILING), report);
            stage.exits.push(Exit { rule, has_criteria: true, goal: Goal::Failed });
        }
    }

    fn add_exit(
        &mut self,
        owner: &[&str],
        column: Column,
        row: Record<'a>,
        report: &mut Report,
    ) -> Name {
        let name = self.claim_name(&stem(&[owner, &[column.header()]].concat()), row);
        let rule = self.read_rule(name, vec![equals(&supplied::CONCEPT, &EXIT)], row, report);
        self.add_made_rule(rule, row)
    }
}

fn check_stage_name(name: &Name, row: Record, report: &mut Report) {
    if !matches!(Goal::named(name), Goal::Stage(_)) {
        let cause =
            format!("{} is how a quest ends, so no stage can have that name", Shown(name.as_str()));
        let help =
            "for a last journal entry, name the stage otherwise and write `yes` under `done`";
        report.add(row.place(Column::Stage), Fault::new(Code::BadName, cause).help(help));
    }
}
