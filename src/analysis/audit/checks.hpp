// Every fault that an audit looks for.
#pragma once

#include <span>

#include "analysis/audit/reading.hpp"

namespace locosim {

enum class Severity { high, medium, low };

/// A stat that a remedy may change.
struct Lever {
  enum class Way { either, up, down, toValue };
  StatId stat;
  Way way = Way::either;
  float value = 0;
};

struct FaultCheck {
  std::string_view name;  ///< The id of its finding.
  Severity severity;
  std::string_view unit;
  double threshold;  ///< A size above it is a finding.
  std::string_view sizeMeaning;
  Reading (*probe)(const Stats&, const ProbeSettings&);
  std::vector<Lever> levers;
  std::vector<double> (*screen)(std::span<const Stats>, std::span<const Script>) = nullptr;
};

/// The most severe first.
const std::vector<FaultCheck>& faultChecks();
/// Case and word separators do not matter. Throws Error, with a suggestion, if there is none.
const FaultCheck& faultCheckNamed(std::string_view name);

}  // namespace locosim
