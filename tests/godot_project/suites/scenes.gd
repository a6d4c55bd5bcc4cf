extends TestCase
## Scenes that overlap, nodes that move, and bodies in their own levels.

const SHEETS = """
	name,who,concept,flags,applyworld,applyactor,response,delay,audio,then,effects
	Ask,Em,ask,norepeat,,,Open up.,2,,Bo open,
	Chat,Em,chat,,,,Hello.,2,res://fixtures/voice/hello.wav,Bo nod,
	Nod,Bo,nod,,,,Yes.,1,,,
	Open,Bo,open,,opened:++1,,,,,,
	Gift,Em,gift,norepeat peractor,gifts:++1,given:++1,,,,,
	Go,Em,go,,,,,,,,leave; give key; gain xp 5
	== dialog
	npc,node,say,option,reply,effects,flags,next,ends
	Em,start,Yes?,,,,,,
	,,,Key,Hm.,,norepeat,gift,
	,,,Bye,,,,,yes
	,gift,Take it.,,,give key,,,yes
	Bo,start,Yes?,,,,,,
	,,,Ferry,Right.,,norepeat,trip,
	,trip,Off we go.,,,leave; give key,,,yes
	== items
	id,name
	key,Key
	== verbs
	name
	leave
	== behaviours
	name,responsetype,response,applyobject,applyactor,exit
	work,,,busy:1,at_work:1,
	,wait,20,,done:1,tidy
	,call,tidy,,,
	tidy,anim,stand,busy:0,at_work:0,
"""


func clean_up():
	super()
	stop_players()
	GRS.register_effect("leave", Callable())


func _node(node, node_name, parent):
	node.name = node_name
	parent.add_child(node)
	return node


## Builds a level that is not in the tree yet.
func _level(level_name = "", cast = ["Sam", "Em", "Bo"], has_story = true):
	var level = Node2D.new()
	if level_name:
		level.name = level_name
	for character in cast:
		var body = _node(Node2D.new(), character, level)
		body.position = Vector2(100, 50)
		var performer = _node(GrsPerformer.new(), "Performer", _node(GrsActor.new(), "Actor", body))
		performer.autonomous = false
	var forge = _node(GrsObject.new(), "Object", _node(Node2D.new(), "Forge", level))
	forge.get_parent().position = Vector2(100, 60)
	forge.offers = ["work"]
	forge.save_id = "forge"
	if has_story:
		_node(GrsStory.new(), "Story", level).party = [level.get_node("Sam")]
	return level


func _enter(level):
	add_child(level)
	return level


func test_the_next_level_takes_over_however_the_last_one_goes():
	use(SHEETS)
	var level = _enter(_level())
	for way in ["queue_free", "free", "remove", "fade"]:
		GRS.get_actor("Em").facts.set_fact(way, "old")
		await frames(2)
		var next = _enter(_level())
		var em = next.get_node("Em/Actor")
		em.facts.set_fact("latest", way)
		match way:
			"queue_free":
				level.queue_free()
			"free":
				level.free()
			"remove":
				remove_child(level)
				level.queue_free()
			"fade":
				await frames(10)
				GRS.advance(30.0)
				level.queue_free()
		await frames(2)
		same(
			[em.facts.get_fact(way), GRS.save_state().actors.Em.facts.latest.value],
			["old", "text:" + way]
		)
		level = next


func test_nothing_at_stake_is_lost_however_the_scene_changes():
	use(SHEETS)
	var changes = [
		func(old): old.queue_free(),
		func(old): old.free(),
		func(old):
			remove_child(old)
			old.free.call_deferred(),
	]
	for change in changes:
		for is_new_first in [false, true]:
			GRS.reset()
			var old = _enter(_level())
			old.get_node("Bo/Actor/Performer").set_goal("work")
			GRS.get_actor("Em").dispatch("ask")
			GRS.advance(1.0)
			await frames(2)
			var next = _enter(_level()) if is_new_first else null
			change.call(old)
			next = next if next else _enter(_level())
			await frames(2)
			GRS.advance(5.0)
			same(GRS.facts.get_fact("opened"), 1)
			same(next.get_node("Bo/Actor").facts.to_dictionary(), {"at_work": 0})
			same(next.get_node("Forge/Object").facts.to_dictionary(), {"busy": 0})

			next.get_node("Story").talk("Em")
			next.get_node("Story").choose(0)
			change.call(next)
			var last = _enter(_level())
			await frames(2)
			same(last.get_node("Story").item("key").count, 1)
			last.free()


func test_a_verb_may_change_scene_before_the_rest_of_its_row():
	use(SHEETS)
	var level = _enter(_level())
	GRS.register_effect("leave", func(_speaker): remove_child(level))
	GRS.get_actor("Em").dispatch("go")
	level.free()
	level = _enter(_level())
	same(
		[level.get_node("Story").item("key").count, GRS.get_actor("Em").facts.get_fact("xp")],
		[1, 5]
	)


func test_moving_a_node_ends_nothing():
	use(SHEETS)
	var moves = [
		func(node, parent): node.reparent(parent),
		func(node, parent):
			node.get_parent().remove_child(node)
			node.add_child(Node.new())
			parent.add_child.call_deferred(node),
	]
	for move in moves:
		for path in ["Em", "Forge", "."]:
			GRS.reset()
			var level = _enter(_level())
			var cart = _node(Node2D.new(), "Cart", self)
			var em = GRS.get_actor("Em")
			var story = level.get_node("Story")
			var performer = em.get_node("Performer")
			var forge = level.get_node("Forge/Object")
			var bubble = _node(GrsSpeechBubble2D.new(), "Bubble", em.get_parent())
			em.voice_player = _node(AudioStreamPlayer2D.new(), "Voice", em.get_parent())
			performer.set_goal("work")
			await frames(2)
			var signals = watch(em)
			story.talk_ended.connect(signals.append)
			performer.behaviour_ended.connect(func(_goal, outcome): signals.append(outcome))
			var order = GRS.get_actors()

			em.dispatch("chat")
			move.call(level.get_node(path), cart)
			await frames(2)
			check(em.is_busy() and bubble._balloon.has_line() and not em.voice_player.stream_paused)
			same([forge.users(), GRS.get_actors()], [[em] as Array[GrsActor], order])
			GRS.advance(3.0)
			same([signals.slice(2), heard()], [["end Hello."], ["Hello.", "Yes."]])

			story.talk("Em")
			story.set_screen_open(true)
			signals.clear()
			move.call(level if path == "." else cart.get_child(0), self)
			await frames(2)
			same([signals, story.options().size(), story.is_screen_open()], [[], 2, true])
			GRS.advance(20.0)
			same(em.facts.get_fact("done"), null)
			story.end_talk()
			same(em.facts.get_fact("done"), 1)
			heard()
			for child in get_children():
				child.free()


func test_a_character_that_offers_keeps_its_users_as_it_moves_and_a_driver_walks_on():
	use("name,concept\nA,a\n== behaviours\nname,responsetype,response\nfollow,move,\n,hold,")
	var level = _enter(_level("Level", ["Sam", "Em"]))
	var offer = _node(GrsObject.new(), "Object", level.get_node("Sam/Actor"))
	var body = level.get_node("Em")
	var performer = body.get_node("Actor/Performer")
	offer.offers = ["follow"]
	body.position.x = 160.0
	_node(GrsDriver.new(), "Driver", body)
	performer.set_goal("follow")
	await get_tree().physics_frame
	for node in [level.get_node("Sam"), body]:
		node.reparent(self)
	for frame in 30:
		await get_tree().physics_frame
	same([performer.step.type, offer.users().size()], ["hold", 1])
	offer.free()
	await frames(2)
	same(performer.goal, "")


func test_finished_comes_while_the_characters_other_nodes_exist():
	use(SHEETS)
	for path in [".", "Em"]:
		var level = _enter(_level())
		var later = [
			_node(Node.new(), "Later", level.get_node("Em")), _node(Node.new(), "Last", level)
		]
		var seen = []
		GRS.get_actor("Em").finished.connect(func(_it): seen.append(later.all(is_instance_valid)))
		GRS.get_actor("Em").dispatch("chat")
		level.get_node(path).free()
		same(seen, [true])
		get_children().map(func(child): child.free())


## Builds a level that seems to be an instance of a saved scene.
func _saved_level(file, cast):
	var level = _level("Level", cast)
	level.scene_file_path = file
	return level


## Adds the level to the tree, and returns the bodies that the story lays in it.
func _bodies_in(level, story = null):
	var bodies = []
	var note = func(npc, position, _facing): bodies.append([npc, position])
	story = story if story else level.get_node("Story")
	story.body_laid.connect(note)
	add_child(level)
	await frames(2)
	story.body_laid.disconnect(note)
	level.free()
	await frames(2)
	return bodies


func test_a_body_lies_only_in_the_level_where_it_fell():
	use(SHEETS)
	var body = [["Em", Vector2(100, 50)]]
	var kinds = [
		func(title, cast): return _saved_level("res://fixtures/%s.tscn" % title, cast),
		func(title, cast): return _level(title, cast),
	]
	for level_of in kinds:
		GRS.reset()
		var room = _enter(level_of.call("room", ["Sam", "Em"]))
		room.get_node("Story").kill("Em")
		room.free()
		GRS.load_bytes(GRS.save_bytes())
		same(await _bodies_in(level_of.call("table", ["Sam"])), [])
		same(await _bodies_in(level_of.call("table", ["Sam", "Em"])), [])
		same(await _bodies_in(level_of.call("room", ["Sam"])), body)


func test_in_a_level_with_no_name_and_no_file_it_lies_where_its_actor_is():
	use(SHEETS)
	var room = _enter(_level())
	room.get_node("Story").kill("Em")
	room.free()
	same(await _bodies_in(_level("", ["Sam"])), [])
	same((await _bodies_in(_level())).size(), 1)


func test_bodies_come_and_go_with_their_levels_under_a_story_that_stays():
	use(SHEETS)
	var story = _node(GrsStory.new(), "Story", self)
	var removed = []
	var room = _enter(_level("Room", ["Sam", "Em"], false))
	story.kill("Em")
	await frames(2)
	story.npc_removed.connect(removed.append)
	room.free()
	same(await _bodies_in(_level("Hall", ["Sam"], false), story), [])
	same(removed, ["Em"])
	same((await _bodies_in(_level("Room", ["Sam"], false), story)).size(), 1)


func test_bodies_stay_in_levels_that_a_lasting_scene_swaps():
	use(SHEETS)
	var story = _node(GrsStory.new(), "Story", self)
	var game = _node(Node.new(), "Game", self)
	game.scene_file_path = "res://fixtures/empty.tscn"
	var bodies = {}
	story.body_laid.connect(func(npc, _position, _facing): bodies[npc] = true)
	story.npc_removed.connect(func(npc): bodies.erase(npc))
	for title in ["room", "table", "room"]:
		var level = _level("Level", ["Sam"] if story.fate("Em") else ["Sam", "Em"], false)
		level.scene_file_path = "res://fixtures/%s.tscn" % title
		game.add_child(level)
		if level.has_node("Em"):
			story.kill("Em")
		await frames(2)
		same(bodies.has("Em"), title == "room")
		level.free()


func test_a_companions_body_stays_in_the_scene_where_it_fell():
	use(SHEETS)
	for parent in [GRS, get_tree().root]:
		GRS.reset()
		await _kill_a_companion_under(parent)


func _kill_a_companion_under(parent):
	var story = _node(GrsStory.new(), "Story", GRS)
	var companion = _node(Node2D.new(), "Em", parent)
	_node(GrsActor.new(), "Actor", companion)
	var bodies = {}
	story.body_laid.connect(func(npc, _position, _facing): bodies[npc] = true)
	story.npc_removed.connect(func(npc): bodies.erase(npc))
	for title in ["room", "table", "room"]:
		var level = _level("Level", ["Sam"], false)
		level.scene_file_path = "res://fixtures/%s.tscn" % title
		get_tree().change_scene_to_node(level)
		await frames(3)
		if is_instance_valid(companion):
			story.kill("Em")
			await frames(2)
			companion.free()
		await frames(2)
		same(bodies.has("Em"), title == "room")
	story.free()


func test_a_body_outlasts_the_scene_of_its_own_character():
	use(SHEETS)
	var level = _saved_level("res://fixtures/room.tscn", ["Sam"])
	var body = _node(CharacterBody2D.new(), "Em", level)
	var actor = _node(GrsActor.new(), "Actor", _node(Node2D.new(), "Em", body))
	body.scene_file_path = "res://fixtures/table.tscn"
	for node in [actor.get_parent(), actor]:
		node.owner = body
	_enter(level).get_node("Story").kill("Em")
	level.free()
	same((await _bodies_in(_saved_level("res://fixtures/room.tscn", ["Sam"]))).size(), 1)


func test_a_character_in_two_overlapping_levels_gives_once_and_dies_in_both():
	use(SHEETS)
	var story = _node(GrsStory.new(), "Story", self)
	for victim in 2:
		GRS.reset()
		var levels = [_enter(_level("", ["Sam", "Em"], false))]
		GRS.get_actor("Em").dispatch("gift")
		await frames(2)
		levels.append(_enter(_level("", ["Sam", "Em"], false)))
		var ems = levels.map(func(level): return level.get_node("Em/Actor"))
		same([ems[1].dispatch("gift"), ems[1].facts.get_fact("given")], [false, 1])
		await frames(2)
		story.kill(ems[victim])
		levels[0].free()
		await frames(2)
		same([story.fate("Em").npc, story.can_talk(ems[1])], ["Em", false])
		same([GRS.facts.get_fact("gifts"), ems[1].facts.get_fact("given")], [1, 1])
		levels[1].free()


func test_a_namesake_that_is_given_its_own_id_keeps_nothing_of_the_other():
	use(SHEETS)
	_enter(_level("", ["Sam", "Em"], false))
	GRS.get_actor("Em").dispatch("gift")
	await frames(2)
	var twin = _enter(_level("", ["Bo", "Em"], false)).get_node("Em/Actor")
	twin.save_id = "twin"
	same([twin.facts.has_fact("given"), twin.dispatch("gift")], [false, true])


func test_a_verb_on_a_cut_path_may_use_the_tree_and_still_has_its_level():
	use(SHEETS)
	var level = _level("Town")
	get_tree().change_scene_to_node(level)
	await frames(3)
	var seen = []
	var travel = func(_speaker):
		seen.append(level.has_node("Forge"))
		get_tree().change_scene_to_node(_level("Isle", ["Sam"]))
	GRS.register_effect("leave", travel)
	level.get_node("Story").talk("Bo")
	level.get_node("Story").choose(0)
	get_tree().change_scene_to_file("res://fixtures/empty.tscn")
	await frames(3)
	var isle = get_tree().current_scene
	same([seen, isle.name, isle.get_node("Story").item("key").count], [[true], &"Isle", 1])
