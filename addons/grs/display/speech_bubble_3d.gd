@icon("../icons/speech_bubble_3d.svg")
class_name GrsSpeechBubble3D
extends Node3D
## Shows what one actor says, in a bubble on the screen whose tail points at this node.
##
## Add the bubble to a character and move it above the head; it needs no script. The bubble keeps
## its size at any distance, and walls do not hide it. Style it like a [GrsSpeechBubble2D].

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
## The bubble is hidden when the camera is further away than this. 0 means no limit.
@export_range(0.0, 200.0, 0.1, "or_greater", "suffix:m") var max_distance: float = 30.0

var _balloon := _Balloon.new()


func _init() -> void:
	_balloon.max_width = max_width
	_balloon.line_changed.connect(_on_line_changed)
	add_child(_balloon, false, Node.INTERNAL_MODE_BACK)


func _notification(what: int) -> void:
	if what == NOTIFICATION_INTERNAL_PROCESS:
		_follow_camera()


func _on_line_changed() -> void:
	set_process_internal(_balloon.has_line())
	if _balloon.has_line():
		_follow_camera()


func _follow_camera() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d() if is_inside_tree() else null
	if not (camera and is_visible_in_tree()):
		_balloon.hide()
		return
	var place: Vector3 = get_global_position()
	var distance: float = camera.get_global_position().distance_to(place)
	if (max_distance != 0.0 and distance > max_distance) or camera.is_position_behind(place):
		_balloon.hide()
		return
	_balloon.show()
	var tip: Vector2 = camera.unproject_position(place)
	if not tip.is_equal_approx(_balloon.get_position()):
		_balloon.set_position(tip)
