//! Picks the actor and the rule that answer a query.

use smallvec::SmallVec;

use super::history::Availability;
use super::{Computed, Engine, Gathered, Work};
use crate::catalog::best_ranked;
use crate::layer::InterruptPolicy;
use crate::{ActorId, Query, Rank, Search, Selection, Verdict};

type Winners = SmallVec<[usize; 4]>;

#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub winner: &'a Gathered,
    /// The rule's index in the catalog.
    pub rule: usize,
}

impl Engine {
    /// Picks the best-ranked actor and its rule, or returns why there is none.
    pub(crate) fn choose<'a>(
        &mut self,
        query: &Query,
        candidates: &'a [Gathered],
        computed: &Computed,
    ) -> Result<Choice<'a>, Verdict<'static>> {
        let mut search = std::mem::take(&mut self.search);
        let mut best = None;
        let mut tied: SmallVec<[(&Gathered, Winners); 2]> = SmallVec::new();
        // Computing a bound fact runs the game's code, which may have made an actor busy.
        for candidate in
            candidates.iter().filter(|it| computed.is_empty() || self.could_take(it.actor, query))
        {
            let rank = self.rank(&mut search, query, candidate, computed);
            if rank > best {
                best = rank;
                tied.clear();
            }
            if rank.is_some() && rank == best {
                tied.push((candidate, search.winners().into()));
            }
        }
        self.search = search;
        self.spend(Work::Query, candidates.len());
        candidates.iter().for_each(|it| self.report_texts_in_ranges(query, it, computed, None));
        let silence = if candidates.is_empty() { Verdict::Unheard } else { Verdict::NoMatch };
        let (winner, rules) = self.one_of(&tied).ok_or(silence)?;
        let rule = match rules[..] {
            [only] => only,
            _ => *self
                .one_of(&self.catalog.break_tie(rules, self.selection(query)))
                .ok_or(silence)?,
        };
        if self.budget.has_dropped(&self.catalog.rule(rule).name) {
            return Err(Verdict::Unheard);
        }
        Ok(Choice { winner, rule })
    }

    /// Returns every actor and rule that ties for the best rank. A conversation ranks by the cast
    /// that was found for it, or by the best possible cast if it has not been tried.
    pub(crate) fn contenders<'a>(
        &mut self,
        query: &Query,
        candidates: &'a [Gathered],
        computed: &Computed,
    ) -> Vec<Choice<'a>> {
        let (mut search, mut ranked) = (std::mem::take(&mut self.search), Vec::new());
        for winner in candidates.iter().filter(|it| self.could_take(it.actor, query)) {
            let rank = self.rank(&mut search, query, winner, computed);
            let mut own =
                Vec::from_iter(search.winners().iter().filter_map(|&rule| Some((rule, rank?))));
            let (scope, casts) = (self.scope(query, winner, computed), winner.casts.borrow());
            for (&rule, cast) in casts.iter().flat_map(|it| &it.tried) {
                own.extend(
                    cast.as_ref()
                        .ok()
                        .map(|it| (rule, self.catalog.rank_with_cast(rule, &scope, it.weight))),
                );
            }
            own.sort_unstable_by(|a, b| self.catalog.by_name(a.0, b.0));
            let rank = own.iter().map(|it| it.1).max();
            let best = self.catalog.break_tie(&best_ranked(own.into_iter()), self.selection(query));
            ranked
                .extend(best.into_iter().filter_map(|rule| Some((Choice { winner, rule }, rank?))));
        }
        self.search = search;
        self.spend(Work::Query, candidates.len());
        let mut best = best_ranked(ranked.into_iter());
        best.retain(|it| !self.budget.has_dropped(&self.catalog.rule(it.rule).name));
        best
    }

    /// Takes one of the choices at random.
    pub(crate) fn take_one<T>(&mut self, choices: &mut Vec<T>) -> Option<T> {
        let place = match choices.len() {
            0 => return None,
            1 => 0,
            count => self.chance.index(count),
        };
        Some(choices.swap_remove(place))
    }

    pub(super) fn selection(&self, query: &Query) -> Selection {
        let stated = query.options.as_ref().and_then(|options| options.selection);
        let of_concept = || self.layers.iter().find_map(|it| it.layer.selection(&query.concept));
        stated.or_else(of_concept).unwrap_or_default()
    }

    pub(super) fn rank(
        &self,
        search: &mut Search,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
    ) -> Option<Rank> {
        let availability = self.availability(gathered.actor)?;
        let scope = self.scope(query, gathered, computed);
        let (only, is_aside) = (query.only_rules(), query.policy() == InterruptPolicy::Aside);
        let casts = gathered.casts.borrow();
        search.run(&self.catalog, &scope, |rule| {
            availability.block(rule).is_none()
                && !(is_aside && self.catalog.is_general(rule))
                && gathered.unpaid.iter().all(|(unpaid, _)| *unpaid != self.catalog.rule(rule).name)
                && casts.as_ref().is_none_or(|it| !it.tried.contains_key(&rule))
                && only.is_none_or(|only| only.contains(&self.catalog.rule(rule).name))
        })
    }

    pub(super) fn availability(&self, id: ActorId) -> Option<Availability<'_>> {
        let own = match self.actors.get(&id) {
            Some(actor) => &*actor.history,
            None => (id == ActorId::NOBODY).then_some(&self.history)?,
        };
        Some(Availability::new(&self.catalog, &self.history, own, self.now()))
    }

    fn one_of<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        match choices.len() {
            count @ 2.. => choices.get(self.chance.index(count)),
            _ => choices.first(),
        }
    }
}
