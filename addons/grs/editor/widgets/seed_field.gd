@tool
extends SpinBox
## Takes the seed from which the Playground draws its random choices.

const Look := preload("look.gd")


## `action` is called with the seed when that is changed.
func _init(action: Callable) -> void:
	prefix = "Seed"
	accessibility_name = "Seed"
	tooltip_text = "A game that calls GRS.set_seed() with this number draws the same lines."
	allow_greater = true
	custom_minimum_size.x = Look.px(132)
	value_changed.connect(func(number: float) -> void: action.call(int(number)))
