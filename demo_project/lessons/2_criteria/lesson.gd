extends Node2D

@onready var _em: GrsActor = $Em/GrsActor


func _set_raining(is_on: bool) -> void:
	GRS.facts.set_fact("raining", is_on)


func _set_hurt(is_on: bool) -> void:
	_em.facts.set_fact("health", 20 if is_on else 100)


func _greet() -> void:
	_em.stop()
	_em.dispatch("greet")
