extends Autopilot
## Opens each lesson and each room from the menu, works the lessons' controls, and prints
## what is said.

## The steps of each lesson: the index of a control to click, a text to type, options to
## pick, or "" to wait.
const STEPS: Array[Array] = [
	[0],
	[2, 0, 2, 1, 2, 0, 2],
	[0, 0, 0, 0],
	[0, "", ""],
	[0, 1, 2],
	["Hey!", "Any PIE?", "What?"],
	[0, 2, 1, 2],
	[0, ["Here", "…"], 0, ["…"]],
	[0, "", "", 1],
]


func _ready() -> void:
	TranslationServer.set_locale("en")
	GRS.responded.connect(func(it: GrsResponse) -> void: print(it.actor.actor_name, ": ", it.text))
	# A dummy becomes the current scene, so that this node outlives the changes of scene.
	var first := Node.new()
	await _wait(0.1)
	get_tree().root.add_child(first)
	get_tree().current_scene = first
	for index: int in STEPS.size():
		await _use_menu(["Lessons", "%d." % (index + 1)])
		for performer: GrsPerformer in get_tree().root.find_children(
			"*", "GrsPerformer", true, false
		):
			performer.step_started.connect(print)
		for step: Variant in STEPS[index]:
			await _work(step)
		await _take_screenshot("lesson_%d" % (index + 1))
	for room: String in Menu.ROOMS:
		await _use_menu(["Rooms", room])
	await _use_menu(["The village"])
	await _tap(KEY_ESCAPE, JOY_BUTTON_START)
	await _take_screenshot("menu")
	get_tree().quit()


func _report_room() -> void:
	print("== ", get_tree().current_scene.scene_file_path)


func _work(step: Variant) -> void:
	var controls: Node = get_tree().current_scene.get_node(^"Controls")
	await _wait(1.5)
	if step is int:
		await _click((controls.get_child(step) as Control).get_global_rect().get_center())
	elif step is Array:
		await _pick(step)
	elif step:
		await _click((controls.get_child(0) as Control).get_global_rect().get_center())
		_type(step)
		await _tap(KEY_ESCAPE, JOY_BUTTON_B)
	await _wait(1.0)
