#include "io/sweep_writer.hpp"

#include "base/compose.hpp"
#include "io/metric_text.hpp"
#include "io/stat_values.hpp"
#include "io/sweep_input.hpp"

namespace locosim {

SweepFormatter::SweepFormatter(std::vector<Variable> variables, Metrics metrics, bool jsonLines,
                               std::optional<int> decimals)
    : variables_(std::move(variables)), metrics_(std::move(metrics)), jsonLines_(jsonLines), decimals_(decimals) {
  for (const Variable& variable : variables_) names_.emplace_back(variable.name());
  for (const Metric* metric : metrics_) names_.emplace_back(metric->name);
  for (const std::string& name : names_) {
    const char* opener = jsonLines ? "{" : "";
    leads_.push_back((leads_.empty() ? opener : ",") + (jsonLines ? jsonString(name) + ':' : ""));
  }
}

std::string SweepFormatter::header() const { return jsonLines_ ? "" : join(names_, ",") + '\n'; }

void SweepFormatter::appendRow(std::span<const double> row, std::string& text) const {
  std::size_t column = 0;
  for (const Variable& variable : variables_) {
    text += leads_[column];
    const double value = row[column++];
    text += jsonLines_ && variable.stat ? statJson(*variable.stat, static_cast<float>(value))
                                        : variableText(variable, value);
  }
  for (const Metric* metric : metrics_) {
    text += leads_[column];
    const double value = row[column++];
    text += jsonLines_ ? metricJson(*metric, value, decimals_) : metricText(*metric, value, decimals_);
  }
  text += jsonLines_ ? "}\n" : "\n";
}

}  // namespace locosim
