extends Node
## Says one line in three languages, each once its clip has been loaded ahead.

const TAKES = {"en": "en/em/hi", "fr": "fr/em/hi", "ja": "en/em/hi"}


func _ready():
	GRS.load_database(load("res://talk/talk.tres"))
	var em = GrsActor.new()
	em.actor_name = "Em"
	add_child(em)
	for locale in TAKES:
		TranslationServer.set_locale(locale)
		var path = "res://voice/%s.wav" % TAKES[locale]
		var deadline = Time.get_ticks_msec() + 20000
		while not ResourceLoader.has_cached(path) and Time.get_ticks_msec() < deadline:
			await get_tree().process_frame
		var was_ready = ResourceLoader.has_cached(path)
		var report = func(line): print(locale, " ", was_ready, " ", snappedf(line.duration, 0.01))
		em.responded.connect(report, CONNECT_ONE_SHOT)
		em.dispatch("hi")
		em.stop()
	print("unused ", ResourceLoader.exists("res://voice/en/em/gone.wav"))
	get_tree().quit()
