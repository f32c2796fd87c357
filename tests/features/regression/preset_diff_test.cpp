#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using DiffOfPresets = Sandbox;

TEST_F(DiffOfPresets, NamesTheStatsThatDifferAndTheMetricsThatMoved) {
  write("a.json", R"({"multiJumps": 2})");
  write("b.json", R"({"friction": 20})");
  const Result result = locosim("diff a.json b.json");
  EXPECT_TRUE(ended(result, 1, "2 stats differ"));
  for (const char* name : {" friction ", " multiJumps ", " stop_distance ", " multi_jump_height "})
    EXPECT_TRUE(has(result.out, name));
  EXPECT_FALSE(has(result.out, " jump_height "));
  EXPECT_TRUE(
      ended(locosim("diff a.json b.json --format markdown"), 1, "| `stop_distance` | 0.5933 m | 0.85 m | +43.3% |\n"));
  EXPECT_TRUE(
      ended(locosim("diff a.json b.json --format json"), 1, R"({"stat": "friction", "expected": 28, "actual": 20})"));
  EXPECT_TRUE(ended(locosim("diff a.json b.json --fps 30,144 --metrics stop_time"), 1, "stop_time at 144 fps"));
}

TEST_F(DiffOfPresets, GoesByValuesWhateverTheFiles) {
  outputOf("cp $PROJECT/docs/walkthrough/PlayerStats.asset a.asset; locosim convert a.asset -o a.json");
  EXPECT_TRUE(ended(locosim("diff a.asset a.json"), 0, "No stat differs"));
  EXPECT_TRUE(ended(shell("cat a.asset | locosim diff - <(cat a.json)"), 0, "No stat differs"));
  EXPECT_TRUE(ended(locosim("diff default icy"), 1, "friction"));
  write("b.json", R"({"canGroundDash": false, "canAirDash": false})");
  EXPECT_TRUE(ended(locosim("diff default b.json"), 1, "does not apply"));
  EXPECT_EQ(locosim("diff /dev/null b.json").out, locosim("diff default b.json").out);
  EXPECT_EQ(locosim("diff b.json /dev/null").out, locosim("diff b.json default").out);
}

constexpr const char* kRollingHero = R"(
stats = {speed = 5, lift = 8}
states = {"Idle", "Walking", "Roll", "Air"}
function step(body, input, stats)
  body.velocity = input.direction * stats.speed
  if input.pressed.jump and body.grounded then body.vel_y = stats.lift end
  body.vel_y = body.vel_y - 20 * input.dt
  move(body)
  body.state = not body.grounded and "Air" or input.held.run and "Roll" or input.tilt > 0 and "Walking" or "Idle"
end
)";

class ScriptedHero : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("t/hero.lua", kRollingHero);
  }
};

TEST_F(ScriptedHero, HasGoldensWithStatesOfItsOwn) {
  write("t/suite.json", R"({"defaults": {"preset": "hero.lua", "trace": "tour"}, "cases": [
    {"name": "csv", "golden": "a.csv"}, {"name": "json", "golden": "a.json", "set": {"speed": 6}}]})");
  EXPECT_TRUE(ended(locosim("check t/suite.json --update"), 0, "2 goldens written"));
  EXPECT_TRUE(has(read("t/a.csv"), "Idle>Roll"));
  EXPECT_TRUE(ended(locosim("check t/suite.json"), 0, "2 passed.\n"));
  EXPECT_TRUE(ended(locosim("check t/suite.json --update"), 0, "2 passed.\n"));
  EXPECT_TRUE(
      ended(shell("locosim --preset t/hero.lua --trace tour --format json | locosim diff - t/a.csv"), 0, "match"));
  outputOf("sed -i 's/Roll/Slide/g' t/hero.lua");
  const Result renamed = locosim("check t/suite.json");
  EXPECT_TRUE(ended(renamed, 1, "0 passed, 2 failed"));
  EXPECT_TRUE(has(renamed.out, "state is Slide, expected Roll"));
}

TEST_F(ScriptedHero, ComparesWithAnotherVersionOrController) {
  outputOf("sed 's/lift = 8/lift = 9, spare = 1/' t/hero.lua > hero.lua");
  const Result result = locosim("diff t/hero.lua hero.lua --format json");
  EXPECT_TRUE(ended(result, 1, R"({"stat": "lift", "expected": 8, "actual": 9})"));
  EXPECT_TRUE(has(result.out, R"({"stat": "spare", "expected": null, "actual": 1})"));
  EXPECT_TRUE(has(result.out, "jump_height"));
  EXPECT_TRUE(ended(locosim("diff default hero.lua"), 1, "does not apply"));
}

TEST_F(ScriptedHero, FailsWhatDoesNotApplyAndInitPinsIt) {
  write("t/suite.json", R"({"cases": [{"name": "a", "preset": "hero.lua", "expect": {"dash_distance": {"min": 1}}},
                                      {"name": "b", "preset": "hero.lua", "reach": {"gap": 3}}]})");
  EXPECT_TRUE(ended(locosim("check t/suite.json"), 1, "dash_distance does not apply"));
  EXPECT_TRUE(ended(locosim("check t/suite.json --filter b"), 0, "1 passed"));
  EXPECT_TRUE(ended(shell("locosim check --init --preset t/hero.lua --preset quake3 && locosim check suite.json"), 0,
                    "2 passed"));
  EXPECT_TRUE(has(read("suite.json"), R"("dash_distance": "does not apply")"));
}

TEST_F(ScriptedHero, HasAReachThatItsTraceReplays) {
  outputOf(R"(sed 's/^  move(body)/if input.pressed.stomp and not input.floor then error("no stomp here") end &/' \
              t/hero.lua > failing.lua; mkdir out)");
  EXPECT_TRUE(refused(locosim("reach --preset failing.lua --rise 0"), {"failing.lua:8", "no stomp here"}));
  for (const std::string preset : {"t/hero.lua", "quake3", "starter-assets", "unreal"}) {
    const std::string reach =
        outputOf("rm -r out; locosim reach --rise 0 --traces out --format csv --preset " + preset);
    const std::vector<CsvRow> frames =
        rowsOf(outputOf("locosim --trace out/*-jump-rise0.json --columns floor,pos_z --preset " + preset));
    double edge = 0;
    for (const CsvRow& frame : frames) edge = frame.at("floor") == "1" ? std::stod(frame.at("pos_z")) : edge;
    EXPECT_NEAR(std::stod(frames.back().at("pos_z")) - edge, std::stod(rowsOf(reach).at(0).at("reach")), 1e-4)
        << preset;
    EXPECT_GT(std::stod(rowsOf(reach).at(0).at("reach")), 3) << preset;
  }
}

TEST_F(DiffOfPresets, RefusesWhatIsNotTwoPresets) {
  outputOf("locosim --trace jump -o run.csv");
  EXPECT_TRUE(refused(locosim("diff default run.csv"), {"only with another preset"}));
  EXPECT_TRUE(refused(locosim("diff default icey"), {"did you mean"}));
  EXPECT_TRUE(refused(locosim("diff default icy --tolerance 1"), {"is for runs"}));
  EXPECT_TRUE(refused(locosim("diff default icy --metrics distance"), {"describes a run"}));
  EXPECT_TRUE(refused(locosim("diff run.csv run.csv --fps 30"), {"is for two presets"}));
  EXPECT_TRUE(ended(locosim("diff run.csv run.csv --format markdown"), 0, "### The runs match"));
}

TEST_F(DiffOfPresets, TheManualsRecipesForGitWork) {
  outputOf(R"(mkdir Assets; cp $PROJECT/docs/walkthrough/PlayerStats.asset Assets; git init -q .; git add .
              git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm first
              locosim convert Assets/PlayerStats.asset --set friction=3 --patch Assets/PlayerStats.asset)");
  const std::vector<std::string> recipes = linesOf(outputOf("grep '^git ' $PROJECT/docs/regression.md"));
  ASSERT_EQ(recipes.size(), 2U);
  for (const std::string& recipe : recipes) {
    const Result result = shell(recipe);
    EXPECT_TRUE(has(result.out, "1 stat differs")) << recipe << result.err;
    EXPECT_TRUE(has(result.out, "stop_distance")) << recipe;
  }
}

}  // namespace
}  // namespace locosim::test
