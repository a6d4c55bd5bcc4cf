extends "../skinned_case.gd"
## GrsDriver on a skinned character: its head, its gestures, its walks, and its company.


func _story(place):
	var story = GrsStory.new()
	var body = Node3D.new()
	body.position = _point(place)
	story.party = [spawn("Sam", {}, body)]
	add_child(story)
	return story


func test_the_head_bone_turns_to_another_head_and_the_skinned_mesh_stays():
	await _begin_on_ground()
	var driver = _figure()
	var other = _figure("Bo", Vector2(1, -1))
	driver.performer.gaze_at(other.get_parent())
	await frames(60)
	_near(_bones(driver).get_meta("look"), Vector3(1, 0, -1).normalized())
	same(_bones(driver).get_node("Head").transform, Transform3D())
	driver.performer.gaze_at(Vector3(-1, 1.6, 1))
	await frames(90)
	_near(
		_bones(driver).get_meta("look"), Vector3.FORWARD.rotated(Vector3.UP, deg_to_rad(70)), 0.05
	)


func test_the_skeletons_own_modifier_is_used_and_a_skinned_head_is_refused():
	await _begin_on_ground()
	var body = _figure().get_parent()
	var modifier = LookAtModifier3D.new()
	body.get_child(-1).free()
	body.get_node("Skeleton").add_child(modifier)
	modifier.bone = 2
	var driver = GrsDriver.new()
	driver.head = body.get_node("Skeleton/Head")
	expect("its `head` is moved by a skeleton")
	body.add_child(driver)
	same(driver.head, modifier)


func test_a_looping_gesture_plays_one_round_on_the_body_and_on_the_face():
	await _begin_on_ground()
	var driver = _figure()
	driver.performer.actor.dispatch("agree")
	await frames(15)
	same([driver.animation_player.current_animation, _arm(driver)], [&"nod", 1.0])
	await frames(30)
	same([driver.animation_player.current_animation, _arm(driver)], [&"idle", 0.0])
	var face = _player(self, ["blink"])
	face.get_animation("blink").loop_mode = Animation.LOOP_LINEAR
	_character("Node", Vector2.ZERO, {"face_player": face}).performer.actor.dispatch("wink")
	await frames(15)
	check(face.is_playing())
	await frames(30)
	check(not face.is_playing())


func test_avoidance_does_not_slow_a_run_and_the_agent_keeps_its_limit():
	for in_3d in [false, true]:
		await _begin(in_3d)
		_lay_ground()
		var start = Vector2(0, -0.9)
		var driver = _figure("Ann", start) if in_3d else _character("CharacterBody", start)
		driver.speed = 1.0 if in_3d else PIXELS
		driver.agent.avoidance_enabled = true
		driver.agent.max_speed = driver.speed
		await frames(5)
		var result = await _act(driver, "run", _point(Vector2(0, 4.9)))
		check(result[0] == "done" and result[1] < 2.6, str(result))
		same(driver.agent.max_speed, driver.speed)


func test_a_long_walk_and_a_long_animation_do_not_time_out():
	await _begin_on_ground()
	var driver = _figure()
	driver.speed = 0.15
	var result = await _act(driver, "go", _point(Vector2(4, 0)))
	check(result[0] == "done" and result[1] > 45.0, str(result))
	same((await _act(driver, "sing"))[0], "done")


func test_a_walk_that_never_gets_any_nearer_fails():
	await _begin_on_ground()
	var driver = _figure()
	driver.agent.free()
	var hare = _make("Node", self, "Hare", Vector2(3, 0))
	hare.create_tween().tween_property(hare, "position:x", 200.0, 100.0)
	var result = await _act(driver, "go", hare)
	check(result[0] == "failed" and result[1] > 15.0 and result[1] < 25.0, str(result))


func test_one_who_is_talked_to_stops_turns_and_then_walks_on():
	await _begin_on_ground()
	var driver = _figure()
	var body = driver.get_parent()
	var story = _story(Vector2(-5, 0))
	driver.performer.set_goal("sit", _chair(Vector2(4, 0)))
	await frames(60)
	story.talk("Ann")
	var place = _place(body)
	await frames(40 * 60)
	_near(_place(body), place)
	_near(_front(body), (Vector2(-5, 0) - place).normalized())
	same([_height(driver), driver.performer.gaze_reason], [STANDING, "talk"])
	story.end_talk()
	await _await_step(driver, "hold")
	_near(_place(body), Vector2(4, 0))


func test_in_a_talk_only_one_who_stands_turns_round_and_back():
	for goal in ["sit", "nap", "greet"]:
		await _begin_on_ground()
		var driver = _figure()
		var body = driver.get_parent()
		var story = _story(Vector2(5, 0))
		driver.performer.autonomous = false
		driver.performer.set_goal(goal, _chair(Vector2.ZERO))
		await _await_step(driver, "hold" if goal == "sit" else "wait")
		story.talk("Ann")
		await frames(600)
		var stands = goal == "greet"
		same([goal, _height(driver)], [goal, STANDING if stands else SITTING])
		_near(_front(body), Vector2.RIGHT if stands else Vector2.UP)
		same(driver.animation_player.current_animation == "idle", stands)
		check(_bones(driver).get_meta("look").x > 0.8, "the head turns")
		story.end_talk()
		await frames(60)
		_near(_front(body), Vector2.UP)


func test_one_who_sits_in_a_talk_still_sits_after_a_load_into_a_new_scene():
	var save = null
	for visit in 2:
		await _begin_on_ground()
		var driver = _figure()
		var story = _story(Vector2(5, 0))
		if save:
			GRS.load_state(save)
		else:
			driver.performer.set_goal("nap")
			await _await_step(driver, "wait")
			story.talk("Ann")
		await frames(600)
		same([_height(driver), driver.performer.gaze_reason], [SITTING, "talk"])
		save = through_json(GRS.save_state())
		story.end_talk()
		await frames(90)
		same(_height(driver), STANDING)


func test_speakers_in_a_conversation_face_each_other():
	await _begin_on_ground()
	var pair = [_figure("Ann", Vector2(0, 4)), _figure("Bo", Vector2(2, 4))]
	check(pair[0].performer.actor.dispatch("banter"))
	await frames(120)
	_near(_bones(pair[0]).get_meta("look"), Vector3.RIGHT, 0.05)
	_near(_bones(pair[1]).get_meta("look"), Vector3.LEFT, 0.05)


func test_two_shake_hands_face_to_face_and_both_take_their_exits_if_one_is_stopped():
	await _begin_on_ground()
	var pair = [_figure("Ann"), _figure("Bo", Vector2(4, 0))]
	pair[0].performer.set_goal("meet", pair[1].get_parent())
	await _await_step(pair[0], "anim")
	await frames(30)
	same(pair.map(_arm), [1.5, 1.5])
	_near(_front(pair[0].get_parent()), -_front(pair[1].get_parent()), 0.05)
	pair[1].performer.stop()
	await frames(10)
	same(pair.map(_arm), [1.0, 1.0])
	await frames(40)
	same(pair.map(func(it): return it.performer.goal), ["", ""])
