#include "controllers/script/instance.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "controllers/script/arithmetic.hpp"

namespace locosim::script {

Instance::Instance(Sandbox& sandbox, const Declarations& script)
    : sandbox_(sandbox),
      lua_(sandbox.lua),
      script_(script),
      inputs_(sandbox, script.description),
      table_(sandbox, script),
      tableAt_(lua_gettop(lua_)) {
  seal();
  sandbox_.wildLerps.clear();
  lua_getfield(lua_, Sandbox::kWorld, "connect");
  lua_pushvalue(lua_, tableAt_);
  lua_pushvalue(lua_, inputs_.inputIndex());
  lua_pushvalue(lua_, inputs_.statsIndex());
  sandbox_.call(3, 5);
  contentsOfRef_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
  lua_pushvalue(lua_, tableAt_);
  tableRef_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
  step_ = lua_gettop(lua_);
  lua_getfield(lua_, Sandbox::kWorld, "library");
  top_ = libraryAt_ = lua_gettop(lua_);
  start_ = step_ - 1;
  statsAt_ = step_ - 2;
  inputAt_ = step_ - 3;
  inputAddress_ = lua_topointer(lua_, inputAt_);
  if (lua_checkstack(lua_, table_.room()) == 0) throw std::bad_alloc();
  *static_cast<Instance**>(lua_getextraspace(lua_)) = this;
}

void Instance::seal() {
  lua_getfield(lua_, Sandbox::kWorld, "seal");
  sandbox_.call(0, 1);
  const int list = lua_gettop(lua_);
  for (int i = 1; sandbox_.usage.assignsOuterLocals && lua_rawgeti(lua_, list, i) != LUA_TNIL; ++i) {
    for (int part = 1; part <= 3; ++part) lua_rawgeti(lua_, list + 1, part);
    Local& local = locals_.emplace_back(Local{0, static_cast<int>(lua_tointeger(lua_, -2)), 0, lua_tostring(lua_, -1)});
    lua_pop(lua_, 2);
    lua_getupvalue(lua_, -1, local.upvalue);
    local.valueRef = luaL_ref(lua_, LUA_REGISTRYINDEX);
    local.functionRef = luaL_ref(lua_, LUA_REGISTRYINDEX);
    lua_settop(lua_, list);
  }
  lua_settop(lua_, list - 1);
}

LOCOSIM_INLINE void Instance::play(int function, const Stats& stats, const PreparedInput* prepared, Body& body) {
  if (!script_.earlyReads.empty()) [[unlikely]]
    requireEarlyReadsHold(stats);
  inputs_.write(stats);
  now_ = {prepared, &stats};
  // Most of a Body is memory that the script does not have.
  std::memcpy(static_cast<void*>(&before_), &body, memoryOffset(script_.unlockSlot + 1));
  if (script_.fields.back().offset >= memoryOffset(contact::onWall))
    std::copy(&body.memory[contact::onWall], body.memory.data() + contact::end, &before_.memory[contact::onWall]);
  try {
    call(function, body);
  } catch (const StepFailure&) {
    recover();
    throw;
  }
  if (const std::string* problem = takeBody(tableAt_, body)) refuse(*problem, function);
  lua_settop(lua_, top_);
  if (!sandbox_.wildLerps.empty()) [[unlikely]]
    requireLerpsSettle(body);
  if (script_.description.parent != nullptr) tellParent(body);
}

/// It is no StepFailure, since the script is at fault and not the value, so no search may pass over it.
void Instance::requireEarlyReadsHold(const Stats& stats) const {
  for (const auto& [stat, line] : script_.earlyReads) {
    if (stats[stat] == stat->defaultValue) continue;
    throw Error(sandbox_.placed(
        fmt::format(
            "stats.{} is read here once, as the file loads, so no other value than its default can take effect; "
            "move this into `step`, or into `start(body, stats)` for a starting value in memory",
            stat->name),
        line));
  }
}

/// A weight above 2 diverges only if the result is fed back: if it took a part of the body from one frame to the next.
void Instance::requireLerpsSettle(const Body& body) {
  constexpr double kLeastOvershoot = 5;  // m/s, which a weight that stands for a fixed step never gives
  const std::vector<WildLerp> lerps = std::exchange(sandbox_.wildLerps, {});
  if (!body.judged) return;
  std::vector<std::pair<float, float>> changes{{before_.velocity.x, body.velocity.x},
                                               {before_.velocity.z, body.velocity.z},
                                               {before_.verticalVelocity, body.verticalVelocity},
                                               {length(before_.velocity), length(body.velocity)},
                                               {length(before_.velocity), -length(body.velocity)}};
  for (std::size_t slot = 0; slot < script_.unlockSlot; ++slot)
    changes.emplace_back(before_.memory[slot], body.memory[slot]);
  for (const WildLerp& lerp : lerps) {
    const double leap = (lerp.to - lerp.from) * lerp.weight;
    const auto isItsDoing = [&](const std::pair<float, float>& change) {
      return std::fabs(change.first - lerp.from) <= std::fabs(lerp.from) / 10 &&
             std::fabs(change.second - lerp.from - leap) < std::fabs(leap) / 4;
    };
    if (std::fabs(lerp.from + leap - lerp.to) < kLeastOvershoot * scaleOf(*now_.stats)) continue;
    if (std::ranges::none_of(changes, isItsDoing)) continue;
    throw Divergence(sandbox_.placed(
        fmt::format("the motion diverges: this lerp has a weight of {}, and above 2 it overshoots by more on every "
                    "frame; lower its rate, or give it a weight of 1 - math.exp(-rate * input.dt)",
                    roundedText(lerp.weight, 3)),
        lerp.line));
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): recover clears what it was copied from
void Instance::refuse(std::string problem, int function) {
  recover();
  const int line = lineThatCauses(problem, function, before_);
  if (problem.find(kGrowsWithoutBound) != kNotFound) throw Divergence(sandbox_.placed(problem, line));
  sandbox_.refuse(problem, line);
}

LOCOSIM_INLINE void Instance::call(int function, Body& body) {
  body_ = &body;
  wasGrounded_ = body.grounded;
  wasIn_ = body.state;
  lastMove_ = nullptr;
  table_.write(tableAt_, body);
  lua_pushvalue(lua_, function);
  lua_pushvalue(lua_, tableAt_);
  if (function == step_) lua_pushvalue(lua_, inputAt_);
  lua_pushvalue(lua_, statsAt_);
  sandbox_.call(function == step_ ? 3 : 2, 0);
}

/// Returns what is wrong, if anything.
LOCOSIM_INLINE const std::string* Instance::takeBody(int index, Body& body) {
  if (!fault_.empty()) return &fault_;
  if (!table_.take(index, lastMove_, body)) return &table_.problem();
  const Local* local = locals_.empty() ? nullptr : changedLocal();
  return local != nullptr ? &local->refusal : nullptr;
}

void Instance::start(const Stats& stats, Body& body) { play(start_, stats, nullptr, body); }

StepResult Instance::step(const Stats& stats, const PreparedInput& prepared, Body& body) {
  const Input& input = prepared.input;
  if (input.floor && !body.hadFloor) {
    body.floorHeight = body.height;
    body.placeSlope(planeAt(stats.slope()).gradient);
  }
  body.hadFloor = input.floor;
  inputs_.write(prepared, body.memory[script_.unlockSlot]);

  inherited_.reset();
  play(step_, stats, &prepared, body);

  if (inherited_) {
    if (body.state != wasIn_) inherited_->reason = Reason::scripted;
    return *inherited_;
  }
  return resultOf(script_, now_, body);
}

StepResult resultOf(const Declarations& script, const Moving& frame, const Body& body) {
  const bool isLocked = frame.prepared->input.clock < body.memory[script.unlockSlot];
  const Vec<float> direction = isLocked ? Vec<float>{} : frame.prepared->intent.direction;
  return {direction,
          direction.x != 0 || direction.z != 0,
          dot(direction, body.velocity),
          turningOf(body.velocity, direction),
          Reason::scripted,
          !frame.isLevel() && script.description.slides()};
}

/// The frame is played twice, so that the watching cannot change its result.
StepResult Instance::explain(const Stats& stats, const PreparedInput& prepared, Body& body, Explanation& into) {
  Body watched = body;
  const StepResult result = step(stats, prepared, body);
  inputs_.watchStats(into);
  explanation_ = &into;
  try {
    step(stats, prepared, watched);
  } catch (const StepFailure&) {
    into.add("script", "it walks through the table of stats, so what it read is not all known", {});
  }
  explanation_ = nullptr;
  inputs_.unwatchStats();
  return result;
}

/// Keeps any inherited memory in step with a landing or a change of state that the script made by itself.
void Instance::tellParent(Body& body) {
  const Rules* parent = script_.description.parent;
  if (body.grounded && !wasGrounded_) {
    Body landed = body;
    landed.grounded = false;
    parent->land(*now_.stats, landed);
    body.memory = landed.memory;
  }
  const std::vector<MemoryInfo>& memory = parent->description().memory;
  for (std::size_t slot = 0; body.state != wasIn_ && slot < memory.size(); ++slot) {
    if (memory[slot].kind == MemoryKind::timer) body.memory[slot] = 0;
  }
}

const Instance::Local* Instance::changedLocal() {
  for (const Local& local : locals_) {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, local.functionRef);
    lua_getupvalue(lua_, -1, local.upvalue);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, local.valueRef);
    const bool same = lua_rawequal(lua_, -1, -2) != 0 && lua_isinteger(lua_, -1) == lua_isinteger(lua_, -2);
    lua_pop(lua_, 3);
    if (!same) return &local;
  }
  return nullptr;
}

/// So that a failed frame leaves nothing behind.
void Instance::recover() {
  fault_.clear();
  sandbox_.wildLerps.clear();
  table_.forget();
  for (const Local& local : locals_) {
    lua_settop(lua_, top_);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, local.functionRef);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, local.valueRef);
    lua_setupvalue(lua_, -2, local.upvalue);
  }
  lua_settop(lua_, top_);
}

/// Plays the frame again line by line, for the last line that begins without the problem. 0 if it has too many.
int Instance::lineThatCauses(const std::string& problem, int function, Body body) {
  constexpr int kMostLines = 2000;
  int cause = 0;
  int count = 0;
  sandbox_.followLines([&](int line) {
    if (++count > kMostLines) raise(lua_, "too many lines to follow");
    Body scratch = body;
    luaL_checkstack(lua_, table_.room(), nullptr);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, tableRef_);
    const int table = lua_gettop(lua_);
    if (const std::string* found = takeBody(table, scratch); found == nullptr || *found != problem) cause = line;
    lua_settop(lua_, table - 1);
  });
  try {
    call(function, body);
  } catch (const StepFailure&) {
    cause = 0;
  }
  sandbox_.followLines({});
  recover();
  return cause;
}

inline Instance& Instance::of(lua_State* lua) {
  Instance* instance = *static_cast<Instance**>(lua_getextraspace(lua));
  if (instance == nullptr || instance->now_.prepared == nullptr)
    raise(lua, "move and super can be called only during step");
  return *instance;
}

int Instance::move(lua_State* lua) {
  Instance& self = of(lua);
  if (!self.table_.isAt(1)) raise(lua, "move takes the body, as in move(body)");
  lua_Debug caller;  // NOLINT(cppcoreguidelines-pro-type-member-init): only written
  if (self.sandbox_.usage.movesLast && lua_getstack(lua, 2, &caller) == 0) {
    self.lastMove_ = &self.now_;
    return 0;
  }
  luaL_checkstack(lua, self.table_.room(), nullptr);
  if (!self.table_.move(1, self.now_, *self.body_) && self.fault_.empty()) self.fault_ = self.table_.problem();
  return 0;
}

/// The table of changes is the third argument.
void Instance::applyChanges(Stats& stats) {
  if (!lua_istable(lua_, 3))
    raise(lua_, mustBe("the last argument of super", "a table such as {friction = 0}, or nil", kindAt(lua_, 3)));
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, contentsOfRef_);
  lua_pushvalue(lua_, 3);
  lua_call(lua_, 1, 1);
  for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
    const std::string_view name = lua_type(lua_, -2) == LUA_TSTRING ? lua_tostring(lua_, -2) : "";
    const std::vector<StatId>& all = script_.description.stats;
    const auto stat = std::ranges::find_if(all, [&](StatId known) { return known->name == name; });
    if (stat == all.end()) raise(lua_, unknownName("stat", name, namesIn(all), "`locosim list stats` shows them all"));
    double value = lua_isboolean(lua_, -1)             ? lua_toboolean(lua_, -1)
                   : lua_type(lua_, -1) == LUA_TNUMBER ? lua_tonumber(lua_, -1)
                                                       : std::nan("");
    if (lua_type(lua_, -1) == LUA_TSTRING)
      value = static_cast<double>(findName((*stat)->choices, lua_tostring(lua_, -1)).value_or(kNotFound));
    const bool staysUnset = (*stat)->whenSet > 0 && value == kUnset;
    if (!staysUnset && !(*stat)->bounds.contain(narrowed(value))) {
      raise(lua_,
            mustBe(name, (*stat)->choices.empty() ? (*stat)->bounds.described() : "one of " + join((*stat)->choices),
                   luaL_tolstring(lua_, -1, nullptr)));
    }
    stats[*stat] = static_cast<float>(value);
  }
}

int Instance::super(lua_State* lua) {
  Instance& self = of(lua);
  const Rules* parent = self.script_.description.parent;
  if (parent == nullptr) raise(lua, R"(super needs the line inherits = "platformer" at the top of the script)");
  if (!self.table_.isAt(1) || !lua_istable(lua, 2))
    raise(lua, "write super(body, input), or super(body, input, changes)");
  if (lua_topointer(lua, 2) != self.inputAddress_)
    raise(lua,
          "super would ignore this table; pass `input` itself, and any stats to replace after it, as in super(body, "
          "input, {friction = 0})");
  Stats stats = *self.now_.stats;
  if (lua_toboolean(lua, 3) != 0) self.applyChanges(stats);
  Body& body = *self.body_;
  luaL_checkstack(lua, self.table_.room(), nullptr);
  if (const std::string* problem = self.takeBody(1, body)) {
    self.fault_ = *problem;
    return 0;
  }
  self.tellParent(body);
  if (!parent->description().has(body.state)) {
    raise(lua, fmt::format("super does not know the state \"{}\"; move the body yourself in it, or first set one of "
                           "the platformer's, such as \"idle\"",
                           nameOf(body.state)));
  }
  PreparedInput prepared = *self.now_.prepared;
  prepared.intent = parent->readStick(stats, prepared.input, prepared.camera);
  self.inherited_ = self.explanation_ != nullptr ? parent->explain(stats, prepared, body, *self.explanation_)
                                                 : parent->step(stats, prepared, body);
  self.wasGrounded_ = body.grounded;
  self.wasIn_ = body.state;
  self.table_.write(1, body);
  return 0;
}

}  // namespace locosim::script
