@icon("../icons/driver.svg")
class_name GrsDriver
extends Node
## Carries out a [GrsPerformer]'s steps, in 2D or 3D, with no script.
##
## Add the driver anywhere under the character. It walks the body, plays animations and sounds, and
## turns the head. As it becomes ready, it looks for each node that you have not set in the
## inspector. Steps of the type [code]do[/code] are left to your own scripts.

const _Rig := preload("rig.gd")
const _Rig2D := preload("rig_2d.gd")
const _Rig3D := preload("rig_3d.gd")
const _Walk := preload("walk.gd")
const _Poses := preload("poses.gd")
const _Clip := preload("clip.gd")
const _Clips := preload("clips.gd")
const _Gaze := preload("gaze.gd")
const _Heads := preload("heads.gd")

const _FULL_WIDTH: String = "０１２３４５６７８９．，。"
const _HALF_WIDTH: String = "0123456789..."

## The performer whose steps are carried out. If it is not set, the nearest actor's performer is
## used. The body that the driver moves is that actor's nearest [Node2D] or [Node3D] ancestor.
@export var performer: GrsPerformer

@export_group("Walking")
## The [NavigationAgent2D] or [NavigationAgent3D] that finds paths. If it is not set, the first one
## under the body is used. Without any agent, the body walks in a straight line.
@export var agent: Node
## How fast the body walks, in pixels or metres a second. 0 means 120 pixels or 1.4 metres a second.
@export_range(0.0, 500.0, 0.1, "or_greater") var speed: float = 0.0
## How close the body walks to an object that has no spots. 0 means 40 pixels or 0.8 metres.
@export_range(0.0, 200.0, 0.1, "or_greater") var reach: float = 0.0
## How fast the body and the head turn, in degrees a second.
@export_range(10.0, 1440.0, 1.0, "suffix:°/s") var turn_speed: float = 360.0
## If true, a 3D body and the spots that it walks to face +Z, as imported models do. If false, they
## face -Z.
@export var faces_plus_z: bool = false
## The node that is mirrored to make a 2D body face left. If it is not set, the node named
## [code]Figure[/code] under the body is used.
@export var figure: Node2D
## If true, a 2D figure is rotated and not mirrored, as in a game seen from above. Without a figure,
## the whole body is rotated.
@export var rotates: bool = false

@export_group("Animation")
## The player of the steps' animations. If it is not set, the first one under the body is used.
@export var animation_player: AnimationPlayer
## The tree whose states and one-shots play the animations, while it is active. If it is not set,
## the first one under the body is used.
@export var animation_tree: AnimationTree
## An optional second player, for facial animations that run at the same time as the body's.
@export var face_player: AnimationPlayer
## The animation to play during a [code]move[/code] step, if the body has it.
@export var walk_animation: StringName = &"walk"
## The animation to play after a [code]move[/code] step and between behaviours, if the body has it.
@export var stand_animation: StringName = &"idle"
## An audio stream player of any kind, for [code]sound[/code] steps. If it is not set, the driver
## makes one.
@export var sound_player: Node

@export_group("Gaze")
## The node that turns to look at things: a [Node2D], a [Node3D], or a [LookAtModifier3D] that turns
## a bone. If it is not set, the node named [code]Head[/code] under the body is used, or else the
## head bone of the body's skeleton.
@export var head: Node
## How far the head can turn from straight ahead, in degrees. A [LookAtModifier3D] of your own
## uses its own limits instead.
@export_range(0.0, 180.0, 1.0, "suffix:°") var max_head_turn: float = 70.0

var _body: Node
var _rig: _Rig
var _clips: _Clips
var _poses: _Poses
var _gaze: _Gaze
## The step that the driver has yet to finish. It ends with `_walk`, with `_clip`, or after
## `_seconds_left`.
var _step: GrsStep
var _walk: _Walk
var _clip: _Clip
var _seconds_left: float = 0.0
## Whether the present step ties the body to its place, as on a seat.
var _is_settled: bool = false
## Whether the head or the animations may have work to do. Each is left alone once it has none.
var _is_looking: bool = false
var _is_animating: bool = false
var _warnings: Dictionary[String, bool] = {}


func _ready() -> void:
	set_physics_process(false)
	var actor: GrsActor = performer.actor if performer else GrsActor._nearest_to(self)
	performer = performer if performer else _find_first(actor, "GrsPerformer") as GrsPerformer
	_body = actor
	while _body and not (_body is Node2D or _body is Node3D):
		_body = _body.get_parent()
	if performer == null or _body == null:
		_warn("it needs a GrsActor with a GrsPerformer, under a Node2D or a Node3D")
		return
	_find_parts()
	performer.step_started.connect(_start)
	performer.step_cancelled.connect(_cancel)
	performer.behaviour_ended.connect(_on_behaviour_ended)
	performer.tree_exited.connect(_on_performer_exited)
	performer.gaze_changed.connect(_look_at)
	actor.responded.connect(_gesture)
	_stand()
	_look_at(performer.gaze, performer.gaze_reason)
	if performer.step:
		_start(performer.step)


func _physics_process(delta: float) -> void:
	if delta <= 0.0:
		return
	if _is_looking:
		_is_looking = not _gaze.turn_head(deg_to_rad(max_head_turn), deg_to_rad(turn_speed) * delta)
	if _is_animating:
		_is_animating = _poses.advance(delta)
		# An animation may leave the head turned.
		_is_looking = _is_looking or not _is_animating
	if _walk:
		var state: _Walk.State = _walk.advance(delta)
		if state != _Walk.State.WALKING:
			_end_walk(state)
		return
	if _gaze.wants_body:
		_turn_body(delta)
	if _step:
		_seconds_left -= delta
		if _clip.is_over if _clip else _seconds_left <= 0.0:
			_finish(true)
	elif not (_is_looking or _is_animating or _gaze.wants_body):
		set_physics_process(false)


## Has the driver look for work again. Whatever may give it some must call this.
func _wake() -> void:
	_is_looking = true
	_is_animating = true
	set_physics_process(true)


func _turn_body(delta: float) -> void:
	var is_free: bool = not (_is_settled or _clip or _poses.is_posed(stand_animation))
	_gaze.turn_body(is_free, deg_to_rad(turn_speed) * delta)
	if is_free and _poses.is_left_in_pose():
		_stand()


func _find_first(root: Node, type: String, pattern: String = "*") -> Node:
	var found: Array = root.find_children(pattern, type, true, false) if root else []
	return null if found.is_empty() else found[0]


func _find_parts() -> void:
	var space: String = "2D" if _body is Node2D else "3D"
	if agent and not agent.is_class("NavigationAgent" + space):
		_warn("its `agent` must be a NavigationAgent" + space)
		agent = null
	agent = agent if agent else _find_first(_body, "NavigationAgent" + space)
	_find_head()
	for player: AnimationPlayer in _body.find_children("*", "AnimationPlayer", true, false):
		if animation_player == null and player != face_player:
			animation_player = player
	animation_tree = animation_tree if animation_tree else _find_first(_body, "AnimationTree")
	_clips = _Clips.new(animation_player, face_player, animation_tree)
	_poses = _Poses.new(_clips)
	if _body is Node2D:
		figure = figure if figure else _find_first(_body, "Node2D", "Figure") as Node2D
		_rig = _Rig2D.new(_body as Node2D, head as Node2D, figure, rotates)
	else:
		_rig = _Rig3D.new(_body as Node3D, head as Node3D, faces_plus_z)
	_gaze = _Gaze.new(_rig)


func _find_head() -> void:
	if head and _Heads.is_on_skeleton(head):
		_warn("its `head` is moved by a skeleton, so the driver turns the head bone instead")
		head = null
	head = head if head else _Heads.node_under(_body)
	var skeleton: Skeleton3D = null if head or _body is Node2D else _Heads.skeleton_under(_body)
	if skeleton:
		var front: Vector3 = (_body as Node3D).global_basis.z * (1.0 if faces_plus_z else -1.0)
		head = _Heads.modifier_for(skeleton, front, deg_to_rad(max_head_turn))


func _start(step: GrsStep) -> void:
	_wake()
	# The game may have finished the previous step itself.
	_drop_step()
	_poses.release()
	_poses.restore_pose(step.poses)
	_is_settled = step.type != "move" and (step.has_exit or (step.type == "hold" and step.spot))
	if step.type == "hold" and step.text and _has_animation(step.text):
		_poses.rest_in(step.text, true)
		if step.resumed:
			_poses.cut_in()
	if step.type not in ["move", "anim", "sound"]:
		return
	_step = step
	match step.type:
		"move":
			_start_walk(step)
		"anim":
			_clip = _poses.act(step.text) if _has_animation(step.text) else null
			_seconds_left = _clip.seconds() if _clip else 0.0
			if _clip and step.resumed:
				_clip.cut_in()
		"sound":
			_seconds_left = _play_sound(step.text)
	if not step.is_awaited:
		_step = null
		_clip = null
	elif step.type != "move" and _seconds_left > performer.step_timeout / 2.0:
		performer.extend_step(step.token, _seconds_left)


func _cancel(step: GrsStep) -> void:
	if _step and _step.token == step.token:
		if _clip and _clip.is_overlay:
			_clip.stop()
		_drop_step()
		if step.type == "sound" and is_instance_valid(sound_player):
			sound_player.call(&"stop")


func _finish(ok: bool) -> void:
	# A handler may free this node, and Godot crashes if that happens inside its `_physics_process`.
	_report.call_deferred(performer, _step.token, ok)
	_drop_step()


## Finishes a step. This is static so that it runs on no node which a handler could free.
static func _report(to: Variant, token: int, ok: bool) -> void:
	if is_instance_valid(to):
		(to as GrsPerformer).finish(token, ok)


func _drop_step() -> void:
	if _walk:
		_walk.halt()
		_stand()
	_walk = null
	_clip = null
	_step = null


func _on_behaviour_ended(_behaviour: String, outcome: String) -> void:
	# An exit that a death or a load has skipped must not be played by the tree's transitions.
	var skips_exit: bool = outcome == "stopped" and _is_settled and _poses.is_posed(stand_animation)
	_end()
	if skips_exit:
		_poses.cut_in()


func _end() -> void:
	_is_settled = false
	_drop_step()
	_stand()


## Stops the body, since a performer that is taken from its actor can no longer cancel its step.
func _on_performer_exited() -> void:
	if is_inside_tree():
		_end()
		_look_at(null, "")


func _stand() -> void:
	_wake()
	_poses.rest_in(stand_animation)


func _start_walk(step: GrsStep) -> void:
	var target: Variant = _nearest_in_group(step.text) if step.text else step.object
	var spot: Node = null if step.text else step.spot
	_walk = _Walk.new(_rig, agent if is_instance_valid(agent) else null, target, spot)
	_walk.speed = (speed if speed > 0.0 else _rig.usual_speed) * _speed_factor(step)
	_walk.reach = reach if reach > 0.0 else _rig.usual_reach
	_walk.turn_speed = deg_to_rad(turn_speed)
	_gaze.forget_turn()
	var gait: String = step.extra.get("x_anim", "")
	var has_gait: bool = gait and _has_animation(gait)
	_poses.rest_in(StringName(gait) if has_gait else walk_animation, has_gait)


## Returns the step's speed factor. The importer leaves an [code]x_[/code] cell as it was typed,
## perhaps with a decimal comma or in full width.
func _speed_factor(step: GrsStep) -> float:
	var cell: String = step.extra.get("x_speed", "1")
	if cell == "1":
		return 1.0
	var number: String = cell.replace(",", ".")
	for index: int in _FULL_WIDTH.length():
		number = number.replace(_FULL_WIDTH[index], _HALF_WIDTH[index])
	var pace: float = number.to_float() if number.is_valid_float() else 0.0
	if pace > 0.0 and is_finite(pace):
		return pace
	_warn("the `x_speed` in `%s` is `%s`, and not a number above 0" % [step.behaviour, cell])
	return 1.0


## Returns the nearest node in a group, other than the body.
func _nearest_in_group(group: String) -> Node:
	var nearest: Node = null
	var least: float = INF
	for node: Node in get_tree().get_nodes_in_group(group) if is_inside_tree() else []:
		var distance: float = _rig.place().distance_to(_Rig.place_of(node))
		if distance < least and node != _body:
			nearest = node
			least = distance
	if nearest == null:
		_warn("a `move` leads to the group `%s`, which has no node with a position" % group)
	return nearest


func _end_walk(state: _Walk.State) -> void:
	if state == _Walk.State.NO_GROUND:
		_warn("its navigation agent has no navigation region to walk on")
	_finish(state == _Walk.State.ARRIVED)


## Plays a clip, and returns its seconds. A mod or a fact may have given the path, so a plain load
## is not safe.
func _play_sound(path: String) -> float:
	if not is_instance_valid(_body):
		return 0.0
	if not (is_instance_valid(sound_player) and sound_player.has_method(&"get_stream_playback")):
		sound_player = _rig.new_sound_player()
		_body.add_child(sound_player, false, Node.INTERNAL_MODE_BACK)
	var seconds: float = GrsActor._play_clip(sound_player, path)
	if seconds < 0.0:
		_warn("there is no audio clip at `%s`, or a mod's file there holds a script" % path)
	return maxf(seconds, 0.0)


func _gesture(response: GrsResponse) -> void:
	if response.type == "anim":
		_wake()
		_poses.gesture(response.text, _step == null or _step.type == "sound")


func _look_at(target: Variant, reason: String) -> void:
	_wake()
	_gaze.look_at(target)
	# A passing remark must not turn a body that the player or a script is steering.
	if reason == "talk" or (reason == "conversation" and performer.autonomous):
		_gaze.face(target)
	elif reason not in ["look", "shock"]:
		_gaze.face(null)


func _has_animation(animation: String) -> bool:
	if _clips.find(animation):
		return true
	if _clips.has_tree():
		_warn("the AnimationTree has no state and no one-shot for the animation `%s`" % animation)
	else:
		_warn("the AnimationPlayer lacks the animation `%s`" % animation)
	return false


func _warn(cause: String) -> void:
	if cause not in _warnings:
		_warnings[cause] = true
		var holder: Node = get_parent() if get_parent() else self
		push_warning("GRS: for the driver of %s, %s." % [holder.name, cause])
