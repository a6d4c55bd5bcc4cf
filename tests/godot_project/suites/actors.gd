extends TestCase
## Tests actors' names, places and memory.

const ScriptedActor = preload("res://fixtures/scripted_actor.gd")
const Room = preload("res://fixtures/room.tscn")

const SHEETS = """
	name,concept,flags,applyactor,response,delay,then
	Hi,hi,,,{who},1,
	Meet,meet,norepeat peractor,met:1 alert:1:10,met,1,
	Call,call,,,call,1,all hi
	Show,show,,n:++1,{n} {x},1,
"""


func _at(node, where):
	node.position = where
	return node


func test_it_is_registered_while_in_the_tree():
	var em = spawn("Em")
	var bo = spawn("Body", {"actor_name": "Old Bo"})
	same([GRS.get_actor("EM"), GRS.get_actor("old bo"), em.actor_name], [em, bo, "Em"])
	same(Array(GRS.get_actors()), [em, bo])
	var body = em.get_parent()
	remove_child(body)
	same(Array(GRS.get_actors()), [bo])
	check(GRS.get_actor("em") == null)
	body.free()


func test_a_script_may_extend_it_and_override_its_callbacks():
	use(SHEETS)
	var actor = ScriptedActor.new()
	actor.actor_name = "Em"
	add_child(actor)
	same([GRS.get_actor("em"), heard()], [actor, ["Em"]])
	remove_child(actor)
	same([actor.calls, GRS.get_actors().size()], [["enter", "ready", "exit"], 0])
	actor.free()


func test_the_name_follows_its_parent_and_its_property():
	var actor = spawn("Em")
	actor.get_parent().name = "Bo"
	same(GRS.get_actor("bo"), actor)
	actor.actor_name = "Al"
	check(GRS.get_actor("al") == actor and GRS.get_actor("bo") == null)


func test_a_made_up_name_gets_a_warning():
	var body = Node.new()
	body.add_child(GrsActor.new())
	expect("which Godot made up")
	add_child(body)


func test_a_copy_takes_its_own_parents_name_and_has_its_own_facts():
	var em = spawn("Em", {"talk_group": "crew"})
	em.facts.set_fact("x", 1)
	var copy = em.get_parent().duplicate()
	copy.name = "Bo"
	add_child(copy)
	var bo = GRS.get_actor("bo")
	same([bo.talk_group, bo.facts.to_dictionary(), bo.get_child_count(true)], ["crew", {}, 1])


func test_nearby_is_measured_in_2d_and_3d():
	use(SHEETS)
	var flat = spawn("Flat", {}, _at(Node2D.new(), Vector2(1000, 0)))
	spawn("Near2D", {}, _at(Node2D.new(), Vector2(1060, 80)))
	spawn("Far2D", {}, _at(Node2D.new(), Vector2(1101, 0)))
	flat.dispatch("call")
	GRS.advance(5.0)
	same(heard(), ["call", "Near2D"])
	flat.nearby_radius = 101.0
	flat.dispatch("call")
	GRS.advance(5.0)
	same(heard(), ["call", "Near2D", "Far2D"])

	for child in get_children():
		child.free()
	var solid = spawn("Solid", {}, _at(Node3D.new(), Vector3(0, 0, 100)))
	spawn("Nowhere")
	spawn("Far3D", {}, _at(Node3D.new(), Vector3(0, 21, 100)))
	spawn("Carried").get_parent().reparent(solid.get_parent())
	solid.dispatch("call")
	GRS.advance(5.0)
	same(heard(), ["call", "Nowhere", "Carried"])


func test_it_idles_only_with_a_concept_and_in_the_tree():
	use(SHEETS)
	var em = spawn("Em", {"idle_interval": 3.0})
	GRS.advance(10.0)
	em.idle_concept = "hi"
	GRS.advance(10.0)
	same(heard(), ["Em", "Em", "Em"])
	em.free()
	GRS.advance(10.0)
	same(heard(), [])


func test_memory_outlives_the_node():
	use(SHEETS)
	var first = spawn("Em")
	first.facts.set_fact("gold", 5)
	same(reply(first, "meet"), "met")
	first.get_parent().free()
	GRS.advance(4.0)
	var second = spawn("Body", {"save_id": "em"})
	same(second.facts.to_dictionary(), {"alert": 1, "gold": 5, "met": 1})
	same(reply(second, "meet"), "")
	GRS.advance(6.0)
	check(not second.facts.has_fact("alert"), "the lifetime went on running")
	second.get_parent().free()
	GRS.reset()
	same(reply(spawn("Em"), "meet"), "met")


func test_remembered_facts_win_over_initial_ones_and_newer_ones_over_both():
	use(SHEETS)
	for expected in ["1 town", "2 town"]:
		var room = Room.instantiate()
		add_child(room)
		same(reply(GRS.get_actor("em"), "show"), expected)
		room.free()
	var later = Room.instantiate()
	later.get_node("Em/Voice").facts.set_fact("n", 10)
	add_child(later)
	same(reply(GRS.get_actor("em"), "show"), "10 town")
	GRS.get_actor("em").facts.erase_fact("n")
	later.free()
	add_child(Room.instantiate())
	check(not GRS.get_actor("em").facts.has_fact("n"), "an erased fact stays erased")


func test_a_crowd_has_a_memory_each_that_ends_with_the_node():
	use(SHEETS)
	var crowd = {"actor_name": "guard", "remember": false}
	var first = spawn("A", crowd)
	same([reply(first, "meet"), reply(spawn("B", crowd), "meet")], ["met", "met"])
	first.free()
	same(spawn("C", {"actor_name": "guard"}).facts.to_dictionary(), {})


func test_a_second_actor_with_a_taken_id_takes_nothing_while_the_first_is_there():
	var first = spawn("Em")
	first.facts.set_fact("x", "first")
	expect("two actors have the id `Em`")
	var second = spawn("Second", {"actor_name": "Em"})
	spawn("Third", {"actor_name": "Em"})
	await frames(2)
	first.get_parent().reparent(second.get_parent())
	same(second.facts.to_dictionary(), {})
	second.facts.set_fact("x", "second")
	second.free()
	same(first.facts.get_fact("x"), "first")


func test_an_actor_on_its_way_out_hands_its_id_to_its_replacement():
	var old = spawn("Old", {"actor_name": "Em"})
	old.facts.set_fact("x", 1)
	old.get_parent().queue_free()
	var replacement = spawn("New", {"actor_name": "Em"})
	same([replacement.facts.get_fact("x"), GRS.get_actor("em")], [1, replacement])
	replacement.facts.set_fact("x", 2)
	await frames(2)
	replacement.free()
	same(spawn("Em").facts.get_fact("x"), 2)


func test_a_scene_kept_aside_learns_what_happened_meanwhile():
	var indoors = spawn("Em")
	var body = indoors.get_parent()
	indoors.facts.set_facts({"a": 1, "b": 1})
	remove_child(body)
	var outdoors = spawn("Em")
	outdoors.facts.set_facts({"a": null, "b": 2})
	outdoors.get_parent().free()
	add_child(body)
	same(indoors.facts.to_dictionary(), {"b": 2})


func test_an_actor_or_a_query_can_be_replaced():
	for node in [GrsActor.new(), GrsQuery.new()]:
		node.set("actor_name", "Em")
		add_child(node)
		node.facts.set_fact("x", 1)
		var replacement = Node.new()
		node.replace_by(replacement)
		same([node.facts.get_fact("x"), replacement.get_child_count(true)], [1, 0])
		node.free()
		GRS.reset()


func test_an_id_set_just_after_entering_leaves_the_default_ids_memory_alone():
	var plain = spawn("Guard")
	plain.facts.set_fact("plain", true)
	plain.get_parent().free()
	for post in ["gate", "tower"]:
		var captain = spawn("Guard")
		captain.facts.set_facts({"post": post, post: 1})
		captain.save_id = "captain"
		check(captain.facts.get_fact("post") == post and captain.facts.has_fact("gate"))
		check(not captain.facts.has_fact("plain"))
		captain.get_parent().free()
	var extra = spawn("Guard")
	extra.remember = false
	same(extra.facts.to_dictionary(), {})
	same(spawn("Other", {"save_id": "Guard"}).facts.to_dictionary(), {"plain": true})


func test_a_node_that_is_later_given_another_id_swaps_its_memory():
	var pooled = spawn("Pooled", {"save_id": "em"})
	await frames(1)
	for step in [["em", null], ["bo", "em"], ["em", "em"], ["bo", "bo"]]:
		pooled.save_id = step[0]
		same(pooled.facts.get_fact("id"), step[1])
		pooled.facts.set_fact("id", step[0])
