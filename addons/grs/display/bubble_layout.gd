extends RefCounted
## Finds a place on the screen for each speech bubble, where no other bubble covers it.

const MARGIN: float = 4.0
## A speaker may be in view while the point above its head is this far beyond the screen's edge.
const OVERHANG: float = 100.0
## More bubbles than this cannot be read at once, so the rest only stay on the screen.
const MOST_KEPT_APART: int = 16
## A bubble that has to give way slides along its tail if it can. Otherwise it goes up before it
## goes aside, and down over its speaker last.
const COST_SLIDE: float = 0.25
const COST_ASIDE: float = 1.5
const COST_DOWN: float = 10.0
## A tail that passes behind another bubble no longer shows who is speaking.
const COST_HIDDEN_TAIL: float = 3.0
## How far a tail stays from the side of its own box, and from the side of another.
const TAIL_ROOM: float = 30.0
## How strongly a bubble holds on to its last place, so that it does not hop as speakers move.
const INERTIA: float = 0.5

## Whether any bubble has had to give way to another.
var is_crowded: bool = false

var _screen: Rect2
## Each tip is kept as (y, x), so that the sorted array can be searched by height.
var _tips := PackedVector2Array()
var _taken: Array[Rect2] = []


## Forgets the bubbles of the last frame.
func start(screen: Rect2) -> void:
	is_crowded = false
	_screen = screen.grow(-MARGIN)
	_tips.clear()
	_taken.clear()


## Notes where a bubble's tail points. Call this for every bubble before placing the first.
func add_tip(tip: Vector2) -> void:
	if _tips.size() < MOST_KEPT_APART and _screen.has_point(tip):
		var swapped := Vector2(tip.y, tip.x)
		_tips.insert(_tips.bsearch(swapped), swapped)


## Returns how far to move a bubble from its usual place above the `tip` of its tail. A bubble that
## is placed earlier only ever slides along its tail for a later one, so that it stays easy to read.
func shift_for(usual: Rect2, tip: Vector2, last_shift: Vector2) -> Vector2:
	if not usual.intersects(_screen) and not _screen.grow(OVERHANG).has_point(tip):
		return Vector2.ZERO
	var furthest: Vector2 = (_screen.end - usual.size).max(_screen.position)
	if _taken.size() >= MOST_KEPT_APART:
		return usual.position.clamp(_screen.position, furthest) - usual.position
	var place := Rect2(_clear_of_tips(usual, tip).clamp(_screen.position, furthest), usual.size)
	var obstacle: Rect2 = _obstacle_to(place)
	if obstacle:
		is_crowded = true
		place.position = _nearest_free(place, obstacle, tip, usual.position + last_shift)
	_taken.append(place.grow(MARGIN))
	return place.position - usual.position


## Slides a box sideways until it is not above another speaker, but keeps it above its own.
func _clear_of_tips(box: Rect2, own: Vector2) -> Vector2:
	var lowest: float = -INF
	var highest: float = INF
	var top: float = box.position.y
	var last: int = _tips.bsearch(Vector2(own.y + 2.0 * TAIL_ROOM, INF))
	for index: int in range(_tips.bsearch(Vector2(top, -INF)), last):
		var x: float = _tips[index].y
		if x < own.x - 2.0 * TAIL_ROOM:
			lowest = maxf(lowest, x + TAIL_ROOM)
		elif x > own.x + 2.0 * TAIL_ROOM:
			highest = minf(highest, x - TAIL_ROOM - box.size.x)
	if lowest <= highest:
		return Vector2(clampf(box.position.x, lowest, highest), top)
	return box.position


## Returns the first box that is in the way, or an empty rectangle.
func _obstacle_to(rect: Rect2) -> Rect2:
	# Rounding must not make a bubble collide with the one that it was placed beside.
	var inner: Rect2 = rect.grow(-1.0)
	for other: Rect2 in _taken:
		if other.intersects(inner):
			return other
	return Rect2()


func _hidden_tail(place: Rect2, tip: Vector2) -> float:
	var tail: Rect2 = Rect2(tip, Vector2.ONE).expand(tip.clamp(place.position, place.end))
	var hidden: float = 0.0
	for other: Rect2 in _taken:
		if other.intersects(tail):
			hidden += other.intersection(tail).size.length()
	return hidden


## Tries the places around the box that is in the way, and then around each box that is in the way
## of a promising place. So the boxes elsewhere on the screen add little work.
func _nearest_free(wanted: Rect2, first: Rect2, tip: Vector2, last: Vector2) -> Vector2:
	var start: Vector2 = wanted.position
	var size: Vector2 = wanted.size
	var nearest: Vector2 = _screen.position
	var furthest: Vector2 = (_screen.end - size).max(nearest)
	var best: Vector2 = start
	var least: float = INF
	var obstacles: Array[Rect2] = [first]
	var tried: int = 0
	while tried < obstacles.size():
		for corner: Vector2 in _corners_around(obstacles[tried], wanted):
			var at: Vector2 = corner.clamp(nearest, furthest)
			var step: Vector2 = at - start
			var is_slide: bool = at.x < tip.x and tip.x < at.x + size.x
			var cost: float = (COST_SLIDE if is_slide else COST_ASIDE) * absf(step.x)
			cost += maxf(-step.y, COST_DOWN * step.y) + INERTIA * at.distance_to(last)
			if cost >= least:
				continue
			var obstacle: Rect2 = _obstacle_to(Rect2(at, size))
			if obstacle:
				if obstacle not in obstacles:
					obstacles.append(obstacle)
				continue
			cost += COST_HIDDEN_TAIL * _hidden_tail(Rect2(at, size), tip)
			if cost < least:
				best = at
				least = cost
		tried += 1
	return best


## Returns the places that touch `other`. The one that is most often the best goes first.
func _corners_around(other: Rect2, wanted: Rect2) -> Array[Vector2]:
	var start: Vector2 = wanted.position
	var before: Vector2 = other.position - wanted.size
	var after: Vector2 = other.end
	return [
		Vector2(start.x, before.y),
		Vector2(before.x, start.y),
		Vector2(after.x, start.y),
		Vector2(before.x, other.position.y),
		Vector2(after.x, other.position.y),
		Vector2(start.x, after.y),
	]
