extends "driver_case.gd"
## The base of the suites that drive a character as a game imports one: a skeleton, a skinned mesh
## named Head, and animations of its bones.

const SHEETS = """
	name,concept,responsetype,response
	Nod,agree,anim,nod
	Wave,hail,anim,wave
	Blink,wink,anim,blink
	== behaviours
	name,responsetype,response,exit,flags,x_speed
	sit,move,,,,
	,anim,sit_down,get_up,atomic,
	,hold,seated,get_up,idle,
	get_up,anim,get_up,,,
	nap,anim,sit_down,,,
	,wait,5,,,
	,anim,get_up,,,
	greet,anim,wave,,,
	,anim,wave,,,
	,wait,5,,,
	dance,hold,nod,,,
	sing,anim,aria,,,
	go,move,,,,
	run,move,,,,3
	meet,move,,,,
	,invite,come,,,
	,invite,shake,,nowait,
	,anim,wave,shrug,,
	come,move,,,,
	shake,anim,wave,shrug,,
	shrug,anim,nod,,,
	== dialog
	npc,node,say,option,ends
	Ann,start,Yes?,,
	,,,Bye,yes
	== conversations
	conversation,concept,speaker,say,delay
	Chat,banter,Ann,One,2
	,,Bo,Two,2
"""
const STANDING = 1.0
const SITTING = 0.5
## Each animation's seconds, whether it loops, and the heights of the hips or the arm's angles.
const ANIMATIONS = {
	"idle": [1.0, true, [STANDING]],
	"walk": [1.0, true, [STANDING - 0.02]],
	"sit_down": [1.0, false, [STANDING, SITTING]],
	"seated": [1.0, true, [SITTING]],
	"get_up": [1.0, false, [SITTING, STANDING]],
	"wave": [1.0, false, [0.0, 1.5, 1.5, 0.0]],
	"nod": [0.5, true, [1.0]],
	"aria": [40.0, false, [0.0, 1.0, 0.0]],
}


func _skeleton(body):
	var skeleton = Skeleton3D.new()
	skeleton.name = "Skeleton"
	for bone in [["Hips", STANDING], ["Arm", 0.4], ["mixamorig_Head", 0.6]]:
		var index = skeleton.add_bone(bone[0])
		skeleton.set_bone_parent(index, 0 if index > 0 else -1)
		skeleton.set_bone_rest(index, Transform3D(Basis(), Vector3.UP * bone[1]))
	# A rig's bones seldom point along the body's own axes.
	skeleton.set_bone_rest(2, Transform3D(Basis(Vector3.BACK, PI / 2), Vector3.UP * 0.6))
	skeleton.reset_bone_poses()
	var arrays = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array(
		[Vector3(-0.1, 1.6, 0), Vector3(0.1, 1.6, 0), Vector3(0, 1.8, 0)]
	)
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array([2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0])
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
	var face = MeshInstance3D.new()
	face.name = "Head"
	face.mesh = ArrayMesh.new()
	face.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	face.skin = skeleton.create_skin_from_rest_transforms()
	face.skeleton = ^".."
	skeleton.add_child(face)
	body.add_child(skeleton)
	skeleton.skeleton_updated.connect(_note_look.bind(skeleton))
	return skeleton


## A modifier's turn can be read only while the skeleton is being updated.
func _note_look(skeleton):
	var rest = skeleton.get_bone_global_rest(2).basis
	var turn = skeleton.get_bone_global_pose(2).basis * rest.inverse()
	skeleton.set_meta("look", skeleton.global_basis * turn * Vector3.FORWARD)


func _library():
	var library = AnimationLibrary.new()
	for title in ANIMATIONS:
		var animation = Animation.new()
		var keys = ANIMATIONS[title][2]
		var of_arm = title in ["wave", "nod", "aria"]
		animation.length = ANIMATIONS[title][0]
		animation.loop_mode = int(ANIMATIONS[title][1])
		for type in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
			var is_turn = type == Animation.TYPE_ROTATION_3D
			if of_arm and not is_turn:
				continue
			var track = animation.add_track(type)
			animation.track_set_path(track, "Skeleton:Arm" if is_turn else "Skeleton:Hips")
			for index in keys.size():
				var time = animation.length * index / maxf(keys.size() - 1, 1)
				var turn = Quaternion(Vector3.BACK, keys[index] if of_arm else 0.0)
				animation.track_insert_key(
					track, time, turn if is_turn else Vector3.UP * keys[index]
				)
		library.add_animation(title, animation)
	return library


## Builds a character. With a `root`, an AnimationTree drives its player.
func _figure(title = "Ann", place = Vector2.ZERO, root = null):
	var body = _make("CharacterBody", self, title, place)
	_solid(body, 0.2)
	_skeleton(body)
	_make("NavigationAgent", body).path_desired_distance = 0.2
	var player = AnimationPlayer.new()
	player.name = "Player"
	player.add_animation_library("", _library())
	body.add_child(player)
	if root:
		var tree = AnimationTree.new()
		tree.tree_root = root
		tree.anim_player = ^"../Player"
		body.add_child(tree)
	var performer = GrsPerformer.new()
	performer.glance_interval = 0.0
	body.add_child(GrsActor.new())
	body.get_child(-1).add_child(performer)
	body.add_child(GrsDriver.new())
	return body.get_child(-1)


func _begin_on_ground():
	await _begin(true)
	_lay_ground()
	await frames(5)


func _bones(driver):
	return driver.get_parent().get_node("Skeleton")


func _height(driver):
	return snappedf(_bones(driver).get_bone_pose_position(0).y, 0.01)


func _arm(driver):
	return snappedf(_bones(driver).get_bone_pose_rotation(1).get_euler().z, 0.1)


func _await_step(driver, type):
	for frame in 1200:
		if driver.performer.step and driver.performer.step.type == type:
			return
		await frames(1)
	check(false, "no `%s` step came" % type)
