// Scripts on lanes, with Lua as the definition.
#include <cstdlib>
#include <filesystem>

#include "io/preset_file.hpp"
#include "support/play.hpp"
#include "support/random_script.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

/// Each but `scalar`, in turn.
InstructionSet setFor(std::uint64_t seed) {
  const std::vector<InstructionSet>& sets = availableInstructionSets();
  return sets.size() > 1 ? sets[seed % (sets.size() - 1)] : InstructionSet::sse2;
}

StepTrace shortTrace(const Controller& controller, Random& random, std::size_t steps) {
  StepTrace trace = randomTrace(random);
  trace.steps.resize(steps);
  for (Step& step : trace.steps) {
    if (&step == trace.steps.data() || !controller.description().readsSurface) step.surface.reset();
  }
  trace.fps = std::min(trace.fps, 60.0);
  if (random.chance(0.7)) trace.start = {.velocity = {}, .judged = random.chance(0.3)};
  return trace;
}

/// LOCOSIM_SCRIPTS sets how many.
TEST(Lanes, RandomScriptsKeepEveryBit) {
  const char* asked = std::getenv("LOCOSIM_SCRIPTS");  // NOLINT(concurrency-mt-unsafe)
  const std::uint64_t count = asked != nullptr ? std::stoul(asked) : 150;
  LaneComparison all;
  std::size_t scripts = 0;
  std::size_t lowered = 0;
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    Random random(seed);
    const std::string source = ScriptWriter([&](std::size_t choices) { return random.below(choices); }).script();
    const Controller* controller = nullptr;
    try {
      controller = &loadScript("random.lua", source);
    } catch (const Error&) {
      continue;  // it has a slip that is found as it loads
    }
    const std::vector<Stats> presets =
        randomPresets(*controller, random, seed % 16 == 0 ? kLargestCohort : 3 + random.below(20));
    const LaneComparison found = compareLanes(presets, shortTrace(*controller, random, 6), setFor(seed));
    ASSERT_EQ(found.difference, "") << "seed " << seed << '\n' << source;
    ++scripts;
    lowered += found.isLowered ? 1 : 0;
    all = {"", true, all.frames + found.frames, all.runs + found.runs, all.runsOnLanes + found.runsOnLanes};
  }
  fmt::print("{} scripts, of which {} were lowered; {} frames; {} of the {} runs without an error stayed on lanes\n",
             scripts, lowered, all.frames, all.runsOnLanes, all.runs);
  EXPECT_GT(scripts, count * 8 / 10);
  EXPECT_GT(lowered, scripts * 9 / 10);
  EXPECT_GT(all.runsOnLanes, all.runs * 8 / 10);
}

TEST(Lanes, TheShippedScriptsAndTheExamplesStayOnThem) {
  std::uint64_t seed = 0;
  for (const char* name :
       {"presets/controllers/quake3.lua", "presets/controllers/unreal.lua", "presets/controllers/starter-assets.lua",
        "docs/walkthrough/hero.lua", "docs/walkthrough/player.lua", "tests/data/calibrate/smooth.lua",
        "tests/data/games/side.lua", "tests/data/games/pixel.lua", "tests/data/games/caves.lua"}) {
    const Stats stats = loadPreset(projectPath(name)).stats;
    if (stats.description().parent != nullptr) continue;
    EXPECT_EQ(stats.controller().lanes()->remark, "") << name;
    for (int round = 0; round < 3; ++round) {
      Random random(++seed);
      const std::vector<Stats> presets = randomPresets(stats.controller(), random, 17);
      const LaneComparison found = compareLanes(presets, shortTrace(stats.controller(), random, 20), setFor(seed));
      EXPECT_EQ(found.difference, "") << name << ' ' << seed;
      EXPECT_EQ(found.runsOnLanes, found.runs) << name << ' ' << seed;
    }
  }
}

class LaneCommands : public Sandbox {
 protected:
  /// With lanes, on any threads, it does and says just what it does without.
  void expectAsInLua(const std::string& arguments) const {
    const Result inLua = locosim(arguments + " --isa scalar --threads 1");
    for (const char* flags : {" --threads 1", " --threads 2"}) {
      const Result onLanes = locosim(arguments + flags);
      EXPECT_EQ(std::tie(onLanes.status, onLanes.out, onLanes.err), std::tie(inLua.status, inLua.out, inLua.err))
          << arguments;
    }
  }

  void writeRule(const std::string& rule) const {
    write(
        "rule.lua",
        "stats = {speed = 5}\nfunction step(body, input, stats)\n  body.velocity = input.direction * stats.speed\n  " +
            rule + "\n  move(body)\nend\n");
  }
};

TEST_F(LaneCommands, SweepsHaveTheSameRows) {
  outputOf("cp $PROJECT/tests/data/games/* $PROJECT/docs/walkthrough/hero.lua .");
  expectAsInLua(
      "sweep --preset hero.lua --trace tour --samples 140 --vary speed=4:9 --vary acceleration=20:60 --metrics all");
  expectAsInLua(
      "sweep --preset caves.lua --trace side --vary surface.slope=-30:30:15 --vary speed=100,128 --metrics every");
  expectAsInLua("sweep --preset caves.lua --trace ramp.json --vary speed=100:140:10");
  expectAsInLua("sweep --preset quake3 --trace jump --vary pm_friction=4,6,8 --vary fps=60,125 --metrics all");
  writeRule("body.position = body.position + body.velocity * input.dt");
  expectAsInLua("sweep --preset rule.lua --trace zigzag --vary speed=0:5:1 --metrics distance,top_speed");
}

TEST_F(LaneCommands, AVelocityThatIsNotTheMotionIsFoundOnThemToo) {
  for (const char* rule :
       {"move(body)", "move(body) body.velocity = body.velocity / 2 do return end",
        "if stats.speed > 4 then move(body) end", "body.pos_y = body.pos_y + input.dt",
        "body.velocity = body.velocity * 1e-30 ^ input.clock", "body.velocity = body.velocity * 1e6"}) {
    writeRule(rule);
    expectAsInLua("sweep --preset rule.lua --trace zigzag --vary speed=0.5:6:1 --metrics all");
  }
}

TEST_F(LaneCommands, TuneAndAuditAnswerAsWithoutThem) {
  outputOf(
      "mkdir on off && cp $PROJECT/docs/walkthrough/hero.lua on && "
      "sed \"s/^  move(body)/  move(body) local _ = ('a'):len()/\" on/hero.lua > off/hero.lua");
  EXPECT_TRUE(ended(locosim("list stats --preset off/hero.lua"), 0, "one at a time"));
  for (const std::string command : {"locosim tune --preset hero.lua --target jump_height=2 --target stop_time=0.1",
                                    "(locosim audit --preset hero.lua || true)"}) {
    const std::string onLanes = outputOf("cd on && " + command);
    EXPECT_TRUE(has(onLanes, "jump")) << command;
    EXPECT_EQ(onLanes, outputOf("cd off && " + command));
  }
}

TEST_F(LaneCommands, AnErrorInOneLaneIsLuasOwn) {
  const std::string sweep = "sweep --preset rule.lua --trace zigzag --vary speed=1:9:1";
  for (const char* rule :
       {"if stats.speed == 4 then body.vel_y = 0 / 0 end", "assert(stats.speed < 7 or input.clock < 1, 'too fast')",
        "while stats.speed == 6 do end", "if stats.speed == 3 then body.pos_y = nil end"}) {
    writeRule(rule);
    const Result result = locosim(sweep);
    EXPECT_EQ(result.status, 2) << rule;
    for (const char* part : {"rule.lua:4", "in the row with speed="}) EXPECT_TRUE(has(result.err, part)) << rule;
    expectAsInLua(sweep);
  }
}

TEST_F(LaneCommands, ListSaysWhatIsLeftToLua) {
  const std::string list = "list stats --format json --preset ";
  writeRule("");
  EXPECT_TRUE(ended(locosim(list + "rule.lua"), 0,
                    R"("onLanes", "value": true, "meaning": "Many presets are played at once")"));
  EXPECT_TRUE(ended(locosim("list --lowered --preset rule.lua"), 0, "stats.speed"));
  writeRule("if stats.speed > 8 then print('fast') end");
  EXPECT_TRUE(ended(locosim(list + "rule.lua"), 0, "but for any that gets to where line 4 has a call of print"));
  writeRule("body.vel_y = ('ab'):len() - 2");
  EXPECT_TRUE(ended(locosim(list + "rule.lua"), 0, "one at a time, since line 4 has a method of text"));
  EXPECT_TRUE(refused(locosim("list --lowered --preset rule.lua"), {"line 4"}));
  write("heir.lua", "\ninherits = 'platformer'\nfunction step(body, input) super(body, input) end");
  EXPECT_TRUE(ended(locosim(list + "heir.lua"), 0, "since line 2 has inherits"));
}

TEST_F(LaneCommands, AScriptThatWouldBeHugeRunsInLua) {
#ifdef LOCOSIM_SANITIZED
  const std::string cap;  // the sanitizers reserve terabytes
#else
  const std::string cap = "ulimit -v 600000; ";
#endif
  for (const char* rule : {"local function f(n) if n > 5 then return n end return f(n + stats.speed) + f(n * "
                           "stats.speed + 1) end body.vel_y = f(1)",
                           "for a = 1, 9 do for b = 1, 9 do for c = 1, 9 do for d = 1, 9 do local t = {a, b, c, d} "
                           "body.vel_y = (body.vel_y + t[4]) % 3 end end end end"}) {
    writeRule(rule);
    const std::string sweep = "locosim sweep --preset rule.lua --trace jump --vary speed=3:6:1 --threads 1";
    EXPECT_EQ(outputOf(cap + sweep), outputOf(sweep + " --isa scalar"));
  }
}

}  // namespace
}  // namespace locosim::test
