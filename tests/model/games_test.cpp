// Side-on games, fixed ticks and tiles, as every command takes them.
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Games : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/tests/data/games/* .");
  }
};

TEST_F(Games, HaveTheirKnownFeel) {
  EXPECT_EQ(outputOf("locosim measure --preset side.lua --preset pixel.lua --format csv --precision 3 --metrics "
                     "top_speed,start_time,reverse_time,stop_distance,jump_height,jump_distance,turn_time"),
            "preset,fps,top_speed,start_time,reverse_time,stop_distance,jump_height,jump_distance,turn_time\n"
            "side,60,6.000,0.150,0.300,0.400,1.763,4.600,\n"
            "pixel,50,8.000,0.160,0.300,0.350,3.183,6.240,\n");
}

TEST_F(Games, AFixedTickReplacesATracesRateButNotALogs) {
  EXPECT_EQ(rowsOf(outputOf("locosim --preset pixel.lua --trace side")).at(0).at("time"), "0.02");
  EXPECT_EQ(rowsOf(outputOf("locosim --preset pixel.lua --trace side --fps 25")).at(0).at("time"), "0.04");
  write("heavy.json", R"({"extends": "heavy", "fixedFps": 20})");
  EXPECT_EQ(rowsOf(outputOf("locosim --preset heavy.json --trace jump")).at(0).at("time"), "0.05");
  outputOf("locosim --trace jump --fps 10 --columns all -o log.csv");
  EXPECT_EQ(rowsOf(outputOf("locosim --preset pixel.lua --trace log.csv")).at(0).at("time"), "0.1");
}

TEST_F(Games, AScriptSeesItsPixelsExactlyWhateverTheTile) {
  const std::string script = R"(memory = {seen = 0}
function step(body, input)
  body.seen = body.position.x
  body.velocity = body.velocity + vec(input.stick.x * 7.3, 0)
  move(body)
end
)";
  write("bare.lua", script);
  write("tiled.json", R"({"controller": "bare.lua", "tileSize": 23})");
  EXPECT_EQ(outputOf("locosim --preset tiled.json --trace side --columns seen"),
            outputOf("locosim --preset bare.lua --trace side --columns seen"));
}

TEST_F(Games, AScriptsOwnMeaningOfANewNameWins) {
  write("own.lua", R"(stats = {tile_size = 2}
function fixed_fps() return 3 end
function step(body, input, stats) body.velocity = input.direction * stats.tile_size * fixed_fps(); move(body) end)");
  write("own.json", R"({"controller": "own.lua", "tileSize": 5})");
  EXPECT_EQ(outputOf("locosim measure --preset own.json --metrics top_speed --format csv"),
            "preset,fps,top_speed\nown,60,15\n");
}

TEST_F(Games, BadSettingsNameTheirPlace) {
  write("zero.lua", "\ntile_size = 0\nfunction step() end");
  EXPECT_TRUE(refused(locosim("--preset zero.lua --trace side"), {"zero.lua:2", "tile_size"}));
  write("metres.json", R"({"tileSize": 16})");
  EXPECT_TRUE(refused(locosim("--preset metres.json --trace side"), {"metres.json:1", "remove \"tileSize\""}));
}

}  // namespace
}  // namespace locosim::test
