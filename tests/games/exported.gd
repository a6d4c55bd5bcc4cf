extends Node
## Runs in a release export, where Godot lets a handler free the very node that is signalling.


func _ready():
	_list("res://")
	print("debugged: ", EngineDebugger.is_active(), " ", EngineDebugger.has_capture("grs"))
	var listed = _actor()
	var bubble = load("res://addons/grs/display/speech_bubble_2d.gd").new()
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
	get_tree().quit()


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
