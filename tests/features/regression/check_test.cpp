#include "base/format.hpp"
#include "io/json/writer.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Check : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("t/hero.json", R"({"gravity": 38})");
    suite(R"({"name": "jump", "preset": "hero.json", "trace": "jump", "golden": "golden/jump.csv"},
             {"name": "jump rates", "preset": "hero.json", "trace": "jump", "fps": [30, 59.94],
              "golden": "golden\\jump-{fps}.json"})");
  }

  void suite(const std::string& cases) { write("t/suite.json", R"({"version": 1, "cases": [)" + cases + "]}"); }
  Result check(const std::string& options = "") { return locosim("check t/suite.json " + options); }
  void update() { outputOf("locosim check t/suite.json --update"); }
  void retune() { write("t/hero.json", R"({"gravity": 40})"); }
};

TEST_F(Check, AGoldenFailsUntilItIsWrittenAndIsThenWhatRunWrites) {
  EXPECT_TRUE(ended(check(), 1, "golden/jump.csv is missing; --update writes it"));
  EXPECT_EQ(outputOf("ls t"), "hero.json\nsuite.json\n");
  EXPECT_TRUE(ended(check("--update"), 0, "3 passed; 3 goldens written"));
  EXPECT_EQ(read("t/golden/jump.csv"), outputOf("locosim --trace jump"));
  EXPECT_EQ(read("t/golden/jump-59.94.json"), outputOf("locosim --trace jump --fps 59.94 --format json"));
  EXPECT_TRUE(ended(check(), 0, "ok       jump rates at 30 fps\n"));
  EXPECT_EQ(outputOf("cd t; locosim check suite.json"), check().out);
}

TEST_F(Check, ARetuneFailsAndUpdateSaysWhatChanged) {
  update();
  const std::string before = read("t/golden/jump-30.json");
  retune();
  EXPECT_TRUE(ended(check(), 1, "gravity changed from 38 to 40"));
  EXPECT_TRUE(ended(check("--update --filter jump"), 0, "golden/jump.csv: first difference at frame"));
  EXPECT_EQ(read("t/golden/jump-30.json"), before);
  EXPECT_TRUE(ended(check(), 1, "1 passed, 2 failed"));
  EXPECT_TRUE(ended(check("--update --filter RATES"), 0, "2 passed; 2 goldens written"));
  EXPECT_EQ(check().status, 0);
}

TEST_F(Check, GoldensThatGitTurnedToCrlfPassAndAreLeftAlone) {
  update();
  outputOf(R"(sed -i 's/$/\r/' t/golden/* t/*.json)");
  const std::string before = outputOf("cat t/golden/*");
  EXPECT_TRUE(ended(check(), 0, "3 passed.\n"));
  EXPECT_TRUE(ended(check("--update"), 0, "3 passed.\n"));
  EXPECT_EQ(outputOf("cat t/golden/*"), before);
}

TEST_F(Check, AGoldenThatLostARowOrAColumnFails) {
  update();
  outputOf("cp t/golden/jump.csv whole.csv; sed 41d whole.csv > t/golden/jump.csv");
  EXPECT_TRUE(ended(check(), 1, "at frame 40 "));
  outputOf("cut -d, -f1-24 whole.csv > t/golden/jump.csv");
  EXPECT_TRUE(ended(check(), 1, "extra column brake_dot"));
}

TEST_F(Check, TakesColumnsPrecisionAndTolerances) {
  const auto with = [&](const std::string& keys) {
    suite(R"({"name": "a", "trace": "zigzag", "golden": "a.csv", "columns": ["time", "speed", "facing"],
              "precision": 3, )" +
          keys + "}");
    return check().status;
  };
  with("");
  update();
  EXPECT_EQ(read("t/a.csv"), outputOf("locosim --trace zigzag --columns time,speed,facing --precision 3"));
  EXPECT_EQ(with(""), 0);
  const std::string faster = R"("set": {"runningTopSpeed": 7.51}, )";
  EXPECT_EQ(with(faster), 1);
  EXPECT_EQ(with(faster + R"("tolerance": 3)"), 0);
  EXPECT_EQ(with(faster + R"("tolerance": {"*": 3, "speed": 0})"), 1);
  EXPECT_EQ(with(faster + R"("relativeTolerance": 1)"), 0);
  EXPECT_EQ(with(faster + R"("ignore": ["speed", "facing"])"), 0);
}

TEST_F(Check, HoldsMetricsToTheirRangesAtEveryRate) {
  suite(R"({"name": "gap", "fps": [30, 60, 240], "expect": {"jump_height": {"min": 3.9}}},
           {"name": "brakes", "trace": "reversal", "expect": {"brake_count": 1, "peak_speed": {"max": 7.5}}},
           {"name": "ice", "set": {"friction": 0}, "expect": {"stop_time": {"min": 0}}})");
  const Result result = check("--update");
  EXPECT_TRUE(ended(result, 1, "FAILED   gap at 240 fps\n           jump_height is 3.8"));
  EXPECT_TRUE(has(result.out, "ok       gap at 60 fps\n"));
  EXPECT_TRUE(has(result.out, "ok       brakes\n"));
  EXPECT_TRUE(has(result.out, "stop_time is never, expected at least 0 s"));
}

TEST_F(Check, RefusesWhatWouldCheckNothingOrLoseAFile) {
  EXPECT_TRUE(refused(check("--filter jump --filter swim"), {"\"swim\" matches no case"}));
  EXPECT_TRUE(refused(check("--junit t/hero.json"), {"also an input"}));
  EXPECT_TRUE(refused(check("--junit r --markdown r"), {"--junit and --markdown"}));
  const std::string run = R"({"name": "a", "trace": "jump", )";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "has no cases"},
      {R"({"name": "a"})", "checks nothing"},
      {run + R"("expect": {}})", "checks nothing"},
      {run + R"("expect": {"jump_height": {}}})", "checks nothing"},
      {run + R"("golden": "a.csv", "columns": ["speed"], "ignore": ["speed"]})", "checks nothing"},
      {run + R"("golden": "a.csv", "fps": []})", "would never run"},
      {run + R"("golden": "a.csv", "fps": [30, 60]})", "{fps}"},
      {run + R"("golden": "Hero.asset"})", ".csv or .json"},
      {run + R"("golden": "hero.json", "preset": "hero.json"})", "also an input"},
      {run + R"("golden": "suite.json"})", "also an input"},
      {run + R"("golden": "a.csv"}, {"name": "b", "trace": "jump", "golden": "A.csv"})", "give each its own"},
      {run + R"("golden": "a.csv"}, )" + run + R"("golden": "b.csv"})", "rename one"},
      {run + R"("golden": "a.csv", "preset": "run.json"})", "no such file"},
      {run + R"("goldn": "a.csv"})", "did you mean \"golden\""},
      {run + R"("expect": {"jump_hight": 1}})", "did you mean \"jump_height\""},
      {run + R"("expect": {"jump_height": {"min": 2, "max": 1}}})", "swap them"},
      {run + R"("expect": {"jump_height": 1}, "tolerance": 1})", "applies to a golden"},
      {R"({"name": "a", "golden": "a.csv"})", "needs a \"trace\""},
      {R"({"name": "a", "expect": {"distance": 1}})", "needs a \"trace\""},
      {R"({"expect": {"jump_height": 1}})", "no \"name\""},
  };
  for (const auto& [text, words] : cases) {
    suite(text);
    EXPECT_TRUE(refused(check("--update"), {"t/suite.json:1", words})) << text;
  }
  EXPECT_EQ(outputOf("ls t"), "hero.json\nsuite.json\n");
}

TEST_F(Check, UpdateRepairsADamagedGoldenButSparesAnotherFile) {
  update();
  outputOf("sed -i '9i <<<<<<< HEAD' t/golden/jump.csv; truncate -s 999 t/golden/jump-30.json");
  const Result damaged = check("--junit r.xml");
  EXPECT_TRUE(ended(damaged, 2, "1 passed, 2 could not run"));
  EXPECT_TRUE(has(damaged.err, "jump.csv:9"));
  EXPECT_TRUE(has(read("r.xml"), R"(errors="2")"));
  EXPECT_TRUE(ended(check("--update"), 0, "2 goldens written"));

  write("t/golden/jump.csv", "name,score\nAda,3\n");
  EXPECT_TRUE(ended(check("--update"), 2, "left as it is"));
  EXPECT_EQ(read("t/golden/jump.csv"), "name,score\nAda,3\n");
}

TEST_F(Check, AFullDiskLeavesEachGoldenOldOrNew) {
  suite(R"({"name": "small", "preset": "hero.json", "trace": "jump", "golden": "small.csv", "columns": ["pos_y"]},
           {"name": "large", "preset": "hero.json", "trace": "jump", "golden": "large.csv"})");
  update();
  const std::string before = read("t/large.csv");
  retune();
  EXPECT_TRUE(ended(shell("ulimit -f 8; locosim check t/suite.json --update"), 2, "free some space"));
  EXPECT_EQ(read("t/large.csv"), before);
  EXPECT_EQ(check("--filter small").status, 0);
  EXPECT_EQ(outputOf("ls -A t"), "hero.json\nlarge.csv\nsmall.csv\nsuite.json\n");
}

TEST_F(Check, AnInterruptedUpdateLeavesTheOldGolden) {
  suite(R"({"name": "a", "trace": "long.json", "golden": "a.csv"})");
  write("t/long.json", R"({"steps": [{"frames": 50000000, "move": [0, 1]}]})");
  // The comparison stops at this golden's bad row, so the writing starts at once.
  const std::string old = outputOf("locosim --trace jump") + "=======\n";
  write("t/a.csv", old);
  for (const std::string signal : {"INT", "TERM", "KILL"}) {
    const Result result = shell(R"(
        set -m
        locosim check t/suite.json --update & job=$!
        until [[ -n $(find t -name '.locosim-*' -size +0) ]] || ! kill -0 $job; do sleep 0.01; done
        kill -)" + signal + " $job; wait $job");
    EXPECT_GT(result.status, 128) << signal;
    EXPECT_EQ(read("t/a.csv"), old) << signal;
    EXPECT_TRUE(signal == "KILL" || outputOf("find t -name '.locosim-*'").empty()) << signal;
  }
}

TEST_F(Check, ReportsStayValidWhateverACaseIsNamed) {
  const std::vector<std::string> names{"<b>&amp;\"'</testcase>]]>", "a|b\\|c\\", "line\nbreak\r\x1B[31m\x01",
                                       "```\n# *x* [y](z) @all", "\xEF\xBF\xBF \xF0\x9F\x8E\xAE"};
  std::string cases;
  for (std::size_t i = 0; i < names.size(); ++i) {
    cases += fmt::format(R"({{"name": {}, "preset": "hero.json", "trace": "jump", "golden": "<{}>|`.csv"}},)",
                         jsonString(names[i]), i);
  }
  suite(cases);
  update();
  retune();
  const Result result = check("--junit r.xml --markdown r.md");
  EXPECT_TRUE(ended(result, 1, "0 passed, 5 failed"));
  EXPECT_EQ(result.out.find_first_of("\x1B\r\x01"), std::string::npos);
  EXPECT_EQ(outputOf("xmllint --xpath 'count(//testcase/failure)' r.xml"), "5\n");
  EXPECT_EQ(outputOf("xmllint --xpath 'string(//testcase/@name)' r.xml"), names[0] + '\n');
  EXPECT_EQ(shell("locosim check t/suite.json -o r.json; python3 -m json.tool r.json").status, 0);

  // Rendered as GitHub renders it, each case is one row of three cells that holds its name as plain text.
  // The sed turns that HTML into XML, which has no <br> and no U+FFFF.
  outputOf(R"((echo '<page>'; cmark-gfm --unsafe -e table r.md; echo '</page>') |
              LC_ALL=C sed 's|<br>|<br/>|g; s|\xEF\xBF\xBF||' > r.html)");
  const auto rendered = [&](const std::string& query) { return outputOf("xmllint --xpath '" + query + "' r.html"); };
  EXPECT_EQ(rendered("count(//tbody/tr[count(td) = 3][not(td[2]/*)])"), "5\n");
  EXPECT_EQ(rendered("count(//details/pre)"), "5\n");
  EXPECT_EQ(rendered("count(//h4[not(*)])"), "5\n");
  EXPECT_EQ(rendered("string(//tbody/tr[1]/td[2])"), names[0] + '\n');
  EXPECT_EQ(rendered("string(//tbody/tr[2]/td[2])"), names[1] + '\n');
}

}  // namespace
}  // namespace locosim::test
