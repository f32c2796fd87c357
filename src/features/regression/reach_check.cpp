// Holds a preset to a jump that it must make, or must not.
#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "features/regression/suite_run.hpp"
#include "io/trace_json.hpp"
#include "sim/trace/sampler.hpp"
#include "text/table.hpp"

namespace locosim::regression {
namespace {

/// A failure says at which of these it would pass.
constexpr std::array<double, 3> kUsualRates{30, 60, 144};
/// A chain that a quick search takes this near to the gap is searched in earnest.
constexpr double kNearMiss = 0.9;

double distanceOf(const ChainReach& reach, double rise) {
  return reach.at(rise) != nullptr ? reach.at(rise)->distance : -1;
}

/// A demand, put to one preset at any rate.
class JumpTrial {
 public:
  JumpTrial(ReachDemand wanted, const Stats& stats) : wanted_(std::move(wanted)), stats_(stats) {}

  ReachResult at(double fps) {
    ReachResult result{wanted_, fps, Units::of(stats_)};
    const std::vector<ChainReach> chains = tryChains(wanted_.running, result);
    // A player who is kept out will try the faster gait.
    if (!wanted_.clears && wanted_.running && result.holds() && walksFasterThanItRuns(stats_, fps))
      tryChains(false, result);
    if (wanted_.chain || isSettled(result)) return result;
    const ReachQuestion question = questionOf(wanted_.running, fps);
    const ChainReach free = freeReachOf(question, chains, wanted_.window > 0 ? FreeAim::best : FreeAim::anyCrossing);
    const bool isBetter = beatsChains(free, chains, question) || free.mayGoOnAt(wanted_.rise);
    take(free, isBetter, wanted_.running, result);
    return result;
  }

 private:
  [[nodiscard]] ReachQuestion questionOf(bool running, double fps) const {
    return {stats_, fps, running, {wanted_.rise}, wanted_.gap};
  }

  /// No other play could change the verdict.
  [[nodiscard]] bool isSettled(const ReachResult& result) const { return result.holds() == wanted_.clears; }

  void take(const ChainReach& reach, bool mayLead, bool running, ReachResult& result) const {
    const auto merit = [&](const ChainReach& one) {
      return std::tuple(one.windows.front().frames, one.mayGoOnAt(wanted_.rise), distanceOf(one, wanted_.rise),
                        one.highest());
    };
    result.plays += reach.plays;
    result.searchedWhole = result.searchedWhole && reach.searchedWhole;
    if (!mayLead || (!result.best.windows.empty() && merit(reach) <= merit(result.best))) return;
    result.best = reach;
    result.wanted.running = running;
  }

  /// The shortest first, so the one that settles it is the simplest.
  std::vector<ChainReach> tryChains(bool running, ReachResult& result) {
    const ReachQuestion question = questionOf(running, result.fps);
    if (!found_.contains(running)) found_[running] = wanted_.chain ? FoundChains{{*wanted_.chain}} : chainsOf(question);
    const FoundChains& found = found_[running];
    std::vector<ChainReach> tried;
    for (const Chain& chain : found.chains) {
      const ReachEffort effort = wanted_.chain ? ReachEffort::named : ReachEffort::sheet;
      ChainReach& reach = tried.emplace_back(reachOf(question, chain, effort, found.seedsOf(chain)));
      if (!wanted_.chain && !reach.searchedWhole && reach.windows.front().frames == 0 &&
          distanceOf(reach, wanted_.rise) > wanted_.gap * kNearMiss) {
        reach = reachOf(question, chain, ReachEffort::named, found.seedsOf(chain));
      }
      take(reach, true, running, result);
      if (isSettled(result)) break;
    }
    return tried;
  }

  ReachDemand wanted_;
  const Stats& stats_;
  std::map<bool, FoundChains> found_;  ///< By gait. They are the same at every rate.
};

std::string outcomeWords(const ReachResult& result) {
  const ReachDemand& wanted = result.wanted;
  const auto length = [&](double value) { return lengthWordsInFull(value, result.units); };
  const Window& window = result.window();
  const ReachPoint* furthest = result.best.at(wanted.rise);
  if (window.frames == 0 && result.best.mayGoOnAt(wanted.rise))
    return fmt::format("is still on its way after {} s", kPatience);
  if (furthest == nullptr) {
    return fmt::format("climbs {}, which is {} too low", length(result.best.highest()),
                       length(wanted.rise - result.best.highest()));
  }
  if (window.frames == 0 && furthest->distance >= wanted.gap)
    return fmt::format("gets that high only beyond the ledge, and reaches {}", length(furthest->distance));
  if (window.frames == 0) {
    return fmt::format("reaches {}, which is {} short{}", length(furthest->distance),
                       length(wanted.gap - furthest->distance),
                       furthest->play ? "" : ", at its best timing: " + timingWords(furthest->timing));
  }
  if (window.crossing.play && !wanted.clears) return "crosses it";
  const std::string size = fmt::format("a window of {}{} s ({})", window.open ? "at least " : "",
                                       roundedText(result.seconds()), counted(window.frames, "frame"));
  if (!wanted.clears) {
    return fmt::format("crosses it with {} to spare and {}, as with {}", length(furthest->distance - wanted.gap), size,
                       timingWords(window.crossing.timing));
  }
  if (result.holds()) return "crosses it with " + size;
  std::string lack = fmt::format("has {}, which is {} s less than {} s", size,
                                 roundedText(wanted.window - result.seconds()), wanted.window);
  if (window.crossing.play) return lack;
  return fmt::format("{}; the first press{} can come from {} to {}", lack, window.unused > 0 ? " that helps" : "",
                     pressWords(window.first), pressWords(window.last));
}

std::string rateWords(const ReachResult& result) {
  if (!result.passesAt) return {};
  if (result.passesAt->empty())
    return fmt::format(". The rate does not decide it: it fails at each of {} fps", join(kUsualRates));
  return fmt::format(". The rate decides it: it fails at {} fps and passes at {} fps", result.fps,
                     join(*result.passesAt, " and "));
}

/// A trace holds no text of the user's, so its lines can simply be joined.
std::string onOneLine(const std::string& json) {
  std::string line;
  for (const std::string& part : split(json, '\n')) line.append(line.ends_with(',') ? " " : "").append(trimmed(part));
  return line;
}

}  // namespace

bool ReachResult::holds() const {
  if (!wanted.clears) return window().frames == 0 && !best.mayGoOnAt(wanted.rise);
  return window().frames > 0 && seconds() + kSampleSlack >= wanted.window;
}

ReachResult checkReach(const ReachDemand& wanted, const Stats& stats, double fps) {
  JumpTrial trial(wanted, stats);
  ReachResult result = trial.at(fps);
  if (result.holds()) return result;
  if (!wanted.clears && result.window().frames > 0) {
    const Runway runway(stats, fps, result.wanted.running ? button::run : 0, {});
    result.trace = onOneLine(traceJson(inOwnAxes(stats, result.window().crossing.traceOn(runway))));
  }
  if (stats.fixedFps) return result;
  result.passesAt.emplace();
  for (const double rate : kUsualRates) {
    if (rate != fps && trial.at(rate).holds()) result.passesAt->push_back(rate);
  }
  return result;
}

std::vector<std::string> reachFindings(const ReachResult& result) {
  const ReachDemand& wanted = result.wanted;
  if (result.holds() && wanted.clears && wanted.chain) return {};
  const std::string tries =
      result.window().frames > 0 ? "" : fmt::format(", the best of {},", counted(result.plays, "play"));
  std::string words =
      fmt::format("a gap of {} at a rise of {}{}{}: {}{} {}", lengthWordsInFull(wanted.gap, result.units),
                  lengthWordsInFull(wanted.rise, result.units), wanted.running ? "" : " without run",
                  wanted.clears || result.holds() ? "" : " must not be crossed",
                  movesWords(result.best, result.window().frames > 0 ? &result.window().crossing : nullptr), tries,
                  outcomeWords(result));
  if (!result.searchedWhole && wanted.clears && result.window().frames > 0)
    words += ". Not every timing was played, so that is a lower bound";
  std::vector<std::string> findings{words + rateWords(result)};
  if (!result.trace.empty()) findings.push_back("this trace clears it: " + result.trace);
  return findings;
}

}  // namespace locosim::regression
