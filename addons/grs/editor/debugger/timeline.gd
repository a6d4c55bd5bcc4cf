@tool
extends HSplitContainer
## Lists the running game's queries, and shows why the chosen one ended as it did.

signal playground_wanted(debug_log: RefCounted, id: int, speaker: int)
signal rule_wanted(rule: String)

const Look := preload("../widgets/look.gd")
const Prose := preload("../widgets/prose.gd")
const Table := preload("../widgets/table.gd")
const VerdictTable := preload("../widgets/verdict_table.gd")

const NO_ROWS: Dictionary = {"rows": [], "total": 0}

## This view's controls in the tab's toolbar.
var tools: HBoxContainer
var search: LineEdit = Look.search_field("Filter queries", _apply_filter)
var outcomes := MenuButton.new()
var follows: Button = Look.toggle(
	&"MoveDown", "Keeps the newest query in view.", _on_follow_toggled
)
var status: Label = Look.clipped_label("", "faint")
var table := Table.new(
	[
		["Time", 0, 88],
		["Speaker", 1, 70],
		["Concept", 1, 90],
		["Outcome", 0, 112],
		["Line or cause", 6, 60]
	]
)
var story := Prose.new()
var speakers := OptionButton.new()
var rule_search: LineEdit = Look.search_field("Find a rule", _filter_rules)
var try_button: Button = Look.button(
	"Playground", &"Play", "Takes this query and its facts to the Playground.", _try
)
var rules := VerdictTable.new()

var _log: RefCounted
var _id: int = -1
## The id of the first row, which stays the first while the list is not following new queries.
var _first_id: int = 0
var _detail: Control


func _init(debug_log: RefCounted) -> void:
	_log = debug_log
	Look.expand(self)
	_fill_outcomes()
	var clear: Button = Look.flat_button("", &"Clear", "Empties the timeline.", _clear)
	follows.remove_theme_color_override(&"icon_pressed_color")
	status.mouse_filter = MOUSE_FILTER_PASS
	tools = Look.row([search, outcomes, follows, clear, status])
	tools.size_flags_horizontal = SIZE_EXPAND_FILL
	speakers.fit_to_longest_item = false
	speakers.tooltip_text = "Several actors were asked. Choose whose rules to show."
	# These controls go beside the explanation, since the debugger's dock is short.
	var aside: Control = Look.fill(VBoxContainer.new(), [try_button, rule_search, speakers])
	aside.custom_minimum_size.x = Look.px(130)
	_detail = Look.column([Look.row([story, aside]), rules])
	_detail.hide()
	Look.fill(self, [table, _detail])

	table.source = _list
	table.page_size = 200
	table.grows_upward = true
	table.chosen.connect(_on_chosen)
	table.activated.connect(_try.unbind(1))
	table.gui_input.connect(_on_table_input)
	rules.source = _explain
	rules.placeholder.text = "No rule to show."
	rules.activated.connect(rule_wanted.emit)
	speakers.item_selected.connect(_filter_rules.unbind(1))


func refresh(is_live: bool) -> void:
	if not search.text.is_empty() or not _hidden().is_empty():
		table.placeholder.text = "No query passes the filter."
	elif is_live:
		table.placeholder.text = "Waiting for a query."
	else:
		table.placeholder.text = "Run the game with this tab open to see its queries."
	_show_rows()
	if _id >= 0:
		rules.refresh()


## Resets the view for a new run of the game.
func restart() -> void:
	_id = -1
	_detail.hide()
	follows.button_pressed = true
	_show_rows()


func _fill_outcomes() -> void:
	outcomes.text = "Outcomes"
	outcomes.flat = false
	outcomes.focus_mode = FOCUS_ALL
	outcomes.theme_type_variation = &"FlatMenuButton"
	Look.keep_icon(outcomes, &"icon", &"FilenameFilter")
	var menu: PopupMenu = outcomes.get_popup()
	menu.hide_on_checkable_item_selection = false
	for outcome: String in _log.outcomes():
		menu.add_check_item(outcome)
		menu.set_item_checked(-1, true)
	menu.index_pressed.connect(_on_outcome_toggled)


func _hidden() -> Array:
	var menu: PopupMenu = outcomes.get_popup()
	var hidden_ones: Array = range(menu.item_count).filter(
		func(index: int) -> bool: return not menu.is_item_checked(index)
	)
	return hidden_ones.map(menu.get_item_text)


func _on_outcome_toggled(index: int) -> void:
	outcomes.get_popup().toggle_item_checked(index)
	var count: int = outcomes.get_popup().item_count
	var shown: int = count - _hidden().size()
	outcomes.text = "Outcomes" if shown == count else "%d of %d outcomes" % [shown, count]
	_apply_filter()


func _apply_filter() -> void:
	follows.set_pressed_no_signal(true)
	table.placeholder.text = "No query passes the filter."
	_show_rows()


func _show_rows() -> void:
	table.refresh()
	status.text = _log.status()
	status.tooltip_text = status.text
	if follows.button_pressed and table.get_root().get_child_count() > 0:
		table.scroll_to_item(table.get_root().get_child(-1))


func _list(limit: int) -> Dictionary:
	var filter: Dictionary = {"text": search.text, "hidden": _hidden()}
	if not follows.button_pressed:
		filter["from"] = _first_id
	var listing: Dictionary = _log.timeline(filter, limit)
	if not listing["rows"].is_empty():
		_first_id = listing["rows"][0]["key"].to_int()
	return listing


func _on_follow_toggled() -> void:
	_show_rows()


func _on_table_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	if (
		event is InputEventPanGesture
		or (button != null and button.button_index != MOUSE_BUTTON_WHEEL_DOWN)
	):
		follows.set_pressed_no_signal(false)


func _clear() -> void:
	_log.clear_timeline()
	restart()


func _on_chosen(key: String) -> void:
	follows.set_pressed_no_signal(false)
	_id = key.to_int()
	speakers.clear()
	_detail.show()
	rules.restart()


func _filter_rules() -> void:
	rules.restart()


func _explain(limit: int) -> Dictionary:
	var detail: Variant = _log.detail(_id, maxi(speakers.selected, 0), rule_search.text, limit)
	try_button.disabled = detail == null or detail["speakers"].is_empty()
	if detail == null:
		story.show_paragraphs(Prose.sentence("This query was dropped to make room for newer ones."))
		return NO_ROWS.duplicate(true)
	if speakers.item_count == 0:
		for speaker: String in detail["speakers"]:
			speakers.add_item(speaker)
	speakers.visible = speakers.item_count > 1
	story.show_paragraphs(detail["headline"])
	return detail["rules"]


func _try() -> void:
	if not try_button.disabled:
		playground_wanted.emit(_log, _id, maxi(speakers.selected, 0))
