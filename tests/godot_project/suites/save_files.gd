extends TestCase
## Saves as files and as bytes, and from other threads.

const PATH = "user://game.save"
const SHEETS = """
	name,concept,criteria,flags,applyworld,response,audio,then,effects
	Ask,ask,,norepeat,,Hello.,res://fixtures/voice/hello.wav,Bo open,
	Open,open,,,opened:++1,,,,
	Win,win,,norepeat,,,,,autosave; give gem
	Buy,trade,has.coin>0,,,,,,take coin; give gem
	Sell,trade,has.gem>0,,,,,,take gem; give coin
	== items
	id,name
	coin,Coin
	gem,Gem
	== verbs
	name
	autosave
"""


func clean_up():
	super()
	stop_players()
	GRS.register_effect("autosave", Callable())
	if FileAccess.file_exists(PATH):
		_set_read_only(false)
	DirAccess.remove_absolute(PATH)


func _set_read_only(is_read_only: bool) -> void:
	if OS.get_name() == "Windows":
		FileAccess.set_read_only_attribute(PATH, is_read_only)
	else:
		var write: int = 0 if is_read_only else FileAccess.UNIX_WRITE_OWNER
		FileAccess.set_unix_permissions(PATH, FileAccess.UNIX_READ_OWNER | write)


func _user_files() -> PackedStringArray:
	var folder: DirAccess = DirAccess.open("user://")
	folder.include_hidden = true
	return folder.get_files()


func _story():
	use(SHEETS)
	var story = GrsStory.new()
	story.party = [spawn("Em")]
	add_child(story)
	return story


func _write(bytes):
	FileAccess.open(PATH, FileAccess.WRITE).store_buffer(bytes)


func test_a_file_and_bytes_hold_what_the_dictionary_does():
	_story().give("coin", 3)
	GRS.facts.set_facts({"big": 9007199254740993, "third": 1.0 / 3.0, "text": "寒い\u0001%41"})
	GRS.get_actor("Em").dispatch("ask")
	var state = GRS.save_state()
	var bytes = GRS.save_bytes()
	same(GRS.load_file(PATH), ERR_FILE_NOT_FOUND)
	var file_count: int = _user_files().size()
	same(GRS.save_file(PATH), OK)
	for load_it in [GRS.load_file.bind(PATH), GRS.load_bytes.bind(bytes)]:
		GRS.reset()
		same(load_it.call(), OK)
		same(GRS.save_state(), state)
	same(_user_files().size(), file_count + 1)


func test_a_file_that_holds_json_loads_too():
	GRS.facts.set_fact("day", 3)
	_write(JSON.stringify(GRS.save_state()).to_utf8_buffer())
	GRS.reset()
	same([GRS.load_file(PATH), GRS.facts.get_fact("day")], [OK, 3])


func test_a_damaged_file_is_refused_and_nothing_changes():
	var good = GRS.save_bytes()
	var flipped = good.duplicate()
	flipped[20] ^= 1
	GRS.facts.set_fact("day", 3)
	var cases = [
		[PackedByteArray(), "cut short"],
		[good.slice(0, -1), "cut short"],
		[flipped, "its checksum does not match"],
		["PNG and more".to_utf8_buffer(), "it does not start as a save"],
	]
	for case in cases:
		_write(case[0])
		for load_it in [GRS.load_file.bind(PATH), GRS.load_bytes.bind(case[0])]:
			expect(case[1])
			same(load_it.call(), ERR_INVALID_DATA)
	same(GRS.facts.get_fact("day"), 3)


func test_a_save_that_cannot_be_written_leaves_the_earlier_file():
	GRS.facts.set_fact("day", 3)
	GRS.save_file(PATH)
	GRS.facts.set_fact("day", 4)
	_set_read_only(true)
	expect("any earlier file is as it was: it is read-only")
	same(GRS.save_file(PATH), ERR_FILE_NO_PERMISSION)
	expect("its folder does not exist")
	same(GRS.save_file("user://nowhere/game.save"), ERR_FILE_BAD_PATH)
	same([GRS.load_file(PATH), GRS.facts.get_fact("day")], [OK, 3])


func test_a_line_goes_on_with_the_rest_of_its_clip():
	_story()
	spawn("Bo")
	var em = GRS.get_actor("Em")
	em.voice_player = AudioStreamPlayer.new()
	em.add_sibling(em.voice_player)
	check(not response_to(em, "ask").resumed)
	GRS.advance(0.25)
	GRS.load_bytes(GRS.save_bytes())
	check(not em.voice_player.playing)
	var responses = []
	em.responded.connect(responses.append)
	GRS.advance(0.0)
	var line = responses[0]
	same([line.text, line.resumed, line.offset, line.duration], ["Hello.", true, 0.25, 0.25])
	await real_time(100)
	check(em.voice_player.get_playback_position() >= 0.25)
	GRS.advance(0.25)
	same(GRS.facts.get_fact("opened"), 1)


func test_the_effects_after_a_verb_that_saves_run_by_the_end_of_the_loads_frame():
	var story = _story()
	GRS.register_effect("autosave", func(_speaker): GRS.save_file(PATH))
	GRS.get_actor("Em").dispatch("win")
	var changes = []
	story.inventory_changed.connect(func(item, count, _change): changes.append([item, count]))
	GRS.load_file(PATH)
	same(changes, [])
	await frames(2)
	same([changes, GRS.get_actor("Em").dispatch("win")], [[["gem", 1]], false])


func test_saves_from_a_thread_never_hold_half_a_trade():
	if lacks("threads"):
		return
	_story().give("coin")
	var thread = Thread.new()
	var save = func(): return range(200).map(func(_number): return GRS.save_bytes())
	thread.start(save)
	while thread.is_alive():
		GRS.get_actor("Em").dispatch("trade")
	var story = get_child(1)
	for bytes in thread.wait_to_finish():
		GRS.load_bytes(bytes)
		same(story.items().size(), 1)


func test_a_verb_or_a_handler_may_wait_for_a_thread_that_saves():
	if lacks("threads"):
		return
	var story = _story()
	var results = []
	var save = func():
		var thread = Thread.new()
		thread.start(GRS.save_file.bind(PATH))
		results.append(thread.wait_to_finish())
	GRS.register_effect("autosave", save.unbind(1))
	story.inventory_changed.connect(save.unbind(3))
	GRS.get_actor("Em").dispatch("win")
	same(results, [OK, OK])


func test_a_forgotten_character_leaves_the_save():
	for number in 3:
		var bandit = spawn("Bandit", {"actor_name": "Bandit", "save_id": "bandit%d" % number})
		bandit.facts.initial_facts = {"health": 5}
		bandit.facts.set_fact("met", true)
		if number == 0:
			GRS.forget("bandit0")
		bandit.get_parent().free()
	GRS.forget("bandit1")
	same(GRS.save_state().actors.keys(), ["bandit2"])
