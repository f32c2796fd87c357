#include <bit>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/regression/transitions.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using namespace regression;

class Diff : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("locosim --preset run --trace zigzag -o a.csv");
    for (const std::string& line : linesOf(read("a.csv"))) rows_.push_back(split(line, ','));
  }

  std::string& cell(std::size_t frame, const std::string& column) {
    return rows_.at(frame).at(
        static_cast<std::size_t>(std::find(rows_[0].begin(), rows_[0].end(), column) - rows_[0].begin()));
  }

  /// Compares a.csv with the rows as they are now.
  Result diffEdited(const std::string& options = "") {
    std::string text;
    for (const std::vector<std::string>& row : rows_) text += join(row, ",") + '\n';
    write("b.csv", text);
    return locosim("diff a.csv b.csv " + options);
  }

  int statusOf(const std::string& expected, const std::string& actual, const std::string& options = "") {
    write("x.csv", expected);
    write("y.csv", actual);
    return locosim("diff x.csv y.csv " + options).status;
  }

  std::vector<std::vector<std::string>> rows_;
};

testing::AssertionResult differs(const Result& result, const std::string& words) { return ended(result, 1, words); }

TEST_F(Diff, TheSameRunMatchesInAnyForm) {
  outputOf(R"(
      locosim --preset run --trace zigzag -o a.json
      sed 's/$/\r/' a.csv > crlf.csv
      tr ',.' ';,' < a.csv > excel.csv
      python3 -m json.tool --sort-keys a.json > pretty.json)");
  for (const std::string pair :
       {"a.csv a.csv", "a.csv a.json", "a.json crlf.csv", "excel.csv a.csv", "a.json pretty.json"}) {
    EXPECT_EQ(outputOf("locosim diff " + pair),
              fmt::format("The runs match; {} frames in 25 columns identical.\n", rows_.size() - 1));
  }
  EXPECT_EQ(shell("cat a.json | locosim diff a.csv -").status, 0);
}

TEST_F(Diff, CatchesOneUlpInAnyColumnOfNumbers) {
  for (const std::string column : {"dt", "speed", "turning_x", "vel_y", "pos_z", "facing", "camera_yaw", "brake_dot"}) {
    const std::string before = cell(100, column);
    const std::string after = floatText(std::bit_cast<float>(std::bit_cast<std::uint32_t>(std::stof(before)) + 1));
    cell(100, column) = after;
    const Result result = diffEdited();
    EXPECT_TRUE(differs(result, fmt::format("at frame 100 (1.6667 s): {} is {}, expected {}.", column, after, before)));
    EXPECT_TRUE(has(result.out, "  1 of "));
    EXPECT_EQ(diffEdited("--tolerance 1e-4").status, 0);
    cell(100, column) = before;
  }
}

TEST_F(Diff, ReportsAShiftedTransitionAsOneEvent) {
  std::size_t frame = 1;
  while (cell(frame, "transition") != "walk>brake") ++frame;
  std::swap(cell(frame, "transition"), cell(frame + 1, "transition"));
  cell(frame, "state") = "walk";
  const Result result = diffEdited("--tolerance 1000");
  EXPECT_TRUE(differs(result, fmt::format("first difference at frame {} ", frame)));
  const std::string events = fmt::format("Transitions\n  walk>brake moved from frame {} to {}\n\n", frame, frame + 1);
  EXPECT_TRUE(has(result.out, events));
  EXPECT_TRUE(differs(shell("cut -d, -f1,4 a.csv > x.csv; cut -d, -f1,4 b.csv | locosim diff x.csv -"), events));
}

TEST_F(Diff, CatchesARowThatContradictsItself) {
  cell(1, "state") = "fall";
  EXPECT_TRUE(differs(diffEdited(), "at frame 1 (0.016667 s): state is fall, expected walk"));
}

TEST_F(Diff, ADroppedRowIsOneMissingFrame) {
  rows_.erase(rows_.begin() + 84);
  const Result result = diffEdited();
  EXPECT_TRUE(differs(result, "at frame 84 (1.4 s): that frame is missing"));
  EXPECT_TRUE(has(result.out, "missing: frame 84\n"));
  EXPECT_FALSE(has(result.out, "Columns"));
  EXPECT_TRUE(differs(locosim("diff b.csv a.csv"), "at frame 84 (1.4 s): that frame is extra"));
  EXPECT_TRUE(differs(diffEdited("--ignore frame"), "at frame 84 (1.4 s): time is 1.416667, expected 1.4"));
}

TEST_F(Diff, CatchesRunsOfDifferentLengths) {
  const std::size_t frames = rows_.size() - 1;
  rows_.resize(51);
  EXPECT_TRUE(differs(diffEdited(), fmt::format("missing: frames 51 to {}\n", frames)));
  rows_.resize(1);
  EXPECT_TRUE(differs(diffEdited(), "first difference at frame 1 "));
  EXPECT_EQ(statusOf("speed\n1\n", "speed\n1\n1\n"), 1);
}

TEST_F(Diff, CatchesADroppedColumn) {
  for (std::vector<std::string>& row : rows_) row.erase(row.begin() + 5);
  EXPECT_TRUE(differs(diffEdited(), "missing column speed"));
  EXPECT_TRUE(differs(locosim("diff b.csv a.csv"), "extra column speed"));
  EXPECT_EQ(diffEdited("--ignore speed").status, 0);
}

TEST_F(Diff, RefusesNanEvenInBothFiles) {
  for (const std::string word : {"NaN", "-nan", "inf", "1e999", ""}) {
    cell(84, "speed") = word;
    EXPECT_TRUE(refused(diffEdited("--tolerance 1000000"), {"b.csv:85: frame 84: speed must be a number"}));
    EXPECT_TRUE(refused(locosim("diff b.csv b.csv"), {"frame 84"}));
  }
}

TEST_F(Diff, TolerancesApplyToTheNumbersAsWritten) {
  EXPECT_EQ(statusOf("speed\n0.123\n", "speed\n0.124\n", "--tolerance 0.001"), 0);
  EXPECT_EQ(statusOf("speed\n0.123\n", "speed\n0.124\n", "--tolerance 0.00099"), 1);
  EXPECT_EQ(statusOf("pos_x\n1000\n", "pos_x\n1000.00006\n", "--tolerance 1e-9"), 1);
  EXPECT_EQ(statusOf("time\n3600.016667\n", "time\n3600.016668\n", "--tolerance 1e-6"), 0);
  EXPECT_EQ(statusOf("time\n3600.016667\n", "time\n3600.016668\n"), 1);
  EXPECT_EQ(statusOf("speed,dt\n1,1\n", "speed,dt\n2,1\n", "--tolerance speed=1"), 0);
  EXPECT_EQ(statusOf("speed,dt\n1,1\n", "speed,dt\n2,2\n", "--tolerance speed=1"), 1);
  EXPECT_EQ(statusOf("speed\n1\n", "speed\n2\n", "--tolerance speed=0 --tolerance 5"), 1);
  EXPECT_EQ(statusOf("speed\n100\n", "speed\n101\n", "--relative-tolerance 0.01"), 0);
  EXPECT_EQ(statusOf("speed\n1\n", "speed\n1.1\n", "--relative-tolerance 0.01"), 1);
  EXPECT_EQ(statusOf("grounded\n1\n", "grounded\n0\n", "--tolerance 5"), 1);
}

TEST_F(Diff, AnglesCompareRoundTheCircle) {
  EXPECT_EQ(statusOf("facing\n180\n", "facing\n-180\n"), 0);
  EXPECT_EQ(statusOf("facing,camera_yaw\n179.9,0\n", "facing,camera_yaw\n-179.9,359.9\n", "--tolerance 0.2"), 0);
  EXPECT_EQ(statusOf("facing\n179.9\n", "facing\n-179.9\n", "--tolerance 0.19"), 1);
  EXPECT_EQ(statusOf("pos_x\n179.9\n", "pos_x\n-179.9\n", "--tolerance 0.2"), 1);
}

TEST_F(Diff, ARetuneIsExplainedOnOneScreen) {
  outputOf("locosim --trace tour -o a.json; locosim --trace tour --set gravity=30 -o b.json");
  const Result result = locosim("diff a.json b.json");
  EXPECT_TRUE(differs(result, "gravity changed from 38 to 30"));
  EXPECT_TRUE(has(result.out, "moved from frame"));
  EXPECT_LT(linesOf(result.out).size(), 60U);

  const auto peak = [&](const std::string& options) {
    return rowsOf(outputOf("locosim --trace tour --summary " + options)).at(0).at("air_time");
  };
  const Result json =
      shell("locosim diff a.json b.json -o d.json; python3 -m json.tool d.json >/dev/null && cat d.json");
  EXPECT_TRUE(has(json.out, R"("same": false)"));
  EXPECT_TRUE(
      has(json.out, fmt::format(R"("air_time", "expected": {}, "actual": {})", peak(""), peak("--set gravity=30"))));
}

TEST_F(Diff, ReportsTheLargestGapAndItsFrame) {
  EXPECT_EQ(statusOf("speed\n1\n2\n3\n4\n", "speed\n1.01\n2.5\n4.5\n4\n", "--tolerance 0.1 -o d.json"), 1);
  EXPECT_TRUE(has(read("d.json"), R"({"column": "speed", "gap": 1.5, "frame": 3, "expected": 3, "actual": 4.5, )"
                                  R"("frames_off": 2, "first_frame_off": 2})"));
}

TEST_F(Diff, ComparesReasonsWhereBothFilesHaveThem) {
  outputOf("locosim --preset run --trace zigzag -o a.json; sed s/reversed-stick/landed/ a.json > b.json");
  EXPECT_TRUE(differs(locosim("diff a.json b.json"), "reason is landed (walk>brake), expected reversed-stick"));
  EXPECT_EQ(locosim("diff a.json b.json --ignore reason").status, 0);
}

TEST_F(Diff, RefusesWhatItCannotCompare) {
  write("lfs.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n");
  write("cut.csv", read("a.csv").substr(0, read("a.csv").find("\n90,") + 20));
  EXPECT_TRUE(refused(locosim("diff a.csv none.csv"), {"none.csv"}));
  EXPECT_TRUE(refused(locosim("diff a.csv lfs.csv"), {"LFS"}));
  EXPECT_TRUE(refused(locosim("diff a.csv cut.csv"), {"cut.csv:91", "cut short"}));
  EXPECT_TRUE(refused(locosim("diff a.csv a.csv --tolerance sped=1"), {"did you mean \"speed\""}));
  EXPECT_TRUE(refused(locosim("diff a.csv a.csv --tolerance state=1"), {"takes no tolerance"}));
  EXPECT_TRUE(refused(locosim("diff a.csv a.csv --tolerance nan"), {"--tolerance"}));
  EXPECT_TRUE(refused(locosim("diff a.csv a.csv -o a.csv"), {"also an input"}));
  EXPECT_EQ(statusOf("speed\n1\n", "speed\n2\n", "--ignore speed"), 2);
}

/// Each run has a landing at these frames.
std::string landings(const std::vector<std::uint64_t>& expected, const std::vector<std::uint64_t>& actual) {
  TransitionMatcher matcher;
  for (std::uint64_t number = 1; number <= 3000; ++number) {
    const auto frameOf = [&](const std::vector<std::uint64_t>& frames) {
      Frame frame;
      frame.number = number;
      if (std::count(frames.begin(), frames.end(), number) > 0) frame.previousState = State::fall;
      return frame;
    };
    const Frame a = frameOf(expected);
    const Frame b = frameOf(actual);
    matcher.add(&a, &b);
  }
  std::string text;
  for (const TransitionChange& change : matcher.finish().earliest) {
    text += fmt::format("{}>{} ", change.expectedFrame.value_or(0), change.actualFrame.value_or(0));
  }
  return text;
}

TEST(TransitionMatcher, OneLostEventDoesNotShiftTheRest) {
  EXPECT_EQ(landings({10, 70, 130, 190}, {10, 130, 190}), "70>0 ");
  EXPECT_EQ(landings({10, 130}, {12, 70, 131}), "10>12 0>70 130>131 ");
  EXPECT_EQ(landings({10, 2000}, {1000, 2001}), "10>0 0>1000 2000>2001 ");
}

}  // namespace
}  // namespace locosim::test
