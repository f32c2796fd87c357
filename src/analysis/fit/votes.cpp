#include "analysis/fit/votes.hpp"

#include <algorithm>

namespace locosim {
namespace {

constexpr int kHalvings = 26;
constexpr int kClusters = 3;
/// Votes within this share of each other agree.
constexpr float kAgreement = 0.004F;

void addVotes(const Objective& objective, const Puzzle& puzzle, StatId stat, Stats& stats, std::vector<float>& votes) {
  const Input input = inputOf(objective.log(), puzzle.row);
  const auto missAt = [&](float value) {
    stats[stat] = value;
    return predict(stats, puzzle.before, input, objective.log(), puzzle.row).miss;
  };
  const float tolerance = objective.tolerance();
  const float present = objective.stats()[stat];
  const Miss here = missAt(present);
  for (const float extreme : extremesOf(stat, present)) {
    const Miss there = missAt(extreme);
    for (const auto part : kMissParts) {
      const float sign = here.*part < 0 ? -1 : 1;
      if (sign * here.*part <= tolerance || sign * there.*part > tolerance) continue;
      // A limit explains a frame at every value beyond some edge, and it is the edge that is wanted.
      const float level = sign * there.*part < -tolerance ? 0 : std::fabs(there.*part) + tolerance / 100;
      float wrong = present;
      float right = extreme;
      for (int halving = 0; halving < kHalvings; ++halving) {
        const float middle = (wrong + right) / 2;
        (sign * missAt(middle).*part > level ? wrong : right) = middle;
      }
      if (std::fabs(missAt(right).*part) <= 2 * tolerance) votes.push_back(right);
    }
  }
}

/// Removes the largest group that agrees from the sorted votes, and returns its middle.
float takeLargestCluster(std::vector<float>& votes) {
  auto bestFirst = votes.begin();
  auto bestEnd = votes.begin();
  for (auto first = votes.begin(); first != votes.end(); ++first) {
    const auto end = std::upper_bound(first, votes.end(), *first + std::fabs(*first) * kAgreement);
    if (end - first <= bestEnd - bestFirst) continue;
    bestFirst = first;
    bestEnd = end;
  }
  const float middle = bestFirst[(bestEnd - bestFirst) / 2];
  votes.erase(bestFirst, bestEnd);
  return middle;
}

}  // namespace

std::vector<float> valuesVotedFor(const Objective& objective, StatId stat, std::size_t quorum) {
  Stats stats = objective.stats();
  std::vector<float> votes;
  for (const Puzzle& puzzle : objective.puzzles()) addVotes(objective, puzzle, stat, stats, votes);
  std::sort(votes.begin(), votes.end());
  std::vector<float> values;
  for (const std::size_t cast = votes.size(); !votes.empty() && values.size() < kClusters;) {
    values.push_back(takeLargestCluster(votes));
    if (cast - votes.size() < quorum) return {};
  }
  if (!votes.empty()) values.push_back(votes.front());
  if (votes.size() > 1) values.push_back(votes.back());
  return values;
}

}  // namespace locosim
