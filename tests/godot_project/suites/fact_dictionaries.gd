extends TestCase
## Stored and bound facts.

const SHEETS = """
	name,concept,criteria,applyactor,response
	Near,near,distance<5 distance>0,,near
	Far,near,distance>=5,,far {distance}
	Show,show,,,{x}
	Count,count,,n:++1:5,
"""

var calls = 0


func _distance():
	calls += 1
	return 7


func test_values_come_back_as_they_were_set():
	var facts = spawn("Em").facts
	var values = {"a": 9007199254740993, "b": 0.1, "c": true, "d": " Text ", "e": INF}
	facts.set_facts(values)
	same(facts.to_dictionary(), values)
	same([facts.get_fact("A"), facts.get_fact("c")], [9007199254740993, true])
	same([facts.get_fact("z"), facts.get_fact("z", 5), facts.has_fact("z")], [null, 5, false])
	facts.set_fact("a", null)
	facts.erase_fact("B")
	same(facts.to_dictionary().keys(), ["c", "d", "e"])
	facts.clear()
	same(facts.to_dictionary(), {})


func test_a_bad_value_is_an_error_that_names_the_fact_and_changes_nothing():
	GRS.facts.set_fact("x", 1)
	for value in [[], self, NAN]:
		expect("the fact `x` cannot be")
		GRS.facts.set_fact("x", value)
	expect("the fact `x` cannot last -1 seconds")
	GRS.facts.set_fact("x", 2, -1.0)
	expect("a fact's name cannot be empty")
	GRS.facts.set_fact(" ", 2)
	same(GRS.facts.to_dictionary(), {"x": 1})


func test_fact_changed_tells_of_scripts_rules_and_lifetimes():
	use(SHEETS)
	var em = spawn("Em")
	var changes = []
	em.facts.fact_changed.connect(func(fact, value): changes.append([fact, value]))
	em.facts.set_fact("x", "a", 1.0)
	em.facts.set_fact("x", "a", 2.0)
	em.facts.erase_fact("never set")
	em.dispatch("count")
	GRS.advance(1.5)
	same(changes, [["x", "a"], ["n", 1]])
	GRS.advance(10.0)
	same(changes.slice(2), [["x", null], ["n", null]])


func test_initial_facts_yield_to_written_ones_and_come_back_on_reset():
	var facts = GrsFactDictionary.new()
	facts.set_fact("a", 9)
	facts.initial_facts = {"a": 1, "b": 2}
	facts.initial_facts["c"] = 3
	add_child(facts)
	facts.erase_fact("b")
	same(facts.to_dictionary(), {"a": 9, "c": 3})
	facts.set_fact("d", 4)
	GRS.reset()
	same(facts.to_dictionary(), {"a": 1, "b": 2, "c": 3})


func test_an_actor_uses_a_dictionary_child_and_loses_nothing_by_it():
	var actor = GrsActor.new()
	actor.facts.set_fact("early", 1)
	actor.facts.bind_fact("distance", _distance)
	same(actor.get_child_count(), 0)
	var child = GrsFactDictionary.new()
	child.initial_facts = {"early": 0, "own": 2}
	actor.add_child(child)
	same(actor.facts, child)
	var expected = {"distance": 7, "early": 1, "own": 2}
	same(child.to_dictionary(), expected)
	child.free()
	same(actor.facts.to_dictionary(), expected)
	actor.facts.free()
	same(actor.facts.to_dictionary(), expected)
	var built_in = actor.facts
	actor.free()
	check(not is_instance_valid(built_in))


func test_extra_facts_come_between_the_actor_and_the_world():
	use(SHEETS)
	var em = spawn("Em")
	var faction = GrsFactDictionary.new()
	var map = GrsFactDictionary.new()
	faction.set_fact("x", "faction")
	map.set_fact("x", "map")
	GRS.facts.set_fact("x", "world")
	em.extra_facts.append(map)
	same(reply(em, "show"), "map")
	em.extra_facts = [faction, null, map]
	same(reply(em, "show"), "faction")
	faction.free()
	same(reply(em, "show"), "map")
	em.facts.set_fact("x", "own")
	same(reply(em, "show"), "own")
	em.facts.clear()
	map.free()
	same(reply(em, "show"), "world")


func test_a_binding_is_called_once_a_query_and_only_if_it_is_used():
	use(SHEETS)
	var em = spawn("Em")
	em.facts.bind_fact("distance", _distance)
	same([reply(em, "near"), calls], ["far 7", 1])
	same([reply(em, "show", {"x": 1}), reply(em, "near", {"distance": 2}), calls], ["1", "near", 1])
	em.facts.bind_fact("x", _distance)
	same([reply(em, "show"), calls], ["7", 2])


func test_a_shared_binding_is_called_once_for_all_who_are_asked():
	use(SHEETS)
	GRS.facts.bind_fact("distance", _distance)
	spawn("Em")
	spawn("Bo")
	GRS.dispatch_any("near")
	same([heard(), calls], [["far 7"], 1])
	GRS.facts.erase_fact("distance")


func test_a_binding_may_read_other_facts_and_itself():
	use("name,concept,response\nA,show,{a} {b} {c}")
	var facts = spawn("Em").facts
	facts.set_fact("base", 10)
	facts.bind_fact("a", func(): return facts.get_fact("base") + facts.get_fact("b"))
	facts.bind_fact("b", _distance)
	facts.bind_fact("c", func(): return facts.get_fact("c", "none"))
	same([reply(GRS.get_actor("em"), "show"), calls], ["17 7 none", 1])


func test_a_binding_whose_object_is_freed_is_missing():
	use(SHEETS)
	var em = spawn("Em")
	var source = Node.new()
	source.name = "source"
	em.facts.bind_fact("x", source.get_name)
	GRS.facts.set_fact("x", "world")
	same(reply(em, "show"), "source")
	source.free()
	same([reply(em, "show"), em.facts.has_fact("x")], ["world", false])


func test_setting_a_fact_replaces_its_binding_and_reset_does_not():
	var facts = spawn("Em").facts
	facts.bind_fact("distance", _distance)
	GRS.reset()
	same(facts.get_fact("distance"), 7)
	facts.set_fact("distance", 1)
	same(facts.get_fact("distance"), 1)


func test_a_bad_binding_is_reported():
	expect("needs a name and a valid callable")
	GRS.facts.bind_fact("x", Callable())
	var facts = spawn("Em").facts
	facts.bind_fact("x", func(): return Vector2.ONE)
	expect("the fact `x` cannot be of the type Vector2")
	same(facts.get_fact("x"), null)
