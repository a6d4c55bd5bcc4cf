extends "res://box_case.gd"
## Grammar, domains, names, and a change of language in the middle of things.

const LINES = """
	name,who,concept,response,id
	Coins,,coins,You have {n} coins.,
	Fell,,fell,I fell.,fell
	Gift,,gift,{name} gets {thing:tr} from {giver:tr}.,
	Cats,,cats,"{n, plural, one {# cat} few {# koty} other {# cats}}",
	Halt,Gate Guard,halt,Halt!,
	== actors
	name,display_name,death_line,body_line,carries
	Em,Emily,{who:tr} is {gender},Was {gender},kit
	Bo,,"{gender, select, female {she} other {they}}",,
	== items
	id,name
	kit,Medkit
"""
const FELL = "{gender, select, female {Upadłam} other {Upadłem}}."
const TALK = {
	"Need something?": "Czego?",
	"Sword": "{from.gender, select, female {Chciałabym} other {Chciałbym}} miecz",
	"Too dear.": "Za drogo.",
	"One[wait=1] two[mark=boom] three.": "Raz[mark=boom][wait=1] dwa trzy cztery.",
	"Psst.": "Hej.",
	"Em": "Emka",
}


func _add(locale, messages, domain = ""):
	var translation = Translation.new()
	translation.locale = locale
	for key in messages:
		if messages[key] is Array:
			translation.add_plural_message(key, messages[key])
		else:
			translation.add_message(key, messages[key])
	TranslationServer.get_or_add_domain(domain).add_translation(translation)
	return translation


func _counts(actor, concept, numbers):
	return " | ".join(numbers.map(func(n): return reply(actor, concept, {"n": n})))


func clean_up():
	super()
	for node in [box, story].filter(func(it): return not it.is_inside_tree()):
		node.free()
	TranslationServer.get_or_add_domain("").set_locale_override("")
	TranslationServer.remove_domain("dialogue")
	TranslationServer.pseudolocalization_enabled = false
	ProjectSettings.set_setting("grs/source_language", "en")


func test_gettext_plurals_and_choices_follow_the_language_of_the_text():
	use(LINES)
	var em = spawn("Em")
	var coins = "You have {n} coins."
	_add("ru", {coins: ["{n} монета", "{n} монеты", "{n} монет"]})
	_add("ar", {coins: "{n, plural, zero {٠} one {١} two {٢} few {قليل} many {كثير} other {#}}"})
	_add("ar_EG", {coins: ["0", "1", "2", "few", "many", "other"]})
	_add("ja", {coins: "{n, plural, one {x} other {#枚}}"})
	_add("tr", {coins: "{n} altın", "other": ["a", "b"]})
	var expected = {
		"ru": "1 монета | 2 монеты | 5 монет | 11 монет | -21 монета | 1.5 монеты",
		"ar": "١ | ٢ | قليل | كثير | كثير | 1.5",
		"ar_EG": "1 | 2 | few | many | many | other",
		"ja": "1枚 | 2枚 | 5枚 | 11枚 | -21枚 | 1.5枚",
		"tr": "1 altın | 2 altın | 5 altın | 11 altın | -21 altın | 1.5 altın",
	}
	for locale in expected:
		TranslationServer.set_locale(locale)
		same(_counts(em, "coins", [1, 2, 5, 11, -21, 1.5]), expected[locale])
	# An untranslated line is in the sheets' language, whatever the player's is.
	TranslationServer.set_locale("ru")
	same(_counts(em, "cats", [3, 21]), "3 cats | 21 cats")
	ProjectSettings.set_setting("grs/source_language", "pl")
	await frames(2)
	same(_counts(em, "cats", [3]), "3 koty")


func test_a_speaker_has_its_own_wording_and_a_translation_sees_bound_facts():
	use(LINES)
	var polish = _add("pl", {"fell": FELL})
	polish.add_message("I fell.", "Leżę!", "Gate Guard")
	TranslationServer.set_locale("pl")
	var em = spawn("Em")
	em.facts.bind_fact("gender", func(): return "female")
	var replies = [em, spawn("Bo"), spawn("gate guard")].map(func(it): return reply(it, "fell"))
	same(replies, ["Upadłam.", "Upadłem.", "Leżę!"])


func test_only_a_value_that_asks_for_it_is_translated():
	use(LINES)
	var em = spawn("Em")
	var facts = {"name": "Sword", "thing": "Sword", "giver": "Em"}
	same(reply(em, "gift", facts), "Sword gets Sword from Emily.")
	_add("pl", {"Sword": "[Miecz]", "Emily": "Emilka", "Medkit": "Apteczka"})
	TranslationServer.set_locale("pl")
	same(response_to(em, "gift", facts).bbcode, "Sword gets [lb]Miecz[rb] from Emilka.")
	em.stop()
	same(
		reply(em, "gift", facts.merged({"thing": "kit"}, true)), "Sword gets Apteczka from Emilka."
	)


func test_a_value_is_not_taken_for_a_lines_id():
	use(LINES)
	_add("pl", {"fell": FELL, "fell:tr": "Skóra"})
	TranslationServer.set_locale("pl")
	same(
		reply(spawn("Em"), "gift", {"name": 1, "thing": "fell", "giver": 2}), "1 gets Skóra from 2."
	)


func test_a_death_is_worded_for_the_dead_and_not_for_the_leader():
	await _shop(LINES)
	var lines = []
	story.fate_shown.connect(func(_npc, _how, line): lines.append(line.text))
	story.container_opened.connect(func(_id, line): lines.append(line.text))
	sam.facts.set_fact("gender", "female")
	var em = GRS.get_actor("Em")
	em.facts.initial_facts = {"gender": "neuter"}
	story.kill("Em")
	story.kill("Bo")
	await frames(3)
	em.get_parent().free()
	story.open("Em")
	same(lines, ["Emily is neuter", "they", "Was neuter"])


func test_subtitles_show_the_display_name_in_the_players_language():
	use(LINES)
	var subtitles = GrsSubtitles.new()
	add_child(subtitles)
	_add("pl", {"Emily": "Emilka", "Gate Guard": "Strażnik", "Halt!": "Stój!"})
	var em = spawn("Em")
	em.dispatch("fell")
	spawn("gate guard").dispatch("halt")
	same(texts_in(subtitles), ["Emily: I fell.", "gate guard: Halt!"])
	TranslationServer.set_locale("pl")
	same(texts_in(subtitles), ["Emilka: I fell.", "Strażnik: Stój!"])
	same(em.get_display_name(), "Emilka")


func test_domains_and_overrides_work_as_they_do_for_tr():
	use(LINES)
	var em = spawn("Em")
	var guard = spawn("Gate Guard")
	for title in ["", "dialogue"]:
		_add("pl", {"fell": "Bum " + title, "Halt!": "Stój " + title}, title)
		TranslationServer.get_or_add_domain(title).set_locale_override("pl")
		set_translation_domain(title)
		same([reply(em, "fell"), reply(guard, "halt")], [em.tr("fell"), guard.tr("Halt!")])
		same(reply(em, "fell"), "Bum " + title)
	var line = response_to(guard, "halt")
	TranslationServer.get_or_add_domain("dialogue").set_locale_override("de")
	same(line.text, "Halt!")
	TranslationServer.get_or_add_domain("dialogue").set_locale_override("pl")
	same(line.text, "Stój dialogue")
	guard.free()
	same(line.text, "Stój dialogue")
	em.set_message_translation(false)
	same(reply(em, "fell"), "I fell.")
	em.set_message_translation(true)
	TranslationServer.get_or_add_domain("dialogue").enabled = false
	same(reply(em, "fell"), "I fell.")
	set_translation_domain("unheard_of")
	same([reply(em, "fell"), TranslationServer.has_domain("unheard_of")], ["I fell.", false])


func test_a_storys_texts_go_by_its_own_domain():
	await _shop()
	_add("en", {"Coin": "Penny", "Need something?": "Well?"}, "dialogue")
	story.set_translation_domain("dialogue")
	story.talk("Em")
	same([story.item("coin").name, story.current_line().text], ["Penny", "Well?"])


func test_a_player_of_the_sheets_language_gets_the_sheets_text():
	ProjectSettings.set_setting("grs/source_language", "pt_BR")
	use(LINES)
	var em = spawn("Em")
	_add("en", {"fell": "English", "Emily": "English"})
	_add("pt_PT", {"fell": "Portugal"})
	var expected = {"pt_BR": "I fell.", "pt_PT": "Portugal", "ja": "English"}
	for locale in expected:
		TranslationServer.set_locale(locale)
		same(reply(em, "fell"), expected[locale])
	TranslationServer.set_locale("pt_BR")
	same(em.get_display_name(), "Emily")


func test_a_derived_id_is_a_key_also_once_an_options_id_has_replaced_it():
	var sheet = "name,concept,response\nA,a,A\n== dialog\nnpc,node,option,reply,ends,id\n"
	sheet += "Em,start,Bye,Mind the step.,yes,"
	await _shop(sheet)
	story.talk("Em")
	var option = story.options()[0].id
	story.choose(0)
	_add("pl", {option: "Pa", story.current_line().id: "Uwaga."})
	TranslationServer.set_locale("pl")
	for id in ["", option]:
		story.end_talk()
		use(sheet + id)
		story.talk("Em")
		same(story.options()[0].text, "Pa")
		story.choose(0)
		same(story.current_line().text, "Uwaga.")


func test_a_change_of_language_reaches_the_box_the_bubbles_and_the_responses():
	_add("pl", TALK)
	await _open()
	sam.facts.set_fact("gender", "female")
	var bubble = GrsSpeechBubble2D.new()
	GRS.get_actor("Bo").add_sibling(bubble)
	GRS.get_actor("Bo").dispatch("bark")
	var sword = story.options()[0]
	TranslationServer.set_locale("pl")
	same([story.current_line().text, sword.text], ["Czego?", "Chciałabym miecz"])
	same(story.options()[1].locked_text, "Za drogo.")
	await frames(2)
	same(_shown(), ["Chciałabym miecz", "Crown\nZa drogo.", "Tale", "Bye", "Czego?"])
	same([texts_in(bubble), _line().visible_characters], [["Hej."], -1])
	check(box.find_children("*", "Label", true, false).any(func(it): return it.text == "Emka"))
	box.show_history(true)
	TranslationServer.set_locale("en")
	await frames(2)
	same(_shown(), ["Em\nNeed something?", "Need something?"])
	check(story.choose(sword))


func test_a_line_that_is_appearing_goes_on_in_the_new_language_and_marks_once():
	_add("pl", TALK)
	await _shop()
	var marks = []
	box.mark_reached.connect(marks.append)
	story.talk("Em", "tale")
	await frames(20)
	TranslationServer.set_locale("pl")
	await frames(2)
	same(
		[_line().get_parsed_text(), box.is_revealing(), marks],
		["Raz dwa trzy cztery.", true, ["boom"]]
	)
	TranslationServer.set_locale("en")
	await box.line_revealed
	await frames(1)
	same([_line().get_parsed_text(), marks], ["One two three.", ["boom"]])


func test_a_line_keeps_the_facts_that_other_languages_need():
	use(LINES)
	_add("pl", {"fell": FELL})
	var em = spawn("Em")
	var line = response_to(em, "fell", {"gender": "female", "secret": 1})
	var data = through_json(line.to_dictionary())
	same(data.facts, {"gender": "female"})
	var save = GRS.save_bytes()
	TranslationServer.set_locale("pl")
	same(line.text, "Upadłam.")
	heard()
	spawn("Bo").play_remote(data)
	GRS.load_bytes(save)
	GRS.advance(0.1)
	same(heard(), ["Upadłam.", "Upadłam."])


func test_pseudolocalization_leaves_a_choice_working():
	use(LINES)
	TranslationServer.pseudolocalization_enabled = true
	var expected = "1" + TranslationServer.pseudolocalize(" cat")
	same(reply(spawn("Em"), "cats", {"n": 1}), expected)
