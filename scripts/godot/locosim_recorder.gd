# Writes a frame log for locosim from a running Godot 3 game, in 2D or 3D. Add it to a Node under the player, and call
# record once a frame, after the character has moved. Godot 4 has locosim_recorder_4.gd. See docs/logs.md.
extends Node

const HEADER = "clock,dt,move_x,move_y,camera_yaw,vel_x,vel_y,vel_z,pos_x,pos_y,pos_z,%sbuttons,pressed,released,grounded"
const DEGREES_PER_RADIAN = 180 / PI

# Where logs go.
export var folder = "user://"
# Each of locosim's buttons, and your action for it. Remove those that the game lacks.
export var actions = {
	"run": "run", "jump": "jump", "crouch": "crouch", "dash": "dash",
	"glide": "glide", "spin": "spin", "dive": "dive", "stomp": "stomp",
}
# In 2D, the pixels of a tile. The log is in tiles, so give the script the same tile_size.
export var tile_size = 16.0
# In 2D, that the game is seen from above.
export var top_down = false
# The log that is being written, or that was written last.
var log_path = ""

var _file = null
var _clock = 0.0
var _flushed = 0.0


# `stick` is as Input.get_vector("left", "right", "forward", "back") gives it, so forward is -y; or one number, for right.
# `camera_yaw` is the rotation.y, in radians, that the controller turned the stick by.
# `velocity` is the controller's own at the end of the frame, and `state`, which is optional, a word such as "walk".
func record(delta, stick, camera_yaw, velocity, grounded, state = null):
	if _file == null:
		return
	var flat = get_parent() is Node2D
	if _file.get_position() == 0:
		_warn_of_missing_actions()
		_file.store_line(HEADER % ("" if flat else "facing,") + ("" if state == null else ",state"))
	if not stick is Vector2:
		stick = Vector2(stick, 0)
	var place = get_parent().global_transform
	# Godot turns anticlockwise, and locosim clockwise.
	var numbers = [_clock, delta, stick.x, -stick.y, -camera_yaw * DEGREES_PER_RADIAN]
	for vector in [_converted(velocity), _converted(place.origin)]:
		numbers += [vector.x, vector.y, vector.z]
	if not flat:
		numbers.append(atan2(-place.basis.z.x, place.basis.z.z) * DEGREES_PER_RADIAN)
	var cells = []
	for value in numbers:
		cells.append("%.10f" % value)
	for test in ["is_action_pressed", "is_action_just_pressed", "is_action_just_released"]:
		cells.append(_buttons(test))
	cells.append("1" if grounded or (flat and top_down) else "0")
	if state != null:
		cells.append(str(state))
	_file.store_csv_line(cells)
	_clock += delta
	# A crash then costs at most a second of the log.
	if _clock - _flushed >= 1:
		_flushed = _clock
		_flush()


func _enter_tree():
	var stem = folder.plus_file("play-%d" % OS.get_unix_time())
	log_path = stem + ".csv"
	var copy = 1
	while _open(1) != null:
		copy += 1
		log_path = "%s-%d.csv" % [stem, copy]
	var _made = Directory.new().make_dir_recursive(folder)
	_file = _open(2)
	if _file == null:
		push_error("locosim: cannot write " + log_path + "; choose another folder")
		return
	_clock = 0.0
	_flushed = 0.0
	print("locosim: recording to " + ProjectSettings.globalize_path(log_path))


func _exit_tree():
	if _file != null:
		_file.close()
	_file = null


# In locosim's axes and units. Its y is up and its forward is +z; Godot's forward is -z, and in 2D its y is down.
func _converted(vector):
	if vector is Vector3:
		return Vector3(vector.x, vector.y, -vector.z)
	return (Vector3(vector.x, 0, -vector.y) if top_down else Vector3(vector.x, -vector.y, 0)) / tile_size


func _warn_of_missing_actions():
	var missing = PoolStringArray()
	for button in actions:
		if not InputMap.has_action(actions[button]):
			missing.append("'%s'" % actions[button])
	if missing.size() > 0:
		push_warning("locosim: these actions do not exist, so they are never held: " + missing.join(", ")
				+ "; correct or remove them in the recorder's actions")


# The mode is 1 to read, 2 to write and 3 for both. Gives null if the file cannot be opened.
func _open(mode):
	var file = File.new()
	return file if file.open(log_path, mode) == OK else null


# Godot 3.2 has no flush.
func _flush():
	_file.close()
	_file = _open(3)
	if _file != null:
		_file.seek_end()


func _buttons(test):
	var names = ""
	for button in actions:
		if InputMap.has_action(actions[button]) and Input.call(test, actions[button]):
			names += button if names == "" else "+" + button
	return names
