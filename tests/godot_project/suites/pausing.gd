extends TestCase
## An actor or a talk runs exactly when its own node can process.

const SHEETS = """
	name,concept,response,delay,then
	Idle,idle,Quiet.,0.1,
	Ask,ask,Well?,0.2,self add
	Add,add,So.,0.1,
	== dialog
	npc,node,say,next,ends,delay
	Bo,start,One.,two,,0.2
	,two,Two.,,yes,0.2
	== behaviours
	name,responsetype,response
	rest,wait,0.2
"""


func _under(mode, actor_name, properties = {}):
	var level = Node.new()
	level.process_mode = mode
	return spawn(actor_name, properties, level)


func _guard(mode):
	return _under(mode, "Guard", {"idle_concept": "idle", "idle_interval": 0.2, "idle_jitter": 0.0})


func _story(mode):
	var story = GrsStory.new()
	story.process_mode = mode
	story.waits_for_player = false
	add_child(story)
	return story


func _begin():
	use(SHEETS)
	GRS.auto_advance = true


func clean_up():
	super()
	GRS.process_mode = PROCESS_MODE_INHERIT


func test_a_talk_goes_on_in_a_paused_game_while_a_guard_is_silent():
	_begin()
	_guard(PROCESS_MODE_PAUSABLE)
	spawn("Bo")
	var story = _story(PROCESS_MODE_ALWAYS)
	get_tree().paused = true
	for mode in [PROCESS_MODE_INHERIT, PROCESS_MODE_ALWAYS]:
		GRS.process_mode = mode
		story.talk("Bo")
		await frames(60)
		same([heard(), story.talking_to()], [["One.", "Two."], null])
	get_tree().paused = false
	await frames(20)
	same(heard(), ["Quiet."])


func test_a_talk_stands_still_while_its_own_node_cannot_process():
	_begin()
	_under(PROCESS_MODE_ALWAYS, "Bo")
	var story = _story(PROCESS_MODE_PAUSABLE)
	story.talk("Bo")
	get_tree().paused = true
	await frames(60)
	same(heard(), ["One."])
	get_tree().paused = false
	await frames(60)
	same([heard(), story.talking_to()], [["Two."], null])


func test_a_disabled_level_is_silent_and_goes_on_where_it_was():
	_begin()
	var guard = _guard(PROCESS_MODE_DISABLED)
	await frames(60)
	same([guard.dispatch("ask"), guard.explain("ask").outcome, heard()], [false, "paused", []])
	guard.idle_concept = ""
	guard.get_parent().process_mode = PROCESS_MODE_INHERIT
	check(guard.dispatch("ask"))
	guard.get_parent().process_mode = PROCESS_MODE_DISABLED
	await frames(60)
	same([heard(), guard.is_busy()], [["Well?"], true])
	guard.get_parent().process_mode = PROCESS_MODE_INHERIT
	await frames(20)
	same(heard(), ["So."])


func test_an_actor_of_a_pause_menu_runs_only_in_the_pause():
	_begin()
	var guide = _under(PROCESS_MODE_WHEN_PAUSED, "Guide")
	check(not guide.dispatch("ask"))
	get_tree().paused = true
	var time = GRS.get_time()
	check(guide.dispatch("ask"))
	await frames(60)
	same([heard(), guide.is_busy(), GRS.get_time()], [["Well?", "So."], false, time])


func test_an_actor_moved_out_of_a_disabled_level_runs_again():
	_begin()
	var guard = _guard(PROCESS_MODE_DISABLED)
	guard.reparent(self)
	await frames(20)
	same(heard(), ["Quiet."])


func test_a_performer_goes_by_its_actors_node():
	_begin()
	var ends = []
	for mode in [PROCESS_MODE_ALWAYS, PROCESS_MODE_PAUSABLE]:
		var performer = GrsPerformer.new()
		_under(mode, "Ann%d" % mode).add_child(performer)
		performer.behaviour_ended.connect(func(_name, _outcome): ends.append(mode))
		performer.set_goal("rest")
	get_tree().paused = true
	await frames(60)
	same(ends, [PROCESS_MODE_ALWAYS])
	get_tree().paused = false
	await frames(20)
	same(ends, [PROCESS_MODE_ALWAYS, PROCESS_MODE_PAUSABLE])
