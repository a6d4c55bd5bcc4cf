class_name Snowball
extends Node2D
## Flies at a character, and tells them that they were hit.

const SPEED: float = 700.0

var _target: Character


func _init(start: Vector2 = Vector2.ZERO, target: Character = null) -> void:
	position = start
	_target = target


func _process(delta: float) -> void:
	position = position.move_toward(_target.position, SPEED * delta)
	if position == _target.position:
		_target.actor.dispatch("hit")
		queue_free()


func _draw() -> void:
	draw_circle(Figure.HEAD, 9.0, Color("8fa9c4"), true, -1.0, true)
	draw_circle(Figure.HEAD, 7.5, Color.WHITE, true, -1.0, true)
