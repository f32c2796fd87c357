// A script does what it says, or is refused.
#include <cmath>

#include "base/format.hpp"
#include "io/lua_tokens.hpp"
#include "model/controller.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class ScriptMeaning : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/tests/data/faults/*.lua .");
    write("frame.json", R"({"steps": [{"frames": 1}]})");
  }

  std::string printedBy(const std::string& file) {
    return outputOf("locosim --trace frame.json --preset " + file + " 2>&1 >/dev/null");
  }
  std::string printed(const std::string& top, const std::string& frame) {
    write("s.lua", top + "\nfunction step(body, input, stats)\n" + frame + "\nend");
    return printedBy("s.lua");
  }
};

TEST_F(ScriptMeaning, AStatThatIsReadAsTheFileLoadsCannotBeChanged) {
  outputOf("locosim measure --preset filelevel.lua --set speed=9");
  for (const std::string command :
       {"measure --set height=5", "--trace jump --summary --set height=5", "tune --free height --target jump_height=3"})
    EXPECT_TRUE(refused(locosim(command + " --preset filelevel.lua"), {"filelevel.lua:2:", "stats.height", "`step`"}));
  EXPECT_TRUE(refused(locosim("measure --preset meminit.lua --set speed=9"), {"meminit.lua:2:", "start(body, stats)"}));
  write("s.lua",
        "stats = {}\nstats.speed = 6\nlocal function top()\nreturn stats.speed end\nlocal TOP = top()\n"
        "function step(body, input) body.velocity = input.direction * TOP move(body) end");
  EXPECT_TRUE(refused(locosim("measure --preset s.lua --set speed=9"), {"s.lua:4:", "stats.speed"}));
  EXPECT_TRUE(ended(locosim("audit --preset filelevel.lua --only frame-rate --threshold frame-rate=1"), 1, "Remedy"));
}

TEST_F(ScriptMeaning, ATestThatIsAlwaysTrueIsRefused) {
  EXPECT_TRUE(
      refused(locosim("measure --preset if-direction.lua"), {"if-direction.lua:4:", "length(input.direction)"}));
  EXPECT_TRUE(refused(locosim("--preset vecne.lua --trace jump"), {"vecne.lua:2:", "vec(0, 0)"}));
}

TEST_F(ScriptMeaning, LuasIdiomsAreNoSlips) {
  EXPECT_EQ(printed(R"(stats = {a = 0.5, on = true, view = {"far", choices = {"far", "near"}}}
      memory = {t = 0}
      local function capped(x, most) if most then return math.min(x, most) end return x end
      local function found(x) if x > 0 then return x end end
      local function length(a, b) return a + b end
      local function read(input) return input and input.x end
      local T <const> = {1, [2] = 2, n = 3; f = function(...) return ... end}
      function T:get() return self.n end)",
                    R"(local pick = body.grounded and stats.a or input.tilt
      local way = nil
      if input.tilt > 0 then way = input.direction end
      if way or found(0) or not stats.on or stats.a == 0.25 or body.t == nil then pick = 9 end
      if (stats.a or 5) > 1 or body.state == "fall" or stats.view == "near" or body.velocity ~= vec(0, 0) then pick = 8 end
      while 1 do break end
      for i = 1, 2 do if i == 1 then goto next end pick = pick + i ::next:: end
      --[==[ if input.tilt then ]] ]==] local s = [[if input.tilt then]] .. "\"if"
      print(pick, capped(3, 2), length(1, 2), read({x = 4}), T:get(), T.f"s", #s))"),
            "2.5  2  3  4  3  s  21\n");
}

TEST_F(ScriptMeaning, TheLibraryAgreesWithLuas) {
  EXPECT_EQ(printedBy("lua-differs.lua"), "3  3  15  hi\n");
  EXPECT_EQ(
      printed("", "local t, s = {a = 1, b = 2, c = 3}, '' for k in pairs(t) do s = s .. k t.b = nil end print(s)"),
      "ac\n");
  EXPECT_EQ(printed(R"(local Base = {} local Kind = setmetatable({}, Base) local early = setmetatable({}, Kind)
                       Base.__index, Kind.__index = Base, Kind
                       function Base.name() return "base" end
                       function Kind.__tostring() return "kind" end)",
                    "local late = setmetatable({}, Kind) print(early.name(), late.name(), early, ('%s'):format(late))"),
            "base  base  kind  kind\n");
}

TEST_F(ScriptMeaning, APowerIsTheHostsOwn) {
  EXPECT_EQ(printed("", "local two = 2 print(two^10, -2^two, (-2)^3, 2^-1, 2^3^two, 0^0, 0^1.5, 27^(1/3), 4^.5, '^a')"),
            "1024.0  -4.0  -8.0  0.5  512.0  1.0  0.0  3.0  2.0  ^a\n");
  for (const auto& [base, exponent] : {std::pair(0.9, 0.0167), {1.3, 7.0}, {25.0, -1.75}, {0.001, 2.5}}) {
    const double power = std::stod(printed("", fmt::format("print({} ^ {})", base, exponent)));
    EXPECT_NEAR(power / std::pow(base, exponent), 1, 1e-11);
  }
  EXPECT_EQ(printed("", "print(0.9 ^ 0.3 == math.exp(0.3 * math.log(0.9)))"), "true\n");
  EXPECT_EQ(script::withHostsPower("a^2 + '^' -- ^\n+ a^2.5"), "a^2 + '^' -- ^\n+ a^'\1'^2.5");
}

TEST_F(ScriptMeaning, MotionThatDivergesIsPlayedButNotMeasured) {
  for (const std::string stat : {"acceleration=5318", "deceleration=5318", "acceleration=130"}) {
    const std::string preset = " --preset wild-lerp.lua --set " + stat;
    for (const std::string command :
         {"measure", "reach --moves jump", "sweep --vary speed=9,10 --metrics stop_distance"})
      EXPECT_TRUE(refused(locosim(command + preset), {"wild-lerp.lua:9:", "diverges", "lerp"})) << command << stat;
  }
  EXPECT_GT(rowsOf(outputOf("locosim --preset wild-lerp.lua --set acceleration=5318 --trace jump")).size(), 60U);
  outputOf("locosim measure --preset wild-lerp.lua --set acceleration=100 --metrics stop_distance");
  write("beyond.lua", "function step(body, input) body.velocity = input.direction * lerp(2, 6, 3) move(body) end");
  EXPECT_TRUE(ended(locosim("measure --preset beyond.lua --metrics top_speed"), 0, "14 m/s"));
}

TEST_F(ScriptMeaning, UnrealsTemplateHasItsBlueprintsValues) {
  const CsvRow row = rowsOf(outputOf("locosim measure --preset unreal-third-person --format csv")).at(0);
  EXPECT_NEAR(std::stod(row.at("jump_height")), 1.43, 0.005);
}

TEST_F(ScriptMeaning, AMultiplierThatAScriptNeverReadsIsRefused) {
  write("s.lua", "function step(body, input) body.velocity = input.stick * input.surface.acceleration move(body) end");
  write("mud.json", R"({"steps": [{"seconds": 1, "move": [0, 1], "surface": {"topSpeed": 0.1}}]})");
  write("p.json", R"({"controller": "s.lua", "surface.topSpeed": 0.1})");
  EXPECT_TRUE(ended(locosim("measure --preset s.lua --set surface.acceleration=3 --metrics top_speed"), 0, "3 m/s"));
  for (const char* command : {"measure --preset s.lua --set surface.topSpeed=0.1", "measure --preset p.json",
                              "--preset s.lua --trace mud.json", "sweep --preset s.lua --vary surface.topSpeed=1,2"})
    EXPECT_TRUE(refused(locosim(command), {"never reads input.surface.topSpeed"})) << command;
}

TEST(ScriptSurface, EachMultiplierIsKnownToBeReadOrNot) {
  const auto unread = [](const std::string& frame, const std::string& top = "") {
    const std::string source = "stats = {gravity = 9, surface = 1}" + top + " function step(body, input, stats) ";
    const Description& script = loadScript("ground.lua", source + frame + " end").description();
    EXPECT_EQ(script.readsSurface, script.unreadSurface.size() < 5);
    std::string letters;
    for (const StatId multiplier : script.unreadSurface) letters.append(multiplier->name.substr(8, 2)) += " ";
    return letters;
  };
  EXPECT_EQ(unread("body.vel_y = stats.surface * stats.gravity"), "ac to tu de gr ");
  EXPECT_EQ(unread("body.vel_y = input.surface.top_speed * stats.gravity"), "ac tu de gr ");
  EXPECT_EQ(unread("body.vel_y = pull(input.surface)", " local function pull(s) return s.gravity * s.turningDrag end"),
            "ac to de ");
  EXPECT_EQ(unread("local name = 'gravity' body.vel_y = input.surface[name]"), "");
  EXPECT_EQ(unread("super(body, input)", " inherits = 'platformer'"), "");
  EXPECT_FALSE(findController("unreal")->description().readsSurface);
}

}  // namespace
}  // namespace locosim::test
