#include "controllers/script/script.hpp"

#include <algorithm>
#include <cstring>

#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/words.hpp"
#include "controllers/script/declarations.hpp"

namespace locosim::script {
namespace {

/// A sandbox with a script in it, and the passing of one frame in and out.
class Player {
 public:
  /// With `declared` empty, it reads the declarations into it.
  Player(const std::string& name, const std::string& path, std::string_view source,
         std::unique_ptr<Declarations>& declared)
      : sandbox_(Sandbox::open(path.empty() ? name : path, source, advance, super)), lua_(sandbox_.lua) {
    if (!declared) declared = std::make_unique<Declarations>(sandbox_, name, path, source);
    script_ = declared.get();
    *static_cast<Player**>(lua_getextraspace(lua_)) = this;
    makeArguments();
    sealAndKeepLocals();
  }

  void start(const Stats& stats, Body& body) { play(kStart, stats, body); }

  StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body) {
    const Input& input = prepared.input;
    if (input.floor && !body.hadFloor) body.floorHeight = body.height;
    body.hadFloor = input.floor;
    float& unlockAt = body.memory[script_->unlockSlot];
    if (input.lock > 0) unlockAt = input.clock + input.lock;
    const bool locked = input.clock < unlockAt;
    const Vec<float> direction = locked ? Vec<float>{} : prepared.intent.direction;
    passInput(input, direction, locked);
    prepared_ = &prepared;
    inherited_.reset();
    play(kStep, stats, body);
    prepared_ = nullptr;

    if (inherited_) {
      if (body.state != inheritedState_) inherited_->reason = Reason::scripted;
      return *inherited_;
    }
    const float along = dot(direction, body.velocity);
    const bool steered = direction.x != 0 || direction.z != 0;
    return {direction, steered, along, steered ? body.velocity - direction * along : Vec<float>{}, Reason::scripted};
  }

  std::atomic<bool> busy = true;

 private:
  /// Places on Lua's stack, above the sandbox's own.
  enum Slot { kInput = Sandbox::kWorld + 1, kHeld, kPressed, kReleased, kSurface, kStats, kStart, kStep, kFirstLocal };

  struct Local {
    int index;
    std::string refusal;
  };

  static Player& of(lua_State* lua) {
    Player* player = *static_cast<Player**>(lua_getextraspace(lua));
    if (player == nullptr || player->prepared_ == nullptr) raise(lua, "move and super can be called only during step");
    return *player;
  }

  [[nodiscard]] const Description& description() const { return script_->description; }
  [[nodiscard]] int fieldCount() const { return static_cast<int>(kBodyFields.size() + script_->memory.size()); }

  /// Fields go in and out as the arguments and results of small Lua functions, which is much quicker than through the
  /// C interface one by one.
  void makeArguments() {
    std::vector<std::string> fields;
    std::vector<std::string> values;
    for (const std::string_view name : kBodyFields) fields.push_back(fmt::format("body[\"{}\"]", name));
    for (const MemoryField& field : script_->memory) fields.push_back(fmt::format("body[\"{}\"]", field.name));
    for (std::size_t i = 0; i < fields.size(); ++i) values.push_back(fmt::format("v{}", i));
    std::string assignments;
    for (std::size_t i = 0; i < fields.size(); ++i) assignments += fmt::format("{} = {} ", fields[i], values[i]);
    const std::string code =
        fmt::format(R"(
      local world, body, fresh = ..., {{}}, {{held = {{}}, pressed = {{}}, released = {{}}, surface = {{}}}}
      local held, pressed, released, surface, values = fresh.held, fresh.pressed, fresh.released, fresh.surface, {{}}
      local function write({0}) {1} end
      local function read() return {2} end
      for _, name in ipairs({{"{3}"}}) do values[name] = 0 end
      for _, name in ipairs({{"{4}"}}) do held[name], pressed[name], released[name] = false, false, false end
      write(table.unpack(setmetatable({{}}, {{__index = function() return 0 end}}), 1, {5}))
      fresh.clock, values[""] = 0, nil
      local _, input, stats = world.arguments(body, fresh, values)
      local start, step = rawget(world.globals, "start"), world.globals.step
      return fresh, held, pressed, released, surface, values,
        function(_, {0}) {1} start(body, stats) return {2} end,
        function(clock, {0}) fresh.clock = clock {1} step(body, input, stats) return {2} end,
        world.contents_of, read, write)",
                    join(values), assignments, join(fields), join(namesIn(description().stats), "\", \""),
                    join(kButtonNames, "\", \""), fields.size());
    luaL_loadbufferx(lua_, code.data(), code.size(), "=host", "t");
    lua_pushvalue(lua_, Sandbox::kWorld);
    sandbox_.call(1, kFirstLocal - kInput + 3);
    for (int* helper : {&write_, &read_, &contentsOf_}) *helper = luaL_ref(lua_, LUA_REGISTRYINDEX);
    for (const State state : description().states) {
      stateWords_.push_back(lua_pushstring(lua_, std::string(nameOf(state)).c_str()));
      stateRefs_.push_back(luaL_ref(lua_, LUA_REGISTRYINDEX));
    }
    passInput({}, {}, false, true);
  }

  /// Each file-level local stays on the stack as its function and its value, to be compared after every call.
  void sealAndKeepLocals() {
    lua_getfield(lua_, Sandbox::kWorld, "seal");
    sandbox_.call(0, 1);
    const auto count = static_cast<int>(lua_rawlen(lua_, -1));
    if (lua_checkstack(lua_, 2 * count + 2 * fieldCount() + LUA_MINSTACK) == 0)
      sandbox_.refuse("it has too many functions; keep fewer");
    for (int i = 1; i <= count; ++i) {
      lua_rawgeti(lua_, kFirstLocal, i);
      for (int part = 1; part <= 3; ++part) lua_rawgeti(lua_, -part, part);
      locals_.push_back({static_cast<int>(lua_tointeger(lua_, -2)), lua_tostring(lua_, -1)});
      lua_pop(lua_, 2);
      lua_remove(lua_, -2);
      lua_getupvalue(lua_, -1, locals_.back().index);
    }
    lua_remove(lua_, kFirstLocal);
    top_ = lua_gettop(lua_);
  }

  /// Puts back any that changed, so that a failed frame leaves nothing behind.
  const Local* restoreLocals() {
    const Local* changed = nullptr;
    int function = kFirstLocal;
    for (const Local& local : locals_) {
      lua_getupvalue(lua_, function, local.index);
      if (lua_rawequal(lua_, -1, function + 1) == 0) {
        lua_pushvalue(lua_, function + 1);
        lua_setupvalue(lua_, function, local.index);
        changed = &local;
      }
      lua_settop(lua_, top_);
      function += 2;
    }
    return changed;
  }

  void play(Slot function, const Stats& stats, Body& body) {
    passStats(stats);
    stats_ = &stats;
    body_ = &body;
    lua_pushvalue(lua_, function);
    lua_pushnumber(lua_, input_.clock);
    pushBody(body);
    try {
      sandbox_.call(1 + fieldCount(), fieldCount());
      if (const std::string problem = takeBody(top_ + 1, body); !problem.empty()) sandbox_.refuse(problem);
    } catch (const StepFailure&) {
      prepared_ = nullptr;
      lua_settop(lua_, top_);
      restoreLocals();
      throw;
    }
    lua_settop(lua_, top_);
    if (const Local* local = restoreLocals()) sandbox_.refuse(local->refusal);
  }

  void passStats(const Stats& stats) {
    const std::vector<StatId>& all = description().stats;
    if (statsPassed_ && std::memcmp(statsPassed_->values(), stats.values(), all.size() * sizeof(float)) == 0)
      return;  // NOLINT(bugprone-*)
    for (const StatId stat : all) {
      const float value = stats[stat];
      if (statsPassed_ && (*statsPassed_)[stat] == value) continue;
      lua_pushlstring(lua_, stat->name.data(), stat->name.size());
      switch (stat->kind) {
        case StatKind::amount: lua_pushnumber(lua_, value); break;
        case StatKind::whole: lua_pushinteger(lua_, static_cast<lua_Integer>(value)); break;
        case StatKind::flag: lua_pushboolean(lua_, value != 0 ? 1 : 0); break;
        case StatKind::choice:
          lua_pushstring(lua_, std::string(stat->choices[static_cast<std::size_t>(value)]).c_str());
      }
      lua_rawset(lua_, kStats);
    }
    statsPassed_ = stats;
  }

  void setNumber(Slot table, const char* name, float value) {
    lua_pushnumber(lua_, value);
    lua_setfield(lua_, table, name);
  }

  void setFlag(Slot table, const char* name, bool value) {
    lua_pushboolean(lua_, value ? 1 : 0);
    lua_setfield(lua_, table, name);
  }

  void setButtons(Slot table, Buttons now, Buttons before) {
    for (Buttons changed = (now ^ before) & 0xFFU; changed != 0; changed &= changed - 1) {
      const auto bit = static_cast<unsigned>(std::countr_zero(changed));
      setFlag(table, kButtonNames.at(bit).data(), ((now >> bit) & 1U) != 0);
    }
  }

  /// Only what has changed, unless `whole`.
  void passInput(const Input& input, const Vec<float>& direction, bool locked, bool whole = false) {
    if (whole || input.moveX != input_.moveX || input.moveY != input_.moveY || input.cameraYaw != input_.cameraYaw ||
        locked != locked_) {
      const Vec<float> stick{input.moveX, input.moveY};
      pushVec(lua_, stick);
      lua_setfield(lua_, kInput, "stick");
      pushVec(lua_, direction);
      lua_setfield(lua_, kInput, "direction");
      setNumber(kInput, "tilt", locked ? 0 : std::min(length(stick), 1.0F));
      setNumber(kInput, "camera_yaw", input.cameraYaw);
    }
    if (whole || input.dt != input_.dt) setNumber(kInput, "dt", input.dt);
    if (whole || input.floor != input_.floor) setFlag(kInput, "floor", input.floor);
    if (whole || input.rawStick != input_.rawStick) setFlag(kInput, "raw_stick", input.rawStick);
    setButtons(kHeld, input.held, input_.held);
    setButtons(kPressed, input.pressed, input_.pressed);
    setButtons(kReleased, input.released, input_.released);
    if (whole || input.surface != input_.surface) {
      setNumber(kSurface, "acceleration", input.surface.acceleration);
      setNumber(kSurface, "deceleration", input.surface.deceleration);
      setNumber(kSurface, "gravity", input.surface.gravity);
      // As a trace spells them, and as the rest of `input` would.
      for (const char* name : {"topSpeed", "top_speed"}) setNumber(kSurface, name, input.surface.topSpeed);
      for (const char* name : {"turningDrag", "turning_drag"}) setNumber(kSurface, name, input.surface.turningDrag);
    }
    input_ = input;
    locked_ = locked;
  }

  /// In the order of kBodyFields, and then the memory.
  void pushBody(const Body& body) {
    pushVec(lua_, body.velocity);
    pushVec(lua_, body.position);
    for (const float value : {body.verticalVelocity, body.height, body.floorHeight, body.facing})
      lua_pushnumber(lua_, value);
    lua_pushboolean(lua_, body.grounded ? 1 : 0);
    const std::vector<State>& states = description().states;
    const auto place = std::find(states.begin(), states.end(), body.state);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX,
                stateRefs_[place == states.end() ? 0 : static_cast<std::size_t>(place - states.begin())]);
    for (const MemoryField& field : script_->memory) {
      const float value = body.memory[field.slot];
      switch (field.kind) {
        case FieldKind::number: lua_pushnumber(lua_, value); break;
        case FieldKind::flag: lua_pushboolean(lua_, value != 0 ? 1 : 0); break;
        case FieldKind::vec: pushVec(lua_, {value, body.memory[field.slot + 1]});
      }
    }
  }

  /// So that speeds and sums stay finite too.
  static bool isSane(double value) { return std::fabs(value) <= 1e15; }

  bool take(int index, float& value) {
    int isNumber = 0;
    const double number = lua_tonumberx(lua_, index, &isNumber);
    if (isNumber == 0 || !isSane(number)) return false;
    value = static_cast<float>(number);
    return true;
  }

  bool take(int index, float& x, float& z) {
    const Vec<float> value = vecAt(lua_, index);
    x = value.x;
    z = value.z;
    return isVec(lua_, index) && isSane(x) && isSane(z);
  }

  bool take(int index, bool& value) {
    value = lua_toboolean(lua_, index) != 0;
    return lua_isboolean(lua_, index);
  }

  [[nodiscard]] std::string problemWith(std::string_view name, int index, std::string_view expected) const {
    const bool isVector = isVec(lua_, index);
    if (kindAt(lua_, index) != expected) return mustBe(fmt::format("body.{}", name), expected, kindAt(lua_, index));
    const double size = isVector ? std::fabs(vecAt(lua_, index).x) + std::fabs(vecAt(lua_, index).z)
                                 : std::fabs(lua_tonumber(lua_, index));
    return fmt::format("body.{} became {}; look for {}", name,
                       std::isnan(size)   ? "NaN"
                       : std::isinf(size) ? "infinite"
                                          : "too large, on its way to infinity",
                       std::isnan(size) ? "0 / 0, or the root of a negative number"
                                        : "a division by zero, or a value that grows on every frame");
  }

  /// From the stack, as pushBody orders it. Returns what is wrong, if anything.
  std::string takeBody(int first, Body& body) {
    const bool wasGrounded = body.grounded;
    const State before = body.state;
    if (!take(first, body.velocity.x, body.velocity.z)) return problemWith(kBodyFields[0], first, "a vec");
    if (!take(first + 1, body.position.x, body.position.z)) return problemWith(kBodyFields[1], first + 1, "a vec");
    int index = first + 2;
    for (float* value : {&body.verticalVelocity, &body.height, &body.floorHeight, &body.facing}) {
      if (!take(index, *value))
        return problemWith(kBodyFields.at(static_cast<std::size_t>(index - first)), index, "a number");
      ++index;
    }
    if (body.facing <= -180 || body.facing > 180) body.facing = reducedFacing(body.facing);
    if (!take(index, body.grounded)) return problemWith("grounded", index, "a boolean");
    if (std::string problem = takeState(++index, body); !problem.empty()) return problem;
    for (const MemoryField& field : script_->memory) {
      float& value = body.memory[field.slot];
      bool flag = false;
      ++index;
      if (field.kind == FieldKind::number && !take(index, value)) return problemWith(field.name, index, "a number");
      if (field.kind == FieldKind::vec && !take(index, value, body.memory[field.slot + 1]))
        return problemWith(field.name, index, "a vec");
      if (field.kind != FieldKind::flag) continue;
      if (!take(index, flag)) return problemWith(field.name, index, "a boolean");
      value = flag ? 1 : 0;
    }
    if (description().parent != nullptr) tellParent(wasGrounded, before, body);
    return {};
  }

  std::string takeState(int index, Body& body) {
    // Lua keeps one copy of each short string, so the addresses tell.
    const char* word = lua_tostring(lua_, index);
    const auto place = std::find(stateWords_.begin(), stateWords_.end(), word);
    if (place == stateWords_.end()) {
      if (word == nullptr) return problemWith("state", index, "a string");
      return unknownName("state", word, std::vector<std::string_view>(stateWords_.begin(), stateWords_.end()),
                         "list it in `states`");
    }
    body.state = description().states[static_cast<std::size_t>(place - stateWords_.begin())];
    if (!script_->setsState) {
      body.state = !body.grounded                                     ? State::fall
                   : length(body.velocity) <= description().restSpeed ? State::idle
                                                                      : State::walk;
    }
    return {};
  }

  /// Keeps the inherited memory in step with a landing or a change of state that the script made by itself.
  void tellParent(bool wasGrounded, State before, Body& body) const {
    const Controller& parent = *description().parent;
    if (body.grounded && !wasGrounded) {
      Body landed = body;
      landed.grounded = false;
      parent.land(*stats_, landed);
      body.memory = landed.memory;
    }
    const std::vector<MemoryInfo>& memory = parent.description().memory;
    for (std::size_t slot = 0; body.state != before && slot < memory.size(); ++slot) {
      if (memory[slot].kind == MemoryKind::timer) body.memory[slot] = 0;
    }
  }

  /// The arithmetic of move(body).
  static int advance(lua_State* lua) {
    Player& self = of(lua);
    const Input& input = self.input_;
    if (!isVec(lua, 1) || !isVec(lua, 2))
      raise(lua, self.problemWith(isVec(lua, 1) ? "velocity" : "position", isVec(lua, 1) ? 2 : 1, "a vec"));
    std::array<float, 3> values{};
    for (int i = 0; i < 3; ++i) {
      constexpr std::array<std::string_view, 3> kNames{"pos_y", "vel_y", "floor_y"};
      if (!self.take(3 + i, values[static_cast<std::size_t>(i)]))
        raise(lua, self.problemWith(kNames.at(static_cast<std::size_t>(i)), 3 + i, "a number"));
    }
    const auto [before, vertical, floor] = values;
    const float height = before + vertical * input.dt;
    const bool grounded = input.floor && height <= floor && vertical <= 0;
    pushVec(lua, vecAt(lua, 1) + vecAt(lua, 2) * input.dt);
    lua_pushnumber(lua, grounded ? floor : height);
    lua_pushnumber(lua, grounded ? 0 : vertical);
    lua_pushboolean(lua, grounded ? 1 : 0);
    return 4;
  }

  /// The table of changes is the third argument.
  void applyChanges(Stats& stats) {
    if (!lua_istable(lua_, 3))
      raise(lua_, mustBe("the last argument of super", "a table such as {friction = 0}, or nil", kindAt(lua_, 3)));
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, contentsOf_);
    lua_pushvalue(lua_, 3);
    lua_call(lua_, 1, 1);
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      const std::string_view name = lua_type(lua_, -2) == LUA_TSTRING ? lua_tostring(lua_, -2) : "";
      const std::vector<StatId>& all = description().stats;
      const auto stat = std::find_if(all.begin(), all.end(), [&](StatId known) { return known->name == name; });
      if (stat == all.end())
        raise(lua_, unknownName("stat", name, namesIn(all), "`locosim list stats` shows them all"));
      double value = lua_isboolean(lua_, -1)             ? lua_toboolean(lua_, -1)
                     : lua_type(lua_, -1) == LUA_TNUMBER ? lua_tonumber(lua_, -1)
                                                         : std::nan("");
      if (lua_type(lua_, -1) == LUA_TSTRING)
        value = static_cast<double>(findName((*stat)->choices, lua_tostring(lua_, -1)).value_or(kNotFound));
      if (!(*stat)->bounds.contain(narrowed(value))) {
        raise(lua_,
              mustBe(name, (*stat)->choices.empty() ? (*stat)->bounds.described() : "one of " + join((*stat)->choices),
                     luaL_tolstring(lua_, -1, nullptr)));
      }
      stats[*stat] = static_cast<float>(value);
    }
  }

  static int super(lua_State* lua) {
    Player& self = of(lua);
    const Controller* parent = self.description().parent;
    if (parent == nullptr) raise(lua, R"(super needs the line inherits = "platformer" at the top of the script)");
    if (!lua_istable(lua, 1) || !lua_istable(lua, 2))
      raise(lua, "write super(body, input), or super(body, input, changes)");
    Stats stats = *self.stats_;
    if (lua_toboolean(lua, 3) != 0) self.applyChanges(stats);
    lua_settop(lua, 0);
    luaL_checkstack(lua, self.fieldCount() + LUA_MINSTACK, nullptr);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, self.read_);
    lua_call(lua, 0, self.fieldCount());
    Body& body = *self.body_;
    if (const std::string problem = self.takeBody(1, body); !problem.empty()) raise(lua, problem);
    if (!parent->description().has(body.state)) {
      raise(lua,
            fmt::format(
                "super does not know the state \"{}\"; move the body yourself in it, or first set one of the twelve",
                nameOf(body.state)));
    }
    PreparedInput prepared = *self.prepared_;
    prepared.intent = parent->readStick(stats, prepared.input, prepared.camera);
    self.inherited_ = parent->step(stats, prepared, body);
    self.inheritedState_ = body.state;
    lua_settop(lua, 0);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, self.write_);
    self.pushBody(body);
    lua_call(lua, self.fieldCount(), 0);
    return 0;
  }

  Sandbox& sandbox_;
  lua_State* lua_;
  const Declarations* script_ = nullptr;
  int top_ = 0;
  std::vector<Local> locals_;
  std::vector<const char*> stateWords_;
  // Places in Lua's registry.
  std::vector<int> stateRefs_;
  int read_ = 0;
  int write_ = 0;
  int contentsOf_ = 0;

  // As the script last saw them.
  std::optional<Stats> statsPassed_;
  Input input_;
  bool locked_ = false;

  // Of the frame in progress.
  const Stats* stats_ = nullptr;
  const PreparedInput* prepared_ = nullptr;
  Body* body_ = nullptr;
  std::optional<StepResult> inherited_;
  State inheritedState_ = State::idle;
};

class Script final : public Controller {
 public:
  Script(const std::string& name, const std::string& path, std::string source) : source_(std::move(source)) {
    players_.push_back(std::make_unique<Player>(name, path, source_, declared_));
    players_.back()->busy = false;
  }

  [[nodiscard]] const Description& description() const override { return declared_->description; }

  StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body) const override {
    return borrow()->step(stats, prepared, body);
  }

  [[nodiscard]] Body spawn(const Stats& stats, const Start& start) const override {
    Body body = Controller::spawn(stats, start);
    if (declared_->setsState && description().parent == nullptr) body.state = description().states.front();
    if (declared_->hasStart) borrow()->start(stats, body);
    return body;
  }

  void correctState(const Stats& stats, const Input& input, const Body& before, State state,
                    Body& body) const override {
    if (description().parent != nullptr) description().parent->correctState(stats, input, before, state, body);
    body.state = state;
  }

  void land(const Stats& stats, Body& body) const override {
    description().parent != nullptr ? description().parent->land(stats, body) : Controller::land(stats, body);
  }

 private:
  struct GiveBack {
    void operator()(Player* player) const { player->busy.store(false, std::memory_order_release); }
  };
  using Loan = std::unique_ptr<Player, GiveBack>;

  /// A player keeps nothing between frames, so any free one will do; the one that this thread had last is quickest.
  [[nodiscard]] Loan borrow() const {
    thread_local const Script* lastScript = nullptr;
    thread_local Player* last = nullptr;
    const auto take = [](Player* player) { return !player->busy.exchange(true, std::memory_order_acquire); };
    if (lastScript == this && take(last)) return Loan(last);
    const std::lock_guard lock(mutex_);
    const auto free =
        std::find_if(players_.begin(), players_.end(), [&](const auto& player) { return take(player.get()); });
    last = free != players_.end()
               ? free->get()
               : players_
                     .emplace_back(std::make_unique<Player>(description().name, description().path, source_, declared_))
                     .get();
    lastScript = this;
    return Loan(last);
  }

  std::string source_;
  mutable std::unique_ptr<Declarations> declared_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Player>> players_;
};

}  // namespace

std::unique_ptr<Controller> load(const std::string& name, const std::string& path, std::string source) {
  return std::make_unique<Script>(name, path, std::move(source));
}

void sendOutputTo(std::function<void(const std::string&)> sink) { printSink = std::move(sink); }

}  // namespace locosim::script
