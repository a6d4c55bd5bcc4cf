extends Node2D
## Keeps close to the player.

const DISTANCE: float = 70.0

@export var leader: Player

@onready var _figure: Figure = $Figure


func _physics_process(delta: float) -> void:
	_figure.is_walking = position.distance_to(leader.position) > DISTANCE
	if _figure.is_walking:
		position = position.move_toward(leader.position, Player.SPEED * delta)
