//! The facts that one query sees, in lookup order.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use elsa::FrozenVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Engine;
use super::actors::Actor;
use super::conversations::Casts;
use super::facts::Store;
use super::layers::LayerFactSource;
use crate::catalog::Numeric;
use crate::name::supplied::{
    CONCEPT, FROM, FROM_DISTANCE, RANDOMNUM, SECONDS_SILENT, SPEAKERS_NEARBY, WHO,
};
use crate::{ActorId, Catalog, Facts, Name, Origin, Query, StoreId, Value};

/// The bound facts that the host has computed for one query.
pub(crate) type Computed = FxHashMap<(StoreId, Name), Option<Value>>;

/// What a query needs from the host before it can be evaluated.
pub(crate) struct HostNeeds {
    /// Whether any store that the query looks in has bound facts.
    pub bindings: bool,
    /// The busy actors, if the query needs `speakers_nearby`.
    pub speakers: Option<Vec<ActorId>>,
    /// The query's sender, if the query needs `from_distance`.
    pub sender: Option<ActorId>,
    /// Whether the query needs the facts of other actors.
    pub others: bool,
}

impl HostNeeds {
    pub fn nothing(&self) -> bool {
        !self.bindings && !self.others && self.speakers.is_none() && self.sender.is_none()
    }
}

/// What is known of one actor's query beyond the stores.
pub(crate) struct Gathered {
    pub actor: ActorId,
    pub extra_stores: Vec<StoreId>,
    supplied: SmallVec<[(&'static Name, Value); 3]>,
    /// The rules that won but could not pay, each with the reason.
    pub unpaid: Vec<(Name, String)>,
    /// Whether a fact that should be a number was found to hold text.
    pub(super) has_met_text: Cell<bool>,
    /// The facts of other actors, such as `attacker.health`. Of two with one name, the later counts.
    pub others: Vec<(Name, Option<Value>)>,
    /// For an explanation, this has the stores as the concept's writes would leave them.
    pub previews: Vec<(StoreId, Store)>,
    pub casts: RefCell<Option<Box<Casts>>>,
}

impl Gathered {
    pub fn new(actor: ActorId, extra_stores: Vec<StoreId>) -> Self {
        let (supplied, unpaid, has_met_text, others, previews, casts) = Default::default();
        Self { actor, extra_stores, supplied, unpaid, has_met_text, others, previews, casts }
    }

    pub fn with_casts<T>(&self, work: impl FnOnce(&mut Casts) -> T) -> T {
        work(self.casts.borrow_mut().get_or_insert_default())
    }

    pub fn supplied(&self, fact: &Name) -> Option<&Value> {
        self.supplied.iter().find(|(name, _)| *name == fact).map(|(_, value)| value)
    }

    pub fn supply(&mut self, fact: &'static Name, value: Value) {
        self.supplied.push((fact, value));
    }
}

pub(super) struct Scope<'a> {
    query: &'a Query,
    concept: Value,
    gathered: &'a Gathered,
    own_bindings: Option<(StoreId, &'a Store)>,
    /// The facts of the actor's layers, or `None` if neither the actor nor the query has any.
    layer_source: Option<Box<LayerFactSource<'a>>>,
    stores: SmallVec<[(StoreId, &'a Store, Origin); 4]>,
    computed: &'a Computed,
    catalog: &'a Catalog,
    /// Owns the numbers that were parsed from texts, so that references to them can be returned.
    spelt: FrozenVec<Box<Value>>,
}

pub(super) enum Lookup<'a> {
    Found(&'a Value, Origin),
    Uncomputed(StoreId),
}

impl Scope<'_> {
    pub fn look_up(&self, fact: &Name) -> Option<Lookup<'_>> {
        if *fact == *CONCEPT {
            return Some(Lookup::Found(&self.concept, Origin::Supplied));
        }
        Some(match self.find(fact)? {
            Lookup::Found(value @ Value::Text(text), origin) => match self.catalog.numeric(fact) {
                Some(numeric) => {
                    Lookup::Found(self.as_number(text, numeric).unwrap_or(value), origin)
                }
                None => Lookup::Found(value, origin),
            },
            other => other,
        })
    }

    #[cold]
    fn as_number(&self, text: &Name, numeric: Numeric) -> Option<&Value> {
        let spelt = match numeric {
            Numeric::Declared(kind) => Value::spelt(text, kind),
            Numeric::TestedForRange => None,
        };
        if spelt.is_none() {
            self.gathered.has_met_text.set(true);
        }
        Some(self.spelt.push_get(Box::new(spelt?)))
    }

    #[inline]
    fn find(&self, fact: &Name) -> Option<Lookup<'_>> {
        let own = self.query.own_fact(fact).map(|value| Lookup::Found(value, Origin::Query));
        own.or_else(|| {
            let (id, _) = self.own_bindings.filter(|(_, store)| store.bound.contains(fact))?;
            self.computed_in(id, fact, Origin::Query)
        })
        .or_else(|| Some(Lookup::Found(self.gathered.supplied(fact)?, Origin::Supplied)))
        .or_else(|| {
            Some(Lookup::Found(
                self.of_layers(self.layer_source.as_ref()?, fact)?,
                Origin::Supplied,
            ))
        })
        .or_else(|| {
            self.stores.iter().find_map(|&(id, store, origin)| {
                if !store.bound.is_empty() && store.bound.contains(fact) {
                    self.computed_in(id, fact, origin)
                } else {
                    store.get(fact).map(|value| Lookup::Found(value, origin))
                }
            })
        })
        .or_else(|| {
            let (_, value) = self.gathered.others.iter().rfind(|it| it.0 == *fact)?;
            Some(Lookup::Found(value.as_ref()?, Origin::OtherActor))
        })
        .or_else(|| Some(Lookup::Found(self.catalog.default_of(fact)?, Origin::Default)))
    }

    #[inline(never)]
    fn of_layers<'s>(
        &'s self,
        layer_source: &'s LayerFactSource,
        fact: &Name,
    ) -> Option<&'s Value> {
        let of_layer = self.query.options.as_ref().and_then(|it| it.facts.as_ref()?.get(fact));
        of_layer.map(|value| layer_source.keep(value)).or_else(|| layer_source.get(fact))
    }

    fn computed_in(&self, store: StoreId, fact: &Name, origin: Origin) -> Option<Lookup<'_>> {
        match self.computed.get(&(store, fact.clone())) {
            None => Some(Lookup::Uncomputed(store)),
            Some(value) => value.as_ref().map(|value| Lookup::Found(value, origin)),
        }
    }
}

impl Facts for Scope<'_> {
    fn get(&self, fact: &Name) -> Option<&Value> {
        match self.look_up(fact)? {
            Lookup::Found(value, _) => Some(value),
            Lookup::Uncomputed(_) => None,
        }
    }
}

impl Engine {
    pub(super) fn scope<'a>(
        &'a self,
        query: &'a Query,
        gathered: &'a Gathered,
        computed: &'a Computed,
    ) -> Scope<'a> {
        let actor = self.actors.get(&gathered.actor);
        let mut stores = SmallVec::new();
        let mut add = |id: StoreId, origin| {
            let preview = gathered.previews.iter().find(|it| it.0 == id).map(|it| &it.1);
            if let Some(store) = preview.or_else(|| self.stores.get(&id)) {
                stores.push((id, store, origin));
            }
        };
        actor.iter().for_each(|actor| add(actor.store, Origin::Actor));
        query.extra_stores.iter().for_each(|&id| add(id, Origin::QueryExtra));
        gathered.extra_stores.iter().for_each(|&id| add(id, Origin::ActorExtra));
        add(self.world, Origin::World);
        // The later speakers of a conversation see what a layer sent with its query too.
        let has_layers = !actor.map_or(self.nobodys_layers, |actor| actor.layers).is_empty()
            || query.options.as_ref().is_some_and(|it| it.facts.is_some());
        Scope {
            query,
            concept: Value::Text(query.concept.clone()),
            gathered,
            own_bindings: query.bindings.and_then(|id| Some((id, self.stores.get(&id)?))),
            layer_source: has_layers
                .then(|| Box::new(LayerFactSource::new(self, gathered.actor, Some(query)))),
            stores,
            computed,
            catalog: &self.catalog,
            spelt: FrozenVec::new(),
        }
    }

    /// Whether the query needs the fact and does not state it.
    pub(crate) fn must_supply(&self, query: &Query, fact: &Name) -> bool {
        self.catalog.uses(&query.concept, fact) && query.own_fact(fact).is_none()
    }

    /// Adds the supplied facts that need no host, and returns what else the query needs. A dry run
    /// leaves the generator as it is.
    pub(crate) fn supply_facts(
        &mut self,
        query: &Query,
        actors: &mut [Gathered],
        dry_run: bool,
    ) -> HostNeeds {
        let needs = self.catalog.needs(&query.concept);
        let lacks = |is_needed: bool, fact: &Name| is_needed && query.own_fact(fact).is_none();
        let roll = lacks(needs.roll, &RANDOMNUM).then(|| self.draw_randomnum_for(query, dry_run));
        let has_bindings =
            |id: &StoreId| self.stores.get(id).is_some_and(|it| !it.bound.is_empty());
        let mut bindings =
            query.bindings.iter().chain(&query.extra_stores).chain([&self.world]).any(has_bindings);
        for gathered in actors {
            if let Some(number) = roll {
                gathered.supply(&RANDOMNUM, Value::Float(number));
            }
            let Some(actor) = self.actors.get(&gathered.actor) else { continue };
            bindings |= gathered.extra_stores.iter().chain([&actor.store]).any(has_bindings);
            let name = if self.catalog.tells_namesakes_apart() {
                &actor.pointer
            } else {
                &actor.profile.name
            };
            gathered.supply(&WHO, Value::Text(name.clone()));
            gathered.supply(&SECONDS_SILENT, Value::Float(self.seconds_silent(actor)));
            if let Some(sender) = &query.sender {
                let own = self
                    .catalog
                    .tells_namesakes_apart()
                    .then(|| self.actors.get(&sender.actor))
                    .flatten();
                let name = own
                    .map(|it| &it.pointer)
                    .filter(|it| **it == sender.name)
                    .unwrap_or(&sender.name);
                gathered.supply(&FROM, Value::Text(name.clone()));
            }
        }
        HostNeeds {
            bindings,
            speakers: lacks(needs.speakers_nearby, &SPEAKERS_NEARBY).then(|| self.busy_actors()),
            sender: query.sender_id().filter(|_| lacks(needs.from_distance, &FROM_DISTANCE)),
            others: needs.other_actors,
        }
    }

    pub(super) fn seconds_silent(&self, actor: &Actor) -> f64 {
        match actor.history.silent_since {
            _ if actor.is_busy() => 0.0,
            Some(since) => (self.now() - since).seconds(),
            None => f64::INFINITY,
        }
    }

    /// Returns the store whose binding must be computed before the query can see the fact.
    pub(crate) fn uncomputed(
        &self,
        (query, gathered, computed): super::QueryInputs,
        fact: &Name,
    ) -> Option<StoreId> {
        match self.scope(query, gathered, computed).look_up(fact)? {
            Lookup::Uncomputed(store) => Some(store),
            Lookup::Found(..) => None,
        }
    }

    /// Returns the bound facts that the query needs, and that nothing earlier in the lookup order
    /// has. Each store's are in order of name.
    pub(crate) fn uncomputed_facts(
        &self,
        (query, gathered, computed): super::QueryInputs,
    ) -> Vec<Name> {
        let scope = self.scope(query, gathered, computed);
        let stores = scope.stores.iter().map(|&(_, store, _)| store);
        let (used, mut facts) = (self.catalog.facts_used(&query.concept), Vec::new());
        for Store { bound, .. } in scope.own_bindings.map(|it| it.1).into_iter().chain(stores) {
            match bound.len() > used.len() * 4 {
                true => {
                    facts.extend(BTreeSet::from_iter(used.iter().filter_map(|it| bound.get(it))))
                }
                false => facts.extend(bound.iter().filter(|&fact| used.contains(fact))),
            }
        }
        facts.retain(|fact| matches!(scope.look_up(fact), Some(Lookup::Uncomputed(_))));
        facts.into_iter().cloned().collect()
    }
}
