//! Puts the questions in order, and gives each a fair share of the work.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use grs_core::Name;
use grs_core::database::{Database, Source, Titles};
use grs_import::{Code, Sources};
use grs_studio::playthrough::Step;

use crate::model::{Model, NodeId, RowId};
use crate::replay::Replayer;
use crate::rewards::Rewards;
use crate::world::{MomentId, World};
use crate::{Finding, Limit, Progress, Report, Settings};

/// The most states for each question in the first round. Those that are still open then get more in
/// each round, so that one hard question cannot use up the time of the easy ones.
const FIRST_ALLOWANCE: usize = 2000;
const GROWTH: usize = 8;

pub(crate) struct Explorer<'a> {
    pub model: &'a Model,
    pub world: World<'a>,
    pub replayer: Replayer,
    pub database: &'a Database,
    pub sources: &'a Sources,
    pub titles: Titles,
    pub report: Report,
    /// The moment that the last search for a row came to. The next row is likely to be near it.
    pub latest: MomentId,
    pub rewards: Rewards,
}

#[derive(Clone)]
pub(crate) enum Question {
    /// Can the quest with this index always end?
    Quest(usize),
    /// Can the talk that opens at this node always end?
    Talk(NodeId),
    Row(RowId),
    Stage(usize, Name),
    /// Can any reward be had for ever?
    Rewards,
}

pub(crate) enum Answer {
    Settled,
    /// More states might settle the question.
    TooLarge,
    /// No number of states would settle the question, for this reason.
    Unknowable(&'static str),
}

pub(crate) const TOO_MANY_VALUES: &str =
    "it depends on more values of the game's facts, or of chance, than can be tried";
pub(crate) const NO_STEPS: &str =
    "something seems wrong, but no steps were found that show it in a whole game";

/// Explores a folder's database. The error says why no game can start with these settings.
pub fn explore(
    database: &Arc<Database>,
    sources: &Sources,
    settings: &Settings,
    progress: &Progress,
) -> Result<Report, String> {
    [&progress.done, &progress.total, &progress.states].iter().for_each(|it| it.store(0, Relaxed));
    let model = &Model::new(database, sources, settings);
    let mut explorer = Explorer {
        model,
        world: World::new(model, database, settings.limits, progress)?,
        replayer: Replayer::new(database)?,
        database,
        sources,
        titles: Titles::of([&**database]),
        report: Report::default(),
        latest: World::START,
        rewards: Rewards::default(),
    };
    let mut open = explorer.questions();
    progress.total.store(open.len(), Relaxed);
    let mut allowance = FIRST_ALLOWANCE;
    while !open.is_empty() && explorer.report.stopped.is_none() {
        open.retain(|question| {
            let is_open = explorer.ask(question, allowance);
            progress.done.fetch_add(usize::from(!is_open), Relaxed);
            is_open
        });
        allowance = allowance.saturating_mul(GROWTH);
    }
    let open = open.iter().filter(|it| !explorer.is_reached(it));
    let undecided = Vec::from_iter(open.map(|it| explorer.describe(it)));
    explorer.report.undecided.extend(undecided);
    Ok(Report { states: progress.states.load(Relaxed), ..explorer.finish() })
}

impl Explorer<'_> {
    fn dialog_rows(&self) -> Vec<RowId> {
        let rows = self.model.nodes.iter().flat_map(|node| node.rows());
        let mut rows = Vec::from_iter(rows.filter(|&it| self.model.rows[it].rule.is_some()));
        rows.sort_by_key(|&it| {
            self.model.rows[it].source.as_ref().map(|it| (it.sheet.clone(), it.row))
        });
        rows
    }

    /// The quests come first, since their searches reach most rows on the way.
    fn questions(&self) -> Vec<Question> {
        let quests = (0..self.model.quests.len()).map(Question::Quest);
        let talks = self.talks_that_may_trap().into_iter().map(Question::Talk);
        let stages = self.database.story.quests.iter().enumerate().flat_map(|(index, quest)| {
            quest.stages.iter().map(move |stage| Question::Stage(index, stage.name.clone()))
        });
        let rows = self.dialog_rows().into_iter().map(Question::Row);
        quests.chain(talks).chain(rows).chain(stages).chain([Question::Rewards]).collect()
    }

    /// Works on a question, and returns whether it is still open.
    fn ask(&mut self, question: &Question, allowance: usize) -> bool {
        if self.world.make_room() {
            self.latest = World::START;
        }
        let answer = match question {
            _ if self.is_reached(question) => Ok(Answer::Settled),
            _ if self.report.stopped.is_some_and(|it| it != Limit::Memory) => return true,
            &Question::Quest(quest) => self.check_quest(quest, &[], allowance),
            &Question::Talk(node) => self.check_talk(node, allowance),
            Question::Row(_) | Question::Stage(..) => self.check_reach(question, allowance),
            Question::Rewards => self.check_rewards(allowance),
        };
        match answer {
            Ok(Answer::Settled) => return false,
            Ok(Answer::Unknowable(why)) => {
                self.report.undecided.push(format!("{}: {why}", self.describe(question)));
                return false;
            }
            Ok(Answer::TooLarge) => {}
            Err(limit) => self.report.stopped = Some(limit),
        }
        true
    }

    pub fn is_reached(&self, question: &Question) -> bool {
        match question {
            &Question::Row(row) => self.world.rows_reached[row],
            Question::Stage(quest, stage) => self
                .world
                .stages_reached
                .contains(&(self.model.quests[*quest].name.clone(), stage.clone())),
            _ => false,
        }
    }

    pub fn title(&self, row: RowId) -> String {
        self.model.rows[row]
            .rule
            .as_ref()
            .map(|it| self.titles.get(it).to_string())
            .unwrap_or_default()
    }

    fn describe(&self, question: &Question) -> String {
        let quest = |index: &usize| &self.model.quests[*index].name;
        match question {
            Question::Quest(index) => {
                format!("whether the quest `{}` can always end", quest(index))
            }
            Question::Talk(node) => {
                format!("whether a talk with {} can always end", self.model.nodes[*node].npc)
            }
            Question::Row(row) => format!("whether any play reaches {}", self.title(*row)),
            Question::Stage(index, stage) => {
                format!("whether any play reaches the stage `{stage}` of `{}`", quest(index))
            }
            Question::Rewards => "whether a reward can be had for ever".to_owned(),
        }
    }

    /// Starts a finding at the first of these columns that the row's sheet has.
    pub fn finding(
        &self,
        code: Code,
        source: &Source,
        columns: &[&str],
        steps: Vec<Step>,
    ) -> Finding {
        Finding {
            code,
            location: self.sources.location(source),
            column: self.sources.column(source, columns),
            message: String::new(),
            help: String::new(),
            cause: None,
            steps,
            loop_start: None,
            source: source.clone(),
        }
    }

    /// Adds a finding, or keeps the one with fewer steps if its cell and its cause already have one.
    pub fn add(&mut self, finding: Finding) {
        let is_same = |it: &&mut Finding| match (&it.cause, &finding.cause) {
            (Some(_), Some(_)) => it.cause == finding.cause && it.message == finding.message,
            _ => {
                it.code == finding.code && it.source == finding.source && it.cause == finding.cause
            }
        };
        match self.report.findings.iter_mut().find(is_same) {
            Some(known) if finding.steps.len() < known.steps.len() => *known = finding,
            Some(_) => {}
            None => self.report.findings.push(finding),
        }
    }

    fn finish(mut self) -> Report {
        let (rows, sources) = (self.dialog_rows(), self.sources);
        let report = &mut self.report;
        let allows = |it: &mut Finding| {
            let cause = it.cause.as_ref().map(|it| Source {
                sheet: grs_import::sheet_title(&it.file, &it.tab).into(),
                row: it.row,
            });
            let is_known =
                it.code == Code::NeverReached && sources.allows(&it.source, Code::Unreachable);
            is_known || cause.iter().chain([&it.source]).any(|row| sources.allows(row, it.code))
        };
        report.allowed = report.findings.extract_if(.., allows).count();
        let rank = |code| {
            [Code::Softlock, Code::EndlessReward].iter().position(|it| *it == code).unwrap_or(2)
        };
        report.findings.sort_by_key(|it| (rank(it.code), it.source.sheet.clone(), it.source.row));
        (report.quests, report.rows) = (self.model.quests.len(), rows.len());
        report.rows_reached = rows.iter().filter(|&&it| self.world.rows_reached[it]).count();
        report.complete = report.undecided.is_empty();
        report.stopped = report.stopped.filter(|_| !report.complete);
        self.report
    }
}
