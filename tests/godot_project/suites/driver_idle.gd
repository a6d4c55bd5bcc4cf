extends "../driver_case.gd"
## A driver with nothing to do stops processing, and misses nothing that happens afterwards.

const SHEETS = """
	name,concept,responsetype,response
	Scratch,itch,anim,scratch
	== behaviours
	name,responsetype,response
	go,move,
	rise,anim,get_up
"""


func _idle_character(in_3d):
	await _begin(in_3d)
	var driver = _character("Node", Vector2.ZERO, {}, false)
	await _check_stops(driver)
	return driver


func _check_stops(driver):
	await frames(60)
	check(not driver.is_physics_processing(), "it is still processing (3D: %s)" % is_3d)


func test_an_idle_driver_starts_again_for_a_step():
	for in_3d in [false, true]:
		var driver = await _idle_character(in_3d)
		same((await _act(driver, "go", _point(Vector2(1, 0))))[0], "done")
		_near(_place(driver.get_parent()), Vector2(1, 0))
		await _check_stops(driver)
		var result = await _act(driver, "rise")
		check(result[0] == "done" and absf(result[1] - 0.5) < 0.1, str(result))
		await _check_stops(driver)


func test_an_idle_driver_returns_from_a_gesture_and_straightens_the_head():
	var driver = await _idle_character(false)
	var played = _log_animations(driver.animation_player)
	driver.performer.actor.dispatch("itch")
	await frames(10)
	driver.head.rotation = 1.0
	await _check_stops(driver)
	same(played, ["scratch", "idle"])
	check(absf(driver.head.rotation) < 0.001)


func test_a_head_follows_a_target_that_moves_leaves_the_tree_and_is_freed():
	for in_3d in [false, true]:
		var driver = await _idle_character(in_3d)
		var ahead = _front(driver.head)
		var ball = _make("Node", self, "Ball", ahead.rotated(0.5))
		driver.performer.gaze_changed.emit(ball, "look")
		await frames(60)
		_near(_front(driver.head), ahead.rotated(0.5))
		remove_child(ball)
		await frames(60)
		_near(_front(driver.head), ahead)
		ball.position = _point(ahead.rotated(-0.5))
		add_child(ball)
		await frames(60)
		_near(_front(driver.head), ahead.rotated(-0.5))
		ball.free()
		await _check_stops(driver)
		_near(_front(driver.head), ahead)


func test_an_idle_driver_turns_the_body_to_a_partner_and_back():
	var driver = await _idle_character(true)
	var body = driver.get_parent()
	driver.performer.gaze_changed.emit(_make("Node", self, "Bo", Vector2(0, 2)), "talk")
	await frames(60)
	_near(_front(body), Vector2.DOWN)
	driver.performer.gaze_changed.emit(null, "")
	await _check_stops(driver)
	_near(_front(body), Vector2.UP)


func test_a_walk_fails_as_soon_as_the_ground_ahead_is_taken_away():
	for in_3d in [false, true]:
		await _begin(in_3d)
		_lay_ground()
		var region = get_node("NavigationRegion")
		var property = "navigation_mesh" if in_3d else "navigation_polygon"
		var shorter = region.get(property).duplicate()
		shorter.clear_polygons()
		for index in 4:
			shorter.add_polygon(region.get(property).get_polygon(index))
		var driver = _character("Node")
		get_tree().create_timer(0.5).timeout.connect(region.set.bind(property, shorter))
		var result = await _act(driver, "go", _point(Vector2(4, 0)))
		check(result[0] == "failed" and result[1] > 0.4 and result[1] < 0.8, str(result))
