---@meta
-- What a locosim script may use, for editors that run the Lua language server. It is never run. See docs/scripts.md.

---The game moves at this many ticks a second, whatever it draws. It is then the default rate of every command.
---@type number?
fixed_fps = nil

---The script works in pixels, and a tile is this many. Everything outside the script is then in tiles.
---@type number?
tile_size = nil

---The body's box, with its position at the middle of its feet. Without one it is a point.
---@class Collider
---@field width? number
---@field height? number
---@field max_slope? number The steepest floor, in degrees; 45 unless given
---@field snap? number How far down a grounded body that is not rising follows the floor
---@field step? number The tallest face that it walks up
---@field keeps_speed? boolean Uphill, it keeps its whole horizontal step

---@type Collider?
collider = nil

---A vector on the floor, in float32. Its parts cannot be assigned.
---@class Vec
---@field x number To the right
---@field z number Forward
---@operator add(Vec): Vec
---@operator sub(Vec): Vec
---@operator mul(number): Vec
---@operator div(number): Vec
---@operator unm: Vec

---The character. It also has each name in `memory`. With `tile_size`, pixels take the place of metres.
---@class Body
---@field velocity Vec Metres a second
---@field position Vec Metres
---@field vel_y number Metres a second, upward
---@field pos_y number Metres
---@field floor_y number The height of the floor
---@field facing number Degrees clockwise from +z
---@field grounded boolean
---@field state string One of `states`
---@field on_wall boolean The last `move` touched a wall
---@field wall_normal Vec The horizontal part of that wall's normal
---@field on_ceiling boolean
---@field slope number Degrees by which the floor that it touched rises along forward

---@class Buttons
---@field run boolean
---@field jump boolean
---@field crouch boolean
---@field dash boolean
---@field glide boolean
---@field spin boolean
---@field dive boolean
---@field stomp boolean

---Multipliers, which are 1 on plain ground.
---@class Surface
---@field acceleration number
---@field deceleration number
---@field top_speed number
---@field turning_drag number
---@field gravity number
---@field slope number No multiplier, but surface.slope in degrees

---@class Input
---@field dt number Seconds that this frame lasts
---@field clock number Seconds before this frame
---@field stick Vec As the trace gave it
---@field raw_stick boolean The engine's dead zone is still to be applied
---@field camera_yaw number Degrees clockwise from +z
---@field direction Vec The stick turned by the camera: of length 1, or zero
---@field tilt number The stick's length, at most 1
---@field floor boolean There is a floor
---@field held Buttons
---@field pressed Buttons Since the last frame
---@field released Buttons Since the last frame
---@field surface Surface

---A stat with more than a default, as in {5, unit = "m/s", max = 20}.
---@class Stat
---@field [1] number|boolean|string The default
---@field unit? string
---@field meaning? string
---@field min? number
---@field max? number
---@field whole? boolean
---@field choices? string[]
---@field rule? boolean It is in the game's code, and is not for tuning

---@param x number
---@param z number
---@return Vec
function vec(x, z) end

---@param v Vec
---@return number
function length(v) end

---@param a Vec
---@param b Vec
---@return number
function dot(a, b) end

---Of length 1, or zero if `v` is.
---@param v Vec
---@return Vec
function unit(v) end

---No longer than `most`.
---@param v Vec
---@param most number
---@return Vec
function cap(v, most) end

---Clockwise, seen from above.
---@param v Vec
---@param degrees number
---@return Vec
function turn(v, degrees) end

---Degrees clockwise from +z.
---@param v Vec
---@return number
function heading(v) end

---It does not clamp `t`.
---@generic T: number|Vec
---@param a T
---@param b T
---@param t number
---@return T
function lerp(a, b, t) end

---From `a` toward `b`, by no more than `most`.
---@generic T: number|Vec
---@param a T
---@param b T
---@param most number
---@return T
function move_toward(a, b, most) end

---@param x number
---@param low number
---@param high number
---@return number
function clamp(x, low, high) end

---Rounds as a game's float does.
---@param x number
---@return number
function float32(x) end

---Zero up to a tilt of `low`, and of length 1 from `high`.
---@param v Vec
---@param low number
---@param high number
---@return Vec
function dead_zone(v, low, high) end

---Moves by the velocity for one frame, and lands on the floor.
---@param body Body
function move(body) end

---One whole frame of the platformer. It needs inherits = "platformer".
---@param body Body
---@param input Input
---@param changes? table<string, number|boolean|string> Stats to replace for this frame
function super(body, input, changes) end
