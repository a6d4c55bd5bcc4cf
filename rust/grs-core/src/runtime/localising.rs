//! Puts a line into the player's language, and finds its recording.

use std::sync::Arc;

use super::other_actors::Reader;
use super::{Cue, Host, LocalisedLine, Message, Runtime};
use crate::engine::{Computed, DrawnRule, Gathered, PerResponse, QueryInputs};
use crate::name::supplied::{FROM_DISTANCE, RANDOMNUM, SPEAKERS_NEARBY, WHO};
use crate::template::{self, Format};
use crate::{ActorId, Name, Query, RemoteLine, Response, Value, clip_path, distance};

/// Where the facts of a line come from.
#[derive(Clone, Copy)]
enum LineFacts<'a> {
    Asked(QueryInputs<'a>),
    /// The facts came with a line from a save, from a peer or from an earlier language.
    Kept {
        concept: &'a Name,
        listener: Option<ActorId>,
        get: &'a dyn Fn(&Name) -> Option<Value>,
    },
}

/// Whether a line is about to be heard, or is only shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delivery {
    Played,
    /// An option is worded for the talk's listener, who is given here.
    Shown(Option<ActorId>),
}

impl Runtime {
    pub(super) fn localise(
        &self,
        host: &impl Host,
        drawn_rule: &DrawnRule,
        asked: QueryInputs,
        delivery: Delivery,
    ) -> PerResponse<LocalisedLine> {
        self.localise_each(host, (drawn_rule, &asked.0.concept), LineFacts::Asked(asked), delivery)
    }

    pub(super) fn localise_remote(
        &self,
        host: &impl Host,
        drawn_rule: &DrawnRule,
        RemoteLine { concept, facts, .. }: &RemoteLine,
        delivery: Delivery,
    ) -> PerResponse<LocalisedLine> {
        let listener = if let Delivery::Shown(listener) = delivery { listener } else { None };
        let facts = LineFacts::Kept { concept, listener, get: &|fact| facts.get(fact).cloned() };
        self.localise_each(host, (drawn_rule, concept), facts, delivery)
    }

    fn localise_each(
        &self,
        host: &impl Host,
        (drawn_rule, concept): (&DrawnRule, &Name),
        facts: LineFacts,
        delivery: Delivery,
    ) -> PerResponse<LocalisedLine> {
        let speaker = match delivery {
            Delivery::Shown(Some(listener)) => listener,
            _ => drawn_rule.actor,
        };
        // A text about a character, such as its death, is worded for that character.
        let about = match (facts, delivery) {
            (LineFacts::Asked((query, ..)), Delivery::Shown(None)) => query.own_fact(&WHO),
            _ => None,
        };
        let speaker =
            about.map(Value::to_name).or_else(|| self.with(|it| it.actor_name(speaker).cloned()));
        let mut lines = PerResponse::new();
        for cue in drawn_rule.cues().map(|cue| cue.said(speaker.as_ref(), concept)) {
            let mut line = self.translate(host, drawn_rule.actor, &cue, facts);
            if delivery == Delivery::Played {
                let language = line.translation.as_ref().and(line.language.as_deref());
                line.clip = host.find_clip(drawn_rule.actor, &cue, language);
            } else if !clip_path::is_pattern(cue.audio) {
                line.clip.path = cue.audio.to_owned();
            }
            lines.push(line);
        }
        lines
    }

    /// Returns a response as it reads in the player's present language. Its time and its clip stay.
    pub fn retranslate(&self, host: &impl Host, response: &Response) -> Response {
        let Response { line: Some((group, index)), concept, listener, speaker, id, .. } = response
        else {
            return response.clone();
        };
        let line = &group.lines[*index];
        let cue = Cue::of(group, line, id).said(speaker.as_ref(), concept);
        let get = |fact: &Name| Some(response.facts.iter().find(|it| it.0 == *fact)?.1.clone());
        let facts = LineFacts::Kept { concept, listener: *listener, get: &get };
        response.reworded(line, self.translate(host, response.actor, &cue, facts))
    }

    fn translate(
        &self,
        host: &impl Host,
        actor: ActorId,
        cue: &Cue,
        facts: LineFacts,
    ) -> LocalisedLine {
        let value_of = |fact: &Name| self.fact_of_line(host, (actor, cue.text), facts, fact);
        let count = || template::only_number(cue.text, |it, format| number(it, format, &value_of));
        let message = Message { cue, count: cue.text.contains('{').then_some(&count) };
        let mut line = if cue.is_text { host.translate(actor, &message) } else { <_>::default() };
        line.speaker = cue.speaker.cloned();
        let text = line.translation.as_deref().unwrap_or(cue.text);
        if line.foreign_facts.is_none() && !text.contains('{') {
            return line;
        }
        // The facts of the sheet's own text have been gathered already.
        let own = line.translation.iter().flat_map(|it| template::facts_beyond(it, cue.text));
        let foreign = line.foreign_facts.iter().flat_map(|it| it.iter());
        let foreign = foreign.filter(|it| !template::shows(cue.text, it.as_str()));
        for fact in own.chain(foreign.cloned()) {
            if line.facts.iter().all(|it| it.0 != fact) {
                line.facts.extend(value_of(&fact).map(|value| (fact, value)));
            }
        }
        if text.contains(':') && cue.is_text {
            for value in template::translated_facts(text).iter().filter_map(value_of) {
                let value = value.to_name();
                line.values.push((value.clone(), self.translate_name(host, actor, cue, &value)));
            }
        }
        if line.language.is_none() && text.contains(',') {
            line.language = Some(host.source_language().into());
        }
        line
    }

    /// Returns what the player calls a character, an item or any other value.
    fn translate_name(&self, host: &impl Host, actor: ActorId, of: &Cue, value: &Name) -> String {
        let catalog = self.with(|engine| Arc::clone(engine.catalog()));
        let translate = |id: Option<&Name>, text: &str| {
            let own_key =
                (id.is_none() && catalog.has_line_id(text)).then(|| template::key_of_value(text));
            let text = own_key.as_deref().unwrap_or(text);
            let cue =
                Cue { text, id, is_text: true, is_of_story: of.is_of_story, ..Cue::default() };
            host.translate(actor, &Message { cue: &cue, count: None }).translation
        };
        if let Some(name) = catalog.display_name(value) {
            return translate(None, name).unwrap_or_else(|| name.to_owned());
        }
        let item = catalog.item_name(value).filter(|_| of.id.is_some());
        let spelt = catalog.spelling(value).filter(|it| it.as_str() != value.as_str());
        item.and_then(|(key, name)| translate(Some(key), name))
            .or_else(|| {
                [value].into_iter().chain(spelt).find_map(|it| translate(None, it.as_str()))
            })
            .unwrap_or_else(|| item.map_or(value.as_str(), |it| it.1).to_owned())
    }

    /// Returns the name that the player sees for a character, in the language of `actor`'s lines.
    pub fn display_name(
        &self,
        host: &impl Host,
        actor: ActorId,
        name: &Name,
        is_of_story: bool,
    ) -> String {
        self.translate_name(host, actor, &Cue { is_of_story, ..Cue::default() }, name)
    }

    fn fact_of_line(
        &self,
        host: &impl Host,
        (actor, text): (ActorId, &str),
        facts: LineFacts,
        fact: &Name,
    ) -> Option<Value> {
        match facts {
            LineFacts::Asked(inputs) => self.fact_on_demand(host, inputs, fact),
            LineFacts::Kept { concept, listener, get } => get(fact).or_else(|| {
                // A fact that the line lacked when it was said stays missing.
                template::facts_in(text).all(|it| it != *fact).then_some(())?;
                let mut query = Query::new(concept.clone(), Vec::new());
                let name =
                    listener.and_then(|it| self.with(|engine| engine.actor_name(it).cloned()));
                if let Some((listener, name)) = listener.zip(name) {
                    query = query.sent_by(listener, name);
                }
                let mut gathered = [Gathered::new(actor, host.extra_stores(actor))];
                self.with(|engine| engine.supply_facts(&query, &mut gathered, true));
                self.fact_on_demand(host, (&query, &gathered[0], &Computed::default()), fact)
            }),
        }
    }

    /// Returns a fact that the query can see, also if no sheet uses it and so nobody has gathered it.
    fn fact_on_demand(&self, host: &impl Host, inputs: QueryInputs, fact: &Name) -> Option<Value> {
        let (query, gathered, computed) = inputs;
        let mut computed = std::borrow::Cow::Borrowed(computed);
        while let Some(store) = self.with(|it| it.uncomputed((query, gathered, &computed), fact)) {
            let value = self.read_fact(host, store, fact);
            computed.to_mut().insert((store, fact.clone()), value);
        }
        let actor = gathered.actor;
        let supplied = || match fact {
            // The generator must not depend on the player's language.
            _ if *fact == *RANDOMNUM => Some(Value::Float(self.with(|it| it.draw_percent(true)))),
            _ if *fact == *FROM_DISTANCE => Some(Value::Float(distance(
                host.position(actor),
                host.position(query.sender_id()?),
            ))),
            _ if *fact == *SPEAKERS_NEARBY => {
                let speakers = super::host::located(host, self.with(|it| it.busy_actors()));
                Some(Value::Int(self.nearby(host, actor, speakers).len() as i64))
            }
            _ => None,
        };
        let of_another = || {
            let catalog = self.with(|engine| Arc::clone(engine.catalog()));
            crate::database::conversation::owners_and_fields(fact).find_map(|(owner, field)| {
                let name = self.fact_on_demand(host, inputs, &owner);
                let name = name.or_else(|| catalog.character_called(&owner).map(Value::Text));
                let other = self.actor_named_by(host, actor, &owner, name)?;
                self.fact_of(host, Reader { actor, may_compute: true }, other, &field)
            })
        };
        let seen = self.with(|engine| engine.fact_seen((query, gathered, &computed), fact));
        seen.or_else(supplied).or_else(of_another)
    }
}

/// Returns the number that a placeholder shows, if it shows one.
fn number(
    written: &str,
    format: Format,
    value_of: &dyn Fn(&Name) -> Option<Value>,
) -> Option<String> {
    let value = match template::sum_in(written) {
        Some(sum) => {
            let facts = Vec::from_iter(sum.facts().filter_map(|it| Some((it, value_of(it)?))));
            sum.value_with(|fact| facts.iter().find(|it| it.0 == fact).map(|it| &it.1)).ok()?
        }
        None => value_of(&written.into())?,
    };
    value.number().map(|_| format.show(&value))
}
