extends Node2D
## Leads to another scene. GRS remembers all that has happened in this one.

@export_file("*.tscn") var destination: String
@export var caption: String


func use() -> void:
	get_tree().change_scene_to_file(destination)


func _draw() -> void:
	draw_rect(Rect2(-46, -30, 92, 60), Color("5b4333"))
	for step: int in 4:
		draw_rect(Rect2(-40, -24 + step * 12, 80, 12), Color("9a8f86").darkened(0.7 - step * 0.2))
	var font: Font = ThemeDB.fallback_font
	var corner := Vector2(-70, 50)
	draw_string_outline(font, corner, caption, HORIZONTAL_ALIGNMENT_CENTER, 140, 15, 5, Figure.INK)
	draw_string(font, corner, caption, HORIZONTAL_ALIGNMENT_CENTER, 140, 15)
