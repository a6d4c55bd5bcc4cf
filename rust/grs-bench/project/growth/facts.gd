extends "res://growth/subject.gd"
## The cases for fact dictionaries.


func cases() -> Array[Case]:
	return [
		Case.new("Set, read and erase n facts", 1000, _set_and_erase),
		Case.new("Set, list and clear n facts at once", 2000, _set_at_once),
		Case.new("Set n facts with lifetimes, and let them expire", 1000, _expire.bind("fact#")),
		Case.new("Renew one fact's lifetime n times", 5000, _expire.bind("fact")),
		Case.new("Give each of n actors a fact with a lifetime, and free it", 300, _free_owners),
		Case.new("Bind n facts, and query each", 150, _bind),
		Case.new("Set a fact that n actors share, and ask each", 300, _share),
		Case.new("Ask 100 times with n extra dictionaries", 150, _ask_with_extras),
		Case.new("Save and load n facts with lifetimes", 1000, _save),
	]


func _set_and_erase(count: int) -> bool:
	var facts: Array[String] = numbered("fact#", count)
	var world: GrsFactDictionary = GRS.facts
	var write := func(fact: String) -> bool:
		world.set_fact(fact, 1)
		return world.get_fact(fact) == 1
	var erase := func(fact: String) -> bool:
		world.erase_fact(fact)
		return not world.has_fact(fact)
	facts.shuffle()
	return time_each(facts, write) and time_each(facts, erase)


func _set_at_once(count: int) -> bool:
	var facts: Dictionary = {}
	for fact: String in numbered("fact#", count):
		facts[fact] = 1
	start()
	GRS.facts.set_facts(facts)
	var listed: Dictionary = GRS.facts.to_dictionary()
	GRS.facts.clear()
	stop()
	return listed.size() == count


func _set_with_lifetimes(facts: Array[String]) -> void:
	var world: GrsFactDictionary = GRS.facts
	for fact: String in facts:
		world.set_fact(fact, 1, randf_range(1.0, 9.0))


func _expire(count: int, pattern: String) -> bool:
	var facts: Array[String] = numbered(pattern, count)
	start()
	_set_with_lifetimes(facts)
	var was_set: bool = GRS.facts.has_fact(facts[0])
	GRS.advance(10.0)
	stop()
	return was_set and GRS.facts.to_dictionary().is_empty()


func _free_owners(count: int) -> bool:
	var actors: Array[GrsActor] = add_actors("Npc#", count)
	start()
	for actor: GrsActor in actors:
		actor.facts.set_fact(&"stunned", true, 5.0)
	stop()
	await time_freeing(actors)
	return add_actor("Npc0").facts.has_fact(&"stunned")


func _bind(count: int) -> bool:
	load_sheets({"rules": sheet("name,concept,criteria", "Rule#,fact#,fact#=1", count)})
	var actor: GrsActor = add_actor("Em")
	var bind := func(fact: String) -> bool:
		actor.facts.bind_fact(fact, func() -> int: return 1)
		return actor.dispatch(fact)
	return time_each(numbered("fact#", count), bind)


func _share(count: int) -> bool:
	load_sheets({"rules": "name,concept,criteria\nGreet,greet,alarm=exists"})
	var shared := GrsFactDictionary.new()
	add_child(shared)
	var share := func(actor: GrsActor) -> bool:
		actor.extra_facts = [shared]
		shared.set_fact(&"alarm", actor.actor_name)
		return greet(actor)
	return time_each(add_actors("Npc#", count), share)


func _ask_with_extras(count: int) -> bool:
	load_sheets({"rules": "name,concept,criteria\nGreet,greet,alarm=exists"})
	var extras: Array[GrsFactDictionary] = []
	for _index: int in count:
		extras.append(GrsFactDictionary.new())
		add_child(extras[-1])
	extras[-1].set_fact(&"alarm", true)
	var actor: GrsActor = add_actor("Em")
	actor.extra_facts = extras
	return time_each(numbered("greet", 100), actor.dispatch)


func _save(count: int) -> bool:
	_set_with_lifetimes(numbered("fact#", count))
	return await time_save_and_load() and GRS.facts.to_dictionary().size() == count
