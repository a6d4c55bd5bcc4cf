extends TestCase
## The ready-made subtitles and speech bubbles.

const SHEETS = """
	name,concept,responsetype,response,delay
	Hi,hi,,"Hi, [b]{name}[/b].",2
	Bye,bye,,Goodbye.,1
	Long,long,,{name} {name} {name} {name} {name} {name},1
	Wave,wave,anim,wave,1
	== concepts
	name,priority
	bye,5
"""


func _panel(display):
	return labels_in(display)[0].get_parent()


func _subtitles():
	use(SHEETS)
	var area = Control.new()
	area.size = Vector2(1000, 600)
	add_child(area)
	area.add_child(GrsSubtitles.new())
	return area.get_child(0)


func _speaker_with(bubble, body):
	use(SHEETS)
	body.add_child(bubble)
	return spawn("Em", {}, body)


func test_subtitles_show_speech_for_as_long_as_it_lasts():
	var subtitles = _subtitles()
	var em = spawn("Em")
	em.dispatch("hi", {"name": "[i]x"})
	spawn("[b]Bo", {"actor_name": "[b]Bo"}).dispatch("bye")
	spawn("Al").dispatch("wave")
	same(texts_in(subtitles), ["Em: Hi, [i]x.", "[b]Bo: Goodbye."])
	GRS.advance(1.0)
	em.dispatch("bye")
	same(texts_in(subtitles), ["Em: Goodbye."])
	em.get_parent().free()
	same(texts_in(subtitles), [])


func test_subtitles_translate_the_speaker_and_keep_the_newest_lines():
	var subtitles = _subtitles()
	subtitles.max_lines = 1
	speak_in("de")
	spawn("Bo").dispatch("bye")
	spawn("Em").dispatch("bye")
	same(texts_in(subtitles), ["Emma: Tschüss."])
	subtitles.show_speaker = false
	spawn("Al").dispatch("bye")
	same(texts_in(subtitles), ["Tschüss."])


func test_subtitles_stand_at_the_bottom_and_wrap():
	var subtitles = _subtitles()
	spawn("Em").dispatch("long", {"name": "a rather long stretch of words"})
	await frames(3)
	var rect = _panel(subtitles).get_global_rect()
	same([rect.get_center().x, rect.end.y], [500.0, 568.0])
	check(rect.size.x < 850 and labels_in(subtitles)[0].get_line_count() == 2)


func test_a_2d_bubble_follows_its_character_and_stays_upright():
	var bubble = GrsSpeechBubble2D.new()
	bubble.position.y = -50
	var em = _speaker_with(bubble, Node2D.new())
	spawn("Bo").dispatch("bye")
	em.dispatch("hi", {"name": "Sam"})
	em.get_parent().position = Vector2(300, 200)
	em.get_parent().scale.x = -1
	await frames(3)
	same(texts_in(bubble), ["Hi, Sam."])
	var rect = _panel(bubble).get_global_rect()
	check(absf(rect.get_center().x - 300) <= 1 and rect.end.y == 138 and rect.size.x > 0, str(rect))
	em.get_parent().hide()
	same(texts_in(bubble), [])
	em.get_parent().show()
	bubble.actor = GRS.get_actor("bo")
	same(texts_in(bubble), [])
	bubble.actor.stop()
	bubble.actor.dispatch("bye")
	same(texts_in(bubble), ["Goodbye."])


func test_a_3d_bubble_shows_only_in_front_of_the_camera_and_within_reach():
	var screen = SubViewport.new()
	add_child(screen)
	var camera = Camera3D.new()
	screen.add_child(camera)
	var bubble = GrsSpeechBubble3D.new()
	var em = _speaker_with(bubble, Node3D.new())
	em.get_parent().reparent(screen)
	em.dispatch("hi", {"name": "Sam"})
	for case in [[5.0, []], [-50.0, []], [-5.0, ["Hi, Sam."]]]:
		em.get_parent().position = Vector3(1, 0, case[0])
		await frames(3)
		same(texts_in(bubble), case[1])
	var tip = camera.unproject_position(bubble.global_position)
	check(absf(_panel(bubble).get_global_rect().get_center().x - tip.x) <= 1)
	GRS.advance(2.0)
	same(texts_in(bubble), [])


func test_a_theme_restyles_them_even_in_mid_line():
	var subtitles = _subtitles()
	var bubble = GrsSpeechBubble2D.new()
	_speaker_with(bubble, Node2D.new()).dispatch("bye")
	var theme = Theme.new()
	var style = StyleBoxFlat.new()
	for type in ["GrsSubtitles", "GrsSpeechBubble"]:
		theme.set_stylebox("panel", type, style)
		theme.set_color("font_color", type, Color.RED)
		theme.set_font_size("font_size", type, 40)
	for display in [subtitles, bubble]:
		display.theme = theme
		await frames(3)
		var label = labels_in(display)[0]
		same(_panel(display).get_theme_stylebox("panel"), style)
		same([label.get_theme_color("default_color"), label.size.y > 40], [Color.RED, true])


func test_a_bubble_with_no_actor_says_so():
	expect("has no GrsActor to listen to")
	add_child(GrsSpeechBubble2D.new())
	await frames(2)


func test_a_bubble_finds_an_actor_added_after_it_and_follows_a_move():
	use(SHEETS)
	var em = spawn("Em")
	var body = Node2D.new()
	body.name = "Cy"
	add_child(body)
	var bubble = GrsSpeechBubble2D.new()
	body.add_child(bubble)
	body.add_child(GrsActor.new())
	await frames(2)
	GRS.get_actor("cy").dispatch("hi", {"name": "Cy"})
	em.dispatch("bye")
	same(texts_in(bubble), ["Hi, Cy."])
	em.stop()
	bubble.reparent(em.get_parent())
	em.dispatch("bye")
	same(texts_in(bubble), ["Goodbye."])
