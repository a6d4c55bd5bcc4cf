extends Node2D

@onready var _story: GrsStory = $GrsStory


func _talk() -> void:
	if _story.can_talk("Em"):
		_story.talk("Em")
