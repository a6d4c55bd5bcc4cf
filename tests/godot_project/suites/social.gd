extends TestCase
## Tests GrsSocial.

const SHEETS = """
	name,concept,criteria,response,effects
	Saw,witnessed,,{who} saw {doer},
	Told,told,,{who} tells,
	Heard,heard,,{who} heard {from},
	Cold,greet,affinity<0,Go away.,
	Warm,greet,,Hello.,
	Rude,insult,,,deed hit {from} {who}
	Think,think,arousal>90,Fight!,
	== factions
	name,parents,crowd
	town,,
	Em,town,
	Bo,town,
	Cy,town,
	guard,town,yes
	Sam,,
	== affinities
	from,to,value
	town,town,50
	== deeds
	name,impact,reach,radius
	hit,-40,,
	shot,-40,shout,30
	alarm,-40,hive,
"""


func _social():
	use(SHEETS)
	var social = GrsSocial.new()
	add_child(social)
	return social


func _watch_social(social):
	var signals = []
	social.deed_judged.connect(func(...all): signals.append(all))
	social.affinity_changed.connect(func(...all): signals.append(all))
	social.gossip_shared.connect(func(...all): signals.append(all))
	return signals


func _at(body_name, place, properties = {}):
	var body = Node2D.new() if place is Vector2 else Node3D.new()
	body.position = place
	return spawn(body_name, properties, body)


func test_a_deed_is_judged_and_told_and_changes_a_greeting():
	var social = _social()
	var signals = _watch_social(social)
	var em = spawn("Em")
	var bo = spawn("Bo")
	same(social.report_deed("hit", "Sam", em, []), 1)
	same(
		[signals, heard()],
		[[["Em", "hit", "Sam", "Em", -40.0, ""], ["Em", "Sam", -40.0]], ["Em saw Sam"]]
	)
	signals.clear()
	em.finish()
	same(bo.explain("greet", {"from": "Sam"}).rules[0].rule, "Warm")
	same(social.meet(em.get_parent(), &"bo"), 1)
	same(signals, [["Bo", "hit", "Sam", "Em", -10.0, "Em"], ["Bo", "Sam", -10.0], ["Em", "Bo", 1]])
	same(heard(), ["Em tells", "Bo heard Em"])
	bo.finish()
	same(reply(bo, "greet", {"from": "Sam"}), "Go away.")
	same([social.affinity(bo, "Sam"), social.certainty(bo, "Sam")], [-10.0, 10.0])
	same(social.emotion(em), {"pleasure": -40.0, "arousal": 20.0, "dominance": 0.0})
	same([social.broadcast(em, "town"), social.affinity("Cy", "Sam")], [1, -20.0])


func test_why_gives_the_deeds_and_who_told_whom():
	var social = _social()
	var now = GRS.get_time()
	social.report_deed("hit", "Sam", "Em", PackedStringArray())
	social.meet("Em", "Bo")
	social.meet("Bo", "Cy")
	var why = social.why("Cy", "Sam")
	check(why.text.ends_with("-5 for hit by Sam to Em, witnessed by Em, who told Bo, who told Cy"))
	same([why.affinity, why.holder, why.about, why.start, why.rest], [-5.0, "Cy", "Sam", 0.0, 0.0])
	var deed = {"deed": "hit", "doer": "Sam", "target": "Em", "time": now, "judgement": -5.0}
	deed.merge({"belief": 0.25, "moved": -5.0, "tellers": PackedStringArray(["Em", "Bo"])})
	same([why.deeds[0], social.memories("Cy")[0]], [deed, deed])
	same([social.why("Em", "Bo").holder, social.why("Em", "Bo").about], ["town", "town"])


func test_the_other_methods():
	var social = _social()
	var guard = spawn("Gate", {"actor_name": "guard", "save_id": "g1"})
	same([social.name_of(guard), social.actor_of("g1"), social.actor_of("Em")], ["g1", guard, null])
	same([social.join("Sam", "town"), social.is_in("Sam", "town")], [true, true])
	same([social.leave("Sam", "town"), social.parents("Sam")], [true, PackedStringArray()])
	social.set_affinity(guard, "Sam", 500)
	social.feel(guard, -5, INF)
	same([social.affinity("g1", "Sam"), social.seconds_between_thoughts(guard)], [100.0, 0.1])
	GRS.advance(0.1)
	same(heard(), ["Fight!"])
	social.forget(guard)
	same(social.affinity(guard, "Sam"), 0.0)


func test_spawned_guards_that_are_not_remembered_leave_nothing_in_a_save():
	var social = _social()
	for number in 20:
		var guard = spawn(
			"Guard", {"actor_name": "guard", "save_id": str(number), "remember": false}
		)
		same(social.report_deed("alarm", "Sam", guard), 4)
		guard.get_parent().free()
	same(GRS.save_state().layers.social.characters.keys(), ["Bo", "Cy", "Em"])


func test_sight_goes_by_position_in_2d_and_the_projects_radius():
	var social = _social()
	_at("Sam", Vector2.ZERO)
	_at("Em", Vector2(99, 0))
	_at("Bo", Vector2(0, 101))
	same([social.report_deed("hit", "Sam"), heard()], [1, ["Em saw Sam"]])


func test_a_real_wall_hides_a_deed_from_sight_and_not_from_earshot():
	var social = _social()
	var wall = StaticBody3D.new()
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	wall.add_child(shape)
	wall.position = Vector3(3, 0, 0)
	add_child(wall)
	_at("Sam", Vector3.ZERO)
	_at("Em", Vector3(6, 0, 0))
	_at("Bo", Vector3(0, 0, 6))
	social.line_of_sight = func(watcher, seen):
		var ends = [watcher, seen].map(func(actor): return actor.get_parent().global_position)
		var ray = PhysicsRayQueryParameters3D.create(ends[0], ends[1])
		return wall.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
	await get_tree().physics_frame
	await get_tree().physics_frame
	same([social.report_deed("hit", "Sam"), heard()], [1, ["Bo saw Sam"]])
	same([social.report_deed("shot", "Sam"), heard()], [2, ["Em saw Sam"]])


func test_a_wrong_hook_is_reported_once_and_hides_nothing():
	var social = _social()
	for body_name in ["Sam", "Em", "Bo"]:
		spawn(body_name)
	social.line_of_sight = func(_only_one): return false
	expect("line_of_sight must take two GrsActors")
	same(social.report_deed("hit", "Sam"), 2)


func test_a_hook_may_free_actors_and_load_a_save():
	var social = _social()
	var actors = ["Sam", "Em", "Bo", "Cy"].map(spawn)
	var save = GRS.save_state()
	social.line_of_sight = func(_watcher, _seen):
		if is_instance_valid(actors[2]):
			actors[2].get_parent().free()
			GRS.load_state(save)
		return true
	same(social.report_deed("hit", "Sam"), 2)


func test_what_is_no_character_is_an_error_that_changes_nothing():
	var social = _social()
	var before = GRS.save_state()
	var freed = Node.new()
	freed.free()
	var outside = GrsActor.new()
	var wrong = {
		"in report_deed(), no factions sheet and no actor has the name `Emm`. Did you mean `Em`?":
		"Emm",
		"not a value of the type int": 5,
		"not an object that has been freed": freed,
		"is not a GrsActor, and has none as a child": social,
		"has yet to enter the scene": outside,
	}
	for message in wrong:
		expect(message)
		same(social.report_deed("hit", "Sam", "Bo", ["Cy", wrong[message]]), 0)
	outside.free()
	expect("no loaded deeds sheet has `hti`")
	same(social.report_deed("hti", "Sam", "Em"), 0)
	expect("in affinity(), a character is a name or a GrsActor, not null")
	same(social.affinity(null, "Em"), 0.0)
	expect("in why(), no factions sheet")
	same(social.why("Em", "Zed"), {})
	expect("cannot be NaN")
	social.set_affinity("Em", "Sam", NAN)
	expect("its own ancestor")
	same(social.join("town", "Em"), false)
	same(GRS.save_state(), before)


func test_it_all_passes_through_json_and_outlives_the_node():
	var social = _social()
	social.report_deed("hit", "Sam", "Em", [])
	social.meet("Em", "Bo")
	var save = through_json(GRS.save_state())
	var why = social.why("Bo", "Sam")
	social.free()
	GRS.reset()
	social = GrsSocial.new()
	add_child(social)
	same([social.affinity("Bo", "Sam"), GRS.load_state(save)], [0.0, OK])
	same([social.why("Bo", "Sam"), social.meet("Em", "Bo")], [why, 0])


func test_sheets_alone_are_enough_for_rules():
	use(SHEETS)
	var em = spawn("Em")
	same(reply(em, "insult", {"from": "Sam"}), "Em saw Sam")
	same(reply(em, "greet", {"from": "Sam"}), "Go away.")


func test_settings_apply_at_once_and_the_latest_node_has_the_say():
	var social = _social()
	social.repeat_factor = 1.0
	social.emotion_half_life = 10
	var signals = _watch_social(social)
	var later = GrsSocial.new()
	add_child(later)
	for count in 3:
		social.report_deed("hit", "Sam", "Em", [])
		if count == 1:
			later.free()
	same(
		signals.filter(func(it): return it.size() == 6).map(func(it): return it[4]),
		[-40.0, -20.0, -40.0]
	)
	GRS.advance(10.0)
	same(social.emotion("Em").pleasure, -50.0)
	social.emotion_half_life = NAN
	social.deeds_remembered = -1
	social.report_deed("hit", "Sam", "Em", [])
	same(social.memories("Em").size(), 1)
	add_child(GrsSocial.new())


func test_each_of_many_handlers_may_call_back_and_one_may_free_the_node():
	var social = _social()
	for number in 200:
		spawn("Guard", {"actor_name": "guard", "save_id": str(number)})
	var seen = []
	social.affinity_changed.connect(
		func(judge, subject, value):
			seen.append(value)
			social.feel(judge, 0, 0, 1)
			if judge == "Em" and value > -99:
				social.set_affinity(judge, subject, -99)
	)
	same([social.report_deed("alarm", "Sam", "Em"), seen.size(), seen.count(-99.0)], [203, 204, 1])
	social.deed_judged.connect(social.queue_free.unbind(6), CONNECT_ONE_SHOT)
	social.deed_judged.connect(remove_child.bind(social).unbind(6), CONNECT_ONE_SHOT)
	same(social.report_deed("alarm", "Sam", "Bo"), 203)


func test_a_disabled_actor_takes_no_part():
	var social = _social()
	var em = spawn("Em")
	social.report_deed("hit", "Sam", em, [])
	em.disabled = true
	same(
		[social.meet(em, "Bo"), social.meet("Em", "Bo"), social.broadcast("Em", "town")], [0, 0, 0]
	)
	em.disabled = false
	same(social.meet(em, "Bo"), 1)


func test_a_deed_from_another_thread_is_refused_and_reading_is_not():
	if lacks("threads"):
		return
	var social = _social()
	var thread = Thread.new()
	expect("report_deed() must be called on the main thread")
	thread.start(
		func(): return [social.report_deed("hit", "Sam", "Em"), social.affinity("Em", "Bo")]
	)
	same(thread.wait_to_finish(), [0, 50.0])


func test_characters_meet_by_themselves_within_the_radius_and_in_sight():
	var social = _social()
	var places = {"Em": Vector3.ZERO, "Bo": Vector3(0, 0, 2), "Cy": Vector3(0, 5, 2)}
	var actors = places.keys().map(func(it): return _at(it, places[it]))
	social.report_deed("hit", "Sam", "Em", [])
	GRS.advance(10.0)
	social.meet_radius = 2.5
	social.line_of_sight = func(_watcher, _seen): return false
	GRS.advance(10.0)
	same(social.affinity("Bo", "Sam"), 0.0)
	social.line_of_sight = Callable()
	GRS.advance(10.0)
	same(["Bo", "Cy"].map(func(it): return social.affinity(it, "Sam")), [-10.0, 0.0])
	social.free()
	actors[2].get_parent().position.y = 0.0
	heard()
	GRS.advance(10.0)
	same(heard(), [])


func test_characters_think_only_while_a_node_is_in_the_tree():
	var nodes = [_social(), GrsSocial.new()]
	add_child(nodes[1])
	var em = _at("Em", Vector2.ZERO)
	var thinks = func():
		nodes[0].feel(em, 0, 100, 0)
		heard()
		GRS.advance(10.0)
		return not heard().is_empty()
	var answers = [thinks.call()]
	for node in [nodes[1], nodes[0]]:
		remove_child(node)
		answers.append(thinks.call())
	add_child(nodes[0])
	answers.append(thinks.call())
	nodes[1].free()
	same(answers, [true, true, false, true])


func test_a_killing_is_seen_near_a_dead_victim_though_the_killer_has_no_actor():
	var social = _social()
	_at("Em", Vector2(5000, 0)).disabled = true
	_at("Bo", Vector2(5020, 0))
	_at("Cy", Vector2.ZERO)
	same([social.report_deed("hit", "Sam", "Em"), heard()], [1, ["Bo saw Sam"]])


func test_why_lists_the_traits():
	use(
		"""
		name,concept
		A,a
		== factions
		name,parents,trait
		Guild,,
		Thrifty,,yes
		Lavish,,yes
		Em,Guild Thrifty,
		Bo,Guild Lavish,
		== affinities
		from,to,value
		Guild,Guild,30
		Thrifty,Lavish,-50
		"""
	)
	var social = GrsSocial.new()
	add_child(social)
	var why = social.why("Em", "Bo")
	same([why.affinity, why.start, why.rest], [-20.0, 30.0, 0.0])
	same(Array(why.traits), [{"holder": "Thrifty", "about": "Lavish", "value": -50.0}])
