-- Every function of the library feeds the motion, so that a build which rounds one otherwise shows it
inherits = "platformer"
stats = {sway = 2, view = {"near", choices = {"near", "far"}}}
memory = {drift = vec(0, 1), rolling = 0}
states = {"roll"}

local weights = {a = 0.1, b = 0.2, c = 0.3}

function step(body, input, stats)
  local t, sum = input.clock, 0
  for _, weight in pairs(weights) do sum = sum * weight + math.sin(t * weight) + math.cos(t) % weight end
  sum = sum + math.tan(t / 100) + math.asin(t % 1) + math.acos(t % 1) + math.atan(t, 2)
  sum = sum + math.exp(-t) + math.log(t + 2, 3)
  body.drift = unit(lerp(turn(body.drift, sum), dead_zone(input.stick, 0.1, 0.9), clamp(float32(sum) / 50, 0, 1)))
  if input.pressed.crouch or input.released.run then body.state, body.rolling = "roll", 0.3 end
  if body.state ~= "roll" then return super(body, input, {friction = 20 + math.sqrt(t)}) end
  body.velocity = cap(move_toward(body.velocity, body.drift * (stats.sway * sum), 30 * input.dt), 9)
  body.facing, body.rolling = heading(body.velocity), body.rolling - input.dt
  if body.rolling <= 0 then body.state = "idle" end
  move(body)
end
