## Writes a frame log for locosim from a running Godot 4 game, in 2D or 3D. Attach it to a Node directly under the
## CharacterBody2D or CharacterBody3D, and it writes a row after each physics tick. See docs/logs.md.
extends Node

## For each direction and button, the actions that are looked for, in this order.
const USUAL_ACTIONS: Dictionary = {
	"left": ["move_left", "left", "ui_left"],
	"right": ["move_right", "right", "ui_right"],
	"forward": ["move_forward", "forward", "move_up", "up", "ui_up"],
	"back": ["move_back", "move_backward", "back", "backward", "move_down", "down", "ui_down"],
	"run": ["run", "sprint"],
	"jump": ["jump", "ui_accept"],
	"crouch": ["crouch"],
	"dash": ["dash"],
	"glide": ["glide"],
	"spin": ["spin"],
	"dive": ["dive"],
	"stomp": ["stomp"],
}
const DIRECTIONS: Array[String] = ["left", "right", "forward", "back"]

## Where logs go.
@export var folder: String = "user://"
## Your actions that have other names than the usual ones, as in {"jump": "saltar"}. An empty name means none.
@export var actions: Dictionary = {}
## In 2D, the pixels of a tile. The log is in tiles, so give the script the same tile_size.
@export_range(1, 256, 1, "or_greater") var tile_size: float = 16.0
## In 2D, that the game is seen from above. A body whose motion mode is Floating always is.
@export var top_down: bool = false
## In 3D, the node whose heading turns the stick. If it is empty, the current camera does.
@export var stick_turned_by: Node3D
## A word such as "walk". If the game has set it by the end of the first tick, the log has a state column.
var state: String = ""
## The log that is being written, or that was written last.
var log_path: String = ""

var _file: FileAccess
var _found: Dictionary = {}
var _called_by_game: bool = false
var _has_state: bool = false
var _clock: float = 0.0
var _flushed: float = 0.0


## Only for a game whose stick or velocity the recorder cannot see. Call it in every tick, after the character has moved.
## `stick` is as Input.get_vector gives it, so forward is -y. `camera_yaw` is in radians, and `velocity` is a Vector2 or
## a Vector3.
func record(delta: float, stick: Vector2, camera_yaw: float, velocity: Variant, grounded: bool, named: String = "") -> void:
	_called_by_game = true
	if not named.is_empty():
		state = named
	_write(delta, stick, camera_yaw, velocity, grounded)


func _enter_tree() -> void:
	# After every node that may move the character.
	process_physics_priority = 1 << 30
	var stem: String = folder.path_join("play-%d" % int(Time.get_unix_time_from_system()))
	log_path = stem + ".csv"
	var copy: int = 1
	while FileAccess.file_exists(log_path):
		copy += 1
		log_path = "%s-%d.csv" % [stem, copy]
	if DirAccess.make_dir_recursive_absolute(folder) == OK:
		_file = FileAccess.open(log_path, FileAccess.WRITE)
	if _file == null:
		push_error("locosim: cannot write %s; choose another folder" % log_path)
		return
	_clock = 0.0
	_flushed = 0.0
	var unit: String = ", in tiles of %s pixels" % tile_size if get_parent() is Node2D else ""
	print("locosim: recording to %s%s" % [ProjectSettings.globalize_path(log_path), unit])


func _exit_tree() -> void:
	_file = null


func _physics_process(delta: float) -> void:
	if _called_by_game or _file == null:
		return
	if _found.is_empty():
		_find_actions()
	var body_2d: CharacterBody2D = get_parent() as CharacterBody2D
	var body_3d: CharacterBody3D = get_parent() as CharacterBody3D
	if body_2d != null:
		_write(delta, _stick(), 0.0, body_2d.velocity, body_2d.is_on_floor())
	elif body_3d != null:
		var turner: Node3D = stick_turned_by if stick_turned_by != null else get_viewport().get_camera_3d()
		var yaw: float = turner.global_rotation.y if turner != null else 0.0
		_write(delta, _stick(), yaw, body_3d.velocity, body_3d.is_on_floor())
	else:
		push_error("locosim: put the recorder directly under a CharacterBody2D or CharacterBody3D, or call its record")
		set_physics_process(false)


## On the first tick, since a game may add its actions as it starts.
func _find_actions() -> void:
	for control: String in actions:
		if not USUAL_ACTIONS.has(control):
			push_warning("locosim: '%s' in the recorder's actions is none of %s" % [control, USUAL_ACTIONS.keys()])
	var has_own: bool = InputMap.get_actions().any(func(action: String) -> bool: return not action.begins_with("ui_"))
	var used: Array[String] = []
	for control: String in USUAL_ACTIONS:
		var wanted: Array = [actions[control]] if actions.has(control) else USUAL_ACTIONS[control]
		var existing: Array = wanted.filter(InputMap.has_action)
		var action: String = "" if existing.is_empty() else existing[0]
		_found[control] = action
		if not action.is_empty():
			used.append("%s is '%s'" % [control, action])
		if actions.has(control):
			if action != actions[control]:
				push_warning("locosim: the action '%s' does not exist, so %s is never held; correct it in the recorder's actions"
						% [actions[control], control])
		elif has_own and action.begins_with("ui_") and control in ["left", "right", "jump"]:
			push_warning("locosim: the action '%s' does not exist, so %s is read from '%s'; name yours in the recorder's actions"
					% [wanted[0], control, action])
	print("locosim: " + ", ".join(used))


func _is_side_on() -> bool:
	var body: CharacterBody2D = get_parent() as CharacterBody2D
	var floats: bool = body != null and body.motion_mode == CharacterBody2D.MOTION_MODE_FLOATING
	return get_parent() is Node2D and not top_down and not floats


## As a game reads it: each axis by itself from the side, and otherwise with a round dead zone and no longer than 1.
func _stick() -> Vector2:
	var names: Array[String] = []
	var strengths: Array[float] = []
	for direction: String in DIRECTIONS:
		var action: String = _found[direction]
		names.append(action)
		strengths.append(0.0 if action.is_empty() else Input.get_action_strength(action))
	if _is_side_on() or names.has(""):
		return Vector2(strengths[1] - strengths[0], strengths[3] - strengths[2])
	return Input.get_vector(names[0], names[1], names[2], names[3])


## In locosim's axes and units. Its y is up and its forward is +z; Godot's forward is -z, and in 2D its y is down.
func _converted(vector: Variant) -> Vector3:
	if vector is Vector3:
		var solid: Vector3 = vector
		return Vector3(solid.x, solid.y, -solid.z)
	var flat: Vector2 = vector
	return (Vector3(flat.x, -flat.y, 0.0) if _is_side_on() else Vector3(flat.x, 0.0, -flat.y)) / tile_size


func _write(delta: float, stick: Vector2, camera_yaw: float, velocity: Variant, grounded: bool) -> void:
	if _file == null:
		return
	if _found.is_empty():
		_find_actions()
	var moving: Vector3 = _converted(velocity)
	var place: Vector3 = _converted(get_parent().get("global_position"))
	# Godot turns anticlockwise, and locosim clockwise.
	var row: Dictionary = {
		"clock": _clock, "dt": delta, "move_x": stick.x, "move_y": -stick.y, "camera_yaw": -rad_to_deg(camera_yaw),
		"vel_x": moving.x, "vel_y": moving.y, "vel_z": moving.z, "pos_x": place.x, "pos_y": place.y, "pos_z": place.z,
	}
	var solid: Node3D = get_parent() as Node3D
	if solid != null:
		row["facing"] = -rad_to_deg(solid.global_rotation.y)
	for column: String in row:
		row[column] = "%.10f" % row[column]
	row["buttons"] = _buttons(Input.is_action_pressed)
	row["pressed"] = _buttons(Input.is_action_just_pressed)
	row["released"] = _buttons(Input.is_action_just_released)
	row["grounded"] = "1" if grounded or (solid == null and not _is_side_on()) else "0"
	var is_first: bool = _file.get_position() == 0
	if is_first:
		_has_state = not state.is_empty()
	if _has_state:
		row["state"] = state
	if is_first:
		_store(row.keys())
	_store(row.values())
	_clock += delta
	# A crash then costs at most a second of the log.
	if _clock - _flushed >= 1.0:
		_flushed = _clock
		_file.flush()


func _store(cells: Array) -> void:
	@warning_ignore("return_value_discarded")
	_file.store_csv_line(PackedStringArray(cells))


func _buttons(test: Callable) -> String:
	var names: Array[String] = []
	for control: String in _found:
		var action: String = _found[control]
		if not DIRECTIONS.has(control) and not action.is_empty() and test.call(action):
			names.append(control)
	return "+".join(names)
