extends TestCase
## Faults that response systems are known to have had.

const SHEETS = """
	name,concept,criteria,response,delay,then
	Range,range,"hp>30,<50",in range,1,
	Flag,flag,armed=1,armed,1,
	Ask,ask,,ask,0.1,any reply
	Reply,reply,,{who},0.1,
	Hit,hit,,ow,1,
	Alarm,alarm,never=1,alarm,1,
	== concepts
	name,priority
	hit,5
	alarm,9
"""


func test_99_does_not_pass_a_range_of_30_to_50():
	use(SHEETS)
	var em = spawn("Em")
	same([99, 40, 1].map(func(hp): return reply(em, "range", {"hp": hp})), ["", "in range", ""])


func test_an_interrupted_line_gets_no_reply():
	use(SHEETS)
	var em = spawn("Em")
	spawn("Bo")
	em.dispatch("ask")
	em.dispatch("hit")
	GRS.advance(10.0)
	same(heard(), ["ask", "ow"])


func test_nobody_replies_during_pause():
	use(SHEETS)
	var em = spawn("Em")
	spawn("Bo")
	GRS.auto_advance = true
	em.dispatch("ask")
	get_tree().paused = true
	await frames(30)
	check(em.is_busy())
	em.finished.connect(func(_response): get_tree().paused = true)
	get_tree().paused = false
	await frames(30)
	same([em.is_busy(), heard()], [false, ["ask"]])
	get_tree().paused = false
	await frames(2)
	same(heard(), ["Bo"])


func test_a_high_priority_query_that_matches_nothing_blocks_nothing():
	use(SHEETS)
	var em = spawn("Em")
	check(not em.dispatch("alarm") and em.dispatch("ask"))
	check(not em.dispatch("alarm") and em.dispatch("hit"))


func test_any_does_not_always_go_to_the_first_actor():
	use(SHEETS)
	var actors = ["First", "Em", "Bo", "Al"].map(spawn)
	for turn in 60:
		actors[1].dispatch("ask")
		GRS.advance(1.0)
	var texts = heard()
	for who in ["First", "Bo", "Al"]:
		check(texts.count(who) >= 10, who)
	same(texts.count("Em"), 0)


func test_reparenting_keeps_facts_and_name():
	for remember in [true, false]:
		var em = spawn("Em", {"remember": remember})
		em.facts.set_fact("gold", 5)
		var cart = Node.new()
		add_child(cart)
		var namesake = Node.new()
		namesake.name = "Em"
		cart.add_child(namesake)
		em.get_parent().reparent(cart)
		same([em.facts.get_fact("gold"), GRS.get_actor("em")], [5, em])
		em.reparent(namesake)
		same([em.facts.get_fact("gold"), GRS.get_actor("em")], [5, em])
		cart.free()


func test_freeing_an_actor_leaves_its_namesake_registered():
	for freed in 2:
		var crowd = {"actor_name": "guard", "remember": false}
		var guards = [spawn("A", crowd), spawn("B", crowd)]
		guards[freed].get_parent().free()
		same(GRS.get_actor("guard"), guards[1 - freed])
		guards[1 - freed].get_parent().free()


func test_a_bool_fact_can_be_tested_against_1():
	use(SHEETS)
	var em = spawn("Em")
	same([true, false].map(func(it): return reply(em, "flag", {"armed": it})), ["armed", ""])


func test_a_time_scale_of_0_stops_lines_and_one_of_a_tenth_stretches_them():
	use(SHEETS)
	var em = spawn("Em")
	spawn("Bo")
	Engine.time_scale = 0.0
	await frames(2)
	GRS.auto_advance = true
	em.dispatch("ask")
	await frames(120)
	same([em.is_busy(), heard()], [true, ["ask"]])
	Engine.time_scale = 0.1
	await frames(55)
	check(em.is_busy(), "0.1 s of game time is 60 frames now")
	await frames(10)
	same([em.is_busy(), heard()], [false, ["Bo"]])


func test_a_line_from_the_last_scene_gets_no_reply_in_the_next():
	use("name,concept,response,delay,then\nAsk,ask,ask,0.1,bo reply 1\nReply,reply,reply,1,")
	var visit = func():
		get_tree().change_scene_to_file("res://fixtures/room.tscn")
		await get_tree().scene_changed
	await visit.call()
	GRS.get_actor("em").dispatch("ask")
	GRS.advance(0.5)
	await visit.call()
	GRS.advance(10.0)
	same(heard(), ["ask"])
	GRS.get_actor("em").dispatch("ask")
	GRS.advance(10.0)
	same(heard(), ["ask", "reply"])
