extends "clip.gd"
## A one-shot node in an `AnimationTree`.

## A one-shot that has not begun in this time is in a part of the tree that is not playing.
const SECONDS_TO_BEGIN: float = 0.5

## Whether the one-shot moves only some of the bones, and so can play during a walk.
var is_filtered: bool

var _tree: AnimationTree
## The start of the names of the node's parameters.
var _prefix: String
var _played: float = 0.0
var _has_begun: bool = false


func _init(tree: AnimationTree, prefix: String, keys: Animation, filtered: bool) -> void:
	_tree = tree
	_prefix = prefix
	animation = keys
	is_filtered = filtered
	is_overlay = true


func play(from_start: bool) -> void:
	if from_start or not _is_active():
		_tree.set(_prefix + "request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)


func advance(delta: float) -> void:
	_played += delta
	_has_begun = _has_begun or _is_active()
	if _is_active():
		is_over = loops() and _played >= seconds()
	else:
		is_over = _has_begun or _played >= SECONDS_TO_BEGIN


func stop() -> void:
	if is_instance_valid(_tree) and not (is_over and not loops()):
		_tree.set(_prefix + "request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FADE_OUT)


func _is_active() -> bool:
	return is_instance_valid(_tree) and _tree.active and _tree.get(_prefix + "active") == true
