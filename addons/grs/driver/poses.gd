extends RefCounted
## Plays a body's animations, and returns it to its resting one after a gesture.

const Clip := preload("clip.gd")
const Clips := preload("clips.gd")
const PlayerClip := preload("player_clip.gd")
const ShotClip := preload("shot_clip.gd")
const Posture := preload("posture.gd")

var _clips: Clips
## The resting animation. It is empty while the body keeps the pose that a step has left it in.
var _rest: StringName
## Whether the resting animation is one that a step asks for, and not the standing or walking one.
var _is_held: bool = false
## The animations whose last frames make up the pose that the body keeps.
var _kept := PackedStringArray()
## The body's clip, until it has played once, and whether that is a gesture.
var _current: Clip
var _is_gesture: bool = false
## The clips that play on top of the body's for one round, by name, and one that a step holds.
var _overlays: Dictionary[StringName, Clip] = {}
var _held_overlay: Clip
## The answer of `is_posed`, or null if the pose has changed since.
var _is_posed: Variant


func _init(clips: Clips) -> void:
	_clips = clips


## Follows the clips for one frame. Returns whether any has yet to end.
func advance(delta: float) -> bool:
	if _current:
		_current.advance(delta)
	if _current and _current.is_over:
		var returns: bool = _is_gesture and not _current.is_replaced()
		_current = null
		if returns:
			_return_from_gesture()
	if _overlays:
		for title: StringName in _overlays.keys():
			_overlays[title].advance(delta)
			if _overlays[title].is_over:
				_overlays[title].stop()
				_overlays.erase(title)
	return _current != null or not _overlays.is_empty()


## Plays a step's animation, and returns its clip, or null if the body has no such animation.
func act(title: StringName) -> Clip:
	var clip: Clip = _clips.find(title)
	if clip and not clip.is_overlay:
		_rest = &""
		_kept.erase(title)
		_kept.append(title)
		_is_posed = null
	if clip:
		_play(title, clip, false)
	return clip


## Jumps into the pose that `titles` would have left, unless the body has played them itself.
func restore_pose(titles: PackedStringArray) -> void:
	if not _kept.is_empty():
		return
	for title: String in titles:
		var clip: Clip = _clips.find(title)
		if clip and not clip.is_overlay:
			_rest = &""
			_kept.append(title)
			_current = null
			_is_posed = null
	_return_to_kept()


## Stays in an animation until further notice. A step that asks for it `holds` it.
func rest_in(title: StringName, holds: bool = false) -> void:
	var clip: Clip = _clips.of_body(title, holds)
	clip = _clips.find(title) if clip == null and holds else clip
	release()
	_clips.hand_over(clip)
	if clip and clip.is_overlay:
		_held_overlay = clip
		clip.play(false)
		return
	_kept.clear()
	_rest = title
	_is_held = holds
	_is_posed = null
	# A player needs no following into its resting animation, but a tree has to travel there.
	_current = null if clip is PlayerClip else clip
	_is_gesture = false
	if clip:
		clip.play(false)
	else:
		_clips.stop_loop()


## Goes straight to the animation that has just been asked for, with no transition.
func cut_in() -> void:
	if _current:
		_current.cut_in()


## Whether the body has played a step's animation, and does nothing else since.
func is_left_in_pose() -> bool:
	return _rest.is_empty() and _current == null


## Ends an animation that is held on top of the body's pose.
func release() -> void:
	if _held_overlay:
		_held_overlay.stop()
		_held_overlay = null


## Plays a gesture once. One that takes the whole body is skipped unless the body `is_free`.
func gesture(title: StringName, is_free: bool) -> void:
	var clip: Clip = _clips.find(title)
	if clip == null:
		return
	if is_free or ((clip as ShotClip).is_filtered if clip is ShotClip else clip.is_overlay):
		_play(title, clip, true)


## Whether the body is in a pose, such as sitting, from which it cannot simply turn.
func is_posed(standing: StringName) -> bool:
	if _is_posed == null:
		var played: Array[Animation] = []
		for title: String in [_rest] if _rest and _is_held else Array(_kept):
			played.append(_keys_of(title))
		_is_posed = Posture.is_posed(played, _keys_of(standing))
	return _is_posed


func _keys_of(title: StringName) -> Animation:
	var clip: Clip = _clips.of_body(title, true)
	return clip.animation if clip else null


func _play(title: StringName, clip: Clip, is_gesture: bool) -> void:
	_clips.hand_over(clip)
	if clip.is_overlay:
		if title in _overlays:
			_overlays[title].is_over = true
		_overlays[title] = clip
	else:
		if _current:
			_current.is_over = true
		_current = clip
		_is_gesture = is_gesture
	clip.play(true)


func _return_to_kept() -> void:
	for title: String in _kept:
		var clip: Clip = _clips.find(title)
		if clip:
			_clips.hand_over(clip)
			clip.jump_to_end()


func _return_from_gesture() -> void:
	var overlay: Clip = _held_overlay
	_held_overlay = null
	if _rest:
		rest_in(_rest, _is_held)
	else:
		_clips.stop_loop()
		_return_to_kept()
	_held_overlay = overlay
