extends RichTextLabel
## Lists every response with the rule that chose it. One connection hears all actors.


func _ready() -> void:
	GRS.responded.connect(_on_responded)


func _on_responded(response: GrsResponse) -> void:
	var words: String = response.bbcode if response.type == "say" else "(%s)" % response.bbcode
	append_text("[color=#8fd3c7]%s:[/color] %s\n" % [response.actor.actor_name, words])
	var cause: String = "%s > %s" % [response.concept, response.rule]
	append_text("[font_size=13][color=#93a4c0]%s[/color][/font_size]\n" % cause)
