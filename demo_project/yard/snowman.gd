class_name Snowman
extends StaticBody2D
## Old Tom's snowman. The sheets decide who sees what is done to it, and what they make of that.

const SHADE := Color("8fa9c4")
const COAL := Color("2b2d42")

@export var social: GrsSocial

var _stands: bool = true


func use() -> void:
	_stands = not _stands
	queue_redraw()
	social.report_deed("mend" if _stands else "kick", "Sam", "Old Tom")


func _draw() -> void:
	var head: Vector2 = Vector2(0, -68) if _stands else Vector2(40, -8)
	_draw_ball(Vector2(0, -18), 23.0)
	_draw_ball(Vector2(0, -46) if _stands else Vector2(-32, -8), 16.0)
	_draw_ball(head, 12.0)
	draw_set_transform(head, 0.0 if _stands else -1.1)
	for side: float in [-1.0, 1.0]:
		draw_circle(Vector2(side * 4.5, -3), 1.8, COAL, true, -1.0, true)
	draw_colored_polygon([Vector2(0, -1), Vector2(15, 3), Vector2(0, 5)], Color("e8853c"))
	draw_rect(Rect2(-12, -12, 24, 3), COAL)
	draw_rect(Rect2(-7, -24, 14, 13), COAL)


func _draw_ball(middle: Vector2, radius: float) -> void:
	draw_circle(middle, radius + 1.5, SHADE, true, -1.0, true)
	draw_circle(middle, radius, Color.WHITE, true, -1.0, true)
