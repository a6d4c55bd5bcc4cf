extends Autopilot
## Plays the yard with the player's own controls, and prints what is said.

@onready var _figure_of_bo: Figure = $Main/Bo/Figure


func _ready() -> void:
	GRS.set_seed(3)
	for actor: GrsActor in GRS.get_actors():
		actor.responded.connect(_print_start)
		actor.finished.connect(_print_interruption)
	($Main/GrsSocial as GrsSocial).affinity_changed.connect(_print_affinity)
	await _wait(9.0)
	await _walk_to(Vector2(260, 500))
	await _wait(5.0)
	await _walk_to(Vector2(470, 440))
	_press("use")
	await _wait(1.2)
	await _take_screenshot("yard")
	await _wait(2.5)
	await _walk_to(Vector2(620, 440))
	_press("throw")
	await _wait(7.0)
	_press("throw")
	await _wait(4.0)
	await _walk_to(Vector2(690, 450))
	_press("use")
	await _wait(6.0)
	_press("chat")
	for text: String in ["Hi Bo!", "Hmm... PANCAKES", "Shut up", "Sorry", "Bye!"]:
		print("%5.1f  %-8s > %s" % [GRS.get_time(), "Sam", text])
		_type(text)
		print("%5.1f  %-8s [%s]" % [GRS.get_time(), "Bo", _figure_of_bo.resting_face])
		await _wait(6.0)
	_type("")
	await _walk_to(Vector2(160, 520))
	await _walk_to(Vector2(160, 350))
	_press("use")
	await _wait(26.0)
	await _walk_to(Vector2(160, 560))
	await _wait(5.0)
	await _walk_to(Vector2(500, 580))
	await _wait(4.0)
	for actor: GrsActor in GRS.get_actors():
		actor.finished.disconnect(_print_interruption)
	get_tree().quit()


func _print_start(response: GrsResponse) -> void:
	var words: String = response.text if response.type == "say" else "(%s)" % response.text
	print("%5.1f  %-8s %s" % [GRS.get_time(), response.actor.actor_name, words])


func _print_interruption(response: GrsResponse) -> void:
	if response.interrupted and response.type == "say":
		print("%5.1f  %-8s -- cut off --" % [GRS.get_time(), response.actor.actor_name])


func _print_affinity(judge: String, subject: String, affinity: float) -> void:
	print("%5.1f  %-8s [%s %+d]" % [GRS.get_time(), judge, subject, affinity])
