//! Fires a chosen rule: draws its responses, uses them up, writes memory and starts to speak.

use std::sync::Arc;

use super::history::{Availability, History};
use super::rounds::{self, Pick};
use super::scope::{Scope, percent};
use super::speech::Utterance;
use super::{Computed, Engine, Gathered};
use crate::database::{Change, Delay, ResponseKind, Rule, Write};
use crate::{
    ActorId, Catalog, Facts, Name, PlayId, Problem, Query, Response, StoreId, Time, Value, pace,
    template,
};

/// The `group` lines that led to a response, outermost first, and the response itself.
struct Drawn<'a> {
    leading: Vec<Pick<'a>>,
    spoken: Pick<'a>,
}

impl<'a> Drawn<'a> {
    fn picks(&self) -> impl DoubleEndedIterator<Item = &Pick<'a>> {
        self.leading.iter().chain([&self.spoken])
    }
}

impl Engine {
    /// Returns false, with nothing used up, if every listed group lost its odds.
    pub(super) fn fire(
        &mut self,
        place: usize,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
    ) -> bool {
        let (catalog, actor) = (Arc::clone(&self.catalog), gathered.actor);
        let linked = &catalog.rules[place];
        let rule = &linked.definition;
        let mut utterances = Vec::new();
        for &group in &linked.groups {
            let Some(drawn) = self.draw(&catalog, group, actor) else { continue };
            self.use_up(&drawn, actor);
            let play = PlayId(self.timeline.next_serial());
            let scope = self.scope(query, gathered, computed);
            let (utterance, missing) = compose(&drawn, rule, play, actor, &query.concept, &scope);
            for fact in missing {
                let group = drawn.spoken.group.definition.name.clone();
                self.report(Problem::MissingPlaceholder { group, fact });
            }
            utterances.push(utterance);
        }
        if utterances.is_empty() && !linked.groups.is_empty() {
            return false;
        }
        self.write_memory(rule, actor);
        if !utterances.is_empty() {
            self.speak(actor, query, utterances);
        }
        true
    }

    fn draw<'a>(&mut self, catalog: &'a Catalog, group: usize, id: ActorId) -> Option<Drawn<'a>> {
        let own = &self.actors.get(&id)?.history;
        let availability = Availability::new(catalog, &self.history, own, self.timeline.now());
        let (mut group, mut leading) = (group, Vec::new());
        loop {
            let pick = rounds::pick(&catalog.groups[group], &availability, &mut self.random)?;
            let odds = pick.line().odds;
            if odds < 100.0 && percent(&mut self.random) >= odds {
                return None;
            }
            match pick.group.lines[pick.index].inner_group {
                Some(inner) => group = inner,
                None => return Some(Drawn { leading, spoken: pick }),
            }
            leading.push(pick);
        }
    }

    fn use_up(&mut self, drawn: &Drawn, actor: ActorId) {
        let now = self.now();
        for pick in drawn.picks() {
            if let Some(history) = self.history_mut(actor, pick.group.definition.per_actor) {
                pick.record(history, now);
            }
        }
    }

    fn history_mut(&mut self, actor: ActorId, per_actor: bool) -> Option<&mut History> {
        Some(if per_actor { &mut self.actors.get_mut(&actor)?.history } else { &mut self.history })
    }

    fn write_memory(&mut self, rule: &Rule, actor: ActorId) {
        let now = self.now();
        if (rule.once || !rule.cooldown.is_zero())
            && let Some(history) = self.history_mut(actor, rule.per_actor)
        {
            history.rules.insert(rule.name.clone(), now);
        }
        if let Some(store) = self.actors.get(&actor).map(|actor| actor.store) {
            rule.actor_writes.iter().for_each(|write| self.apply(rule, write, store));
        }
        rule.world_writes.iter().for_each(|write| self.apply(rule, write, self.world));
    }

    fn apply(&mut self, rule: &Rule, write: &Write, store: StoreId) {
        let value = match &write.change {
            Change::Set(value) => Some(value.clone()),
            Change::Erase => None,
            Change::Add(step) => {
                let sum = self.stored_fact(store, &write.fact).unwrap_or(&Value::Int(0)).plus(step);
                if sum.is_none() {
                    let (rule, fact) = (rule.name.clone(), write.fact.clone());
                    self.report(Problem::CounterWasText { rule, fact });
                }
                Some(sum.unwrap_or_else(|| step.clone()))
            }
        };
        self.write_fact(store, write.fact.clone(), value, write.lifetime);
    }
}

/// Also returns the placeholders that no fact fills. Where an outer line and an inner one both
/// state something, the inner one counts; each one's `then` is sent.
fn compose(
    drawn: &Drawn,
    rule: &Rule,
    play: PlayId,
    actor: ActorId,
    concept: &Name,
    scope: &Scope,
) -> (Utterance, Vec<Name>) {
    let line = drawn.spoken.line();
    let filled = template::fill(&line.text, |fact| scope.get(fact));
    let duration = match drawn.picks().rev().find_map(|pick| pick.line().delay) {
        Some(Delay::For(time)) => Some(time),
        Some(Delay::Manual) => None,
        None if line.kind == ResponseKind::Say => Some(pace::reading_time(&filled.bbcode)),
        None => Some(Time::ZERO),
    };
    let audio = drawn.picks().rev().map(|pick| &pick.line().audio).find(|path| !path.is_empty());
    let extras = drawn.picks().flat_map(|pick| [&pick.group.definition.extra, &pick.line().extra]);
    let extra = rule.extra.iter().chain(extras.flatten());
    let response = Response {
        play,
        actor,
        concept: concept.clone(),
        rule: rule.name.clone(),
        id: drawn.spoken.group.lines[drawn.spoken.index].key.clone(),
        kind: line.kind.clone(),
        text: filled.text,
        bbcode: filled.bbcode,
        duration,
        audio: audio.cloned().unwrap_or_default(),
        extra: extra.map(|(column, cell)| (column.clone(), cell.clone())).collect(),
    };
    let follow_ups = drawn.picks().rev().filter_map(|pick| pick.line().then.clone()).collect();
    (Utterance { response, follow_ups }, filled.missing)
}
