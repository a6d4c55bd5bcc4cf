@icon("../icons/speech_bubble_2d.svg")
class_name GrsSpeechBubble2D
extends Node2D
## Shows what one actor says, in a bubble whose tail points at this node.
##
## Add it to a character and move it above the head; it needs no script. Style it with the theme
## type [code]GrsSpeechBubble[/code]: the style box [code]panel[/code], the colour
## [code]font_color[/code], [code]font[/code] and [code]font_size[/code].

const _Balloon := preload("balloon.gd")

## Whose lines it shows. Left empty, it is the nearest actor in the scene tree.
@export var actor: GrsActor:
	set(value):
		actor = value
		_balloon.listen_to(value)
## Left empty, it is the project's theme.
@export var theme: Theme:
	set(value):
		theme = value
		_balloon.theme = value
## Longer lines wrap.
@export_range(50.0, 1000.0, 1.0, "suffix:px") var max_width: float = 260.0:
	set(value):
		max_width = value
		_balloon.max_width = value

var _balloon := _Balloon.new()


func _init() -> void:
	_balloon.max_width = max_width
	add_child(_balloon, false, Node.INTERNAL_MODE_BACK)
	set_notify_transform(true)


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE or what == NOTIFICATION_TRANSFORM_CHANGED:
		_balloon.position = global_position
