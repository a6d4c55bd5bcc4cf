extends TestCase
## A line lasts as long as the clip that really plays, for each kind of stream.

var _durations = []


func clean_up():
	super()
	stop_players()


func _tone(seconds):
	var clip = AudioStreamWAV.new()
	var data = PackedByteArray()
	clip.mix_rate = 1000
	data.resize(int(seconds * 1000))
	clip.data = data
	return clip


func _randomizer(lengths):
	var takes = AudioStreamRandomizer.new()
	for seconds in lengths:
		takes.add_stream(-1, _tone(seconds))
	return takes


func _interactive(streams):
	var clips = AudioStreamInteractive.new()
	clips.clip_count = streams.size()
	for index in streams.size():
		clips.set_clip_stream(index, streams[index])
	return clips


func _speaker(stream):
	var path = "user://take_%d.res" % stream.get_instance_id()
	same(ResourceSaver.save(stream, path), OK)
	use("name,concept,response,audio\nHi,hi,Hi.," + path)
	var em = spawn("Em%d" % get_child_count())
	em.voice_player = AudioStreamPlayer.new()
	em.add_sibling(em.voice_player)
	em.responded.connect(func(it): _durations.append(it.duration))
	return em


## Returns the seconds that Godot's mixer really takes to play the player's stream.
func _mixed(player):
	var playback = player.stream.instantiate_playback()
	var block = int(AudioServer.get_mix_rate() / 50.0)
	var blocks = 0
	playback.start()
	while playback.is_playing() and blocks < 1000:
		playback.mix_audio(player.pitch_scale, block)
		blocks += 1
	return blocks / 50.0


func _check_line(em):
	em.stop()
	em.dispatch("hi")
	var mixed = _mixed(em.voice_player)
	check(absf(_durations[-1] - mixed) < 0.2, "%s s for %s s" % [_durations[-1], mixed])


func test_a_randomizers_line_lasts_as_long_as_this_take_and_not_the_one_before():
	var em = _speaker(_randomizer([1, 3, 5]))
	for line in 12:
		_check_line(em)
		check(line == 0 or _durations[-1] != _durations[-2], "a take came twice in a row")
	check([1.0, 3.0, 5.0].all(_durations.has))


func test_a_randomizer_keeps_its_order_and_its_pitch_counts():
	var takes = _randomizer([2, 8])
	takes.playback_mode = AudioStreamRandomizer.PLAYBACK_SEQUENTIAL
	takes.random_pitch = 1.5
	var em = _speaker(takes)
	for line in 6:
		_check_line(em)
		same(_durations[-1] > 4.0, line % 2 == 1)
	check(_durations[0] != _durations[2])
	em.stop()
	same(em.voice_player.pitch_scale, 1.0)


func test_an_interactive_stream_lasts_through_the_clips_that_it_advances_to():
	var clips = _interactive([_tone(9), _tone(2), _randomizer([3])])
	clips.initial_clip = 1
	reply(_speaker(clips.duplicate()), "hi")
	clips.set_clip_auto_advance(1, AudioStreamInteractive.AUTO_ADVANCE_ENABLED)
	clips.set_clip_auto_advance_next_clip(1, 2)
	reply(_speaker(clips), "hi")
	same(_durations, [2.0, 5.0])


func test_a_playlist_and_synchronized_streams_last_as_their_parts_do():
	var list = AudioStreamPlaylist.new()
	list.loop = false
	list.fade_time = 0.0
	var layers = AudioStreamSynchronized.new()
	list.stream_count = 2
	layers.stream_count = 2
	for index in 2:
		var part = _randomizer([2, 4]) if index else _tone(1)
		list.set_list_stream(index, part)
		layers.set_sync_stream(index, part)
	for stream in [list, layers]:
		var em = _speaker(stream)
		for line in 4:
			_check_line(em)
