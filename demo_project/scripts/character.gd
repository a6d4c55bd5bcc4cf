class_name Character
extends StaticBody2D
## Someone in the yard. What they say, and when, is all in the sheets under dialogue/.

const BUBBLE_WIDTH: float = 250.0

@export var radio: Radio

@onready var actor: GrsActor = $GrsActor
@onready var _figure: Figure = $Figure
@onready var _bubble: Label = $Bubble
@onready var _name_tag: Label = $NameTag


func _ready() -> void:
	_name_tag.text = actor.actor_name
	actor.facts.bind_fact("radio_distance", _distance_to_radio)
	actor.responded.connect(_show.bind(true))
	actor.finished.connect(_show.bind(false))


func _distance_to_radio() -> float:
	return position.distance_to(radio.position)


func _show(response: GrsResponse, is_playing: bool) -> void:
	match [response.type, response.text]:
		["say", _]:
			_figure.is_talking = is_playing
			_figure.face = str(response.extra.get("x_face", "")) if is_playing else ""
			_bubble.visible = is_playing
			_fit_bubble(response.text)
		["anim", "point"]:
			_figure.pointing = radio.position - position if is_playing else Vector2.ZERO
		["anim", "flinch"]:
			_figure.is_flinching = is_playing


func _fit_bubble(text: String) -> void:
	var font: Font = _bubble.get_theme_font("font")
	var font_size: int = _bubble.get_theme_font_size("font_size")
	var padding: Vector2 = _bubble.get_theme_stylebox("normal").get_minimum_size()
	var text_size: Vector2 = font.get_multiline_string_size(
		text, HORIZONTAL_ALIGNMENT_LEFT, BUBBLE_WIDTH, font_size
	)
	_bubble.text = ""
	_bubble.size = text_size + padding + Vector2(2, 0)
	_bubble.text = text
	_bubble.position = Vector2(-_bubble.size.x / 2.0, -112.0 - _bubble.size.y)
