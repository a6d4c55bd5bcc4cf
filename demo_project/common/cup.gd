extends Node2D
## Draws a cup on a barrel, with a stripe for each sip that is left.

const WOOD := Color("8a5a36")

@onready var _object: GrsObject = $GrsObject


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(-21, -36, 42, 36), WOOD)
	for hoop: float in [-30.0, -10.0]:
		draw_rect(Rect2(-22, hoop, 44, 4), Figure.INK)
	if _object.users().any(_has_lifted):
		return
	draw_arc(Vector2(8, -45), 5.0, -PI / 2.0, PI / 2.0, 8, Figure.CUP, 3.0, true)
	draw_rect(Rect2(-8, -55, 16, 19), Figure.CUP)
	for sip: int in _object.facts.get_fact("sips"):
		draw_rect(Rect2(-5, -43 - sip * 5, 10, 4), Color("c9772b"))


func _has_lifted(user: GrsActor) -> bool:
	return (user.get_node(^"../Figure") as Figure).holds_cup
