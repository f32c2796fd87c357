// Frame logs and timelines, as traces and as a game's log.
#include <filesystem>

#include "base/format.hpp"
#include "io/table/table_reader.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Tables : public Sandbox {
 protected:
  /// The chosen columns of a run on this table, without the header, and with a space for each line end.
  std::string played(const std::string& table, const std::string& columns, const std::string& flags = "") {
    write("t.csv", table);
    return outputOf(
        fmt::format("locosim --trace t.csv --columns {} {} | tail -n +2 | paste -sd' ' | tr -d '\\n'", columns, flags));
  }

  Result tried(const std::string& table, const std::string& flags = "") {
    write("t.csv", table);
    return locosim("--trace t.csv " + flags);
  }

  CsvRow measured(const std::string& log) {
    write("log.csv", log);
    return rowsOf(outputOf("locosim measure --log log.csv --format csv")).at(0);
  }
};

TEST_F(Tables, EveryVectorThatStartsAtRestReplaysToTheBit) {
  int replayed = 0;
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("tests/data/vectors"))) {
    const std::string folder = entry.path();
    if (has(contentsOf(folder + "/trace.json"), "\"initial\"")) continue;
    const std::string run = fmt::format("locosim --preset '{}/preset.json' --columns all --trace ", folder);
    const std::string first = outputOf(fmt::format("{}'{}/trace.json' | tee run.csv", run, folder));
    EXPECT_TRUE(outputOf(run + "run.csv") == first) << folder;
    ++replayed;
  }
  EXPECT_EQ(replayed, 22);
}

TEST_F(Tables, ALongRunReplaysFromAPipeAndAtAnotherRate) {
  write("long.json",
        R"({"steps": [{"repeat": 100, "steps": [{"frames": 7, "move": [0, 1]}, {"frames": 23, "jump": true}]}]})");
  const std::string first = outputOf("locosim --trace long.json --columns all | tee run.csv");
  EXPECT_TRUE(outputOf("cat run.csv | locosim --trace - --columns all") == first);
  EXPECT_TRUE(outputOf("locosim --trace run.csv --fps 120") == outputOf("locosim --trace long.json --fps 120"));
}

TEST_F(Tables, ARunSavedAsJsonReplaysToo) {
  const std::string first = outputOf("locosim --trace tour --columns all --format json | tee run.json");
  EXPECT_TRUE(outputOf("locosim --trace run.json --columns all --format json") == first);
  EXPECT_TRUE(has(outputOf("locosim convert run.json"), R"("stomp": true)"));
}

TEST_F(Tables, AFrameLogKeepsItsOwnFramesAndSkipsPauses) {
  const std::string log = "dt,jump,ping\n0.25,1,9\n0,0,9\n0.5,1,9\n0.125,0,9\n";
  EXPECT_EQ(played(log, "frame,time,clock,dt,pressed,released"),
            "1,0.25,0,0.25,jump, 2,0.75,0.25,0.5,, 3,0.875,0.75,0.125,,jump");
  const Result result = tried(log);
  EXPECT_TRUE(has(result.err, "skipped 1 row with a dt of 0"));
  EXPECT_TRUE(has(result.err, "found no meaning for the column \"ping\""));
  EXPECT_EQ(linesOf(result.err).size(), 2U);
}

TEST_F(Tables, AGamesOwnClockAndTimeDoNotMoveTheOutputsTime) {
  EXPECT_EQ(played("time,clock,dt,run\n70,70,0.5,1\n70.5,70.5,0.25,1\n", "time,clock"), "0.5,70 0.75,70.5");
}

TEST_F(Tables, ATimelinesRowHoldsUntilTheNextAndTheLastEndsIt) {
  EXPECT_EQ(played("time,move_x,camera_yaw\n10,1,-90\n10.5,,\n11,-1,5\n", "move_x,camera_yaw", "--fps 4"),
            "1,270 1,270 0,270 0,270");
}

TEST_F(Tables, ATapBetweenFramesStillCounts) {
  EXPECT_EQ(played("time,jump\n0,0\n0.1,1\n0.2,0\n1,0\n", "buttons,pressed,released", "--fps 2"), ",, ,jump,jump");
  EXPECT_EQ(played("time,jump\n0,0\n0.5,1\n0.5,0\n1,0\n", "buttons,pressed,released", "--fps 2"), ",, ,jump,jump");
  EXPECT_EQ(played("dt,buttons,pressed,released\n0.5,run,run+dash,dash\n", "buttons,pressed,released", "--fps 4"),
            "run,run+dash,dash run,,");
}

TEST_F(Tables, ReadsAsPeopleSaveThem) {
  for (const char* table : {
           "dt\tmove_x\trun\n0.5\t-0.25\t1\n0.25\t1\t0",
           "\xEF\xBB\xBF\"dt\",\"move_x\",\"run\"\r\n\"0.5\",\"-0.25\",\"TRUE\"\r\n0.25,+1,false\r\n\x1A",
           "[Session 4], by QA\n\nDT ; Move X ; Run ;\n0,5 ; -0,25 ; yes ;\n;;;\n0,25;1;;\n",
           ("# dt,move_x,move_y,run\n#dt,move_x,run,jump\ndt,move_x,run\n0.5,-0.25,1\n"
            "#dt,move_x,run,\"odd\n#0.1,1,1\n0.25,1,0\n"),
           "#,dt,move_x,run\n#1,0.5,-0.25,1\n#2,0.25,1,0\n",
           "Run,4\nLevel,2\ndt,move_x,run\n0.5,-0.25,1\n0.25,1,0\n",
           "dt\u3000,\u2003move_x,run\n\u30000.5\u202F,\u3000\"-0.25\",1\u200B\n0.25,1,\u2009\n",
           "dt,at,move_x,run\n0.5,(1, 2, 3),-0.25,1\n0.25,(1, 2, 3),1,0\n",
           "sep=,\rdt,moveX,buttons\r5E-1,-.25,Run\r# a pause, here\r0.25,1,None\r",
           "dt,move_x,run,note\n\"0,5\",-0.25,0.8,\"two\nlines, \"\"quoted\"\"\"\n0.25,1,0.2,5\" pad\n",
       }) {
    EXPECT_EQ(played(table, "dt,move_x,buttons"), "0.5,-0.25,run 0.25,1,") << table;
  }
  EXPECT_EQ(outputOf("printf 'dt,move_x\\n0.5,1\\n' | iconv -t UTF-16 | locosim --trace - --columns dt,move_x"),
            "dt,move_x\n0.5,1\n");
}

TEST_F(Tables, MapNamesScalesSwapsAndIgnoresColumns) {
  EXPECT_EQ(played("Frame (ms),move_x,move_y,A,lock\n250,0.5,1,1,x\n", "dt,move_x,move_y,buttons,raw_stick",
                   "--map 'dt=Frame (ms)/1000' --map move_x=move_y --map 'move_y=move_x*-1' --map jump=a --map lock= "
                   "--raw-stick"),
            "0.25,1,-0.5,jump,1");
  EXPECT_TRUE(refused(tried("dt,LX\n0.1,1\n", "--map move_x=RX"), {"t.csv:1", "\"RX\"", "\"LX\""}));
  EXPECT_TRUE(refused(tried("dt,LX\n0.1,1\n", "--map mvoe_x=LX"), {"did you mean \"move_x\""}));
  EXPECT_TRUE(refused(tried("dt,LX\n0.1,1\n", "--map 'jump=LX*2'"), {"not a quantity"}));
  EXPECT_TRUE(refused(locosim("--trace jump --map jump=A"), {"no table"}));
  EXPECT_TRUE(refused(locosim("measure --raw-stick"), {"needs --trace"}));
}

TEST_F(Tables, BadInputIsNamedWithItsPlace) {
  const std::vector<std::vector<std::string>> cases{
      {"dt,run\n0.1,1\n-0.1,1\n", "t.csv:3", "dt must be", "-0.1"},
      {"time,run\n0,1\n2,1\n1.5,0\n", "t.csv:4", "time runs backwards, from 2 to 1.5"},
      {"clock,dt,run\n5,0.1,1\n0,0.1,1\n", "t.csv:3", "clock runs backwards"},
      {"dt,move_x\n0.1,NaN\n", "t.csv:2", "move_x", "NaN"},
      {"dt,move_x\n0.1,1e7\n", "t.csv:2", "1000000"},
      {"dt,surface_gravity,run\n0.1,-1,0\n", "t.csv:2", "surface_gravity"},
      {"dt,buttons\n0.1,run+jmup\n", "t.csv:2", "did you mean \"jump\""},
      {"dt,run\n0.1,2\n", "t.csv:2", "1 or 0"},
      {"dt,move_x\ns,-\n0.1,1\n", "t.csv:2", "units"},
      {"dt,move_x,Move X\n0.1,1,1\n", "t.csv:1", "columns 2 and 3"},
      {"dt,move_x\n0,1,0,5\n", "t.csv:2", "decimal commas"},
      {"dt,move_x\n0.1,\"1,250\"\n", "t.csv:2", "decimals or thousands"},
      {"time,move_x,move_y\n0,1,1\n0.1,0.", "t.csv:3", "cut short"},
      {"dt,move_y\n0.5,1\ndt,move_y,run\n0.5,1,1\n", "t.csv:3", "second header"},
      {"time;run\n0;1\n1;1\n\nrun;jump;time\n1;1;2\n", "t.csv:5", "second header"},
      {"dt,run\n0.5,1\n\xEF\xBB\xBF"
       "dt,run\n0.5,1\n",
       "t.csv:3", "second header"},
      {"time,run,note\n0,1,\"big gap\n1,0,turn\n2,1,\"back\" now\n3,0,end\n", "t.csv:2", "swallows"},
      {"time,note,run\n0,\",1\n1,\",0\n2,end,0\n", "t.csv:2", "swallows"},
      {"dt,run\n0.5,1\n#N/A,1\n", "t.csv:3", "#N/A"},
      {"dt，move_y\n0.5，1\n", "t.csv:1", "U+FF0C"},
      {"dt,move_y\n0.5,１\n", "t.csv:2", "U+FF11"},
      {"\xCA\xB1\xBC\xE4,\xBA\xE1\n0,0\n1,0\n", "t.csv:1", "save it as UTF-8"},
      {"dt,move_y\n0.5,(0, 1)\n", "t.csv:2", "NAME.x"},
      {"dt,run,note\n0.1,1,\"open\n0.1,1,\n", "t.csv:2", "never closed"},
      {"dt,run\n16.7,1\n16.6,1\n", "milliseconds", "--map dt=dt/1000"},
      {"t,move_x\n0,1\n", "t.csv:1", "a dt or a time column", "--map"},
      {"time,LX,LY\n0,1,1\n1,1,1\n", "t.csv:1", "move_x", "\"LX\""},
      {"time,run\n0,1\n", "last row ends it"},
      {"dt,run\n", "no frame"},
      {"", "t.csv:1", "empty"},
      {"PK\x03\x04....", "save it as CSV"},
  };
  for (const std::vector<std::string>& bad : cases)
    EXPECT_TRUE(refused(tried(bad[0]), {bad.begin() + 1, bad.end()})) << bad[0];
}

TEST_F(Tables, AShortRowPlaysAndALogNamesIt) {
  const std::string log = "dt,move_x,move_y\n0.5,0,1\n0.5,0\n0.5,0,1\n";
  EXPECT_EQ(played(log, "move_y"), "1 0 1");
  EXPECT_TRUE(has(tried(log).err, "t.csv:3: the row has fewer cells"));
  EXPECT_EQ(tried("time,move_x,move_y\n0,0,1\n1\n").err, "");
}

TEST_F(Tables, ALogThatACrashCutAnywhereInItsLastRowIsRead) {
  const std::string last = "0.5,0,-2,\"Walk\"";
  for (std::size_t kept = 1; kept < last.size(); ++kept) {
    EXPECT_EQ(measured("dt,vel_x,vel_z,state\n0.5,0,2,\"Walk\"\n" + last.substr(0, kept)).at("peak_speed"), "2")
        << kept;
  }
  for (const std::string& tail : {std::string("1.5,0,"), std::string("1.5,0,-"), "1.5,0,4" + std::string(99, '\0')}) {
    EXPECT_EQ(measured("time,vel_x,vel_z\n0.5,0,2\n1,0,2\n" + tail).at("distance"), "2");
    EXPECT_TRUE(has(locosim("measure --log log.csv").err, "log.csv:4: the last row was cut short"));
  }
}

TEST_F(Tables, TheFirstRowOfALogOfPositionsOnlyMarksItsStart) {
  for (const char* log : {"time,pos_x,pos_z\n0,0,0\n0.5,0,1\n1,0,2\n", "dt,pos_x,pos_z\n0.5,7,3\n0.5,7,4\n0.5,7,5\n",
                          "time,vel_x,vel_z\n0,0,2\n0.5,0,2\n1,0,2\n"}) {
    const CsvRow got = measured(log);
    EXPECT_EQ(got.at("mean_speed") + " " + got.at("distance") + " " + got.at("final_z"), "2 2 2") << log;
  }
}

TEST_F(Tables, ATeleportIsNamedAndCanBeLeftOut) {
  write("log.csv", "time,pos_x,pos_z\n0,0,0\n0.125,0,1\n0.25,0,2\n0.375,0,502\n0.5,0,503\n");
  const std::string remarks = locosim("measure --log log.csv").err;
  EXPECT_TRUE(has(remarks, "log.csv:5: the position leaps at 4000 m/s"));
  EXPECT_TRUE(has(remarks, "--max-speed 2000"));
  EXPECT_TRUE(has(
      outputOf("locosim measure --log log.csv --max-speed 2000 --format csv --metrics peak_speed,mean_speed,final_z"),
      ",8,8,3\n"));
  write("fast.csv", "time,pos_x,pos_z\n0,0,0\n0.125,0,0\n0.25,0,40\n0.375,0,80\n");
  EXPECT_FALSE(has(locosim("measure --log fast.csv").err, "leaps"));
}

TEST_F(Tables, MapNamesAPartOfACellAndAColumnByItsNumber) {
  const std::string byName = "--map pos_x=Position.x --map pos_z=Position.z";
  for (const auto& [log, map] : std::vector<std::pair<std::string, std::string>>{
           {"Time;Position;Yaw\n0.0;(0.00, 1.00, 0.00);0\n1.0;(0.00, 1.00, 2.50);0\n", byName},
           {"Time,Position,Yaw\n0,(0.0, 1.0, 0.0),0\n1,(0.0, 1.0, 2.5),0\n", byName},
           {"Time,Position\n0,\"[0,1,0]\"\n1,\"[0,1,2.5]\"\n", byName},
           {"Time;Position\n0;(0,0, 1,0, 0,0)\n1;(0,0, 1,0, 2,5)\n", byName},
           {"Time,At\n0,X=0 Y=0 Z=90\n1,X=250 Y=0 Z=90\n", "--map pos_z=At.x/100"},
           {"POS,0.0,0,1,0\nPOS,1.0,0,1,2.5\n", "--map time=#2 --map pos_x=#3 --map pos_z=#5"},
           {"POS,0.0,0,1,0\nPOS,1.0,0,1,2.5\n", "--map time=2 --map pos_x=3 --map pos_z=5"},
           {"A game\nt;where\n0;0\n1;2,5\n", "--map time=#1 --map pos_z=#2"},
           {"0,(0, 1, 0),run\n1,(0, 1, 2.5),run\n", "--map time=#1 --map pos_z=#2.z"},
           {"time,z,z\n0,0,0\n1,9,2.5\n", "--map pos_z=#3"},
           {"0,1,2\n9,0,0\n9,2.5,1\n", "--map time=2 --map pos_z=1"},
       }) {
    write("log.csv", log);
    EXPECT_TRUE(
        has(outputOf("locosim measure --log log.csv --format csv --metrics mean_speed,final_z " + map), ",2.5,2.5\n"))
        << log;
  }
  EXPECT_TRUE(refused(tried("dt,stick\n0.5,(0, 1)\n", "--map move_y=stick.z"), {"t.csv:2", "with a z"}));
  EXPECT_TRUE(refused(tried("0.5,1\n", "--map dt=#1 --map move_y=#3"), {"t.csv:1", "#3"}));
}

TEST_F(Tables, WithARateRowsWithoutATimeAreFrames) {
  const std::string table = "stamp,move_y,pos_z\n0101_1200,1,0\n0101_1201,0.5,1\n0101_1202,0,2\n";
  EXPECT_EQ(played(table, "time,move_y", "--fps 2"), "0.5,1 1,0.5 1.5,0");
  EXPECT_TRUE(has(outputOf("locosim measure --log t.csv --fps 2 --format csv --metrics mean_speed"), "t.csv,2,2\n"));
  EXPECT_TRUE(refused(tried(table), {"t.csv:1", "--fps"}));
}

TEST_F(Tables, AFallMeasuresAlikeAsARunAndAsALog) {
  write("fall.json", R"({"steps": [{"seconds": 1, "floor": false}]})");
  for (const std::string columns : {"default", "time,speed,pos_y"}) {
    EXPECT_EQ(measured(outputOf("locosim --trace fall.json --columns " + columns)).at("peak_height"), "-0.25");
  }
  EXPECT_EQ(rowsOf(outputOf("locosim --trace fall.json --summary")).at(0).at("peak_height"), "-0.25");
}

TEST(TableReader, RowsAndLinesSurviveEveryBlockBoundary) {
  std::string text = "n,words\r\n";
  constexpr int kRows = 30'000;
  for (int n = 0; n < kRows; ++n) text += fmt::format("{},\"a\r\n\"\"{}\"\r\n", n, n);
  TableReader table(Source::inMemory("t", text), [](std::string_view name) { return name == "n"; });
  for (int n = 0; n < kRows; ++n) {
    ASSERT_TRUE(table.next());
    ASSERT_EQ(table.number(0, kAnyNumber), n);
    ASSERT_EQ(table.cell(1), fmt::format("a\r\n\"{}", n));
    ASSERT_EQ(table.line(), 2U + 2U * n);
  }
  EXPECT_FALSE(table.next());
  EXPECT_EQ(table.cell(0), "");
}

TEST_F(Tables, ARunsOutputAsALogHasTheRunsMetrics) {
  const CsvRow got = measured(outputOf("locosim --trace tour"));
  const CsvRow want = rowsOf(outputOf("locosim --trace tour --summary")).at(0);
  ASSERT_EQ(want.size(), 11U);
  for (const auto& [metric, value] : want) EXPECT_EQ(got.at(metric), value) << metric;
}

TEST_F(Tables, ALogOfPositionsAloneIsMeasuredFromItsStart) {
  const CsvRow got = measured(
      "time,pos_x,pos_y,pos_z,state\n8,100,20,50,Idle\n8.5,103,22,54,Swim\n9,103,21,54,Climb\n9.5,103,21,54,"
      "BrakePlayerState\n");
  const CsvRow want{{"peak_speed", "10"},      {"distance", "5"},    {"mean_speed", "3.3333333"},
                    {"peak_height", "2"},      {"final_x", "3"},     {"final_z", "4"},
                    {"transition_count", "3"}, {"brake_count", "1"}, {"air_time", ""}};
  for (const auto& [metric, value] : want) EXPECT_EQ(got.at(metric), value) << metric;
}

TEST_F(Tables, ALogOfVelocitiesAloneGivesPositionsAndSaysWhatItLacks) {
  const CsvRow got = measured("dt,vel_x,vel_y,vel_z,grounded\n0.5,2,-15,0,1\n0.25,0,8,-4,0\n0.25,0,-15,0,1\n");
  const CsvRow want{
      {"final_x", "1"}, {"final_z", "-1"}, {"peak_height", "2"}, {"air_time", "0.25"}, {"brake_count", ""}};
  for (const auto& [metric, value] : want) EXPECT_EQ(got.at(metric), value) << metric;
  const Result text = locosim("measure --log log.csv");
  EXPECT_TRUE(has(text.err, "brake_count (needs state)"));
  EXPECT_FALSE(has(text.out, "brake_count"));
  EXPECT_TRUE(has(locosim("measure --log log.csv --metrics stop_time").err, "stop_time: log the stick"));
  write("bare.csv", "dt,run\n0.1,1\n");
  EXPECT_TRUE(refused(locosim("measure --log bare.csv"), {"bare.csv:1", "vel_x"}));
}

TEST_F(Tables, APresetPlaysALogsInputsBesideIt) {
  const std::vector<CsvRow> rows = rowsOf(outputOf(
      "cd \"$PROJECT/tests/data/logs\"; locosim measure --log play.csv --preset play.preset.json --format csv"));
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_NEAR(std::stod(rows[1].at("distance")) / std::stod(rows[0].at("distance")), 1, 0.001);
}

TEST_F(Tables, TheRecordersLogReplaysTheGame) {
  outputOf(
      "mcs -warnaserror -langversion:6 -out:game.exe "
      "\"$PROJECT\"/{scripts/unity/LocosimRecorder,tests/data/unity/StandIns}.cs");
  outputOf("locosim --trace tour --columns all -o run.csv");
  const std::string log = outputOf("mono game.exe run.csv");
  EXPECT_TRUE(outputOf("locosim --columns all --trace " + log + " | cut -d, -f1,3-") ==
              outputOf("cut -d, -f1,3- run.csv"));
  const std::string metrics = " --format csv --metrics distance,air_time,peak_height,transition_count | cut -d, -f2-";
  EXPECT_EQ(outputOf("locosim measure --log " + log + metrics), outputOf("locosim measure --trace tour" + metrics));
  EXPECT_EQ(locosim("verify --log " + log).status, 0);
}

}  // namespace
}  // namespace locosim::test
