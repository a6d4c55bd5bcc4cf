extends "res://box_case.gd"
## GrsDialogueBox while the game is paused or slowed, and under a menu of the game's.


func _menu():
	var menu = Button.new()
	menu.process_mode = Node.PROCESS_MODE_ALWAYS
	add_child(menu)
	menu.grab_focus()
	return menu


func clean_up():
	GRS.register_effect("open_gate", Callable())
	super()
	stop_players()


func test_the_boxs_pause_lifts_while_a_verb_runs():
	box.pauses_game = true
	var open = func(_speaker): return create_tween().tween_interval(1.0).finished
	GRS.register_effect("open_gate", open)
	await _open("gate")
	same([story.is_waiting(), get_tree().paused], [true, false])
	await frames(40)
	same([story.is_waiting(), get_tree().paused], [false, true])


func test_a_recording_plays_in_the_boxs_pause():
	box.pauses_game = true
	await _shop()
	var player = AudioStreamPlayer.new()
	add_child(player)
	GRS.get_actor("Em").voice_player = player
	story.talk("Em", "voiced")
	await frames(3)
	same([player.playing, player.stream_paused], [true, false])
	story.end_talk()
	same(player.process_mode, Node.PROCESS_MODE_INHERIT)


func test_a_timeout_waits_behind_a_menu_and_behind_the_history():
	box.pauses_game = true
	await _open("bomb")
	var menu = _menu()
	await frames(200)
	menu.free()
	get_tree().paused = false
	box.show_history(true)
	await frames(200)
	same([story.options().size(), get_tree().paused], [2, true])
	box.show_history(false)
	await frames(120)
	same(_shown(), ["Boom."])


func test_a_load_from_a_pause_menu_leaves_the_menu_in_charge():
	await _open("bomb")
	var save = GRS.save_state()
	get_tree().paused = true
	var menu = _menu()
	GRS.load_state(save)
	await frames(200)
	same([menu.has_focus(), story.options().size()], [true, 2])


func test_two_boxes_share_one_pause():
	var other = GrsDialogueBox.new()
	await _shop()
	box.listener = sam
	other.listener = GRS.get_actor("Bo")
	add_child(other)
	for each in [box, other]:
		each.pauses_game = true
		story.talk("Em", "bomb", each.listener)
	await frames(5)
	story.end_talk(sam)
	await frames(250)
	same([get_tree().paused, texts_in(other)], [true, ["Boom."]])
	story.end_talk()
	same([get_tree().paused, story.process_mode], [false, Node.PROCESS_MODE_INHERIT])


func test_slow_motion_neither_skips_nor_slows_the_text():
	await _shop()
	story.talk("Em", "bomb")
	await frames(10)
	Engine.time_scale = 0.01
	await frames(10)
	check(absi(_line().visible_characters - 15) <= 2, str(_line().visible_characters))
