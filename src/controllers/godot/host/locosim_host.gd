## What the copy of a game calls in place of its literal stats, the wall clock and a random seed.
class_name LocosimHost
extends RefCounted

## The clock of a fresh character, as if the game had taken so long to load.
const FIRST_SECOND := 10
const FIRST_UNIX_SECOND := 1_700_000_000
const SEED := 1

## Other values for literals, by script, name and part.
static var literals := {}
## Since the character was made.
static var ticks := 0


static func amount(key: String, literal: float) -> float:
	return literals.get(key, literal)


static func whole(key: String, literal: int) -> int:
	return int(literals.get(key, literal))


static func flag(key: String, literal: bool) -> bool:
	return bool(literals.get(key, literal))


## For a variable with no type, which stays an integer as long as it can, as it would if its literal were changed.
static func loose(key: String, literal: Variant) -> Variant:
	var value: Variant = literals.get(key, literal)
	return int(value) if literal is int and value == floorf(value) else value


static func get_frames() -> int:
	return FIRST_SECOND * Engine.physics_ticks_per_second + ticks


static func get_ticks_usec() -> int:
	return roundi(get_frames() * 1e6 / Engine.physics_ticks_per_second)


static func get_ticks_msec() -> int:
	return floori(get_ticks_usec() / 1e3)


static func get_unix_time_from_system() -> float:
	return FIRST_UNIX_SECOND + get_ticks_usec() / 1e6


static func generator() -> RandomNumberGenerator:
	var made := RandomNumberGenerator.new()
	made.seed = randi()
	return made
