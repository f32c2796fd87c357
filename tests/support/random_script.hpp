// Random scripts, and a comparison of their lanes with Lua. A test seeds them, and a fuzzer makes their every choice.
#pragma once

#include <cstring>
#include <functional>

#include "base/format.hpp"
#include "base/random.hpp"
#include "model/rules.hpp"
#include "sim/measure/batch.hpp"
#include "sim/measure/metrics.hpp"
#include "sim/trace/sampler.hpp"

namespace locosim::test {

/// Most of what it writes is well typed, so that most frames get to their end. A choice of 0 is always a simple one.
class ScriptWriter {
 public:
  explicit ScriptWriter(std::function<std::size_t(std::size_t)> below) : below_(std::move(below)) {}

  std::string script() {
    std::string text = pick({"", "", "tile_size = 16\n", "collider = {width = 0.5, height = 1, snap = 0.2}\n"});
    text +=
        R"(stats = {p = 1.5, q = {0.25, min = -9}, n = {2, whole = true, min = -9}, on = true, mode = {"a", choices = {"a", "b", "c"}}}
memory = {m1 = 0, m2 = 1, f1 = false, v1 = vec(0, 1)}
local LIST, NAMED = {3, 0.5, -2}, {a = 1, b = 2.5, c = 0}
)";
    const bool hasStates = below_(2) == 1;
    if (hasStates) text += "states = {'idle', 'walk', 'fall', 'brake'}\n";
    constexpr std::string_view kLocals = "local i, v, t, w, u = 1, input.stick, {k = x, 1, 2.0}, 'a'\n";
    for (helpers_ = 0; helpers_ < 2; ++helpers_) {
      const std::string body = block(2);
      text += fmt::format("local function h{}(body, input, x, y)\n{}{}return {}, {}\nend\n", helpers_, kLocals, body,
                          number(2), number(1));
    }
    const std::string body = block(3);
    text += fmt::format("function step(body, input, stats)\nlocal x, y = stats.p, body.m1\n{}{}", kLocals, body);
    // So that no value is lost, nor the sign of a zero.
    text += "body.m1 = clamp(x + t.k, -99, 99)\nbody.m2 = clamp(1 / y, -9, 9) + math.atan(-i, -1)\n";
    text += fmt::format("body.velocity = cap(v + input.direction * {}, 20)\n", number(1));
    if (hasStates) text += fmt::format("body.state = {} and 'brake' or body.grounded and 'walk' or 'fall'\n", flag(1));
    return text + "move(body)\nend\n";
  }

 private:
  std::string pick(std::initializer_list<std::string_view> options) {
    return std::string(options.begin()[below_(options.size())]);
  }

  /// Each # is a number, @ a vec, ? a flag and $ a block.
  std::string filled(std::string_view form, int depth) {
    std::string text;
    for (const char c : form)
      text += c == '#'   ? number(depth - 1)
              : c == '@' ? vec(depth - 1)
              : c == '?' ? flag(depth - 1)
              : c == '$' ? block(depth - 1)
                         : std::string(1, c);
    return text;
  }

  std::string plainNumber() {
    return pick({"x",
                 "y",
                 "i",
                 "0",
                 "1",
                 "2",
                 "(-3)",
                 "0.5",
                 "0.0",
                 "1000",
                 "0.1",
                 "stats.p",
                 "stats.q",
                 "stats.n",
                 "body.m2",
                 "input.dt",
                 "input.tilt",
                 "input.clock",
                 "body.vel_y",
                 "body.pos_y",
                 "body.floor_y",
                 "body.facing",
                 "t.k",
                 "t[2]",
                 "v.x",
                 "body.position.z",
                 "NAMED[w]",
                 "NAMED[stats.mode]",
                 "(u or 4)",
                 "input.surface.gravity",
                 "body.slope"});
  }

  std::string number(int depth) {
    if (depth <= 0 || below_(5) == 0) return plainNumber();
    return filled(pick({"(# + #)",
                        "(# - #)",
                        "(# * #)",
                        "(# * #)",
                        "(# / (math.abs(#) + 1))",
                        "(- #)",
                        "(# % 3)",
                        "(# % -2.5)",
                        "(# // 2)",
                        "(# // (stats.n * 2 + 1))",
                        "(#) ^ 2",
                        "math.abs(#) ^ 0.3",
                        "(? and # or #)",
                        "(? and # or #)",
                        "math.min(#, #)",
                        "math.max(#, #, #)",
                        "math.abs(#)",
                        "math.floor(#)",
                        "math.ceil(#)",
                        "math.sqrt(math.abs(#))",
                        "math.sin(#)",
                        "math.cos(#)",
                        "math.atan(#, #)",
                        "math.exp(-math.abs(#))",
                        "math.log(math.abs(#) + 1)",
                        "math.fmod(#, 4)",
                        "math.rad(#)",
                        "math.deg(#)",
                        "float32(#)",
                        "float32(float32(#) * stats.p)",
                        "clamp(#, #, #)",
                        "lerp(#, #, #)",
                        "move_toward(#, #, #)",
                        "length(@)",
                        "dot(@, @)",
                        "heading(@)",
                        "(@).z",
                        "LIST[math.floor(#) % 3 + 1]"}),
                  depth);
  }

  std::string vec(int depth) {
    if (depth <= 0 || below_(4) == 0)
      return pick({"v", "body.velocity", "body.v1", "input.direction", "input.stick", "vec(0, 0)", "body.wall_normal"});
    return filled(pick({"vec(#, #)", "(@ + @)", "(@ - @)", "(@ * #)", "(# * @)", "(@ / (math.abs(#) + 1))", "(- @)",
                        "unit(@)", "cap(@, #)", "turn(@, #)", "lerp(@, @, 0.3)", "move_toward(@, @, #)",
                        "dead_zone(@, 0.1, 0.9)", "(? and @ or @)"}),
                  depth);
  }

  std::string flag(int depth) {
    if (depth < 0 || below_(4) == 0) {
      return pick({"body.grounded", "body.f1", "stats.on", "input.held.run", "input.pressed.jump",
                   "input.released.jump", "input.floor", "(stats.mode == 'b')", "(body.state == 'fall')", "(w ~= 'a')",
                   "(u == nil)", "(stats.p > 1)", "(stats.q < 0)", "input.held[body.f1 and 'dash' or 'run']",
                   "body.on_wall"});
    }
    return filled(pick({"(# < #)", "(# <= #)", "(# > 1)", "(# >= 0)", "(# + 0 == #)", "(@ == @)", "(not ?)",
                        "(? and ?)", "(? or ?)", "(? == ?)"}),
                  std::min(depth, 2));
  }

  std::string block(int depth) {
    std::string text;
    for (std::size_t left = 1 + below_(4); left > 0; --left) text += statement(depth) + '\n';
    return text;
  }

  std::string statement(int depth) {
    if (depth <= 0 || below_(2) == 0) {
      return filled(pick({"x = #", "y = #", "x, y = y, #", "i = math.floor(clamp(#, -50, 50))", "i = i * stats.n % 7",
                          "v = cap(@, 30)", "t.k = #", "t[2] = #", "u = ? and # or nil", "w = ? and 'b' or stats.mode",
                          "body.f1 = ?", "body.v1 = unit(@)", "body.vel_y = clamp(#, -20, 20)",
                          "body.vel_y = body.vel_y - 20 * input.dt", "body.facing = clamp(#, -999, 999)",
                          "body.pos_y = clamp(#, 0, 2)", "body.grounded = ?", "body.velocity = cap(@, 9) move(body)"}),
                    3);
    }
    if (helpers_ > 0 && below_(4) == 0) {
      const std::string call = fmt::format("h{}(body, input, #, #)", below_(helpers_));
      return filled(fmt::format(fmt::runtime(pick({"x, y = {}", "t.k = {}", "y = math.max({})"})), call), 2);
    }
    if (below_(12) == 0) {
      return filled(
          pick({"if ? and ? then error('no') end", "assert(? or ?, 'x is ' .. x)", "if ? and ? then x = u + 1 end",
                "if ? and ? then y = 1 // stats.n end", "if ? and ? then body.m2 = v end",
                "if ? and ? then x = 0 / 0 end", "if ? and ? then i = i * 4000000000 * 4000000000 end",
                "if ? and ? then t.k = t.gone end", "if ? and ? then y = tonumber('2') end"}),
          1);
    }
    return filled(
        pick({"if ? then\n$end", "if ? then\n$else\n$end", "if ? then\n$elseif ? then\n$else\n$end",
              "if ? then return x, 1 end", "for j = 1, 3 do x = x + j\n$end",
              "for j = stats.n, 0, -1 do y = y * j\n$end",
              "for j = 0, math.min(math.abs(#), 2), 0.75 do t.k = j\n$if ? then break end end",
              "do local left = clamp(#, 0, 3) while left > 0 do left = left - 1\n$end end",
              "do local c = 0 repeat c = c + 1\n$until c >= stats.n or ? end",
              "for j, item in ipairs(LIST) do if ? then goto on end x = x + item * j\n$::on:: end",
              "for name, item in pairs(NAMED) do if name == w then y = item end\n$end",
              "do local function add(by) t.k = t.k + by x = x / 2 end add(#)\n$add(#) end",
              "do local r = ? and t or {k = #} r.k = r.k + 1 y = r.k end",
              "do local function sum(...) local a, b = ... return a + (b or 1) end x = sum(#) + sum(#, #) end"}),
        depth);
  }

  std::function<std::size_t(std::size_t)> below_;
  std::size_t helpers_ = 0;
};

struct LaneComparison {
  std::string difference;  ///< The first, if there is any.
  bool isLowered = false;
  std::size_t frames = 0;
  std::size_t runs = 0;         ///< That Lua plays to their end.
  std::size_t runsOnLanes = 0;  ///< Those of them that lanes do too.
};

/// Every bit of each frame and of the memory after it, or else the error; and the totals.
inline std::pair<std::vector<std::string>, Totals<float>> bitsOfRun(const Stats& stats, const StepTrace& trace) {
  std::vector<std::string> frames;
  Totals<float> totals;
  try {
    const std::unique_ptr<Character> character = beginCharacter(stats, trace.fps, trace.start);
    Sampler sampler(trace, trace.fps);
    for (Input input; sampler.next(input);) {
      const Frame& frame = character->step(input);
      addFrame(totals, frame);
      std::string& bits = frames.emplace_back(nameOf(frame.state)).append(frame.grounded ? "+" : "-");
      bits.append(reinterpret_cast<const char*>(&frame.speed),
                  offsetof(Frame, brakeDot) + sizeof(float) - offsetof(Frame, speed));
      bits.append(reinterpret_cast<const char*>(character->memory().data()),
                  stats.description().memory.size() * sizeof(float));
      if (trace.start.judged && frame.number == 9) character->countFromHere();
    }
  } catch (const Error& error) {
    frames.push_back(std::string("error: ") + error.what());
  }
  return {frames, totals};
}

/// The presets play the trace frame by frame in a cohort, and then all at once for their totals.
inline LaneComparison compareLanes(const std::vector<Stats>& presets, const StepTrace& trace, InstructionSet set) {
  const Controller& controller = presets.front().controller();
  LaneComparison found{"", controller.lanes()->runsOnLanes};
  std::vector<std::pair<std::vector<std::string>, Totals<float>>> inLua;
  for (const Stats& stats : presets) inLua.push_back(bitsOfRun(stats, trace));
  const std::unique_ptr<Cohort> cohort = controller.gather(presets, set);
  const StepSource source(trace);
  const InputCache cache(source, trace.fps, presets.front(), 1000);
  std::vector<Totals<float>> totals(presets.size());
  const std::vector<bool> played = cohort
                                       ->playTrace({presets.data(),
                                                    presets.size(),
                                                    &cache,
                                                    {true, true, true, true},
                                                    totals.data(),
                                                    nullptr,
                                                    0,
                                                    trace.fps,
                                                    set})
                                       .presets;
  for (std::size_t lane = 0; lane < presets.size(); ++lane) {
    const auto& [frames, expected] = inLua[lane];
    const std::vector<std::string> shared = bitsOfRun(presets[lane], trace).first;
    const auto first = std::ranges::mismatch(frames, shared).in1 - frames.begin();
    if (shared != frames) return {fmt::format("lane {} differs at frame {}", lane, first + 1)};
    const bool fails = frames.back().starts_with("error");
    const bool isSame = !fails && std::memcmp(&totals[lane], &expected,
                                              offsetof(Totals<float>, finalPosition) + sizeof(Vec<float>)) == 0;
    if (!trace.start.judged && played[lane] && !isSame) return {fmt::format("lane {} has other totals", lane)};
    found.frames += frames.size();
    found.runs += fails ? 0 : 1;
    found.runsOnLanes += !fails && played[lane] ? 1 : 0;
  }
  return found;
}

/// Some of the stats vary, so that the others stay the same in every lane.
inline std::vector<Stats> randomPresets(const Controller& controller, Random& random, std::size_t count) {
  std::vector<Stats> presets(count, Stats(controller));
  for (const StatId stat : presets.front().idsWithSurface()) {
    const bool isOfGround = stat.index() >= kMostOwnStats;
    if (!random.chance(isOfGround ? 0.15 : 0.7) ||
        (stat == slopeStat() && controller.description().world == World::level))
      continue;
    for (Stats& preset : presets) {
      const double usual = stat == slopeStat() ? 20 : nonZeroValue(stat, 0);
      const double value =
          isNumeric(stat) ? usual * random.between(-0.5, 2) : random.between(-0.5, stat->bounds.high + 0.5);
      preset[stat] = static_cast<float>(std::clamp(isContinuous(stat) ? value : std::round(value), stat->bounds.low,
                                                   stat->bounds.high)) +
                     0.0F;
    }
  }
  return presets;
}

}  // namespace locosim::test
