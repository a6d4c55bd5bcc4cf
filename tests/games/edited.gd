extends TestCase
## Saves its own sheets while it runs, as a writer beside it would.

const DATABASE = "res://talk/talk.tres"
const RULES = "name,concept,flags,response\nOnce,once,norepeat,Once.\nHi,hi,,%s\n"


func _ready():
	GRS.load_database(load(DATABASE))
	var em = spawn("Em")
	em.facts.set_fact("kept", 1)
	same([reply(em, "once"), reply(em, "hi")], ["Once.", "Old."])

	# These texts have one length and are saved within a second, so a check of the file's time and
	# size would miss a change.
	for text in ["One.", "Two.", "Six."]:
		await _save("rules.csv", RULES % text)
		same(reply(em, "hi"), text)
	same([reply(em, "once"), em.facts.get_fact("kept")], ["", 1])

	GRS.load_database(load(DATABASE))
	same(reply(em, "hi"), "Six.")
	get_tree().paused = true
	em.process_mode = PROCESS_MODE_ALWAYS
	await _save("more.csv", "name,concept,response\nNew,new,New.\n")
	same(reply(em, "new"), "New.")

	for broken in [["more.csv", "New,new,No header.\n"], ["rules.csv", RULES % '"Open']]:
		expect("res://talk was not reloaded")
		await _save(broken[0], broken[1])
		same([reply(em, "hi"), reply(em, "new")], ["Six.", "New."])
	DirAccess.remove_absolute("res://talk/more.csv")
	await _save("rules.csv", RULES % "Mended.")
	same([reply(em, "hi"), em.explain("new").outcome], ["Mended.", "no_match"])

	await _save("book.xlsx", FileAccess.get_file_as_bytes("res://book.bin"))
	same(reply(em, "book"), "From a tab.")

	GRS.unload_database(load(DATABASE))
	await _save("rules.csv", RULES % "Unloaded.")
	same(em.explain("hi").outcome, "no_match")
	GRS.load_database(load(DATABASE))
	same(reply(em, "hi"), "Unloaded.")
	print("%d passed, %d failed" % [checks - failures, failures])
	get_tree().quit()


## The game looks at its sheets at the end of the first frame after a quarter of a second.
func _save(file, contents):
	var bytes = contents.to_utf8_buffer() if contents is String else contents
	FileAccess.open("res://talk/" + file, FileAccess.WRITE).store_buffer(bytes)
	OS.delay_msec(260)
	await frames(2)
