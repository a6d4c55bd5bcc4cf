extends Node2D

@onready var _story: GrsStory = $GrsStory


func _talk() -> void:
	if _story.can_talk("Em"):
		_story.talk("Em")


func _offer(options: Array[GrsResponse]) -> void:
	for option: GrsResponse in options:
		var button := Button.new()
		button.text = option.text
		button.pressed.connect(_choose.bind(option))
		button.add_to_group(&"options")
		$Controls.add_child(button)


func _choose(option: GrsResponse) -> void:
	get_tree().call_group(&"options", &"queue_free")
	_story.choose(option)
