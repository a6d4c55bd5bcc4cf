class_name Player
extends CharacterBody2D
## Moves the player's character, and lets it use what is close.

const SPEED: float = 260.0
const REACH: float = 130.0

@export var bounds: Rect2 = Rect2(40, 260, 860, 420)

@onready var _figure: Figure = $Figure


func _physics_process(_delta: float) -> void:
	var speed: float = 0.0 if _is_busy() else SPEED
	velocity = Input.get_vector("left", "right", "up", "down") * speed
	_figure.is_walking = velocity != Vector2.ZERO
	move_and_slide()
	position = position.clamp(bounds.position, bounds.end)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("use") and nearby(&"usable") and not _is_busy():
		nearby(&"usable").call(&"use")


## A screen or the dialogue box has the focus for as long as it shows.
func _is_busy() -> bool:
	var focused: Control = get_viewport().gui_get_focus_owner()
	return (focused as LineEdit).is_editing() if focused is LineEdit else focused != null


## Returns the nearest node of a group, or null if that is out of reach.
func nearby(group: StringName) -> Node2D:
	var thing: Node2D = nearest(group)
	return thing if thing and position.distance_to(thing.position) <= REACH else null


func nearest(group: StringName) -> Node2D:
	var best: Node2D = null
	for thing: Node2D in get_tree().get_nodes_in_group(group):
		var distance: float = position.distance_to(thing.position)
		if thing.visible and (best == null or distance < position.distance_to(best.position)):
			best = thing
	return best
