## Presses a game's actions with the very keys, buttons and axes that it binds to them, so that polling and events both
## see what a player would cause.
extends RefCounted

const DIRECTIONS := 4  # left, right, forward and back come first, and then the buttons
## A key counts as down from this tilt on, which parts the circle evenly into eight ways.
const KEY_TILT := 0.38

var _controls: Array[InputEvent] = []
var _values := PackedFloat64Array()


## A key that the game polls with no action is named as its constant is, such as KEY_D.
static func events_of(action: String) -> Array[InputEvent]:
	if InputMap.has_action(action):
		return InputMap.action_get_events(action)
	var events: Array[InputEvent] = []
	if action.begins_with("KEY_"):
		var key := InputEventKey.new()
		key.keycode = OS.find_keycode_from_string(action.trim_prefix("KEY_"))
		events.append(key)
	return events


func bind(actions: Array) -> void:
	_controls.clear()
	for index: int in actions.size():
		_controls.append(_control_of(actions[index], index < DIRECTIONS))
	_values.resize(actions.size())
	_values.fill(0.0)


## `held` and `taps` have a bit for each button. A tap is pressed and let go within the tick.
func hold(stick: Vector2, held: int, taps: int) -> void:
	var wanted := PackedFloat64Array([-stick.x, stick.x, stick.y, -stick.y])
	for bit: int in _controls.size() - DIRECTIONS:
		wanted.append((held >> bit) & 1)
		if (taps >> bit) & 1:
			_set_control(DIRECTIONS + bit, 1.0 - _values[DIRECTIONS + bit])
	# Two directions may share an axis, so the one is let go before the other is pushed.
	for pushing: bool in [false, true]:
		for index: int in _controls.size():
			if (wanted[index] > 0.0) == pushing:
				_set_control(index, clampf(wanted[index], 0.0, 1.0))
	Input.flush_buffered_events()


func let_go() -> void:
	if not _controls.is_empty():
		hold(Vector2.ZERO, 0, 0)


func _control_of(action: String, prefers_axis: bool) -> InputEvent:
	if action.is_empty():
		return null
	var kinds: Array[String] = ["InputEventKey", "InputEventJoypadButton", "InputEventMouseButton"]
	kinds.insert(0 if prefers_axis else kinds.size(), "InputEventJoypadMotion")
	var events := events_of(action)
	for kind: String in kinds:
		for event: InputEvent in events:
			if event.is_class(kind):
				return event
	var plain := InputEventAction.new()
	plain.action = action
	return plain


func _set_control(index: int, value: float) -> void:
	var control := _controls[index]
	if not control is InputEventJoypadMotion:
		value = 1.0 if value >= KEY_TILT else 0.0
	if control == null or value == _values[index]:
		return
	_values[index] = value
	var event: InputEvent = control.duplicate()
	event.device = maxi(event.device, 0)
	if event is InputEventJoypadMotion:
		event.axis_value = signf(event.axis_value) * value
	else:
		event.set("pressed", value > 0.0)
	if event is InputEventKey:
		event.keycode = event.keycode if event.keycode != KEY_NONE else event.physical_keycode
		event.physical_keycode = event.physical_keycode if event.physical_keycode != KEY_NONE else event.keycode
	Input.parse_input_event(event)
