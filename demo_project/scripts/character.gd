class_name Character
extends StaticBody2D
## Someone in the yard. What they say, and when, is all in the sheets under dialogue/.

@export var radio: Radio

@onready var actor: GrsActor = $GrsActor
@onready var _figure: Figure = $Figure
@onready var _name_tag: Label = $NameTag


func _ready() -> void:
	_name_tag.text = actor.actor_name
	actor.facts.bind_fact("radio_distance", _distance_to_radio)
	actor.responded.connect(_show.bind(true))
	actor.finished.connect(_show.bind(false))


func show_mood(_mood: float, face: String) -> void:
	_figure.resting_face = face


func _distance_to_radio() -> float:
	return position.distance_to(radio.position)


func _show(response: GrsResponse, is_playing: bool) -> void:
	match [response.type, response.text]:
		["say", _]:
			_figure.is_talking = is_playing
			_figure.face = str(response.extra.get("x_face", "")) if is_playing else ""
		["anim", "point"]:
			_figure.pointing = radio.position - position if is_playing else Vector2.ZERO
		["anim", "flinch"]:
			_figure.is_flinching = is_playing
