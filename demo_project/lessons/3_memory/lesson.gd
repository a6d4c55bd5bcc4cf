extends Node2D

@onready var _em: GrsActor = $Em/GrsActor


func _poke() -> void:
	_em.stop()
	_em.dispatch("poke")
