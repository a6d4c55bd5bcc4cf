use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use grs_core::Query;

use super::dictionary_list::DictionaryList;
use super::own_facts::OwnFacts;
use super::{GrsActor, GrsFactDictionary};
use crate::arguments::AnyValue;
use crate::ids::store_id;
use crate::runtime::RUNTIME;
use crate::{convert, process};

/// Makes a character respond to a signal, with no script.
///
/// Set `concept`, and connect any signal to this node's `trigger` method. From code,
/// `GrsActor.dispatch()` is shorter and needs no node.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsQuery {
    /// Your word for what has happened, such as `hit` or `see radio`. Rules with this concept can
    /// answer the query.
    #[export]
    #[var(set)]
    concept: GString,

    /// The actor that answers the query. If it is not set, the nearest actor in the scene tree
    /// answers.
    #[export]
    #[var(get, set)]
    actor: PhantomVar<Option<Gd<GrsActor>>>,

    /// The query's own facts, which win over the actor's and the world's. This is the query's first
    /// `GrsFactDictionary` child, or a built-in dictionary if it has no such child. You can also
    /// assign another dictionary.
    #[var(get, set)]
    facts: PhantomVar<Option<Gd<GrsFactDictionary>>>,

    /// Shared dictionaries that this query can also read. GRS looks in them after the actor's own
    /// facts, and before the actor's `extra_facts`.
    #[export]
    extra_facts: DictionaryList,

    /// If true, a query with no parent is kept after it is dispatched, and you must free it
    /// yourself. If false, such a query frees itself at the end of that frame. A query with a
    /// parent never frees itself.
    #[var]
    reusable: bool,

    // The actor and the dictionary are held by id, since either may be freed before the query.
    chosen_actor: Option<InstanceId>,
    chosen_facts: Option<InstanceId>,
    own_facts: OwnFacts,
    base: Base<Node>,
}

#[godot_api]
impl INode for GrsQuery {
    fn init(base: Base<Node>) -> Self {
        Self {
            concept: GString::new(),
            actor: PhantomVar::default(),
            facts: PhantomVar::default(),
            extra_facts: DictionaryList::default(),
            reusable: false,
            chosen_actor: None,
            chosen_facts: None,
            own_facts: OwnFacts::new(&base),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::CHILD_ORDER_CHANGED => {
                if let Some((old, new)) = OwnFacts::follow(self, |this| &mut this.own_facts) {
                    RUNTIME.with(|engine| engine.carry_facts(old, new));
                }
            }
            NodeNotification::PREDELETE => self.own_facts.close(),
            _ => {}
        }
    }

    // A copy or a packed scene must not freeze the actor that was only the nearest.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "actor" && self.chosen_actor.is_none() && !process::is_editor()
        {
            property.usage = PropertyUsageFlags::EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = PackedStringArray::new();
        if crate::names::of_string(&self.concept).is_empty() {
            warnings.push("Set Concept to what has happened, such as \"hit\".");
        }
        if self.get_actor().or_else(|| self.nearest_actor()).is_none() {
            warnings.push("This scene has no GrsActor to ask. Add one, or set Actor.");
        }
        warnings
    }
}

#[godot_api]
impl GrsQuery {
    /// Sends the query to its actor. Returns true if a rule fired.
    #[func(gd_self)]
    pub fn dispatch(mut this: Gd<Self>) -> bool {
        if !process::require_main_thread("dispatch") {
            return false;
        }
        if this.get_parent().is_none() && !this.bind().reusable {
            this.queue_free();
        }
        let prepared = this.bind().prepare();
        convert::or_report(prepared).is_some_and(|(actor, query)| GrsActor::send(&actor, &query))
    }

    /// Dispatches the query. This method ignores its arguments, so that any signal can be connected
    /// to it.
    // gdext cannot declare a vararg method; no signal of Godot's has this many arguments.
    #[expect(clippy::too_many_arguments, unused_variables)]
    #[func(gd_self)]
    fn trigger(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] a: AnyValue,
        #[opt(default = &AnyValue::default())] b: AnyValue,
        #[opt(default = &AnyValue::default())] c: AnyValue,
        #[opt(default = &AnyValue::default())] d: AnyValue,
        #[opt(default = &AnyValue::default())] e: AnyValue,
        #[opt(default = &AnyValue::default())] f: AnyValue,
        #[opt(default = &AnyValue::default())] g: AnyValue,
        #[opt(default = &AnyValue::default())] h: AnyValue,
        #[opt(default = &AnyValue::default())] i: AnyValue,
        #[opt(default = &AnyValue::default())] j: AnyValue,
        #[opt(default = &AnyValue::default())] k: AnyValue,
        #[opt(default = &AnyValue::default())] l: AnyValue,
    ) {
        Self::dispatch(this);
    }

    #[func]
    fn set_concept(&mut self, value: GString) {
        self.concept = value;
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<GrsActor>> {
        match self.chosen_actor {
            Some(id) => Gd::try_from_instance_id(id).ok(),
            None if process::is_editor() => None,
            None => self.nearest_actor(),
        }
    }

    #[func]
    fn set_actor(&mut self, value: Option<Gd<GrsActor>>) {
        self.chosen_actor = value.map(|actor| actor.instance_id_unchecked());
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn get_facts(&self) -> Option<Gd<GrsFactDictionary>> {
        let chosen = self.chosen_facts.and_then(|id| Gd::try_from_instance_id(id).ok());
        chosen.or_else(|| self.own_facts.get())
    }

    #[func]
    fn set_facts(&mut self, value: Option<Gd<GrsFactDictionary>>) {
        self.chosen_facts = value.map(|dictionary| dictionary.instance_id_unchecked());
    }
}

impl GrsQuery {
    /// Builds the engine's query. The stored facts are copied, so that a query left waiting
    /// outlives this node.
    fn prepare(&self) -> Result<(Gd<GrsActor>, Query), String> {
        let concept = crate::names::of_string(&self.concept);
        if concept.is_empty() {
            return Err(format!("the GrsQuery `{}` has no concept.", self.base().get_name()));
        }
        let actor = self.get_actor().ok_or_else(|| match self.chosen_actor {
            Some(_) => format!("the actor of the GrsQuery for `{concept}` has been freed."),
            None => format!("the GrsQuery for `{concept}` has no actor. Set its `actor`."),
        })?;
        let store = self.get_facts().map(|facts| store_id(facts.instance_id()));
        let facts = store.map(|store| RUNTIME.with(|engine| engine.stored_facts(store)));
        let mut query = Query::new(concept, facts.unwrap_or_default());
        query.bindings = store;
        query.extra_stores = self.extra_facts.stores();
        Ok((actor, query))
    }

    fn nearest_actor(&self) -> Option<Gd<GrsActor>> {
        GrsActor::nearest_to(self.to_gd().upcast())
    }
}
