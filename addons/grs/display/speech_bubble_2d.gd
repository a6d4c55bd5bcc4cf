@icon("../icons/speech_bubble_2d.svg")
class_name GrsSpeechBubble2D
extends Node2D
## Shows what one actor says, in a bubble whose tail points at this node.
##
## Add the bubble to a character and move it above the head; it needs no script. The bubble stays on
## the screen while its speaker does, and makes way for other bubbles.
##
## To style it, give a theme the type [code]GrsSpeechBubble[/code] with any of the style box
## [code]panel[/code], the colour [code]font_color[/code], [code]font[/code] and
## [code]font_size[/code].

const _Balloon := preload("balloon.gd")

## The actor whose lines the bubble shows. If it is not set, the nearest actor in the scene tree is
## used.
@export var actor: GrsActor:
	set(value):
		actor = value
		_balloon.listen_to(value)
## The theme that styles the bubble. If it is not set, the project's theme is used.
@export var theme: Theme:
	set(value):
		theme = value
		_balloon.theme = value
## The greatest width of the text, in pixels. Longer lines wrap.
@export_range(50.0, 1000.0, 1.0, "suffix:px") var max_width: float = 260.0:
	set(value):
		max_width = value
		_balloon.max_width = value
## If false, the lines of a [GrsStory]'s talks are left to your dialogue box.
@export var show_talks: bool = true:
	set(value):
		show_talks = value
		_balloon.show_talks = value

var _balloon := _Balloon.new()


func _init() -> void:
	_balloon.max_width = max_width
	_balloon.line_changed.connect(_on_line_changed)
	add_child(_balloon, false, Node.INTERNAL_MODE_BACK)


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE or what == NOTIFICATION_TRANSFORM_CHANGED:
		_balloon.set_position(get_global_position())


func _on_line_changed() -> void:
	set_notify_transform(_balloon.has_line())
	if _balloon.has_line() and is_inside_tree():
		_balloon.position = global_position
