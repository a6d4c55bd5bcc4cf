//! Builds the graph of follow-ups that lead to and from a rule. Its nodes are rules and queries.

use std::collections::VecDeque;

use grs_core::database::{FollowUp, Line, Target};
use grs_core::logic::{Demands, ValueSet};
use grs_core::{Value, supplied};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::library::{Entry, Library};
use crate::view::{Span, Tone};
use crate::wording::{self, counted, seconds, some_of};

/// The most rules that replies add to a graph, since a larger one is unreadable. Choosing a rule at
/// its edge shows what lies beyond.
const MOST_RULES: usize = 30;
const MOST_BRANCHES: usize = 6;
const LINES_SHOWN: usize = 3;
/// The leftmost column of the graph. Rules and queries take alternate columns.
const EARLIEST: i32 = -4;

#[derive(Debug, Default, Serialize)]
pub struct Chain {
    /// The nodes, starting with the rule that the chain is about.
    pub nodes: Vec<Node>,
    /// Each edge's start and end, as indices into `nodes`.
    pub edges: Vec<(usize, usize)>,
}

#[derive(Debug, Serialize)]
pub struct Node {
    pub kind: NodeKind,
    pub title: String,
    /// For a rule, this is its key in Browse.
    pub rule: Option<String>,
    pub body: Vec<Span>,
    /// The node's column, counted from the rule that the chain is about.
    pub column: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    Rule,
    Query,
    /// A query that no rule could answer.
    DeadEnd,
}

struct Builder<'a> {
    library: &'a Library,
    chain: Chain,
    /// The index of each rule's node, by the index of its entry in the library.
    rules: FxHashMap<usize, usize>,
    /// The index of each query's node, by its `then` and the entries that could answer it.
    queries: FxHashMap<(String, Vec<usize>), usize>,
}

pub fn chain(library: &Library, place: usize) -> Chain {
    let mut builder = Builder {
        library,
        chain: Chain::default(),
        rules: FxHashMap::default(),
        queries: FxHashMap::default(),
    };
    builder.rule_node(place, 0);
    let mut open = VecDeque::from([place]);
    while let Some(place) = open.pop_front() {
        open.extend(builder.add_replies(place));
    }
    open.push_back(place);
    while let Some(place) = open.pop_front() {
        open.extend(builder.add_causes(place));
    }
    builder.chain
}

/// Returns an entry's follow-ups without duplicates.
fn follow_ups<'a>(library: &'a Library, entry: &'a Entry) -> impl Iterator<Item = &'a FollowUp> {
    let lines = entry.groups.iter().flat_map(|&group| &library.groups[group].group.lines);
    let mut seen = rustc_hash::FxHashSet::default();
    lines.filter_map(|line| line.then.as_deref()).filter(move |then| seen.insert(then.to_string()))
}

fn could_answer(answerer: &Entry, caller: &Entry, then: &FollowUp) -> bool {
    let is_to_others = matches!(then.target, Target::Any | Target::All);
    let is_lone_speaker = caller.conversation.is_none()
        && caller.speakers.len() == 1
        && caller.speakers == answerer.speakers;
    answerer.admits(&supplied::CONCEPT, &then.concept)
        && !(is_to_others && is_lone_speaker)
        && answerer.demands.as_ref().is_some_and(|it| known(caller, then).fits(it))
}

fn known(caller: &Entry, then: &FollowUp) -> Demands {
    let named = caller.speakers.iter().map(|name| ValueSet::only(&Value::Text(name.clone())));
    let speakers = match named.collect::<Vec<_>>() {
        none if none.is_empty() => ValueSet::texts(),
        some => ValueSet::union_of(&some),
    };
    Demands::of_follow_up(then, speakers)
}

impl Builder<'_> {
    /// Adds an entry's follow-ups and the rules that answer them. Returns the newly added entries.
    fn add_replies(&mut self, place: usize) -> Vec<usize> {
        let (library, caller) = (self.library, self.rules[&place]);
        let (entry, column) = (&library.entries[place], self.chain.nodes[caller].column);
        let (mut new, all) = (Vec::new(), follow_ups(library, entry).collect::<Vec<_>>());
        self.note_more(caller, all.len().saturating_sub(MOST_BRANCHES), "more follow-up");
        for then in all.into_iter().take(MOST_BRANCHES) {
            let answers = self.answers(entry, then);
            let (query, is_new) = self.query_node(then, &answers, column + 1);
            self.connect(caller, query);
            let mut left_out = 0;
            for (count, &answer) in answers.iter().enumerate().filter(|_| is_new) {
                let is_known = self.rules.contains_key(&answer);
                if !is_known && (count >= MOST_BRANCHES || self.rules.len() >= MOST_RULES) {
                    left_out += 1;
                    continue;
                }
                new.extend((!is_known).then_some(answer));
                let node = self.rule_node(answer, column + 2);
                self.connect(query, node);
            }
            self.note_more(query, left_out, "more rule");
        }
        new
    }

    /// Adds the rules whose follow-ups an entry could answer. Returns the newly added entries.
    fn add_causes(&mut self, place: usize) -> Vec<usize> {
        let (library, answerer) = (self.library, self.rules[&place]);
        let (entry, column) = (&library.entries[place], self.chain.nodes[answerer].column);
        // A rule that tests no concept gets no causes, since every follow-up would lead to it.
        if column <= EARLIEST || entry.concepts.is_empty() {
            return Vec::new();
        }
        let (mut new, mut left_out) = (Vec::new(), 0);
        for (cause, caller) in library.entries.iter().enumerate().filter(|it| it.1.rule.is_some()) {
            let mut follow_ups = follow_ups(library, caller);
            let Some(then) = follow_ups.find(|then| could_answer(entry, caller, then)) else {
                continue;
            };
            let is_known = self.rules.contains_key(&cause);
            if !is_known && (new.len() >= MOST_BRANCHES || self.rules.len() >= 2 * MOST_RULES) {
                left_out += 1;
                continue;
            }
            new.extend((!is_known).then_some(cause));
            let (query, _) = self.query_node(then, &self.answers(caller, then), column - 1);
            let node = self.rule_node(cause, column - 2);
            self.connect(node, query);
            self.connect(query, answerer);
        }
        self.note_more(answerer, left_out, "more cause");
        new
    }

    fn answers(&self, caller: &Entry, then: &FollowUp) -> Vec<usize> {
        let entries = &self.library.entries;
        let mut answers: Vec<usize> =
            (0..entries.len()).filter(|&it| could_answer(&entries[it], caller, then)).collect();
        answers.sort_by_key(|&answer| entries[answer].concepts.is_empty());
        answers
    }

    fn rule_node(&mut self, place: usize, column: i32) -> usize {
        let (library, nodes) = (self.library, &mut self.chain.nodes);
        *self.rules.entry(place).or_insert_with(|| {
            let entry = &library.entries[place];
            let mut lines: Vec<&Line> = library.lines(entry).collect();
            lines.sort_by_key(|line| line.then.is_none());
            let speakers =
                if entry.speakers.is_empty() { "anyone".into() } else { some_of(&entry.speakers) };
            let mut body = vec![Tone::Faint.of(speakers)];
            let shown = lines.iter().take(LINES_SHOWN);
            body.extend(shown.map(|line| wording::response(line.kind.as_str(), &line.text)));
            body.extend(more(lines.len().saturating_sub(LINES_SHOWN), "more line"));
            nodes.push(Node {
                kind: NodeKind::Rule,
                title: entry.title.to_string(),
                rule: Some(entry.name.to_string()),
                body,
                column,
            });
            nodes.len() - 1
        })
    }

    /// Returns the index of a follow-up's node, and whether the node was just added.
    fn query_node(&mut self, then: &FollowUp, answers: &[usize], column: i32) -> (usize, bool) {
        let (nodes, next) = (&mut self.chain.nodes, self.queries.len());
        let node = *self.queries.entry((then.to_string(), answers.to_vec())).or_insert_with(|| {
            let asked = match &then.target {
                Target::Speaker => "the speaker again".to_owned(),
                Target::Sender => "whoever asked".to_owned(),
                Target::Any => "the best answer nearby".to_owned(),
                Target::All => "everyone nearby".to_owned(),
                Target::Actor(name) => name.to_string(),
                Target::Fact(fact) => format!("the actor that {fact} names"),
            };
            let mut body = vec![Tone::Faint.of(format!("to {asked}"))];
            body.extend(
                (!then.delay.is_zero())
                    .then(|| Tone::Faint.of(format!("after {}", seconds(then.delay)))),
            );
            let facts = then.facts.iter().take(LINES_SHOWN);
            body.extend(
                facts.map(|(fact, it)| Tone::Faint.of(format!("{fact} = {}", wording::value(it)))),
            );
            body.extend(answers.is_empty().then(|| Tone::Bad.of("No rule answers this.")));
            let kind = if answers.is_empty() { NodeKind::DeadEnd } else { NodeKind::Query };
            nodes.push(Node { kind, title: then.concept.to_string(), rule: None, body, column });
            nodes.len() - 1
        });
        (node, self.queries.len() > next)
    }

    fn connect(&mut self, from: usize, to: usize) {
        if !self.chain.edges.contains(&(from, to)) {
            self.chain.edges.push((from, to));
        }
    }

    fn note_more(&mut self, node: usize, count: usize, noun: &str) {
        self.chain.nodes[node].body.extend(more(count, noun));
    }
}

fn more(count: usize, noun: &str) -> Option<Span> {
    (count > 0).then(|| Tone::Faint.of(format!("and {}", counted(count, noun))))
}
