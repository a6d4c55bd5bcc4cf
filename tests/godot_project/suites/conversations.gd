extends TestCase
## Conversations, other actors' facts and channels, on real nodes.

const SHEETS = """
	name,concept,criteria,response,delay,then
	Hit,hit,,Ow!,1,
	Mock,hit,attacker.health<30,{attacker} has {attacker.health}.,1,{attacker} sorry 0 victim:{who}
	Sorry,sorry,,"Sorry, {victim}.",1,
	Far,spot,attacker.distance>40,Far.,1,
	Look,look,,Look.,1,
	Call,call,,Come in.,1,any copy
	Copy,copy,,Copy.,1,
	== concepts
	name,priority,channel,applyactor
	banter,1,,
	look,1,,
	hit,10,,hits:++1
	call,1,radio,
	copy,1,radio,
	== facts
	name,type
	attacker,actor
	== conversations
	conversation,concept,speaker,say,id,delay,resume,applyworld
	Soup,banter,Rook,Soup?,,1,Anyway.,
	,,Vega,Not me.,,1,,denials:++1
	,,Rook,Hm.,,1,,
	Parting,,self,"Hello, {name}.",hello_01,1,,
	,,any,Goodbye.,,1,,
	== dialog
	npc,node,say,option,ends
	Vega,start,Yes?,,
	,,,Bye,yes
"""


func _init():
	super()
	GRS.conversation_started.connect(_tell.bind("started"))
	GRS.conversation_paused.connect(_tell.bind("paused"))
	GRS.conversation_resumed.connect(_tell.bind("resumed"))
	GRS.conversation_ended.connect(_on_ended)


func _tell(conversation, what):
	_heard.append("%s %s" % [conversation, what])


func _on_ended(conversation, completed):
	_tell(conversation, "completed" if completed else "lost")


func _at(actor_name, x, properties = {}):
	var body = Node2D.new()
	body.position.x = x
	return spawn(actor_name, properties.merged({"actor_name": actor_name}), body)


func _run(seconds):
	for step in roundi(seconds * 20):
		GRS.advance(0.05)
	return heard()


## Returns Rook and Vega, in the middle of Vega's line.
func _mid_soup():
	use(SHEETS)
	var cast = [_at("Rook", 0), _at("Vega", 50)]
	cast[0].dispatch("banter")
	same(_run(1.5), ["Soup started", "Soup?", "Not me."])
	return cast


func test_each_line_is_an_ordinary_response_of_its_speaker():
	use(SHEETS)
	var rook = _at("Rook", 0)
	var vega = _at("Vega", 50)
	var signals = watch(vega)
	var line = response_to(rook, "banter")
	same([line.conversation, line.rule, line.concept, line.channel], ["Soup", "Soup", "banter", ""])
	same([vega.is_busy(), vega.dispatch("look")], [true, false])
	same(_run(4.0), ["Soup started", "Soup?", "Not me.", "Hm.", "Soup completed"])
	same(signals, ["responded Not me.", "said Not me.", "end Not me."])
	same(response_to(vega, "look").conversation, "")


func test_a_higher_priority_cuts_it_off_and_it_picks_up_again():
	_mid_soup()[0].dispatch("hit")
	same(_run(2.5), ["Soup paused", "Ow!"])
	same(_run(6.0), ["Soup resumed", "Anyway.", "Not me.", "Hm.", "Soup completed"])
	same(GRS.facts.get_fact("denials"), 1)


func test_it_waits_for_a_speaker_who_walks_off_is_disabled_or_leaves_the_tree():
	var vega = _mid_soup()[1]
	var body = vega.get_parent()
	var absences = [
		[body.set_position.bind(Vector2(500, 0)), body.set_position.bind(Vector2(50, 0))],
		[vega.set_disabled.bind(true), vega.set_disabled.bind(false)],
		[remove_child.bind(body), add_child.bind(body)],
	]
	for absence in absences:
		absence[0].call()
		await frames(2)
		same(_run(5.0), ["Soup paused"])
		absence[1].call()
		same(_run(3.75), ["Soup resumed", "Anyway.", "Not me."])
	body.free()
	same(_run(65.0), ["Soup paused", "Soup lost"])
	check(not GRS.get_actor("rook").is_busy())


func test_a_script_starts_and_stops_it_by_name_and_its_lines_are_translated():
	use(SHEETS)
	speak_in("de")
	var rook = _at("Rook", 0)
	same(GRS.start_conversation("Parting"), false)
	var vega = _at("Vega", 50)
	var signals = watch(vega)
	same(GRS.start_conversation("parting", {"who": vega, "name": "Sam"}), true)
	same(_run(1.5), ["Parting started", "Hallo, Sam.", "Tschüss."])
	same(signals[0], "responded Hallo, Sam.")
	GRS.stop_conversation("Parting")
	same([_run(10.0), rook.is_busy(), vega.is_busy()], [["Parting lost"], false, false])
	expect("Did you mean `Soup`?")
	same(GRS.start_conversation("Suop"), false)


func test_a_handler_may_stop_it_or_free_its_cast():
	use(SHEETS)
	var rook = _at("Rook", 0)
	var vega = _at("Vega", 50)
	GRS.conversation_started.connect(GRS.stop_conversation, CONNECT_ONE_SHOT)
	rook.dispatch("banter")
	same([_run(5.0).count("Soup lost"), rook.is_busy()], [1, false])
	rook.said.connect(func(_text): vega.get_parent().free(), CONNECT_ONE_SHOT)
	rook.dispatch("banter")
	same(_run(65.0), ["Soup started", "Soup?", "Soup paused", "Soup lost"])


func test_a_save_carries_it_into_a_new_scene():
	var cast = _mid_soup()
	var save = through_json(GRS.save_state())
	for actor in cast:
		actor.get_parent().free()
	GRS.reset()
	same(heard(), ["Soup paused", "Soup lost"])
	same(GRS.load_state(save), OK)
	await frames(2)
	_at("Vega", 0)
	_at("Rook", 20)
	same(_run(8.0).slice(-4), ["Anyway.", "Not me.", "Hm.", "Soup completed"])
	same(GRS.facts.get_fact("denials"), 1)


func test_it_stands_still_while_the_game_is_paused():
	_mid_soup()
	get_tree().paused = true
	GRS.auto_advance = true
	Engine.time_scale = 100.0
	await real_time(100)
	GRS.auto_advance = false
	get_tree().paused = false
	same(_run(3.0), ["Hm.", "Soup completed"])


func test_a_talk_cuts_it_off_until_the_talk_is_over():
	var vega = _mid_soup()[1]
	var story = GrsStory.new()
	add_child(story)
	story.talk(vega, "", _at("Sam", 60))
	same(_run(10.0), ["Soup paused", "Yes?"])
	story.end_talk()
	same(_run(3.75), ["Soup resumed", "Anyway.", "Not me."])


func test_it_goes_on_with_the_rows_of_an_edited_sheet():
	_mid_soup()
	var edited = compile(SHEETS.replace(",,Rook,Hm.,", ",,Rook,Reworded.,,1,,\n,,Vega,New.,"))
	same(GRS.load_database(edited), OK)
	same(_run(10.0).slice(-3), ["Reworded.", "New.", "Soup completed"])


func test_a_peer_plays_its_lines_and_resume_lines_in_its_own_language():
	var sent = []
	var send = func(response): sent.append(response.to_dictionary())
	GRS.responded.connect(send)
	_mid_soup()[0].dispatch("hit")
	_run(10.0)
	GRS.start_conversation("Parting", {"name": "Sam"})
	_run(3.0)
	GRS.responded.disconnect(send)
	GRS.reset()
	speak_in("de")
	for data in through_json(sent):
		same(GRS.get_actor(data.actor).play_remote(data), OK)
		GRS.advance(1.0)
	same(
		_run(5.0),
		["Soup?", "Not me.", "Ow!", "Anyway.", "Not me.", "Hm.", "Hallo, Sam.", "Tschüss."]
	)
	same([sent[0].conversation, GRS.facts.to_dictionary()], ["Soup", {}])


func test_an_actor_or_its_parent_as_a_fact_tells_namesakes_apart():
	use(SHEETS)
	var rook = _at("Rook", 0)
	var near = _at("Raider", 10)
	var far = _at("Raider", 5000)
	near.facts.set_fact("health", 90)
	far.facts.bind_fact("health", func(): return 5)
	var signals = watch(far)
	same(
		[reply(rook, "hit", {"attacker": near}), reply(rook, "spot", {"attacker": near})],
		["Ow!", ""]
	)
	same(reply(rook, "spot", {"attacker": far}), "Far.")
	rook.dispatch("hit", {"attacker": far.get_parent()})
	same(_run(3.0), ["Raider has 5.", "Sorry, Rook."])
	same(signals[0], "responded Sorry, Rook.")
	rook.facts.set_fact("attacker", far)
	same([rook.facts.get_fact("attacker"), reply(rook, "spot")], ["Raider", "Far."])
	far.get_parent().free()
	same(reply(rook, "spot"), "")


func test_a_concept_counts_the_hits_that_land_while_its_actor_is_busy():
	use(SHEETS)
	var rook = _at("Rook", 0)
	for hit in 6:
		rook.dispatch("hit")
	rook.explain("hit")
	same([heard(), rook.facts.get_fact("hits")], [["Ow!"], 6])


func test_a_channel_reaches_those_who_have_it_however_far():
	use(SHEETS)
	var rook = _at("Rook", 0, {"channels": ["Radio"]})
	var vega = _at("Vega", 10)
	var base = _at("Base", 9000)
	base.channels = ["radio"]
	var signals = watch(base)
	same([vega.dispatch("call"), vega.explain("call").outcome], [false, "off_channel"])
	same(response_to(rook, "call").channel, "radio")
	same([_run(3.0), signals[0]], [["Come in.", "Copy."], "responded Copy."])


func test_a_talk_group_holds_an_actor_up_only_within_its_talk_radius():
	use(SHEETS)
	_at("Rook", 0, {"talk_group": "squad"}).dispatch("look")
	var vega = _at("Vega", 300, {"talk_group": "squad"})
	same(vega.dispatch("look"), false)
	vega.talk_radius = 400.0
	same(vega.dispatch("look"), false)
	vega.talk_radius = 200.0
	same(vega.dispatch("look"), true)


func test_explain_gives_the_cast_or_the_part_that_nobody_can_take():
	use(SHEETS)
	var rook = _at("Rook", 0)
	var vega = _at("Vega", 500)
	var blocked = rook.explain("banter").rules[0].blocked
	check("Vega" in blocked and "reach" in blocked, blocked)
	vega.get_parent().position.x = 50
	same(rook.explain("banter").rules[0].cast, {"Rook": "Rook", "Vega": "Vega"})
