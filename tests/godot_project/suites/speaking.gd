extends TestCase
## An actor's calls and signals.

const SHEETS = """
	name,concept,criteria,applyactor,responsetype,response,delay,id,audio,x_face
	Hi,hi,,met:1,,"Hi, [b]{name}[/b].",2,hi_01,res://fixtures/voice/ow.wav,glad
	Note,note,,,log,noted,,,,
	Wave,wave,,,anim,wave,manual,,,
	Hit,hit,hp<5,,,Ow,1,,,
	Silent,silent,,met:2,,,,,,
	== concepts
	name,priority,wait
	hit,5,
	note,0,10
"""


func test_signals_come_in_order_before_dispatch_returns():
	use(SHEETS)
	var em = spawn("Em")
	var signals = watch(em)
	check(em.dispatch("note") and em.dispatch("wave") and em.dispatch("hit", {"hp": 1}))
	var expected = ["responded noted", "logged noted", "end noted", "responded wave", "cut wave"]
	same(signals, expected + ["responded Ow", "said Ow"])
	same(heard(), ["noted", "wave", "Ow"])


func test_a_response_has_everything_about_its_line():
	use(SHEETS)
	var em = spawn("Em")
	var seen = []
	em.responded.connect(seen.append)
	em.finished.connect(seen.append)
	em.dispatch("hi", {"name": "[img]x[/img]"})
	var response = seen[0]
	var expected = {
		"actor": "Em",
		"concept": "hi",
		"rule": "Hi",
		"conversation": "",
		"channel": "",
		"id": "hi_01",
		"type": "say",
		"text": "Hi, [b][img]x[/img][/b].",
		"bbcode": "Hi, [b][lb]img[rb]x[lb]/img[rb][/b].",
		"duration": 2.0,
		"audio": "res://fixtures/voice/ow.wav",
		"extra": {"x_face": "glad"},
		"interrupted": false,
	}
	var for_peers = {"facts": {"name": "[img]x[/img]"}, "via": [], "part": 0}
	same(response.to_dictionary(), expected.merged(for_peers))
	expected.actor = em
	for property in expected:
		same(response.get(property), expected[property])
	em.stop()
	check(seen[1] == response and response.interrupted)

	var label = RichTextLabel.new()
	add_child(label)
	label.append_text(response.bbcode)
	same(label.get_parsed_text(), "Hi, [img]x[/img].")
	em.free()
	check(response.actor == null)


func test_memory_is_written_before_any_signal_and_the_actor_is_free_at_finished():
	use(SHEETS)
	var em = spawn("Em")
	var seen = []
	var look = func(_response): seen.append([em.facts.get_fact("met"), em.is_busy()])
	em.responded.connect(look)
	em.finished.connect(look)
	em.dispatch("hi", {"name": "Sam"})
	GRS.advance(2.0)
	same(seen, [[1, true], [1, false]])


func test_dispatch_is_true_for_a_silent_rule_and_false_while_waiting():
	use(SHEETS)
	var em = spawn("Em")
	check(em.dispatch("silent") and not em.dispatch("hit"))
	em.dispatch("wave")
	check(not em.dispatch("note"))
	em.finish()
	GRS.advance(0.0)
	same(heard(), ["wave", "noted"])


func test_facts_may_come_in_any_kind_of_dictionary():
	use(SHEETS)
	var em: GrsActor = spawn("Em")
	var typed: Dictionary[String, int] = {"hp": 1}
	for facts in [{hp = 1}, {"HP": 1.5}, {"hp": true}, typed]:
		same(reply(em, &"hit", facts), "Ow")
	check(em.dispatch("hit", typed), "a typed call")


func test_a_bad_fact_is_reported_by_name_and_left_out():
	use(SHEETS)
	expect("the fact `where` cannot be of the type Vector2")
	expect("a fact's name must be a text, and `3` is not")
	same(reply(spawn("Em"), "hit", {"where": Vector2.ZERO, 3: 1, "hp": 1, "none": null}), "Ow")


func test_an_unknown_concept_warns_once():
	use(SHEETS)
	var em = spawn("Em")
	expect("no loaded sheet mentions the concept `wvae`. Did you mean `wave`?")
	check(not em.dispatch("wvae") and not em.dispatch("wvae"))


func test_an_actor_that_never_entered_the_tree_says_so():
	use(SHEETS)
	var actor = GrsActor.new()
	expect("before its actor entered the scene tree")
	check(not actor.dispatch("wave"))
	actor.free()


func test_an_explanation_gives_each_term_its_value_and_source():
	use(SHEETS)
	var em = spawn("Em")
	GRS.facts.set_fact("hp", 40)
	var miss = em.explain("hit")
	same([miss.outcome, miss.best], ["no_match", PackedStringArray()])
	var rule = miss.rules[0]
	same([rule.rule, rule.file, rule.row, rule.score], ["Hit", "rules.csv", 5, 1.0])
	same([rule.matches, rule.blocked, rule.tier], [false, "", "plain"])
	var term = rule.terms[1]
	same([term.term, term.fact, term.value, term.source], ["hp<5", "hp", 40, "world"])
	same([term.held, term.required, term.checks.size()], [false, true, 1])
	check(str(miss).ends_with("needs hp<5 (hp is 40, from the world)"), str(miss))

	em.dispatch("hit", {"hp": 1})
	var busy = em.explain("hit", {"hp": 1})
	same([busy.outcome, busy.best], ["busy", PackedStringArray(["Hit"])])


func test_an_own_cell_is_under_its_header_as_typed_and_in_its_plain_spelling():
	use("name,concept,response,X Voice-Type\nHi,hi,Hi,low")
	same(response_to(spawn("Em"), "hi").extra, {"x_voice_type": "low", "X Voice-Type": "low"})
