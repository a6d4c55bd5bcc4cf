extends TestCase
## Saving and loading, through Godot's JSON.

const SHEETS = """
	name,concept,criteria,flags,applyactor,response,delay,then
	Meet,meet,,norepeat peractor,met:1:30,met,1,bo chat 2
	Chat,chat,,,n:++1,{who} a {n},0.3,
	,,,,,{who} b {randomnum},0.7,any chat 0.9
	,,,,,{who} c {seconds_silent},0.5,
"""


func _cast():
	GRS.facts.set_fact("n", 0)
	var idler = {"idle_concept": "chat", "idle_interval": 9.0, "idle_jitter": 4.0}
	return [spawn("Em", idler), spawn("Bo", idler)]


func _play(seconds):
	heard()
	for frame in seconds * 10:
		GRS.advance(0.1 + 1.0 / 3e6)
	return [heard(), GRS.get_time()]


func test_playing_on_after_a_load_is_as_if_there_had_been_none():
	use(SHEETS)
	var cast = _cast()
	_play(60)
	GRS.stop_all()
	cast[0].dispatch("meet")
	cast[0].finish()
	var saved = through_json(GRS.save_state())
	var unbroken = _play(120)
	check(unbroken[0].size() > 20)

	same(GRS.load_state(saved), OK)
	same(_play(120), unbroken)

	for child in get_children():
		child.free()
	GRS.reset()
	GRS.set_seed(99)
	same(GRS.load_state(saved), OK)
	_cast()
	same(_play(120), unbroken)


func test_every_value_survives_json_exactly():
	var values = {
		"big": 9007199254740993,
		"bool": true,
		"far": -INF,
		"odd %41 \u000b name": " \u000b\u0001\n%0a 寒い😀\\",
		"third": 1.0 / 3.0,
		"tiny": 1e-300,
		"whole": 3.0,
		"words": "int:3",
	}
	GRS.facts.set_facts(values)
	var saved = GRS.save_state()
	GRS.reset()
	same(GRS.load_state(through_json(through_json(saved))), OK)
	for fact in values:
		same(GRS.facts.get_fact(fact), values[fact])
	same(GRS.save_state(), saved)


func test_loading_ends_responses_takes_up_those_of_the_save_and_tells_of_changed_facts():
	use(SHEETS)
	var em = spawn("Em")
	spawn("Bo")
	em.dispatch("meet")
	var saved = GRS.save_state()
	em.facts.set_fact("later", 1)
	var signals = watch(em)
	em.facts.fact_changed.connect(func(fact, value): signals.append([fact, value]))
	GRS.load_state(saved)
	GRS.advance(3.0)
	same(signals, ["cut met", ["later", null], "responded met", "said met", "end met"])
	check(heard()[2].begins_with("Bo"), "the follow-up came")
	GRS.advance(26.9)
	check(em.facts.has_fact("met"))
	GRS.advance(0.1)
	check(not em.facts.has_fact("met"), "the lifetime went on from where it was")


func test_loaded_values_win_over_initial_ones_and_a_crowd_keeps_its_own():
	var em = spawn("Em")
	var extra = spawn("Extra", {"remember": false})
	em.facts.initial_facts = {"gold": 1, "key": true}
	em.facts.set_facts({"gold": 5, "key": null})
	var saved = through_json(GRS.save_state())
	GRS.reset()
	em.facts.initial_facts = {"gold": 1, "key": true, "patched_in": 2}
	extra.facts.set_fact("own", 1, 10.0)
	var newcomer = spawn("Bo")
	newcomer.facts.set_fact("after_the_save", 1)
	GRS.advance(5.0)
	GRS.load_state(saved)
	same(
		[em.facts.to_dictionary(), newcomer.facts.to_dictionary()],
		[{"gold": 5, "patched_in": 2}, {}]
	)
	GRS.advance(4.9)
	same(extra.facts.to_dictionary(), {"own": 1})


func test_a_damaged_or_newer_save_is_refused_and_nothing_changes():
	use(SHEETS)
	var em = spawn("Em")
	var good = GRS.save_state()
	var endless = good.duplicate()
	endless.layers = endless
	var cases = [
		[null, "it has no `version`"],
		[{}, "it has no `version`"],
		['{"version": 1}', "pass it through `JSON.parse_string` first"],
		[good.merged({"version": 2}, true), "it has version 2, and this GRS reads up to 1"],
		[good.merged({"clock": 5}, true), "it is damaged at `clock`"],
		[good.merged({"world": {"x": {"value": "3"}}}, true), "it is damaged at `world.x.value`"],
		[good.merged({"actors": Vector2.ZERO}, true), "it holds a Vector2"],
		[endless, "it is nested too deeply, or contains itself"],
	]
	em.dispatch("meet")
	var before = GRS.save_state()
	for case in cases:
		expect(case[1])
		same(GRS.load_state(case[0]), ERR_INVALID_DATA)
	same([GRS.save_state(), em.is_busy()], [before, true])
	endless.clear()


func test_a_load_may_come_just_before_or_after_a_change_of_scene():
	use(SHEETS)
	var cast = _cast()
	cast[0].dispatch("meet")
	cast[0].finish()
	var saved = GRS.save_state()
	var unbroken = _play(60)
	for steps in [["load", "remove"], ["remove", "load"], ["load", "queue"]]:
		var old = get_children()
		for step in steps:
			match step:
				"load":
					GRS.load_state(saved)
				"remove":
					old.map(func(body): remove_child(body))
				"queue":
					for body in old:
						body.get_child(0).actor_name = body.name
						body.name += " of old"
						body.queue_free()
		_cast()
		old.map(func(body): body.free())
		same(_play(60), unbroken)
