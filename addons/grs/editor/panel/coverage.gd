@tool
extends VBoxContainer
## Shows how much of each language and each speaker is translated and recorded, and what is left.

const Look := preload("../widgets/look.gd")
const Prose := preload("../widgets/prose.gd")
const Table := preload("../widgets/table.gd")
const Workspace := preload("../workspace.gd")
const SheetView := preload("sheet_view.gd")

var search: LineEdit = Look.search_field("Filter languages and speakers", _apply_filter)
var headline := Prose.new()
var table := (
	Table
	. new(
		[
			["Language", 1, 110],
			["Speaker", 2, 90],
			["Translated", 2, 110],
			["To mend", 1, 70],
			["Recorded", 2, 110],
			["Scratch", 1, 70],
			["Retakes", 1, 70],
		]
	)
)
var tasks := Table.new([["To do", 0, 140], ["Line", 4, 120], ["Detail", 4, 120], ["Row", 2, 110]])
var message := Prose.new()
var sheet: SheetView

var _workspace: Workspace
var _detail: Control
## Whether a file may have changed since the latest check began.
var _is_stale: bool = true
var _is_checking: bool = false


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	sheet = SheetView.new(workspace)
	sheet.custom_minimum_size.y = Look.px(120)
	_detail = Look.column([message, sheet])
	_detail.hide()
	var again: Button = Look.flat_button(
		"Check Again", &"Reload", "Reads the translations and the clips again.", refresh
	)
	var split: Control = Look.fill(VSplitContainer.new(), [table, tasks, _detail])
	Look.fill(self, [Look.row([search, again]), headline, Look.expand(split)])
	table.source = func(limit: int) -> Dictionary:
		return _workspace.studio.coverage_table(search.text, limit)
	tasks.source = func(limit: int) -> Dictionary:
		return _workspace.studio.coverage_tasks(table.selected_key(), limit)
	table.chosen.connect(_show_tasks.unbind(1))
	tasks.chosen.connect(_show_task)
	tasks.placeholder.text = "Nothing is left to do here."


func _ready() -> void:
	# A translation, a clip or a setting may change while no sheet does.
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(refresh)
	ProjectSettings.settings_changed.connect(refresh)


func _process(_delta: float) -> void:
	if not is_visible_in_tree() or _workspace.studio.is_checking_coverage():
		return
	if _is_checking:
		_is_checking = false
		_show_result()
	if _is_stale:
		_is_stale = false
		_is_checking = true
		_workspace.current().check_coverage()
		table.placeholder.text = "Reading the translations and the clips..."
	set_process(_is_checking)


func refresh() -> void:
	_is_stale = true
	set_process(true)


func is_up_to_date() -> bool:
	return not _is_stale and not _is_checking


func _show_result() -> void:
	headline.show_paragraphs(_workspace.studio.coverage_headline())
	table.placeholder.text = "There is no language or speaker to show."
	table.refresh()
	table.ensure_selection()
	tasks.refresh()
	_show_task(tasks.selected_key())


func _apply_filter() -> void:
	table.restart()
	table.ensure_selection()
	_show_tasks()


func _show_tasks() -> void:
	tasks.deselect_all()
	tasks.restart()
	_show_task("")


func _show_task(key: String) -> void:
	var task: Variant = null if key.is_empty() else _workspace.studio.coverage_task(key.to_int())
	_detail.visible = task != null
	if task != null:
		message.show_paragraphs(task["paragraphs"])
		sheet.visible = task["row"] != null
		if sheet.visible:
			sheet.show_link(task["row"])
