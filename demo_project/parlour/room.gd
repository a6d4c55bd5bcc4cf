extends Node2D
## Draws the parlour, and lets the player furnish it. Nothing here tells a guest what to do.

const Chair := preload("res://common/chair.tscn")
const Cup := preload("res://common/cup.tscn")
const WALL := Color("4f6d6a")
const BOARDS := Color("c49a6c")

@onready var _player: Player = $Player


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("drop_chair"):
		_drop(Chair)
	elif event.is_action_pressed("drop_cup"):
		_drop(Cup)
	elif event.is_action_pressed("take") and _player.nearby(&"furniture"):
		_player.nearby(&"furniture").queue_free()
	elif event.is_action_pressed("throw"):
		for guest: String in ["Nell", "Otto", "Prue"]:
			GRS.get_actor(guest).dispatch("clap", {"from": "Sam"})


func _draw() -> void:
	draw_rect(Rect2(0, 0, 1280, 210), WALL)
	for stripe: int in 20:
		draw_rect(Rect2(stripe * 66 + 12, 0, 22, 190), WALL.lightened(0.05))
	draw_rect(Rect2(0, 190, 1280, 20), Color("5b4333"))
	for board: int in 13:
		draw_rect(Rect2(0, 210 + board * 40, 1280, 40), BOARDS.darkened(0.2))
		draw_rect(Rect2(0, 210 + board * 40, 1280, 38), BOARDS.lightened(0.03 * sin(board * 2.3)))
	draw_rect(Rect2(590, 400, 100, 130), Color("5f5a66"))
	draw_rect(Rect2(602, 412, 76, 106), Figure.INK)
	for ember: int in 7:
		var place := Vector2(640 + sin(ember * 2.4) * 18.0, 430 + ember * 12)
		draw_circle(place, 11.0, Color("ffc247").lerp(Color("d9482b"), ember % 3 / 2.0))


func _drop(furniture: PackedScene) -> void:
	var thing: Node2D = furniture.instantiate()
	thing.position = _player.position + Vector2(0, -20)
	add_child(thing, true)
