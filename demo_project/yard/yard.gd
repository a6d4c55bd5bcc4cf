extends Node2D
## Draws the snowy yard, and throws the player's snowballs at whoever is nearest.

const SNOW := Color("e6eef6")
const FENCE := Color("7d5a44")
const PINE := Color("2f5d55")


func _ready() -> void:
	GRS.facts.set_fact("playername", "Sam")


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("throw"):
		var player: Player = $Player
		add_child(Snowball.new(player.position, player.nearest(&"characters") as Character))


func _draw() -> void:
	draw_rect(Rect2(0, 0, 1280, 220), Color("54719b"))
	for index: int in 12:
		_draw_pine(Vector2(index * 88.0 + 20.0, 200.0), 120.0 + 35.0 * sin(index * 2.4))
	draw_rect(Rect2(0, 200, 1280, 520), SNOW)
	for rail: float in [178.0, 204.0]:
		draw_rect(Rect2(0, rail, 1280, 8), FENCE.darkened(0.2))
	for post: int in 28:
		draw_rect(Rect2(post * 46.0 + 10.0, 162, 16, 62), FENCE)
		draw_rect(Rect2(post * 46.0 + 8.0, 157, 20, 7), Color.WHITE)
	draw_set_transform(Vector2.ZERO, 0.0, Vector2(1.0, 0.25))
	for drift: int in 14:
		var centre := Vector2(
			fmod(drift * 337.0, 940.0), 4.0 * (270.0 + fmod(drift * 151.0, 430.0))
		)
		draw_circle(centre, 45.0 + fmod(drift * 23.0, 50.0), SNOW.darkened(0.035))


func _draw_pine(foot: Vector2, height: float) -> void:
	for tier: int in 3:
		var base: Vector2 = foot - Vector2(0.0, height * 0.27 * tier)
		var half := Vector2(height * (0.36 - 0.08 * tier), 0.0)
		var tip: Vector2 = base - Vector2(0.0, height * 0.5)
		draw_colored_polygon([base - half, base + half, tip], PINE.lightened(tier * 0.07))
