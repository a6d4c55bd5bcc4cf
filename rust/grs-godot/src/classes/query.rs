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

/// A query as a node, so that a signal can make a character speak with no script.
///
/// Set `concept`, and connect any signal to `trigger`. From code, `GrsActor.dispatch()` is shorter
/// and needs no node.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsQuery {
    /// What has happened, such as `hit` or `see radio`.
    #[export]
    #[var(set)]
    concept: GString,

    /// Who is asked. Left empty, it is the nearest actor in the scene tree.
    #[export]
    #[var(get, set)]
    actor: PhantomVar<Option<Gd<GrsActor>>>,

    /// The query's own facts, which win over all others: its `GrsFactDictionary` child if it has
    /// one, or else a built-in one. Another dictionary may be assigned.
    #[var(get, set)]
    facts: PhantomVar<Option<Gd<GrsFactDictionary>>>,

    /// Further facts to look in. They come after the actor's own and before its `extra_facts`.
    #[export]
    extra_facts: DictionaryList,

    /// A query with no parent frees itself at the end of the frame in which it is dispatched. Set
    /// this to keep it, and free it yourself.
    #[var]
    reusable: bool,

    // By id, since either may be freed first.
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

    /// Dispatches the query and ignores its own arguments, so any signal can be connected to it.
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
    /// The stored facts are copied, so that a query left waiting outlives this node.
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
