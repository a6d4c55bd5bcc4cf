extends RefCounted
## Writes and compiles the town's own sheets.

const SQUAD: int = 20
const JOBS: int = 4
const CONVERSATIONS: int = 200
const QUESTS: int = 100
const DEEDS: PackedStringArray = ["theft", "gift", "insult", "help", "attack"]
const OFFERS: PackedStringArray = ["sit", "drink", "read", "work"]
const SHEETS: Dictionary[String, String] = {
	"rules":
	"""name,concept,criteria,responsetype,response
Saw,witnessed,judgement<-5 randomnum<20,,Stop that! I saw what you did to {target}.
Told,told,judgement<-5 randomnum<20,,Have you heard what {doer} did to {target}?
Heard,heard,affinity.doer<0 randomnum<10,,I never did trust {doer}.
Meet,meet,affinity>0 randomnum<10,,"Good day to you, {from}."
Thirsty,decide,offer=“drink” since>60,,
Soft,decide,offer=“sit” object.soft=true since>60,,
Pose,idle_pose,,anim,shift
Body,idle_body,,anim,stretch""",
	"behaviours":
	"""name,criteria,responsetype,response,applyobject,exit,flags
sit,since>30,move,,,,
,,anim,sit_down,,get_up,atomic
,,wait,10 25,,get_up,idle
,,call,get_up,,,
get_up,,anim,get_up,,,
drink,since>30 object.sips>0,move,,,,
,,anim,sip,sips:--1,,
read,since>30,move,,,,
,,anim,open,,,
,,wait,3 9,,,
work,since>30,move,,,,
,,anim,swing,,,
,,wait,5 15,,,idle""",
	"deeds":
	"""name,impact,bearings,reach,radius,blame
theft,-40,order:-20,,{sight},0.2
gift,30,,,{sight},
insult,-20,,shout,{shout},
help,50,order:10,,{sight},
attack,-80,order:-30,radio,{sight},0.5""",
	"affinities": "from,to,value\nland,land,70",
}


## `metre` is the length of a metre in the scene's units.
static func compile(characters: int, metre: float) -> GrsDatabase:
	var sheets: Dictionary[String, String] = SHEETS.duplicate()
	sheets["deeds"] = sheets["deeds"].format({"sight": 12.0 * metre, "shout": 16.0 * metre})
	sheets["factions"] = _factions(characters)
	sheets["conversations"] = _conversations()
	sheets["quests"] = _quests()
	DirAccess.make_dir_recursive_absolute("user://everything")
	for title: String in sheets:
		var path: String = "user://everything/%s.csv" % title
		FileAccess.open(path, FileAccess.WRITE).store_string(sheets[title])
	return GrsDatabase.from_folder("user://everything")


static func _factions(characters: int) -> String:
	var rows: PackedStringArray = ["name,parents,motivations", "land,,", "strict,,order:1"]
	for index: int in characters:
		var squad: String = "s%d" % floori(float(index) / SQUAD)
		if index % SQUAD == 0:
			rows.append("%s,land," % squad)
		rows.append("c%d,%s%s," % [index, squad, " strict" if index % 3 == 0 else ""])
	return "\n".join(rows)


static func _conversations() -> String:
	var rows: PackedStringArray = ["conversation,concept,criteria,speaker,say"]
	for index: int in CONVERSATIONS:
		var criteria: String = "job=%d any.job=%d" % [index % JOBS, (index >> 2) % JOBS]
		rows.append("C%d,banter,%s,self,Who left cart %d in the road?" % [index, criteria, index])
		rows.append(",,,any,Not I. I was at the mill until the bell rang for noon.")
		rows.append(",,,self,Then somebody has borrowed your hat.")
		rows.append(",,,any,It is a [b]very[/b] common hat.")
	return "\n".join(rows)


static func _quests() -> String:
	var rows: PackedStringArray = ["quest,stage,journal,done,fail,next,flags,awaits"]
	for index: int in QUESTS:
		var ids: Dictionary = {"n": index}
		rows.append("q{n},hunt,Hunt.,found{n}=1,hour>24,report,repeat,the game".format(ids))
		rows.append(",report,Report.,found{n}=0,hour>24,,,the game".format(ids))
	return "\n".join(rows)
