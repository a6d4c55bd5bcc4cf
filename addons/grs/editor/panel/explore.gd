@tool
extends VBoxContainer
## Plays every branch of the story, and lists its softlocks, endless rewards and unreached rows.

signal replayed

const Look := preload("../widgets/look.gd")
const Prose := preload("../widgets/prose.gd")
const Table := preload("../widgets/table.gd")
const Workspace := preload("../workspace.gd")
const SheetView := preload("sheet_view.gd")

const INVITATION: String = (
	"Explore plays every branch of the talks, items and quests. It finds quests that can no "
	+ "longer end, rewards that can be had for ever, and rows that no play reaches."
)

var explore_button: Button = Look.button("Explore", &"Play", "Plays every branch.", explore)
var stop_button: Button = Look.button("Stop", &"Stop", "Keeps what has been found so far.", _stop)
var party := LineEdit.new()
var progress := ProgressBar.new()
var headline := Prose.new()
var stale: Label = Look.wrapped_label("The sheets have changed since. Explore again.", "doubtful")
var table := Table.new([["Finding", 6, 160], ["Row", 2, 110], ["Steps", 0, 76], ["Code", 0, 128]])
var message := Prose.new(true)
var sheet: SheetView
var saved: Label = Look.clipped_label("", "faint")
var replay_button: Button = Look.flat_button(
	"Replay", &"Play", "Takes these steps in the Playground.", _replay
)
var save_button: Button = Look.flat_button(
	"Save as Test", &"Save", "Writes these steps to a new tests sheet.", _save_test
)

var _workspace: Workspace
var _detail: Control


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	sheet = SheetView.new(workspace)
	party.placeholder_text = "The party's names, if rows test them"
	party.accessibility_name = "Party"
	party.tooltip_text = "Put commas between the names. With none, the party is one player."
	party.custom_minimum_size.x = Look.px(280)
	progress.max_value = 1.0
	progress.size_flags_horizontal = SIZE_EXPAND_FILL
	progress.size_flags_vertical = SIZE_SHRINK_CENTER
	var halves: Control = Look.fill(HSplitContainer.new(), [message, sheet])
	_detail = Look.column([Look.row([replay_button, save_button, saved]), Look.expand(halves)])
	var split: Control = Look.fill(VSplitContainer.new(), [table, Look.expand(_detail, 1.5)])
	var bar: Control = Look.row([explore_button, stop_button, party, progress])
	Look.fill(self, [bar, stale, headline, Look.expand(split)])

	table.source = func(limit: int) -> Dictionary: return _workspace.studio.findings(limit)
	table.placeholder.text = INVITATION
	table.chosen.connect(_choose)
	table.activated.connect(_replay.unbind(1))
	message.followed.connect(sheet.show_link)
	party.text_submitted.connect(explore.unbind(1))


func _ready() -> void:
	set_process(false)


func _process(_delta: float) -> void:
	var share: float = _workspace.studio.explore_progress()
	progress.value = share
	if share < 0.0:
		var has_story: bool = not _workspace.studio.explore_headline().is_empty()
		table.placeholder.text = "Nothing was found." if has_story else "No sheet has a story."
		set_process(false)
		refresh()


func explore() -> void:
	_workspace.current().explore(party.text)
	table.placeholder.text = "Playing every branch..."
	table.deselect_all()
	saved.text = ""
	set_process(true)
	refresh()


func is_exploring() -> bool:
	return is_processing()


func refresh() -> void:
	progress.visible = is_exploring()
	stop_button.visible = is_exploring()
	explore_button.visible = not is_exploring()
	stale.visible = _workspace.studio.is_exploration_stale()
	headline.show_paragraphs(_workspace.studio.explore_headline())
	table.refresh()
	_show_finding(table.ensure_selection())


func _stop() -> void:
	_workspace.studio.stop_exploring()


func _choose(key: String) -> void:
	saved.text = ""
	_show_finding(key)


func _show_finding(key: String) -> void:
	var finding: Variant = null if key.is_empty() else _workspace.studio.finding(key.to_int())
	_detail.visible = finding != null
	if finding != null:
		replay_button.disabled = not finding["has_steps"]
		save_button.disabled = not finding["has_steps"]
		message.show_paragraphs(finding["paragraphs"])
		sheet.show_link(finding["cell"])


func _replay() -> void:
	if not replay_button.disabled:
		_workspace.current().replay_finding(table.selected_key().to_int())
		replayed.emit()


func _save_test() -> void:
	var result: Dictionary = _workspace.studio.save_finding(table.selected_key().to_int())
	saved.text = _workspace.describe_saved_test(result)
