extends TestCase
## Where bubbles go on a crowded screen, and which lines the subtitles show.

const SHEETS = """
	name,concept,response,delay
	Hi,hi,Hello from {who}.,5
	Long,long,This line is long enough to need two rows in a bubble of the usual width.,5
	Call,call,Come in.,5
	== concepts
	name,channel
	call,radio
	== dialog
	npc,node,say,option,ends
	Em,start,Yes?,,
	,,,Bye,yes
"""
const SCREEN = Rect2(0, 0, 800, 600)

var _screen


func _ready():
	_screen = SubViewport.new()
	_screen.size = SCREEN.size
	add_child(_screen)


func _speaker(actor_name, place, bubble = GrsSpeechBubble2D.new()):
	var body = Node2D.new() if place is Vector2 else Node3D.new()
	body.name = actor_name
	body.position = place
	body.add_child(GrsActor.new())
	body.add_child(bubble)
	_screen.add_child(body)
	return body.get_child(0)


func _rect(actor):
	var panel = labels_in(actor.get_parent())[0].get_parent()
	return panel.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, panel.size)


func _check_apart(actors):
	var rects = actors.map(_rect)
	for rect in rects:
		check(SCREEN.encloses(rect), str(rect))
		same(rects.filter(rect.intersects).size(), 1)


func _subtitles():
	use(SHEETS)
	var subtitles = GrsSubtitles.new()
	subtitles.show_speaker = false
	_screen.add_child(subtitles)
	return subtitles


func _talk(player, npc):
	var story = GrsStory.new()
	add_child(story)
	story.talk(npc, "", player)


func test_a_bubble_stays_on_the_screen_while_its_speaker_does():
	use(SHEETS)
	var em = _speaker("Em", Vector2.ZERO)
	em.dispatch("long")
	for place in [Vector2(5, 5), Vector2(795, 5), Vector2(795, 595), Vector2(400, -30)]:
		em.get_parent().position = place
		await frames(3)
		check(SCREEN.encloses(_rect(em)), "%s at %s" % [_rect(em), place])
	em.get_parent().position = Vector2(3000, 300)
	await frames(3)
	check(not SCREEN.intersects(_rect(em)))


func test_a_bubble_stays_on_the_screen_under_a_camera_that_zooms_in_a_paused_game():
	use(SHEETS)
	var camera = Camera2D.new()
	_screen.add_child(camera)
	camera.position = Vector2(1000, 1000)
	var em = _speaker("Em", Vector2(1190, 870))
	em.dispatch("long")
	await frames(3)
	get_tree().paused = true
	camera.zoom = Vector2(2, 2)
	await frames(3)
	check(SCREEN.encloses(_rect(em)), str(_rect(em)))


func test_a_bubble_wraps_to_fit_a_narrow_screen():
	use(SHEETS)
	_screen.size.x = 200
	var em = _speaker("Em", Vector2(100, 500))
	em.dispatch("long")
	await frames(3)
	check(Rect2(0, 0, 200, 600).encloses(_rect(em)), str(_rect(em)))


func test_bubbles_make_way_for_those_that_came_first_and_return_afterwards():
	use(SHEETS)
	for y in [300, 20]:
		var crowd = range(6).map(
			func(i): return _speaker("P%d_%d" % [y, i], Vector2(380 + i * 9, y))
		)
		crowd[0].dispatch("long")
		await frames(3)
		var first = _rect(crowd[0])
		for actor in crowd.slice(1):
			actor.dispatch("hi")
		await frames(3)
		_check_apart(crowd)
		same(_rect(crowd[0]), first)
		for actor in crowd.slice(0, -1):
			actor.stop()
		await frames(3)
		check(absf(_rect(crowd[-1]).get_center().x - 425) <= 1)
		crowd[-1].stop()


func test_the_bubbles_of_neighbours_each_stay_above_their_own_speaker():
	use(SHEETS)
	for apart in [-120, -70, 70, 120]:
		var em = _speaker("Em%d" % apart, Vector2(400, 300))
		var bo = _speaker("Bo%d" % apart, Vector2(400 + apart, 290))
		em.dispatch("long")
		await frames(3)
		bo.dispatch("hi")
		await frames(3)
		_check_apart([em, bo])
		for actor in [em, bo]:
			check(_rect(actor).has_point(actor.get_parent().position - Vector2(0, 20)), str(apart))
		GRS.stop_all()


func test_3d_bubbles_stay_on_the_screen_and_apart():
	use(SHEETS)
	_screen.add_child(Camera3D.new())
	var crowd = []
	for i in 3:
		crowd.append(_speaker("P%d" % i, Vector3(4.9, 3.7 - i * 0.1, -5), GrsSpeechBubble3D.new()))
		crowd[i].dispatch("long")
	await frames(4)
	_check_apart(crowd)


func test_a_bubble_is_above_its_speaker_in_a_right_to_left_language():
	use(SHEETS)
	var em = _speaker("Em", Vector2(250, 300))
	em.dispatch("hi")
	await frames(3)
	var before = _rect(em)
	var hebrew = Translation.new()
	hebrew.locale = "he"
	hebrew.add_message("Come in.", "עבור.")
	TranslationServer.add_translation(hebrew)
	TranslationServer.set_locale("he")
	await frames(3)
	same(_rect(em), before)
	em.stop()
	em.channels = ["radio"]
	em.dispatch("call")
	await frames(3)
	same(texts_in(em.get_parent()), ["עבור."])
	check(absf(_rect(em).get_center().x - 250) <= 1 and _rect(em).end.y == before.end.y)


func test_subtitles_show_only_what_the_listener_could_hear():
	var subtitles = _subtitles()
	var sam = _speaker("Sam", Vector2.ZERO)
	var crowd = [sam, _speaker("Near", Vector2(90, 0)), _speaker("Far", Vector2(2000, 0))]
	subtitles.listener = sam
	subtitles.max_lines = 5
	for case in [[-1.0, 2], [50.0, 1], [3000.0, 3], [0.0, 3]]:
		subtitles.max_distance = case[0]
		for actor in crowd:
			actor.dispatch("hi")
		same(texts_in(subtitles).size(), case[1])
		GRS.stop_all()


func test_subtitles_show_the_listeners_channels_from_any_distance():
	var subtitles = _subtitles()
	var base = _speaker("Base", Vector2(2000, 0))
	base.channels = ["radio"]
	subtitles.listener = _speaker("Sam", Vector2.ZERO)
	base.dispatch("call")
	same(texts_in(subtitles), [])
	base.stop()
	subtitles.listener.channels = ["radio"]
	base.dispatch("call")
	same(texts_in(subtitles), ["Come in."])


func test_barks_never_push_a_talks_line_off_the_subtitles():
	var subtitles = _subtitles()
	_talk(_speaker("Sam", Vector2.ZERO), _speaker("Em", Vector2.ZERO))
	for actor_name in ["A", "B", "C"]:
		_speaker(actor_name, Vector2.ZERO).dispatch("hi")
	same(texts_in(subtitles), ["Yes?", "Hello from B.", "Hello from C."])


func test_talks_can_be_left_to_the_dialogue_box():
	var subtitles = _subtitles()
	var bubble = GrsSpeechBubble2D.new()
	var bubble_3d = GrsSpeechBubble3D.new()
	var em = _speaker("Em", Vector2.ZERO, bubble)
	em.get_parent().add_child(bubble_3d)
	for display in [subtitles, bubble, bubble_3d]:
		display.show_talks = false
	_talk(_speaker("Sam", Vector2.ZERO), em)
	same([heard(), _screen.find_children("*", "RichTextLabel", true, false)], [["Yes?"], []])
	_speaker("A", Vector2.ZERO).dispatch("hi")
	same(texts_in(subtitles), ["Hello from A."])


func test_a_bubble_shows_a_later_line_as_a_new_bubble_would():
	use(SHEETS)
	var em = _speaker("Em", Vector2(400, 300))
	var rects = []
	for concept in ["hi", "long", "hi", "long"]:
		em.dispatch(concept)
		await frames(3)
		rects.append([_rect(em), labels_in(em.get_parent())[0].get_global_rect()])
		same(texts_in(em.get_parent()), heard())
		em.stop()
	same(rects.slice(2), rects.slice(0, 2))
	check(rects[0][0].size.y < rects[1][0].size.y and rects[1][0].encloses(rects[1][1]))


func test_a_silent_bubble_does_no_work_and_catches_up_with_its_next_line():
	use(SHEETS)
	var bubble = GrsSpeechBubble2D.new()
	var em = _speaker("Em", Vector2(100, 100), bubble)
	em.dispatch("hi")
	await frames(3)
	em.stop()
	check(not bubble.is_transform_notification_enabled())
	check(not bubble.get_child(0, true).is_processing_internal())
	em.get_parent().position = Vector2(400, 300)
	var theme = Theme.new()
	theme.set_font_size("font_size", "GrsSpeechBubble", 40)
	bubble.theme = theme
	await frames(3)
	em.dispatch("hi")
	check(absf(_rect(em).get_center().x - 400) <= 1 and _rect(em).size.y > 60, str(_rect(em)))


func test_bubbles_at_rest_make_way_for_one_that_is_shown_or_moved_in():
	use(SHEETS)
	var crowd = ["Em", "Bo", "Al"].map(func(it): return _speaker(it, Vector2(400, 300)))
	crowd[0].get_parent().hide()
	crowd[1].get_parent().reparent(self)
	for actor in crowd:
		actor.dispatch("hi")
	await frames(5)
	crowd[0].get_parent().show()
	await frames(5)
	_check_apart([crowd[0], crowd[2]])
	crowd[1].get_parent().reparent(_screen)
	await frames(5)
	_check_apart(crowd)
	check(_rect(crowd[0]).has_point(Vector2(400, 280)), "the oldest line keeps its place")


func test_only_so_many_silent_bubbles_keep_their_box_and_all_can_speak_again():
	use(SHEETS)
	var crowd = range(20).map(func(i): return _speaker("P%d" % i, Vector2(400, 300)))
	for actor in crowd:
		actor.dispatch("hi")
		actor.stop()
	# The first one's box is about to be freed.
	crowd[0].dispatch("hi")
	await frames(3)
	same(_screen.find_children("*", "RichTextLabel", true, false).size(), 16 + 1)
	crowd[1].dispatch("hi")
	crowd[-1].dispatch("hi")
	same(texts_in(_screen), ["Hello from P0.", "Hello from P1.", "Hello from P19."])
