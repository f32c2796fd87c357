// What `reach` found, and its reports.
#pragma once

#include <algorithm>

#include "base/lists.hpp"
#include "picture/chart.hpp"
#include "sim/reach/reach.hpp"
#include "text/table.hpp"

namespace locosim::reaching {

/// One preset at one rate.
struct Jumper {
  std::string preset;
  std::string title;  ///< With what --set changed.
  std::string label;  ///< What tells it from the others: its preset, its rate, both or nothing.
  ReachQuestion question;
  std::vector<ChainReach> chains = {};
  FoundChains scouted = {};
  std::size_t freePlays = 0;    ///< That were tried, whether or not they have a row.
  bool leavesOutWalls = false;  ///< The far side's face might change the answer, and was not played.

  [[nodiscard]] Units units() const { return Units::of(question.stats); }
  /// Null if it is not among them.
  [[nodiscard]] const ChainReach* find(const Chain& chain) const;
  /// The chain of fewest presses that clears the gap at the rise of this index; null if none does.
  [[nodiscard]] const ChainReach* simplestAcross(std::size_t rise) const;
  /// Of equals, the first. With `chainsOnly`, free play does not count.
  [[nodiscard]] const ChainReach& furthestAt(double rise, bool chainsOnly = false) const;
  [[nodiscard]] const ChainReach& highest(bool chainsOnly = false) const;
  [[nodiscard]] std::vector<const Climb*> climbs() const;
  /// Whether some chain clears each ledge; true if there is no gap.
  [[nodiscard]] bool clears() const;
  /// Whether there is a gap, and at each rise some chain clears it by more than luck.
  [[nodiscard]] bool clearsWithEase() const;
};

struct Sheet {
  std::vector<Jumper> jumpers;  ///< By preset, and then by rate. All have the same rises and gap.
  std::size_t rateCount = 1;
  bool triesAllMoves = true;  ///< False with --moves.

  [[nodiscard]] const ReachQuestion& question() const { return jumpers.front().question; }
  [[nodiscard]] bool comparesPresets() const { return jumpers.size() > rateCount; }
  [[nodiscard]] bool hasClimbs() const {
    return std::ranges::any_of(jumpers, [](const Jumper& jumper) { return !jumper.climbs().empty(); });
  }
  /// The rise nearest to level ground.
  [[nodiscard]] double plainestRise() const;
  /// What the jumpers agree on: tiles if all have them, and pixels if all have as many in one.
  [[nodiscard]] Units units() const;
  /// Those of any jumper, the shortest first, and free play last.
  [[nodiscard]] std::vector<Chain> chains() const;
};

// Text and the page say the same, in these parts. None holds a control character.

struct Grid {
  std::string title;
  std::string alignment;  ///< As TextTable takes it.
  std::vector<TextCell> headings;
  std::vector<std::vector<TextCell>> rows = {};
};

Caption captionOf(const Sheet& sheet);
/// The answer, or what differs between the presets, in a sentence or a few.
std::vector<TextCell> answersOf(const Sheet& sheet);
std::vector<Grid> gridsOf(const Sheet& sheet);
/// What the figures rest on. A grid marks the chains that were searched in part; without one they are named.
std::vector<std::string> caveatsOf(const Sheet& sheet, bool besideGrid);

std::string sheetText(const Sheet& sheet, Paint paint);
std::string sheetCsv(const Sheet& sheet);
std::string sheetJson(const Sheet& sheet);
std::string sheetSvg(const Sheet& sheet, const Standalone& standalone);
std::string sheetPage(const Sheet& sheet, const Standalone& standalone);

}  // namespace locosim::reaching
