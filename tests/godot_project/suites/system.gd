extends TestCase
## The autoload: the clock, the generator, and asking many actors.

const SHEETS = """
	name,concept,criteria,applyworld,response,delay,then
	Hi,hi,,,{who},1,
	Keen,hi,keen=1,,keen {who},1,
	Ask,ask,,asked:1,ask,1,bo hi
	Roll,roll,,,{randomnum},0,
"""


func test_dispatch_any_plays_the_best_answer_among_all_or_a_group():
	use(SHEETS)
	var em = spawn("Em")
	var bo = spawn("Bo")
	var al = spawn("Al")
	bo.facts.set_fact("keen", true)
	em.add_to_group("actors")
	al.get_parent().add_to_group("bodies")
	same(GRS.dispatch_any("hi"), bo)
	same([GRS.dispatch_any("hi", {}, "actors"), GRS.dispatch_any("hi", {}, &"bodies")], [em, al])
	check(GRS.dispatch_any("hi") == null, "all are busy")
	same(heard(), ["keen Bo", "Em", "Al"])


func test_stop_all_ends_responses_and_drops_follow_ups():
	use(SHEETS)
	var em = spawn("Em")
	spawn("Bo")
	var signals = watch(spawn("Al"))
	em.dispatch("ask")
	em.finish()
	GRS.get_actor("al").dispatch("hi")
	GRS.stop_all()
	GRS.advance(10.0)
	same([heard(), signals[-1], GRS.facts.get_fact("asked")], [["ask", "Al"], "cut Al", 1])


func test_reset_keeps_databases_actors_and_the_clock():
	use(SHEETS)
	var em = spawn("Em")
	em.dispatch("ask")
	GRS.advance(0.5)
	var time = GRS.get_time()
	GRS.reset()
	same([em.is_busy(), GRS.facts.to_dictionary(), GRS.get_time()], [false, {}, time])
	same(reply(em, "hi"), "Em")


func test_a_seed_repeats_a_run_and_leaves_godots_generator_alone():
	use(SHEETS)
	spawn("Em", {"idle_concept": "roll", "idle_interval": 2.0, "idle_jitter": 1.5})
	seed(5)
	var godots = randi()
	seed(5)
	var runs = []
	for grs_seed in [-3, -3, 4]:
		GRS.set_seed(grs_seed)
		GRS.advance(60.0)
		runs.append(heard())
	check(runs[0].size() > 10 and runs[0] == runs[1] and runs[0] != runs[2])
	same(randi(), godots)


func test_the_clock_follows_auto_advance_pause_and_time_scale():
	var elapsed = func():
		await frames(2)
		var start = GRS.get_time()
		await frames(30)
		return snappedf(GRS.get_time() - start, 0.001)
	same(await elapsed.call(), 0.0)
	GRS.auto_advance = true
	same(await elapsed.call(), 0.5)
	Engine.time_scale = 0.5
	same(await elapsed.call(), 0.25)
	get_tree().paused = true
	same(await elapsed.call(), 0.0)


func test_advance_refuses_what_is_no_span_of_time():
	var time = GRS.get_time()
	for seconds in [-1.0, NAN, INF]:
		expect("advance() takes 0 to")
		GRS.advance(seconds)
	same(GRS.get_time(), time)


func test_a_second_system_is_reported_and_harmless():
	use(SHEETS)
	var second = GrsSystem.new()
	expect("a game has one GrsSystem")
	add_child(second)
	second.free()
	spawn("Em").dispatch("ask")
	same([heard(), GRS.facts.get_fact("asked")], [["ask"], 1])
