extends TestCase
## The GrsQuery node.

const Room = preload("res://fixtures/room.tscn")

const SHEETS = """
	name,concept,response,delay
	Who,who,{who},1
	Show,show,{x},1
	== concepts
	name,wait
	show,10
"""


func _query(actor, concept):
	var query = GrsQuery.new()
	query.actor = actor
	query.concept = concept
	return query


func test_any_signal_triggers_the_nearest_or_the_chosen_actor_with_no_script():
	use(SHEETS)
	var room = Room.instantiate()
	add_child(room)
	var door = room.get_node("Bo/Door")
	door.body_shape_entered.emit(RID(), room, 1, 2)
	door.mouse_entered.emit()
	same(heard(), ["Bo", "Em"])
	same(door.get_node("Knock").actor, GRS.get_actor("bo"))


func test_a_copy_asks_its_own_nearest_actor():
	use(SHEETS)
	var em = spawn("Em")
	em.add_sibling(_query(null, "who"))
	var copy = em.get_parent().duplicate()
	copy.name = "Bo"
	add_child(copy)
	check(copy.get_child(1).dispatch())
	same(heard(), ["Bo"])


func test_its_facts_and_extra_facts_take_their_place_in_the_lookup():
	use(SHEETS)
	var em = spawn("Em")
	var query = _query(em, "show")
	add_child(query)
	var ask = func():
		GRS.dispatch(query)
		em.finish()
	for holder in [em, query]:
		var extra = GrsFactDictionary.new()
		add_child(extra)
		extra.set_fact("x", holder.get_class())
		holder.extra_facts.append(extra)
		ask.call()
	em.facts.set_fact("x", "own")
	ask.call()
	query.facts.set_fact("x", "stored")
	ask.call()
	query.facts.bind_fact("x", func(): return "bound")
	ask.call()
	query.facts = em.extra_facts[0]
	ask.call()
	same(heard(), ["GrsActor", "GrsQuery", "own", "stored", "bound", "GrsActor"])


func test_one_made_in_code_frees_itself_unless_it_is_reusable():
	use(SHEETS)
	var em = spawn("Em")
	var queries = [_query(em, "who"), _query(em, "who"), _query(em, "who")]
	queries[1].reusable = true
	add_child(queries[2])
	same(queries.map(GRS.dispatch), [true, false, false])
	check(is_instance_valid(queries[0]))
	await frames(2)
	same(queries.map(func(it): return is_instance_valid(it)), [false, true, true])
	queries[1].free()


func test_a_waiting_query_outlives_its_node():
	use(SHEETS)
	var em = spawn("Em")
	em.dispatch("who")
	var query = _query(em, "show")
	query.facts.set_fact("x", "kept")
	check(not query.dispatch())
	await frames(2)
	GRS.advance(1.0)
	query = _query(em, "show")
	query.facts.bind_fact("x", func(): return "computed")
	check(not query.dispatch())
	await frames(2)
	GRS.advance(1.0)
	same(heard(), ["Em", "kept", "computed"])


func test_what_a_query_lacks_is_reported():
	var em = spawn("Em")
	var orphaned = _query(em, "who")
	expect("has no concept")
	check(not _query(em, "").dispatch())
	expect("has no actor")
	check(not _query(null, "who").dispatch())
	em.free()
	expect("has been freed")
	check(not orphaned.dispatch())
	expect("needs a GrsQuery, and got null")
	check(not GRS.dispatch(null))
