extends Node2D

@onready var _em: GrsActor = $Em/GrsActor


func _greet() -> void:
	_em.dispatch("greet")
