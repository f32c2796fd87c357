// The commands on a Godot scene, and `measure` beside the bare engine.
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "bench/timing.hpp"
#include "io/process.hpp"

namespace {

using namespace locosim;
using namespace locosim::bench;

void timeCommands(const Places& places) {
  constexpr int kRounds = 5;
  const std::string engine = environmentValue("GODOT");
  const std::string game = places.scratch + "/caves";
  const std::string bare = places.scratch + "/bare";
  const std::string tally = places.scratch + "/ticks";
  for (const std::string& copy : {game, bare}) std::filesystem::copy(places.project + "/tests/data/godot4/caves", copy);
  // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread
  setenv("XDG_CACHE_HOME", (places.scratch + "/cache").c_str(), 1);
  setenv("XDG_DATA_HOME", (places.scratch + "/saves").c_str(), 1);
  // NOLINTEND(concurrency-mt-unsafe)
  const auto locosim = [&](std::vector<std::string> words, int expected = 0) {
    words.insert(words.begin(), places.program);
    words.push_back("--preset=" + game + "/level.tscn");
    return costOf(words, expected).seconds;
  };
  report("the first import: {:.1f} s", locosim({"list", "stats"}));

  // For one run, the engine's orders are kept, and their ticks are added up. tee must not hold its output open.
  const std::string spy = places.scratch + "/spy";
  std::ofstream(spy) << fmt::format("#!/bin/bash\nexec \"{}\" \"$@\" < <(exec tee -a \"{}\" 2>/dev/null)\n", engine,
                                    tally);
  std::filesystem::permissions(spy, std::filesystem::perms::owner_all);
  locosim({"measure", "--godot", spy});
  std::ifstream orders(tally);
  int ticks = 0;
  int starts = 0;
  for (std::string word; orders >> word;) {
    constexpr int kLeastTicksOfStart = 6;
    int count = word == "start" || word == "look" ? kLeastTicksOfStart : 0;
    starts += count > 0 ? 1 : 0;
    if (word == "play") orders >> count;
    ticks += count;
  }

  if (ticks == 0) throw std::runtime_error("the engine was given no ticks");
  costOf({engine, "--headless", "--path", bare, "--import"});
  std::vector<double> seconds;
  std::vector<double> ratios;
  for (int round = 0; round < kRounds; ++round) {
    seconds.push_back(locosim({"measure"}));
    ratios.push_back(seconds.back() / costOf({engine, "--headless", "--path", bare, "--fixed-fps", "60", "--quit-after",
                                              std::to_string(ticks)})
                                          .seconds);
  }
  report("measure: {:.2f} s for {} ticks in {} starts, {:.2f}x the bare engine", median(seconds), ticks, starts,
         median(ratios));
  report("tune: {:.1f} s", locosim({"tune", "--target=jump_height=3.5", "--target=apex_time=0.35"}));
  report("reach: {:.1f} s", locosim({"reach"}));
  report("audit: {:.1f} s", locosim({"audit"}, 1));
}

}  // namespace

int main(int count, char** words) { return runBenchmark(count, words, timeCommands); }
