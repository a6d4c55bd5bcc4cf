@tool
extends VBoxContainer
## The GRS screen: Problems, Browse, Graphs, Playground, Explore and Coverage.

signal debugger_wanted

enum View { PROBLEMS, BROWSE, GRAPHS, PLAYGROUND, EXPLORE, COVERAGE }

const Look := preload("../widgets/look.gd")
const Workspace := preload("../workspace.gd")
const Problems := preload("problems.gd")
const Browse := preload("browse.gd")
const Graphs := preload("graphs.gd")
const Playgrounds := preload("playgrounds.gd")
const Explore := preload("explore.gd")
const Coverage := preload("coverage.gd")
const DatabasePicker := preload("database_picker.gd")
const StarterDialog := preload("starter_dialog.gd")

const WELCOME: String = (
	"GRS reads rules and lines from the spreadsheets in your project, and has found none yet.\n"
	+ "The starter sheets hold a small example to change."
)

var problems: Problems
var browse: Browse
var graphs: Graphs
var playgrounds: Playgrounds
var explore: Explore
var coverage: Coverage
var starter: StarterDialog
var tabs := TabBar.new()

var _workspace: Workspace
var _picker: DatabasePicker
var _stale_warning: Label = Look.wrapped_label("", "doubtful")
var _welcome: Control
var _views: Array[Control] = []
## For each view, the workspace's revision when it was last refreshed.
var _revisions: Array[int] = []


func _init(workspace: Workspace) -> void:
	name = "GRS"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	Look.expand(self)
	_workspace = workspace
	problems = Problems.new(workspace)
	browse = Browse.new(workspace)
	graphs = Graphs.new(workspace)
	playgrounds = Playgrounds.new(workspace)
	explore = Explore.new(workspace)
	coverage = Coverage.new(workspace)
	_views = [problems, browse, graphs, playgrounds, explore, coverage]
	_revisions.resize(_views.size())
	_revisions.fill(-1)
	_picker = DatabasePicker.new(workspace)
	starter = StarterDialog.new(workspace)
	_welcome = _make_welcome()
	var strip: Control = Look.tab_strip(
		tabs, ["Problems", "Browse", "Graphs", "Playground", "Explore", "Coverage"]
	)
	tabs.current_tab = (
		View.PROBLEMS if workspace.current().overview()["errors"] > 0 else View.BROWSE
	)
	var create: Button = Look.flat_button(
		"New Sheets...", &"Add", "Creates starter sheets in a folder.", starter.offer
	)
	var debug: Button = Look.flat_button(
		"Debugger", &"Debug", "Shows the running game's queries.", debugger_wanted.emit
	)
	var margins := MarginContainer.new()
	margins.theme_type_variation = &"MarginContainer4px"
	var bar: Control = Look.row([strip, Look.spacer(), _picker, debug, create])
	var parts: Array[Control] = [bar, _stale_warning, _welcome]
	margins.add_child(Look.column(parts + _views))
	add_child(Look.expand(margins))
	add_child(starter)

	tabs.tab_changed.connect(refresh.unbind(1))
	visibility_changed.connect(refresh)
	theme_changed.connect(refresh, CONNECT_DEFERRED)
	workspace.changed.connect(refresh, CONNECT_DEFERRED)
	browse.tried.connect(_try_rule)
	browse.graph_wanted.connect(_show_graph)
	graphs.tried.connect(_try_rule)
	playgrounds.rule_chosen.connect(show_rule)
	explore.replayed.connect(show_playground.bind(Playgrounds.Mode.STORY))


func show_rule(rule: String) -> void:
	tabs.current_tab = View.BROWSE
	browse.show_rule(rule)


## Shows the query or the steps that the studio's playground has just been given.
func show_playground(mode: Playgrounds.Mode = Playgrounds.Mode.QUERY) -> void:
	tabs.current_tab = View.PLAYGROUND
	refresh()
	playgrounds.reload(mode)


func show_database(folder: String) -> void:
	_workspace.current().choose(PackedStringArray([folder]))
	var is_broken: bool = _workspace.studio.overview()["errors"] > 0
	tabs.current_tab = View.PROBLEMS if is_broken else View.BROWSE
	refresh()


## Refreshes only the view that is showing.
func refresh() -> void:
	if not is_visible_in_tree():
		return
	var overview: Dictionary = _workspace.current().overview()
	var folders: Array = overview["folders"]
	var view: int = tabs.current_tab
	_show_counts(overview["errors"], overview["warnings"])
	_picker.show_folders(folders)
	_picker.visible = folders.size() > 1 and view != View.PROBLEMS
	_welcome.visible = folders.is_empty()
	for index: int in _views.size():
		_views[index].visible = index == view and not folders.is_empty()
	_show_stale_warning(folders if view != View.PROBLEMS else [])
	if not folders.is_empty() and _revisions[view] != _workspace.studio.revision():
		_revisions[view] = _workspace.studio.revision()
		_views[view].call(&"refresh")


func _show_counts(errors: int, warnings: int) -> void:
	var count: int = errors + warnings
	tabs.set_tab_title(View.PROBLEMS, "Problems (%d)" % count if count > 0 else "Problems")
	var icon: Texture2D = Look.icon(&"StatusError" if errors > 0 else &"NodeWarning")
	tabs.set_tab_icon(View.PROBLEMS, icon if count > 0 else null)


func _show_stale_warning(folders: Array) -> void:
	var broken := PackedStringArray()
	for folder: Dictionary in folders:
		if folder["is_behind"] and folder["is_chosen"]:
			broken.append(folder["path"])
	_stale_warning.visible = not broken.is_empty()
	_stale_warning.text = (
		"The sheets in %s have errors, so this shows their last good version, if any."
		% ", ".join(broken)
	)


func _make_welcome() -> Control:
	var title: Label = Look.label("No sheets yet", "title")
	var text: Label = Look.wrapped_label(WELCOME, "faint")
	var create: Button = Look.button("Create Starter Sheets...", &"Add", "", starter.offer)
	title.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	text.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	create.size_flags_horizontal = SIZE_SHRINK_CENTER
	var welcome: VBoxContainer = Look.column([title, text, create])
	welcome.alignment = BoxContainer.ALIGNMENT_CENTER
	welcome.add_theme_constant_override(&"separation", Look.px(12))
	return welcome


func _try_rule(rule: String) -> void:
	if _workspace.current().story_take_row(rule):
		show_playground(Playgrounds.Mode.STORY)
	else:
		_workspace.studio.take_rule(rule)
		show_playground()


func _show_graph(key: String, rule: String) -> void:
	tabs.current_tab = View.GRAPHS
	# The graph can scroll to a row only once the view has its size.
	await get_tree().process_frame
	graphs.show_graph(key, rule)
