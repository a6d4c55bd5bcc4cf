extends Node
## Shows containers, notes and the journal on one screen.

@export var story: GrsStory
@export var screen: Screen


func _ready() -> void:
	story.container_opened.connect(_show_container)
	story.note_opened.connect(_show_note)
	screen.cancelled.connect(_close)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("journal") and not screen.visible and not story.talking_to():
		_show_journal()


func _close() -> void:
	screen.hide()
	get_tree().paused = false
	story.set_screen_open(false)


func _show_container(container: String, line: GrsResponse) -> void:
	var contents: Array[Dictionary] = story.contents(container)
	var remark: String = "" if contents else "[i]%s[/i]" % tr("Empty.")
	screen.display(tr(container.capitalize()), line.bbcode if line else remark)
	for item: Dictionary in contents:
		screen.add_button(tr("Take %s") % _caption(item), _take.bind(container, item.id))
	screen.add_button("Close", _close)


func _take(container: String, item: String) -> void:
	story.take(container, item)
	_show_container(container, null)


func _show_note(item: String, note: GrsResponse) -> void:
	get_tree().paused = true
	screen.display(story.item(item).name, "[i]%s[/i]" % note.bbcode)
	screen.add_button("Put it away", _close)


func _show_journal() -> void:
	var entries: PackedStringArray = []
	for quest: Dictionary in story.journal():
		entries.append("[b]%s[/b] (%s)" % [str(quest.title).replace("[", "[lb]"), tr(quest.status)])
		for earlier: GrsResponse in quest.earlier:
			entries.append("[s]%s[/s]" % earlier.bbcode)
		entries.append(("%s" if quest.status == "open" else "[s]%s[/s]") % quest.bbcode)
	story.set_screen_open(true)
	screen.display("Journal", "\n".join(entries) if entries else "[i]%s[/i]" % tr("No quests yet."))
	screen.add_button("Close", _close)
	for item: Dictionary in story.items():
		if item.is_note:
			screen.add_button(tr("Read %s") % _caption(item), story.read.bind(item.id))
		elif item.is_usable:
			screen.add_button(tr("Use %s") % _caption(item), _use.bind(item.id))
		else:
			screen.add_button(_caption(item), _close)


func _caption(item: Dictionary) -> String:
	var count: String = " ×%d" % item.count if item.count > 1 else ""
	return "%s%s. %s" % [item.name, count, item.description]


func _use(item: String) -> void:
	story.use(item)
	_show_journal()
