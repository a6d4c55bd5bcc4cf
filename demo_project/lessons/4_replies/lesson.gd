extends Node2D

@onready var _em: GrsActor = $Em/GrsActor


func _make_noise() -> void:
	_em.dispatch("noise")
