-- The Godot game in ../godot4/caves, as its level has it
fixed_fps = 60
tile_size = 16
collider = {width = 12, height = 22, snap = 4}

local DASH_SPEED, DASH_TIME, COYOTE_TIME = 320, 0.155, 0.11

stats = {
  speed = 128, acceleration = 900, friction = 1200, air_control = 0.6, max_fall = 360, buffer_time = 0.11,
  wall_slide = 50, wall_kick_x = 150, wall_kick_y = -230,
  height = 48, rise_time = 0.38, fall_factor = 1.6, cut = 0.5,
}
memory = {buffer = 0, dashing = 0, can_dash = true, heading = 1, coyote = 0}

local function gravity_of(stats) return 2 * stats.height / (stats.rise_time * stats.rise_time) end

local function steer(body, stick, dt, stats)
  local rate = (stick ~= 0 and stats.acceleration or stats.friction) * (body.grounded and 1 or stats.air_control)
  body.velocity = vec(move_toward(body.velocity.x, stick * stats.speed, rate * dt), 0)
end

local function fall(body, stick, dt, stats)
  if body.grounded then return end
  body.vel_y = body.vel_y - gravity_of(stats) * (body.vel_y < 0 and stats.fall_factor or 1) * dt
  body.vel_y = math.max(body.vel_y, -(body.on_wall and stick ~= 0 and stats.wall_slide or stats.max_fall))
end

local function leap(body, input, stats)
  if body.buffer > 0 and body.coyote > 0 then
    body.vel_y, body.buffer, body.coyote = gravity_of(stats) * stats.rise_time, 0, 0
  elseif body.buffer > 0 and body.on_wall then
    body.velocity, body.vel_y, body.buffer = vec(body.wall_normal.x * stats.wall_kick_x, 0), -stats.wall_kick_y, 0
  end
  if input.released.jump and body.vel_y > 0 then body.vel_y = body.vel_y * stats.cut end
end

function step(body, input, stats)
  local stick = input.stick.x
  if stick ~= 0 then body.heading = stick > 0 and 1 or -1 end
  body.buffer = input.pressed.jump and stats.buffer_time or body.buffer - input.dt
  if body.grounded then body.coyote, body.can_dash = COYOTE_TIME, true end
  body.dashing = body.dashing - input.dt
  if input.pressed.dash and body.can_dash then body.can_dash, body.dashing = false, DASH_TIME end
  if body.dashing > 0 then
    body.velocity, body.vel_y = vec(body.heading * DASH_SPEED, 0), 0
  else
    steer(body, stick, input.dt, stats)
    fall(body, stick, input.dt, stats)
    leap(body, input, stats)
  end
  body.coyote = body.coyote - input.dt
  move(body)
end
