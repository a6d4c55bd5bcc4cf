extends "res://box_case.gd"
## Drives GrsDialogueBox by mouse, touch, keyboard and gamepad.


func test_the_mouse_and_a_finger_choose_and_go_on():
	await _open()
	for press in [_click, _tap]:
		GRS.facts.erase_fact("bought")
		await press.call(_spot_of(_button("Crown")))
		same(_shown(), ["Sword", "Crown\nToo dear.", "Tale", "Bye", "Need something?"])
		await press.call(_spot_of(_button("Sword")))
		await frames(40)
		await press.call(_spot_of(_button("Buy")))
		same([_shown(), GRS.facts.get_fact("bought")], [["Done."], true])
		await press.call(_spot_of(_line()) if press == _click else Vector2(20, 20))
		same([box.is_open(), _shown()], [false, []])
		story.talk("Em")
		await frames(40)


func test_the_keyboard_moves_among_the_options_and_a_locked_one_cannot_be_taken():
	await _open()
	same(_focused(), "Sword")
	await _key(KEY_DOWN)
	await _key(KEY_ENTER)
	same([_focused(), _shown()[-1]], ["Crown", "Need something?"])
	for key in [KEY_TAB, KEY_LEFT, KEY_ESCAPE, KEY_UP, KEY_UP]:
		await _key(key)
	same(_focused(), "Bye")
	await _key(KEY_SPACE)
	check(not box.is_open())


func test_a_gamepad_works_by_its_buttons_and_its_stick():
	await _open()
	await _pad(JOY_BUTTON_DPAD_DOWN)
	for tilt in [0.7, 0.9, 1.0, 0.0]:
		var motion = InputEventJoypadMotion.new()
		motion.axis = JOY_AXIS_LEFT_Y
		motion.axis_value = tilt
		_send(motion)
		await frames(2)
	same(_focused(), "Tale")
	box.gamepad = 1
	await _pad(JOY_BUTTON_A, 0)
	same(_shown().size(), 5)
	await _pad(JOY_BUTTON_A, 1)
	await _pad(JOY_BUTTON_A, 1)
	same(_shown(), ["Oh."])
	box.can_leave = true
	await _pad(JOY_BUTTON_B, 1)
	check(not box.is_open())


func test_a_double_click_does_not_buy_from_the_next_menu():
	await _open()
	var spot = _spot_of(_button("Sword"))
	await _click(spot)
	check(_button("Buy").get_global_rect().has_point(spot))
	await _click(spot)
	await frames(60)
	await _click(spot, true)
	same(_shown()[-1], "All you have.")
	await _click(spot)
	same(_shown(), ["Done."])


func test_a_key_that_is_hammered_or_held_answers_one_menu():
	await _open()
	await _key(KEY_ENTER)
	await _key(KEY_ENTER)
	await frames(60)
	await _key(KEY_ENTER, true)
	same([_shown()[-1], GRS.facts.get_fact("bought")], ["All you have.", null])
	await _key(KEY_ENTER)
	same(_shown(), ["Done."])


func test_the_first_press_shows_the_line_and_the_second_goes_on():
	await _shop()
	story.talk("Em", "tale")
	await frames(3)
	check(box.is_revealing() and _line().visible_characters < 4)
	await _key(KEY_ENTER)
	same(
		[box.is_revealing(), _line().visible_characters, _shown()], [false, -1, ["One two three."]]
	)
	await _key(KEY_ENTER)
	same(_shown(), ["Oh."])


func test_the_press_that_starts_a_talk_does_not_answer_it():
	box.characters_per_second = 0.0
	await _shop()
	var opener = Button.new()
	opener.action_mode = BaseButton.ACTION_MODE_BUTTON_PRESS
	opener.pressed.connect(story.talk.bind("Em"))
	add_child(opener)
	opener.grab_focus()
	await _key(KEY_ENTER)
	await _key(KEY_ENTER)
	same(_shown()[-1], "Need something?")
	story.end_talk()
	await frames(2)
	check(opener.has_focus(), "the focus goes back")


func test_a_menu_of_the_games_takes_the_keys_and_the_games_own_actions_count():
	await _open()
	var menu = Button.new()
	add_child(menu)
	menu.grab_focus()
	await frames(40)
	await _key(KEY_ENTER)
	same(_shown()[-1], "Need something?")
	menu.free()
	InputMap.add_action("grs_accept")
	var event = InputEventKey.new()
	event.keycode = KEY_E
	InputMap.action_add_event("grs_accept", event)
	await frames(2)
	await _key(KEY_E)
	InputMap.erase_action("grs_accept")
	same(_shown()[-1], "All you have.")


func test_a_long_list_scrolls_and_stays_on_the_screen():
	var rows = range(30).map(func(it): return ",,,Option %d,yes" % it)
	await _open(
		"",
		(
			"name,concept\nA,a\n== dialog\nnpc,node,say,option,ends\nEm,start,Pick.,,\n"
			+ "\n".join(rows)
		)
	)
	var list = _button("Option 0").get_parent().get_parent()
	check(get_viewport().get_visible_rect().encloses(list.get_global_rect()))
	check(not list.get_global_rect().intersects(_button("Option 29").get_global_rect()))
	await _key(KEY_UP)
	check(list.get_global_rect().grow(1.0).encloses(_button("Option 29").get_global_rect()))


func test_a_long_line_is_paged_to_its_end_before_its_options_come():
	var long = "Words and more words. ".repeat(80)
	var sheet = "npc,node,say,option,ends\nEm,start,%s,Bye,yes" % long
	await _open("", "name,concept\nA,a\n== dialog\n" + sheet)
	for page in 2:
		same(_shown().size(), 1)
		await _key(KEY_ENTER)
	await frames(5)
	same(_shown()[0], "Bye")
	var bottoms = [_line(), _line().get_parent()].map(func(it): return it.get_global_rect().end.y)
	check(absf(bottoms[0] - bottoms[1]) < 4.0, "the end is still in view: %s" % [bottoms])
	story.end_talk()
	story.talk("Em")
	box.auto_advance = true
	await frames(int(story.current_line().duration * 60.0))
	same(_shown()[0], "Bye")


func test_the_history_lists_lines_and_choices():
	await _open()
	await _click(_spot_of(_button("Tale")))
	await _key(KEY_ENTER)
	await _key(KEY_H)
	same(_shown(), ["Em\nNeed something?", "› Tale", "Em\nOne two three.", "Bo\nOh.", "Oh."])
	await _key(KEY_ESCAPE)
	same([_shown(), box.history().size()], [["Oh."], 4])


func test_an_option_that_the_party_cannot_pay_for_flashes_and_stays():
	await _open("", SHEETS.replace("Too dear.", ""))
	expect("choose() was refused")
	await _click(_spot_of(_button("Crown")))
	check(_button("Crown").modulate.g < 0.6)
	await frames(40)
	same(_button("Crown").modulate, Color.WHITE)


func test_input_that_is_not_the_boxs_does_not_reach_its_buttons():
	box.gamepad = 0
	await _open()
	await _pad(JOY_BUTTON_DPAD_DOWN, 1)
	InputMap.add_action("grs_accept")
	await _key(KEY_SPACE)
	InputMap.erase_action("grs_accept")
	same([_focused(), _shown()[-1]], ["Sword", "Need something?"])


func test_the_press_that_ends_a_talk_does_not_look_like_one_that_starts_another():
	await _open("voiced")
	var seen = []
	var poll = func():
		if Input.is_action_just_pressed("ui_accept"):
			seen.append(box.is_open())
	get_tree().physics_frame.connect(poll)
	get_tree().process_frame.connect(poll)
	await _key(KEY_ENTER)
	get_tree().physics_frame.disconnect(poll)
	get_tree().process_frame.disconnect(poll)
	same([true in seen, false in seen, box.is_open()], [true, false, false])
