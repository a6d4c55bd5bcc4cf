extends Label
## Shows what the character that it is part of feels about Sam.

@onready var _social: GrsSocial = get_tree().get_first_node_in_group(&"social")


func _process(_delta: float) -> void:
	var affinity: int = roundi(_social.affinity(get_parent(), "Sam"))
	text = "Sam %+d" % affinity if affinity else ""
	modulate = Color("b8323e") if affinity < 0 else Color("1c6633")
