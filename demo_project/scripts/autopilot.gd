class_name Autopilot
extends Node
## Works the player's own controls, in the scene that is its child `Main`.
##
## With `-- --screenshots=FOLDER` it also saves pictures.

@onready var _player: Player = $Main/Player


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
			await RenderingServer.frame_post_draw
			var file: String = argument.get_slice("=", 1).path_join(title + ".png")
			get_viewport().get_texture().get_image().save_png(file)
