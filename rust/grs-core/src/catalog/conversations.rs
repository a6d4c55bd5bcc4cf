//! Links each conversation to its rule and its group, and sets apart the tests of its cast.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Catalog, Facts, LinkError, LinkedTerm, stable_hash};
use crate::database::conversation::{Conversation, Part, Row, UNPROMPTED};
use crate::database::{Listed, Rule};
use crate::name::supplied::CONCEPT;
use crate::{Name, Score};

pub(crate) struct LinkedConversation {
    pub definition: Arc<Conversation>,
    pub rule: usize,
    pub group: usize,
    /// The concept that the conversation is held under when it is started by its name.
    pub concept: Name,
    pub parts: Vec<LinkedPart>,
    pub rows: Vec<LinkedRow>,
    pub resume_rule: Option<usize>,
    /// The rule's terms that depend on who is cast. A search takes them to hold.
    pub tests: Vec<CastTest>,
    /// The most that the tests add to the score.
    pub weight: Score,
    /// The parts' facts that any cell of the conversation uses.
    pub facts: Vec<PartFact>,
}

pub(crate) struct LinkedPart {
    pub part: Part,
    /// The part as the sheet writes it.
    pub written: Name,
    pub is_required: bool,
}

pub(crate) struct LinkedRow {
    pub part: usize,
    pub rule: Option<usize>,
}

pub(crate) struct CastTest {
    term: u32,
    /// The term's index among those of the rule's definition.
    pub written_at: usize,
    pub facts: SmallVec<[PartFact; 1]>,
}

/// A fact such as `any.job`, which is the `field` of a part's actor.
#[derive(Clone)]
pub(crate) struct PartFact {
    pub fact: Name,
    pub part: usize,
    pub field: Name,
}

impl CastTest {
    pub fn parts(&self) -> impl Iterator<Item = usize> + Clone {
        self.facts.iter().map(|it| it.part)
    }
}

fn part_fact(parts: &[LinkedPart], fact: &Name) -> Option<PartFact> {
    let mut fields = parts.iter().enumerate().map(|(at, it)| (at, it.part.field_of(fact)));
    fields.find_map(|(part, field)| Some(PartFact { fact: fact.clone(), part, field: field? }))
}

impl Catalog {
    /// Links a conversation. Call it once all rules are linked, and before they are indexed.
    pub(super) fn add_conversation(
        &mut self,
        definition: &Arc<Conversation>,
        rule: usize,
    ) -> Result<(), LinkError> {
        let broken = || LinkError::BrokenConversation(definition.name.clone());
        let fits =
            |&group: &usize| self.groups[group].definition.lines.len() == definition.line_count();
        let group = self.rules[rule].groups.first().copied().filter(fits);
        let group = group.filter(|_| !definition.rows.is_empty()).ok_or_else(broken)?;
        let parts = definition.parts().into_iter();
        let parts = Vec::from_iter(parts.map(|(part, is_required)| LinkedPart {
            part: part.clone(),
            written: Name::new(&part.to_string()),
            is_required,
        }));
        let link_row = |row: &Row| {
            let part = parts.iter().position(|it| it.part == row.speaker)?;
            let rule = row.rule.as_ref().map_or(Some(None), |it| self.place_of(it).map(Some))?;
            Some(LinkedRow { part, rule })
        };
        let rows =
            definition.rows.iter().map(link_row).collect::<Option<_>>().ok_or_else(broken)?;
        let resume_rule = definition
            .resume_rule
            .as_ref()
            .map(|it| self.place_of(it).ok_or_else(broken))
            .transpose()?;
        let concepts = self.texts_demanded(&self.rules[rule], &CONCEPT);
        let concept = concepts.and_then(|it| it.first().copied()).unwrap_or(&UNPROMPTED).clone();
        let tests = self.take_cast_tests(rule, &parts);
        let weight = tests.iter().map(|it| self.term_of(it).best_weight).sum();
        let (definition, facts) = (Arc::clone(definition), Vec::new());
        let mut linked = LinkedConversation {
            definition,
            rule,
            group,
            concept,
            parts,
            rows,
            resume_rule,
            tests,
            weight,
            facts,
        };
        let shown = self
            .groups_reached([group])
            .into_iter()
            .flat_map(|it| &self.groups[it].definition.lines);
        let mut used = Vec::from_iter(shown.flat_map(|line| line.facts_taken()));
        used.extend(self.facts_of_rows(&linked).cloned());
        used.sort();
        used.dedup();
        linked.facts = used.iter().filter_map(|fact| part_fact(&linked.parts, fact)).collect();
        self.rules[rule].conversation = Some(self.conversations.len() as u32);
        self.conversations.push(linked);
        Ok(())
    }

    fn take_cast_tests(&mut self, rule: usize, parts: &[LinkedPart]) -> Vec<CastTest> {
        let (mut plain, mut tests) = (Vec::new(), Vec::new());
        for &(term, written_at) in &self.rules[rule].terms {
            let facts =
                self.terms[term as usize].facts.iter().map(|it| &self.symbols.facts[it.index()]);
            // A fact that names a part is known before anyone is cast.
            let facts = facts.filter(|&fact| parts.iter().all(|it| it.part.fact() != Some(fact)));
            match SmallVec::from_iter(facts.filter_map(|fact| part_fact(parts, fact))) {
                facts if facts.is_empty() => plain.push((term, written_at)),
                facts => tests.push(CastTest { term, written_at: written_at.into(), facts }),
            }
        }
        self.rules[rule].terms = plain.into();
        tests
    }

    /// Returns these groups and all that they draw from.
    pub(super) fn groups_reached(&self, groups: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut reached, mut next) = (indexmap::IndexSet::<_>::from_iter(groups), 0);
        while let Some(&group) = reached.get_index(next) {
            reached.extend(self.groups[group].inner_groups.iter().flatten());
            next += 1;
        }
        reached.into_iter().collect()
    }

    fn facts_of_rows<'a>(
        &'a self,
        conversation: &'a LinkedConversation,
    ) -> impl Iterator<Item = &'a Name> {
        let rules =
            conversation.rows.iter().filter_map(|row| row.rule).chain(conversation.resume_rule);
        rules.flat_map(|rule| self.facts_tested(rule).chain(self.rule(rule).facts_taken()))
    }

    /// Returns the facts that a conversation needs beyond those of its rule's terms and its lines.
    pub(super) fn facts_of_cast<'a>(
        &'a self,
        conversation: &'a LinkedConversation,
    ) -> impl Iterator<Item = &'a Name> {
        let tested = conversation.tests.iter().flat_map(|test| &self.term_of(test).facts);
        let named = conversation.parts.iter().filter_map(|it| it.part.fact());
        tested
            .map(|it| &self.symbols.facts[it.index()])
            .chain(named)
            .chain(self.facts_of_rows(conversation))
    }

    /// Returns the conversation that the rule at this index starts, if it starts one.
    #[inline]
    pub(crate) fn conversation(&self, rule: usize) -> Option<&LinkedConversation> {
        Some(&self.conversations[self.rules[rule].conversation? as usize])
    }

    /// Returns the conversation of a rule that is known to start one.
    pub(crate) fn conversation_at(&self, rule: usize) -> &LinkedConversation {
        &self.conversations[self.rules[rule].conversation.unwrap_or_default() as usize]
    }

    pub(crate) fn has_conversations(&self) -> bool {
        self.traits.has_conversations
    }

    pub(crate) fn conversation_named(&self, name: &Name) -> Option<&LinkedConversation> {
        self.conversation(self.place_of(name)?)
    }

    pub fn conversations(&self) -> impl Iterator<Item = &Conversation> {
        self.linked_conversations().map(|it| &*it.definition)
    }

    pub(super) fn linked_conversations(&self) -> impl Iterator<Item = &LinkedConversation> {
        self.segments.values().flat_map(|it| &self.conversations[it.conversations.clone()])
    }

    pub(crate) fn term_of(&self, test: &CastTest) -> &LinkedTerm {
        &self.terms[test.term as usize]
    }

    /// Returns the first of a row's own terms that fails, by its index in the row's rule.
    pub(crate) fn failing_row_term(&self, rule: usize, facts: &impl Facts) -> Option<usize> {
        let mut own = self.terms_of(&self.rules[rule]).filter(|&(_, written_at)| written_at > 0);
        own.find(|(term, _)| term.required && self.weigh(term, facts).is_none()).map(|it| it.1)
    }

    pub(crate) fn key_of_row(&self, conversation: &LinkedConversation, row: usize) -> &Name {
        &self.groups[conversation.group].keys()[conversation.definition.rows[row].line]
    }

    /// Returns a hash of a row's effects and writes, or `None` if it has none. The hash identifies
    /// the row after a writer has reworded it.
    pub(crate) fn substance_of_row(
        &self,
        conversation: &LinkedConversation,
        row: usize,
    ) -> Option<u64> {
        let line = &self.groups[conversation.group].definition.lines
            [conversation.definition.rows[row].line];
        let rule = conversation.rows[row].rule.map(|it| self.rule(it));
        let writes = Vec::from_iter(rule.into_iter().flat_map(Rule::writes));
        (!line.effects.is_empty() || !writes.is_empty()).then(|| {
            stable_hash(&format!("{} {}", Listed(&line.effects, ";"), Listed(&writes, " ")))
        })
    }
}
