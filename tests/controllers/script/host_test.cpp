// What a script sees, and that its frames depend on nothing but its body, its input and its stats.
#include <bit>

#include "locosim/simulate.hpp"
#include "sim/measure/columns.hpp"
#include "support/play.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

const std::string kOnlySuper = "inherits = 'platformer'\nfunction step(body, input) super(body, input) end\n";

class ScriptHost : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/docs/walkthrough/hero.lua $PROJECT/tests/data/calibrate/smooth.lua .");
  }

  /// What a script prints in a run of these steps.
  std::string printed(const std::string& script, const std::string& steps = R"({"frames": 1})",
                      const std::string& options = "") {
    write("s.lua", script);
    write("t.json", R"({"fps": 4, "steps": [)" + steps + "]}");
    return outputOf("locosim --preset s.lua --trace t.json " + options + " 2>&1 >/dev/null");
  }
};

void expectSameFrames(const std::vector<Frame>& got, const std::vector<Frame>& want) {
  ASSERT_EQ(got.size(), want.size());
  for (std::size_t i = 0; i < want.size(); ++i) {
    for (const Column& column : columnTable()) ASSERT_EQ(column.get(got[i]), column.get(want[i])) << column.name << i;
  }
}

TEST_F(ScriptHost, SuperAloneGivesThePlatformersBytesOnEveryVector) {
  write("super.lua", kOnlySuper);
  const std::string same = outputOf(R"(
      for v in $PROJECT/tests/data/{vectors,controller-vectors/platformer-later}/*; do
        sed '/"controller"/d; 0,/{/s//{"controller": "super.lua",/' $v/preset.json | tr -d '\n' | sed 's/, *}$/}/' > p.json
        locosim --preset p.json --trace $v/trace.json --columns all > got.csv || exit
        locosim --preset $v/preset.json --trace $v/trace.json --columns all | cmp - got.csv && echo same || exit
      done)");
  EXPECT_GE(linesOf(same).size(), 34U);
}

TEST_F(ScriptHost, SuperAloneFollowsThePlatformerInRandomPlay) {
  const std::string rewrites =
      "inherits = 'platformer' function step(body, input) super(body, input) "
      "for name, value in pairs(body) do body[name] = value end end";
  Random random(13);
  for (int round = 0; round < 30; ++round) {
    const Stats stats = randomLaterStats(random);
    Stats same(loadScript("super.lua", round % 3 == 0 ? rewrites : kOnlySuper));
    for (const StatId stat : stats.ids()) same[stat] = stats[stat];
    const StepTrace trace = randomTrace(random);
    expectSameFrames(play(same, trace), play(stats, trace));
  }
}

// Indexing by a variable turns off every short cut that rests on which names a script uses.
TEST_F(ScriptHost, ShortCutsChangeNoResult) {
  Random random(14);
  for (const char* file :
       {"docs/walkthrough/hero.lua", "tests/data/calibrate/smooth.lua", "presets/controllers/quake3.lua",
        "presets/controllers/starter-assets.lua", "presets/controllers/unreal.lua"}) {
    const std::string source = contentsOf(projectPath(file));
    const Stats quick(loadScript("quick.lua", source));
    const Stats plain(loadScript("plain.lua", source + "\nfunction unused(t, key) t[key] = t[key] end"));
    for (int round = 0; round < 3; ++round) {
      StepTrace trace = randomTrace(random);
      trace.steps.front().surface.reset();  // none of these has one to begin on
      expectSameFrames(play(quick, trace), play(plain, trace));
    }
  }
}

TEST_F(ScriptHost, WhatFollowsAMoveStillCounts) {
  const std::string after = "body.velocity = body.velocity + vec(0, 1)";
  for (const std::string& script :
       {"function step(body) move(body) " + after + " end",
        "local function go(body) move(body) end function step(body) go(body) " + after + " end",
        "local go = move function step(body) go(body) " + after + " end",
        "function step(body) pcall(move, body) " + after + " end"}) {
    write("s.lua", script);
    const CsvRow third = rowsOf(outputOf("locosim --preset s.lua --trace jump --fps 10")).at(2);
    EXPECT_EQ(third.at("vel_z"), "3") << script;
    EXPECT_FLOAT_EQ(std::stof(third.at("pos_z")), 0.3F) << script;
  }
}

TEST_F(ScriptHost, AFailedFrameLeavesNothingBehind) {
  Stats stats(loadScript("fails.lua", R"(
      stats = {fault = 0} memory = {n = 0} local gain = 1
      function step(body, input, stats)
        body.n = body.n + gain
        body.velocity = vec(body.n, 0)
        if stats.fault == 1 then gain = 2 elseif stats.fault == 2 then error("no") end
        if stats.fault == 3 then body.vel_y = 0 / 0 end
        move(body)
      end)"));
  Random random(15);
  const StepTrace trace = randomTrace(random);
  const std::vector<Frame> first = play(stats, trace);
  for (const float fault : {1.0F, 2.0F, 3.0F}) {
    Stats failing = stats;
    failing[*stats.find("fault")] = fault;
    EXPECT_THROW(play(failing, trace), StepFailure);
    expectSameFrames(play(stats, trace), first);
  }
}

TEST_F(ScriptHost, TheBodyIsFloat32BetweenFrames) {
  EXPECT_EQ(printed(R"(memory = {a = 0, b = 0}
                       function step(body) print(body.a == float32(0.1), body.b) body.a, body.b = 0.1, 2 end)",
                    R"({"frames": 3})"),
            "false  0.0\ntrue  2.0\ntrue  2.0\n");
}

TEST_F(ScriptHost, InputShowsTheTrace) {
  EXPECT_EQ(printed(R"(function step(_, i)
                         print(i.clock, i.dt, i.stick, i.direction, i.tilt, i.held.jump, i.pressed.jump, i.released.jump)
                       end)",
                    R"({"frames": 1, "move": [0, 0.5], "jump": true}, {"frames": 1, "move": [1, 0], "lock": 0.2},
                       {"frames": 1, "move": [1, 0]})"),
            "0.0  0.25  vec(0, 0.5)  vec(0, 1)  0.5  true  true  false\n"
            "0.25  0.25  vec(1, 0)  vec(0, 0)  0.0  false  false  true\n"
            "0.5  0.25  vec(1, 0)  vec(1, 0)  1.0  false  false  false\n");
}

TEST_F(ScriptHost, AFloorComesBackWhereTheBodyIs) {
  EXPECT_EQ(printed("function step(b) b.vel_y = -4 move(b) print(b.pos_y, b.floor_y, b.grounded) end",
                    R"({"frames": 2, "floor": false}, {"frames": 1, "floor": true})"),
            "-1.0  0.0  false\n-2.0  0.0  false\n-2.0  -2.0  true\n");
}

TEST_F(ScriptHost, AFunctionThatIsNotHandedStatsSeesThePresetsToo) {
  EXPECT_EQ(printed(R"(stats = {lift = {5, unit = "m/s"}, view = {"far", choices = {"far", "near"}}}
                       local function show() print(stats.lift, stats.view) end
                       function step() show() end)",
                    R"({"frames": 1})", "--set lift=7 --set view=near"),
            "7.0  near\n");
}

TEST_F(ScriptHost, TheLibraryComputesAsTheManualSays) {
  EXPECT_EQ(printed(R"(function step()
      local v = vec(3, 4)
      assert(length(v) == 5 and dot(v, vec(1, 1)) == 7 and unit(vec(0, 0)) == vec(0, 0) and cap(v, 10) == v)
      assert(cap(v * 2, 5) == v and -v + 2 * v - v / 1 == vec(0, 0) and heading(vec(1, 0)) == 90)
      assert(length(turn(vec(0, 1), 90) - vec(1, 0)) < 1e-6)
      assert(lerp(0, 10, 2) == 20 and lerp(v, v * 3, 0.5) == v * 2 and clamp(5, 0, 1) == 1)
      assert(move_toward(1, -1, 0.5) == 0.5 and move_toward(v, vec(0, 0), 9) == vec(0, 0))
      assert(dead_zone(vec(0.1, 0), 0.25, 0.75) == vec(0, 0) and dead_zone(vec(0.5, 0), 0.25, 0.75) == vec(0.5, 0))
      assert(math.abs(math.sin(math.asin(0.3)) + math.log(math.exp(2)) + math.atan(1, 1) * 4 - math.pi - 2.3) < 1e-12)
      local order = {{2, "a"}, {1, "b"}, {2, "c"}, {1, "d"}}
      table.sort(order, function(a, b) return a[1] < b[1] end)
      for key in pairs({z = 1, m = 1, a = 1}) do order[#order + 1] = {0, key} end
      for i, item in ipairs(order) do order[i] = item[2] end
      print(table.concat(order), ("%s %.1f"):format({}, 2))
    end)"),
            "bdacamz  table 2.0\n");
}

TEST_F(ScriptHost, PrintIsHeardInRunAloneAndOnce) {
  write("s.lua", "function step(body) print('hello')\nbody.vel_y = 0 / 0 end");
  const std::string failure = locosim("--preset s.lua --trace jump").err;
  EXPECT_TRUE(failure.starts_with("hello\nlocosim: ")) << failure;
  write("s.lua", "function step(body, input) print('hello') body.velocity = input.stick move(body) end");
  for (const char* command : {"measure", "sweep --trace jump --vary fps=30,60"})
    EXPECT_FALSE(has(outputOf("locosim " + std::string(command) + " --preset s.lua 2>&1"), "hello"));
}

TEST_F(ScriptHost, SweepRowsEqualSingleRunsHoweverTheyAreShared) {
  const std::string metrics = " --metrics distance,peak_height,air_time,final_x";
  const std::string sweep =
      "locosim sweep --preset hero.lua --trace tour --samples 70 --seed 3 --vary speed=3:9 "
      "--vary gravity=10:40 --vary air_jumps=0:2" +
      metrics;
  const std::string whole = outputOf(sweep + " --threads 1");
  for (const char* threads : {"2", "7"}) EXPECT_EQ(outputOf(sweep + " --threads " + threads), whole);
  EXPECT_EQ(outputOf("for i in 1 2 3; do " + sweep + " --shard $i/3; done | sort -u"), outputOf(sweep + " | sort -u"));
  const std::vector<CsvRow> rows = rowsOf(whole);
  ASSERT_EQ(rows.size(), 70U);
  for (std::size_t i = 0; i < rows.size(); i += 9) {
    std::string run = "locosim --preset hero.lua --trace tour --summary";
    for (const std::string stat : {"speed", "gravity", "air_jumps"}) run += " --set " + stat + "=" + rows[i].at(stat);
    const CsvRow single = rowsOf(outputOf(run)).at(0);
    for (const char* metric : {"distance", "peak_height", "air_time", "final_x"})
      EXPECT_EQ(single.at(metric), rows[i].at(metric));
  }
}

TEST_F(ScriptHost, TheLibraryRunsAScript) {
  Preset preset = Preset::load(path("smooth.lua"));
  preset.set("walk_speed", 4);
  Frame last;
  simulate(preset, Trace::load("tour"), [&](const Frame& frame) { last = frame; });
  EXPECT_EQ(
      last.posZ,
      std::stof(rowsOf(outputOf("locosim --preset smooth.lua --set walk_speed=4 --trace tour")).back().at("pos_z")));
  EXPECT_NEAR(measure(preset, "top_speed").value(), 4, 0.01);
  write("bad.lua", "function step(body) body.speed = 1 end");
  EXPECT_THROW(measure(Preset::load(path("bad.lua")), "top_speed"), Error);
}

TEST_F(ScriptHost, ListConvertAndSensitivityKnowScripts) {
  EXPECT_EQ(outputOf("locosim list stats --preset smooth.lua | awk '$2 == \"script\" {printf \"%s \", $1}'"),
            "acceleration air_control deceleration gravity jump_speed run_speed walk_speed ");
  for (const std::string name : {"quake3", "starter-assets", "unreal"}) {
    EXPECT_TRUE(has(outputOf("locosim list controllers"), name));
    outputOf("rm -f mine.lua; locosim convert " + name + " -o mine.lua");
    EXPECT_EQ(outputOf("locosim --trace tour --preset mine.lua"), outputOf("locosim --trace tour --preset " + name));
  }
  outputOf("locosim convert hero.lua --set speed=3 -o slow.json");
  EXPECT_EQ(outputOf("locosim --trace tour --preset slow.json"),
            outputOf("locosim --trace tour --preset hero.lua --set speed=3"));
  const std::string effects = outputOf("locosim measure --preset hero.lua --sensitivity --metrics jump_height");
  EXPECT_TRUE(has(effects, "9.9: +20.5%"));  // height goes with the square of jump_speed
  EXPECT_LT(effects.find("do nothing"), effects.find("dash_speed")) << effects;
  EXPECT_TRUE(
      has(outputOf("locosim --preset hero.lua --trace jump --columns frame,jumps_left"), "frame,jumps_left\n1,1\n"));
}

TEST_F(ScriptHost, EveryNumberInMemoryHasAColumnOfItsOwn) {
  write("s.lua", "memory = {speed = 77, All = 3, aim = vec(1, 2), up = 4, UP = 5} function step() end");
  const std::string run = "locosim --preset s.lua --trace jump --columns ";
  EXPECT_TRUE(outputOf(run + "speed,body.speed,body.all,aim.z,up,UP")
                  .starts_with("speed,body.speed,body.All,aim.z,up,UP\n0,77,3,2,4,5\n"));
  EXPECT_TRUE(outputOf(run + "aim").starts_with("aim.x,aim.z\n1,2\n"));
  EXPECT_EQ(outputOf("locosim list columns --preset s.lua | grep -c '^ *speed '"), "1\n");
}

TEST_F(ScriptHost, SuperTakesBackTheStatsThatItGave) {
  for (const std::string changes : {"stats", "{airTurningDrag = stats.airTurningDrag}"}) {
    write("s.lua", "inherits = 'platformer' function step(body, input, stats) super(body, input, " + changes + ") end");
    EXPECT_EQ(outputOf("locosim --trace tour --preset s.lua"), outputOf("locosim --trace tour")) << changes;
  }
}

TEST_F(ScriptHost, TheManualsRollEndsAtWalkingSpeed) {
  outputOf(R"(awk '/^```/ { if (text ~ /roll_speed/) print text; text = ""; next } { text = text $0 "\n" }' \
              $PROJECT/docs/scripts.md > roll.lua)");
  write("roll.json", R"({"steps": [{"seconds": 1, "move": [0, 1]}, {"seconds": 0.1, "move": [0, 1], "crouch": true},
                                   {"seconds": 1, "move": [0, 1]}]})");
  const std::string run = outputOf("locosim --preset roll.lua --trace roll.json --columns state,speed");
  EXPECT_TRUE(has(run, "roll,9\n"));
  EXPECT_TRUE(run.ends_with("walk,6\n"));
}

#ifdef __linux__
// Opening a sandbox is what starts the watchdog. The program is counted as it waits for a reader of its output.
TEST_F(ScriptHost, ThePlatformerDoesNotStartLua) {
  const auto threadsOf = [&](const std::string& preset) {
    return std::stoi(outputOf("rm -f out; mkfifo out; locosim --trace drill --fps 500 --preset " + preset +
                              " > out & { read -r _; ls /proc/$!/task | wc -l; cat > /dev/null; } < out"));
  };
  EXPECT_EQ(threadsOf("smooth.lua"), threadsOf("default") + 1);
}
#endif

TEST_F(ScriptHost, TheDefinitionsFileNamesWhatAScriptHas) {
  const std::string names = outputOf(R"(d=$PROJECT/scripts/lua/locosim.d.lua
      grep -oP '^function \K\w+' $d | grep -vx 'start\|step' | sed 's/.*/assert(&)/'
      awk '/^---@class/ {t = $2} /^---@field/ && t ~ /^(Body|Input|Buttons|Surface)$/ {print "_ = " t "." $2}' $d)");
  EXPECT_GT(linesOf(names).size(), 45U);
  EXPECT_EQ(
      printed("function step(Body, Input) local Buttons, Surface, _ = Input.held, Input.surface\n" + names + "end"),
      "");
}

TEST_F(ScriptHost, TheGodotRecordersLogVerifies) {
  if (shell("command -v godot3-server").status != 0) GTEST_SKIP() << "godot3-server is not installed";
  outputOf(R"(cp $PROJECT/tests/data/godot/project/* $PROJECT/scripts/godot/*.gd .
              HOME=$PWD timeout 120 godot3-server --path . --fixed-fps 60 2>&1; mv logs/play-*.csv play.csv)");
  const std::string verify = "verify --preset hero.lua --log play.csv --tolerance 0.01";
  EXPECT_TRUE(ended(locosim(verify), 0, "1199 of 1199"));
  for (const char* wrong : {"air_jumps=0", "dash_time=0.24", "acceleration=38"})
    EXPECT_EQ(locosim(verify + " --set " + wrong).status, 1) << wrong;
  const CsvRow logged = rowsOf(read("play.csv")).back();
  const CsvRow played = rowsOf(outputOf("locosim --preset hero.lua --trace play.csv")).back();
  for (const char* column : {"pos_x", "pos_z"})
    EXPECT_NEAR(std::stof(logged.at(column)), std::stof(played.at(column)), 0.05);
}

TEST_F(ScriptHost, TheManualShowsTheScriptThatIsTested) {
  EXPECT_TRUE(has(contentsOf(projectPath("docs/scripts.md")), read("hero.lua")));
}

}  // namespace
}  // namespace locosim::test
