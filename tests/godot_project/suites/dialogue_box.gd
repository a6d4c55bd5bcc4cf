extends "res://box_case.gd"
## What GrsDialogueBox shows, and when.


func _speaker():
	return box.find_children("*", "Label", true, false)[0].text


func _picture():
	var pictures = box.find_children("*", "TextureRect", true, false)
	return pictures.filter(func(it): return it.is_visible_in_tree()).pop_front()


func _portrait():
	return _picture().texture.resource_path.get_file() if _picture() else ""


func _frames_until(is_over):
	var count = 0
	while not is_over.call() and count < 2000:
		count += 1
		await frames(1)
	return count


func test_each_line_has_its_speakers_name_and_portrait():
	await _open()
	same([_speaker(), _portrait()], ["Em", "em_neutral.svg"])
	story.choose(2)
	same([_speaker(), _portrait()], ["Em", "em_glad.svg"])
	story.next_line()
	same([_speaker(), _portrait()], ["Bo", ""])


func test_a_portrait_takes_the_minds_face_if_its_line_has_none():
	await _shop(SHEETS.replace("name,portrait\n\tEm,", "name,faces,portrait\n\tEm,glad,"))
	GRS.get_actor("Em").add_child(GrsMind.new())
	story.talk("Em")
	same(_portrait(), "em_glad.svg")


func test_a_wait_holds_the_letters_and_a_mark_is_emitted_once_even_if_it_is_skipped():
	await _shop()
	var marks = []
	box.mark_reached.connect(func(it): marks.append([it, _line().visible_characters]))
	story.talk("Em", "tale")
	same(story.current_line().text, "One two three.")
	await frames(50)
	same([_line().visible_characters, marks], [3, []])
	await frames(50)
	same(marks, [["boom", 7]])
	story.end_talk()
	story.talk("Em", "tale")
	box.advance()
	await frames(100)
	same(marks.size(), 2)


func test_the_text_keeps_pace_with_a_recording():
	await _shop()
	box.characters_per_second = 5.0
	story.talk("Em", "voiced")
	var count = await _frames_until(func(): return not box.is_revealing())
	check(count > 24 and count <= 31, "half a second is 30 frames, and it took %d" % count)


func test_automatic_advance_goes_through_lines_and_stops_at_a_choice():
	await _open("tale")
	await frames(400)
	same(_shown(), ["One two three."])
	await _key(KEY_F)
	await _frames_until(func(): return not box.is_open())
	same([box.auto_advance, box.history().size()], [true, 2])
	story.talk("Em")
	await frames(400)
	same(_shown().size(), 5)


func test_a_timeout_starts_once_its_line_shows_and_its_bar_runs_down():
	await _shop()
	story.talk("Em", "bomb")
	await _frames_until(func(): return not box.is_revealing())
	await frames(60)
	var bar = _button("Freeze").find_children("*", "ProgressBar", true, false)[0]
	check(bar.is_visible_in_tree() and absf(bar.ratio - 0.5) < 0.05, str(bar.ratio))
	await frames(65)
	same(_shown(), ["Boom."])


func test_the_box_works_in_a_game_that_it_or_the_game_has_paused():
	await _shop()
	for is_own in [true, false]:
		box.pauses_game = is_own
		get_tree().paused = not is_own
		story.talk("Em", "bomb")
		await _frames_until(func(): return _shown() == ["Boom."])
		same([_shown(), get_tree().paused], [["Boom."], true])
		await frames(30)
		await _key(KEY_ENTER)
		same([box.is_open(), get_tree().paused], [false, not is_own])
		same(story.process_mode, Node.PROCESS_MODE_INHERIT)


func test_the_box_steps_aside_while_a_verb_runs():
	GRS.register_effect("open_gate", func(_speaker): await frames(90))
	await _open("gate")
	await _key(KEY_ENTER)
	same([box.is_open(), _shown()], [true, []])
	await frames(60)
	same(_shown()[-1], "All you have.")
	GRS.register_effect("open_gate", Callable())


func test_a_load_shows_the_saved_talk_and_a_freed_story_closes_the_box():
	await _open("sword")
	var save = GRS.save_state()
	story.choose(1)
	check(not box.is_open())
	GRS.load_state(save)
	await frames(5)
	same(_shown(), ["Buy", "Not now", "Haggle\nNo coin.", "Go", "All you have."])
	story.free()
	await frames(3)
	check(not box.is_open() and not box.visible)
	story = GrsStory.new()
	story.party = [sam]
	add_child(story)
	await frames(5)
	same(_shown()[-1], "All you have.")


func test_a_box_that_comes_late_catches_up_and_one_that_leaves_unpauses():
	await _open()
	remove_child(box)
	box.pauses_game = true
	add_child(box)
	await frames(5)
	same([_shown().size(), get_tree().paused], [5, true])
	box.free()
	same([get_tree().paused, story.options().size()], [false, 4])


func test_each_box_of_a_split_screen_shows_its_own_listeners_talk():
	await _shop()
	var other = GrsDialogueBox.new()
	box.listener = sam
	other.listener = spawn("Kim")
	add_child(other)
	story.party = [sam, other.listener]
	story.talk("Em", "sword", other.listener)
	story.talk("Em", "tale", sam)
	await frames(60)
	same([_shown(), texts_in(other)[-1]], [["One two three."], "All you have."])


func test_subtitles_leave_a_talks_lines_to_the_box():
	var subtitles = GrsSubtitles.new()
	add_child(subtitles)
	await _open()
	GRS.get_actor("Bo").dispatch("bark")
	same(texts_in(subtitles), ["Bo: Psst."])


func test_the_box_fits_any_window_and_is_mirrored_right_to_left():
	await _open()
	for size in [Vector2i(320, 180), Vector2i(360, 780), Vector2i(3840, 2160)]:
		get_window().size = size
		await frames(6)
		var panel = _line().get_parent().get_parent().get_parent().get_parent()
		var list = _button("Bye").get_parent().get_parent()
		for part in [panel, list]:
			check(Rect2(Vector2.ZERO, size).encloses(part.get_global_rect()), "%s" % size)
	check(_spot_of(_picture()).x < _spot_of(_line()).x)
	box.layout_direction = Control.LAYOUT_DIRECTION_RTL
	await frames(6)
	check(_spot_of(_picture()).x > _spot_of(_line()).x)


func test_a_theme_styles_the_box():
	box.theme = Theme.new()
	box.theme.set_color("font_color", "GrsDialogueBox", Color.RED)
	box.theme.set_font_size("font_size", "GrsDialogueBox", 30)
	await _open()
	same(_line().get_theme_color("default_color"), Color.RED)
	same(_line().get_theme_font_size("normal_font_size"), 30)


func test_a_screen_reader_gets_the_whole_line_and_can_press_an_option():
	await _shop()
	story.talk("Em")
	await frames(2)
	same(get_viewport().gui_get_focus_owner().accessibility_name, "Em: Need something?")
	await frames(60)
	same(
		[_button("Crown").disabled, _button("Crown").accessibility_description], [true, "Too dear."]
	)
	_button("Bye").pressed.emit()
	await frames(2)
	check(not box.is_open())


func test_the_box_is_on_the_screen_under_any_parent():
	await _open()
	var camera = Camera2D.new()
	camera.position = Vector2(3000, 3000)
	add_child(camera)
	for parent in [Node2D.new(), Control.new(), CenterContainer.new(), VBoxContainer.new()]:
		add_child(parent)
		box.reparent(parent, false)
		await frames(8)
		var spot = _spot_of(_line())
		check(_line().size.x > 600 and Rect2(0, 400, 1152, 248).has_point(spot), parent.get_class())


func test_a_handler_may_take_the_box_out_of_the_tree():
	await _shop()
	for signal_name in ["listener_entered", "line_started", "options_offered"]:
		remove_child(box)
		story.connect(signal_name, func(_it): remove_child(box), CONNECT_ONE_SHOT)
		add_child(box)
		await frames(2)
		story.talk("Em")
		await frames(2)
		check(not box.is_open())
		story.end_talk()
		add_child(box)


func test_with_a_coop_node_local_talks_show_in_every_level():
	var coop = GrsCoop.new()
	add_child(coop)
	await _open()
	story.end_talk()
	story.free()
	story = GrsStory.new()
	add_child(story)
	story.talk("Em", "sword")
	await frames(5)
	same(_shown()[-1], "All you have.")
	story.end_talk()
	story.party = [sam]
	coop.talk("Em")
	await frames(5)
	same([_shown()[-1], box.history().size()], ["Need something?", 1])
