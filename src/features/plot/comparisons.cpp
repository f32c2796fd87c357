// Tables with a column for each run: stats, and metrics.
#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/plot/pages.hpp"
#include "io/frames/frame_log.hpp"
#include "io/stat_values.hpp"
#include "picture/markup.hpp"
#include "sim/measure/evaluator.hpp"
#include "text/table.hpp"

namespace locosim::plotting {
namespace {

/// With more runs than this, the meanings give up their column and show under the pointer.
constexpr std::size_t kMostBesideMeanings = 3;

/// A table whose rows are parted into those that are shown and those that are folded away.
class Comparison {
 public:
  /// `labels` are the headings of the columns of values, as markup.
  Comparison(std::string_view kind, const std::vector<std::string>& labels)
      : kind_(kind),
        meaningStyle_(labels.size() <= kMostBesideMeanings ? "meaning" : "meaning crowded"),
        headings_(columnHeading(kind_)) {
    for (const std::string& label : labels) headings_ += columnHeading(label);
    headings_ += columnHeading("meaning", meaningStyle_);
  }

  void add(std::string_view name, std::string_view meaning, const std::string& cells, bool changed, bool shown) {
    const std::string heading =
        rowHeading(fmt::format(R"(<span title="{}">{}</span>)", escaped(meaning), escaped(name)));
    (shown ? shown_ : folded_).push_back(row(heading + cells + cell(meaning, meaningStyle_), changed ? "changed" : ""));
  }

  /// `foldedWords` follow the count of the folded rows.
  [[nodiscard]] std::string markup(std::string_view id, const std::string& title, std::string_view noteText,
                                   std::string_view foldedWords) const {
    if (shown_.empty() && folded_.empty()) return {};
    return fmt::format("<div id=\"{}\"><h3>{} <span class=\"aside\">{}</span></h3>\n{}{}</div>\n", id, escaped(title),
                       escaped(noteText), table(title, headings_, join(shown_, "")),
                       folded(fmt::format("{} {}", counted(folded_.size(), kind_), foldedWords),
                              table(title + ", the rest", headings_, join(folded_, ""))));
  }

 private:
  std::string kind_;
  std::string_view meaningStyle_;
  std::string headings_;
  std::vector<std::string> shown_;
  std::vector<std::string> folded_;
};

/// A column of a table of metrics. A value is missing where a file lacks what it is measured from.
struct Measured {
  std::string label;
  const PlottedRun& run;
  std::vector<std::optional<double>> values;
};

/// With `acrossControllers`, a move that one of them lacks is no change.
Comparison compared(const Metrics& metrics, const std::vector<Measured>& columns, bool acrossControllers = false) {
  std::vector<std::string> labels;
  for (const Measured& column : columns) labels.push_back(column.label);
  Comparison comparison("metric", labels);
  const auto wordsFor = columns.size() == 1 ? metricWordsInFull : metricWords;  // pixels need room
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    std::string cells;
    std::optional<double> before;
    bool changed = false;
    for (const Measured& column : columns) {
      const std::optional<double>& value = column.values[i];
      const Metric metric = asPlotted(*metrics[i], column.run.namesUnit);
      const bool lacks = acrossControllers && value && doesNotApply(*value);
      if (!before || (acrossControllers && value && doesNotApply(*before))) before = value;
      const std::string mark =
          before && value && !lacks ? changeMark(changeWords(metric, *before, *value, column.run.units)) : "";
      cells += fmt::format("<td>{}{}</td>", value ? wordsFor(metric, *value, column.run.units) : "–", mark);
      changed = changed || !mark.empty();
    }
    if (before)
      comparison.add(metrics[i]->name, metrics[i]->meaning, cells, changed,
                     columns.size() > 1 ? changed : !doesNotApply(*before));
  }
  return comparison;
}

std::vector<const Controller*> controllersOf(const PlottedRuns& runs) {
  std::vector<const Controller*> controllers;
  for (const PlottedRun& run : runs) {
    if (run.stats && std::ranges::count(controllers, &run.stats->controller()) == 0)
      controllers.push_back(&run.stats->controller());
  }
  return controllers;
}

std::string feelTable(const PlottedRuns& runs) {
  const std::vector<const Controller*> controllers = controllersOf(runs);
  Metrics metrics = feelMetrics();
  if (std::ranges::any_of(controllers, [](const Controller* one) { return !one->description().topSpeed; }))
    metrics.insert(metrics.begin(), {&metricNamed("top_speed"), &metricNamed("run_top_speed")});
  for (const std::string_view name : {"apex_time", "coyote_time", "jump_buffer"})
    metrics.insert(std::ranges::find(metrics, &metricNamed("run_start_time")), &metricNamed(name));
  const bool mixed = controllers.size() > 1;
  std::vector<Measured> columns;
  std::vector<std::string> rates;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!runs[i].stats) continue;
    const double fps = runs[i].feelFps.value_or(runs[i].rate());
    const std::vector<double> values = measure({metrics, nullptr, fps}, *runs[i].stats);
    columns.push_back({runLabel(runs, i), runs[i], {values.begin(), values.end()}});
    const std::string rate = roundedText(fps, 6);
    if (std::ranges::count(rates, rate) == 0) rates.push_back(rate);
  }
  const std::string_view rest = mixed                ? "unchanged, or with nothing to compare"
                                : columns.size() > 1 ? "unchanged"
                                                     : "that cannot apply";
  const std::string markup =
      compared(metrics, columns, mixed)
          .markup("feel", "Feel", fmt::format("from standard manoeuvres at {} fps, whatever the trace", join(rates)),
                  rest);
  // Beside a file that holds no stats, one preset's feel is compared with nothing.
  return runs.size() > 1 && columns.size() == 1 ? folded("The feel of the preset", markup) : markup;
}

std::string totalsTable(const PlottedRuns& runs) {
  const Metrics metrics = traceMetrics();
  std::vector<Measured> columns;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Metrics known = metricsKnownFrom(runs[i].columns);
    Measured& column = columns.emplace_back(Measured{runLabel(runs, i), runs[i], {}});
    for (const Metric* metric : metrics) {
      const bool isKnown = std::ranges::count(known, metric) > 0;
      column.values.push_back(isKnown ? std::optional(metric->ofRun(runs[i].outline.totals)) : std::nullopt);
    }
  }
  return compared(metrics, columns).markup("totals", "Totals", "over the frames plotted", "unchanged");
}

std::string statCell(StatId stat, float value, float before) {
  const std::string unit = typesetUnit(stat->unit);
  std::string change = isNumeric(stat) ? changeWords(before, value, unit) : "";
  if (change.empty() && value != before) change = "changed";
  return fmt::format("<td>{}{}</td>", escaped(statText(stat, value) + ' ' + unit), changeMark(change));
}

/// Of the runs that `controller` played: against each other, or if all are alike then against its defaults.
std::string statsTable(const PlottedRuns& runs, const Controller& controller, const std::string& id, bool named) {
  std::vector<Stats> presets;
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!runs[i].stats || &runs[i].stats->controller() != &controller) continue;
    presets.push_back(*runs[i].stats);
    labels.push_back(runLabel(runs, i));
  }
  const bool allAlike = std::ranges::count(presets, presets[0]) == std::ssize(presets);
  if (allAlike) {
    labels = {"default", presets.size() == 1 ? labels[0] : "plotted"};
    presets = {Stats(controller), presets[0]};
  }
  Comparison comparison("stat", labels);
  for (const StatId stat : presets[0].idsWithSurface()) {
    // A surface is no part of the character, so it is listed only where there is one.
    const auto hasGround = [](const Stats& stats) { return stats.hasSurface() || stats.slope() != 0; };
    if (stat.index() >= kMostOwnStats && std::ranges::none_of(presets, hasGround)) break;
    const bool differs =
        std::ranges::any_of(presets, [&](const Stats& stats) { return stats[stat] != presets[0][stat]; });
    std::string cells;
    for (const Stats& stats : presets) cells += statCell(stat, stats[stat], presets[0][stat]);
    comparison.add(stat->name, stat->meaning, cells, differs, differs);
  }
  return comparison.markup(id, named ? "Stats of " + controller.description().name : "Stats",
                           allAlike ? "against the defaults" : "", allAlike ? "at the default" : "unchanged");
}

std::string statsTables(const PlottedRuns& runs) {
  const std::vector<const Controller*> controllers = controllersOf(runs);
  std::string tables;
  for (std::size_t i = 0; i < controllers.size(); ++i)
    tables +=
        statsTable(runs, *controllers[i], i == 0 ? "stats" : fmt::format("stats{}", i + 1), controllers.size() > 1);
  return tables;
}

}  // namespace

std::string numbersSection(const PlottedRuns& runs) {
  // A few stats that differ are the cause, and lead. Many would bury their effects.
  constexpr std::size_t kFewStats = 3;
  const bool isPair = runs.size() == 2 && runs[0].stats && runs[1].stats;
  const std::size_t differing = isPair ? statsThatDiffer(*runs[0].stats, *runs[1].stats).size() : 0;
  std::array<std::string, 2> columns{feelTable(runs), totalsTable(runs)};
  if (runs.size() > 2 && std::ranges::count(runs, runs[0].stats, &PlottedRun::stats) == std::ssize(runs)) {
    // A change of rate moves nearly every feel metric a little, which would bury the totals below them.
    columns = {columns[1], columns[0] + statsTables(runs)};
  } else if (differing > 0 && differing <= kFewStats) {
    columns[0].insert(0, statsTables(runs));
  } else {
    columns[1] += statsTables(runs);
  }
  std::string body = fmt::format(R"(<div class="{}">)", runs.size() <= 2 ? "halves" : "stack");
  for (const std::string& column : columns) {
    if (!column.empty()) body += fmt::format("<div class=\"stack\">\n{}</div>", column);
  }
  body += "</div>\n";
  if (runs.size() == 1) return section("numbers", "In numbers", "", body);
  return section("numbers", "What changed",
                 fmt::format("Changes are from “{}”.", fitted(runs[0].name, kPlainType, 280)), body);
}

}  // namespace locosim::plotting
