extends RefCounted
## Decides which of a body's players, or which node of its `AnimationTree`, plays an animation.

const Clip := preload("clip.gd")
const PlayerClip := preload("player_clip.gd")
const TreeClips := preload("tree_clips.gd")

var _body: AnimationPlayer
var _face: AnimationPlayer
var _tree: AnimationTree
var _of_tree: TreeClips
## Whether the tree is switched off only so that its player can play an animation that it lacks.
var _is_suspended: bool = false


func _init(body: AnimationPlayer, face: AnimationPlayer, tree: AnimationTree) -> void:
	_body = body
	_face = face
	_tree = tree
	_of_tree = TreeClips.new(tree) if tree else null


func has_tree() -> bool:
	return is_instance_valid(_tree) and (_tree.active or _is_suspended)


## Returns a clip that is ready to play, the face's before the body's, or null.
func find(title: StringName) -> Clip:
	if is_instance_valid(_face) and _face.has_animation(title):
		return PlayerClip.new(_face, title, true)
	return of_body(title, true)


## Returns the body's clip, or null. An animation that the tree lacks is left to the tree's player
## only if it `is_needed`, since a tree often stands and walks by itself.
func of_body(title: StringName, is_needed: bool) -> Clip:
	var clip: Clip = _of_tree.clip(title) if has_tree() else null
	if clip or not (is_instance_valid(_body) and _body.has_animation(title)):
		return clip
	if _is_body_under_tree() and (_of_tree.uses(title) or not is_needed):
		return null
	return PlayerClip.new(_body, title, false)


## Gives the body to whatever plays the clip. With null, it goes back to the tree.
func hand_over(clip: Clip) -> void:
	if clip is PlayerClip and clip.is_overlay:
		return
	var suspends: bool = clip is PlayerClip and _is_body_under_tree()
	if suspends != _is_suspended and is_instance_valid(_tree):
		_is_suspended = suspends
		if not suspends and is_instance_valid(_body):
			_body.stop(true)
		_tree.active = not suspends


## Stops the body's player if it is in a loop, which nothing else would end.
func stop_loop() -> void:
	var title: StringName = _body.current_animation if is_instance_valid(_body) else &""
	if title and _body.get_animation(title).loop_mode != Animation.LOOP_NONE:
		_body.stop()


func _is_body_under_tree() -> bool:
	return has_tree() and _tree.get_node_or_null(_tree.anim_player) == _body
