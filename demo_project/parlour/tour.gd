extends Autopilot
## Furnishes the parlour, and prints what the guests do.


func _ready() -> void:
	GRS.set_seed(3)
	GRS.responded.connect(func(it: GrsResponse) -> void: print(it.actor.actor_name, ": ", it.text))
	for performer: GrsPerformer in find_children("*", "GrsPerformer"):
		performer.step_started.connect(_print_step.bind(performer.actor))
	await _wait(3.0)
	await _do(&"drop_cup", Vector2(300, 600), 1.0)
	await _do(&"drop_chair", Vector2(440, 470), 1.0)
	await _do(&"drop_chair", Vector2(400, 340), 1.0)
	await _walk_to(Vector2(200, 450))
	await _wait(1.6)
	await _take_screenshot("parlour")
	await _wait(3.0)
	await _do(&"throw", Vector2(200, 450), 4.0)
	await _wait(40.0)
	await _do(&"take", Vector2(440, 470), 3.0)
	get_tree().quit()


func _do(action: StringName, place: Vector2, seconds: float) -> void:
	await _walk_to(place)
	print("-- ", action)
	_press(action)
	await _wait(seconds)


func _print_step(step: GrsStep, actor: GrsActor) -> void:
	print(actor.actor_name, " (", step, ")")
