class_name Fixture
extends Node2D
## Anyone or anything that the player can walk up to. What happens then is in the sheets.

## Whether using the fixture opens a container. Otherwise it starts a talk.
@export var is_container: bool = false
## The container's id: the name of its stock, or of the character whose body it is.
@export var id: String = ""


func use() -> void:
	var story: GrsStory = get_parent().get_node(^"GrsStory")
	if is_container:
		story.open(id)
	else:
		story.talk(self)
