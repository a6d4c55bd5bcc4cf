extends TestCase
## Sheets, databases and saves of every released format.

const V1 = "res://frozen/v1/"
const V2 = "res://frozen/v2/"


func _load(database):
	_databases.append(database)
	same(GRS.load_database(database), OK)


func _check_database_1(database):
	_load(database)
	var em = spawn("Em")
	spawn("Old Bo")
	same(em.explain("meet", {"weather": "rain"}).rules[0].score, 5.5)
	same(em.explain("meet", {"hp": 99}).outcome, "no_match")
	var responses = []
	em.responded.connect(responses.append)
	same(reply(em, "meet"), "Hello.")
	var first = responses[0]
	same([first.id, first.duration, first.audio.get_file()], ["hello_01", -1.0, "ow.wav"])
	same(first.extra, {"x_camera": "close", "x_face": "glad"})
	same(em.facts.to_dictionary(), {"met": true, "mood": "glad"})
	GRS.advance(5.0)
	same(heard(), ["Em said {3}."])
	var concepts = ["meet", "story", "story", "story", "story", "hit", "hit", "idle"]
	var expected = ["", "One.", "Two.", "Three.", "", "Ow.", "", 'Tab\there, "寒い" \\']
	same(concepts.map(func(concept): return reply(em, concept)), expected)


func test_sheets_of_version_1():
	_check_database_1(GrsDatabase.from_folder(V1 + "sheets"))


func test_a_database_of_version_1():
	_check_database_1(load(V1 + "database.tres"))


func test_a_save_of_version_1():
	_load(load(V1 + "database.tres"))
	same(GRS.load_state(JSON.parse_string(FileAccess.get_file_as_string(V1 + "save.json"))), OK)
	var em = spawn("Em", {"idle_concept": "idle", "idle_interval": 1000.0})
	spawn("Old Bo")
	same(GRS.get_time(), 12.5)
	same(GRS.facts.to_dictionary(), {"big": 9007199254740993, "meetings": 1, "third": 1.0 / 3.0})
	same(em.facts.to_dictionary(), {"met": true, "mood": "glad"})
	same(em.explain("meet").rules[0].blocked, "spent")
	check("97.5 s of cooldown left" in str(em.explain("hit")))
	same([reply(em, "story"), reply(em, "story")], ["Three.", ""])
	GRS.advance(2.5)
	same(heard(), ["Em said {3}."])
	GRS.advance(15.0)
	same(heard().size(), 1)
	GRS.advance(40.0)
	same(em.facts.to_dictionary(), {"met": true})


func _mind():
	var mind = GrsMind.new()
	spawn("Mimi").add_child(mind)
	return mind


func test_a_minds_sheets_and_database_of_version_1():
	for database in [GrsDatabase.from_folder(V1 + "mind/sheets"), load(V1 + "mind/database.tres")]:
		_load(database)
		var notes = []
		GRS.register_effect("note", func(_actor, what, who): notes.append([what, who]))
		var mind = _mind()
		var it = mind.react("say", "Ann", "ネコ")
		same([Array(it.lines), it.mood, it.face], [["A ねこ!", "What is it called?"], 52.5, "glad"])
		same([notes, mind.recall("pet")], [[["a; b", "Ann"]], "ねこ"])
		same(mind.react("say", "Ann", "homeowner").confidence, 0.4)
		GRS.register_effect("note", Callable())
		mind.actor.get_parent().free()
		GRS.reset()


func test_a_minds_save_of_version_1():
	_load(load(V1 + "mind/database.tres"))
	var saved = JSON.parse_string(FileAccess.get_file_as_string(V1 + "mind/save.json"))
	same(GRS.load_state(saved), OK)
	var mind = _mind()
	same([mind.mood, mind.pending_question, mind.recall("pet")], [52.5, "Name", "cat"])
	same(mind.react("say", "Ann", "My cat!").rule, "Repeat")
	same(mind.react("say", "Ann", "Tom").rule, "Answer")
	mind.react("say", "Ann", "")
	same(mind.recall("pet"), null)


func _social():
	var social = GrsSocial.new()
	add_child(social)
	return social


func test_a_societys_sheets_and_database_of_version_1():
	var social = _social()
	var em = spawn("Em")
	for database in [
		GrsDatabase.from_folder(V1 + "social/sheets"), load(V1 + "social/database.tres")
	]:
		_load(database)
		same([social.affinity(em, "Sam"), reply(em, "greet")], [20.0, "Hello."])
		social.report_deed("hit", "Sam", em)
		same([social.affinity(em, "Sam"), social.affinity(em, "Al")], [-30.0, -25.0])
		same([reply(em, "greet"), social.emotion(em).values()], ["Hmph.", [-40.0, 20.0, -25.0]])
		GRS.reset()


func test_a_societys_save_of_version_1():
	var saved = JSON.parse_string(FileAccess.get_file_as_string(V1 + "social/save.json"))
	_check_societys_save(GRS.load_state.bind(saved))


func test_a_societys_save_file_of_version_2():
	_check_societys_save(GRS.load_file.bind(V2 + "social/game.save"))


func _check_societys_save(load_save):
	_load(load(V1 + "social/database.tres"))
	same(load_save.call(), OK)
	var social = _social()
	var why = social.why("Old Bo", "Sam")
	same([why.affinity, why.deeds.size(), why.deeds[1].tellers[0]], [-30.0, 2, "Em"])
	same(
		[social.parents("g1"), social.parents("Al")],
		[PackedStringArray(["guard", "gang"]), PackedStringArray()]
	)
	same([social.emotion("Em").pleasure, social.affinity("g1", "Al")], [-37.193716, 7.0])
	for guard in ["g1", "g2"]:
		social.set_affinity("Em", guard, 10.0)
	# Old Bo knows both deeds already, and g2 is dead.
	same([social.meet("Em", "Old Bo"), social.meet("Em", "g2"), social.meet("Em", "g1")], [0, 0, 2])
	GRS.advance(50.0)
	same(social.memories("Em").size(), 1)


func _story():
	var story = GrsStory.new()
	story.party = [spawn("Ann")]
	story.place = "hall"
	story.waits_for_player = true
	spawn("Old Bo")
	add_child(story)
	return story


func _counts(stacks):
	return " ".join(stacks.map(func(it): return "%s:%d" % [it.name, it.count]))


func _finish_story(story):
	story.end_talk()
	story.talk("Old Bo")
	same(story.options().map(func(it): return it.text), ["Go"])
	story.choose(0)
	story.next_line()
	same([story.fate("Old Bo").how, story.journal()[0].status], ["left", "done"])
	same(story.journal()[0].earlier[0].text, "Read it.")


func test_a_storys_sheets_and_database_of_version_1():
	var story = _story()
	for database in [
		GrsDatabase.from_folder(V1 + "story/sheets"), load(V1 + "story/database.tres")
	]:
		_load(database)
		story.talk("Old Bo")
		story.choose(0)
		story.read("map")
		story.open("box")
		story.take("Guard", "key")
		_finish_story(story)
		same(
			[_counts(story.items()), _counts(story.contents("box"))],
			["Map:1 Key:1 Coin:1", "Coin:5"]
		)
		GRS.reset()


func test_a_storys_save_of_version_1():
	_load(load(V1 + "story/database.tres"))
	var saved = JSON.parse_string(FileAccess.get_file_as_string(V1 + "story/save.json"))
	same(GRS.load_state(saved), OK)
	var story = _story()
	var bodies = []
	story.body_laid.connect(func(...all): bodies.append(all))
	await frames(1)
	same([heard(), bodies], [["Well, Ann?"], [["Em", Vector2(4, 5), Vector2(1, 0)]]])
	same([_counts(story.items()), _counts(story.contents("box"))], ["Map:1 Coin:1 Key:1", "Coin:4"])
	check(story.item("map").is_read)
	_finish_story(story)


func _drinker():
	var performer = GrsPerformer.new()
	spawn("Ann").add_child(performer)
	spawn("Bo")
	var cup = GrsObject.new()
	cup.offers = ["drink"]
	cup.save_id = "cup"
	add_child(cup)
	return [performer, cup]


## Finishes each step as it comes, and returns them.
func _steps_of(performer, count):
	var steps = []
	while steps.size() < count and performer.step:
		steps.append(str(performer.step))
		performer.finish(performer.step.token)
	return steps


func test_behaviours_sheets_and_database_of_version_1():
	for database in [
		GrsDatabase.from_folder(V1 + "performer/sheets"), load(V1 + "performer/database.tres")
	]:
		_load(database)
		var cast = _drinker()
		cast[1].facts.set_fact("sips", 3)
		GRS.advance(1.0)
		same(cast[0].step.extra, {"x_speed": "2"})
		same(_steps_of(cast[0], 9), ["fetch: move", "fetch: anim sip_Ann", "fetch: wait 1 2"])
		same([heard(), cast[1].facts.get_fact("sips")], [["Cheers."], 2])
		same(cast[0].actor.facts.get_fact("full"), true)
		get_children().map(func(it): it.free())
		GRS.reset()


func test_a_performers_save_of_version_1():
	_load(load(V1 + "performer/database.tres"))
	var saved = JSON.parse_string(FileAccess.get_file_as_string(V1 + "performer/save.json"))
	same(GRS.load_state(saved), OK)
	var cast = _drinker()
	GRS.advance(0.1)
	same(_steps_of(cast[0], 3), ["fetch: anim sip_Ann", "put_down: do put down", "wave: anim wave"])
	same([cast[1].facts.get_fact("sips"), cast[1].users()], [1, []])
	same([cast[0].goal, cast[0].step.object], ["rest", Vector2(4, 5)])
	same(cast[0].offers_nearby()[0].can_be_taken, false)


func _check_save_in_mid_play(load_save):
	_load(load(V1 + "progress/database.tres"))
	GRS.register_effect("autosave", func(_actor): pass)
	same(load_save.call(), OK)
	var story = GrsStory.new()
	story.party = [spawn("Sam")]
	for name in ["Em", "Bo", "Ada"]:
		spawn(name)
	spawn("Guard", {"remember": false})
	add_child(story)
	await frames(1)
	GRS.advance(10.0)
	same(heard(), ["Open up.", "Hum.", "Help!"])
	same(GRS.facts.to_dictionary(), {"opened": 3, "workers": 0})
	same([_counts(story.items()), story.fate("Guard#1").how], ["Coin:1 Gem:1", "dead"])
	story.talk("Ada")
	same(story.options().map(func(it): return it.text), ["The gem."])
	GRS.register_effect("autosave", Callable())


func test_a_save_in_mid_play_of_version_1():
	var saved = JSON.parse_string(FileAccess.get_file_as_string(V1 + "progress/save.json"))
	await _check_save_in_mid_play(GRS.load_state.bind(saved))


func test_a_save_file_of_version_1():
	await _check_save_in_mid_play(GRS.load_file.bind(V1 + "progress/game.save"))


func test_former_names_and_wordings_in_a_database_of_version_1():
	var story = GrsStory.new()
	story.party = [spawn("Sam")]
	spawn("Ada")
	var em = spawn("Em")
	add_child(story)
	var before = GrsDatabase.from_folder(V1 + "progress/earlier_sheets")
	GRS.load_database(before)
	await frames(1)
	same(reply(em, "ask"), "Open up.")
	story.talk("Ada")
	story.choose(0)
	story.end_talk()
	var saved = GRS.save_bytes()
	GRS.unload_database(before)
	GRS.reset()
	_load(load(V1 + "progress/database.tres"))
	same(GRS.load_bytes(saved), OK)
	await frames(1)
	story.talk("Ada")
	same(story.options().map(func(it): return it.text), ["Bye."])
	same([reply(em, "ask"), _counts(story.items())], ["", "Gem:1"])
