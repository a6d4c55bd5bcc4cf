extends TestCase
## Lines through Godot's translations: German from a CSV, and French from gettext.

const SHEETS = """
	name,concept,responsetype,response,id
	Hello,hello,,"Hello, {name}.",hello_01
	Bye,bye,,Goodbye.,
	Thanks,thanks,,Thanks.,only_english
	Plain,plain,,Nobody translated this.,plain_01
	Wave,wave,anim,wave,
"""


func _all_lines(locale):
	speak_in(locale)
	var actor = GRS.get_actor("em")
	var concepts = ["hello", "bye", "thanks", "plain", "wave"]
	return concepts.map(func(concept): return reply(actor, concept, {"name": "Sam"}))


func test_a_line_goes_by_its_id_else_its_text_and_then_gets_its_facts():
	use(SHEETS)
	spawn("Em")
	var untouched = ["Nobody translated this.", "wave"]
	same(_all_lines("de"), ["Hallo, Sam.", "Tschüss.", "From the fallback."] + untouched)
	same(_all_lines("fr_CA"), ["Sam, bonjour !", "Au revoir, et à bientôt.", "Merci."] + untouched)
	same(_all_lines("en"), ["Hello there, Sam.", "Goodbye.", "From the fallback."] + untouched)


func test_the_busy_time_is_that_of_the_translation_and_the_id_stays():
	use(SHEETS)
	var em = spawn("Em")
	var responses = []
	em.responded.connect(responses.append)
	for locale in ["de", "fr"]:
		speak_in(locale)
		reply(em, "bye")
	same(responses.map(func(it): return it.duration), [1.48, 2.44])
	same(responses[0].id, responses[1].id)


func test_pseudolocalization_leaves_placeholders_alone():
	use(SHEETS)
	spawn("Em")
	TranslationServer.pseudolocalization_enabled = true
	var lines = _all_lines("de")
	var expected = "%sSam." % TranslationServer.pseudolocalize("Hallo, ")
	TranslationServer.pseudolocalization_enabled = false
	same([lines[0], lines[4]], [expected, "wave"])
