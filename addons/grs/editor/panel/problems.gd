@tool
extends VBoxContainer
## Lists every error and warning, and shows the cell that the chosen one is about.

const Look := preload("../widgets/look.gd")
const Prose := preload("../widgets/prose.gd")
const Table := preload("../widgets/table.gd")
const Workspace := preload("../workspace.gd")
const SheetView := preload("sheet_view.gd")

var search: LineEdit = Look.search_field("Filter problems", _apply_filter)
var errors: Button = Look.toggle(&"StatusError", "Shows the errors.", _apply_filter)
var warnings: Button = Look.toggle(&"NodeWarning", "Shows the warnings.", _apply_filter)
var codes := OptionButton.new()
var table := Table.new([["Problem", 8, 150], ["Sheet", 2, 90], ["Cell", 0, 60], ["Kind", 2, 60]])
var message := Prose.new()
var sheet: SheetView

var _workspace: Workspace
var _detail: Control


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	sheet = SheetView.new(workspace)
	sheet.custom_minimum_size.y = Look.px(120)
	_detail = Look.expand(Look.column([message, sheet]), 1.3)
	var split: Control = Look.fill(VSplitContainer.new(), [table, _detail])
	Look.fill(self, [Look.row([search, codes, errors, warnings]), Look.expand(split)])
	codes.accessibility_name = "Kind of problem"
	codes.item_selected.connect(_apply_filter.unbind(1))
	table.source = _list
	table.chosen.connect(_show_problem)


func refresh() -> void:
	var overview: Dictionary = _workspace.studio.overview()
	errors.text = str(overview["errors"])
	warnings.text = str(overview["warnings"])
	var is_clean: bool = overview["errors"] + overview["warnings"] == 0
	table.placeholder.text = (
		"The sheets have no errors or warnings." if is_clean else "No problem passes the filter."
	)
	var chosen: String = _code()
	var counts: Dictionary = _workspace.studio.problem_codes()
	codes.clear()
	codes.add_item("All kinds")
	for code: String in counts:
		codes.add_item("%s (%d)" % [code, counts[code]])
		codes.set_item_metadata(-1, code)
		if code == chosen:
			codes.select(codes.item_count - 1)
	table.refresh()
	_show_problem(table.ensure_selection())


func _code() -> String:
	return codes.get_selected_metadata() if codes.selected > 0 else ""


func _apply_filter() -> void:
	table.restart()
	_show_problem(table.ensure_selection())


func _list(limit: int) -> Dictionary:
	var filter: Dictionary = {
		"text": search.text,
		"code": _code(),
		"hides_errors": not errors.button_pressed,
		"hides_warnings": not warnings.button_pressed,
	}
	return _workspace.studio.problems(filter, limit)


func _show_problem(key: String) -> void:
	var problem: Variant = null if key.is_empty() else _workspace.studio.problem(key.to_int())
	_detail.visible = problem != null
	if problem != null:
		message.show_paragraphs(problem["paragraphs"])
		sheet.mark_tone = problem["tone"]
		sheet.show_place(problem["folder"], problem["sheet"], problem["row"], problem["column"])
