//! Turns a row of dialog into a line, an option, or a line and then an option.

use grs_core::database::story::{Node, Speaker, Step, Way};
use grs_core::database::{Condition, Line, Pattern, ResponseKind, Rule, Term, Test, Tier};
use grs_core::{Name, stable_hash, supplied};
use grs_story::names;

use super::columns::{
    self, CALL, ENDS, LOCKED, LOCKED_ID, OPTION, OPTION_AUDIO, REPLY, REPLY_ID, SAY, SAY_ID,
    SPEAKER, TIMEOUT,
};
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::layers::story::cell_rules::{add_only_line, label};
use crate::layers::story::parts::NEXT;
use crate::schema::{COOLDOWN, Column, EFFECTS, FLAGS, NAME};
use crate::sheets::flags::{Flags, Owner};
use crate::sheets::made_rules::{add_made_rule, claim_name, stem};
use crate::sheets::responses::{AUDIO, DELAY, ID, RESPONSE, THEN, read_line};
use crate::sheets::rules::{APPLY_ACTOR, APPLY_WORLD, CRITERIA, equals, read_rule, read_rule_of};
use crate::syntax::Parser;
use crate::table::{Record, Roles};

/// Gives the roles of a text whose row's other cells are its option's.
macro_rules! beside_option {
    ($text:expr, $id:expr, $($hidden:expr),*) => {
        &[
            (RESPONSE, Some($text)),
            (NAME, Some($text)),
            $(($hidden, None),)*
            (CRITERIA, None), (EFFECTS, None), (FLAGS, None), (COOLDOWN, None), (APPLY_ACTOR, None),
            (APPLY_WORLD, None), (ID, Some($id)), (THEN, None), (NEXT, None), (ENDS, None), (CALL, None),
        ]
    };
}

const AS_LINE: Roles = &[(RESPONSE, Some(SAY)), (NAME, Some(SAY))];
const AS_LINE_BEFORE_OPTION: Roles = beside_option!(SAY, SAY_ID, AUDIO, DELAY);
const AS_ONLY_SPEECH_OF_OPTION: Roles = beside_option!(SAY, SAY_ID,);
const AS_LOCKED: Roles = beside_option!(LOCKED, LOCKED_ID, AUDIO, DELAY);
const AS_OPTION_BEFORE_REPLY: Roles = &[
    (RESPONSE, Some(OPTION)),
    (NAME, Some(OPTION)),
    (AUDIO, Some(OPTION_AUDIO)),
    (DELAY, None),
    (THEN, None),
];
const AS_OPTION: Roles =
    &[(RESPONSE, Some(OPTION)), (NAME, Some(OPTION)), (AUDIO, Some(OPTION_AUDIO)), (DELAY, None)];
const AS_SPOKEN_OPTION: Roles = &[(RESPONSE, Some(OPTION)), (NAME, Some(OPTION))];
const AS_REPLY: Roles = &[(RESPONSE, Some(REPLY)), (ID, Some(REPLY_ID))];

/// One row, with what is needed to add it to its node.
pub(super) struct Row<'a, 'r> {
    pub draft: &'r mut Draft<'a>,
    pub report: &'r mut Report,
    pub npc: &'r Name,
    pub node: &'r mut Node,
    pub cells: Record<'a>,
}

impl<'a> Row<'a, '_> {
    pub fn add(&mut self) {
        self.check_cells();
        let npc = self.npc;
        let speaker = self.cells.parse(SPEAKER, self.report, |_, it| columns::speaker(npc, it));
        if !self.has(OPTION) {
            return self.add_line(self.cells.with_roles(AS_LINE), speaker, None);
        }
        // `audio` and `delay` belong to the last thing that the row says.
        let is_spoken = self.cells.text(FLAGS).is_some_and(Flags::has_spoken);
        let has_last_word = !self.has(REPLY) && !self.has(OPTION_AUDIO);
        let has_reply = self.has(REPLY)
            || (self.has(AUDIO) && !(has_last_word && (is_spoken || self.has(SAY))));
        if self.has(SAY) && !self.repeats_line_above(speaker.as_ref()) {
            let is_only_speech = has_last_word && !is_spoken;
            let roles =
                if is_only_speech { AS_ONLY_SPEECH_OF_OPTION } else { AS_LINE_BEFORE_OPTION };
            self.add_line(self.cells.with_roles(roles), speaker.clone(), self.id_of(SAY));
        }
        let roles = match has_reply {
            true => AS_OPTION_BEFORE_REPLY,
            false if is_spoken && has_last_word => AS_SPOKEN_OPTION,
            false => AS_OPTION,
        };
        self.add_option(self.cells.with_roles(roles), has_reply, speaker.filter(|_| has_reply));
    }

    fn has(&self, column: &'static Column) -> bool {
        self.cells.text(column).is_some()
    }

    /// Returns the id of one of an option's other texts.
    fn id_of(&self, column: &Column) -> Option<Name> {
        self.cells.text(ID).map(|id| Name::new(&format!("{id}.{}", column.header)))
    }

    /// Whether the `say` cell is only filled down beside the options that follow one line.
    fn repeats_line_above(&self, speaker: Option<&Speaker>) -> bool {
        self.node.last_line().is_some_and(|above| {
            let row = self.draft.row_of_made_rule(&above.rule);
            row.is_some_and(|it| it.text(SAY) == self.cells.text(SAY))
                && (speaker.is_none() || above.speaker.as_ref() == speaker)
        })
    }

    /// The name has a hash of the row's text and not its number, so that a save outlasts a new row.
    fn claim_name(&mut self, row: Record<'a>) -> Name {
        let text = [RESPONSE, EFFECTS, NEXT, CALL].into_iter().find_map(|it| row.text(it));
        let hash = format!("{:06x}", stable_hash(text.unwrap_or_default()) >> 40);
        claim_name(self.draft, &stem(&[self.npc.as_str(), self.node.name.as_str(), &hash]), row)
    }

    fn implied(&self, concept: &Name, speaker: Option<&Speaker>) -> Vec<Term> {
        let anyone =
            || Condition::new(supplied::WHO.clone(), Pattern { sides: vec![vec![Test::Exists]] });
        let who = match speaker {
            Some(Speaker::Listener) => Term::InPlace(anyone().into()),
            Some(Speaker::Named(name)) => equals(&supplied::WHO, name),
            None => equals(&supplied::WHO, self.npc),
        };
        vec![equals(&supplied::CONCEPT, concept), who, equals(&names::NODE, &self.node.name)]
    }

    /// `norepeat` moves to the line, which is known by its `id` and so outlasts a rewording.
    fn add_own_line(&mut self, rule: &mut Rule, line: Line, row: Record<'a>) {
        let (line, name) =
            (Line { once: std::mem::take(&mut rule.once), ..line }, rule.name.clone());
        add_only_line(self.draft, rule, name, line, row, self.report);
    }

    fn add_line(&mut self, row: Record<'a>, speaker: Option<Speaker>, id: Option<Name>) {
        let concept = if speaker.is_some() { &names::SPEECH } else { &names::SAY };
        let (name, implied) = (self.claim_name(row), self.implied(concept, speaker.as_ref()));
        let mut rule = read_rule(self.draft, name, implied, row, self.report);
        if speaker.is_some() {
            self.warn_of_tier(&rule, "a line with a `speaker`, which competes with no other");
        }
        let is_speech = row.text(RESPONSE).or(row.text(AUDIO)).is_some();
        if is_speech || row.text(THEN).is_some() {
            let line = read_line(row, Flags::default(), self.report);
            let kind = if is_speech { line.kind.clone() } else { ResponseKind::Label };
            self.add_own_line(&mut rule, Line { kind, id: line.id.clone().or(id), ..line }, row);
        }
        let step = Step { speaker, ..self.step(rule, row) };
        self.node.add_line(step);
    }

    fn add_option(&mut self, row: Record<'a>, has_reply: bool, speaker: Option<Speaker>) {
        let (name, implied) = (self.claim_name(row), self.implied(&names::OPTION, None));
        let (mut rule, flags) =
            read_rule_of(Owner::Option, self.draft, (name.clone(), implied), row, self.report);
        self.warn_of_tier(&rule, "an option, since every one that matches is offered");
        let line = match flags.spoken {
            true => read_line(row, Flags::default(), self.report),
            false => label(row, self.report),
        };
        self.add_own_line(&mut rule, line, row);
        if has_reply {
            let row = self.cells.with_roles(AS_REPLY);
            let line = read_line(row, Flags::default(), self.report);
            let line = Line { id: line.id.or_else(|| self.id_of(REPLY)), ..line };
            let group = claim_name(self.draft, &stem(&[name.as_str(), REPLY.header]), row);
            add_only_line(self.draft, &mut rule, group, line, row, self.report);
        }
        let step = Step {
            speaker,
            is_spoken: flags.spoken,
            timeout: row.parse(TIMEOUT, self.report, columns::timeout),
            ..self.step(rule, row)
        };
        let locked = self.has(LOCKED).then(|| self.add_locked_text(&name));
        self.node.options.push(Step { locked, ..step });
    }

    fn add_locked_text(&mut self, option: &Name) -> Name {
        let row = self.cells.with_roles(AS_LOCKED);
        let name = claim_name(self.draft, &stem(&[option.as_str(), LOCKED.header]), row);
        let implied = self.implied(&names::LOCKED, None);
        let mut rule = read_rule(self.draft, name, implied, row, self.report);
        let line = label(row, self.report);
        let line = Line { id: line.id.or_else(|| self.id_of(LOCKED)), ..line };
        self.add_own_line(&mut rule, line, row);
        add_made_rule(self.draft, rule, row)
    }

    fn step(&mut self, rule: Rule, row: Record<'a>) -> Step {
        let ends = row.parse(ENDS, self.report, Parser::yes_or_no).unwrap_or_default();
        let next = row.parse(NEXT, self.report, columns::address);
        if ends && next.is_some() {
            self.refuse(
                ENDS,
                "this row both ends the talk and leads to a node",
                "clear `next` or `ends`",
            );
        }
        let way = next.map_or(if ends { Way::Ends } else { Way::Stays }, Way::Next);
        let call = row.parse(CALL, self.report, columns::address);
        Step { call, ..Step::new(add_made_rule(self.draft, rule, row), way) }
    }

    fn warn_of_tier(&mut self, rule: &Rule, on: &str) {
        if rule.tier != Tier::Plain {
            let fault =
                Fault::new(Code::IgnoredFlag, format!("`first` and `last` do nothing on {on}"));
            self.report
                .add(self.cells.place(FLAGS), fault.help("they come in the order of their rows"));
        }
    }

    fn refuse(&mut self, column: &'static Column, cause: &str, help: &str) {
        self.report
            .add(self.cells.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
    }

    fn check_cells(&mut self) {
        if !self.has(OPTION) {
            if self.has(REPLY) {
                let help = "a line that answers no option goes under `say`";
                self.refuse(REPLY, "this reply is on a row with no option", help);
            }
            if let Some(column) = self.cells.first_filled(&[LOCKED, TIMEOUT, OPTION_AUDIO]) {
                let cause = format!("`{}` is for an option, and this row has none", column.header);
                self.refuse(column, &cause, "move it to the option's row");
            }
            return;
        }
        let is_spoken = self.cells.text(FLAGS).is_some_and(Flags::has_spoken);
        if self.has(OPTION_AUDIO) && !is_spoken {
            self.refuse(OPTION_AUDIO, "nobody says this option aloud", "give it the flag `spoken`");
        }
        if self.has(SPEAKER)
            && !is_spoken
            && self.cells.first_filled(&[SAY, REPLY, AUDIO]).is_none()
        {
            let fault = Fault::new(Code::SuspectCell, "this speaker has no `say` and no `reply`");
            let help = "for the listener to say the option aloud, write `spoken` under `flags`";
            self.report.add(self.cells.place(SPEAKER), fault.help(help));
        }
    }
}
