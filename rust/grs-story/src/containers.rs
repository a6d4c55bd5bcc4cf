//! Chests and bodies.

use grs_core::database::story::Remains;
use grs_core::layer::{InterruptPolicy, QueryOptions, Who, with_nearest};
use grs_core::{Name, Query, Selection, Value, supplied};

use crate::inventory::{checked_count, too_many};
use crate::state::{Container, Heap, key};
use crate::{Stack, Story, StoryEvent, names};

/// The [activity](grs_core::layer::LayerContext::enter) of filling a stock at its first opening.
const STOCKING: &str = "story.stocking";

/// A container, as the sheets have it.
struct Origin<'a> {
    id: Name,
    start: Heap,
    per_member: &'a [Name],
    /// For a body, the character's name and its row in the actors sheet.
    owner: Option<(Name, Option<&'a Remains>)>,
}

impl Story<'_> {
    /// Finds the definition of a stock, or of what a character carries, alive or dead.
    fn origin(&self, container: &Who) -> Result<Origin<'_>, String> {
        if let Who::Named(id) = container
            && let Some(stock) = self.sheets.stocks.get(id)
        {
            let (id, start) = (stock.id.clone(), Heap::of(&stock.contents));
            return Ok(Origin { id, start, per_member: &stock.per_member, owner: None });
        }
        let owner = self.character(container).map_err(|why| match container {
            Who::Named(name) => {
                let known = self.sheets.stocks.keys().chain(self.sheets.remains.keys());
                with_nearest("no stock and no character has the name", name, known)
            }
            Who::Actor(_) => why,
        })?;
        let remains = self.sheets.remains_of(&owner.id, &owner.name);
        let start = remains.map(|it| Heap::of(&it.carries)).unwrap_or_default();
        Ok(Origin { id: owner.id, start, per_member: &[], owner: Some((owner.name, remains)) })
    }

    /// Finds a container that the player may search: a stock, or a body that has been laid.
    fn searchable(&self, container: &Who) -> Result<Origin<'_>, String> {
        let origin = self.origin(container)?;
        let Some((name, _)) = &origin.owner else { return Ok(origin) };
        match self.fate(container)? {
            None => Err(format!("{name} is alive, and cannot be searched.")),
            Some(fate) if !fate.has_body => Err(format!("{name} has left no body.")),
            Some(fate) if fate.is_standing => Err(format!("{name} has not fallen yet.")),
            Some(_) => Ok(origin),
        }
    }

    fn inside(&self, origin: &Origin) -> Container {
        let changed = self.state(|state| state.containers.get(&key(&origin.id)).cloned());
        changed.unwrap_or_else(|| Container { items: origin.start.clone(), is_opened: false })
    }

    fn rearrange(&self, origin: &Origin, change: impl FnOnce(&mut Container)) {
        let mut container = self.inside(origin);
        change(&mut container);
        self.change(|state| state.containers.insert(key(&origin.id), container));
    }

    /// Opens a container. That counts as an open screen, so no note opens by itself meanwhile.
    pub fn open(&self, container: &Who) -> Result<(), String> {
        let origin = self.searchable(container)?;
        if let Some(busy) = self.context.subject_of(STOCKING) {
            return Err(format!("`{busy}` is being stocked, and opens by itself afterwards."));
        }
        self.set_screen_open(true);
        if !self.inside(&origin).is_opened && origin.owner.is_none() {
            self.stock_up(&origin);
        }
        let first_look = origin.owner.as_ref().filter(|_| !self.inside(&origin).is_opened);
        let line = first_look.and_then(|(name, remains)| {
            let whose = vec![(supplied::WHO.clone(), Value::Text(name.clone()))];
            self.text((*remains)?.body_line.as_ref(), whose)
        });
        if first_look.is_some() {
            self.rearrange(&origin, |container| container.is_opened = true);
        }
        self.tell(StoryEvent::Opened(origin.id, line));
        Ok(())
    }

    fn stock_up(&self, origin: &Origin) {
        if !origin.per_member.is_empty() && self.members_in_play().is_empty() {
            let id = &origin.id;
            return self.report(format!(
                "`{id}` was opened with nobody of the GrsStory's party in the scene, so it is \
                 stocked at a later opening."
            ));
        }
        let _stocking = self.context.enter(STOCKING, Some(origin.id.clone()));
        self.tell(StoryEvent::Stocking(origin.id.clone()));
        self.context.deliver();
        self.count_bag();
        // A handler may have loaded a save.
        if !self.inside(origin).is_opened {
            self.rearrange(origin, |container| container.is_opened = true);
            let prompts = self.members_in_play().into_iter().flat_map(|member| {
                origin
                    .per_member
                    .iter()
                    .map(move |concept| (member, [stocking_query(concept, &origin.id)].into()))
            });
            self.context.ask_in_turn(prompts, || {});
        }
    }

    pub fn contents(&self, container: &Who) -> Result<Vec<Stack>, String> {
        Ok(self.stacks(self.inside(&self.origin(container)?).items.goods()))
    }

    /// Moves `count` of an item from the container to the party, or all of it if `count` is `None`.
    pub fn take(&self, container: &Who, item: &Name, count: Option<i64>) -> Result<(), String> {
        let origin = self.searchable(container)?;
        let goods = self.inside(&origin).items.goods();
        let Some((item, there)) = goods.into_iter().find(|(it, _)| it == item) else {
            self.sheets.item(item)?;
            return Err(format!("`{}` holds no `{item}`.", origin.id));
        };
        let count = checked_count(count.unwrap_or(there.into()))?;
        if count > there {
            return Err(format!("`{}` holds {there} of `{item}`, not {count}.", origin.id));
        }
        self.expect_room(&item, count)?;
        self.rearrange(&origin, |container| container.items.set(&item, there - count));
        self.add(&item, count);
        Ok(())
    }

    /// Adds items to a stock, or to what a character carries. With no `container`, they go to the
    /// stock that is being filled.
    pub fn stock(&self, container: Option<&Who>, item: &Name, count: i64) -> Result<(), String> {
        let (item, count) = (&self.sheets.item(item)?.id, checked_count(count)?);
        let stocking = self.context.subject_of(STOCKING).map(Who::Named);
        let unnamed = "`stock` must name a container, since none is being stocked.";
        let origin = self.origin(container.or(stocking.as_ref()).ok_or(unnamed)?)?;
        let items = self.inside(&origin).items;
        items.has_room(item, count).then_some(()).ok_or_else(|| too_many(item))?;
        self.rearrange(&origin, |container| container.items.set(item, items.count(item) + count));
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
