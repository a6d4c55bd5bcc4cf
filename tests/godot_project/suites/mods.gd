extends TestCase
## Tests the loading of files that are named by a fact, or by a sheet compiled at run time.

const MOD = "user://mod"
const RAN = "a_mods_script_ran"
const CODE = """extends %s
static func _static_init(): Engine.set_meta("a_mods_script_ran", true)
func _init(): Engine.set_meta("a_mods_script_ran", true)"""


func _init():
	super()
	DirAccess.make_dir_recursive_absolute(MOD)


func clean_up():
	super()
	Engine.remove_meta(RAN)
	stop_players()


func _write(file, text):
	FileAccess.open(MOD.path_join(file), FileAccess.WRITE).store_string(text)
	return MOD.path_join(file)


func _save(resource, file, flags = 0):
	same(ResourceSaver.save(resource, MOD.path_join(file), flags), OK)
	return MOD.path_join(file)


func _scripted(type):
	var script = GDScript.new()
	script.source_code = CODE % type
	script.reload()
	var resource = ClassDB.instantiate(type)
	resource.set_script(script)
	return resource


## Writes a file of the type for each way in which loading can lead to a script.
func _traps(type, plain_extension):
	var head = '[gd_resource type="%s" format=3]\n' % type
	var code = _write(type + ".gd", CODE % type)
	var embedded = _save(_scripted(type), type + "_embedded.tres")
	var linked = '[ext_resource type="%s" path="%s" id="1"]\n[resource]\n'
	var holder = ClassDB.instantiate(type)
	holder.set_meta("inner", _scripted("Resource"))
	var traps = [
		embedded,
		_save(_scripted(type), type + "_plain.res"),
		_save(_scripted(type), type + "_packed.res", ResourceSaver.FLAG_COMPRESS),
		_save(holder, type + "_inner.res", ResourceSaver.FLAG_COMPRESS),
		_write(type + "_file.tres", head + linked % ["Script", code] + 'script = ExtResource("1")'),
		_write(
			type + "_far.tres", head + linked % [type, embedded] + 'metadata/x = ExtResource("1")'
		),
		_write(type + "_call.tres", head + '[resource]\nmetadata/x = Resource("%s")' % embedded),
		MOD.path_join("%s_remapped.%s" % [type, plain_extension]),
	]
	_write(traps[-1].get_file() + ".remap", '[remap]\npath="%s"' % embedded)
	Engine.remove_meta(RAN)
	return traps


## Shows that each trap is a real one.
func _spring(traps):
	for path in traps:
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP)
		check(Engine.has_meta(RAN), path + " ran no script when Godot loaded it")
		Engine.remove_meta(RAN)


func _voiced():
	var em = spawn("Em%d" % get_child_count(), {}, Node2D.new())
	em.voice_player = AudioStreamPlayer.new()
	em.add_sibling(em.voice_player)
	return em


func _use_clips(paths):
	var sheet = "name,concept,response,audio"
	for index in paths.size():
		sheet += "\nR%d,c%d,Hi,%s" % [index, index, paths[index]]
	use(sheet)


func test_a_clip_runs_no_script_and_its_line_plays_as_text():
	var traps = _traps("AudioStreamWAV", "wav")
	_use_clips(traps)
	for index in traps.size():
		expect("there is no audio clip at " + traps[index])
		same(
			[response_to(_voiced(), "c%d" % index).text, GRS.load_clip(traps[index])], ["Hi", null]
		)
		check(not Engine.has_meta(RAN), traps[index])
	_spring(traps)


func test_a_sound_step_runs_no_script_though_a_fact_gives_its_path():
	use("name,concept\nA,a\n== behaviours\nname,responsetype,response\nring,sound,{clip}")
	var traps = _traps("AudioStreamRandomizer", "ogg")
	var em = _voiced()
	var performer = GrsPerformer.new()
	em.add_child(performer)
	em.add_sibling(GrsDriver.new())
	GRS.auto_advance = true
	for path in traps:
		expect("there is no audio clip at `%s`" % path)
		em.facts.set_fact("clip", path)
		performer.set_goal("ring")
		await performer.behaviour_ended
		await frames(1)
		check(not Engine.has_meta(RAN), path)


func test_an_image_or_a_font_runs_no_script_in_a_line_or_in_a_storys_text():
	var label = RichTextLabel.new()
	add_child(label)
	var images = _traps("GradientTexture1D", "png")
	var fonts = _traps("SystemFont", "ttf")
	use(
		(
			"""name,concept,response
		Img,img,A[img]{path}[/img]B\nSized,sized,A[img width=9]{path}[/img]B\nOwn,own,A[img]%s[/img]B
		Font,font,A[font={path}]B[/font]\nNamed,named,A[font n={path}]B[/font]
		Cap,cap,A[dropcap font={path}]B[/dropcap]
		== items\nid,name,description\nkey,Key,A[img]%s[/img]B"""
			% [images[0], images[0]]
		)
	)
	var em = spawn("Em")
	for path in images + fonts:
		expect("there is no image or font at " + path)
		for concept in ["img", "sized", "own"] if path in images else ["font", "named", "cap"]:
			var bbcode = response_to(em, concept, {"path": path}).bbcode
			label.parse_bbcode(bbcode)
			em.finish()
			same(label.get_parsed_text().replace("\u2060", ""), "AB")
			check(not Engine.has_meta(RAN), bbcode)
	var story = GrsStory.new()
	add_child(story)
	story.give("key")
	label.parse_bbcode(story.items()[0].bbcode)
	check(not Engine.has_meta(RAN))
	_spring(images + fonts)


func test_a_mods_plain_recordings_play():
	var files = ["hello_fr.wav", "tone.ogg", "tone.mp3"]
	for file in files:
		DirAccess.copy_absolute("res://fixtures/voice/" + file, MOD.path_join(file))
	_use_clips(files.map(MOD.path_join))
	for index in files.size():
		var em = _voiced()
		# An engine may be built without a format.
		if not ClassDB.class_exists("AudioStream" + ["WAV", "OggVorbis", "MP3"][index]):
			expect("there is no audio clip at " + MOD.path_join(files[index]))
			check(em.dispatch("c%d" % index) and not em.voice_player.playing)
			continue
		var line = response_to(em, "c%d" % index)
		var seconds = line.duration
		check(em.voice_player.playing and absf(seconds - 0.75) < 0.2, files[index])
		check(is_equal_approx(seconds, GRS.load_clip(line.audio).get_length()))


func test_a_mod_may_use_the_games_files_and_resources_that_hold_only_data():
	var takes = AudioStreamRandomizer.new()
	takes.add_stream(0, load("res://fixtures/voice/hello.wav"))
	_use_clips(
		[
			"res://fixtures/voice/hello.wav",
			_save(takes, "takes.tres"),
			_save(takes, "takes.res", ResourceSaver.FLAG_COMPRESS),
		]
	)
	same(
		[0, 1, 2].map(func(it): return response_to(_voiced(), "c%d" % it).duration), [0.5, 0.5, 0.5]
	)
	var line = "[img]%s[/img]" % _save(GradientTexture1D.new(), "sky.tres")
	use("name,concept,response\nImg,img," + line, "user://more")
	same(response_to(_voiced(), "img").bbcode, line)
