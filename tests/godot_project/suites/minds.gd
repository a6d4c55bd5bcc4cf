extends TestCase
## Tests GrsMind and GrsReaction.

const SHEETS = """
	name,concept,criteria,flags,response,applyactor,effects
	Cat,say,tag.cat>=0.5,,A {slot.cat}!,,
	Hello,say,tag.hello>0,,Hello {from}.,,ask Pet
	Answer,say,answer=exists,first,Noted.,mem.pet:{slot.answer}:3t,mood 5
	Echo,echo,,,[b]{text}[/b] {value.loud},,
	Many,count,mem.pet>3,,Many.,,
	Unknown,say,dodge=“unknown”,last,Hm?,,
	== lexicon
	tag,word,weight
	cat,cat|ねこ,
	,meow,0.4
	hello,hello,
	rude,idiot,
	gift,,
	== questions
	name,response,expect,id,audio
	Pet,Any pets?,cat,pet_question,res://fixtures/voice/hello.wav
	== actors
	name,likes,faces
	Mimi,cat:10 rude:-20 gift:1,sad:0 calm:40 glad:60
"""


func _mind(body_name = "Mimi", properties = {}):
	var mind = GrsMind.new()
	spawn(body_name, properties).add_child(mind)
	return mind


func _watch_mind(mind):
	var signals = watch(mind.actor)
	mind.mood_changed.connect(func(mood, face): signals.append("mood %d %s" % [mood, face]))
	mind.reacted.connect(func(it): signals.append("reacted " + it.rule))
	return signals


func test_the_sender_may_be_an_actor_or_its_parent():
	use("name,concept,response\nHi,say,Hello {from}")
	var mind = GrsMind.new()
	spawn("Bo").add_child(mind)
	var sam = spawn("Sam")
	for from in [sam, sam.get_parent(), &"Sam"]:
		same(mind.react("say", from, "hi").lines[0], "Hello Sam")
	expect("in react(), a character is a name or a GrsActor, not a value of the type int")
	check(mind.react("say", 5, "hi").error != "")


func test_a_reaction_tells_all_and_its_signals_come_after_the_line_has_started():
	use(SHEETS)
	var mind = _mind()
	var signals = _watch_mind(mind)
	var it = mind.react("say", "Ann", "meow, ﾈｺ!", {}, ["gift"])
	same([it.rule, it.lines, it.ask, it.error], ["Cat", PackedStringArray(["A ねこ!"]), "", ""])
	same([it.face, it.delta, it.mood, it.confidence], ["glad", 11.0, 61.0, 1.0])
	same(
		[it.tags, it.slot_of("CAT"), it.confidence_of("rude")],
		[PackedStringArray(["cat", "gift"]), "ねこ", 0.0]
	)
	same(str(it), 'Cat; tags: cat 1 ("ねこ"), gift 1; mood 61 (+11)')
	same(signals, ["responded A ねこ!", "said A ねこ!", "mood 61 glad", "reacted Cat"])
	same([mind.mood, mind.face], [61.0, "glad"])
	same(GrsMind.normalize("ＨＥＬＬＬＯ, World"), "helloworld")


func test_a_question_follows_the_line_with_its_voice_and_its_translation():
	use(SHEETS)
	var french = Translation.new()
	french.locale = "fr"
	french.add_message("pet_question", "Des animaux, {from} ?")
	TranslationServer.add_translation(french)
	TranslationServer.set_locale("fr")
	var mind = _mind()
	var player = AudioStreamPlayer.new()
	add_child(player)
	mind.actor.voice_player = player
	var it = mind.react("say", "Ann", "hello")
	same([it.lines[1], it.ask, mind.pending_question], ["Des animaux, Ann ?", "Pet", "Pet"])
	same([heard(), player.playing], [["Hello Ann."], false])
	GRS.advance(1.7)
	same([heard(), player.stream.resource_path.get_file()], [["Des animaux, Ann ?"], "hello.wav"])
	mind.actor.stop()
	player.free()
	await get_tree().create_timer(0.2).timeout


func test_an_answer_after_a_load_is_remembered_and_recalled():
	use(SHEETS)
	var mind = _mind()
	check(mind.ask("Pet"))
	var saved = through_json(GRS.save_state())
	mind.react("say", "Ann", "idiot")
	mind.reset()
	same([mind.pending_question, mind.mood], ["", 30.0])

	var signals = _watch_mind(mind)
	same(GRS.load_state(saved), OK)
	same(signals.back(), "mood 50 calm")
	same(mind.react("say", "Ann", "meow").mood, 65.0)
	same([mind.recall("pet"), mind.recall("mem.pet"), mind.recall("none", 7)], ["meow", "meow", 7])
	check("recall" in mind.react("say", "Ann", "meow again").tags)


func test_the_game_can_remember_for_turns_and_set_the_mood():
	use(SHEETS)
	var mind = _mind()
	var signals = _watch_mind(mind)
	mind.mood = 500
	mind.mood = 100
	same(signals, ["mood 100 glad"])
	mind.remember("town", "Oslo", 1)
	same(mind.actor.facts.get_fact("mem.town"), "Oslo")
	same(mind.react("say", "Ann", "oslo").slot_of("recall"), "Oslo")
	same(mind.recall("town"), null)
	GRS.reset()
	same(signals.back(), "mood 50 calm")


func test_new_sheets_change_the_face_and_a_new_scene_keeps_the_mood():
	use(SHEETS)
	var mind = _mind()
	mind.mood = 10
	var signals = _watch_mind(mind)
	use(SHEETS)
	use(SHEETS.replace("sad:0", "weeping:0"))
	await frames(2)
	same(signals, ["mood 10 weeping"])
	mind.actor.get_parent().free()
	same(_mind().mood, 10.0)


func test_typed_text_stays_text_whatever_its_size():
	use(SHEETS)
	var mind = _mind()
	var responses = []
	mind.actor.responded.connect(responses.append)
	mind.react("echo", "Ann", "[img]{mood}", {"loud": 2})
	same(responses[0].bbcode, "[b][lb]img[rb]{mood}[/b] 2")
	mind.text_limit = 5
	same(mind.react("echo", "Ann", "😀".repeat(1 << 20), {"loud": 1}).lines[0], "[b]😀😀😀😀😀[/b] 1")
	mind.text_limit = -5
	same(mind.react("say", "Ann").tags, PackedStringArray(["empty"]))


func test_explaining_names_the_tags_and_changes_nothing():
	use(SHEETS)
	var mind = _mind()
	var explanation = mind.explain("say", "Ann", "a cat")
	same([explanation.best, mind.mood], [PackedStringArray(["Cat"]), 50.0])
	check('Tags: cat 1 ("cat")' in str(explanation), str(explanation))
	mind.remember("pet", "Tom")
	same(mind.explain("count", "Ann").outcome, "error")
	expect("`mem.pet` holds text")
	check("`Many`" in mind.react("count", "Ann").error)


func test_misuse_gets_a_clear_error():
	use(SHEETS)
	var mind = _mind()
	expect("Did you mean `Pet`?")
	check(not mind.ask("Pets"))
	expect("the value `loud` is text")
	same(mind.react("say", "Ann", "cat", {"loud": "very"}).rule, "Cat")
	expect("in remember(), a memory lasts 0 to 1000000 turns")
	mind.remember("x", 1, -1)
	expect("cannot be NaN")
	mind.mood = NAN
	var stray = GrsMind.new()
	add_child(stray)
	expect("must be a child of a GrsActor")
	check("GrsActor" in stray.react("say", "Ann", "cat").error)
	same([stray.mood, stray.face, stray.actor, stray.recall("x")], [50.0, "", null, null])


func test_an_actor_has_the_facts_only_while_it_has_a_mind():
	use("name,concept,criteria,response\nMoody,idle,mood=50,moody")
	var mind = _mind()
	var actor = mind.actor
	same(reply(actor, "idle"), "moody")
	actor.remove_child(mind)
	same(reply(actor, "idle"), "")
	actor.add_child(mind)
	actor.add_child(GrsMind.new())
	mind.free()
	same(reply(actor, "idle"), "moody")
	actor.get_child(0).free()
	same(reply(actor, "idle"), "")


func test_a_games_verb_finds_the_turn_over_and_the_effects_before_it_done():
	var rows = "Hook,hook,,,Hm.,mem.h:1:2t,mood 7; hook; mood 1\n== verbs\nname\nhook\n== lexicon"
	use(SHEETS.replace("== lexicon", rows))
	var mind = _mind()
	var saves = []
	GRS.register_effect("hook", func(_actor): saves.append(GRS.save_state()))
	same(mind.react("hook", "Ann", "idiot").mood, 38.0)
	same(GRS.load_state(saves[0]), OK)
	same([mind.mood, mind.recall("h")], [37.0, 1])
	check("repeat" in mind.react("say", "Ann", "idiot").tags)

	GRS.register_effect("hook", func(_actor): GRS.reset())
	same(mind.react("hook", "Ann", "idiot").mood, 51.0)
	check("repeat" not in mind.react("say", "Ann", "idiot").tags)
	GRS.register_effect("hook", Callable())


func test_a_handler_may_react_again_or_free_the_character():
	use(SHEETS)
	var looping = _mind()
	var again = func(_it): looping.react("say", "Ann", "cat")
	looping.reacted.connect(again)
	expect("at most 64 levels deep")
	same(looping.react("say", "Ann", "cat").rule, "Cat")
	looping.reacted.disconnect(again)

	var doomed = _mind("Doomed")
	doomed.actor.said.connect(func(_text): doomed.actor.get_parent().queue_free())
	same(doomed.react("say", "Ann", "hello").lines.size(), 2)
	await frames(2)
	check(not is_instance_valid(doomed))
