//! Builds the page that shows all that the sheets say about one rule.

use grs_core::database::conversation::Interrupt;
use grs_core::database::story::is_of_talks;
use grs_core::database::{
    Condition, Criterion, Delay, Effect, FollowUp, Group, Line, Listed, Operand, Order, Rule,
    Source, Term, Tier, Write,
};
use grs_core::{Name, Score, Value, supplied};
use grs_mind::names::ASK_VERB;
use serde::Serialize;

use super::joined;
use crate::library::{Entry, FolderDatabase, Library};
use crate::view::{Link, Paragraph, Span, Tone};
use crate::wording::{self, counted, seconds};

const LINES_SHOWN: usize = 200;

#[derive(Debug, Serialize)]
pub struct Page {
    pub title: Paragraph,
    /// The sections on when the rule can fire.
    pub asks: Vec<Paragraph>,
    /// The sections on what the rule says, remembers and does.
    pub does: Vec<Paragraph>,
    /// Whether the Playground can try the rule.
    pub can_be_tried: bool,
    /// For a row of a talk or of a quest, this is the key of its graph.
    pub graph: Option<String>,
    /// A link to the rule's row, if that is known.
    pub row: Option<Link>,
}

pub fn page(library: &Library, place: usize) -> Page {
    let entry = &library.entries[place];
    let db = &library.databases[entry.db];
    let source = entry.rule.as_ref().map(|rule| rule.source.clone());
    let source = source.or_else(|| db.sources.of_line(&entry.name, 0));
    let place = source.iter().flat_map(|source| place_spans(db, source));
    let title = Paragraph::of([Tone::Strong.of(&entry.title)].into_iter().chain(place));
    let rule = entry.rule.as_deref();
    let memories = rule.into_iter().flat_map(memories);
    let effects = rule.iter().flat_map(|rule| rule.effects.iter()).map(|it| effect(it).into());
    let when = rule.map(|rule| conditions(library, entry, rule)).unwrap_or_default();
    Page {
        title,
        asks: sections([("When", when), ("Timing", timing(library, entry))]),
        does: sections([
            ("Says", responses(library, entry)),
            ("Remembers", memories.collect()),
            ("Effects", effects.collect()),
        ]),
        can_be_tried: rule.is_some()
            && (!entry.is_of_story() || entry.concepts.iter().any(is_of_talks)),
        graph: entry
            .is_of_story()
            .then(|| crate::graph::key_for_rule(library, &entry.name))
            .flatten(),
        row: source.map(|it| db.link(&it)),
    }
}

/// Puts each section under its heading, and leaves out the empty sections.
fn sections<const N: usize>(sections: [(&str, Vec<Paragraph>); N]) -> Vec<Paragraph> {
    let section = |(title, body): (&str, Vec<Paragraph>)| {
        let heading = Paragraph::from(Tone::Strong.of(title)).apart();
        [heading].into_iter().chain(body.into_iter().map(Paragraph::indented))
    };
    sections.into_iter().filter(|(_, body)| !body.is_empty()).flat_map(section).collect()
}

pub(super) fn place_spans(db: &FolderDatabase, source: &Source) -> [Span; 2] {
    let place = Tone::Faint.of(format!("{} row {}", source.sheet, source.row));
    [Tone::Plain.of("   "), place.to(db.link(source))]
}

fn condition_spans(condition: &Condition) -> Vec<Span> {
    let (fact, test) =
        (condition.facts().next().unwrap_or(&condition.fact).clone(), condition.to_string());
    let link = match condition.texts().next().cloned() {
        Some(name) if fact == *supplied::CONCEPT => Link::Concept { name },
        Some(name) if fact == *supplied::WHO => Link::Speaker { name },
        _ => Link::Fact { name: fact },
    };
    vec![Tone::Code.of(test).to(link)]
}

pub(super) fn criterion_spans(criterion: &Criterion) -> Vec<Span> {
    let mut spans = condition_spans(&criterion.condition);
    let weight = Some(criterion.weight).filter(|&weight| weight != Score::ONE);
    spans.extend(weight.map(|weight| Tone::Faint.of(format!(", weight {weight}"))));
    spans.extend(criterion.optional.then(|| Tone::Faint.of(", optional")));
    spans
}

fn conditions(library: &Library, entry: &Entry, rule: &Rule) -> Vec<Paragraph> {
    let term = |term: &Term| {
        let references = match term {
            Term::InPlace(condition) => return Paragraph::of(condition_spans(condition)),
            Term::Named(references) => references,
        };
        let mut spans = Vec::new();
        for reference in references.iter() {
            let name = reference.criterion.clone();
            spans.extend((!spans.is_empty()).then(|| Tone::Plain.of("  or  ")));
            spans.extend(reference.negated.then(|| Tone::Plain.of("not ")));
            spans
                .extend([Tone::Plain.of(&name).to(Link::Criterion { name }), Tone::Plain.of("  ")]);
            spans.extend(
                library
                    .criterion(entry.db, &reference.criterion)
                    .into_iter()
                    .flat_map(criterion_spans)
                    .map(|span| span.to(None)),
            );
        }
        Paragraph::of(spans)
    };
    let terms = rule.terms.get(entry.implied_terms()..).unwrap_or_default();
    let mut paragraphs: Vec<Paragraph> = terms.iter().map(term).collect();
    let remarks = [
        (terms.is_empty(), Tone::Plain, "Always."),
        (entry.demands.is_none(), Tone::Bad, "These conditions can never all be true at once."),
        (
            rule.tier == Tier::First,
            Tone::Faint,
            "This rule goes before other rules, whatever their scores.",
        ),
        (
            rule.tier == Tier::Last,
            Tone::Faint,
            "This rule goes after other rules, whatever their scores.",
        ),
    ];
    paragraphs.extend(remarks.iter().filter(|it| it.0).map(|(_, tone, text)| tone.of(text).into()));
    paragraphs
}

fn responses(library: &Library, entry: &Entry) -> Vec<Paragraph> {
    let (mut paragraphs, mut count) = (Vec::new(), 0);
    for group_entry in entry.groups.iter().map(|&place| &library.groups[place]) {
        let (group, db) = (&group_entry.group, &library.databases[group_entry.db]);
        let room = LINES_SHOWN.saturating_sub(count);
        count += group.lines.len();
        let heading = group_heading(group, entry).filter(|_| room > 0 && !entry.is_of_story());
        paragraphs.extend(heading.map(|text| Tone::Faint.of(text).into()));
        let conversation = entry.conversation.as_ref().filter(|it| it.name == group.name);
        for (index, line) in group.lines.iter().enumerate().take(room) {
            let speech = conversation.and_then(|it| it.rows.iter().find(|row| row.line == index));
            let opening = match speech {
                Some(speech) => Tone::Strong.of(format!("{}   ", speech.speaker)),
                None if conversation.is_some() => Tone::Faint.of("on resuming   "),
                None => Tone::Faint.of("•  "),
            };
            let row = db.sources.of_line(&group.name, index).map(|it| db.link(&it));
            let text =
                Tone::Plain.of(wording::response(line.kind.as_str(), &line.text).text).to(row);
            let of_speech = speech.into_iter().flat_map(|it| {
                [
                    it.is_optional.then(|| "optional".to_owned()),
                    it.gap.map(|gap| format!("gap {gap} s")),
                ]
            });
            let traits = Some(Vec::from_iter(of_speech.flatten().chain(traits(line))))
                .filter(|it| !it.is_empty());
            let traits = traits.map(|it| Tone::Faint.of(format!("   {}", it.join(", "))));
            paragraphs.push(Paragraph::of([opening, text].into_iter().chain(traits)));
            for rule in entry
                .row_rules
                .iter()
                .filter(|rule| speech.is_some_and(|it| it.rule.as_ref() == Some(&rule.name)))
            {
                let criteria =
                    Some(rule.terms.get(1..).unwrap_or_default()).filter(|it| !it.is_empty());
                let criteria = criteria.map(|it| {
                    Paragraph::of([Tone::Faint.of("only if  "), Tone::Code.of(Listed(it, " "))])
                });
                paragraphs
                    .extend(criteria.into_iter().chain(memories(rule)).map(Paragraph::indented));
            }
            paragraphs.extend(line.then.iter().map(|then| follow_up(then).indented()));
            paragraphs.extend(line.effects.iter().map(|it| Paragraph::from(effect(it)).indented()));
        }
    }
    let more = count.checked_sub(LINES_SHOWN).filter(|&more| more > 0);
    paragraphs.extend(
        more.map(|it| Tone::Faint.of(format!("… and {}", counted(it, "more line"))).into()),
    );
    if entry.groups.is_empty() {
        paragraphs.push(Tone::Faint.of("Nothing. This rule fires silently.").into());
    }
    paragraphs
}

/// Returns a group's heading, or `None` if the group is just the rule's own lines with no flags.
fn group_heading(group: &Group, entry: &Entry) -> Option<String> {
    let ways = [
        (group.order == Order::Sequential, "in order"),
        (group.order == Order::Independent, "may repeat"),
        (group.one_round, "one round only"),
        (group.per_actor, "for each actor"),
    ];
    let ways: String = ways.iter().filter(|it| it.0).map(|(_, way)| format!(", {way}")).collect();
    let is_own = entry.groups.len() == 1 && group.name == entry.name;
    (!is_own || !ways.is_empty()).then(|| format!("From {}{ways}:", group.name))
}

fn traits(line: &Line) -> Vec<String> {
    let traits = [
        (line.tier == Tier::First).then(|| "first".to_owned()),
        (line.tier == Tier::Last).then(|| "last".to_owned()),
        line.once.then(|| "only once".to_owned()),
        (line.odds < 100.0).then(|| format!("odds {}%", line.odds)),
        (line.weight != 1.0).then(|| format!("weight {}", line.weight)),
        line.delay.map(|delay| match delay {
            Delay::For(time) => format!("lasts {}", seconds(time)),
            Delay::Manual => "ended by the game".to_owned(),
        }),
        (!line.resay_delay.is_zero()).then(|| format!("rests {}", seconds(line.resay_delay))),
        line.id.as_ref().map(|id| format!("id {id}")),
        (!line.audio.is_empty()).then(|| line.audio.clone()),
    ];
    traits.into_iter().flatten().collect()
}

fn follow_up(then: &FollowUp) -> Paragraph {
    let asked = Tone::Code.of(then).to(Link::Concept { name: then.concept.clone() });
    Paragraph::of([Tone::Faint.of("then  "), asked])
}

/// Shows an effect. An `ask` effect links to its question.
fn effect(effect: &Effect) -> Span {
    let question = match &effect.arguments[..] {
        [Operand::Literal(Value::Text(name))]
            if !effect.is_the_games && effect.verb.folded() == ASK_VERB =>
        {
            Some(name)
        }
        _ => None,
    };
    Tone::Code.of(effect).to(question.map(|name| Link::Rule { name: name.clone() }))
}

fn memories(rule: &Rule) -> impl Iterator<Item = Paragraph> {
    let own = rule.actor_writes.iter().map(|write| remembered(write, "the speaker"));
    own.chain(rule.world_writes.iter().map(|write| remembered(write, "the world")))
}

fn remembered(write: &Write, owner: &str) -> Paragraph {
    let text = Tone::Code.of(write).to(Link::Fact { name: write.fact.clone() });
    Paragraph::of([text, Tone::Faint.of(format!("   on {owner}"))])
}

fn timing(library: &Library, entry: &Entry) -> Vec<Paragraph> {
    let Some(rule) = &entry.rule else { return Vec::new() };
    let each = if rule.per_actor { " for each actor" } else { "" };
    let question =
        library.databases[entry.db].database.mind.questions.iter().find(|it| it.name == rule.name);
    let own = [
        entry.conversation.as_ref().map(|it| match it.interrupt {
            Interrupt::Resume => {
                format!("If it is cut off, it waits up to {} to resume.", seconds(it.patience))
            }
            Interrupt::Restart => {
                format!("If it is cut off, it waits up to {} to restart.", seconds(it.patience))
            }
            Interrupt::Drop => "If it is cut off, it ends.".to_owned(),
        }),
        entry
            .row_rules
            .last()
            .filter(|_| entry.conversation.as_ref().is_some_and(|it| it.resume_rule.is_some()))
            .map(|it| {
                format!(
                    "It goes on only if {}.",
                    Listed(it.terms.get(1..).unwrap_or_default(), " ")
                )
            }),
        rule.once.then(|| format!("This rule fires only once{each}.")),
        (!rule.cooldown.is_zero()).then(|| {
            format!("This rule cools down for {}{each}.", wording::lifetime(rule.cooldown))
        }),
        question.map(|it| {
            format!("This question stays open for {}.", counted(it.turns as usize, "turn"))
        }),
        question
            .filter(|it| !it.expects.is_empty())
            .map(|it| format!("This question expects {}.", Listed(&it.expects, " or "))),
    ];
    let concept = |name: &Name| {
        let databases = library.databases.iter().rev();
        let concept = databases.flat_map(|it| &it.database.concepts).find(|it| it.name == *name)?;
        let (timing, writes) = (concept.timing, Vec::from_iter(concept.writes()));
        let parts = [
            timing.priority.map(|it| format!("priority {it}").replace("priority no", "no")),
            (!timing.cooldown.is_zero()).then(|| format!("cooldown {}", seconds(timing.cooldown))),
            (!timing.wait.is_zero()).then(|| format!("waits up to {}", seconds(timing.wait))),
            concept.channel.as_ref().map(|it| format!("on the channel {it}")),
            (!writes.is_empty()).then(|| format!("always writes {}", Listed(&writes, " "))),
        ];
        let parts = joined(parts.into_iter().flatten().map(|it| Tone::Faint.of(it)), ", ");
        Some(Paragraph::of([Tone::Plain.of(format!("{name}   "))].into_iter().chain(parts)))
    };
    let own = own.into_iter().flatten().map(|text| Tone::Plain.of(text).into());
    own.chain(entry.concepts.iter().take(LINES_SHOWN).filter_map(concept)).collect()
}
