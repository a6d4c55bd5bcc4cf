extends Autopilot
## Plays the village with the player's own controls, and prints what happens.

const NEAR_HOB := Vector2(205, 450)
const NEAR_MARTA := Vector2(1040, 480)


func _ready() -> void:
	TranslationServer.set_locale("en")
	GRS.set_seed(3)
	GRS.responded.connect(_print_line)
	for performer: GrsPerformer in find_children("*", "GrsPerformer"):
		performer.step_started.connect(_print_step.bind(performer.actor))
	await _wait(4.0)
	await _use_menu(["Save"])
	await _walk_to(NEAR_HOB)
	await _say("Your ale is dishwater, you old fool!", 1.75)
	await _take_screenshot("village")
	await _wait(18.3)
	await _visit(NEAR_MARTA)
	await _pick(["…"])

	await _walk_to(NEAR_HOB)
	await _wait(6.0)
	await _say("Sorry, Hob.", 22.0)
	await _visit(NEAR_MARTA)
	await _pick(["Is there any work", "…"])
	await _visit(Vector2(1100, 590))
	await _pick(["Take", "Close"])
	await _visit(NEAR_MARTA)
	await _pick(["Here is", "…"])
	await _open_journal()
	await _pick(["Close"])

	await _poison_hob()
	await _speak_german()
	GRS.responded.disconnect(_print_line)
	get_tree().quit()


func _poison_hob() -> void:
	await _visit(Vector2(250, 590))
	await _pick(["Take", "Close"])
	await _visit(Vector2(330, 440))
	await _pick(["Try these", "…"])
	_print_users()
	while ($Main/Bench/GrsObject as GrsObject).users().is_empty():
		await _wait(1.0)
	await _wait(7.0)
	await _take_screenshot("village_after")
	_print_users()


func _speak_german() -> void:
	await _use_menu(["Load"])
	_print_users()
	await _use_menu(["Deutsch"])
	await _walk_to(NEAR_HOB)
	await _say("Du Trottel!", 20.0)
	await _visit(NEAR_MARTA)
	await _take_screenshot("village_german")


func _say(text: String, seconds: float) -> void:
	print("Sam types: ", text)
	_press(&"chat")
	_type(text)
	await _wait(seconds)


func _print_users() -> void:
	var hob: GrsObject = $Main/Hob/GrsActor/GrsObject
	var names := func(it: GrsActor) -> String: return it.actor_name
	var sitters: Array = ($Main/Bench/GrsObject as GrsObject).users().map(names)
	print("On the bench: %s. With Hob: %s." % [sitters, hob.users().map(names)])


func _print_line(response: GrsResponse) -> void:
	if response.type == "say" and not response.concept.begins_with("story."):
		print(response.actor.actor_name, ": ", response.text)


func _print_step(step: GrsStep, actor: GrsActor) -> void:
	if step.behaviour not in ["forge", "draw_water"]:
		print(actor.actor_name, " (", step, ")")
