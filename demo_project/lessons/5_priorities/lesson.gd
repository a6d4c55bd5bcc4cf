extends Node2D

@onready var _em: GrsActor = $Em/GrsActor


func _tell_tale() -> void:
	_em.dispatch("tale")


func _greet() -> void:
	_em.dispatch("greet")


func _hit() -> void:
	_em.dispatch("hit")
