#include "features/reach/sheet.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim::reaching {
namespace {

/// A window of no more frames than this is mostly luck.
constexpr int kTightWindow = 2;
constexpr std::size_t kMostChangesTold = 4;

std::string_view wallsLeftOut(const ReachQuestion& question) {
  if (question.gap)
    return "Only those moves were tried. Leave out --moves to try wall jumps and the corner of the ledge too.";
  return "These figures are for a ledge with nothing under it. The character can jump from a wall, so give --gap and "
         "--rise to ask about a ledge that has a face.";
}

std::size_t complexityOf(const Chain& chain) { return chain.empty() ? kLongestChain + 1 : chain.size(); }

std::string riseWords(double rise, const Units& units) {
  if (rise == 0) return "on the level";
  return fmt::format("with a {} of {}", rise > 0 ? "rise" : "drop", lengthWordsInFull(std::abs(rise), units));
}

std::string windowWords(const Window& window, double fps) {
  return fmt::format("{}{} ({} s)", window.open || window.crossing.play ? "at least " : "",
                     counted(window.frames, "frame"), roundedText(window.frames / fps, 3));
}

std::string firstPressWords(const Chain& chain, const Window& window) {
  if (window.frames == 0 || chain.empty()) return "";
  if (window.open) return fmt::format("up to {:+}", window.last);
  const Chain unused(chain.begin(), chain.begin() + static_cast<std::ptrdiff_t>(window.unused));
  return fmt::format("{:+} to {:+}{}", window.first, window.last,
                     unused.empty() ? "" : " without " + chainText(unused));
}

std::string prefixOf(const Jumper& jumper) { return jumper.label.empty() ? "" : jumper.label + ": "; }

std::string nameOf(const ChainReach& reach) { return chainText(reach.chain) + (reach.searchedWhole ? "" : " *"); }

double distanceAt(const ChainReach& reach, double rise) {
  return reach.at(rise) != nullptr ? reach.at(rise)->distance : kNever;
}

std::string figureText(double length) { return isNever(length) ? "never" : fixedText(length, 2); }

TextCell verdictOf(const Jumper& jumper, std::size_t index) {
  const double rise = jumper.question.rises[index];
  const double gap = jumper.question.gap.value_or(0);
  const auto length = [&](double value) { return lengthWordsInFull(value, jumper.units()); };
  const std::string jump = fmt::format("{} {}", length(gap), riseWords(rise, jumper.units()));
  if (const ChainReach* reach = jumper.simplestAcross(index)) {
    const Window& window = reach->windows[index];
    if (window.crossing.climb)
      return {fmt::format("{}Yes, {} clears {}.", prefixOf(jumper), movesWords(*reach, &window.crossing), jump),
              Tone::good};
    const bool tight = window.frames <= kTightWindow && !window.crossing.play;
    return {fmt::format("{}Yes{}, {} clears {}, with a window of {}{}.", prefixOf(jumper), tight ? " (barely)" : "",
                        movesWords(*reach, &window.crossing), jump, tight ? "only " : "",
                        windowWords(window, jumper.question.fps)),
            tight ? Tone::changed : Tone::good};
  }
  const ChainReach& furthest = jumper.furthestAt(rise);
  const ChainReach& highest = jumper.highest();
  const double distance = distanceAt(furthest, rise);
  std::string why =
      fmt::format("The nearest is {}, {} short", movesWords(furthest, furthest.at(rise)), length(gap - distance));
  if (isNever(distance))
    why = fmt::format("The highest is {}, {} too low", movesWords(highest, highest.at(highest.highest())),
                      length(rise - highest.highest()));
  if (distance >= gap) why = fmt::format("{} gets that high only further out", chainText(furthest.chain));
  return {fmt::format("{}No, nothing clears {}. {}.", prefixOf(jumper), jump, why), Tone::bad};
}

/// For each chain that clears at some of a preset's rates and not at others.
void addRateWarnings(std::span<const Jumper> rates, std::size_t index, bool namesPreset,
                     std::vector<TextCell>& answers) {
  for (const ChainReach& reach : rates.front().chains) {
    std::array<std::vector<double>, 2> byOutcome;
    for (const Jumper& jumper : rates) {
      byOutcome.at(jumper.find(reach.chain)->clears(index) ? 1 : 0).push_back(jumper.question.fps);
    }
    if (reach.chain.empty() || byOutcome[0].empty() || byOutcome[1].empty()) continue;
    answers.emplace_back(fmt::format("{}The frame rate decides it: {} clears {} at {} fps, but not at {} fps.",
                                     namesPreset ? printable(rates.front().preset) + ": " : "", chainText(reach.chain),
                                     riseWords(rates.front().question.rises[index], rates.front().units()),
                                     join(byOutcome[1]), join(byOutcome[0])),
                         Tone::changed);
  }
}

/// With `isCompared`, it names the widest and the highest even where the first chain is that.
std::string summaryOf(const Jumper& jumper, double rise, bool isCompared) {
  const bool namesBoth = isCompared && jumper.chains.size() > 1;
  const ChainReach& first = jumper.chains.front();
  const ChainReach& furthest = jumper.furthestAt(rise);
  const ChainReach& highest = jumper.highest();
  const auto length = [&](double value) { return lengthWordsInFull(value, jumper.units()); };
  const auto crossing = [&](const ChainReach& reach) {
    return reach.at(rise) != nullptr ? length(distanceAt(reach, rise)) : "nothing";
  };
  std::string words = fmt::format("{}{} crosses {} {}, and climbs {}.", prefixOf(jumper), chainText(first.chain),
                                  crossing(first), riseWords(rise, jumper.units()), length(first.highest()));
  if (namesBoth || &furthest != &first)
    words += fmt::format(" The widest is {}, by {}.", crossing(furthest), movesWords(furthest, furthest.at(rise)));
  if (namesBoth || &highest != &first)
    words += fmt::format(" The highest is {}, by {}.", length(highest.highest()),
                         movesWords(highest, highest.at(highest.highest())));
  return words;
}

/// The first figure of the chain that differs as it is printed, or nothing.
std::string changeOf(const ChainReach* before, const ChainReach* after, const Sheet& sheet) {
  const ReachQuestion& question = sheet.question();
  const Units units = sheet.units();
  std::vector<double> rises = question.rises;
  rises.insert(rises.begin(), sheet.plainestRise());
  for (const double rise : rises) {
    const std::string was = figureText(distanceAt(*before, rise));
    const std::string is = figureText(distanceAt(*after, rise));
    if (was == is) continue;
    return fmt::format("goes from {} to {} {}", was, is == "never" ? is : fmt::format("{} {}", is, units.name("m")),
                       riseWords(rise, units));
  }
  if (figureText(before->highest()) == figureText(after->highest())) return "";
  return fmt::format("climbs {} in place of {}", lengthWordsInFull(after->highest(), units),
                     lengthWordsInFull(before->highest(), units));
}

TextCell changesOf(const Sheet& sheet, const Jumper& before, const Jumper& after) {
  std::vector<std::string> changes;
  for (const Chain& chain : sheet.chains()) {
    const ChainReach* was = before.find(chain);
    const ChainReach* is = after.find(chain);
    if (was == nullptr && is == nullptr) continue;
    const std::string change = was == nullptr  ? "helps only " + after.label
                               : is == nullptr ? "helps only " + before.label
                                               : changeOf(was, is, sheet);
    if (!change.empty()) changes.push_back(chainText(chain) + ' ' + change);
  }
  const std::string pair = fmt::format("From {} to {}", before.label, after.label);
  if (changes.empty()) return pair + ", no reach changes.";
  if (const std::size_t count = changes.size(); count > kMostChangesTold + 1) {
    changes.resize(kMostChangesTold);
    changes.push_back(fmt::format("and {} more chains change", count - kMostChangesTold));
  }
  return {fmt::format("{}: {}.", pair, join(changes, "; ")), Tone::changed};
}

/// A row for each chain of each jumper, so that those to compare are together. `addCells` is also given the same
/// chain of the first preset at that rate, if that is another.
template <class AddCells>
Grid gridOf(const Sheet& sheet, std::string title, AddCells addCells) {
  const bool several = sheet.jumpers.size() > 1;
  Grid grid{std::move(title), several ? "llr" : "lr", {"moves"}};
  if (several) grid.headings.emplace_back("for");
  for (const Chain& chain : sheet.chains()) {
    for (std::size_t i = 0; i < sheet.jumpers.size(); ++i) {
      const ChainReach* reach = sheet.jumpers[i].find(chain);
      if (reach == nullptr) continue;
      std::vector<TextCell>& row = grid.rows.emplace_back(1, nameOf(*reach));
      if (several) row.emplace_back(sheet.jumpers[i].label);
      addCells(row, sheet.jumpers[i], *reach,
               i < sheet.rateCount ? nullptr : sheet.jumpers[i % sheet.rateCount].find(chain));
    }
  }
  return grid;
}

/// The unit of a table's figures.
struct Ruler {
  std::string_view name;
  std::string_view word;
  double marks = 1;  ///< In a metre or a tile.

  [[nodiscard]] TextCell cell(double length, std::optional<double> before) const {
    const std::string text = figureText(length * marks);
    if (!before || figureText(*before * marks) == text) return {text, isNever(length) ? Tone::quiet : Tone::plain};
    const double change = (length - *before) * marks;
    return {isNever(change) ? text : fmt::format("{} ({:+.2f})", text, change), Tone::changed};
  }
  [[nodiscard]] TextCell distanceCell(const ChainReach& reach, const ChainReach* before, double rise) const {
    return cell(distanceAt(reach, rise), before ? std::optional(distanceAt(*before, rise)) : std::nullopt);
  }
  [[nodiscard]] std::string heading(double rise) const {
    const std::string number = marks == 1 ? doubleText(rise) : roundedText(rise * marks);
    return fmt::format("{}{} {}", rise > 0 ? "+" : "", number, name == "tiles" && std::abs(rise) == 1 ? "tile" : name);
  }
};

/// Metres or tiles, and then any pixels.
std::vector<Ruler> rulersOf(const Sheet& sheet) {
  const Units units = sheet.units();
  std::vector<Ruler> rulers{{units.name("m"), units.inTiles ? "tiles" : "metres"}};
  if (units.pixels > 0) rulers.push_back({"px", "pixels", units.pixels});
  return rulers;
}

Grid reachGrid(const Sheet& sheet, const Ruler& ruler) {
  const std::vector<double>& rises = sheet.question().rises;
  const auto addCells = [&](std::vector<TextCell>& row, const Jumper&, const ChainReach& reach,
                            const ChainReach* before) {
    for (const double rise : rises) row.push_back(ruler.distanceCell(reach, before, rise));
    row.push_back(ruler.cell(reach.highest(), before ? std::optional<double>(before->highest()) : std::nullopt));
  };
  Grid grid =
      gridOf(sheet, fmt::format("The widest gap at each rise, and the highest ledge, in {}", ruler.word), addCells);
  for (const double rise : rises) grid.headings.emplace_back(ruler.heading(rise));
  grid.headings.emplace_back("highest");
  return grid;
}

Grid gapGrid(const Sheet& sheet, std::size_t index) {
  const double rise = sheet.question().rises[index];
  const std::vector<Ruler> rulers = rulersOf(sheet);
  const auto addCells = [&](std::vector<TextCell>& row, const Jumper& jumper, const ChainReach& reach,
                            const ChainReach* before) {
    const Window& window = reach.windows[index];
    row.push_back(window.frames > 0 ? TextCell("yes", Tone::good) : TextCell("no", Tone::bad));
    for (const Ruler& ruler : rulers) row.push_back(ruler.distanceCell(reach, before, rise));
    row.emplace_back(window.frames == 0 ? "" : windowWords(window, jumper.question.fps),
                     window.frames <= kTightWindow ? Tone::changed : Tone::plain);
    row.emplace_back(firstPressWords(reach.chain, window));
  };
  const std::string gap = lengthWordsInFull(sheet.question().gap.value_or(0), sheet.units());
  Grid grid = gridOf(sheet, fmt::format("A gap of {} {}", gap, riseWords(rise, sheet.units())), addCells);
  grid.headings.emplace_back("clears");
  for (const Ruler& ruler : rulers) grid.headings.emplace_back(fmt::format("reach ({})", ruler.name));
  grid.headings.insert(grid.headings.end(), {"window", "first press (frame)"});
  grid.alignment = 'l' + grid.alignment + std::string(rulers.size(), 'r') + 'l';
  return grid;
}

}  // namespace

const ChainReach* Jumper::find(const Chain& chain) const {
  const auto found = std::ranges::find(chains, chain, &ChainReach::chain);
  return found == chains.end() ? nullptr : &*found;
}

const ChainReach* Jumper::simplestAcross(std::size_t rise) const {
  const ChainReach* simplest = nullptr;
  for (const ChainReach& reach : chains) {
    if (reach.clears(rise) && (simplest == nullptr || complexityOf(reach.chain) < complexityOf(simplest->chain)))
      simplest = &reach;
  }
  return simplest;
}

const ChainReach& Jumper::furthestAt(double rise, bool chainsOnly) const {
  return *std::ranges::max_element(chains, {}, [&](const ChainReach& reach) {
    return chainsOnly && reach.chain.empty() ? std::nullopt : reach.distanceAt(rise);
  });
}

const ChainReach& Jumper::highest(bool chainsOnly) const {
  return *std::ranges::max_element(chains, {}, [&](const ChainReach& reach) {
    return chainsOnly && reach.chain.empty() ? std::nullopt : std::optional(reach.highest());
  });
}

std::vector<const Climb*> Jumper::climbs() const {
  std::vector<const Climb*> found;
  for (const ChainReach& reach : chains) {
    for (const Window& window : reach.windows) {
      if (window.crossing.climb) found.push_back(window.crossing.climb.get());
    }
  }
  return found;
}

bool Jumper::clears() const {
  for (std::size_t rise = 0; rise < question.ledgeCount(); ++rise) {
    if (simplestAcross(rise) == nullptr) return false;
  }
  return true;
}

bool Jumper::clearsWithEase() const {
  for (std::size_t rise = 0; rise < question.ledgeCount(); ++rise) {
    const auto isEasy = [&](const ChainReach& reach) { return reach.windows[rise].frames > kTightWindow; };
    if (std::ranges::none_of(chains, isEasy)) return false;
  }
  return question.gap.has_value();
}

double Sheet::plainestRise() const {
  return std::ranges::min(question().rises, {}, [](double rise) { return std::abs(rise); });
}

Units Sheet::units() const {
  Units shared = jumpers.front().units();
  for (const Jumper& jumper : jumpers) {
    shared.inTiles = shared.inTiles && jumper.units().inTiles;
    if (jumper.units().pixels != shared.pixels) shared.pixels = 0;
  }
  return shared;
}

std::vector<Chain> Sheet::chains() const {
  std::vector<Chain> all;
  for (const Jumper& jumper : jumpers) {
    for (const ChainReach& reach : jumper.chains) addOnce(all, reach.chain);
  }
  std::ranges::stable_sort(all, {}, complexityOf);
  return all;
}

Caption captionOf(const Sheet& sheet) {
  std::vector<std::string> presets;
  std::vector<double> rates;
  for (std::size_t i = 0; i < sheet.jumpers.size(); ++i) {
    if (i % sheet.rateCount == 0) presets.push_back(printable(sheet.jumpers[i].title));
    addOnce(rates, sheet.jumpers[i].question.fps);
  }
  const auto isInTiles = [](const Jumper& jumper) { return jumper.units().inTiles; };
  const bool mixesUnits = !sheet.units().inTiles && std::ranges::any_of(sheet.jumpers, isInTiles);
  return {"Reach of " + join(presets, " and "),
          fmt::format("{} off an edge at top speed, at {} fps{}", sheet.question().running ? "Running" : "Walking",
                      join(rates), mixesUnits ? ", with a tile as a metre" : "")};
}

std::vector<TextCell> answersOf(const Sheet& sheet) {
  std::vector<TextCell> answers;
  const std::vector<Jumper>& jumpers = sheet.jumpers;
  for (std::size_t rise = 0; rise < sheet.question().ledgeCount(); ++rise) {
    for (const Jumper& jumper : jumpers) answers.push_back(verdictOf(jumper, rise));
    for (std::size_t i = 0; i < jumpers.size(); i += sheet.rateCount) {
      addRateWarnings(std::span(jumpers).subspan(i, sheet.rateCount), rise, sheet.comparesPresets(), answers);
    }
  }
  if (!sheet.question().gap) {
    for (const Jumper& jumper : jumpers)
      answers.emplace_back(summaryOf(jumper, sheet.plainestRise(), sheet.comparesPresets()));
    for (std::size_t i = sheet.rateCount; i < jumpers.size(); ++i)
      answers.push_back(changesOf(sheet, jumpers[i % sheet.rateCount], jumpers[i]));
  }
  for (const Jumper& jumper : jumpers) {
    if (jumper.highest().highest() <= 0) {
      const std::string words = sheet.triesAllMoves ? "The character never leaves the ground: no move lifts it."
                                                    : "With only these moves, the character never leaves the ground.";
      answers.emplace_back(prefixOf(jumper) + words, Tone::changed);
    }
    if (jumper.leavesOutWalls)
      answers.emplace_back(prefixOf(jumper) + std::string(wallsLeftOut(jumper.question)), Tone::changed);
    const auto aloft =
        std::ranges::find_if(jumper.chains, [](const ChainReach& reach) { return reach.staysUp.has_value(); });
    if (aloft == jumper.chains.end()) continue;
    const std::string opening = aloft->chain.empty()
                                    ? "Free play can keep it"
                                    : "The character never lands: " + chainText(aloft->chain) + " keeps it";
    answers.emplace_back(
        fmt::format("{}{} up for over {} s, so such figures are lower bounds.", prefixOf(jumper), opening, kPatience),
        Tone::changed);
  }
  return answers;
}

std::vector<Grid> gridsOf(const Sheet& sheet) {
  std::vector<Grid> grids;
  for (std::size_t rise = 0; rise < sheet.question().ledgeCount(); ++rise) grids.push_back(gapGrid(sheet, rise));
  if (!grids.empty()) return grids;
  for (const Ruler& ruler : rulersOf(sheet)) grids.push_back(reachGrid(sheet, ruler));
  return grids;
}

std::vector<std::string> caveatsOf(const Sheet& sheet, bool besideGrid) {
  std::vector<std::string> caveats;
  std::vector<std::string> partial;
  std::size_t freePlays = 0;
  for (const Jumper& jumper : sheet.jumpers) {
    freePlays += jumper.freePlays;
    for (const ChainReach& reach : jumper.chains) {
      if (!reach.searchedWhole || (reach.staysUp && !besideGrid)) addOnce(partial, chainText(reach.chain));
    }
  }
  if (sheet.hasClimbs()) {
    caveats.emplace_back("The way up the far side was played on a real course. --traces DIR writes it out.");
  } else if (sheet.jumpers.front().find({}) != nullptr) {
    caveats.push_back(fmt::format(
        "Free play is the best of {} with any run-up, buttons, stick and camera. --traces DIR writes them out.",
        counted(freePlays, "play")));
  } else if (freePlays > 0 && besideGrid) {
    caveats.push_back(fmt::format("None of {} with any run-up, buttons, stick and camera did better.",
                                  counted(freePlays, "free play")));
  }
  if (!besideGrid && std::ranges::any_of(sheet.jumpers, &Jumper::leavesOutWalls))
    caveats.emplace_back(wallsLeftOut(sheet.jumpers.front().question));
  if (partial.empty()) return caveats;
  const std::string which = besideGrid                          ? "* "
                            : partial.size() > kMostChangesTold ? "The longer chains: "
                                                                : join(partial, " and ") + ": ";
  caveats.push_back(which + "searched in part. Each figure was really played, and is a lower bound.");
  return caveats;
}

std::string sheetText(const Sheet& sheet, Paint paint) {
  const Caption caption = captionOf(sheet);
  std::string text = fmt::format("{}. {}.\n\n", paint(Tone::heading, caption.title), caption.subtitle);
  for (const TextCell& answer : answersOf(sheet)) text += paint(answer.tone, wrapped(answer.text));
  for (const Grid& grid : gridsOf(sheet)) {
    TextTable table(grid.headings, grid.alignment);
    for (const std::vector<TextCell>& row : grid.rows) table.add(row);
    text += fmt::format("\n{}:\n{}", grid.title, table.render(paint, "  "));
  }
  const std::vector<std::string> caveats = caveatsOf(sheet, true);
  if (!caveats.empty()) text += '\n';
  for (const std::string& caveat : caveats) text += wrapped(caveat);
  return text;
}

}  // namespace locosim::reaching
