extends TestCase
## What is remembered or skipped for speed never changes an answer.

const SHEETS = "name,concept,response,delay,then\nShow,show,{n},1,\nCall,call,Hey,0,any show n:0"


func test_a_listener_that_comes_in_mid_line_hears_it_finish():
	use(SHEETS)
	var em = GrsActor.new()
	em.actor_name = "Em"
	add_child(em)
	em.dispatch("show", {"n": 1})
	var ended = []
	em.finished.connect(func(response): ended.append([response.text, response.interrupted]))
	em.stop()
	same(ended, [["1", true]])


func test_a_dictionary_tells_a_late_listener_of_changes_only():
	var facts = spawn("Em").facts
	facts.set_fact("n", 1)
	var changes = []
	facts.fact_changed.connect(func(fact, value): changes.append([fact, value]))
	facts.set_fact("n", 1)
	facts.set_fact("n", 2)
	same(changes, [["n", 2]])


func test_extra_facts_are_followed_however_they_change():
	use(SHEETS)
	var em = spawn("Em")
	var dictionaries = []
	for number in 2:
		dictionaries.append(GrsFactDictionary.new())
		add_child(dictionaries[number])
		dictionaries[number].set_fact("n", number)
	em.extra_facts.append(dictionaries[0])
	same(reply(em, "show"), "0")
	em.extra_facts = [dictionaries[1]]
	same(reply(em, "show"), "1")


func test_more_names_and_texts_than_are_remembered():
	use(SHEETS)
	var em = spawn("Em")
	var wrong = 0
	for number in 5000:
		var text = " Text %d" % number
		if reply(em, "show", {"N": text, StringName(text): 1, text + "!": 2}) != text:
			wrong += 1
	same(wrong, 0)


func test_an_actor_that_is_moved_to_another_body_is_where_that_is():
	use(SHEETS)
	var bodies = [Node3D.new(), Node3D.new(), Node3D.new()]
	bodies.map(add_child)
	bodies[2].position.z = 500
	var em = spawn("Em")
	var bo = spawn("Bo")
	em.reparent(bodies[0])
	var answers = []
	for body in bodies.slice(1):
		bo.reparent(body)
		em.dispatch("call")
		GRS.advance(0.1)
		answers.append(bo.is_busy())
		GRS.stop_all()
	same(answers, [true, false])


func test_a_folders_database_loads_alike_by_the_quick_way_and_by_godots():
	var original = FileAccess.get_file_as_string("res://frozen/v1/database.tres")
	# A database gives its text in today's layout once it has been used.
	var frozen = load("res://frozen/v1/database.tres")
	check(not frozen.has_errors())
	var expected = frozen._content
	for folder in ["quick", "slow"]:
		var path = "user://%s/%s.tres" % [folder, folder]
		var extra = "metadata/note = 7\n" if folder == "slow" else ""
		DirAccess.make_dir_recursive_absolute(path.get_base_dir())
		FileAccess.open(path, FileAccess.WRITE).store_string(original + extra)
		ResourceLoader.load_threaded_request(path)
		var database = ResourceLoader.load_threaded_get(path)
		same([database.has_errors(), database._content], [false, expected])
		same([database.resource_path, database.has_meta("note")], [path, folder == "slow"])
