fixed_fps = 60  -- the rate of _physics_process or FixedUpdate
tile_size = 16  -- everything below is in pixels

stats = {speed = 130, acceleration = 900, friction = 1200, gravity = 980, jump_speed = 300, coyote_time = 0.09}
memory = {coyote = 0}

function step(body, input, stats)
  local push = input.stick.x
  local rate = push ~= 0 and stats.acceleration or stats.friction
  body.velocity = vec(move_toward(body.velocity.x, push * stats.speed, rate * input.dt), 0)

  body.coyote = body.grounded and stats.coyote_time or body.coyote - input.dt
  body.vel_y = body.vel_y - stats.gravity * input.dt
  if input.pressed.jump and body.coyote > 0 then
    body.vel_y, body.coyote = stats.jump_speed, 0
  end
  move(body)
end
