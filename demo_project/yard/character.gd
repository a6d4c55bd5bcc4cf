class_name Character
extends StaticBody2D
## A character in the yard. What they say, and when, is all in the sheets under dialogue/.

const SPEED: float = 190.0
const CHATTING_DISTANCE: float = 90.0
const CHAT_SECONDS: float = 6.0

@export var radio: Radio
@export var social: GrsSocial

var _walk: Tween

@onready var actor: GrsActor = $GrsActor
@onready var _figure: Figure = $Figure
@onready var _name_tag: Label = $NameTag
@onready var _home: Vector2 = position


func _ready() -> void:
	_name_tag.text = actor.actor_name
	actor.facts.bind_fact("radio_distance", _distance_to_radio)
	actor.responded.connect(_show.bind(true))
	actor.finished.connect(_show.bind(false))


func use() -> void:
	actor.dispatch("talk")


func show_mood(_mood: float, face: String) -> void:
	_figure.resting_face = face


func _visit(other: Character) -> void:
	if _walk:
		_walk.kill()
	_walk = create_tween()
	var side: float = signf(position.x - other.position.x)
	var spot: Vector2 = other.position + Vector2(side * CHATTING_DISTANCE, 0)
	_add_steps(position, spot)
	_walk.tween_callback(actor.finish)
	_walk.tween_callback(social.meet.bind(self, other))
	_walk.tween_interval(CHAT_SECONDS)
	_add_steps(spot, _home)


func _add_steps(from: Vector2, to: Vector2) -> void:
	_walk.tween_callback(_figure.set.bind(&"is_walking", true))
	_walk.tween_property(self, ^"position", to, from.distance_to(to) / SPEED)
	_walk.tween_callback(_figure.set.bind(&"is_walking", false))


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
		["visit", var other] when is_playing:
			_visit(GRS.get_actor(other).get_parent() as Character)
