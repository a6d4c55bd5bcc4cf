extends TestCase
## Loading on other threads, and calls from them.

const STAGED = "res://fixtures/staged.tscn"
const SHEETS = "name,concept,response,delay\nShow,show,{n} {x},1"


func _on_a_thread(callable):
	var thread = Thread.new()
	thread.start(callable)
	return thread.wait_to_finish()


func test_a_scene_with_our_nodes_and_a_database_loads_and_is_made_on_other_threads():
	if lacks("threads"):
		return
	use(SHEETS)
	ResourceLoader.load_threaded_request(STAGED, "", true)
	var scene = _on_a_thread(ResourceLoader.load_threaded_get(STAGED).instantiate)
	check(not scene.get_meta("database").has_errors())
	add_child(scene)
	same(reply(GRS.get_actor("em"), "show"), "1 town")


func test_workers_make_and_free_scenes_while_the_game_plays():
	if lacks("threads"):
		return
	use(SHEETS)
	var em = spawn("Speaker")
	var scene = load(STAGED)
	var work = func(_index):
		var made = scene.instantiate()
		made.get_node("Room/Em/Voice").facts.set_fact("n", 2, 1.0)
		made.free()
	var task = WorkerThreadPool.add_group_task(work, 300)
	var replies = []
	while replies.size() < 300 or not WorkerThreadPool.is_group_task_completed(task):
		replies.append(reply(em, "show", {"n": 1, "x": 2}))
		GRS.advance(0.5)
	WorkerThreadPool.wait_for_group_task_completion(task)
	same(replies.count("1 2"), replies.size())


func test_calls_that_need_the_scene_tree_are_refused():
	if lacks("threads"):
		return
	use(SHEETS)
	var em = spawn("Em")
	var query = GrsQuery.new()
	add_child(query)
	var calls = [
		em.dispatch.bind("show"),
		em.explain.bind("show"),
		em.play_remote.bind({}),
		query.dispatch,
		GRS.dispatch.bind(query),
		GRS.dispatch_any.bind("show"),
		GRS.advance.bind(1.0),
	]
	for callable in calls:
		expect("() must be called on the main thread")
		_on_a_thread(callable)
	same(heard(), [])


func test_the_other_calls_work_and_their_signals_come_on_the_main_thread():
	if lacks("threads"):
		return
	var database = _on_a_thread(compile.bind(SHEETS))
	same(_on_a_thread(GRS.load_database.bind(database)), OK)
	var em = spawn("Em")
	var threads = []
	var note = func(_a, _b = null): threads.append(OS.get_thread_caller_id())
	em.facts.fact_changed.connect(note)
	em.finished.connect(note)
	em.dispatch("show", {"n": 1, "x": 2})
	var work = func():
		em.facts.set_fact("n", 5)
		em.stop()
		var saved = GRS.save_state()
		return [em.facts.get_fact("n"), em.is_busy(), GRS.get_actor("em"), GRS.load_state(saved)]
	same([_on_a_thread(work), threads], [[5, false, em, OK], []])
	await frames(2)
	same(threads, [OS.get_main_thread_id(), OS.get_main_thread_id()])
	_on_a_thread(GRS.unload_database.bind(database))


func test_extra_facts_that_another_thread_sets_reach_the_next_query():
	if lacks("threads"):
		return
	use(SHEETS)
	var em = spawn("Em")
	var town = GrsFactDictionary.new()
	add_child(town)
	town.set_facts({"n": 1, "x": "town"})
	_on_a_thread(em.set_extra_facts.bind([town]))
	same(reply(em, "show"), "1 town")


func test_a_dictionary_from_another_thread_emits_once_the_main_one_has_written_to_it():
	if lacks("threads"):
		return
	var facts = _on_a_thread(func(): return GrsFactDictionary.new())
	facts.set_fact("n", 1, 1.0)
	var changes = []
	facts.fact_changed.connect(func(fact, value): changes.append([fact, value]))
	GRS.advance(2.0)
	same(changes, [["n", null]])
	facts.free()
