extends Node2D
## Draws the cellar, whose water rises with GRS's clock until the sluice is open.

const STONE := Color("4a4e63")
const FLOOR := Color("6d6a75")
const WATER := Color(0.25, 0.5, 0.66, 0.5)
const SECONDS_TO_FLOOD: float = 240.0

var _shore: float = 1280.0


func _process(delta: float) -> void:
	var flood: float = minf(GRS.get_time() / SECONDS_TO_FLOOD, 1.0)
	var goal: float = 1320.0 if GRS.facts.has_fact("drained") else lerpf(760.0, 420.0, flood)
	_shore = move_toward(_shore, goal, 400.0 * delta)
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(0, 0, 1280, 200), STONE.darkened(0.35))
	draw_rect(Rect2(0, 200, 1280, 520), FLOOR.darkened(0.12))
	for row: int in 5:
		_draw_course(Rect2(0, row * 40, 96, 40), row, STONE)
	for row: int in 7:
		_draw_course(Rect2(0, 200 + row * 76, 150, 76), row, FLOOR)
	var outline: PackedVector2Array = [Vector2(1400, 720), Vector2(1400, 200)]
	for step: int in 27:
		var ripple: float = sin(step * 0.7 + GRS.get_time() * 1.5) * 9.0
		outline.append(Vector2(_shore + ripple, 200.0 + step * 20.0))
	draw_colored_polygon(outline, WATER)


func _draw_course(stone: Rect2, row: int, colour: Color) -> void:
	for index: int in 15:
		stone.position.x = (index - 0.5 * (row % 2)) * stone.size.x
		draw_rect(stone.grow(-2.0), colour.lightened(0.03 * sin(index * 5.1 + row * 2.3)))
