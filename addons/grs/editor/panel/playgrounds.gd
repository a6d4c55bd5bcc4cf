@tool
extends VBoxContainer
## The Playground, with its two modes: one query at a time, or a story step by step.

signal rule_chosen(rule: String)

enum Mode { QUERY, STORY }

const Look := preload("../widgets/look.gd")
const Workspace := preload("../workspace.gd")
const QueryPlayground := preload("query_playground.gd")
const StoryPlayground := preload("story_playground.gd")

const PURPOSES: Array[String] = [
	"Sends one query, and shows which rule wins and why.",
	"Plays talks and conversations, and steps back to any choice.",
]

var query: QueryPlayground
var story: StoryPlayground
var tabs := TabBar.new()

var _workspace: Workspace
var _purpose: Label = Look.clipped_label("", "faint")
var _has_mode: bool = false


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	query = QueryPlayground.new(workspace)
	story = StoryPlayground.new(workspace)
	Look.fill(self, [Look.row([Look.tab_strip(tabs, ["Query", "Story"]), _purpose]), query, story])
	tabs.tab_changed.connect(refresh.unbind(1))
	query.rule_chosen.connect(rule_chosen.emit)
	story.rule_chosen.connect(rule_chosen.emit)


func refresh() -> void:
	if not _has_mode:
		_has_mode = true
		tabs.current_tab = Mode.STORY if _workspace.current().has_only_story() else Mode.QUERY
	query.visible = tabs.current_tab == Mode.QUERY
	story.visible = tabs.current_tab == Mode.STORY
	_purpose.text = PURPOSES[tabs.current_tab]
	if query.visible:
		query.refresh()
	else:
		story.refresh()


## Shows a mode afresh, after the studio has given it another query or other steps.
func reload(mode: Mode) -> void:
	_has_mode = true
	tabs.current_tab = mode
	if mode == Mode.QUERY:
		query.reload()
	else:
		story.reload()
