extends RefCounted
## Plays a body's animations, and returns it to its resting one after a gesture.

var _body: AnimationPlayer
var _face: AnimationPlayer
## The resting animation. It is empty while the body keeps the pose that a step has left it in.
var _rest: StringName
var _gesture: StringName
## The animations whose last frames make up the pose that the body keeps.
var _kept := PackedStringArray()


func _init(body: AnimationPlayer, face: AnimationPlayer) -> void:
	_body = body
	_face = face
	if body:
		body.animation_finished.connect(_on_finished)


## Returns the player that has an animation, the face's before the body's, or null if neither has
## it.
func player_of(animation: StringName) -> AnimationPlayer:
	for player: Variant in [_face, _body]:
		if is_instance_valid(player) and player.has_animation(animation):
			return player
	return null


## Plays a step's animation. Returns its seconds, or those of one round if it loops.
func act(animation: StringName) -> float:
	var player: AnimationPlayer = player_of(animation)
	if player == null:
		return 0.0
	if player == _body:
		_rest = &""
		_gesture = &""
		_kept.erase(animation)
		_kept.append(animation)
	_restart(player, animation)
	return player.get_animation(animation).length / maxf(absf(player.speed_scale), 0.001)


## Jumps into the pose that `animations` would have left, unless the body has played them itself.
func restore_pose(animations: PackedStringArray) -> void:
	if not _kept.is_empty():
		return
	for animation: String in animations:
		if is_instance_valid(_body) and player_of(animation) == _body:
			_rest = &""
			_kept.append(animation)
	_return_to_kept()


func rest_in(animation: StringName) -> void:
	_kept.clear()
	_rest = animation
	_gesture = &""
	if not is_instance_valid(_body):
		return
	if _body.has_animation(animation):
		_body.play(animation)
	elif _loops(_body.current_animation):
		_body.stop()


## Plays a gesture. A gesture of the body is skipped unless the body `is_free`.
func gesture(animation: StringName, is_free: bool) -> void:
	var player: AnimationPlayer = player_of(animation)
	if player and (is_free or player != _body):
		_gesture = animation if player == _body else _gesture
		_restart(player, animation)


## Returns whether the animation is still playing, and does not loop.
func is_playing_out(animation: StringName) -> bool:
	var player: AnimationPlayer = player_of(animation)
	return player and player.current_animation == animation and not _loops(animation)


func _loops(animation: StringName) -> bool:
	var player: AnimationPlayer = player_of(animation)
	return player and player.get_animation(animation).loop_mode != Animation.LOOP_NONE


func _restart(player: AnimationPlayer, animation: StringName) -> void:
	if player.current_animation == animation:
		player.seek(0.0)
	player.play(animation)


func _return_to_kept() -> void:
	for animation: String in _kept:
		if _body.has_animation(animation):
			_body.play(animation, 0.0)
			_body.seek(_body.get_animation(animation).length, true, true)


func _on_finished(animation: StringName) -> void:
	if animation != _gesture:
		return
	_gesture = &""
	_return_to_kept()
	if _rest:
		rest_in(_rest)
