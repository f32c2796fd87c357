// Holds a preset to a jump that it must make, or must not.
#include <algorithm>

#include "base/format.hpp"
#include "features/regression/suite_run.hpp"
#include "sim/measure/manoeuvre.hpp"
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

ReachQuestion questionOf(const ReachDemand& wanted, const Stats& stats, double fps) {
  return {stats, fps, wanted.running, {wanted.rise}, wanted.gap};
}

/// They are the same at every rate.
FoundChains chainsFor(const ReachDemand& wanted, const Stats& stats) {
  return wanted.chain ? FoundChains{{*wanted.chain}} : chainsOf(questionOf(wanted, stats, stats.usualFps()));
}

ReachResult tryJump(const ReachDemand& wanted, const FoundChains& found, const Stats& stats, double fps) {
  const ReachQuestion question = questionOf(wanted, stats, fps);
  ReachResult result{wanted, fps, Units::of(stats), {}, found.chains.size(), !found.cutShort && found.failure.empty()};
  const auto merit = [&](const ChainReach& reach) {
    return std::tuple(reach.windows.front().frames, reach.staysUp, distanceOf(reach, wanted.rise), reach.highest());
  };
  for (const Chain& chain : found.chains) {
    ChainReach reach =
        reachOf(question, chain, wanted.chain ? ReachEffort::named : ReachEffort::sheet, found.seedsOf(chain));
    if (!wanted.chain && !reach.searchedWhole && reach.windows.front().frames == 0 &&
        distanceOf(reach, wanted.rise) > wanted.gap * kNearMiss) {
      reach = reachOf(question, chain, ReachEffort::named, found.seedsOf(chain));
    }
    result.searchedWhole = result.searchedWhole && reach.searchedWhole && reach.failure.empty();
    if (result.best.chain.empty() || merit(reach) > merit(result.best)) result.best = reach;
    // The simplest chain that settles it is the one to report.
    if (result.window().frames > 0 && (!wanted.clears || result.holds())) break;
  }
  return result;
}

std::string outcomeWords(const ReachResult& result) {
  const ReachDemand& wanted = result.wanted;
  const auto length = [&](double value) { return lengthWordsInFull(value, result.units); };
  const Window& window = result.window();
  const ReachPoint* furthest = result.best.at(wanted.rise);
  if (furthest == nullptr) {
    return fmt::format("climbs {}, which is {} too low", length(result.best.highest()),
                       length(wanted.rise - result.best.highest()));
  }
  if (window.frames == 0 && result.best.staysUp)
    return fmt::format("is still in the air after {} s, {} out", kPatience, length(furthest->distance));
  if (window.frames == 0 && furthest->distance >= wanted.gap) return "gets that high only beyond the ledge";
  if (window.frames == 0) {
    return fmt::format("reaches {}, which is {} short, at its best timing: {}", length(furthest->distance),
                       length(wanted.gap - furthest->distance), timingWords(furthest->timing));
  }
  const std::string size = fmt::format("a window of {}{} s ({})", window.open ? "at least " : "",
                                       roundedText(result.seconds()), counted(window.frames, "frame"));
  if (!wanted.clears) {
    return fmt::format("crosses it with {} to spare and {}, as with {}", length(furthest->distance - wanted.gap), size,
                       timingWords(window.crossing.timing));
  }
  return fmt::format("has {}, which is {} s less than {} s; the first press{} can come from {} to {}", size,
                     roundedText(wanted.window - result.seconds()), wanted.window,
                     window.unused > 0 ? " that helps" : "", pressWords(window.first), pressWords(window.last));
}

}  // namespace

bool ReachResult::holds() const {
  // What never comes down would cross any gap in the end.
  if (!wanted.clears) return window().frames == 0 && !(best.staysUp && best.at(wanted.rise) != nullptr);
  return window().frames > 0 && seconds() + kSampleSlack >= wanted.window;
}

ReachResult checkReach(ReachDemand wanted, const Stats& stats, double fps) {
  FoundChains found = chainsFor(wanted, stats);
  ReachResult result = tryJump(wanted, found, stats, fps);
  // A player who is kept out will try the faster gait.
  if (!wanted.clears && wanted.running && result.holds() && walksFasterThanItRuns(stats, fps)) {
    wanted.running = false;
    found = chainsFor(wanted, stats);
    result = tryJump(wanted, found, stats, fps);
  }
  for (const double rate : kUsualRates) {
    if (!result.holds() && rate != fps && tryJump(wanted, found, stats, rate).holds()) result.passesAt.push_back(rate);
  }
  return result;
}

std::string reachWords(const ReachResult& result) {
  const ReachDemand& wanted = result.wanted;
  const auto length = [&](double value) { return lengthWordsInFull(value, result.units); };
  if (result.holds() && (wanted.clears || result.searchedWhole)) return {};
  std::string words =
      fmt::format("a gap of {} at a rise of {}{}{}: {}{} {}", length(wanted.gap), length(wanted.rise),
                  wanted.running ? "" : " without run", wanted.clears || result.holds() ? "" : " must not be crossed",
                  chainText(result.best.chain),
                  wanted.chain || result.window().frames > 0
                      ? ""
                      : fmt::format(", the best of {},", counted(result.chainCount, "chain")),
                  outcomeWords(result));
  if (!result.searchedWhole && (wanted.clears || result.holds()))
    words += ". Not every timing was played, so that is a lower bound";
  if (result.holds()) return words;
  if (result.passesAt.empty())
    return words + fmt::format(". The rate does not decide it: it fails at each of {} fps", join(kUsualRates));
  return words + fmt::format(". The rate decides it: it fails at {} fps and passes at {} fps", result.fps,
                             join(result.passesAt, " and "));
}

}  // namespace locosim::regression
