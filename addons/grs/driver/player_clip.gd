extends "clip.gd"
## An animation of an `AnimationPlayer`.

var _player: AnimationPlayer
var _name: StringName
var _played: float = 0.0
var _seconds: float


func _init(player: AnimationPlayer, title: StringName, overlays: bool) -> void:
	_player = player
	_name = title
	animation = player.get_animation(title)
	is_overlay = overlays
	_seconds = animation.length / maxf(absf(player.speed_scale), 0.001)


func seconds() -> float:
	return _seconds


func is_replaced() -> bool:
	return not is_instance_valid(_player) or _player.assigned_animation != _name


func play(from_start: bool) -> void:
	if from_start and _is_playing():
		_player.seek(0.0)
	_player.play(_name)


func advance(delta: float) -> void:
	_played += delta
	is_over = _played >= _seconds and (loops() or not _is_playing())


func jump_to_end() -> void:
	_player.play(_name, 0.0)
	_player.seek(animation.length, true, true)


func stop() -> void:
	if _is_playing():
		_player.stop()


func _is_playing() -> bool:
	return is_instance_valid(_player) and _player.current_animation == _name
