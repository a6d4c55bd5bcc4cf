extends "../driver_case.gd"
## GrsDriver, with real navigation, physics and animation.

const SHEETS = """
	name,concept,responsetype,response
	Scratch,idle_body,anim,scratch
	Blink,idle_face,anim,blink
	== behaviours
	name,responsetype,response,exit,flags,X Speed,x_Anim
	sit,move,,,,,
	,anim,sit_down,get_up,atomic,,
	,hold,seated,get_up,idle,,
	get_up,anim,get_up,,,,
	nap,anim,sit_down,,,,
	,wait,20,get_up,idle,,
	go,move,,,,,
	flee,move,exits,,,３．０,run
	trot,move,,,,"1,5",
	dash,move,,,,3 times,
	freeze,move,,,,0,
	pace,anim,walk,,,,
	,anim,sit_down,,,,
	,anim,sit_down,,,,
	ring,sound,res://fixtures/voice/hello.wav,,,,
	slip,anim,juggle,,,,
	,anim,juggle,,,,
	,sound,user://hello.wav,,,,
"""


func test_it_walks_round_a_wall_sits_facing_the_spots_way_and_gets_up():
	for in_3d in [false, true]:
		for type in ["CharacterBody", "Node"]:
			await _begin(in_3d)
			_lay_ground()
			var driver = _character(type)
			var body = driver.get_parent()
			var played = _log_animations(driver.animation_player)
			var chair = _chair(Vector2(4, 0))
			chair.rotation = Vector3(0, PI / 2, 0) if is_3d else PI
			var trail = []
			while "seated" not in played and trail.size() < 1200:
				await frames(1)
				trail.append(_place(body))
			check(not trail.any(WALL.has_point), "it keeps off the wall")
			_near(_place(body), Vector2(4, 0))
			_near(_front(body.get_node("Figure")), Vector2.LEFT)
			await frames(2)
			same(body.process_priority, "seated".length())
			chair.free()
			await driver.performer.behaviour_ended
			await frames(1)
			same(played, ["walk", "idle", "sit_down", "seated", "get_up", "idle"])


func test_it_stops_within_reach_of_a_moving_object_and_right_on_a_point():
	for in_3d in [false, true]:
		for has_agent in [false, true]:
			await _begin(in_3d)
			_lay_ground()
			var driver = _character("CharacterBody", Vector2.ZERO, {"rotates": true}, has_agent)
			var ball = _make("Node", self, "Ball", Vector2(0, 3))
			create_tween().tween_property(ball, "position", _point(Vector2(4, 4)), 1.5)
			same((await _act(driver, "go", ball))[0], "done")
			var offset = _place(ball) - _place(driver.get_parent())
			check(offset.length() > 0.5 and offset.length() < 1.1, str(offset))
			_near(_front(driver.get_parent().get_node("Figure")), offset.normalized())
			same((await _act(driver, "go", _point(Vector2(0, 4))))[0], "done")
			_near(_place(driver.get_parent()), Vector2(0, 4))


func test_a_walk_fails_at_once_if_no_path_leads_there_and_soon_if_it_is_blocked():
	for in_3d in [false, true]:
		await _begin(in_3d)
		_lay_ground()
		var driver = _character()
		var result = await _act(driver, "go", _point(Vector2(10, 0)))
		check(result[0] == "failed" and result[1] < 1.0, str(result))
		var rock = _make("StaticBody", self, "Rock", Vector2(0, 2))
		var shape = _make("CollisionShape", rock)
		shape.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
		shape.shape.size = Vector3(9, 9, 0.2) if is_3d else Vector2(9, 0.2) * PIXELS
		result = await _act(driver, "go", _point(Vector2(0, 4.5)))
		check(result[0] == "failed" and result[1] < 6.0, str(result))
		same(driver.animation_player.current_animation, &"idle")


func test_two_with_avoidance_pass_each_other():
	for in_3d in [false, true]:
		await _begin(in_3d)
		_lay_ground()
		var ends = [Vector2(0, -0.5), Vector2(0.1, 4.5)]
		var pair = ends.map(func(it): return _character("Node", it))
		var gap = INF
		for index in 2:
			pair[index].agent.avoidance_enabled = true
			pair[index].agent.radius = 0.3 if is_3d else 0.3 * PIXELS
			pair[index].performer.set_goal("go", _point(ends[1 - index]))
		while pair.any(func(it): return it.performer.goal != ""):
			await frames(1)
			gap = minf(gap, _place(pair[0].get_parent()).distance_to(_place(pair[1].get_parent())))
		check(gap > 0.5, str(gap))
		_near(_place(pair[0].get_parent()), ends[1])


func test_a_move_may_name_a_group_and_have_its_own_speed_and_animation():
	await _begin(false)
	var driver = _character("Node", Vector2.ZERO, {}, false)
	var played = _log_animations(driver.animation_player)
	for x in [-20, 6]:
		_make("Marker", self, "Exit", Vector2(x, 0)).add_to_group("exits")
	var result = await _act(driver, "flee")
	check(result[0] == "done" and absf(result[1] - 1.0) < 0.1, str(result))
	same([played[0], _place(driver.get_parent()).x > 5.0], ["run", true])


func test_a_speed_may_have_a_decimal_comma_and_one_that_is_no_speed_is_named():
	await _begin(false)
	var driver = _character("Node", Vector2.ZERO, {"speed": 3 * PIXELS}, false)
	expect("the `x_speed` in `dash` is `3 times`, and not a number above 0")
	expect("the `x_speed` in `freeze` is `0`, and not a number above 0")
	for walk in [["trot", 4.5], ["dash", 3.0], ["freeze", 3.0]]:
		var goal = _place(driver.get_parent()) + Vector2(walk[1], 0)
		var result = await _act(driver, walk[0], _point(goal))
		check(result[0] == "done" and absf(result[1] - 1.0) < 0.1, str(walk, result))


func test_the_head_turns_to_the_gaze_within_its_limit_and_back():
	for in_3d in [false, true]:
		await _begin(in_3d)
		var driver = _character("Node", Vector2.ZERO, {"max_head_turn": 60.0})
		var ahead = _front(driver.head)
		for turn in [[40, 40], [-150, -60], [null, 0]]:
			var target = _point(ahead.rotated(deg_to_rad(turn[0]))) if turn[0] else null
			driver.performer.gaze_at(target)
			await frames(2)
			check(_front(driver.head).distance_to(ahead.rotated(deg_to_rad(turn[1]))) > 0.1)
			await frames(30)
			_near(_front(driver.head), ahead.rotated(deg_to_rad(turn[1])))


func test_a_mirrored_figures_head_still_finds_its_target():
	await _begin(false)
	var driver = _character("Node", Vector2.ZERO, {}, false)
	await _act(driver, "go", _point(Vector2(-1, 0)))
	driver.performer.gaze_at(_point(Vector2(-2, -1)))
	await frames(30)
	_near(_front(driver.head), Vector2(-1, -1).normalized())


func test_a_head_looks_up_and_a_model_may_face_plus_z():
	await _begin(true)
	var driver = _character("Node", Vector2.ZERO, {"faces_plus_z": true}, false)
	await _act(driver, "go", Vector3(1, 0, 0))
	_near(driver.get_parent().global_basis.z, Vector3.RIGHT)
	driver.performer.gaze_at(Vector3(2, 1, 0))
	await frames(30)
	_near(driver.head.global_basis.z, Vector3(1, 1, 0).normalized())


func test_a_look_at_modifier_turns_a_bone():
	await _begin(true)
	var skeleton = Skeleton3D.new()
	var modifier = LookAtModifier3D.new()
	skeleton.add_bone("head")
	skeleton.add_child(modifier)
	add_child(skeleton)
	modifier.bone = 0
	var fronts = []
	skeleton.skeleton_updated.connect(
		func(): fronts.append(skeleton.get_bone_global_pose(0).basis.z)
	)
	var driver = _character("Node", Vector2.ZERO, {"head": modifier})
	driver.performer.gaze_at(Vector3(1, 0, 1))
	await frames(30)
	_near(fronts[-1], Vector3(1, 0, 1).normalized())
	driver.performer.gaze_at(null)
	await frames(30)
	_near(fronts[-1], Vector3.BACK)


func test_a_step_lasts_as_long_as_its_animation_or_its_sound():
	await _begin(false)
	var driver = _character()
	driver.animation_player.speed_scale = 0.5
	check(absf((await _act(driver, "pace"))[1] - 3.0) < 0.15)
	var length = load("res://fixtures/voice/hello.wav").get_length()
	check(absf((await _act(driver, "ring"))[1] - length) < 0.05)
	driver.performer.set_goal("ring")
	await frames(2)
	check(driver.sound_player.playing)
	driver.performer.stop()
	check(not driver.sound_player.playing)
	OS.delay_msec(200)
	await frames(2)


func test_idle_animations_play_beside_or_between_the_bodys_own():
	await _begin(false)
	var face = _player(self, ["blink", "idle"])
	var driver = _character("Node", Vector2.ZERO, {"face_player": face, "speed": 20.0}, false)
	var played = [driver.animation_player, face].map(_log_animations)
	driver.performer.idle_body_interval = 2.0
	driver.performer.idle_face_interval = 1.0
	await _act(driver, "go", _point(Vector2(2, 0)))
	same([played[0], played[1].size() > 2], [["walk", "idle"], true])
	_chair(Vector2(2, 0))
	await frames(600)
	played[0].clear()
	await frames(600)
	check(
		(
			played[0].count("scratch") > 2
			and played[0].count("seated") > 2
			and "idle" not in played[0]
		),
		str(played[0])
	)


func test_a_wait_keeps_its_pose_through_a_gesture_a_load_and_a_new_scene():
	await _begin(false)
	var seated = "sit_down".length()
	var driver = _character()
	driver.performer.actor.save_id = "napper"
	driver.performer.set_goal("nap")
	await frames(60)
	same(
		[driver.performer.step.type, driver.performer.step.poses],
		["wait", PackedStringArray(["sit_down"])]
	)
	driver.performer.actor.dispatch("idle_body")
	await frames(10)
	same(driver.get_parent().process_priority, "scratch".length())
	await frames(40)
	same(driver.get_parent().process_priority, seated)
	var save = JSON.parse_string(JSON.stringify(GRS.save_state()))
	GRS.load_state(save)
	await frames(40)
	same([driver.performer.step.type, driver.get_parent().process_priority], ["wait", seated])
	driver.get_parent().free()
	driver = _character()
	driver.performer.actor.save_id = "napper"
	GRS.load_state(save)
	await frames(3)
	same([driver.performer.step.type, driver.get_parent().process_priority], ["wait", seated])
	await driver.performer.behaviour_ended
	await frames(3)
	same(driver.get_parent().process_priority, "idle".length())


func test_what_is_missing_is_named_once_and_nobody_is_stuck():
	await _begin(true)
	var driver = _character()
	expect("the AnimationPlayer lacks the animation `juggle`")
	expect("there is no audio clip at `user://hello.wav`")
	same((await _act(driver, "slip"))[0], "done")
	expect("its navigation agent has no navigation region to walk on")
	same((await _act(driver, "go", Vector3(5, 0, 0)))[0], "failed")
	expect("a `move` leads to the group `exits`, which has no node with a position")
	same((await _act(driver, "flee"))[0], "failed")
	driver.get_parent().free()
	expect("it needs a GrsActor with a GrsPerformer")
	add_child(GrsDriver.new())


func test_its_parts_may_be_freed_in_mid_walk():
	await _begin(false)
	_lay_ground()
	var driver = _character()
	driver.performer.set_goal("go", _point(Vector2(0, 4)))
	await frames(30)
	for part in [driver.agent, driver.animation_player, driver.figure]:
		part.free()
	same((await driver.performer.behaviour_ended)[1], "done")
	await frames(1)


func test_with_its_body_freed_a_walk_fails_and_a_sound_is_left_out():
	for in_3d in [false, true]:
		await _begin(in_3d)
		var driver = _character("CharacterBody", Vector2.ZERO, {}, false)
		var body = driver.get_parent()
		driver.performer.set_goal("go", _point(Vector2(0, 9)))
		await frames(5)
		for part in [driver, driver.head, driver.performer.actor]:
			part.reparent(self)
		driver.performer.gaze_changed.emit(_point(Vector2(3, 3)), "")
		body.free()
		same((await _act(driver, "go", _point(Vector2(5, 0))))[0], "failed")
		same((await _act(driver, "ring"))[0], "done")


func test_a_walk_waits_while_time_stands_still_and_ends_if_the_game_finishes_it():
	await _begin(false)
	var driver = _character("CharacterBody", Vector2.ZERO, {}, false)
	var body = driver.get_parent()
	_chair(Vector2(9, 0))
	driver.performer.set_goal("sit")
	await frames(10)
	Engine.time_scale = 0.0
	await frames(10)
	Engine.time_scale = 1.0
	same(driver.performer.step.type, "move")
	driver.performer.finish(driver.performer.step.token)
	var place = body.position
	await frames(60)
	same([body.position, body.velocity, driver.performer.step.type], [place, Vector2.ZERO, "hold"])
	driver.performer.free()
	same(driver.animation_player.current_animation, &"idle")


func test_a_handler_may_free_any_part_as_a_step_ends():
	for in_3d in [false, true]:
		await _begin(in_3d)
		var doomed = []
		for goal in ["go", "pace", "ring"]:
			for part in ["body", "driver", "actor"]:
				doomed.append(_doom(goal, part))
		await frames(120)
		same(doomed.filter(is_instance_valid).size(), 0)
		# The mixer lets go of a clip on its own thread, in real time.
		get_children().map(func(it): it.free())
		OS.delay_msec(200)
		await frames(2)


## Returns the node that the handler frees.
func _doom(goal, part):
	var driver = _character("Node", Vector2.ZERO, {}, false)
	var performer = driver.performer
	var parts = {"body": driver.get_parent(), "driver": driver, "actor": performer.actor}
	var node = parts[part]
	performer.set_goal(goal, _point(Vector2(0.2, 0)))
	if goal == "pace":
		performer.step_started.connect(_free_at_second_step.bind(node))
	else:
		performer.behaviour_ended.connect(func(_name, _outcome): node.free())
	return node


func _free_at_second_step(step, node):
	if step.text == "sit_down":
		node.free()


func test_an_earlier_handler_may_free_what_the_gaze_has_turned_to():
	await _begin(false)
	var driver = _character("Node", Vector2.ZERO, {}, false)
	var performer = driver.performer
	var watched = _character("Node", Vector2(0, 2), {}, false).get_parent()
	driver.free()
	performer.gaze_changed.connect(func(_target, _why): watched.free(), CONNECT_ONE_SHOT)
	performer.actor.add_sibling(GrsDriver.new())
	performer.gaze_at(watched)
	await frames(5)
	same([is_instance_valid(watched), performer.gaze], [false, null])


func test_it_stops_beside_a_character_who_stands_on_its_spot():
	for in_3d in [false, true]:
		await _begin(in_3d)
		_lay_ground()
		var pair = [Vector2.ZERO, Vector2(0, 2)].map(
			func(it): return _character("CharacterBody", it)
		)
		await frames(5)
		same((await _act(pair[0], "go", _point(Vector2(0, 2))))[0], "done")
		_near(_place(pair[0].get_parent()), Vector2(0, 1.6), 0.05)
