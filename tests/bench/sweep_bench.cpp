// The batch engine against a plain loop of single runs. Equal hashes show that each did the same work.
#include <bit>

#include "base/parallel.hpp"
#include "bench/timing.hpp"
#include "features/sweep/rows.hpp"
#include "features/sweep/sweep.hpp"
#include "io/stat_values.hpp"
#include "io/trace_file.hpp"

namespace locosim::bench {
namespace {

using namespace sweeping;

constexpr std::uint64_t kNoValues = 0xCBF29CE484222325;

void mix(std::uint64_t& hash, double value) {
  hash = (hash ^ std::bit_cast<std::uint64_t>(value + 0.0) >> 29U) * 0x100000001B3;
}

std::uint64_t plainLoop(const SweepPlan& plan) {
  std::uint64_t hash = kNoValues;
  std::vector<double> values(plan.rows->variables().size());
  for (std::uint64_t row = 0; row < plan.rows->size(); ++row) {
    plan.rows->read(row, values);
    Stats stats;
    for (std::size_t i = 0; i < values.size(); ++i)
      stats[plan.rows->variables()[i].stat.value()] = static_cast<float>(values[i]);
    Run run(stats, *plan.survey.trace);
    const Totals<float> totals = totalsOfRun(run);
    for (const Metric* metric : plan.survey.metrics) mix(hash, metric->ofRun(totals));
  }
  return hash;
}

std::uint64_t batched(const SweepPlan& plan) {
  std::uint64_t hash = kNoValues;
  const std::size_t variables = plan.rows->variables().size();
  sweep(plan, [&](const SweepBlock& block) {
    return [&, block] {
      for (std::size_t row = 0; row < block.size(); ++row) {
        for (const double value : block.row(row).subspan(variables)) mix(hash, value);
      }
    };
  });
  return hash;
}

struct Contender {
  std::string name;
  SweepPlan plan;
  std::uint64_t (*play)(const SweepPlan&);
  std::vector<double> seconds = {};
  std::uint64_t hash = 0;
};

void race(const std::string& reference, const std::vector<std::string>& varied,
          const std::vector<std::string>& metrics) {
  const LoadedTrace trace = loadTrace(reference);
  std::vector<Axis> axes;
  for (const std::string& text : varied) axes.push_back(parseAxis({}, text));
  const GridRows rows(axes);
  double frames = 0;
  for (Run run({}, *trace.inputs); run.next() != nullptr;) frames += static_cast<double>(rows.size());

  const auto planFor = [&](InstructionSet set, unsigned threads) {
    return SweepPlan{{}, &rows, {metricsNamed(metrics), trace.inputs.get(), {}, set}, {}, threads};
  };
  std::vector<Contender> contenders{{"plain loop", planFor(availableInstructionSets().front(), 1), plainLoop}};
  for (const InstructionSet set : availableInstructionSets())
    contenders.push_back({std::string(nameOf(set)), planFor(set, 1), batched});
  contenders.push_back({fmt::format("{}, {} threads", nameOf(availableInstructionSets().front()), availableThreads()),
                        planFor(availableInstructionSets().front(), availableThreads()), batched});
  for (int round = 0; round < 5; ++round) {
    for (Contender& each : contenders) each.seconds.push_back(secondsFor([&] { each.hash = each.play(each.plan); }));
  }
  report("{}: {} presets", trace.name, rows.size());
  for (const Contender& each : contenders) {
    report("  {:<20}{:>6.0f} million frames/s {:>6.1f}x   hash {:016x}", each.name, frames / median(each.seconds) / 1e6,
           median(contenders.front().seconds) / median(each.seconds), each.hash);
    if (each.hash != contenders.front().hash) fail("{} gave other results than the plain loop", each.name);
  }
}

void growth(const Places& places) {
  for (const char* rows : {"1000000", "10000000"}) {
    const Cost cost = costOf({places.program, "sweep", "--trace", "zigzag", "--samples", rows, "--vary",
                              "friction=8:32", "--vary", "runningTurningDrag=5:40"});
    report("{:>8} rows: {:.2f} s, {:.1f} MB", rows, cost.seconds, cost.megabytes);
  }
}

}  // namespace
}  // namespace locosim::bench

int main(int count, char** words) {
  using namespace locosim::bench;
  return runBenchmark(count, words, [](const Places& places) {
    growth(places);
    race(places.project + "/tests/data/minute.json",
         {"runningTurningDrag=5:36.5:0.5", "runningAcceleration=8:23.875:0.125"},
         {"peak_speed", "distance", "final_x", "final_z"});
    race("tour", {"acceleration=8:23.875:0.125", "gravity=25:56.75:0.25"}, {"trace"});
  });
}
