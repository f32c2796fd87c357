# Writes a frame log for locosim from a running game. Add it to a Node under the player, and call record once a frame,
# after the character has moved. See docs/scripts.md.
#
# This is for Godot 3. For Godot 4, in which it has not been run, put each line that begins "# 4:" in the place of the
# line below it.
extends Node

const HEADER = "clock,dt,move_x,move_y,camera_yaw,vel_x,vel_y,vel_z,pos_x,pos_y,pos_z,facing,buttons,pressed,released,grounded"
const DEGREES_PER_RADIAN = 180 / PI

# Where logs go.
# 4: @export var folder = "user://"
export var folder = "user://"
# Each of locosim's buttons, and your action for it. An action that the project lacks is never held.
# 4: @export var actions = {
export var actions = {
	"run": "run", "jump": "jump", "crouch": "crouch", "dash": "dash",
	"glide": "glide", "spin": "spin", "dive": "dive", "stomp": "stomp",
}
# The log that is being written, or that was written last.
var log_path = ""

var _file = null
var _clock = 0.0
var _flushed = 0.0


# `stick` is as Input.get_vector("left", "right", "forward", "back") gives it, so forward is -y.
# `camera_yaw` is the rotation.y, in radians, that the controller turned the stick by.
# `velocity` is the controller's own at the end of the frame, and `state`, which is optional, a word such as "walk".
func record(delta, stick, camera_yaw, velocity, grounded, state = null):
	if _file == null:
		return
	if _file.get_position() == 0:
		_file.store_line(HEADER if state == null else HEADER + ",state")
	var place = get_parent().global_transform
	var ahead = -place.basis.z
	var cells = []
	# Godot's forward is -z and it turns anticlockwise; locosim's forward is +z and it turns clockwise.
	for value in [_clock, delta, stick.x, -stick.y, -camera_yaw * DEGREES_PER_RADIAN, velocity.x, velocity.y, -velocity.z,
			place.origin.x, place.origin.y, -place.origin.z, atan2(ahead.x, -ahead.z) * DEGREES_PER_RADIAN]:
		cells.append("%.10f" % value)
	for test in ["is_action_pressed", "is_action_just_pressed", "is_action_just_released"]:
		cells.append(_buttons(test))
	cells.append("1" if grounded else "0")
	if state != null:
		cells.append(str(state))
	_file.store_csv_line(cells)
	_clock += delta
	# A crash then costs at most a second of the log.
	if _clock - _flushed >= 1:
		_flushed = _clock
		_flush()


func _enter_tree():
	# 4: var stem = folder.path_join("play-%d" % Time.get_unix_time_from_system())
	var stem = folder.plus_file("play-%d" % OS.get_unix_time())
	log_path = stem + ".csv"
	var copy = 1
	while _open(1) != null:
		copy += 1
		log_path = "%s-%d.csv" % [stem, copy]
	# 4: DirAccess.make_dir_recursive_absolute(folder)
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


# The mode is 1 to read, 2 to write and 3 for both. Gives null if the file cannot be opened.
func _open(mode):
	# 4: var file = FileAccess.open(log_path, mode)
	var file = File.new()
	# 4: return file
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
