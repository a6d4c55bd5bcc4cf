extends TestCase
## Clips for each speaker and language, and loading them ahead.

const FOLDER = "user://clips"
const LINES = """
	name,who,concept,responsetype,response,id,audio
	Down,,down,,I'm down!,down,user://clips/{who}/{mood}{id}.wav
	Light,Işık,light,,Lamba.,,user://clips/{who}.wav
	Hi,,hi,,Hi.,Hi:1,
	Wave,,wave,anim,wave,Hi:1b,
"""
const IMPORTED = "res://fixtures/voice/%s.wav"


func _record(path, seconds):
	var clip = AudioStreamWAV.new()
	var samples = PackedByteArray()
	clip.mix_rate = 8000
	samples.resize(roundi(seconds * clip.mix_rate))
	clip.data = samples
	DirAccess.make_dir_recursive_absolute(FOLDER.path_join(path).get_base_dir())
	clip.save_to_wav(FOLDER.path_join(path))


func _clip_of(actor, concept, facts = {}):
	var line = response_to(actor, concept, facts)
	actor.stop()
	return [line.audio.trim_prefix(FOLDER + "/"), snappedf(line.duration, 0.01)]


func _remove(folder):
	for inner in DirAccess.get_directories_at(folder):
		_remove(folder.path_join(inner))
	for file in DirAccess.get_files_at(folder):
		DirAccess.remove_absolute(folder.path_join(file))
	DirAccess.remove_absolute(folder)


func _is_held(clip):
	return ResourceLoader.has_cached(IMPORTED % clip)


func _until_held(clip):
	for attempt in 500:
		if not _is_held(clip):
			await real_time(10)
	await real_time(50)
	return _is_held(clip)


## Lets go of what earlier tests have played.
func _empty_the_cache():
	await drop_held_clips()
	check(not _is_held("hello") and not _is_held("ow"))


func clean_up():
	super()
	ProjectSettings.set_setting("grs/voice_path", "")
	ProjectSettings.set_setting("grs/clip_cache_megabytes", 32)
	GRS.voice_locale = ""
	if DirAccess.dir_exists_absolute(FOLDER):
		_remove(FOLDER)


func test_a_shared_line_has_a_take_for_each_speaker():
	_record("gate_guard/down.wav", 0.5)
	_record("___em/down.wav", 0.25)
	use(LINES.replace("{mood}", ""))
	same(_clip_of(spawn("A", {actor_name = "Gate Guard"}), "down"), ["gate_guard/down.wav", 0.5])
	same(_clip_of(spawn("B", {actor_name = "../Em"}), "down"), ["___em/down.wav", 0.25])
	_record("işık.wav", 0.5)
	same(_clip_of(spawn("C", {actor_name = "IŞIK"}), "light"), ["işık.wav", 0.5])
	expect("there is no audio clip at user://clips/bo/down.wav")
	same(_clip_of(spawn("Bo"), "down")[0], "bo/down.wav")


func test_no_fact_reaches_a_path():
	_record("em/saddown.wav", 0.5)
	use(LINES)
	expect("there is no audio clip at user://clips/em/{mood}down.wav")
	same(_clip_of(spawn("Em"), "down", {"mood": "sad", "who": "Bo"})[0], "em/{mood}down.wav")


func test_the_voice_path_follows_the_language_and_falls_back_on_the_source():
	ProjectSettings.set_setting("grs/voice_path", FOLDER + "/{locale}/{who}/{id}.ogg")
	var lengths = {"en": 0.1, "pl": 0.2, "pt_br": 0.3}
	for locale in lengths:
		_record(locale + "/em/hi_1.wav", lengths[locale])
	_record("en/em/hi_1b.wav", 1.0)
	use(LINES)
	var em = spawn("Em")
	var expected = {"en_GB": "en", "pl_PL": "pl", "pt_BR": "pt_br", "ja": "en"}
	for locale in expected:
		TranslationServer.set_locale(locale)
		same(_clip_of(em, "hi"), [expected[locale] + "/em/hi_1.wav", lengths[expected[locale]]])
	GRS.voice_locale = "pl"
	same(_clip_of(em, "hi")[0], "pl/em/hi_1.wav")
	same([_clip_of(spawn("Bo"), "hi"), _clip_of(em, "wave")], [["", 1.18], ["", 0.0]])

	var recording = FileAccess.open(FOLDER + "/pl/em/hi_1.ogg", FileAccess.WRITE)
	var tone = load("res://fixtures/voice/tone.ogg")
	if FileAccess.file_exists(tone.resource_path):
		recording.store_buffer(FileAccess.get_file_as_bytes(tone.resource_path))
		recording.close()
		same(_clip_of(em, "hi")[0], "pl/em/hi_1.ogg")


func test_a_clip_that_the_game_writes_again_plays_as_it_is_now():
	use(LINES.replace("{mood}", ""))
	var em = spawn("Em")
	for seconds in [0.5, 0.25]:
		_record("em/down.wav", seconds)
		same(_clip_of(em, "down")[1], seconds)
		check(GRS.load_clip(FOLDER + "/em/down.wav") != null)
		await real_time(20)


func test_an_actors_clips_are_loaded_as_it_enters_and_dropped_as_it_leaves():
	if lacks("threads"):
		return
	await _empty_the_cache()
	ProjectSettings.set_setting("grs/voice_path", IMPORTED % "{id}")
	use("name,who,concept,response,id\nA,Em,hi,Hi.,hello\nB,Bo,hit,Ow.,ow")
	var em = spawn("Em")
	same([await _until_held("hello"), _is_held("ow")], [true, false])
	em.free()
	await frames(3)
	check(not _is_held("hello"))


func test_the_next_lines_of_a_talk_are_loaded_as_it_goes():
	if lacks("threads"):
		return
	await _empty_the_cache()
	var rows = "Em,start,Hi.,,,\n,,,More,next,\n,next,Well.,,,%s\n,,,End,last,\n,last,Ow.,,,%s"
	rows %= [IMPORTED % "hello", IMPORTED % "ow"]
	use("name,concept,response\nA,a,A\n== dialog\nnpc,node,say,option,next,audio\n" + rows)
	var story = GrsStory.new()
	story.party = [spawn("Sam")]
	spawn("Em")
	add_child(story)
	await real_time(50)
	check(not _is_held("hello"))
	story.talk("Em")
	same([await _until_held("hello"), _is_held("ow")], [true, false])
	story.choose(0)
	check(await _until_held("ow"))


func test_the_cache_keeps_within_its_bound_and_drops_the_oldest():
	await _empty_the_cache()
	ProjectSettings.set_setting("grs/clip_cache_megabytes", 1)
	await frames(2)
	var clips = []
	for number in 8:
		_record("%d.wav" % number, 40.0)
		clips.append(weakref(GRS.load_clip(FOLDER + "/%d.wav" % number)))
	var held = clips.map(func(it): return it.get_ref() != null)
	same(held, [false, false, false, false, false, true, true, true])
