extends Autopilot
## Plays the cellar, and prints what its screens show. `-- --by=mouse` or `gamepad` picks what works them.

@onready var _story: GrsStory = $Main/GrsStory
@onready var _screen: Screen = $Main/Hud/Screen
@onready var _status: Label = $Main/Hud/Status


func _ready() -> void:
	_story.fate_shown.connect(_print_death)
	_story.body_laid.connect(_print_body)
	await _report()
	await _visit(Vector2(330, 310))
	await _take_screenshot("chest")
	await _pick(["Take Nettle", "Take Boat", "Take Sling", "Close"])
	await _visit(Vector2(560, 320))
	await _pick(["What can", "…"])
	await _open_journal()
	await _pick(["Use Nettle", "Save"])
	await _visit(Vector2(740, 400))
	await _pick(["Take Sluice", "Take Porter", "Close"])
	var time: float = GRS.get_time()
	await _wait(3.0)
	print("The clock has moved by %.1f s." % (GRS.get_time() - time))
	await _take_screenshot("note")
	await _pick(["Put it away"])
	await _visit(Vector2(1050, 440))
	await _take_screenshot("story")
	await _pick(["Push him", "…"])
	await _visit(Vector2(1000, 300))
	await _pick(["Unlock", "…"])
	await _wait(2.0)
	await _open_journal()
	await _take_screenshot("journal")
	await _pick(["Load"])
	await _visit(Vector2(1050, 440))
	await _pick(["Take his flame", "…"])
	await _come_back()
	get_tree().quit()


## As the stairs do, but under this node.
func _come_back() -> void:
	$Main.free()
	for scene: String in ["res://main.tscn", "res://cellar/cellar.tscn"]:
		var main: Node = (load(scene) as PackedScene).instantiate()
		add_child(main)
		if main.has_node(^"GrsStory"):
			(main.get_node(^"GrsStory") as GrsStory).body_laid.connect(_print_body)
			_screen = main.get_node(^"Hud/Screen")
			_status = main.get_node(^"Hud/Status")
			await _report()
		await _wait(1.0)
		main.free()


func _device() -> String:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--by="):
			return argument.get_slice("=", 1)
	return "keyboard"


func _visit(spot: Vector2) -> void:
	await _walk_to(spot)
	await _tap(KEY_E, JOY_BUTTON_A)
	await _report()


func _open_journal() -> void:
	await _tap(KEY_J, JOY_BUTTON_Y)
	await _report()


func _pick(captions: PackedStringArray) -> void:
	for caption: String in captions:
		var is_meant := func(it: Button) -> bool: return it.text.begins_with(caption)
		var place: int = _buttons().find_custom(is_meant)
		if _device() == "mouse":
			await _click((_buttons()[place] as Button).get_global_rect().get_center())
		else:
			for _step: int in place:
				await _tap(KEY_DOWN, JOY_BUTTON_DPAD_DOWN)
			await _tap(KEY_ENTER, JOY_BUTTON_A)
		await _report()


func _buttons() -> Array[Node]:
	return _screen.get_node(^"Rows/Buttons").get_children()


func _tap(key: Key, button: JoyButton) -> void:
	var by_key := InputEventKey.new()
	by_key.keycode = key
	by_key.physical_keycode = key
	var by_button := InputEventJoypadButton.new()
	by_button.button_index = button
	var events: Dictionary[bool, InputEvent] = {false: by_key, true: by_button}
	await _press_and_release(events[_device() == "gamepad"])


func _click(spot: Vector2) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = spot
	get_viewport().push_input(motion, true)
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.position = spot
	await _press_and_release(click)


func _press_and_release(event: InputEvent) -> void:
	for is_pressed: bool in [true, false]:
		var copy: InputEvent = event.duplicate()
		copy.set(&"pressed", is_pressed)
		if copy is InputEventMouse:
			get_viewport().push_input(copy, true)
		else:
			Input.parse_input_event(copy)
		await _wait(0.05)


func _report() -> void:
	await _wait(0.2)
	if not _screen.visible:
		print(_status.text.substr(_status.text.find("Sam")).replace("\n", "    "))
		return
	var title: Label = _screen.get_node(^"Rows/Title")
	var text: RichTextLabel = _screen.get_node(^"Rows/Text")
	var captions: Array = _buttons().map(func(it: Button) -> String: return it.text)
	print("%s: %s %s" % [title.text, text.get_parsed_text().replace("\n", " / "), captions])


func _print_death(npc: String, how: String, line: GrsResponse) -> void:
	print("%s is %s: %s" % [npc, how, line.text])


func _print_body(npc: String, spot: Vector2, _facing: Vector2) -> void:
	print("The body of %s lies at %s." % [npc, spot])
