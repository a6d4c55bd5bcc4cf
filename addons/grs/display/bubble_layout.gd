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
var _tips: Array[Vector2] = []
var _taken: Array[Rect2] = []


func _init(screen: Rect2) -> void:
	_screen = screen.grow(-MARGIN)


## Notes where a bubble's tail points. Call this for every bubble before placing the first.
func add_tip(tip: Vector2) -> void:
	if _tips.size() < MOST_KEPT_APART and _screen.has_point(tip):
		_tips.append(tip)


## Returns how far to move a bubble from its usual place above the `tip` of its tail. A bubble that
## is placed earlier only ever slides along its tail for a later one, so that it stays easy to read.
func shift_for(usual: Rect2, tip: Vector2, last_shift: Vector2) -> Vector2:
	if not usual.intersects(_screen) and not _screen.grow(OVERHANG).has_point(tip):
		return Vector2.ZERO
	var place: Rect2 = _kept_inside(usual)
	if _taken.size() < MOST_KEPT_APART:
		place = _kept_inside(_clear_of_tips(usual, tip))
		if not _is_free(place):
			is_crowded = true
			place = _nearest_free(place, tip, usual.position + last_shift)
		_taken.append(place.grow(MARGIN))
	return place.position - usual.position


func _kept_inside(rect: Rect2) -> Rect2:
	return Rect2(rect.position.min(_screen.end - rect.size).max(_screen.position), rect.size)


## Slides a box sideways until it is not above another speaker, but keeps it above its own.
func _clear_of_tips(box: Rect2, own: Vector2) -> Rect2:
	var lowest: float = -INF
	var highest: float = INF
	for tip: Vector2 in _tips:
		if tip.y < box.position.y or tip.y > own.y + 2.0 * TAIL_ROOM:
			continue
		if tip.x < own.x - 2.0 * TAIL_ROOM:
			lowest = maxf(lowest, tip.x + TAIL_ROOM)
		elif tip.x > own.x + 2.0 * TAIL_ROOM:
			highest = minf(highest, tip.x - TAIL_ROOM - box.size.x)
	if lowest <= highest:
		box.position.x = clampf(box.position.x, lowest, highest)
	return box


func _is_free(rect: Rect2) -> bool:
	for other: Rect2 in _taken:
		# Rounding must not make a bubble collide with the one that it was placed beside.
		if other.grow(-1.0).intersects(rect):
			return false
	return true


func _hidden_tail(place: Rect2, tip: Vector2) -> float:
	var tail: Rect2 = Rect2(tip, Vector2.ONE).expand(tip.clamp(place.position, place.end))
	var hidden: float = 0.0
	for other: Rect2 in _taken:
		hidden += other.intersection(tail).size.length()
	return hidden


func _nearest_free(wanted: Rect2, tip: Vector2, last: Vector2) -> Rect2:
	var best: Rect2 = wanted
	var least: float = INF
	for other: Rect2 in _taken:
		var before: Vector2 = other.position - wanted.size
		var corners: Array[Vector2] = [
			Vector2(wanted.position.x, before.y),
			Vector2(wanted.position.x, other.end.y),
			Vector2(before.x, wanted.position.y),
			Vector2(other.end.x, wanted.position.y),
			Vector2(before.x, other.position.y),
			Vector2(other.end.x, other.position.y),
		]
		for corner: Vector2 in corners:
			var place: Rect2 = _kept_inside(Rect2(corner, wanted.size))
			var step: Vector2 = place.position - wanted.position
			var is_slide: bool = place.position.x < tip.x and tip.x < place.end.x
			var cost: float = (COST_SLIDE if is_slide else COST_ASIDE) * absf(step.x)
			cost += maxf(-step.y, COST_DOWN * step.y)
			cost += INERTIA * place.position.distance_to(last)
			if cost >= least or not _is_free(place):
				continue
			cost += COST_HIDDEN_TAIL * _hidden_tail(place, tip)
			if cost < least:
				best = place
				least = cost
	return best
