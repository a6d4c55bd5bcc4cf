extends TestCase
## `play_remote`, within one process. `multiplayer.rs` runs it between two.

const SHEETS = """
	name,concept,flags,applyactor,responses,x_camera
	Greet,greet,norepeat,met:1,Wave Outer,close
	Other,other,,,Other,
	== responses
	name,responsetype,response,delay,then,id,audio,x_face
	Wave,anim,wave,2,,,,
	Outer,group,Inner,,,,res://fixtures/voice/hello.wav,glad
	Inner,,"Hello, {name}.",,self other,hello_01,,
	Other,,other,1,,,,
"""


## Returns what a server would send for one rule of two responses.
func _sent():
	use(SHEETS)
	var sent = []
	var server = spawn("Server")
	server.responded.connect(func(response): sent.append(response.to_dictionary()))
	server.dispatch("greet", {"name": "[b]{name}"})
	GRS.reset()
	heard()
	return sent


func test_a_rules_responses_play_together_in_the_local_language():
	var sent = _sent()
	speak_in("fr")
	var client = spawn("Client")
	var signals = watch(client)
	var responses = []
	client.responded.connect(responses.append)
	for data in through_json(sent):
		same(client.play_remote(data), OK)
	GRS.advance(10.0)
	var text = "[b]{name}, bonjour !"
	same(
		signals, ["responded wave", "responded " + text, "said " + text, "end " + text, "end wave"]
	)
	same([responses[1].bbcode, responses[1].duration], ["[lb]b[rb]{name}, bonjour !", 0.75])
	same(responses[1].extra, {"x_camera": "close", "x_face": "glad"})


func test_it_chooses_nothing_writes_nothing_and_follows_nothing_up():
	var sent = _sent()
	var client = spawn("Client")
	var signals = watch(client)
	client.dispatch("other")
	client.play_remote(sent[1])
	client.play_remote(sent[1])
	check(client.is_busy())
	GRS.advance(10.0)
	same([signals.count("cut other"), signals.count("cut " + sent[1].text)], [1, 1])
	same([heard().size(), client.facts.to_dictionary()], [3, {}])
	same(client.explain("greet").outcome, "would_fire")


func test_malformed_data_is_refused():
	var good = _sent()[1]
	var client = spawn("Client")
	var wrong = {
		"concept": [null, 3],
		"rule": [null, "Other", "Nobody"],
		"id": [null, [], "nothing"],
		"via": [null, [], [1], ["a", "b"], range(100)],
		"part": [null, -1, 0.5, 2, 1e30, "0"],
		"facts": [null, {1: 1}, {"name": self}, {"name": NAN}, {"name": "x".repeat(70_000)}],
		"type": [null],
		"text": [5],
		"audio": [Vector2.ZERO],
		"duration": [NAN, INF, -2.0, "1"],
	}
	var cases = [{}]
	for key in wrong:
		for value in wrong[key]:
			cases.append(good.merged({key: value}, true))
	for data in cases:
		expect("play_remote() refused a response")
		same(client.play_remote(data), ERR_INVALID_DATA)
	same([heard(), client.is_busy()], [[], false])


func test_a_peer_cannot_choose_the_path_the_text_or_the_time():
	await drop_held_clips()
	var good = _sent()[1]
	var client = spawn("Client")
	var responses = []
	client.responded.connect(responses.append)
	var forged = {
		"audio": "res://fixtures/voice/ow.wav",
		"text": "forged",
		"bbcode": "[img]res://x.png[/img]",
		"type": "quit",
		"duration": 1e6,
		"extra": {"x_face": "res://x.png"},
	}
	same(client.play_remote(good.merged(forged, true)), OK)
	same(responses[0].to_dictionary(), good.merged({"actor": "Client"}, true))
	check(not ResourceLoader.has_cached(forged.audio))
