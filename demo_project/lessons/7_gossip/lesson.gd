extends Node2D

@onready var _social: GrsSocial = $GrsSocial


func _shove() -> void:
	_social.report_deed("shove", "Sam", "Em", [])


func _meet() -> void:
	_social.meet("Em", "Bo")


func _greet() -> void:
	GRS.get_actor("Bo").dispatch("greet")
