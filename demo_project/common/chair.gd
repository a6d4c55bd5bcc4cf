extends Node2D
## Draws a chair. Its GrsObject does the rest.

const WOOD := Color("8a5a36")


func _draw() -> void:
	draw_rect(Rect2(-27, -66, 8, 66), WOOD.darkened(0.2))
	draw_rect(Rect2(17, -16, 8, 16), WOOD.darkened(0.2))
	draw_rect(Rect2(-29, -68, 12, 40), WOOD)
	draw_rect(Rect2(-29, -19, 56, 9), WOOD.lightened(0.15))
