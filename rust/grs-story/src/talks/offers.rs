//! Offers a node's options, and takes the one that the player or a `timeout` chooses.

use std::ops::Deref;
use std::sync::Arc;

use grs_core::database::story::Step;
use grs_core::database::{ResponseKind, Rule};
use grs_core::{Ending, Name, Query, Response, Time, Value};

use super::places::Due;
use super::state::{Next, Talk};
use super::{LiveTalk, Timer, Visit, cast, cut_short, now, steps, update};
use crate::{Story, StoryEvent, Text, names};

/// An option on offer. It derefs to its label.
#[derive(Clone, Debug)]
pub struct Offered {
    pub label: Text,
    /// For an option that cannot be chosen, this is the text that says why.
    pub locked: Option<Text>,
    /// For the option that is taken if the player chooses none, this is how long that takes.
    pub timeout: Option<Time>,
    /// The arguments of the option's `take` effects, as they were when it was offered.
    pub price: Vec<Value>,
}

impl Deref for Offered {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.label
    }
}

/// The option that the game chooses, by its index or by its text.
pub enum Choice {
    At(i64),
    /// A label from a present offer. One from an earlier offer is refused.
    Labelled(Text),
}

impl LiveTalk {
    /// Whether the talk waits for the player to choose. It does not if every option is locked.
    pub(super) fn has_choice(&self) -> bool {
        self.offer.iter().flatten().any(|option| option.locked.is_none())
    }

    fn offered(&self, label: &Text) -> Option<&Offered> {
        self.offer.iter().flatten().find(|it| Arc::ptr_eq(&it.label, label))
    }
}

impl Story<'_> {
    /// Returns the options on offer, which are none unless the talk has come to a choice.
    pub fn options(&self) -> Vec<Offered> {
        self.live().and_then(|(_, live)| live.offer).unwrap_or_default()
    }

    fn can_afford(&self, visit: &Visit, step: &Step) -> bool {
        let query = self.query(visit, &names::OPTION, [step]);
        let Err(unpaid) = self.context.check_trade(visit.actor, &query, &step.rule) else {
            return true;
        };
        // A price that makes no sense must not pass for an empty purse.
        if unpaid.event.is_none() {
            self.with(|engine| engine.refuse_payment(&step.rule, unpaid));
        }
        false
    }

    fn price_of(&self, visit: &Visit, step: &Step) -> Vec<Value> {
        let is_take = |verb: &Name| verb.folded() == names::TAKE_VERB;
        let takes = |rule: &Rule| rule.effects.iter().any(|it| is_take(&it.verb));
        if !self.with(|engine| cut_short::rule_of(engine, step).is_some_and(takes)) {
            return Vec::new();
        }
        let query = self.query(visit, &names::OPTION, [step]);
        let calls = self.context.effects_of(visit.actor, &query, &step.rule).into_iter();
        calls.filter(|it| is_take(&it.verb)).flat_map(|it| it.arguments).collect()
    }

    fn options_at(&self, visit: &Visit) -> Vec<Offered> {
        let query = self.query(visit, &names::OPTION, &visit.node.options);
        let matching = self.context.matching(visit.actor, &query);
        let render = |query: &Query, rule: &Name| {
            let mut text = self.context.render_line(visit.actor, query, rule)?;
            let own = Arc::make_mut(&mut text);
            (own.kind, own.listener) = (ResponseKind::Label, Some(visit.listener));
            Some(text)
        };
        let of_locks = self.query(visit, &names::LOCKED, []);
        let offered = |step: &Step| {
            let Step { rule, locked, timeout, .. } = step;
            let (holds, is_plain) =
                (matching.contains(rule), locked.is_none() && timeout.is_none());
            let is_open = holds && (is_plain || self.can_afford(visit, step));
            let locked = locked
                .as_ref()
                .filter(|_| !is_open && self.with(|it| it.is_available(visit.actor, rule)));
            (holds || locked.is_some()).then_some(())?;
            let locked = locked.and_then(|rule| render(&of_locks, rule));
            Some(Offered {
                label: render(&query, rule)?,
                locked,
                timeout: timeout.filter(|_| is_open),
                price: self.price_of(visit, step),
            })
        };
        let mut offer = Vec::from_iter(visit.node.options.iter().filter_map(offered));
        let mut soonest = offer.iter().filter_map(|it| it.timeout).min();
        offer
            .iter_mut()
            .for_each(|it| it.timeout = soonest.take_if(|time| Some(*time) == it.timeout));
        offer
    }

    pub(super) fn offer(&self, visit: &Visit, live: &LiveTalk) {
        let offer = self.options_at(visit);
        let has_choice = offer.iter().any(|it| it.locked.is_none());
        // Options that are all locked are shown for as long as the line lasts.
        let is_shown = has_choice || (!offer.is_empty() && live.line.is_some());
        self.with(|engine| {
            let timer =
                offer.iter().find_map(|it| it.timeout).map(|it| Timer::Until(now(engine) + it));
            let timer =
                timer.map(|fresh| live.timer.filter(|_| live.has_choice()).unwrap_or(fresh));
            update(engine, live.serial, |talk, live| {
                talk.next = if is_shown { Next::Options } else { Next::End };
                (live.offer, live.timer) = (is_shown.then(|| offer.clone()), timer);
            });
            if let Some(line) = live.line.as_ref().filter(|_| has_choice) {
                engine.make_duration_manual(line.actor, line.play);
            }
            cast::sync(engine);
        });
        if is_shown {
            self.tell(StoryEvent::Options(offer));
        }
    }

    /// Offers the options anew, as their criteria now stand. Returns whether any were on offer.
    pub fn offer_again(&self) -> bool {
        let live = self.live().filter(|(_, live)| live.has_choice());
        live.and_then(|(talk, live)| {
            self.visit(&talk, &live).map(|visit| self.offer(&visit, &live))
        })
        .is_some()
    }

    /// Offers the options anew if one has been locked or unlocked, as by another player's purchase.
    /// Returns whether it has. A countdown runs on.
    pub(super) fn refresh_offer(&self, talk: &Talk, live: &LiveTalk) -> bool {
        let has_locks = |it: &Visit| it.node.options.iter().any(|it| it.locked.is_some());
        let Some(visit) = self.visit(talk, live).filter(has_locks) else { return false };
        let (shown, fresh) = (live.offer.iter().flatten(), self.options_at(&visit));
        let has_turned = |old: &Offered| {
            fresh
                .iter()
                .any(|it| it.rule == old.rule && it.locked.is_some() != old.locked.is_some())
        };
        // A bound fact that never settles is charged as a loop.
        let is_stale =
            shown.clone().find(|it| has_turned(it)).is_some_and(|it| !self.count_run(&it.rule));
        if is_stale {
            self.offer(&visit, live);
        }
        is_stale
    }

    /// Takes an option. If its criteria no longer hold or its price has changed, it is refused and the options are offered
    /// anew. If it is locked, or the party cannot pay for it, it is refused and the offer stands.
    pub fn choose(&self, choice: Choice) -> Result<(), String> {
        let own = match &choice {
            Choice::Labelled(label) if self.listener.is_none() => {
                self.find_live(|it| it.offered(label).is_some())
            }
            _ => None,
        };
        let (talk, live) = own.or_else(|| self.live()).ok_or("there is no talk to choose in.")?;
        let offer = live.offer.as_ref().ok_or("no options are on offer.")?;
        let option = match choice {
            Choice::At(index) => {
                usize::try_from(index).ok().and_then(|it| offer.get(it)).ok_or_else(|| {
                    format!("there is no option {index}: they run from 0 to {}.", offer.len() - 1)
                })?
            }
            Choice::Labelled(label) => {
                live.offered(&label).ok_or("that option is not from the present offer.")?
            }
        };
        match &option.locked {
            Some(why) => Err(format!("that option is locked: {}", why.text)),
            None => self.take_option(&talk, &live, option),
        }
    }

    fn take_option(&self, talk: &Talk, live: &LiveTalk, option: &Offered) -> Result<(), String> {
        self.count_bag();
        let visit = self.visit(talk, live);
        let step =
            visit.iter().flat_map(|it| &it.node.options).find(|step| step.rule == option.rule);
        if let Some((visit, step)) = visit.as_ref().zip(step)
            && !self.matching(visit, &names::OPTION, std::slice::from_ref(step)).is_empty()
            && self.price_of(visit, step) == option.price
        {
            self.expect_payable(
                visit.actor,
                &self.query(visit, &names::OPTION, [step]),
                &step.rule,
            )?;
            self.with(|engine| steps::end_line(engine, live, Ending::Interrupted));
            self.tell(StoryEvent::Chosen(option.clone()));
            if self.fire(visit, live, Due::Option(step)) {
                return Ok(());
            }
        }
        self.withdraw_offer(visit, live);
        Err("that option no longer holds.".into())
    }

    /// Takes the offer back. If no option is left, the line that was waiting for a choice ends too.
    fn withdraw_offer(&self, visit: Option<Visit>, live: &LiveTalk) {
        self.update(live.serial, |_, live| (live.offer, live.timer) = (None, None));
        if visit.is_none_or(|it| self.matching(&it, &names::OPTION, &it.node.options).is_empty()) {
            self.with(|engine| steps::end_line(engine, live, Ending::Skipped));
        }
    }

    /// Takes the option with a `timeout` if its time is up, and returns whether it was.
    pub(super) fn take_timed_option(&self, talk: &Talk, live: &LiveTalk) -> bool {
        let timed = live.offer.iter().flatten().find(|it| it.timeout.is_some());
        let Some(option) = timed.filter(|_| self.is_time_up(live)) else { return false };
        if self.take_option(talk, live, option).is_err() {
            self.withdraw_offer(self.visit(talk, live), live);
        }
        true
    }

    pub(super) fn is_time_up(&self, live: &LiveTalk) -> bool {
        matches!(live.timer, Some(Timer::Until(end)) if end <= self.with(|engine| now(engine)))
    }

    /// Returns how long it is until an option is taken for the player, if one will be.
    pub fn time_left(&self) -> Option<Time> {
        let (_, live) = self.live().filter(|(_, live)| live.has_choice())?;
        let now = self.with(|engine| now(engine));
        Some(match live.timer? {
            Timer::Until(end) => end.max(now) - now,
            Timer::Held(left) => left,
        })
    }

    /// Holds the present offer's `timeout`, or lets it run on.
    pub fn hold_timeout(&self, is_held: bool) {
        let Some(((_, live), left)) = self.live().zip(self.time_left()) else { return };
        self.with(|engine| {
            let timer = if is_held { Timer::Held(left) } else { Timer::Until(now(engine) + left) };
            update(engine, live.serial, |_, live| live.timer = Some(timer));
            cast::sync(engine);
        });
    }
}
