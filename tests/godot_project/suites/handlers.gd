extends TestCase
## Handlers that call back, free things and change scene.

const Room = preload("res://fixtures/room.tscn")

const SHEETS = """
	name,concept,criteria,applyactor,responses
	Ask,ask,bound!=0,asked:++1:0.5,Point Note Ask
	Reply,reply,bound!=0,asked:++1,Reply
	Hit,hit,,,Hit
	Quick,quick,,,Note
	Loop,loop,,,Loop
	== responses
	name,responsetype,response,delay,then
	Point,anim,point,1,
	Note,log,note,0,
	Ask,say,ask,2,all reply
	Reply,say,reply,1,from hit
	Hit,say,ow,1,
	Loop,anim,loop,0,self nothing
	== concepts
	name,priority
	hit,5
"""

## Godot may say this of any object that is freed inside its own signal.
const GODOTS_ADVICE = "while a signal is being emitted from it"

const MOMENTS = ["responded", "said", "logged", "finished", "anywhere", "fact_changed", "binding"]

var room
var emitter
var started = []
var ended = []
var has_acted = false


func _free(path):
	var node = room.get_node(path)
	if emitter and node.is_ancestor_of(emitter):
		print("ALLOW: ", GODOTS_ADVICE)
	node.free()


func _hook(actor, moment, action):
	var act = func(_a = null, _b = null):
		if not has_acted:
			has_acted = true
			action.call()
	emitter = null if moment in ["anywhere", "binding"] else actor
	match moment:
		"anywhere":
			GRS.responded.connect(act, CONNECT_ONE_SHOT)
		"fact_changed":
			actor.facts.fact_changed.connect(act)
		"binding":
			actor.facts.bind_fact("bound", act)
		_:
			actor.connect(moment, act)


## Plays a conversation once for each moment and each speaker, and has `action` disturb it.
func _disturb(action):
	use(SHEETS)
	for moment in MOMENTS:
		for hooked in ["Em", "Bo"] if moment != "logged" else ["Em"]:
			room = Room.instantiate()
			get_tree().root.add_child(room)
			get_tree().current_scene = room
			started = []
			ended = []
			has_acted = false
			for actor in GRS.get_actors():
				actor.responded.connect(started.append)
				actor.finished.connect(ended.append)
			_hook(GRS.get_actor(hooked), moment, action)
			GRS.get_actor("em").dispatch("ask")
			GRS.advance(20.0)
			await frames(2)
			var case = "%s of %s" % [moment, hooked]
			check(has_acted, case)
			check(started.size() == ended.size(), "%s: %s, %s" % [case, started, ended])
			check(started.all(func(it): return ended.count(it) == 1), case)
			get_tree().unload_current_scene()
			await frames(1)
			GRS.reset()


func test_a_handler_may_dispatch():
	await _disturb(func(): GRS.get_actors().map(func(actor): return actor.dispatch("hit")))


func test_a_handler_may_free_the_first_speaker():
	await _disturb(_free.bind("Em"))


func test_a_handler_may_free_the_second_speaker():
	await _disturb(_free.bind("Bo"))


func test_a_handler_may_free_the_whole_scene():
	await _disturb(_free.bind("."))


func test_a_handler_may_queue_the_actors_to_be_freed():
	await _disturb(func(): room.propagate_call("queue_free"))


func test_a_handler_may_change_scene():
	await _disturb(func(): get_tree().change_scene_to_file("res://fixtures/empty.tscn"))


func test_a_handler_may_reparent_a_speaker():
	await _disturb(func(): room.get_node("Em").reparent(room.get_node("Town")))


func test_a_handler_may_reset_advance_and_swap_the_database():
	await _disturb(
		func():
			GRS.advance(1.5)
			use(SHEETS.replace("Ask,", "Other,").replace("Note Ask", "Note"))
			GRS.reset()
			use(SHEETS)
	)


func test_a_listener_hears_a_response_start_before_it_finishes():
	use(SHEETS)
	var em = spawn("Em")
	var signals = watch(em)
	em.responded.connect(func(_response): em.dispatch("hit"), CONNECT_ONE_SHOT)
	em.dispatch("reply")
	same(signals, ["responded reply", "said reply", "cut reply", "responded ow", "said ow"])
	same(heard(), ["reply", "ow"])


func test_a_new_line_may_start_from_finished():
	use(SHEETS)
	var em = spawn("Em")
	em.finished.connect(func(_response): check(em.dispatch("reply")), CONNECT_ONE_SHOT)
	em.dispatch("hit")
	GRS.advance(1.5)
	same([heard(), em.is_busy()], [["ow", "reply"], true])


func test_a_handler_that_frees_its_character_is_not_reentered_while_it_does():
	use(SHEETS)
	var em = spawn("Em")
	var body_id = em.get_parent().get_instance_id()
	em.dispatch("ask")
	em.finished.connect(
		func(response):
			ended.append(response.text)
			if is_instance_id_valid(body_id):
				instance_from_id(body_id).free()
	)
	print("ALLOW: ", GODOTS_ADVICE)
	GRS.advance(5.0)
	same(ended, ["point", "ask"])


func _speaking_in_a_scene():
	use(SHEETS)
	room = Room.instantiate()
	get_tree().root.add_child(room)
	get_tree().current_scene = room
	GRS.get_actor("em").dispatch("hit")
	return GRS.get_actor("em")


func test_a_finished_caused_by_leaving_may_free_others_and_change_scene():
	var actions = [
		func(): room.get_node("Bo").free(),
		func(): get_tree().change_scene_to_file("res://fixtures/empty.tscn"),
		func(): GRS.get_actor("bo").dispatch("hit"),
	]
	var removals = [
		func(actor): actor.free(),
		func(actor): actor.queue_free(),
		func(actor): actor.get_parent().free(),
		func(actor): actor.get_parent().queue_free(),
	]
	for action in actions:
		for removal in removals:
			var em = _speaking_in_a_scene()
			var bubble = room.get_node("Em/Bubble")
			ended = []
			em.finished.connect(func(it): ended.append([it.actor.actor_name, bubble.name]))
			em.finished.connect(action.unbind(1))
			removal.call(em)
			await frames(3)
			same(ended, [["Em", &"Bubble"]])
			get_tree().unload_current_scene()


func test_finished_comes_while_a_leaving_scene_can_still_reach_its_nodes_and_the_tree():
	var em = _speaking_in_a_scene()
	em.finished.connect(
		func(_it): ended.append([room.has_node("Em/Bubble"), room.is_inside_tree()])
	)
	get_tree().change_scene_to_file("res://fixtures/empty.tscn")
	same(ended, [[true, true]])
	await frames(3)


func test_a_handler_that_dispatches_without_end_is_stopped():
	use(SHEETS)
	var em = spawn("Em")
	em.finished.connect(func(_response): em.dispatch("loop"))
	expect("at most 64 levels deep")
	em.dispatch("loop")
	same(heard().size(), 64)


func test_a_handler_cannot_keep_a_chain_going_with_no_time_passing():
	use("name,concept,response,delay,then\nA,a,a,0,self b\nB,b,b,0,")
	var em = spawn("Em")
	em.said.connect(func(text): return text == "b" and em.dispatch("a"))
	em.dispatch("a")
	expect("a loop was dropped")
	GRS.advance(1.0)
	check(heard().count("b") < 2500)
	GRS.advance(1.0)
	same(heard(), [])


func test_a_loop_through_a_verb_of_the_games_is_dropped_and_the_clock_goes_on():
	for concept in ["think", "witnessed"]:
		use(
			(
				"""name,concept,effects\nHit%s,%s,hurt
			== verbs\nname,arguments\nhurt,
			== factions\nname,parents\nEm,\nBo,\n== deeds\nname,impact\npunch,-40"""
				% [concept, concept]
			)
		)
		var social = GrsSocial.new()
		var blows = []
		add_child(social)
		var cast = [spawn("Em"), spawn("Bo")]
		var hurt = func(actor):
			blows.append(actor)
			social.report_deed("punch", actor, cast[1 - cast.find(actor)])
		GRS.register_effect("hurt", hurt)
		var start = GRS.get_time()
		expect("a loop was dropped")
		hurt.call(cast[0])
		for frame in 30:
			GRS.advance(1.0 / 60.0)
		check(blows.size() < 10000 and is_equal_approx(GRS.get_time() - start, 0.5))
		GRS.register_effect("hurt", Callable())
		get_children().map(func(it): it.free())


func test_later_listeners_hear_an_interruption_in_order_too():
	use(SHEETS)
	for signal_name in ["responded", "said"]:
		var em = spawn("Em" + signal_name)
		em.connect(signal_name, func(_first): em.dispatch("hit"), CONNECT_ONE_SHOT)
		var signals = watch(em)
		em.dispatch("reply")
		same(signals.slice(2), ["cut reply", "responded ow", "said ow"])


func test_a_handler_that_interrupts_without_end_is_stopped():
	use(SHEETS)
	var em = spawn("Em")
	em.responded.connect(func(_response): em.dispatch("loop"))
	expect("at most 64 levels deep")
	em.dispatch("loop")
	same(heard().size(), 64)


func test_a_dispatch_inside_a_handler_emits_before_it_returns():
	use(SHEETS)
	var em = spawn("Em")
	var bo = spawn("Bo")
	em.said.connect(func(_text): same([bo.dispatch("hit"), heard()], [true, ["reply", "ow"]]))
	em.dispatch("reply")
