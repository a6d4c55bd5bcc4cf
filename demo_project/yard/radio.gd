class_name Radio
extends StaticBody2D
## A radio on a crate. Whoever has the best line about it speaks.

const WOOD := Color("a9744f")

var _is_on: bool = false
var _time: float = 0.0


func use() -> void:
	_is_on = not _is_on
	GRS.facts.set_fact("radio", _is_on)
	GRS.dispatch_any("radio on" if _is_on else "radio off")


func _process(delta: float) -> void:
	_time += delta
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(-30, -36, 60, 40), WOOD)
	draw_rect(Rect2(-28, -34, 56, 36), WOOD.darkened(0.3), false, 4.0)
	draw_line(Vector2(-28, 2), Vector2(28, -34), WOOD.darkened(0.3), 4.0, true)
	draw_line(Vector2(14, -64), Vector2(28, -90), Figure.INK, 2.0, true)
	draw_rect(Rect2(-23, -64, 46, 28), Color("c8452f"))
	draw_circle(Vector2(-9, -50), 9.0, Figure.INK, true, -1.0, true)
	draw_rect(Rect2(5, -58, 13, 6), Color("ffe08a") if _is_on else Figure.INK)
	draw_circle(Vector2(11, -44), 3.0, Color.WHITE, true, -1.0, true)
	if not _is_on:
		return
	for wave: int in 3:
		var age: float = fmod(_time * 0.7 + wave / 3.0, 1.0)
		var colour := Color(Figure.INK, 1.0 - age)
		for side: float in [0.0, PI]:
			draw_arc(
				Vector2(0, -52), 30.0 + age * 30.0, side - 0.5, side + 0.5, 12, colour, 2.0, true
			)
