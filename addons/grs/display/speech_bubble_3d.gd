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
	_balloon.line_changed.connect(_follow_camera)
	add_child(_balloon, false, Node.INTERNAL_MODE_BACK)


func _notification(what: int) -> void:
	if what == NOTIFICATION_INTERNAL_PROCESS:
		_follow_camera()


func _follow_camera() -> void:
	set_process_internal(_balloon.has_line())
	var camera: Camera3D = get_viewport().get_camera_3d() if is_inside_tree() else null
	_balloon.visible = camera != null and _can_be_seen_from(camera)
	if _balloon.visible:
		_balloon.position = camera.unproject_position(global_position)


func _can_be_seen_from(camera: Camera3D) -> bool:
	var distance: float = camera.global_position.distance_to(global_position)
	var is_in_range: bool = max_distance == 0.0 or distance <= max_distance
	return is_in_range and is_visible_in_tree() and not camera.is_position_behind(global_position)
