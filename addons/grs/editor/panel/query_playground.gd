@tool
extends HSplitContainer
## Tries one query: which rule wins with these facts, and what is said when it is played.

signal rule_chosen(rule: String)

const Look := preload("../widgets/look.gd")
const NameField := preload("../widgets/name_field.gd")
const Prose := preload("../widgets/prose.gd")
const SeedField := preload("../widgets/seed_field.gd")
const VerdictTable := preload("../widgets/verdict_table.gd")
const Workspace := preload("../workspace.gd")
const FactForm := preload("fact_form.gd")

const SECONDS_WAITED: float = 10.0
const INVITATION: String = "Play sends the query, and shows what is said, remembered and replied."

var speaker: NameField
var concept: NameField
var text := TextEdit.new()
var tags: Label = Look.wrapped_label("", "faint")
var form: FactForm
var headline := Prose.new()
var search: LineEdit = Look.search_field("Find a rule", _apply_filter)
var table := VerdictTable.new()
var seed_field := SeedField.new(func(number: int) -> void: _act(&"set_seed", [number]))
var transcript := Prose.new(true)
var play_button: Button = Look.button(
	"Play",
	&"Play",
	"Sends the query, and lets time pass until nobody has more to say.",
	_act.bind(&"play")
)
var wait_button: Button = Look.flat_button(
	"Wait %d s" % SECONDS_WAITED,
	&"Time",
	"Lets cooldowns and memories run out.",
	_act.bind(&"wait", [SECONDS_WAITED])
)
var reset_button: Button = Look.flat_button(
	"Reset",
	&"Reload",
	"Forgets all that was said and remembered. The facts that you typed come back.",
	_act.bind(&"start_afresh")
)

var _workspace: Workspace
var _text_title: Label = Look.label("Text")
var _clock: Label = Look.label("", "faint")


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	Look.expand(self)
	speaker = NameField.new("Speaker", workspace.suggest.bind("speaker"))
	speaker.placeholder_text = "anyone"
	concept = NameField.new("Concept", workspace.suggest.bind("concept"))
	concept.placeholder_text = "what happens"
	form = FactForm.new(workspace)
	var question := GridContainer.new()
	question.columns = 2
	Look.fill(
		question,
		[Look.label("Speaker"), speaker, Look.label("Concept"), concept, _text_title, text]
	)
	_set_up_text()
	var clear: Button = Look.flat_button(
		"Clear", &"Clear", "Empties every fact.", _act.bind(&"clear_facts")
	)
	var left: Control = Look.column(
		[question, tags, Look.row([Look.clipped_label("Facts", "strong"), clear]), form]
	)
	search.size_flags_vertical = SIZE_SHRINK_END
	search.size_flags_stretch_ratio = 0.42
	transcript.scroll_following = true
	var verdict: Control = Look.expand(Look.column([Look.row([headline, search]), table]), 1.7)
	var bar: Control = Look.row(
		[play_button, wait_button, reset_button, Look.spacer(), _clock, seed_field]
	)
	var stage: Control = Look.column([bar, transcript])
	Look.fill(self, [left, Look.expand(Look.fill(VSplitContainer.new(), [verdict, stage]), 2.0)])

	table.source = _view
	table.placeholder.text = "No rule to show."
	table.activated.connect(rule_chosen.emit)
	transcript.followed.connect(func(link: Dictionary) -> void: rule_chosen.emit(link["name"]))
	speaker.changed.connect(_on_asked.unbind(1))
	concept.changed.connect(_on_asked.unbind(1))
	form.changed.connect(_apply_filter)


func refresh() -> void:
	table.refresh()
	var paragraphs: Array = _workspace.studio.transcript()
	transcript.show_paragraphs(Prose.sentence(INVITATION) if paragraphs.is_empty() else paragraphs)


## Shows the playground afresh, after the studio has given it another query.
func reload() -> void:
	search.text = ""
	_apply_filter()
	refresh()


func _set_up_text() -> void:
	text.placeholder_text = "what the player types"
	text.accessibility_name = "Text"
	text.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	text.tab_input_mode = false
	text.custom_minimum_size.y = Look.px(56)
	text.size_flags_horizontal = SIZE_EXPAND_FILL
	text.text_changed.connect(_on_text_changed)


func _show_text(view: Dictionary) -> void:
	for control: Control in [_text_title, text, tags]:
		control.visible = view["text"] != null
	if text.visible and not text.has_focus() and text.text != view["text"]:
		text.text = view["text"]
	tags.text = view["tags"]


func _on_text_changed() -> void:
	_workspace.studio.type_text(text.text)
	_apply_filter()


func _apply_filter() -> void:
	table.restart()


func _view(limit: int) -> Dictionary:
	var view: Dictionary = _workspace.current().playground_view(search.text, limit)
	speaker.follow(view["speaker"])
	concept.follow(view["concept"])
	_show_text(view)
	form.show_fields(view["fields"])
	headline.show_paragraphs(view["headline"])
	play_button.disabled = view["concept"].is_empty()
	_clock.text = view["clock"]
	seed_field.set_value_no_signal(view["seed"])
	return view["rules"]


func _on_asked() -> void:
	_workspace.studio.ask(speaker.text, concept.text)
	_apply_filter()


func _act(method: StringName, arguments: Array = []) -> void:
	_workspace.studio.callv(method, arguments)
	refresh()
