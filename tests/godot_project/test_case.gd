class_name TestCase
extends Node
## The base of every suite, with checks and with helpers that make actors.

var checks = 0
var failures = 0
var is_skipped = false

var _databases = []
var _heard = []


func _init():
	GRS.responded.connect(_hear)


func _hear(response):
	_heard.append(response.text)


## Returns the texts that started since the last call.
func heard():
	var texts = _heard
	_heard = []
	return texts


func check(condition, what = "the condition is false"):
	checks += 1
	if not condition:
		failures += 1
		push_error("FAILED: " + what)


func same(actual, expected):
	var is_same_type = typeof(actual) == typeof(expected)
	check(
		is_same_type and actual == expected,
		"got %s, expected %s" % [var_to_str(actual), var_to_str(expected)]
	)


## Skips the test if this engine has no such feature tag or class.
func lacks(what):
	is_skipped = not OS.has_feature(what) and not ClassDB.class_exists(what)
	if is_skipped:
		print("skipped, since it needs ", what)
	return is_skipped


## Announces an error or a warning. The run fails unless exactly the announced ones are printed.
func expect(part_of_message):
	checks += 1
	print("EXPECT: ", part_of_message)


## Compiles sheets written as one text, in which a line `== criteria` starts `criteria.csv`.
func compile(sheets, folder = "user://sheets"):
	DirAccess.make_dir_recursive_absolute(folder)
	for old in DirAccess.get_files_at(folder):
		DirAccess.remove_absolute(folder.path_join(old))
	for part in ("rules\n" + sheets.replace("\t", "").strip_edges()).split("\n== "):
		var title = part.get_slice("\n", 0)
		var file = FileAccess.open(folder.path_join(title + ".csv"), FileAccess.WRITE)
		file.store_string(part.substr(title.length() + 1))
		file.close()
	return GrsDatabase.from_folder(folder)


func use(sheets, folder = "user://sheets"):
	_databases.append(compile(sheets, folder))
	same(GRS.load_database(_databases[-1]), OK)


## Adds an actor under a body of its own, as in a game.
func spawn(body_name, properties = {}, body = null):
	var actor = GrsActor.new()
	for property in properties:
		actor.set(property, properties[property])
	body = body if body else Node.new()
	body.name = body_name
	body.add_child(actor)
	add_child(body)
	return actor


## Dispatches and finishes at once. Returns the texts, joined.
func reply(actor, concept, facts = {}):
	heard()
	actor.dispatch(concept, facts)
	actor.finish()
	return "+".join(heard())


## Dispatches, and returns the response that starts.
func response_to(actor, concept, facts = {}):
	var responses = []
	actor.responded.connect(responses.append, CONNECT_ONE_SHOT)
	actor.dispatch(concept, facts)
	return responses.front()


func stop_players():
	# The mixer lets go of a clip on its own thread, in real time.
	propagate_call("stop")
	OS.delay_msec(100)


## Returns a list that fills with the actor's signals.
func watch(actor):
	var signals = []
	actor.responded.connect(func(it): signals.append("responded " + it.text))
	actor.said.connect(func(text): signals.append("said " + text))
	actor.logged.connect(func(text): signals.append("logged " + text))
	actor.finished.connect(
		func(it): signals.append(("cut " if it.interrupted else "end ") + it.text)
	)
	return signals


func speak_in(locale):
	TranslationServer.clear()
	for file in ["lines.de.translation", "lines.en.translation", "fr.po"]:
		TranslationServer.add_translation(load("res://fixtures/text/" + file))
	TranslationServer.set_locale(locale)


func labels_in(node):
	var labels = node.find_children("*", "RichTextLabel", true, false)
	return labels.filter(func(label): return label.is_visible_in_tree())


func texts_in(node):
	return labels_in(node).map(func(label): return label.get_parsed_text())


func through_json(value):
	return JSON.parse_string(JSON.stringify(value))


## Returns the count of objects, Godot's bytes, and the resident bytes. Godot does not count Rust's
## allocations, so those are seen from the operating system, on Linux only.
func memory_in_use():
	var statm = FileAccess.open("/proc/self/statm", FileAccess.READ)
	var resident = int(statm.get_line().split(" ")[1]) * 4096 if statm else 0
	return [
		Performance.get_monitor(Performance.OBJECT_COUNT), OS.get_static_memory_usage(), resident
	]


func frames(count):
	for frame in count:
		await get_tree().process_frame


func drop_held_clips():
	ProjectSettings.set_setting("grs/clip_cache_megabytes", 0)
	await frames(3)
	ProjectSettings.set_setting("grs/clip_cache_megabytes", 32)


## Lets frames pass as it waits, since a browser with no threads mixes sound only between frames.
static func real_time(milliseconds):
	var end = Time.get_ticks_msec() + milliseconds
	while Time.get_ticks_msec() < end:
		await Engine.get_main_loop().process_frame


func clean_up():
	get_tree().paused = false
	Engine.time_scale = 1.0
	TranslationServer.clear()
	TranslationServer.set_locale("en")
	get_tree().unload_current_scene()
	for database in _databases:
		GRS.unload_database(database)
