extends TestCase
## The base of the dialogue box's suites: a shop on the screen, and a player's hands.

const SHEETS = """
	name,concept,response
	Bark,bark,Psst.
	== dialog
	npc,node,speaker,say,option,reply,locked,timeout,effects,next,ends,audio,x_face
	Em,start,,Need something?,,,,,,,,,
	,,,,Sword,,,,,sword,,,
	,,,,Crown,,Too dear.,,take coin 9,,,,
	,,,,Tale,,,,,tale,,,
	,,,,Bye,,,,,,yes,,
	,sword,,All you have.,,,,,,,,,
	,,,,Buy,Done.,,,flag bought,,yes,,
	,,,,Not now,,,,,,yes,,
	,,,,Haggle,,No coin.,,take coin,,yes,,
	,,,,Go,,,,,,yes,,
	,tale,,One[wait=1] two[mark=boom] three.,,,,,,,,,glad
	,,Bo,Oh.,,,,,,,yes,,
	,bomb,,Quick! Which of these two wires is it?,,,,,,,,,
	,,,,Red,Phew.,,,,,yes,,
	,,,,Freeze,Boom.,,2,,,yes,,
	,voiced,,A long line in little time.,,,,,,,yes,res://fixtures/voice/hello.wav,
	,gate,,Watch.,,,,,open_gate,sword,,,
	== verbs
	name,waits
	open_gate,yes
	== items
	id,name
	coin,Coin
	== actors
	name,portrait
	Em,res://fixtures/portraits/em_{face}.svg
"""

var box = GrsDialogueBox.new()
var story = GrsStory.new()
var sam


func _shop(sheets = SHEETS):
	get_window().size = Vector2i(1152, 648)
	GRS.auto_advance = true
	use(sheets)
	sam = spawn("Sam")
	spawn("Em")
	spawn("Bo")
	story.party = [sam]
	add_child(story)
	add_child(box)
	await frames(1)


## Opens a talk whose lines show at once.
func _open(node = "", sheets = SHEETS):
	box.characters_per_second = 0.0
	await _shop(sheets)
	check(story.talk("Em", node))
	await frames(35)


func _shown():
	return texts_in(box)


func _line():
	return labels_in(box)[-1]


func _button(text):
	var buttons = box.find_children("*", "Button", true, false)
	return buttons.filter(func(it): return it.text == text and it.is_visible_in_tree()).front()


func _spot_of(control):
	return control.get_global_transform_with_canvas() * (control.size / 2.0)


func _focused():
	return get_viewport().gui_get_focus_owner().text


func _send(event):
	Input.parse_input_event(event)
	Input.flush_buffered_events()


## Presses and releases, and gives the box a few frames.
func _stroke(event, properties):
	for property in properties:
		event.set(property, properties[property])
	for is_down in [true, false]:
		event = event.duplicate()
		event.pressed = is_down
		_send(event)
	await frames(4)


func _click(spot, is_double = false):
	var motion = InputEventMouseMotion.new()
	motion.position = spot
	_send(motion)
	var properties = {position = spot, button_index = MOUSE_BUTTON_LEFT, double_click = is_double}
	await _stroke(InputEventMouseButton.new(), properties)


func _tap(spot):
	await _stroke(InputEventScreenTouch.new(), {position = spot})


func _key(keycode, is_echo = false):
	await _stroke(InputEventKey.new(), {keycode = keycode, echo = is_echo})


func _pad(button, device = 0):
	await _stroke(InputEventJoypadButton.new(), {button_index = button, device = device})
