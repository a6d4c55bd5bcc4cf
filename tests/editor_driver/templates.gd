@tool
extends "driver.gd"
## Generates translation templates in a project that has a parser of its own.

const OURS = ["res://talk/talk.tres", "res://more/rules.csv"]
const THEIRS = ["res://axe.tres", "res://names.csv"]


func _drive():
	for sources in [OURS, THEIRS + OURS, OURS + THEIRS]:
		var template = await _template_of(sources)
		for text in ["Hello there.", "Hello again."]:
			_equal(template.count('msgid "%s"' % text), 1)
		for source in sources.filter(THEIRS.has):
			_has(template, "Own text of " + source)
	EditorInterface.set_plugin_enabled("grs", false)
	await _settle()
	_equal(Array(ProjectSettings.get_setting(TEMPLATE_SOURCES)), OURS + THEIRS)
