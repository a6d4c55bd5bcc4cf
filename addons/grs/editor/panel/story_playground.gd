@tool
extends HSplitContainer
## Plays talks and conversations step by step, and steps back to any earlier choice.

signal rule_chosen(rule: String)

const Look := preload("../widgets/look.gd")
const Prose := preload("../widgets/prose.gd")
const SeedField := preload("../widgets/seed_field.gd")
const Table := preload("../widgets/table.gd")
const Workspace := preload("../workspace.gd")
const SheetView := preload("sheet_view.gd")

const SECONDS_WAITED: int = 10
const INVITATION: String = "Click a step below to begin. All that is said appears here."

var transcript := Prose.new(true)
var headline := Prose.new()
var choices := Table.new([["", 2, 120], ["", 3, 120]])
var choice_filter: LineEdit = Look.search_field("Filter", _restart.bind(choices))
var state := Table.new([["", 3, 90], ["", 2, 70]])
var state_filter: LineEdit = Look.search_field(
	"Filter items, quests and facts", _restart.bind(state)
)
var typed_step := LineEdit.new()
var seed_field := SeedField.new(func(number: int) -> void: _act(&"story_set_seed", [number]))
var sheet: SheetView
var saved: Label = Look.wrapped_label("", "faint")
var restart_button: Button = Look.flat_button(
	"Restart", &"Reload", "Goes back to a new game.", _act.bind(&"story_go_to", [0])
)
var back_button: Button = Look.flat_button("Back", &"Back", "Takes the last step back.", _step_back)
var forward_button: Button = Look.flat_button(
	"Forward", &"Forward", "", _act.bind(&"story_step_forward")
)
var leave_button: Button = Look.flat_button(
	"Leave", &"Close", "Walks away from the talk.", _act.bind(&"story_take", ["leave"])
)
var wait_button: Button = Look.flat_button(
	"Wait %d s" % SECONDS_WAITED,
	&"Time",
	"Lets cooldowns and memories run out.",
	_act.bind(&"story_take", ["wait %d" % SECONDS_WAITED])
)
var save_button: Button = Look.flat_button(
	"Save as Test", &"Save", "Writes these steps to a new tests sheet.", _save_test
)

var _workspace: Workspace
var _steps_taken: int = 0
var _clock: Label = Look.label("", "faint")


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	sheet = SheetView.new(workspace)
	sheet.mark_tone = "link"
	sheet.custom_minimum_size.y = Look.px(120)
	saved.hide()
	transcript.scroll_following = true
	typed_step.placeholder_text = "Or type a step, such as: send greet to Marta"
	typed_step.accessibility_name = "Step"
	typed_step.size_flags_horizontal = SIZE_EXPAND_FILL
	choice_filter.size_flags_vertical = SIZE_SHRINK_END
	choice_filter.size_flags_stretch_ratio = 0.42
	var bar := HFlowContainer.new()
	Look.fill(bar, [restart_button, back_button, forward_button, leave_button, wait_button])
	Look.fill(bar, [save_button, Look.spacer(), _clock])
	var next: Control = Look.column(
		[Look.row([headline, choice_filter]), choices, Look.row([typed_step, seed_field])]
	)
	var split: Control = Look.fill(VSplitContainer.new(), [transcript, next, sheet])
	var stage: Control = Look.column([bar, saved, Look.expand(split)])
	Look.fill(self, [Look.expand(stage, 2.4), Look.column([state_filter, state])])

	choices.source = func(limit: int) -> Dictionary:
		return _workspace.studio.story_choices(choice_filter.text, limit)
	state.source = func(limit: int) -> Dictionary:
		return _workspace.studio.story_state(state_filter.text, limit)
	choices.placeholder.text = "Nothing to choose. A dialog or a conversations sheet gives steps."
	# Only a click or Enter takes a step, so that the arrow keys can move through the list.
	choices.item_mouse_selected.connect(_on_clicked, CONNECT_DEFERRED)
	choices.gui_input.connect(_on_choices_input)
	state.edited.connect(_edit)
	transcript.followed.connect(_follow)
	typed_step.text_submitted.connect(_take_typed)


func refresh() -> void:
	var view: Dictionary = _workspace.current().story_view()
	var said: Array = view["transcript"]
	_steps_taken = view["steps_taken"]
	transcript.show_paragraphs(Prose.sentence(INVITATION) if said.is_empty() else said)
	headline.show_paragraphs(view["headline"])
	for button: Button in [restart_button, back_button, save_button]:
		button.disabled = _steps_taken == 0
	forward_button.disabled = view["next_step"] == null
	forward_button.tooltip_text = "Takes the next step again: %s" % view["next_step"]
	if forward_button.disabled:
		forward_button.tooltip_text = "Takes a step again that was taken back."
	leave_button.disabled = not view["is_talking"]
	seed_field.set_value_no_signal(view["seed"])
	_clock.text = view["clock"]
	sheet.hide()
	choices.deselect_all()
	choices.refresh()
	state.refresh()


## Shows other steps. `refresh` alone keeps a saved test's name, since saving causes a refresh.
func reload() -> void:
	saved.hide()
	refresh()


## Takes the step of a row of `choices`. For a closed option, it shows the cell that closes it.
func choose(key: String) -> void:
	var cell: Variant = _workspace.current().story_choose(key)
	if cell == null:
		choice_filter.text = ""
		reload()
	else:
		_follow(cell)


func _on_clicked(_position: Vector2, button: MouseButton) -> void:
	if button == MOUSE_BUTTON_LEFT and not choices.selected_key().is_empty():
		choose(choices.selected_key())


func _on_choices_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_accept") and not choices.selected_key().is_empty():
		choose.call_deferred(choices.selected_key())


func _follow(link: Dictionary) -> void:
	match link["kind"]:
		"step":
			_act(&"story_go_to", [link["count"]])
		"rule":
			rule_chosen.emit(link["name"])
		"row":
			sheet.show()
			sheet.show_link(link)


func _restart(table: Table) -> void:
	table.restart()


func _step_back() -> void:
	_act(&"story_go_to", [_steps_taken - 1])


func _edit(group: String, key: String, text: String) -> void:
	_act(&"story_edit", [group, key, text])


func _take_typed(text: String) -> void:
	var before: int = _steps_taken
	_act(&"story_take", [text])
	if _steps_taken > before:
		typed_step.text = ""


func _save_test() -> void:
	saved.text = _workspace.describe_saved_test(_workspace.current().story_save_test())
	saved.show()


func _act(method: StringName, arguments: Array = []) -> void:
	_workspace.current().callv(method, arguments)
	reload()
