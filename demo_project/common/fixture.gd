class_name Fixture
extends Node2D
## Anyone or anything that the player can walk up to. What happens then is in the sheets.

## If not, it is talked to.
@export var is_container: bool = false
## A container's: its stock, or whose body it is.
@export var id: String = ""


func use() -> void:
	var story: GrsStory = get_parent().get_node(^"GrsStory")
	if is_container:
		story.open(id)
	else:
		story.talk(self)
