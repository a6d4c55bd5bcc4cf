//! Works out when a line is said: for which concepts, under which conditions, and after which
//! lines.

use std::fmt::Display;

use grs_core::database::Target;
use grs_core::database::story::{Dialog, Speaker, Step};
use grs_core::logic::{Demands, Logic, RuleLogic};
use grs_core::pacing::without_tags;
use grs_core::supplied::{CONCEPT, FROM, WHO};
use grs_core::{Name, Value};
use grs_import::{Script, ScriptLine};
use grs_story::names::{NODE, PART};
use rustc_hash::FxHashMap;
use serde::Serialize;

use grs_studio::answers::Answers;

/// The most items in each list of a [`Context`]. More would be no help in a recording booth.
const ITEMS: usize = 3;

#[derive(Clone, Default, Serialize)]
pub struct Context {
    /// The line's purpose in a story or a conversation, such as an option at a dialog node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    pub concepts: Vec<String>,
    /// The conditions of each rule that says the line, apart from its concept and speaker.
    pub when: Vec<String>,
    /// The lines whose follow-up this line answers.
    pub after: Vec<String>,
}

impl Context {
    /// Says in a few words when the line is said, apart from the line before it.
    pub fn situation(&self) -> String {
        let labelled = [("On ", &self.concepts), ("when ", &self.when)];
        let parts = labelled.into_iter().filter(|(_, items)| !items.is_empty());
        let parts = parts.map(|(label, items)| format!("{label}{}", items.join(" or ")));
        Vec::from_iter(self.role.iter().cloned().chain(parts)).join("; ")
    }
}

pub struct Contexts<'a> {
    logic: Logic<'a>,
    answers: Answers<'a>,
    /// The index of each rule, by its name.
    rules: FxHashMap<&'a Name, usize>,
    rules_by_group: FxHashMap<&'a Name, Vec<usize>>,
    /// The spoken lines that have a `then`, by the concept that it sends.
    cues: FxHashMap<&'a Name, Vec<&'a ScriptLine>>,
    /// The text of each group's first line, by the group's name.
    first_lines: FxHashMap<&'a Name, &'a str>,
    rows_before: RowsBefore<'a>,
}

impl<'a> Contexts<'a> {
    pub fn new(script: &'a Script) -> Self {
        let answers = Answers::new(&script.database);
        let mut rules_by_group: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (place, rule) in script.database.rules.iter().enumerate() {
            for group in answers.groups(rule) {
                rules_by_group.entry(&group.name).or_default().push(place);
            }
        }
        let mut cues: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for entry in script.lines.iter().filter(|it| it.is_spoken() && !it.speakers.is_empty()) {
            if let Some(then) = &entry.line.then {
                cues.entry(&then.concept).or_default().push(entry);
            }
        }
        let first_lines =
            script.lines.iter().rev().map(|it| (&it.group, it.line.text.as_str())).collect();
        let rules = script.database.rules.iter().map(|rule| &rule.name).zip(0..).collect();
        Self {
            logic: Logic::new(&script.database),
            rules,
            rules_by_group,
            cues,
            first_lines,
            rows_before: rows_before(&script.database.story.dialogs, &answers),
            answers,
        }
    }

    /// Returns a line's context for one speaker. A `speaker` of `None` selects the rules that
    /// anyone may say.
    pub fn of(&self, entry: &ScriptLine, speaker: Option<&Name>) -> Context {
        if let Some(context) = self.of_conversation(entry) {
            return context;
        }
        let places = self.rules_by_group.get(&entry.group).into_iter().flatten();
        let rules = places.filter_map(|&place| {
            let rule = self.logic.rules[place].as_ref()?;
            let demands = rule.demands.as_ref().ok()?;
            let is_theirs = match (demands.texts(&WHO), speaker) {
                (Some(names), Some(speaker)) => names.contains(speaker),
                (names, speaker) => names.is_none() && speaker.is_none(),
            };
            // A row of dialog has one rule, whoever says its parts.
            (is_theirs || entry.is_of_story()).then_some((rule, demands))
        });
        let mut context = Context::default();
        for (rule, demands) in rules.take(ITEMS) {
            add(&mut context.when, self.conditions(rule, entry.is_of_story()));
            if entry.is_of_story() {
                context.role = Some(self.role(entry, rule, demands));
                // A reply's role has its option already.
                let cues =
                    self.rows_before.get(&rule.definition.name).filter(|_| entry.column != "reply");
                for (who, group) in cues.into_iter().flatten() {
                    let text = self.first_lines.get(group).filter(|it| !it.is_empty());
                    text.into_iter().for_each(|it| add(&mut context.after, quoted(who, it)));
                }
                continue;
            }
            for concept in demands.texts(&CONCEPT).unwrap_or_default().into_iter().take(ITEMS) {
                let cues = self.cues.get(&concept).into_iter().flatten();
                for cue in cues.filter(|cue| leads_to(cue, speaker, demands)).take(ITEMS) {
                    let speakers: Vec<&str> = cue.speaker_names().take(ITEMS).collect();
                    add(&mut context.after, quoted(speakers.join("/"), &cue.line.text));
                }
                add(&mut context.concepts, concept.to_string());
            }
        }
        context
    }

    /// Whether any rule that says the line could match if a fact had this value.
    pub(crate) fn allows(&self, entry: &ScriptLine, fact: &Name, value: &Value) -> bool {
        let mut places = self.rules_by_group.get(&entry.group).into_iter().flatten();
        places.any(|&place| {
            let Some(rule) = &self.logic.rules[place] else { return false };
            // The rule of a conversation that draws from the group says nothing of the line's part.
            self.answers.conversation(&rule.definition.name).is_some()
                || rule.demands.as_ref().is_ok_and(|it| allows(it, fact, value))
        })
    }

    /// Returns the context of a line that belongs to a conversation, whoever says it.
    fn of_conversation(&self, entry: &ScriptLine) -> Option<Context> {
        let (place, conversation) =
            (entry.place_in_conversation?, self.answers.conversation(&entry.group)?);
        let index = conversation
            .rows
            .iter()
            .position(|row| row.line == place || row.resume == Some(place))?;
        let (row, rule) = (
            &conversation.rows[index],
            self.rules.get(&entry.group).and_then(|&it| self.logic.rules[it].as_ref())?,
        );
        let mut context = Context::default();
        let concepts = rule.demands.as_ref().ok().and_then(|it| it.texts(&CONCEPT));
        concepts
            .into_iter()
            .flatten()
            .for_each(|concept| add(&mut context.concepts, concept.to_string()));
        let own = row.rule.as_ref().and_then(|it| self.logic.rules[*self.rules.get(it)?].as_ref());
        let conditions =
            Vec::from_iter([rule].into_iter().chain(own).map(|it| self.conditions(it, false)));
        add(&mut context.when, conditions.join(" ").trim().to_owned());
        if row.line != place {
            context.role = Some(format!("To pick {} up again after an interruption", entry.group));
            return Some(context);
        }
        context.role =
            Some(format!("Line {} of {} in {}", index + 1, conversation.rows.len(), entry.group));
        // A row that may be skipped leaves the one before it as a cue too.
        let speeches = self.answers.speeches(rule.definition);
        for (before, (_, line)) in conversation
            .rows
            .iter()
            .zip(speeches)
            .take(index)
            .rev()
            .filter(|it| it.1.1.kind.is_text())
        {
            add(&mut context.after, quoted(&before.speaker, &line.text));
            let has_criteria = before
                .rule
                .as_ref()
                .and_then(|it| self.answers.rule(it))
                .is_some_and(|it| it.terms.len() > 1);
            if !before.is_optional && !has_criteria {
                break;
            }
        }
        Some(context)
    }

    fn role(&self, entry: &ScriptLine, rule: &RuleLogic, demands: &Demands) -> String {
        let option = || self.first_lines.get(rule.definition.groups.first()?);
        match (demands.texts(&NODE).into_iter().flatten().next(), entry.purpose()) {
            (None, purpose) => purpose.unwrap_or_default(),
            (Some(node), Some(purpose)) => format!("{purpose} at {node}"),
            (Some(node), None) if entry.column == "reply" => {
                format!("At {node}, in reply to \"{}\"", without_tags(option().unwrap_or(&"")))
            }
            (Some(node), None) if entry.column == "option" => {
                format!("What the player says to {} at {node}", entry.owner)
            }
            (Some(node), None) => format!("At {node}"),
        }
    }

    fn conditions(&self, rule: &RuleLogic, is_of_story: bool) -> String {
        let is_evident = |fact: &Name| {
            *fact == *CONCEPT
                || *fact == *WHO
                || (is_of_story && (*fact == *NODE || *fact == *PART))
        };
        let terms = rule.terms.iter().filter(|&&(id, _)| {
            let term = &self.logic.terms[id];
            term.required && !term.by_fact.iter().all(|(fact, _)| is_evident(fact))
        });
        terms.map(|(_, term)| term.to_string()).collect::<Vec<_>>().join(" ")
    }
}

/// For each rule of a talk, this has the speaker and the group of each line that may come before.
type RowsBefore<'a> = FxHashMap<&'a Name, Vec<(&'a str, &'a Name)>>;

fn rows_before<'a>(dialogs: &'a [Dialog], answers: &Answers<'a>) -> RowsBefore<'a> {
    const PLAYER: &str = "The player";
    let mut before = RowsBefore::default();
    let nodes = || dialogs.iter().flat_map(|it| it.nodes.iter().map(move |node| (&it.npc, node)));
    let by_name = FxHashMap::from_iter(nodes().map(|(npc, node)| ((npc, &node.name), node)));
    for (npc, node) in nodes() {
        let last_words = |step: &'a Step, is_option: bool| {
            let groups = &answers.rule(&step.rule)?.groups;
            let name = step.speaker.as_ref().map_or(Some(npc), Speaker::name);
            let name = name.filter(|_| !is_option || groups.len() > 1);
            Some((name.map_or(PLAYER, Name::as_str), groups.last()?))
        };
        for (above, row) in node.speeches().zip(node.speeches().skip(1)) {
            let cue = last_words(above, false).filter(|_| row.speaker.is_some());
            before.entry(&row.rule).or_default().extend(cue);
        }
        let ends = node.lines.iter().map(|it| it.following.last().unwrap_or(it));
        let ends = ends.chain(node.leading.last().filter(|_| node.lines.is_empty()));
        let ends = Vec::from_iter(ends.filter_map(|it| last_words(it, false)).take(ITEMS));
        for option in &node.options {
            before.entry(&option.rule).or_default().extend(&ends);
        }
        let steps =
            node.speeches().map(|it| (it, false)).chain(node.options.iter().map(|it| (it, true)));
        for (step, is_option) in steps {
            let next = step
                .addresses()
                .next()
                .and_then(|it| by_name.get(&(it.npc.as_ref().unwrap_or(npc), &it.node)));
            for first in next.into_iter().flat_map(|it| it.leading.get(..1).unwrap_or(&it.lines)) {
                before.entry(&first.rule).or_default().extend(last_words(step, is_option));
            }
        }
    }
    before
}

fn quoted(speaker: impl Display, text: &str) -> String {
    format!("{speaker}: \"{}\"", without_tags(text))
}

fn allows(demands: &Demands, fact: &Name, value: &Value) -> bool {
    demands.get(fact).is_none_or(|it| it.contains(Some(value)))
}

fn add(items: &mut Vec<String>, item: String) {
    if !item.is_empty() && items.len() < ITEMS && !items.contains(&item) {
        items.push(item);
    }
}

fn leads_to(cue: &ScriptLine, speaker: Option<&Name>, demands: &Demands) -> bool {
    let Some(then) = &cue.line.then else { return false };
    let could_send = |sender: &Option<Name>| {
        let is_asked = match (&then.target, sender.as_ref().zip(speaker)) {
            (Target::Actor(name), _) => speaker.is_none_or(|speaker| speaker == name),
            (Target::Speaker, Some((sender, speaker))) => sender == speaker,
            (Target::Any | Target::All, Some((sender, speaker))) => sender != speaker,
            _ => true,
        };
        is_asked
            && sender.as_ref().is_none_or(|name| allows(demands, &FROM, &Value::Text(name.clone())))
    };
    cue.speakers.iter().any(could_send)
        && then.facts.iter().all(|(fact, value)| allows(demands, fact, value))
}
