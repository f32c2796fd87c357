#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using DiffOfPresets = Sandbox;

TEST_F(DiffOfPresets, NamesTheStatsThatDifferAndTheMetricsThatMoved) {
  write("a.json", R"({"multiJumps": 2})");
  write("b.json", R"({"friction": 20})");
  const Result result = locosim("diff a.json b.json");
  EXPECT_TRUE(ended(result, 1, "2 stats differ"));
  for (const char* name : {" friction ", " multiJumps ", " stop_distance "}) EXPECT_TRUE(has(result.out, name));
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
