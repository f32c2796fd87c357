// Timing for the benchmarks. Figures are compared only within one run, because machines and their load differ.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "base/format.hpp"

namespace locosim::bench {

template <class Work>
double secondsFor(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

struct Cost {
  double seconds;
  double megabytes;  ///< Peak resident memory, which is never less than the caller's own.
};

/// Runs a program with its output discarded. Throws Error if it ends with another status than `expected`.
inline Cost costOf(std::vector<std::string> command, int expected = 0) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {1, 2}) posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
  int status = -1;
  rusage usage{};
  const double seconds = secondsFor([&] {
    pid_t child = 0;
    if (posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ) == 0) wait4(child, &status, 0, &usage);
  });
  posix_spawn_file_actions_destroy(&actions);
  if (!WIFEXITED(status) || WEXITSTATUS(status) != expected) fail("this failed: {}", join(command, " "));
  return {seconds, static_cast<double>(usage.ru_maxrss) / 1024};
}

template <class... Values>
void report(fmt::format_string<const Values&...> pattern, const Values&... values) {
  std::cout << format(pattern, values...) << std::endl;
}

/// What scripts/bench.sh tells every benchmark.
struct Places {
  std::string program;
  std::string project;
  std::string scratch;  ///< An empty folder, removed afterwards.
};

/// Reports the cost of a command beside a sweep of 32,768 presets over a minute of play. Both run on one thread.
inline void compareWithSweep(const Places& places, const std::string& command, const std::string& option,
                             int expected) {
  constexpr int kRounds = 5;
  const std::vector<std::string> sweep{places.program,
                                       "sweep",
                                       "--trace=" + places.project + "/tests/data/minute.json",
                                       "--vary=runningTurningDrag=5:36.75:0.25",
                                       "--vary=runningAcceleration=8:23.9375:0.0625",
                                       "--metrics=peak_speed,distance,final_x,final_z",
                                       "--threads=1"};
  std::vector<double> seconds;
  std::vector<double> ratios;
  for (int round = 0; round < kRounds; ++round) {
    seconds.push_back(costOf({places.program, command, option, "--threads=1"}, expected).seconds);
    ratios.push_back(seconds.back() / costOf(sweep).seconds);
  }
  report("{} {}: {:.2f} s, {:.1f}x the sweep", command, option, median(seconds), median(ratios));
}

inline int runBenchmark(int count, char** words, void (*body)(const Places&)) {
  try {
    if (count != 4) fail("run this through scripts/bench.sh");
    body({words[1], words[2], words[3]});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

}  // namespace locosim::bench
