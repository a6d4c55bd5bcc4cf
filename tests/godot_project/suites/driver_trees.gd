extends "../skinned_case.gd"
## GrsDriver with an AnimationTree.

const BODY = ["idle", "walk", "sit_down", "seated", "get_up"]


func _leaf(title):
	var node = AnimationNodeAnimation.new()
	node.animation = title
	return node


func _link(machine, from, to, is_auto = false):
	var transition = AnimationNodeStateMachineTransition.new()
	transition.xfade_time = 0.1
	if is_auto:
		transition.advance_mode = transition.ADVANCE_MODE_AUTO
		transition.switch_mode = transition.SWITCH_MODE_AT_END if from != "Start" else 0
	machine.add_transition(from, to, transition)


## The states are named as a designer would, and not as their animations are.
func _machine(titles = BODY):
	var machine = AnimationNodeStateMachine.new()
	for title in titles:
		machine.add_node(title.to_pascal_case(), _leaf(title))
	for link in [
		["Start", "Idle", true],
		["Idle", "Walk"],
		["Walk", "Idle"],
		["Idle", "SitDown"],
		["SitDown", "Seated", true],
		["Seated", "GetUp"],
		["GetUp", "Idle", true],
		["Idle", "Wave"],
		["Wave", "Idle"]
	]:
		if machine.has_node(link[0]) and machine.has_node(link[1]):
			_link(machine, link[0], link[1], link.size() > 2)
	return machine


## A state machine under two one-shots that move only the arm.
func _graph():
	var graph = AnimationNodeBlendTree.new()
	var below = "Body"
	graph.add_node(below, _machine())
	for title in ["wave", "nod"]:
		var shot = AnimationNodeOneShot.new()
		shot.filter_enabled = true
		shot.set_filter_path("Skeleton:Arm", true)
		graph.add_node(title + "_shot", shot)
		graph.add_node(title + "_clip", _leaf(title))
		graph.connect_node(title + "_shot", 0, below)
		graph.connect_node(title + "_shot", 1, title + "_clip")
		below = title + "_shot"
	graph.connect_node("output", 0, below)
	return graph


func _nested(type):
	var inner = _machine(["sit_down", "seated", "get_up"])
	inner.state_machine_type = type
	_link(inner, "Start", "SitDown", true)
	_link(inner, "GetUp", "End", type == inner.STATE_MACHINE_TYPE_GROUPED)
	var outer = _machine(["idle", "walk"])
	outer.add_node("Chair", inner)
	_link(outer, "Idle", "Chair")
	_link(outer, "Chair", "Idle")
	return outer


func test_a_state_machine_walks_sits_and_gets_up():
	var roots = [_machine(), _graph()]
	roots.append(_nested(AnimationNodeStateMachine.STATE_MACHINE_TYPE_NESTED))
	roots.append(_nested(AnimationNodeStateMachine.STATE_MACHINE_TYPE_GROUPED))
	for root in roots:
		await _begin_on_ground()
		var driver = _figure("Ann", Vector2.ZERO, root)
		driver.performer.autonomous = false
		driver.performer.set_goal("sit", _chair(Vector2(4, 0)))
		await frames(60)
		var heights = [_height(driver)]
		await _await_step(driver, "anim")
		var start = GRS.get_time()
		await _await_step(driver, "hold")
		var took = GRS.get_time() - start
		check(took > 0.9 and took < 1.3, "%d took %f" % [roots.find(root), took])
		await frames(30)
		heights.append(_height(driver))
		driver.performer.stop()
		await driver.performer.behaviour_ended
		await frames(30)
		heights.append(_height(driver))
		same([roots.find(root), heights], [roots.find(root), [0.98, SITTING, STANDING]])
		check(driver.animation_tree.active and not driver.animation_player.is_playing())


func test_a_walk_travels_to_a_blend_space_and_leaves_its_position_to_the_game():
	for state in ["walk", "Moving"]:
		await _begin_on_ground()
		var space = AnimationNodeBlendSpace1D.new()
		space.add_blend_point(_leaf("walk"), 0.0)
		space.add_blend_point(_leaf("seated"), 1.0)
		var root = _machine(["idle"])
		root.add_node(state, space)
		_link(root, "Idle", state)
		_link(root, state, "Idle")
		var driver = _figure("Ann", Vector2.ZERO, root)
		driver.animation_tree.set("parameters/%s/blend_position" % state, 0.5)
		driver.performer.set_goal("go", _point(Vector2(4, 0)))
		await frames(30)
		var walking = _height(driver)
		var outcome = (await driver.performer.behaviour_ended)[1]
		await frames(30)
		same([state, walking, outcome, _height(driver)], [state, 0.74, "done", STANDING])


func test_a_step_plays_as_a_state_or_a_one_shot_each_time_that_it_comes():
	for root in [_machine(BODY + ["wave"]), _graph()]:
		await _begin_on_ground()
		var driver = _figure("Ann", Vector2.ZERO, root)
		await frames(5)
		driver.performer.set_goal("greet")
		var angles = []
		for pause in [30, 66, 60]:
			await frames(pause)
			angles.append(_arm(driver))
		same([angles, driver.performer.step.type], [[1.5, 1.5, 0.0], "wait"])


func test_a_filtered_one_shot_plays_over_a_walk_and_a_looping_one_ends():
	await _begin_on_ground()
	var driver = _figure("Ann", Vector2.ZERO, _graph())
	driver.performer.set_goal("go", _point(Vector2(4, 0)))
	await frames(20)
	driver.performer.actor.dispatch("agree")
	await frames(15)
	same([_height(driver), _arm(driver)], [0.98, 1.0])
	await frames(45)
	same([_height(driver), _arm(driver)], [0.98, 0.0])
	driver.performer.set_goal("dance")
	await frames(120)
	same([_height(driver), _arm(driver)], [STANDING, 1.0])
	driver.performer.stop()
	await frames(15)
	same(_arm(driver), 0.0)


func test_a_tree_gets_its_pose_back_after_a_gesture_and_a_load():
	await _begin_on_ground()
	var root = _machine(BODY + ["wave"])
	var driver = _figure("Ann", Vector2.ZERO, root)
	driver.performer.set_goal("nap")
	await _await_step(driver, "wait")
	var save = through_json(GRS.save_state())
	driver.performer.actor.dispatch("hail")
	var highest = 0.0
	for frame in 200:
		await frames(1)
		highest = maxf(highest, _arm(driver))
	same([highest, _height(driver)], [1.5, SITTING])
	driver.get_parent().free()
	driver = _figure("Ann", Vector2.ZERO, root)
	GRS.load_state(save)
	await frames(4)
	same([driver.performer.step.type, _height(driver)], ["wait", SITTING])


func test_an_animation_that_the_tree_lacks_is_played_by_its_player():
	await _begin_on_ground()
	var driver = _figure("Ann", Vector2.ZERO, _leaf("idle"))
	driver.performer.set_goal("nap")
	await frames(120)
	same([_height(driver), driver.animation_tree.active], [SITTING, false])
	await driver.performer.behaviour_ended
	await frames(5)
	same([_height(driver), driver.animation_tree.active], [STANDING, true])


func test_an_animation_that_only_the_game_can_reach_in_the_tree_is_named():
	await _begin_on_ground()
	var driver = _figure("Ann", Vector2.ZERO, _leaf("get_up"))
	expect("the AnimationTree has no state and no one-shot for the animation `get_up`")
	same((await _act(driver, "get_up"))[0], "done")


func test_a_step_ends_if_its_tree_is_switched_off_or_freed():
	for root in [_machine(BODY + ["wave"]), _graph()]:
		for frees in [false, true]:
			await _begin_on_ground()
			var driver = _figure("Ann", Vector2.ZERO, root)
			driver.performer.set_goal("shake")
			await frames(10)
			driver.animation_tree.active = false
			if frees:
				driver.animation_tree.free()
			await frames(10)
			same(driver.performer.goal, "")


func test_a_load_or_a_death_does_not_play_the_trees_transitions():
	await _begin_on_ground()
	var root = _machine()
	var driver = _figure("Ann", Vector2.ZERO, root)
	_chair(Vector2.ZERO).get_child(-1).save_id = "chair"
	await _await_step(driver, "hold")
	await frames(30)
	var save = through_json(GRS.save_state())
	for is_new_scene in [false, true]:
		if is_new_scene:
			driver.get_parent().free()
			driver = _figure("Ann", Vector2.ZERO, root)
		GRS.load_state(save)
		for pause in [3, 30, 60]:
			await frames(pause)
			same([is_new_scene, _height(driver)], [is_new_scene, SITTING])
	driver.performer.actor.disabled = true
	await frames(3)
	same(_height(driver), STANDING)
