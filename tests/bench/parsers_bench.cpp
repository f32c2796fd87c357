// Processor time and peak memory of each parser at 10 and 100 MB. Linear cost gives ratios of about 10 or less.
#include <filesystem>
#include <fstream>
#include <functional>

#include "bench/timing.hpp"
#include "support/recording.hpp"

namespace locosim::bench {
namespace {

/// Files are written a piece at a time, since the program's peak memory is never less than this one's.
using Writer = std::function<void(std::ostream&, std::size_t bytes)>;

struct Case {
  std::string name;
  Writer write;
  std::vector<std::string> arguments;  ///< Before the file.
};

Writer repeated(const std::string& head, const std::function<std::string(std::size_t)>& piece,
                const std::string& tail = "") {
  return [=](std::ostream& out, std::size_t bytes) {
    out << head;
    for (std::size_t i = 0, size = 0; size < bytes; ++i) {
      const std::string text = piece(i);
      out << text;
      size += text.size();
    }
    out << tail;
  };
}

/// Two gamepads that change with every event, and out of step, so that all must be kept and sorted.
void writeRecording(std::ostream& out, std::size_t bytes) {
  constexpr std::size_t kHeader = 32;
  constexpr std::size_t kEvent = 52;
  const std::uint64_t count = bytes / kEvent;
  const std::string empty = test::Recording().device(1, "Gamepad", "GPAD").device(2, "Gamepad", "GPAD").bytes();
  out << empty.substr(0, kHeader).replace(16, 16, test::bytesOf(count, count * kEvent));
  for (std::size_t i = 0; i < count; ++i) {
    const std::string state = test::bytesOf(0, static_cast<float>(i % 97) / 97, 0.5F, 0.F, 0.F, 0.F, 0.F);
    const double time = static_cast<double>(i) / 120 + (i % 2 == 0 ? 0.01 : 0);
    out << test::Recording().state(1 + i % 2, time, "GPAD", state).bytes().substr(kHeader, kEvent);
  }
  out << empty.substr(kHeader);
}

std::vector<Case> cases() {
  const std::string opening = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
  const std::string player = "--- !u!114 &1\nMonoBehaviour:\n  acceleration: 9\n  topSpeed: 5\n  turningDrag: 20\n";
  const auto prop = [](std::size_t i) {
    return fmt::format(
        "--- !u!114 &{}\nMonoBehaviour:\n  m_GameObject: {{fileID: 5}}\n  m_Name: \n  gravity: 3\n  note: 'a prop'\n",
        i + 2);
  };
  const Writer log = repeated("dt,move_x,move_y,camera_yaw,run,jump,vel_x,vel_y,vel_z,grounded\n", [](std::size_t i) {
    return fmt::format("0.01{},0.{},-0.7007874,{}.25,1,{},3.1415927,-15,-2.7182817,1\n", 60000 + i % 9973, i % 997,
                       i % 360, i / 40 % 2);
  });
  const Writer timeline = repeated("time,move_x,move_y\n", [](std::size_t i) {
    return fmt::format("{}.{:02},0.{},-0.8\n", i / 100, i % 100, i % 97);
  });
  return {
      {"scene of many objects", repeated(opening, prop, player), {"convert"}},
      {"asset of many fields",
       repeated(opening + player, [](std::size_t i) { return fmt::format("  field{}: 1\n", i); }),
       {"convert"}},
      {"frame log as a trace", log, {"run", "--summary", "--trace"}},
      {"frame log measured", log, {"measure", "--log"}},
      {"timeline", timeline, {"run", "--summary", "--trace"}},
      {"recording", writeRecording, {"run", "--summary", "--trace"}},
  };
}

double childSeconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto secondsIn = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return secondsIn(usage.ru_utime) + secondsIn(usage.ru_stime);
}

Cost costAt(const Case& test, std::size_t megabytes, const Places& places) {
  const std::string path = places.scratch + "/input";
  {
    std::ofstream out(path, std::ios::binary);
    test.write(out, megabytes * 1'000'000);
  }
  std::vector<std::string> command = test.arguments;
  command.insert(command.begin(), places.program);
  command.push_back(path);
  Cost best{1e9, 0};
  for (int run = 0; run < 3; ++run) {
    const double before = childSeconds();
    best.megabytes = costOf(command).megabytes;
    best.seconds = std::min(best.seconds, childSeconds() - before);
  }
  std::filesystem::remove(path);
  return best;
}

void measureParsers(const Places& places) {
  report("{:<24}{:>9}{:>9}{:>7}{:>12}{:>12}{:>7}", "", "10 MB", "100 MB", "ratio", "10 MB", "100 MB", "ratio");
  for (const Case& test : cases()) {
    const Cost small = costAt(test, 10, places);
    const Cost large = costAt(test, 100, places);
    report("{:<24}{:>7.2f} s{:>7.2f} s{:>7.1f}{:>8.0f} MiB{:>8.0f} MiB{:>7.1f}", test.name, small.seconds,
           large.seconds, large.seconds / small.seconds, small.megabytes, large.megabytes,
           large.megabytes / small.megabytes);
  }
}

}  // namespace
}  // namespace locosim::bench

int main(int count, char** words) { return locosim::bench::runBenchmark(count, words, locosim::bench::measureParsers); }
