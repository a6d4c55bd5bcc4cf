extends RefCounted
## Follows one line in a dialogue box, from its first letter until the player could have read it.

signal letters_shown(count: int)
signal mark_reached(mark: String)
signal revealed(line: GrsResponse)

const _Speech := preload("speech.gd")
const _Typewriter := preload("typewriter.gd")

var line: GrsResponse
var is_revealed: bool = true
## Whether the end of the line has been in view. The options wait for that.
var is_read: bool = true
var is_voiced: bool = false

var _speech: _Speech
var _typewriter: _Typewriter
var _frames: int = 0
## The name and the text that the panel shows.
var _wording: PackedStringArray = []


func _init(speech: _Speech) -> void:
	_speech = speech


func start(next: GrsResponse, characters_per_second: float) -> void:
	line = next
	is_revealed = false
	is_read = false
	_show(characters_per_second)


## Shows the line in a new language, as far as it had been shown in the last.
func follow_language(characters_per_second: float) -> void:
	if line == null or _wording == PackedStringArray([line.display_name, line.bbcode]):
		return
	var earlier: _Typewriter = _typewriter
	_show(characters_per_second)
	_typewriter.take_over(earlier)
	_speech.reveal(-1 if is_revealed else _typewriter.shown, false)


func clear() -> void:
	line = null
	is_revealed = true
	is_read = true


func advance(delta: float) -> void:
	if line == null:
		return
	_frames += 1
	# New text takes a frame to find its height.
	is_read = is_read or (is_revealed and _frames > 1 and not _speech.can_scroll_on())
	_show_letters(_typewriter.advance(delta), _typewriter.seconds > 0.0)


## Shows the whole line. The signals come outside the event, since their handlers may free anything.
func skip() -> void:
	_show_letters.call_deferred(_typewriter.finish(), false)


## Turns the line's pages in step with its time, and returns whether that time is over.
func read_on(least_seconds: float) -> bool:
	if line == null or not is_revealed or line.duration < 0.0:
		return false
	var due: float = maxf(line.duration, _typewriter.seconds + least_seconds)
	if not is_read and _typewriter.elapsed >= due * _speech.share_seen():
		_speech.scroll_pages(1)
	return is_read and _typewriter.elapsed >= due


func _show(characters_per_second: float) -> void:
	var voice: float = _voice_seconds()
	is_voiced = voice > 0.0
	_frames = 0
	_wording = [line.display_name, line.bbcode]
	_typewriter = _Typewriter.new(_speech.start(line), line.pacing, characters_per_second, voice)


func _voice_seconds() -> float:
	var system := _speech.get_node(^"/root/GRS") as GrsSystem
	var clip: AudioStream = system.load_clip(line.audio) if line.audio else null
	var lengths: Array = [clip.get_length(), line.duration] if clip else []
	lengths = lengths.filter(func(it: float) -> bool: return it > 0.0)
	return lengths.min() if lengths else 0.0


func _show_letters(marks: PackedStringArray, follows: bool) -> void:
	if is_revealed or not is_instance_valid(_speech):
		return
	var whole: GrsResponse = line if _typewriter.is_done() else null
	var count: int = _typewriter.shown
	var has_grown: bool = _speech.reveal(count, follows)
	is_revealed = whole != null
	if is_revealed:
		_speech.reveal(-1, false)
	if has_grown:
		letters_shown.emit(count)
	for mark: String in marks:
		mark_reached.emit(mark)
	if whole:
		revealed.emit(whole)
