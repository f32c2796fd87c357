#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "command/theme_option.hpp"
#include "features/commands.hpp"
#include "features/reach/sheet.hpp"
#include "io/files/output.hpp"
#include "io/trace_json.hpp"
#include "sim/measure/evaluator.hpp"
#include "sim/measure/world_trials.hpp"

namespace locosim::reaching {
namespace {

Formats reachFormats() { return {Format::text, Format::csv, Format::json, Format::svg, Format::html}; }

/// It may be in pixels, if all presets have as many in a tile.
double lengthFrom(std::string_view option, const std::string& text, const std::vector<LoadedPreset>& presets,
                  const Bounds& bounds) {
  const double length = Units::of(presets.front().stats).read(option, text, "m", bounds);
  for (const LoadedPreset& preset : presets) {
    if (Units::of(preset.stats).read(option, text, "m", bounds) != length)
      fail("{} is in pixels, but the presets have tiles of different sizes; give it in tiles", option);
  }
  return length + 0.0;
}

/// Unless given, they are round heights that suit the first character's jump.
std::vector<double> risesFrom(const Arguments& arguments, const std::vector<LoadedPreset>& presets) {
  std::vector<double> rises;
  for (const std::string& text : arguments.list("--rise"))
    addOnce(rises, lengthFrom("--rise", text, presets, kAnyNumber));
  if (!rises.empty()) return rises;
  if (arguments.has("--gap")) return {0};
  const double height =
      measure({.metrics = {&metricNamed("jump_height")}, .passesOverFailures = true}, presets.front().stats).front();
  const double unit = height > 0 ? roundStep(std::clamp(height / 5, 0.25, 5.0)) : 1;
  for (const int steps : {-3, -1, 0, 1, 2, 3, 4, 6}) rises.push_back(steps * unit);
  return rises;
}

/// With no chains yet.
Sheet sheetFrom(const Arguments& arguments) {
  const std::vector<LoadedPreset> presets = presetsFrom(arguments);
  std::vector<std::optional<double>> rates;
  for (const std::optional<double> fps : ratesFrom(arguments)) addOnce(rates, fps);
  std::vector<double> ticks;
  for (const LoadedPreset& preset : presets) {
    requireMotion(preset.stats);
    for (const std::optional<double> fps : rates) addOnce(ticks, fps.value_or(preset.stats.usualFps()));
  }
  const std::vector<double> rises = risesFrom(arguments, presets);
  std::optional<double> gap;
  if (const std::optional<std::string> text = arguments.text("--gap"))
    gap = lengthFrom("--gap", *text, presets, kPositive);
  Sheet sheet{{}, rates.size(), !arguments.has("--moves")};
  for (const LoadedPreset& preset : presets) {
    for (const std::optional<double> asked : rates) {
      const double fps = asked.value_or(preset.stats.usualFps());
      std::vector<std::string> label;
      if (presets.size() > 1) label.push_back(printable(preset.name));
      if (ticks.size() > 1) label.push_back(fmt::format("{} fps", fps));
      sheet.jumpers.push_back({preset.name,
                               preset.title(),
                               join(label, " at "),
                               {preset.stats, fps, !arguments.has("--walk"), rises, gap}});
    }
  }
  return sheet;
}

/// A chain that one preset shows is shown for each that can do it, so that they can be compared.
void chooseChains(Sheet& sheet, const std::vector<Chain>& named) {
  FoundChains found{named};
  for (std::size_t i = 0; i < sheet.jumpers.size(); ++i) {
    if (named.empty() && i % sheet.rateCount == 0) found = chainsOf(sheet.jumpers[i].question);
    sheet.jumpers[i].scouted = found;
  }
  for (Jumper& jumper : sheet.jumpers) {
    std::vector<Chain> chains = jumper.scouted.chains;
    for (const Jumper& other : sheet.jumpers) {
      for (const Chain& chain : other.scouted.chains) {
        if (jumper.scouted.seeds.contains(chain)) addOnce(chains, chain);
      }
    }
    for (const Chain& chain : chains) jumper.chains.push_back({chain});
  }
}

void search(Sheet& sheet, ReachEffort effort, unsigned threads) {
  std::vector<std::pair<Jumper*, ChainReach*>> jobs;
  for (Jumper& jumper : sheet.jumpers) {
    for (ChainReach& reach : jumper.chains) jobs.emplace_back(&jumper, &reach);
  }
  Progress progress(jobs.size(), true, "chains");
  runInOrder(jobs.size(), threads, [&](std::uint64_t i) -> Finish {
    const auto [jumper, reach] = jobs[i];
    *reach = reachOf(jumper->question, reach->chain, effort, jumper->scouted.seedsOf(reach->chain));
    return [&] { progress.advance(1); };
  });
}

bool lacksOnePress(const Chain& part, const Chain& whole) {
  const auto [inPart, inWhole] = std::ranges::mismatch(part, whole);
  return part.size() + 1 == whole.size() && std::equal(inPart, part.end(), inWhole + 1);
}

/// A chain may have seemed to add something only because the quick search of a part of it fell short.
void dropNeedlessChains(Sheet& sheet) {
  constexpr float kLeastShown = 0.005F;
  std::vector<Chain> needed;
  for (const Jumper& jumper : sheet.jumpers) {
    for (const ChainReach& reach : jumper.chains) {
      const auto doesAsWell = [&](const ChainReach& part) {
        const auto isFurther = [&](double rise) {
          const std::optional<float> other = part.distanceAt(rise);
          return other ? reach.distanceAt(rise) > *other + kLeastShown : reach.at(rise) != nullptr;
        };
        return lacksOnePress(part.chain, reach.chain) && reach.highest() <= part.highest() + kLeastShown &&
               std::ranges::none_of(jumper.question.rises, isFurther);
      };
      if (std::ranges::none_of(jumper.chains, doesAsWell)) needed.push_back(reach.chain);
    }
  }
  for (Jumper& jumper : sheet.jumpers)
    std::erase_if(jumper.chains, [&](const ChainReach& reach) { return std::ranges::count(needed, reach.chain) == 0; });
}

/// It is a row of every jumper if it beats the chains of any, so that they can be compared.
void addFreePlay(Sheet& sheet, unsigned threads) {
  if (std::ranges::all_of(sheet.jumpers, &Jumper::clearsWithEase)) return;
  std::vector<ChainReach> found(sheet.jumpers.size());
  bool beats = false;
  runInOrder(found.size(), threads, [&](std::uint64_t i) -> Finish {
    found[i] = freeReachOf(sheet.jumpers[i].question, sheet.jumpers[i].chains);
    return [&, i] { beats = beats || beatsChains(found[i], sheet.jumpers[i].chains, sheet.jumpers[i].question); };
  });
  for (std::size_t i = 0; i < found.size(); ++i) {
    sheet.jumpers[i].freePlays = found[i].plays;
    if (beats) sheet.jumpers[i].chains.push_back(found[i]);
  }
}

/// A flight is cut off after kPatience, and a "no" must not rest on that.
void requireAnswer(const Jumper& jumper) {
  for (std::size_t rise = 0; rise < jumper.question.ledgeCount(); ++rise) {
    for (const ChainReach& reach : jumper.chains) {
      if (jumper.simplestAcross(rise) != nullptr || !reach.mayGoOnAt(jumper.question.rises[rise])) continue;
      fail(
          "with {}, {} is still on its way to the ledge after {} s, so there is no telling whether it gets there; ask "
          "about a nearer one",
          chainText(reach.chain), printable(jumper.preset), kPatience);
    }
  }
}

/// Such as "hero-60fps-jump-dash-rise1.5". Presets are numbered if there are several, so no two share a file.
std::string traceStem(const Sheet& sheet, std::size_t index, const Chain& chain) {
  const Jumper& jumper = sheet.jumpers[index];
  std::string stem = fmt::format("{}-{}fps-{}", jumper.preset.substr(0, 40), jumper.question.fps, chainText(chain));
  const auto isUnsafe = [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '.'; };
  stem = lowercase(stem);
  std::ranges::replace_if(stem, isUnsafe, '-');
  stem.erase(0, stem.find_first_not_of(".-"));
  return sheet.comparesPresets() ? fmt::format("{}-{}", index / sheet.rateCount + 1, stem) : stem;
}

void writeTraces(const Sheet& sheet, const std::string& folder) {
  std::vector<std::pair<std::string, std::string>> files;
  for (std::size_t i = 0; i < sheet.jumpers.size(); ++i) {
    const ReachQuestion& question = sheet.jumpers[i].question;
    const Runway runway = question.runwayFor({});
    for (const ChainReach& reach : sheet.jumpers[i].chains) {
      const auto add = [&](const std::string& what, const ReachPoint& point) {
        StepTrace trace = inOwnAxes(question.stats, point.traceOn(runway));
        trace.name = traceStem(sheet, i, reach.chain) + '-' + what;
        trace.description =
            fmt::format("Ends {0} {2} past the edge at a height of {1} {2}: {3}", floatText(point.distance),
                        floatText(point.height), sheet.jumpers[i].units().name("m"),
                        point.play ? movesWords(reach, &point) : timingWords(point.timing));
        files.emplace_back(resolveIn(folder, trace.name + ".json"), traceJson(trace));
      };
      if (!question.gap && !reach.envelope.empty()) add("highest", reach.envelope.front());
      for (std::size_t rise = 0; rise < question.rises.size(); ++rise) {
        const std::string what = "rise" + doubleText(question.rises[rise]);
        if (const ReachPoint* point = reach.at(question.rises[rise])) add(what, *point);
        if (question.gap && reach.clears(rise)) add(what + "-clears", reach.windows[rise].crossing);
      }
    }
  }
  createFolder(folder);
  for (const auto& [path, text] : files) requireReplaceable(path);
  for (const auto& [path, text] : files) writeWholeFile(path, text);
  note(fmt::format("wrote {} in {}", counted(files.size(), "trace"), printable(folder)));
}

Exit runReach(const Arguments& arguments) {
  std::vector<Chain> named;
  for (const std::string& text : arguments.all("--moves")) {
    addOnce(named, readOption("--moves", text, [&] { return chainNamed(text); }));
  }
  Sheet sheet = sheetFrom(arguments);
  const Standalone standalone{captionOf(sheet), themeFrom(arguments)};
  const Destination to = destinationFrom(arguments, reachFormats());
  const bool isPicture = to.format == Format::svg || to.format == Format::html;
  if (isPicture && !arguments.has("--output") && isTerminal(stdout)) {
    fail("a picture cannot be shown here; add -o reach.svg or -o reach.html");
  }
  const unsigned threads = threadsFrom(arguments);
  chooseChains(sheet, named);
  search(sheet, named.empty() ? ReachEffort::sheet : ReachEffort::named, threads);
  if (named.empty()) {
    dropNeedlessChains(sheet);
    addFreePlay(sheet, threads);
  }
  for (Jumper& jumper : sheet.jumpers) {
    const ReachQuestion& question = jumper.question;
    jumper.leavesOutWalls = question.gap
                                ? !named.empty() && isJudgedOn(World::course, question.stats) && !jumper.clears()
                                : !isNever(trials::wallJumpHeight({question.stats, question.fps, {}}));
    requireAnswer(jumper);
  }
  if (const std::optional<std::string> folder = arguments.text("--traces")) writeTraces(sheet, *folder);
  switch (to.format) {
    case Format::csv: writeWholeFile(to.path, sheetCsv(sheet)); break;
    case Format::json: writeWholeFile(to.path, sheetJson(sheet)); break;
    case Format::svg: writeWholeFile(to.path, sheetSvg(sheet, standalone)); break;
    case Format::html: writeWholeFile(to.path, sheetPage(sheet, standalone)); break;
    default: writeWholeFile(to.path, sheetText(sheet, to.paint));
  }
  if (to.format == Format::csv || to.format == Format::json) {
    for (const std::string& caveat : caveatsOf(sheet, false)) note(caveat);
  }
  return std::ranges::all_of(sheet.jumpers, &Jumper::clears) ? Exit::done : Exit::answerIsNo;
}

}  // namespace

Command reachCommand() {
  return {
      "reach",
      "Find the gaps and ledges that a character can make, and how hard they are",
      "The character runs off the edge of a floor, and the timings of each chain of moves are tried. Without --moves, "
      "so is free play: any run-up, buttons, stick and camera. The sheet gives the widest gap at each rise, and the "
      "highest ledge. With --gap it says what clears that jump, and its window: the frames on which the first press "
      "can come. For a body with a size, the far side of a gap is a wall that it may jump from.\n"
      "With --gap, the exit status is 1 unless some chain clears it for every preset, rate and rise.",
      {repeatable(presetOption()),
       setOption(),
       {"--gap", "LENGTH", "The distance from the edge to a ledge: in metres or tiles, or such as 64px"},
       repeatable(
           {"--rise", "A,B", "Heights of the ledge, likewise, and negative for a drop; 0 with --gap unless given"}),
       repeatable({"--moves", "A,B", "A chain of buttons, such as jump,jump,dash; all that help unless given"}),
       {"--walk", "", "Do not hold run"},
       fpsListOption(),
       {"--traces", "DIR", "Write the plays that were found into this folder, as traces"},
       themeOption(),
       threadsOption(),
       formatOption(reachFormats()),
       outputOption()},
      {"locosim reach --preset run", "locosim reach --gap 6 --rise 1.5 --fps 30,144",
       "locosim reach --preset default --preset heavy --moves jump --moves jump,dash -o reach.svg"},
      runReach};
}

}  // namespace locosim::reaching
