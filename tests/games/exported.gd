extends Node
## Runs in a release export, where Godot lets a handler free the very node that is signalling.


func _ready():
	_list("res://")
	print("debugged: ", EngineDebugger.is_active(), " ", EngineDebugger.has_capture("grs"))
	var listed = _actor()
	var bubble = GrsSpeechBubble2D.new()
	listed.add_child(bubble)
	listed.said.connect(print)
	listed.dispatch("listed")
	print("bubble: ", bubble.find_children("*", "RichTextLabel", true, false)[0].get_parsed_text())
	GRS.load_database(preload("res://talk/talk.tres"))
	for locale in ["en", "fr"]:
		TranslationServer.set_locale(locale)
		var voiced = _actor()
		voiced.responded.connect(func(it): print(locale, " ", it.text, " ", it.duration))
		voiced.dispatch("hi")
	for signal_name in ["responded", "said", "finished"]:
		var doomed = _actor()
		var ends = []
		doomed.finished.connect(ends.append)
		doomed.connect(signal_name, func(_it): doomed.free())
		doomed.dispatch("hi")
		GRS.advance(5.0)
		print("freed in ", signal_name, ": ", not is_instance_valid(doomed), " ", ends.size())
	print("heard from 4 and 6 away: ", _is_near(4), " ", _is_near(6))
	var subtitles = GrsSubtitles.new()
	print("subtitles: ", subtitles is Control)
	subtitles.free()
	_play_mod()
	await _free_walkers()
	get_tree().quit()


## Whether a follow-up reaches an actor this far away, by the preset's own nearby radius.
func _is_near(distance):
	var pair = [Node2D.new(), Node2D.new()]
	var heard = []
	for body in pair:
		body.add_child(GrsActor.new())
		add_child(body, true)
	pair[1].position.x = distance
	pair[1].get_child(0).actor_name = "Far"
	pair[1].get_child(0).said.connect(heard.append)
	pair[0].get_child(0).dispatch("call")
	GRS.advance(5.0)
	pair.map(func(body): body.free())
	return not heard.is_empty()


func _play_mod():
	DirAccess.make_dir_recursive_absolute("user://mod")
	var files = {
		"trap.tres":
		"""[gd_resource type="AudioStreamWAV" format=3]
[sub_resource type="GDScript" id="1"]
script/source = "extends AudioStreamWAV
func _init(): print('the mod has run its script')"
[resource]
script = SubResource("1")""",
		"rules.csv":
		"""name,concept,response,audio
Trap,trap,Trap,user://mod/trap.tres
Borrowed,borrowed,Borrowed,res://voice/hello_fr.wav
Plain,plain,Plain,user://mod/plain.wav""",
		"behaviours.csv": "name,responsetype\nleave,move",
	}
	for file in files:
		FileAccess.open("user://mod/" + file, FileAccess.WRITE).store_string(files[file])
	var clip = AudioStreamWAV.new()
	var data = PackedByteArray()
	data.resize(2 * clip.mix_rate)
	clip.data = data
	clip.save_to_wav("user://mod/plain.wav")
	GRS.load_database(GrsDatabase.from_folder("user://mod"))
	for concept in ["trap", "borrowed", "plain"]:
		var actor = _actor()
		actor.responded.connect(func(it): print("mod: ", it.text, " ", it.duration))
		actor.dispatch(concept)


func _free_walkers():
	var bodies = []
	for index in 50:
		var body = Node2D.new()
		var performer = GrsPerformer.new()
		var actor = _actor()
		actor.reparent(body)
		actor.add_child(performer)
		body.add_child(load("res://addons/grs/driver/driver.gd").new())
		add_child(body)
		performer.behaviour_ended.connect(func(_name, _outcome): body.free())
		performer.set_goal("leave", Vector2(index / 10.0, 0))
		bodies.append(body)
	while bodies.any(func(it): return is_instance_valid(it)):
		await get_tree().process_frame
	print("walkers freed")


func _actor():
	var actor = GrsActor.new()
	actor.actor_name = "Em"
	actor.remember = false
	add_child(actor)
	return actor


func _list(folder):
	for file in DirAccess.get_files_at(folder):
		print("file ", folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		_list(folder.path_join(inner))
