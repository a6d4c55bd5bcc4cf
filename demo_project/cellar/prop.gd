extends Node2D
## Draws a chest, a candle or a wheel. It knows nothing of GRS.

@export_enum("chest", "candle", "wheel") var kind: String = "chest"


func _draw() -> void:
	match kind:
		"chest":
			draw_rect(Rect2(-38, -48, 76, 48), Color("8a5a36"))
			draw_rect(Rect2(-40, -50, 80, 18), Color("a56f42"))
			for band: float in [-28.0, 20.0]:
				draw_rect(Rect2(band, -50, 8, 50), Figure.INK)
			draw_circle(Vector2(0, -30), 6.0, Color("f2c14e"), true, -1.0, true)
		"candle":
			draw_rect(Rect2(-16, -52, 32, 52), Color("f3ead3"))
			draw_line(Vector2(0, -52), Vector2(0, -60), Figure.INK, 2.0)
			for side: float in [-6.0, 6.0]:
				draw_circle(Vector2(side, -36), 2.0, Figure.INK, true, -1.0, true)
			draw_arc(Vector2(0, -23), 4.0, PI, TAU, 8, Figure.INK, 1.5, true)
			if is_zero_approx(rotation):
				draw_circle(Vector2(0, -66), 22.0, Color(1.0, 0.8, 0.3, 0.2), true, -1.0, true)
				draw_circle(Vector2(0, -66), 7.0, Color("ffc247"), true, -1.0, true)
		"wheel":
			var hub := Vector2(0, -78)
			draw_rect(Rect2(-8, -78, 16, 78), Color("3a2c24"))
			draw_arc(hub, 40.0, 0.0, TAU, 40, Color("b5653a"), 8.0, true)
			for spoke: int in 6:
				var tip: Vector2 = hub + Vector2.from_angle(spoke * TAU / 6.0) * 50.0
				draw_line(hub, tip, Color("b5653a"), 6.0, true)
