extends TestCase
## GrsPerformer, GrsObject and GrsStep, with the test in the driver's place.

const SHEETS = """
	name,concept,criteria,response,effects
	Soft,decide,object.soft=true,,
	Rage,insulted,,,shock wave 5 {from}
	== behaviours
	name,criteria,responsetype,response,applyobject,exit,flags,x_mood
	sit,,move,,,,,
	,,anim,sit_down,sat:++1,get_up,atomic,glad
	,,hold,,,get_up,idle,
	get_up,,anim,get_up,,,,
	wave,,do,wave at {object},,,,
	sip,object.sips>0,do,sip,sips:--1,,,
"""


func _performer(body_name, is_autonomous = false):
	var performer = GrsPerformer.new()
	performer.autonomous = is_autonomous
	performer.glance_interval = 0.0
	spawn(body_name, {}, Node2D.new()).add_child(performer)
	return performer


func _object(body_name, offers, x = 10.0, properties = {}):
	var body = Node2D.new()
	var object = GrsObject.new()
	body.name = body_name
	body.position.x = x
	object.offers = offers
	for property in properties:
		object.set(property, properties[property])
	body.add_child(object)
	add_child(body)
	return object


func _follow(performer):
	var seen = []
	performer.goal_changed.connect(func(...all): seen.append(all))
	performer.behaviour_ended.connect(func(...all): seen.append(all))
	performer.step_started.connect(func(step): seen.append(str(step)))
	performer.step_cancelled.connect(func(step): seen.append("cancel " + str(step)))
	return seen


func _finish(performer, steps = 1):
	for step in steps:
		check(performer.finish(performer.step.token))


func test_an_offer_is_taken_up_and_acted_out_through_signals():
	use(SHEETS)
	var ann = _performer("Ann", true)
	var seen = _follow(ann)
	var chair = _object("Chair", ["sit"])
	GRS.advance(1.0)
	same(seen, [["sit", chair.get_parent()], "sit: move"])
	same([ann.goal, ann.step.object, chair.users()], ["sit", chair.get_parent(), [ann.actor]])
	var stale = ann.step.token
	_finish(ann)
	check(not ann.finish(stale))
	var step = ann.step
	same(
		[step.type, step.text, step.behaviour, step.duration, step.is_awaited, step.extra],
		["anim", "sit_down", "sit", -1.0, true, {"x_mood": "glad"}]
	)
	_finish(ann)
	same(chair.facts.get_fact("sat"), 1)
	seen.clear()
	check(ann.stop())
	_finish(ann)
	same(seen, ["cancel sit: hold", "get_up: anim get_up", ["sit", "stopped"], ["", null]])
	same([ann.goal, ann.step, chair.users(), ann.stop()], ["", null, [], false])


func test_an_objects_facts_decide_and_why_says_so():
	use(SHEETS)
	var ann = _performer("Ann", true)
	_object("Stool", ["sit", "sip"])
	var sofa = _object("Thing", ["sit"], 50.0, {"object_name": "Sofa"})
	sofa.facts.set_fact("soft", true)
	var offers = ann.offers_nearby()
	same(offers.map(func(it): return it.can_be_taken), [true, true, false])
	same([offers[0].object, offers[0].distance], [sofa.get_parent(), 50.0])
	check("object.sips>0" in offers[2].why, offers[2].why)
	GRS.advance(1.0)
	check(
		ann.describe().begins_with("sit at Sofa. It ranked highest: the rule Soft"), ann.describe()
	)


func test_each_user_gets_a_spot_of_its_own():
	use(SHEETS)
	var spots = [Marker2D.new(), Marker2D.new()]
	spots.map(add_child)
	var bench = _object("Bench", ["sit"], 10.0, {"slots": 2, "spots": spots})
	var three = ["Ann", "Bo", "Cy"].map(_performer)
	same(three.map(func(it): return it.set_goal("sit", bench)), [true, true, false])
	same([three[0].step.spot, three[1].step.spot], spots)


func test_an_object_that_goes_in_any_way_is_let_go_of():
	use(SHEETS)
	var ann = _performer("Ann")
	var ways = [
		func(it): it.get_parent().free(),
		func(it): it.free(),
		func(it): it.disabled = true,
		func(it): remove_child(it.get_parent()),
	]
	for way in ways:
		var chair = _object("Chair", ["sit"])
		ann.set_goal("sit", chair.get_parent())
		_finish(ann, 2)
		var body = chair.get_parent()
		way.call(chair)
		await frames(1)
		GRS.advance(0.1)
		same([ann.step.text, ann.step.object], ["get_up", null])
		_finish(ann)
		same(ann.goal, "")
		if is_instance_valid(body):
			body.free()


func test_an_object_that_is_picked_up_stays_in_use_and_keeps_its_facts():
	use(SHEETS)
	var ann = _performer("Ann")
	var cup = _object("Cup", ["sip"], 10.0, {"save_id": "cup"})
	cup.facts.set_fact("sips", 3)
	ann.set_goal("sip")
	cup.get_parent().reparent(ann.actor.get_parent())
	await frames(1)
	GRS.advance(0.1)
	same([ann.step.object, cup.users()], [cup.get_parent(), [ann.actor]])
	_finish(ann)
	same([cup.facts.get_fact("sips"), ann.offers_nearby().size()], [2, 1])


func test_a_performer_that_goes_in_any_way_frees_its_slot():
	use(SHEETS)
	var chair = _object("Chair", ["sit"])
	var ways = [
		func(it): it.actor.get_parent().free(),
		func(it): it.free(),
		func(it): it.actor.disabled = true,
	]
	for index in ways.size():
		var ann = _performer("Ann%d" % index)
		check(ann.set_goal("sit"))
		ways[index].call(ann)
		same(chair.users(), [])


func test_a_handler_may_finish_redirect_or_free_at_once():
	use(SHEETS)
	var ann = _performer("Ann")
	var chair = _object("Chair", ["sit"])
	var seen = _follow(ann)
	var body = ann.actor.get_parent()
	ann.step_started.connect(
		func(step):
			if step.type == "hold":
				ann.set_goal("wave", chair)
			elif step.type == "do":
				body.queue_free()
				remove_child(body)
			else:
				ann.finish(step.token)
	)
	ann.set_goal("sit")
	same(
		seen.slice(-4),
		["wave: do wave at Chair", "cancel wave: do wave at Chair", ["wave", "stopped"], ["", null]]
	)
	same(chair.users(), [])


func test_the_gaze_goes_to_nodes_and_points_and_a_shock_wins():
	use(SHEETS)
	var ann = _performer("Ann")
	var gazes = []
	ann.gaze_changed.connect(func(...all): gazes.append(all))
	ann.gaze_at(Vector2(1, 2))
	ann.shock(self, 2.0)
	same(ann.gaze, self)
	GRS.advance(2.0)
	ann.gaze_at(null)
	same(gazes, [[Vector2(1, 2), "look"], [self, "shock"], [Vector2(1, 2), "look"], [null, ""]])


func test_a_rule_shocks_a_seated_actor_who_gets_up_first():
	use(SHEETS)
	var ann = _performer("Ann")
	var sam = spawn("Sam", {}, Node2D.new())
	_object("Chair", ["sit"])
	ann.set_goal("sit")
	_finish(ann, 2)
	ann.actor.dispatch("insulted", {"from": "Sam"})
	same([ann.step.text, ann.gaze], ["get_up", sam.get_parent()])
	_finish(ann)
	same(ann.step.text, "wave at Sam")


func test_a_character_offers_under_its_own_name():
	use(SHEETS)
	var ann = _performer("Ann", true)
	var bo = spawn("Bo", {}, Node2D.new())
	var object = GrsObject.new()
	object.offers = ["sip"]
	bo.add_child(object)
	bo.facts.set_fact("sips", 1)
	GRS.advance(1.0)
	_finish(ann)
	same([bo.facts.get_fact("sips"), object.facts], [0, bo.facts])


func test_a_save_holds_the_step_and_the_facts_of_an_object_with_an_id():
	use(SHEETS)
	var ann = _performer("Ann")
	var chair = _object("Chair", ["sit"], 10.0, {"save_id": "chair"})
	ann.set_goal("sit")
	_finish(ann, 2)
	var save = through_json(GRS.save_state())
	get_children().map(func(it): it.free())
	GRS.reset()
	same(GRS.load_state(save), OK)
	ann = _performer("Ann")
	chair = _object("Chair", ["sit"], 10.0, {"save_id": "chair"})
	GRS.advance(0.1)
	same([ann.step.type, chair.users(), chair.facts.get_fact("sat")], ["hold", [ann.actor], 1])


func test_objects_take_no_part_in_talk():
	use(SHEETS)
	_object("Chair", ["sit"])
	check(GRS.get_actor("Chair") == null)


func test_bad_calls_say_why_and_change_nothing():
	use(SHEETS)
	var ann = _performer("Ann")
	var seen = _follow(ann)
	expect("in set_goal(), no loaded sheet has the behaviour `sitt`. Did you mean `sit`?")
	check(not ann.set_goal("sitt"))
	expect("in set_goal(), an object is a node")
	check(not ann.set_goal("sit", 5))
	expect("in gaze_at(), a point must be finite")
	ann.gaze_at(Vector2(NAN, 0))
	expect("in shock(), `seconds` must be from 0 to")
	ann.shock(self, -1.0)
	var orphan = GrsPerformer.new()
	add_child(orphan)
	expect("must be a child of a GrsActor")
	check(not orphan.set_goal("sit"))
	ann.think_interval = NAN
	ann.radius = -INF
	GRS.advance(5.0)
	same([seen, ann.gaze], [[], null])


func test_any_node_has_a_distance():
	use("name,concept\nA,a\n== behaviours\nname,responsetype,response\ngo,do,{distance}")
	var ann = _performer("Ann")
	var marker = Marker2D.new()
	marker.position.x = 7.5
	add_child(marker)
	ann.set_goal("go", marker)
	same(ann.step.text, "7.5")


func test_of_two_performers_the_later_counts_and_then_the_other():
	use(SHEETS)
	var first = _performer("Ann", true)
	var second = GrsPerformer.new()
	second.autonomous = false
	first.actor.add_child(second)
	first.radius = 50.0
	_object("Chair", ["sit"])
	GRS.advance(2.0)
	same(first.goal, "")
	second.free()
	var seen = _follow(first)
	GRS.advance(2.0)
	same(seen[-1], "sit: move")


func test_objects_of_one_scene_have_their_own_ids_and_spawned_ones_its_name():
	use(SHEETS)
	var ann = _performer("Ann")
	name = "Level"
	var scene = load("res://fixtures/table.tscn")
	var table = scene.instantiate()
	add_child(table)
	table.get_node("Top/Left").facts.set_fact("sips", 1)
	table.get_node("Top/Right").facts.set_fact("sips", 2)
	table.free()
	table = scene.instantiate()
	add_child(table)
	same(
		["Left", "Right"].map(func(it): return table.get_node("Top/" + it).facts.get_fact("sips")),
		[1, 2]
	)
	add_child(scene.instantiate())
	ann.set_goal("wave", get_child(-1))
	same(ann.step.text, "wave at table")
