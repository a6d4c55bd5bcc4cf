extends TestCase
## The `audio` column.

const SHEETS = """
	name,concept,response,delay,audio
	Hello,hello,Hello.,,res://fixtures/voice/hello.wav
	Short,short,Short.,0.1,res://fixtures/voice/hello.wav
	Hit,hit,Ow.,,res://fixtures/voice/ow.wav
	Lost,lost,Lost.,,res://fixtures/voice/gone.wav
	Script,script,Script.,,res://runner.gd
	== concepts
	name,priority
	hit,5
"""

var responses = []


func _voiced(player):
	use(SHEETS)
	var em = spawn("Em%d" % get_child_count())
	em.add_sibling(player)
	em.voice_player = player
	em.responded.connect(responses.append)
	return em


func clean_up():
	super()
	stop_players()


func test_a_clip_plays_on_any_kind_of_player_and_sets_the_busy_time():
	for player in [AudioStreamPlayer.new(), AudioStreamPlayer2D.new(), AudioStreamPlayer3D.new()]:
		var em = _voiced(player)
		var signals = watch(em)
		em.dispatch("hello")
		same([player.playing, player.stream.resource_path], [true, responses[-1].audio])
		GRS.advance(0.49)
		check(em.is_busy())
		GRS.advance(10.0)
		same(signals, ["responded Hello.", "said Hello.", "end Hello."])


func test_the_time_is_the_same_with_no_player_and_follows_the_pitch():
	var em = _voiced(AudioStreamPlayer.new())
	em.voice_player.pitch_scale = 0.5
	reply(em, "hello")
	em.voice_player.free()
	reply(em, "hello")
	same(responses.map(func(it): return it.duration), [1.0, 0.5])


func test_a_clip_stops_when_it_is_cut_off_and_finishes_once():
	var em = _voiced(AudioStreamPlayer.new())
	var signals = watch(em)
	for cut in [em.stop, em.finish, GRS.stop_all]:
		em.dispatch("hello")
		cut.call()
		check(not em.voice_player.playing)
	em.dispatch("hello")
	em.dispatch("hit")
	same([em.voice_player.playing, em.voice_player.stream.get_length()], [true, 0.25])
	em.voice_player.stop()
	GRS.advance(10.0)
	var ends = signals.filter(func(it): return it.left(3) in ["cut", "end"])
	same(ends, ["cut Hello.", "end Hello.", "cut Hello.", "cut Hello.", "end Ow."])


func test_a_delay_wins_over_the_clip_which_plays_out_unless_it_loops():
	var em = _voiced(AudioStreamPlayer.new())
	em.dispatch("short")
	GRS.advance(0.1)
	same([em.is_busy(), em.voice_player.playing], [false, true])
	em.voice_player.stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	em.dispatch("short")
	GRS.advance(0.1)
	check(not em.voice_player.playing)
	em.voice_player.stream.loop_mode = AudioStreamWAV.LOOP_DISABLED


func test_a_clip_follows_the_locale():
	var em = _voiced(AudioStreamPlayer.new())
	for locale in ["en", "fr", "de"]:
		speak_in(locale)
		reply(em, "hello")
	same(responses.map(func(it): return it.duration), [0.5, 0.75, 0.5])


func test_a_missing_clip_warns_once_and_the_text_still_plays():
	var em = _voiced(AudioStreamPlayer.new())
	var signals = watch(em)
	expect("there is no audio clip at res://fixtures/voice/gone.wav")
	expect("there is no audio clip at res://runner.gd")
	for concept in ["lost", "lost", "script"]:
		em.dispatch(concept)
		GRS.advance(10.0)
	same([heard(), responses[0].duration], [["Lost.", "Lost.", "Script."], 1.3])
	same([signals.count("end Lost."), em.voice_player.playing], [2, false])


func test_only_an_audio_player_is_taken():
	var em = spawn("Em")
	expect("a voice_player must be an audio stream player, not a Node")
	em.voice_player = self
	check(em.voice_player == null)


func test_a_clip_that_is_playing_out_can_still_be_stopped():
	var em = _voiced(AudioStreamPlayer.new())
	for cut in [em.stop, GRS.stop_all, GRS.reset, GRS.load_state.bind(GRS.save_state())]:
		em.dispatch("short")
		GRS.advance(0.2)
		cut.call()
		check(not em.voice_player.playing, str(cut))
