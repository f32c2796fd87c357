// Exercises a preset and finds its faults.
#pragma once

#include "analysis/audit/remedy.hpp"

namespace locosim {

struct AuditItem {
  const FaultCheck* check;
  double threshold;
  bool allowed = false;
};

enum class Standing { found, allowed, passed };

struct AuditResult {
  AuditItem item;
  Reading reading;
  Standing standing;
  Remedy remedy = {};                          ///< Not looked for where the check passed.
  std::vector<const FaultCheck*> brings = {};  ///< Those that pass now and would not with the remedy.
};

/// A result for each item, whatever the number of threads.
std::vector<AuditResult> audit(const Stats& stats, const std::vector<AuditItem>& items, const ProbeSettings& settings,
                               unsigned threads);

}  // namespace locosim
