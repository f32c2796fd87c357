#include <nlohmann/json.hpp>
#include <set>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class SweepCommand : public Sandbox {
 protected:
  std::string sweep(const std::string& options) { return outputOf("locosim sweep " + options); }

  const std::string grid_ =
      "--trace tour --vary friction=8:32:0.25 --vary fps=30,60 --vary overspeed=keep,clampOnRelease";
};

TEST_F(SweepCommand, RangesAreDecimalAndTheLastVariesFastest) {
  EXPECT_EQ(sweep("--vary friction=0:1:0.1 --metrics jump_time | cut -d, -f1 | paste -sd' '"),
            "friction 0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1\n");
  EXPECT_EQ(sweep("--vary canSpin=true,0 --vary fps=30,60 --metrics jump_time | cut -d, -f1,2 | paste -sd' '"),
            "canSpin,fps true,30 true,60 false,30 false,60\n");
}

TEST_F(SweepCommand, RowsAreWhatRunAndMeasureGive) {
  for (const CsvRow& row :
       rowsOf(sweep("--preset icy --trace tour --vary gravity=20,31.5 --vary fps=50,144 --metrics all"))) {
    const std::string same = " --preset icy --set gravity=" + row.at("gravity") + " --fps " + row.at("fps");
    CsvRow alone = rowsOf(outputOf("locosim measure --format csv" + same)).at(0);
    alone.merge(rowsOf(outputOf("locosim --trace tour --summary" + same)).at(0));
    alone.erase("preset");
    alone["gravity"] = row.at("gravity");
    EXPECT_EQ(row, alone);
  }
}

TEST_F(SweepCommand, ThreadsInstructionSetsAndShardsChangeNoByte) {
  const std::string whole = sweep(grid_);
  EXPECT_EQ(sweep(grid_ + " --threads 3 --isa scalar"), whole);
  EXPECT_EQ(outputOf("for k in 1 2 3; do locosim sweep " + grid_ + " --shard $k/3; done"), whole);
  EXPECT_EQ(outputOf("for k in 1 2 3; do locosim sweep --vary gravity=1,2 --shard $k/3; done"),
            sweep("--vary gravity=1,2"));
}

TEST_F(SweepCommand, SamplesAreEvenAndSeeded) {
  const std::string options = "--samples 64 --vary gravity=0:64 --vary friction=1:2 --metrics brake_angle --seed ";
  std::set<int> cells;
  for (const CsvRow& row : rowsOf(sweep(options + "7"))) cells.insert(static_cast<int>(std::stod(row.at("gravity"))));
  EXPECT_EQ(cells.size(), 64U);
  EXPECT_EQ(sweep(options + "7 --threads 1"), sweep(options + "7"));
  EXPECT_NE(sweep(options + "8"), sweep(options + "7"));
}

TEST_F(SweepCommand, TableFromASpreadsheetEqualsTheGrid) {
  write("rows.csv", "My rows\r\n\r\ngravity;Can Spin\r\n20,5; true\r\n;TRUE\r\n");
  EXPECT_EQ(sweep("--table rows.csv"), sweep("--vary gravity=20.5,38 --vary canSpin=true"));
}

TEST_F(SweepCommand, TellsAStatFromAMetricOfLikeName) {
  const std::string grid = sweep("--vary topSpeed=9 --vary friction=20");
  for (const std::string table :
       {"topSpeed,friction\n9,20\n", "top_speed,friction\n9,20\n", "topSpeed,friction,top_speed\n9,20,1\n"}) {
    write("rows.csv", table);
    EXPECT_EQ(sweep("--table rows.csv"), grid) << table;
  }
  write("rows.csv", sweep("--vary friction=20 --metrics jump_buffer,stop_time"));
  EXPECT_EQ(sweep("--table rows.csv"), sweep("--vary friction=20"));
  EXPECT_EQ(sweep("--vary minTopSpeed=7,9,8 --metrics stop_time --sort top_speed --top 3 | cut -d, -f1 | paste -sd' '"),
            "minTopSpeed 7 8 9\n");
}

TEST_F(SweepCommand, FiltersAndSortsOnMetricsThatItDoesNotShow) {
  const std::string options = "--vary friction=0:40:10 --metrics brake_angle ";
  const std::string first = " | cut -d, -f1 | paste -sd' '";
  EXPECT_EQ(sweep(options + "--where 'stop_distance<1'" + first), "friction 20 30 40\n");
  EXPECT_EQ(sweep(options + "--where stop_distance=0.5:1 --where friction=:25" + first), "friction 20\n");
  EXPECT_EQ(sweep(options + "--sort stop_distance --top 2" + first), "friction 40 30\n");
  EXPECT_EQ(sweep(options + "--sort stop_distance --descending --top 9" + first), "friction 10 20 30 40 0\n");
}

TEST_F(SweepCommand, JsonIsAnObjectALine) {
  const auto lines =
      linesOf(sweep("--vary friction=0,28 --vary deadZoneRemap=signed --metrics stop_time --format json"));
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(nlohmann::json::parse(lines[0]),
            nlohmann::json::parse(R"({"friction": 0, "deadZoneRemap": "signed", "stop_time": null})"));
}

TEST_F(SweepCommand, ProgressShowsOnATerminalOnly) {
  const std::string command = "timeout 2 locosim sweep --samples 1e9 --vary gravity=1:9 -o /dev/null";
  EXPECT_EQ(shell("(" + command + " 2>quiet.txt) & script -qc '" + command + "' /dev/null >shown.txt; wait").status, 0);
  EXPECT_TRUE(has(read("shown.txt"), "left"));
  EXPECT_EQ(read("quiet.txt"), "");
}

TEST_F(SweepCommand, ShellLoopGivesTheSameRows) {
  EXPECT_EQ(outputOf("$PROJECT/scripts/sweep-loop.sh friction '8 16.5' --preset run --trace zigzag"),
            sweep("--preset run --trace zigzag --vary friction=8,16.5"));
}

TEST_F(SweepCommand, GnuParallelResumesWhereItFailed) {
  write("flaky",
        "#!/bin/bash\necho \"${!#}\" >> calls\n[[ -e broken && ${!#} == 3/4 ]] && exit 2\nexec locosim \"$@\"\n");
  const std::string command = "HOME=$PWD LOCOSIM=./flaky $PROJECT/scripts/sweep-parallel.sh rows.csv 4 -j1 -- " + grid_;
  const std::string filter = " --where 'distance>0'";
  EXPECT_TRUE(refused(shell("chmod +x flaky; touch broken; " + command + filter), {"again"}));
  EXPECT_TRUE(refused(shell(command), {"another sweep"}));
  EXPECT_EQ(outputOf("rm broken calls; " + command + filter + "; cat calls"), "3/4\n4/4\n");
  EXPECT_EQ(read("rows.csv"), sweep(grid_));
}

}  // namespace
}  // namespace locosim::test
