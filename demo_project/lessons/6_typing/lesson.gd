extends Node2D

@onready var _mind: GrsMind = $Em/GrsActor/GrsMind


func _say(text: String) -> void:
	_mind.react("say", "Sam", text)
	($Controls/Say as LineEdit).clear()
