@tool
extends HSplitContainer
## Shows the graph of an npc's talk or of a quest, and the cell behind any part of it.

signal tried(rule: String)

const Look := preload("../widgets/look.gd")
const GraphCanvas := preload("../widgets/graph_canvas.gd")
const Table := preload("../widgets/table.gd")
const Workspace := preload("../workspace.gd")
const SheetView := preload("sheet_view.gd")

const HINT: String = "Click a text to see its cell. Drag to move the graph."

var filter: LineEdit = Look.search_field("Filter talks and quests", _apply_filter)
var table := Table.new([["", 1, 80], ["", 0, 96]])
var search: LineEdit = Look.search_field("Find in the graph", _find.bind(0))
var canvas := GraphCanvas.new()
var sheet: SheetView
var try_button: Button = Look.flat_button(
	"Try It", &"Play", "Opens the talk at the selected row, in the Playground.", _try
)

var _workspace: Workspace
var _key: String = ""
var _match: int = 0
var _status: Label = Look.clipped_label(HINT, "faint")


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	sheet = SheetView.new(workspace)
	sheet.mark_tone = "link"
	sheet.custom_minimum_size.y = Look.px(120)
	sheet.hide()
	var zoom_out: Button = Look.flat_button("", &"ZoomLess", "Zooms out.", canvas.zoom_by.bind(-1))
	var zoom_in: Button = Look.flat_button(
		"", &"ZoomMore", "Zooms in. So does the wheel with Ctrl held.", canvas.zoom_by.bind(1)
	)
	var fit: Button = Look.flat_button("", &"CenterView", "Fits the graph.", canvas.zoom_to_fit)
	var bar: Control = Look.row([search, _status, try_button, zoom_out, zoom_in, fit])
	var split: Control = Look.fill(VSplitContainer.new(), [Look.expand(canvas, 2.5), sheet])
	var right: Control = Look.column([bar, Look.expand(split)])
	Look.fill(self, [Look.column([filter, table]), Look.expand(right, 4.5)])

	table.source = func(limit: int) -> Dictionary:
		return _workspace.current().graphs(filter.text, limit)
	table.placeholder.text = "No talk or quest to show."
	table.chosen.connect(show_graph)
	search.keep_editing_on_text_submit = true
	search.text_submitted.connect(func(_text: String) -> void: _find(_match + 1))
	canvas.followed.connect(_follow)
	canvas.selection_changed.connect(_enable_try)


func refresh() -> void:
	table.refresh()
	var graph: Variant = _workspace.studio.graph(_key)
	if graph == null:
		show_graph(table.ensure_selection())
	else:
		canvas.show_graph(graph)


## Shows a graph from its start, or at the row of a rule.
func show_graph(key: String, rule: String = "") -> void:
	var graph: Variant = _workspace.current().graph(key)
	_key = key
	table.select_key(key)
	sheet.hide()
	_status.text = HINT
	canvas.show_graph({} if graph == null else graph)
	var is_wanted: Callable = func(shape: Dictionary) -> bool: return rule in shape["rules"]
	canvas.select(canvas.shapes.find_custom(is_wanted))


func _apply_filter() -> void:
	table.restart()
	if table.ensure_selection() != _key:
		show_graph(table.selected_key())


func _find(number: int) -> void:
	var text: String = search.text.strip_edges()
	var found: Array[int] = canvas.find(text)
	_status.text = HINT if text.is_empty() else "Not in this graph."
	if not text.is_empty() and not found.is_empty():
		_match = number % found.size()
		_status.text = "%d of %d. Enter finds the next." % [_match + 1, found.size()]
		canvas.select(found[_match])


func _follow(link: Dictionary) -> void:
	if link["kind"] == "graph":
		show_graph(link["name"])
	else:
		sheet.show()
		sheet.show_link(link)


func _selected_rule() -> String:
	var rules: Array = [] if canvas.selected < 0 else canvas.shapes[canvas.selected]["rules"]
	return "" if rules.is_empty() else rules[0]


func _enable_try() -> void:
	var page: Variant = _workspace.studio.page(_selected_rule())
	try_button.disabled = page == null or not page["can_be_tried"]


func _try() -> void:
	tried.emit(_selected_rule())
