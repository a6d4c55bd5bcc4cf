extends Node
## Builds the town, in 2D or 3D, with one corner of it on the screen. Places are in metres.

const Sheets := preload("sheets.gd")
const Stopwatch := preload("stopwatch.gd")
const TimedRig2D := preload("timed_rig_2d.gd")
const TimedRig3D := preload("timed_rig_3d.gd")

const CHARACTERS: int = 1000
const COLUMNS: int = 40
## The screen shows this many columns, and as many rows.
const COLUMNS_ON_SCREEN: int = 10
const OBJECTS_FOR_EACH: int = 2
## Each character starts on a plot of its own, with a stall in one corner to walk round.
const PLOT := Vector2(8.0, 4.5)
const SCREEN := Vector2i(1920, 1080)
const REACH_OF_OFFERS: float = 20.0
const LOOPS: PackedStringArray = ["idle", "walk"]
const ACTIONS: PackedStringArray = [
	"sit_down", "get_up", "sip", "open", "swing", "shift", "stretch"
]

## The length of a metre in the scene's units.
var metre: float

var _is_3d: bool
var _stopwatch: Stopwatch
var _animations := AnimationLibrary.new()
var _region: Node


func _init(is_3d: bool, stopwatch: Stopwatch) -> void:
	_is_3d = is_3d
	_stopwatch = stopwatch
	metre = 1.0 if is_3d else SCREEN.x / (PLOT.x * COLUMNS_ON_SCREEN)
	for title: String in LOOPS + ACTIONS:
		_animations.add_animation(title, _new_animation(title in LOOPS))


func add_characters() -> Array[GrsActor]:
	var actors: Array[GrsActor] = []
	for index: int in CHARACTERS:
		var body: Node = _add("CharacterBody" if _is_shown(index) else "Node", self, _spot(index))
		body.name = "c%d" % index
		var actor := GrsActor.new()
		actor.nearby_radius = REACH_OF_OFFERS * metre
		actor.facts.set_fact("job", randi() % Sheets.JOBS)
		body.add_child(actor)
		actors.append(actor)
	return actors


## Adds the objects, the ground and the camera.
func add_places() -> void:
	for index: int in CHARACTERS * OBJECTS_FOR_EACH:
		var place: Node = _add("Node", self, _spot(index % CHARACTERS))
		var object := GrsObject.new()
		object.save_id = "o%d" % index
		object.offers = [Sheets.OFFERS[randi() % Sheets.OFFERS.size()]]
		if object.offers[0] == "sit":
			object.spots = [_add("Marker", place)]
		object.facts.set_fact("sips", 50)
		object.facts.set_fact("soft", index % 3 == 0)
		place.add_child(object)
	_lay_ground()
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	get_window().content_scale_size = SCREEN
	if _is_3d:
		var middle: Vector3 = _point(PLOT * COLUMNS_ON_SCREEN / 2.0)
		(_add("Camera", self) as Camera3D).look_at_from_position(
			middle + Vector3(0, 36, 18), middle
		)


func has_map() -> bool:
	var map: RID = _region.call(&"get_navigation_map")
	var server: Object = Engine.get_singleton("NavigationServer" + ("3D" if _is_3d else "2D"))
	if server.call(&"map_get_iteration_id", map) == 0:
		return false
	return server.call(&"map_get_closest_point_owner", map, _point(Vector2.ZERO)).is_valid()


func is_on_screen(actor: GrsActor) -> bool:
	return actor.get_parent() is CharacterBody2D or actor.get_parent() is CharacterBody3D


## Makes an actor a performer, with a driver and a speech bubble if it is on the screen.
func bring_to_life(actor: GrsActor) -> GrsPerformer:
	var performer := GrsPerformer.new()
	actor.add_child(performer)
	if is_on_screen(actor):
		_add_figure(actor.get_parent())
		_add_driver(performer)
		_add_bubble(actor)
	return performer


func _is_shown(index: int) -> bool:
	return index % COLUMNS < COLUMNS_ON_SCREEN and index < COLUMNS * COLUMNS_ON_SCREEN


## Returns a random place on a character's plot, clear of its stall.
func _spot(index: int) -> Vector2:
	var plot := Vector2(index % COLUMNS, floori(float(index) / COLUMNS))
	# The gap keeps those who have drivers on the screen.
	var gap := Vector2.ZERO if _is_shown(index) else Vector2.ONE * REACH_OF_OFFERS
	return (plot + Vector2(randf(), randf() * 0.5)) * PLOT + gap


func _point(place: Vector2) -> Variant:
	if _is_3d:
		return Vector3(place.x, 0.0, place.y)
	return place * metre


func _add(type: String, parent: Node, place := Vector2.ZERO) -> Node:
	var node: Node = ClassDB.instantiate(type + ("3D" if _is_3d else "2D"))
	node.set(&"position", _point(place))
	node.process_physics_priority = Stopwatch.UNTIMED
	parent.add_child(node)
	return node


func _new_animation(loops: bool) -> Animation:
	var animation := Animation.new()
	animation.loop_mode = Animation.LOOP_LINEAR if loops else Animation.LOOP_NONE
	animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), ^"Figure:position:y")
	for key: int in 3:
		animation.track_insert_key(0, key / 2.0, key % 2 * 0.05 * metre)
	return animation


## Lays a navigation mesh of four tiles to a plot, one of which is left out for the stall.
func _lay_ground() -> void:
	var mesh: Resource = ClassDB.instantiate("NavigationMesh" if _is_3d else "NavigationPolygon")
	var side: int = 2 * COLUMNS_ON_SCREEN + 1
	var corners: Array = []
	for index: int in side * side:
		var tile := Vector2i(index % side, floori(float(index) / side))
		corners.append(_point(Vector2(tile) * PLOT / 2.0))
		if tile.x < side - 1 and tile.y < side - 1 and tile % 2 != Vector2i.ONE:
			var quad: PackedInt32Array = [index, index + 1, index + side + 1, index + side]
			mesh.call(&"add_polygon", quad)
	mesh.set(&"vertices", corners)
	_region = _add("NavigationRegion", self)
	_region.set(&"navigation_mesh" if _is_3d else &"navigation_polygon", mesh)
	if _is_3d:
		_add("CollisionShape", _add("StaticBody", self)).set(&"shape", WorldBoundaryShape3D.new())


func _add_figure(body: Node) -> void:
	var shape: Resource = ClassDB.instantiate("SphereShape3D" if _is_3d else "CircleShape2D")
	shape.set(&"radius", 0.25 * metre)
	var collider: Node = _add("CollisionShape", body)
	collider.set(&"shape", shape)
	var figure: Node = _add("Node", body)
	figure.name = "Figure"
	var head: Node = _add("Node", figure)
	head.name = "Head"
	_raise(head, 1.6)
	if _is_3d:
		_raise(collider, 0.25)
	else:
		(body as CharacterBody2D).motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	_add("NavigationAgent", body).set(&"path_desired_distance", 0.3 * metre)
	var player := AnimationPlayer.new()
	player.process_priority = Stopwatch.UNTIMED
	player.add_animation_library("", _animations)
	body.add_child(player)
	_stopwatch.bodies.append(body)


func _raise(node: Node, metres: float) -> void:
	node.set_indexed(^"position:y", metres if _is_3d else -metres * metre)


func _add_driver(performer: GrsPerformer) -> void:
	var body: Node = performer.actor.get_parent()
	var driver := GrsDriver.new()
	driver.speed = 1.4 * metre
	driver.reach = 0.8 * metre
	var signals: Array[Signal] = [
		performer.step_started,
		performer.step_cancelled,
		performer.behaviour_ended,
		performer.gaze_changed,
		performer.actor.responded,
	]
	_stopwatch.time_handlers(Stopwatch.Part.DRIVERS, signals, body.add_child.bind(driver))
	if _is_3d:
		driver._rig = TimedRig3D.new(body, driver.head, false)
	else:
		driver._rig = TimedRig2D.new(body, driver.head, driver.figure, false)
	driver._rig.set(&"stopwatch", _stopwatch)


func _add_bubble(actor: GrsActor) -> void:
	var bubble: Node
	if _is_3d:
		bubble = GrsSpeechBubble3D.new()
		bubble.set(&"max_distance", 0.0)
	else:
		bubble = GrsSpeechBubble2D.new()
	_raise(bubble, 2.0)
	var add: Callable = actor.get_parent().add_child.bind(bubble)
	_stopwatch.time_handlers(Stopwatch.Part.BUBBLES, [actor.responded, actor.finished], add)
