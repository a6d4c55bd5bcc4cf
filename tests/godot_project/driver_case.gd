extends TestCase
## The base of the driver's suites: a ground to walk on, and characters. Places are in metres.

const PIXELS = 64.0
## The ground is a U around the wall, and an island.
const GROUND = [
	Rect2(-1, -1, 2, 4),
	Rect2(-1, 3, 2, 2),
	Rect2(1, 3, 2, 2),
	Rect2(3, 3, 2, 2),
	Rect2(3, -1, 2, 4),
	Rect2(9, -1, 2, 2)
]
const WALL = Rect2(1.3, -1, 1.4, 3.7)

var is_3d = false


func _point(place):
	return Vector3(place.x, 0, place.y) if is_3d else place * PIXELS


func _place(node):
	var point = node.global_position
	return Vector2(point.x, point.z) if is_3d else point / PIXELS


func _make(type, parent, node_name = "", place = Vector2.ZERO):
	var node = ClassDB.instantiate(type + ("3D" if is_3d else "2D"))
	node.name = node_name if node_name else type
	if "position" in node:
		node.position = _point(place)
	parent.add_child(node)
	return node


func _lay_ground():
	var mesh = NavigationMesh.new() if is_3d else NavigationPolygon.new()
	var corners = []
	for box in GROUND:
		var quad = (
			[
				box.position,
				Vector2(box.end.x, box.position.y),
				box.end,
				Vector2(box.position.x, box.end.y)
			]
			. map(_point)
		)
		corners.append_array(quad.filter(func(it): return it not in corners))
		mesh.vertices = corners
		mesh.add_polygon(quad.map(corners.find))
	_make("NavigationRegion", self).set("navigation_mesh" if is_3d else "navigation_polygon", mesh)
	if is_3d:
		_make("CollisionShape", _make("StaticBody", self)).shape = WorldBoundaryShape3D.new()


func _solid(body, radius):
	var shape = _make("CollisionShape", body)
	shape.shape = SphereShape3D.new() if is_3d else CircleShape2D.new()
	shape.shape.radius = radius * (1.0 if is_3d else PIXELS)
	if is_3d:
		shape.position.y = radius
	else:
		body.set("motion_mode", CharacterBody2D.MOTION_MODE_FLOATING)


func _player(body, animations):
	var library = AnimationLibrary.new()
	for title in animations:
		var animation = Animation.new()
		animation.length = 0.5
		animation.loop_mode = int(title in ["walk", "run", "idle", "seated"])
		animation.add_track(Animation.TYPE_VALUE)
		animation.track_set_path(0, ".:process_priority")
		animation.track_insert_key(0, 0.0, title.length())
		library.add_animation(title, animation)
	var player = AnimationPlayer.new()
	player.add_animation_library("", library)
	body.add_child(player)
	return player


## Builds a character from nodes alone: nothing is assigned, and nothing is connected.
func _character(type = "CharacterBody", place = Vector2.ZERO, properties = {}, has_agent = true):
	var body = _make(type, self, "Ann%d" % get_child_count(), place)
	if type == "CharacterBody":
		_solid(body, 0.2)
	_make("Node", _make("Node", body, "Figure"), "Head")
	if has_agent:
		_make("NavigationAgent", body).path_desired_distance = 0.2 if is_3d else 10.0
	_player(body, ["walk", "run", "idle", "sit_down", "seated", "get_up", "scratch"])
	var performer = GrsPerformer.new()
	performer.radius = 1000.0
	for interval in ["glance", "idle_body", "idle_face"]:
		performer.set(interval + "_interval", 0.0)
	body.add_child(GrsActor.new())
	body.get_child(-1).add_child(performer)
	var driver = GrsDriver.new()
	for property in properties:
		driver.set(property, properties[property])
	body.add_child(driver)
	return driver


func _chair(place):
	var chair = _make("Node", self, "Chair", place)
	var object = GrsObject.new()
	object.offers = ["sit"]
	object.spots = [_make("Marker", chair)]
	chair.add_child(object)
	return chair


func _begin(in_3d):
	get_children().map(func(it): it.free())
	is_3d = in_3d
	GRS.auto_advance = true
	if not has_meta("is_loaded"):
		set_meta("is_loaded", true)
		use(get("SHEETS"))
	await frames(5)


func _log_animations(player):
	var played = []
	player.animation_started.connect(func(it): played.append(str(it)))
	return played


## Plays a goal to its end, and returns the outcome and the seconds that it took.
func _act(driver, goal, object = null):
	var start = GRS.get_time()
	driver.performer.set_goal(goal, object)
	var ended = await driver.performer.behaviour_ended
	var seconds = GRS.get_time() - start
	await frames(1)
	return [ended[1], seconds]


## Returns the direction that a node faces, on the ground.
func _front(node):
	if not is_3d:
		return node.global_transform.x.normalized()
	return -Vector2(node.global_basis.z.x, node.global_basis.z.z).normalized()


func _near(found, wanted, tolerance = 0.02):
	check(found.distance_to(wanted) <= tolerance, "%s is not %s (3D: %s)" % [found, wanted, is_3d])
