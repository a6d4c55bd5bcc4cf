extends RefCounted
## Tells whether animations leave a body standing, as a wave does, or in a pose such as sitting.

## How far a bone may end from where it is in the standing animation, in metres and in radians.
const NEAR: float = 0.1
const SLIGHT_TURN: float = 0.5
const KEYED: Array[int] = [
	Animation.TYPE_VALUE, Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D
]


## Compares the last keys of `played` with the first of `standing`, or else with their own first.
## Any of the animations may be null. One that is played and unknown counts as a pose.
static func is_posed(played: Array[Animation], standing: Animation) -> bool:
	if null in played:
		return true
	var starts: Dictionary[Array, Variant] = {}
	var ends: Dictionary[Array, Variant] = {}
	for animation: Animation in ([standing] if standing else []) + played:
		for track: int in animation.get_track_count():
			var count: int = animation.track_get_key_count(track)
			var key: Array = [animation.track_get_path(track), animation.track_get_type(track)]
			if count > 0 and key[1] in KEYED:
				starts.get_or_add(key, animation.track_get_key_value(track, 0))
				var last: int = 0 if animation == standing else count - 1
				ends[key] = animation.track_get_key_value(track, last)
	return ends.keys().any(func(key: Array) -> bool: return _differs(starts[key], ends[key]))


static func _differs(one: Variant, other: Variant) -> bool:
	if one is Quaternion and other is Quaternion:
		return (one as Quaternion).angle_to(other) > SLIGHT_TURN
	if one is Vector3 and other is Vector3:
		return (one as Vector3).distance_to(other) > NEAR
	if one is float and other is float:
		return absf(one - other) > NEAR
	return not is_same(one, other)
