@abstract
extends RefCounted
## Moves a character's body and head, with one interface for 2D and 3D. A point in 2D is (x, 0, y).
##
## Code that runs in every frame calls getters and setters, which cost half as much as properties.

## A turn of fewer radians is only rounding. Making it would have Godot update the nodes below.
const STILL: float = 0.00001

## The speed and the reach to use if the driver's own are 0.
var usual_speed: float
var usual_reach: float


## Returns the position of a point or a node. Anything else gives a vector that is not finite.
static func place_of(thing: Variant) -> Vector3:
	if typeof(thing) == TYPE_OBJECT:
		var is_placed: bool = is_instance_valid(thing) and (thing is Node2D or thing is Node3D)
		if not (is_placed and (thing as Node).is_inside_tree()):
			return Vector3.INF
		thing = thing.global_position
	if thing is Vector2:
		return Vector3(thing.x, 0.0, thing.y)
	return thing if thing is Vector3 else Vector3.INF


@abstract func place() -> Vector3

## Converts a vector to the type that the body and its navigation agent take.
@abstract func native(vector: Vector3) -> Variant

## Returns the direction that a character faces when it stands on a spot.
@abstract func front_of(spot: Node) -> Vector3

## Returns the direction that the body faces.
@abstract func front() -> Vector3

## Moves the body for one frame. A character body stops at what is in its way.
@abstract func walk(velocity: Vector3, delta: float) -> void

@abstract func halt() -> void

## Moves the body through any collider, as onto a seat.
@abstract func shift(offset: Vector3) -> void

## Whether the body would run into another character if it were shifted.
@abstract func meets_character(offset: Vector3) -> bool

## Turns the body toward `direction`. Returns whether the body now faces that way.
@abstract func turn_body(direction: Vector3, most_radians: float) -> bool

## Turns the head toward `target`, or straight ahead if `target` is not finite. Returns whether the
## head is done: it has come to rest straight ahead, or there is no head to turn.
@abstract func turn_head(target: Vector3, limit: float, most_radians: float) -> bool

@abstract func new_sound_player() -> Node

## Returns whether the agent's navigation map has been built. Until then, asking for a path is an
## error.
@abstract func has_map(agent: Node) -> bool

## Sets the navigation agent for `next_corner`.
@abstract func use_agent(agent: Node) -> void

## Returns the point on the agent's path to walk to now. Godot finds the path first if it has none.
@abstract func next_corner() -> Vector3
