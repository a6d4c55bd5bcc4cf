use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::{Name, StoreId, Time, Value};
use rustc_hash::FxHashMap;

use crate::arguments::{AnyValue, FactTable};
use crate::host::GodotHost;
use crate::ids::store_id;
use crate::runtime::RUNTIME;
use crate::{convert, engine, names, process, signals};

/// Holds named facts that rules can test.
///
/// A fact is a number, a bool or a text, such as `health` or `weather`. Rules ignore case when they
/// compare names and texts.
///
/// Every `GrsActor` has a dictionary as `facts`, and `GRS.facts` holds the world's. To fill an
/// actor's facts in the inspector, add a dictionary as the actor's child. To share facts, list one
/// dictionary in several actors' `extra_facts`.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsFactDictionary {
    /// The facts that the dictionary starts with. A value that was written in play, or that the
    /// actor remembers from an earlier scene, wins over the one here. `GRS.reset()` restores these
    /// values.
    #[export]
    #[var(set)]
    initial_facts: FactTable,
    bindings: FxHashMap<Name, Callable>,
    store: StoreId,
    pub(super) is_being_freed: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for GrsFactDictionary {
    fn init(base: Base<Node>) -> Self {
        let store = store_id(base.to_init_gd().instance_id());
        RUNTIME.with(|engine| {
            engine.add_store(store);
            engine.set_quiet(store, !process::on_main_thread());
        });
        Self {
            initial_facts: FactTable::default(),
            bindings: FxHashMap::default(),
            store,
            is_being_freed: false,
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        self.is_being_freed |= what == NodeNotification::PREDELETE;
        if what == NodeNotification::ENTER_TREE {
            RUNTIME.with(|engine| engine.set_quiet(self.store, false));
            // A script may have filled `initial_facts` in place, which calls no setter.
            if !self.initial_facts.0.is_empty() {
                self.apply_initial_facts();
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let problems = convert::entries(&self.initial_facts.0).into_iter().filter_map(Result::err);
        problems.map(|problem| GString::from(&format!("In Initial Facts, {problem}"))).collect()
    }
}

impl Drop for GrsFactDictionary {
    fn drop(&mut self) {
        RUNTIME.with(|engine| engine.remove_store(self.store));
        signals::forget(self.store.0, &[&signals::FACT_CHANGED]);
    }
}

#[godot_api]
impl GrsFactDictionary {
    /// Emitted when a stored fact changes, whether a script set it, a rule wrote it or its time ran
    /// out. `value` is null if the fact was erased. A fact from `bind_fact()` does not emit this.
    #[signal]
    fn fact_changed(name: GString, value: Variant);

    /// Sets a fact to a number, a bool or a text, or erases it if `value` is null. This removes any
    /// callable that `bind_fact()` gave the fact.
    ///
    /// If `seconds` is above 0, the fact is erased after that much game time:
    /// `set_fact("alert", true, 30)`.
    #[func(gd_self)]
    fn set_fact(
        this: Gd<Self>,
        name: StringName,
        value: Variant,
        #[opt(default = 0.0)] seconds: f64,
    ) {
        let fact = names::of_string_name(&name);
        let lifetime = Time::from_seconds(if seconds == f64::INFINITY { 0.0 } else { seconds });
        let lifetime =
            lifetime.ok_or_else(|| format!("the fact `{fact}` cannot last {seconds} seconds."));
        let checked = convert::value(&fact, &value).and_then(|value| Ok((value, lifetime?)));
        let Some((mut value, lifetime)) = convert::or_report(checked) else { return };
        // This is a fast path. Games set facts every frame, and seldom with a listener or a
        // binding.
        let store = store_id(this.instance_id_unchecked());
        let mut is_watched = false;
        let is_done = process::on_main_thread()
            && signals::FACT_CHANGED.if_connected_on_living(store.0).is_none()
            && RUNTIME.with(|engine| {
                let is_stored = engine.wake_store_unless_bound(store, &fact);
                if is_stored {
                    engine.write_fact_quietly(store, &fact, value.take(), lifetime);
                }
                is_watched = engine.has_dirty_layer();
                is_stored
            });
        if !is_done {
            Self::write(this, vec![(fact, value)], lifetime);
        } else if is_watched {
            RUNTIME.deliver(&GodotHost);
        }
    }

    /// Sets each fact in `facts`, as `set_fact()` does. The dictionary's other facts stay as they
    /// are.
    #[func(gd_self)]
    fn set_facts(this: Gd<Self>, facts: FactTable) {
        let entries = convert::entries(&facts.0).into_iter().filter_map(convert::or_report);
        Self::write(this, entries.collect(), Time::ZERO);
    }

    /// Returns the fact's value, or `default` if this dictionary lacks the fact. For a bound fact,
    /// this calls its callable.
    #[func(gd_self)]
    fn get_fact(
        this: Gd<Self>,
        name: StringName,
        #[opt(default = &AnyValue::default())] default: AnyValue,
    ) -> Variant {
        let value = RUNTIME.read_fact(
            &GodotHost,
            store_id(this.instance_id()),
            &names::of_string_name(&name),
        );
        value.map_or(default.0, |value| convert::variant(Some(&value)))
    }

    /// Returns true if this dictionary has the fact. For a bound fact, this calls its callable to
    /// find out.
    #[func(gd_self)]
    fn has_fact(this: Gd<Self>, name: StringName) -> bool {
        !Self::get_fact(this, name, AnyValue::default()).is_nil()
    }

    /// Removes a fact, whether it is stored or was bound with `bind_fact()`.
    #[func(gd_self)]
    fn erase_fact(this: Gd<Self>, name: StringName) {
        Self::write(this, vec![(names::of_string_name(&name), None)], Time::ZERO);
    }

    /// Removes every fact, including those that were bound with `bind_fact()`.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        let names = RUNTIME.with(|engine| engine.fact_names(store_id(this.instance_id())));
        Self::write(this, names.into_iter().map(|name| (name, None)).collect(), Time::ZERO);
    }

    /// Returns a copy of every fact, sorted by name. This calls the callable of each bound fact.
    #[func(gd_self)]
    fn to_dictionary(this: Gd<Self>) -> VarDictionary {
        let store = store_id(this.instance_id());
        let mut facts = VarDictionary::new();
        for name in RUNTIME.with(|engine| engine.fact_names(store)) {
            if let Some(value) = RUNTIME.read_fact(&GodotHost, store, &name) {
                facts.set(name.as_str(), &convert::variant(Some(&value)));
            }
        }
        facts
    }

    /// Binds a fact to a callable that computes it on demand, as in
    /// `bind_fact("health", func(): return health)`. GRS calls it at most once a query, and only if
    /// a rule or line that could answer the concept uses the fact.
    ///
    /// The callable takes no arguments, and may read other facts. If it returns null, or its object
    /// is freed, the fact counts as missing.
    #[func(gd_self)]
    fn bind_fact(mut this: Gd<Self>, name: StringName, callable: Callable) {
        let fact = names::of_string_name(&name);
        if fact.is_empty() || !callable.is_valid() {
            return godot_error!(
                "GRS: bind_fact(\"{fact}\", ...) needs a name and a valid callable."
            );
        }
        RUNTIME.with(|engine| engine.set_bound(store_id(this.instance_id()), &fact, true));
        // The old callable is dropped after the bind ends, since it may hold the last reference to
        // a script.
        let _replaced = this.bind_mut().bindings.insert(fact, callable);
    }

    /// Sets `initial_facts`.
    #[func]
    fn set_initial_facts(&mut self, facts: FactTable) {
        self.initial_facts = facts;
        self.apply_initial_facts();
    }
}

impl GrsFactDictionary {
    fn apply_initial_facts(&mut self) {
        if process::is_editor() {
            return self.base_mut().update_configuration_warnings();
        }
        let facts = convert::facts(&self.initial_facts.0);
        RUNTIME.with(|engine| engine.set_initial_facts(self.store, facts));
    }

    fn write(mut this: Gd<Self>, facts: Vec<(Name, Option<Value>)>, lifetime: Time) {
        let store = store_id(this.instance_id());
        let was_bound = |fact: &&Name| RUNTIME.with(|engine| engine.set_bound(store, fact, false));
        let unbound = facts.iter().map(|(fact, _)| fact).filter(was_bound);
        let _replaced: Vec<_> = unbound.map(|fact| this.bind_mut().bindings.remove(fact)).collect();
        // Another thread may free a dictionary that is outside the tree, so the main thread must
        // not emit on that one.
        let is_quiet = !process::on_main_thread() && !this.is_inside_tree();
        engine::update(|engine| {
            engine.set_quiet(store, is_quiet);
            for (fact, value) in facts {
                engine.write_fact(store, fact, value, lifetime);
            }
        });
    }

    pub fn compute(this: &Gd<Self>, fact: &Name) -> Option<Value> {
        let callable = this.bind().bindings.get(fact).filter(|it| it.is_valid())?.clone();
        let result = callable.callv(&VarArray::new());
        convert::or_report(convert::value(fact, &result))?
    }

    pub fn take_bindings_from(&mut self, other: &mut Self) {
        for (fact, callable) in other.bindings.drain() {
            RUNTIME.with(|engine| {
                engine.set_bound(other.store, &fact, false);
                engine.set_bound(self.store, &fact, true);
            });
            self.bindings.entry(fact).or_insert(callable);
        }
    }
}
