class_name Speaker
extends Node2D
## Shows a character's name, and moves its mouth. What it says is all in the sheets.

@onready var actor: GrsActor = $GrsActor
@onready var figure: Figure = $Figure


func _ready() -> void:
	($NameTag as Label).text = actor.actor_name
	actor.responded.connect(_show.bind(true))
	actor.finished.connect(_show.bind(false))


func show_mood(_mood: float, face: String) -> void:
	figure.resting_face = face


func _show(response: GrsResponse, is_playing: bool) -> void:
	if response.type == "say":
		figure.is_talking = is_playing
		figure.face = str(response.extra.get("x_face", "")) if is_playing else ""
