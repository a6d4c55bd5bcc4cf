//! Chests and bodies.

use grs_core::database::story::Remains;
use grs_core::layer::{InterruptPolicy, QueryOptions, Who, with_nearest};
use grs_core::{Name, Query, Selection, Value};

use crate::inventory::{checked_count, too_many};
use crate::item_counts::ItemCounts;
use crate::state::{Container, key};
use crate::{Stack, Story, StoryEvent, names};

/// The [activity](grs_core::layer::LayerContext::enter) of filling a stock at its first opening.
const STOCKING: &str = "story.stocking";

/// A container, as the sheets have it.
struct ContainerSpec<'a> {
    id: Name,
    start: &'a [(Name, u32)],
    per_member: &'a [Name],
    /// For a body, the character's name and its row in the actors sheet.
    owner: Option<(Name, Option<&'a Remains>)>,
}

impl Story<'_> {
    /// Finds the definition of a stock, or of what a character carries, alive or dead.
    fn spec(&self, container: &Who) -> Result<ContainerSpec<'_>, String> {
        if let Who::Named(id) = container
            && let Some(stock) = self.layer.stocks.get(id)
        {
            let (id, start) = (stock.id.clone(), &stock.contents);
            return Ok(ContainerSpec { id, start, per_member: &stock.per_member, owner: None });
        }
        let owner = self.character(container).map_err(|why| match container {
            Who::Named(name) => {
                let known = self.layer.stocks.keys().chain(self.layer.remains.keys());
                with_nearest("no stock and no character has the name", name, known)
            }
            Who::Actor(_) => why,
        })?;
        let remains = self.layer.remains_of(&owner.id, &owner.name);
        let start = remains.map_or(&[][..], |it| &it.carries);
        Ok(ContainerSpec {
            id: owner.id,
            start,
            per_member: &[],
            owner: Some((owner.name, remains)),
        })
    }

    /// Finds a container that the player may search: a stock, or a body that has been laid.
    fn searchable(&self, container: &Who) -> Result<ContainerSpec<'_>, String> {
        let spec = self.spec(container)?;
        let Some((name, _)) = &spec.owner else { return Ok(spec) };
        match self.fate(container)? {
            None => Err(format!("{name} is alive, and cannot be searched.")),
            Some(fate) if !fate.has_body => Err(format!("{name} has left no body.")),
            Some(fate) if fate.is_standing => Err(format!("{name} has not fallen yet.")),
            Some(_) => Ok(spec),
        }
    }

    fn look_into<T>(&self, spec: &ContainerSpec, look: impl FnOnce(&ItemCounts) -> T) -> T {
        self.state(|state| match state.containers.get(&key(&spec.id)) {
            Some(changed) => look(&changed.items),
            None => look(&ItemCounts::of(spec.start)),
        })
    }

    fn is_opened(&self, spec: &ContainerSpec) -> bool {
        self.state(|state| state.containers.get(&key(&spec.id)).is_some_and(|it| it.is_opened))
    }

    fn change_container(&self, spec: &ContainerSpec, change: impl FnOnce(&mut Container)) {
        let untouched = || Container { items: ItemCounts::of(spec.start), is_opened: false };
        self.change(|state| {
            change(state.containers.entry(key(&spec.id)).or_insert_with(untouched))
        });
    }

    /// Opens a container. That counts as an open screen, so no note opens by itself meanwhile.
    pub fn open(&self, container: &Who) -> Result<(), String> {
        let spec = self.searchable(container)?;
        if let Some(busy) = self.context.subject_of(STOCKING) {
            return Err(format!("`{busy}` is being stocked, and opens by itself afterwards."));
        }
        self.set_screen_open(true);
        if !self.is_opened(&spec) && spec.owner.is_none() {
            self.stock_up(&spec);
        }
        let first_look = spec.owner.as_ref().filter(|_| !self.is_opened(&spec));
        let line = first_look.and_then(|(name, remains)| {
            self.text_about((*remains)?.body_line.as_ref(), &spec.id, name)
        });
        if first_look.is_some() {
            self.change_container(&spec, |container| container.is_opened = true);
        }
        self.tell(StoryEvent::Opened(spec.id, line));
        Ok(())
    }

    fn stock_up(&self, spec: &ContainerSpec) {
        if !spec.per_member.is_empty() && self.members_in_play().is_empty() {
            let id = &spec.id;
            return self.report(format!(
                "`{id}` was opened with nobody of the GrsStory's party in the scene, so it is \
                 stocked at a later opening."
            ));
        }
        let _stocking = self.context.enter(STOCKING, Some(spec.id.clone()));
        self.tell(StoryEvent::Stocking(spec.id.clone()));
        self.context.deliver();
        self.count_bag();
        // A handler may have loaded a save.
        if !self.is_opened(spec) {
            self.change_container(spec, |container| container.is_opened = true);
            let prompts = self.members_in_play().into_iter().flat_map(|member| {
                spec.per_member
                    .iter()
                    .map(move |concept| (member, [stocking_query(concept, &spec.id)].into()))
            });
            self.context.ask_in_turn(prompts, || {});
        }
    }

    pub fn contents(&self, container: &Who) -> Result<Vec<Stack>, String> {
        Ok(self.stacks(self.look_into(&self.spec(container)?, ItemCounts::goods)))
    }

    /// Moves `count` of an item from the container to the party, or all of it if `count` is `None`.
    pub fn take(&self, container: &Who, item: &Name, count: Option<i64>) -> Result<(), String> {
        let spec = self.searchable(container)?;
        let Some((item, there)) = self.look_into(&spec, |items| items.get(item)) else {
            self.layer.item(item)?;
            return Err(format!("`{}` holds no `{item}`.", spec.id));
        };
        let count = checked_count(count.unwrap_or(there.into()))?;
        if count > there {
            return Err(format!("`{}` holds {there} of `{item}`, not {count}.", spec.id));
        }
        self.expect_room(&item, count)?;
        self.change_container(&spec, |container| container.items.set(&item, there - count));
        self.add(&item, count);
        Ok(())
    }

    /// Adds items to a stock, or to what a character carries. With no `container`, they go to the
    /// stock that is being filled.
    pub fn stock(&self, container: Option<&Who>, item: &Name, count: i64) -> Result<(), String> {
        let (item, count) = (&self.layer.item(item)?.id, checked_count(count)?);
        let stocking = self.context.subject_of(STOCKING).map(Who::Named);
        let unnamed = "`stock` must name a container, since none is being stocked.";
        let spec = self.spec(container.or(stocking.as_ref()).ok_or(unnamed)?)?;
        if !self.look_into(&spec, |items| items.has_room(item, count)) {
            return Err(too_many(item));
        }
        self.change_container(&spec, |Container { items, .. }| {
            items.set(item, items.count(item) + count)
        });
        Ok(())
    }
}

fn stocking_query(concept: &Name, container: &Name) -> Query {
    let facts = vec![(names::CONTAINER.clone(), Value::Text(container.clone()))];
    let query = Query::new(concept.clone(), facts);
    let options = QueryOptions {
        policy: InterruptPolicy::Insists,
        selection: Some(Selection::FirstRow),
        ..QueryOptions::default()
    };
    query.on(options)
}
