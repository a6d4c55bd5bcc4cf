//! The layers that the engine has, and the actors that have joined each.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use elsa::FrozenVec;

use super::Engine;
use super::history::History;
use super::watching::Watch;
use crate::database::{Database, Swap};
use crate::layer::{FactRequest, Layer, LayerEvent, LayerKind, Section};
use crate::{ActorId, Event, Name, Query, Value};

/// What a layer keeps outside saves.
trait Workspace: Any + Send {
    fn duplicate(&self) -> Box<dyn Workspace>;
}

impl<T: Any + Send + Clone> Workspace for T {
    fn duplicate(&self) -> Box<dyn Workspace> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Workspace> {
    fn clone(&self) -> Self {
        (**self).duplicate()
    }
}

#[derive(Clone)]
pub(super) struct Slot {
    pub kind: &'static LayerKind,
    pub layer: Arc<dyn Layer>,
    workspace: Option<Box<dyn Workspace>>,
    pub watch: Watch,
    pub alarm: Option<super::timeline::TimerKey>,
}

impl Slot {
    pub fn new(kind: &'static LayerKind) -> Self {
        Self {
            kind,
            layer: (kind.link)(&[]),
            workspace: None,
            watch: Watch::default(),
            alarm: None,
        }
    }

    /// Follows a change of one database. `all` returns the databases as they are after it.
    pub fn relink<'a>(&mut self, change: Swap, all: impl Fn() -> Vec<&'a Database>) {
        // A row of the actors sheet may matter to a layer even if it has none of the layer's cells.
        let matters = change.both().any(|it| !it.actors.is_empty() || self.kind.is_used_by(it));
        if matters && !Arc::get_mut(&mut self.layer).is_some_and(|layer| layer.amend(change)) {
            self.layer = (self.kind.link)(&all());
        }
    }
}

/// A bit for each of the engine's layers.
#[derive(Clone, Copy, Default)]
pub(super) struct Membership(u32);

impl Membership {
    pub const ALL: Self = Self(u32::MAX);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, slot: usize) -> bool {
        self.0 >> slot & 1 == 1
    }

    pub fn set(&mut self, slot: usize, is_member: bool) {
        self.0 = self.0 & !(1 << slot) | u32::from(is_member) << slot;
    }

    pub fn include(&mut self, others: Self) {
        self.0 |= others.0;
    }
}

/// The facts of one actor's layers, for the length of one query.
pub(super) struct LayerFactSource<'a> {
    request: FactRequest<'a>,
    /// Owns the values that the layers have computed, so that references to them can be returned.
    values: FrozenVec<Box<Value>>,
}

impl<'a> LayerFactSource<'a> {
    pub fn new(engine: &'a Engine, actor: ActorId, query: Option<&'a Query>) -> Self {
        Self { request: FactRequest { engine, actor, query }, values: FrozenVec::new() }
    }

    pub fn get(&self, fact: &Name) -> Option<&Value> {
        let mut joined = self.request.engine.slots_of(self.request.actor);
        Some(self.keep(joined.find_map(|slot| slot.layer.fact(self.request, fact))?))
    }

    pub fn keep<'s>(&'s self, value: Cow<'s, Value>) -> &'s Value {
        match value {
            Cow::Borrowed(value) => value,
            Cow::Owned(value) => self.values.push_get(Box::new(value)),
        }
    }
}

impl History {
    fn section<T: Section>(&self, kind: &LayerKind) -> Option<&T> {
        (&**self.sections.get(kind.name)? as &dyn Any).downcast_ref()
    }

    fn section_mut<T: Section + Default>(&mut self, kind: &LayerKind) -> Option<&mut T> {
        let section =
            self.sections.entry(kind.name.into()).or_insert_with(|| Box::new(T::default()));
        (&mut **section as &mut dyn Any).downcast_mut()
    }
}

impl Engine {
    pub(super) fn place_of(&self, kind: &LayerKind) -> Option<usize> {
        self.layers.iter().position(|slot| slot.kind.name == kind.name)
    }

    pub(super) fn layers_of(&self, id: ActorId) -> Membership {
        match self.actors.get(&id) {
            Some(actor) => actor.layers,
            None if id == ActorId::NOBODY => self.nobodys_layers,
            None => Membership::default(),
        }
    }

    pub(super) fn slots_of(&self, id: ActorId) -> impl Iterator<Item = &Slot> {
        let joined = self.layers_of(id);
        self.layers.iter().enumerate().filter(move |&(place, _)| joined.has(place)).map(|it| it.1)
    }

    /// Adds the actor to a layer, or takes it out. An actor that leaves keeps its section. Once
    /// [`ActorId::NOBODY`] has joined, anyone may use the layer's verbs.
    pub fn set_member(&mut self, id: ActorId, kind: &LayerKind, is_member: bool) {
        match (self.place_of(kind), self.actors.get_mut(&id)) {
            (Some(place), Some(actor)) => actor.layers.set(place, is_member),
            (Some(place), None) if id == ActorId::NOBODY => {
                self.nobodys_layers.set(place, is_member);
            }
            _ => {}
        }
    }

    pub fn is_member(&self, id: ActorId, kind: &LayerKind) -> bool {
        self.slots_of(id).any(|slot| slot.kind.name == kind.name)
    }

    /// Returns every layer as it was built from the loaded databases.
    pub fn layers(&self) -> impl Iterator<Item = Arc<dyn Layer>> {
        self.layers.iter().map(|slot| Arc::clone(&slot.layer))
    }

    /// Returns the layer as it was built from the loaded databases.
    pub fn layer<T: Layer>(&self, kind: &LayerKind) -> Option<Arc<T>> {
        let layer: Arc<dyn Any + Send + Sync> = self.layers[self.place_of(kind)?].layer.clone();
        layer.downcast().ok()
    }

    /// Returns the facts that the actor's layers supply outside any query. Families such as `tag.`
    /// are left out.
    pub fn layer_facts(&self, id: ActorId) -> Vec<(Name, Value)> {
        let layer_source = LayerFactSource::new(self, id, None);
        let families = self.slots_of(id).flat_map(|slot| slot.kind.facts);
        let names = families.filter(|it| !it.name.ends_with('.')).map(|it| Name::new(it.name));
        names.filter_map(|name| layer_source.get(&name).cloned().map(|it| (name, it))).collect()
    }

    /// Returns the actor's section for a layer, or `None` until [`Self::section_mut`] has made it.
    pub fn section<T: Section>(&self, id: ActorId, kind: &LayerKind) -> Option<&T> {
        self.actors.get(&id)?.history.section(kind)
    }

    pub fn section_mut<T: Section + Default>(
        &mut self,
        id: ActorId,
        kind: &LayerKind,
    ) -> Option<&mut T> {
        self.actors.get_mut(&id)?.history.section_mut(kind)
    }

    /// Returns the world's section for a layer, or `None` until [`Self::world_section_mut`] has
    /// made it.
    pub fn world_section<T: Section>(&self, kind: &LayerKind) -> Option<&T> {
        self.history.section(kind)
    }

    pub fn world_section_mut<T: Section + Default>(&mut self, kind: &LayerKind) -> Option<&mut T> {
        self.history.section_mut(kind)
    }

    /// Returns the state that a layer keeps outside saves and resets, such as its settings.
    pub fn workspace<T: Any>(&self, kind: &LayerKind) -> Option<&T> {
        (self.layers[self.place_of(kind)?].workspace.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn workspace_mut<T: Any + Send + Clone + Default>(
        &mut self,
        kind: &LayerKind,
    ) -> Option<&mut T> {
        let place = self.place_of(kind)?;
        let workspace = self.layers[place].workspace.get_or_insert_with(|| Box::new(T::default()));
        (&mut **workspace as &mut dyn Any).downcast_mut()
    }

    /// Takes a layer's state out of the engine, so that `work` can change both. The state goes back
    /// even if `work` panics.
    pub fn lend<S: Default, T>(
        &mut self,
        place: fn(&mut Self) -> Option<&mut S>,
        work: impl FnOnce(&mut S, &mut Self) -> T,
    ) -> T {
        let state = place(self).map(std::mem::take).unwrap_or_default();
        let mut lent = scopeguard::guard((state, self), |(state, engine)| {
            if let Some(kept) = place(engine) {
                *kept = state;
            }
        });
        let (state, engine) = &mut *lent;
        work(state, engine)
    }

    pub fn tell(&mut self, id: ActorId, event: Arc<dyn LayerEvent>) {
        self.events.push(Event::LayerEvent(id, event));
    }

    pub(super) fn each_layer(&mut self, mut visit: impl FnMut(Arc<dyn Layer>, &mut Self)) {
        (0..self.layers.len()).for_each(|place| visit(self.layers[place].layer.clone(), self));
    }

    pub(crate) fn notify_actor_entered(&mut self, id: ActorId) {
        if self.actors.get(&id).is_some_and(|it| it.arrival.is_some() && !it.profile.is_object) {
            self.each_layer(|layer, engine| layer.on_actor_entered(engine, id));
        }
    }

    pub(super) fn notify_company_changed(&mut self, id: ActorId) {
        let joined = self.layers_of(id);
        for place in (0..self.layers.len()).filter(|&place| joined.has(place)) {
            self.layers[place].layer.clone().on_company_changed(self, id);
        }
    }

    pub(super) fn refresh_layers(&mut self) {
        self.each_layer(Layer::refresh_world);
        self.actors_in_scene().into_iter().for_each(|id| self.refresh_layers_of(id));
    }

    pub(super) fn refresh_layers_of(&mut self, id: ActorId) {
        let layers: Vec<_> = self.slots_of(id).map(|slot| Arc::clone(&slot.layer)).collect();
        layers.into_iter().for_each(|layer| layer.refresh(self, id));
    }
}
