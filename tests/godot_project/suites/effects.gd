extends TestCase
## The game's own verbs, and disabled actors.

const SHEETS = """
	name,concept,response,applyactor,effects
	Gift,gift,Here.,gave:1,give sword {count}; mood 5; give {who} 0.5
	Vanish,vanish,Bye.,,vanish; mood 5; give ash 1
	Again,again,,,again
	== verbs
	name,arguments
	give,item count
	vanish,
	again,
"""

var calls = []


func clean_up():
	super()
	for verb in ["give", "vanish", "again"]:
		GRS.register_effect(verb, Callable())


func _giver():
	var actor = spawn("Em")
	actor.add_child(GrsMind.new())
	return actor


func _give(actor, item, count):
	var mood = actor.get_child(0).mood if actor else -1.0
	calls.append([item, count, mood])


func test_verbs_run_in_order_with_the_layers_after_the_writes_and_before_the_signals():
	use(SHEETS)
	GRS.register_effect("GIVE", _give)
	var actor = _giver()
	actor.facts.bind_fact("count", func(): return 3)
	actor.said.connect(calls.append)
	actor.dispatch("gift")
	same(calls, [["sword", 3, 50.0], ["Em", 0.5, 55.0], "Here."])


func test_a_verb_that_is_not_registered_or_whose_object_is_gone_is_pointed_out_once():
	use(SHEETS)
	var handler = Node.new()
	GRS.register_effect("give", handler.set_meta)
	handler.free()
	expect('GRS.register_effect("give", callable)')
	same(reply(_giver(), "gift", {"count": 1}), "Here.")


func test_a_callable_that_takes_other_arguments_is_an_error():
	use(SHEETS)
	GRS.register_effect("again", func(): calls.append("ran"))
	expect("GRS verb again")
	_giver().dispatch("again")
	same(calls, [])


func test_a_verb_may_free_the_speaker_or_dispatch_again():
	use(SHEETS)
	var query = GrsQuery.new()
	query.concept = "vanish"
	query.actor = _giver()
	GRS.register_effect("give", _give)
	GRS.register_effect("vanish", func(actor): actor.get_parent().free())
	check(query.dispatch())
	same(calls, [["ash", 1, -1.0]])

	GRS.register_effect("again", func(actor): actor.dispatch("again"))
	expect("the rule `Again` (rules.csv row 4, `effects` cell `again`)")
	check(_giver().dispatch("again"))


func test_a_disabled_actor_is_cut_off_and_left_out_until_it_is_enabled():
	use("name,concept,response,applyactor\nHi,hi,Hi.,met:1")
	var actor = spawn("Em")
	var signals = watch(actor)
	actor.dispatch("hi")
	actor.disabled = true
	same(signals, ["responded Hi.", "said Hi.", "cut Hi."])
	check(not actor.dispatch("hi") and GRS.dispatch_any("hi") == null)
	check(GRS.get_actor("Em") == null and GRS.get_actors().is_empty())
	same(actor.facts.get_fact("met"), 1)
	actor.disabled = false
	same([GRS.get_actor("Em"), reply(actor, "hi")], [actor, "Hi."])
