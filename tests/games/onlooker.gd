extends Node
## Opens the scene of a first talk, and prints what is on the screen before each press of Enter.


func _ready():
	get_window().size = Vector2i(1152, 648)
	add_child(load("res://talk/main.tscn").instantiate())
	var screen = get_viewport().get_visible_rect()
	var is_seen = func(it): return it.is_visible_in_tree() and screen.encloses(it.get_global_rect())
	var enter = InputEventKey.new()
	enter.keycode = KEY_ENTER
	enter.pressed = true
	for press in 3:
		await get_tree().create_timer(1.0).timeout
		var labels = find_children("*", "RichTextLabel", true, false).filter(is_seen)
		print(labels.map(func(it): return it.get_parsed_text()))
		get_viewport().push_input(enter)
	get_tree().quit()
