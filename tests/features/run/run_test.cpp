#include <nlohmann/json.hpp>
#include <set>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using RunCommand = Sandbox;

TEST_F(RunCommand, MainJobWorksInAnEmptyFolder) {
  const Result result = locosim("--preset run.json --trace zigzag.json");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(linesOf(result.out).at(0),
            "frame,time,dt,state,transition,speed,forward_speed,turning_speed,turning_x,turning_z,vel_x,vel_y,vel_z,"
            "pos_x,pos_y,pos_z,facing,grounded,move_x,move_y,camera_yaw,buttons,dir_x,dir_z,brake_dot");
  EXPECT_TRUE(has(result.out, "walk>brake"));
  EXPECT_TRUE(has(result.out, "walk>idle"));
  EXPECT_TRUE(has(result.err, "built-in"));
  EXPECT_EQ(result.out, outputOf("locosim run --preset run --trace zigzag"));
  EXPECT_EQ(result.out, outputOf("cd $PROJECT/presets; locosim --preset run.json --trace traces/zigzag.json"));
}

TEST_F(RunCommand, OnlyABareNameInTheRunCommandFallsBack) {
  EXPECT_TRUE(refused(locosim("--preset ./run.json --trace zigzag"), {"./run.json"}));
  EXPECT_TRUE(refused(locosim("measure --preset run.json"), {"run.json", "built-in"}));
  write("run.json", R"({"runningTopSpeed": 3})");
  EXPECT_EQ(outputOf("locosim --preset run.json --trace zigzag"),
            outputOf("locosim --set runningTopSpeed=3 --trace zigzag"));
}

TEST_F(RunCommand, ExtendsIsRelativeToItsFileAndSetWins) {
  write("team/base.json", R"({"extends": "run", "topSpeed": 4, "gravity": 20})");
  write("team/hero.json", R"({"gravity": 30, "extends": "base.json", "acceleration": 5})");
  const auto run = nlohmann::json::parse(
      outputOf("locosim --preset team/hero.json --set acceleration=9 --trace jump --format json"));
  EXPECT_EQ(run["preset"],
            nlohmann::json::parse(
                R"({"acceleration": 9, "topSpeed": 4, "friction": 16, "runningTopSpeed": 8.5, "gravity": 30})"));
}

TEST_F(RunCommand, JsonHoldsTheCsvAndEachTransitionWithItsReason) {
  const auto run = nlohmann::json::parse(outputOf("locosim --trace tour -o tour.json; cat tour.json"));
  const std::vector<CsvRow> rows = rowsOf(outputOf("locosim --trace tour"));
  const std::string reasons = outputOf("locosim list reasons --format json");
  ASSERT_EQ(run["frames"].size(), rows.size());
  std::set<std::string> states;
  std::size_t transitions = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    states.insert(rows[i].at("state"));
    ASSERT_EQ(run["frames"][i]["speed"], std::stod(rows[i].at("speed")));
    ASSERT_EQ(run["frames"][i]["grounded"], rows[i].at("grounded") == "1");
    if (rows[i].at("transition").empty()) continue;
    const auto& event = run["transitions"].at(transitions++);
    EXPECT_EQ(event["frame"], i + 1);
    EXPECT_EQ(event["from"].get<std::string>() + ">" + event["to"].get<std::string>(), rows[i].at("transition"));
    EXPECT_TRUE(has(reasons, event["reason"].dump()));
    EXPECT_EQ(event["to"] == "brake", event["reason"] == "reversed-stick");
  }
  EXPECT_EQ(run["transitions"].size(), transitions);
  EXPECT_EQ(states.size(), 12U);
}

TEST_F(RunCommand, JsonListsATransitionOnEveryFrame) {
  write("flicker.json", R"({"steps": [{"repeat": 30000, "steps": [{"frames": 1, "crouch": true}, {"frames": 1}]}]})");
  EXPECT_EQ(outputOf("locosim --trace flicker.json --columns frame --format json | grep -c reason"), "60000\n");
}

TEST_F(RunCommand, ASummaryNeedsAFrame) {
  for (const std::string times : {"--from 100", "--to 0", "--from 0.501 --to 0.502"})
    EXPECT_TRUE(refused(locosim("--trace jump --summary " + times), {"no frame", "--from", "--to"})) << times;
  EXPECT_EQ(rowsOf(outputOf("locosim --trace jump --summary --to 0.02")).at(0).at("peak_height"), "0");
}

TEST_F(RunCommand, ColumnsPrecisionAndRate) {
  write("t.json", R"({"fps": 10, "steps": [{"frames": 2, "move": [0, 1], "run": true, "jump": true}]})");
  EXPECT_EQ(outputOf("locosim --trace t.json --columns time,pos_y,buttons --precision 2"),
            "time,pos_y,buttons\n0.10,1.70,run+jump\n0.20,3.02,run+jump\n");
  EXPECT_EQ(outputOf("locosim --trace - --fps 15 --columns frame,time < t.json"),
            "frame,time\n1,0.066667\n2,0.133333\n3,0.2\n");
}

TEST_F(RunCommand, FloatsAreShortestAndZeroHasNoSign) {
  write("t.json", R"({"steps": [{"frames": 1, "move": [0.0001, 0.00001]}, {"frames": 1, "move": [-0.0, 6]}]})");
  EXPECT_EQ(outputOf("locosim --trace t.json --columns move_x,move_y"), "move_x,move_y\n0.0001,1e-05\n0,6\n");
}

TEST_F(RunCommand, SummaryDescribesTheFrames) {
  double peak = 0;
  double distance = 0;
  int brakes = 0;
  for (const CsvRow& row : rowsOf(outputOf("locosim --trace zigzag"))) {
    peak = std::max(peak, std::stod(row.at("speed")));
    distance += std::stod(row.at("speed")) * std::stod(row.at("dt"));
    brakes += row.at("transition").ends_with(">brake") ? 1 : 0;
  }
  const auto summary = nlohmann::json::parse(outputOf("locosim --trace zigzag --summary --format json"));
  EXPECT_EQ(summary.size(), 11U);
  EXPECT_EQ(summary["peak_speed"], peak);
  EXPECT_NEAR(summary["distance"], distance, 1e-4);
  EXPECT_EQ(summary["brake_count"], brakes);
}

TEST_F(RunCommand, FilesAsPeopleSaveThemReadLikeCleanOnes) {
  const std::string clean =
      outputOf("locosim --trace tour --set topSpeed=5.5 --set runningTurningDrag=9 --set canSpin=false");
  write(
      "a.json",
      "\xEF\xBB\xBF// mine\r\n{\"top_speed\": \"5.5\", /* slip */\r\n\"runningTurnningDrag\": 9, \"CanSpin\": 0,}\r\n");
  EXPECT_EQ(outputOf("locosim --trace tour --preset a.json"), clean);
  for (const std::string encoding : {"UTF-16LE", "UTF-16BE"})
    EXPECT_EQ(outputOf("iconv -f UTF-8 -t " + encoding + " a.json > b.json; locosim --trace tour --preset b.json"),
              clean);
  EXPECT_EQ(outputOf("LC_ALL=de_DE.UTF-8 locosim --trace tour --preset a.json"), clean);
}

using Measure = Sandbox;

TEST_F(Measure, DefaultsGiveTheDocumentedValues) {
  const auto all = nlohmann::json::parse(outputOf("locosim measure --format json"));
  ASSERT_EQ(all.size(), 1U);
  EXPECT_EQ(all[0]["fps"], 60);
  const std::map<std::string, double> expected{
      {"start_time", 0.4833},     {"stop_time", 0.2167},  {"stop_distance", 0.5933},
      {"reverse_time", 0.7167},   {"turn_time", 0.2167},  {"turn_slide", 0.5933},
      {"turn_min_speed", 2.3336}, {"jump_time", 0.8167},  {"jump_height", 3.945},
      {"jump_distance", 4.9},     {"hop_height", 2.9417}, {"dash_distance", (25.0 * 19 + 6) / 60}};
  for (const auto& [name, value] : expected) EXPECT_NEAR(all[0][name], value, 5e-5) << name;
}

TEST_F(Measure, WhatNeverHappensIsEmptyOrNull) {
  const std::string command = "locosim measure --set friction=0 --metrics stop_time,stop_distance";
  EXPECT_EQ(outputOf(command + " --format csv"), "preset,fps,stop_time,stop_distance\ndefault,60,,\n");
  EXPECT_TRUE(nlohmann::json::parse(outputOf(command + " --format json"))[0]["stop_time"].is_null());
  EXPECT_TRUE(has(outputOf(command), "never"));
}

TEST_F(Measure, MarksChangesAndSpreads) {
  const auto lines = linesOf(outputOf("locosim measure --preset default --preset run --metrics start_time,stop_time"));
  EXPECT_FALSE(has(lines.at(1), "*"));
  EXPECT_TRUE(has(lines.at(2), "0.3833 s (23 frames)  * +76.9%"));
  EXPECT_TRUE(has(outputOf("locosim measure --fps 30,240 --metrics stop_distance"), "15."));
}

TEST_F(Measure, SensitivityNamesWhatMattersAndWhatDoesNot) {
  const std::string text = outputOf("locosim measure --sensitivity --metrics stop_distance");
  const std::size_t idle = text.find("do nothing");
  EXPECT_LT(text.find("friction 28"), idle);
  EXPECT_LT(text.find("topSpeed 6"), idle);
  EXPECT_TRUE(has(text.substr(idle), "gravity"));
  EXPECT_TRUE(has(outputOf("locosim measure --sensitivity --metrics stop_distance --format csv"), "friction"));
  EXPECT_TRUE(nlohmann::json::accept(outputOf("locosim measure --sensitivity --format json")));
}

TEST_F(Measure, NameStaysTextInASpreadsheet) {
  write("p.json", R"({"name": "=1+1,\"x\""})");
  EXPECT_TRUE(has(outputOf("locosim measure --preset p.json --format csv"), "\n\"'=1+1,\"\"x\"\"\",60,"));
}

TEST_F(RunCommand, SensitivityPushesFurtherWhereHalvingDoesNothing) {
  // A jump falls at 23 m/s, so a limit of 25 does nothing and one of 0 keeps it in the air.
  EXPECT_TRUE(has(outputOf("locosim measure --sensitivity --metrics jump_time --format csv"),
                  "gravityTopSpeed,50,0,jump_time"));
}

}  // namespace

}  // namespace locosim::test
