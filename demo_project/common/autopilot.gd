class_name Autopilot
extends Node
## Plays the scene that is its child `Main`, through the player's own controls.
##
## With `-- --screenshots=FOLDER` it also saves pictures. `--by=mouse` or `--by=gamepad` picks the
## device that operates the screens.

## The caption that stands for a press which goes on to a talk's next line.
const GO_ON: String = "…"

@onready var _player: Player = get_node_or_null(^"Main/Player")


func _wait(seconds: float) -> void:
	await get_tree().create_timer(seconds).timeout


func _press(action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	get_viewport().push_input(event)


func _walk_to(goal: Vector2) -> void:
	var actions: Dictionary[StringName, Vector2] = {
		&"left": Vector2.LEFT, &"right": Vector2.RIGHT, &"up": Vector2.UP, &"down": Vector2.DOWN
	}
	while _player.position.distance_to(goal) > 8.0:
		var heading: Vector2 = _player.position.direction_to(goal)
		for action: StringName in actions:
			Input.action_press(action, maxf(heading.dot(actions[action]), 0.0))
		await get_tree().physics_frame
	for action: StringName in actions:
		Input.action_release(action)


func _take_screenshot(title: String) -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--screenshots="):
			await get_tree().process_frame
			# The draw is forced, so that a run with `--disable-render-loop` still has this frame.
			RenderingServer.force_draw()
			var file: String = argument.get_slice("=", 1).path_join(title + ".png")
			get_viewport().get_texture().get_image().save_png(file)


func _type(text: String) -> void:
	for letter: String in text + "\n":
		var key := InputEventKey.new()
		key.pressed = true
		key.keycode = KEY_ENTER if letter == "\n" else KEY_NONE
		key.unicode = letter.unicode_at(0)
		get_viewport().push_input(key)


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


func _use_menu(captions: PackedStringArray) -> void:
	await _tap(KEY_ESCAPE, JOY_BUTTON_START)
	await _pick(captions)


func _pick(captions: PackedStringArray) -> void:
	for caption: String in captions:
		var is_meant := func(it: Button) -> bool: return it.text.begins_with(caption)
		var place: int = _buttons().find_custom(is_meant)
		var button: Button = _buttons()[place] if place >= 0 else null
		assert(button != null or caption == GO_ON, "No button says " + caption)
		if _device() == "mouse":
			await _click(button.get_global_rect().get_center() if button else Vector2(640, 660))
		else:
			while button and not button.has_focus():
				await _tap(KEY_DOWN, JOY_BUTTON_DPAD_DOWN)
			await _tap(KEY_ENTER, JOY_BUTTON_A)
		await _report()


func _buttons() -> Array[Node]:
	var screen: Screen = _open_screen()
	if screen == null:
		var is_option := func(it: Button) -> bool: return it.text and it.is_visible_in_tree()
		return _open_box().find_children("*", "Button", true, false).filter(is_option)
	assert(screen.size.y >= screen.get_combined_minimum_size().y, "The screen overflows")
	return screen.get_node(^"Rows/Buttons").get_children()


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


func _open_screen() -> Screen:
	for screen: Screen in get_tree().root.find_children("*", "Screen", true, false):
		if screen.visible:
			return screen
	return null


func _open_box() -> GrsDialogueBox:
	for box: GrsDialogueBox in get_tree().root.find_children("*", "GrsDialogueBox", true, false):
		if box.is_open():
			return box
	return null


func _report_talk(box: GrsDialogueBox) -> void:
	while box.is_revealing():
		await _wait(0.1)
	# A player reads the options before choosing, and the box counts on that.
	await _wait(0.5)
	var line: GrsResponse = box.history()[-1]
	var caption := func(it: Button) -> String: return it.text + (" (locked)" if it.disabled else "")
	print("%s: %s %s" % [line.actor.actor_name, line.text, _buttons().map(caption)])


## Override this to print the room's state while no screen is open.
func _report_room() -> void:
	pass


func _report() -> void:
	await _wait(0.2)
	var screen: Screen = _open_screen()
	if screen == null and _open_box():
		await _report_talk(_open_box())
		return
	if screen == null:
		_report_room()
		return
	var title: Label = screen.get_node(^"Rows/Title")
	var text: RichTextLabel = screen.get_node(^"Rows/Text")
	var captions: Array = _buttons().map(func(it: Button) -> String: return tr(it.text))
	print("%s: %s %s" % [tr(title.text), text.get_parsed_text().replace("\n", " / "), captions])
